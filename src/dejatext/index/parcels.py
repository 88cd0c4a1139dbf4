"""Reading sources on a cluster. Workers read the files and leave the text in the scratch folder,
so the coordinator sees only what each document is called and what is known about it."""

import os
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import chain, groupby
from pathlib import Path

from dejatext.index.identity import digest
from dejatext.readers import Input, ReadOptions, read
from dejatext.readers.folders import walk
from dejatext.readers.inputs import find_path
from dejatext.readers.names import name_path
from dejatext.tasks.cluster import UnsharedError
from dejatext.tasks.runner import Runner, batches
from dejatext.text.document import Document

_TASK_BYTES = 1 << 22  # of files
_FILE_SIZE = 1 << 20  # code points of text in one file of parcels


@dataclass(frozen=True, slots=True, kw_only=True)
class Parcel(Document):
    """A document whose text lies in a file."""

    file: Path
    start: int
    end: int
    """In bytes."""
    length: int
    digest: str


def length_of(document: Document) -> int:
    return document.length if isinstance(document, Parcel) else len(document.text)


def digest_of(document: Document) -> str:
    return document.digest if isinstance(document, Parcel) else digest(document.text)


def unwrap(document: Document) -> Document:
    if not isinstance(document, Parcel):
        return document
    with document.file.open("rb") as file:
        file.seek(document.start)
        text = file.read(document.end - document.start).decode("utf-8", "surrogatepass")
    return replace(document, text=text)


def read_sources(
    inputs: Sequence[Input], options: ReadOptions, runner: Runner, scratch: Path | None
) -> Iterator[Document]:
    """As `read`. With a `scratch` folder, the documents of files come as parcels."""
    if scratch is None:
        return read(inputs, options, runner.workers)
    found = [each if isinstance(each, Document) else find_path(each) for each in inputs]
    options.validate()
    try:
        runner.require_shared(p for p in found if isinstance(p, Path) and os.path.lexists(p))
    except UnsharedError:
        runner = Runner()  # Then there is no other way than to read them here.
    task = partial(_read_files, options, Path.cwd(), scratch)
    return chain.from_iterable(
        read([d for d in group if isinstance(d, Document)], options)
        if in_memory
        else chain.from_iterable(runner.map(task, batches(_list(group), _size, _TASK_BYTES)))
        for in_memory, group in groupby(found, lambda each: isinstance(each, Document))
    )


def _list(inputs: Iterable[Path | Document]) -> Iterator[Path]:
    for given in (each for each in inputs if isinstance(each, Path)):
        yield from [file for file, _ in walk(given)] or [given]


def _size(path: Path) -> int:
    with suppress(OSError):
        return 1000 + path.stat().st_size
    return 0


def _read_files(options: ReadOptions, base: Path, scratch: Path, paths: list[Path]) -> list[Parcel]:
    """Relative paths count from `base`, and keep the names that they were given by."""
    parcels = []
    for absolute, group in groupby(paths, Path.is_absolute):
        prefix = "" if absolute else f"{name_path(base).rstrip('/')}/"
        documents = read([base / path for path in group], options, 1)
        for batch in batches(documents, lambda each: len(each.text), _FILE_SIZE):
            with (path := scratch / f"{secrets.token_hex(8)}.text").open("wb") as file:
                for each in batch:
                    about = {field.name: getattr(each, field.name) for field in fields(Document)}
                    about |= {"text": "", "name": each.name.removeprefix(prefix)}
                    reason = re.sub(rf"(?<!\S){re.escape(prefix)}", "", each.reason)
                    about |= {"reason": reason, "start": file.tell()}
                    file.write(each.text.encode("utf-8", "surrogatepass"))
                    about |= {"length": len(each.text), "digest": digest(each.text)}
                    parcels.append(Parcel(**about, file=path, end=file.tell()))
    return parcels
