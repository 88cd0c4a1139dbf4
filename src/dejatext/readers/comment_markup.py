"""A comment as its writer typed it, from the two forms in which YouTube hands it out."""

import html
import json
import re

_BREAK = re.compile(r"<br ?/?>")
_TAG = re.compile(r'<a href="[^"<>]*"[^<>]*>|</a>|</?(?:b|i|del)>')
_ENTITY = re.compile(r"&(?:#\d{2,7}|quot|amp|lt|gt);")
_SIGN = re.compile(rf'{_BREAK.pattern}|{_ENTITY.pattern}|<a href="')
_SEGMENTS = re.compile(r'\{\s*"(?:text|takeoutSegments)"\s*:')


def without_markup(text: str) -> str:
    """For a table's cell, which does not say what form it is in. Other markup stays text."""
    if _SEGMENTS.match(text):
        return _join_segments(text)
    # In YouTube's HTML, a bracket that the writer typed is escaped.
    if _SIGN.search(text) and "<" not in _TAG.sub("", _BREAK.sub("", text)):
        return from_display(text)
    return text


def from_display(text: str) -> str:
    """The Data API's `textDisplay` is HTML, unless plain text was asked for."""
    bare = _TAG.sub("", _BREAK.sub("\n", text))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), bare)


def _join_segments(cell: str) -> str:
    """Takeout writes objects with commas between them, or a list under `takeoutSegments`."""
    try:
        segments = json.loads(f"[{cell}]", strict=False)
        segments = segments[0].get("takeoutSegments", segments)
        return "".join(each.get("text", "") for each in segments)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return cell
