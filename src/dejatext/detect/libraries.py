"""Libraries among the inputs of a check: which of their documents are searched, and as whose."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dejatext.detect.caveats import Caveat, Code
from dejatext.detect.checked import CheckedDocument
from dejatext.detect.result import Library, Settings
from dejatext.detect.selection import Selection
from dejatext.index.corpus import Member
from dejatext.index.identity import as_version, digest, identify
from dejatext.index.origin import LEFT_OUT, NOBODY
from dejatext.index.own_copies import find_kin
from dejatext.index.parcels import digest_of
from dejatext.index.records import Record
from dejatext.index.snapshot import Snapshot, open_snapshot
from dejatext.readers import Input
from dejatext.readers.names import name_path
from dejatext.store.library_files import is_library
from dejatext.store.paths import real_path
from dejatext.text.document import Document

Opened = tuple[str, Snapshot]


def separate(inputs: Input | Iterable[Input]) -> tuple[list[Input], list[Opened]]:
    """The inputs that are to be read, and the libraries, each once and after its name.

    Paths are sorted, so that what has two names goes by the same one in any order of the inputs.
    """
    given = [inputs] if isinstance(inputs, str | bytes | os.PathLike | Document) else inputs
    plain, libraries = [], dict[str, Opened]()
    for each in sorted(given, key=lambda each: "" if isinstance(each, Document) else _spell(each)):
        if isinstance(each, str | os.PathLike) and is_library(Path(each)):
            opened = name_path(Path(each)), open_snapshot(Path(each))
            libraries.setdefault(real_path(each), opened)
        else:
            plain.append(each)
    return plain, sorted(libraries.values(), key=lambda opened: opened[0])


def _spell(path: object) -> str:
    return os.fsdecode(path) if isinstance(path, os.PathLike) else str(path)


def with_stored(documents: Iterable[Document], libraries: Sequence[Opened]) -> Iterator[Document]:
    """Documents, and then those of libraries as if they were files.

    Several texts may have lain at one path. Only the first keeps that for its whole origin.
    """
    first: dict[str, tuple[str, str]] = {}
    for document in documents:
        if libraries:
            first.setdefault(document.origin, (identify(document), digest(document.text)))
        yield document
    for _, snapshot in libraries:
        for row in snapshot.catalogue.documents():
            document, marks = snapshot.document(row), (row.identity, row.text_digest)
            is_first = first.setdefault(document.origin, marks) == marks
            yield document if is_first else as_version(document, " ".join(marks))


def apart_from(checked: Iterable[Document], sources: Iterable[Document]) -> Iterator[Document]:
    """A source is no copy of a library's document that once lay at its path with another text."""
    texts = {document.origin: document.text for document in checked if document.origin}
    for source in sources:
        is_other = source.origin in texts and digest_of(source) != digest(texts[source.origin])
        yield as_version(source, "") if is_other else source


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
        self.rows: dict[str, dict[Record, Own]] = {}
        """Under each library's name."""
        self.caveats: list[Caveat] = []
        self._doubtful: list[tuple[str, Record, str]] = []
        names = [document.name for _, document in documents]
        for library, snapshot in libraries:
            kin = find_kin(snapshot.catalogue, [document for _, document in documents])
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
        return {origin_of(name, row): own for name, rows in libraries for row, own in rows.items()}

    def doubts(
        self, checked: Iterable[CheckedDocument], name_of: Callable[[str, Record], str | None]
    ) -> Iterator[Caveat]:
        """For the documents that match an entry which may be their writer's own."""
        matches = ((d.name, match) for d in checked if self._doubtful for match in d.matches)
        matched = {(name, source) for name, match in matches for source in match.sources}
        found: dict[str, set[str]] = {}
        for library, row, document in self._doubtful:
            if (document, name_of(library, row)) in matched:
                found.setdefault(library, set()).add(document)
        for library, documents in found.items():
            yield Caveat(Code.PERHAPS_OWN, tuple(sorted(documents)), library)


def as_sources(libraries: Sequence[Opened]) -> Iterator[Document]:
    """Their documents, to be searched like files."""
    for name, snapshot in libraries:
        for row in snapshot.catalogue.documents():
            yield replace(snapshot.document(row), origin=origin_of(name, row))


def origin_of(library: str, row: Record) -> str:
    """Its own will not do: other texts may have lain at that path, or lie there now."""
    return f"\0{library}\0{row.place}"


def library_of(origin: str) -> str:
    return origin.split("\0")[1] if origin.startswith("\0") else ""


def list_members(
    library: Opened, own: Mapping[Record, Own], selection: Selection, settings: Settings
) -> dict[int, Member]:
    """Each segment under its id, with the owners that its entries have in this check."""
    name, snapshot = library
    members, aliases = {}, {key: dict[int, str]() for key in snapshot.segments}
    for key, segment in snapshot.segments.items():
        owners = np.where(segment.records.live, LEFT_OUT if selection.filter else NOBODY, LEFT_OUT)
        members[key] = Member(segment, owners, library=name, aliases=aliases[key])
    if selection.filter:
        records = {key: segment.records for key, segment in snapshot.segments.items()}
        rows = (row for each in records.values() for row in each)
        for row in selection.choose(rows, lambda r: records[r.segment].document(r).metadata):
            members[row.segment].owners[row.entry] = NOBODY
    for row, (owner, copy_of) in own.items():
        if (owners := members[row.segment].owners)[row.entry] != LEFT_OUT:
            # Unless only sources are searched, the document itself stands in for its copy.
            owners[row.entry] = LEFT_OUT if copy_of and not settings.sources_only else owner
            aliases[row.segment][row.entry] = copy_of
    return members


def total(name: str, members: Iterable[Member], settings: Settings) -> tuple[Library, list[Caveat]]:
    """How much of a library is searched, and what of it is not searched by meaning."""
    documents = words = bare = 0
    for member in members:
        searched = member.owners != LEFT_OUT
        documents += (count := int(searched.sum()))
        words += int(member.segment.words.sum(where=searched))
        bare += count if settings.model and not member.segment.meaning else 0
    return Library(name, documents, words), [Caveat(Code.NO_VECTORS, (), name, bare)] * bool(bare)
