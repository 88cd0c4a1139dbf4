"""What the walks over HTML, LaTeX and XML share."""

import re
from collections.abc import Iterator

from lxml import etree

from dejatext.readers.builder import TextBuilder
from dejatext.readers.encoding import decode as decode_bytes
from dejatext.readers.options import ReadOptions
from dejatext.readers.xml import parse_xml

Steps = Iterator["Steps"]
"""A walk over one element. Where a recursive function would call itself, it yields."""

QUOTATION_MARKS = "\"'‘’‚“”„«»‹›「」『』"
NESTED_MARKS = (("“", "”"), ("‘", "’"))
"""Those that stand for a quotation that only the markup shows, outer and inner."""

_PROLOG = re.compile(r"\s*(<\?xml\s[^>]*>)?")


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def descend(steps: Steps) -> None:
    """Run a walk and all that it yields, to a depth that only memory limits."""
    stack = [steps]
    while stack:
        if (inner := next(stack[-1], None)) is None:
            stack.pop()
        else:
            stack.append(inner)


def flow(builder: TextBuilder, text: str) -> None:
    """Write text in which any run of white space means one space."""
    if text[:1].isspace():
        builder.space()
    builder.write(" ".join(text.split()))
    if text[-1:].isspace():
        builder.space()


def decode(data: bytes, options: ReadOptions) -> tuple[str, str]:
    """The text, with plain line ends, and its encoding.

    The guess follows a byte order mark or a declaration, unless the bytes contradict it.
    """
    text, encoding = decode_bytes(data, options.encoding)
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding


def decode_xml(data: bytes, options: ReadOptions) -> tuple[etree._Element, str]:
    """The root element, and the file's encoding."""
    source, encoding = decode(data, options)
    # The declaration goes: the bytes are now UTF-8, whatever it says.
    return parse_xml(_PROLOG.sub("", source, count=1).encode()), encoding
