"""Choosing the cases of each suspicious document. No passage is used twice."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from random import Random

import numpy as np

from dejatext.evaluate.generator.books import BookExcerpt
from dejatext.evaluate.generator.cutting import fit
from dejatext.evaluate.generator.layout import BREAK, length
from dejatext.evaluate.generator.quota import Quota, draw_length, shuffled
from dejatext.evaluate.generator.recipe import Obfuscation, Recipe, bounds
from dejatext.evaluate.generator.supplied import Rewrite
from dejatext.evaluate.generator.topics import Topics
from dejatext.text.document import Span

_TRIES = 25
_ANTHOLOGY_CHARACTERS = 12_000


@dataclass(eq=False, slots=True)
class Anthology:
    """A source made of the originals of translations or paraphrases, a paragraph a line."""

    language: str
    text: str = ""

    def add(self, lines: Sequence[str]) -> None:
        self.text += BREAK.join(lines) + BREAK


@dataclass(frozen=True, slots=True)
class Case:
    obfuscation: Obfuscation
    words: int
    source: int | Anthology
    """A number is a place among the sources that were cut from books."""
    passage: BookExcerpt | tuple[Span, tuple[str, ...]]
    """What is to be obfuscated, or else a span of the anthology and the lines made of it."""
    topic: str = ""


@dataclass(frozen=True, slots=True)
class Suspicious:
    host: BookExcerpt
    cases: list[Case] = field(default_factory=list)


class Planner:
    def __init__(
        self,
        recipe: Recipe,
        kinds: Mapping[Obfuscation, float],
        sources: Sequence[BookExcerpt],
        rewrites: Iterable[Rewrite],
        random: Random,
    ) -> None:
        self.anthologies: list[Anthology] = []
        self.topics = Topics(sources)
        self._recipe, self._sources, self._random = recipe, sources, random
        self._kinds, self._lengths = Quota(kinds), Quota(recipe.case_words)
        self._topics = Quota({"same": recipe.same_topic, "different": 1 - recipe.same_topic})
        # The runs of sentences that no case has yet, as (words, first, end).
        self._free = [[(int(each.places()[-1]), 0, each.end - each.first)] for each in sources]
        self._open: dict[str, Anthology] = {}
        self._rewrites = defaultdict[Obfuscation, list[Rewrite]](list)
        for rewrite in shuffled(rewrites, random):
            self._rewrites[rewrite.kind].append(rewrite)

    def plan(self, hosts: Sequence[BookExcerpt]) -> list[Suspicious]:
        """Documents that are in need of short cases choose first, and the others make up."""
        guilty = Quota({True: 1 - self._recipe.clean, False: self._recipe.clean})
        reused = Quota(self._recipe.reused_percent)
        ranked = sorted(shuffled(hosts, self._random), key=lambda host: int(host.places()[-1]))
        # Among neighbours by length the order is random, so that length says nothing.
        runs = (shuffled(ranked[at : at + 4], self._random) for at in range(0, len(ranked), 4))
        return [
            self._fill(host, *bounds(reused.take())) if guilty.take() else Suspicious(host)
            for run in runs
            for host in run
        ]

    def _fill(self, host: BookExcerpt, least: int, most: int) -> Suspicious:
        """The cases take the place of as many of the host's words."""
        places = host.places()
        total = int(places[-1])
        budget = round(total * self._random.uniform(least, most) / 100)
        shortest = min(bounds(band)[0] for band in self._recipe.case_words)
        groups = self.topics.split(host.book)
        cases: list[Case] = []
        used = 0
        while not cases or budget - used >= shortest or used * 100 < least * total:
            if not (case := self._choose(max(shortest, budget - used), groups, cases)):
                break
            cases.append(case)
            used += case.words
        own = int(np.abs(places - (total - used)).argmin())
        return Suspicious(host.part(0, own), cases)

    def _choose(
        self, room: int, groups: Mapping[str, Sequence[int]], earlier: Sequence[Case]
    ) -> Case | None:
        for kind in self._kinds.due():
            for band in self._lengths.due():
                low, high = bounds(band)
                if low > room:
                    continue
                words = draw_length(low, min(high, room), self._random)
                if kind in ("translation", "paraphrase"):
                    case = self._rewritten(kind, words, max(room, 2 * low))
                else:
                    case = self._copied(kind, (words, low, high), groups, earlier)
                if case:
                    self._kinds.count(kind)
                    self._lengths.count(nearest_band(self._recipe.case_words, case.words))
                    return case
        return None

    def _copied(
        self,
        kind: Obfuscation,
        size: tuple[int, int, int],
        groups: Mapping[str, Sequence[int]],
        earlier: Sequence[Case],
    ) -> Case | None:
        for topic in self._topics.due() if self.topics.books > 1 else ["same"]:
            group = groups[topic]
            candidates = self._random.sample(group, min(_TRIES, len(group)))
            # Whoever has copied from a source tends to go back to it.
            if earlier and self._random.random() < 0.5:
                last = self._random.choice(earlier)
                if last.topic == topic and isinstance(last.source, int):
                    candidates.insert(0, last.source)
            for number in candidates:
                if found := self._claim(number, *size):
                    self._topics.count(topic)
                    return Case(kind, found[1], number, found[0], topic * (self.topics.books > 1))
        return None

    def _claim(
        self, number: int, words: int, low: int, high: int
    ) -> tuple[BookExcerpt, int] | None:
        free = self._free[number]
        if not (roomy := [run for run in free if run[0] >= words]):
            return None
        run = self._random.choices(roomy, [size for size, _, _ in roomy])[0]
        _, left, right = run
        places = self._sources[number].places()[: right + 1]
        latest = int(np.searchsorted(places, places[right] - words, "right")) - 1
        first = self._random.randint(left, latest)
        end = fit(places, first, words, low, high)
        free.remove(run)
        free += [(int(places[b] - places[a]), a, b) for a, b in ((left, first), (end, right))]
        return self._sources[number].part(first, end), int(places[end] - places[first])

    def _rewritten(self, kind: Obfuscation, words: int, room: int) -> Case | None:
        """Up to so many words of lines, from a row whose first line there is room for."""
        stock = self._rewrites[kind]
        for at in reversed(range(max(0, len(stock) - _TRIES), len(stock))):
            ends = list(accumulate(map(length, stock[at].rewritten)))
            if ends[0] <= room:
                break
        else:
            return None
        rewrite = stock.pop(at)
        starts = [0, *ends]
        first = self._random.randrange(max(1, bisect_right(starts, ends[-1] - words)))
        end = max(first + 1, bisect_right(starts, starts[first] + words) - 1)
        anthology = self._anthology(rewrite.language)
        start = len(anthology.text) + sum(len(line + BREAK) for line in rewrite.original[:first])
        span = Span(start, start + len(BREAK.join(rewrite.original[first:end])))
        anthology.add(rewrite.original)
        passage = span, rewrite.rewritten[first:end]
        return Case(kind, starts[end] - starts[first], anthology, passage)

    def _anthology(self, language: str) -> Anthology:
        if language not in self._open or len(self._open[language].text) > _ANTHOLOGY_CHARACTERS:
            self._open[language] = Anthology(language)
            self.anthologies.append(self._open[language])
        return self._open[language]


def nearest_band(bands: Iterable[str], value: float) -> str:
    """The band that holds a value, or else the one that it misses by the least factor."""

    def distance(band: str) -> tuple[float, bool]:
        low, high = bounds(band)
        return max(1, low / max(value, 1e-9), value / high), value == high

    return min(bands, key=distance)
