"""The origins of a check in the shared folder, where a worker reads only those that it needs."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, overload

import numpy as np

from dejatext.detect.origins import Origins, Stock, Stored
from dejatext.detect.passage import LEFT_OUT, Origin
from dejatext.detect.spread.parts import load_meaning
from dejatext.index.catalogue import DocumentRow, SegmentRow, describe
from dejatext.index.ranges import Place, open_postings
from dejatext.index.stored import StoredSegment
from dejatext.similarity.windows import Meaning
from dejatext.store.mapped import let_go
from dejatext.store.scratch import Scratch

Item = TypeVar("Item")

_OPEN_PARTS = 128


class _Library(NamedTuple):
    name: str
    folder: Path
    segment: SegmentRow


@dataclass(frozen=True, slots=True)
class Layout:
    """What a worker must be told to open the origins. Each segment has an item."""

    built: tuple[tuple[str, int, bool], ...]
    """The name of its postings, its number of entries, and whether they are being checked."""
    stored: tuple[_Library, ...]


def publish(
    scratch: Scratch, origins: Origins, places: Sequence[Place], postings: Sequence[str]
) -> Layout:
    """Write a record for each origin. Those of libraries are named as they are in this check."""
    ends = [0]
    with (scratch.folder / "records").open("wb") as file:
        for record in _records(origins, places):
            ends.append(ends[-1] + file.write(json.dumps(record).encode()))
    scratch.save("record-starts", np.array(ends, np.int64))
    stocks = origins.stocks()
    for column in "blocks", "words", "owners":
        parts = [getattr(stock, column) for stock in stocks] or [np.empty(0, np.int64)]
        scratch.save(column, np.concatenate(parts))
    return Layout(
        tuple((name, len(s.owners), s.peers) for name, s in zip(postings, stocks, strict=False)),
        tuple(
            _Library(part.library, part.segment.pages.path.absolute().parent, part.segment.row)
            for part in origins.stored
        ),
    )


def name_stored(origins: Origins) -> Iterator[tuple[int, str | None]]:
    """The number and name of each entry of the libraries; no name if it is not searched."""
    for part in origins.stored:
        for entry, owner in enumerate(part.owners.tolist()):
            yield part.first + entry, None if owner == LEFT_OUT else part.name(entry)


def _records(origins: Origins, places: Sequence[Place]) -> Iterator[list[Any] | None]:
    for origin, place in zip(origins.in_memory, places, strict=True):
        yield [origin.name, describe(origin.about), "{}", origin.peer, place]
    for number, name in name_stored(origins):
        part = origins.part_of(number)
        row = part.segment.documents.get(number - part.first)
        yield [name, row.about, row.labels, False, None] if row and name is not None else None


class Lazy(Sequence[Item]):
    """Makes each item when it is asked for."""

    def __init__(self, length: int, make: Callable[[int], Item]) -> None:
        self._numbers, self._make = range(length), make

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, where: int) -> Item: ...
    @overload
    def __getitem__(self, where: slice) -> list[Item]: ...
    def __getitem__(self, where: int | slice) -> Item | list[Item]:
        if isinstance(where, slice):
            return [self._make(number) for number in self._numbers[where]]
        return self._make(self._numbers[where])


class SharedOrigins(Origins):
    """They answer as the coordinator's do."""

    def __init__(self, scratch: Scratch, layout: Layout, with_meaning: bool) -> None:
        self._with_meaning = with_meaning
        self._records = scratch.view("records", np.uint8)
        self._starts = scratch.load("record-starts")
        self._owners = scratch.load("owners")
        self._open = lru_cache(_OPEN_PARTS)(partial(Place.open, folder=scratch.folder))
        self._thread = threading.local()
        columns = [scratch.load(name) for name in ("blocks", "words", "owners")]
        self._stocks, first = [], 0
        for name, entries, peers in layout.built:
            blocks, words, owners = (column[first : first + entries] for column in columns)
            self._stocks.append(Stock(open_postings(scratch, name), blocks, words, owners, peers))
            first += entries
        self.meanings = Lazy(first, self._meaning)
        in_parts, stored = Lazy(first, self.__getitem__), []
        for name, folder, row in layout.stored:
            owners = self._owners[first : first + row.entries]
            stored.append(Stored(name, StoredSegment(folder, row, {}), first, owners, str))
            first += row.entries
        super().__init__(in_parts, (), stored)

    def forget(self) -> None:
        """Let go of the origins that this thread has asked for, and of what was read of files."""
        vars(self._thread).clear()
        self._open.cache_clear()
        let_go(self._records)
        for part in self.stored:
            let_go(part.segment.words)
            if self._with_meaning and (pages := part.segment.meaning):
                let_go(pages["flags"])

    def __getitem__(self, number: int) -> Origin:
        made: dict[int, Origin] = vars(self._thread).setdefault("made", {})
        if number not in made:
            name, about, labels, peer, place = self._record(number)
            if place:
                entry = self._part(Place(*place)).entry(Place(*place).entry)
            else:
                part = self.part_of(number)
                entry = part.segment.entry(number - part.first)
            record = DocumentRow(0, 0, 0, name, "", "", "", "", 0, about, labels).record()
            record = replace(record, regions=entry.about.regions, pages=entry.about.pages)
            owner = int(self._owners[number])
            made[number] = Origin(name, entry.text, record, owner, peer, number=number)
        return made[number]

    def stocks(self) -> list[Stock]:
        return [replace(stock, sparing=True) for stock in self._stocks + super().stocks()]

    def _meaning(self, number: int) -> Meaning:
        place = Place(*self._record(number)[-1])
        return load_meaning(self._part(place).pages, place.entry)

    def _part(self, place: Place) -> StoredSegment:
        return self._open(place._replace(entry=0))

    def _record(self, number: int) -> Any:
        return json.loads(self._records[self._starts[number] : self._starts[number + 1]].tobytes())
