"""From the sheets of a PDF to one document."""

from contextlib import nullcontext
from typing import NamedTuple

from dejatext.readers.builder import TextBuilder
from dejatext.readers.options import ReadOptions
from dejatext.readers.pdf.columns import in_columns
from dejatext.readers.pdf.glyphs import Run, Sheet, TextLine
from dejatext.readers.pdf.heads import clear_heads
from dejatext.readers.pdf.margins import clear_sides
from dejatext.readers.pdf.notes import Footnotes
from dejatext.readers.pdf.paragraphs import find_body, in_paragraphs
from dejatext.readers.pdf.sheets import read_sheets
from dejatext.readers.pdf.status import with_status
from dejatext.text.document import Document, Role


class PlacedRun(NamedTuple):
    """Where a run's text begins in the document."""

    offset: int
    run: Run
    line: TextLine


def read_pdf(data: bytes, options: ReadOptions) -> Document:
    """The body comes first, then stamps and side notes, then the footnotes."""
    return read_placed(data, options)[0]


def read_placed(data: bytes, options: ReadOptions) -> tuple[Document, list[PlacedRun]]:
    sheets = read_sheets(data, options)
    body = find_body(sheets)
    clear_heads(sheets, body)
    footnotes = Footnotes(body)
    columns: list[list[TextLine]] = []
    for sheet in sheets:
        if sheet.has_body:
            clear_sides(sheet, body)
            of_sheet = list(in_columns(sheet.lines, body))
            footnotes.take_from(sheet, of_sheet)
            columns += of_sheet
        elif sheet.lines:
            sheet.asides.append(sheet.lines)

    writer = _Writer(sheets)
    for paragraph in in_paragraphs(columns, body):
        writer.write(paragraph.lines, paragraph.role)
    writer.write_asides()
    for note in footnotes.notes:
        writer.write_note(note)
    document, placed = writer.build()
    return with_status(document, sheets, options), placed


class _Writer:
    def __init__(self, sheets: list[Sheet]) -> None:
        self._sheets = sheets
        self._pages = [sheet.page for sheet in sheets]
        self._builder = TextBuilder()
        self._placed: list[PlacedRun] = []
        self._placed_in_notes: list[list[PlacedRun]] = []
        self._reached = 0  # the sheets whose hidden text is recorded

    def write(self, lines: list[TextLine], role: Role | None = None) -> None:
        self._reach(lines[-1].sheet)
        self._builder.paragraph()
        with self._builder.region(role) if role else nullcontext():
            self._placed += self._write(self._builder, lines)

    def write_asides(self) -> None:
        """A stamp that is on many pages is written once."""
        self._reach(len(self._sheets))
        written = set()
        for lines in (lines for sheet in self._sheets for lines in sheet.asides):
            text = tuple(line.text for line in lines)
            if text not in written:
                written.add(text)
                self.write(lines)
            else:
                for run in (run for line in lines for run in line.runs):
                    _hide(self._builder, run.then or [])

    def write_note(self, lines: list[TextLine]) -> None:
        if placed := self._write(self._builder.note(), lines):
            self._placed_in_notes.append(placed)

    def build(self) -> tuple[Document, list[PlacedRun]]:
        document = self._builder.build()
        starts = (region.span.start for region in document.regions if region.role is Role.NOTE)
        for start, placed in zip(starts, self._placed_in_notes, strict=True):
            self._placed += [each._replace(offset=start + each.offset) for each in placed]
        return document, self._placed

    def _reach(self, number: int) -> None:
        for sheet in self._sheets[self._reached : number]:
            _hide(self._builder, sheet.hidden)
        self._reached = max(self._reached, number)

    def _write(self, builder: TextBuilder, lines: list[TextLine]) -> list[PlacedRun]:
        placed = []
        for line in lines:
            if line is not lines[0]:
                builder.line()
            builder.page(self._pages[line.sheet - 1])
            after_mark = False
            for run in line.runs:
                if run.is_mark:
                    if not after_mark:
                        builder.mark_note()
                elif run.text:
                    if run.spaced or (
                        after_mark and run.text[0].isascii() and run.text[0].isalnum()
                    ):
                        builder.space()
                    placed.append(PlacedRun(builder.offset, run, line))
                    builder.write(run.text)
                after_mark = run.is_mark
                if run.then:
                    _hide(builder, run.then)
        return placed


def _hide(builder: TextBuilder, runs: list[Run]) -> None:
    """The gap that they leave is already in the `spaced` of the next visible run."""
    for before, run in zip([None, *runs], runs, strict=False):
        apart = before and before.hidden == run.hidden and abs(run.left - before.right) > 1
        builder.hide(" " * bool(apart) + run.text, run.hidden, innocent=run.innocent)
