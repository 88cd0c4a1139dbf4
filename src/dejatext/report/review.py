"""A reviewer's exclusions and notes, as the viewer saves them. docs/report.md has the format."""

from collections.abc import Container
from typing import Any

from dejatext.errors import InputError

FORMAT_VERSION = 1

_OPTIONAL_NAME, _OPTIONAL_SPAN = (str, type(None)), (list, type(None))
_ENTRIES: dict[str, dict[str, type | tuple[type, ...]]] = {
    "sources": {"document": _OPTIONAL_NAME, "source": str},
    "matches": {"document": str, "span": list},
    "notes": {"document": str, "span": _OPTIONAL_SPAN, "text": str},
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
    lists = pick(data, dict.fromkeys(_ENTRIES, list))
    entries = {key: [pick(each, _ENTRIES[key]) for each in lists[key]] for key in lists}
    return review | pick(data, _RULES) | entries


def narrow_review(
    review: dict[str, Any], documents: Container[str], files: Container[str]
) -> dict[str, Any]:
    """Without what it says of any other documents and sources."""

    def fits(entry: dict[str, Any]) -> bool:
        own = entry["document"] is None or entry["document"] in documents
        return own and ("source" not in entry or entry["source"] in files)

    return review | {key: list(filter(fits, review[key])) for key in _ENTRIES}
