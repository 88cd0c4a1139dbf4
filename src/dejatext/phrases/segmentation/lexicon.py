"""What is known of an English word by itself, in a table that is made once and then mapped.

Loading the tagger and the word frequencies would take longer than segmenting 10,000 queries.
"""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dejatext.phrases.segmentation.evidence import QueryCounts
from dejatext.store.cache import cached_array

CLASSES = ("NNP", "NNS", "NN", "JJ", "VBG", "VBN", "VB", "RB", "CD", "IN", "TO", "CC", "DT", "PRP")
"""A tag's class is the first of these that it begins with, or else one more."""

_RAREST = 1e-8
_ENTRY = np.dtype([("key", "<u4"), ("share", "<f4"), ("tag", "u1"), ("capital", "u1")])


def describe(words: Sequence[str]) -> NDArray[Any]:
    """Each word's `share` of English text, and the class of its `tag`.

    `capital` is the class that it has with a capital letter: a sign of a name.
    """
    keys, table = _table()
    wanted = word_keys(words)
    found = table[np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)]
    found[found["key"] != wanted] = (0, _RAREST, 0, 0)
    found["tag"][[word[:1].isdigit() for word in words]] = CLASSES.index("CD")
    return found


def shares(evidence: QueryCounts, entries: NDArray[Any]) -> NDArray[np.float64]:
    """Each word's probability: by the store, or in English if that is higher.

    So a store may lack single words, and the words may be of any language.
    """
    pairs = evidence.counts[2]
    counted = np.maximum.reduce([evidence.counts[1], pairs, np.roll(pairs, 1)])
    return np.asarray(np.maximum(entries["share"], counted / evidence.size))


def word_keys(words: Sequence[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(word.encode(errors="replace")) for word in words], np.uint32)


@cache
def _table() -> tuple[NDArray[np.uint32], NDArray[Any]]:
    table = cached_array("query-words-1", _make_table)
    return np.ascontiguousarray(table["key"]), table


def _make_table() -> NDArray[Any]:
    import wordfreq

    from dejatext.text.tagging import tag

    @cache
    def classify(label: str) -> int:
        return next((n for n, each in enumerate(CLASSES) if label.startswith(each)), len(CLASSES))

    frequencies = wordfreq.get_frequency_dict("en", "large")
    words = list(frequencies)
    known = [word for word in words if frequencies[word] > 1e-7]
    table = np.zeros(len(words), _ENTRY)
    table["key"], table["share"] = word_keys(words), list(frequencies.values())
    # The commonest words come first. The tagger would only guess at the others.
    for field, forms in (("tag", known), ("capital", [word.capitalize() for word in known])):
        table[field][: len(known)] = [classify(label) for label in tag([".", *forms])[1:]]
    return table[np.unique(table["key"], return_index=True)[1]]
