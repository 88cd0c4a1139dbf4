"""Chains: anchors that advance together in both texts, as in the read mappers of genomics."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.words.anchors import Anchors
from dejatext.tasks.kernel import as_int, step
from dejatext.text.tokens import WHOLE, Words

CHAIN = np.dtype(
    [
        ("first", np.int32),  # its anchors lie among anchors[first : last + 1]
        ("last", np.int32),
        ("start", np.int32),  # the places of its outermost words
        ("end", np.int32),
        ("source_start", np.int32),
        ("source_end", np.int32),
        ("score", np.float32),
        ("cluster", np.int32),  # the chain that it was merged into, or its own number
    ]
)
Chains: TypeAlias = NDArray[np.void]

_MAX_STEP = 60 * WHOLE
_MAX_STEP_BACK = 30 * WHOLE
_MERGE_GAP = 80 * WHOLE
_LOOK_BACK = 250  # anchors or chains; bounds the work on repetitive text


@step
def chain_anchors(
    suspicious: Words, source: Words, anchors: Anchors, step_cost: float, min_score: float
) -> tuple[Chains, NDArray[np.int32]]:
    """The chains in order of their starts, and the number of each anchor's chain, or -1.

    A chain scores its anchors' weights, less `step_cost` for each word that a step advances in
    either text and for each word by which the two advances differ.
    """
    count = len(anchors)
    x, y = np.empty(count, np.int32), np.empty(count, np.int32)
    score = np.empty(count, np.float64)
    previous = np.empty(count, np.int32)
    for n in range(count):
        x[n], y[n] = suspicious[anchors[n]["i"]]["place"], source[anchors[n]["j"]]["place"]
        best, previous[n] = 0.0, -1
        for m in range(n - 1, max(-1, n - _LOOK_BACK), -1):
            dx, dy = x[n] - x[m], y[n] - y[m]
            if dx > _MAX_STEP:
                break
            if -_MAX_STEP_BACK <= dy <= _MAX_STEP and anchors[m]["i"] != anchors[n]["i"]:
                gain = score[m] - step_cost / WHOLE * (dx + abs(dy) + abs(dx - dy))
                if gain > best:
                    best, previous[n] = gain, m
        score[n] = best + anchors[n]["weight"]

    chain_of, worth = follow_steps(previous, score, min_score)
    chains = np.zeros(len(worth), CHAIN)
    for n in range(count):
        if chain_of[n] >= 0:
            chain = chains[chain_of[n]]
            if not chain["score"]:
                chain["first"], chain["start"], chain["score"] = n, x[n], worth[chain_of[n]]
                chain["source_start"] = chain["source_end"] = y[n]
                chain["cluster"] = chain_of[n]
            chain["last"], chain["end"] = n, x[n]
            chain["source_start"] = min(chain["source_start"], y[n])
            chain["source_end"] = max(chain["source_end"], y[n])
    return chains, chain_of


@step
def follow_steps(
    previous: NDArray[np.int32], score: NDArray[np.float64], min_score: float
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """Turn each item's best earlier one into chains: each item's chain or -1, and their worth.

    The steps make a forest. Where it forks, the branch that peaks highest goes on, and the other
    is a chain worth what it gains from there.
    """
    count = len(score)
    peak = np.empty(count, np.float64)
    heir = np.empty(count, np.int32)
    for n in range(count):
        peak[n], heir[n] = score[n], -1
    for n in range(count - 1, -1, -1):
        if previous[n] >= 0 and peak[n] > peak[previous[n]]:
            peak[previous[n]], heir[previous[n]] = peak[n], n

    chain_of, worth = np.empty(count, np.int32), np.empty(count, np.float64)
    found = 0
    for n in range(count):
        if previous[n] >= 0 and heir[previous[n]] == n:
            chain_of[n] = chain_of[previous[n]]
        else:
            worth[found] = peak[n] - (score[previous[n]] if previous[n] >= 0 else 0.0)
            chain_of[n] = found if worth[found] >= min_score else -1
            found += worth[found] >= min_score
    return chain_of, worth[:found]


@step
def _belong_together(early: np.void, late: np.void) -> bool:
    gap = late["start"] - early["end"]
    source_gap = max(
        late["source_start"] - early["source_end"], early["source_start"] - late["source_end"]
    )
    if max(gap, source_gap) <= _MERGE_GAP:
        return True
    # A long passage may hold a long rough stretch, if it is about as long in both texts.
    length = early["end"] - early["start"] + late["end"] - late["start"]
    advance = late["source_start"] - early["source_end"]
    return bool(max(gap, advance) <= length and gap <= 2 * advance and advance <= 2 * gap)


@step
def _root(chains: Chains, n: int) -> int:
    while chains[n]["cluster"] != n:
        n = int(chains[n]["cluster"])
    return n


@step
def merge_chains(
    chains: Chains, chain_of: NDArray[np.int32], min_score: float
) -> tuple[Chains, NDArray[np.int32]]:
    """Merge chains that are close in both texts: the clusters, and each anchor's `cluster`."""
    merged = np.empty(len(chains), CHAIN)
    for n in range(len(chains)):
        merged[n] = chains[n]
    changed = True
    while changed:  # A cluster that has grown may reach further.
        changed = False
        for n in range(len(merged)):
            late = merged[n]
            for m in range(n - 1, max(-1, n - _LOOK_BACK), -1):
                if late["cluster"] != n:
                    break
                early = merged[_root(merged, m)]
                if _belong_together(early, late):
                    late["cluster"] = early["cluster"]
                    early["last"] = max(early["last"], late["last"])
                    early["end"] = max(early["end"], late["end"])
                    early["source_start"] = min(early["source_start"], late["source_start"])
                    early["source_end"] = max(early["source_end"], late["source_end"])
                    early["score"] += late["score"]
                    changed = True

    cluster_of = np.empty(len(chain_of), np.int32)
    for n in range(len(chain_of)):
        cluster_of[n] = _root(merged, as_int(chain_of[n])) if chain_of[n] >= 0 else -1
    count = 0
    for n in range(len(merged)):
        if merged[n]["cluster"] == n and merged[n]["score"] >= min_score:
            merged[count] = merged[n]
            count += 1
    return merged[:count], cluster_of
