"""ALTO, versions 1 to 4: the outcome of OCR as libraries keep it."""

from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from dejatext.readers.markup.scanned import (
    SOFT_HYPHEN,
    Block,
    ScannedPage,
    Zone,
    in_order,
    transcription,
)
from dejatext.readers.markup.walking import decode_xml
from dejatext.readers.options import ReadOptions
from dejatext.readers.xml import local_name
from dejatext.text.document import Document

_MARGINS = {
    "TopMargin": Zone.FURNITURE,
    "BottomMargin": Zone.FURNITURE,
    **dict.fromkeys(("LeftMargin", "RightMargin", "InnerMargin", "OuterMargin"), Zone.NOTE),
}


def read_alto(data: bytes, options: ReadOptions) -> Document:
    root, encoding = decode_xml(data, options)
    return replace(transcription(_pages(root)), encoding=encoding)


def _pages(root: etree._Element) -> Iterator[ScannedPage]:
    listed = root.iterfind("{*}ReadingOrder//{*}ElementRef")
    names = dict.fromkeys(name for each in listed for name in each.get("REF", "").split())
    ranks = {name: rank for rank, name in enumerate(names)}
    sheet = 0
    for page in root.iter("{*}Page"):
        # A file is mostly one page of a book. Some programs count from 0.
        number = page.get("PHYSICAL_IMG_NR", "").partition(".")[0]
        sheet = max(sheet + 1, int(number) if number.isdecimal() and len(number) < 7 else 0)
        blocks = _chained(list(page.iter("{*}TextBlock")))
        if ranks:
            blocks = in_order((each, _rank(each, ranks)) for each in blocks)
        yield ScannedPage(sheet, page.get("PRINTED_IMG_NR", ""), list(map(_block, blocks)))


def _rank(block: etree._Element, ranks: dict[str, int]) -> int | None:
    """The order may name the block, a block around it, or its lines and words."""
    related = (*block.iter(), *block.iterancestors())
    return next((ranks[name] for each in related if (name := each.get("ID")) in ranks), None)


def _chained(blocks: list[etree._Element]) -> list[etree._Element]:
    """Each block may name the next one to read."""
    by_id = {each.get("ID"): each for each in blocks if each.get("ID")}
    followers = {by_id.get(each.get("IDNEXT")) for each in blocks}
    ordered: dict[etree._Element, None] = {}
    for first in sorted(blocks, key=lambda each: each in followers):
        block: etree._Element | None = first
        while block is not None and block not in ordered:
            ordered[block] = None
            block = by_id.get(block.get("IDNEXT"))
    return list(ordered)


def _block(block: etree._Element) -> Block:
    zones = (
        _MARGINS[name] for each in block.iterancestors() if (name := local_name(each)) in _MARGINS
    )
    return Block(list(map(_line, block.iter("{*}TextLine"))), next(zones, Zone.BODY))


def _line(line: etree._Element) -> str:
    """Strings are words, whether or not the optional `SP` stands between them."""
    strings = line.findall("{*}String")
    text = " ".join(each.get("CONTENT", "") for each in strings).rstrip()
    is_divided = line.find("{*}HYP") is not None or (
        bool(strings) and strings[-1].get("SUBS_TYPE") == "HypPart1"
    )
    if is_divided and text[-1:].isalnum():
        return text + (SOFT_HYPHEN if text[-1].isalpha() else "-")
    return text
