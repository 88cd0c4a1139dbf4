"""The search by terms and the pair HMM, beside plain versions."""

import math
from itertools import product

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prose import Writer

from dejatext import Document
from dejatext.detect.rewrites.parallel import find_partners, forward
from dejatext.detect.rewrites.search import TermSearch
from dejatext.index.builder import Encoder, build_corpus
from dejatext.index.segment import BLOCK
from dejatext.index.terms import TERM
from dejatext.similarity.embedding import load_embedding
from dejatext.text.rarity import read_words

total_odds = numba.njit(lambda odds: forward(odds)[2])
partners = numba.njit(lambda odds: find_partners(odds, -math.inf))


@settings(max_examples=10)
@given(st.integers(0, 1000), st.lists(st.sampled_from([0, 30, 400, 14_000]), max_size=3))
def test_the_best_place_is_the_one_with_most_weight_of_terms(seed, sizes):
    writer = Writer(seed)
    texts = [writer.paragraph(size) for size in [200, *sizes]]
    corpus = build_corpus(
        [Document(t, str(n)) for n, t in enumerate(texts)], Encoder(20, load_embedding())
    )
    query = read_words(f"{texts[-1][-200:]} {texts[0][:200]}")
    found = TermSearch(corpus).search(query, np.array([[0, len(query)]]), owner=7)
    sought = found.terms[0] >= 0
    weights = dict(
        zip(query["stem"][found.terms[0, sought]], found.weights[0, sought], strict=True)
    )
    assert len(weights) == sought.sum() > 0

    def score(words, block):
        own = words[
            (words["rarity"] >= TERM) & np.isin(words["start"] // BLOCK, [block, block + 1])
        ]
        return sum(weights.get(stem, 0) for stem in set(own["stem"]))

    words = list(map(read_words, texts))
    scores = {
        (source, block): score(words[source], block)
        for source, text in enumerate(texts)
        for block in range(len(text) // BLOCK + 1)
    }
    places = found.places[0][found.places[0]["source"] >= 0]
    assert places["score"][0] == pytest.approx(max(scores.values()))
    assert places["score"].tolist() == pytest.approx(
        [scores[p["source"], p["block"]] for p in places]
    )


def alignments(odds):
    """Every local alignment, as its pairs and its odds."""
    cells = list(product(*map(range, odds.shape)))
    waiting = [((cell,), 0.3 * odds[cell]) for cell in cells]
    while waiting:
        pairs, worth = waiting.pop()
        yield pairs, worth
        for i, j in cells:
            down, across = i - pairs[-1][0] - 1, j - pairs[-1][1] - 1
            if min(down, across) >= 0:
                skips = math.comb(down + across, down) * 0.345 ** (down + across)
                waiting.append(((*pairs, (i, j)), worth * skips * 0.3 * odds[i, j]))


@given(st.integers(1, 4), st.integers(1, 5), st.integers(0, 1000))
def test_the_pair_hmm_sums_all_alignments(height, width, seed):
    odds = np.random.default_rng(seed).lognormal(0, 2, (height, width)).astype(np.float32)
    total, held = 1.0, np.zeros(odds.shape)
    for pairs, worth in alignments(odds):
        total += worth
        held[tuple(zip(*pairs, strict=True))] += worth
    assert total_odds(odds) == pytest.approx(math.log(total), rel=1e-4)
    assert partners(odds) == pytest.approx(held / total, rel=1e-3, abs=1e-7)


def test_odds_beyond_a_float_are_kept():
    odds = np.where(np.eye(600), 1000, 0.01).astype(np.float32)
    assert total_odds(odds) == pytest.approx(600 * math.log(300), rel=1e-3)
    assert np.diag(partners(odds)) == pytest.approx(1, abs=0.01)
