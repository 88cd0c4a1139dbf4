"""A library of `books`, and one of ten times that size: build, size, speed and false alarms."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import library_files
from benchmarks.harness import DEJATEXT, Bench, Command, Row, Usage, is_installed
from benchmarks.reuse import read_json

_SCRIPT = (sys.executable, library_files.__file__)
_TIMES = 10
_MANY = 10_000, 400_000
_ADD = (*DEJATEXT, "index", "add", "--words-only")


@dataclass(frozen=True, slots=True)
class _Figures:
    build: Usage
    peer: Usage | None
    words_size: float
    vectors_size: float
    """Both as multiples of the text's."""
    warm: float
    whole: float
    alarms: int
    clean: int


def by_words(bench: Bench) -> Iterator[Row]:
    yield from _rows(bench, words_only=True, large=False)


def large_by_words(bench: Bench) -> Iterator[Row]:
    yield from _rows(bench, words_only=True, large=True)


def with_meaning(bench: Bench) -> Iterator[Row]:
    yield from _rows(bench, words_only=False, large=False)


def large_with_meaning(bench: Bench) -> Iterator[Row]:
    yield from _rows(bench, words_only=False, large=True)


def many_documents(bench: Bench) -> Iterator[Row]:
    """An essay, and a commit of one document, with libraries of few and of many short texts."""
    books, folder = bench.corpus("books"), bench.new_folder()
    bench.run(lambda _: [*_SCRIPT, "essays", books, bench.corpus("pan09"), folder], folder)
    for size in _MANY:
        bench.run(lambda _: [*_SCRIPT, "rows", books, str(size), f"{size}.jsonl"], folder)  # noqa: B023
        bench.run(lambda _: [*_ADD, str(size), f"{size}.jsonl"], folder)  # noqa: B023

    def check(size: int) -> Command:
        options = "--against", str(size), "--words-only", "--json", "-"
        return lambda _: [*DEJATEXT, "check", "essays/0.txt", *options]

    def add(size: int) -> Command:
        def command(output: Path) -> list[str | Path]:
            (output / "new.txt").write_text(f"A new text in {output.name}.")
            return [*_ADD, str(size), output / "new.txt"]

        return command

    runs = bench.race([job(size) for job in (check, add) for size in _MANY], folder)
    for name, (few, many) in ("an essay", runs[:2]), ("a commit", runs[2:]):
        for unit, a, b in ("s", few.seconds, many.seconds), ("MB", few.megabytes, many.megabytes):
            value = f"{b:.3g} {unit}, against {a:.3g} with {_MANY[0]:,} ({b / a:.2f}×)"
            yield Row(f"{name}, {_MANY[1]:,} documents", value, "", "at most 1.4×", b <= 1.4 * a)


def _rows(bench: Bench, words_only: bool, large: bool) -> Iterator[Row]:
    """The targets at ten times the size are relative, so `books` is always measured first."""
    books, folder = bench.corpus("books"), bench.new_folder()
    bench.run(lambda _: [*_SCRIPT, "essays", books, bench.corpus("pan09"), folder], folder)
    small = _measure(bench, folder, [books], words_only)
    ratio = small.build.seconds / small.peer.seconds if small.peer else None
    yield Row(
        "books: build",
        f"{small.build.seconds:.1f} s" + (f" ({ratio:.2f}×)" if ratio else ""),
        f"sim_text {small.peer.seconds:.1f} s" if small.peer else "",
        *(("at most 1.5×", ratio <= 1.5) if ratio else ("", None)),
    )
    yield from _common("books", small, words_only, 0.1 if words_only else 1)
    if large:
        bench.run(lambda _: [*_SCRIPT, "grow", books, str(_TIMES - 1), folder / "more"], folder)
        big = _measure(bench, folder, [books, folder / "more"], words_only)
        growth = big.build.seconds / small.build.seconds
        built = f"{big.build.seconds:.1f} s ({growth:.1f}× books)"
        yield _row(f"{_TIMES}×: build", built, "at most 12×", growth <= 12, words_only)
        yield from _common(f"{_TIMES}×", big, words_only, 2 * small.warm if words_only else 1)


def _common(size: str, figures: _Figures, words_only: bool, most_warm: float) -> Iterator[Row]:
    memory, total = figures.build.megabytes, figures.words_size + figures.vectors_size
    alarms = f"{figures.alarms} of {figures.clean}"
    for measure, value, target, met in (
        ("build, peak memory", f"{memory:,.0f} MB", "under 1,500 MB", memory < 1500),
        ("size", f"{total:.2f}× the text", "at most 1.8×", total <= 1.8),
        ("essay, whole process", f"{figures.whole:.2f} s", "at most 2 s", figures.whole <= 2),
        ("clean documents with a false alarm", alarms, "at most 3", figures.alarms <= 3),
    ):
        yield _row(f"{size}: {measure}", value, target, met, words_only)
    warm, most = (f"{1000 * seconds:,.0f} ms" for seconds in (figures.warm, most_warm))
    yield Row(f"{size}: essay, warm", warm, "", f"at most {most}", figures.warm <= most_warm)
    if not words_only:
        vectors = figures.vectors_size
        yield Row(
            f"{size}: vectors", f"{vectors:.2f}× the text", "", "at most 0.5×", vectors <= 0.5
        )


def _row(measure: str, value: str, target: str, met: bool, applies: bool) -> Row:
    return Row(measure, value, "", target, met) if applies else Row(measure, value)


def _measure(bench: Bench, folder: Path, sources: Sequence[Path], words_only: bool) -> _Figures:
    options = ["--words-only"] if words_only else []
    files = [file for source in sources for file in sorted(source.iterdir())]
    essay = folder / "essays" / "0.txt"

    def add(output: Path) -> list[str | Path]:
        return [*DEJATEXT, "index", "add", output / "library", *sources, *options]

    peers: list[Usage] = []
    if words_only and len(sources) == 1:
        peer: Command = lambda _: ["sim_text", "-n", "-T", "-S", essay, "/", *files]  # noqa: E731
        build, *peers = bench.race([add, peer] if is_installed("sim_text") else [add], folder)
    else:  # These take minutes, so they run once, after a small build has warmed the caches.
        bench.run(lambda out: [*DEJATEXT, "index", "add", out / "library", essay, *options], folder)
        build = bench.run(add, folder)
    library = build.output / "library"

    def check(path: Path) -> Command:
        against: tuple[str | Path, ...] = ("--against", library, "--sources-only", *options)
        return lambda _: [*DEJATEXT, "check", path, *against, "--json", "-"]

    (whole,) = bench.race([check(essay)], folder)
    warm = bench.run(lambda _: [*_SCRIPT, "time", folder / "essays", library, *options], folder)
    result = bench.run(check(folder / "clean"), folder).output / "stdout"
    alarms = read_json(bench.run(lambda _: [*_SCRIPT, "alarms", result, library], folder))
    print(f"False alarms: {json.dumps(alarms)}", file=sys.stderr)
    text = sum(file.stat().st_size for file in files)
    vectors = sum(file.stat().st_size for file in library.glob("*.meaning"))
    return _Figures(
        build,
        peers[0] if peers else None,
        (sum(file.stat().st_size for file in library.iterdir()) - vectors) / text,
        vectors / text,
        read_json(warm),
        whole.seconds,
        len(alarms),
        len(list((folder / "clean").iterdir())),
    )
