"""Reading a phrase store: counts of phrases, and the most frequent matches of a pattern."""

import zlib
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.errors import InputError
from dejatext.phrases.folder import Edition, damaged, open_edition
from dejatext.phrases.layout import MAX_LENGTH, Integers
from dejatext.phrases.table import Choice, Table
from dejatext.phrases.vocabulary import Vocabulary

Slot: TypeAlias = int | Collection[int] | Integers | None
"""One word id, any of several, or with None any word."""

EXTRA = "extra."  # starts the names of the files that a store's maker adds
_DAMAGE = LookupError, ValueError, ArithmeticError, zlib.error


@dataclass(frozen=True, slots=True)
class Matches:
    """Phrases of one length by falling count, then by rising id."""

    ids: NDArray[np.int64]
    counts: NDArray[np.int64]
    words: NDArray[np.int64]
    """A row of word ids for each phrase."""
    postings_read: int
    cut_short: bool
    """The budget ran out. The phrases are still the best, but some after them may be missing."""

    def __len__(self) -> int:
        return len(self.ids)


class PhraseStore:
    """A snapshot of a store, which threads may share.

    Phrase ids run through the lengths from 1 to 5; within a length by falling count, then by the
    words in code point order. So they depend on the phrases and counts alone.
    """

    def __init__(self, path: Path, edition: Edition) -> None:
        self.path, self._edition = path, edition
        files, about = edition.files, edition.about
        self.vocabulary = Vocabulary(files["words"].read(), files["word-starts"].read())
        self.about: dict[str, Any] = about["maker"]
        """Whatever the store's maker noted."""
        self.sizes: dict[int, int] = dict(enumerate(about["sizes"], 1))
        """The number of distinct phrases of each length from 1 to 5."""
        self.totals: dict[int, int] = dict(enumerate(about["totals"], 1))
        """The sum of the counts of each length from 1 to 5."""
        if len(self.sizes) != MAX_LENGTH or min(*self.sizes.values(), *self.totals.values()) < 0:
            raise damaged(path)
        self._firsts = [0, *accumulate(self.sizes.values())]
        self._tables = {
            length: Table(files, length, size, len(self.vocabulary))
            for length, size in self.sizes.items()
            if size
        }

    @classmethod
    def open(cls, path: Path | str) -> "PhraseStore":
        try:
            return cls(Path(path), open_edition(Path(path)))
        except (TypeError, AttributeError, *_DAMAGE) as error:
            raise damaged(Path(path)) from error

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Large files are checked as they are read, so damage may first show here."""
        try:
            yield
        except _DAMAGE as error:
            raise damaged(self.path) from error

    def __len__(self) -> int:
        return self._firsts[-1]

    @property
    def longest(self) -> int:
        """The length of the longest phrase."""
        return max(self._tables, default=0)

    def extra(self, name: str, start: int = 0, end: int | None = None) -> memoryview | None:
        """The mapped bytes of a file that the store's maker added, or a stretch of them."""
        file = self._edition.files.get(EXTRA + name)
        try:
            return file.read(start, end) if file else None
        except _DAMAGE as error:
            raise damaged(self.path) from error

    def verify(self) -> None:
        """Read every byte, and raise if one has changed. A search checks only what it reads."""
        for name, checksum in self._edition.checksums.items():
            if zlib.crc32(self._edition.files[name].data) != checksum:
                raise damaged(self.path)

    def top(
        self,
        pattern: Sequence[Slot],
        k: int,
        *,
        max_count: int | None = None,
        min_count: int = 1,
        budget: int | None = None,
    ) -> Matches:
        """The `k` most frequent phrases that fit, with counts from `min_count` to `max_count`.

        The answer is exact unless it takes more than `budget` postings. When merging patterns,
        passing the k-th best count so far as `min_count` saves work.
        """
        if k < 0 or (budget or 0) < 0:
            raise InputError("The number of phrases and the budget cannot be negative.")
        table, bound = self._tables.get(len(pattern)), self._bind(pattern)
        if table is None or bound is None or not k:
            nothing = np.empty(0, np.int64)
            return Matches(nothing, nothing, np.empty((0, len(pattern)), np.int64), 0, False)
        with self.reading():
            start = 0 if max_count is None else table.more_frequent(max_count)
            stop = table.size if min_count <= 1 else table.more_frequent(min_count - 1)
            ranks, read, whole = table.best(bound, k, range(start, stop), budget)
            ids = ranks + self._firsts[table.length - 1]
            return Matches(ids, table.counts(ranks), table.rows.read_rows(ranks), read, not whole)

    def phrase(self, id_: int) -> tuple[tuple[str, ...], int]:
        """The words and the count of the phrase with this id."""
        if not 0 <= id_ < len(self):
            raise InputError(f"{self.path} has no phrase with the id {id_}.")
        length = bisect_right(self._firsts, id_)
        table, ranks = self._tables[length], np.array([id_ - self._firsts[length - 1]])
        with self.reading():
            return self.spell(table.rows.read_rows(ranks))[0], int(table.counts(ranks)[0])

    def spell(self, words: Integers) -> list[tuple[str, ...]]:
        """The words of rows of word ids."""
        with self.reading():
            return [tuple(map(self.vocabulary.word, row)) for row in words.tolist()]

    def find(self, phrases: Integers) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Phrase ids and counts for rows of word ids; -1 and 0 for a phrase that isn't stored."""
        ids, counts = np.full(len(phrases), -1), np.zeros(len(phrases), np.int64)
        if table := self._tables.get(phrases.shape[1]):
            with self.reading():
                ranks = table.find(phrases.astype(np.int64, copy=False))
                known = ranks >= 0
                ids[known] = ranks[known] + self._firsts[table.length - 1]
                counts[known] = table.counts(ranks[known])
        return ids, counts

    def counts(self, phrases: Iterable[Sequence[str]]) -> NDArray[np.int64]:
        """The count of each sequence of words, or 0. Pass thousands at a time for speed."""
        listed = list(phrases)
        lengths = np.array([len(phrase) for phrase in listed], np.int64)
        words = self.vocabulary.ids(word for phrase in listed for word in phrase)
        starts = lengths.cumsum() - lengths
        counts = np.zeros(len(listed), np.int64)
        for length in range(1, MAX_LENGTH + 1):
            if len(chosen := np.flatnonzero(lengths == length)):
                _, counts[chosen] = self.find(words[starts[chosen, None] + np.arange(length)])
        return counts

    def _bind(self, pattern: Sequence[Slot]) -> dict[int, Choice] | None:
        """The slots that aren't wildcards, or None if one allows no word of this store."""
        bound: dict[int, Choice] = {}
        words = len(self.vocabulary)
        for place, slot in enumerate(pattern):
            if isinstance(slot, int | np.integer):
                if not 0 <= slot < words:
                    return None
                bound[place] = int(slot)
            elif slot is not None:
                ids = np.array(slot if isinstance(slot, np.ndarray) else list(slot), np.int64)
                ids.sort()
                is_wanted = (ids >= 0) & (ids < words)
                is_wanted[1:] &= ids[1:] != ids[:-1]
                ids = ids[is_wanted]
                if not len(ids):
                    return None
                bound[place] = int(ids[0]) if len(ids) == 1 else ids
        return bound
