"""Changing a library: one writer at a time, and one whole commit at a time.

A commit writes and syncs new files, then names them in one transaction of the catalogue, and only
then deletes the files that it no longer names. Whatever a crash leaves, the next writer sweeps up.
"""

import gc
import os
import platform
import sys
import time
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import filelock

from dejatext.errors import DejatextError, InputError, OutputError
from dejatext.index.builder import write_file
from dejatext.index.catalogue import (
    Catalogue,
    SegmentRow,
    read_catalogue,
    read_seal,
    write_catalogue,
)
from dejatext.index.records import Record, pack_records
from dejatext.index.segment import SegmentFiles
from dejatext.index.settings import word_settings
from dejatext.index.snapshot import forget_snapshots
from dejatext.readers.folders import is_litter
from dejatext.store.drafts import patiently
from dejatext.store.library_files import CATALOGUE, LOCK, SEGMENT_FILE
from dejatext.store.pages import sync_folder
from dejatext.tasks.progress import Progress

_HOLDER = ".writer"
_DRAFT = ".catalogue"
_PATIENCE = 60  # seconds


class Writer:
    """Holds the lock, so `catalogue` is always the last committed state."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.catalogue = read_catalogue(folder)

    def new_segment(
        self, files: SegmentFiles, records: Sequence[Record], weight: int
    ) -> SegmentRow:
        """It counts for nothing until a commit names it."""
        file = write_file(self.folder, "records", pack_records(records))
        key = max(self.catalogue.segments, default=0) + 1
        return SegmentRow(key, *files, len(records), weight, file)

    def commit(
        self,
        segments: Iterable[SegmentRow] = (),
        changed: Iterable[Record] = (),
        removed: Iterable[Record] = (),
        dropped: Container[int] = (),
        settings: Mapping[str, str] | None = None,
    ) -> None:
        """Add segments, or replace those of the same ids. One goes with its last document, too.

        Only the records of the segments that `changed` and `removed` lie in are written anew, and
        those that format 1 kept in the catalogue.
        """
        old = self.catalogue
        rows = {**old.segments, **{row.id: row for row in segments}}
        rows = {key: row for key, row in rows.items() if key not in dropped}
        changes: defaultdict[int, dict[int, Record | None]] = defaultdict(dict)
        for record in changed:
            changes[record.segment][record.entry] = record
        for record in removed:
            changes[record.segment][record.entry] = None
        if not changes and rows == old.segments:
            return
        for key in [key for key, row in rows.items() if key in changes or not row.records]:
            arrays = old.records(key).changed(changes[key])
            rows[key] = rows[key]._replace(records=write_file(self.folder, "records", arrays))
            if not len(arrays["records"]):
                del rows[key]
        chosen = {**old.settings, **(settings or {})}
        if not any(row.meaning for row in rows.values()):
            chosen = {name: value for name, value in chosen.items() if not name.startswith("model")}
        new = Catalogue(self.folder, chosen, rows)
        sync_folder(self.folder)
        write_catalogue(self.folder / CATALOGUE, new)
        self.catalogue = new
        self.sweep()

    def sweep(self) -> list[Path]:
        """Delete the segment files that the catalogue does not name. Returns those that stay."""
        named = self.catalogue.files
        files = (file for file in self.folder.iterdir() if SEGMENT_FILE.fullmatch(file.name))
        if stale := [file for file in files if file.name not in named]:
            forget_snapshots()
            for file in stale:
                with suppress(PermissionError):  # On Windows, while a reader has it open.
                    file.unlink()
            sync_folder(self.folder)
        return list(filter(os.path.exists, stale))

    def erase(self, progress: Progress) -> None:
        """Sweep, and wait a while for the searches that still have an old file open."""
        deadline = time.monotonic() + _PATIENCE
        for attempt in count():
            if not (left := self.sweep()):
                return
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise OutputError(f"Cannot delete {left[0]}. Close what reads it, and try again.")
            if attempt == 1:
                progress.note(f"Waiting for another program to finish reading {self.folder}.")
            gc.collect()  # It may be mapped by an array of our own that nothing uses.
            time.sleep(0.5)

    def recover(self) -> None:
        """After a failure, only the disk knows whether the last commit took place."""
        self.catalogue = read_catalogue(self.folder)
        self.sweep()


@contextmanager
def writing(folder: Path, progress: Progress, *, create: bool = False) -> Iterator[Writer]:
    """Wait for the lock, which the system releases however its holder ends."""
    try:
        if create and _is_vacant(folder):
            _make_folder(folder)
        else:
            read_seal(folder)  # Nothing is written into a folder that is no library.
        with _locked(folder, progress):
            if create and _is_vacant(folder):
                _start_catalogue(folder)
            writer = Writer(folder)
            writer.sweep()
            try:
                yield writer
            except BaseException:
                with suppress(DejatextError, OSError):
                    writer.recover()
                raise
            writer.sweep()  # On Windows, what the writer itself had open during a commit.
    except OSError as error:
        raise OutputError(f"Cannot write to {folder}: {error.strerror or error}.") from error


def _is_vacant(folder: Path) -> bool:
    """Whether a library is yet to be made here. Raises if the place is taken by other things."""
    if not os.path.lexists(folder):
        return True
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the library first, then what to add.")
    names = [file.name for file in folder.iterdir()]
    if any(name == CATALOGUE or SEGMENT_FILE.fullmatch(name) for name in names):
        return False
    if others := [n for n in names if n not in (LOCK, "lost+found") and not is_litter(n)]:
        raise InputError(
            f"{folder} is not a library, and holds other things, such as {min(others)}. "
            "Name a new or empty folder first, then what to add."
        )
    return True


def _make_folder(folder: Path) -> None:
    new = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for each in new:
        sync_folder(each.parent)


def _start_catalogue(folder: Path) -> None:
    draft = folder / _DRAFT
    for leftover in draft, folder / f"{_DRAFT}-journal":
        leftover.unlink(missing_ok=True)
    draft.touch(_file_mode(folder))
    write_catalogue(draft, Catalogue(folder, word_settings(), {}))
    patiently(draft.replace, folder / CATALOGUE)
    sync_folder(folder)


@contextmanager
def _locked(folder: Path, progress: Progress) -> Iterator[None]:
    lock, holder = filelock.FileLock(folder / LOCK, mode=_file_mode(folder)), folder / _HOLDER
    try:
        lock.acquire(timeout=0.2)
    except filelock.Timeout:
        who = "another process"
        with suppress(OSError):
            who = holder.read_text("utf-8", "replace") or who
        progress.note(f"Waiting for the lock on {folder}, held by {who}.")
        lock.acquire()
    try:
        with suppress(OSError):  # On a full disk, removing must still be possible.
            holder.touch(_file_mode(folder))
            since = time.strftime("%Y-%m-%d %H:%M:%S")
            holder.write_text(f"process {os.getpid()} on {platform.node()} since {since}", "utf-8")
        yield
    finally:
        with suppress(OSError):
            holder.unlink()
        lock.release()


def _file_mode(folder: Path) -> int:
    return folder.stat().st_mode & 0o666
