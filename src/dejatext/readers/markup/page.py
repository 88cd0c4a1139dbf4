"""PAGE XML, as Transkribus, eScriptorium and OCR-D write it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from dejatext.readers.markup.scanned import Block, ScannedPage, Zone, in_order, transcription
from dejatext.readers.markup.walking import decode_xml
from dejatext.readers.options import ReadOptions
from dejatext.text.document import Document

_ZONES = {
    "heading": Zone.HEADING,
    "drop-capital": Zone.INITIAL,
    "page-number": Zone.PAGE_NUMBER,
    **dict.fromkeys(("header", "footer", "catch-word", "signature-mark"), Zone.FURNITURE),
    **dict.fromkeys(("footnote", "footnote-continued", "endnote", "marginalia"), Zone.NOTE),
}
_CUSTOM_TYPE = re.compile(r"structure\s*\{[^{}]*?\btype:\s*([\w-]+)")


def read_page(data: bytes, options: ReadOptions) -> Document:
    root, encoding = decode_xml(data, options)
    pages = enumerate(root.iter("{*}Page"), start=1)
    scanned = (ScannedPage(sheet, blocks=_blocks(page)) for sheet, page in pages)
    return replace(transcription(scanned), encoding=encoding)


def _blocks(page: etree._Element) -> list[Block]:
    listed = (name for order in page.iterfind("{*}ReadingOrder") for name in _listed(order))
    ranks = {name: rank for rank, name in enumerate(dict.fromkeys(listed))}

    def rank(region: etree._Element) -> int | None:
        related = (region, *region.iterancestors())
        return next((ranks[name] for each in related if (name := each.get("id")) in ranks), None)

    regions = page.iter("{*}TextRegion", "{*}TableCell")
    return in_order((_block(each), rank(each)) for each in regions)


def _listed(group: etree._Element) -> Iterator[str]:
    """The regions of a group and of the groups in it. Their indexes count, not their places."""
    for member in sorted(group, key=_index):
        if name := member.get("regionRef"):
            yield name
        yield from _listed(member)


def _block(region: etree._Element) -> Block:
    lines = [
        _text(line) or " ".join(map(_word, line.iterfind("{*}Word")))
        for line in sorted(region.iterfind("{*}TextLine"), key=_index)
    ]
    # Each level may repeat the text of those inside it.
    if not "".join(lines).strip() and region.find("{*}TextRegion//{*}TextEquiv") is None:
        lines = _text(region).split("\n")
    custom = _CUSTOM_TYPE.search(region.get("custom", ""))
    kind = region.get("type") or (custom[1] if custom else "")
    return Block(lines, _ZONES.get(kind, Zone.BODY))


def _word(word: etree._Element) -> str:
    return _text(word) or "".join(map(_text, word.iterfind("{*}Glyph")))


def _text(element: etree._Element) -> str:
    """Of several readings, the main one has the lowest index."""
    main = min(element.iterfind("{*}TextEquiv"), key=_index, default=None)
    if main is None:
        return ""
    return (main.findtext("{*}Unicode") or main.findtext("{*}PlainText") or "").strip()


def _index(element: etree._Element) -> int:
    try:
        return int(element.get("index", ""))
    except ValueError:
        return 0
