"""Texts as tf-idf vectors of words, stems and word pairs, and the terms that two of them share."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from dejatext.similarity.interface import Scores
from dejatext.similarity.tfidf import Counts, Terms, inverse_frequency, look_up, weigh
from dejatext.text.rarity import read_words
from dejatext.text.tokens import CLAUSE

_MOST_TERMS = 8
_PAIR_WEIGHT = 0.6
_COMMON, _RARE = 4.0, 8.0  # rarities: below the first are "the" and "of"
_LEAST_WEIGHT = 0.05
_MIXER = np.uint32(2654435761)


def _cut(text: str) -> tuple[Terms, NDArray[np.float32], NDArray[np.int32], NDArray[np.int32]]:
    """Each term, its weight, its start and its end. A pair stays within its sentence.

    The weight is low for the language's commonest words, which idf cannot tell among few texts.
    """
    words = read_words(text)
    hashes, starts, ends = words["hash"], words["start"], words["end"]
    weights = ((words["rarity"] - _COMMON) / (_RARE - _COMMON)).clip(_LEAST_WEIGHT, 1)
    first = np.flatnonzero(words["opens"][1:] < CLAUSE)
    pair_weights = _PAIR_WEIGHT * (weights[first] + weights[first + 1]) / 2
    return (
        np.concatenate([hashes, ~words["stem"], hashes[first] * _MIXER + hashes[first + 1]]),
        np.concatenate([weights, weights, pair_weights], dtype=np.float32),
        np.concatenate([starts, starts, starts[first]]),
        np.concatenate([ends, ends, ends[first + 1]]),
    )


class TermSpace:
    """Queries and candidates, weighted as one collection."""

    def __init__(self, queries: Sequence[str], candidates: Sequence[str]) -> None:
        weights = []

        def cut_all() -> Iterator[Terms]:
            for text in (*queries, *candidates):
                terms, own, _, _ = _cut(text)
                weights.append(own[np.unique(terms, return_index=True)[1]])
                yield terms

        counts = Counts.of(cut_all())
        prior = np.zeros(len(counts.terms), np.float32)
        prior[counts.matrix.indices] = np.concatenate(weights)
        idf = inverse_frequency(counts.holders, len(weights))
        vectors = weigh(counts.matrix, idf * prior)
        self._texts, self._terms = queries, counts.terms
        self._queries, self._candidates = vectors[: len(queries)], vectors[len(queries) :]
        self._by_term = self._candidates.T.tocsr()

    def cosines(self, block: slice) -> Scores:
        return (self._queries[block] @ self._by_term).toarray()

    def shared(self, query: int, candidates: Sequence[int]) -> Iterator[tuple[str, ...]]:
        """For each candidate, the terms that add most to the cosine, as the query spells them."""
        text = self._texts[query]
        terms, _, starts, ends = _cut(text)
        first = np.unique(terms, return_index=True)[1]
        vector = self._queries.data[slice(*self._queries.indptr[query : query + 2])]
        own, theirs = terms[first], self._candidates
        for candidate in candidates:
            row = slice(*theirs.indptr[candidate : candidate + 2])
            places = look_up(own, self._terms[theirs.indices[row]])
            values, places = theirs.data[row][places >= 0], places[places >= 0]
            best = first[places[np.argsort(-values * vector[places], kind="stable")]]
            spelled: dict[str, str] = {}
            for at in best:
                term = " ".join(text[starts[at] : ends[at]].split())
                spelled.setdefault(term.casefold(), term)
                if len(spelled) == _MOST_TERMS:
                    break
            yield tuple(spelled.values())
