"""A reviewer's exclusions and notes, as the viewer saves them. docs/report.md has the format."""

from collections.abc import Container
from typing import Any

from dejatext.detect.result import Result
from dejatext.errors import InputError
from dejatext.readers.names import one_line

FORMAT_VERSION = 1

_OPTIONAL_NAME, _OPTIONAL_SPAN = (str, type(None)), (list, type(None))
_ENTRIES: dict[str, dict[str, type | tuple[type, ...]]] = {
    "sources": {"document": _OPTIONAL_NAME, "source": str},
    "matches": {"document": str, "span": list},
    "notes": {"document": str, "span": _OPTIONAL_SPAN, "text": str},
    "passages": {"document": str, "span": list, "counted": bool},
}
_RULES: dict[str, type | tuple[type, ...]] = {
    "groups": dict,
    "kinds": list,
    "min_words": int,
    "shared_by": (int, type(None)),
}


def read_review(data: object, name: str = "The review") -> dict[str, Any]:
    """The known fields of a saved review. Raises `InputError` if `data` is none."""
    broken = InputError(f"{name} is not a saved review. Make one with Save in a report.")
    if not isinstance(data, dict) or data.get("format") != "review":
        raise broken
    if data.get("format_version") != FORMAT_VERSION:
        raise InputError(f"{name} is in a format that this release cannot read. Upgrade dejatext.")

    def pick(entry: object, fields: dict[str, type | tuple[type, ...]]) -> dict[str, Any]:
        if isinstance(entry, dict) and all(isinstance(entry.get(k), t) for k, t in fields.items()):
            return {key: entry.get(key) for key in fields}
        raise broken

    review = {"generator": "dejatext", "format": "review", "format_version": FORMAT_VERSION}
    lists = pick(data, {key: list for key in _ENTRIES if key != "passages" or key in data})
    entries = {key: [pick(each, _ENTRIES[key]) for each in lists[key]] for key in lists}
    if any(list(map(type, each["span"])) != [int, int] for each in entries.get("passages", ())):
        raise broken
    return review | pick(data, _RULES) | entries


def anchor_passages(review: dict[str, Any], result: Result, submission: str) -> dict[str, Any]:
    """With each decision on a shared passage at this submission's own place in that passage."""
    matches = {one_line(each.name): each.matches for each in result.documents}
    decided = {
        match.shared_passage: entry["counted"]
        for entry in review.get("passages", ())
        for match in matches.get(entry["document"], ())
        if match.shared_passage is not None
        and 2 * match.span.start <= sum(entry["span"]) < 2 * match.span.end
    }
    passages = [
        {"document": one_line(each.name), "span": [m.span.start, m.span.end], "counted": counted}
        for each in result.documents
        if submission == (each.submission or each.name)
        for m in each.matches
        if m.shared_passage is not None
        and (counted := decided.pop(m.shared_passage, None)) is not None
    ]
    return review | {"passages": passages}


def narrow_review(
    review: dict[str, Any], documents: Container[str], files: Container[str]
) -> dict[str, Any]:
    """Without what it says of any other documents and sources."""

    def fits(entry: dict[str, Any]) -> bool:
        own = entry["document"] is None or entry["document"] in documents
        return own and ("source" not in entry or entry["source"] in files)

    return review | {key: list(filter(fits, review[key])) for key in _ENTRIES if key in review}
