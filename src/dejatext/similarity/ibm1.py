"""IBM Model 1 (Brown et al. 1993): translation probabilities from aligned sentences, by EM."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dejatext.similarity.tfidf import Sparse
from dejatext.tasks.kernel import kernel

ITERATIONS = 5


def learn_dictionary(ours: Sparse, theirs: Sparse, iterations: int = ITERATIONS) -> Sparse:
    """p(our word | their word), with a row for each word of theirs and a column for each of ours.

    The arguments count each side's words, with a row for each aligned sentence. Each sentence of
    theirs also has the empty word, which accounts for words that translate nothing.
    """
    table = csr_array(theirs.T @ ours)
    table.sort_indices()
    sizes = np.diff(table.indptr)
    rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    table.data[:] = 1
    empty = np.ones(ours.shape[1], np.float32)
    for _ in range(iterations):
        counts, unaligned = _expect(*_parts(ours), *_parts(theirs), *_parts(table), empty)
        table.data[:] = counts / np.bincount(rows, counts)[rows]
        empty[:] = unaligned / unaligned.sum()
    return table


def _parts(matrix: Sparse) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float32]]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data


@kernel
def _expect(
    our_bounds: NDArray[np.int64],
    our_words: NDArray[np.int32],
    our_counts: NDArray[np.float32],
    their_bounds: NDArray[np.int64],
    their_words: NDArray[np.int32],
    their_counts: NDArray[np.float32],
    table_bounds: NDArray[np.int64],
    table_words: NDArray[np.int32],
    table: NDArray[np.float32],
    empty: NDArray[np.float32],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """How often each entry of the table, and of the empty word, is expected to have been used."""
    counts, unaligned = np.zeros(len(table), np.float64), np.zeros(len(empty), np.float64)
    for sentence in range(len(our_bounds) - 1):
        first, last = their_bounds[sentence], their_bounds[sentence + 1]
        entries = np.empty(last - first, np.int64)
        for i in range(our_bounds[sentence], our_bounds[sentence + 1]):
            word = our_words[i]
            total = np.float64(empty[word])
            for j in range(first, last):
                # The words met in this sentence, so the entry exists.
                low, high = table_bounds[their_words[j]], table_bounds[their_words[j] + 1] - 1
                while low < high:
                    middle = (low + high) >> 1
                    if table_words[middle] < word:
                        low = middle + 1
                    else:
                        high = middle
                entries[j - first] = low
                total += their_counts[j] * table[low]
            share = our_counts[i] / total
            unaligned[word] += share * empty[word]
            for j in range(first, last):
                counts[entries[j - first]] += share * their_counts[j] * table[entries[j - first]]
    return counts, unaligned
