"""Windows: the vectors of a few sentences together, by which texts find each other by meaning."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dejatext.similarity.embedding import Embedding, unit_rows
from dejatext.similarity.sentences import Sentences, read_sentences
from dejatext.similarity.token_table import SCALE
from dejatext.tasks.failures import Failure, attempt

FAILED = "qaa"
"""Stands for the language of a text that caused an error. ISO 639 keeps it for private use."""

_WINDOW = 55  # tokens: one sentence alone is too easily mistaken for another
MAX_WINDOW = 15
"""In sentences."""
_FEW = 3  # sentences in a language of their own are more likely names, or a mistake in telling it


@dataclass(frozen=True, slots=True)
class Windows:
    """Parallel arrays, with a row for each usable sentence and those that follow it."""

    rows: NDArray[np.int64]
    lengths: NDArray[np.int64]
    languages: NDArray[np.str_]
    vectors: NDArray[np.int8]


@dataclass(frozen=True, slots=True)
class Meaning:
    """What the meaning pass keeps of a text."""

    sentences: Sentences
    windows: Windows
    uncovered: list[str]
    """Its languages that the model does not cover, or `FAILED`."""


def read_meaning(text: str, embedding: Embedding) -> Meaning:
    """A text that causes an error has no sentences, and can still be compared by its words."""
    meaning = attempt(_read_meaning, text, embedding)
    if isinstance(meaning, Failure):
        return replace(_read_meaning("", embedding), uncovered=[FAILED])
    return meaning


def _read_meaning(text: str, embedding: Embedding) -> Meaning:
    sentences = read_sentences(text, embedding)
    uncovered = _find_uncovered(sentences.languages, embedding)
    return Meaning(sentences, _make_windows(sentences, embedding), uncovered)


def _find_uncovered(languages: NDArray[np.str_], embedding: Embedding) -> list[str]:
    """Of the languages of a text's sentences, those that matter and that the model lacks."""
    enough = max(min(_FEW, len(languages) / 2), len(languages) / 20)
    return [
        language
        for language, count in Counter(languages.tolist()).items()
        if language and language not in embedding.languages and count >= enough
    ]


def shrink(sums: NDArray[np.float32]) -> NDArray[np.int8]:
    """Unit vectors in a byte for each component."""
    return (unit_rows(sums) * SCALE).round().clip(-127, 127).astype(np.int8)


def add_windows(
    sums: NDArray[np.float32], rows: NDArray[np.int64], lengths: NDArray[np.int64]
) -> NDArray[np.float32]:
    """From the vectors of sentences, those of the windows that begin in these rows."""
    vectors = sums[rows]
    for step in range(1, int(lengths.max(initial=0))):
        longer = np.flatnonzero(lengths > step)
        vectors[longer] += sums[rows[longer] + step]
    return vectors


def _make_windows(sentences: Sentences, embedding: Embedding) -> Windows:
    sums = sentences.sums(embedding)
    rows = np.flatnonzero(sentences.usable)
    ends = sentences.bounds.searchsorted(sentences.bounds[rows] + _WINDOW).clip(0, len(sentences))
    lengths = np.minimum(ends - rows, MAX_WINDOW)
    languages = sentences.languages[rows]
    kinds, counts = np.unique(languages, return_counts=True)
    for rare in kinds[(counts < max(_FEW, len(rows) / 100)) | (kinds == "")]:
        languages[languages == rare] = kinds[counts.argmax()]
    return Windows(rows, lengths, languages, shrink(add_windows(sums, rows, lengths)))
