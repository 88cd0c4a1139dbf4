"""Where a rewrite begins and ends in both texts, and what speaks for it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.rewrites.comparison import Range
from dejatext.detect.rewrites.network import Network
from dejatext.detect.rewrites.regions import Compared
from dejatext.tasks.kernel import as_int, brief_kernel

# All in log odds; each pair is for our side and for the source, which may lose much to condensing.
_NEIGHBOUR = 0.7  # next to a sentence that is rewritten, the odds are better than anywhere
_LEAST, _MOST = (-4.0, -1.5), 4.0  # that one sentence can say
_DROP = 7.0, 12.0  # a stretch that speaks so much against it ends a passage
# What an edge gains at a paragraph break, if the passage has so many words, and what it costs to
# cross one. A short passage gains less, since it may well stand among the writer's own sentences.
_AT_BREAK, _LONG, _ACROSS_BREAK = 3.0, 100, 2.5
_PARAGRAPH, _CARRIED = 0.5, 2.5  # the mean that one needs, if another has so much more
_WEAK, _STRONG = 0.3, 8  # a hit is passed over if it has less of the best margin, and of nats
_MANY_BLOCKS = 2000  # a margin says no more in a larger corpus
_BARRED = -1000.0


class Extent(NamedTuple):
    ours: Range
    theirs: Range
    odds: NDArray[np.float64]
    """Those of each of our sentences."""
    measures: NDArray[np.float64]
    """For the model of passages: those of `Comparison.measure_passage`, and more."""


def find_extents(
    compared: Compared, barred: NDArray[np.bool_], sentence: Network
) -> Iterator[Extent]:
    """The best passage around each hit, the best hit first. Hits count in our side's sentences.

    No passage takes in a sentence that is `barred`.
    """
    comparison, _, hits, blocks = compared
    barred, whole = barred.copy(), (0, len(comparison.sides[1].spans))

    def best(side: int, others: Range, touching: Range) -> tuple[Range, NDArray[np.float64]]:
        odds = sentence(comparison.measure_sentences(side, others))
        worth = (odds + _NEIGHBOUR).clip(_LEAST[side], _MOST)
        worth[barred if side == 0 else slice(0)] = _BARRED
        own = comparison.sides[side]
        first, last = _best_range(worth, own.breaks, own.ranges, *touching, _DROP[side])
        return (first, last), odds[first:last].clip(-_MOST, _MOST)

    breaks = comparison.sides[0].breaks
    margins, tried = hits["votes"], set()
    order = np.argsort(-margins, kind="stable")
    for hit in hits[order[margins[order] >= min(_STRONG, _WEAK * margins.max())]]:
        if barred[hit["first"] : hit["last"]].mean() > 0.5:
            continue
        ours, _ = best(0, whole, (hit["first"], hit["last"]))
        if ours in tried:
            continue
        tried.add(ours)
        theirs, _ = best(1, ours, whole)
        ours, odds = best(0, theirs, ours)
        weak = _weak_paragraphs(odds, breaks[slice(*ours)])
        if (
            outer := np.logical_and.accumulate(weak) | np.logical_and.accumulate(weak[::-1])[::-1]
        ).any():
            barred[slice(*ours)] = outer
            ours, odds = best(0, theirs, (hit["first"], hit["last"]))
        if barred[slice(*ours)].any():
            continue
        theirs, their_odds = best(1, ours, theirs)
        barred[ours[0] : ours[1]] = True
        within = np.minimum(hits["last"], ours[1]) - np.maximum(hits["first"], ours[0])
        within = within / (hits["last"] - hits["first"])
        inner = hits[np.argmax(within * (hits["score"] - hits["background"]))]
        total, margin = inner["total"] + 10, inner["score"] - inner["background"]
        standing = inner["score"] / total, inner["background"] / total, np.sqrt(max(0, margin))
        more = *standing, math.log(10 + min(blocks, _MANY_BLOCKS)), odds.mean(), their_odds.mean()
        odds[_weak_paragraphs(odds, breaks[slice(*ours)])] = -_MOST  # Review judges these.
        yield Extent(ours, theirs, odds, np.append(comparison.measure_passage(ours, theirs), more))


def _weak_paragraphs(odds: NDArray[np.float64], breaks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each sentence of a passage, whether stronger paragraphs have carried its own along."""
    paragraphs = np.cumsum(breaks) - breaks[0]
    means = np.bincount(paragraphs, odds) / np.bincount(paragraphs)
    return np.asarray((means < min(_PARAGRAPH, means.max() - _CARRIED))[paragraphs])


@brief_kernel
def _best_range(
    odds: NDArray[np.float64],
    breaks: NDArray[np.bool_],
    ranges: NDArray[np.int64],
    low: int,
    high: int,
    drop: float,
) -> Range:
    """The range with the highest sum that overlaps [low, high)."""
    best, found = -np.inf, (low, high)
    for first in range(high):
        total = peak = 0.0
        words = 0
        for last in range(first, len(odds)):
            total += odds[last] - _ACROSS_BREAK * (last > first and breaks[last])
            peak = max(peak, total)
            if total < peak - drop:
                break
            words += (ranges[last, 1] - ranges[last, 0]) * (odds[last] > 0)
            edges = (as_int(breaks[first]) + breaks[last + 1]) * _AT_BREAK * min(1, words / _LONG)
            if last >= low and total + edges > best:
                best, found = total + edges, (first, last + 1)
    return found
