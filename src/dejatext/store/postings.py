"""The one posting store: from hashed keys to small numbers, as a single sorted array."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.tasks.kernel import as_int, kernel, step
from dejatext.tasks.runner import Runner

KEY_BITS = 40
VALUE_BITS = 24
VALUE_MASK = (1 << VALUE_BITS) - 1
"""Every value is smaller than this."""

_BUCKET_POSTINGS = 8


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

    @classmethod
    def sort(cls, entries: NDArray[np.uint64], runner: Runner) -> "Postings":
        """Take over packed postings and sort them in place, one range of keys to a worker."""
        cuts = [len(entries) * part // runner.workers for part in range(runner.workers + 1)]
        if len(entries) > runner.workers > 1:
            for start, cut in pairwise(cuts[:-1]):
                entries[start:].partition(cut - start)
        for _ in runner.map(np.ndarray.sort, [entries[a:b] for a, b in pairwise(cuts)]):
            pass
        buckets = np.zeros(2 ** (len(entries) // _BUCKET_POSTINGS).bit_length() + 1, np.uint32)
        _fill_buckets(entries, _bucket_shift(buckets), buckets)
        return cls(entries, buckets)

    def find(self, keys: NDArray[np.uint64]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        """For each key, where its postings start in `entries`, and how many there are."""
        return _find(self.entries, self.buckets, _bucket_shift(self.buckets), keys)

    def bucket_of(self, keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        return (keys >> _bucket_shift(self.buckets)).view(np.int64)


def _bucket_shift(buckets: NDArray[np.uint32]) -> np.uint64:
    return np.uint64(KEY_BITS + 1 - (len(buckets) - 1).bit_length())


@kernel
def _fill_buckets(
    entries: NDArray[np.uint64], shift: np.uint64, buckets: NDArray[np.uint32]
) -> None:
    for entry in entries:
        buckets[as_int(entry >> np.uint64(VALUE_BITS) >> shift) + 1] += 1
    for bucket in range(1, len(buckets)):
        buckets[bucket] += buckets[bucket - 1]


@kernel
def _find(
    entries: NDArray[np.uint64],
    buckets: NDArray[np.uint32],
    shift: np.uint64,
    keys: NDArray[np.uint64],
) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    starts, counts = np.empty(len(keys), np.uint32), np.empty(len(keys), np.uint32)
    # Two loops, so that the processor can wait for many of the first one's reads at once.
    for n in range(len(keys)):
        bucket = as_int(keys[n] >> shift)
        starts[n], counts[n] = buckets[bucket], buckets[bucket + 1] - buckets[bucket]
    for n in range(len(keys)):
        lowest = keys[n] << np.uint64(VALUE_BITS)
        bucket_entries = entries[starts[n] : starts[n] + counts[n]]
        below = _count_below(bucket_entries, lowest)
        starts[n] += below
        counts[n] = _count_below(bucket_entries, lowest | np.uint64(VALUE_MASK)) - below
    return starts, counts


@step
def _count_below(entries: NDArray[np.uint64], limit: np.uint64) -> int:
    low, high = 0, len(entries)
    while high - low > 4 * _BUCKET_POSTINGS:
        middle = (low + high) // 2
        low, high = (middle, high) if entries[middle] < limit else (low, middle)
    count = low
    for entry in entries[low:high]:
        count += entry < limit
    return count
