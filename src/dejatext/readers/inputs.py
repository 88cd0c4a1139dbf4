"""From what a caller names to a stream of documents."""

import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from dejatext.errors import InputError
from dejatext.readers.archives import find_overviews
from dejatext.readers.contents import Item, Opener
from dejatext.readers.files import Budget, File, FileInfo
from dejatext.readers.folders import is_litter, walk
from dejatext.readers.guesses import collected_guesses, note_guesses
from dejatext.readers.names import escape_surrogates, name_path, one_line
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError, cannot_open, vet
from dejatext.readers.rows import spell
from dejatext.readers.submissions import Submissions, confirm_grouping
from dejatext.store.library_files import is_library
from dejatext.store.paths import reachable, real_path
from dejatext.tasks.isolated import run_ahead
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document, Status

Input = str | os.PathLike[str] | Document
"""A file, a folder, an archive or a path into one, or a text in memory. A `str` is a path."""

_DEFAULTS = ReadOptions()


def read(
    inputs: Input | Iterable[Input], options: ReadOptions = _DEFAULTS, workers: int | None = None
) -> Iterator[Document]:
    """Stream the documents in `inputs`, in the order given.

    Formatted files are parsed by `workers` processes, which set to work before this returns.

    `InputError` is raised at the call for a library, a path that does not exist or an option that
    cannot be followed, and at the end if `options.group_by` grouped nothing. Whatever else cannot
    be read is yielded as a document with its status and reason.
    """
    if isinstance(inputs, str | bytes | os.PathLike | Document):
        inputs = [inputs]
    found = [each if isinstance(each, Document) else find_path(each) for each in inputs]
    if library := next((e for e in found if isinstance(e, Path) and is_library(e)), None):
        raise InputError(f"{library} is a library, which cannot be used here. Name the texts.")
    options.validate()
    opener = Opener(options, Submissions(options.group_by))
    items = _read_inputs(found, opener)
    documents: Iterator[Document]
    documents = chain.from_iterable(run_ahead(items, text_size, Runner(workers).workers))
    if not options.encoding:
        documents = note_guesses(documents, collected_guesses())
    if options.group_by and not options.comments:
        return confirm_grouping(documents, options.group_by)
    return documents


class Stored(NamedTuple):
    """A file that is kept under another name than its own."""

    path: Path
    name: str
    level: int
    """The folders that it came in."""


def read_stored(files: Sequence[Stored], options: ReadOptions) -> Iterator[Document]:
    """As `read` would, if they lay in those folders under their own names."""
    options.validate()
    lists = find_overviews([file.name for file in files])

    def is_wanted(file: Stored) -> bool:
        inside = file.name.split("/")[-file.level :]
        return not file.level or not (file.name in lists or any(map(is_litter, inside)))

    files = list(filter(is_wanted, files))
    opener = Opener(options, Submissions(options.group_by))
    opener.submissions.learn((f.name, size) for f in files for _, size in _sized([f.path]))
    items = (item for f in files for item in read_file(f.path, f.level, None, opener, f.name))
    return chain.from_iterable(run_ahead(items, text_size, Runner(None).workers))


def text_size(documents: list[Document]) -> int:
    return sum(len(document.text) for document in documents)


def find_path(given: str | os.PathLike[str]) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"Expected a path or a Document, not {type(given).__name__}.")
    spelled = os.fspath(given)
    if (spelled and os.path.lexists(reachable(Path(spelled)))) or _archive_around(Path(spelled)):
        return Path(spelled)
    if isinstance(given, str) and _looks_like_prose(spelled):
        raise InputError(
            f'There is no file or folder "{one_line(spelled[:60])}". A string is always a path: '
            "to pass the text itself from Python, use Document(text)."
        )
    raise _missing(spelled)


def _missing(spelled: str) -> InputError:
    return InputError(f'There is no file or folder "{one_line(spelled)}".')


def _archive_around(path: Path) -> Path | None:
    """The file that a path such as `export.zip/essay.docx` leads into."""
    return next(filter(os.path.isfile, path.parents), None)


def _looks_like_prose(spelled: str) -> bool:
    if "\n" in spelled or len(spelled) > 255:
        return True
    has_suffix = Path(spelled).suffix[1:].isalnum()
    return not (has_suffix or {"/", os.sep} & set(spelled)) and (
        " " in spelled or not spelled.isascii()
    )


def _read_inputs(inputs: list[Path | Document], opener: Opener) -> Iterator[Item]:
    # All are listed first, since an export's files may be named one by one.
    listed = {each: list(walk(each)) for each in inputs if isinstance(each, Path)}
    opener.submissions.learn(_sized(path for files in listed.values() for path, _ in files))
    for given in inputs:
        if isinstance(given, Document):
            yield [_adopt(given, opener.options)]
        elif not os.path.lexists(given) and (archive := _archive_around(given)):
            yield from _read_member(archive, name_path(given), opener)
        elif len(inputs) == 1 and listed[given] == [(given, None)]:
            yield from read_file(given, 0, None, replace(opener, only=name_path(given)))
        else:
            yield from _read_folder(given, listed[given], opener)


def _sized(paths: Iterable[Path]) -> Iterator[tuple[str, int]]:
    for path in paths:
        try:
            yield name_path(path), reachable(path).stat().st_size
        except OSError:
            if not _archive_around(path):  # whose members are seen when it is opened
                yield name_path(path), 0


def _adopt(document: Document, options: ReadOptions) -> Document:
    if (name := escape_surrogates(document.name)) != document.name:
        document = replace(document, name=name)
    if isinstance(options.group_by, str) and options.group_by in document.metadata:
        document = replace(document, submission=spell(document.metadata[options.group_by]))
    return vet(document)


def _read_member(archive: Path, name: str, opener: Opener) -> Iterator[Item]:
    """What has this name or is below it, or else why the way there could not be read."""
    # Levels count from what was named, as they do on disk.
    level = name_path(archive).count("/") - name.count("/")
    found = False
    for item in read_file(archive, level, None, replace(opener, only=name)):
        found = True
        yield item
    if not found:
        raise _missing(name)


def _read_folder(
    given: Path, files: list[tuple[Path, OSError | None]], opener: Opener
) -> Iterator[Item]:
    if not files:
        nothing = NotReadError("is a folder with no files to read.", Status.EMPTY)
        yield [nothing.document(name_path(given), real_path(given))]
    above = len(given.parts)
    for path, error in files:
        yield from read_file(path, len(path.parts) - above, error, opener)


def read_file(
    path: Path, level: int, unlisted: OSError | None, opener: Opener, name: str = ""
) -> Iterator[Item]:
    name = name or name_path(path)
    place = FileInfo(name, real_path(path), level, opener.submissions.label(name, level))
    try:
        if unlisted:
            raise unlisted
        path = reachable(path)
        status = path.stat()
        # Opening a named pipe would wait for a writer for ever.
        if not stat.S_ISREG(status.st_mode):
            raise NotReadError("is a pipe, socket or device, not an ordinary file.")
        with path.open("rb") as stream:
            file = File(stream, status.st_size, Budget(status.st_size), path=path)
            yield from opener.contents(file, place)
    except OSError as error:
        yield [place.unread(cannot_open(error))]
    except NotReadError as error:
        yield [place.unread(error)]
