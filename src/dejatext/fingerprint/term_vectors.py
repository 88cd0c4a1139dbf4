"""Reductions that embed a text's whole term vector. They depend on the text alone."""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dejatext.fingerprint.framework import Batch, Ragged, scatter
from dejatext.fingerprint.steps import fold
from dejatext.store.cache import cached_array
from dejatext.text.rarity import rarities_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PREFIX_CLASSES = 32
"""Initials, modulo this. Each Latin, Greek or Russian letter then has a class to itself."""

_BUCKETS = 8192  # stems are hashed to so many rows of a table
_LEAST_RARITY = 3.0  # that of "the", which so weighs nothing


def projections(batch: Batch, dimensions: int) -> Ragged[np.float32]:
    """The unit vector of √tf × rarity, multiplied with each of some Gaussian random vectors."""
    terms, counts = np.unique(batch.stems.rows << 32 | batch.stems.values, return_counts=True)
    rows, stems = terms >> 32, terms.astype(np.uint32)
    weights = np.sqrt(counts) * np.maximum(rarities_of(stems) - _LEAST_RARITY, 0.1)
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    # With a sign each, the stems that share a bucket cancel out on average.
    weights[stems >> 31 == 1] *= -1
    vectors = Ragged(weights, np.searchsorted(rows, np.arange(len(batch) + 1)))
    return _as_rows(batch, _by_bucket(vectors, stems) @ _random_vectors(dimensions))


def prefix_deviations(batch: Batch) -> Ragged[np.float32]:
    """By how much each prefix class's share of the words exceeds what the language expects.

    The unit is the root of the expected share, so that all classes vary alike. The language is
    whichever of wordfreq's makes the text's stems likeliest.
    """
    profiles = _language_profiles()
    ones = batch.stems.holding(np.ones(len(batch.stems.values)))
    languages = (_by_bucket(ones, batch.stems.values) @ np.log(profiles[:_BUCKETS])).argmax(axis=1)
    expected = profiles[_BUCKETS:].T[languages]
    places = batch.words.rows * PREFIX_CLASSES + _prefix_classes(batch)
    counts = np.bincount(places, minlength=expected.size).reshape(expected.shape)
    shares = counts / np.maximum(batch.words.sizes, 1)[:, None]
    return _as_rows(batch, (shares - expected) / np.sqrt(expected + 1 / PREFIX_CLASSES**2))


def _as_rows(batch: Batch, matrix: NDArray[Any]) -> Ragged[np.float32]:
    """A text without words gets an empty row."""
    filled = batch.words.sizes > 0
    return Ragged.sized(matrix[filled].astype(np.float32).ravel(), filled * matrix.shape[1])


def _by_bucket(weights: Ragged[np.float64], stems: NDArray[np.uint32]) -> "csr_array[np.float32]":
    from scipy.sparse import csr_array

    parts = weights.values.astype(np.float32), (stems % _BUCKETS).astype(np.int64), weights.starts
    return csr_array(parts, shape=(len(weights), _BUCKETS))


@cache
def _random_vectors(dimensions: int) -> NDArray[np.float32]:
    """Made from hashes, because NumPy does not promise the same random numbers in each release."""
    from scipy.special import ndtri

    uniform = ((scatter(np.arange(dimensions * _BUCKETS)) >> np.uint64(32)) + 0.5) / 2**32
    return np.ascontiguousarray(ndtri(uniform).reshape(dimensions, _BUCKETS).T, np.float32)


def _prefix_classes(batch: Batch) -> NDArray[np.int64]:
    return fold(batch.initials.values).astype(np.int64) % PREFIX_CLASSES


@cache
def _language_profiles() -> NDArray[np.float32]:
    """A column for each language: the share of each bucket of stems, then of each prefix class."""
    return cached_array("prefix-profiles-1", _make_language_profiles)


def _make_language_profiles() -> NDArray[np.float32]:
    import wordfreq

    profiles = []
    for _, path in sorted(wordfreq.available_languages("small").items()):
        # The words in band n have the frequency 10 ** (-n / 100).
        bands = Batch.of([" ".join(band) for band in wordfreq.read_cBpack(path)])
        weights = 10 ** (-bands.words.rows / 100)
        weights /= weights.sum()
        stems = np.bincount(bands.stems.values % _BUCKETS, weights, _BUCKETS) + 0.01 / _BUCKETS
        classes = np.bincount(_prefix_classes(bands), weights, PREFIX_CLASSES)
        profiles.append(np.append(stems, classes))
    return np.array(profiles, np.float32).T
