"""Which of the other submissions have which words of one document."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.background.usage import ECHO, Usage
from dejatext.detect.passage import Found
from dejatext.detect.result import MIN_RING
from dejatext.text.masks import edges_of, stretches_of
from dejatext.text.tokens import SENTENCE, WHOLE, Words, count_words

LINE = 35
"""Fewer words are a line, which many may echo. Who has more has the passage itself."""
MIN_COMMON = 5
"""In a smaller class, nothing tells what was handed out from what was passed around."""

_MUCH = 0.2  # of the class
_WHOLE_ANSWER = 0.8  # of both submissions
# Edits make the number of holders vary along a passage. It must fall further within a sentence
# than between two, for another passage to begin.
_SAME_LEVEL, _STEP = 0.6, 0.9
_MIN_STRETCH = 10  # words; a shorter one is the ragged edge of its neighbour


def is_much(holders: int, submissions: int) -> bool:
    return holders >= max(MIN_COMMON, _MUCH * submissions)


class Sharing:
    """Places are numbers of the document's words. Counts include its own submission."""

    def __init__(self, usage: Usage, words: Words, owner: int, found: Sequence[Found]) -> None:
        """Only the words of the passages `found` are looked up."""
        self.usage, self._words = usage, words
        self._wanted = wanted = np.zeros(len(words), np.bool_)
        for _, passage in found:
            wanted[passage.start : passage.end] = True
        self._echoes = echoes = usage.echoes(words, wanted, owner)
        ends = words["place"][echoes["end"] - 1] + words["size"][echoes["end"] - 1]
        lengths = (ends - words["place"][echoes["start"]]) / WHOLE
        longer = np.maximum(usage.sizes[echoes["owner"]], count_words(words))
        self._long = (lengths >= LINE) | (lengths >= _WHOLE_ANSWER * longer)
        self._held = echoes

    def confirm(self, found: Sequence[Found]) -> None:
        """Count these too, which may be too loose to be echoes."""
        rows = [(origin.owner, each.start, each.end) for origin, each in found if origin.peer]
        self._held = np.concatenate([self._echoes, np.array(rows, ECHO)])

    def count(self, start: int, end: int, share: float = 0.5) -> int:
        """The submissions that have this share of the stretch in one piece."""
        held = self._held
        overlaps = np.minimum(held["end"], end) - np.maximum(held["start"], start)
        return 1 + len(set(held["owner"][overlaps >= share * (end - start)].tolist()))

    def holders(self, start: int, end: int) -> NDArray[np.int64]:
        """For each word, those who have the passage itself, and so are not its background."""
        whole = self.count(start, end, 0.75)
        least = 2 if is_much(whole, self.usage.submissions) else max(2, whole)
        counts = self._long_counts[start:end]
        return np.maximum(
            least, np.where(counts >= _SAME_LEVEL * counts.max(), counts.max(), counts)
        )

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """Rows for 1-, 2- and 3-grams: how many have the one that each word ends."""
        counts = np.zeros((3, len(self._words)), np.int64)
        for start, end in stretches_of(self._wanted):
            for order, row in enumerate(counts, 1):
                row[start:end] = self.usage.holders(self._words[start:end], order)
        return counts

    @cached_property
    def levels(self) -> NDArray[np.int64]:
        """For each word, about how many have it, or 0 if few do. One passage has one level."""
        counts, echoing = self._long_counts, self._counts(self._echoes)
        least = max(MIN_COMMON, _MUCH * self.usage.submissions)
        counts = np.where((counts < MIN_RING) & (echoing >= least), echoing, counts)
        levels = np.zeros(len(counts), np.int64)
        low, high = np.minimum(counts[1:], counts[:-1]), np.maximum(counts[1:], counts[:-1])
        steps = (low < _STEP * high - 1) & (self._words["opens"][1:] >= SENTENCE)
        for start, end in pairwise([0, *(np.flatnonzero(steps) + 1).tolist(), len(counts)]):
            rest = counts[start:end]
            while (most := int(rest.max())) >= MIN_RING:
                level = rest >= max(3, _SAME_LEVEL * most)
                levels[start:end][level], rest = most, rest * ~level
        if levels.any():
            for start, end in pairwise(edges_of(levels)):
                if end - start < _MIN_STRETCH:
                    sides = levels[max(0, start - 1) : start], levels[end : end + 1]
                    levels[start:end] = np.concatenate(sides).max(initial=0)
        return levels

    @cached_property
    def _long_counts(self) -> NDArray[np.int64]:
        return self._counts(self._echoes[self._long])

    def _counts(self, echoes: NDArray[np.void]) -> NDArray[np.int64]:
        starts, ends = (
            np.bincount(echoes[edge], minlength=len(self._words) + 1) for edge in ("start", "end")
        )
        return 1 + np.cumsum(starts - ends)[:-1]
