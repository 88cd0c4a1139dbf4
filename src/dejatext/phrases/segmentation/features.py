"""What the classifier knows of each gap between two words.

Counts enter as shares of the corpus, beside the corpus's size, so any store will do.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dejatext.phrases.segmentation.evidence import LONGEST, QueryCounts
from dejatext.phrases.segmentation.lexicon import CLASSES, describe, shares

_WEB = 1e12
_LEAST_ON_THE_WEB = 20  # half of the lowest count that Web 1T keeps


def gap_features(evidence: QueryCounts) -> NDArray[np.float32]:
    """A row for the gap after each word. That of a query's last word means nothing."""
    return np.array(list(_columns(evidence)), np.float32).T


def _shifted(
    before: NDArray[np.int64], after: NDArray[np.int64], values: NDArray[Any], offset: int
) -> NDArray[Any]:
    """The values of the word so far from the gap's left one, or 0 outside the query."""
    if not offset:
        return values
    inside = after >= offset if offset > 0 else before >= -offset
    return np.asarray(np.roll(values, -offset) * inside)


def _columns(evidence: QueryCounts) -> Iterator[NDArray[Any]]:
    before, after = evidence.before(), evidence.after()

    at = partial(_shifted, before, after)
    everywhere = np.ones(len(before))
    yield everywhere * np.log10(min(evidence.size, _WEB) / _WEB)
    yield everywhere * (evidence.titles is None)
    yield everywhere * (evidence.longest < 3)
    yield from (side == n for side in (before, after - 1) for n in range(3))
    yield np.log(np.minimum(before + after + 1, 10))

    entries = describe(evidence.words)
    word = np.log10(shares(evidence, entries))
    letters = np.array([min(len(each) or 1, 12) for each in evidence.words])
    plural = np.array([each.endswith("s") for each in evidence.words])
    owner = np.array([each.endswith(("'s", "s'")) for each in evidence.words])
    marked = np.array([not each.isalnum() for each in evidence.words])
    for trait in (
        word + 8,
        np.log(letters),
        letters <= 2,
        plural,
        owner,
        marked,
        entries["capital"] == 0,
        *(entries["tag"] == n for n in range(len(CLASSES) + 1)),
    ):
        yield from (at(trait, offset) for offset in (-1, 0, 1, 2))

    floor = max(0.3, _LEAST_ON_THE_WEB * evidence.size / _WEB)
    seen = evidence.counts > 0
    run = np.log10(np.maximum(evidence.counts, floor) / evidence.size)
    run[1] = word
    for length in range(2, LONGEST + 1):
        # Pointwise mutual information, at the place where the run comes apart most easily.
        apart = [run[cut] + np.roll(run[length - cut], -cut) for cut in range(1, length)]
        bond = (run[length] - np.max(apart, axis=0)) * seen[length]
        traits = [seen[length], (run[length] + 11) * seen[length], bond]
        if length <= 3:
            # How surely the run's start predicts its last word, and its end the first.
            traits += [(run[length] - np.roll(run[length - 1], -n)) * seen[length] for n in (0, 1)]
            offsets = range(-length, 3) if length == 2 else range(-2, 2)
            yield from (at(trait, offset) for trait in traits for offset in offsets)
        else:
            for trait in traits:
                yield np.max([at(trait, -n) for n in range(length - 1)], axis=0)
                yield from (at(trait, 1 - length), at(trait, 1))
        if length == 2:
            for rival in (-1, 1):
                there = at(after > 0, rival)
                for trait in (bond, traits[1]):
                    yield np.tanh(trait - at(trait, rival)) * there
    yield from _title_columns(evidence, at)


def _title_columns(
    evidence: QueryCounts, at: Callable[[NDArray[Any], int], NDArray[Any]]
) -> Iterator[NDArray[Any]]:
    titles = evidence.titles
    if titles is None:
        titles = np.zeros((LONGEST + 1, len(evidence.words)), np.bool_)
    across, ending, starting = np.zeros((3, len(evidence.words)))
    for length in range(2, len(titles)):
        for start in np.flatnonzero(titles[length]).tolist():
            across[start : start + length - 1] = length
            starting[start] = ending[start + length - 1] = length
    yield from (at(titles[2], offset) for offset in range(-2, 3))
    for least in (2, 3, 4):
        yield from (at(across >= least, offset) for offset in (-1, 0, 1))
        yield from (ending >= least, at(starting >= least, 1))
    yield (across > 0) & (across > np.maximum(ending, at(starting, 1)))
