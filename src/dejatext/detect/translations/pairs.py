"""Sentence pairs: which of two texts' sentences may say the same, and how likely that is."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dejatext.similarity.embedding import Embedding
from dejatext.similarity.likeness import compare_tokens, novelty
from dejatext.similarity.sentences import Embedded

_NEAREST = 2  # for each sentence
_MIN_COSINE = 0.27
_BACKGROUND = 4  # the next nearest sentences, against which a pair must stand out
_USUAL_BACKGROUND = 0.25  # stands in for those that a short text lacks


@dataclass(frozen=True, slots=True)
class Pairs:
    """Parallel arrays, in order of `rows` and then `columns`."""

    rows: NDArray[np.int64]
    """Our sentence."""
    columns: NDArray[np.int64]
    """Their sentence."""
    cosines: NDArray[np.float32]
    foreign: NDArray[np.bool_]
    """Whether the two are in different languages."""
    features: NDArray[np.float64]


def pair_sentences(
    ours: Embedded, theirs: Embedded, cosines: NDArray[np.float32], embedding: Embedding
) -> Pairs:
    """Look closely at each sentence's nearest, and at the pairs just before and after those."""
    row_best, row_background = _ranked(cosines)
    column_best, column_background = _ranked(cosines.T)
    near = cosines >= np.maximum(np.maximum(row_best[:, None], column_best), _MIN_COSINE)
    near |= (cosines >= _MIN_COSINE) & (cosines >= cosines.max(axis=1, keepdims=True))
    wanted = near
    for _ in range(2):
        wanted[1:, 1:] |= wanted[:-1, :-1] & (cosines[1:, 1:] > 0.1)
        wanted[:-1, :-1] |= wanted[1:, 1:] & (cosines[:-1, :-1] > 0.1)
    rows, columns = map(np.ascontiguousarray, np.nonzero(wanted))

    mass, their_mass, found, their_found, novel, same, forward, backward = compare_tokens(
        embedding.table,
        *(ours.tokens, ours.bounds, novelty(ours.tokens, len(ours))),
        *(theirs.tokens, theirs.bounds, novelty(theirs.tokens, len(theirs))),
        rows,
        columns,
    ).T
    mass, their_mass = mass + 0.5, their_mass + 0.5
    shares = found / mass, their_found / their_mass
    size = np.sqrt(mass * their_mass)
    cosine = cosines[rows, columns]
    features = np.column_stack(
        [
            np.ones(len(rows)),
            cosine,
            row_background[rows] + column_background[columns],
            np.minimum(*shares),
            np.maximum(*shares),
            np.abs(np.log(mass / their_mass)),
            np.sqrt(size),
            novel / np.sqrt(size),
            same / np.sqrt(size),
            forward / np.sqrt(size),
            backward / np.sqrt(size),
        ]
    )
    languages = ours.languages[rows], theirs.languages[columns]
    foreign = (languages[0] != languages[1]) & (languages[0] > 0) & (languages[1] > 0)
    return Pairs(rows, columns, cosine, foreign, features)


def _ranked(cosines: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """For each row, the least cosine of its nearest, and the mean of those after the best."""
    count = _BACKGROUND + 1
    best = np.sort(cosines, axis=1)[:, : -count - 1 : -1]
    padding = np.full((len(best), count - best.shape[1]), _USUAL_BACKGROUND, np.float32)
    return best[:, :_NEAREST].min(axis=1), np.hstack([best[:, 1:], padding]).mean(axis=1)
