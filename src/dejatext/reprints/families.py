"""From links between two places to texts with many places.

Joining whatever overlaps would weld two texts that once stood side by side. So only places of one
extent are joined, into families. The best attested family then claims its places for a text, and
each later one is cut where it runs into what is claimed.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from statistics import median_low
from typing import NamedTuple, TypeVar

from scipy.cluster.hierarchy import DisjointSet

SLACK = 60
"""How many code points apart two alignments may put one edge."""

_MIN_REST = 2 * SLACK  # less than this beside a known text is a ragged edge, and no text of its own
_CHANCE = 2  # so many documents may print two texts side by side by chance
_MAX_GROWTH = 1.25

T = TypeVar("T", bound=Hashable)


class Occurrence(NamedTuple):
    document: str
    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start


class _Part(NamedTuple):
    """A stretch that belongs to a numbered text."""

    start: int
    end: int
    text: int


def find_reprints(links: Iterable[tuple[Occurrence, Occurrence]]) -> list[list[Occurrence]]:
    """The places of each text. No two places overlap."""
    claims = _Claims()
    for family in _rank(*_families(set(links))):
        claims.add(family)
    return claims.texts()


def join(items: Iterable[T], pairs: Iterable[tuple[T, T]]) -> list[set[T]]:
    """The groups that these pairs connect."""
    groups = DisjointSet(items)
    for one, other in pairs:
        groups.merge(one, other)
    return groups.subsets()


def _families(
    links: set[tuple[Occurrence, Occurrence]],
) -> tuple[list[list[Occurrence]], list[Occurrence]]:
    """Linked places of one extent, and all of them in order. The longest stands for its like."""
    cells: dict[tuple[str, int, int], Occurrence] = {}
    leader: dict[Occurrence, Occurrence] = {}
    for place in sorted({end for link in links for end in link}, key=lambda p: (-p.length, p)):
        name, row, column = place.document, place.start // SLACK, place.end // SLACK
        around = product([name], range(row - 1, row + 2), range(column - 1, column + 2))
        near = (cells[cell] for cell in around if cell in cells)
        leader[place] = next((other for other in near if _alike(place, other)), place)
        cells.setdefault((name, row, column), leader[place])
    places = sorted(set(leader.values()))
    families = join(places, ((leader[one], leader[other]) for one, other in links))
    return [sorted(family) for family in families], places


def _alike(one: Occurrence, other: Occurrence) -> bool:
    slack = min(SLACK, one.length // 3)
    return abs(one.start - other.start) <= slack and abs(one.end - other.end) <= slack


def _rank(families: list[list[Occurrence]], places: list[Occurrence]) -> list[list[Occurrence]]:
    """First the extents that most documents have and do not exceed; of equals, the longest."""
    outermost, reached = set(), Occurrence("", 0, 0)
    for place in sorted(places, key=lambda p: (p.document, p.start, -p.end)):
        if place.document != reached.document or place.end > reached.end:
            outermost.add(place)
            reached = place
    holders: dict[Occurrence, frozenset[str]] = {}
    for family in families:
        holders |= dict.fromkeys(family, frozenset(place.document for place in family))

    def rank(family: list[Occurrence]) -> tuple[int, int, Occurrence]:
        support = len({place.document for place in family if place in outermost})
        if len(holders[family[0]]) <= _CHANCE and any(_is_two(p, places, holders) for p in family):
            support = 0
        return -support, -family[0].length, family[0]

    return sorted(families, key=rank)


def _is_two(
    whole: Occurrence, places: list[Occurrence], holders: dict[Occurrence, frozenset[str]]
) -> bool:
    """Whether some documents have only its beginning, and quite different ones only the rest."""

    def starting_near(offset: int) -> list[Occurrence]:
        low, high = (Occurrence(whole.document, offset + by, 0) for by in (-SLACK, _MIN_REST))
        return places[bisect_left(places, low) : bisect_left(places, high)]

    return any(
        holders[head] & holders[rest] <= holders[whole]
        for head in starting_near(whole.start)
        if head.end < whole.end - SLACK and not holders[head] <= holders[whole]
        for rest in starting_near(head.end)
        if abs(rest.end - whole.end) <= SLACK and not holders[rest] <= holders[whole]
    )


class _Claims:
    """For each document, in order, the parts that texts have claimed."""

    def __init__(self) -> None:
        self._parts: defaultdict[str, list[_Part]] = defaultdict(list)
        self._count = 0

    def add(self, family: list[Occurrence]) -> None:
        length = median_low(place.length for place in family)
        for start, end, text in self._divide(family, length):
            for place in family:
                low, high = (place.start + at * place.length // length for at in (start, end))
                self._claim(place.document, _Part(low, high, text))

    def texts(self) -> list[list[Occurrence]]:
        """The pieces of a reprint that damage broke up are one place. Two printings are two."""
        longest = [0] * self._count
        for parts in self._parts.values():
            for start, end, text in parts:
                longest[text] = max(longest[text], end - start)
        texts: list[list[Occurrence]] = [[] for _ in longest]
        for name, parts in sorted(self._parts.items()):
            previous = None
            for start, end, text in parts:
                if text == previous and end - texts[text][-1].start <= _MAX_GROWTH * longest[text]:
                    texts[text][-1] = texts[text][-1]._replace(end=end)
                else:
                    texts[text].append(Occurrence(name, start, end))
                previous = text
        return [places for places in texts if places]

    def _divide(self, family: list[Occurrence], length: int) -> list[_Part]:
        """Which text each stretch of the family is, in offsets from 0 to `length`."""
        known = set()
        for place in family:
            parts = self._parts[place.document]
            for part in parts[_overlapping(parts, place.start, place.end)]:
                low, high = max(part.start, place.start), min(part.end, place.end)
                if 2 * (high - low) >= min(2 * _MIN_REST, place.length, part.end - part.start):
                    low, high = ((at - place.start) * length // place.length for at in (low, high))
                    known.add(_Part(low, high, part.text))
        divided: list[_Part] = []
        for part in [*sorted(known, key=lambda p: (p.start - p.end, p)), _Part(0, length, -1)]:
            for start, end in list(_free(part, divided)):
                if end - start >= _MIN_REST or (start, end) == part[:2]:
                    text = part.text if part.text >= 0 else self._count
                    self._count += part.text < 0
                    divided.append(_Part(start, end, text))
            divided.sort()
        return divided

    def _claim(self, document: str, claim: _Part) -> None:
        """Take what is free of it. A part that a better attested family gave keeps its edges,
        unless this adds much."""
        parts = self._parts[document]
        near = parts[_overlapping(parts, claim.start, claim.end)]
        for start, end in _free(claim, near):
            if end - start >= min(_MIN_REST, (claim.end - claim.start + 1) // 2):
                touched = _overlapping(parts, start - 1, end + 1)
                own = [part for part in parts[touched] if part.text == claim.text]
                others = [part for part in parts[touched] if part.text != claim.text]
                edges = [start, end, *(edge for part in own for edge in part[:2])]
                parts[touched] = sorted([*others, _Part(min(edges), max(edges), claim.text)])


def _overlapping(parts: Sequence[_Part], start: int, end: int) -> slice:
    first = bisect_right(parts, start, key=lambda part: part.end)
    return slice(first, bisect_left(parts, end, first, key=lambda part: part.start))


def _free(within: _Part, taken: Sequence[_Part]) -> Iterator[tuple[int, int]]:
    """The stretches of `within` that lie outside these ordered parts."""
    start = within.start
    for part in taken[_overlapping(taken, within.start, within.end)]:
        if start < part.start:
            yield start, part.start
        start = part.end
    if start < within.end:
        yield start, within.end
