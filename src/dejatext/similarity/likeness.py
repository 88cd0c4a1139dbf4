"""The second look: how alike two sentences are, token by token.

Sums of vectors make any two sentences on one subject look alike. Here each token looks for its
own counterpart, as in BERTScore (Zhang et al. 2020) but with static vectors.
"""

import numpy as np
from numpy.typing import NDArray

from dejatext.similarity.token_table import DIMENSIONS, SCALE
from dejatext.tasks.kernel import as_int, kernel, step

MEASURES = 8
"""The columns of `compare_tokens`."""

_MIN_WEIGHT = 0.08
_COUNTERPART = 0.3  # the least cosine of tokens that translate or reword each other
_UNRELATED, _SYNONYM = 0.1, 0.35  # a token that is nearer still says no more about the order
_PRIOR_SENTENCES = 12


@step
def _cosine(one: NDArray[np.int8], other: NDArray[np.int8]) -> float:
    total = np.int32(0)
    for axis in range(DIMENSIONS):
        total = np.int32(total + np.int32(np.int16(one[axis]) * np.int16(other[axis])))
    return float(total) / SCALE**2


@step
def _best_path(worth: NDArray[np.float32], way: int) -> float:
    """The most that cells can add up to if each lies in a further row and column than the last."""
    best = np.zeros(worth.shape[1] + 1, np.float32)
    for row in range(len(worth)):
        cells = worth[row if way > 0 else len(worth) - 1 - row]
        diagonal = np.float32(0)
        for column in range(len(cells)):
            through = diagonal + cells[column]
            diagonal = best[column + 1]
            best[column + 1] = max(through, diagonal, best[column])
    return float(best[-1]) / (_SYNONYM - _UNRELATED)


@kernel
def compare_tokens(
    table: NDArray[np.void],
    ours: NDArray[np.int32],
    our_bounds: NDArray[np.int64],
    our_novelty: NDArray[np.float32],
    theirs: NDArray[np.int32],
    their_bounds: NDArray[np.int64],
    their_novelty: NDArray[np.float32],
    rows: NDArray[np.int64],
    columns: NDArray[np.int64],
) -> NDArray[np.float64]:
    """For each pair of our sentence in `rows` and theirs in `columns`:

    0, 1. the weight of each side's tokens;
    2, 3. how much of that the other side accounts for;
    4.    the weight of the tokens with counterparts, counting less those that the texts repeat;
    5.    the same, of tokens that are identical;
    6, 7. the worth of the best pairing that keeps the order of tokens, and that reverses it.
    """
    measures = np.zeros((len(rows), MEASURES), np.float64)
    for pair in range(len(rows)):
        start, their_start = our_bounds[rows[pair]], their_bounds[columns[pair]]
        a = ours[start : our_bounds[rows[pair] + 1]]
        b = theirs[their_start : their_bounds[columns[pair] + 1]]
        best_a, best_b = np.zeros(len(a), np.float64), np.zeros(len(b), np.float64)
        partner_a, partner_b = np.zeros(len(a), np.int64), np.zeros(len(b), np.int64)
        worth = np.zeros((len(a), len(b)), np.float32)
        for i in range(len(a)):
            if table[a[i]]["weight"] >= _MIN_WEIGHT:
                for j in range(len(b)):
                    if table[b[j]]["weight"] >= _MIN_WEIGHT:
                        cosine = _cosine(table[a[i]]["vector"], table[b[j]]["vector"])
                        weight = min(table[a[i]]["weight"], table[b[j]]["weight"])
                        weight *= min(our_novelty[start + i], their_novelty[their_start + j])
                        worth[i, j] = weight * max(0.0, min(cosine, _SYNONYM) - _UNRELATED)
                        if cosine > best_a[i]:
                            best_a[i], partner_a[i] = cosine, j
                        if cosine > best_b[j]:
                            best_b[j], partner_b[j] = cosine, i

        out = measures[pair]
        out[6], out[7] = _best_path(worth, 1), _best_path(worth, -1)
        for j in range(len(b)):
            if best_b[j]:
                out[1] += table[b[j]]["weight"]
                out[3] += table[b[j]]["weight"] * best_b[j]
        for i in range(len(a)):
            if not best_a[i]:
                continue
            weight, j = table[a[i]]["weight"], as_int(partner_a[i])
            out[0] += weight
            out[2] += weight * best_a[i]
            if best_a[i] >= _COUNTERPART and partner_b[j] == i:
                novel = weight * min(our_novelty[start + i], their_novelty[their_start + j])
                out[4] += novel
                out[5] += novel * (a[i] == b[j])
    return measures


def novelty(tokens: NDArray[np.int32], sentences: int) -> NDArray[np.float32]:
    """1 for a token that a text uses once, and less the more of its sentences would have it."""
    _, which, counts = np.unique(tokens, return_inverse=True, return_counts=True)
    shares = (counts - 1) / (sentences + _PRIOR_SENTENCES)
    return np.asarray((1 / (1 + 12 * shares))[which], np.float32)
