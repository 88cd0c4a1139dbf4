"""What the given sources have of a document's wording, down to single phrases."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dejatext.detect.aligner import align_words
from dejatext.detect.background.usage import gram_keys
from dejatext.detect.passage import Found, Origin, Passage
from dejatext.detect.review.holders import Holders
from dejatext.text.document import Span
from dejatext.text.masks import Mask
from dejatext.text.rarity import read_words
from dejatext.text.tokens import Words

_REACH = 4000  # code points of a source on either side of where retrieval points
_MOST = 12  # sources asked about one passage
_RELATED = 0.2  # of its 3-grams, in a source that retrieval may have met by chance


class _Excerpt(NamedTuple):
    origin: Origin
    start: int
    words: Words


class SourceWording:
    """For one document."""

    def __init__(self, words: Words, holders: Holders, found: Sequence[Found]) -> None:
        self._words, self._holders = words, holders
        self._aligned = [(o.name, p.start, p.end) for o, p in found if not o.peer]
        self._read: dict[tuple[str, int], _Excerpt] = {}

    def of(self, passage: Passage) -> tuple[Mask, Mask]:
        """For each word, whether a related source has it, and has it after the same word."""
        own = self._words["stem"][passage.start : passage.end]
        has, follows = np.zeros((2, len(own)), np.bool_)
        for excerpt in self._related(passage):
            theirs = excerpt.words["stem"]
            has |= np.isin(own, theirs)
            follows[1:] |= np.isin(gram_keys(own, 2), gram_keys(theirs, 2))
        return has, follows

    def find(self, passage: Passage, min_words: int) -> Iterator[Found]:
        """Where sources have the passage's words, in runs too short for a match of their own."""
        own = self._words[passage.start : passage.end]
        for origin, start, theirs in self._related(passage):
            for found in align_words(own, theirs, min_words, 0):
                yield origin, found.moved(passage.start, start)

    def _related(self, passage: Passage) -> Iterator[_Excerpt]:
        holdings = self._holders.touching(passage.span(self._words))
        sources = [each for each in holdings if each.aligned and not each.origin.peer]
        sources.sort(key=lambda each: (-len(each.span), each.origin.name))
        grams = gram_keys(self._words["stem"][passage.start : passage.end], 3)
        for holding in sources[:_MOST]:
            excerpt = self._excerpt(holding.origin, holding.source_offset)
            shared = np.count_nonzero(np.isin(grams, gram_keys(excerpt.words["stem"], 3)))
            if shared >= _RELATED * len(grams) or any(
                name == holding.origin.name and start < passage.end and passage.start < end
                for name, start, end in self._aligned
            ):
                yield excerpt

    def _excerpt(self, origin: Origin, offset: int) -> _Excerpt:
        key = origin.name, offset // _REACH
        if key not in self._read:
            span = Span(key[1] * _REACH, (key[1] + 1) * _REACH).widened(_REACH)
            words = read_words(origin.text[span.start : span.end])
            self._read[key] = _Excerpt(origin, span.start, words)
        return self._read[key]
