"""Windows: the vectors of a few sentences together, by which translations are found."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.similarity.embedding import normalise
from dejatext.similarity.sentences import Embedded
from dejatext.similarity.token_table import DIMENSIONS, SCALE
from dejatext.tasks.kernel import kernel

_WINDOW = 55  # tokens: one sentence alone is too easily mistaken for another
MAX_WINDOW = 15
"""In sentences."""


class Windows(NamedTuple):
    """Parallel arrays, with a row for each usable sentence and those that follow it."""

    rows: NDArray[np.int64]
    lengths: NDArray[np.int64]
    languages: NDArray[np.uint16]
    vectors: NDArray[np.int8]


def make_windows(sentences: Embedded) -> Windows:
    rows = np.flatnonzero(sentences.usable)
    ends = sentences.bounds.searchsorted(sentences.bounds[rows] + _WINDOW).clip(0, len(sentences))
    lengths = np.minimum(ends - rows, MAX_WINDOW)
    languages = settle_languages(sentences.languages[rows])
    return Windows(rows, lengths, languages, add_windows(sentences.sums, rows, lengths))


def settle_languages(languages: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """A sentence alone in its language is more likely a name, or a mistake in telling it."""
    if (languages == languages[:1]).all():
        return languages
    kinds, counts = np.unique(languages[languages > 0], return_counts=True)
    padded = np.pad(languages, 2)
    beside = [languages == padded[at : at + len(languages)] for at in (0, 1, 3, 4)]
    return np.where(np.any(beside, axis=0) & (languages > 0), languages, kinds[counts.argmax()])


@kernel
def add_windows(
    sums: NDArray[np.float32], rows: NDArray[np.int64], lengths: NDArray[np.int64]
) -> NDArray[np.int8]:
    """From the vectors of sentences, the unit vectors of the windows that begin in these rows."""
    vectors = np.empty((len(rows), DIMENSIONS), np.int8)
    total = np.empty((1, DIMENSIONS), np.float32)
    for window, first in enumerate(rows):
        total[:] = 0
        for row in range(first, first + lengths[window]):
            for axis in range(DIMENSIONS):
                total[0, axis] += sums[row, axis]
        normalise(total)
        for axis in range(DIMENSIONS):
            vectors[window, axis] = np.rint(min(max(total[0, axis] * np.float32(SCALE), -127), 127))
    return vectors
