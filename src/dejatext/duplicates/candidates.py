"""From fingerprints to lists of the texts that share a key: by batch, and then by key range.

Distinct texts are known here by rank, their place in the order of preference. A posting is a key,
the bit `OUTER`, a rank, and how far into the text's prefix the key lies. Unlike in
`store.postings`, the rank takes as many bits as it needs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.duplicates.overlap import SKETCH_WORDS, sketch
from dejatext.duplicates.ranking import Ranking
from dejatext.duplicates.settings import DedupSettings
from dejatext.fingerprint.framework import scatter
from dejatext.fingerprint.prefixes import OUTER, commonness, prefixes
from dejatext.store.scratch import Scratch
from dejatext.store.shuffle import Partition, Spill, partitions, spill
from dejatext.tasks.kernel import as_int, kernel
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner

HOLDER = np.dtype(
    [
        ("rank", np.uint32),
        ("size", np.uint32),  # in n-grams
        ("skip", np.uint32),  # the steps to the next smaller one in its list, or to the end
    ]
)

_BATCHES_A_TASK = 8
_PAGE = 1024  # holders: no two machines write to one page of a file
_PIECE_SHINGLES = 500_000
_PLACE_BITS = 8
_SKETCHES_A_TASK = 1 << 16
_RANGE_SHINGLES = 4_000_000
_SAMPLE = 600_000, 16_000_000  # the least and the most n-grams


@dataclass(frozen=True, slots=True)
class CandidateSearch:
    """What every task of the search knows."""

    scratch: Scratch
    settings: DedupSettings
    shared: int | None
    """The keys that candidates have in common, or None if their prefixes are their keys."""
    rank_bits: int
    place_bits: int
    ranges: int

    @classmethod
    def plan(
        cls,
        scratch: Scratch,
        settings: DedupSettings,
        shared: int | None,
        summary: NDArray[np.void],
        ranking: Ranking,
    ) -> "CandidateSearch":
        """Save `sets`, where each rank's n-grams are, and `ranks`, for the documents that lead."""
        leaders = ranking.leaders
        sizes = summary["size"][leaders].astype(np.int64)
        scratch.save("sets", np.stack([summary["start"][leaders], sizes]))
        ranks = np.full(len(summary), -1, np.int64)
        ranks[leaders] = np.arange(len(leaders))
        scratch.save("ranks", ranks)
        ranges = 2 ** int(sizes.sum() // _RANGE_SHINGLES).bit_length()
        rank_bits = len(sizes).bit_length()
        spare = 63 - rank_bits - int(sizes.sum()).bit_length()
        return cls(scratch, settings, shared, rank_bits, min(_PLACE_BITS, max(0, spare)), ranges)


def list_holders(
    search: CandidateSearch, batch_bounds: list[int], runner: Runner, progress: Progress
) -> None:
    """Leave `sketches`, `holders` and for each range its `probes`, in the scratch folder."""
    search.scratch.begin("sketches")
    texts = search.scratch.load("sets").shape[1]
    list(runner.map(partial(_sketch, search.scratch), range(0, texts, _SKETCHES_A_TASK)))
    if search.shared is None:
        list(runner.map(_sample, [search]))
    firsts = range(0, len(batch_bounds) - 1, _BATCHES_A_TASK)
    tasks = [(first, batch_bounds[first : first + _BATCHES_A_TASK + 1]) for first in firsts]
    progress.start("Finding candidates", len(tasks) + search.ranges)
    found = []
    for postings in runner.map(partial(_post, search), tasks):
        found.append(postings)
        progress.advance()
    search.scratch.discard("keys-*")
    search.scratch.begin("holders")
    for _ in runner.map(partial(_join, search), partitions(found)):
        progress.advance()
    for postings in found:
        postings.path.unlink()


def _sketch(scratch: Scratch, first: int) -> None:
    starts, sizes = scratch.load("sets")[:, first : first + _SKETCHES_A_TASK]
    sketches = [sketch(*piece) for piece in _pieces(scratch, starts, sizes)]
    scratch.write("sketches", first * SKETCH_WORDS, np.concatenate(sketches))


def _pieces(
    scratch: Scratch, starts: NDArray[np.int64], sizes: NDArray[np.int64]
) -> Iterator[tuple[NDArray[np.uint64], NDArray[np.int64], NDArray[np.int64]]]:
    """A few texts at a time: their n-grams, and the starts and sizes within those.

    They lie all over the file, and a mapping would keep everything around them in memory.
    """
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // _PIECE_SHINGLES)) + 1
    for own_starts, own_sizes in zip(np.split(starts, cuts), np.split(sizes, cuts), strict=True):
        values = scratch.gather("shingles", np.uint64, own_starts, own_sizes)
        yield values, np.cumsum(own_sizes) - own_sizes, own_sizes.copy()


def _sample(search: CandidateSearch) -> None:
    scratch = search.scratch
    starts, sizes = scratch.load("sets")
    wanted = np.clip(sizes.sum() // 32, *_SAMPLE)
    # Chosen by hash, since a stride could keep missing every second text.
    order = np.argsort(scatter(np.arange(len(sizes))))
    chosen = order[: np.searchsorted(np.cumsum(sizes[order]), wanted) + 1]
    # Equal n-grams fall into one range, so the ranges are counted one after another.
    spills = [
        _spill(scratch, f"sample-{number}", values, int(wanted // _SAMPLE[0]))
        for number, (values, _, _) in enumerate(_pieces(scratch, starts[chosen], sizes[chosen]))
    ]
    levels = (commonness(each.read(np.uint64)) for each in partitions(spills))
    scratch.save("levels", reduce(np.maximum, levels))


def _spill(scratch: Scratch, name: str, values: NDArray[np.uint64], count: int) -> Spill:
    """In `count` ranges of equal width."""
    tops = np.array([-(-(number << 32) // count) for number in range(1, count)], np.uint64)
    return spill(scratch.folder / name, values, None, tops << np.uint64(32))


def _post(search: CandidateSearch, task: tuple[int, list[int]]) -> Spill:
    """Save the postings of some batches by key range."""
    (first, bounds), scratch, settings = task, search.scratch, search.settings
    ranks = scratch.load("ranks")
    if search.shared is None:
        own = ranks[bounds[0] : bounds[-1]]
        own = own[own >= 0]
        starts, sizes = (column[own] for column in scratch.load("sets"))
        values, levels = scratch.view("shingles", np.uint64), scratch.load("levels")
        containment = settings.measure == "containment"
        codes, counts = prefixes(values, starts, sizes, levels, settings.threshold, containment)
        places = np.arange(len(codes)) - np.repeat(np.cumsum(counts) - counts, counts)
        holders = np.repeat(own << search.place_bits, counts)
        holders |= (places << search.place_bits) // np.repeat(sizes, counts)
    else:
        parts = [scratch.load(f"keys-{first + number}") for number in range(len(bounds) - 1)]
        spans = zip(parts, pairwise(bounds), strict=True)
        holders = np.concatenate([ranks[start:end][part[1]] for part, (start, end) in spans])
        codes = np.concatenate([part[0] for part in parts])[holders >= 0] << OUTER
        holders = holders[holders >= 0] << search.place_bits
    bits = np.uint64(search.rank_bits + search.place_bits)
    postings = (scatter(codes >> OUTER) >> bits & ~OUTER | codes & OUTER) << bits
    postings |= holders.astype(np.uint64)
    return _spill(scratch, f"postings-{first}", postings, search.ranges)


def _join(search: CandidateSearch, partition: Partition) -> None:
    scratch, number = search.scratch, partition.number
    below = search.rank_bits + search.place_bits + 1
    postings = _without_lone_keys(partition.read(np.uint64), below)
    postings.sort()
    offset = (partition.before // _PAGE + number) * _PAGE
    holders, probes = _match(
        postings, scratch.load("sets")[1], search.rank_bits, search.place_bits, offset
    )
    scratch.write("holders", offset, holders)
    scratch.save(f"probes-{number}", np.ascontiguousarray(probes[np.argsort(probes[:, 0])].T))


@kernel
def _without_lone_keys(postings: NDArray[np.uint64], below: int) -> NDArray[np.uint64]:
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


@kernel
def _match(
    postings: NDArray[np.uint64],
    sizes: NDArray[np.int64],
    rank_bits: int,
    place_bits: int,
    offset: int,
) -> tuple[NDArray[np.void], NDArray[np.int64]]:
    """The holders of shared keys, and probes: a rank and place, and a list with better ranks.

    Each key has two lists, for core and outer codes. Two outer codes make no candidates.
    """
    holders = np.empty(len(postings), HOLDER)
    bits = np.uint64(rank_bits + place_bits)
    probes = np.empty((2 * len(postings), 3), np.int64)
    mask = (OUTER << bits) - OUTER
    held = count = end = 0
    while end < len(postings):
        start, core, key = end, 0, postings[end] >> bits >> OUTER
        while end < len(postings) and postings[end] >> bits >> OUTER == key:
            core += 1 - as_int(postings[end] >> bits & OUTER)
            end += 1
        if end - start == 1 or not core:
            continue
        first, middle = held, held + core
        for at in range(start, end):
            rank = as_int(postings[at] & mask) >> place_bits
            holders[held]["rank"], holders[held]["size"] = rank, sizes[rank]
            held += 1
        for low, high, last in (first, middle, held), (middle, held, middle):
            for at in range(high - 1, low - 1, -1):
                smaller = at + 1
                while smaller < high and holders[smaller]["size"] >= holders[at]["size"]:
                    smaller += as_int(holders[smaller]["skip"])
                holders[at]["skip"] = smaller - at
            for at in range(first, last):
                if low < high and holders[low]["rank"] < holders[at]["rank"]:
                    probes[count, 0] = postings[start + at - first] & mask
                    probes[count, 1], probes[count, 2] = offset + low, offset + high
                    count += 1
    return holders[:held], probes[:count]
