"""The regions of other texts that a document is compared with, the most promising first."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.rewrites.comparison import Comparison, compare
from dejatext.detect.rewrites.diagonals import find_diagonals
from dejatext.detect.rewrites.hits import HIT, find_hits
from dejatext.detect.rewrites.search import TermSearch
from dejatext.detect.rewrites.sides import Side, read_side
from dejatext.index.nearest import VectorSearch
from dejatext.index.segment import BLOCK
from dejatext.index.vectors import CorpusSentences
from dejatext.similarity.sentences import Sentences
from dejatext.text.document import Span
from dejatext.text.tokens import Words

_GAP, _SOURCE_GAP = 6, 3  # sentences and blocks between two hits of one region
_MOST_WORDS, _MOST_BLOCKS = 450, 8  # of one region's hits; comparing takes quadratic time
# Words around the hits fill a side up to so many, and a source gets so many code points for each.
_SIDE, _LEAST_CONTEXT, _LETTERS = 330, 50, 7
_FURTHER = 0.5  # what a region's further hits count for
_MIN_MARGIN = 4.0  # nats; many weaker hits are what any text on the subject gives
_PARALLEL_FROM = 4.5  # the pair HMM's log odds for a pair of terms, less a third of the margin


@dataclass(slots=True)
class Region:
    source: int
    first: int
    last: int
    """The range of our sentences."""
    low: int
    high: int
    """The range of the source's blocks."""
    margin: float = 0.0
    """That of its best hit."""
    votes: float = 0.0
    """That, and a share of the others' margins."""
    diagonal: bool = False
    """Whether vectors lead to it."""
    hits: list[tuple[float, ...]] = field(default_factory=list)


class Compared(NamedTuple):
    comparison: Comparison
    rows: slice
    """Our side, among the document's sentences."""
    hits: NDArray[np.void]
    """Their sentences count from the side's first."""
    blocks: int
    """Of the corpus, against which they stand out."""


class Regions:
    """For one document."""

    def __init__(
        self,
        others: CorpusSentences,
        search: TermSearch,
        vectors: VectorSearch,
        words: Words,
        sentences: Sentences,
    ) -> None:
        self._corpus, self._embedding, self._sentences_of = (
            others.corpus,
            others.embedding,
            others.of,
        )
        self._others, self._vectors = others, vectors
        self._search, self._words, self._ours = search, words, sentences
        self.ranges = np.ascontiguousarray(words["start"]).searchsorted(sentences.spans)
        """The words of each of its sentences."""
        self._last: tuple[tuple[int, int], Side] | None = None

    def find(self, wanted: NDArray[np.bool_], owner: int) -> list[Region]:
        """Those for the `wanted` sentences. Hits that are near in both texts make one."""
        words, ranges, peers = self._words, self.ranges, self._corpus.peers
        wanted = wanted & (ranges[:, 0] < ranges[:, 1])
        regions: list[Region] = []
        recent: defaultdict[int, list[Region]] = defaultdict(list)
        hits = np.concatenate(
            [
                find_hits(self._search, words, ranges, wanted, owner, peers),
                find_diagonals(self._vectors, self._others, self._ours, wanted, owner),
            ]
        )
        for hit in hits[np.argsort(hits["first"], kind="stable")].tolist():
            first, last, source, block, total, _, _, margin = hit
            own = recent[source] = [
                each
                for each in recent[source]
                if first <= each.last + _GAP
                and ranges[first, 0] - ranges[each.first, 0] < _MOST_WORDS
            ]
            if not (region := next((each for each in own if _fits(each, block)), None)):
                region = Region(source, first, last, block, block + 2)
                regions.append(region)
                own.append(region)
            region.last = max(region.last, last)
            region.low, region.high = min(region.low, block), max(region.high, block + 2)
            region.votes += _FURTHER * margin + (1 - _FURTHER) * max(0, margin - region.margin)
            region.margin = max(region.margin, margin)
            region.diagonal |= not total
            region.hits.append(hit)
        regions = [each for each in regions if each.margin >= _MIN_MARGIN or each.diagonal]
        return sorted(regions, key=lambda region: -region.votes)

    def compare(self, region: Region) -> Compared | None:
        """None if it is plain that the region holds no rewrite."""
        ranges, sentences = self.ranges, self._sentences_of(region.source)
        start, end = ranges.item(region.first, 0), ranges.item(region.last - 1, 1)
        context = max(_LEAST_CONTEXT, (_SIDE - (end - start)) // 2)
        span = Span(region.low * BLOCK, region.high * BLOCK).widened(_LETTERS * context)
        columns = slice(*sentences.within(span))
        languages = self._ours.languages[region.first : region.last], sentences.languages[columns]
        if set(languages[0].tolist()).isdisjoint(languages[1].tolist()):
            return None
        first = int(ranges[:, 1].searchsorted(start - context))
        last = int(ranges[:, 0].searchsorted(end + context))
        ours = self._our_side(first, last)
        spans = sentences.spans[columns]
        words = self._corpus.cut(region.source, Span(spans.item(0), spans.item(-1)))
        words["start"] += spans.item(0)
        words["end"] += spans.item(0)
        theirs = read_side(sentences, columns, words, self._search, self._embedding)
        if not (comparison := compare(ours, theirs, _PARALLEL_FROM - region.margin / 3)):
            return None
        hits = np.array(region.hits, HIT)
        hits["first"] -= first
        hits["last"] -= first
        return Compared(comparison, slice(first, last), hits, self._search.blocks)

    def _our_side(self, first: int, last: int) -> Side:
        """The last is kept, since an essay is often one side as a whole."""
        if not self._last or self._last[0] != (first, last):
            words = self._words[self.ranges[first, 0] : self.ranges[last - 1, 1]]
            side = read_side(self._ours, slice(first, last), words, self._search, self._embedding)
            self._last = (first, last), side
        return self._last[1]


def _fits(region: Region, block: int) -> bool:
    near = region.low - _SOURCE_GAP - 2 <= block <= region.high + _SOURCE_GAP
    return near and max(region.high, block + 2) - min(region.low, block) <= _MOST_BLOCKS
