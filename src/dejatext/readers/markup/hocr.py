"""hOCR: the outcome of OCR as HTML, in which classes say what each element is."""

import re
from dataclasses import replace

from selectolax.lexbor import LexborNode

from dejatext.readers.markup import parts
from dejatext.readers.markup.html import parse_page, read_page
from dejatext.readers.markup.scanned import Block, ScannedPage, Zone, transcription
from dejatext.readers.markup.walking import Steps, decode, descend, words
from dejatext.readers.options import ReadOptions
from dejatext.text.document import Document

_LINES = words("ocr_line ocrx_line")
_BLOCKS = words("ocr_page ocr_carea ocr_column ocr_par ocrx_block")
# Tesseract gives these classes to lines, and by `ocr_header` it means a heading.
_LINES_OF_WORDS = words("ocr_header ocr_caption ocr_textfloat")
_ZONES = {
    "ocr_title": Zone.HEADING,
    "ocr_blockquote": Zone.BLOCK_QUOTE,
    "ocr_header": Zone.FURNITURE,
    "ocr_footer": Zone.FURNITURE,
    "ocr_pageno": Zone.PAGE_NUMBER,
}
_LABEL = re.compile(r'(?:^|;)\s*lpageno\s+"?([^";]*)')


def read_hocr(data: bytes, options: ReadOptions) -> Document:
    markup, encoding = decode(data, options)
    page = parse_page(markup)
    if page.body is None or page.css_first(".ocr_page") is None:
        return replace(read_page(page), encoding=encoding)
    walk = _HocrWalk()
    descend(walk.element(page.body, Zone.BODY))
    return replace(transcription(walk.pages()), encoding=encoding)


class _HocrWalk:
    """Elements stand in reading order."""

    def __init__(self) -> None:
        self._pages = [ScannedPage(1)]
        self._sheet = 0
        self._lines: list[str] = []
        self._line: list[str] = []

    def pages(self) -> list[ScannedPage]:
        self._end_block(Zone.BODY)
        return self._pages

    def element(self, node: LexborNode, outer: Zone) -> Steps:
        classes = words(node.attrs.sget("class"))
        if node.tag in parts.NEVER_SHOWN or node.tag == "del" or "ocr_noise" in classes:
            return
        is_line = bool(classes & _LINES) or node.tag == "br" or _is_line_of_words(node, classes)
        zones = [] if is_line and "ocr_header" in classes else sorted(classes & _ZONES.keys())
        zone = _ZONES[zones[0]] if zones else outer
        if parts.part_of(node, node.tag or "", {}) is parts.DocumentPart.HEADING:
            zone = Zone.HEADING
        is_block = zone is not outer or (
            not is_line and (bool(classes & _BLOCKS) or node.tag in parts.BLOCKS)
        )
        if is_block:
            self._end_block(outer)
        if "ocr_page" in classes:
            self._sheet += 1
            label = _LABEL.search(node.attrs.sget("title"))
            self._pages.append(ScannedPage(self._sheet, label[1] if label else ""))
        is_word = "ocrx_word" in classes
        for child in node.iter(include_text=True):
            if child.is_element_node:
                # Below a word, Tesseract may list each letter's other readings.
                if not (child.id or "").startswith(("lstm_choices", "timestep", "symbol_")):
                    yield self.element(child, zone)
            elif text := child.text_content:
                is_layout = text.isspace() and (is_word or "alternatives" in classes)
                self._line.append("" if is_layout else text)
        if is_block:
            self._end_block(zone)
        elif is_line:
            self._end_line()
        elif is_word or node.tag in parts.BOXES:
            self._line.append(" ")

    def _end_line(self) -> None:
        self._lines.append("".join(self._line))
        self._line = []

    def _end_block(self, zone: Zone) -> None:
        self._end_line()
        self._pages[-1].blocks.append(Block(self._lines, zone))
        self._lines = []


def _is_line_of_words(node: LexborNode, classes: frozenset[str]) -> bool:
    return bool(classes & _LINES_OF_WORDS) and any(
        "ocrx_word" in child.attrs.sget("class") for child in node.iter() if child.is_element_node
    )
