"""A corpus: all the texts that one check searches, numbered on from one segment to the next."""

from bisect import bisect_right
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dejatext.index.origin import LEFT_OUT, Origin
from dejatext.index.segment import Segment
from dejatext.text.document import Span
from dejatext.text.rarity import read_words
from dejatext.text.tokens import Words, copy_records

_KEPT = 8192  # origins. A text in thousands of reprints asks for them again and again.
_SHORT = 16_000  # code points; such a text is mostly wanted whole


@dataclass(frozen=True, slots=True)
class Member:
    """A segment as one check uses it."""

    segment: Segment
    owners: NDArray[np.int64]
    """For each entry, the number of its submission, `NOBODY` or `LEFT_OUT`."""
    peers: bool = False
    """Whether it holds the documents being checked."""
    library: str = ""
    aliases: Mapping[int, str] = field(default_factory=dict)
    """A library's entries that are being checked themselves, with the names that they go by."""


class Searched:
    """Some entries of a corpus. An owner is compared with all of them but its own."""

    def __init__(self, corpus: "Corpus", chosen: NDArray[np.bool_]) -> None:
        self._owners, self._chosen, self._count = corpus.owners, chosen, int(chosen.sum())
        self._words = int(corpus.words.sum(where=chosen))
        owned = np.flatnonzero(chosen & (corpus.owners >= 0))
        self._own_counts = np.bincount(corpus.owners[owned])
        self._own_words = np.bincount(corpus.owners[owned], corpus.words[owned])

    def words(self, owner: int) -> int:
        return self._words - int(self._own_words[owner : owner + 1].sum())

    def few(self, owner: int, most: int) -> list[int]:
        """Their numbers; none if there are more than `most`."""
        if self._count - self._own_counts[owner : owner + 1].sum() > most:
            return []
        return np.flatnonzero(self._chosen & (self._owners != owner)).tolist()


class Corpus:
    """Read-only. An origin is made when it is asked for, so a library's size costs little."""

    def __init__(self, members: Sequence[Member], taken: Container[str] = ()) -> None:
        """`taken` are the names of the check's other texts, which those of libraries avoid."""
        self.members, self._taken = members, taken
        self.firsts = list(accumulate((len(each.segment) for each in members), initial=0))
        """The number of each member's first entry."""
        none = [np.zeros(0, np.int64)]
        self.owners = np.concatenate(none + [each.owners for each in members])
        self.words = np.concatenate(none + [each.segment.words for each in members])
        self.peers = np.repeat([each.peers for each in members], np.diff(self.firsts)).astype(bool)
        searched = self.owners != LEFT_OUT
        self.searched = Searched(self, searched)
        self.sources = Searched(self, searched & ~self.peers)
        """Without the documents being checked."""
        self._origin = lru_cache(_KEPT)(self._make)

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus, (self.members, self._taken)

    def __getitem__(self, number: int) -> Origin:
        return self._origin(number)

    def with_members(self, members: Sequence[Member]) -> "Corpus":
        """Another corpus of the same check."""
        return Corpus(members, self._taken)

    def locate(self, number: int) -> tuple[int, int]:
        """The number of its member, and of its entry there."""
        member = bisect_right(self.firsts, number) - 1
        return member, number - self.firsts[member]

    def length(self, number: int) -> int:
        member, entry = self.locate(number)
        return int(self.members[member].segment.lengths[entry])

    def cut(self, number: int, span: Span) -> Words:
        """The words of a part of an origin, with offsets that count from the part's start."""
        member, entry = self.locate(number)
        if (cut := self.members[member].segment.cut(entry)) is None:
            return read_words(self[number].text[span.start : span.end])
        if span.start == 0 and span.end >= self.length(number):
            return copy_records(cut)
        first, last = (bisect_right(cut["start"], edge - 1) for edge in (span.start, span.end))
        words = copy_records(cut[first:last])
        words["start"] -= span.start
        words["end"] -= span.start
        return words

    def let_go(self) -> None:
        """Of what frugal segments have read."""
        for member in (each for each in self.members if each.segment.frugal):
            member.segment.let_go()

    def _make(self, number: int) -> Origin:
        place, entry = self.locate(number)
        member = self.members[place]
        about, text = member.segment.about(entry), member.segment.text(entry)
        return Origin(
            member.aliases.get(entry) or self._name(about.name, place),
            text[:] if len(text) <= _SHORT else text,
            about,
            self.owners.item(number),
            member.peers,
            number=number,
            library=member.library,
            words=self.words.item(number),
        )

    def _name(self, name: str, place: int) -> str:
        """One that no other text of the check has."""
        if not (library := self.members[place].library):
            return name
        earlier = [each for each in self.members[:place] if each.library not in ("", library)]
        others = (f"{name} (in {library}{f', {number}' if number else ''})" for number in count())
        return next(
            each
            for each in chain([name], others)
            if each not in self._taken
            and not any(any(other.segment.records.find("name", each)) for other in earlier)
        )
