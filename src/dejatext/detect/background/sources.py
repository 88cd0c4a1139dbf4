"""What the given sources have of a document's wording, down to single phrases."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.background.usage import gram_keys
from dejatext.detect.holders import Holders
from dejatext.detect.passage import Found, Passage
from dejatext.detect.words.aligner import align_words
from dejatext.index.origin import Origin
from dejatext.text.document import Span
from dejatext.text.masks import Mask
from dejatext.text.rarity import read_words
from dejatext.text.tokens import Words

_REACH = 4000  # code points of a source on either side of where retrieval points
_NONE = np.uint64(1)  # no key, so that no array is empty
_MOST = 12  # sources asked about one passage
_RELATED = 0.2  # of its 3-grams, in a source that retrieval may have met by chance


class _Excerpt(NamedTuple):
    origin: Origin
    start: int
    words: Words
    grams: list[NDArray[np.uint64]]
    """The sorted keys of its 1-, 2- and 3-grams."""

    def has(self, own: Words, order: int) -> Mask:
        keys, theirs = gram_keys(own["stem"], order), self.grams[order - 1]
        return np.asarray(theirs.take(theirs.searchsorted(keys), mode="clip") == keys)


class SourceWording:
    """For one document."""

    def __init__(self, words: Words, holders: Holders, found: Sequence[Found]) -> None:
        self._words, self._holders = words, holders
        self._aligned = [(o.name, p.start, p.end) for o, p in found if not o.peer]
        self._read: dict[tuple[str, int], _Excerpt] = {}

    def of(self, passage: Passage) -> tuple[Mask, Mask]:
        """For each word, whether a related source has it, and has it after the same word."""
        own = self._words[passage.start : passage.end]
        has, follows = np.zeros((2, len(own)), np.bool_)
        for excerpt in self._related(passage):
            has |= excerpt.has(own, 1)
            follows[1:] |= excerpt.has(own, 2)
        return has, follows

    def find(self, passage: Passage, min_words: int) -> Iterator[Found]:
        """Where sources have the passage's words, in runs too short for a match of their own."""
        own = self._words[passage.start : passage.end]
        if any(start <= passage.start and passage.end <= end for _, start, end in self._aligned):
            return
        for origin, start, theirs, _ in self._related(passage):
            for found in align_words(own, theirs, min_words, 0):
                yield origin, found.moved(passage.start, start)

    def _related(self, passage: Passage) -> Iterator[_Excerpt]:
        holdings = self._holders.touching(passage.span(self._words))
        sources = [each for each in holdings if each.aligned and not each.origin.peer]
        sources.sort(key=lambda each: (-len(each.span), each.origin.name))
        own = self._words[passage.start : passage.end]
        for holding in sources[:_MOST]:
            excerpt = self._excerpt(holding.origin, holding.source_offset)
            if np.count_nonzero(excerpt.has(own, 3)) >= _RELATED * len(own) or any(
                name == holding.origin.name and start < passage.end and passage.start < end
                for name, start, end in self._aligned
            ):
                yield excerpt

    def _excerpt(self, origin: Origin, offset: int) -> _Excerpt:
        key = origin.name, offset // _REACH
        if key not in self._read:
            span = Span(key[1] * _REACH, (key[1] + 1) * _REACH).widened(_REACH)
            words = read_words(origin.text[span.start : span.end])
            grams = [np.sort(np.append(gram_keys(words["stem"], n), _NONE)) for n in (1, 2, 3)]
            self._read[key] = _Excerpt(origin, span.start, words, grams)
        return self._read[key]
