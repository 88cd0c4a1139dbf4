"""Libraries among the inputs of a check: which of their documents are searched, and as whose."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dejatext.detect.caveats import Caveat, Code
from dejatext.detect.origins import Stored
from dejatext.detect.passage import LEFT_OUT
from dejatext.detect.result import Library, Settings
from dejatext.detect.selection import Selection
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
    return chain(documents, *(snapshot.documents() for _, snapshot in libraries))


def take_stock(
    libraries: Sequence[Opened],
    documents: Sequence[tuple[int, Document]],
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

        changed = []
        for owner, document in documents:
            if (found := snapshot.find(document)) and own[found[0]].owners[found[1]] != LEFT_OUT:
                number, entry, unchanged = found
                # Unless only sources are searched, the document itself stands in for its copy.
                twice = unchanged and not settings.sources_only
                own[number].owners[entry] = LEFT_OUT if twice else owner
                if unchanged:
                    own[number].checked[entry] = document.name
                else:
                    changed.append(document.name)
        if changed:
            caveats.append(Caveat(Code.EARLIER_VERSION, tuple(changed), library=name))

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
