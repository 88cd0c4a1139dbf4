"""Making a phrase store, from texts or from files of counts."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path

from dejatext.errors import InputError, OutputError
from dejatext.phrases.count_files import find_count_files, read_lines
from dejatext.phrases.counting import store_batches
from dejatext.phrases.folder import check_replaceable
from dejatext.phrases.intake import take_counts, take_texts, text_batches
from dejatext.phrases.store import PhraseStore
from dejatext.readers import Input, ReadOptions, read
from dejatext.store.library_files import is_library
from dejatext.store.scratch import shared_scratch, temporary_scratch
from dejatext.tasks.cluster import open_runner
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document, Status

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class BuildResult:
    """A new store, and what did not go into it."""

    store: PhraseStore
    inputs: int
    """How many documents, or files of counts, were read."""
    unread: tuple[Document, ...] = ()
    """With status and reason. Of these, only the `partly-read` ones were counted."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """How many lines of counts, by reason."""
    first_malformed: str = ""


def build_phrases(
    index: PathLike,
    inputs: Input | Iterable[Input],
    *,
    min_count: int = 1,
    examples: bool = True,
    encoding: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    ocr: bool = False,
    ocr_language: str = "eng",
    workers: int | None = None,
    cluster: str | None = None,
    scratch: PathLike | None = None,
    progress: Progress | None = None,
) -> BuildResult:
    """Count the phrases of one to five words within the sentences of `inputs`.

    An input is whatever `check` reads, or a library. The store at `index` is made or replaced.
    With `examples` it holds the sentences themselves. With `cluster`, a Dask scheduler's address or
    `local`, its workers must share `scratch`, which is by default the folder around the store.
    """
    path, progress = Path(index), progress or Progress()
    single = isinstance(inputs, str | bytes | os.PathLike | Document)
    given: list[Input] = [inputs] if single else list(inputs)  # type: ignore[arg-type,list-item]
    _vet(path, min_count)
    options = ReadOptions(encoding, text_column, id_column, 0, ocr, ocr_language)
    found = _documents(given, options, Runner(workers).workers)
    with (
        open_runner(workers, cluster) as runner,
        shared_scratch(runner, scratch or _beside(path)) as folder,
    ):
        register = _Register(tuple(os.path.realpath(own) + os.sep for own in (path, folder.folder)))
        documents = register.admit(found)
        progress.start("Reading documents")
        batches = 0
        for _ in runner.map(partial(take_texts, folder, examples), text_batches(documents)):
            progress.advance()
            batches += 1
        if not register.counted:
            first = f" {register.unread[0].reason}" if register.unread else ""
            raise InputError(f"No document could be read, so no store was written.{first}")
        about = {"source": "text", "examples": examples, "min_count": min_count}
        store = store_batches(path, folder, batches, min_count, about, runner, progress)
    return BuildResult(store, register.counted, tuple(register.unread))


def import_phrases(
    index: PathLike,
    files: PathLike | Iterable[PathLike],
    *,
    min_count: int = 1,
    skip_malformed: bool = False,
    encoding: str | None = None,
    workers: int | None = None,
    scratch: PathLike | None = None,
    progress: Progress | None = None,
) -> BuildResult:
    """Make or replace the store at `index` from Web 1T, Google Books or `phrase<TAB>count` files.

    Counts are added over years, letter case and files before `min_count` applies.
    """
    path, runner, progress = Path(index), Runner(workers), progress or Progress()
    _vet(path, min_count)
    ReadOptions(encoding).validate()
    given = [files] if isinstance(files, str | os.PathLike) else files
    found = find_count_files(map(Path, given), progress)
    found = [file for file in found if not file.resolve().is_relative_to(path.resolve())]
    left_out, first_malformed, batches = Counter[str](), "", 0
    with temporary_scratch(scratch or _beside(path)) as folder:
        progress.start("Reading counts", len(found))
        lines = enumerate(read_lines(found, encoding, progress))
        for taken in runner.map(partial(take_counts, folder, skip_malformed), lines):
            left_out += taken.left_out
            first_malformed = first_malformed or taken.first_malformed
            batches += 1
        about = {"source": "counts", "examples": False, "min_count": min_count}
        store = store_batches(path, folder, batches, min_count, about, runner, progress)
    return BuildResult(store, len(found), (), dict(left_out), first_malformed)


def _vet(path: Path, min_count: int) -> None:
    if min_count < 1:
        raise InputError(f"The minimum count must be at least 1, not {min_count}.")
    check_replaceable(path)
    if not os.access(_beside(path), os.W_OK) or not _beside(path).is_dir():
        raise OutputError(
            f"Cannot write {path}: {_beside(path)} is not a folder that you can fill."
        )


def _beside(path: Path) -> Path:
    """A folder on the store's own disk: the system's one for temporary files may be memory."""
    return next(each for each in path.absolute().parents if each.exists())


def _documents(inputs: list[Input], options: ReadOptions, workers: int) -> Iterator[Document]:
    libraries = [
        Path(each)
        for each in inputs
        if isinstance(each, str | os.PathLike) and is_library(Path(each))
    ]
    plain = [
        each
        for each in inputs
        if not (isinstance(each, str | os.PathLike) and Path(each) in libraries)
    ]
    return chain(read(plain, options, workers), *map(_stored, libraries))


def _stored(library: Path) -> Iterator[Document]:
    from dejatext.index.snapshot import open_snapshot  # It imports Numba.

    return open_snapshot(library).documents()


@dataclass(slots=True)
class _Register:
    """Lets each document through once, however many paths lead to it."""

    own_folders: tuple[str, ...]
    """What the build itself writes is no input, though it may lie among them."""
    counted: int = 0
    unread: list[Document] = field(default_factory=list)
    seen: set[int] = field(default_factory=set)

    def admit(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            if document.origin:
                identity = hash((document.origin, document.text))
                if identity in self.seen or document.origin.startswith(self.own_folders):
                    continue
                self.seen.add(identity)
            if document.status is not Status.READ:
                self.unread.append(replace(document, text=""))
            if document.status.has_text:
                self.counted += 1
                yield document
