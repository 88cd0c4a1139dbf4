"""One set of passages from what the other matchers and the chains found in one source."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.passage import LINK, Passage, tie_sentence, unite
from dejatext.detect.translations.chains import Chain
from dejatext.similarity.embedding import Embedding, unit_rows
from dejatext.similarity.sentences import Sentences
from dejatext.text.document import Span
from dejatext.text.tokens import Words, copy_records, count_words

_AT_ONCE = 64  # sentences that are paired in one step
_LEAST_COSINE = 0.2
_PAIRED = "sentence_start", "sentence_end", "likeness"


class Merger:
    """For one document, whose words and sentences it ties together."""

    def __init__(self, words: Words, ours: Sentences, embedding: Embedding, min_words: int) -> None:
        self._words, self._ours, self._embedding = words, ours, embedding
        self._min_words = min_words
        self.ranges = np.ascontiguousarray(words["start"]).searchsorted(ours.spans)
        """The words of each sentence."""

    def merge(
        self, passages: list[Passage], chains: Sequence[Chain], theirs: Sentences
    ) -> list[Passage]:
        """A translation takes in what else was found in it, such as a row of names."""
        for chain in sorted(chains, key=lambda chain: -chain.evidence):
            pairs = chain.pairs[np.diff(self.ranges[chain.pairs["row"]])[:, 0] > 0]
            if not len(pairs):
                continue
            whole = self._passage(pairs, theirs)
            same = [p for p in passages if _overlap(p, whole)]
            united = unite([whole, *same])
            if count_words(self._words[united.start : united.end]) >= self._min_words:
                passages = [p for p in passages if not any(p is each for each in same)] + [united]
        return [self._pair_up(each, theirs) for each in passages]

    def _pair_up(self, passage: Passage, theirs: Sentences) -> Passage:
        """Give each sentence that has no counterpart yet the nearest in its source."""
        links = copy_records(passage.links)
        first, last = self._ours.within(passage.span(self._words))
        for start in range(first, last, _AT_ONCE):
            end = min(last, start + _AT_ONCE)
            ranges = (self.ranges[start:end] - passage.start).clip(0, len(links))
            own = links[ranges[0, 0] : ranges[-1, 1]]
            tied = own["end"] > 0
            if own["sentence_end"].all() or not tied.any():
                continue
            low, high = theirs.within(Span(int(own["start"][tied].min()), int(own["end"].max())))
            if high <= low:
                continue
            sides = (self._ours, start, end), (theirs, low, high)
            one, other = (unit_rows(s.embed(a, b, self._embedding).sums) for s, a, b in sides)
            cosines = one @ other.T
            best, likeness = cosines.argmax(axis=1), cosines.max(axis=1)
            sizes = ranges[:, 1] - ranges[:, 0]
            rows = np.flatnonzero((sizes > 0) & (likeness >= _LEAST_COSINE))
            rows = rows[links["sentence_end"][ranges[rows, 0]] == 0]
            firsts, sizes = ranges[rows, 0], sizes[rows]
            places = np.repeat(firsts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
            columns = *theirs.spans[low + best[rows]].T, likeness[rows]
            for name, values in zip(_PAIRED, columns, strict=True):
                links[name][places] = np.repeat(values, sizes)
            links["opens_pair"][firsts] = True
        return passage._replace(links=links)

    def _passage(self, pairs: NDArray[np.void], theirs: Sentences) -> Passage:
        start, end = self.ranges[pairs["row"][0], 0], self.ranges[pairs["row"][-1], 1]
        links = np.zeros(end - start, LINK)
        for own in np.split(pairs, np.flatnonzero(np.diff(pairs["row"])) + 1):
            a, b = self.ranges[own["row"][0]] - start
            spans = theirs.spans[own["column"]]
            tie_sentence(links[a:b], spans, own["cosine"].max(), own["foreign"].all())
            links["chained"][a:b] = True
        spans = theirs.spans[pairs["column"]]
        return Passage(int(start), links, int(spans.min()), int(spans.max()))


def _overlap(one: Passage, other: Passage) -> bool:
    """In both texts."""
    here = one.start < other.end and other.start < one.end
    return here and one.source_span.overlap(other.source_span) > 0
