"""The one vector search: the windows of a corpus that are nearest to those of a document.

Each language is searched by itself, among the sources and again among the documents being checked,
so that none can crowd out another. A few thousand windows are all compared. Of more, the signs of
about n ** 0.75 draw up a shortlist, whose true vectors decide.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.index.corpus import Corpus
from dejatext.index.origin import LEFT_OUT
from dejatext.index.vectors import SIGN_WORDS, Vectors, signs_of
from dejatext.similarity.embedding import Embedding
from dejatext.similarity.token_table import DIMENSIONS, SCALE
from dejatext.tasks.kernel import as_int, kernel, step

_NEIGHBOURS = 6
_EXACT_UP_TO = 6000  # windows
_SHORTLIST = 10
_MIN_ROUGH = 0.3  # the cosine that signs must promise
_MAX_DISTANCE = 108  # signs in which a window may differ from a query and still get a closer look
# A score by signs, for a cosine of 1 and components that are normally distributed.
_UNIT = math.sqrt(2 / math.pi) * SCALE * math.sqrt(DIMENSIONS)


class Nearest(NamedTuple):
    """A row for each query, and a column for each of its nearest windows, the best first."""

    cosines: NDArray[np.float32]
    """0 fills up."""
    sources: NDArray[np.int64]
    rows: NDArray[np.int64]


class _Lists:
    """The windows of one language in one segment."""

    def __init__(self, vectors: Vectors, owners: NDArray[np.int64], first: int, language: int):
        self.vectors, self.owners, self._first, arrays = vectors, owners, first, vectors.arrays
        self._numbers = np.flatnonzero(arrays.read("list_shelves") == language)
        self._starts = arrays.read("list_starts")
        self.size = int(np.diff(self._starts)[self._numbers].sum())

    def place(self, windows: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each one's source, and its row there."""
        entries = self.vectors.firsts.searchsorted(windows, "right") - 1
        return self._first + entries, windows - self.vectors.firsts[entries]

    def windows(self) -> NDArray[np.int64]:
        ranges = zip(self._starts[self._numbers], self._starts[self._numbers + 1], strict=True)
        listed = [self.vectors.arrays.read("sentences", start, end) for start, end in ranges]
        return np.sort(np.concatenate(listed)).astype(np.int64)

    def shortlist(
        self, queries: NDArray[np.int8], owner: int
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Each query's nearest windows by their signs, and rough cosines; -1 and 0 fill up."""
        arrays, starts = self.vectors.arrays, self._starts
        probes = min(len(self._numbers), int(2 * math.sqrt(len(self._numbers))))
        nearness = queries.astype(np.float32) @ self._centres
        probed = self._numbers[np.argpartition(-nearness, probes - 1, axis=1)[:, :probes]]
        read = np.flatnonzero(np.bincount(probed.ravel()))
        arrays.check("signs", starts[read] * SIGN_WORDS, starts[read + 1] * SIGN_WORDS)
        arrays.check("sentences", starts[read], starts[read + 1])
        lists = arrays["signs"], arrays["sentences"], starts, self.vectors.firsts
        found, scores = _scan(*lists, self.owners, owner, queries, signs_of(queries), probed)
        return found, scores / np.float32(_UNIT)

    @cached_property
    def _centres(self) -> NDArray[np.float32]:
        centres = self.vectors.arrays.read("centres").reshape(-1, DIMENSIONS)
        return centres[self._numbers].T.astype(np.float32)


class _Exact(NamedTuple):
    vectors: NDArray[np.float32]
    sources: NDArray[np.int64]
    rows: NDArray[np.int64]
    owners: NDArray[np.int64]

    def search(self, queries: NDArray[np.int8], owner: int) -> Nearest:
        # Products of bytes add up without rounding, so no order of adding changes them.
        products = queries.astype(np.float32) @ self.vectors.T
        products[:, self.owners == owner] = 0
        best = _best_columns(products, _NEIGHBOURS)
        cosines = np.take_along_axis(products, best, 1) / np.float32(SCALE**2)
        cosines[best < 0] = 0
        return Nearest(cosines, self.sources[best], self.rows[best])


class VectorSearch:
    """Read-only once made, so that any number of workers can share it."""

    def __init__(self, corpus: Corpus, embedding: Embedding) -> None:
        self.vectors = [
            Vectors(each.segment, embedding) if each.segment.meaning else None
            for each in corpus.members
        ]
        """For each member of the corpus."""
        held = defaultdict(list)
        for member, first, vectors in zip(
            corpus.members, corpus.firsts, self.vectors, strict=False
        ):
            for language in set(vectors.arrays.read("list_shelves").tolist()) if vectors else ():
                assert vectors
                held[member.peers, language].append(_Lists(vectors, member.owners, first, language))
        self._searches = [
            _gather(corpus, own) if sum(each.size for each in own) <= _EXACT_UP_TO else own
            for _, own in sorted(held.items())
        ]

    def search(self, queries: NDArray[np.int8], owner: int) -> Iterator[Nearest]:
        """The nearest windows of each language that are not this owner's."""
        for each in self._searches:
            if isinstance(each, list):
                yield _search_by_signs(each, queries, owner)
            elif len(each.owners):
                yield each.search(queries, owner)


def _gather(corpus: Corpus, held: list[_Lists]) -> _Exact:
    parts = []
    for lists in held:
        windows = lists.windows()
        parts.append((lists.vectors.of(windows).astype(np.float32), *lists.place(windows)))
    vectors, sources, rows = map(np.concatenate, zip(*parts, strict=True))
    kept = corpus.owners[sources] != LEFT_OUT
    return _Exact(vectors[kept], sources[kept], rows[kept], corpus.owners[sources[kept]])


def _search_by_signs(held: list[_Lists], queries: NDArray[np.int8], owner: int) -> Nearest:
    found, rough = map(np.hstack, zip(*(e.shortlist(queries, owner) for e in held), strict=True))
    best = np.argsort(-rough, axis=1, kind="stable")[:, :_SHORTLIST]
    found, rough = (np.take_along_axis(each, best, 1) for each in (found, rough))
    cosines = np.zeros(found.shape, np.float32)
    sources, rows = np.zeros((2, *found.shape), np.int64)
    for number, lists in enumerate(held):
        own = np.nonzero((best // _SHORTLIST == number) & (rough >= _MIN_ROUGH))
        windows, which = np.unique(found[own], return_inverse=True)
        products = _multiply(queries, own[0].copy(), lists.vectors.of(windows), which)
        cosines[own] = (products / np.float32(SCALE**2)).clip(0)
        sources[own], rows[own] = lists.place(found[own])
    best = np.argsort(-cosines, axis=1, kind="stable")[:, :_NEIGHBOURS]
    return Nearest._make(np.take_along_axis(each, best, 1) for each in (cosines, sources, rows))


@kernel
def _multiply(
    ours: NDArray[np.int8],
    rows: NDArray[np.intp],
    theirs: NDArray[np.int8],
    which: NDArray[np.intp],
) -> NDArray[np.float32]:
    products = np.empty(len(rows), np.float32)
    for n in range(len(rows)):
        one, other, total = ours[rows[n]], theirs[which[n]], np.int32(0)
        for axis in range(DIMENSIONS):
            total += np.int32(one[axis]) * np.int32(other[axis])
        products[n] = total
    return products


@kernel
def _best_columns(values: NDArray[np.float32], count: int) -> NDArray[np.int64]:
    """For each row, where its largest positive values are; -1 fills up."""
    best = np.empty((len(values), count), np.int64)
    top = np.empty(count, np.float32)
    for row in range(len(values)):
        best[row], top[:] = -1, 0
        for column in range(values.shape[1]):
            if values[row, column] > top[count - 1]:
                _insert(top, best[row], values[row, column], column)
    return best


@step
def _insert(
    top: NDArray[np.float32], items: NDArray[np.int64], value: np.float32, item: int
) -> None:
    """Into lists that are in order of falling value, and lose their last."""
    at = len(top) - 1
    while at and value > top[at - 1]:
        top[at], items[at] = top[at - 1], items[at - 1]
        at -= 1
    top[at], items[at] = value, item


@step
def _count_bits(word: np.uint64) -> int:
    """The compiler knows this pattern, and uses the processor's own instruction."""
    word -= word >> np.uint64(1) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + (word >> np.uint64(2) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return as_int(word * np.uint64(0x0101010101010101) >> np.uint64(56))


@step
def _within(signs: NDArray[np.uint64], query: NDArray[np.uint64], limit: int) -> NDArray[np.int64]:
    """The windows that differ from a query in at most so many signs. Neither loop branches."""
    places = np.empty(len(signs) // SIGN_WORDS, np.int64)
    for place in range(len(places)):
        distance = 0
        for word in range(SIGN_WORDS):
            distance += _count_bits(signs[np.uint64(SIGN_WORDS * place + word)] ^ query[word])
        places[place] = distance
    count = 0
    for place in range(len(places)):
        near = places[place] <= limit
        places[np.uint64(count)] = place
        count += near
    return places[:count]


@kernel
def _scan(
    signs: NDArray[np.uint64],
    sentences: NDArray[np.uint32],
    starts: NDArray[np.int64],
    first_sentences: NDArray[np.int64],
    owners: NDArray[np.int64],
    owner: int,
    queries: NDArray[np.int8],
    query_signs: NDArray[np.uint64],
    probed: NDArray[np.int64],
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The windows of the probed lists whose signs agree best with each query's components."""
    found = np.empty((len(queries), _SHORTLIST), np.int64)
    best = np.zeros((len(queries), _SHORTLIST), np.float32)
    sums = np.empty((DIMENSIONS // 8, 256), np.int32)  # for each byte of signs, what it adds
    for query in range(len(queries)):
        found[query] = -1
        for byte in range(DIMENSIONS // 8):
            sums[byte, 0] = 0
            for bit in range(8):
                component = as_int(queries[query, 8 * byte + bit])
                for lower in range(1 << bit):
                    sums[byte, lower + (1 << bit)] = sums[byte, lower] + component
                    sums[byte, lower] -= component
        limit, own = _MAX_DISTANCE, query_signs[query]
        for probe in probed[query]:
            listed = signs[SIGN_WORDS * starts[probe] : SIGN_WORDS * starts[probe + 1]]
            for place in _within(listed, own, limit):
                window, score = as_int(sentences[starts[probe] + place]), 0
                for word in range(SIGN_WORDS):
                    bits = listed[np.uint64(SIGN_WORDS * place + word)]
                    for byte in range(8):
                        score += sums[8 * word + byte, bits >> np.uint64(8 * byte) & np.uint64(255)]
                if score <= best[query, -1]:
                    continue
                low, high = 0, len(owners)
                while high - low > 1:
                    middle = (low + high) // 2
                    low, high = (
                        (middle, high) if first_sentences[middle] <= window else (low, middle)
                    )
                if owners[low] != owner and owners[low] != LEFT_OUT:
                    _insert(best[query], found[query], np.float32(score), window)
                    # No window much further off than the last of the best will beat it.
                    angle = math.acos(min(1, best[query, -1] / _UNIT))
                    limit = min(limit, int(DIMENSIONS * angle / math.pi) + 10)
    return found, best
