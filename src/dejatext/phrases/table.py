"""The phrases of one length, and how the most frequent matches of a pattern are found.

Rows lie in the order of results, so the best matches are those of lowest rank. For each
position, postings list all ranks by the word there and the word after it (after the last word
comes the first). Fences hold the key of every 64th posting. They narrow a search to a few blocks,
whose rows are then checked against the whole pattern.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.phrases.checksums import CheckedFile
from dejatext.phrases.layout import BLOCK, Integers, Packed, bits_for, pair_keys, unpack_levels

Ranks: TypeAlias = NDArray[np.int64]
Choice: TypeAlias = int | NDArray[np.int64]  # one word, or several in rising order
_Stretches: TypeAlias = slice | tuple[Ranks, Ranks]  # of postings; several by starts and lengths

_ANY = 2**32 - 1
_HALF = np.uint64(32)
_FEW = 1024  # postings that cost less to check than to choose among
_ROW_COST = 6  # Visiting a row takes about as long as sorting so many postings.
_MOST_PAIRS = 4096
_MOST_ROWS = 2**20  # checked at a time


class Table:
    def __init__(
        self, files: Mapping[str, CheckedFile], length: int, size: int, words: int
    ) -> None:
        self.length, self.size, self._words = length, size, words
        self.rows = Packed(files[f"{length}.rows"], size, length, bits_for(words))
        self._postings = [
            Packed(files[f"{length}.postings-{place}"], size, 1, bits_for(size))
            for place in range(length)
        ]
        self._fences = cache(lambda place: _read_fences(files[f"{length}.fences-{place}"]))
        self._packed_levels = files[f"{length}.levels"]

    @cached_property
    def _levels(self) -> tuple[NDArray[np.int64], Ranks]:
        return unpack_levels(self._packed_levels.read())

    def counts(self, ranks: Ranks) -> NDArray[np.int64]:
        counts, ends = self._levels
        return counts[ends.searchsorted(ranks, "right")]

    def more_frequent(self, count: int) -> int:
        """How many phrases have a higher count."""
        counts, ends = self._levels
        higher = len(counts) - bisect_right(counts.data[::-1], count)
        return int(ends[higher - 1]) if higher else 0

    def find(self, phrases: Integers) -> Ranks:
        """The rank of each phrase, or -1. The first position's postings are in full word order."""
        keys = pair_keys(phrases[:, 0], phrases[:, 1 % self.length])
        low = np.maximum(self._fences(0).searchsorted(keys) - 1, 0) * BLOCK
        high = np.minimum(self._fences(0).searchsorted(keys, "right") * BLOCK, self.size)
        found = np.full(len(phrases), -1)
        open_ = np.flatnonzero((low < high) & (phrases >= 0).all(axis=1))
        low, high, wanted = low[open_], high[open_], phrases.T.take(open_, axis=1)
        weights = 2 ** np.arange(self.length)[::-1, None]  # The first difference decides.
        while len(open_):
            middle = (low + high) >> 1
            ranks = self._postings[0].read_narrow(middle).astype(np.int64)
            sign = (np.sign(self.rows.read_rows(ranks).T - wanted) * weights).sum(axis=0)
            equal = np.flatnonzero(sign == 0)
            found[open_[equal]] = ranks[equal]
            low, high = np.where(sign <= 0, middle + 1, low), np.where(sign >= 0, middle, high)
            going = np.flatnonzero(low < high)
            open_, low, high = open_[going], low[going], high[going]
            wanted = wanted.take(going, axis=1)
        return found

    def best(
        self, bound: Mapping[int, Choice], top: int, within: range, budget: int | None
    ) -> tuple[Ranks, int, bool]:
        """The lowest ranks that match, the postings checked, and whether none was missed."""
        if not bound:
            ranks = within[:top]
            return np.arange(ranks.start, ranks.stop)[:budget], *_spend(len(ranks), budget)
        tests = [(place, self._test(choice)) for place, choice in bound.items()]
        found: list[Ranks] = []
        read, missing, whole = 0, top, True
        for batch in self._candidates(bound, top, within):
            spent, whole = _spend(len(batch), None if budget is None else budget - read)
            found.append(self._check(batch[:spent], tests)[:missing])
            read, missing = read + spent, missing - len(found[-1])
            if not missing or not whole:
                break
        best = found[0] if len(found) == 1 else np.concatenate([np.empty(0, np.int64), *found])
        return best, read, whole or not missing

    def _test(self, choice: Choice) -> int | NDArray[np.bool_]:
        if isinstance(choice, int):
            return choice
        allowed = np.zeros(self._words, np.bool_)
        allowed[choice] = True
        return allowed

    def _check(self, ranks: Ranks, tests: Sequence[tuple[int, int | NDArray[np.bool_]]]) -> Ranks:
        is_dense = len(ranks) and ranks[-1] - ranks[0] < 2 * len(ranks)
        self.rows.check(slice(int(ranks[0]), int(ranks[-1]) + 1) if is_dense else ranks)
        for place, test in tests:
            words = self.rows.read(place, ranks)
            ranks = ranks[words == test if isinstance(test, int) else test[words]]
        return ranks

    def _candidates(self, bound: Mapping[int, Choice], top: int, within: range) -> Iterator[Ranks]:
        """Batches of rising ranks, among which are all matches."""
        lists = []
        for place in sorted(bound, key=lambda place: _cost(bound, place, self.length)):
            lists.append(self._stretches(bound, place))
            if lists[-1][0] <= _FEW:
                break
        lists.sort()
        size, place, stretches = lists[0]
        start, step = within.start, max(_FEW, 2 * top)
        if size > step:
            # Where candidates are dense, the first rows hold enough, and no postings are needed.
            worth = self.size if size > self.size // 4 else size // 8
            if worth * size >= top * self.size:
                stop = min(start + worth, within.stop)
                while start < stop:
                    yield np.arange(start, min(start + step, stop))
                    start, step = min(start + step, stop), min(2 * step, _MOST_ROWS)
        if start >= within.stop:
            return
        ranks = self._read(place, stretches)
        if start or within.stop < self.size:
            ranks = ranks[(ranks >= start) & (ranks < within.stop)]
        if len(ranks) > 4 * step:
            ranks.partition(2 * step)
            yield np.sort(ranks[: 2 * step]).astype(np.int64)
            ranks = ranks[2 * step :]
            # Matches are rare. Meeting another list in order is quicker than visiting rows.
            unused = bound.keys() - {place, (place + 1) % self.length}
            for other_size, other, elsewhere in lists[1:]:
                if other in unused and _FEW < len(ranks) > other_size // _ROW_COST:
                    both = np.concatenate([ranks, self._read(other, elsewhere)])
                    both.sort()
                    ranks = both[1:][both[1:] == both[:-1]]
        ranks.sort()
        while len(ranks):
            yield ranks[:step].astype(np.int64)
            ranks, step = ranks[step:], min(2 * step, _MOST_ROWS)

    def _read(self, place: int, stretches: _Stretches) -> NDArray[np.uint32]:
        places = stretches if isinstance(stretches, slice) else _spread(*stretches)
        return self._postings[place].read_narrow(places)

    def _stretches(self, bound: Mapping[int, Choice], place: int) -> tuple[int, int, _Stretches]:
        """How many postings at this position may match, the position, and where they lie."""
        first, second = bound[place], bound.get((place + 1) % self.length)
        if isinstance(first, int) and not isinstance(second, np.ndarray):
            low, high = (0, _ANY) if second is None else (second, second)
            view = self._fences(place).data
            start = max(bisect_left(view, first << 32 | low) - 1, 0) * BLOCK
            stop = min(bisect_right(view, first << 32 | high) * BLOCK, self.size)
            return stop - start, place, slice(start, stop)
        if second is None or _size(first) * _size(second) > _MOST_PAIRS:
            lows, highs = _runs(first)
            lows, highs = lows << _HALF, highs << _HALF | np.uint64(_ANY)
        else:
            firsts = np.array(first, np.uint64, ndmin=1)[:, None] << _HALF
            lows, highs = ((firsts | seconds).ravel() for seconds in _runs(second))
        fences = self._fences(place)
        starts = np.maximum(fences.searchsorted(lows) - 1, 0) * BLOCK
        stops = np.minimum(fences.searchsorted(highs, "right") * BLOCK, self.size)
        starts[1:] = np.maximum(starts[1:], stops[:-1])  # Neighbours may share a block.
        lengths = stops - starts
        return int(lengths.sum()), place, (starts, lengths)


def _read_fences(file: CheckedFile) -> NDArray[np.uint64]:
    return np.frombuffer(file.read(), "<u8").astype(np.uint64, copy=False)


def _size(choice: Choice | None) -> int:
    return len(choice) if isinstance(choice, np.ndarray) else 1


def _cost(bound: Mapping[int, Choice], place: int, length: int) -> int:
    """The keys that must be looked up to find a position's postings."""
    return _size(bound[place]) * _size(bound.get((place + 1) % length))


def _runs(choice: Choice) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """The first and last ids of ranges that make up the choice. A prefix's words are one range."""
    ids = np.array(choice, np.uint64, ndmin=1)
    if len(ids) <= BLOCK:
        return ids, ids
    is_edge = np.ones(len(ids) + 1, np.bool_)
    is_edge[1:-1] = ids[1:] - ids[:-1] > 1
    return ids[is_edge[:-1]], ids[is_edge[1:]]


def _spread(starts: Ranks, lengths: Ranks) -> Ranks:
    ends = lengths.cumsum()
    places: Ranks = np.arange(ends[-1]) + np.repeat(starts + lengths - ends, lengths)
    return places


def _spend(wanted: int, budget: int | None) -> tuple[int, bool]:
    return (wanted, True) if budget is None or wanted <= budget else (budget, False)
