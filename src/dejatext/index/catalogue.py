"""The catalogue: which files a library consists of. It alone says what exists."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple, get_type_hints
from urllib.parse import quote

from dejatext.errors import InputError, OutputError
from dejatext.index import format1
from dejatext.index.identity import digest
from dejatext.index.records import Record, Records
from dejatext.index.segment import Segment, SegmentFiles
from dejatext.store.library_files import CATALOGUE, SEGMENT_FILE, is_library
from dejatext.store.pages import Pages

FORMAT = 2

_PATIENCE = 120  # seconds; a reader and a writer wait for each other during a commit only
_SCHEMA = (
    "CREATE TABLE seal (digest TEXT)",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID",
    "CREATE TABLE segments (id INTEGER PRIMARY KEY, words TEXT, meaning TEXT, entries INTEGER,"
    " weight INTEGER, records TEXT)",
    f"PRAGMA user_version = {FORMAT}",
)


class SegmentRow(NamedTuple):
    id: int
    words: str
    meaning: str
    """The names of its files; empty if it has no vectors."""
    entries: int
    """With those of removed documents."""
    weight: int
    """Roughly the bytes that it takes in memory."""
    records: str = ""
    """The name of their file; empty in format 1."""

    @property
    def files(self) -> SegmentFiles:
        return SegmentFiles(self.words, self.meaning)


@dataclass(frozen=True, slots=True)
class Catalogue:
    """One state of a library. Segments are under their ids."""

    folder: Path
    settings: Mapping[str, str]
    segments: Mapping[int, SegmentRow]
    seal: str = field(default="", compare=False)
    """As it was read."""
    opened: dict[int, Records] = field(default_factory=dict, compare=False)

    @property
    def files(self) -> set[str]:
        rows = self.segments.values()
        return {name for row in rows for name in (row.words, row.meaning, row.records) if name}

    def records(self, key: int) -> Records:
        if key not in self.opened:
            row = self.segments[key]
            self.opened[key] = Records(Pages(self.folder / row.records), row.entries, key)
        return self.opened[key]

    def open(self, key: int) -> Segment:
        return Segment.open(self.folder, self.segments[key].files, self.records(key))

    def find(self, field: str, value: str) -> list[Record]:
        """The documents with this name, identity or text digest."""
        return [each for key in self.segments for each in self.records(key).find(field, value)]

    def documents(self) -> Iterator[Record]:
        """All of them, which takes time in a large library."""
        return chain.from_iterable(map(self.records, self.segments))

    def is_coherent(self) -> bool:
        """A library may come from someone else, and its seal proves only that nothing changed."""
        types = tuple(get_type_hints(SegmentRow).values())
        return all(
            tuple(map(type, row)) == types
            and row.words
            and row.weight >= 0
            and (row.records or key in self.opened)
            for key, row in self.segments.items()
        ) and all(map(SEGMENT_FILE.fullmatch, self.files))

    def digest(self) -> str:
        rows = sorted(self.settings.items()), sorted(self.segments.values())
        return digest(json.dumps([FORMAT, *rows]))


class DamagedCatalogueError(InputError):
    def __init__(self, folder: Path, problem: str = "is damaged") -> None:
        super().__init__(
            f"{folder / CATALOGUE} {problem}, and every document depends on it. "
            "Restore the library from a backup, or build a new one in another folder."
        )


def read_catalogue(folder: Path, *, thorough: bool = False) -> Catalogue:
    """The last committed state. `thorough` also looks for damage that has changed no row yet."""
    with _reading(folder) as database:
        ((seal,),) = database.execute("SELECT * FROM seal")
        settings = dict(database.execute("SELECT * FROM settings"))
        rows = {
            r[0]: SegmentRow(*r) for r in database.execute("SELECT * FROM segments ORDER BY id")
        }
        catalogue = Catalogue(folder, settings, rows, seal)
        if _version(database) == 1:
            for key, arrays in format1.read_records(database).items():
                catalogue.opened[key] = Records(arrays, rows[key].entries, key)
        elif seal != catalogue.digest():
            raise DamagedCatalogueError(folder)
        if not catalogue.is_coherent() or (
            thorough and database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]
        ):
            raise DamagedCatalogueError(folder)
        return catalogue


def read_seal(folder: Path) -> str:
    """A digest that every commit changes."""
    with _reading(folder) as database:
        return str(database.execute("SELECT * FROM seal").fetchone()[0])


def write_catalogue(file: Path, catalogue: Catalogue) -> None:
    """In one transaction. The file may be empty, or of an earlier format."""
    with _writing(file) as database:
        database.execute("BEGIN IMMEDIATE")
        if _version(database) != FORMAT:
            for table in "seal", "settings", "segments", "documents":
                database.execute(f"DROP TABLE IF EXISTS {table}")
            for statement in _SCHEMA:
                database.execute(statement)
        for table, cells, rows in (
            ("settings", "?, ?", catalogue.settings.items()),
            ("segments", "?, ?, ?, ?, ?, ?", catalogue.segments.values()),
            ("seal", "?", [[catalogue.digest()]]),
        ):
            database.execute(f"DELETE FROM {table}")
            database.executemany(f"INSERT INTO {table} VALUES ({cells})", rows)
        database.execute("COMMIT")


def vacuum_catalogue(folder: Path) -> None:
    with _writing(folder / CATALOGUE) as database:
        database.execute("VACUUM")


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _connect(file: Path) -> closing[sqlite3.Connection]:
    # Even a reader asks to write: it may have to roll back what a killed writer left half done.
    # `as_uri` would name the server of a shared folder, which SQLite refuses.
    address = f"file:{quote(os.fsencode(file.absolute()), safe='')}?mode=rw"
    return closing(sqlite3.connect(address, timeout=_PATIENCE, isolation_level=None, uri=True))


@contextmanager
def _reading(folder: Path) -> Iterator[sqlite3.Connection]:
    if not os.path.isfile(folder / CATALOGUE):  # noqa: PTH113 (Path raises without permission)
        if is_library(folder):
            raise DamagedCatalogueError(folder, "is missing")
        if os.path.lexists(folder) and not os.access(folder, os.R_OK):
            raise InputError(f"Cannot read {folder}: Permission denied.")
        raise InputError(f"{folder} is not a library. Make one with `dejatext index add`.")
    try:
        with _connect(folder / CATALOGUE) as database:
            database.execute("BEGIN")
            if (version := _version(database)) > FORMAT:
                raise InputError(
                    f"{folder} has format {version}, and this release reads up to {FORMAT}. "
                    "Upgrade dejatext to open it."
                )
            if version < 1:
                raise DamagedCatalogueError(folder)
            yield database
    except (sqlite3.Error, TypeError, ValueError, LookupError) as error:  # Any cell may be damaged.
        cause = getattr(error, "sqlite_errorname", "")
        if cause.startswith(("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR")):
            raise InputError(f"Cannot read {folder / CATALOGUE}: {error}.") from error
        raise DamagedCatalogueError(folder) from error


@contextmanager
def _writing(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with _connect(file) as database:
            # Deleting the journal is the commit, and only EXTRA syncs the folder after that.
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("PRAGMA fullfsync = ON")
            database.execute("PRAGMA secure_delete = ON")
            yield database
    except sqlite3.Error as error:
        raise OutputError(f"Cannot write {file}: {error}.") from error
