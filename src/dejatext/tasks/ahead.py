"""Compiling on a second core. Numba compiles one thing at a time, so that takes a process."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from dejatext.errors import DejatextError
from dejatext.tasks.processes import start_python, stop

_wanted: dict[object, Callable[[], object]] = {}
_helpers: dict[object, subprocess.Popen[bytes]] = {}


@contextmanager
def compiling_ahead(large: object, rehearse: Callable[[], object]) -> Iterator[None]:
    """If other kernels prove to need compiling, compile this one meanwhile on another core.

    `rehearse` is a module-level function that calls it with arguments of the usual types.
    """
    _wanted[large] = rehearse
    try:
        yield
    finally:
        _wanted.pop(large, None)
        if helper := _helpers.pop(large, None):
            stop(helper)


def start_helpers() -> None:
    """Each fills one kernel's cache. If it fails, the kernel is compiled as usual."""
    with suppress(KeyError, DejatextError):
        while True:
            large, rehearse = _wanted.popitem()
            code = f"import gc; gc.disable(); import {rehearse.__module__} as module"
            if large not in _helpers:
                _helpers[large] = start_python(
                    f"{code}; module.{rehearse.__name__}()", stdout=subprocess.DEVNULL
                )


def wait_for_helper(kernel: object) -> None:
    """The kernel is needed now, so it is too late to start one."""
    _wanted.pop(kernel, None)
    if helper := _helpers.get(kernel):
        helper.wait()
