"""A saved review, as the viewer writes it. docs/report.md describes the fields."""

from collections.abc import Iterator, Mapping
from typing import Any

from dejatext.detect.checked import Decision
from dejatext.errors import InputError

FORMAT_VERSION = 1
LISTS = "sources", "matches", "notes", "passages", "decisions"

Review = Mapping[str, Any]
Entry = dict[str, Any]

_Fields = Mapping[str, Any]
"""For each field a type, a tuple of choices, a list with the form of its items, or fields."""
_SPAN, _WORDS = [int, int], [str, str]
_ABOUT = {
    "content": str,
    "depth": int,
    "length": (int, None),
    "submission": (str, None),
    "sketch": ([int], None),
}
_ANCHOR = {"document": str, "about": (_ABOUT, None), "unplaced": (bool, None)}
_STRETCH = _ANCHOR | {"span": _SPAN, "words": (_WORDS, None)}
_REVIEW: _Fields = {
    "groups": dict,
    "kinds": [str],
    "min_words": int,
    "shared_by": (int, None),
    "sources": [_ANCHOR | {"document": (str, None), "source": str, "source_about": (_ABOUT, None)}],
    "matches": [_STRETCH],
    "notes": [_STRETCH | {"span": (_SPAN, None), "text": str}],
    "passages": ([_STRETCH | {"counted": bool}], None),
    "decisions": ([_ANCHOR | {"decision": tuple(Decision), "reused_words": (int, None)}], None),
}
_HEADER = {"generator": "dejatext", "format": "review", "format_version": FORMAT_VERSION}


def empty_review() -> dict[str, Any]:
    rules: dict[str, Any] = {"groups": {}, "kinds": [], "min_words": 0, "shared_by": None}
    return _HEADER | rules | {key: [] for key in LISTS}


def read_review(data: object, name: str = "The review") -> dict[str, Any]:
    """The known fields of a saved review. Raises `InputError` if `data` is none."""
    broken = InputError(f"{name} is not a saved review. In a report, press Save the review.")
    if not isinstance(data, Mapping) or data.get("format") != "review":
        raise broken
    if data.get("format_version") != FORMAT_VERSION:
        raise InputError(f"{name} is in a format that this release cannot read. Upgrade dejatext.")
    try:
        known = _pick(data, _REVIEW)
    except ValueError:
        raise broken from None
    return empty_review() | {key: value for key, value in known.items() if value is not None}


def entries(review: Review) -> Iterator[Entry]:
    return (entry for key in LISTS for entry in review[key])


def placed(review: Review, key: str) -> list[Entry]:
    return [entry for entry in review[key] if not entry.get("unplaced")]


def _pick(value: Any, form: Any) -> Any:
    if isinstance(form, tuple):
        if value in (choice for choice in form if choice is None or isinstance(choice, str)):
            return value
        return _pick(value, form[0])
    if isinstance(form, dict) and isinstance(value, Mapping):
        picked = {key: _pick(value.get(key), form[key]) for key in form}
        return {key: each for key, each in picked.items() if key in value}
    if isinstance(form, list) and isinstance(value, list):
        forms = form * len(value) if len(form) == 1 else form
        return [_pick(*each) for each in zip(value, forms, strict=True)]
    if type(value) is form:
        return value
    raise ValueError
