"""Named arrays in one memory-mapped file, any part of which can be checked for damage alone."""

import json
import mmap
import os
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray

from dejatext.errors import InputError, OutputError
from dejatext.store.mapped import STRETCH, let_go
from dejatext.tasks.kernel import kernel, step

PAGE = 512
"""So many bytes have one checksum."""

_MAGIC = b"dejatext"
_HEAD = struct.Struct("<8sII")  # the magic, then the length and the CRC of the table of arrays
_PAGE_WORDS = PAGE // 8
_PARSE_ERRORS = ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class DamagedFileError(InputError):
    """A file of a library is not as it was written."""

    def __init__(self, path: Path, problem: str = "is damaged") -> None:
        super().__init__(
            f"{path} {problem}. Restore the library from a backup, or run "
            f"`dejatext index verify {path.parent}` to see what is affected."
        )
        self.path = path
        self.problem = problem

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.problem)


def write_pages(path: Path, arrays: Mapping[str, NDArray[Any]], *, sync: bool = True) -> None:
    """Write a new file and sync it. Its name enters its checksums, so it cannot be renamed.

    It is no more readable than its folder.
    """
    seed = _seed(path)
    table, first = {}, 0
    for name, array in arrays.items():
        table[name] = dtype_to_descr(array.dtype), array.shape, first
        first += -(-array.nbytes // PAGE)
    listed = json.dumps({"pages": first, "arrays": table}).encode()
    listed += b" " * (-(_HEAD.size + len(listed)) % PAGE)
    sums = np.empty(first, np.uint32)
    try:
        mode = path.parent.stat().st_mode & 0o666
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(_HEAD.pack(_MAGIC, len(listed), zlib.crc32(listed, seed)) + listed)
            for name, array in arrays.items():
                data, first = np.ascontiguousarray(array).reshape(-1).view(np.uint8), table[name][2]
                whole = len(data) - len(data) % PAGE
                stretches = np.split(data[:whole], range(STRETCH, whole, STRETCH))
                for part in *stretches, np.pad(data[whole:], (0, -len(data) % PAGE)):
                    words = part.view(np.uint64)
                    words.flags.writeable = False
                    _sum_pages(words, first, seed, sums)
                    file.write(part.data)
                    first += len(part) // PAGE
                    let_go(array)
            file.write(sums.data)
            file.flush()
            if sync:
                os.fsync(file.fileno())
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror}.") from error


class ArraySet(Mapping[str, NDArray[Any]]):
    """Named arrays in memory, which are read like `Pages` and need no checking."""

    __hash__, __eq__ = object.__hash__, object.__eq__

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = arrays

    def __getitem__(self, name: str) -> NDArray[Any]:
        """The whole array, not checked."""
        return self._arrays[name]

    def __contains__(self, name: object) -> bool:
        return name in self._arrays

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def check(self, name: str, starts: NDArray[np.integer], ends: NDArray[np.integer]) -> None:
        """Raise unless the rows in each range [start, end) are as they were written."""

    def read(self, name: str, start: int = 0, end: int | None = None) -> NDArray[Any]:
        """A checked slice."""
        return self._arrays[name][start:end]

    def let_go(self) -> None:
        """Of the pages of a file that have been read. They stay in the system's cache."""

    def require(self, holds: bool | np.bool_) -> None:
        """Raise unless something holds that would if the arrays were intact."""
        if not holds:
            raise self._damaged()

    def require_types(self, **types: type) -> None:
        for name, kind in types.items():
            self.require(name in self and self[name].dtype == kind and self[name].ndim == 1)

    @contextmanager
    def parsing(self, *errors: type[Exception]) -> Iterator[None]:
        """Within it, what cannot be parsed counts as damage."""
        errors += _PARSE_ERRORS
        try:
            yield
        except errors as error:
            raise self._damaged() from error

    def _damaged(self) -> Exception:
        return InputError("A library's records are damaged. Restore it from a backup.")


class Pages(ArraySet):
    """An open file. It stays readable if it is deleted, and can be shared by threads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._seed = _seed(path)
        try:
            with path.open("rb") as file:
                if os.fstat(file.fileno()).st_size < PAGE:
                    raise DamagedFileError(path, "is cut short")
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except FileNotFoundError as error:
            raise DamagedFileError(path, "is missing") from error
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        magic, length, crc = _HEAD.unpack_from(mapped)
        start = _HEAD.size + length
        listed = mapped[_HEAD.size : start]
        if magic != _MAGIC or len(listed) != length or zlib.crc32(listed, self._seed) != crc:
            raise DamagedFileError(path)
        with self.parsing():
            self._map(mapped, start, json.loads(listed))

    def __reduce__(self) -> tuple[type["Pages"], tuple[Path]]:
        """A worker of a cluster maps the file itself."""
        return Pages, (self.path.absolute(),)

    def _map(self, mapped: mmap.mmap, start: int, table: Any) -> None:
        pages = table["pages"]
        if excess := len(mapped) - start - pages * (PAGE + 4):
            raise DamagedFileError(self.path, "is cut short" if excess < 0 else "is damaged")
        self._words = np.frombuffer(mapped, np.uint64, pages * _PAGE_WORDS, start)
        self._sums = np.frombuffer(mapped, np.uint32, pages, start + pages * PAGE)
        self._checked = np.zeros(pages // 8 + 1, np.uint8)
        listed = table["arrays"].items()
        self._starts = {name: first * PAGE for name, (_, _, first) in listed}
        self._arrays = {
            name: np.ndarray(shape, descr_to_dtype(kind), mapped, start + first * PAGE)
            for name, (kind, shape, first) in listed
        }
        for name, array in self.items():
            # The kernels trust these bounds, and an array of objects would be one of addresses.
            fits = 0 <= self._starts[name] <= pages * PAGE - array.nbytes
            self.require(fits and not array.dtype.hasobject)

    def check(self, name: str, starts: NDArray[np.integer], ends: NDArray[np.integer]) -> None:
        array = self[name]
        size = array.nbytes // max(1, len(array))
        lows, highs = (
            np.clip(np.asarray(rows, np.int64), 0, len(array)) * size + self._starts[name]
            for rows in (starts, ends)
        )
        self._check_bytes(lows, highs)

    def read(self, name: str, start: int = 0, end: int | None = None) -> NDArray[Any]:
        array = self[name]
        start, end, _ = slice(start, end).indices(len(array))
        size, first = array.nbytes // max(1, len(array)), self._starts[name]
        self._check_bytes(*(np.array([first + row * size], np.int64) for row in (start, end)))
        return array[start:end]

    def let_go(self) -> None:
        let_go(self._words)

    def check_all(self) -> None:
        """Also the pages that were found intact before."""
        self._checked[:] = 0
        self._check_bytes(np.zeros(1, np.int64), np.array([self._words.nbytes], np.int64))

    def _check_bytes(self, lows: NDArray[np.int64], highs: NDArray[np.int64]) -> None:
        self.require(_are_intact(self._words, self._sums, self._seed, lows, highs, self._checked))

    def _damaged(self) -> Exception:
        return DamagedFileError(self.path)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _seed(path: Path) -> int:
    return zlib.crc32(os.fsencode(path.name))


@step
def _checksum(words: NDArray[np.uint64], page: int, seed: int) -> np.uint32:
    """Each word is mixed with its place, and apart from the others, so that the loop vectorises."""
    place = (np.uint64(seed) << np.uint64(32) ^ np.uint64(page)) * _MULTIPLIER
    total = np.uint64(0)
    for at in range(_PAGE_WORDS):
        place += _MULTIPLIER
        value = words[at] + place
        value = (value ^ value >> np.uint64(32)) * _MULTIPLIER
        total += value ^ value >> np.uint64(29)
    return np.uint32(total * _MULTIPLIER >> np.uint64(32))


@kernel
def _sum_pages(words: NDArray[np.uint64], first: int, seed: int, sums: NDArray[np.uint32]) -> None:
    for page in range(len(words) // _PAGE_WORDS):
        sums[first + page] = _checksum(words[page * _PAGE_WORDS :], first + page, seed)


@kernel
def _are_intact(
    words: NDArray[np.uint64],
    sums: NDArray[np.uint32],
    seed: int,
    lows: NDArray[np.int64],
    highs: NDArray[np.int64],
    done: NDArray[np.uint8],
) -> bool:
    """`done` has a bit for each page that was found intact. Threads can at worst lose one."""
    for n in range(len(lows)):
        if lows[n] < highs[n]:
            for page in range(lows[n] // PAGE, (highs[n] - 1) // PAGE + 1):
                if not done[page >> 3] >> (page & 7) & 1:
                    if _checksum(words[page * _PAGE_WORDS :], page, seed) != sums[page]:
                        return False
                    done[page >> 3] |= 1 << (page & 7)
    return True
