"""Which of the inputs are news to a library."""

import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple
from functools import cache, partial
from pathlib import Path
from typing import Any

from dejatext.errors import InputError
from dejatext.index.catalogue import Catalogue
from dejatext.index.identity import digest, identify, table_of
from dejatext.index.parcels import digest_of, read_sources
from dejatext.index.records import Record, describe
from dejatext.index.segment import spell_layout
from dejatext.readers import Input, ReadOptions, read
from dejatext.readers.folders import walk
from dejatext.readers.names import escape_surrogates
from dejatext.store.library_files import is_library
from dejatext.store.paths import real_path
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document, Status

_SETTLED = 2  # seconds; a file that changed more recently may change again within one tick


def list_files(inputs: Sequence[Input], progress: Progress) -> list[Input]:
    """The inputs with folders replaced by their files, but for those of any library."""
    in_library = cache(is_library)
    files: list[Input] = []
    for given in inputs:
        if not isinstance(given, str | os.PathLike) or not os.path.isdir(given):  # noqa: PTH112
            if isinstance(given, str | os.PathLike) and in_library(Path(given).parent):
                raise InputError(f"{given} lies in a library. Keep documents in another folder.")
            if not (isinstance(given, str | os.PathLike) and os.path.lexists(given)):
                read(given)  # It raises now if there is no such thing, before a folder is made.
            files.append(given)
        elif in_library(Path(given)):
            raise InputError(f"{given} is a library. Add the documents themselves.")
        else:
            found = [file for file, _ in walk(Path(given))] or [Path(given)]
            files += (file for file in found if not in_library(file.parent))
            for folder in sorted({file.parent for file in found if in_library(file.parent)}):
                progress.note(f"Left out {folder}, which is a library.")
    return files


class Intake:
    """Sorts documents into new, changed, unchanged and unread ones."""

    def __init__(
        self, catalogue: Catalogue, labels: Mapping[str, object], replace: bool, progress: Progress
    ) -> None:
        self.unchanged: list[Record] = []
        """As their records should now be: their metadata may be new."""
        self.unread: list[Document] = []
        """Also those that were read in part."""
        self.relabelled: list[Record] = []
        """Those of them that are not stored so."""
        self._catalogue = catalogue
        self._unclaimed = cache(partial(catalogue.find, "identity"))
        self._numbered = cache(self._find_numbered)
        self._labels = dict(labels)
        self._replace = replace
        self._progress = progress
        self._stamps: dict[str, str] = {}
        self._seen: set[str] = set()
        self._read_well: dict[str, bool] = {}
        """For each identity met, whether all its documents had text."""

    def news(
        self, files: Iterable[Input], options: ReadOptions, runner: Runner, scratch: Path | None
    ) -> Iterator[tuple[Document, Record]]:
        """What is to be stored, and its record. One that replaces another has its place."""
        wanted = [each for each in files if not self._is_untouched(each, options)]
        for document in read_sources(wanted, options, runner, scratch):
            self._progress.advance()
            identity = identify(document)
            if (document.origin or identity) in self._seen:
                continue
            self._seen.add(document.origin or identity)
            self._read_well[identity] = document.status.has_text and self._read_well.get(
                identity, True
            )
            if document.status is not Status.READ:
                self.unread.append(document)
            if document.status.has_text and (row := self._row(document, identity)):
                yield document, row

    def earlier(self) -> list[Record]:
        """After `news`: the other texts that once came from the same paths as the inputs."""
        met = (identity for identity, well in self._read_well.items() if well)
        return [row for identity in met for row in self._unclaimed(identity)]

    def _is_untouched(self, given: Input, options: ReadOptions) -> bool:
        """Whether this is a file of one document, which need not even be parsed."""
        if isinstance(given, Document):
            return False
        origin = real_path(given)
        try:
            stat = Path(origin).stat()
        except OSError:
            return False
        marks = stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino, *astuple(options)
        stamp = digest(json.dumps(marks))
        rows = self._unclaimed(escape_surrogates(origin))
        if row := next((row for row in rows if row.stamp == stamp), None):
            rows.remove(row)
            self._read_well[row.identity] = True
            self._keep(row)
            self._seen.add(origin)
            self._progress.advance()
        elif max(stat.st_ctime, stat.st_mtime) < time.time() - _SETTLED:
            self._stamps[origin] = stamp
        return origin in self._seen

    def _row(self, document: Document, identity: str) -> Record | None:
        """None if the library has its text already."""
        text, layout = digest_of(document), digest(spell_layout(document))
        stamp = self._stamps.get(document.origin, "") if document.status is Status.READ else ""
        rows = self._unclaimed(identity)
        same = next((row for row in rows if row.text_digest == text), None)
        if not self._replace and (held := same or self._moved(document, identity, text)):
            self._unclaimed(held.identity).remove(held)
            if (held.identity, held.layout_digest) == (identity, layout):
                self._keep(held, stamp=stamp, about=describe(document))
            else:
                self._keep(held)
            return None
        old = Record("", "", identity=identity)
        if self._replace and rows:
            rows.remove(old := same or rows[0])
        if (old.text_digest, old.layout_digest) == (text, layout):
            self._keep(old, stamp=stamp, about=describe(document))
            return None
        about, labels = describe(document), self._relabel(old.labels)
        return Record(old.name, about, labels, identity, text, layout, stamp, *old.place)

    def _keep(self, stored: Record, **news: Any) -> None:
        self.unchanged.append(
            record := stored._replace(labels=self._relabel(stored.labels), **news)
        )
        if record != stored:
            self.relabelled.append(record)

    def _moved(self, document: Document, identity: str, text: str) -> Record | None:
        """A row without an id is the same one wherever it now stands in its table."""
        if not (table := table_of(identity)):
            return None
        rows = self._numbered(text).get((table, _columns(describe(document))), [])
        while rows and rows[-1] not in self._unclaimed(rows[-1].identity):
            rows.pop()
        return rows[-1] if rows else None

    def _find_numbered(self, text: str) -> dict[tuple[str, str], list[Record]]:
        found: dict[tuple[str, str], list[Record]] = {}
        for row in self._catalogue.find("text_digest", text):
            if table := table_of(row.identity):
                found.setdefault((table, _columns(row.about)), []).append(row)
        return found

    def _relabel(self, labels: str) -> str:
        if not self._labels:
            return labels
        return json.dumps(json.loads(labels) | self._labels, default=str)


def _columns(about: str) -> str:
    return json.dumps(json.loads(about).get("metadata"))
