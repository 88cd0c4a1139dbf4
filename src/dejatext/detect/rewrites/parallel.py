"""The pair HMM: how likely it is that two texts say like things in the same order.

A thorough rewrite keeps hardly a word, and each word that it puts in is only a little like the one
that it replaces. But hundreds of such words stand in the same order, as those of two honest texts
on one subject do not. The forward algorithm sums the odds of all local alignments (Durbin, Eddy,
Krogh and Mitchison 1998), and with the backward pass tells which terms answer to which.
"""

import math

import numpy as np
from numpy.typing import NDArray

from dejatext.tasks.kernel import step

SAME = 1.0
"""Stands for the cosine of two words with one stem. No other pair has so much."""

# How much likelier a pair is for each hundredth of its cosine, up to that of good synonyms.
_ODDS = np.exp(16 * np.arange(101).clip(3, 40) / 100).astype(np.float32)
_ODDS[-1] = 60
_PAIRED, _SKIPPED = 0.3, 0.345  # the chances of a step: to a pair, and over a term of one side
_LARGE = 1e100


@step
def weigh_pairs(cosines: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each two terms' odds, which average 1 for each term: the subject alone then says nothing.

    Nor does a word that goes on with a copied phrase, since two may quote one line.
    """
    height, width = cosines.shape
    odds, columns = np.empty((height, width), np.float32), np.zeros(width, np.float32)
    for i in range(height):
        total = np.float32(0)
        for j in range(width):
            odds[i, j] = _ODDS[np.uint8(max(cosines[i, j], 0) * 100)]
            total += odds[i, j]
        for j in range(width):
            odds[i, j] *= width / total
            columns[j] += odds[i, j]
    for i in range(height):
        for j in range(width):
            odds[i, j] *= np.float32(height) / columns[j]
        for j in range(1, width if i else 0):
            if cosines[i, j] == SAME and cosines[i - 1, j - 1] == SAME:
                odds[i, j] = 1
    return odds


@step
def forward(odds: NDArray[np.float32]) -> tuple[NDArray[np.float64], NDArray[np.float64], float]:
    """The odds of the alignments that end in each pair, the log of each row's unit, and the log
    odds of all."""
    height, width = odds.shape
    ending, units = np.empty((height, width)), np.empty(height)
    reaching, one, total = np.zeros(width + 1), 1.0, 1.0
    unit = 0.0
    for i in range(height):
        units[i] = unit
        for j in range(width):
            ending[i, j] = _PAIRED * odds[i, j] * (reaching[j] + one)
        for j in range(width):
            reaching[j + 1] = ending[i, j] + _SKIPPED * reaching[j + 1]
        for j in range(width):
            total += ending[i, j]
            reaching[j + 1] += _SKIPPED * reaching[j]
        if total > _LARGE:
            for j in range(width + 1):
                reaching[j] /= _LARGE
            one, total, unit = one / _LARGE, total / _LARGE, unit + math.log(_LARGE)
    return ending, units, unit + math.log(total)


@step
def find_partners(odds: NDArray[np.float32], least: float) -> NDArray[np.float32]:
    """For each two terms, the chance that they are paired.

    Empty unless the log odds of the average alignment that ends in a pair reach `least`.
    """
    ending, units, total = forward(odds)
    height, width = odds.shape
    if total - math.log(odds.size + 1) < least:
        return odds[:0]
    chances = np.empty((height, width), np.float32)
    for i in range(height):
        for j in range(width):
            chances[height - 1 - i, width - 1 - j] = odds[i, j]
    opening, back_units, _ = forward(chances)
    for i in range(height):
        unit = math.exp(min(700, units[i] + back_units[height - 1 - i] - total)) / _PAIRED
        for j in range(width):
            chances[i, j] = (
                ending[i, j] * opening[height - 1 - i, width - 1 - j] * unit / odds[i, j]
            )
    return chances
