"""Searching a library by meaning. What is not stored is made again from the stored text."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from dejatext.index.vectors import (
    OPENS_PARAGRAPH,
    USABLE,
    DocumentVectors,
    language_codes,
    pack,
    shortlist,
    unpack,
)
from dejatext.similarity.embedding import Embedding, add_vectors
from dejatext.similarity.sentences import Sentences
from dejatext.similarity.token_table import DIMENSIONS, SCALE
from dejatext.similarity.windows import best_columns, shrink
from dejatext.store.packed import PackedText
from dejatext.store.pages import DamagedFileError, Pages

if TYPE_CHECKING:
    from dejatext.index.stored import StoredSegment

_SHORTLIST = 10  # for each query and language
_MIN_ROUGH = 0.3
_ALL_UP_TO = 20_000  # windows; so few are all made again, once, and searched as files would be
_NEARBY = 30_000  # code points; windows this close are read from the text in one piece

# A language, its windows, their entries, and their vectors.
_Restored = tuple[str, NDArray[np.int64], NDArray[np.int64], NDArray[np.int8]]
_restored: "WeakKeyDictionary[StoredSegment, list[_Restored]]" = WeakKeyDictionary()
_restoring = threading.Lock()


@dataclass(frozen=True, slots=True)
class _StoredSentences(Sentences):
    """Has tokens only in its parts."""

    text: PackedText
    embedding: Embedding

    def part(self, start: int, end: int) -> Sentences:
        rows = slice(start, end)
        spans = self.spans[rows]
        offset = int(spans[0, 0]) if len(spans) else 0
        text = self.text[offset : int(spans[:, 1].max(initial=0))]
        tokens, bounds = self.embedding.tokenise([text[a:b] for a, b in (spans - offset).tolist()])
        breaks = self.breaks[start : end + 1]
        return Sentences(spans, tokens, bounds, self.usable[rows], self.languages[rows], breaks)


def vet_meaning(pages: Pages, entries: int, *, whole: bool = False) -> None:
    """Raise unless the arrays belong together: checksums can be made to fit, and kernels trust us.

    Unless `whole`, the numbers of single sentences are left until they are read.
    """
    kinds = {name: each.dtype for name, each in pack([]).items()}
    _require(
        pages,
        all(n in pages and pages[n].dtype == t and pages[n].ndim == 1 for n, t in kinds.items()),
    )
    sentences, windows, lists = (len(pages[n]) for n in ("flags", "sentences", "list_shelves"))
    sizes = dict.fromkeys(("starts", "lengths", "languages"), sentences)
    sizes |= {"first_sentences": entries + 1, "uncovered": entries, "list_starts": lists + 1}
    sizes |= {"signs": windows * DIMENSIONS // 64, "centres": lists * DIMENSIONS}
    _require(pages, all(len(pages[name]) == size for name, size in sizes.items()))
    for name, end in ("first_sentences", sentences), ("list_starts", windows):
        bounds = pages.read(name)
        _require(pages, bounds[0] == 0 and bounds[-1] == end and (bounds[:-1] <= bounds[1:]).all())
    if whole:
        usable = np.flatnonzero(pages.read("flags") & USABLE)
        _require(pages, np.array_equal(np.sort(pages.read("sentences")), usable))


def unpack_meaning(segment: "StoredSegment") -> list[DocumentVectors]:
    assert segment.meaning
    vet_meaning(segment.meaning, segment.row.entries, whole=True)
    return unpack(segment.meaning)


def _require(pages: Pages, holds: bool | np.bool_) -> None:
    if not holds:
        raise DamagedFileError(pages.path)


class StoredMeaning:
    """The sentences and windows of a segment that has them."""

    def __init__(self, segment: "StoredSegment", embedding: Embedding) -> None:
        assert segment.meaning
        self._segment, self._pages, self._embedding = segment, segment.meaning, embedding
        vet_meaning(self._pages, segment.row.entries)
        self._firsts = self._pages.read("first_sentences")

    def sentences(self, entry: int) -> Sentences:
        first, last = self._firsts[entry : entry + 2].tolist()
        starts, lengths, flags, languages = (
            self._pages.read(name, first, last)
            for name in ("starts", "lengths", "flags", "languages")
        )
        spans = np.array([starts, starts.astype(np.int64) + lengths], np.int64).T
        edges = np.append(spans.ravel(), self._segment.lengths[entry])
        _require(self._pages, lengths.all() and (np.diff(edges) >= 0).all())
        return _StoredSentences(
            spans,
            np.zeros(0, np.int32),
            np.zeros(1, np.int64),
            flags & USABLE > 0,
            language_codes(languages),
            np.append(flags & OPENS_PARAGRAPH > 0, True),
            self._segment.text(entry),
            self._embedding,
        )

    def uncovered(self, wanted: NDArray[np.bool_]) -> Iterator[tuple[int, str]]:
        """The entries that have a language which the model lacks, and that language."""
        numbers = self._pages.read("uncovered")
        entries = np.flatnonzero(wanted & (numbers > 0))
        return zip(entries.tolist(), language_codes(numbers[entries]).tolist(), strict=True)

    @staticmethod
    def search(
        parts: Sequence[tuple[int, "StoredMeaning", NDArray[np.bool_]]], queries: NDArray[np.int8]
    ) -> Iterator[tuple[str, NDArray[Any], NDArray[Any], NDArray[Any]]]:
        """For each language, and each query's shortlist: cosines, sources and rows.

        Each part has the number of its first source, and marks the entries that are wanted.
        """
        if sum(len(stored._pages["sentences"]) for _, stored, _ in parts) <= _ALL_UP_TO:
            for first, stored, wanted in parts:
                yield from stored._search_all(first, wanted, queries)
            return
        listed = defaultdict(list)
        for number, (_, stored, wanted) in enumerate(parts):
            for language, found, rough in shortlist(stored._pages, queries, wanted, _SHORTLIST):
                listed[language].append((rough, found, np.full(found.shape, number)))
        for language, each in listed.items():
            columns = [np.hstack(column) for column in zip(*each, strict=True)]
            best = np.argsort(-columns[0], axis=1, kind="stable")[:, :_SHORTLIST]
            rough, found, part_of = (np.take_along_axis(column, best, 1) for column in columns)
            cosines = np.zeros(found.shape, np.float32)
            sources, rows = np.zeros_like(found), np.zeros_like(found)
            for number, (first, stored, _) in enumerate(parts):
                own = np.nonzero((part_of == number) & (rough >= _MIN_ROUGH))
                windows, which = np.unique(found[own], return_inverse=True)
                entries = stored._firsts.searchsorted(windows, "right") - 1
                vectors = stored._vectors(windows, entries)[which]
                exact = np.einsum("nd,nd->n", queries[own[0]], vectors, dtype=np.int32)
                cosines[own] = (exact / SCALE**2).clip(0)
                sources[own] = first + entries[which]
                rows[own] = (windows - stored._firsts[entries])[which]
            yield language, cosines, sources, rows

    def _search_all(
        self, first: int, wanted: NDArray[np.bool_], queries: NDArray[np.int8]
    ) -> Iterator[tuple[str, NDArray[Any], NDArray[Any], NDArray[Any]]]:
        with _restoring:
            if self._segment not in _restored:
                _restored[self._segment] = list(self._restore())
        for language, windows, entries, vectors in _restored[self._segment]:
            cosines = np.matmul(queries, vectors.T, dtype=np.float32) / np.float32(SCALE**2)
            cosines[:, ~wanted[entries]] = 0
            best = best_columns(cosines, _SHORTLIST)
            cosines = np.take_along_axis(cosines, best, 1) * (best >= 0)
            yield language, cosines, first + entries[best], (windows - self._firsts[entries])[best]

    def _restore(self) -> Iterator[_Restored]:
        sentences, shelves = self._pages.read("sentences"), self._pages.read("list_shelves")
        shelves = np.repeat(shelves, np.diff(self._pages.read("list_starts")))
        kinds = np.unique(shelves)
        for shelf, language in zip(kinds, language_codes(kinds).tolist(), strict=True):
            windows = np.sort(sentences[shelves == shelf]).astype(np.int64)
            entries = self._firsts.searchsorted(windows, "right") - 1
            yield language, windows, entries, self._vectors(windows, entries)

    def _vectors(self, windows: NDArray[np.int64], entries: NDArray[np.int64]) -> NDArray[np.int8]:
        """The true vectors of windows, which are in order."""
        if not len(windows):
            return np.zeros((0, DIMENSIONS), np.int8)
        self._pages.check("flags", windows, windows + 1)
        _require(self._pages, windows[-1] < self._firsts[-1])
        own = self._pages["flags"][windows]
        ends = windows + (own >> 4)
        fit = (windows < ends) & (ends <= self._firsts[entries + 1]) & (own & USABLE > 0)
        _require(self._pages, fit.all())
        for name in "starts", "lengths", "flags":
            self._pages.check(name, windows, ends)
        starts, lengths, flags = (self._pages[name] for name in ("starts", "lengths", "flags"))
        rows = zip(
            entries.tolist(), (starts[windows] // _NEARBY).tolist(), windows, ends, strict=True
        )
        texts = []
        for (entry, _), group in groupby(rows, lambda row: row[:2]):
            spans = [
                [
                    (start, start + length)
                    for start, length, flag in zip(
                        *(column[first:last].tolist() for column in (starts, lengths, flags)),
                        strict=True,
                    )
                    if flag & USABLE
                ]
                for *_, first, last in group
            ]
            offset = spans[0][0][0]
            _require(self._pages, offset < self._segment.lengths[entry])
            text = self._segment.text(entry)[offset : max(own[-1][1] for own in spans)]
            texts += [" ".join(text[a - offset : b - offset] for a, b in own) for own in spans]
        return shrink(add_vectors(self._embedding.table, *self._embedding.tokenise(texts)))
