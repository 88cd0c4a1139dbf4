"""The decorators for hot loops. Importing this module imports Numba, which takes a while."""

import re
import sys
import traceback
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable, typeof_impl

from dejatext.tasks.ahead import start_helpers, wait_for_helper
from dejatext.tasks.progress import note_compiling

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy"}

_has_cache: dict[Callable[..., Any], bool] = {}

as_int = cast(Callable[[Any], int], np.int64)
"""In a kernel, `int` keeps its argument's width and sign. This makes the one type that counts."""


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and run without the interpreter lock."""
    return cast(Function, _Kernel(function, nogil=True))


def brief_kernel(function: Function) -> Function:
    """A kernel that is done sooner than the interpreter lock could change hands, so it keeps it."""
    return cast(Function, _Kernel(function, nogil=False))


def step(function: Function) -> Function:
    """A part of a kernel. It is compiled only where a kernel calls it."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


class _Kernel:
    """If its cache is damaged, full or read-only, a run is slower but no less right."""

    def __init__(self, function: Callable[..., Any], nogil: bool) -> None:
        update_wrapper(self, function)
        self._function, self._nogil, self._name = function, nogil, function.__qualname__
        # Numba notices a change in a kernel's own file only, but the machine code holds constants
        # and steps from others too. So it is filed under a digest of all that it may draw on.
        sources = sorted(_sources(function.__module__).items())
        function.__qualname__ += f"_{zlib.crc32(b''.join(code for _, code in sources)):08x}"
        try:
            self.compiled = self._jit(cached=True)
        except RuntimeError:  # There is no folder to write in.
            self.compiled = self._jit(cached=False)

    def __reduce__(self) -> str:
        return self._name

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        wait_for_helper(self)
        # A first remedy may only uncover the damage in a kernel that this one calls.
        for remedy in _Kernel._empty_cache, _Kernel._empty_cache, _Kernel._forgo_cache:
            try:
                return self.compiled(*arguments, **options)
            except Exception as error:  # Numba's files can fail to load in any way.
                frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
                if not any(each.f_globals.get("__package__") == "numba.core" for each in frames):
                    raise  # The kernel itself did, and must not run twice.
            for each in {self, *_called_by_kernels}:
                remedy(each)
        return self.compiled(*arguments, **options)

    def _jit(self, cached: bool) -> Any:
        compiled = numba.njit(self._function, cache=cached, nogil=self._nogil, **_OPTIONS)
        _has_cache[self._function] = cached
        return compiled

    def _empty_cache(self) -> None:
        with suppress(OSError, RuntimeError):
            self._jit(cached=True).recompile()

    def _forgo_cache(self) -> None:
        self.compiled = self._jit(cached=False)


_called_by_kernels: set[_Kernel] = set()


@typeof_impl.register(_Kernel)  # type: ignore[untyped-decorator]
def _type_in_kernels(called: _Kernel, context: Any) -> Any:
    _called_by_kernels.add(called)
    return numba.typeof(called.compiled)


@cache
def _sources(module: str) -> dict[str, bytes]:
    """The code of a module, and of those of this package that it imports, however indirectly."""
    code = Path(str(sys.modules[module].__file__)).read_bytes()
    sources = {module: code}
    for imported in re.findall(rb"\nfrom (dejatext\S+) import", b"\n" + code):
        sources |= _sources(imported.decode())
    return sources


class _Compiling(event.Listener):  # type: ignore[misc]
    """Numba calls this when it finds no machine code for a function, ours or anyone's."""

    def on_start(self, started: Any) -> None:
        has_cache = _has_cache.get(started.data["dispatcher"].py_func)
        if has_cache:
            start_helpers()
            note_compiling("Compiling for this machine. Only the first run waits for this.")
        elif has_cache is not None:
            note_compiling(
                "Compiling for this machine. To do so only once, set NUMBA_CACHE_DIR to a folder "
                "that you can write to."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Compiling())
