"""What the counts and the titles say about every run of words in a batch of queries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.phrases.segmentation.titles import LONGEST_TITLE, Titles
from dejatext.phrases.store import PhraseStore

_WEB_SHARES = {"of the": 28e-4, "in the": 17e-4, "to the": 11e-4, "on the": 8e-4, "for the": 7e-4}

LONGEST = 5
"""Words in the longest phrase that has a count, and so in the longest published segment."""

Breaks: TypeAlias = NDArray[np.bool_]
"""For each word, whether a segment ends with it."""


@dataclass(frozen=True, slots=True)
class QueryCounts:
    """The queries' words end to end. Tables are indexed by a run's length, then its first word."""

    words: Sequence[str]
    bounds: NDArray[np.int64]
    """Query q has the words from `bounds[q]` up to `bounds[q + 1]`."""
    counts: NDArray[np.float64]
    titles: NDArray[np.bool_] | None
    size: float
    """Words in the corpus that was counted."""
    longest: int
    """Words in the longest phrase that the store could have."""

    def queries(self) -> Iterator[tuple[int, int]]:
        return pairwise(self.bounds.tolist())

    def before(self) -> NDArray[np.int64]:
        """For each word, how many precede it in its query."""
        return np.arange(len(self.words)) - np.repeat(self.bounds[:-1], np.diff(self.bounds))

    def after(self) -> NDArray[np.int64]:
        return np.repeat(self.bounds[1:], np.diff(self.bounds)) - np.arange(len(self.words)) - 1


def gather(
    queries: Sequence[Sequence[str]], store: PhraseStore, titles: Titles | None
) -> QueryCounts:
    """Look up every run. No query is empty, and words have the form of `plain_words`."""
    words = [word for query in queries for word in query]
    bounds = np.cumsum([0, *map(len, queries)])
    room = np.repeat(bounds[1:], np.diff(bounds)) - np.arange(len(words))
    found = None if titles is None else _find_titles(words, room, titles)
    counts = _count(words, room, store)
    return QueryCounts(words, bounds, counts, found, corpus_size(store), store.longest)


def corpus_size(store: PhraseStore) -> float:
    """The words that were counted. For a store that lacks single words, it is an estimate."""
    if store.totals[1] > store.totals[2] / 2:
        return store.totals[1]
    sizes = store.counts(map(str.split, _WEB_SHARES)) / list(_WEB_SHARES.values())
    if sizes.any():
        return float(np.median(sizes[sizes > 0]))
    commonest = store.top([None, None], 1).counts.sum()
    return float(max(commonest / max(_WEB_SHARES.values()), *store.totals.values(), 1))


def _count(words: list[str], room: NDArray[np.int64], store: PhraseStore) -> NDArray[np.float64]:
    # In a script without spaces, one typed word is several words of the store.
    parts = [word.split(" ") for word in words]
    distinct = list({part for each in parts for part in each})
    id_of = dict(zip(distinct, store.vocabulary.ids(distinct).tolist(), strict=True))
    ids = np.array([id_of[part] for each in parts for part in each], np.int64)
    offsets = np.cumsum([0, *map(len, parts)])
    counts = np.zeros((LONGEST + 1, len(words)))
    for length in range(1, LONGEST + 1):
        starts = np.flatnonzero(room >= length)
        widths = offsets[starts + length] - offsets[starts]
        for width in range(length, store.longest + 1):
            if len(chosen := starts[widths == width]):
                _, counts[length, chosen] = store.find(
                    ids[offsets[chosen, None] + np.arange(width)]
                )
    return counts


def _find_titles(words: list[str], room: NDArray[np.int64], titles: Titles) -> NDArray[np.bool_]:
    found = np.zeros((LONGEST_TITLE + 1, len(words)), np.bool_)
    for length in range(2, LONGEST_TITLE + 1):
        starts = np.flatnonzero(room >= length)
        runs = [" ".join(words[start : start + length]) for start in starts.tolist()]
        found[length, starts] = titles.find(runs)
    return found
