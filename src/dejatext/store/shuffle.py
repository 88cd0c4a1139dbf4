"""A shuffle by key range, for sorting more records than fit in memory.

Each task of one stage writes a batch, grouped by range; each of the next reads one range of all
batches. A task changes none of its inputs and puts its output in place whole, so it may run
twice, and on any machine that shares the folder.
"""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Keys: TypeAlias = NDArray[np.uint64]


@dataclass(frozen=True, slots=True)
class Spill:
    """A file of records grouped by key range, and where each range starts and the last ends."""

    path: Path
    bounds: NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Partition:
    """One key range, with where it starts and ends in each file."""

    number: int
    paths: list[str]
    bounds: NDArray[np.int64]

    @property
    def before(self) -> int:
        """How many records the lower ranges have."""
        return int(self.bounds[:, 0].sum())

    def read(self, record: DTypeLike) -> NDArray[Any]:
        size, pieces = np.dtype(record).itemsize, []
        for path, (start, end) in zip(self.paths, self.bounds.tolist(), strict=True):
            pieces.append(np.fromfile(path, record, end - start, offset=start * size))
        return np.concatenate(pieces)


def spill(path: Path, records: NDArray[Any], keys: Keys | None, splitters: Keys) -> Spill:
    """Each splitter is the lowest key of a range. The records of a range keep their order.

    Without `keys`, the records are their own keys, and are sorted in place, which is quicker.
    """
    if keys is None:
        records.sort()
        starts = records.searchsorted(splitters)
    else:
        ranges = splitters.searchsorted(keys, "right").astype(np.min_scalar_type(len(splitters)))
        records = records.take(ranges.argsort(kind="stable"), axis=0)
        starts = np.bincount(ranges, minlength=len(splitters) + 1).cumsum()[:-1]
    save_records(path, records)
    return Spill(path, np.concatenate([[0], starts, [len(records)]]))


def partitions(spills: Sequence[Spill]) -> Iterator[Partition]:
    """Each range in turn. The files stay until the caller deletes them."""
    paths, bounds = [str(each.path) for each in spills], np.stack([each.bounds for each in spills])
    return (Partition(n, paths, bounds[:, n : n + 2]) for n in range(bounds.shape[1] - 1))


def save_records(path: Path, records: NDArray[Any]) -> None:
    draft = path.with_name(secrets.token_hex(8))
    draft.write_bytes(records.ravel().data)  # Scratch files need no sync.
    draft.replace(path)
