"""The order in which a page's lines are read.

Columns are found from their gutters, whatever order they were drawn in. Within a column the
order of drawing holds for blocks that stand side by side, as it keeps a table's cells whole.
"""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

from dejatext.readers.pdf.glyphs import BodyType, TextLine
from dejatext.readers.pdf.lines import in_rows, join

_NARROWEST_COLUMN = 7  # ems
_MOST_COLUMNS = 8
_DEEPEST = 8


def in_columns(lines: list[TextLine], body: BodyType, depth: int = 0) -> Iterator[list[TextLine]]:
    """Each column, or stretch of full width, in reading order."""
    gutter = _gutter(lines) if depth < _DEEPEST else None
    parts = _cut(lines, gutter, body) if gutter is not None else []
    if len(parts) > 1:
        for part in parts:
            yield from in_columns(part, body, depth + 1)
    elif lines:
        yield _down_the_column(lines)


def _gaps(lines: list[TextLine]) -> list[tuple[float, float]]:
    """From left to right edge, the gaps between lines of prose that stand side by side."""
    wide = [line for line in lines if line.right - line.left > _NARROWEST_COLUMN * line.size]
    if not wide or max([line.left for line in wide]) < min([line.right for line in wide]):
        return []
    wide.sort(key=lambda line: line.baseline)
    gaps = []
    for at, line in enumerate(wide):
        beside = [
            other.left
            for other in wide[max(0, at - _MOST_COLUMNS) : at + _MOST_COLUMNS]
            if other.left > line.right and abs(other.baseline - line.baseline) < 1.1 * line.size
        ]
        if beside:
            gaps.append((line.right, min(beside)))
    return gaps


def _gutter(lines: list[TextLine]) -> float | None:
    """The x that most gaps share."""
    gaps = _gaps(lines)
    if len(gaps) < 2:
        return None
    edges = sorted([(left, 1) for left, _ in gaps] + [(right, -1) for _, right in gaps])
    open_gaps = list(accumulate(step for _, step in edges))
    best = open_gaps.index(max(open_gaps))
    return (edges[best][0] + edges[best + 1][0]) / 2


def _cut(lines: list[TextLine], gutter: float, body: BodyType) -> list[list[TextLine]]:
    """From the top down: what is not in columns, and the two sides of what is."""
    part_of: dict[TextLine, int] = {}
    part = 0
    rows = in_rows(lines)
    for crosses, group in groupby(rows, lambda row: any(x.left < gutter < x.right for x in row)):
        stretch = list(group)
        core = set() if crosses else _core(stretch, gutter, body)
        passed = False
        for line in (line for row in stretch for line in row):
            passed |= line in core
            part_of[line] = part + (1 + (line.left >= gutter) if line in core else 3 * passed)
        part += 3 * passed
    in_parts = sorted(lines, key=part_of.__getitem__)
    return [list(group) for _, group in groupby(in_parts, part_of.__getitem__)]


def _core(rows: list[list[TextLine]], gutter: float, body: BodyType) -> set[TextLine]:
    """The lines that are in columns, without a heading that stands above or below both."""
    steps = [below[0].baseline - above[0].baseline for above, below in pairwise(rows)]
    start = max(
        (at for at, step in enumerate(steps[:2], 1) if step > 1.7 * body.leading), default=0
    )
    end = -1 if steps and steps[-1] > (1.3 if len(rows[-1]) == 1 else 1.7) * body.leading else None
    lines = [line for row in rows[start:end] for line in row]
    gaps = [(left, right) for left, right in _gaps(lines) if left <= gutter <= right]
    if len(gaps) < 2:
        return set()
    # The wide spaces of two or three justified lines may fall under one another by chance.
    width = min(right for _, right in gaps) - max(left for left, _ in gaps)
    return set(lines) if len(gaps) >= 4 or width > 0.9 * body.size else set()


def _down_the_column(lines: list[TextLine]) -> list[TextLine]:
    rows = [[lines[0]]]
    for last, line in pairwise(lines):
        if line.is_level_with(last) and not line.overlaps(last):
            rows[-1].append(line)
        else:
            rows.append([line])
    joined = [join(row) for row in rows]
    blocks = [[joined[0]]]
    for last, line in pairwise(joined):
        if -last.size < line.baseline - last.baseline < 2.6 * last.size:
            blocks[-1].append(line)
        else:
            blocks.append([line])
    bands: list[list[int]] = []
    bottom = float("-inf")
    for at in sorted(range(len(blocks)), key=lambda at: blocks[at][0].baseline):
        first = blocks[at][0]
        if first.baseline - first.size / 2 > bottom:
            bands.append([])
        bands[-1].append(at)
        bottom = max(bottom, blocks[at][-1].baseline)
    return [line for band in bands for at in sorted(band) for line in blocks[at]]
