"""Reading a library: one committed state, which no later write disturbs."""

import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dejatext.errors import InputError
from dejatext.index.catalogue import Catalogue, read_catalogue, read_seal
from dejatext.index.records import Record
from dejatext.index.settings import require_words
from dejatext.store.library_files import CATALOGUE, SEGMENT_FILE
from dejatext.text.document import Document

_MOST_KEPT = 4
_kept: dict[tuple[Path, str], tuple[object, "Snapshot"]] = {}
_opening = threading.Lock()


class Snapshot:
    """It has all its files open, so it needs no lock, and can be shared by threads."""

    def __init__(self, catalogue: Catalogue) -> None:
        require_words(catalogue.folder, catalogue.settings)
        self.catalogue = catalogue
        self.segments = {key: catalogue.open(key) for key in catalogue.segments}

    def document(self, record: Record) -> Document:
        return self.segments[record.segment].document(record.entry)

    def documents(self) -> Iterator[Document]:
        return map(self.document, self.catalogue.documents())


def open_snapshot(path: str | os.PathLike[str]) -> Snapshot:
    """The library as it is now. The same object is returned until any of its files changes."""
    folder = Path(path)
    key = folder, os.path.realpath(folder)
    with _opening:
        kept = _kept.pop(key, None)
        while not kept or kept[0] != _state(folder):
            state = _state(folder)
            try:
                kept = state, Snapshot(read_catalogue(folder))
            except InputError:
                if read_seal(folder) == state[0]:
                    raise
                continue  # A merge has deleted a file since the catalogue was read.
            if read_seal(folder) == state[0]:
                break
        _kept[key] = kept
        if len(_kept) > _MOST_KEPT:
            del _kept[next(iter(_kept))]
        return kept[1]


def forget_snapshots() -> None:
    """A deleted file stays on the disk for as long as a snapshot has it open."""
    with _opening:
        _kept.clear()


def _state(folder: Path) -> tuple[str, set[tuple[object, ...]]]:
    seal, files = read_seal(folder), set[tuple[object, ...]]()
    for file in folder.iterdir():
        if file.name == CATALOGUE or SEGMENT_FILE.fullmatch(file.name):
            with suppress(FileNotFoundError, PermissionError):  # Windows, as it is deleted.
                stat = file.stat()
                files.add(
                    (file.name, stat.st_ino, stat.st_size, stat.st_ctime_ns, stat.st_mtime_ns)
                )
    return seal, files
