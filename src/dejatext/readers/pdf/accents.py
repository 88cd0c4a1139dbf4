"""Accents that are drawn as glyphs of their own, as TeX draws them.

An accent belongs to the letter that it stands over or under, whichever of the two is drawn first.
One that takes up room in the line, as an acute typed for an apostrophe does, stays what it is.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from dejatext.readers.pdf.engine import OpenPage
from dejatext.readers.pdf.glyphs import Rectangle

# The controls are the codes of TeX's OT1 encoding, which come from fonts that name no glyphs.
_FORMS = {
    "\u0300": "`ˋ\x12",
    "\u0301": "´ˊ\x13",
    "\u0302": "ˆ^",
    "\u0303": "˜~",
    "\u0304": "¯ˉ\x16",
    "\u0306": "˘\x15",
    "\u0307": "˙",
    "\u0308": "¨\x7f",
    "\u030a": "˚\x17",
    "\u030b": "˝",
    "\u030c": "ˇ\x14",
    "\u0323": ".",
    "\u0327": "¸\x18",
    "\u0328": "˛",
}
_MARKS = {form: mark for mark, forms in _FORMS.items() for form in forms}
_MACRON, _MACRON_BELOW = "\u0304", "\u0331"
_DOTLESS = {"ı": "i", "ȷ": "j", "\x10": "i", "\x11": "j"}
_ACCENT = re.compile(f"[{re.escape(''.join(_MARKS).replace('.', ''))}]")
_ACCENT_OR_DOT = re.compile(rf"{_ACCENT.pattern}|\.(?<!\.\.)")
_INNER_DOT = re.compile(r"\.(?<=[a-z]\.)\s?[a-z]{2}")
# These are never punctuation, so they need not stand over their letters.
_BEFORE_LETTER = re.compile("[¨ˆ][aeiouAEIOU]|˜[anoANO]|ˇ[cerszCERSZ]")

_GONE = "\x1f"  # White space while runs are made, and then dropped like any control.
_OFF_CENTRE = 0.4  # of the wider glyph; neighbours are at least a half apart
_SPACE, _LEVEL, _ACCENT_RISE = 0.12, 0.6, 0.9  # of a glyph's height
_REACH = 200  # glyphs


def join_accents(characters: str, opened: OpenPage) -> str:
    """With accented letters in their places. Each glyph keeps its index."""
    if not (_ACCENT.search(characters) or _INNER_DOT.search(characters)):
        return characters
    page = _Page(characters, opened)
    accents = [each.start() for each in _ACCENT_OR_DOT.finditer(characters)]
    for at in [at for at in accents if page.join(at)]:
        page.close_up(at)
    return _BEFORE_LETTER.sub(
        lambda found: _GONE + _compose(found[0][1], _MARKS[found[0][0]]), "".join(page.characters)
    )


def _compose(letter: str, mark: str) -> str:
    return unicodedata.normalize("NFC", _DOTLESS.get(letter, letter) + mark)


def _are_level(one: Rectangle, other: Rectangle, within: float) -> bool:
    return abs(one.y0 + one.y1 - other.y0 - other.y1) / 2 < within * (one.y1 - one.y0)


class _Page:
    def __init__(self, characters: str, opened: OpenPage) -> None:
        self.characters = list(characters)
        turn = opened.page.get_rotation() // 90

        def box(at: int, loose: bool = True) -> Rectangle:
            return Rectangle(*opened.text.get_charbox(at, loose=loose)).turned(turn)

        self._box = cache(box)

    def join(self, accent: int) -> bool:
        """Put an accent on its letter, if it has one. Says whether its own place is empty."""
        for at in self._letters_at(accent):
            mark = _MARKS[self.characters[accent]]
            is_below = self._box(accent, False).y0 > self._box(at, False).y1
            if self.characters[accent] == "." and not is_below:
                continue
            mark = _MACRON_BELOW if mark == _MACRON and is_below else mark
            if len(letter := _compose(self.characters[at], mark)) == 1:
                self.characters[at], self.characters[accent] = letter, _GONE
                return True
            if abs(at - accent) == 1 and not self.characters[accent].isascii():
                first = min(at, accent)  # Unicode has no one character for the two.
                self.characters[first : first + 2] = letter
                break
        return False

    def close_up(self, gone: int) -> None:
        """PDFium takes the jumps to and from an accent for spaces and line ends."""
        before, after = (next(self._glyphs(gone, step), None) for step in (-1, 1))
        if before is None or after is None:
            return
        left, right = self._box(before), self._box(after)
        between = self.characters[before + 1 : after]
        if _are_level(left, right, _LEVEL) and set(between) != {_GONE}:
            self.characters[before + 1 : after] = _GONE * len(between)
            if right.x0 - left.x1 > _SPACE * (left.y1 - left.y0):
                self.characters[after - 1] = " "

    def _letters_at(self, accent: int) -> Iterator[int]:
        """PDFium sorts a line by whole text objects, so they may be some glyphs away."""
        own = self._box(accent)
        middle, ink = (own.x0 + own.x1) / 2, self._box(accent, False)
        for step in 1, -1:
            for at in self._glyphs(accent, step):
                letter, box = self.characters[at], self._box(at)
                off = (box.x0 + box.x1) / 2 - middle
                if not _are_level(box, ink, _ACCENT_RISE):
                    break
                if abs(off) < _OFF_CENTRE * max(box.x1 - box.x0, own.x1 - own.x0):
                    if letter.isalpha() or letter in _DOTLESS:
                        yield at
                elif off * step > 0:
                    break

    def _glyphs(self, start: int, step: int) -> Iterator[int]:
        end = min(max(-1, start + step * _REACH), len(self.characters))
        return (at for at in range(start + step, end, step) if not self.characters[at].isspace())
