"""By batch of candidates: exact similarities, and from them which texts are kept.

A text is kept unless it is close to a kept text of a better rank. So it looks among its candidates
from the best rank down, and stops after a few hits: thousands of near copies are each compared with
the first few, not with one another. A text whose hits were all dropped looks again. Ranks are
decided in waves of doubling size, so that the fate of most better ones is known beforehand.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.duplicates.candidates import HOLDER, CandidateSearch
from dejatext.duplicates.found import LINK
from dejatext.duplicates.overlap import SKETCH_WORDS, count_common, least_unshared
from dejatext.fingerprint.prefixes import VOTE_SIZE, least_shared, votes
from dejatext.tasks.kernel import as_int, kernel, step
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner

UNDECIDED = -1

_KEPT, _DROPPED = 0, 1
_FIRST_HITS = 4
_FIRST_WAVE = 256
_TASK_SHINGLES = 2_000_000
_WINDOW = 2048  # ranks whose votes are counted at once


class Hits(NamedTuple):
    ranks: NDArray[np.int64]
    counts: NDArray[np.int64]
    links: NDArray[np.void]
    """For each rank in turn, the better ones that it is close to, the best first."""


def decide(
    search: CandidateSearch,
    keepers: NDArray[np.int64],
    similarities: NDArray[np.float64],
    ranks: NDArray[np.int64],
    all_pairs: bool,
    runner: Runner,
    progress: Progress,
) -> NDArray[np.void]:
    """Fill in the keepers of these ranks. If `all_pairs`, return all their links."""
    sizes, links = search.scratch.load("sets")[1], [np.empty(0, LINK)]
    progress.start("Verifying", len(ranks))
    ends = [] if all_pairs else [_FIRST_WAVE << wave for wave in range(len(ranks).bit_length())]
    for wave in np.split(ranks, ends):
        most = len(keepers) if all_pairs else _FIRST_HITS
        while len(wave):
            fates = np.where(keepers == np.arange(len(keepers)), _KEPT, _DROPPED).astype(np.int8)
            fates[(keepers == UNDECIDED) | all_pairs] = UNDECIDED
            search.scratch.save("fates", fates)
            for hits in runner.map(partial(_verify, search, most), _in_batches(wave, sizes)):
                _choose(*hits, most, keepers, similarities)
                progress.advance(int((keepers[hits.ranks] != UNDECIDED).sum()))
                if all_pairs:
                    links.append(hits.links)
            wave, most = wave[keepers[wave] == UNDECIDED], 4 * most
    return np.concatenate(links)


def _in_batches(ranks: NDArray[np.int64], sizes: NDArray[np.int64]) -> Iterator[NDArray[np.int64]]:
    tasks = np.cumsum(sizes[ranks] + 50) // _TASK_SHINGLES
    return iter(np.split(ranks, np.flatnonzero(np.diff(tasks)) + 1))


def _verify(search: CandidateSearch, most: int, ranks: NDArray[np.int64]) -> Hits:
    scratch, settings, bits, parts = search.scratch, search.settings, search.place_bits, []
    span = [ranks[0] << bits, ranks[-1] + 1 << bits]
    for number in range(search.ranges):
        saved = scratch.load(f"probes-{number}")
        parts.append(saved[:, slice(*np.searchsorted(saved[0], span))])
    probes = np.concatenate(parts, axis=1)
    order = np.argsort(probes[0], kind="stable")
    marks, cursors, ends = (column[order] for column in probes)
    sets = scratch.load("sets")
    counts, links = _find_close(
        ranks,
        np.searchsorted(marks, ranks << bits),
        np.searchsorted(marks, ranks + 1 << bits),
        cursors,
        ends,
        _size_limits(search, marks, sets[1]),
        scratch.view("holders", HOLDER),
        scratch.view("shingles", np.uint64),
        scratch.view("sketches", np.uint64).reshape(-1, SKETCH_WORDS),
        sets,
        scratch.load("fates"),
        settings.threshold,
        settings.measure == "containment",
        search.shared or 0,
        most,
    )
    return Hits(ranks, counts, links.copy())


def _size_limits(
    search: CandidateSearch, marks: NDArray[np.int64], sizes: NDArray[np.int64]
) -> NDArray[np.int64]:
    """For each probe, the largest text that could owe one of the votes that it needs to it.

    Besides its earlier votes, such a text shares only n-grams from the probe's place on. So a
    text that is boilerplate from there on passes over all that have too much of their own.
    """
    bits, threshold = search.place_bits, search.settings.threshold
    ranks = marks >> bits
    size = sizes[ranks]
    earlier = np.searchsorted(marks, marks) - np.searchsorted(marks, ranks << bits)
    passed = -(-(marks - (ranks << bits)) * size >> bits)
    common = size - passed + np.minimum(earlier, size // VOTE_SIZE)
    limits = common / threshold + 1e-3
    if search.settings.measure == "containment":
        limits[limits >= size] = np.inf
    else:
        limits += common - size
    return np.asarray(np.minimum(limits, 2**32), np.int64)


@kernel
def _find_close(
    ranks: NDArray[np.int64],
    firsts: NDArray[np.int64],
    lasts: NDArray[np.int64],
    cursors: NDArray[np.int64],
    ends: NDArray[np.int64],
    limits: NDArray[np.int64],
    holders: NDArray[np.void],
    values: NDArray[np.uint64],
    sketches: NDArray[np.uint64],
    sets: NDArray[np.int64],
    fates: NDArray[np.int8],
    threshold: float,
    containment: bool,
    shared: int,
    most: int,
) -> tuple[NDArray[np.int64], NDArray[np.void]]:
    counts, links, total = np.zeros(len(ranks), np.int64), np.empty(2 * _WINDOW, LINK), 0
    tally, voted = np.zeros(_WINDOW, np.int32), np.empty(_WINDOW + 1, np.int64)
    for text, rank in enumerate(ranks):
        size, low, width, done = sets[1, rank], 0, 8, False
        while low < rank and not done:
            # Count the votes of a window of ranks. The next begins at the best rank beyond it.
            high, following, met = min(rank, low + width), rank, 0
            for probe in range(firsts[text], lasts[text]):
                at, end, limit = cursors[probe], ends[probe], limits[probe]
                while at < end:
                    holder = holders[np.uint64(at)]
                    if holder["size"] > limit:
                        at += as_int(holder["skip"])
                    elif holder["rank"] < high:
                        slot = np.uint64(holder["rank"] - low)
                        voted[np.uint64(met)] = holder["rank"]
                        met += (tally[slot] == 0) & (fates[holder["rank"]] != _DROPPED)
                        tally[slot] += fates[holder["rank"]] != _DROPPED
                        at += 1
                    else:
                        following = min(following, as_int(holder["rank"]))
                        break
                cursors[probe] = at
            likely = 0
            for at in range(met):
                other = voted[at]
                got, tally[other - low] = tally[other - low], 0
                small, large = min(size, sets[1, other]), max(size, sets[1, other])
                common = min(small, (small + large - least_unshared(sketches, rank, other)) // 2)
                if common < threshold * (small if containment else small + large - common) - 1e-6:
                    continue
                least = least_shared(small, large, threshold, containment)
                if least <= small and got >= (shared or min(least, votes(small))):
                    place = likely
                    while place and voted[place - 1] > other:
                        voted[place] = voted[place - 1]
                        place -= 1
                    voted[place] = other
                    likely += 1
            if total + likely > len(links):
                links = _doubled(links)
            for at in range(likely):
                other = voted[at]
                similarity = _similarity(values, sets, rank, other, threshold, containment)
                if similarity >= threshold:
                    link = links[total]
                    link["a"], link["b"], link["similarity"] = rank, other, similarity
                    counts[text] += 1
                    total += 1
                    if done := counts[text] == most or fates[other] == _KEPT:
                        break
            low, width = following, min(_WINDOW, 2 * width)
    return counts, links[:total]


@step
def _similarity(
    values: NDArray[np.uint64],
    sets: NDArray[np.int64],
    one: int,
    other: int,
    threshold: float,
    containment: bool,
) -> float:
    """Exact if it reaches the threshold."""
    one, other = (one, other) if sets[1, one] < sets[1, other] else (other, one)
    small = values[sets[0, one] : sets[0, one] + sets[1, one]]
    large = values[sets[0, other] : sets[0, other] + sets[1, other]]
    least = least_shared(len(small), len(large), threshold, containment)
    common = count_common(small, large, least)
    return common / (len(small) if containment else len(small) + len(large) - common)


@step
def _doubled(links: NDArray[np.void]) -> NDArray[np.void]:
    longer = np.empty(2 * len(links), LINK)
    for at in range(len(links)):
        longer[at] = links[at]
    return longer


@kernel
def _choose(
    ranks: NDArray[np.int64],
    counts: NDArray[np.int64],
    links: NDArray[np.void],
    most: int,
    keepers: NDArray[np.int64],
    similarities: NDArray[np.float64],
) -> None:
    end = 0
    for text, rank in enumerate(ranks):
        start, end = end, end + counts[text]
        if keepers[rank] != UNDECIDED:
            continue
        keeper = rank if counts[text] < most else UNDECIDED
        for link in links[start:end]:
            if keepers[link["b"]] == UNDECIDED or keepers[link["b"]] == link["b"]:
                keeper, similarities[rank] = keepers[link["b"]], link["similarity"]
                break
        keepers[rank] = keeper
        if keeper == rank:
            similarities[rank] = 1.0
