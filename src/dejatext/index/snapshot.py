"""Reading a library: one committed state, which no later write disturbs."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from dejatext.index.catalogue import (
    CATALOGUE,
    SEGMENT_FILE,
    Catalogue,
    DocumentRow,
    is_library,
    read_catalogue,
    read_seal,
)
from dejatext.index.settings import require_model, require_words
from dejatext.index.stored import open_segments
from dejatext.similarity.embedding import Embedding
from dejatext.store.pages import DamagedFileError
from dejatext.text.document import Document

__all__ = ["Snapshot", "forget_snapshots", "is_library", "open_snapshot"]

_MOST_KEPT = 4
_kept: dict[tuple[Path, str], tuple[object, "Snapshot"]] = {}
_opening = threading.Lock()


class Snapshot:
    """It needs no lock, and can be shared by threads."""

    def __init__(self, path: Path, catalogue: Catalogue) -> None:
        require_words(path, catalogue.settings)
        self.path = path
        self.catalogue = catalogue
        self.model = catalogue.settings.get("model")
        """The model that its vectors come from. A segment may lack them even so."""
        rows = sorted(catalogue.segments.values())
        self.segments = open_segments(path, rows, catalogue.documents)
        self._numbers = {row.id: number for number, row in enumerate(rows)}

    @cached_property
    def names(self) -> Mapping[str, tuple[int, int]]:
        """The numbers of each document's segment and entry."""
        rows = self.catalogue.documents.values()
        return {row.name: self.place(row) for row in rows}

    @cached_property
    def _identities(self) -> Mapping[str, list[DocumentRow]]:
        return by_identity(self.catalogue)

    @cached_property
    def _texts(self) -> Mapping[str, list[DocumentRow]]:
        found: dict[str, list[DocumentRow]] = {}
        for row in self.catalogue.documents.values():
            found.setdefault(row.text_digest, []).append(row)
        return found

    def require_model(self, embedding: Embedding) -> None:
        require_model(self.path, self.catalogue.settings, embedding)

    def with_identity(self, identity: str) -> Sequence[DocumentRow]:
        return self._identities.get(identity, ())

    def with_text(self, text_digest: str) -> Sequence[DocumentRow]:
        return self._texts.get(text_digest, ())

    def starting_with(self, start: str) -> Sequence[DocumentRow]:
        """The documents whose name or identity begins so, as all those of one folder do."""
        rows = self.catalogue.documents.values()
        return [row for row in rows if row.name.startswith(start) or row.identity.startswith(start)]

    def place(self, row: DocumentRow) -> tuple[int, int]:
        """The numbers of its segment and entry."""
        return self._numbers[row.segment], row.entry

    def documents(self) -> Iterator[Document]:
        return (document for _, document in self.rows_and_documents())

    def rows_and_documents(self) -> Iterator[tuple[DocumentRow, Document]]:
        for segment in self.segments:
            for number, row in sorted(segment.documents.items()):
                entry = segment.entry(number)
                yield row, replace(entry.about, text=entry.text[:])


def by_identity(catalogue: Catalogue) -> dict[str, list[DocumentRow]]:
    found: dict[str, list[DocumentRow]] = {}
    for row in catalogue.documents.values():
        found.setdefault(row.identity, []).append(row)
    return found


def open_snapshot(path: str | os.PathLike[str]) -> Snapshot:
    """The library as it is now. The same object is returned until any of its files changes."""
    folder = Path(path)
    key = folder, os.path.realpath(folder)
    with _opening:
        kept = _kept.pop(key, None)
        while not kept or kept[0] != _state(folder):
            state = _state(folder)
            try:
                kept = state, Snapshot(folder, read_catalogue(folder))
            except DamagedFileError:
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
            with suppress(FileNotFoundError):
                stat = file.stat()
                files.add((file.name, stat.st_ino, stat.st_size, stat.st_ctime_ns))
    return seal, files
