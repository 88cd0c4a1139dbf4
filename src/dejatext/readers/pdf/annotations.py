"""What was added to a page: typed answers are its text, and a marker's comments are not.

An annotation that brings its own appearance is drawn into the page and read with it. One without
is drawn by each viewer from its contents (ISO 32000-1, 12.5.6.6 and 12.7.3.3), and so it is here.
"""

import ctypes
import html
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache, partial
from statistics import median
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from dejatext.readers.pdf.glyphs import Rectangle, Run, Style
from dejatext.readers.visibility import TINY

_TYPED = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_WIDGET)
# These put pictures on the page, or may cover some of it.
_DRAWN = (
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_CIRCLE,
    raw.FPDF_ANNOT_POLYGON,
    raw.FPDF_ANNOT_INK,
)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TEXT_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX)
_SHOWS_TEXT = re.compile(r"(?<!\(\))(?<!\(\) )(?<![/A-Za-z])(Tj|TJ|Do)\b|[)>]\s*['\"]")
_FONT_SIZE = re.compile(r"(?<![\d.])(\d*\.?\d+)\s+Tf")
_WHITE = re.compile(r"(?<![\d.])(1(\.0*)?\s+g|(1(\.0*)?\s+){3}rg)\b")
_USUAL_SIZE = 11.0


class Entry(NamedTuple):
    """Typed text that is not drawn into the page."""

    text: str
    box: Rectangle
    hidden: str
    is_field: bool


def take_annotations(page: pdfium.PdfPage) -> tuple[list[Entry], bool]:
    """Remove those that must not be drawn. Also says whether any of the rest must be."""
    entries, unwanted, has_drawn = [], [], False
    with ExitStack() as stack:
        form = cache(partial(_open_form, page.pdf, stack))
        for index in range(raw.FPDFPage_GetAnnotCount(page)):
            annotation = raw.FPDFPage_GetAnnot(page, index)
            subtype = raw.FPDFAnnot_GetSubtype(annotation)
            is_unseen = bool(raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN)
            if subtype in _DRAWN and not is_unseen:
                has_drawn = True
            elif subtype not in _TYPED or _is_comment(annotation):
                unwanted.append(index)
            else:
                if appearance := "" if is_unseen else _appearance(annotation):
                    has_drawn = True
                else:
                    unwanted.append(index)
                if not _SHOWS_TEXT.search(appearance):
                    entries.append(_entry(annotation, is_unseen, form))
            raw.FPDFPage_CloseAnnot(annotation)
    for index in reversed(unwanted) if has_drawn else ():
        raw.FPDFPage_RemoveAnnot(page, index)
    return [entry for entry in entries if entry.text.strip()], has_drawn


def lay_out(entries: list[Entry], runs: list[Run], page: Rectangle, turn: int) -> Iterator[Run]:
    """A run for each line that was typed, in its box and in the size of the page's other `runs`."""
    if not entries:
        return
    size = median([run.style.size for run in runs if not run.hidden] or [_USUAL_SIZE])
    for text, box, hidden, is_field in entries:
        hidden = hidden or ("" if box.meets(page) else "off-page")
        left, top, right, bottom = box.turned(turn)
        lines = text.strip().splitlines()
        leading = min(1.2 * size, (bottom - top) / len(lines))
        for number, line in enumerate(lines, 1):
            if words := " ".join(line.split()):
                baseline = top + (number - 0.2) * leading
                run = Run(words, (), left, right, baseline, Style(size, turn), spaced=True)
                # Forms keep their sums and unused parts in hidden fields.
                run.hidden, run.innocent = hidden, is_field
                yield run


def _is_comment(annotation: Any) -> bool:
    """A box that points at something, or that answers another annotation."""
    is_reply = raw.FPDFAnnot_HasKey(annotation, b"IRT") and _value(annotation, b"RT") != "Group"
    return is_reply or _value(annotation, b"IT") == "FreeTextCallout"


def _entry(annotation: Any, is_unseen: bool, form: Callable[[], Any]) -> Entry:
    is_field = raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_WIDGET
    edges = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, edges)
    (x0, x1), (y0, y1) = sorted((edges.left, edges.right)), sorted((edges.bottom, edges.top))
    style = _value(annotation, b"DA")
    size = _FONT_SIZE.search(style)
    has_backdrop = any(raw.FPDFAnnot_HasKey(annotation, key) for key in (b"C", b"MK"))
    reasons = {
        "invisible": is_unseen,
        "clipped": min(x1 - x0, y1 - y0) < TINY,
        "tiny": size and 0 < float(size[1]) < TINY,  # With 0, the text is fitted to its box.
        "white": _WHITE.search(style) and not has_backdrop,
    }
    text = _field_value(annotation, form) if is_field else _contents(annotation)
    hidden = next((reason for reason, holds in reasons.items() if holds), "")
    return Entry(text, Rectangle(x0, y0, x1, y1), hidden, is_field)


def _contents(annotation: Any) -> str:
    if plain := _value(annotation, b"Contents"):
        return plain
    rich = re.sub(r"</p>|<br\s*/?>", "\n", _value(annotation, b"RC"))
    return html.unescape(re.sub("<[^<>]*>", "", rich))


def _field_value(widget: Any, form: Callable[[], Any]) -> str:
    """A button's value is a name, and no text. A widget without a value may have its parent's."""
    if raw.FPDFAnnot_GetValueType(widget, b"V") in (raw.FPDF_OBJECT_STRING, raw.FPDF_OBJECT_STREAM):
        return _value(widget, b"V")
    has_parent = raw.FPDFAnnot_HasKey(widget, b"Parent")
    if has_parent and raw.FPDFAnnot_GetFormFieldType(form(), widget) in _TEXT_FIELDS:
        return _string(raw.FPDFAnnot_GetFormFieldValue, form(), widget)
    return ""


def _open_form(document: pdfium.PdfDocument, stack: ExitStack) -> Any:
    """Only to look fields up. `init_forms` would also have PDFium redraw them on every page."""
    callbacks = raw.FPDF_FORMFILLINFO(version=2)
    form = raw.FPDFDOC_InitFormFillEnvironment(document, callbacks)
    # PDFium uses the callbacks until it is done, so they must stay alive.
    stack.callback(lambda _: raw.FPDFDOC_ExitFormFillEnvironment(form), callbacks)
    return form


def _appearance(annotation: Any) -> str:
    return _string(raw.FPDFAnnot_GetAP, annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL)


def _value(annotation: Any, key: bytes) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, annotation, key)


def _string(function: Callable[..., int], *arguments: Any) -> str:
    size = function(*arguments, None, 0)
    units = (ctypes.c_ushort * (size // 2))()
    function(*arguments, units, size)
    return bytes(units).decode("utf-16-le", "replace").replace("\0", "")
