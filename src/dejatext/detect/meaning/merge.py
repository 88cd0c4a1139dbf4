"""One set of passages from what words and what meaning found in one source."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.meaning import tuning
from dejatext.detect.meaning.chains import Chain
from dejatext.detect.passage import BY_WORDS, LINK, Links, Passage
from dejatext.similarity.embedding import Embedding, unit_rows
from dejatext.similarity.sentences import Sentences
from dejatext.text.document import Span
from dejatext.text.tokens import Words, copy_records, count_words

_TOUCHED = 0.3  # a sentence with more of its words in a passage was for words to judge
_AT_ONCE = 64  # sentences that are paired in one step
_LEAST_COSINE = 0.2


class Merger:
    """For one document, whose words and sentences it ties together."""

    def __init__(self, words: Words, ours: Sentences, embedding: Embedding, min_words: int) -> None:
        self._words, self._ours, self._embedding = words, ours, embedding
        self._min_words = min_words
        self._ranges = np.ascontiguousarray(words["start"]).searchsorted(ours.spans)

    def shares(self, marked: NDArray[np.bool_]) -> NDArray[np.float64]:
        """For each sentence, the share of its words that are marked."""
        before = np.append(0, np.cumsum(marked))[self._ranges]
        return np.asarray(np.diff(before)[:, 0] / np.maximum(1, np.diff(self._ranges)[:, 0]))

    def merge(
        self, passages: list[Passage], chains: Sequence[Chain], theirs: Sentences
    ) -> list[Passage]:
        """Words place the edges that they can; a chain adds the sentences that they missed."""
        for chain in sorted(chains, key=lambda chain: -chain.evidence):
            pairs = chain.pairs[np.diff(self._ranges[chain.pairs["row"]])[:, 0] > 0]
            if not len(pairs):
                continue
            whole = self._passage(pairs, theirs)
            same = [p for p in passages if _overlap(p, whole)]
            if any(p.summary for p in same):
                continue
            if same and not chain.is_translated:
                pairs = self._beyond(pairs, same)
                if not len(pairs):
                    continue
                whole = self._passage(pairs, theirs)
            united = _unite([whole, *same])
            if count_words(self._words[united.start : united.end]) >= self._min_words:
                passages = [p for p in passages if not any(p is each for each in same)] + [united]
        return [self._pair_up(self._vouch(each, chains, theirs), theirs) for each in passages]

    def _vouch(self, passage: Passage, chains: Sequence[Chain], theirs: Sentences) -> Passage:
        """Give it the pairs of the chains that run through it."""
        links = copy_records(passage.links)
        first, last = self._ours.within(passage.span(self._words))
        low, high = theirs.within(passage.source_span)
        for chain in chains:
            rows, columns = chain.pairs["row"], chain.pairs["column"]
            inside = (first <= rows) & (rows < last) & (low <= columns) & (columns < high)
            self._tie_pairs(
                links, passage.start, chain.pairs[inside & (chain.pairs["odds"] > 0)], theirs
            )
        return passage._replace(links=links)

    def _pair_up(self, passage: Passage, theirs: Sentences) -> Passage:
        """Give each sentence that has no counterpart yet the nearest in its source."""
        links = copy_records(passage.links)
        first, last = self._ours.within(passage.span(self._words))
        for start in range(first, last, _AT_ONCE):
            end = min(last, start + _AT_ONCE)
            ranges = (self._ranges[start:end] - passage.start).clip(0, len(links))
            own = links[ranges[0, 0] : ranges[-1, 1]]
            own = own[own["end"] > 0]
            if not len(own):
                continue
            low, high = theirs.within(Span(int(own["start"].min()), int(own["end"].max())))
            sides = self._ours.part(start, end), theirs.part(low, high)
            one, other = (unit_rows(side.sums(self._embedding)) for side in sides)
            for (a, b), cosines in zip(ranges.tolist(), one @ other.T, strict=True):
                if b > a and high > low and not links["sentence_end"][a]:
                    best = int(cosines.argmax())
                    if cosines[best] >= _LEAST_COSINE:
                        _tie(links[a:b], theirs.spans[low + best], cosines[best], np.False_)
        return passage._replace(links=links)

    def _beyond(self, pairs: NDArray[np.void], passages: list[Passage]) -> NDArray[np.void]:
        """The pairs of the stretches that the passages leave out, if they are worth adding."""
        ranges = self._ranges[pairs["row"]]
        inside = sum(np.diff(ranges.clip(p.start, p.end))[:, 0] for p in passages)
        free = inside <= _TOUCHED * np.diff(ranges)[:, 0]
        stretch = np.cumsum(~free)
        worth = np.bincount(stretch, pairs["odds"] * free)
        return np.asarray(pairs[free & (worth[stretch] >= tuning.TUNING.min_extension)])

    def _passage(self, pairs: NDArray[np.void], theirs: Sentences) -> Passage:
        start, end = self._ranges[pairs["row"][0], 0], self._ranges[pairs["row"][-1], 1]
        links = np.zeros(end - start, LINK)
        self._tie_pairs(links, int(start), pairs, theirs)
        spans = theirs.spans[pairs["column"]]
        return Passage(int(start), links, int(spans.min()), int(spans.max()))

    def _tie_pairs(
        self, links: Links, start: int, pairs: NDArray[np.void], theirs: Sentences
    ) -> None:
        """Enter a chain's pairs in the links of the words from `start` on, where these are free."""
        if not len(pairs):
            return
        for own in np.split(pairs, np.flatnonzero(np.diff(pairs["row"])) + 1):
            a, b = (self._ranges[own["row"][0]] - start).clip(0, len(links))
            if b > a and not links["chained"][a]:
                spans = theirs.spans[own["column"]]
                _tie(links[a:b], spans, own["cosine"].max(), own["foreign"].all())
                links["chained"][a:b] = True


def _tie(links: Links, spans: NDArray[np.int64], cosine: float, foreign: np.bool_) -> None:
    links["sentence_start"], links["sentence_end"] = spans.min(), spans.max()
    links["likeness"], links["foreign"] = cosine, foreign
    links["opens_pair"][0] = True


def _overlap(one: Passage, other: Passage) -> bool:
    """In both texts."""
    here = one.start < other.end and other.start < one.end
    return here and one.source_span.overlap(other.source_span) > 0


def _unite(passages: list[Passage]) -> Passage:
    start, end = min(p.start for p in passages), max(p.end for p in passages)
    links = np.zeros(end - start, LINK)
    by_meaning = [name for name in LINK.names or () if name not in BY_WORDS]
    for passage in passages:
        place = links[passage.start - start : passage.end - start]
        for fields, key in (BY_WORDS, "end"), (by_meaning, "sentence_end"):
            new = (passage.links[key] > 0) & (place[key] == 0)
            for name in fields:
                place[name][new] = passage.links[name][new]
    source = min(p.source_start for p in passages), max(p.source_end for p in passages)
    return Passage(start, links, *source)
