"""The one way to start another Python process, and to end it."""

import gc
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

from dejatext.errors import DejatextError

_OPEN_FILES = 10_240  # the most that macOS grants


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
    python, env = sys.executable, os.environ | limits | {"PYTHONPATH": os.pathsep.join(path)}
    if sys.platform == "win32" and sys.prefix != sys.base_prefix:
        # A virtual environment's python.exe only launches the real one, which would outlast it
        # for a moment, with its files open. This is how `multiprocessing` avoids it.
        python, env["__PYVENV_LAUNCHER__"] = getattr(sys, "_base_executable", python), python
    try:
        return subprocess.Popen(
            [python, "-P", "-c", code],
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=stderr,
            env=env,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        raise DejatextError(f"Cannot start a worker with {sys.executable}: {error}.") from error


def become_worker() -> IO[bytes]:
    """Returns the pipe from the caller, which then is standard input no more.

    On Windows, a library that is being loaded waits for any thread that reads standard input.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    _end_children_too()
    return pipe


def _end_children_too() -> None:
    """Windows ends no groups, but it ends the processes of a job when the job's owner ends."""
    if sys.platform == "win32":
        import ctypes

        system, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
        system.CreateJobObjectW.restype = handle
        job = handle(system.CreateJobObjectW(None, None))
        # A JOBOBJECT_EXTENDED_LIMIT_INFORMATION with only JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE set.
        kind, limits = 9, (bytes(16) + (0x2000).to_bytes(4, "little")).ljust(144, b"\0")
        system.SetInformationJobObject(job, kind, limits, len(limits))
        system.AssignProcessToJobObject(job, handle(-1))  # this process


def tune_interpreter() -> None:
    """For a process of our own. A program that imports us keeps its settings."""
    # Importing Numba makes a million objects that live to the end. Searching them for cycles,
    # then and on exit, would take a tenth of a usual run.
    gc.set_threshold(500_000)
    # A thread that returns from a kernel waits so long for the interpreter lock, on an idle core.
    # Windows would round less down to no wait at all, and spin.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)


def allow_open_files() -> None:
    """macOS allows 256. Each mapped file takes one, as does each large file of an upload."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            most = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def stop(process: subprocess.Popen[bytes]) -> None:
    """End its group, close its pipes, and wait for it."""
    with suppress(OSError), process:
        if process.returncode is None:  # Otherwise its number may be another's by now.
            kill_group(process.pid)


def kill_group(worker: int) -> None:
    """End a worker and the programs that it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(worker, signal.SIGTERM)
        else:
            os.killpg(worker, signal.SIGKILL)
