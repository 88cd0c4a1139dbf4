"""Reading the pages of a file one by one, so that only one is ever open."""

import pypdfium2 as pdfium

from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.pdf import engine, hidden, layers, legibility, obscured, ocr, pictured
from dejatext.readers.pdf.accents import join_accents
from dejatext.readers.pdf.annotations import lay_out
from dejatext.readers.pdf.artwork import Artwork
from dejatext.readers.pdf.characters import read_characters
from dejatext.readers.pdf.glyphs import Fault, Run, Sheet
from dejatext.readers.pdf.lines import fill_sheet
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
        layered = layers.may_have_layers(data, document)
        sheets = [Sheet(index + 1) for index in range(len(document))]
        for index, sheet in enumerate(sheets):
            try:
                sheet.label = _label(document, index)
                with engine.open_page(document, index) as opened:
                    _read(sheet, opened, options, layered)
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


def _read(sheet: Sheet, opened: engine.OpenPage, options: ReadOptions, layered: bool) -> None:
    characters = read_characters(opened.text)
    runs = []
    if legibility.is_nonsense(characters, opened.text):
        sheet.fault = Fault.NONSENSE
    else:
        runs = read_runs(opened, join_accents(characters, opened))
        artwork = Artwork(opened, runs)
        sheet.has_pictures = bool(artwork.images)
        if hidden.is_ocr_layer(runs, artwork):
            hidden.even_out_sizes(runs)
        else:
            runs = obscured.mark_obscured(hidden.mark_hidden(runs, artwork), artwork, layered)
            runs += _read_pictures(sheet, [run for run in runs if not run.hidden], artwork, options)
    wants_ocr = options.ocr and not sheet.has_body
    if wants_ocr and (words := ocr.recognise(opened, options.ocr_language)):
        hidden.even_out_sizes(words)
        runs, sheet.fault = [run for run in runs if run.hidden] + words, None
    typed = list(lay_out(opened.entries, runs, opened.box, opened.page.get_rotation() // 90))
    if sheet.fault is Fault.SCANNED and not all(run.hidden for run in typed):
        sheet.fault = Fault.PICTURE
    fill_sheet(sheet, runs + typed, opened.box)


def _read_pictures(
    sheet: Sheet, visible: list[Run], artwork: Artwork, options: ReadOptions
) -> list[Run]:
    """The words in the pictures beside typed text. What stays unread is the sheet's fault."""
    is_scan = legibility.is_scan(visible, artwork)
    is_all_scan = is_scan and not legibility.has_typed_text(visible, artwork)
    places = [] if is_all_scan else pictured.pictures_of_text(visible, artwork)
    words = []
    if places and options.ocr:
        with artwork.without(artwork.runs):
            words = ocr.recognise(artwork.opened, options.ocr_language, places)
        hidden.even_out_sizes(words)
    if is_scan and not places and (is_all_scan or not legibility.may_be_figure(artwork)):
        sheet.fault = Fault.SCANNED
    elif not all(any(word.box.meets(place) for word in words) for place in places):
        sheet.fault = Fault.PICTURE
    return words
