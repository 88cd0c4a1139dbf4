"""The decorator for hot loops. Importing this module imports Numba, which takes a second."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from dejatext.tasks.progress import Progress

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and run without the interpreter lock.

    Numba notices a change in a kernel's own file only. So a kernel calls no kernel of another
    file, and after changing a constant that others import, delete the `__pycache__` folders.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def step(function: Function) -> Function:
    """A part of a kernel, which only kernels call. Lacking a Python wrapper, it compiles faster."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(**options)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._told = False

    def on_start(self, _: object) -> None:
        if not self._told:
            self._told = True
            self._progress.note("Compiling for this machine. Only the first run waits for this.")

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announce_compiling(progress: Progress) -> Iterator[None]:
    """Explain the wait if a kernel has to be compiled."""
    with event.install_listener("numba:compile", _CompileNotice(progress)):
        yield
