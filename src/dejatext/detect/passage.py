"""A passage: words of a document tied to words of one source."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.result import Kind, SentencePair, SpanPairs
from dejatext.store.packed import PackedText
from dejatext.tasks.kernel import brief_kernel
from dejatext.text.document import Document, Span
from dejatext.text.tokens import Words

LEFT_OUT = -2
"""The owner of a source that is removed from its library, or that a filter leaves out."""

LINK = np.dtype(
    [
        ("start", np.int32),  # the offsets of the source's word; `end` is 0 if there is none
        ("end", np.int32),
        ("sentence_start", np.int32),  # the same, of the source's sentence that says the same
        ("sentence_end", np.int32),
        ("likeness", np.float32),  # the cosine of the two sentences
        ("opens_pair", np.bool_),  # it is the first word of our sentence
        ("foreign", np.bool_),  # the two sentences are in different languages
        ("same", np.bool_),  # the whole words are equal, not just their stems
        ("joined", np.bool_),  # it continues the link before it in the source too
        ("in_step", np.bool_),  # it would, but for a word or two that were changed in between
        ("certain", np.bool_),  # it stands in a verbatim run of `min_words`
    ],
    align=True,
)
Links: TypeAlias = NDArray[np.void]

# A passage is edited, rather than paraphrased, if this share of its words follow each other as
# they do in the source.
_EDITED_FROM = 0.35


@dataclass(frozen=True, slots=True)
class Origin:
    """A text that passages may come from."""

    name: str
    text: str | PackedText
    about: Document
    """For its pages and regions."""
    owner: int = -1
    """The number of its submission. Every source has one of its own."""
    peer: bool = False
    """Whether it is one of the documents being checked."""
    template: bool = False
    number: int = 0
    """Its place among the `Origins` of a check."""


class Passage(NamedTuple):
    start: int
    """The number of its first word in the document."""
    links: Links
    """One for each of its words."""
    source_start: int
    source_end: int
    summary: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.links)

    @property
    def source_span(self) -> Span:
        return Span(self.source_start, self.source_end)

    @property
    def strength(self) -> int:
        """How much of the document it explains: its tied words, and again those in phrases."""
        links = self.links
        explained = np.maximum(links["end"] > 0, links["likeness"]).sum()
        return int(explained + np.count_nonzero(links["joined"]))

    @property
    def tied(self) -> NDArray[np.bool_]:
        """For each word, whether the source has it, or a sentence that says what its own does."""
        return (self.links["end"] > 0) | (self.links["sentence_end"] > 0)

    @property
    def kind(self) -> Kind:
        links = self.links
        joined = np.count_nonzero(links["joined"][1:])
        if joined == len(links) - 1 and links["same"].all():
            whole = (self.source_start, self.source_end) == (links["start"][0], links["end"][-1])
            return Kind.VERBATIM if whole else Kind.EDITED
        if 2 * np.count_nonzero(links["foreign"]) > len(links):
            return Kind.TRANSLATED
        kept = np.count_nonzero(links["certain" if self.summary else "in_step"])
        if kept >= _EDITED_FROM * len(links):
            return Kind.EDITED
        return Kind.SUMMARISED if self.summary else Kind.PARAPHRASED

    def holds(self, other: "Passage") -> bool:
        return self.start <= other.start and other.end <= self.end

    def span(self, words: Words) -> Span:
        return Span(int(words["start"][self.start]), int(words["end"][self.end - 1]))

    def shared(self, words: Words) -> SpanPairs:
        """The runs of matched words, in the document and in the source."""
        return SpanPairs(_shared_runs(words[self.start : self.end], self.links).tobytes())

    def sentences(self, words: Words) -> tuple[SentencePair, ...]:
        """Its sentences, each with the source's that says the same."""
        links, own = self.links, words[self.start : self.end]
        if not links["sentence_end"].any():
            return ()
        changes = links["opens_pair"][1:] | (np.diff(links["sentence_end"]) != 0)
        firsts = np.append(0, np.flatnonzero(changes) + 1)
        lasts = np.append(firsts[1:], len(links)) - 1
        rows = zip(
            map(Span, own["start"][firsts].tolist(), own["end"][lasts].tolist()),
            links["sentence_start"][firsts].clip(self.source_start, self.source_end).tolist(),
            links["sentence_end"][firsts].clip(self.source_start, self.source_end).tolist(),
            links["likeness"][firsts].tolist(),
            strict=True,
        )
        return tuple(
            SentencePair(span, Span(start, end), round(likeness, 2))
            for span, start, end, likeness in rows
            if end > start
        )

    def part(self, start: int, end: int) -> "Passage | None":
        """Words [start, end) of the document, with the part of the source that they match."""
        if (start, end) == (self.start, self.end):
            return self
        links = self.links[start - self.start : end - self.start]
        starts, ends = (
            np.where(links["end"] > 0, links[edge], links[f"sentence_{edge}"])
            for edge in ("start", "end")
        )
        if not ends.any():
            return None
        source = int(starts[ends > 0].min()), int(ends.max())
        if self.summary:  # It draws on all of its source, whichever words it shares.
            source = self.source_start, self.source_end
        return Passage(start, links, *source, self.summary)

    def moved(self, words: int, source_offset: int) -> "Passage":
        """The same, for texts that had so many words and code points cut from their fronts."""
        links = self.links.copy()
        shift = source_offset * (links["end"] > 0)
        links["start"] += shift
        links["end"] += shift
        source = self.source_start + source_offset, self.source_end + source_offset
        return Passage(self.start + words, links, *source, self.summary)


Found: TypeAlias = tuple[Origin, Passage]


@brief_kernel
def _shared_runs(words: Words, links: Links) -> NDArray[np.int32]:
    runs = np.empty((len(links), 4), np.int32)
    count = 0
    for at in range(len(links)):
        if links[at]["end"] > 0:
            if at == 0 or not links[at]["joined"]:
                runs[count, 0], runs[count, 2] = words[at]["start"], links[at]["start"]
                count += 1
            runs[count - 1, 1], runs[count - 1, 3] = words[at]["end"], links[at]["end"]
    return runs[:count]
