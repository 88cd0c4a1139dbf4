"""Sorting more phrases than fit in memory: the tasks that a store's writer hands out.

Records are rows of 32-bit numbers, which are shuffled by the pair of words at one position.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.errors import InputError
from dejatext.phrases.layout import BLOCK, MAX_COUNT, Integers, bits_for, pack, pair_keys
from dejatext.store.shuffle import Keys, Partition, Spill, save_records, spill

Rows: TypeAlias = NDArray[np.uint32]
Numbers: TypeAlias = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class SortedRun:
    """A file of phrases in word order, their distinct counts, rising, and how many have each."""

    path: Path
    levels: Numbers
    sizes: Numbers


@dataclass(frozen=True, slots=True)
class PackedPostings:
    """A file with a stretch of the postings, and their fences."""

    packed: Path
    fences: bytes


@dataclass(frozen=True, slots=True)
class PackedRun:
    """A file of a run's packed rows by rank, its first postings, and the others, unsorted."""

    rows: Path
    postings: PackedPostings
    others: list[Spill]


def as_records(words: Integers, counts: Numbers) -> Rows:
    """Word ids, followed by the two halves of the count."""
    halves = np.ascontiguousarray(counts).view(np.uint32).reshape(-1, 2)
    return np.hstack([words.astype(np.uint32, copy=False), halves])


def keys_at(words: Rows, place: int) -> Keys:
    return pair_keys(words[:, place], words[:, (place + 1) % words.shape[1]])


def spill_batch(length: int, splitters: Keys, path: Path) -> Spill:
    records = np.fromfile(path, np.uint32).reshape(-1, length + 2)
    return spill(path.with_suffix(".spill"), records, keys_at(records[:, :length], 0), splitters)


def sort_run(length: int, bits: int, min_count: int, partition: Partition) -> SortedRun:
    """Sort one key range of phrases, adding up the counts of those that come more than once."""
    records = partition.read((np.uint32, length + 2))
    records = records.take(_order(records[:, :length], bits), axis=0)
    is_first = np.zeros(len(records), np.bool_)
    is_first[:1] = True
    for place in range(length):
        is_first[1:] |= records[1:, place] != records[:-1, place]
    counts = _counts(records)
    if not is_first.all():
        firsts = np.flatnonzero(is_first)
        if np.add.reduceat(counts.astype(np.float64), firsts).max() >= MAX_COUNT:
            raise InputError(f"The counts of one phrase add up to more than {MAX_COUNT:,}.")
        counts = np.add.reduceat(counts, firsts)
        records = as_records(records.take(firsts, axis=0)[:, :length], counts)
    kept = counts >= min_count
    path = Path(partition.paths[0]).with_name(f"run-{partition.number}")
    save_records(path, records.compress(kept, axis=0))
    return SortedRun(path, *np.unique(counts[kept], return_counts=True))


def rank_run(
    length: int,
    bits: int,
    size: int,
    splitters: Sequence[Keys],
    job: tuple[SortedRun, int, Numbers],
) -> PackedRun:
    """`job` has the run, the phrases before it, and the first rank for each of its counts."""
    run, before, first_ranks = job
    records = np.fromfile(run.path, np.uint32).reshape(-1, length + 2)
    words = records[:, :length]
    levels = run.levels.searchsorted(_counts(records))
    by_count = _order(levels[:, None], bits_for(len(run.levels)))
    ranks = np.empty(len(records), np.uint32)
    jumps = first_ranks - (run.sizes.cumsum() - run.sizes)
    ranks[by_count] = np.arange(len(records)) + np.repeat(jumps, run.sizes)
    others = [
        spill(
            run.path.with_suffix(f".{place}"),
            np.stack([words[:, place], words[:, (place + 1) % length], ranks], axis=1),
            keys_at(words, place),
            splitters[place],
        )
        for place in range(1, length)
    ]
    rows = run.path.with_suffix(".rows")
    save_records(rows, pack(words, bits).take(by_count, axis=0))
    first = _postings(run.path.with_suffix(".postings"), words, ranks, size, before)
    return PackedRun(rows, first, others)


def sort_postings(bits: int, size: int, partition: Partition) -> PackedPostings:
    records = partition.read((np.uint32, 3))
    records = records.take(_order(records[:, :2], bits), axis=0)
    path = Path(f"{partition.paths[0]}-postings-{partition.number}")
    return _postings(path, records[:, :2], records[:, 2], size, partition.before)


def _postings(path: Path, words: Rows, ranks: Rows, size: int, before: int) -> PackedPostings:
    fences = keys_at(words[-before % BLOCK :: BLOCK], 0).astype("<u8")
    save_records(path, pack(ranks[:, None], bits_for(size)))
    return PackedPostings(path, fences.tobytes())


def _counts(records: Rows) -> Numbers:
    return np.ascontiguousarray(records[:, -2:]).view(np.int64).ravel()


def _order(rows: Integers, bits: int) -> Numbers:
    """The stable order of rows of `bits`-wide numbers.

    Columns are packed with the row number into 64 bits, last columns first, because NumPy sorts
    plain numbers with vector instructions, many times as fast as `lexsort`.
    """
    spare = bits_for(len(rows))
    at_once = (64 - spare) // bits
    order = np.arange(len(rows))
    for stop in range(rows.shape[1], 0, -at_once):
        keys = np.zeros(len(rows), np.uint64)
        for place in range(max(stop - at_once, 0), stop):
            keys <<= np.uint64(bits)
            keys |= rows[:, place].astype(np.uint64)
        is_first = stop == rows.shape[1]
        keys = (keys if is_first else keys[order]) << np.uint64(spare)
        keys |= np.arange(len(rows), dtype=np.uint64)
        keys.sort()
        keys &= np.uint64(2**spare - 1)
        order = keys.view(np.int64) if is_first else order[keys.view(np.int64)]
    return order
