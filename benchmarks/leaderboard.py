"""All our methods on PAN's two corpora, ranked by `dejatext score`."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.harness import DEJATEXT, Bench, Row
from benchmarks.reuse import read_json
from dejatext.detect.options import METHODS

_OPTIONS = {"words-only": ["--words-only"]} | {name: ["--method", name] for name in METHODS}


def pan13(bench: Bench) -> Iterator[Row]:
    return _rank(bench, "pan13", ["align", "."])


def pan09(bench: Bench) -> Iterator[Row]:
    return _rank(bench, "pan09", ["check", "susp", "--against", "src", "--sources-only"])


def _rank(bench: Bench, name: str, task: Sequence[str]) -> Iterator[Row]:
    """Each method runs once, so its time is a rough one."""
    corpus, runs = bench.corpus(name), bench.new_folder()

    def command(method: str, _output: Path) -> list[str | Path]:
        return [*DEJATEXT, *task, *_OPTIONS[method], "--pan", runs / method]

    usages = {method: bench.run(partial(command, method), corpus) for method in _OPTIONS}
    scored = bench.run(
        lambda _: [*DEJATEXT, "score", corpus / "truth", *usages, "--json", "-"], runs
    )
    for run in sorted(read_json(scored)["runs"], key=lambda run: -run["plagdet"]):
        usage = usages[run["name"]]
        costs = f"{usage.seconds:.0f} s, {usage.megabytes:,.0f} MB"
        yield Row(f"plagdet, {run['name']}", f"{run['plagdet']:.3f} in {costs}")
