"""The one vector search: the windows of a corpus that are nearest to those of a document.

A window is sought in the other languages only, since terms find a rewrite within one. Each is
searched by itself, among the sources and again among the documents being checked, so that none can
crowd out another. A few thousand windows are all compared. Of more, the signs of about n ** 0.75
draw up a shortlist, whose true vectors decide.
"""

import math
import threading
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.index.corpus import Corpus
from dejatext.index.origin import LEFT_OUT
from dejatext.index.signs import SIGN_WORDS, measure_distances, multiply, signs_of, spread_signs
from dejatext.index.vectors import CorpusSentences, Vectors
from dejatext.similarity.token_table import DIMENSIONS, SCALE
from dejatext.store.postings import find_range
from dejatext.tasks.kernel import as_int, kernel, step

_NEIGHBOURS = 6
_EXACT_UP_TO = 6000  # windows
_EXACT_PAIRS = 600_000  # of a query and a window
_KEPT_UP_TO = 40_000  # windows of a language in a segment, whose vectors are made only once
_LONGLIST, _SHORTLIST = 24, 10
_RUN = 128  # windows whose distances are measured in one step
_MIN_ROUGH = 0.3  # the cosine that signs must promise
_MAX_DISTANCE = 104  # signs in which a window may differ from a query and still get a closer look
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
        self._kept: tuple[NDArray[np.int64], NDArray[np.int8]] | None = None
        self._making, self._asked = threading.Lock(), 0

    def true_vectors(self, windows: NDArray[np.int64]) -> tuple[NDArray[np.int8], NDArray[np.intp]]:
        """Vectors, and each window's row among them. Once many were asked for, all are kept."""
        with self._making:
            self._asked += len(windows)
            if not self._kept and self.size <= min(_KEPT_UP_TO, 2 * self._asked):
                self._kept = (every := self.windows()), self.vectors.of(every)
        if self._kept:
            return self._kept[1], self._kept[0].searchsorted(windows)
        distinct, which = np.unique(windows, return_inverse=True)
        return self.vectors.of(distinct), which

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


class AllWindows(NamedTuple):
    """Those of one language, in the order of the texts."""

    vectors: NDArray[np.int8]
    sources: NDArray[np.int64]
    rows: NDArray[np.int64]
    owners: NDArray[np.int64]

    def products(self, queries: NDArray[np.int8]) -> NDArray[np.float32]:
        """A row for each query, and a column for each window."""
        return _multiply_all(queries, self.vectors)

    def search(self, queries: NDArray[np.int8], owner: int) -> Nearest:
        products = self.products(queries)
        products[:, self.owners == owner] = 0
        best = _best_columns(products, _NEIGHBOURS)
        cosines = np.take_along_axis(products, best, 1) / np.float32(SCALE**2)
        cosines[best < 0] = 0
        return Nearest(cosines, self.sources[best], self.rows[best])


class VectorSearch:
    """Any number of workers can share it. A language is read when it is first searched."""

    def __init__(self, sentences: CorpusSentences) -> None:
        self._corpus = corpus = sentences.corpus
        self._reading = threading.Lock()
        held = defaultdict(list)
        for member, first, vectors in zip(
            corpus.members, corpus.firsts, sentences.vectors, strict=False
        ):
            for language in set(vectors.arrays.read("list_shelves").tolist()) if vectors else ():
                assert vectors
                held[member.peers, language].append(_Lists(vectors, member.owners, first, language))
        self._held, self._exact = dict(sorted(held.items())), dict[tuple[bool, int], AllWindows]()
        self.languages = {language for _, language in held}

    def search(
        self, queries: NDArray[np.int8], languages: NDArray[np.uint16], owner: int
    ) -> Iterator[tuple[NDArray[np.intp], Nearest]]:
        """For each language, the queries in others, and their nearest that are not this owner's."""
        for key, held in self._held.items():
            if not len(foreign := np.flatnonzero(languages != key[1])):
                continue
            size = sum(each.size for each in held)
            if size > _EXACT_UP_TO or size * len(foreign) > _EXACT_PAIRS:
                yield foreign, _search_by_signs(held, queries[foreign], owner)
                continue
            if len((every := self._read(key)).owners):
                yield foreign, every.search(queries[foreign], owner)

    def all_of(self, language: int) -> Iterator[AllWindows]:
        """Its windows among the sources, and among the documents, where they are few."""
        for key in (False, language), (True, language):
            if 0 < sum(each.size for each in self._held.get(key, ())) <= _EXACT_UP_TO:
                yield self._read(key)

    def _read(self, key: tuple[bool, int]) -> AllWindows:
        with self._reading:
            if key not in self._exact:
                self._exact[key] = _gather(self._corpus, self._held[key])
        return self._exact[key]


def _gather(corpus: Corpus, held: list[_Lists]) -> AllWindows:
    parts = []
    for lists in held:
        windows = lists.windows()
        parts.append((lists.vectors.of(windows), *lists.place(windows)))
    vectors, sources, rows = map(np.concatenate, zip(*parts, strict=True))
    kept = corpus.owners[sources] != LEFT_OUT
    return AllWindows(vectors[kept], sources[kept], rows[kept], corpus.owners[sources[kept]])


def _search_by_signs(held: list[_Lists], queries: NDArray[np.int8], owner: int) -> Nearest:
    found, rough = map(np.hstack, zip(*(e.shortlist(queries, owner) for e in held), strict=True))
    best = np.argsort(-rough, axis=1, kind="stable")[:, :_SHORTLIST]
    found, rough = (np.take_along_axis(each, best, 1) for each in (found, rough))
    cosines = np.zeros(found.shape, np.float32)
    sources, rows = np.zeros((2, *found.shape), np.int64)
    for number, lists in enumerate(held):
        own = np.nonzero((best // _SHORTLIST == number) & (rough >= _MIN_ROUGH))
        products = _multiply(queries, own[0].copy(), *lists.true_vectors(found[own]))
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
        products[n] = multiply(ours[rows[n]], theirs[which[n]])
    return products


@kernel
def _multiply_all(ours: NDArray[np.int8], theirs: NDArray[np.int8]) -> NDArray[np.float32]:
    """For a few rows, NumPy would spend its time in reading `theirs` as floats."""
    products = np.empty((len(ours), len(theirs)), np.float32)
    for first in range(0, len(theirs), _RUN):
        for row in range(len(ours)):
            for column in range(first, min(first + _RUN, len(theirs))):
                products[row, column] = multiply(ours[row], theirs[column])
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
    """The windows of the probed lists whose signs agree best with each query's components.

    Only those that agree best with its signs are multiplied out.
    """
    found = np.empty((len(queries), _SHORTLIST), np.int64)
    best = np.zeros((len(queries), _SHORTLIST), np.float32)
    places, agreements = np.empty(_LONGLIST, np.int64), np.empty(_LONGLIST, np.float32)
    distances, vector = np.empty(_RUN, np.int64), np.empty(DIMENSIONS, np.int8)
    for query in range(len(queries)):
        found[query], agreements[:], own = -1, DIMENSIONS - _MAX_DISTANCE, query_signs[query]
        places[:] = -1
        for probe in probed[query]:
            for first in range(starts[probe], starts[probe + 1], _RUN):
                count = min(_RUN, starts[probe + 1] - first)
                limit = DIMENSIONS - as_int(agreements[_LONGLIST - 1])
                if measure_distances(signs, first, count, own, distances) >= limit:
                    continue
                for at in range(count):
                    if distances[at] < limit:
                        entry = find_range(first_sentences, as_int(sentences[first + at]))
                        if owners[entry] != owner and owners[entry] != LEFT_OUT:
                            agreement = np.float32(DIMENSIONS - distances[at])
                            _insert(agreements, places, agreement, first + at)
                            limit = DIMENSIONS - as_int(agreements[_LONGLIST - 1])
        for place in places:
            if place >= 0:
                spread_signs(signs, as_int(place), vector)
                score = np.float32(multiply(vector, queries[query]))
                if score > best[query, _SHORTLIST - 1]:
                    _insert(best[query], found[query], score, as_int(sentences[place]))
    return found, best
