"""Whether a page's text layer stands for what the page shows."""

import re

import pypdfium2 as pdfium
from pypdfium2 import raw

from dejatext.readers.pdf.artwork import Artwork
from dejatext.readers.pdf.glyphs import Rectangle, Run

_SAMPLE = 1200  # characters
_MEANINGLESS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]")
_LATIN_1 = re.compile("[\xa1-\xb6\xb8-\xff]")
_ASCII_WORD = re.compile("[A-Za-z]{4,}")
_SYMBOLS = "!\"#$%&'()*+/;<>?@[\\]^`{}~"
_LONGEST_STAMP = 400  # characters
_SENTENCE = 40
_MARGIN = 0.12
_INK = 200


def is_nonsense(characters: str, text: pdfium.PdfTextPage) -> bool:
    """A font that does not say which letters its glyphs are gives symbols, and no error."""
    middle = max(0, len(characters) - _SAMPLE) // 2
    sample = characters[middle : middle + _SAMPLE].replace(" ", "").replace("\r\n", "")
    if len(sample) < 4:
        return False
    if not (sample.isascii() and sample.isprintable()):
        if len(_MEANINGLESS.findall(sample)) > 0.4 * len(sample):
            return True
        if len(sample) > 40 and len(_LATIN_1.findall(sample)) > 0.6 * len(sample):
            return True
    letters = "".join(_ASCII_WORD.findall(characters, middle, middle + _SAMPLE)).lower()
    vowels = sum(map(letters.count, "aeiouy"))
    probes = range(0, len(characters), 1 + len(characters) // 16)
    unnamed = [
        raw.FPDFText_HasUnicodeMapError(text, at) for at in probes if not characters[at].isspace()
    ]
    if 2 * sum(unnamed) > len(unnamed):
        # The glyphs' codes are all there is. In TeX's bitmap fonts they are those of ASCII.
        is_prose = len(letters) > 0.3 * len(sample) and vowels > 0.28 * len(letters)
        return not is_prose and sum(map(str.isdigit, sample)) < 0.6 * len(sample)
    symbols = [count for count in map(sample.count, _SYMBOLS) if count]
    if not letters and len(symbols) >= 3 and 2 * sum(symbols) > len(sample):
        return True
    is_wordy = len(letters) > max(150, len(sample) / 2)
    return is_wordy and vowels < 0.18 * len(letters)


def has_typed_text(visible: list[Run], artwork: Artwork) -> bool:
    """Whether there is more than a scan's stamp, which is one line or stands at the foot."""
    page = artwork.opened.box
    upright = [run for run in visible if not run.style.slanted]
    if _in_the_middle(upright, page):
        return sum(len(run.text) for run in upright) > _SENTENCE
    at_top = [run for run in upright if 2 * run.box.y0 > page.y0 + page.y1]
    return may_be_figure(artwork) and sum(len(run.text) for run in at_top) > 3 * _SENTENCE


def may_be_figure(artwork: Artwork) -> bool:
    """Whether the images leave room for typed text, as the scan of a whole page does not."""
    return 0 < artwork.image_share < 0.8


def _in_the_middle(visible: list[Run], page: Rectangle) -> bool:
    x0, y0, x1, y1 = page
    across, down = _MARGIN * (x1 - x0), _MARGIN * (y1 - y0)
    middle = Rectangle(x0 + across, y0 + down, x1 - across, y1 - down)
    return any(run.box.meets(middle) and not run.style.slanted for run in visible)


def is_scan(visible: list[Run], artwork: Artwork) -> bool:
    """Whether the page is a picture, with at most a stamp or a number for text."""
    outlined = artwork.shapes > 300
    if not (outlined or artwork.image_share > (0.4 if visible else 0.05)):
        return False
    if sum(len(run.text) for run in visible) > _LONGEST_STAMP:
        return False
    ink = artwork.picture(artwork.runs, scale=1).pixels.min(axis=2) < _INK
    if ink.mean() < 0.0003:
        return False
    if not _in_the_middle(visible, artwork.opened.box):
        return True
    # Text in the middle may be a title on a photograph, or a caption. Print has many thin rows.
    for rows in ink.mean(axis=1), ink.mean(axis=0):
        inked = rows > rows.min() + 0.04
        if (inked[1:] & ~inked[:-1]).sum() >= 6 and ink.mean() < 0.3 and not outlined:
            return True
    return False
