"""Finding reuse with default settings, that is by meaning too, and what that costs."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.class_files import english_books, take
from benchmarks.harness import DEJATEXT, Bench, BenchmarkError, Row
from benchmarks.reuse import accuracy, compete, read_json

_SEARCH = ("check", "susp", "--against", "src", "--sources-only")
_ESSAYS, _ESSAY_WORDS = 200, 2000
_SMALL_CLASS = 30


def translated(bench: Bench) -> Iterator[Row]:
    yield from _measures(_score(bench, "translated", *_SEARCH), 0.90)


def pan25(bench: Bench) -> Iterator[Row]:
    yield from _measures(_score(bench, "pan25", "align", "."), 0.66)
    words = _score(bench, "pan25", "align", ".", "--words-only")
    yield accuracy("plagdet", words, None, of=", by words only")


def pan09(bench: Bench) -> Iterator[Row]:
    ours, _, costs = compete(
        bench,
        bench.corpus("pan09"),
        lambda output: [*DEJATEXT, *_SEARCH, "--pan", output / "pan"],
        most_times=10,
        most_megabytes=3000,
    )
    yield from _measures(ours, 0.925)
    yield from costs


def pan13(bench: Bench) -> Iterator[Row]:
    words = _score(bench, "pan13", "align", ".", "--words-only")
    least = round(words["plagdet"] - 0.005, 4)
    yield accuracy("plagdet", _score(bench, "pan13", "align", "."), None, least=least)


def honest(bench: Bench) -> Iterator[Row]:
    """Any match at all, in answers to one question and in excerpts of different books."""
    corpus = bench.corpus("short-answers")
    with (corpus / "labels.csv").open(newline="", encoding="utf-8") as file:
        own = [f"susp/{row['file']}" for row in csv.DictReader(file) if row["label"] == "non"]
    for partner, options in ("their sources", _SEARCH[2:]), ("each other", ()):
        matched = len(_matched(bench, corpus, *own, *options))
        yield Row(
            f"`non` answers matched with {partner}",
            f"{matched} of {len(own)}",
            "",
            "none",
            not matched,
        )

    checked = _check(bench, _book_essays(bench), ".")
    matched = sum(bool(document["matches"]) for document in checked)
    yield Row("excerpts of books matched with each other", f"{matched} of {len(checked)}")


def honest_reviews(bench: Bench) -> Iterator[Row]:
    """Texts that share subjects, and seldom text."""
    reviews = bench.data / "comments" / "films-imdb.jsonl.gz"
    if not reviews.is_file():
        raise BenchmarkError(f"There is no {reviews}.")
    checked = _check(bench, bench.data, reviews.resolve(), "--words-only")
    by_words = {document["name"] for document in checked if document["matches"]}
    share = len(_matched(bench, bench.data, reviews.resolve()) - by_words) / len(checked)
    yield Row("film reviews matched by words", f"{len(by_words) / len(checked):.2%}")
    yield Row(
        "film reviews matched by meaning alone", f"{share:.2%}", "", "at most 2%", share <= 0.02
    )


def essays(bench: Bench) -> Iterator[Row]:
    folder = _book_essays(bench)
    check = (*DEJATEXT, "check", ".", "--json", "-")
    ours, words = bench.race([lambda _: check, lambda _: [*check, "--words-only"]], folder)
    ratio = ours.seconds / words.seconds
    yield Row(
        f"wall time, {len(list(folder.iterdir()))} essays of {_ESSAY_WORDS:,} words",
        f"{ours.seconds:.2f} s ({ratio:.1f}×)",
        f"--words-only {words.seconds:.2f} s",
        "at most 5×",
        ratio <= 5,
    )


def small_class(bench: Bench) -> Iterator[Row]:
    """What a teacher waits for most often, which is mostly the start of the process."""
    folder = min(bench.corpus("classes").iterdir()) / "essays"
    essays = map(str, sorted(folder.iterdir())[:_SMALL_CLASS])
    check = (*DEJATEXT, "check", *essays, "--json", "-")
    ours, words = bench.race([lambda _: check, lambda _: [*check, "--words-only"]], folder)
    yield Row(
        f"wall time, {_SMALL_CLASS} real essays",
        f"{ours.seconds:.2f} s",
        f"--words-only {words.seconds:.2f} s",
    )
    yield Row("peak memory", f"{ours.megabytes:.0f} MB", "", "400 MB", ours.megabytes <= 400)


def _book_essays(bench: Bench) -> Path:
    """A folder with one excerpt of each of many books."""
    folder = bench.new_folder()
    for number, book in enumerate(islice(english_books(bench.corpus("books")), _ESSAYS)):
        text = "\n\n".join(take(iter(book), _ESSAY_WORDS))
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    return folder


def _measures(run: Any, least: float) -> Iterator[Row]:
    yield accuracy("plagdet", run, None, least=least)
    yield from (accuracy(name, run, None) for name in ("precision", "recall", "granularity"))


def _score(bench: Bench, name: str, *arguments: str) -> Any:
    corpus = bench.corpus(name)
    found = bench.run(lambda output: [*DEJATEXT, *arguments, "--pan", output / "pan"], corpus)
    score = [*DEJATEXT, "score", "truth", str(found.output / "pan"), "--json", "-"]
    return read_json(bench.run(lambda _: score, corpus))["runs"][0]


def _check(bench: Bench, folder: Path, *arguments: str | Path) -> Any:
    usage = bench.run(lambda _: [*DEJATEXT, "check", *arguments, "--json", "-"], folder)
    return read_json(usage)["documents"]


def _matched(bench: Bench, folder: Path, *arguments: str | Path) -> set[str]:
    return {each["name"] for each in _check(bench, folder, *arguments) if each["matches"]}
