"""Postings by key range. Most keys have one holder, and need never be sorted."""

import numpy as np
from numpy.typing import NDArray

from dejatext.tasks.kernel import kernel


@kernel
def deal(postings: NDArray[np.uint64], ranges: int) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """The postings grouped by their top bits, and the bounds of the groups."""
    bounds, half = np.zeros(ranges + 2, np.int64), np.uint64(32)
    for posting in postings:
        bounds[((posting >> half) * np.uint64(ranges) >> half) + np.uint64(2)] += 1
    for number in range(ranges):
        bounds[number + 2] += bounds[number + 1]
    dealt = np.empty(len(postings), np.uint64)
    for posting in postings:
        slot = ((posting >> half) * np.uint64(ranges) >> half) + np.uint64(1)
        dealt[bounds[slot]] = posting
        bounds[slot] += 1
    return dealt, bounds[:-1]


@kernel
def without_lone_keys(postings: NDArray[np.uint64], below: int) -> NDArray[np.uint64]:
    """In place, all whose key (from bit `below` up) is shared, and a tenth of the others."""
    words, one, six = 1, np.uint64(1), np.uint64(6)
    while 8 * words < len(postings):
        words *= 2
    seen, mask = np.zeros((words, 2), np.uint64), np.uint64(words - 1)  # once, and again
    for posting in postings:
        key = posting >> np.uint64(below)
        word, bit = key >> six & mask, one << (key & np.uint64(63))
        seen[word, 1] |= seen[word, 0] & bit
        seen[word, 0] |= bit
    count = 0
    for posting in postings:
        key = posting >> np.uint64(below)
        postings[count] = posting
        count += (seen[key >> six & mask, 1] >> (key & np.uint64(63)) & one) != 0
    return postings[:count]
