"""A real `dask scheduler` with two worker processes on loopback, for every test that asks.

The workers have a working folder of their own. Tests that use the cluster are slow to start, so
they share it.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

import dejatext

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def pause_at(address):
    """A task that pauses one worker, as a lack of memory would."""
    from distributed import Status, get_worker

    if (worker := get_worker()).address == address:
        worker.loop.add_callback(setattr, worker, "status", Status.paused)
    time.sleep(0.1)


class DaskCluster:
    def __init__(self, folder):
        self._folder, self._processes, self._workers = folder, [], []
        self._file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0")

    def _start(self, command, *options, path=()):
        paths = [
            *map(str, path),
            str(Path(__file__).parent),
            str(Path(dejatext.__file__).parents[1]),
        ]
        settings = {"PYTHONPATH": os.pathsep.join(paths), "DASK_TEMPORARY_DIRECTORY": "."}
        options = [*_LOOPBACK, "--scheduler-file", self._file, *options]
        with (self._folder / "log").open("ab") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", command, *options],
                cwd=self._folder,
                env=os.environ | settings,
                stdout=log,
                stderr=log,
            )
        self._processes.append(process)
        return process

    def start_worker(self, path=()):
        """A worker that looks for modules in `path` first."""
        options = ["--nthreads", "1", "--no-nanny", "--memory-limit", "0"]
        self._workers.append(self._start("worker", *options, path=path))
        return self._workers[-1]

    def connect(self):
        from distributed import Client

        self.client = Client(scheduler_file=self._file, timeout=60, set_as_default=False)
        self.address = json.loads(self._file.read_text())["address"]

    def restore(self, workers=2):
        """Wait until there are so many workers, starting those that are missing."""
        self._workers = [worker for worker in self._workers if worker.poll() is None]
        while len(self._workers) < workers:
            self.start_worker()
        deadline = time.monotonic() + 60
        while len(self.client.nthreads()) != workers:
            assert time.monotonic() < deadline, (self._folder / "log").read_text()
            time.sleep(0.05)

    @contextmanager
    def killing_a_worker(self, after=2):
        """Within this, the first worker to begin more than `after` tasks is killed at that one."""
        from distributed import WorkerPlugin

        mark = self._folder / f"killed-{time.monotonic_ns()}"

        class Killer(WorkerPlugin):
            begun = 0

            def transition(self, key, start, finish, **_):
                self.begun += finish == "executing"
                if self.begun > after and not mark.exists():
                    mark.mkdir()  # Only one worker can.
                    threading.Timer(0.002, os.kill, (os.getpid(), signal.SIGKILL)).start()

        self.client.register_plugin(Killer(), name="killer")
        try:
            yield
            assert mark.exists(), "The run had too few tasks for a worker to be killed."
        finally:
            while mark.exists() and all(worker.poll() is None for worker in self._workers):
                time.sleep(0.01)
            self.client.unregister_worker_plugin("killer")

    def close(self):
        if hasattr(self, "client"):
            self.client.close()
        for process in self._processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="session")
def _dask_cluster(tmp_path_factory):
    cluster = DaskCluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start_worker()
        cluster.start_worker()
        cluster.connect()
        yield cluster
    finally:
        cluster.close()


@pytest.fixture
def cluster(_dask_cluster):
    """Has `address`, and `killing_a_worker()` to run something in."""
    _dask_cluster.restore()
    return _dask_cluster
