"""Aligning two texts by their words: anchor, chain, cut, and keep what chance cannot explain."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.anchors import Anchors, find_anchors
from dejatext.detect.chains import chain_anchors, merge_chains
from dejatext.detect.edges import MARGIN, cut_passages
from dejatext.detect.passage import Passage
from dejatext.detect.reordered import find_reordered
from dejatext.detect.runs import find_runs
from dejatext.detect.summaries import find_summaries
from dejatext.detect.tuning import TUNING, Tuning
from dejatext.text.document import Span
from dejatext.text.tokens import Words, count_words

_MIN_SOURCE_SHARE = 0.75  # of `min_words`, on the source's side
_SMALL_SEARCH = 1e6  # two texts of a thousand words


def align_words(
    suspicious: Words, source: Words, min_words: int, search_size: int
) -> list[Passage]:
    """Find the passages that two texts share. They may overlap one another.

    `search_size` is the words of the suspicious document times the words of all that it is
    compared with. Chance matches grow with it, and so does the evidence that a passage needs.
    """
    tuning = TUNING
    runs = find_runs(suspicious, source, min_words)
    anchors, rarity = find_anchors(suspicious, source, runs)
    chains, chain_of = chain_anchors(
        suspicious, source, anchors, tuning.step_cost, tuning.min_chain
    )
    if not len(chains):
        return []
    surprise = 1 + tuning.per_search_size * math.log(max(1.0, search_size / _SMALL_SEARCH))

    passages: list[Passage] = []
    clusters, cluster_of = merge_chains(chains, chain_of, tuning.min_cluster)
    for first, last, *_, number in clusters.tolist():
        own = anchors[first : last + 1][cluster_of[first : last + 1] == number]
        passages += _cut(
            suspicious, source, rarity, own, min_words, tuning.min_evidence * surprise, tuning
        )
    if len(chains) > 1:
        evidence = suspicious, source, rarity, anchors, chains, chain_of
        passages = find_summaries(*evidence, passages, min_words, surprise, tuning)
    return find_reordered(suspicious, source, rarity, anchors, chain_of, passages, tuning)


def _cut(
    suspicious: Words,
    source: Words,
    rarity: NDArray[np.float32],
    anchors: Anchors,
    min_words: int,
    min_evidence: float,
    tuning: Tuning,
) -> Iterator[Passage]:
    i, j = anchors["i"], anchors["j"]
    start, end = max(0, int(i[0]) - MARGIN), i[-1] + MARGIN + 1
    source_start = max(0, int(j.min()) - MARGIN)
    ours, theirs = suspicious[start:end], source[source_start : j.max() + MARGIN + 1]
    i -= start
    j -= source_start
    cuts, links = cut_passages(ours, theirs, rarity[start:end], anchors, False, tuning)
    for a, b, c, d, evidence, certain in cuts.tolist():
        if certain or (
            evidence >= min_evidence
            and count_words(ours[a:b]) >= min_words
            and count_words(theirs[c:d]) >= _MIN_SOURCE_SHARE * min_words
        ):
            span = Span(int(theirs["start"][c]), int(theirs["end"][d - 1]))
            yield Passage(start + a, links[a:b], span)
