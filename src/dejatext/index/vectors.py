"""The vectors of a segment: where each sentence is, and the signs of each window's components.

Signs take an eighth of the room of vectors, and need no training, so segments merge without the
model. They only draw up a shortlist. A library keeps no more, and makes the tokens and the true
vectors again from its text.
"""

import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from dejatext.index.segment import Segment
from dejatext.similarity.embedding import Embedding, add_vectors, unit_rows
from dejatext.similarity.sentences import Sentences
from dejatext.similarity.token_table import DIMENSIONS
from dejatext.similarity.windows import Meaning, Windows, add_windows, read_meaning, shrink
from dejatext.store.mapped import take_rows
from dejatext.store.packed import PackedText
from dejatext.store.pages import ArraySet
from dejatext.tasks.runner import Runner

SIGN_WORDS = DIMENSIONS // 64

# The bits of a sentence's flags. The upper four hold the length of its window.
_USABLE, _OPENS_PARAGRAPH = 1, 2
_ONE_LIST_UP_TO = 20_000  # windows of one language
_AT_ONCE = 4000  # windows
_TRAINING_PER_LIST, _TRAINING_ROUNDS = 40, 6
_REMADE_WHOLE = 20_000  # sentences; the vectors of so few are all made again, once
_NEARBY = 30_000  # code points; sentences this close are read from the text in one piece
_OF_SENTENCES: dict[str, type] = {
    "starts": np.uint32,
    "lengths": np.uint16,
    "flags": np.uint8,
    "languages": np.uint16,
}

_remade: "WeakKeyDictionary[ArraySet, NDArray[np.int8]]" = WeakKeyDictionary()
_remaking = threading.Lock()


def language_numbers(codes: Sequence[str] | NDArray[np.str_]) -> NDArray[np.uint16]:
    """Three letters at five bits each."""
    letters = np.array(codes, "U3").view(np.uint32).reshape(-1, 3) & 31
    return np.asarray(letters @ np.array([1 << 10, 1 << 5, 1]), np.uint16)


def language_codes(numbers: NDArray[np.uint16]) -> NDArray[np.str_]:
    letters = (numbers[:, None] >> np.array([10, 5, 0]) & 31).astype(np.uint32)
    return np.where(letters, letters + 96, 0).astype(np.uint32).view("U3").reshape(-1)


def signs_of(vectors: NDArray[np.int8]) -> NDArray[np.uint64]:
    bits = np.packbits(vectors > 0, axis=1, bitorder="little")
    return np.ascontiguousarray(bits).view("<u8").reshape(-1, SIGN_WORDS)


def encode_meaning(text: str, embedding: Embedding, compact: bool) -> dict[str, NDArray[Any]]:
    """One document's values in the columns of a batch."""
    meaning = read_meaning(text, embedding)
    sentences, windows = meaning.sentences, meaning.windows
    flags = _USABLE * sentences.usable + _OPENS_PARAGRAPH * sentences.breaks[: len(sentences)]
    flags[windows.rows] |= windows.lengths << 4
    row: dict[str, NDArray[Any]] = {
        "sentence_starts": sentences.spans[:, 0].astype(np.uint32),
        "sentence_lengths": np.diff(sentences.spans)[:, 0].astype(np.uint16),
        "flags": flags.astype(np.uint8),
        "languages": language_numbers(sentences.languages),
        "signs": signs_of(windows.vectors).ravel(),
        "window_languages": language_numbers(windows.languages),
        "uncovered": language_numbers([*meaning.uncovered, ""][:1]),
    }
    if not compact:
        vectors = np.zeros((len(sentences), DIMENSIONS), np.int8)
        vectors[windows.rows] = windows.vectors
        row |= {"vectors": vectors.ravel(), "tokens": sentences.tokens}
        row["token_counts"] = np.diff(sentences.bounds)
    return row


def pack_meaning(columns: Mapping[str, NDArray[Any]], runner: Runner) -> dict[str, NDArray[Any]]:
    """The arrays of a segment. Windows are sorted into lists: by language, then by likeness."""
    signs, languages = columns["signs"].reshape(-1, SIGN_WORDS), columns["window_languages"]
    lists = np.zeros(len(signs), np.int64)
    centres, list_languages = [np.zeros((0, DIMENSIONS), np.int8)], list[int]()
    for language in np.unique(languages).tolist():
        own = np.flatnonzero(languages == language)
        own_centres, nearest = _cluster(signs[own], runner)
        lists[own] = len(list_languages) + nearest
        centres.append(own_centres)
        list_languages += [language] * len(own_centres)
    order = np.argsort(lists, kind="stable")
    arrays = {name: columns[name] for name in ("uncovered", "flags", "languages")} | {
        "first_sentences": columns["flags.starts"],
        "starts": columns["sentence_starts"],
        "lengths": columns["sentence_lengths"],
        "signs": signs[order].ravel(),
        "sentences": np.flatnonzero(columns["flags"] & _USABLE)[order].astype(np.uint32),
        "list_starts": lists[order].searchsorted(np.arange(len(list_languages) + 1)),
        "list_shelves": np.array(list_languages, np.uint16),
        "centres": np.concatenate(centres).ravel(),
    }
    if "vectors" in columns:
        arrays |= {name: columns[name] for name in ("vectors", "tokens")}
        arrays["token_starts"] = np.append(0, np.cumsum(columns["token_counts"]))
    return arrays


def unpack_meaning(arrays: ArraySet, entries: int) -> dict[str, NDArray[Any]]:
    """The columns that `pack_meaning` was given for a library."""
    vet_meaning(arrays, entries, whole=True)
    sentences, firsts = arrays.read("sentences"), arrays.read("first_sentences")
    order = np.argsort(sentences)
    first_windows = sentences[order].searchsorted(firsts)
    languages = np.repeat(arrays.read("list_shelves"), np.diff(arrays.read("list_starts")))
    signs = arrays.read("signs").reshape(-1, SIGN_WORDS)[order].ravel()
    columns = {
        "sentence_starts": (arrays.read("starts"), firsts),
        "sentence_lengths": (arrays.read("lengths"), firsts),
        "flags": (arrays.read("flags"), firsts),
        "languages": (arrays.read("languages"), firsts),
        "signs": (signs, SIGN_WORDS * first_windows),
        "window_languages": (languages[order], first_windows),
        "uncovered": (arrays.read("uncovered"), np.arange(entries + 1)),
    }
    starts = {f"{name}.starts": starts for name, (_, starts) in columns.items()}
    return {name: values for name, (values, _) in columns.items()} | starts


def vet_meaning(arrays: ArraySet, entries: int, *, whole: bool = False) -> None:
    """Raise unless the arrays belong together. Checksums can be made to fit, and kernels trust
    these numbers. Unless `whole`, those of single sentences are left until they are read.
    """
    arrays.require_types(**_OF_SENTENCES, first_sentences=np.int64, uncovered=np.uint16)
    arrays.require_types(signs=np.uint64, sentences=np.uint32, centres=np.int8)
    arrays.require_types(list_starts=np.int64, list_shelves=np.uint16)
    sentences, windows, lists = (len(arrays[n]) for n in ("flags", "sentences", "list_shelves"))
    sizes = dict.fromkeys(_OF_SENTENCES, sentences)
    sizes |= {"first_sentences": entries + 1, "uncovered": entries, "list_starts": lists + 1}
    sizes |= {"signs": windows * SIGN_WORDS, "centres": lists * DIMENSIONS}
    arrays.require(all(len(arrays[name]) == size for name, size in sizes.items()))
    for name, end in ("first_sentences", sentences), ("list_starts", windows):
        bounds = arrays.read(name)
        arrays.require(bounds[0] == 0 and bounds[-1] == end and (bounds[:-1] <= bounds[1:]).all())
    if whole:
        usable = np.flatnonzero(arrays.read("flags") & _USABLE)
        arrays.require(np.array_equal(np.sort(arrays.read("sentences")), usable))


def _cluster(
    signs: NDArray[np.uint64], runner: Runner
) -> tuple[NDArray[np.int8], NDArray[np.int64]]:
    """Spherical k-means: about as many centres as each has windows, and each window's nearest."""
    if len(signs) <= _ONE_LIST_UP_TO:
        return np.zeros((1, DIMENSIONS), np.int8), np.zeros(len(signs), np.int64)
    from scipy.sparse import csr_array

    def nearest(rows: NDArray[np.uint64], centres: NDArray[np.float32]) -> NDArray[np.int64]:
        parts = np.split(rows, range(_AT_ONCE, len(rows), _AT_ONCE))
        found = runner.map(lambda part: (_as_vectors(part) @ centres.T).argmax(axis=1), parts)
        return np.concatenate(list(found))

    count = int(math.sqrt(len(signs)))
    sample = signs[:: len(signs) // (_TRAINING_PER_LIST * count)]
    vectors = _as_vectors(sample)
    centres = unit_rows(vectors[:: len(vectors) // count][:count])
    for _ in range(_TRAINING_ROUNDS):
        places = nearest(sample, centres), np.arange(len(sample))
        members = csr_array((np.ones(len(sample), np.float32), places), (count, len(sample)))
        centres = unit_rows(members @ vectors + centres)
    return shrink(centres), nearest(signs, shrink(centres).astype(np.float32))


def _as_vectors(signs: NDArray[np.uint64]) -> NDArray[np.float32]:
    bits = np.unpackbits(np.ascontiguousarray(signs).view(np.uint8), axis=1, bitorder="little")
    return np.asarray(bits * np.float32(2) - 1, np.float32)


@dataclass(frozen=True, slots=True)
class _StoredSentences(Sentences):
    """Has tokens only in its parts."""

    vectors: "Vectors"
    text: PackedText
    first: int

    def part(self, start: int, end: int) -> Sentences:
        rows, spans = slice(start, end), self.spans[start:end]
        tokens = self.vectors.tokens(self.text, self.first + start, spans)
        breaks = self.breaks[start : end + 1]
        return Sentences(spans, *tokens, self.usable[rows], self.languages[rows], breaks)


class Vectors:
    """The sentences and windows of a segment that has them. A window has its first's number."""

    def __init__(self, segment: Segment, embedding: Embedding) -> None:
        assert segment.meaning
        self._segment, self.arrays, self._embedding = segment, segment.meaning, embedding
        vet_meaning(self.arrays, len(segment))
        self.firsts = self.arrays.read("first_sentences")
        """The number of each entry's first sentence."""

    def sentences(self, entry: int) -> Sentences:
        first, last = self.firsts[entry : entry + 2].tolist()
        starts, lengths, flags, languages = (
            self.arrays.read(name, first, last) for name in _OF_SENTENCES
        )
        spans = np.array([starts, starts.astype(np.int64) + lengths], np.int64).T
        edges = np.append(spans.ravel(), self._segment.lengths[entry])
        self.arrays.require(lengths.all() and (edges[:-1] <= edges[1:]).all())
        return _StoredSentences(
            spans,
            np.zeros(0, np.int32),
            np.zeros(1, np.int64),
            flags & _USABLE > 0,
            language_codes(languages),
            np.append(flags & _OPENS_PARAGRAPH > 0, True),
            self,
            self._segment.text(entry),
            first,
        )

    def meaning(self, entry: int) -> Meaning:
        """As `read_meaning` gave it, but with its main uncovered language only."""
        stored, first = self.sentences(entry), self.firsts[entry]
        sentences, rows = stored.part(0, len(stored)), np.flatnonzero(stored.usable)
        lengths = (self.arrays["flags"][first + rows] >> 4).astype(np.int64)
        windows = Windows(rows, lengths, sentences.languages[rows], self.of(first + rows))
        languages = language_codes(self.arrays.read("uncovered", entry, entry + 1)).tolist()
        return Meaning(sentences, windows, list(filter(None, languages)))

    def tokens(
        self, text: PackedText, first: int, spans: NDArray[np.int64]
    ) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Those of the sentences from `first` on, which have these spans in the text."""
        if "tokens" in self.arrays:
            bounds = self.arrays["token_starts"][first : first + len(spans) + 1]
            return self.arrays["tokens"][bounds[0] : bounds[-1]].copy(), bounds - bounds[0]
        return self._embedding.tokenise(list(_spell(text, spans)))

    def uncovered(self, wanted: NDArray[np.bool_]) -> Iterator[tuple[int, str]]:
        """The entries that have a language which the model lacks, and that language."""
        numbers = self.arrays.read("uncovered")
        entries = np.flatnonzero(wanted & (numbers > 0))
        return zip(entries.tolist(), language_codes(numbers[entries]).tolist(), strict=True)

    def of(self, windows: NDArray[np.int64]) -> NDArray[np.int8]:
        """The true vectors of windows, which are in order."""
        self.arrays.require(not len(windows) or windows[-1] < self.firsts[-1])
        if "vectors" in self.arrays:
            return take_rows(self.arrays["vectors"].reshape(-1, DIMENSIONS), windows)
        if self.firsts[-1] > _REMADE_WHOLE:
            return self._remake(windows)
        with _remaking:
            if self.arrays not in _remade:
                vectors = np.zeros((self.firsts[-1], DIMENSIONS), np.int8)
                usable = np.flatnonzero(self.arrays.read("flags") & _USABLE)
                vectors[usable] = self._remake(usable)
                _remade[self.arrays] = vectors
        return _remade[self.arrays][windows]

    def _remake(self, windows: NDArray[np.int64]) -> NDArray[np.int8]:
        arrays = self.arrays
        arrays.check("flags", windows, windows + 1)
        lengths = (arrays["flags"][windows] >> 4).astype(np.int64)
        ends, limits = windows + lengths, self.firsts[self.firsts.searchsorted(windows, "right")]
        arrays.require(((windows < ends) & (ends <= limits)).all())
        for name in "starts", "lengths", "flags":
            arrays.check(name, windows, ends)
        steps = np.arange(lengths.max(initial=0))
        needed = np.unique((windows[:, None] + steps)[steps < lengths[:, None]])
        starts = arrays["starts"][needed].astype(np.int64)
        usable = arrays["flags"][needed] & _USABLE
        spans = np.column_stack([starts, starts + arrays["lengths"][needed] * usable])
        entries = self.firsts.searchsorted(needed, "right") - 1
        places = zip(entries.tolist(), (starts // _NEARBY).tolist(), strict=True)
        texts: list[str] = []
        for (entry, _), group in groupby(places):
            own = spans[len(texts) : len(texts) + len(list(group))]
            texts += _spell(self._segment.text(entry), own)
        sums = add_vectors(self._embedding.table, *self._embedding.tokenise(texts))
        return shrink(add_windows(sums, needed.searchsorted(windows), lengths))


def _spell(text: PackedText, spans: NDArray[np.int64]) -> Iterator[str]:
    offset = int(spans[:, 0].min(initial=len(text)))
    piece = text[offset : int(spans[:, 1].max(initial=0))]
    return (piece[start:end] for start, end in (spans - offset).tolist())
