"""One side of a comparison: some sentences of a text, with their terms and the vectors of those."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.rewrites.search import TermSearch
from dejatext.similarity.embedding import Embedding, add_vectors, normalise
from dejatext.similarity.sentences import Sentences
from dejatext.tasks.kernel import brief_kernel
from dejatext.text.rarity import COMMON
from dejatext.text.tokens import Words

_TERM = np.dtype(
    [
        ("word", np.int32),
        ("sentence", np.int32),
        ("stem", np.uint32),
        ("weight", np.float32),  # less, the more of the corpus and of this side has it
    ],
    align=True,
)


class Side(NamedTuple):
    """Its sentences, words and terms are numbered from 0. Offsets count in the whole text."""

    spans: NDArray[np.int64]
    breaks: NDArray[np.bool_]
    words: Words
    ranges: NDArray[np.int64]
    """The words of each sentence."""
    terms: NDArray[np.void]
    """Its uncommon words."""
    firsts: NDArray[np.int64]
    """Each sentence's first term, and the end of the last."""
    vectors: NDArray[np.float32]
    """Of the terms, at unit length."""
    sums: NDArray[np.float32]
    """Of the sentences."""


def read_side(
    sentences: Sentences, rows: slice, words: Words, search: TermSearch, embedding: Embedding
) -> Side:
    """`words` are those of the `rows`."""
    spans = np.ascontiguousarray(sentences.spans[rows])
    offset = int(spans[0, 0])
    text = sentences.text[offset : spans[-1, 1]]
    ranges, terms, firsts, places = _list_terms(words, search.weigh(words), spans, offset)
    vectors = add_vectors(embedding.table, *embedding.tokenise_spans(text, places))
    breaks = sentences.breaks[rows.start : rows.stop + 1].copy()
    return Side(spans, breaks, words, ranges, terms, firsts, vectors, _add_up(vectors, firsts))


@brief_kernel
def _list_terms(
    words: Words,
    weights: NDArray[np.float32],
    spans: NDArray[np.int64],
    offset: int,
) -> tuple[NDArray[np.int64], NDArray[np.void], NDArray[np.int64], NDArray[np.int64]]:
    """The ranges, terms and firsts of a side, and where in its text each term is."""
    ranges, firsts = np.empty((len(spans), 2), np.int64), np.empty(len(spans) + 1, np.int64)
    terms, places = np.empty(len(words), _TERM), np.empty((len(words), 2), np.int64)
    stems = np.empty(len(words), np.uint32)
    at = count = 0
    for row in range(len(spans)):
        while at < len(words) and words[at]["start"] < spans[row, 0]:
            at += 1
        ranges[row, 0], firsts[row] = at, count
        while at < len(words) and words[at]["start"] < spans[row, 1]:
            word, term = words[at], terms[count]
            if word["rarity"] >= COMMON:
                term["word"], term["sentence"], term["weight"] = at, row, weights[at]
                term["stem"] = stems[count] = word["stem"]
                places[count, 0] = word["start"] - offset
                places[count, 1] = min(word["end"], spans[row, 1]) - offset  # It may be cut off.
                count += 1
            at += 1
        ranges[row, 1] = at
    firsts[len(spans)] = count
    for at in range(count):
        uses = np.int32(0)
        for other in range(count):
            uses += stems[other] == stems[at]
        terms[at]["weight"] /= np.sqrt(uses)
    return ranges, terms[:count], firsts, places[:count]


@brief_kernel
def _add_up(vectors: NDArray[np.float32], firsts: NDArray[np.int64]) -> NDArray[np.float32]:
    """The vectors of the sentences. Both they and those of the terms get unit length."""
    sums = np.zeros((len(firsts) - 1, vectors.shape[1]), np.float32)
    for row in range(len(sums)):
        for at in range(firsts[row], firsts[row + 1]):
            for axis in range(vectors.shape[1]):
                sums[row, axis] += vectors[at, axis]
    normalise(vectors)
    normalise(sums)
    return sums
