"""The one way to run work in parallel."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from dejatext.errors import ClusterError, InputError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

TASK_SIZE = 200_000
"""Documents are handed to workers in batches of about so many code points."""


class UnsharedError(ClusterError):
    """A worker lacks a path that tasks need."""

    def __init__(self, worker: str, path: Path, writable: bool) -> None:
        super().__init__(
            f"The worker {worker} cannot {'write in' if writable else 'see'} {path}. "
            "Put it on a file system that all machines share, at the same path."
        )
        self.worker = worker


def count_cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Runner:
    """Runs tasks on threads, which suits kernels that release the interpreter lock.

    A task is a module-level function, or a `functools.partial` of one, that takes plain data
    and returns plain data, so that it does not matter where it runs.
    """

    remote = False
    """Whether tasks may run on other machines."""

    def __init__(self, workers: int | None = None) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"The number of workers must be at least 1, not {workers}.")
        self.workers = workers or count_cores()

    def map(self, task: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
        """Yield outcomes in the order of `items`, which are drawn only a little ahead."""
        pool = ThreadPoolExecutor(self.workers)
        pending: deque[Future[Outcome]] = deque()
        try:
            for item in items:
                pending.append(pool.submit(task, item))
                if len(pending) > 4 * self.workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def require_shared(self, paths: Iterable[Path], *, writable: bool = False) -> None:
        """Raise `ClusterError` unless every worker has these, which exist, at the same place.

        Workers may have another working folder, so tasks must be given absolute paths.
        """


def batches(items: Iterable[Item], size: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """Group items into tasks, closing each when its sizes add up to `limit`."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
