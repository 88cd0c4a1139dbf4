"""The one tf-idf: texts as sparse unit vectors over hashed terms, whatever a term is."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dejatext.text.tokens import tokenise

Terms: TypeAlias = NDArray[np.uint32]
"""The hashes of a text's terms, as often as they occur."""
Sparse: TypeAlias = "csr_array[np.float32, tuple[int, int]]"


def stems(text: str) -> Terms:
    """A text's words, folded and cut to six letters, which serves any language as a stemmer."""
    return np.ascontiguousarray(tokenise(text)["stem"])


def look_up(vocabulary: Terms, terms: Terms) -> NDArray[np.int64]:
    """The place of each term in a sorted vocabulary, or -1."""
    if not len(vocabulary):
        return np.full(len(terms), -1)
    places = np.searchsorted(vocabulary, terms).clip(max=len(vocabulary) - 1)
    return np.where(vocabulary[places] == terms, places, -1)


def values_at(vocabulary: Terms, values: NDArray[np.number], terms: Terms) -> NDArray[np.float32]:
    """Each term's value, or 0 if the vocabulary lacks it."""
    return np.append(values, 0).astype(np.float32)[look_up(vocabulary, terms)]


@dataclass(frozen=True, slots=True)
class Counts:
    """How often each text has each term."""

    terms: Terms
    """Sorted; one for each column."""
    matrix: Sparse

    @classmethod
    def of(cls, texts: Iterable[Terms]) -> "Counts":
        """Only a text's distinct terms are kept, so `texts` can be a stream."""
        bags = [np.unique(text, return_counts=True) for text in texts]
        every = np.concatenate([np.empty(0, np.uint32), *(terms for terms, _ in bags)])
        counts = np.concatenate([np.empty(0), *(times for _, times in bags)], dtype=np.float32)
        terms = np.unique(every)
        bounds = np.cumsum([0, *(len(own) for own, _ in bags)])
        columns = np.searchsorted(terms, every)
        return cls(terms, csr_array((counts, columns, bounds), shape=(len(bags), len(terms))))

    @property
    def holders(self) -> NDArray[np.int64]:
        """The number of texts that have each term."""
        return np.bincount(self.matrix.indices, minlength=len(self.terms))

    def over(self, vocabulary: Terms) -> "Counts":
        """With a column for each term of another vocabulary. Other terms are dropped."""
        places = look_up(vocabulary, self.terms)[self.matrix.indices]
        kept = places >= 0
        bounds = np.append(0, np.cumsum(kept))[self.matrix.indptr]
        shape = self.matrix.shape[0], len(vocabulary)
        return Counts(vocabulary, csr_array((self.matrix.data[kept], places[kept], bounds), shape))


def inverse_frequency(holders: NDArray[np.number], texts: float) -> NDArray[np.float32]:
    """ln((texts + 1) / (holders + ½)). It stays positive, so that a single text has a vector."""
    return np.asarray(np.log((texts + 1) / (holders + 0.5)), np.float32)


def weigh(counts: Sparse, idf: NDArray[np.float32], power: float = 0.5) -> Sparse:
    """tf ** power × idf, in rows of unit length. A text without terms stays zero."""
    vectors = counts.copy()
    vectors.data = counts.data**power * idf[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    vectors.data /= np.maximum(np.sqrt(np.bincount(rows, vectors.data**2)), 1e-9)[rows]
    return vectors


@dataclass(frozen=True, slots=True)
class TfIdf:
    """The terms of a collection, and their weights."""

    terms: Terms
    idf: NDArray[np.float32]

    @classmethod
    def fit(cls, collection: Counts) -> "TfIdf":
        texts = int(np.count_nonzero(np.diff(collection.matrix.indptr)))
        return cls(collection.terms, inverse_frequency(collection.holders, texts))

    def vectors(self, texts: Counts) -> Sparse:
        """A unit row for each text, from those of its terms that the collection has."""
        return weigh(texts.over(self.terms).matrix, self.idf)
