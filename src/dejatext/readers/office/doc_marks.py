"""Which characters of a Word 97-2003 file are hidden or deleted. Names are those of [MS-DOC]."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from dejatext.readers.office.flow import hides_innocently

_DELETED, _VANISH, _CHARACTER_STYLE = 0x0800, 0x083C, 0x4A30
_SHORT_SPRMS = {0x41: _DELETED, 0x5C: _VANISH}
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
# Where the file's header gives the place and length of each structure.
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECES = 0xA2, 0xFA, 0x102, 0x1A2
_STORY_LENGTHS = 0x4C
_COMPARED_STORIES = (0, 1, 5, 6)  # the body, footnotes, endnotes and text boxes
_WORD_97 = 0xC0
_PAGE = 512

Properties = dict[int, int]


class CharacterRun(NamedTuple):
    """Characters that are formatted alike."""

    start: int
    """In the main stream, in bytes."""
    width: int
    """The bytes of a character."""
    text: str
    deleted: bool
    hidden: bool
    innocent: bool


class _Style(NamedTuple):
    hidden: bool = False
    innocent: bool = False


def table_name(main: bytes) -> str:
    return "1Table" if main[11] & 2 else "0Table"


def read_stretches(main: bytes, table: bytes) -> Iterator[CharacterRun]:
    """In the order of the text. Raises `ValueError`, `IndexError` or `struct.error` on damage."""
    if _number(main, 2) < _WORD_97:
        raise ValueError("The file is older than Word 97.")

    def structure(at: int) -> bytes:
        start, length = struct.unpack_from("<2I", main, at)
        return table[start : start + length]

    styles = _styles(structure(_STYLES))
    letters = _Formats(main, structure(_CHARACTER_PAGES), 1)
    paragraphs = _Formats(main, structure(_PARAGRAPH_PAGES), 13)
    stories = [0, *accumulate(struct.unpack_from("<8I", main, _STORY_LENGTHS))]
    cuts = sorted({*letters.starts, *paragraphs.starts})
    for first, last, place, width, added in _pieces(structure(_PIECES)):
        for story in _COMPARED_STORIES:
            start = place + width * (max(first, stories[story]) - first)
            end = min(len(main), place + width * (min(last, stories[story + 1]) - first))
            inner = cuts[bisect_right(cuts, start) : bisect_right(cuts, end - 1)]
            for at, until in pairwise([start, *inner, end]) if start < end else ():
                own = _properties(letters.at(at)) | added
                of_paragraph = styles.get(_number(paragraphs.at(at), 0), _Style())
                of_letters = styles.get(own.get(_CHARACTER_STYLE, -1), _Style())
                yield CharacterRun(
                    at,
                    width,
                    main[at:until].decode("cp1252" if width == 1 else "utf-16-le", "replace"),
                    _toggle(own.get(_DELETED), False),
                    _toggle(own.get(_VANISH), of_paragraph.hidden != of_letters.hidden),
                    of_paragraph.innocent or of_letters.innocent,
                )


def blank_out(main: bytearray, stretch: CharacterRun) -> None:
    """Turn its text into optional hyphens. The marks of paragraphs, cells and fields stay."""
    width, at = stretch.width, stretch.start
    for part in re.split("([\0-\x08\x0c-\x1d])", stretch.text):
        size = len(part) if width == 1 else len(part.encode("utf-16-le"))
        if not re.match("[\0-\x08\x0c-\x1d]", part):
            main[at : at + size] = b"\x1f\0"[:width] * (size // width)
        at += size


class _Formats:
    """The CHPX or the PAPX of each range of the main stream. They lie in pages of 512 bytes."""

    def __init__(self, main: bytes, pages: bytes, entry_size: int) -> None:
        found: dict[int, bytes] = {}
        count = (len(pages) - 4) // 8
        for number in set(struct.unpack_from(f"<{count}I", pages, 4 * count + 4)):
            first = (number & 0x3FFFFF) * _PAGE
            page = main[first : first + _PAGE]
            runs = page[_PAGE - 1]
            for run, start in enumerate(struct.unpack_from(f"<{runs}I", page)):
                at = 2 * page[4 * (runs + 1) + run * entry_size]
                if entry_size == 1:
                    found[start] = page[at + 1 : at + 1 + page[at]] if at else b""
                else:  # Only the style is wanted, which comes first.
                    found[start] = page[at + 1 + (not page[at]) :][:2] if at else b""
        self.starts = sorted(found)
        self._found = found

    def at(self, place: int) -> bytes:
        index = bisect_right(self.starts, place)
        return self._found[self.starts[index - 1]] if index else b""


def _pieces(clx: bytes) -> Iterator[tuple[int, int, int, int, Properties]]:
    """Each piece's first and last position, place, width, and what a quick save added to it."""
    at, additions = 0, []
    while clx[at] == 1:
        size = _number(clx, at + 1)
        additions.append(_properties(clx[at + 3 : at + 3 + size]))
        at += 3 + size
    count = (_number(clx, at + 1, 4) - 4) // 12
    positions = struct.unpack_from(f"<{count + 1}I", clx, at + 5)
    if list(positions) != sorted(positions):
        raise ValueError("The pieces are out of order.")
    for piece, (first, last) in enumerate(pairwise(positions)):
        place, prm = struct.unpack_from("<2xIH", clx, at + 9 + 4 * count + 8 * piece)
        added = additions[prm >> 1] if prm & 1 else {_SHORT_SPRMS.get(prm >> 1 & 127, 0): prm >> 8}
        width = 1 if place & 1 << 30 else 2
        yield first, last, (place & 0x3FFFFFFF) * width // 2, width, added


def _styles(sheet: bytes) -> dict[int, _Style]:
    own: dict[int, tuple[int, int | None, str]] = {}
    at, fixed = 2 + _number(sheet, 0), _number(sheet, 4)
    for index in range(_number(sheet, 2)):
        style = sheet[at + 2 : at + 2 + _number(sheet, at)]
        at += 2 + len(style) + len(style) % 2
        base, kind = divmod(_number(style, 2), 16)
        if kind in (1, 2):  # of paragraphs, of characters
            end = fixed + 2 + 2 * _number(style, fixed)
            name, formats = style[fixed + 2 : end].decode("utf-16-le", "replace"), style[end + 2 :]
            if kind == 1:
                formats = formats[2 + (_number(formats, 0) + 1) // 2 * 2 :]
            own[index] = base, _properties(formats[2 : 2 + _number(formats, 0)]).get(_VANISH), name

    def is_hidden(index: int, depth: int = 0) -> bool:
        if index not in own or depth > 20:
            return False
        return _toggle(own[index][1], is_hidden(own[index][0], depth + 1))

    return {index: _Style(is_hidden(index), hides_innocently(own[index][2])) for index in own}


def _properties(sprms: bytes) -> Properties:
    found, at = {}, 0
    while at + 2 < len(sprms):
        sprm = _number(sprms, at)
        size = _OPERAND_SIZES[sprm >> 13] or 1 + sprms[at + 2]
        found[sprm] = _number(sprms, at + 2, size)
        at += 2 + size
    return found


def _toggle(operand: int | None, inherited: bool) -> bool:
    """0x80 stands for the style's value, and 0x81 for its opposite."""
    return {0: False, 1: True, 0x81: not inherited, None: inherited}.get(operand, inherited)


def _number(data: bytes, at: int, size: int = 2) -> int:
    return int.from_bytes(data[at : at + size], "little")
