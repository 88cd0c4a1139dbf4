"""The way into PDFium: open documents and pages, and cheap calls for the inner loops."""

import ctypes
import math
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from dejatext.readers.outcome import NotReadError
from dejatext.readers.pdf.annotations import Entry, take_annotations
from dejatext.readers.pdf.glyphs import Rectangle
from dejatext.text.document import Status

_LOCK = threading.RLock()  # PDFium is not thread-safe, even across documents.
_TURN_SAMPLES = 9

_P, _I = ctypes.c_void_p, ctypes.c_int


def _bind(function: Any, result: Any, *arguments: Any) -> Any:
    """The function with plain addresses for pointers, which can be compared and cost less."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


glyph_code = _bind(raw.FPDFText_GetUnicode, ctypes.c_uint, _P, _I)
glyph_object = _bind(raw.FPDFText_GetTextObject, _P, _P, _I)
glyph_matrix = _bind(raw.FPDFText_GetMatrix, _I, _P, _I, _P)
glyph_cell = _bind(raw.FPDFText_GetLooseCharBox, _I, _P, _I, _P)
page_object = _bind(raw.FPDFPage_GetObject, _P, _P, _I)
form_count = _bind(raw.FPDFFormObj_CountObjects, _I, _P)
form_object = _bind(raw.FPDFFormObj_GetObject, _P, _P, ctypes.c_ulong)
object_type = _bind(raw.FPDFPageObj_GetType, _I, _P)
object_bounds = _bind(raw.FPDFPageObj_GetBounds, _I, _P, _P, _P, _P, _P)
object_matrix = _bind(raw.FPDFPageObj_GetMatrix, _I, _P, _P)
fill_colour = _bind(raw.FPDFPageObj_GetFillColor, _I, _P, _P, _P, _P, _P)
stroke_colour = _bind(raw.FPDFPageObj_GetStrokeColor, _I, _P, _P, _P, _P, _P)
draw_mode = _bind(raw.FPDFPath_GetDrawMode, _I, _P, _P, _P)
stroke_width = _bind(raw.FPDFPageObj_GetStrokeWidth, _I, _P, _P)
clip_of = _bind(raw.FPDFPageObj_GetClipPath, _P, _P)
clip_paths = _bind(raw.FPDFClipPath_CountPaths, _I, _P)
clip_segments = _bind(raw.FPDFClipPath_CountPathSegments, _I, _P, _I)
clip_segment = _bind(raw.FPDFClipPath_GetPathSegment, _P, _P, _I, _I)
segment_point = _bind(raw.FPDFPathSegment_GetPoint, _I, _P, _P, _P)
mark_count = _bind(raw.FPDFPageObj_CountMarks, _I, _P)
mark_of = _bind(raw.FPDFPageObj_GetMark, _P, _P, ctypes.c_ulong)
mark_name = _bind(raw.FPDFPageObjMark_GetName, _I, _P, _P, ctypes.c_ulong, _P)
set_active = _bind(raw.FPDFPageObj_SetIsActive, _I, _P, _I)
render_mode = _bind(raw.FPDFTextObj_GetTextRenderMode, _I, _P)
font_size = _bind(raw.FPDFTextObj_GetFontSize, _I, _P, _P)
font_of = _bind(raw.FPDFTextObj_GetFont, _P, _P)
font_name = _bind(raw.FPDFFont_GetBaseFontName, ctypes.c_size_t, _P, _P, ctypes.c_size_t)


def address(handle: Any) -> int:
    return ctypes.cast(handle.raw, _P).value or 0


def slots(array: Any) -> list[int]:
    """The address of each item of a ctypes array, for a call to write to."""
    start, size = ctypes.addressof(array), ctypes.sizeof(array)
    return list(range(start, start + size, size // len(array)))


def has_layer_mark(drawn: int) -> bool:
    name, length = ctypes.create_string_buffer(6), ctypes.c_ulong()
    for index in range(mark_count(drawn)):
        mark_name(mark_of(drawn, index), name, len(name), ctypes.byref(length))
        if name.raw == "OC\0".encode("utf-16-le"):
            return True
    return False


@dataclass(frozen=True, slots=True)
class OpenPage:
    page: pdfium.PdfPage
    text: pdfium.PdfTextPage
    box: Rectangle
    """The part that is shown, in the page's own space."""
    entries: list[Entry]
    """What was typed onto it, and is not in `text`."""


@contextmanager
def open_document(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with _LOCK:
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                problem = "is locked with a password. Ask for a copy without one."
                raise NotReadError(problem, Status.PASSWORD) from error
            raise NotReadError("is a damaged or incomplete PDF. Ask for a new copy.") from error
        with closing(document):
            yield document


@contextmanager
def open_page(document: pdfium.PdfDocument, index: int) -> Iterator[OpenPage]:
    """A page with its text upright, and with what was added to it. Raises `PdfiumError`."""
    page = document[index]
    try:
        entries, has_drawn = take_annotations(page)
        if has_drawn and raw.FPDFPage_Flatten(page, 0) == raw.FLATTEN_SUCCESS:
            page.close()
            page = document[index]
        text = page.get_textpage()
        # PDFium sorts what looks like one line from left to right, which scrambles sideways text.
        if (turn := _usual_turn(text)) is not None and 90 * turn != page.get_rotation():
            text.close()
            page.set_rotation(90 * turn)
            text = page.get_textpage()
        yield OpenPage(page, text, Rectangle(*page.get_bbox()), entries)
    finally:
        page.close()


def _usual_turn(text: pdfium.PdfTextPage) -> int | None:
    """None if there is too little text to go by: a stamp must not turn a scan."""
    count = text.count_chars()
    if count < 200:
        return None
    handle, matrix = address(text), (ctypes.c_float * 6)()
    turns: Counter[int] = Counter()
    for index in range(0, count, count // _TURN_SAMPLES):
        # The spaces and line ends that PDFium adds have no direction of their own.
        if glyph_code(handle, index) > 32 and glyph_matrix(handle, index, matrix):
            turns[round(math.atan2(matrix[1], matrix[0]) / math.pi * 2) % 4] += 1
    return turns.most_common(1)[0][0] if turns else None
