"""Libraries among the inputs of a check: which of their documents are searched, and as whose."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dejatext.detect.caveats import Caveat, Code
from dejatext.detect.origins import Origins, Stored
from dejatext.detect.passage import LEFT_OUT
from dejatext.detect.result import CheckedDocument, Library, Settings
from dejatext.detect.selection import Selection
from dejatext.index.catalogue import DocumentRow
from dejatext.index.own_copies import find_kin
from dejatext.index.snapshot import is_library, open_snapshot
from dejatext.readers import Input
from dejatext.readers.names import name_path
from dejatext.text.document import Document

if TYPE_CHECKING:
    from dejatext.index.snapshot import Snapshot

Opened = tuple[str, "Snapshot"]


def separate(inputs: Input | Iterable[Input]) -> tuple[list[Input], list[Opened]]:
    """The inputs that are to be read, and the libraries, each once and after its name."""
    plain, libraries = [], {}
    for each in [inputs] if isinstance(inputs, str | bytes | os.PathLike | Document) else inputs:
        if isinstance(each, str | os.PathLike) and is_library(Path(each)):
            libraries[os.path.realpath(each)] = name_path(Path(each)), open_snapshot(Path(each))
        else:
            plain.append(each)
    return plain, sorted(libraries.values(), key=lambda opened: opened[0])


def with_stored(documents: Iterable[Document], libraries: Sequence[Opened]) -> Iterator[Document]:
    """Documents, and then those of libraries as if they were files."""
    yield from documents
    for name, snapshot in libraries:
        for row, document in snapshot.rows_and_documents():
            is_first = row == snapshot.with_identity(row.identity)[0]
            yield document if is_first else replace(document, origin=_origin(name, row))


class Own(NamedTuple):
    """Whose a source is, if it belongs to a submission that is being checked."""

    owner: int
    name: str = ""
    """That of the checked document, if it is a copy of it."""


class OwnEntries:
    """The libraries' copies and earlier versions of the documents being checked."""

    def __init__(
        self, libraries: Sequence[Opened], documents: Sequence[tuple[int, Document]]
    ) -> None:
        self.rows: dict[str, dict[DocumentRow, Own]] = {}
        """Under each library's name."""
        self.caveats: list[Caveat] = []
        self._doubtful: list[tuple[str, DocumentRow, str]] = []
        names = [document.name for _, document in documents]
        for library, snapshot in libraries:
            kin = find_kin(snapshot, [document for _, document in documents])
            self.rows[library] = {row: Own(documents[n][0]) for row, n in kin.versions.items()}
            self.rows[library] |= {r: Own(documents[n][0], names[n]) for r, n in kin.copies.items()}
            self._doubtful += ((library, row, names[n]) for row, n in kin.doubtful)
            for code, rows in (Code.OWN_COPY, kin.copies), (Code.EARLIER_VERSION, kin.versions):
                if rows:
                    named = tuple(sorted({names[n] for n in rows.values()}))
                    self.caveats.append(Caveat(code, named, library))

    def by_origin(self) -> dict[str, Own]:
        """Under the origins that `as_sources` gives them."""
        libraries = self.rows.items()
        return {_origin(name, row): own for name, rows in libraries for row, own in rows.items()}

    def doubts(self, checked: Iterable[CheckedDocument], origins: Origins) -> Iterator[Caveat]:
        """For the documents that match an entry which may be their writer's own."""
        if not self._doubtful:
            return
        names = {origin.about.origin: origin.name for origin in origins.in_memory}
        parts = {(part.library, part.segment.row.id): part for part in origins.stored}
        matches = [(d.name, match) for d in checked for match in d.matches]
        matched = {(name, match.source) for name, match in matches}
        matched |= {(name, other.source) for name, match in matches for other in match.also}
        found: dict[str, set[str]] = {}
        for library, row, document in self._doubtful:
            part = parts.get((library, row.segment))
            source = part.name(row.entry) if part else names.get(_origin(library, row))
            if (document, source) in matched:
                found.setdefault(library, set()).add(document)
        for library, documents in found.items():
            yield Caveat(Code.PERHAPS_OWN, tuple(sorted(documents)), library)


def as_sources(libraries: Sequence[Opened]) -> Iterator[Document]:
    """Their documents, to be searched like files."""
    for name, snapshot in libraries:
        for row, document in snapshot.rows_and_documents():
            yield replace(document, origin=_origin(name, row))


def _origin(library: str, row: DocumentRow) -> str:
    """Its own will not do: other texts may have lain at that path, or lie there now."""
    return f"{library}\0{row.id}"


def take_stock(
    libraries: Sequence[Opened],
    own_entries: OwnEntries,
    first: int,
    first_owner: int,
    taken: set[str],
    selection: Selection,
    settings: Settings,
) -> tuple[list[Stored], list[Library], list[Caveat]]:
    """The libraries' segments, numbered from `first`; their totals; and what is not checked."""
    parts, totals, caveats = [], [], []
    for place, (name, snapshot) in enumerate(libraries):
        rename = partial(_rename, name, [taken, *(other.names for _, other in libraries[:place])])
        own = []
        for segment in snapshot.segments:
            owners = np.where(segment.live, first_owner + np.arange(len(segment.live)), LEFT_OUT)
            if selection.filter:
                for entry in np.flatnonzero(segment.live).tolist():
                    if not selection.accepts(segment.record(entry).metadata):
                        owners[entry] = LEFT_OUT
            own.append(Stored(name, segment, first, owners, rename))
            first, first_owner = first + len(owners), first_owner + len(owners)

        for row, (owner, copy_of) in own_entries.rows[name].items():
            number, entry = snapshot.place(row)
            if own[number].owners[entry] != LEFT_OUT:
                # Unless only sources are searched, the document itself stands in for its copy.
                twice = copy_of and not settings.sources_only
                own[number].owners[entry] = LEFT_OUT if twice else owner
                if copy_of:
                    own[number].checked[entry] = copy_of

        searched = [part.owners != LEFT_OUT for part in own]
        words = sum(int(p.segment.words[s].sum()) for p, s in zip(own, searched, strict=True))
        totals.append(Library(name, sum(int(each.sum()) for each in searched), words))
        bare = sum(
            int(s.sum()) for p, s in zip(own, searched, strict=True) if not p.segment.meaning
        )
        if bare and settings.model:
            caveats.append(Caveat(Code.NO_VECTORS, library=name, count=bare))
        parts += own
    return parts, totals, caveats


def _rename(library: str, taken: Sequence[Container[str]], name: str) -> str:
    others = (f"{name} (in {library}{f', {number}' if number else ''})" for number in count())
    return next(each for each in chain([name], others) if not any(each in t for t in taken))
