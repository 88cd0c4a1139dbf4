"""Merging batches of encoded documents, or older segments, into the arrays of one segment.

A batch is `postings`, whose blocks count from the batch's start, and columns. A column has a
stretch of values for each entry, and a twin named `NAME.starts` says where each begins.
"""

import mmap
import os
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from dejatext.index.segment import Segment, count_blocks
from dejatext.index.terms import pack_terms, terms_of
from dejatext.index.vectors import pack_meaning, unpack_meaning
from dejatext.store.mapped import let_go
from dejatext.store.pages import ArraySet, Pages
from dejatext.store.postings import VALUE_MASK, index_postings
from dejatext.tasks.kernel import as_int, kernel
from dejatext.tasks.runner import Runner

Columns = dict[str, NDArray[Any]]

_BIN_POSTINGS = 1 << 21  # sorted by one task
_LARGE = 1 << 17  # bytes
_ELSEWHERE = np.iinfo(np.int64).min


class Entry(NamedTuple):
    """Where a document is: in a batch that this process holds, or that a worker has saved."""

    batch: ArraySet | Path
    number: int


def join_columns(rows: Sequence[Mapping[str, NDArray[Any]]], kept: bool) -> Columns:
    """From the values of each entry. `kept` columns stay in this process until the merge."""
    columns = {}
    for name, first in rows[0].items():
        values = [row[name] for row in rows]
        starts = columns[f"{name}.starts"] = np.cumsum([0, *map(len, values)], dtype=np.int64)
        columns[name] = np.concatenate(values, out=_room(int(starts[-1]), first.dtype, kept))
    return columns


def as_batch(segment: Segment) -> ArraySet:
    """What a library's segment was merged from. All of it is checked for damage."""
    arrays, each = segment.arrays, np.arange(len(segment) + 1)
    firsts, starts = arrays.read("first_chunks"), arrays.read("chunk_starts")
    postings, chunks = arrays.read("postings"), arrays.read("chunks")
    arrays.require(starts[0] == 0 and starts[-1] <= len(chunks) and (np.diff(starts) >= 0).all())
    columns = {"postings": postings, "chunks": chunks, "chunks.starts": starts[firsts]}
    columns |= {"chunk_sizes": np.diff(starts), "chunk_sizes.starts": firsts}
    columns |= {"lengths": segment.lengths, "lengths.starts": each}
    columns |= {"words": segment.words, "words.starts": each}
    if segment.meaning:
        columns |= unpack_meaning(segment.meaning, len(segment)) | terms_of(segment)
    return ArraySet(columns)


def merge(
    entries: list[Entry], runner: Runner, spill: Path | None = None, for_file: bool = False
) -> tuple[Columns, Columns | None]:
    """The arrays of words and of meaning. No key or vector is made again.

    Empties `entries`, so that each batch is freed as soon as it is merged. With a `spill` folder,
    the large arrays lie in files there and take no memory.
    """
    columns = merge_columns(entries, runner, spill)
    words = {name: columns.pop(name) for name in ("postings", "lengths", "words", "chunks")}
    words["buckets"] = index_postings(words["postings"], for_file)
    words["first_chunks"] = columns["chunk_sizes.starts"]
    words["chunk_starts"] = np.append(0, np.cumsum(columns["chunk_sizes"]))
    words |= {name: columns[name] for name in ("cut", "cut.starts") if name in columns}
    if "flags" not in columns:
        return words, None
    terms = pack_terms(columns, count_blocks(words["lengths"]))
    del columns["terms"]
    return words, pack_meaning(columns, runner) | terms


def merge_columns(entries: list[Entry], runner: Runner, spill: Path | None = None) -> Columns:
    count = len(entries)
    held: defaultdict[ArraySet | Path, list[tuple[int, int]]] = defaultdict(list)
    for place, (batch, number) in enumerate(entries):
        held[batch].append((number, place))
    entries.clear()
    # Each batch, the numbers of the entries that are wanted of it, and their places in the result.
    batches = [(batch, np.array(own).T.copy()) for batch, own in held.items()]
    held.clear()

    sizes: defaultdict[str, NDArray[np.int64]] = defaultdict(lambda: np.zeros(count + 1, np.int64))
    types, blocks = {}, np.zeros(count + 1, np.int64)
    tallies = np.zeros((len(batches), 256), np.int64)
    for (batch, (numbers, places)), tally in zip(batches, tallies, strict=True):
        arrays = _open(batch)
        for name in (each for each in arrays if f"{each}.starts" in arrays and each != "postings"):
            sizes[name][places + 1] = np.diff(arrays[f"{name}.starts"])[numbers]
            types[name] = arrays[name].dtype
        if "postings" in arrays:
            blocks[places + 1] = count_blocks(arrays["lengths"][numbers])
            _count(arrays["postings"], _moves(arrays, numbers, places), tally)

    # Postings go to bins by the first bits of their keys, and each bin is then sorted by itself.
    bits = min(8, (max(2 * runner.workers, int(tallies.sum()) // _BIN_POSTINGS) - 1).bit_length())
    shares = tallies.reshape(len(batches), 1 << bits, -1).sum(axis=2)
    bounds = np.append(0, np.cumsum(shares.sum(axis=0)))
    cursors = bounds[:-1] + np.cumsum(shares, axis=0) - shares  # Each batch has a room of its own.
    postings = _allocate(int(bounds[-1]), np.uint64, spill)
    columns, first_blocks = {"postings": postings}, np.cumsum(blocks)
    for name, kind in types.items():
        starts = columns[f"{name}.starts"] = np.cumsum(sizes.pop(name))
        columns[name] = _allocate(int(starts[-1]), kind, spill)
    waiting = dict(enumerate(batches))
    batches.clear()

    def move(number: int) -> None:
        batch, (numbers, places) = waiting.pop(number)
        arrays = _open(batch)
        for name, kind in types.items():
            starts = arrays[f"{name}.starts"] * kind.itemsize
            ranges = starts[numbers], starts[numbers + 1], columns[f"{name}.starts"][places]
            _copy(arrays[name].view(np.uint8), *ranges, kind.itemsize, columns[name].view(np.uint8))
        if "postings" in arrays:
            moves = _moves(arrays, numbers, first_blocks[places])
            _scatter(arrays["postings"], moves, 64 - bits, cursors[number].copy(), postings)
        for column in columns.values() if spill else ():
            let_go(column)

    def sort(number: int) -> None:
        postings[bounds[number] : bounds[number + 1]].sort()
        let_go(postings)

    for task, tasks in (move, len(waiting)), (sort, 1 << bits):
        for _ in runner.map(task, range(tasks)):
            pass
    return columns


def _open(batch: ArraySet | Path) -> ArraySet:
    """Anew each time, since there may be more batches than a process can have open."""
    return Pages(batch) if isinstance(batch, Path) else batch


def _moves(
    batch: ArraySet, numbers: NDArray[np.int64], firsts: NDArray[np.int64]
) -> NDArray[np.int64]:
    """For each block of a batch, what to add to its number if its entry is to begin at `firsts`."""
    blocks = count_blocks(batch["lengths"])
    moves = np.full(len(blocks), _ELSEWHERE)
    moves[numbers] = firsts - (np.cumsum(blocks) - blocks)[numbers]
    return np.repeat(moves, blocks)


def _room(count: int, kind: DTypeLike, kept: bool) -> NDArray[Any]:
    """In pages that go back to the system when they are merged. A thread's heap would keep them."""
    size = count * np.dtype(kind).itemsize
    if not kept or size < _LARGE:
        return np.empty(count, kind)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), kind)


def _allocate(count: int, kind: DTypeLike, spill: Path | None) -> NDArray[Any]:
    size = count * np.dtype(kind).itemsize
    if spill is None or size < _LARGE:
        return np.empty(count, kind)
    with tempfile.TemporaryFile(dir=spill) as file:
        file.truncate(size)
        if hasattr(os, "posix_fallocate"):  # Or a full disk would kill the process.
            os.posix_fallocate(file.fileno(), 0, size)
        return np.frombuffer(mmap.mmap(file.fileno(), size), kind)


@kernel
def _count(
    postings: NDArray[np.uint64], moves: NDArray[np.int64], tally: NDArray[np.int64]
) -> None:
    """Those of wanted blocks, by their first byte."""
    for posting in postings:
        block = posting & np.uint64(VALUE_MASK)
        if block < len(moves) and moves[block] != _ELSEWHERE:
            tally[posting >> np.uint64(56)] += 1


@kernel
def _scatter(
    postings: NDArray[np.uint64],
    moves: NDArray[np.int64],
    shift: int,
    cursors: NDArray[np.int64],
    merged: NDArray[np.uint64],
) -> None:
    for posting in postings:
        block = posting & np.uint64(VALUE_MASK)
        if block < len(moves) and moves[block] != _ELSEWHERE:
            number = posting >> np.uint64(shift)
            merged[np.uint64(cursors[number])] = posting + np.uint64(moves[block])  # It may wrap.
            cursors[number] += 1


@kernel
def _copy(
    values: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    places: NDArray[np.int64],
    size: int,
    merged: NDArray[np.uint8],
) -> None:
    for n in range(len(starts)):
        own, room = values[starts[n] : ends[n]], merged[as_int(places[n] * size) :]
        for at in range(len(own)):
            room[at] = own[at]
