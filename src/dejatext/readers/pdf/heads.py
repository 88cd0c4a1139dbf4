"""Running heads and feet, and the page numbers in them.

A row is dropped only if it stands at the edge of the page, apart from the text, and either comes
again at the same place or counts the pages. A doubtful row is kept, after the body.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from dejatext.readers.pdf import notes
from dejatext.readers.pdf.glyphs import BodyType, Sheet, TextLine
from dejatext.readers.pdf.lines import in_rows, join

# Shares of the page's height: where a head may be, and where ordinary margins leave no body text.
_ZONE = 0.2
_MARGIN = 0.08
_MOST_ROWS = 3
_PROSE_WORDS = 8
_MOST_WORDS_DROPPED = 14

_ROMAN = "(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_NUMBER = re.compile(rf"(?<![\w.,:])(?:\d{{1,5}}|{_ROMAN})(?!\w|[.,:]\d)", re.IGNORECASE)
_LONE_NUMBER = re.compile(
    rf"\W*(?:(?:page|seite|página|pagina|стр|p|s)\.? ?)?(\d{{1,4}}|{_ROMAN})"
    r"(?: ?(?:/|of|von|de|sur|di|из) ?\d+)?\W*",
    re.IGNORECASE,
)


@dataclass(slots=True)
class _Row:
    sheet: Sheet
    at_top: bool
    lines: list[TextLine]
    whole: TextLine
    depth: float
    """From the edge of the page to its baseline."""
    step: float
    """To the next row inwards, in leadings."""
    is_apart: bool = False
    is_body: bool = False
    numbers: list[str] = field(default_factory=list)
    folio: str = ""
    """Its page number."""
    repeats: int = 1

    @property
    def in_margin(self) -> bool:
        return self.depth < _MARGIN * (self.sheet.frame.y1 - self.sheet.frame.y0)

    @property
    def wording(self) -> str:
        return " ".join(_NUMBER.sub("", self.whole.text).split())


def clear_heads(sheets: list[Sheet], body: BodyType) -> None:
    """Take them out of the sheets' lines, and label the sheets that have no label."""
    edges = [edge for sheet in sheets if sheet.lines for edge in _edges(sheet, body) if edge]
    rows = [row for edge in edges for row in edge if not row.is_body]
    _count_repeats(rows)
    _find_folios(rows)
    # How far out the body reaches on the pages where nothing stands beyond it.
    reach = {
        side: sorted(e[0].depth for e in edges if e[0].at_top == side and not e[0].is_apart)
        for side in (True, False)
    }
    for edge in edges:
        sheet, depths = edge[0].sheet, reach[edge[0].at_top]
        running = _running(edge, depths)
        for row in running:
            if row.folio and not sheet.label:
                sheet.label = row.folio
            if len(row.whole.text.split()) > _MOST_WORDS_DROPPED:
                _set_aside(row)
            else:
                sheet.drop(row.lines)
        between_pages = sheet is not (sheets[0] if edge[0].at_top else sheets[-1])
        if not running and between_pages and _is_stray(edge[0], depths, body):
            _set_aside(edge[0])


def _set_aside(row: _Row) -> None:
    row.sheet.asides.append([row.whole])
    row.sheet.lines = [line for line in row.sheet.lines if line not in row.lines]


def _edges(sheet: Sheet, body: BodyType) -> tuple[list[_Row], list[_Row]]:
    """The rows near the top and those near the bottom, each from the edge inwards."""
    rows = in_rows(sheet.lines)
    marks = notes.marks_in(sheet.lines)
    return (
        _edge(sheet, True, rows[: _MOST_ROWS + 1], body, {}),
        _edge(sheet, False, rows[: -_MOST_ROWS - 2 : -1], body, marks),
    )


def _edge(
    sheet: Sheet, at_top: bool, rows: list[list[TextLine]], body: BodyType, marks: dict[str, float]
) -> list[_Row]:
    _, top, _, bottom = sheet.frame
    edge: list[_Row] = []
    for lines, inner in zip(rows[:_MOST_ROWS], [*rows[1:], None], strict=False):
        whole = join(lines)
        depth = whole.baseline - top if at_top else bottom - whole.baseline
        if depth > _ZONE * (bottom - top):
            break
        step = abs(inner[0].baseline - whole.baseline) / body.leading if inner else float("inf")
        row = _Row(sheet, at_top, lines, whole, depth, step)
        flows = abs(step - 1) < 0.12 and inner is not None and abs(inner[0].size - whole.size) < 0.5
        is_prose = body.has_size(whole) and any(
            len(line.text.split()) >= _PROSE_WORDS for line in lines
        )
        is_sentence = body.has_size(whole) and whole.ends_sentence and not _lone_number(row)
        row.is_apart = not flows or (row.in_margin and not is_prose and not is_sentence)
        row.is_body = (
            (is_prose and (flows or not inner or (bool(edge) and not edge[-1].is_apart)))
            or (not row.in_margin and (is_sentence or whole.size > 1.15 * body.size))
            or (notes.label_of(whole) in marks and not _lone_number(row))
        )
        edge.append(row)
        if row.is_body:
            break
    return edge


def _lone_number(row: _Row) -> str:
    found = _LONE_NUMBER.fullmatch(row.whole.text)
    return found[1] if found else ""


def _count_repeats(rows: list[_Row]) -> None:
    places = [(row.at_top, row.wording, round(row.depth / 3)) for row in rows]
    counts = Counter(places)
    for row, (at_top, wording, depth) in zip(rows, places, strict=True):
        if wording:
            row.repeats = sum(counts[at_top, wording, depth + near] for near in (-1, 0, 1))


def _find_folios(rows: list[_Row]) -> None:
    """A page number goes up with the sheets, or stands alone."""
    sheets_by_offset: dict[tuple[int, bool], set[int]] = defaultdict(set)
    for row in rows:
        text = row.whole.text
        row.numbers = [
            found[0]
            for found in _NUMBER.finditer(text)
            if row.repeats > 1 or found.start() == 0 or found.end() == len(text)
        ]
        if lone := _lone_number(row):
            row.numbers = [lone]
        for number in row.numbers:
            sheets_by_offset[_offset(number, row)].add(row.sheet.number)
    for row in rows:
        near = {row.sheet.number + step for step in (-2, -1, 1, 2)}
        counting = [each for each in row.numbers if near & sheets_by_offset[_offset(each, row)]]
        if lone := _lone_number(row):
            is_year = lone.isdecimal() and int(lone) >= 1900
            row.folio = lone if counting or not is_year else ""
        elif counting and (row.repeats > 1 or row.step > 1.4):
            row.folio = counting[0]


def _offset(number: str, row: _Row) -> tuple[int, bool]:
    if number.isdecimal():
        return int(number) - row.sheet.number, False
    values = [{"i": 1, "v": 5, "x": 10, "l": 50}.get(letter, 1) for letter in number.lower()]
    signed = (-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
    return sum(signed) - row.sheet.number, True


def _running(edge: list[_Row], reach: list[float]) -> list[_Row]:
    count = 0
    for at, row in enumerate(edge):
        # Where the body reaches on as many other pages, this is body too.
        among_body = len(reach) >= row.repeats and reach[row.repeats - 1] < row.depth + 2
        if row.is_body or not (row.folio or (row.repeats > 1 and not among_body)):
            break
        if row.is_apart:
            count = at + 1
    return edge[:count]


def _is_stray(row: _Row, reach: list[float], body: BodyType) -> bool:
    """Whether it looks like a head, though no other page has it."""
    line = row.whole
    if row.is_body or row.step < 1.4 or (reach and row.depth > reach[0] - line.size / 2):
        return False
    if line.size < 0.95 * body.size:
        return row.at_top or row.in_margin
    is_phrase = len(line.text.split()) < _PROSE_WORDS and not line.text[:1].islower()
    is_plain = body.has_size(line) and not line.bold and not line.ends_sentence
    return row.in_margin and is_phrase and is_plain
