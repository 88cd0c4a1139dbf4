"""The one posting store: from hashed keys to small numbers, as a single sorted array."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dejatext.store.mapped import STRETCH, group_places, let_go
from dejatext.tasks.kernel import as_int, kernel, step

KEY_BITS = 40
VALUE_BITS = 24
VALUE_MASK = (1 << VALUE_BITS) - 1
"""Every value is smaller than this."""

Hits = tuple[NDArray[np.uint64], NDArray[np.uint32], NDArray[np.uint32]]
"""Postings, and for each key where its own start and how many they are."""

_MOST_COPIED = 1 << 22  # postings
_BUCKET_POSTINGS = 8
_FILE_BUCKET_POSTINGS = 32  # A whole page is read anyway.
_AT_ONCE = 256  # keys


def pack(keys: NDArray[np.uint64], values: NDArray[np.integer]) -> NDArray[np.uint64]:
    """Make postings, which sort by key and then by value."""
    postings: NDArray[np.uint64] = keys << np.uint64(VALUE_BITS)
    postings |= values.astype(np.uint64)
    return postings


@dataclass(frozen=True, slots=True)
class Postings:
    entries: NDArray[np.uint64]
    """Sorted, as `pack` makes them."""
    buckets: NDArray[np.uint32]
    """Where each key prefix starts in `entries`. Keys are hashes, so buckets fill evenly."""

    def find(self, keys: NDArray[np.uint64]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        """For each key, where its postings start in `entries`, and how many there are."""
        return _find(self.entries, self.buckets, _bucket_shift(self.buckets), keys)

    def bucket_of(self, keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        return (keys >> _bucket_shift(self.buckets)).view(np.int64)


def index_postings(entries: NDArray[np.uint64], for_file: bool = False) -> NDArray[np.uint32]:
    """The `buckets` of sorted postings."""
    size = _FILE_BUCKET_POSTINGS if for_file else _BUCKET_POSTINGS
    buckets = np.zeros(2 ** (len(entries) // size).bit_length() + 1, np.uint32)
    shift = _bucket_shift(buckets)
    for start in range(0, len(entries), STRETCH // 8):
        _count_buckets(entries[start : start + STRETCH // 8], shift, buckets)
        let_go(entries)
    return np.cumsum(buckets, out=buckets)


def find_copying(
    postings: Postings, keys: NDArray[np.uint64], find: Callable[[NDArray[np.uint64]], Hits]
) -> Hits:
    """As `find`, which searches these postings, but with a copy of just these keys' postings."""
    entries = postings.entries
    if entries.nbytes <= STRETCH // 8:
        return find(keys)
    starts, counts = np.zeros(len(keys), np.uint32), np.zeros(len(keys), np.uint32)
    copies, copied = [np.zeros(0, np.uint64)], 0
    stretches = 1 + entries.nbytes // STRETCH
    for own in group_places(postings.bucket_of(keys) * stretches // len(postings.buckets)):
        _, firsts, counts[own] = find(keys[own])
        lengths = counts[own].astype(np.int64)
        ends = np.cumsum(lengths)
        if copied + ends[-1] > _MOST_COPIED:  # Of keys that so many have, few postings are read.
            return find(keys)
        copies.append(entries[np.repeat(firsts - ends + lengths, lengths) + np.arange(ends[-1])])
        starts[own] = copied + ends - lengths
        copied += int(ends[-1])
        let_go(entries)
        let_go(postings.buckets)
    return np.concatenate(copies), starts, counts


def _bucket_shift(buckets: NDArray[np.uint32]) -> np.uint64:
    return np.uint64(KEY_BITS + 1 - (len(buckets) - 1).bit_length())


@kernel
def _count_buckets(
    entries: NDArray[np.uint64], shift: np.uint64, buckets: NDArray[np.uint32]
) -> None:
    for entry in entries:
        buckets[as_int(entry >> np.uint64(VALUE_BITS) >> shift) + 1] += 1


@kernel
def _find(
    entries: NDArray[np.uint64],
    buckets: NDArray[np.uint32],
    shift: np.uint64,
    keys: NDArray[np.uint64],
) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    starts, counts = np.empty(len(keys), np.uint32), np.empty(len(keys), np.uint32)
    # The first two loops have no branch that hangs on what they read, so the processor waits for
    # many reads at once. The third then finds its buckets in the cache.
    for first in range(0, len(keys), _AT_ONCE):
        batch = range(first, min(len(keys), first + _AT_ONCE))
        for n in batch:
            bucket = as_int(keys[n] >> shift)
            starts[n], counts[n] = buckets[bucket], buckets[bucket + 1] - buckets[bucket]
        for n in batch:
            if counts[n]:
                low, high = entries[starts[n]], entries[as_int(starts[n]) + counts[n] - 1]
                shifted = np.uint64(VALUE_BITS)
                counts[n] *= (low >> shifted <= keys[n]) & (keys[n] <= high >> shifted)
        for n in batch:
            start, end = as_int(starts[n]), as_int(starts[n]) + counts[n]
            lowest = keys[n] << np.uint64(VALUE_BITS)
            start = _first_from(entries, start, end, lowest)
            end = _first_from(entries, start, end, lowest | np.uint64(VALUE_MASK))
            starts[n], counts[n] = start, end - start
    return starts, counts


@step
def _first_from(entries: NDArray[np.uint64], low: int, high: int, limit: np.uint64) -> int:
    """Where in [low, high] the entries reach the limit."""
    while high - low > 4 * _BUCKET_POSTINGS:
        middle = (low + high) // 2
        low, high = (middle, high) if entries[middle] < limit else (low, middle)
    first = low
    for at in range(low, high):
        first += entries[np.uint64(at)] < limit
    return first


@step
def find_range(bounds: NDArray[np.int64], value: int) -> int:
    """The number of the range that holds a value, where range n begins at bounds[n]."""
    low, high = 0, len(bounds) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if bounds[middle] <= value else (low, middle)
    return low
