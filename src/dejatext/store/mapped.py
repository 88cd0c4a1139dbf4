"""Reading all over a mapped file without keeping it in this process's memory.

Pages that were touched count as the process's own until it lets go of them, and Dask stops a
worker that seems to use too much. Letting go leaves them in the system's cache.
"""

import mmap
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

STRETCH = 1 << 24
"""So many bytes are touched before letting go."""


def let_go(array: NDArray[Any]) -> None:
    """Of the whole file that the array lies in, if any. The array can still be read."""
    base: object = array
    while isinstance(base, np.ndarray | memoryview):
        base = base.base if isinstance(base, np.ndarray) else base.obj
    if isinstance(base, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        base.madvise(mmap.MADV_DONTNEED)


def take_rows(array: NDArray[Any], rows: NDArray[np.int64]) -> NDArray[Any]:
    """The same as `array[rows]`."""
    if array.nbytes <= STRETCH or array.flags.writeable:
        return array[rows]
    flat = rows.ravel() % len(array)
    taken = np.empty((len(flat), *array.shape[1:]), array.dtype)
    for own in group_places(flat * array.strides[0] // STRETCH):
        taken[own] = array[flat[own]]
        let_go(array)
    return taken.reshape(*rows.shape, *array.shape[1:])


def group_places(labels: NDArray[np.int64]) -> list[NDArray[np.intp]]:
    """The places of each label."""
    order = np.argsort(labels.astype(np.uint16), kind="stable")
    cuts = np.flatnonzero(np.diff(labels[order], prepend=-1, append=-1)).tolist()
    return [order[start:end] for start, end in pairwise(cuts)]
