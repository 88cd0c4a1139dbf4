"""What every benchmark shares: data, timed processes and the rows of the table.

This process imports nothing heavy, because a child's peak memory starts from its parent's.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

DEJATEXT = (sys.executable, "-m", "dejatext")


class BenchmarkError(Exception):
    """A benchmark could not be run."""


@dataclass(frozen=True, slots=True)
class Row:
    """One line of the table."""

    measure: str
    value: str
    peer: str = ""
    target: str = ""
    met: bool | None = None


@dataclass(frozen=True, slots=True)
class Usage:
    """What a whole process took, and the folder with its `stdout` and other outputs."""

    seconds: float
    megabytes: float
    output: Path


Command = Callable[[Path], Sequence[str | Path]]
"""Gives the arguments of a run, from the empty folder that it may write to."""


@dataclass(frozen=True, slots=True)
class Bench:
    """The setting that each benchmark is handed."""

    data: Path
    scratch: Path
    repeats: int

    def corpus(self, name: str) -> Path:
        """The folder of this name in the data, or else its archive unpacked into the cache."""
        if (self.data / name).is_dir():
            return self.data / name
        archive = self.data / f"{name}.tar.xz"
        if not archive.is_file():
            raise BenchmarkError(f"{self.data} has neither {name}/ nor {archive.name}.")
        cache = Path(os.environ.get("DEJATEXT_CACHE") or user_cache_path("dejatext"), "benchmarks")
        stat = archive.stat()
        unpacked = cache / f"{name}-{stat.st_size}-{stat.st_mtime_ns}"
        if not unpacked.is_dir():
            print(f"Unpacking {archive} into {unpacked}...", file=sys.stderr)
            cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=cache) as stage, tarfile.open(archive) as tar:
                tar.extractall(Path(stage, "all"), filter="data")
                Path(stage, "all").rename(unpacked)
        return unpacked / name

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def run(self, command: Command, cwd: Path, env: Mapping[str, str] | None = None) -> Usage:
        """Run a process to its end, once."""
        output = self.new_folder()
        arguments = command(output)
        with (output / "stdout").open("wb") as out, (output / "stderr").open("wb") as err:
            start = time.perf_counter()
            process = subprocess.Popen(
                arguments, cwd=cwd, stdout=out, stderr=err, env={**os.environ, **(env or {})}
            )
            _, status, resources = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            said = (output / "stderr").read_text(errors="replace").strip().rpartition("\n")[2]
            shown = " ".join(map(str, arguments[:5]))
            raise BenchmarkError(f"`{shown} ...` ended with status {process.returncode}: {said}")
        unit = 1 if sys.platform == "darwin" else 1024
        return Usage(seconds, resources.ru_maxrss * unit / 1e6, output)

    def race(self, commands: Sequence[Command], cwd: Path) -> list[Usage]:
        """Each command's median time and highest memory, after a round that warms the caches.

        They take turns, so that other load on the machine falls on all alike.
        """
        _, *rounds = (
            [self.run(command, cwd) for command in commands] for _ in range(1 + self.repeats)
        )
        return [
            Usage(
                statistics.median(run.seconds for run in runs),
                max(run.megabytes for run in runs),
                runs[-1].output,
            )
            for runs in zip(*rounds, strict=True)
        ]


def is_installed(program: str) -> bool:
    return shutil.which(program) is not None
