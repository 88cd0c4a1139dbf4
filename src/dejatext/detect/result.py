"""What a check found. Outputs see nothing else."""

import struct
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum

from dejatext.text.document import Span, Status

DEFAULT_MIN_WORDS = 20
LOWEST_MIN_WORDS = 5


class Kind(StrEnum):
    """How a passage differs from its source."""

    VERBATIM = "verbatim"
    EDITED = "edited"
    PARAPHRASED = "paraphrased"
    SUMMARISED = "summarised"
    TRANSLATED = "translated"


class Group(StrEnum):
    """How the writer presented a passage."""

    UNMARKED = "unmarked"
    BOILERPLATE = "boilerplate"

    @property
    def is_supplied(self) -> bool:
        """Whether such text comes with a document, rather than from its writer."""
        return self is Group.BOILERPLATE


@dataclass(frozen=True, slots=True, repr=False)
class SpanPairs(Collection[tuple[Span, Span]]):
    """Pairs of spans, packed as four int32 each, because a thesis may have a million."""

    packed: bytes

    def __iter__(self) -> Iterator[tuple[Span, Span]]:
        return ((Span(a, b), Span(c, d)) for a, b, c, d in struct.iter_unpack("4i", self.packed))

    def __len__(self) -> int:
        return len(self.packed) // 16

    def __contains__(self, pair: object) -> bool:
        return any(pair == each for each in self)

    def __repr__(self) -> str:
        return f"<{len(self)} pairs of spans>"


@dataclass(frozen=True, slots=True)
class OtherSource:
    """A further source that holds some or all of a match."""

    span: Span
    source: str
    source_span: Span
    kind: Kind


@dataclass(frozen=True, slots=True)
class Match:
    """A stretch of a document, and the source that explains it best."""

    span: Span
    source: str
    source_span: Span
    kind: Kind
    words: int
    """The length of the passage in the document."""
    text: str
    source_text: str
    shared: Collection[tuple[Span, Span]]
    """The evidence: runs of matched words, in the document and in the source.

    They are in document order, and those in the document never overlap. Offsets count from the
    start of each whole text, as `span` and `source_span` do, and lie within these.
    """
    group: Group = Group.UNMARKED
    also: tuple[OtherSource, ...] = ()
    """The next best sources: at most ten."""
    also_count: int = 0
    """How many sources other than `source` hold the passage, listed or not."""


@dataclass(frozen=True, slots=True)
class Source:
    """A document that was searched, or that should have been."""

    name: str
    status: Status
    reason: str
    encoding: str
    words: int


@dataclass(frozen=True, slots=True)
class CheckedDocument(Source):
    """A document with its matches, which are in order and never overlap."""

    text: str
    matches: tuple[Match, ...] = ()
    flags: tuple[str, ...] = ()

    @property
    def reused_words(self) -> int:
        return sum(match.words for match in self.matches if match.group is Group.UNMARKED)

    @property
    def own_words(self) -> int:
        """The words that the writer answers for: all but boilerplate."""
        return self.words - sum(m.words for m in self.matches if m.group.is_supplied)

    @property
    def reused_share(self) -> float | None:
        """The share of words in matches; None, never 0, for a document that was not read."""
        if not self.status.has_text:
            return None
        return min(1.0, self.reused_words / max(1, self.own_words))


@dataclass(frozen=True, slots=True)
class Settings:
    """The choices that shaped a result."""

    min_words: int = DEFAULT_MIN_WORDS
    sources_only: bool = False
    words_only: bool = False


@dataclass(frozen=True, slots=True)
class Result:
    """The outcome of a check. Documents and sources are in order of their names, all distinct."""

    documents: tuple[CheckedDocument, ...]
    sources: tuple[Source, ...]
    settings: Settings
    not_checked: tuple[str, ...]
    """Sentences on what this check could not have found. Every output shows them."""
