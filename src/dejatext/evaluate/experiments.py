"""The six experiments by which cross-language models have been compared, on any aligned rows."""

import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from dejatext.errors import InputError
from dejatext.similarity.aligned import (
    PathLike,
    Row,
    aligned_lines,
    choose_languages,
    in_languages,
    join_lines,
)
from dejatext.similarity.esa import DIMENSIONS, ExplicitSemantics, choose_concepts
from dejatext.similarity.interface import CrossLanguageModel, Scores, identify_codes
from dejatext.similarity.loading import CNG_NAME, TRAINED, load_model, train
from dejatext.tasks.progress import Progress, announce_compiling
from dejatext.text.language import name_language

Record: TypeAlias = dict[str, Any]
"""A line of a table."""

MODELS = "embedding", "cl-c3g", "cl-esa", "cl-asa"
RANKS = 1, 2, 3, 5, 10, 20, 50
QUANTILES = 5, 25, 50, 75, 95

_HELD_OUT = 1 / 3
_FEWEST = 3  # rows to train on, and texts to rank
_DIMENSIONS = 10, 30, 100, 300, 1000, 3000, 10_000, 30_000
_SILENT = Progress()


@dataclass(frozen=True, slots=True)
class Experiments:
    """A table for each experiment, and how they came about."""

    method: str
    ranking: list[Record]
    correlation: list[Record]
    distribution: list[Record]
    dimensions: list[Record]
    languages: list[Record]
    runtime: list[Record]


@dataclass(frozen=True, slots=True)
class _Pair:
    """What there is in two languages. The right candidate for each query has the same place."""

    language: str
    pivot: str
    training: list[Row]
    queries: list[str]
    candidates: list[str]

    def __str__(self) -> str:
        return f"{self.language}-{self.pivot}"


@dataclass(frozen=True, slots=True)
class _Trial:
    """One model on one pair."""

    scores: Scores
    ranks: NDArray[np.int64]
    """Of each right candidate, from 1. A tie counts against it."""
    correlations: NDArray[np.float64]
    indexing: float
    comparing: float
    """Milliseconds for each text, and for each query."""

    @property
    def quality(self) -> Record:
        return {
            "recall@1": float(np.mean(self.ranks == 1)),
            "recall@10": float(np.mean(self.ranks <= 10)),
            "spearman": float(self.correlations.mean()),
        }


def run_experiments(
    rows: Sequence[Row],
    languages: Sequence[str] | None = None,
    *,
    models: Sequence[str] = MODELS,
    pivot: str | None = None,
    test_size: int = 1000,
    lines: int | None = None,
    seed: int = 0,
    embedding: PathLike | None = None,
    progress: Progress | None = None,
) -> Experiments:
    """Rank texts in the `pivot` language (English, or the commonest) for texts in each other.

    A third of the rows is held out, and up to `test_size` of them are ranked for each pair: whole,
    or cut into snippets of so many `lines`. Each pair's models are trained on the other rows.
    """
    progress = progress or _SILENT
    if test_size < _FEWEST or (lines is not None and lines < 1):
        raise InputError(f"--test-size must be at least {_FEWEST}, and --lines at least 1.")
    names = list(dict.fromkeys(name.strip().lower() for name in models if name.strip()))
    if not names or not all(name in MODELS or CNG_NAME.fullmatch(name) for name in names):
        raise InputError(f"--models takes some of {','.join(MODELS)}, not {','.join(names)!r}.")
    chosen = choose_languages(rows, languages)
    found = Counter(language for row in rows for language in row if language in chosen)
    pivot = pivot or ("en" if "en" in chosen else max(chosen, key=found.__getitem__))
    if pivot not in chosen:
        raise InputError(f'--pivot must be one of {", ".join(chosen)}, not "{pivot}".')
    training, test = split_rows(list(in_languages(rows, chosen)), seed)
    pairs, skipped = [], []
    for language in (each for each in chosen if each != pivot):
        pair = _make_pair(language, pivot, training, test, test_size, lines)
        if min(len(pair.training), len(pair.queries)) >= _FEWEST:
            pairs.append(pair)
        else:
            skipped.append(f"{pair} has too few distinct rows, and was left out.")
    if not pairs:
        raise InputError(f"Each pair with {pivot} has too few distinct rows: use 10 at the least.")
    for sentence in skipped:
        progress.note(sentence)

    unit = f"snippets of up to {lines} lines" if lines else "whole texts"
    method = (
        f"{len(training):,} rows were for training and {len(test):,} others for testing "
        f"(seed {seed}). Queries are {unit}; their candidates are in {pivot}."
    )
    results = Experiments(" ".join([method, *skipped]), [], [], [], [], [], [])
    with announce_compiling(progress):
        ready = {
            name: load_model(
                name, embedding=embedding if name == "embedding" else None, progress=progress
            )
            for name in names
            if name not in TRAINED
        }
        for pair in map(_shortened, pairs):  # So that no time below is for compiling or loading.
            for name in names:
                _try(_get_model(name, ready, pair)[0], pair)
        for code in identify_codes(training, chosen).values():
            for model in (each for each in ready.values() if not each.covers(code)):
                progress.note(f"{model.name} does not cover {name_language(code)}.")
        progress.start("Comparing models", len(pairs) * len(names))
        for pair in pairs:
            for name in names:
                _record(results, pair, *_get_model(name, ready, pair))
                progress.advance()
        if ExplicitSemantics.name in names:
            progress.start("Varying CL-ESA's dimensions", len(pairs))
            for pair in pairs:
                results.dimensions.extend(_vary_dimensions(pair))
                progress.advance()
            progress.start("Adding languages")
            results.languages.extend(_add_languages(pairs, training))
    return results


def split_rows(rows: Sequence[Row], seed: int) -> tuple[list[Row], list[Row]]:
    """Rows for training and for testing. Of rows that share a text, only one is kept."""
    shuffled = list(rows)
    random.Random(seed).shuffle(shuffled)
    distinct = list(_distinct(shuffled))
    held_out = round(len(distinct) * _HELD_OUT)
    return distinct[held_out:], distinct[:held_out]


def snippets(row: Row, lines: int) -> list[Row]:
    """Runs of so many lines; a shorter rest is dropped, unless that is all there is."""
    parts = aligned_lines(row)
    starts = range(0, max(1, len(parts) - lines + 1), lines)
    return [join_lines(parts[start : start + lines]) for start in starts]


def _distinct(rows: Sequence[Row]) -> Iterator[Row]:
    seen: set[tuple[str, str]] = set()
    for row in rows:
        if seen.isdisjoint(row.items()):
            seen.update(row.items())
            yield row


def _make_pair(
    language: str, pivot: str, training: list[Row], test: list[Row], size: int, lines: int | None
) -> _Pair:
    both = language, pivot
    texts = list(in_languages(test, both))
    if lines:
        texts = list(_distinct([snippet for row in texts for snippet in snippets(row, lines)]))
    queries, candidates = ([row[each] for row in texts[:size]] for each in both)
    return _Pair(*both, list(in_languages(training, both)), queries, candidates)


def _shortened(pair: _Pair) -> _Pair:
    parts = pair.training[:_FEWEST], pair.queries[:_FEWEST], pair.candidates[:_FEWEST]
    return _Pair(pair.language, pair.pivot, *parts)


def _get_model(
    name: str, ready: dict[str, CrossLanguageModel[Any]], pair: _Pair
) -> tuple[CrossLanguageModel[Any], float]:
    """The model for a pair, and the seconds that it took to train."""
    if name in ready:
        return ready[name], 0.0
    start = time.perf_counter()
    return train(pair.training, name, [pair.language, pair.pivot]), time.perf_counter() - start


def _try(model: CrossLanguageModel[Any], pair: _Pair) -> _Trial:
    everything = slice(0, size := len(pair.queries))
    start = time.perf_counter()
    candidates = model.encode(pair.candidates, pair.pivot)
    scorer = model.compare(model.encode(pair.queries, pair.language), candidates)
    indexed = time.perf_counter()
    scores = scorer(everything)
    indexing, comparing = (indexed - start) / (2 * size), (time.perf_counter() - indexed) / size
    ranks = (scores >= scores.diagonal()[:, None]).sum(axis=1)
    monolingual = model.compare(candidates, candidates)(everything)
    return _Trial(scores, ranks, spearman(scores, monolingual), 1000 * indexing, 1000 * comparing)


def spearman(one: Scores, other: Scores) -> NDArray[np.float64]:
    """Spearman's ρ of each row with its like. It is 0 where all of a row's scores are equal."""
    a, b = (rankdata(scores, axis=1) - (scores.shape[1] + 1) / 2 for scores in (one, other))
    spread = np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
    return np.asarray((a * b).sum(axis=1) / np.maximum(spread, 1e-9), np.float64)


def _record(
    results: Experiments, pair: _Pair, model: CrossLanguageModel[Any], training: float
) -> None:
    trial, key = _try(model, pair), {"pair": str(pair), "model": model.name}
    recalls = {f"recall@{k}": float(np.mean(trial.ranks <= k)) for k in RANKS}
    results.ranking.append(
        key | {"queries": len(trial.ranks), **recalls, "mrr": float(np.mean(1 / trial.ranks))}
    )
    rho = trial.correlations
    results.correlation.append(key | {"spearman": float(rho.mean()), "sd": float(rho.std())})
    wrong = np.where(np.eye(len(trial.scores), dtype=bool), -np.inf, trial.scores).max(axis=1)
    for kind, scores in ("aligned", trial.scores.diagonal()), ("best wrong", wrong):
        quantiles = {f"p{q}": float(np.percentile(scores, q)) for q in QUANTILES}
        results.distribution.append(key | {"candidate": kind, **quantiles})
    results.runtime.append(key | {"train_s": training, **_times(trial)})


def _times(trial: _Trial) -> Record:
    return {"index_ms": trial.indexing, "query_ms": trial.comparing}


def _try_concepts(concepts: Sequence[Row], pair: _Pair) -> _Trial:
    return _try(ExplicitSemantics.train(concepts, [pair.language, pair.pivot], _SILENT), pair)


def _vary_dimensions(pair: _Pair) -> Iterator[Record]:
    concepts = choose_concepts(pair.training)[:DIMENSIONS]
    for size in *(size for size in _DIMENSIONS if size < len(concepts)), len(concepts):
        trial = _try_concepts(concepts[:size], pair)
        yield {"pair": str(pair), "dimensions": size, **trial.quality, **_times(trial)}


def _add_languages(pairs: Sequence[_Pair], rows: Sequence[Row]) -> Iterator[Record]:
    """What is left to the first pair if each concept must exist in ever more languages.

    The languages of the fullest row come first, and of those the commonest.
    """
    languages = [pairs[0].pivot]
    rows = [row for row in rows if languages[0] in row]
    fullest = max(rows, key=len)
    pairs = sorted(pairs, key=lambda pair: (pair.language not in fullest, -len(pair.training)))
    first = pairs[0]
    for added in pairs:
        languages.append(added.language)
        rows = [row for row in rows if added.language in row]
        concepts = choose_concepts(list(in_languages(rows, [first.language, first.pivot])))
        enough = len(concepts) >= _FEWEST
        quality = _try_concepts(concepts[:DIMENSIONS], first).quality if enough else {}
        yield {
            "number": len(languages),
            "languages": " ".join(languages),
            "rows": len(rows),
            "concepts": len(concepts),
            "pair": str(first),
            **quality,
        }
