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
from dejatext.duplicates.ranges import deal, without_lone_keys
from dejatext.duplicates.ranking import Ranking
from dejatext.duplicates.settings import Settings
from dejatext.fingerprint.framework import scatter
from dejatext.fingerprint.prefixes import OUTER, commonness, prefixes
from dejatext.store.scratch import Scratch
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
class Search:
    """What every task of the search knows."""

    scratch: Scratch
    settings: Settings
    shared: int | None
    """The keys that candidates have in common, or None if their prefixes are their keys."""
    rank_bits: int
    place_bits: int
    ranges: int

    @classmethod
    def plan(
        cls,
        scratch: Scratch,
        settings: Settings,
        shared: int | None,
        summary: NDArray[np.void],
        ranking: Ranking,
    ) -> "Search":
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
    search: Search, batch_bounds: list[int], runner: Runner, progress: Progress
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
    for cuts in runner.map(partial(_post, search), tasks):
        found.append(cuts)
        progress.advance()
    search.scratch.discard("keys-*")
    search.scratch.begin("holders")
    table = np.stack(found)
    ranges = ((number, table[:, number : number + 2]) for number in range(search.ranges))
    for _ in runner.map(partial(_join, search), ranges):
        progress.advance()
    search.scratch.discard("postings-*")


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


def _sample(search: Search) -> None:
    scratch = search.scratch
    starts, sizes = scratch.load("sets")
    wanted = np.clip(sizes.sum() // 32, *_SAMPLE)
    # Chosen by hash, since a stride could keep missing every second text.
    order = np.argsort(scatter(np.arange(len(sizes))))
    chosen = order[: np.searchsorted(np.cumsum(sizes[order]), wanted) + 1]
    # Equal n-grams fall into one part, so the parts are counted one after another.
    parts = [f"sample-{part}" for part in range(wanted // _SAMPLE[0])]
    ends = [0] * len(parts)
    for name in parts:
        scratch.begin(name)
    for values, _, _ in _pieces(scratch, starts[chosen], sizes[chosen]):
        dealt, cuts = deal(values, len(parts))
        for part, name in enumerate(parts):
            scratch.write(name, ends[part], dealt[cuts[part] : cuts[part + 1]])
            ends[part] += int(cuts[part + 1] - cuts[part])
    levels = (commonness(scratch.view(name, np.uint64)) for name in parts)
    scratch.save("levels", reduce(np.maximum, levels))


def _post(search: Search, task: tuple[int, list[int]]) -> NDArray[np.int64]:
    """Save the postings of some batches by key range, and say where each range begins."""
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
    dealt, cuts = deal(postings, search.ranges)
    scratch.save(f"postings-{first // _BATCHES_A_TASK}", dealt)
    return cuts


def _join(search: Search, task: tuple[int, NDArray[np.int64]]) -> None:
    (number, cuts), scratch = task, search.scratch
    postings = np.concatenate(
        [scratch.load(f"postings-{part}")[start:end] for part, (start, end) in enumerate(cuts)]
    )
    postings = without_lone_keys(postings, search.rank_bits + search.place_bits + 1)
    postings.sort()
    offset = (int(cuts[:, 0].sum()) // _PAGE + number) * _PAGE
    holders, probes = _match(
        postings, scratch.load("sets")[1], search.rank_bits, search.place_bits, offset
    )
    scratch.write("holders", offset, holders)
    scratch.save(f"probes-{number}", np.ascontiguousarray(probes[np.argsort(probes[:, 0])].T))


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
