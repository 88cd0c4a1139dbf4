"""Photographs and scans of pages, read by OCR."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from dejatext.readers import tesseract
from dejatext.readers.markup.scanned import Block, ScannedPage, running_text
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.pictures import Grey
from dejatext.text.document import Document, Page, Status

MAX_PIXELS = 170_000_000
"""In one page. Pillow opens little more."""

_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP", "JPEG2000", "PPM")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError)
_SUBFILE_TYPE, _THUMBNAIL_OR_MASK = 254, 0b101
_LEAST_SIDE = 2000  # pixels, of the longer side
_MOST_NAMED = 12
_ADVICE = "Take it again, sharp and from straight above, or name its language with --ocr-language."


def read_image(data: bytes, options: ReadOptions) -> Document:
    if not options.ocr:
        raise NotReadError("is an image. If it shows text, add --ocr.", Status.NO_TEXT_LAYER)
    pages: list[ScannedPage] = []
    unread: list[int] = []
    lacks = []
    try:
        for sheet, grey in enumerate(_pages(data), start=1):
            if np.count_nonzero(grey < 180) < 100:  # A blank page has a few specks.
                continue
            found = tesseract.recognise(grey, options.ocr_language, 300)
            blocks = [Block([line.text for line in paragraph]) for paragraph in found]
            pages.append(ScannedPage(sheet, blocks=blocks))
            unread += [] if blocks else [sheet]
    except _LaterFramesError as error:
        lacks.append(str(error))
    document = running_text(pages)
    if not document.text:
        problem = f"is an image. {tesseract.remedy(tried=True)} {_ADVICE}"
        raise NotReadError(problem, Status.NO_TEXT_LAYER)
    if unread:
        listed = ", ".join(map(str, unread[:_MOST_NAMED])) + " and more" * (
            len(unread) > _MOST_NAMED
        )
        noun = "pages" if len(unread) > 1 else "page"
        lacks.insert(0, f"has {noun} {listed} unread. {tesseract.remedy(tried=True)}")
    if not lacks:
        return document
    unread_pages = tuple(Page(sheet, str(sheet)) for sheet in unread)
    reason = " It ".join(lacks)
    return replace(document, status=Status.PARTLY_READ, reason=reason, unread_pages=unread_pages)


class _LaterFramesError(Exception):
    """Why the rest of a file was not read, as the rest of a sentence that begins with its name."""


def _pages(data: bytes) -> Iterator[Grey]:
    count = 0
    try:
        for frame in _frames(data):
            yield _evenly_lit(_scaled(_upright_grey(frame)))
            count += 1
    except Image.DecompressionBombError as error:
        raise NotReadError(
            f"is an image of over {MAX_PIXELS // 10**6} million pixels. Save a smaller copy.",
            Status.TOO_LARGE,
        ) from error
    except _DAMAGE as error:
        if count:
            raise _LaterFramesError(f"is damaged after page {count}. Get a new copy.") from error
        raise NotReadError("is an image that is damaged or cut short. Get a new copy.") from error


def _frames(data: bytes) -> Iterator[Image.Image]:
    with warnings.catch_warnings(action="ignore"):
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        while True:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            if image.format != "TIFF":
                break
            if not image.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK:
                yield image
            try:
                image.seek(image.tell() + 1)
            except EOFError:
                return
        image.draft("L", (2 * _LEAST_SIDE, 2 * _LEAST_SIDE))
        yield image
        # The further frames of a camera's JPEG are previews and maps of depth.
        if image.format != "MPO" and getattr(image, "is_animated", False):
            raise _LaterFramesError("is an animation, of which only the first frame was read.")


def _upright_grey(frame: Image.Image) -> Image.Image:
    """As a viewer shows it: turned as the camera was held, and on white."""
    image = ImageOps.exif_transpose(frame) or frame
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to their darkest 256 levels.
        levels = np.asarray(image, np.float32)
        return Image.fromarray((levels.clip(0) * (255 / (levels.max() or 1))).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("L")
    grey, alpha = image.convert("RGBA").convert("LA").split()
    return Image.composite(grey, Image.new("L", image.size, 255), alpha)


def _scaled(image: Image.Image) -> Image.Image:
    most = (tesseract.MOST_PIXELS / (image.width * image.height)) ** 0.5
    scale = min(3, max(1, _LEAST_SIDE / max(image.size)), most)
    return image.resize((max(1, round(scale * image.width)), max(1, round(scale * image.height))))


def _evenly_lit(image: Image.Image) -> Grey:
    """Dark on white. Tesseract has one threshold for a page, and would lose what lies in shadow."""
    small = image.reduce(max(1, max(image.size) // 300))
    ground = small.filter(ImageFilter.MedianFilter(9))
    if np.asarray(small).mean() > np.asarray(ground).mean() + 0.5:  # The letters are the lighter.
        image, small = ImageOps.invert(image), ImageOps.invert(small)
    paper = small.filter(ImageFilter.MaxFilter(9)).filter(ImageFilter.MinFilter(9))
    light = np.asarray(paper.resize(image.size, Image.Resampling.BILINEAR), np.uint16)
    even = (np.asarray(image, np.uint16) + 1) * 255 // (light + 1)
    grey: Grey = even.clip(0, 255).astype(np.uint8)
    return grey
