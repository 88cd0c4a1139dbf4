"""Passage clusters: the cost of one text in 300 and in 3,000 noisy reprints."""

import json
import random
import string
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import DEJATEXT, Bench, Command, Row

_SIZES = (300, 3000)
_WORDS = 200  # in the reprinted text, and in each issue's own text on either side
_LETTER_ERRORS = 0.05
_MOST_TIMES = 12


def reprints(bench: Bench) -> Iterator[Row]:
    book = max(sorted(bench.corpus("books").rglob("*.txt")), key=lambda path: path.stat().st_size)
    words, folder = book.read_text("utf-8", "replace").split(), bench.new_folder()
    for size in _SIZES:
        _write_issues(folder / f"{size}.jsonl", words, size)
    runs = bench.race([_check(f"{size}.jsonl") for size in _SIZES], folder)
    for size, run in zip(_SIZES, runs, strict=True):
        lines = (run.output / "clusters.jsonl").read_bytes().splitlines()
        found = [json.loads(line)["size"] for line in lines]
        shown = ", ".join(f"{each:,}" for each in found[:5])
        yield Row(f"cluster sizes, {size:,} reprints", shown, "", f"{size:,}", found == [size])
        yield Row(
            f"time and memory, {size:,} reprints", f"{run.seconds:.1f} s, {run.megabytes:,.0f} MB"
        )
    growth = runs[1].seconds / runs[0].seconds
    target = f"at most {_MOST_TIMES}×"
    yield Row("time for ten times as many", f"{growth:.1f}×", "", target, growth <= _MOST_TIMES)


def _check(name: str) -> Command:
    command = (*DEJATEXT, "check", name, "--words-only")
    return lambda output: [*command, "--clusters", output / "clusters.jsonl"]


def _write_issues(path: Path, words: list[str], size: int) -> None:
    """Each issue has the middle of the book, between words drawn from all over it."""
    chance = random.Random(size)
    text = " ".join(words[len(words) // 2 :][:_WORDS])
    with path.open("w", encoding="utf-8") as file:
        for number in range(size):
            before, after = (" ".join(chance.choices(words, k=_WORDS)) for _ in range(2))
            scanned = "".join(
                chance.choice(string.ascii_lowercase)
                if letter.isalpha() and chance.random() < _LETTER_ERRORS
                else letter
                for letter in f"{before}\n\n{text}\n\n{after}"
            )
            row = {"id": f"issue-{number}", "date": chance.randint(1840, 1900), "text": scanned}
            print(json.dumps(row), file=file)
