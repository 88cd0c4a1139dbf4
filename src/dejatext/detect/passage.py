"""A passage: words of a document tied to words of one source."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.checked import Kind, SentencePair, SpanPairs
from dejatext.index.origin import Origin
from dejatext.tasks.kernel import brief_kernel
from dejatext.text.document import Span
from dejatext.text.tokens import Words, copy_records, count_words

LINK = np.dtype(
    [
        ("start", np.int32),  # the offsets of the source's word; `end` is 0 if there is none
        ("end", np.int32),
        ("sentence_start", np.int32),  # the same, of the source's sentence that says the same
        ("sentence_end", np.int32),
        ("likeness", np.float32),  # the cosine of the two sentences
        ("gain", np.float32),  # what it says of two classmates, in copied words' worth
        ("holders", np.int32),  # the submissions that have it in this passage; 0 if not weighed
        ("common", np.bool_),  # it is the class's common wording
        ("opens_pair", np.bool_),  # it is the first word of our sentence
        ("foreign", np.bool_),  # the two sentences are in different languages
        ("chained", np.bool_),  # the sentences around agree too; if not, it is just the nearest
        ("reworded", np.bool_),  # its passage is a rewrite, whatever phrases that has
        ("same", np.bool_),  # the whole words are equal, not just their stems
        ("joined", np.bool_),  # it continues the link before it in the source too
        ("in_step", np.bool_),  # it would, but for a word or two that were changed in between
        ("certain", np.bool_),  # it stands in a verbatim run of `min_words`
    ],
    align=True,
)
Links: TypeAlias = NDArray[np.void]
BY_WORDS = ("start", "end", "same", "joined", "in_step", "certain")
"""The fields of a link that words fill in. The others are for meaning."""

# A passage is edited, rather than paraphrased, if this share of its words follow each other as
# they do in the source.
_EDITED_FROM = 0.35
# When two students copied from one source, it is the better explanation of both their texts,
# even if they chance to agree on a word more.
_SOURCE_PREFERENCE = 1.1
_COPY = 6  # words in a row; fewer may be a name or a set phrase
_CONDENSED = 1.5  # a summary's source has so many times its length
_MIN_SUMMARY = 15  # words
_WORD_REACH = 20  # code points of the source that one word of a rewording may stand for
# Two sentences are shown as a pair if they have some words, are of like lengths, and either a
# chain vouches for them or this share of our words is in theirs; half of it, if they are alike.
_MIN_PAIR, _PAIR_RATIO, _PAIR_SHARE, _PAIR_LIKENESS = 4, 3, 0.4, 0.5


class Passage(NamedTuple):
    start: int
    """The number of its first word in the document."""
    links: Links
    """One for each of its words."""
    source_start: int
    source_end: int
    summary: bool = False
    whole: bool = False
    """Whether all of it is to be reported, as a published detector found it."""

    @property
    def end(self) -> int:
        return self.start + len(self.links)

    @property
    def place(self) -> tuple[int, int]:
        return self.start, self.end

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
        return np.asarray((self.links["end"] > 0) | self.links["chained"])

    @property
    def exact(self) -> NDArray[np.bool_]:
        """For each word, whether it stands in a phrase of the source."""
        run = np.cumsum(~self.links["joined"])
        return np.asarray(self.links["certain"] | (np.bincount(run)[run] >= _COPY))

    @property
    def copied(self) -> NDArray[np.bool_]:
        """The same, but a phrase goes on after a word or two that were changed."""
        links, long = self.links, self.exact
        if long.all() or not long.any():
            return long
        places = np.flatnonzero(links["end"] > 0)
        phrase = np.cumsum(~links["in_step"][places])
        kept = (np.bincount(phrase, long[places]) > 0)[phrase]
        long[places[kept]] = True
        goes_on = kept[1:] & (phrase[1:] == phrase[:-1])
        long[places[0] : places[-1]] |= np.repeat(goes_on, np.diff(places))
        return long

    @property
    def kind(self) -> Kind:
        links = self.links
        joined = np.count_nonzero(links["joined"][1:])
        if joined == len(links) - 1 and links["same"].all():
            whole = (self.source_start, self.source_end) == (links["start"][0], links["end"][-1])
            return Kind.VERBATIM if whole else Kind.EDITED
        if 2 * np.count_nonzero(links["foreign"]) > len(links):
            return Kind.TRANSLATED
        kept = np.count_nonzero(self.copied if self.summary else links["in_step"])
        if kept >= _EDITED_FROM * len(links):
            return Kind.EDITED
        if (
            self.summary
            and len(links) >= _MIN_SUMMARY
            and len(self.source_span) >= _CONDENSED * _length(links)
        ):
            return Kind.SUMMARISED
        return Kind.PARAPHRASED

    def holds(self, other: "Passage") -> bool:
        return self.start <= other.start and other.end <= self.end

    def span(self, words: Words) -> Span:
        return Span(int(words["start"][self.start]), int(words["end"][self.end - 1]))

    def shared(self, words: Words) -> SpanPairs:
        """The runs of matched words, in the document and in the source."""
        return SpanPairs(_shared_runs(words[self.start : self.end], self.links).tobytes())

    def sentences(self, words: Words) -> tuple[SentencePair, ...]:
        """Its sentences that say the same as one of the source, each with that one."""
        links, own = self.links, words[self.start : self.end]
        if not links["sentence_end"].any():
            return ()
        changes = links["opens_pair"][1:] | (np.diff(links["sentence_end"]) != 0)
        pairs = []
        for first, last in pairwise([0, *(np.flatnonzero(changes) + 1).tolist(), len(links)]):
            link, span = links[first], Span(int(own["start"][first]), int(own["end"][last - 1]))
            start = max(int(link["sentence_start"]), self.source_start)
            end = min(int(link["sentence_end"]), self.source_end)
            if end > start and _agree(links[first:last], own[first:last], Span(start, end)):
                pairs.append(
                    SentencePair(span, Span(start, end), round(float(link["likeness"]), 2))
                )
        return tuple(pairs)

    def part(self, start: int, end: int) -> "Passage | None":
        """Words [start, end) of the document, with the part of the source that they match."""
        if (start, end) == (self.start, self.end):
            return self
        part = self._replace(start=start, links=self.links[start - self.start : end - self.start])
        links, copied = part.links, part.copied
        if not part.tied.any():
            return None
        # Where words place an edge, the rest of their sentence is not part of it.
        by_words = (links["end"] > 0) & (copied | ~links["chained"])
        starts, ends = (
            np.where(by_words, links[edge], links[f"sentence_{edge}"] * links["chained"])
            for edge in ("start", "end")
        )
        placed = ends > 0
        if self.summary:
            if 2 * len(links) > len(self.links) and part.kind is Kind.SUMMARISED:
                return part  # It draws on all of its source, whichever words it shares.
            # Its single words were paired wherever the source has them.
            phrases = copied | (links["joined"] & np.roll(links["joined"], 1))
            phrases &= placed
            if phrases.any():
                reach = _WORD_REACH * np.count_nonzero(~copied)
                placed &= ends >= starts[phrases].min() - reach
                placed &= starts <= ends[phrases].max() + reach
        low, high = int(starts[placed].min()), int(ends[placed].max())
        if not self.summary:  # Unmatched words at an edge that stays stand for the source's there.
            low = self.source_start if start == self.start and not copied[0] else low
            high = self.source_end if end == self.end and not copied[-1] else high
        return part._replace(
            links=without_outside(links, low, high), source_start=low, source_end=high
        )

    def moved(self, words: int, source_offset: int) -> "Passage":
        """The same, for texts that had so many words and code points cut from their fronts."""
        links = copy_records(self.links)
        shift = source_offset * (links["end"] > 0)
        links["start"] += shift
        links["end"] += shift
        source = self.source_start + source_offset, self.source_end + source_offset
        return Passage(self.start + words, links, *source, self.summary)


Found: TypeAlias = tuple[Origin, Passage]


def strongest_first(found: Found) -> tuple[float, str, int, int]:
    origin, passage = found
    # Density counts too, so that a long loose passage does not swallow a short close one.
    strength = passage.strength**3 / len(passage.links) ** 2
    strength *= 1 if origin.peer else _SOURCE_PREFERENCE
    return -strength, origin.name, passage.start, passage.source_start


def unite(passages: Sequence[Passage]) -> Passage:
    """Of one source. Where they overlap, the first that ties words, or a sentence, prevails."""
    start, end = min(p.start for p in passages), max(p.end for p in passages)
    links, settled = np.zeros(end - start, LINK), np.zeros(end - start, np.bool_)
    by_meaning = [name for name in LINK.names or () if name not in BY_WORDS]
    for passage in passages:
        own, place = passage.links, slice(passage.start - start, passage.end - start)
        untied = ~settled[place], (own["sentence_end"] > 0) & (links["sentence_end"][place] == 0)
        for fields, new in zip((BY_WORDS, by_meaning), untied, strict=True):
            for name in fields if new.any() else ():
                np.copyto(links[name][place], own[name], where=new)
        for name in "joined", "in_step":  # What it goes on from may not be there.
            links[name][place][1:] &= ~(untied[0][1:] & ~untied[0][:-1])
        settled[place] |= own["end"].any()
    source = min(p.source_start for p in passages), max(p.source_end for p in passages)
    return Passage(start, links, *source)


def tie_sentence(
    links: Links, spans: NDArray[np.int64], cosine: float, foreign: bool | np.bool_ = False
) -> None:
    """Enter the source's sentences that say the same in the links of one of ours."""
    links["sentence_start"], links["sentence_end"] = spans.min(), spans.max()
    links["likeness"], links["foreign"] = cosine, foreign
    links["opens_pair"][0] = True


def shares_within(
    ranges: NDArray[np.int64], places: Sequence[tuple[int, int]]
) -> NDArray[np.float64]:
    """For each range of words, the share that lies in any of the places."""
    if not (places and len(ranges)):
        return np.zeros(len(ranges))
    marked = np.zeros(ranges[-1, 1], np.bool_)
    for start, end in places:
        marked[start:end] = True
    return shares_marked(ranges, marked)


def shares_marked(ranges: NDArray[np.int64], marked: NDArray[np.bool_]) -> NDArray[np.float64]:
    before = np.append(0, np.cumsum(marked))[ranges]
    return np.asarray(np.diff(before)[:, 0] / np.maximum(1, np.diff(ranges)[:, 0]))


def _length(links: Links) -> float:
    """About how many code points the words have, going by those that are matched."""
    sizes = (links["end"] - links["start"])[links["end"] > 0]
    return len(links) * (float(np.median(sizes)) + 1) if len(sizes) else 0.0


def without_outside(links: Links, start: int, end: int) -> Links:
    """Without the ties to words outside [start, end) of the source."""
    outside = (links["end"] > 0) & ((links["start"] < start) | (links["end"] > end))
    if outside.any():
        links = copy_records(links)
        for name in BY_WORDS:
            links[name][outside] = 0
        links["joined"][1:] &= ~outside[:-1]
    return links


def _agree(links: Links, words: Words, theirs: Span) -> bool:
    """Whether what a passage holds of two sentences still says the same."""
    link, length = links[0], int(words["end"][-1] - words["start"][0])
    if count_words(words) < _MIN_PAIR:
        return False
    if link["foreign"]:  # Scripts differ too much in length.
        return True
    if max(length, len(theirs)) > _PAIR_RATIO * min(length, len(theirs)):
        return False
    share = np.mean((links["end"] > theirs.start) & (links["end"] <= theirs.end))
    needed = _PAIR_SHARE / 2 if link["likeness"] >= _PAIR_LIKENESS else _PAIR_SHARE
    return bool(link["chained"] or share >= needed)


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
