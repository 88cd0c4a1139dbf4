"""What stands on a page: runs of glyphs, and the lines that they make.

Lengths are in points. Text is measured in its upright frame, where x grows along the line and y
down the page, however the page or the text is turned.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

from dejatext.text.document import Page

_SENTENCE_END = re.compile(r"[.!?…:。！？：؟।][\s\"'’”»«“)\]」』）]*$|\.[\"'’”»]? \([^()]*\)$")


class Rectangle(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def area(self) -> float:
        return max(0.0, self.x1 - self.x0) * max(0.0, self.y1 - self.y0)

    def meets(self, other: "Rectangle") -> bool:
        x0, y0, x1, y1 = other
        return self.x0 <= x1 and x0 <= self.x1 and self.y0 <= y1 and y0 <= self.y1

    def within(self, other: "Rectangle") -> "Rectangle":
        return Rectangle(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def turned(self, turn: int) -> "Rectangle":
        """From the page's own space to the upright frame of text with this turn, or back."""
        x0, y0, x1, y1 = self
        if turn % 2:
            return Rectangle(y0, x0, y1, x1) if turn == 1 else Rectangle(-y1, -x1, -y0, -x0)
        return Rectangle(-x1, y0, -x0, y1) if turn else Rectangle(x0, -y1, x1, -y0)


def enclose(boxes: Sequence[Rectangle]) -> Rectangle:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Rectangle(min(x0), min(y0), max(x1), max(y1))


class Style(NamedTuple):
    size: float
    turn: int
    """Quarter turns anticlockwise, in the page's own space."""
    slanted: bool = False
    bold: bool = False
    squeezed: bool = False
    painted: bool = True
    colour: tuple[int, ...] = (0, 0, 0)
    opacity: float = 1.0


@dataclass(slots=True)
class Run:
    """Glyphs of one style, side by side."""

    text: str
    glyphs: Sequence[int]
    """PDFium's index for each character of the text. Empty after OCR."""
    left: float
    right: float
    baseline: float
    style: Style
    spaced: bool = False
    """White space comes before it."""
    objects: Sequence[int] = ()
    """The addresses of its text objects, which are valid while the page is open."""
    raised: bool = False
    is_mark: bool = False
    hidden: str = ""
    """Why it cannot be seen."""
    innocent: bool = False
    then: "list[Run] | None" = None
    """The hidden runs that follow it."""

    @property
    def box(self) -> Rectangle:
        """In the page's own space."""
        size, turn = self.style[:2]
        top, bottom = self.baseline - 0.8 * size, self.baseline + 0.2 * size
        return Rectangle(self.left, top, self.right, bottom).turned(turn)

    def part(self, start: int, end: int) -> "Run":
        """Some of its characters, less the spaces around them. The box stays that of the whole."""
        text = self.text[start:end]
        first = start + len(text) - len(text.lstrip())
        text = text.strip()
        return replace(
            self,
            text=text,
            glyphs=self.glyphs[first : first + len(text)],
            spaced=self.text[first - 1 : first].isspace() if first else self.spaced,
            then=self.then if end >= len(self.text) else None,
        )


@dataclass(slots=True, eq=False)
class TextLine:
    """Runs on one baseline, in reading order. On a right-to-left page x is mirrored."""

    runs: list[Run]
    text: str
    """Without its raised runs."""
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    sheet: int

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.text[-60:]))

    def overlaps(self, other: "TextLine") -> bool:
        """Whether one is above the other."""
        return self.left < other.right and other.left < self.right

    def is_level_with(self, other: "TextLine") -> bool:
        return abs(self.baseline - other.baseline) < 0.5 * min(self.size, other.size)


class Fault(Enum):
    """Why a page was not read."""

    SCANNED = "scanned"
    PICTURE = "picture"
    """Its typed text was read, but a picture of text was not."""
    NONSENSE = "nonsense"
    DAMAGED = "damaged"


@dataclass(slots=True)
class Sheet:
    """One page of the file."""

    number: int
    label: str = ""
    frame: Rectangle = field(default=Rectangle(0, 0, 1, 1))
    """Its edges, in the frame of its lines."""
    lines: list[TextLine] = field(default_factory=list)
    """In the order in which they are drawn."""
    asides: list[list[TextLine]] = field(default_factory=list)
    """Stamps and other paragraphs that stand outside the flow of the text."""
    hidden: list[Run] = field(default_factory=list)
    """The hidden runs that follow no visible one."""
    has_pictures: bool = False
    fault: Fault | None = None

    @property
    def page(self) -> Page:
        return Page(self.number, self.label or str(self.number))

    @property
    def has_body(self) -> bool:
        """Whether its lines are its text, and not just a stamp on what could not be read."""
        return self.fault in (None, Fault.PICTURE)

    def drop(self, lines: Sequence[TextLine]) -> None:
        """Take these lines out of the text, but keep what was hidden among them."""
        if lines:
            gone = set(lines)
            self.lines = [line for line in self.lines if line not in gone]
            self.hidden += [each for line in lines for run in line.runs for each in run.then or ()]


class BodyType(NamedTuple):
    """The type in which most of a document is set."""

    size: float
    leading: float
    """From one baseline to the next."""
    bold: bool

    def has_size(self, line: TextLine) -> bool:
        return 0.95 < line.size / self.size < 1.05
