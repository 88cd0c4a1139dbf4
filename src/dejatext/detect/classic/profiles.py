"""Candidate retrieval for the classic detectors: which sources hold which of a text's n-grams."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.classic.grams import Keys
from dejatext.store.postings import VALUE_BITS, VALUE_MASK, Postings, index_postings, pack
from dejatext.tasks.runner import Runner

Scores: TypeAlias = NDArray[np.float64]
"""An item for each source; or a row of them for each document, -inf where they must not meet."""
Chosen: TypeAlias = NDArray[np.bool_]

_AT_ONCE = 1 << 14  # keys


def profile_of(keys: Keys, *, repeats: bool = False) -> Keys:
    """The keys, cut to the width that postings have, and sorted."""
    keys = np.sort(keys >> np.uint64(VALUE_BITS))
    return keys if repeats or not len(keys) else keys[np.append(True, keys[1:] != keys[:-1])]


class Profiles:
    """The profiles of all sources, inverted."""

    def __init__(self, profiles: Iterable[Keys], runner: Runner) -> None:
        parts, distinct = [], []
        for number, keys in enumerate(profiles):
            parts.append(pack(keys, np.array(number)))
            distinct.append(np.count_nonzero(np.diff(keys)) + bool(len(keys)))
        self.sizes, self.distinct = np.array([len(part) for part in parts]), np.array(distinct)
        entries = np.concatenate(parts)
        entries.sort()
        self._postings = Postings(entries, index_postings(entries))

    def hits(self, keys: Keys) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64]]]:
        """In batches: the index of a key and a source, as often as that source has that key."""
        for first in range(0, len(keys), _AT_ONCE):
            starts, counts = self._postings.find(keys[first : first + _AT_ONCE])
            which = np.repeat(np.arange(len(counts)), counts)
            skipped = starts - (np.cumsum(counts, dtype=np.int64) - counts)
            entries = self._postings.entries[np.arange(len(which)) + skipped[which]]
            yield first + which, (entries & np.uint64(VALUE_MASK)).astype(np.int64)

    def count_shared(self, keys: Keys) -> Scores:
        shared = np.zeros(len(self.sizes))
        for _, sources in self.hits(keys):
            shared += np.bincount(sources, minlength=len(shared))
        return shared


def best(scores: Scores, count: int, axis: int) -> Chosen:
    """The highest scores along an axis. Of equals, the first are taken."""
    chosen = np.zeros(scores.shape, np.bool_)
    order = np.argsort(-scores, axis, kind="stable")
    np.put_along_axis(chosen, order.take(range(min(count, scores.shape[axis])), axis), True, axis)
    return chosen & (scores > -np.inf)
