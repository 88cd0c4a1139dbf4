"""Searching one document against a collection: retrieve regions, then align each."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.holders import Holding
from dejatext.detect.origins import Origins
from dejatext.detect.passage import LEFT_OUT, Found, Passage
from dejatext.detect.words.aligner import align_words
from dejatext.detect.words.edges import MARGIN
from dejatext.detect.words.retrieve import Region, Retriever
from dejatext.text.document import Span
from dejatext.text.rarity import read_words
from dejatext.text.tokens import Words, count_words

_CONTEXT = 750  # code points aligned on either side of a region
_WHOLE_SOURCE = 16_000  # a source up to this length is aligned whole, since it may be summarised
_ROOM = MARGIN + 20  # a passage with fewer words than this beside it may go on beyond them


class Searcher:
    """Read-only once made, so that any number of workers can share it."""

    def __init__(self, origins: Origins, checked: int, min_words: int) -> None:
        """The documents being checked belong to the first `checked` owners."""
        stocks = origins.stocks()
        self._retriever = Retriever(stocks, checked)
        self._origins, self._min_words = origins, min_words
        none = [np.zeros(0, np.int64)]
        owners = np.concatenate(none + [stock.owners for stock in stocks])
        words = np.concatenate(none + [stock.words for stock in stocks])
        self._words_of = np.bincount(owners[owners != LEFT_OUT], words[owners != LEFT_OUT])
        self._words = int(self._words_of.sum())

    def size(self, words: Words, owner: int) -> int:
        """The words of a document, times those of all that it is compared with."""
        return count_words(words) * (self._words - int(self._words_of[owner : owner + 1].sum()))

    def search(self, words: Words, owner: int) -> tuple[list[Found], list[Holding]]:
        """The passages that a document shares with all sources but those of its owner.

        Also returns what retrieval alone knows of where each source holds its text.
        """
        candidates = self._retriever.retrieve(words, owner, self._min_words)
        search_size = self.size(words, owner)
        starts = np.ascontiguousarray(words["start"])
        found: list[Found] = []
        aligned: defaultdict[int, list[Region]] = defaultdict(list)
        for region in candidates.regions:
            if not any(_holds(done, region) for done in aligned[region.source]):
                done, passages = self._align(words, starts, region, search_size)
                aligned[region.source].append(done)
                found += [(self._origins[region.source], passage) for passage in passages]
        voted = candidates.stretches if found else []
        return found, [Holding(self._origins[n], span, at, done) for n, span, at, done in voted]

    def _align(
        self, words: Words, starts: NDArray[np.int32], region: Region, search_size: int
    ) -> tuple[Region, list[Passage]]:
        """Align a region and its context, which grows for as long as a passage nears its edge.

        Also returns the part of the two texts in which nothing more is to be found.
        """
        source = self._origins[region.source].text
        context = _CONTEXT
        while True:
            span = region.span.widened(context)
            first, last = np.searchsorted(starts, np.array([span.start, span.end], np.int32))
            source_span = region.source_span.widened(context)
            if len(source) <= _WHOLE_SOURCE:
                source_span = Span(0, len(source))
            theirs = read_words(source[source_span.start : source_span.end])
            passages = align_words(words[first:last], theirs, self._min_words, search_size)
            if not passages:
                return region, []

            ours_cut = first > 0, last < len(words)
            theirs_cut = source_span.start > 0, source_span.end < len(source)
            if not any(
                _nears_edge(p, last - first, ours_cut, theirs, theirs_cut) for p in passages
            ):
                passages = [passage.moved(int(first), source_span.start) for passage in passages]
                inner = context - _CONTEXT // 2
                done = Region(region.span.widened(inner), region.source, source_span)
                return done, passages
            context *= 4


def _holds(outer: Region, inner: Region) -> bool:
    return all(
        a.start <= b.start and b.end <= a.end
        for a, b in ((outer.span, inner.span), (outer.source_span, inner.source_span))
    )


def _nears_edge(
    passage: Passage,
    count: int,
    ours_cut: tuple[bool, bool],
    theirs: Words,
    theirs_cut: tuple[bool, bool],
) -> bool:
    room = min(_ROOM, len(theirs) - 1)
    return bool(
        (ours_cut[0] and passage.start < _ROOM)
        or (ours_cut[1] and passage.end > count - _ROOM)
        or (theirs_cut[0] and passage.source_start <= theirs["start"][room])
        or (theirs_cut[1] and passage.source_end >= theirs["end"][-1 - room])
    )
