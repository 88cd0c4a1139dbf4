"""Keeping an unexpected error to the one text that caused it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from dejatext.errors import DejatextError

Arguments = ParamSpec("Arguments")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True, slots=True)
class Failure:
    kind: str
    """The error's type alone, since its message may quote the text."""

    def __str__(self) -> str:
        return f"an error in dejatext ({self.kind})"


def attempt(
    work: Callable[Arguments, Outcome], *arguments: Arguments.args, **options: Arguments.kwargs
) -> Outcome | Failure:
    """The outcome, or a `Failure`, of which the caller must tell the user.

    Our own errors and the system's, such as a damaged library or a full disk, still end the run.
    """
    try:
        return work(*arguments, **options)
    except (DejatextError, OSError):
        raise
    except BaseException as error:
        # Each library in Rust has a panic class of its own, which cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            return Failure(type(error).__name__)
        raise
