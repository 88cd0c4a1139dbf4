"""How a run of text is formatted, and whether that lets anyone see it."""

import re
from functools import lru_cache
from typing import NamedTuple

from dejatext.readers.visibility import ALIKE, TINY, colour_reason, contrast

Colour = str
"""Six hexadecimal digits, or one of the two values below."""
UNSET: Colour = ""
"""Of letters: the program picks a colour that shows. Of a fill: what is behind shows through."""
UNKNOWN: Colour = "?"
"""A picture, a gradient or the like. Text in it or on it counts as visible."""
WHITE: Colour = "FFFFFF"

TWIP = 1 / 20
"""The points in Word's unit of length."""

_HEX = re.compile(r"#?([0-9A-Fa-f]{6})\b")
_NAMED = {"white": WHITE, "black": "000000", "auto": UNSET, "none": UNSET, "transparent": UNSET}
_MEASURE = re.compile(r"\s*([-+]?(?:\d{1,12}(?:\.\d*)?|\.\d+))\s*([a-z]*)%?\s*")
_POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "pi": 12, "px": 0.75}


class Look(NamedTuple):
    colour: Colour = UNSET
    ground: Colour = UNSET
    """The nearest fill behind the letters, short of the page."""
    size: float = 12.0
    """In points, and less if the letters are squeezed."""
    concealed: str = ""
    """The reason, if the markup alone says that the text is not shown."""
    innocent: bool = False
    """It is of a kind that programs hide by themselves, such as an index entry."""

    def hidden_by(self, page: Colour) -> str:
        """Why the text cannot be seen on a page of this colour, or "" if it can."""
        if self.concealed:
            return self.concealed
        if self.size < TINY:
            return "tiny"
        if alike(self.colour, self.ground or page):
            return colour_reason(bytes.fromhex(self.colour))
        return ""


@lru_cache(maxsize=256)
def alike(one: Colour, other: Colour) -> bool:
    """Whether both colours are known, and hard to tell apart."""
    if len(one) != 6 or len(other) != 6:
        return False
    return contrast(bytes.fromhex(one), bytes.fromhex(other)) <= ALIKE


def is_coloured(fill: Colour) -> bool:
    """Whether white letters might show on this fill."""
    return bool(fill) and not alike(fill, WHITE)


def parse_colour(value: str | None) -> Colour:
    if not value:
        return UNSET
    digits = _HEX.match(value)
    return digits[1].upper() if digits else _NAMED.get(value.partition(" ")[0], UNKNOWN)


def rgb(red: float, green: float, blue: float) -> Colour:
    return "".join(f"{round(min(255, max(0, part))):02X}" for part in (red, green, blue))


def measure(value: str | None, unit: float = 1.0, default: float = 0.0) -> float:
    """The points in a length such as `2.5cm`. A bare number or a percentage counts `unit`s."""
    found = _MEASURE.fullmatch(value) if value else None
    return float(found[1]) * _POINTS.get(found[2], unit) if found else default


def off_page(start: float, length: float, page: float, origin: float | None) -> bool:
    """Whether a box misses the page along one axis.

    `start` counts from `origin`, which is None if it could be anywhere on the page.
    """
    nearest, farthest = (0, page) if origin is None else (origin, origin)
    return page > 0 and (nearest + start >= page or (length > 0 and farthest + start + length < 0))
