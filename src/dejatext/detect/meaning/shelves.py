"""The texts that can be searched by meaning: those in memory, and those in libraries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.meaning.neighbours import NEIGHBOURS, Neighbours
from dejatext.detect.origins import Origins, Stored
from dejatext.detect.passage import LEFT_OUT
from dejatext.index.stored_meaning import StoredMeaning
from dejatext.similarity.embedding import Embedding
from dejatext.similarity.sentences import Sentences
from dejatext.similarity.windows import Meaning, read_meaning


class Nearest(NamedTuple):
    """A row for each query, and a column for each of its nearest windows, the best first."""

    cosines: NDArray[np.float32]
    sources: NDArray[np.int64]
    rows: NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class _Shelf:
    neighbours: Neighbours
    sources: NDArray[np.int64]
    rows: NDArray[np.int64]


class Shelves:
    """Windows are shelved by language, so that a document's own cannot crowd out the others."""

    def __init__(self, origins: Origins, meanings: Sequence[Meaning], embedding: Embedding) -> None:
        """`meanings` has an item for each of the origins in memory."""
        self._origins, self._meanings, self._embedding = origins, meanings, embedding
        self._known = {o.name: m for o, m in zip(origins.in_memory, meanings, strict=True)}
        shelved = defaultdict(list)
        for origin, meaning in zip(origins.in_memory, meanings, strict=True):
            languages = meaning.windows.languages
            for language in np.unique(languages).tolist():
                shelved[origin.peer, language].append((origin.number, languages == language))
        owners = np.array([origin.owner for origin in origins.in_memory])
        self._shelves = {}
        for label, parts in shelved.items():
            sources = np.concatenate([np.full(own.sum(), number) for number, own in parts])
            rows = np.concatenate([meanings[n].windows.rows[own] for n, own in parts])
            vectors = np.concatenate([meanings[n].windows.vectors[own] for n, own in parts])
            self._shelves[label] = _Shelf(Neighbours(vectors, owners[sources]), sources, rows)
        self._stored: dict[int, tuple[Stored, StoredMeaning]] = {
            part.first: (part, StoredMeaning(part.segment, embedding))
            for part in origins.stored
            if part.segment.meaning
        }

    def read(self, name: str, text: str) -> Meaning:
        """The meaning of a document, which is known already if it is among those searched."""
        return self._known.get(name) or read_meaning(text, self._embedding)

    def sentences(self, source: int) -> Sentences:
        if source < len(self._meanings):
            return self._meanings[source].sentences
        first = self._origins.part_of(source).first
        if first in self._stored:
            return self._stored[first][1].sentences(source - first)
        return read_meaning("", self._embedding).sentences

    def uncovered(self) -> Iterator[tuple[str, list[str]]]:
        """Each source's name, and its languages that the model does not cover."""
        yield from ((name, meaning.uncovered) for name, meaning in self._known.items())
        for part, stored in self._stored.values():
            for entry, language in stored.uncovered(part.owners != LEFT_OUT):
                yield part.segment.record(entry).name, [language]

    def search(self, queries: NDArray[np.int8], owner: int) -> Iterator[Nearest]:
        """The nearest windows of each language: among the sources, and among the documents."""
        found = defaultdict(list)
        for label, shelf in self._shelves.items():
            near, cosines = shelf.neighbours.search(queries, owner)
            found[label].append(Nearest(cosines, shelf.sources[near], shelf.rows[near]))
        parts = [
            (part.first, stored, (part.owners != LEFT_OUT) & (part.owners != owner))
            for part, stored in self._stored.values()
        ]
        for language, *columns in StoredMeaning.search(parts, queries):
            found[False, language].append(Nearest(*columns))
        for _, each in sorted(found.items()):
            joined = [np.hstack(column) for column in zip(*each, strict=True)]
            best = np.argsort(-joined[0], axis=1, kind="stable")[:, :NEIGHBOURS]
            yield Nearest(*(np.take_along_axis(column, best, 1) for column in joined))
