"""From what a caller names to the reader for each file."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from dejatext.errors import InputError
from dejatext.readers import jsonl
from dejatext.readers.folders import walk
from dejatext.readers.names import escape_surrogates, name_path, one_line
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError, cannot_open, vet
from dejatext.readers.plain import read_plain
from dejatext.text.document import Document, Status

Input = str | os.PathLike[str] | Document
"""A file, a folder, or a text in memory. A `str` is always a path."""


def read(
    inputs: Input | Iterable[Input],
    options: ReadOptions = ReadOptions(),  # noqa: B008
    workers: int | None = None,
) -> Iterator[Document]:
    """Stream the documents in `inputs`, in the order given.

    A path that does not exist raises `InputError` at the call. Whatever else cannot be read
    is yielded as a document with its status and reason.
    """
    if isinstance(inputs, str | bytes | os.PathLike | Document):
        inputs = [inputs]
    found = [each if isinstance(each, Document) else _find(each) for each in inputs]
    return (document for each in found for document in _read_input(each))


def _find(given: str | os.PathLike[str]) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"Expected a path or a Document, not {type(given).__name__}.")
    spelled = os.fspath(given)
    if os.path.lexists(spelled):
        return Path(spelled)
    if isinstance(given, str) and _looks_like_prose(spelled):
        raise InputError(
            f'There is no file or folder "{one_line(spelled[:60])}". A string is always a path: '
            "to pass the text itself from Python, use Document(text)."
        )
    raise InputError(f'There is no file or folder "{one_line(spelled)}".')


def _looks_like_prose(spelled: str) -> bool:
    if "\n" in spelled or len(spelled) > 255:
        return True
    has_suffix = Path(spelled).suffix[1:].isalnum()
    return not has_suffix and "/" not in spelled and (" " in spelled or not spelled.isascii())


def _read_input(given: Path | Document) -> Iterator[Document]:
    if isinstance(given, Document):
        name = escape_surrogates(given.name)
        yield vet(given if name == given.name else replace(given, name=name))
        return
    files = 0
    for path, error in walk(given):
        files += 1
        yield from _read_file(path, error)
    if not files:
        nothing = NotReadError("is a folder with no files to read.", Status.EMPTY)
        yield nothing.document(name_path(given), os.path.realpath(given))


def _read_file(path: Path, listing_error: OSError | None) -> Iterator[Document]:
    name, origin = name_path(path), os.path.realpath(path)
    reader = jsonl.read_jsonl if path.name.lower().endswith(jsonl.SUFFIXES) else read_plain
    try:
        if listing_error:
            raise listing_error
        # Opening a named pipe would wait for a writer for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            raise NotReadError("is a pipe, socket or device, not an ordinary file.")
        yield from reader(path, name, origin)
    except OSError as error:
        yield cannot_open(error).document(name, origin)
    except NotReadError as error:
        yield error.document(name, origin)
