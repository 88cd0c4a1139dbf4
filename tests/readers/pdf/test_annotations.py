"""Answers that were typed onto a sheet are its text. What a marker adds is not."""

import pytest
from pdfs import block, flat, pdf, scan, text

from dejatext.readers.options import ReadOptions
from dejatext.readers.pdf import page_boxes, read_pdf
from dejatext.text.document import Flag, Span

FIRST, SECOND = "1. Why was the light built?", "2. Who kept it burning?"
SHEET = text(FIRST) + text(SECOND, y=300)
ANSWER = " ".join(["Because ships kept running onto the reef in winter."] * 4)
BOX = "/Rect[72 520 540 670]"
DRAWN = "/Rect[0 0 612 792]/AP<</N 5 0 R>>"


def sheet(*annotations, page=SHEET, form=None, **options):
    entries = f"/Annots[{''.join(f'<<{each}>>' for each in annotations)}]"
    return pdf(page, entries=entries, form=form or block(ANSWER, y=135), **options)


def read(*annotations, **options):
    return read_pdf(sheet(*annotations, **options), ReadOptions())


@pytest.mark.parametrize(
    "annotation",
    [
        f"/Subtype/FreeText{BOX}/Contents({ANSWER})/DA(/Helv 10 Tf 0 g)",
        f"/Subtype/FreeText/IT/FreeTextTypeWriter/Rect[540 670 72 520]/Contents({ANSWER})",
        f"/Subtype/FreeText{BOX}/RC(<body><p><span>{ANSWER}</span></p></body>)",
        f"/Subtype/FreeText{DRAWN}/Contents({ANSWER})",
        f"/Subtype/Widget/FT/Tx/T(a){BOX}/V({ANSWER})/DA(/Helv 0 Tf 0 g)",
        f"/Subtype/Widget/FT/Tx/T(a){DRAWN}/V({ANSWER})",
    ],
    ids=["box", "typewriter", "rich", "drawn", "field", "drawn field"],
)
def test_an_answer_is_read_once_between_its_question_and_the_next(annotation):
    document = read(annotation)
    assert document.text.split() == f"{FIRST} {ANSWER} {SECOND}".split()
    assert (document.status, document.flags) == ("read", ())


def test_a_field_may_have_its_value_from_its_parent_and_an_empty_appearance():
    field = f"/FT/Tx/T(a)/V({ANSWER})"
    document = read(
        f"/Subtype/Widget{BOX}/Parent<<{field}>>/AP<</N 5 0 R>>",
        "/Subtype/Widget/FT/Btn/T(b)/V/Yes/Rect[72 400 90 418]",
        form="/Tx BMC EMC",
        catalogue=f"/AcroForm<</Fields[<<{field}/Subtype/Widget>>]>>",
    )
    assert document.text.split() == f"{FIRST} {ANSWER} {SECOND}".split()


def test_an_answer_keeps_its_script_its_lines_and_its_place():
    typed = "\ufeffСветионик\r灯塔".encode("utf-16-be").hex()
    data = sheet(f"/Subtype/FreeText{BOX}/Contents<{typed}>")
    document = read_pdf(data, ReadOptions())
    assert document.text.split()[6:8] == ["Светионик", "灯塔"]
    (box,) = page_boxes(data, Span(start := document.text.index("灯"), start + 2))
    assert 520 < box.bottom < box.top < 670


def test_an_answer_on_a_scanned_sheet_is_read():
    document = read(f"/Subtype/FreeText{BOX}/Contents({ANSWER})", page=scan(SHEET))
    assert ANSWER in flat(document.text) and document.status == "partly-read"


@pytest.mark.parametrize("place", [BOX, DRAWN])
@pytest.mark.parametrize(
    "kind",
    ["Text", "Popup", "Highlight", "Caret", "FreeText/IT/FreeTextCallout", "FreeText/IRT 2 0 R"],
)
def test_a_markers_comment_is_no_text(kind, place):
    circle = "/Subtype/Circle/Rect[0 0 9 9]/Contents(Good)"
    document = read(f"/Subtype/{kind}{place}/Contents({ANSWER})", circle)
    assert document.text.split() == f"{FIRST} {SECOND}".split()
    assert (document.hidden, document.flags) == ((), ())


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        (f"{BOX}/F 2", "invisible"),
        (f"{DRAWN}/F 36", "invisible"),
        (f"{BOX}/DA(/Helv 1 Tf 0 g)", "tiny"),
        (f"{BOX}/DA(1 1 1 rg /Helv 10 Tf)", "white"),
        ("/Rect[72 520 73 521]", "clipped"),
        ("/Rect[900 520 1200 670]", "off-page"),
    ],
)
def test_an_annotation_that_cannot_be_seen_is_hidden_text(entries, reason):
    document = read(f"/Subtype/FreeText{entries}/Contents({ANSWER})")
    assert document.text.split() == f"{FIRST} {SECOND}".split()
    assert [(each.text, each.reason) for each in document.hidden] == [(ANSWER, reason)]
    assert document.flags == (Flag.HIDDEN_TEXT,)
