"""For each query, the most similar candidates, whatever languages they are in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dejatext.errors import InputError, ModelError
from dejatext.readers import Input, ReadOptions, read
from dejatext.similarity.aligned import PathLike
from dejatext.similarity.interface import CrossLanguageModel, Scorer, Scores, TrainedModel, blocks
from dejatext.similarity.loading import load_model
from dejatext.tasks.progress import Progress, announce_compiling
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document, Status
from dejatext.text.language import UNKNOWN, name_language

_MOST_NAMES = 3
_MOST_ROWS = 64  # queries in one task, so that all cores have some


@dataclass(frozen=True, slots=True)
class RankedCandidate:
    name: str
    score: float


@dataclass(frozen=True, slots=True)
class Listed:
    """A query or a candidate."""

    name: str
    status: Status
    reason: str
    """Why it was not read, or not in full."""
    language: str
    """Empty if it could not be told."""
    ranking: tuple[RankedCandidate, ...] = ()
    """A query's best candidates, the best first."""


@dataclass(frozen=True, slots=True)
class CandidateRanking:
    model: str
    queries: tuple[Listed, ...]
    sources: tuple[Listed, ...]
    not_checked: tuple[str, ...]
    """A sentence on each thing that was read but not compared, or not reliably."""


def rank(
    queries: Input | Iterable[Input],
    against: Input | Iterable[Input],
    model: CrossLanguageModel[Any] | PathLike | None = None,
    *,
    top: int = 10,
    language: str | None = None,
    against_language: str | None = None,
    embedding: PathLike | None = None,
    options: ReadOptions | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> CandidateRanking:
    """Rank the documents `against` for each of `queries`. Inputs are as for `check`.

    `model` is a model, or what `load_model` takes. By default it is the embedding, or CL-C3G if
    that cannot be had. Each text's language is identified, unless it is given for its side.
    A file that is on both sides is not its own candidate.
    """
    if top < 1:
        raise InputError(f"--top must be at least 1, not {top}.")
    runner, progress, options = Runner(workers), progress or Progress(), options or ReadOptions()
    inputs = read(queries, options, workers), read(against, options, workers)
    with announce_compiling(progress):
        chosen, notes = _choose(model, embedding, progress)
        for given in language, against_language:
            if given and not chosen.covers(given):
                raise InputError(f'The model lacks the language "{given}"{_its_own(chosen)}.')
        ours = _Side("query", inputs[0], chosen, language, progress)
        theirs = _Side("candidate", inputs[1], chosen, against_language, progress)
        notes += [*ours.name_uncovered(chosen), *theirs.name_uncovered(chosen)]
        rankings, unrelated = _rank_sides(chosen, ours, theirs, top, runner, progress)
    if not any(rankings.values()):
        reasons = " ".join(notes + unrelated) or "A file is not its own candidate."
        raise InputError(f"Nothing could be ranked. {reasons}")
    return CandidateRanking(
        chosen.name, ours.listed(rankings), theirs.listed({}), (*notes, *unrelated)
    )


def _choose(
    model: CrossLanguageModel[Any] | PathLike | None, embedding: PathLike | None, progress: Progress
) -> tuple[CrossLanguageModel[Any], list[str]]:
    if isinstance(model, CrossLanguageModel):
        return model, []
    try:
        return load_model(model or "embedding", embedding=embedding, progress=progress), []
    except ModelError as error:
        if model or embedding:
            raise
        return load_model("cl-c3g"), [f"Only spellings were compared, by CL-C3G. {error}"]


class _Side:
    """The queries or the candidates, each once, with their languages."""

    def __init__(
        self,
        role: str,
        documents: Iterable[Document],
        model: CrossLanguageModel[Any],
        language: str | None,
        progress: Progress,
    ) -> None:
        progress.start(f"Reading each {role}")
        self.role = role
        self.documents: list[Document] = []
        self.languages: list[str] = []
        self.by_origin: dict[str, int] = {}
        self.by_language: dict[str, list[int]] = defaultdict(list)
        for document in documents:
            progress.advance()
            number, own = len(self.documents), UNKNOWN
            if document.origin and self.by_origin.setdefault(document.origin, number) != number:
                continue
            if document.status.has_text:
                own = language or model.language_of(document.text)
                self.by_language[own].append(number)
            self.documents.append(document)
            self.languages.append(own)
        if not self.by_language:
            first = [document.reason for document in self.documents[:1]]
            raise InputError(" ".join([f"No {role} could be read.", *first]))

    def encode(
        self, model: CrossLanguageModel[Any]
    ) -> Iterator[tuple[str, NDArray[np.int64], Any]]:
        for language, numbers in self.by_language.items():
            if model.accepts(language):
                texts = [self.documents[number].text for number in numbers]
                yield language, np.array(numbers), model.encode(texts, language)

    def name_uncovered(self, model: CrossLanguageModel[Any]) -> Iterator[str]:
        for language, numbers in self.by_language.items():
            if not model.covers(language):
                names = ", ".join(self.documents[n].name for n in numbers[:_MOST_NAMES])
                more = len(numbers) - _MOST_NAMES
                names += f" and {more:,} more" * (more > 0)
                fate = "may be ranked wrongly" if model.accepts(language) else "was left out"
                if language == UNKNOWN:
                    yield f"Each {self.role} with no word that the model knows {fate}: {names}."
                else:
                    lacks = f"The model lacks {_spell(language)}{_its_own(model)}"
                    yield f"{lacks}, so each {self.role} in it {fate}: {names}."

    def listed(self, rankings: dict[int, tuple[RankedCandidate, ...]]) -> tuple[Listed, ...]:
        return tuple(
            Listed(each.name, each.status, each.reason, self.languages[n], rankings.get(n, ()))
            for n, each in enumerate(self.documents)
        )


def _spell(language: str) -> str:
    return (
        f"{name_language(language)} ({language})"
        if name_language(language) != language.title()
        else language
    )


def _its_own(model: CrossLanguageModel[Any]) -> str:
    return f", having {', '.join(model.languages)}" if isinstance(model, TrainedModel) else ""


def _rank_sides(
    model: CrossLanguageModel[Any],
    ours: _Side,
    theirs: _Side,
    top: int,
    runner: Runner,
    progress: Progress,
) -> tuple[dict[int, tuple[RankedCandidate, ...]], list[str]]:
    """The ranking of each query by its number, and a sentence on each pair of languages left out.

    Only a block of scores exists at a time, and of that only the best are kept.
    """
    progress.start("Indexing")
    candidates = list(theirs.encode(model))
    progress.start("Ranking", sum(len(v) for k, v in ours.by_language.items() if model.accepts(k)))
    rankings, unrelated = {}, []
    for language, numbers, encoded in ours.encode(model):
        scorers, columns = [], []
        for other, sources, encoded_sources in candidates:
            if model.relates(language, other):
                scorers.append(model.compare(encoded, encoded_sources))
                columns.append(sources)
            else:
                unrelated.append(
                    f"Queries in {_spell(language)} were not compared with candidates in "
                    f"{_spell(other)}: the model was trained on too few rows with both."
                )
        if not scorers:
            continue
        every = np.concatenate(columns)
        itself = np.array([theirs.by_origin.get(ours.documents[n].origin, -1) for n in numbers])
        task = _Best(scorers, every, itself, top)
        parts = blocks(len(numbers), len(every), _MOST_ROWS)
        for number, best in zip(numbers, chain.from_iterable(runner.map(task, parts)), strict=True):
            rankings[int(number)] = tuple(
                RankedCandidate(theirs.documents[n].name, s) for n, s in best
            )
            progress.advance()
    return rankings, unrelated


@dataclass(frozen=True, slots=True)
class _Best:
    """For a block of queries, the numbers and scores of the best candidates."""

    scorers: Sequence[Scorer]
    candidates: NDArray[np.int64]
    """The number of the candidate in each column."""
    itself: NDArray[np.int64]
    """Each query's own number as a candidate, or -1."""
    top: int

    def __call__(self, block: slice) -> list[list[tuple[int, float]]]:
        scores = np.hstack([scorer(block) for scorer in self.scorers])
        scores[self.itself[block, None] == self.candidates] = -np.inf
        return [self._choose(row) for row in scores]

    def _choose(self, scores: Scores) -> list[tuple[int, float]]:
        """Of equal scores, the candidate that was read first wins."""
        top = min(self.top, len(scores))
        good = np.flatnonzero((scores >= np.partition(scores, -top)[-top]) & (scores > -np.inf))
        best = good[np.lexsort((self.candidates[good], -scores[good]))[:top]]
        return [(int(self.candidates[n]), round(float(scores[n]), 6)) for n in best]
