"""Which passages tie a document to a classmate, and which are only the class's common wording."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.background.sharing import LINE, MIN_COMMON, Sharing
from dejatext.detect.background.sources import SourceWording
from dejatext.detect.background.surprise import Background, surprise
from dejatext.detect.checked import Kind
from dejatext.detect.holders import Holders
from dejatext.detect.passage import Found, Passage, strongest_first
from dejatext.detect.result import MIN_RING
from dejatext.index.origin import Origin
from dejatext.store.packed import PackedText
from dejatext.text.document import Span
from dejatext.text.masks import Mask, edges_of, stretches_of
from dejatext.text.rarity import COMMON, read_words
from dejatext.text.structure.quotations import MAX_LENGTH, find_overlong, find_quotations
from dejatext.text.tokens import WHOLE, Words, copy_records, count_words

_MIN_ECHO = 10  # fewer words of common wording are not worth showing
_TRIFLE_WORDS, _TRIFLE_GAIN = 20, 3.0
# In copied words' worth: what the best stretch of a passage needs, and an unmatched word costs.
_NEEDED, _MISS = 15.0, 0.45
_UNEXPLAINED = 0.85  # it needs no more if its background leaves this share of its surprise
_LONG_COPY = 80  # nor if it has so many words in the other's order, however many have parts
_LEAST_GAIN = 0.05  # of a word in a passage that has passed
_RESTATED_GAIN = 0.3  # of a word in a translation or a rewrite
_SOURCE_SHARE = 0.25  # of a rewrite, that sources may hold if it is to tie classmates by itself
_ONE_QUOTES = 0.5  # what is left of a word's gain if one of the two has it in quotation marks
_SOURCE_COPY, _SOURCE_GAIN = 12, 0.1  # so long a phrase with so little gain is the source's

_WEIGHT = np.dtype(
    [
        ("gain", np.float64),  # against the background
        ("alone", np.float64),  # against the language alone
        ("missed", np.float64),  # this and the next two: how much of a word it is, if it is so
        ("tied", np.float64),
        ("copied", np.float64),  # in the other's order, unquoted, and not from a source
    ]
)


class Weigher:
    """For one document. It fills in the `gain`, `holders` and `common` of classmates' links."""

    def __init__(
        self,
        text: str,
        words: Words,
        sharing: Sharing,
        holders: Holders,
        found: Sequence[Found],
        min_words: int,
    ) -> None:
        self._text, self._words, self._sharing = text, words, sharing
        self._class_words = int(sharing.usage.sizes.sum())
        self._sources = SourceWording(words, holders, found)
        self._found, self._shortest = found, min(_MIN_ECHO, min_words)

    def weigh(self, restated: Mask) -> list[Found]:
        """A passage that fails stays, without gain, and its close parts are added as common.

        The `restated` words say what a template does.
        """
        weighed, given = [each for each in self._found if not each[0].peer], restated.copy()
        for _, passage in weighed:
            given[passage.start : passage.end] = True
        # Words that are known to be common, or a ring's, need not be weighed for every holder.
        settled = np.zeros(len(self._words), np.bool_)
        for origin, passage in sorted((e for e in self._found if e[0].peer), key=strongest_first):
            passage = passage._replace(links=copy_records(passage.links))
            passage.links["holders"] = 2
            unsettled = passage.tied & ~settled[passage.start : passage.end]
            # Two rewrites of one source are alike for that reason, also where we have missed it.
            sourced = given[passage.start : passage.end].mean() >= _SOURCE_SHARE
            passage.links["reworded"] &= not sourced
            explained = sourced and passage.links["chained"].any() and not passage.exact.any()
            if explained or np.count_nonzero(unsettled) < min(self._shortest, len(unsettled) / 2):
                weighed.append((origin, passage))
                continue
            for holder, part in self._weigh(origin, passage):
                weighed.append((holder, part))
                ring = (part.links["gain"] > 0) & (part.links["holders"] > MIN_RING)
                settled[part.start : part.end] |= ring | part.links["common"]
        self._sharing.confirm([each for each in weighed if each[1].links["gain"].any()])
        return weighed

    def _weigh(self, origin: Origin, passage: Passage) -> Iterator[Found]:
        links, place = passage.links, slice(passage.start, passage.end)
        levels = self._sharing.levels[place]
        edges = edges_of(levels)
        holders = np.full(len(links), 2)
        if passage.kind in (Kind.VERBATIM, Kind.EDITED):
            for a, b in pairwise(edges):
                holders[a:b] = self._sharing.holders(passage.start + a, passage.start + b)
        weights = self._measure(origin, passage, holders)

        # Each stretch that many have is judged by itself, and all the rest together.
        passed = np.zeros(len(links), np.bool_)
        units = np.repeat(edges[1:], np.diff(edges)) * (levels > 0)
        for unit in (units == each for each in set(units.tolist())):
            passed[unit] = _passes(weights[unit], whole=bool(unit.all()))
            holders[unit] = np.sort(holders[unit])[np.count_nonzero(unit) // 2]
        for a, b in stretches_of(~passed):  # Edits fray the edges of a ring.
            beside = (holders * passed)[max(0, a - 1) : b + 1].max()
            frayed = b - a < LINE and 2 * np.count_nonzero(links["end"][a:b]) > b - a
            if frayed and max(levels[a:b].max(), MIN_RING - 1) < beside:
                passed[a:b], holders[a:b] = True, beside
        for a, b in stretches_of(self._source_copies[place] & passed):
            if b - a >= _SOURCE_COPY and weights["gain"][a:b].mean() < _SOURCE_GAIN:
                passed[a:b] = False
        least = _LEAST_GAIN * self._words["weight"][place]
        links["gain"], links["holders"] = passed * np.maximum(weights["gain"], least), holders

        for part in _parts(passage, passed):
            yield origin, part
        for part in _parts(passage, ~passed):
            yield origin, part
            yield from self._common(origin, part)

    def _measure(
        self, origin: Origin, passage: Passage, holders: NDArray[np.int64]
    ) -> NDArray[np.void]:
        """A `_WEIGHT` for each word. Its `holders` are left out of the background."""
        links, place = passage.links, slice(passage.start, passage.end)
        own, others = self._words[place], np.maximum(0, self._sharing.counts[:, place] - holders)
        background = Background(others, self._class_words, *self._sources.of(passage))
        tied, unquoted = self._tied(origin, passage), self._unquoted(origin, passage)
        restated = links["foreign"] | links["reworded"]
        translated = _RESTATED_GAIN * restated * own["weight"]
        gains = surprise(own, tied, links["joined"], background)
        weights, sizes = np.empty(len(links), _WEIGHT), own["size"] / WHOLE
        weights["gain"] = unquoted * np.maximum(gains, translated * (others[-1] + 2 < MIN_COMMON))
        weights["alone"] = np.maximum(surprise(own, tied, links["joined"]), translated)
        weights["missed"] = own["weight"] * ~(tied | restated)
        weights["tied"] = sizes * tied
        weights["copied"] = (
            sizes * links["joined"] * (unquoted == 1) * ~background.follows_in_source
        )
        return weights

    def _common(self, origin: Origin, failed: Passage) -> Iterator[Found]:
        for part in _parts(failed._replace(summary=False), failed.copied):
            if count_words(self._words[part.start : part.end]) >= self._shortest:
                for holder, found in [(origin, part), *self._sources.find(part, self._shortest)]:
                    links = copy_records(found.links)
                    links["common"] = True
                    yield holder, found._replace(links=links)

    @cached_property
    def _source_copies(self) -> Mask:
        copies = np.zeros(len(self._words), np.bool_)
        for origin, passage in self._found:
            if not origin.peer:
                copies[passage.start : passage.end] |= passage.copied
        return copies

    def _tied(self, origin: Origin, passage: Passage) -> Mask:
        """Where only sentences were paired, an uncommon word is tied if the other has it at all."""
        links, own = passage.links, self._words[passage.start : passage.end]
        tied = links["end"] > 0
        if (loose := passage.tied & ~tied & (own["rarity"] >= COMMON)).any():
            theirs = read_words(origin.text[passage.source_start : passage.source_end])["stem"]
            tied |= loose & np.isin(own["stem"], theirs) & ~np.isin(own["stem"], own["stem"][tied])
        return np.asarray(tied)

    def _unquoted(self, origin: Origin, passage: Passage) -> NDArray[np.float64]:
        """Quotation marks say that the words are a third text's. In a class, one side's do."""
        links, own = passage.links, self._words[passage.start : passage.end]
        ours = _quoted(self._text, passage.span(self._words), own["start"])
        theirs = _quoted(origin.text, passage.source_span, links["start"]) & (links["end"] > 0)
        one = _ONE_QUOTES if self._sharing.usage.submissions >= MIN_COMMON else 1.0
        return np.array([1.0, one, 0.0])[ours.astype(np.int64) + theirs]


def _passes(weights: NDArray[np.void], whole: bool) -> bool:
    total = np.cumsum(np.append(0, weights["gain"] - _MISS * weights["missed"]))
    if (total - np.minimum.accumulate(total)).max() >= _NEEDED:
        return True
    # The aligner has vouched for the whole passage, and not for a few words of it.
    vouched = whole or weights["tied"].sum() >= _NEEDED
    unexplained = weights["gain"].sum() >= _UNEXPLAINED * weights["alone"].sum()
    return bool((vouched and unexplained) or weights["copied"].sum() >= _LONG_COPY)


def is_trifle(part: Passage, words: Words) -> bool:
    """Whether what is left of a weighed passage says too little to be shown."""
    links, length = part.links, count_words(words[part.start : part.end])
    if links["common"][0]:
        return length < _MIN_ECHO
    slight = length < _TRIFLE_WORDS and 0 < links["gain"].sum() < _TRIFLE_GAIN
    return bool(slight and not links["certain"].any())


def _quoted(text: str | PackedText, span: Span, offsets: NDArray[np.int32]) -> Mask:
    wide = span.widened(MAX_LENGTH)
    excerpt = text[wide.start : wide.end]
    quotations = find_quotations(excerpt, Span(0, len(excerpt)))
    quoted = np.zeros(len(excerpt) + 1, np.bool_)
    for spans, value in (quotations, True), (find_overlong(quotations, len(text)), False):
        for each in spans:
            quoted[each.start : each.end] = value
    return quoted.take(offsets - wide.start, mode="clip")


def _parts(passage: Passage, wanted: Mask) -> Iterator[Passage]:
    parts = (passage.part(passage.start + a, passage.start + b) for a, b in stretches_of(wanted))
    return filter(None, parts)
