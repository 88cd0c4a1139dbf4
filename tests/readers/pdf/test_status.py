"""A page that was not read is never taken for one with nothing on it."""

import io
import os
import random
import shutil

import pytest
from pdfs import LEFT, block, flat, image, pdf, read, scan, text
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from dejatext import Span
from dejatext.errors import InputError
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.pdf import page_boxes, read_pdf
from dejatext.readers.tesseract import require_tesseract
from dejatext.text.document import Page, Status

PROSE = (
    "The keeper climbed the stairs each evening and trimmed the wick before dusk. When fog came "
    "down over the water he wound the bell by hand, and the boats steered home by its sound. His "
    "daughter kept the log, and wrote down every ship that passed the point during those years. "
    "The books are now in the county museum, where anyone may ask to see them. They tell of "
    "storms, of wrecks and of long quiet weeks when nothing happened at all, and they end on the "
    "day that the lamp was made to run by itself and the family moved to the town."
)
TYPED = block(PROSE)
SCANNED = scan(TYPED)

needs_tesseract = pytest.mark.skipif(
    not shutil.which("tesseract") and not os.environ.get("CI"), reason="Tesseract is not installed"
)


def refusal(data, **options):
    with pytest.raises(NotReadError) as caught:
        read_pdf(data, ReadOptions(**options))
    return caught.value


def encrypted(password):
    file = io.BytesIO()
    canvas = Canvas(file, encrypt=StandardEncryption(password, "owner", canCopy=0, strength=128))
    canvas.drawString(72, 500, "The river rose overnight.")
    canvas.save()
    return file.getvalue()


def garbled(change):
    codes = {letter: change(letter) for letter in set(PROSE) - {" "}}
    return pdf(block(PROSE, font="Mapped"), codes=codes)


def test_a_password_stops_reading_but_copy_protection_does_not():
    assert refusal(encrypted("secret")).status is Status.PASSWORD
    assert read_pdf(encrypted(""), ReadOptions()).text == "The river rose overnight."


@pytest.mark.parametrize("data", [b"", b"%PDF-1.7\n", b"Not a PDF at all.", pdf(TYPED)[:300]])
def test_a_damaged_file_is_unreadable(data):
    error = refusal(data)
    assert error.status is Status.UNREADABLE
    assert "damaged" in error.problem


def test_a_file_that_was_cut_short_never_passes_for_whole():
    data = pdf(TYPED, TYPED, TYPED)
    trailer = b"\ntrailer\n<</Root 1 0 R>>\n"
    document = read_pdf(data[: data.index(b"11 0 obj")] + trailer, ReadOptions())
    assert (document.status, document.unread_pages) == (Status.PARTLY_READ, (Page(3, "3"),))


def test_random_damage_gives_a_document_or_a_reason():
    chance = random.Random(1)
    for _ in range(60):
        data = bytearray(pdf(TYPED, text("white", state="1 g") + TYPED))
        for _ in range(25):
            data[chance.randrange(len(data))] = chance.choice(b"0123456789.- (/")
        try:
            assert read_pdf(bytes(data), ReadOptions()).status.has_text
        except NotReadError as error:
            assert error.problem


@pytest.mark.parametrize(
    "change",
    [
        lambda letter: chr(0xE000 + ord(letter)),
        lambda letter: chr(ord(letter) - 29),
        lambda letter: chr(0x80 + ord(letter)),
        lambda letter: "!#$%&*+"[ord(letter) % 7],
    ],
    ids=["private use", "glyph numbers", "wrong code page", "symbols"],
)
def test_a_text_layer_that_is_nonsense_is_unreadable(change):
    error = refusal(garbled(change))
    assert error.status is Status.UNREADABLE
    assert "nonsense" in error.problem


@pytest.mark.parametrize(
    "lines",
    [
        ["12.5 (3.1) 14.0 (2.2) 99% -0.4"] * 30,
        ["Results " + ". " * 50 + "12"] * 20,
        ["for (int i = 0; i < n; i++) { sum += a[i] * b[i]; }"] * 20,
        ["* * *"],
    ],
)
def test_figures_and_code_are_not_nonsense(lines):
    assert read(block(lines)).status is Status.READ


@pytest.mark.parametrize(
    "stamp", ["", text("7", 300, 760), text("Scanned at the library", y=30), text("COPY", 300, 400)]
)
def test_a_scan_has_no_text_layer_even_with_a_stamp(stamp):
    error = refusal(pdf(SCANNED + stamp))
    assert error.status is Status.NO_TEXT_LAYER
    assert "--ocr" in error.problem


def test_a_partly_read_file_names_its_unread_pages_but_not_its_blank_ones():
    blank_scan = image(b"\xf4", 1, 1)
    document = read(TYPED, SCANNED, "", blank_scan, SCANNED + text("5", 300, 760), SCANNED, TYPED)
    assert document.status is Status.PARTLY_READ
    assert [page.sheet for page in document.unread_pages] == [2, 5, 6]
    assert document.reason == (
        "has 3 of its 7 pages unread. Pages 2, 5–6: no text layer. Try --ocr."
    )
    assert flat(document.text).count(PROSE) == 2


def test_a_title_on_a_photograph_is_read():
    page = image(bytes(range(30, 130)), 10, 10) + text("On Fog", 200, 400, 30, state="1 g")
    document = read(page)
    assert (document.text, document.status) == ("On Fog", Status.READ)


@needs_tesseract
def test_ocr_reads_only_the_pages_that_need_it():
    data = pdf(text("A typed tit1e page"), scan(TYPED + text("12", 300, 750), dpi=200))
    options = ReadOptions(ocr=True)
    document = read_pdf(data, options)
    assert document.text.split() == f"A typed tit1e page {PROSE}".split()
    assert (document.status, document.flags) == (Status.READ, ())
    assert document.pages[1][1] == Page(2, "12")
    start = document.pages[1][0]
    (box,) = page_boxes(data, Span(start, start + 3), options)
    assert (box.left, box.bottom) == pytest.approx((LEFT, 690), abs=3)


@needs_tesseract
def test_ocr_reads_a_scan_that_is_upside_down():
    assert flat(read(scan(TYPED, dpi=200, turn=180), ocr=True).text) == PROSE


@needs_tesseract
def test_ocr_replaces_a_text_layer_that_is_nonsense():
    document = read_pdf(garbled(lambda letter: chr(0xE000 + ord(letter))), ReadOptions(ocr=True))
    assert flat(document.text) == PROSE


@needs_tesseract
def test_a_picture_without_words_stays_unread_after_ocr():
    error = refusal(pdf(image(bytes(range(100)), 10, 10)), ocr=True)
    assert error.status is Status.NO_TEXT_LAYER
    assert "OCR could not" in error.problem


@needs_tesseract
def test_a_missing_language_is_named_with_its_package():
    require_tesseract("eng")
    with pytest.raises(InputError, match="tesseract-ocr-xyz-abc"):
        require_tesseract("eng+xyz_abc")


def test_a_missing_tesseract_is_named_with_its_package(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="apt install tesseract-ocr"):
        require_tesseract("eng")
    assert "apt install tesseract-ocr" in refusal(pdf(SCANNED), ocr=True).problem
