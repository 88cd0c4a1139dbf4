"""How a reworded match stands out: the uncommon terms that its source has, and the next best."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from dejatext.detect.checked import Kind, Match, Terms
from dejatext.detect.matcher import Query
from dejatext.detect.rewrites.search import TermSearch
from dejatext.text.document import Span
from dejatext.text.rarity import read_words

_STRETCH = 60  # words that are sought at a time
_UNCOMMON = 3.2  # the least weight: at most one block in 25 has such a term


def with_terms(match: Match, query: Query, source: int, search: TermSearch) -> Match:
    """`source` is the number of its source. A copy and a translation stay as they are."""
    if match.kind not in (Kind.PARAPHRASED, Kind.SUMMARISED) or match.group.is_supplied:
        return match
    first, last = query.words["start"].searchsorted([match.span.start, match.span.end])
    words = query.words[first:last]
    edges = np.linspace(0, len(words), 1 + max(1, len(words) // _STRETCH)).astype(np.int64)
    found = search.search(words, np.column_stack([edges[:-1], edges[1:]]), query.owner)
    uncommon = found.weights >= _UNCOMMON
    stems = words["stem"][found.terms]
    held: defaultdict[int, set[int]] = defaultdict(set)
    bits = np.arange(uncommon.shape[1], dtype=np.uint64)
    for row, places in enumerate(found.places):
        best = places[np.unique(places["source"], return_index=True)[1]]
        for place in best[(best["source"] >= 0) & (best["source"] != source)]:
            has = uncommon[row] & (place["held"] >> bits & np.uint64(1) > 0)
            held[place["source"]].update(stems[row, has].tolist())

    numbers = np.sort(found.terms[uncommon])
    terms = words[numbers[np.sort(np.unique(words["stem"][numbers], return_index=True)[1])]]
    shared = terms[np.isin(terms["stem"], read_words(match.source_text)["stem"])]
    spans = map(Span, shared["start"].tolist(), shared["end"].tolist())
    next_best = max(map(len, held.values()), default=0)
    return replace(match, terms=Terms(len(terms), tuple(spans), next_best))
