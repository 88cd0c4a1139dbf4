"""Reading the pages of a file one by one, so that only one is ever open."""

import pypdfium2 as pdfium

from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.pdf import engine, hidden, legibility, ocr
from dejatext.readers.pdf.artwork import Artwork
from dejatext.readers.pdf.characters import read_characters
from dejatext.readers.pdf.lines import fill_sheet
from dejatext.readers.pdf.model import Fault, Sheet
from dejatext.readers.pdf.runs import read_runs
from dejatext.text.document import Status

MAX_PAGES = 20_000


def read_sheets(data: bytes, options: ReadOptions) -> list[Sheet]:
    # PDFium opens what it can of a file that was cut short, and shows the rest as blank pages.
    is_cut_short = b"%%EOF" not in data[-65536:].rstrip(b"\0")[-4096:]
    with engine.open_document(data) as document:
        if len(document) > MAX_PAGES:
            problem = f"is over the limit of {MAX_PAGES:,} pages. Split it into parts."
            raise NotReadError(problem, Status.TOO_LARGE)
        sheets = [Sheet(index + 1) for index in range(len(document))]
        for index, sheet in enumerate(sheets):
            try:
                sheet.label = _label(document, index)
                with engine.open_page(document, index) as opened:
                    _read(sheet, opened, options)
            except pdfium.PdfiumError:
                sheet.fault = Fault.DAMAGED
            if is_cut_short and not (sheet.lines or sheet.fault):
                sheet.fault = Fault.DAMAGED
    return sheets


def _label(document: pdfium.PdfDocument, index: int) -> str:
    try:
        label: str = document.get_page_label(index)
    except UnicodeDecodeError:
        return ""
    return "".join(filter(str.isprintable, label)).strip()[:40]


def _read(sheet: Sheet, opened: engine.OpenPage, options: ReadOptions) -> None:
    characters = read_characters(opened.text)
    runs = []
    if legibility.is_nonsense(characters, opened.text):
        sheet.fault = Fault.NONSENSE
    else:
        runs = read_runs(opened, characters)
        artwork = Artwork(opened, runs)
        sheet.has_pictures = bool(artwork.images)
        if hidden.is_ocr_layer(runs, artwork):
            hidden.even_out_sizes(runs)
        else:
            runs = hidden.mark_hidden(runs, artwork)
            if legibility.is_scan([run for run in runs if not run.hidden], artwork):
                sheet.fault = Fault.SCANNED
    if sheet.fault and options.ocr and (words := ocr.recognise(opened, options.ocr_language)):
        hidden.even_out_sizes(words)
        runs, sheet.fault = [run for run in runs if run.hidden] + words, None
    fill_sheet(sheet, runs, opened.box)
