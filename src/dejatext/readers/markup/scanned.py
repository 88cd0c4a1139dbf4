"""Pages as OCR describes them, in blocks of lines, and the running text that they make."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

from dejatext.readers.builder import TextBuilder
from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Document, Page, Role, Status

T = TypeVar("T")

SOFT_HYPHEN = "\u00ad"
# Transcribers write ¬, and OCR reads the double hyphen of blackletter as =.
_HYPHENS = ("-", "\u2010", SOFT_HYPHEN, "¬", "⸗", "=")
_PAGE_NUMBER = re.compile(r"\W*(\d{1,4}|[ivxlc]{1,7})\W*", re.IGNORECASE)
_MOST_WORDS_DROPPED = 14


class Zone(Enum):
    BODY = auto()
    HEADING = auto()
    BLOCK_QUOTE = auto()
    INITIAL = auto()
    """A drop capital, which belongs to the word that follows."""
    NOTE = auto()
    FURNITURE = auto()
    """A running head or foot, a catchword or a signature mark."""
    PAGE_NUMBER = auto()


_ROLES = {Zone.HEADING: Role.HEADING, Zone.BLOCK_QUOTE: Role.BLOCK_QUOTE}


@dataclass(slots=True)
class Block:
    lines: list[str]
    zone: Zone = Zone.BODY


@dataclass(slots=True)
class ScannedPage:
    sheet: int
    label: str = ""
    blocks: list[Block] = field(default_factory=list)
    """In reading order."""


def in_order(blocks: Iterable[tuple[T, int | None]]) -> list[T]:
    """Blocks by their ranks in a reading order. Those that it omits follow, as they came."""
    return [block for block, _ in sorted(blocks, key=lambda each: (each[1] is None, each[1] or 0))]


def running_text(pages: Iterable[ScannedPage]) -> Document:
    """A sentence or a word may go on in the next block, column or page."""
    builder = TextBuilder()
    body = _Lines(builder)
    for page in pages:
        blocks = list(_with_text(page.blocks))
        number = _take_page_number(blocks)
        builder.page(Page(page.sheet, page.label.strip() or number or str(page.sheet)))
        for block in blocks:
            if block.zone not in (Zone.NOTE, Zone.FURNITURE, Zone.PAGE_NUMBER):
                body.add(block)
            elif block.zone is Zone.NOTE or _count_words(block) > _MOST_WORDS_DROPPED:
                note = _Lines(builder.note())
                note.add(block)
                note.finish()
    body.finish()
    return builder.build()


def transcription(pages: Iterable[ScannedPage]) -> Document:
    """The same, for a file that should hold the outcome of OCR."""
    document = running_text(pages)
    if not document.text:
        problem = "has no recognised text. If its page is not blank, give the image and add --ocr."
        raise NotReadError(problem, Status.EMPTY)
    return document


def _with_text(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if lines := [" ".join(line.split()) for line in block.lines if line.strip()]:
            yield Block(lines, block.zone)


def _count_words(block: Block) -> int:
    return sum(len(line.split()) for line in block.lines)


def _take_page_number(blocks: list[Block]) -> str:
    """One that is marked as such, or else a number that stands alone above or below the text."""
    for zone in Zone.PAGE_NUMBER, Zone.FURNITURE:
        for block in blocks:
            if block.zone is zone and (found := _PAGE_NUMBER.fullmatch(" ".join(block.lines))):
                return found[1]
    for block in (blocks[-1], blocks[0]) if len(blocks) > 1 else ():
        found = _PAGE_NUMBER.fullmatch(" ".join(block.lines))
        if found and found[1].isdecimal() and len(found[1]) < 4 and block.zone is Zone.BODY:
            block.zone = Zone.PAGE_NUMBER
            return found[1]
    return ""


class _Lines:
    """Writes lines, and holds a hyphen back until the next one shows what it was."""

    def __init__(self, builder: TextBuilder) -> None:
        self._builder = builder
        self._hyphen = self._last = ""
        self._zone = Zone.BODY

    def add(self, block: Block) -> None:
        first = block.lines[0][0]
        is_open = bool(self._hyphen) or self._last.isalnum() or self._last == ","
        runs_on = is_open and first.islower() and block.zone is self._zone
        if self._zone is Zone.INITIAL:
            pass
        elif runs_on:
            self._end_line(first)
        else:
            self.finish()
            self._builder.paragraph()
        self._zone = block.zone
        role = _ROLES.get(block.zone)
        with self._builder.region(role) if role else nullcontext():
            for number, line in enumerate(block.lines):
                if number:
                    self._end_line(line[0])
                if line.endswith(_HYPHENS) and line[-2:-1].isalpha():
                    line, self._hyphen = line[:-1], line[-1]
                self._builder.write(line)
                self._last = line[-1]

    def finish(self) -> None:
        self._builder.write(self._hyphen)
        self._hyphen = ""

    def _end_line(self, following: str) -> None:
        if not self._hyphen or not following.isalpha():
            self.finish()
            self._builder.line()
        elif following.isupper() and self._last.islower():  # Anglo-Saxon
            self._builder.write("-")
        self._hyphen = ""
