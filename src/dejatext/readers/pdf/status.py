"""What to tell the user about the pages that were not read."""

from dataclasses import replace
from itertools import groupby

from dejatext.readers import tesseract
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.pdf.glyphs import Fault, Sheet
from dejatext.text.document import Document, Status

_WHY = {
    Fault.SCANNED: "no text layer",
    Fault.PICTURE: "a picture of text",
    Fault.NONSENSE: "a text layer that is nonsense",
    Fault.DAMAGED: "damaged",
}
_MOST_RANGES = 12


def with_status(document: Document, sheets: list[Sheet], options: ReadOptions) -> Document:
    """Raises `NotReadError` if no page was read."""
    faults = {sheet.fault for sheet in sheets if sheet.fault}
    remedy = tesseract.remedy(options.ocr)
    if not any(sheet.lines and sheet.has_body for sheet in sheets):
        if Fault.NONSENSE in faults:
            raise NotReadError(f"has a text layer that is nonsense. {remedy}")
        if Fault.DAMAGED in faults:
            raise NotReadError("is a damaged or incomplete PDF. Ask for a new copy.")
        if faults or (not document.text and any(sheet.has_pictures for sheet in sheets)):
            problem = f"has no text layer: its pages are pictures. {remedy}"
            raise NotReadError(problem, Status.NO_TEXT_LAYER)
    if not faults:
        return document
    unread = [sheet for sheet in sheets if sheet.fault]
    listed = "; ".join(
        f"{_name([sheet for sheet in unread if sheet.fault is fault])}: {why}"
        for fault, why in _WHY.items()
        if fault in faults
    )
    extent = "not fully read" if Fault.PICTURE in faults else "unread"
    count = f"{len(unread)} of its {len(sheets)} pages" if len(sheets) > 1 else "its one page"
    reason = f"has {count} {extent}. {listed[0].upper()}{listed[1:]}."
    return replace(
        document,
        status=Status.PARTLY_READ,
        reason=reason if faults == {Fault.DAMAGED} else f"{reason} {remedy}",
        unread_pages=tuple(sheet.page for sheet in unread),
    )


def _name(sheets: list[Sheet]) -> str:
    """Such as `pages 2, 5–7`. They are called sheets if other numbers are printed on them."""
    ranges = []
    for _, group in groupby(enumerate(sheets), lambda each: each[1].number - each[0]):
        first, *rest = (sheet.number for _, sheet in group)
        ranges.append(f"{first}–{rest[-1]}" if rest else str(first))
    more = " and more" if len(ranges) > _MOST_RANGES else ""
    noun = "page" if all(sheet.page.label == str(sheet.number) for sheet in sheets) else "sheet"
    return f"{noun}{'s' * (len(sheets) > 1)} {', '.join(ranges[:_MOST_RANGES])}{more}"
