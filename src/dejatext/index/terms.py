"""The terms of a segment: for each uncommon stem, the blocks that have it.

A rewrite keeps few phrases, but many of its source's terms. A stem's blocks are stored as the
steps from one to the next, seven bits to a byte, so that they add an eighth to the text's size.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.index.segment import BLOCK, Segment
from dejatext.store.pages import ArraySet
from dejatext.tasks.kernel import as_int, kernel
from dejatext.text.rarity import read_words
from dejatext.text.tokens import Words

TERM = 7.0
"""The least rarity of a term. Stored terms depend on it."""

_TYPES: dict[str, type] = {
    "term_stems": np.uint32,
    "term_counts": np.uint32,
    "term_starts": np.int64,
    "term_blocks": np.uint8,
}


class Lists(NamedTuple):
    """For each of some stems, how many blocks have it, and where their list is in `steps`."""

    counts: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]


def encode_terms(words: Words) -> NDArray[np.uint64]:
    """Each stem << 32 | its block in the document, once and sorted."""
    terms = _list_terms(words)
    terms.sort()
    return np.asarray(terms[np.append(True, terms[1:] != terms[:-1])[: len(terms)]])


def terms_of(segment: Segment) -> dict[str, NDArray[Any]]:
    """The columns of its terms, made again from its text."""
    live = enumerate(segment.records.live.tolist())
    terms = [encode_terms(read_words(segment.text(n)[:] if kept else "")) for n, kept in live]
    return {"terms": np.concatenate(terms), "terms.starts": np.cumsum([0, *map(len, terms)])}


def pack_terms(
    columns: Mapping[str, NDArray[Any]], blocks: NDArray[np.int64]
) -> dict[str, NDArray[Any]]:
    """The arrays of a segment whose entries have so many `blocks`. Overwrites the column."""
    terms = columns["terms"]
    _number_on(terms, columns["terms.starts"], blocks)
    terms.sort()
    return dict(zip(_TYPES, _pack(terms), strict=True))


def has_terms(arrays: ArraySet) -> bool:
    """The vectors of a library of format 1 come without."""
    return "term_stems" in arrays


class TermLists:
    """Those of a segment that has vectors."""

    def __init__(self, segment: Segment) -> None:
        assert segment.meaning
        self._arrays = arrays = (
            segment.meaning
            if has_terms(segment.meaning)
            else ArraySet(pack_terms(terms_of(segment), segment.blocks))
        )
        arrays.require_types(**_TYPES)
        self._stems, self.steps = arrays.read("term_stems"), arrays["term_blocks"]
        count = len(self._stems)
        arrays.require(count == len(arrays["term_counts"]) == len(arrays["term_starts"]) - 1)

    def find(self, stems: NDArray[np.uint32]) -> Lists:
        arrays, lists = self._arrays, np.zeros((3, len(stems)), np.int64)
        places = self._stems.searchsorted(stems)
        held = np.flatnonzero(places < len(self._stems))
        held = held[self._stems[places[held]] == stems[held]]
        places = places[held]
        arrays.check("term_counts", places, places + 1)
        arrays.check("term_starts", places, places + 2)
        starts = arrays["term_starts"]
        lists[:, held] = arrays["term_counts"][places], starts[places], starts[places + 1]
        arrays.require(((lists[1] >= 0) & (lists[1] <= lists[2])).all())
        arrays.require(lists.max(initial=0) <= len(self.steps))
        return Lists(*lists)

    def check(self, lists: Lists, read: NDArray[np.bool_]) -> None:
        """Raise unless those that will be `read` are as they were written."""
        self._arrays.check("term_blocks", lists.starts[read], lists.ends[read])


@kernel
def _list_terms(words: Words) -> NDArray[np.uint64]:
    terms, count = np.empty(len(words), np.uint64), np.uint64(0)
    for word in words:
        terms[count] = np.uint64(word["stem"]) << np.uint64(32) | np.uint64(word["start"] // BLOCK)
        count += np.uint64(word["rarity"] >= TERM)
    return terms[:count]


@kernel
def _number_on(
    terms: NDArray[np.uint64], starts: NDArray[np.int64], blocks: NDArray[np.int64]
) -> None:
    first = np.uint64(0)
    for entry in range(len(blocks)):
        for at in range(starts[entry], starts[entry + 1]):
            terms[at] += first
        first += np.uint64(blocks[entry])


@kernel
def _pack(
    terms: NDArray[np.uint64],
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.int64], NDArray[np.uint8]]:
    count = 0
    for at in range(len(terms)):
        count += at == 0 or terms[at] >> np.uint64(32) != terms[at - 1] >> np.uint64(32)
    stems, counts = np.empty(count, np.uint32), np.zeros(count, np.uint32)
    starts, steps = np.empty(count + 1, np.int64), np.empty(4 * len(terms), np.uint8)
    number, size, last = -1, 0, 0
    for term in terms:
        stem, block = term >> np.uint64(32), as_int(term & np.uint64(0xFFFFFFFF))
        if number < 0 or stem != stems[number]:
            number, last = number + 1, 0
            stems[number], starts[number] = stem, size
        counts[number] += 1
        rest, last = block - last, block
        while rest >= 128:  # The highest bit says that another byte follows.
            steps[size], rest, size = rest & 127 | 128, rest >> 7, size + 1
        steps[size], size = rest, size + 1
    starts[count] = size
    return stems, counts, starts, steps[:size].copy()
