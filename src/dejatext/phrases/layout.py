"""What the reader and the writer of a phrase store agree on: how numbers lie in its files."""

import zlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.phrases.checksums import CheckedFile

Integers: TypeAlias = NDArray[np.integer[Any]]

MAX_LENGTH = 5
MAX_COUNT = 2**63 - 1
MAX_PHRASES = 2**32 - 1  # of each length
BLOCK = 64  # postings to a fence
PADDING = bytes(8)  # ends a packed file, so that a whole machine word can be read at any row


def bits_for(size: int) -> int:
    """The width of the numbers below `size`."""
    return max(1, (size - 1).bit_length())


def pair_keys(first: Integers, second: Integers) -> NDArray[np.uint64]:
    """What postings are sorted by: a word, then the word after it."""
    keys = first.astype(np.uint64)
    keys <<= np.uint64(32)
    keys |= second.astype(np.uint64)
    return keys


def pack(rows: Integers, bits: int) -> NDArray[np.uint8]:
    """Rows of `bits`-wide numbers, lowest bit first, each row filled up to whole bytes."""
    width = rows.shape[1] * bits
    lanes = np.zeros((len(rows), -(-width // 64)), "<u8")
    for place in range(rows.shape[1]):
        lane, shift = divmod(place * bits, 64)
        column = rows[:, place].astype(np.uint64)
        lanes[:, lane] |= column << np.uint64(shift)
        if shift + bits > 64:
            lanes[:, lane + 1] |= column >> np.uint64(64 - shift)
    return np.ascontiguousarray(lanes.view(np.uint8)[:, : -(-width // 8)])


def pack_levels(counts: Integers, sizes: Integers) -> bytes:
    """The distinct counts, rising, as steps; then how many phrases have each. Most are tiny."""
    return zlib.compress(np.append(np.diff(counts, prepend=0), sizes).astype("<i8").data, 3)


def unpack_levels(data: memoryview) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The distinct counts, falling, and the rank after the last phrase of each."""
    steps, sizes = np.frombuffer(zlib.decompress(data), "<i8").reshape(2, -1)
    return steps.cumsum()[::-1].copy(), sizes[::-1].cumsum()


class Packed:
    """Rows that `pack` made, read where they lie: a number is cut from 8 bytes that hold it."""

    def __init__(self, file: CheckedFile, size: int, columns: int, bits: int) -> None:
        self._file, data = file, file.data
        stride = -(-columns * bits // 8)
        offsets, shifts = np.divmod(np.arange(columns) * bits, 8)
        self._offsets, self._shifts, self._mask = offsets[:, None], shifts[:, None], 2**bits - 1
        self._stride = stride
        self._anywhere = np.ndarray((len(data) - 7,), "<i8", data, 0, (1,))
        self._columns = [
            (np.ndarray((size,), "<i8", data, offset, (stride,)), shift)
            for offset, shift in zip(offsets.tolist(), shifts.tolist(), strict=True)
        ]

    def check(self, rows: NDArray[np.int64] | slice) -> None:
        if self._file.is_intact:
            return
        if isinstance(rows, slice):
            self._file.read(rows.start * self._stride, rows.stop * self._stride)
        else:
            self._file.check_rows(rows, self._stride)

    def read(self, column: int, rows: Integers | slice) -> NDArray[np.int64]:
        """Unlike the others, this leaves it to the caller to `check` the rows."""
        window, shift = self._columns[column]
        values: NDArray[np.int64] = window[rows] & self._mask << shift
        return values >> shift if shift else values

    def read_narrow(self, rows: NDArray[np.int64] | slice) -> NDArray[np.uint32]:
        """The first column, in the type that sorts fastest."""
        self.check(rows)
        values = self._columns[0][0][rows].astype(np.uint32)
        values &= self._mask
        return values

    def read_rows(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        self.check(rows)
        values: NDArray[np.int64] = self._anywhere[rows * self._stride + self._offsets]
        values >>= self._shifts
        values &= self._mask
        return values.T
