"""The syntax of RTF: groups, control words, and text in code pages or as UTF-16 numbers."""

import codecs
import re
from collections.abc import Iterator
from functools import lru_cache

from dejatext.readers.outcome import NotReadError
from dejatext.readers.zips import DamageError
from dejatext.text.document import Status

MAX_DEPTH = 256
"""The most groups inside one another."""

OPEN, CLOSE, BYTES, UNICODE, BINARY = "{", "}", "'", "u", "bin"
Token = tuple[str, int, bytes]
"""A control word or one of the five kinds above; its number, 1 if it has none; and any text."""

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|([^\\{}]+)|([{}])|\\'([0-9a-fA-F]{2})|\\(.)", re.S
)
_CHARSETS = {
    0: 1252, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254,
    163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
}  # fmt: skip
_MAC_PAGES = {10000: "mac-roman", 10006: "mac-greek", 10007: "mac-cyrillic", 10029: "mac-latin2"}


def tokens(data: bytes) -> Iterator[Token]:
    """Everything in the outermost group. Neighbouring text comes as one token.

    A `UNICODE` token holds UTF-16, and the stand-ins for old programs that follow it are dropped.
    """
    stand_ins = [1]  # for each open group, how many follow a \u
    skip, at = 0, 0
    kind, text = BYTES, bytearray()
    while found := _TOKEN.match(data, at):
        at = found.end()
        word, digits, plain, brace, code, symbol = found.groups()
        number = int(digits) if digits else 1
        if word == b"bin":
            yield BINARY, 1, data[at : at + max(0, number)]
            at += max(0, number)
        elif word == b"u" or plain or code or symbol in (b"\\", b"{", b"}"):
            if word:
                more, skip = (number & 0xFFFF).to_bytes(2, "little"), stand_ins[-1]
            else:
                more = (
                    bytes([int(code, 16)]) if code else symbol or plain.translate(None, b"\r\n\0")
                )
                more, skip = more[skip:], max(0, skip - len(more))
            if more:
                if kind != (UNICODE if word else BYTES):
                    if text:
                        yield kind, 1, bytes(text)
                    kind, text = UNICODE if word else BYTES, bytearray()
                text += more
        elif word == b"uc":
            stand_ins[-1] = max(0, number)
        elif skip and not brace:
            skip -= 1
        else:
            if text:
                yield kind, 1, bytes(text)
                text.clear()
            yield (word or brace or b"\\" + symbol).decode("latin-1"), number, b""
            if brace == b"{":
                stand_ins.append(stand_ins[-1])
                if len(stand_ins) > MAX_DEPTH:
                    raise NotReadError(f"is nested over {MAX_DEPTH} deep.", Status.TOO_LARGE)
            elif brace:
                stand_ins.pop()
                if len(stand_ins) == 1:
                    _refuse_early_end(data[at:])
                    return
            skip = 0
    raise DamageError


def _refuse_early_end(rest: bytes) -> None:
    """A stray brace would lose all the text after it. Other litter at the end is harmless."""
    if b"\\par" in rest and re.search(rb"(?<![\\\w])[A-Za-z]{2}", rest):
        raise NotReadError("is damaged: its text goes on after its closing brace.")


def charset_page(charset: int) -> int:
    """The code page of a font's character set, or 0 for the document's own."""
    return _CHARSETS.get(charset, 0)


@lru_cache(maxsize=64)
def codec(page: int) -> str:
    try:
        return codecs.lookup(_MAC_PAGES.get(page, f"cp{page}")).name
    except LookupError:
        return "cp1252"
