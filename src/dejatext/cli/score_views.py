"""A leaderboard as JSON and as tables."""

from collections.abc import Iterator
from dataclasses import asdict

from dejatext.evaluate.bootstrap import CONFIDENCE
from dejatext.evaluate.leaderboard import FEWEST_DOCUMENTS, FailedRun, Leaderboard, RankedRun
from dejatext.evaluate.levels import Level
from dejatext.evaluate.measures import MEASURES, Measures, Score
from dejatext.report.terminal import tabulate


def describe(board: Leaderboard) -> dict[str, object]:
    bootstrap = {
        "confidence": CONFIDENCE,
        "documents": board.documents,
        "resamples": board.resamples,
        "seed": board.seed,
    }
    return {
        "average": board.average,
        "bootstrap": bootstrap if board.documents else None,
        "runs": [_describe_entry(board, entry) for entry in board.entries],
    }


def _describe_entry(board: Leaderboard, entry: RankedRun | FailedRun) -> dict[str, object]:
    if isinstance(entry, FailedRun):
        unknown = dict.fromkeys(("rank", *MEASURES))
        return {"name": entry.name, "status": "unreadable", **unknown, "warnings": [entry.reason]}

    def part(score: Score) -> dict[str, object]:
        return {
            **_figures(board.measures(score)),
            "cases": score.cases,
            "detections": score.detections,
            "macro": _figures(score.macro),
            "micro": _figures(score.micro),
        }

    run, lead = entry.run, entry.lead
    return {
        "name": run.name,
        "status": "partly-read" if run.unread else "read",
        "rank": entry.rank,
        **part(run.overall),
        "intervals": dict(entry.intervals) or None,
        "lead": {**asdict(lead), "beyond_chance": lead.beyond_chance} if lead else None,
        "case_level": _level(run.case_level),
        "document_level": _level(run.document_level),
        "normalised": _figures(run.normalised) if run.normalised else None,
        "why_not_normalised": run.why_not_normalised,
        "by_obfuscation": {label: part(score) for label, score in run.by_obfuscation.items()},
        "by_length": {label: part(score) for label, score in run.by_length.items()},
        "unread": list(run.unread),
        "warnings": list(run.warnings),
    }


def _figures(measures: Measures) -> dict[str, float]:
    return {name: getattr(measures, name) for name in MEASURES}


def _level(level: Level) -> dict[str, float]:
    return {"f1": level.f1, **asdict(level)}


def summarise(board: Leaderboard) -> Iterator[str]:
    """One run in detail, or several side by side."""
    yield from _detail(board) if len(board.entries) == 1 else _compare(board)
    if board.ranking:
        yield from ("", *_other_measures(board), "")
    if board.documents:
        yield (
            f"Intervals: {board.resamples:,} resamples of {board.documents:,} suspicious "
            f"documents, seed {board.seed}."
        )
    elif board.ranking:
        yield f"No intervals: they need cases in at least {FEWEST_DOCUMENTS} suspicious documents."
    for reason in dict.fromkeys(entry.run.why_not_normalised for entry in board.ranking):
        if reason:
            yield f"No normalised measures: they need the lengths of the texts. {reason}"
    if any(entry.run.warnings for entry in board.ranking):
        yield "(!) The figures may mislead: see the warnings."


def _detail(board: Leaderboard) -> Iterator[str]:
    (entry,) = board.ranking
    run = entry.run
    parts = {
        "all": run.overall,
        **{f"obfuscation: {label}": part for label, part in run.by_obfuscation.items()},
        **{f"length: {label}": part for label, part in run.by_length.items()},
    }
    rows = [
        [label, *_cells(board.measures(part)), f"{part.cases:,}", f"{part.detections:,}"]
        for label, part in parts.items()
    ]
    if entry.intervals:
        spans = (_span(entry.intervals[measure]) for measure in MEASURES)
        rows.insert(1, [f"  {CONFIDENCE:.0%} interval", *spans, "", ""])
    yield f"{_name(entry)} ({board.average} average)"
    yield from tabulate([["", *MEASURES, "cases", "detections"], *rows])


def _compare(board: Leaderboard) -> Iterator[str]:
    rows = [["rank", "run", "plagdet", f"{CONFIDENCE:.0%} interval", *MEASURES[1:], "lead on next"]]
    for entry in board.ranking:
        plagdet, *rest = _cells(board.measures(entry.run.overall))
        span = _span(entry.intervals["plagdet"]) if entry.intervals else "-"
        rows.append([str(entry.rank), _name(entry), plagdet, span, *rest, _lead(entry)])
    rows += [["-", failure.name, "not scored", *[""] * 5] for failure in board.failures]
    yield f"Leaderboard ({board.average} average)"
    yield from tabulate(rows)
    for by, groups in (
        ("obfuscation", [entry.run.by_obfuscation for entry in board.ranking]),
        ("length", [entry.run.by_length for entry in board.ranking]),
    ):
        if any(groups):
            rows = [
                [_name(entry), *(f"{board.measures(part).plagdet:.4f}" for part in parts.values())]
                for entry, parts in zip(board.ranking, groups, strict=True)
            ]
            cases = ["cases", *(f"{part.cases:,}" for part in groups[0].values())]
            yield from ("", *tabulate([[f"Plagdet by {by}", *groups[0]], cases, *rows]))


def _other_measures(board: Leaderboard) -> Iterator[str]:
    rows = [
        ["", "Case level", "Document level", "Normalised"],
        ["", *["F1     prec.  recall"] * 2, "plagdet prec.  recall"],
    ]
    for entry in board.ranking:
        run = entry.run
        levels = (
            f"{level.f1:.4f} {level.precision:.4f} {level.recall:.4f}"
            for level in (run.case_level, run.document_level)
        )
        normalised = "{}  {} {}".format(*_cells(run.normalised)) if run.normalised else "-"
        rows.append([_name(entry), *levels, normalised])
    return tabulate([[f"{cell} " for cell in row] for row in rows])


def _name(entry: RankedRun) -> str:
    return entry.run.name + " (!)" * bool(entry.run.warnings)


def _cells(measures: Measures) -> list[str]:
    return [f"{figure:.4f}" for figure in _figures(measures).values()]


def _span(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.3f}-{interval[1]:.3f}"


def _lead(entry: RankedRun) -> str:
    if not entry.lead:
        return ""
    return (
        f"{entry.lead.difference:.4f} {'beyond' if entry.lead.beyond_chance else 'within'} chance"
    )
