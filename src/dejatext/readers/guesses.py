"""The files that were read in a guessed encoding other than UTF-8, for a result to name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import PurePath

from dejatext.text.document import Document

_ROW = re.compile(r":\d+\Z")
_MOST_NAMED = 10
_collecting: ContextVar[dict[str, str] | None] = ContextVar("guesses", default=None)


@contextmanager
def collect_guesses() -> Iterator[dict[str, str]]:
    """The encoding of each such file that is read within, by name. The innermost gets them."""
    guesses: dict[str, str] = {}
    token = _collecting.set(guesses)
    try:
        yield guesses
    finally:
        _collecting.reset(token)


def collected_guesses() -> dict[str, str]:
    guesses = _collecting.get()
    return {} if guesses is None else guesses


def note_guess(name: str, encoding: str) -> None:
    if encoding != "utf-8":
        collected_guesses()[name] = encoding


def note_guesses(documents: Iterable[Document], guesses: dict[str, str]) -> Iterator[Document]:
    for document in documents:
        if document.encoding not in ("", "utf-8"):
            table, rows = _ROW.subn("", document.origin)
            guesses[PurePath(table).name if rows else document.name] = document.encoding
        yield document


def describe_guesses(guesses: Mapping[str, str]) -> list[str]:
    """One sentence, or none."""
    if not guesses:
        return []
    named = [f"{name} as {encoding}" for name, encoding in guesses.items()]
    more = len(named) - _MOST_NAMED
    listed = ", ".join(named[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)
    return [f"Read in a guessed encoding: {listed}. If letters look wrong, add --encoding."]
