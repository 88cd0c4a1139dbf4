"""A passage: words of a document tied to words of one source."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.result import Kind
from dejatext.text.document import Span
from dejatext.text.tokens import Words

LINK = np.dtype(
    [
        ("start", np.int32),  # the offsets of the source's word; `end` is 0 if there is none
        ("end", np.int32),
        ("same", np.bool_),  # the whole words are equal, not just their stems
        ("joined", np.bool_),  # it continues the link before it in the source too
        ("certain", np.bool_),  # it stands in a verbatim run of `min_words`
    ],
    align=True,
)
Links: TypeAlias = NDArray[np.void]

# A passage is edited, rather than paraphrased, if this share of its words follow each other as
# they do in the source.
_EDITED_FROM = 0.3


@dataclass(frozen=True, slots=True)
class Passage:
    start: int
    """The number of its first word in the document."""
    links: Links
    """One for each of its words."""
    source_span: Span
    summary: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.links)

    @property
    def strength(self) -> int:
        """How much of the document it explains: words matched, and again if in phrases."""
        return int(np.count_nonzero(self.links["end"]) + np.count_nonzero(self.links["joined"]))

    @property
    def kind(self) -> Kind:
        links = self.links
        joined = np.count_nonzero(links["joined"][1:])
        if joined == len(links) - 1 and links["same"].all():
            whole = self.source_span == Span(links[0]["start"], links[-1]["end"])
            return Kind.VERBATIM if whole else Kind.EDITED
        if self.summary:
            return Kind.SUMMARISED
        return Kind.EDITED if joined >= _EDITED_FROM * len(links) else Kind.PARAPHRASED

    def holds(self, other: "Passage") -> bool:
        return self.start <= other.start and other.end <= self.end

    def span(self, words: Words) -> Span:
        return Span(int(words["start"][self.start]), int(words["end"][self.end - 1]))

    def shared(self, words: Words) -> list[tuple[Span, Span]]:
        """The runs of matched words, in the document and in the source."""
        matched = self.links["end"] > 0
        continued = np.append(self.links["joined"][1:], False)
        firsts = np.flatnonzero(matched & ~np.append(False, continued[:-1]))
        lasts = np.flatnonzero(matched & ~continued)
        own = words[self.start : self.end]
        ours = map(Span, own["start"][firsts].tolist(), own["end"][lasts].tolist())
        theirs = map(Span, self.links["start"][firsts].tolist(), self.links["end"][lasts].tolist())
        return list(zip(ours, theirs, strict=True))

    def part(self, start: int, end: int) -> "Passage | None":
        """Words [start, end) of the document, with the part of the source that they match."""
        if (start, end) == (self.start, self.end):
            return self
        links = self.links[start - self.start : end - self.start]
        matched = links[links["end"] > 0]
        if not len(matched):
            return None
        source_span = Span(int(matched["start"].min()), int(matched["end"].max()))
        return replace(self, start=start, links=links, source_span=source_span)

    def moved(self, words: int, source_offset: int) -> "Passage":
        """The same, for texts that had so many words and code points cut from their fronts."""
        links = self.links.copy()
        shift = source_offset * (links["end"] > 0)
        links["start"] += shift
        links["end"] += shift
        span = Span(self.source_span.start + source_offset, self.source_span.end + source_offset)
        return replace(self, start=self.start + words, links=links, source_span=span)
