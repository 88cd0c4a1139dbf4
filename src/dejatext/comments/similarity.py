"""The three ways to compare comments: tf-idf, explicit semantic analysis and the embedding."""

import random
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from dejatext.comments.term_space import TermSpace
from dejatext.errors import InputError
from dejatext.readers import Input, read
from dejatext.similarity.aligned import PathLike
from dejatext.similarity.by_embedding import EmbeddingModel
from dejatext.similarity.embedding import load_embedding
from dejatext.similarity.esa import Concepts, compare_concepts
from dejatext.similarity.interface import Scorer, Scores, blocks
from dejatext.similarity.tfidf import Counts, stems
from dejatext.tasks.progress import Progress
from dejatext.text.language import UNKNOWN

MODELS = "tf-idf", "esa", "embedding"

_MOST_CONCEPTS = 10_000
_LEAST_CONCEPTS = 10


class Similarity:
    """One of `MODELS`. ESA's `concepts` are documents; without any, the compared texts serve."""

    def __init__(
        self,
        model: str = "tf-idf",
        *,
        concepts: Sequence[Input] = (),
        embedding: PathLike | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.name = model.lower().replace("tfidf", "tf-idf").replace("embeddings", "embedding")
        if self.name not in MODELS:
            raise InputError(f'There is no model "{model}". Name one of {", ".join(MODELS)}.')
        for option, given, own in (
            ("concepts", concepts, "esa"),
            ("embedding", embedding, "embedding"),
        ):
            if given and self.name != own:
                raise InputError(f"--{option} is only for --model {own}.")
        self.notes: list[str] = []
        """A sentence on each concept that could not be read."""
        self._concepts = self._read_concepts(concepts) if concepts else None
        self._embedding = None
        if self.name == "embedding":
            self._embedding = EmbeddingModel(load_embedding(embedding, progress))

    def _read_concepts(self, inputs: Sequence[Input]) -> Concepts:
        documents = list(read(inputs))
        self.notes += [f"Not a concept: {d.reason}" for d in documents if not d.status.has_text]
        return _as_concepts(each.text for each in documents if each.status.has_text)

    def compare(self, queries: Sequence[str], others: Sequence[str], space: TermSpace) -> Scorer:
        """`space` is that of the same texts."""
        if model := self._embedding:
            return model.compare(model.encode(queries, UNKNOWN), model.encode(others, UNKNOWN))
        if self.name == "esa":
            concepts = self._concepts or _as_concepts((*queries, *others))
            ours, theirs = (Counts.of(map(stems, side)) for side in (queries, others))
            return compare_concepts(concepts, ours, concepts, theirs)
        return space.cosines


def _as_concepts(texts: Iterable[str]) -> Concepts:
    every = list(texts)
    if len(every) < _LEAST_CONCEPTS:
        raise InputError(
            f"ESA needs at least {_LEAST_CONCEPTS} texts as concepts, and has {len(every)}. "
            "Name a larger collection with --concepts, or use --model tf-idf."
        )
    return Concepts.of(random.Random(0).sample(every, min(len(every), _MOST_CONCEPTS)))


def contest(
    scorer: Scorer, itself: Sequence[int], candidates: int
) -> Iterator[tuple[Scores, Scores]]:
    """Each query's scores and similarities. `itself` is its number as a candidate, or -1.

    Items with many or general comments resemble everything. So a similarity is lowered in
    proportion where another query has a stronger claim on the candidate. A claim is a similarity,
    times its share of that query's highest.
    """

    def similarities(block: slice) -> Scores:
        found = scorer(block).clip(0, 1)
        found[np.array(itself[block])[:, None] == np.arange(candidates)] = 0
        return found

    strongest = np.full(candidates, 1e-9, np.float32)
    for block in blocks(len(itself), candidates):
        found = similarities(block)
        claims = found * found / found.max(axis=1, keepdims=True).clip(min=1e-9)
        np.maximum(strongest, claims.max(axis=0), out=strongest)
    for block in blocks(len(itself), candidates):
        found = similarities(block)
        yield from zip(found * found / np.maximum(strongest, found), found, strict=True)


def join(texts: Iterable[str]) -> str:
    """An item's comments as one text. Repeated ones count once."""
    return "\n\n".join(dict.fromkeys(texts))
