"""The one way to start another Python process, and to end it."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

from dejatext.errors import DejatextError


def start_python(
    code: str,
    *,
    stdout: int = subprocess.PIPE,
    stderr: int | IO[bytes] = subprocess.DEVNULL,
    one_core: bool = True,
) -> subprocess.Popen[bytes]:
    """A process in a group of its own, which imports what this one does."""
    # -P and whole paths only: the current folder may hold a student's `pickle.py`.
    path = [*filter(os.path.isabs, map(str, sys.path)), str(Path(__file__).parents[2])]
    limits = {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"} if one_core else {}
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", code],
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=stderr,
            env=os.environ | limits | {"PYTHONPATH": os.pathsep.join(path)},
            start_new_session=True,
        )
    except OSError as error:
        raise DejatextError(f"Cannot start a worker with {sys.executable}: {error}.") from error


def stop(process: subprocess.Popen[bytes]) -> None:
    """End its group, close its pipes, and wait for it."""
    with suppress(OSError), process:
        if process.returncode is None:  # Otherwise its number may be another's by now.
            kill_group(process.pid)


def kill_group(worker: int) -> None:
    """End a worker and, where there are process groups, the programs that it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(worker, signal.SIGTERM)
        else:
            os.killpg(worker, signal.SIGKILL)
