"""All the texts that passages may come from, numbered: first those in memory, then libraries'."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.passage import LEFT_OUT, Origin
from dejatext.fingerprint.segment import Segment
from dejatext.store.mapped import Found, find_sparingly
from dejatext.store.postings import Postings

if TYPE_CHECKING:
    from dejatext.index.stored import StoredSegment


@dataclass(frozen=True, slots=True)
class Stock:
    """A segment as retrieval sees it. The arrays have an item for each entry."""

    postings: Postings
    blocks: NDArray[np.int64]
    words: NDArray[np.int64]
    owners: NDArray[np.int64]
    peers: bool = False
    """Whether it holds the documents being checked."""
    sparing: bool = False
    """Whether its postings are in a file that must not stay in memory."""

    def find(self, keys: NDArray[np.uint64]) -> Found:
        if self.sparing:
            return find_sparingly(self.postings, keys)
        return self.postings.entries, *self.postings.find(keys)


@dataclass(frozen=True, slots=True)
class Stored:
    """A segment of a library, within one check."""

    library: str
    segment: "StoredSegment"
    first: int
    """The number of its first entry."""
    owners: NDArray[np.int64]
    rename: Callable[[str], str]
    """Gives a name that no other text of the check has."""
    checked: dict[int, str] = field(default_factory=dict)
    """The entries that are being checked themselves, with the names that they go by there."""

    def name(self, entry: int) -> str:
        return self.checked.get(entry) or self.rename(self.segment.documents[entry].name)


class Origins:
    """A library's are made only when they are needed, so its size costs a check next to nothing."""

    def __init__(
        self,
        in_memory: Sequence[Origin],
        segments: Sequence[Segment] = (),
        stored: Sequence[Stored] = (),
    ) -> None:
        """`in_memory` has an item for each entry of `segments`."""
        self.in_memory, self.stored, self._segments = in_memory, stored, segments
        self.made: dict[int, Origin] = {}
        """Those of libraries that were asked for."""

    def __getitem__(self, number: int) -> Origin:
        if number < len(self.in_memory):
            return self.in_memory[number]
        if number not in self.made:
            part = self.part_of(number)
            entry, owner = part.segment.entry(number - part.first), part.owners[number - part.first]
            name = part.name(number - part.first)
            self.made[number] = Origin(name, entry.text, entry.about, int(owner), number=number)
        return self.made[number]

    def few(self, owner: int, most: int) -> list[int]:
        """The numbers of all that an owner is compared with; none if there are more than `most`."""
        if len(self.in_memory) > 2 * most:
            return []
        numbers = [origin.number for origin in self.in_memory if origin.owner != owner]
        for part in self.stored:
            kept = np.flatnonzero((part.owners != LEFT_OUT) & (part.owners != owner))
            numbers += (part.first + kept[: most + 1]).tolist()
        return numbers if len(numbers) <= most else []

    def part_of(self, number: int) -> Stored:
        return self.stored[bisect_right(self.stored, number, key=lambda part: part.first) - 1]

    def stocks(self) -> list[Stock]:
        """The segments, in the order in which their entries are numbered."""
        stocks = []
        origins = iter(self.in_memory)
        for segment in self._segments:
            own = list(zip(segment.entries, origins, strict=False))
            rows = [(entry.blocks, entry.words, origin.owner) for entry, origin in own]
            blocks, words, owners = np.array(rows, np.int64).T
            stocks.append(Stock(segment.postings, blocks, words, owners, own[0][1].peer))
        return stocks + [
            Stock(part.segment.postings, part.segment.blocks, part.segment.words, part.owners)
            for part in self.stored
        ]
