"""Intrinsic detection: accuracy of every method, false alarms on honest writing, and growth."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.class_files import english_books
from benchmarks.harness import DEJATEXT, Bench, BenchmarkError, Row, Usage
from benchmarks.reuse import read_json
from dejatext.intrinsic.findings import StyleMethod

_LEAST_PLAGDET, _MOST_FLAGGED = 0.42, 12
_BOOK = 500_000  # characters


def methods(bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus("style")
    clean = {file.stem for file in corpus.glob("truth/*.xml") if "<feature" not in file.read_text()}
    for method in StyleMethod:
        usage = _style(bench, corpus, "susp", "--method", method)
        score = _score(bench, corpus, usage.output / "pan")
        flagged = sum(
            Path(each["name"]).stem in clean for each in _judged(usage) if each["passages"]
        )
        parts = ", ".join(
            f"{name} {score[name]:.2f}" for name in ("precision", "recall", "granularity")
        )
        rows = (
            (
                "plagdet",
                f"{score['plagdet']:.3f} ({parts})",
                f"at least {_LEAST_PLAGDET}",
                score["plagdet"] >= _LEAST_PLAGDET,
            ),
            (
                "clean books flagged",
                f"{flagged} of {len(clean)}",
                f"at most {_MOST_FLAGGED}",
                flagged <= _MOST_FLAGGED,
            ),
        )
        for measure, value, target, met in rows:
            goal = (target, met) if method is StyleMethod.DEFAULT else ("", None)
            yield Row(f"{method}: {measure}", value, "", *goal)
        yield Row(f"{method}: time and memory", _cost(usage))


def honest(bench: Bench) -> Iterator[Row]:
    """Real writing with nothing put in."""
    reviews = bench.data / "comments" / "films-imdb.jsonl.gz"
    if not reviews.is_file():
        raise BenchmarkError(f"There is no {reviews}.")
    for name, path in ("papers", bench.corpus("pan25") / "src"), ("film reviews", reviews):
        judged = _judged(_style(bench, bench.data, path))
        flagged = sum(bool(each["passages"]) for each in judged)
        yield Row(f"{name} flagged", f"{flagged} of the {len(judged)} long enough to judge")


def growth(bench: Bench) -> Iterator[Row]:
    """The length of a book, and ten times that."""
    folder, text = bench.new_folder(), ""
    for book in english_books(bench.corpus("books")):
        if len(text := text + "\n\n".join(book) + "\n\n") >= 10 * _BOOK:
            break
    for length in _BOOK, 10 * _BOOK:
        (folder / "book.txt").write_text(text[:length], encoding="utf-8")
        yield Row(f"one text of {length:,} characters", _cost(_style(bench, folder, "book.txt")))


def _style(bench: Bench, folder: Path, *arguments: str | Path) -> Usage:
    return bench.run(
        lambda output: [*DEJATEXT, "style", *arguments, "--pan", output / "pan", "--json", "-"],
        folder,
    )


def _score(bench: Bench, corpus: Path, detections: Path) -> Any:
    scored = bench.run(lambda _: [*DEJATEXT, "score", "truth", detections, "--json", "-"], corpus)
    return read_json(scored)["runs"][0]


def _judged(usage: Usage) -> list[Any]:
    return [each for each in read_json(usage)["documents"] if each["outcome"] == "judged"]


def _cost(usage: Usage) -> str:
    return f"{usage.seconds:.1f} s, {usage.megabytes:,.0f} MB"
