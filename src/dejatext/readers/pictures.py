"""Telling a picture of text from a photograph, a chart or a logo, without reading it.

The picture is cut into upright strips. In a strip, print shows as a band of rows that cross many
strokes, between rows that cross none. Bands that continue from strip to strip make a line, which
may slope. A chart has lines of print too, but they are short, or few among much else.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]

_STRIPS = 16
_STEP = 40  # Of 255: the least difference between ink and paper.
_EDGES_A_LETTER = 3.2
# In letters: a line of prose, a picture that holds little else, and a passage among other things.
_LINE, _ALONE, _PASSAGE = 15, 45, 250


class Print(NamedTuple):
    """A line of print, in pixels from the top left."""

    left: int
    top: int
    right: int
    bottom: int


class _Band(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    edges: int


@dataclass(slots=True)
class _Line:
    box: Print
    height: float
    edges: int
    letters: float


def find_prose(grey: Grey) -> list[Print]:
    """The lines of a picture of text, upright or on its side. Other pictures have none."""
    return _prose(grey) or [Print(y0, x0, y1, x1) for x0, y0, x1, y1 in _prose(grey.T)]


def is_inked_paper(grey: Grey, letters: int) -> bool:
    """Whether the patch of a picture may show a line of so many letters, printed or written."""
    if not grey.size:
        return False
    grey = grey.T if grey.shape[0] > grey.shape[1] and letters > 3 else grey
    paper = int(np.percentile(grey, 90))
    ink = grey < paper - 2 * _STEP * paper / 255
    strokes = (ink[:, 1:] & ~ink[:, :-1]).sum(axis=1).max()
    return bool(strokes >= letters / 3 and (grey > paper - _STEP / 2).mean() > 0.35)


def _prose(grey: Grey) -> list[Print]:
    if grey.shape[0] < 6 or grey.shape[1] < 100:
        return []
    edges = _edges(grey)
    lines = [line for bands in _chains(edges) if (line := _as_line(bands, grey))]
    letters = sum(line.letters for line in lines)
    if letters < _ALONE:
        return []
    if _stand_alone(lines, edges) or _in_paragraphs(lines) >= _PASSAGE:
        return [line.box for line in lines]
    return []


def _stand_alone(lines: list[_Line], edges: NDArray[np.bool_]) -> bool:
    """Whether they are most of what there is, unlike a chart's title or its labels."""
    inked = np.flatnonzero(edges.any(axis=0))
    width = np.average(
        [line.box.right - line.box.left for line in lines], weights=[line.letters for line in lines]
    )
    return bool(
        width > 0.5 * (inked[-1] - inked[0])
        and sum(line.height for line in lines) > 0.25 * np.count_nonzero(edges.any(axis=1))
        and sum(line.edges for line in lines) > 0.6 * np.count_nonzero(edges)
    )


def _edges(grey: Grey) -> NDArray[np.bool_]:
    """Where a row enters or leaves a stroke."""
    step = np.subtract(grey[:, 2:], grey[:, :-2], dtype=np.int16)
    up, down = step > _STEP, step < -_STEP
    edges: NDArray[np.bool_] = (up[:, 1:] > up[:, :-1]) | (down[:, 1:] > down[:, :-1])
    return edges


def _chains(edges: NDArray[np.bool_]) -> Iterator[list[_Band]]:
    """Bands that go on from one strip to the next."""
    width = max(32, edges.shape[1] // _STRIPS)
    open_at: dict[int, list[_Band]] = {}  # by the rows of its last band
    chains: list[list[_Band]] = []
    for left in range(0, edges.shape[1], width):
        counts = edges[:, left : left + width].sum(axis=1)
        busy = counts >= max(4, 0.22 * counts.max())
        ends = np.flatnonzero(np.diff(busy, prepend=False, append=False)).reshape(-1, 2)
        before, open_at = open_at, {}
        for top, bottom in ends[ends[:, 1] - ends[:, 0] >= 4].tolist():
            chain = before.get((top + bottom) // 2) or before.get(bottom - 2)
            last = chain[-1] if chain else None
            is_alike = last and 0.4 < (last.bottom - last.top) / (bottom - top) < 2.5
            if not (chain and is_alike and chain[-1].right == left):
                chains.append(chain := [])
            chain.append(_Band(left, top, left + width, bottom, int(counts[top:bottom].sum())))
            open_at.update(dict.fromkeys(range(top, bottom), chain))
    return (chain for chain in chains if len(chain) >= 3)


def _as_line(bands: list[_Band], grey: Grey) -> _Line | None:
    """None unless the bands are as long and as dense as a line of prose, and have its gaps."""
    height = sum(band.bottom - band.top for band in bands) / len(bands)
    length, edges = bands[-1].right - bands[0].left, sum(band.edges for band in bands)
    letters = edges / height / _EDGES_A_LETTER
    if letters < _LINE or length < 10 * height or not 0.25 < length / letters / height < 2:
        return None
    patches = [grey[band.top : band.bottom, band.left : band.right] for band in bands]
    # Between letters a column is blank, as in no trace or texture. In stripes every column is.
    is_blank = np.concatenate([np.ptp(patch, axis=0) for patch in patches]) < _STEP
    if not 0.08 < is_blank.mean() < 0.7:
        return None
    if np.median([_symmetry(patch) for patch in patches[::2]]) > 0.82:  # a row of markers
        return None
    top, bottom = min(band.top for band in bands), max(band.bottom for band in bands)
    return _Line(Print(bands[0].left, top, bands[-1].right, bottom), height, edges, letters)


def _symmetry(patch: Grey) -> float:
    """Up to 1, if it looks the same upside down."""
    ink = patch - patch.mean()
    halves = ((ink, ink[::-1]), (ink[1:], ink[:0:-1]), (ink[:-1], ink[-2::-1]))
    return max(float((a * b).sum() / ((a * a).sum() + 1)) for a, b in halves)


def _in_paragraphs(lines: list[_Line]) -> float:
    """The letters in lines that stand close under one another."""
    lines = sorted(lines, key=lambda line: line.box.top)
    stacked: set[int] = set()
    for at, line in enumerate(lines):
        for below, other in enumerate(lines[at + 1 : at + 5], at + 1):
            is_near = line.height < other.box.top - line.box.top < 5 * line.height
            if is_near and other.box.left < line.box.right and line.box.left < other.box.right:
                stacked |= {at, below}
    return sum(lines[at].letters for at in stacked)
