"""CL-CNG: the cosine of character n-grams, for languages that share names and roots."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from dejatext.errors import InputError
from dejatext.similarity.interface import Bags, CrossLanguageModel, Scorer
from dejatext.similarity.tfidf import Counts, Terms, inverse_frequency, values_at, weigh
from dejatext.text.characters import (
    ABUGIDA,
    ACCENT,
    FOLD_BITS,
    INVISIBLE,
    TABLE_SIZE,
    character_table,
)
from dejatext.text.disguises import undisguise
from dejatext.text.tokens import code_points

LONGEST = 64

# Spellings that vary where a word is borrowed: Kommission, commission and comisión.
_VARIANTS = str.maketrans("kzyjw", "cciiv")
_DOUBLED = re.compile(r"([a-z])\1+")
_POWER = 0.25  # of tf: across languages, that an n-gram occurs says more than how often
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

# What is known of a language beforehand counts as so many texts of so many words.
_PRIOR_TEXTS = 300
_PRIOR_LENGTH = 50
_PRIOR_WORDS = 20_000
_WORDFREQ_CODES = {"no": "nb", "nn": "nb", "bs": "sh", "hr": "sh", "tl": "fil"}


class _Letters(dict[int, str]):
    """For `str.translate`: the tokeniser's folding, with a space for what is in no word."""

    def __missing__(self, code: int) -> str:
        classes, folds = character_table()
        if code >= TABLE_SIZE:
            letters = chr(code) if chr(code).isalpha() else ""
        elif classes[code] > ABUGIDA:
            letters = "" if classes[code] in (ACCENT, INVISIBLE) else " "
        else:
            packed = (int(folds[code]) >> FOLD_BITS * n & (1 << FOLD_BITS) - 1 for n in range(3))
            letters = "".join(map(chr, filter(None, packed)))
        self[code] = letters = letters.translate(_VARIANTS)
        return letters


_LETTERS = _Letters()


def _fold(text: str) -> list[str]:
    letters = undisguise(text).translate(_LETTERS).replace("ph", "f").replace("th", "t")
    return _DOUBLED.sub(r"\1", letters).split()


def _cut(words: Sequence[str], n: int) -> tuple[Terms, NDArray[np.int64]]:
    """The n-grams of each word with a space at both ends, and the word that each is from.

    A word that is too short for that is one term.
    """
    edge = " " * (n > 1)
    codes = code_points(edge + (edge * 2).join(words) + edge).astype(np.uint64)
    sizes = np.array([*map(len, words)], np.int64) + 2 * len(edge)
    grams = np.maximum(sizes - n + 1, 1)
    word = np.repeat(np.arange(len(words)), grams)
    starts = np.arange(len(word)) + (np.cumsum(sizes - grams) - (sizes - grams))[word]
    hashes = np.zeros(len(word), np.uint64)
    for offset in range(n):
        letters = np.where(offset < sizes[word], codes.take(starts + offset, mode="clip"), 0)
        hashes = (hashes ^ hashes >> np.uint64(29) ^ letters) * _MULTIPLIER
    return (hashes >> np.uint64(32)).astype(np.uint32), word


def character_ngrams(text: str, n: int) -> Terms:
    return _cut(_fold(text), n)[0]


@lru_cache(maxsize=16)
def _prior(language: str, n: int) -> tuple[Terms, NDArray[np.float64]] | None:
    """The n-grams of a language's common words, and the share of texts that would have each."""
    import wordfreq

    language = _WORDFREQ_CODES.get(language, language)
    if language not in wordfreq.available_languages("small"):
        return None
    common = islice(wordfreq.get_frequency_dict(language, "small").items(), _PRIOR_WORDS)
    parts = [(part, frequency) for word, frequency in common for part in _fold(word)]
    grams, word = _cut([part for part, _ in parts], n)
    terms, which = np.unique(grams, return_inverse=True)
    frequencies = np.bincount(which, np.array([frequency for _, frequency in parts])[word])
    return terms, -np.expm1(-_PRIOR_LENGTH * frequencies)


class CharacterNgrams(CrossLanguageModel[Bags]):
    """Each side is weighted by the idf of its own language: "sch" says little in German.

    That comes from wordfreq and from the sources, so it is sound for a few texts too, and a query's
    scores depend on the other queries only in a language that wordfreq lacks.
    """

    def __init__(self, n: int = 3) -> None:
        if not 1 <= n <= LONGEST:
            raise InputError(f"CL-CNG takes an n from 1 to {LONGEST}, as in cl-c3g, not {n}.")
        self.n, self.name = n, f"cl-c{n}g"

    def encode(self, texts: Sequence[str], language: str) -> Bags:
        return Bags.of(texts, language, lambda text: character_ngrams(text, self.n))

    def compare(self, queries: Bags, sources: Bags) -> Scorer:
        sample: Counts | None = sources.counts
        if queries.language != sources.language:
            sample = None if _prior(queries.language, self.n) else queries.counts
        ours = weigh(queries.counts.matrix, self._idf(queries, sample), _POWER)
        theirs = weigh(sources.counts.matrix, self._idf(sources, sources.counts), _POWER)
        our_share = ours @ self._typical(queries, sources, queries.counts.terms)
        their_share = theirs @ self._typical(queries, sources, sources.counts.terms)
        ours = Counts(queries.counts.terms, ours).over(sources.counts.terms).matrix
        by_term = theirs.T.tocsr()
        return lambda block: (
            (ours[block] @ by_term).toarray() - np.outer(our_share[block], their_share)
        )

    def _typical(self, queries: Bags, sources: Bags, terms: Terms) -> NDArray[np.float32]:
        """The direction of an average text in the queries' language, which is not to count.

        Otherwise an English text with German names in it would attract every German query.
        """
        prior = _prior(queries.language, self.n)
        if not prior or queries.language == sources.language:
            return np.zeros(len(terms), np.float32)
        known, shares = prior
        vector = shares * inverse_frequency(_PRIOR_TEXTS * shares, _PRIOR_TEXTS)
        return values_at(known, vector / np.linalg.norm(vector), terms)

    def _idf(self, bags: Bags, sample: Counts | None) -> NDArray[np.float32]:
        terms = bags.counts.terms
        holders, texts = np.zeros(len(terms)), 0
        if prior := _prior(bags.language, self.n):
            holders += _PRIOR_TEXTS * values_at(*prior, terms)
            texts += _PRIOR_TEXTS
        if sample:
            holders += values_at(sample.terms, sample.holders, terms)
            texts += sample.matrix.shape[0]
        return inverse_frequency(holders, texts)
