"""A page's text as one character for each of PDFium's glyph indexes."""

import ctypes
import re
import sys
from itertools import repeat

import pypdfium2 as pdfium
from pypdfium2 import raw

from dejatext.readers.pdf import engine

LINE_END_HYPHEN = "\ufffe"
NO_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\uffff]")

_SURROGATE_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")
# TeX's bitmap fonts name no glyphs, so their ligatures come as codes of the T1 or OT1 encoding.
_TEX_LIGATURES = dict(zip("\x1b\x1c\x1d\x1e\x1f\x0b\x0c\x0e\x0f", "ﬀﬁﬂﬃﬄﬀﬁﬃﬄ", strict=True))
_TEX = re.compile("[\x0b\x0c\x0e\x0f\x1b-\x1f](?:(?=[a-z]{2})|(?<=[a-z]{2}.))")


def read_characters(text: pdfium.PdfTextPage) -> str:
    """An index without a character of its own holds one that `NO_CHARACTER` matches."""
    count = text.count_chars()
    units = (ctypes.c_ushort * (2 * count + 1))()
    written = raw.FPDFText_GetText(text, 0, count, units) - 1 if count else 0
    characters = ctypes.string_at(units, 2 * max(0, written)).decode("utf-16", "surrogatepass")
    if not written == len(characters) == count:
        characters = _ask_for_each(text, count)
    if LINE_END_HYPHEN in characters:
        # The same code stands for a glyph that the font cannot name.
        characters = re.sub(
            LINE_END_HYPHEN,
            lambda found: found[0] if raw.FPDFText_IsHyphen(text, found.start()) else "\0",
            characters,
        )
    return _TEX.sub(lambda found: _TEX_LIGATURES[found[0]], characters)


def _ask_for_each(text: pdfium.PdfTextPage, count: int) -> str:
    """PDFium's string leaves out controls, and some characters beyond U+FFFF."""
    codes = map(engine.glyph_code, repeat(engine.address(text)), range(count))
    characters = "".join(chr(code) if code <= sys.maxunicode else "\0" for code in codes)
    return _SURROGATE_PAIR.sub(
        lambda pair: pair[0].encode("utf-16", "surrogatepass").decode("utf-16") + "\0",
        characters.replace("\x02", LINE_END_HYPHEN),
    )
