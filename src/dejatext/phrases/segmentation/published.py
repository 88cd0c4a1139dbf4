"""The methods of Hagen, Potthast, Stein and others (2010 to 2012), and their PMI baseline."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dejatext.phrases.segmentation.evidence import LONGEST, Breaks, QueryCounts
from dejatext.phrases.segmentation.lexicon import describe, shares
from dejatext.phrases.segmentation.methods import Method

_LEAST_PMI = 0.895
_MEDIAN_PAIR_SHARE = 3_461_030 / 1e12  # the authors' count for a title without a known bigram
_LENGTHS = np.arange(LONGEST + 1.0)[:, None]


def by_pmi(evidence: QueryCounts) -> Breaks:
    """Break where log10(p(xy) / (p(x) p(y))) is below the threshold."""
    word = shares(evidence, describe(evidence.words))
    return np.asarray(
        evidence.counts[2] / evidence.size < 10**_LEAST_PMI * word * np.roll(word, -1)
    )


def by_scores(evidence: QueryCounts, method: Method, tags: Sequence[str]) -> Breaks:
    """As in the authors' code, a phrase without a count is no segment, even if it is a title."""
    counts = evidence.counts
    if method is Method.NAIVE or evidence.titles is None:
        return best_segments(evidence, _LENGTHS**_LENGTHS * counts)
    titles = evidence.titles[: LONGEST + 1] & (counts > 0)
    commonest_pair = np.zeros_like(counts)
    for length in range(2, LONGEST + 1):
        last_pair = np.roll(counts[2], 2 - length)
        commonest_pair[length] = np.maximum(commonest_pair[length - 1], last_pair)
    commonest_pair[commonest_pair == 0] = _MEDIAN_PAIR_SHARE * evidence.size
    wt = _LENGTHS * (_LENGTHS + commonest_pair) * titles
    wiki = np.where(titles, wt, _LENGTHS * counts)
    if not method.needs_tags:
        return best_segments(evidence, wt if method is Method.WT else wiki)

    # Nouns, adjectives, numbers and determiners make a strict noun phrase.
    nominal = np.array([tag.startswith(("N", "J", "CD", "DT")) for tag in tags])
    if method is Method.WT_SNP:
        strict = np.logical_and.accumulate([np.roll(nominal, -n) for n in range(LONGEST)])
        return best_segments(evidence, np.where(np.vstack([nominal, strict]), wiki, wt))
    whole = np.logical_and.reduceat(nominal, evidence.bounds[:-1])
    for_strict = wiki if method is Method.HYB_A else 0
    for_others = wiki if method is Method.HYB_I else wt
    strict = np.repeat(whole, np.diff(evidence.bounds))
    return best_segments(evidence, np.where(strict, for_strict, for_others))


def best_segments(evidence: QueryCounts, scores: NDArray[np.float64]) -> Breaks:
    """The highest sum of positive scores. A tie goes to the longest leftmost segment.

    Single words score nothing, and neither may a run that leaves its query.
    """
    count = len(evidence.words)
    runs = scores.T.tolist()
    best, first = [0.0] * (count + 1), [1] * count
    for start, end in evidence.queries():
        best[end] = 0.0
        for at in range(end - 1, start - 1, -1):
            best[at] = best[at + 1]
            for length, score in enumerate(runs[at][2 : end - at + 1], 2):
                if score > 0 and score + best[at + length] >= best[at]:
                    best[at], first[at] = score + best[at + length], length
    breaks = np.zeros(count, np.bool_)
    at = 0
    while at < count:
        at += first[at]
        breaks[at - 1] = True
    return breaks
