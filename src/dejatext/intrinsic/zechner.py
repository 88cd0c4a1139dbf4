"""Zechner and others (2009): parts of speech, pronouns and punctuation around each sentence."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from dejatext.intrinsic.finding import Finding, flag_windows
from dejatext.intrinsic.grammar import tag_words
from dejatext.intrinsic.prose import Floats, Ints, Prose, owners, running
from dejatext.text.tokens import code_points

_CONTEXT, _SMOOTHING = 12, 6  # sentences
_DEVIATIONS = 1.1
_PRONOUNS = "PRP", "PRP$", "WP", "WP$"
_PUNCTUATION = code_points(".,;:!?()[]-–—'’\"“”")


def detect(prose: Prose) -> Finding:
    tags, sentence = tag_words(prose), owners(prose.first_words)
    pronouns, marks = np.isin(tags, _PRONOUNS), np.isin(prose.codes, _PUNCTUATION)
    blocks: tuple[tuple[Ints, Ints], ...] = (
        (sentence, np.unique(tags, return_inverse=True)[1]),
        (sentence[pronouns], prose.words["hash"][pronouns]),
        (owners(prose.first_codes)[marks], prose.codes[marks]),
    )
    vectors = _unit(np.hstack([_unit(_around(*block, len(prose))) for block in blocks]))
    values = 1 - uniform_filter1d(vectors @ _unit(vectors.mean(axis=0)), _SMOOTHING)

    seams = np.arange(len(prose) + 1)
    windows = np.column_stack([seams[:-1], seams[1:]])
    label = "Distance of grammar and punctuation from the mean"
    return flag_windows(label, seams, windows, values, values.mean() + _DEVIATIONS * values.std())


def _around(sentences: Ints, keys: Ints, count: int) -> Floats:
    """For each sentence, how often each key occurs in its context."""
    distinct, key = np.unique(keys, return_inverse=True)
    counts = np.zeros((count, len(distinct)))
    np.add.at(counts, (sentences, key), 1)
    sums, at, reach = running(counts), np.arange(count), _CONTEXT // 2
    around: Floats = sums[np.minimum(at + reach + 1, count)] - sums[np.maximum(at - reach, 0)]
    return around


def _unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled
