"""A text as it was read, and places in it."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """Code points [start, end) of a document's text."""

    start: int
    end: int

    def __post_init__(self) -> None:
        if not 0 <= self.start <= self.end:
            raise ValueError(f"Expected 0 <= start <= end, got {self}.")

    def __len__(self) -> int:
        return self.end - self.start

    def overlap(self, other: "Span") -> int:
        """The number of code points in both spans. Spans that merely touch have none."""
        return max(0, min(self.end, other.end) - max(self.start, other.start))

    def of(self, text: str) -> str:
        """The part of `text` that this span points to."""
        return text[self.start : self.end]


class Status(StrEnum):
    """How far a document could be read."""

    READ = "read"
    PARTLY_READ = "partly-read"
    EMPTY = "empty"
    NO_TEXT_LAYER = "no-text-layer"
    PASSWORD = "password"
    UNREADABLE = "unreadable"
    TOO_LARGE = "too-large"

    @property
    def has_text(self) -> bool:
        return self in (Status.READ, Status.PARTLY_READ)


@dataclass(frozen=True, slots=True)
class Document:
    """A text to compare. `Document("Some text.", name="essay")` passes one from memory."""

    text: str
    """The visible text, untouched. Every span counts code points of this string."""
    name: str = "text"
    """The path as the user would recognise it, or a row's id."""
    status: Status = Status.READ
    reason: str = ""
    """One line on why the status is not `read`."""
    origin: str = ""
    """Where it was read from: equal for one file or row that is reached by two paths."""
    encoding: str = ""
    """The encoding in which its bytes were read, if it came as plain text."""
