"""Explicit semantic analysis: a text is the vector of its similarities to a list of concepts.

CL-ESA (Potthast, Stein and Anderka 2008) has each concept written in several languages, so that
the vectors of texts in any two of them can be compared.
"""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dejatext.errors import InputError
from dejatext.similarity.aligned import Row, aligned_lines, join_lines
from dejatext.similarity.interface import Bags, Scorer, Scores, TrainedModel, blocks, identify_codes
from dejatext.similarity.tfidf import Counts, Sparse, TfIdf, stems
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import batches

DIMENSIONS = 100_000
_CONCEPT_LENGTH = 250  # characters; on news, many short concepts do far better than few long ones


@dataclass(frozen=True, slots=True)
class Concepts:
    """The concepts as one language has them."""

    tfidf: TfIdf
    matrix: Sparse
    """A unit row for each concept; zero for one that the language lacks."""

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Concepts":
        counts = Counts.of(map(stems, texts))
        tfidf = TfIdf.fit(counts)
        return cls(tfidf, tfidf.vectors(counts))

    @property
    def present(self) -> NDArray[np.bool_]:
        return np.diff(self.matrix.indptr) > 0


def compare_concepts(ours: Concepts, queries: Counts, theirs: Concepts, sources: Counts) -> Scorer:
    """The cosine of centred concept vectors, over the concepts that both sides have.

    A centred vector sums to zero. So its product with a source's vector is the same whether that
    is centred or not, and can be taken in the space of terms: the sources stay sparse.
    """
    shared = np.flatnonzero(ours.present & theirs.present)
    our_terms, their_concepts = ours.matrix[shared].T.tocsr(), theirs.matrix[shared]
    their_terms = their_concepts.T.tocsr()
    query_vectors, source_vectors = ours.tfidf.vectors(queries), theirs.tfidf.vectors(sources)
    lengths = np.zeros(source_vectors.shape[0], np.float32)
    for block in blocks(len(lengths), len(shared)):
        lengths[block] = _lengths(_centred(source_vectors[block], their_terms))

    def score(block: slice) -> Scores:
        vectors = query_vectors[block]
        scores = np.empty((vectors.shape[0], len(lengths)), np.float32)
        for part in blocks(len(scores), max(their_terms.shape)):
            centred = _centred(vectors[part], our_terms)
            centred /= _lengths(centred)[:, None]
            scores[part] = (source_vectors @ (their_terms @ centred.T)).T / lengths
        return scores.clip(-1, 1, out=scores)

    return score


def _centred(vectors: Sparse, concepts_by_term: Sparse) -> Scores:
    """Without this, all texts resemble each other through the words that every concept has."""
    similarities = (vectors @ concepts_by_term).toarray()
    similarities -= similarities.mean(axis=1, keepdims=True)
    return similarities


def _lengths(vectors: Scores) -> Scores:
    """Infinite for a vector of zeros, so that its scores are 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.where(lengths > 1e-6, lengths, np.inf)


def choose_concepts(rows: Sequence[Row]) -> list[Row]:
    """Rows, or runs of their lines where those are aligned. Any beginning is a random sample."""
    concepts = [
        join_lines(lines)
        for row in rows
        for lines in batches(aligned_lines(row), _length, _CONCEPT_LENGTH)
    ]
    random.Random(0).shuffle(concepts)
    return concepts


def _length(row: Row) -> int:
    return max(map(len, row.values()))


class ExplicitSemantics(TrainedModel):
    name = "cl-esa"

    def __init__(self, codes: Mapping[str, str], concepts: Mapping[str, Concepts]) -> None:
        super().__init__(codes, {language: own.tfidf.terms for language, own in concepts.items()})
        self.concepts = dict(concepts)

    @classmethod
    def train(
        cls, concepts: Sequence[Row], languages: Sequence[str], progress: Progress
    ) -> "ExplicitSemantics":
        if len(concepts) < 2:
            raise InputError("CL-ESA needs at least 2 aligned rows, and is good from thousands.")
        progress.start("Indexing concepts", len(languages))
        indexed = {}
        for language in languages:
            indexed[language] = Concepts.of(row.get(language, "") for row in concepts)
            progress.advance()
        return cls(identify_codes(concepts, languages), indexed)

    @property
    def dimensions(self) -> int:
        return next(iter(self.concepts.values())).matrix.shape[0]

    def relates(self, language: str, other: str) -> bool:
        shared = self.concepts[language].present & self.concepts[other].present
        return bool(shared.sum() > 1)

    def compare(self, queries: Bags, sources: Bags) -> Scorer:
        ours, theirs = self.concepts[queries.language], self.concepts[sources.language]
        return compare_concepts(ours, queries.counts, theirs, sources.counts)
