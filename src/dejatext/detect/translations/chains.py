"""Chains of sentence pairs that advance together in both texts."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.translations import tuning
from dejatext.detect.translations.pairs import pair_sentences
from dejatext.detect.words.chains import follow_steps
from dejatext.detect.words.tuning import HABIT
from dejatext.similarity.embedding import Embedding, unit_rows
from dejatext.similarity.sentences import Embedded
from dejatext.tasks.kernel import brief_kernel

PAIR = np.dtype(
    [
        ("row", np.int64),  # our sentence
        ("column", np.int64),  # their sentence
        ("odds", np.float64),
        ("cosine", np.float32),
        ("foreign", np.bool_),
    ],
    align=True,
)

_CHANCE, _PROMISE = 0.2, 0.053  # a cosine, and how much above it each nat of evidence takes
_LEAST_ODDS = -1.5
_JUST_ENOUGH = 0.1  # to be taken into a chain, adding nothing to its evidence
_MIN_CHAIN = 1.0
_SMALL_SEARCH = 1e5  # two texts of some hundred words
# In tokens: what a step may pass over in our text, and in theirs, and what each costs.
_MAX_SKIP, _MAX_SOURCE_SKIP, _SKIP_COST = 25, 90, 0.05
_TURN_COST = 1.5  # of a step back in the source
_PARAGRAPH_COST = 1.0  # of a step into our next paragraph, which may be the writer's own
_COPY = 0.9  # the cosine of sentences that are all but equal
_LOOK_BACK = 40  # pairs
# A rough stretch is bridged if it is this short, or this small a part of the passage, and if
# the source has about as much there, and much the same.
_BRIDGE, _BRIDGE_SHARE, _BRIDGE_COSINE = 45, 0.4, 0.3
_SLIP_SHARE = 0.05


@dataclass(frozen=True, slots=True)
class Chain:
    pairs: NDArray[np.void]
    """`PAIR` records, in order of their rows."""
    evidence: float

    @property
    def is_translated(self) -> bool:
        return bool(self.pairs["foreign"].mean() > 0.5)


def chain_sentences(
    ours: Embedded, theirs: Embedded, embedding: Embedding, search_size: int
) -> list[Chain]:
    """The translations that chance does not explain. `search_size` is as for aligning by words."""
    if not (ours.usable.any() and theirs.usable.any()):
        return []
    more = tuning.PER_SEARCH_SIZE * math.log(max(1.0, search_size / _SMALL_SEARCH))
    cosines = unit_rows(ours.sums) @ unit_rows(theirs.sums).T
    if _promise(cosines) < _PROMISE * more:
        return []
    seen = pair_sentences(ours, theirs, cosines, embedding)
    pairs = np.empty(len(seen.rows), PAIR)
    pairs["row"], pairs["column"] = seen.rows, seen.columns
    pairs["cosine"], pairs["foreign"] = seen.cosines, seen.foreign
    odds = seen.features @ tuning.WEIGHTS + tuning.BONUS
    # Paragraphs are mostly taken whole, and their first and last sentences often say little.
    cells, diagonal = seen.rows * (len(theirs) + 1) + seen.columns, len(theirs) + 2
    opens, closes = (ours.breaks[seen.rows + n] & theirs.breaks[seen.columns + n] for n in (0, 1))
    edge = opens & ~ours.breaks[seen.rows + 1] & np.isin(cells + diagonal, cells[odds > 0])
    edge |= closes & ~ours.breaks[seen.rows] & np.isin(cells - diagonal, cells[odds > 0])
    odds[edge & (odds > -tuning.PARAGRAPH_BONUS) & (odds < _JUST_ENOUGH)] = _JUST_ENOUGH
    lengths = np.minimum(np.diff(ours.bounds)[seen.rows], np.diff(theirs.bounds)[seen.columns])
    pairs["odds"] = np.minimum(odds, tuning.PER_TOKEN * lengths)
    pairs = pairs[odds >= _LEAST_ODDS]

    chain_of, worth = _chain(pairs, ours.bounds, theirs.bounds, np.cumsum(ours.breaks))
    chains = [Chain(pairs[chain_of == n], evidence) for n, evidence in enumerate(worth.tolist())]
    chains = [chain for chain in _bridge(chains, ours, theirs) if chain.is_translated]
    needed = tuning.EVIDENCE + more
    if sum(chain.evidence >= needed for chain in chains) >= HABIT:
        needed *= tuning.HABIT_DISCOUNT
    return [chain for chain in chains if chain.evidence >= needed]


@brief_kernel
def _promise(cosines: NDArray[np.float32]) -> float:
    """How near the best three pairs in a row are. Most regions are not worth a closer look."""
    (height, width), best = cosines.shape, 0.0
    for row in range(height):
        for column in range(width):
            total = 0.0
            for step in range(min(3, height - row, width - column)):
                total += max(0.0, cosines[row + step, column + step] - _CHANCE)
            best = max(best, total)
    return best


@brief_kernel
def _chain(
    pairs: NDArray[np.void],
    ours: NDArray[np.int64],
    theirs: NDArray[np.int64],
    paragraphs: NDArray[np.int64],
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """A sentence that was split or joined stands in two pairs, of which the second counts less."""
    score = np.empty(len(pairs), np.float64)
    previous = np.empty(len(pairs), np.int32)
    for n in range(len(pairs)):
        i, j, odds = pairs[n]["row"], pairs[n]["column"], pairs[n]["odds"]
        score[n], previous[n] = odds, -1
        for m in range(n - 1, max(-1, n - _LOOK_BACK), -1):
            h, k = pairs[m]["row"], pairs[m]["column"]
            skip = max(0, ours[i] - ours[h + 1])
            source_skip = max(0, theirs[j] - theirs[k + 1], theirs[k] - theirs[j + 1])
            if skip > _MAX_SKIP:
                break
            # One wrong guess of a language breaks no chain, but a copy is no part of a translation.
            copied = max(pairs[m]["cosine"], pairs[n]["cosine"]) > _COPY
            mixed = copied and pairs[m]["foreign"] != pairs[n]["foreign"]
            if source_skip <= _MAX_SOURCE_SKIP and not mixed:
                gain = odds / 2 - 0.3 if h == i or k == j else odds
                gain -= _SKIP_COST * (skip + source_skip) + _TURN_COST * (j < k)
                gain -= _PARAGRAPH_COST * (paragraphs[h] != paragraphs[i])
                if score[m] + gain > score[n]:
                    score[n], previous[n] = score[m] + gain, m
    return follow_steps(previous, score, _MIN_CHAIN)


def _bridge(chains: list[Chain], ours: Embedded, theirs: Embedded) -> list[Chain]:
    """Join chains across rough stretches, but not across a paragraph of the writer's own."""

    def follows(early: Chain, late: Chain) -> bool:
        rows = int(early.pairs["row"][-1]) + 1, int(late.pairs["row"][0])
        columns = int(early.pairs["column"][-1]) + 1, int(late.pairs["column"][0])
        gap = ours.bounds[rows[1]] - ours.bounds[rows[0]]
        source_gap = theirs.bounds[columns[1]] - theirs.bounds[columns[0]]
        length = ours.bounds[late.pairs["row"][-1] + 1] - ours.bounds[early.pairs["row"][0]]
        longest = max(_BRIDGE, _BRIDGE_SHARE * length)
        if gap < -_BRIDGE or gap > longest or abs(gap - source_gap) > _BRIDGE + gap / 2:
            return False
        if early.is_translated != late.is_translated:
            return False
        if gap <= _MAX_SKIP:
            return True
        # Sentences that are cut differently put the two gaps out by one, which a long passage can
        # bear. A paragraph that the source has little room for is the writer's own all the same.
        inserted = ours.breaks[list(rows)].all() and 3 * source_gap < gap
        if gap <= _SLIP_SHARE * length and abs(gap - source_gap) <= _BRIDGE and not inserted:
            return True
        if source_gap <= 0:
            return False
        sides = ours.sums[slice(*rows)], theirs.sums[slice(*columns)]
        one, other = unit_rows(np.array([side.sum(axis=0) for side in sides]))
        # An own paragraph would hardly be a speck in a long passage and as long as the source's.
        speck = 10 * gap <= length and abs(gap - source_gap) <= 10 + gap / 3
        needed = 0 if speck or not (one.any() and other.any()) else _BRIDGE_COSINE
        return bool(one @ other >= needed)

    while True:
        joined: list[Chain] = []
        for chain in chains:
            recent = range(len(joined) - 1, max(-1, len(joined) - _LOOK_BACK), -1)
            n = next((n for n in recent if follows(joined[n], chain)), None)
            if n is None:
                joined.append(chain)
            else:
                pairs = np.concatenate([joined[n].pairs, chain.pairs])
                pairs = pairs[np.argsort(pairs["row"], kind="stable")]
                joined[n] = Chain(pairs, joined[n].evidence + chain.evidence - _MIN_CHAIN)
        if len(joined) == len(chains):
            return joined
        chains = joined
