"""The static embedding as a cross-language model: cosines, then a second look at the best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dejatext.similarity.embedding import Embedding, add_vectors, unit_rows
from dejatext.similarity.interface import CrossLanguageModel, Scorer, Scores
from dejatext.similarity.likeness import compare_tokens
from dejatext.tasks.runner import batches
from dejatext.text.language import UNKNOWN

_SHORTLIST = 20
_SECOND_LOOK = 0.75  # its share of the score
_KEY_TOKENS = 128  # of a text; the second look takes the square of this
_BATCH = 1 << 20  # code points


@dataclass(frozen=True, slots=True)
class Embedded:
    vectors: NDArray[np.float32]
    tokens: NDArray[np.int32]
    """Each text's key tokens, between two of the `bounds`."""
    bounds: NDArray[np.int64]


class EmbeddingModel(CrossLanguageModel[Embedded]):
    """A source that is not among a query's best by cosine gets no marks for the second look."""

    name = "embedding"

    def __init__(self, embedding: Embedding) -> None:
        self._embedding = embedding

    def covers(self, language: str) -> bool:
        return language == UNKNOWN or language in self._embedding.languages

    def encode(self, texts: Sequence[str], language: str) -> Embedded:
        vectors, keys = [], []
        for batch in batches(texts, len, _BATCH):
            tokens, bounds = self._embedding.tokenise(batch)
            vectors.append(unit_rows(add_vectors(self._embedding.table, tokens, bounds)))
            keys += [self._key_tokens(own) for own in np.split(tokens, bounds[1:-1])]
        return Embedded(np.vstack(vectors), np.concatenate(keys), np.cumsum([0, *map(len, keys)]))

    def _key_tokens(self, tokens: NDArray[np.int32]) -> NDArray[np.int32]:
        distinct, counts = np.unique(tokens, return_counts=True)
        importance = self._embedding.table["weight"][distinct] * np.sqrt(counts)
        return distinct[np.argsort(-importance, kind="stable")[:_KEY_TOKENS]]

    def compare(self, queries: Embedded, sources: Embedded) -> Scorer:
        ours, theirs = (
            (side.tokens, side.bounds, np.ones(len(side.tokens), np.float32))
            for side in (queries, sources)
        )
        best = min(_SHORTLIST, len(sources.vectors))

        def score(block: slice) -> Scores:
            scores = (1 - _SECOND_LOOK) * (queries.vectors[block] @ sources.vectors.T)
            rows = np.repeat(np.arange(len(scores)), best)
            columns = np.argpartition(scores, -best)[:, -best:].flatten()
            table = self._embedding.table
            measures = compare_tokens(table, *ours, *theirs, rows + block.start, columns)
            weight, explained = measures[:, :2].sum(axis=1), measures[:, 2:4].sum(axis=1)
            scores[rows, columns] += _SECOND_LOOK * explained / np.maximum(weight, 1e-9)
            return scores.clip(-1, 1, out=scores)

        return score
