"""A picture of text is reported, or read with OCR. Other pictures raise nothing."""

import base64
import io
import shutil
from functools import cache

import numpy as np
import pypdfium2
import pytest
from office_files import docx, odt, paragraph, pptx
from pdfs import block, flat, image, pdf, text
from PIL import Image, ImageDraw, ImageOps

from dejatext.readers.formatted import reader_of
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError

BEFORE = "My own opening words are typed here, above the picture."
AFTER = "My own closing words are typed below it."
PROSE = (
    "The keeper climbed the stairs and trimmed the wick before dusk. Every forty minutes he wound "
    "the weight up again, because a beam that stood still would draw ships onto the reef."
)
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")


def drawn(page, height):
    with pypdfium2.PdfDocument(pdf(page)) as document:
        picture = document[0].render(2).to_pil().convert("L")
    return picture.crop((120, 160, 1120, 160 + height))


@cache
def prose():
    return drawn(block(PROSE), 120)


def chart():
    labels = text("Mean winter rainfall at the northern stations, from 1950 to 2020")
    picture = drawn(labels + block(["Station on the north coast"] * 3, 400, 130, 8), 600)
    for at in range(12):
        ImageDraw.Draw(picture).rectangle((60, 80 + 40 * at, 100 + 45 * at, 100 + 40 * at), 90)
    return picture


def photograph():
    noise = np.random.default_rng(0).integers(0, 256, (150, 250), dtype="uint8")
    return Image.fromarray(noise).resize((1000, 600))


def logo():
    return drawn(text("Northern University", y=130, size=40), 130)


def png(picture):
    picture.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def in_pdf(picture):
    down = picture.height * 468 / picture.width
    placed = image(picture.tobytes(), *picture.size, 72, 120, 468, down)
    return pdf(text("A first page."), text(BEFORE) + text(AFTER, y=170 + down) + placed)


def in_docx(picture, crop="", typed=(BEFORE, AFTER)):
    fill = f'<a:blipFill><a:blip r:embed="image"/><a:srcRect {crop}/></a:blipFill>'
    drawing = f"<w:r><w:drawing><wp:inline>{fill}</wp:inline></w:drawing></w:r>"
    return docx(*map(paragraph, (typed[0], drawing, typed[1])), image=png(picture))


def in_pptx(picture):
    before, after = (
        f"<p:sp><p:txBody><a:p><a:r><a:t>{words}</a:t></a:r></a:p></p:txBody></p:sp>"
        for words in (BEFORE, AFTER)
    )
    shape = '<p:pic><p:blipFill><a:blip r:embed="image"/></p:blipFill></p:pic>'
    return pptx("", f"<p:spTree>{before}{shape}{after}</p:spTree>", image=png(picture))


def in_odt(picture):
    data = f"<office:binary-data>{base64.b64encode(png(picture)).decode()}</office:binary-data>"
    frame = f"<draw:frame><draw:image>{data}</draw:image></draw:frame>"
    return odt("".join(f"<text:p>{each}</text:p>" for each in (BEFORE, frame, AFTER)))


def in_rtf(picture):
    shape = rf"{{\*\shppict{{\pict{{\*\blipuid 00ff}}\pngblip {png(picture).hex()}}}}}"
    return rf"{{\rtf1 {BEFORE}\par {shape}\par {AFTER}}}".encode()


FILES = {"pdf": in_pdf, "docx": in_docx, "pptx": in_pptx, "odt": in_odt, "rtf": in_rtf}


def read(kind, picture, ocr=False, **details):
    return reader_of(kind)(FILES[kind](picture, **details), ReadOptions(ocr=ocr))


@pytest.mark.parametrize("kind", FILES)
def test_a_picture_of_text_is_reported_without_tesseract(kind, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    document = read(kind, prose())
    assert flat(document.text).endswith(f"{BEFORE}\n\n{AFTER}")
    assert (document.status, document.reason[-10:]) == ("partly-read", "Try --ocr.")
    assert [page.sheet for page in document.unread_pages] == [2] * (kind in ("pdf", "pptx"))


@needs_tesseract
@pytest.mark.parametrize("kind", ["pdf", "docx"])
def test_ocr_reads_it_in_place(kind):
    document = read(kind, prose(), ocr=True)
    assert " ".join(document.text.split()).endswith(f"{BEFORE} {PROSE} {AFTER}")
    assert document.status == "read"


@pytest.mark.parametrize("kind", ["pdf", "docx"])
@pytest.mark.parametrize("make", [chart, photograph, logo])
def test_other_pictures_raise_nothing(kind, make):
    assert read(kind, make()).status == "read"


@pytest.mark.parametrize(
    "change",
    [
        ImageOps.invert,
        lambda picture: picture.rotate(90, expand=True),
        lambda picture: picture.rotate(2, Image.Resampling.BICUBIC, True, fillcolor=255),
        lambda picture: Image.merge("LA", (picture.point(lambda _: 0), ImageOps.invert(picture))),
    ],
    ids=["light on dark", "sideways", "askew", "transparent"],
)
def test_text_is_known_however_it_is_pictured(change):
    assert read("docx", change(prose())).status == "partly-read"


@pytest.mark.parametrize(("make", "status"), [(prose, "partly-read"), (chart, "read")])
def test_a_large_picture_under_a_few_typed_lines_is_no_scan(make, status):
    picture = Image.new("L", (1000, 1000), 255)
    picture.paste(make())
    page = block(PROSE, y=50) + image(picture.tobytes(), *picture.size, 50, 120, 500, 500)
    document = reader_of("pdf")(pdf(page), ReadOptions())
    assert (flat(document.text), document.status) == (PROSE, status)


def test_text_that_was_cropped_off_a_picture_does_not_count():
    assert read("docx", prose(), crop='t="80000"').status == "read"


def test_a_file_of_nothing_but_pictures_has_no_text_layer():
    with pytest.raises(NotReadError) as caught:
        read("docx", prose(), typed=("", ""))
    assert caught.value.status == "no-text-layer"
