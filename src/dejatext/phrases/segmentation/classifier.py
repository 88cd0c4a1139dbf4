"""The default method: a chain of break decisions, scored by a small network.

It is a conditional random field. Each gap has four scores, one for each combination of "the gap
before is a break" and "this one is", and a segmentation scores the sum of those that it takes.
"""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from dejatext.phrases.segmentation.evidence import Breaks, QueryCounts
from dejatext.phrases.segmentation.features import gap_features
from dejatext.phrases.segmentation.lexicon import word_keys
from dejatext.store.arrays import load_arrays, save_arrays

MODEL = Path(__file__).with_name("classifier.npz")
_KIND, _VERSION = "query segmenter", 1


@dataclass(frozen=True, slots=True)
class Classifier:
    hidden: NDArray[np.float32]
    hidden_bias: NDArray[np.float32]
    output: NDArray[np.float32]
    output_bias: NDArray[np.float32]
    keys: NDArray[np.uint32]
    """The words that have weights of their own, in ascending order."""
    leanings: NDArray[np.float32]
    """What each of them adds to a break after it, and to one before it."""

    def breaks(self, evidence: QueryCounts) -> Breaks:
        with threadpool_limits(1, "blas"):  # The matrices are small; threads would only wait.
            units = np.maximum(gap_features(evidence) @ self.hidden + self.hidden_bias, 0)
            scores = units @ self.output + self.output_bias
        keys = word_keys(evidence.words)
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        leanings = self.leanings[rows] * (self.keys[rows] == keys)[:, None]
        scores[:, 1::2] += (leanings[:, 0] + np.roll(leanings[:, 1], -1))[:, None]
        gaps = scores.tolist()
        chains = (best_chain(gaps[start : end - 1]) for start, end in evidence.queries())
        return np.array([each for chain in chains for each in (*chain, True)], np.bool_)

    def save(self, path: Path, credit: str) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        save_arrays(path, _KIND, _VERSION, {"credit": credit}, arrays)


@cache
def shipped_classifier() -> Classifier:
    return load_arrays(MODEL, _KIND, _VERSION, lambda _, arrays: Classifier(**arrays))


def best_chain(gaps: list[list[float]]) -> list[bool]:
    """Viterbi's algorithm. A gap's scores are indexed by 2 * (break before) + (break here)."""
    joined, broken = -np.inf, 0.0
    came_from = []
    for join_join, join_break, break_join, break_break in gaps:
        to_join = (joined + join_join, broken + break_join)
        to_break = (joined + join_break, broken + break_break)
        came_from.append((to_join[1] >= to_join[0], to_break[1] >= to_break[0]))
        joined, broken = max(to_join), max(to_break)
    state = broken >= joined
    chain = []
    for sources in reversed(came_from):
        chain.append(state)
        state = sources[state]
    return chain[::-1]
