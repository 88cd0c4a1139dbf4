"""How the time for a quiz grows with its class. It needs no corpus."""

import csv
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import DEJATEXT, Bench, Command, Row

_SIZES = 100, 1000
_QUESTIONS = 10
_MOST_TIMES = 12
_COPIERS = 50  # One student in so many copies an answer.


def growth(bench: Bench) -> Iterator[Row]:
    folder = bench.new_folder()
    bench.run(lambda _: [sys.executable, "-m", __name__, folder], Path(__file__).parents[1])
    small, large = bench.race([_check(size) for size in _SIZES], folder)
    yield Row(f"wall time, {_SIZES[0]} students", f"{small.seconds:.2f} s")
    yield Row(
        f"wall time, {_SIZES[1]:,} students",
        f"{large.seconds:.2f} s ({large.seconds / small.seconds:.1f}×)",
        target=f"at most {_MOST_TIMES}×",
        met=large.seconds <= _MOST_TIMES * small.seconds,
    )
    yield Row(f"peak memory, {_SIZES[1]:,} students", f"{large.megabytes:,.0f} MB")
    pairs = json.loads((large.output / "result.json").read_bytes())["pairs"]
    planted = [{_label(n - 1), _label(n)} for n in range(1, _SIZES[1], _COPIERS)]
    found = sum({pair["a"], pair["b"]} in planted for pair in pairs)
    yield Row("planted pairs found", f"{found} of {len(planted)}", "", "all", found == len(planted))
    yield Row("other pairs", str(len(pairs) - found), "", "none", len(pairs) == found)


def _check(size: int) -> Command:
    return lambda output: [*DEJATEXT, "check", f"{size}.csv", "--json", output / "result.json"]


def _label(student: int) -> str:
    return f"s{student}@example.edu"


def _write(folder: Path) -> None:
    """Words are drawn by their frequencies. To two questions, half give one right answer."""
    import wordfreq

    chance = random.Random(0)
    words = [word for word in wordfreq.top_n_list("en", 20_000) if word.isalpha()]
    weights = [wordfreq.word_frequency(word, "en") for word in words]

    def answer(sentences: int) -> str:
        drawn = chance.choices(words, weights, k=13 * sentences)
        return " ".join(
            " ".join(drawn[at : at + 13]).capitalize() + "." for at in range(0, len(drawn), 13)
        )

    right = answer(2), answer(2)
    rows: list[list[str]] = []
    for student in range(max(_SIZES)):
        short = [each if chance.random() < 0.5 else answer(2) for each in right]
        rows.append([_label(student), *short, *(answer(6) for _ in range(_QUESTIONS - 2))])
        if student % _COPIERS == 1:
            rows[-1][-1] = rows[-2][-1]
    header = ["Email address", *(f"Response {n + 1}" for n in range(_QUESTIONS))]
    for size in _SIZES:
        with (folder / f"{size}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows[:size]])


if __name__ == "__main__":
    _write(Path(sys.argv[1]))
