"""Refusing, before the work begins, an output that would fail or do harm."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from dejatext.cli.console import ensure_replaceable, is_stdout
from dejatext.errors import OutputError
from dejatext.readers.folders import walk

_CLUSTER_FORMATS = (".jsonl", ".csv")


def vet_outputs(files: Sequence[Path], pan: Path | None, inputs: Sequence[Path]) -> None:
    """Raise `OutputError` unless `files` and the `pan` folder can be written. Creates nothing."""
    if sum(map(is_stdout, files)) > 1:
        raise OutputError("Only one output can go to standard output.")
    files = [file for file in files if not is_stdout(file) and str(file) != os.devnull]
    places = [_real(path) for path in (*files, pan) if path]
    for place in places:
        if places.count(place) > 1:
            raise OutputError(f"Two outputs are named {place}. Give each its own name.")

    for file in files:
        ensure_replaceable(file)
        _try_folder(file.parent, file)
    endangered = {_real(file) for file in files if file.exists()}
    if pan:
        _try_folder(pan, pan)
        endangered |= {_real(file) for file in pan.glob("*.xml")}
    if endangered:
        for file in _files_in(inputs):
            if _real(file) in endangered:
                raise OutputError(
                    f"{file} is an input, and an output could overwrite it. Write somewhere else."
                )


def vet_clusters(file: Path) -> None:
    """The format goes by the file's name."""
    if not (is_stdout(file) or str(file) == os.devnull or file.suffix.lower() in _CLUSTER_FORMATS):
        raise OutputError(f"Cannot write clusters to {file}. End its name with .jsonl or .csv.")


def _real(path: Path) -> str:
    return os.path.realpath(path)


def _files_in(inputs: Sequence[Path]) -> Iterator[Path]:
    for path in inputs:
        yield from (file for file, _ in walk(path))
        yield from filter(os.path.isfile, path.parents)  # The archive that a path leads into.


def _try_folder(folder: Path, output: Path) -> None:
    """Write a scratch file in `folder`, or in its nearest ancestor if it is yet to be made."""
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    if not nearest.is_dir():
        raise OutputError(f"Cannot write {output}: {nearest} is not a folder.")
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise OutputError(f"Cannot write {output}: {error.strerror}.") from error
