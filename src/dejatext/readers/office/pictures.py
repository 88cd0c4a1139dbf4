"""The pictures of text in an office file: read by OCR, or else reported."""

import io
from dataclasses import replace
from typing import TYPE_CHECKING

from dejatext.readers import tesseract
from dejatext.readers.office.flow import FlowParagraph
from dejatext.readers.office.look import Look, measure
from dejatext.readers.office.ooxml import PackagePart
from dejatext.readers.office.tree import Element, attribute, child, local
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Document, Page, Status

if TYPE_CHECKING:
    from PIL.Image import Image

Crop = tuple[float, ...]
"""The shares that are cut off at the left, top, right and bottom."""

_WHOLE = (0.0, 0.0, 0.0, 0.0)
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "DIB", "TIFF", "WEBP")
_WIDTH_TO_JUDGE, _WIDTH_TO_READ = 1000, 2000  # pixels
_MOST_PIXELS = 80e6
_MOST_NAMED = 12


class Pictures:
    """Is shown a file's pictures in their order, and keeps count of those that stay unread."""

    def __init__(self, options: ReadOptions) -> None:
        self.page: Page | None = None
        """The slide that is being read."""
        self._options = options
        self._count = 0
        self._unread: list[tuple[int, Page | None]] = []
        self._seen: set[tuple[int, Crop]] = set()

    def read(self, data: bytes, crop: Crop = _WHOLE) -> list[FlowParagraph]:
        """The picture's text, if it has any and OCR was asked for. It is given only once."""
        self._count += 1
        if (key := (hash(data), crop)) in self._seen:
            return []
        self._seen.add(key)
        texts = _text_in(data, crop, self._options)
        if texts is None:
            self._unread.append((self._count, self.page))
        return [FlowParagraph([(text, Look())]) for text in texts or ()]

    def read_drawn(self, drawing: Element, part: PackagePart) -> list[FlowParagraph]:
        """The same for the pictures in a drawing of Word or PowerPoint, less its text boxes'."""
        found = []
        stack = [drawing]
        while stack:
            element = stack.pop()
            name = local(str(element.tag))
            if name == "blip":
                cut = child(element.getparent(), "srcRect")
                crop = tuple(measure(attribute(cut, side), 1e-5) for side in "ltrb")
                found += self._read_part(part, element, "embed", crop)
            elif name == "imagedata":
                sides = (element.get("crop" + side) for side in ("left", "top", "right", "bottom"))
                crop = tuple(measure(each, 2**-16 if "f" in (each or "") else 1) for each in sides)
                found += self._read_part(part, element, "id", crop)
            elif name != "txbxContent":
                stack += reversed(element)
        return found

    def _read_part(
        self, part: PackagePart, reference: Element, key: str, crop: Crop
    ) -> list[FlowParagraph]:
        image = part.find(reference, key)
        return self.read(image.read(), crop) if image else []

    def with_status(self, document: Document) -> Document:
        """Raises `NotReadError` if the pictures are all that there is."""
        if not self._unread:
            return document
        remedy = tesseract.remedy(self._options.ocr)
        if not document.text:
            raise NotReadError(f"has its text in pictures. {remedy}", Status.NO_TEXT_LAYER)
        pages = tuple(dict.fromkeys(page for _, page in self._unread if page))
        numbers = [page.sheet for page in pages] or [number for number, _ in self._unread]
        place = ("on slide" if pages else "in picture") + "s" * (len(numbers) > 1)
        listed = ", ".join(map(str, numbers[:_MOST_NAMED]))
        more = " and more" * (len(numbers) > _MOST_NAMED)
        what = "a picture of text" if pages else "text"
        reason = f"has {what} {place} {listed}{more}, which was not read. {remedy}"
        return replace(document, status=Status.PARTLY_READ, reason=reason, unread_pages=pages)


def _text_in(data: bytes, crop: Crop, options: ReadOptions) -> list[str] | None:
    """The paragraphs of a picture. None if it has some, or may have, that were not read."""
    import numpy as np
    from PIL import Image

    from dejatext.readers.pictures import find_prose

    try:
        image = _decode(data, crop, _WIDTH_TO_READ if options.ocr else _WIDTH_TO_JUDGE)
    except Image.DecompressionBombError:
        return None
    except (OSError, ValueError, SyntaxError):
        return []  # It is a vector drawing, or is damaged and shows nothing.
    if not find_prose(np.asarray(image.reduce(max(1, min(image.size) // _WIDTH_TO_JUDGE)))):
        return []
    if not options.ocr:
        return None
    pixels = image.width * image.height
    scale = min(3, max(1, _WIDTH_TO_READ / image.width), (tesseract.MOST_PIXELS / pixels) ** 0.5)
    image = image.resize((round(scale * image.width), round(scale * image.height)))
    paragraphs = tesseract.recognise(np.asarray(image), options.ocr_language, 300)
    return [
        "\n".join(" ".join(text for text, _ in line.words) for line in paragraph)
        for paragraph in paragraphs
    ] or None


def _decode(data: bytes, crop: Crop, least_side: int) -> "Image":
    """In grey, as it shows on white paper."""
    from PIL import Image

    image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
    if not any(crop):
        image.draft("L", (least_side, least_side))
    width, height = image.size
    if width * height > _MOST_PIXELS:
        raise Image.DecompressionBombError
    left, top, right, bottom = (min(1, max(0, share)) for share in crop)
    box = left * width, top * height, (1 - right) * width, (1 - bottom) * height
    image = image.crop(box)
    if not (image.width and image.height):
        raise ValueError("Nothing is left of the picture.")
    if not image.has_transparency_data:
        return image.convert("L")
    grey, alpha = image.convert("RGBA").convert("LA").split()
    return Image.composite(grey, Image.new("L", image.size, 255), alpha)
