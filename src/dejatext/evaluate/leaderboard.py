"""Ranking runs by plagdet, and telling which gaps are beyond chance."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from dejatext.errors import InputError
from dejatext.evaluate.annotations import CASE_FEATURE
from dejatext.evaluate.bootstrap import interval, resample
from dejatext.evaluate.measures import MEASURES, Measures, Score
from dejatext.evaluate.scoring import ScoredRun, Truth, find_texts
from dejatext.report.pan import DETECTION_FEATURE

# With cases in fewer documents, the intervals come out far too narrow: for one, as points.
FEWEST_DOCUMENTS = 10


@dataclass(frozen=True, slots=True)
class Lead:
    """How far a run's plagdet is above that of the next."""

    over: str
    difference: float
    interval: tuple[float, float]

    @property
    def beyond_chance(self) -> bool:
        return self.interval[0] > 0


@dataclass(frozen=True, slots=True)
class RankedRun:
    """A run and its place. Runs with equal plagdet share a rank."""

    run: ScoredRun
    rank: int
    intervals: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    lead: Lead | None = None


@dataclass(frozen=True, slots=True)
class FailedRun:
    """A run that could not be scored at all."""

    name: str
    reason: str


@dataclass(frozen=True, slots=True)
class Leaderboard:
    """`entries` are in the order given. `documents` is the number resampled, or 0 if too few."""

    entries: tuple[RankedRun | FailedRun, ...]
    average: str
    documents: int
    resamples: int
    seed: int

    @property
    def ranking(self) -> list[RankedRun]:
        scored = (entry for entry in self.entries if isinstance(entry, RankedRun))
        return sorted(scored, key=lambda entry: entry.rank)

    @property
    def failures(self) -> list[FailedRun]:
        return [entry for entry in self.entries if isinstance(entry, FailedRun)]

    def measures(self, score: Score) -> Measures:
        """The figures under the average that the runs are ranked by."""
        return score.micro if self.average == "micro" else score.macro


def rank_runs(
    truth: Path | str,
    runs: Sequence[Path | str],
    *,
    corpus: Path | str | None = None,
    micro: bool = False,
    resamples: int = 2000,
    seed: int = 0,
    case_feature: str = CASE_FEATURE,
    detection_feature: str = DETECTION_FEATURE,
) -> Leaderboard:
    """Score and rank runs. A fault in one of several is recorded; in a lone run, raised."""
    if resamples < 1 or seed < 0:
        raise InputError("Expected at least 1 resample, and a seed of 0 or more.")
    cases = Truth(Path(truth), find_texts(truth, corpus), case_feature)
    scored: dict[int, ScoredRun] = {}
    entries: dict[int, RankedRun | FailedRun] = {}
    for number, path in enumerate(map(Path, runs)):
        try:
            scored[number] = cases.score(path, detection_feature, lenient=len(runs) > 1)
        except (InputError, OSError) as error:
            if len(runs) == 1:
                raise
            entries[number] = FailedRun(str(path), str(error))

    board = Leaderboard((), "micro" if micro else "macro", 0, resamples, seed)
    plagdet = {number: board.measures(run.overall).plagdet for number, run in scored.items()}
    order = sorted(scored, key=lambda number: -plagdet[number])
    descending = [-plagdet[number] for number in order]
    ranked = [RankedRun(scored[n], 1 + bisect_left(descending, -plagdet[n])) for n in order]
    if ranked and len({case.suspicious for case in cases.cases}) >= FEWEST_DOCUMENTS:
        tallies = [entry.run.tallies[board.average] for entry in ranked]
        documents = sorted(cases.documents.union(*tallies))
        board = replace(board, documents=len(documents))
        samples = resample(documents, tallies, resamples, seed)
        leads = [
            Lead(
                scored[b].name, plagdet[a] - plagdet[b], interval(samples[i, 0] - samples[i + 1, 0])
            )
            for i, (a, b) in enumerate(pairwise(order))
        ]
        ranked = [
            replace(
                entry, intervals=dict(zip(MEASURES, map(interval, drawn), strict=True)), lead=lead
            )
            for entry, drawn, lead in zip(ranked, samples, [*leads, None], strict=True)
        ]
    entries.update(zip(order, ranked, strict=True))
    return replace(board, entries=tuple(entries[number] for number in range(len(runs))))
