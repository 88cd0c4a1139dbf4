"""The folder through which the stages of a run hand each other arrays."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from dejatext.errors import ClusterError, OutputError
from dejatext.store.arrays import map_array
from dejatext.store.drafts import SCRATCH, draft_folder
from dejatext.tasks.cluster import UnsharedError
from dejatext.tasks.runner import Runner


@dataclass(frozen=True, slots=True)
class Scratch:
    """A task that runs twice writes the same bytes to the same places."""

    folder: Path

    def save(self, name: str, array: NDArray[Any]) -> None:
        """Whoever has the array open from an earlier try keeps a whole one. Nothing is synced."""
        draft = self.folder / f"{secrets.token_hex(8)}.npy"
        np.save(draft, array, allow_pickle=False)
        draft.replace(self.folder / f"{name}.npy")

    def load(self, name: str) -> NDArray[Any]:
        return map_array(self.folder / f"{name}.npy")

    def discard(self, pattern: str) -> None:
        for path in self.folder.glob(f"{pattern}.npy"):
            path.unlink()

    def begin(self, name: str) -> None:
        """Start an array that many tasks write to, each in a stretch of its own."""
        (self.folder / name).touch()

    def write(self, name: str, start: int, array: NDArray[Any]) -> None:
        with (self.folder / name).open("r+b") as file:
            file.seek(start * array.itemsize)
            file.write(array.data)

    def gather(
        self, name: str, dtype: DTypeLike, starts: NDArray[np.int64], sizes: NDArray[np.int64]
    ) -> NDArray[Any]:
        """Stretches of such an array, end to end."""
        values = np.empty(sizes.sum(), dtype)
        target, width, end = values.view(np.uint8).data, values.itemsize, 0
        with (self.folder / name).open("rb", buffering=0) as file:
            for start, size in zip(
                (starts * width).tolist(), (sizes * width).tolist(), strict=True
            ):
                file.seek(start)
                file.readinto(target[end : end + size])
                end += size
        return values

    def view(self, name: str, dtype: DTypeLike) -> NDArray[Any]:
        path = self.folder / name
        if path.stat().st_size:
            return np.asarray(np.memmap(path, dtype, "r"))
        return np.frombuffer(b"", dtype)


@contextmanager
def temporary_scratch(parent: str | os.PathLike[str] | None) -> Iterator[Scratch]:
    """A folder that only this user can read, and that is removed when the run ends.

    It is hidden, so that readers pass over it if it lies among the inputs.
    """
    within = Path(parent or tempfile.gettempdir()).absolute()
    try:
        with draft_folder(within, SCRATCH) as folder:
            yield Scratch(folder)
    except OSError as error:
        raise OutputError(
            f"Cannot keep working files in {within}: {error.strerror or error}. "
            "Name a folder with more room with --scratch."
        ) from error


@contextmanager
def shared_scratch(
    runner: Runner, parent: str | os.PathLike[str] | None, near: Iterable[object] = ()
) -> Iterator[Scratch]:
    """A temporary scratch folder that the runner's workers can write to.

    With no `parent`, workers elsewhere get the first folder that they share with this machine:
    the current one, the one around the first path in `near`, or the system's temporary one.
    """
    places = [parent]
    if runner.remote and not parent:
        paths = [Path(each).absolute() for each in near if isinstance(each, str | os.PathLike)]
        places = [Path.cwd(), *(path.parent for path in paths[:1]), None]
    failures: list[Exception] = []
    for place in places:
        with ExitStack() as stack:
            try:
                scratch = stack.enter_context(temporary_scratch(place))
                runner.require_shared([scratch.folder], writable=True)
            except OutputError as error:
                failures.append(error)
                continue
            except UnsharedError as error:
                failures.append(
                    ClusterError(
                        f"The worker {error.worker} cannot write in {scratch.folder.parent}. "
                        "Name a folder that all machines share, at the same path, with --scratch."
                    )
                )
                continue
            yield scratch
            return
    raise failures[0]
