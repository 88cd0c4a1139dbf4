"""The four commands on Dask: time beside the local run, and memory at two collection sizes."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks import library_files
from benchmarks.harness import DEJATEXT, Bench, BenchmarkError, Command, Row

Job = Callable[[Path, Sequence[Path]], Sequence[str | Path]]
"""Gives a command's arguments, from its output folder and the collection."""

_SCRIPT = (sys.executable, library_files.__file__)
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_WORKERS = 2


def dedup(bench: Bench) -> Iterator[Row]:
    return _rows(bench, lambda out, texts: ["dedup", *texts, "--dropped", out / "dropped.csv"])


def phrases(bench: Bench) -> Iterator[Row]:
    return _rows(bench, lambda out, texts: ["phrases", "build", out / "store", *texts])


def index(bench: Bench) -> Iterator[Row]:
    return _rows(bench, lambda out, texts: ["index", "add", out / "lib", *texts, "--words-only"])


def check(bench: Bench) -> Iterator[Row]:
    essays = sorted(bench.corpus("pan09").glob("susp*/*.txt"))[:20]

    def job(out: Path, texts: Sequence[Path]) -> list[str | Path]:
        sources = [part for each in texts for part in ("--against", each)]
        own = essays if texts[0].is_dir() else essays[:1]
        return ["check", *own, *sources, "--words-only", "--json", out / "result.json"]

    return _rows(bench, job, times=10)


def _rows(bench: Bench, job: Job, times: int = 3) -> Iterator[Row]:
    books, folder = bench.corpus("books"), bench.new_folder()
    few = sorted(books.glob("*.txt"), key=lambda path: path.stat().st_size)[:_WORKERS]

    def command(texts: Sequence[Path], *options: str) -> Command:
        return lambda out: [*DEJATEXT, *job(out, texts), "--workers", str(_WORKERS), *options]

    local = ("--cluster", "local")
    commands = [command([books]), command([books], *local), command(few), command(few, *local)]
    alone, spread, idle, started = (run.seconds for run in bench.race(commands, folder))
    start_up = started - idle
    yield Row(
        "books: time with --cluster local",
        f"{spread:.1f} s, of which start-up {start_up:.1f} s ({(spread - start_up) / alone:.2f}×)",
        f"alone {alone:.1f} s",
        "at most 1.5×, plus start-up",
        spread <= 1.5 * alone + start_up,
    )

    bench.run(lambda _: [*_SCRIPT, "grow", books, str(times - 1), folder / "more"], folder)
    peaks: list[float] = []
    for name, texts in ("books", [books]), (f"{times}× books", [books, folder / "more"]):
        with _cluster(bench.new_folder(), peaks) as address, _watch_disk(bench.scratch) as disk:
            run = bench.run(command(texts, "--cluster", address), folder)
        size = sum(path.stat().st_size for each in texts for path in each.rglob("*"))
        yield Row(
            f"{name}, {size / 1e6:.0f} MB, on a scheduler",
            f"{run.seconds:.1f} s; worker {peaks[-1]:.0f} MB, coordinator {run.megabytes:.0f} MB, "
            f"disk {(max(disk) - disk[0]) / 1e6:.0f} MB",
        )
    growth = peaks[1] / peaks[0]
    yield Row(f"worker memory at {times}×", f"{growth:.2f}×", "", "at most 1.2×", growth <= 1.2)


@contextmanager
def _cluster(folder: Path, peaks: list[float]) -> Iterator[str]:
    """Gives a scheduler's address, and afterwards adds its workers' peak megabytes to `peaks`."""
    file, log = folder / "scheduler.json", folder / "log"

    def start(command: str, *options: str) -> subprocess.Popen[bytes]:
        program = [sys.executable, "-m", "dask", command, *_LOOPBACK, "--scheduler-file", str(file)]
        with log.open("ab") as out:
            return subprocess.Popen([*program, *options], cwd=folder, stdout=out, stderr=out)

    scheduler = start("scheduler", "--port", "0")
    options = ("--nthreads", "1", "--no-nanny", "--memory-limit", "0")
    workers = [start("worker", *options) for _ in range(_WORKERS)]
    try:
        deadline = time.monotonic() + 60
        while log.read_text().count("Registered to:") < _WORKERS:
            if time.monotonic() > deadline:
                raise BenchmarkError("The Dask workers did not start.")
            time.sleep(0.1)
        yield json.loads(file.read_text())["address"]
    finally:
        for process in *workers, scheduler:
            process.kill()
        most = max(os.wait4(worker.pid, 0)[2].ru_maxrss for worker in workers)
        peaks.append(most * (1 if sys.platform == "darwin" else 1024) / 1e6)
        scheduler.wait()


@contextmanager
def _watch_disk(folder: Path) -> Iterator[list[int]]:
    """The bytes that the files in `folder` take, at first and then five times a second."""

    def taken() -> int:
        total = 0
        for within, _, names in os.walk(folder):
            for name in names:
                with suppress(OSError):
                    total += Path(within, name).stat().st_blocks * 512
        return total

    def watch() -> None:
        while not done.wait(0.2):
            sizes.append(taken())

    sizes, done = [taken()], threading.Event()
    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield sizes
    finally:
        done.set()
        watcher.join()
