"""Placing words in a cloud: each takes the free spot that is nearest to the middle."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

LINE = 1.2
"""The height of a word's box, in font sizes."""

_SMALLEST, _LARGEST = 8, 84
_GAP = 0.4  # in font sizes; wider than a space, so that two words do not read as a phrase
_COMMON = 12  # a word with a lower count never has the largest size
_SPOTS = 4000
_SHRINK = 0.88
_FULLEST = 0.55  # of the area; a cloud that is fuller at first will hardly fit
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
# In font sizes, about those of bold Arial.
_WIDTHS = (
    dict.fromkeys("ijlI'.,:;!| ", 0.29)
    | dict.fromkeys("ftr()-/\\*", 0.37)
    | dict.fromkeys("mwMW@%", 0.87)
)


@dataclass(frozen=True, slots=True)
class WordBox:
    """A word's middle, measured from the cloud's, with its width and font size."""

    x: float
    y: float
    width: float
    size: float


def text_width(text: str) -> float:
    """An estimate, in font sizes. A character after a joiner merges with the one before."""
    width = 0.0
    for before, each in zip(f" {text}", text, strict=False):
        category = unicodedata.category(each)
        if before == "\u200d" or category in ("Mn", "Me", "Cf") or "🏻" <= each <= "🏿":
            continue
        if category == "So":
            width += 1.25
        elif unicodedata.east_asian_width(each) in "WF":
            width += 1
        else:
            width += _WIDTHS.get(each, 0.72 if each.isupper() else 0.59)
    return max(width, 0.3)


def lay_out(words: Sequence[tuple[str, int]], width: int, height: int) -> list[WordBox]:
    """A box for each word and its count, which come most frequent first.

    Boxes never touch. A font size grows with the root of the count, and all shrink alike until
    all fit, so equal counts keep equal sizes.
    """
    if not words:
        return []
    top = max(words[0][1], _COMMON)
    sizes = _SMALLEST + (_LARGEST - _SMALLEST) * np.sqrt([n / top for _, n in words])
    widths = np.array([text_width(text) for text, _ in words])
    sizes *= min(1, math.sqrt(_FULLEST * width * height / (widths * sizes**2 * LINE).sum()))
    while (boxes := _place(widths * sizes, sizes, width, height)) is None:
        sizes *= _SHRINK
    return boxes


def _place(
    widths: NDArray[np.float64], sizes: NDArray[np.float64], width: int, height: int
) -> list[WordBox] | None:
    xs, ys = (_spots() * [[width / 2], [height / 2]]).astype(np.float32)
    boxes: list[WordBox] = []
    for wide, size in zip(widths.tolist(), sizes.tolist(), strict=True):
        free = (np.abs(xs) <= (width - wide) / 2) & (np.abs(ys) <= (height - size * LINE) / 2)
        for box in boxes:
            beside = np.abs(xs - box.x) >= (wide + box.width + _GAP * (size + box.size)) / 2
            free &= beside | (np.abs(ys - box.y) >= (size + box.size) * LINE / 2 + 1)
        if not free.any():
            return None
        spot = free.argmax()
        boxes.append(WordBox(float(xs[spot]), float(ys[spot]), wide, size))
    return boxes


@cache
def _spots() -> NDArray[np.float64]:
    """Points that are evenly spread over a disc, from its middle outwards, like a sunflower's."""
    steps = np.arange(_SPOTS)
    radii, angles = 1.1 * np.sqrt(steps / _SPOTS), steps * _GOLDEN_ANGLE
    return np.array([radii * np.cos(angles), radii * np.sin(angles)])
