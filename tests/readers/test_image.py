import io
import shutil

import numpy as np
import pytest
from packing import unpack
from PIL import Image, ImageDraw, ImageFont, ImageOps

from dejatext.readers import image, read
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError

LINES = "The keeper climbed the stairs and trim-\nmed the wick before dusk."
TEXT = "The keeper climbed the stairs and trimmed the wick before dusk."
OCR = ReadOptions(ocr=True)
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")


def page(text=LINES):
    picture = Image.new("L", (900, 200), 255)
    ImageDraw.Draw(picture).text((40, 50), text, 0, ImageFont.load_default(36), spacing=14)
    return picture


def saved(picture, kind, **settings):
    picture.save(file := io.BytesIO(), kind, **settings)
    return file.getvalue()


def test_without_ocr_every_kind_of_image_names_the_option(tmp_path):
    kinds = "PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP", "JPEG2000", "PPM"
    unpack({f"{kind}.txt": saved(page().reduce(4), kind) for kind in kinds}, tmp_path)
    found = [(each.status, "add --ocr" in each.reason) for each in read(tmp_path, workers=1)]
    assert found == [("no-text-layer", True)] * len(kinds)


@needs_tesseract
def test_a_photograph_is_turned_upright_and_read_in_its_shadow():
    shaded = Image.fromarray((np.asarray(page()) * np.linspace(0.15, 0.9, 900)).astype("uint8"))
    exif = Image.Exif()
    exif[0x0112] = 5  # Mirrored as well as turned, which Tesseract would not find out.
    photograph = saved(shaded.transpose(Image.Transpose.TRANSPOSE), "JPEG", exif=exif)
    assert image.read_image(photograph, OCR).text == TEXT


@needs_tesseract
def test_a_tiff_has_pages_and_names_those_that_were_not_read():
    deep = Image.fromarray(np.asarray(page(), "uint16") * 200 + 3000)
    scribble = page("")
    ImageDraw.Draw(scribble).ellipse((300, 20, 600, 180), outline=0, width=4)
    later = [page(""), scribble, ImageOps.invert(page())]
    document = image.read_image(saved(deep, "TIFF", save_all=True, append_images=later), OCR)
    assert document.text == f"{TEXT}\n\n{TEXT}"
    assert [each.sheet for _, each in document.pages] == [1, 4]
    assert (document.status, [each.sheet for each in document.unread_pages]) == ("partly-read", [3])


def test_a_blank_or_damaged_or_huge_image_says_so(monkeypatch):
    with pytest.raises(NotReadError, match="could not make out"):
        image.read_image(saved(page(""), "PNG"), OCR)
    with pytest.raises(NotReadError, match="cut short"):
        image.read_image(saved(page(), "PNG")[:2000], OCR)
    monkeypatch.setattr(image, "MAX_PIXELS", 1000)
    with pytest.raises(NotReadError, match="smaller copy"):
        image.read_image(saved(page(), "PNG"), OCR)
