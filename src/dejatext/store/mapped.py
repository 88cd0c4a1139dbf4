"""Reading all over a mapped file without keeping it in this process's memory.

Pages that were touched count as the process's own until it lets go of them, and Dask stops a
worker that seems to use too much. Letting go leaves them in the system's cache.
"""

import mmap
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dejatext.store.postings import Postings

Found = tuple[NDArray[np.uint64], NDArray[np.uint32], NDArray[np.uint32]]
"""Postings, and for each key where its own start and how many they are."""

STRETCH = 1 << 24
"""So many bytes are touched before letting go."""
_MOST_COPIED = 1 << 22  # postings


def let_go(array: NDArray[Any]) -> None:
    """Of the whole file that the array lies in, if any. The array can still be read."""
    base: object = array
    while isinstance(base, np.ndarray | memoryview):
        base = base.base if isinstance(base, np.ndarray) else base.obj
    if isinstance(base, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        base.madvise(mmap.MADV_DONTNEED)


def take_sparingly(array: NDArray[Any], rows: NDArray[np.int64]) -> NDArray[Any]:
    """The same as `array[rows]`."""
    if array.nbytes <= STRETCH:
        return array[rows]
    flat = rows.ravel() % len(array)
    taken = np.empty((len(flat), *array.shape[1:]), array.dtype)
    for own in _group(flat * array.strides[0] // STRETCH):
        taken[own] = array[flat[own]]
        let_go(array)
    return taken.reshape(*rows.shape, *array.shape[1:])


def find_sparingly(postings: Postings, keys: NDArray[np.uint64]) -> Found:
    """As `Postings.find`, but with a copy of just these keys' postings."""
    entries = postings.entries
    if entries.nbytes <= STRETCH:
        return entries, *postings.find(keys)
    starts, counts = np.zeros(len(keys), np.uint32), np.zeros(len(keys), np.uint32)
    copies, copied = [np.zeros(0, np.uint64)], 0
    stretches = 1 + entries.nbytes // STRETCH
    for own in _group(postings.bucket_of(keys) * stretches // len(postings.buckets)):
        firsts, counts[own] = postings.find(keys[own])
        lengths = counts[own].astype(np.int64)
        ends = np.cumsum(lengths)
        if copied + ends[-1] > _MOST_COPIED:  # Of keys that so many have, few postings are read.
            return entries, *postings.find(keys)
        copies.append(entries[np.repeat(firsts - ends + lengths, lengths) + np.arange(ends[-1])])
        starts[own] = copied + ends - lengths
        copied += int(ends[-1])
        let_go(entries)
        let_go(postings.buckets)
    return np.concatenate(copies), starts, counts


def _group(labels: NDArray[np.int64]) -> list[NDArray[np.intp]]:
    """The places of each label."""
    order = np.argsort(labels.astype(np.uint16), kind="stable")
    cuts = np.flatnonzero(np.diff(labels[order], prepend=-1, append=-1)).tolist()
    return [order[start:end] for start, end in pairwise(cuts)]
