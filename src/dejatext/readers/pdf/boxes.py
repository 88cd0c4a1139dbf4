"""Where on its pages a passage stands."""

from dataclasses import dataclass
from itertools import groupby

from dejatext.readers.options import ReadOptions
from dejatext.readers.pdf import engine
from dejatext.readers.pdf.glyphs import Rectangle, enclose
from dejatext.readers.pdf.reader import PlacedRun, read_placed
from dejatext.text.document import Page, Span


@dataclass(frozen=True, slots=True)
class PageBox:
    """In points, in the page's own space: y grows upwards, and its rotation is not applied."""

    page: Page
    left: float
    bottom: float
    right: float
    top: float


def page_boxes(data: bytes, span: Span, options: ReadOptions | None = None) -> list[PageBox]:
    """A box for each line that `span` of the PDF's text touches. After OCR it holds whole words.

    Documents carry no coordinates, so this reads the file again: give it the same options.
    """
    document, placed = read_placed(data, options or ReadOptions())
    pages = {page.sheet: page for _, page in document.pages}
    touched = [
        each for each in placed if span.overlap(Span(each.offset, each.offset + len(each.run.text)))
    ]
    found = []
    with engine.open_document(data) as pdf:
        for sheet, on_sheet in groupby(touched, lambda each: each.line.sheet):
            with engine.open_page(pdf, sheet - 1) as opened:
                for _, on_line in groupby(on_sheet, lambda each: each.line):
                    if boxes := [box for each in on_line for box in _boxes(each, span, opened)]:
                        found.append(PageBox(pages[sheet], *enclose(boxes)))
    return found


def _boxes(placed: PlacedRun, span: Span, opened: engine.OpenPage) -> list[Rectangle]:
    offset, run, _ = placed
    if not run.glyphs:
        return [run.box]
    inside = range(max(0, span.start - offset), min(len(run.text), span.end - offset))
    glyphs = [run.glyphs[at] for at in inside if not run.text[at].isspace()]
    return [Rectangle(*opened.text.get_charbox(glyph)) for glyph in glyphs]
