"""A mapped file of a phrase store, whose blocks are checked for damage when they are first read.

Unlike `store.pages`, this needs no Numba, for which a search would wait most of its time.
"""

import zlib
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SHIFT = 10
BLOCK_STEP = 2**_SHIFT  # bytes from one block to the next
_SIZE = BLOCK_STEP + 32  # A block overlaps the next, and so holds all of a row that begins in it.


def block_checksums(data: memoryview, blocks: Iterable[int] | None = None) -> NDArray[np.uint32]:
    starts = range(0, len(data), BLOCK_STEP) if blocks is None else (n << _SHIFT for n in blocks)
    return np.fromiter((zlib.crc32(data[start : start + _SIZE]) for start in starts), "<u4")


class CheckedFile:
    """Damage raises `ValueError`. With no `checksums` of blocks, the file is known to be intact."""

    def __init__(
        self, data: memoryview, checksums: Callable[[], NDArray[Any]] | None = None
    ) -> None:
        self.data, self.is_intact = data, checksums is None
        self._checksums = cache(checksums or (lambda: block_checksums(data)))
        self._checked = np.zeros(-(-len(data) >> _SHIFT), np.bool_)

    def read(self, start: int = 0, end: int | None = None) -> memoryview:
        data = self.data[start:end]
        if not self.is_intact:
            first = start >> _SHIFT
            checked = self._checked[first : -(-(start + len(data)) >> _SHIFT)]
            if np.count_nonzero(checked) < len(checked):
                self._check(np.flatnonzero(~checked) + first)
        return data

    def check_rows(self, rows: NDArray[np.int64], size: int) -> None:
        """Rows of `size` bytes, at most 32, in any order."""
        blocks = rows * size
        blocks >>= _SHIFT
        checked = self._checked.take(blocks)
        if np.count_nonzero(checked) < len(checked):
            self._check(np.fromiter(set(blocks[~checked].tolist()), np.int64))

    def _check(self, blocks: NDArray[np.int64]) -> None:
        if (block_checksums(self.data, blocks.tolist()) != self._checksums()[blocks]).any():
            raise ValueError("A block has changed.")
        self._checked[blocks] = True
