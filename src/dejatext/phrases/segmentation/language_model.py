"""An unsupervised model of concepts, after Tan and Peng (2008).

Text is taken for a sequence of independent concepts. Expectation maximisation estimates their
probabilities from the part of the corpus that overlaps the query, which the counts describe.
"""

import numpy as np

from dejatext.phrases.segmentation.evidence import LONGEST, Breaks, QueryCounts
from dejatext.phrases.segmentation.lexicon import describe, shares
from dejatext.phrases.segmentation.published import best_segments

_ROUNDS = 5
_JOIN_COST = 4.0  # nats for each joined gap: stands for the cost of describing a longer concept
_TITLE_GAIN = 6.0  # nats for each gap within a title
_TINY = 1e-60


def by_language_model(evidence: QueryCounts) -> Breaks:
    seen = evidence.counts / evidence.size
    seen[1] = shares(evidence, describe(evidence.words))

    # The partial corpus: each run's occurrences that are part of no longer run of the query.
    longer = np.vstack([seen[1:], np.zeros((2, seen.shape[1]))])
    extended = longer[:-1] + np.roll(longer[:-1], 1, axis=1) - np.roll(longer[1:], 1, axis=1)
    alone = np.clip(seen - extended, 0, seen)

    concepts = seen + _TINY
    for _ in range(_ROUNDS):
        # inside[n, i]: the probability of the n words from i, summed over their segmentations.
        inside = np.ones_like(seen)
        for length in range(1, LONGEST + 1):
            inside[length] = sum(
                concepts[first] * np.roll(inside[length - first], -first)
                for first in range(1, length + 1)
            )
        expected = np.zeros_like(seen)
        for length in range(1, LONGEST + 1):
            weight = alone[length] / inside[length]
            for skip in range(length):
                for part in range(1, length - skip + 1):
                    rest = np.roll(inside[length - skip - part], -skip - part)
                    expected[part] += np.roll(weight * inside[skip] * rest, skip) * concepts[part]
        concepts = expected + _TINY

    # A word that the corpus has only within this query's phrases may still stand by itself.
    word = np.log(np.maximum(concepts[1], seen[1] / 10))
    apart = np.cumsum([0 * word, *(np.roll(word, -n) for n in range(LONGEST))], axis=0)
    gaps = np.arange(-1, LONGEST)[:, None]
    gains = np.log(concepts) - apart - _JOIN_COST * gaps
    if evidence.titles is not None:
        gains += _TITLE_GAIN * gaps * evidence.titles[: LONGEST + 1]
    return best_segments(evidence, gains * (seen > 0))
