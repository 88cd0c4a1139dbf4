"""Each kernel beside a plain statement of what it computes."""

from collections import Counter, defaultdict
from itertools import combinations

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from prose import Writer

from dejatext.detect.words import anchors, chains
from dejatext.detect.words.runs import find_runs
from dejatext.detect.words.votes import drop_lonely, keep_crowded
from dejatext.fingerprint.seeds import REACH, RUN_KEY, seed_keys
from dejatext.text.rarity import COMMON, read_words

# Steps are compiled only within kernels, so these are compiled again with a way in from Python.
find_anchors, chain_anchors = map(numba.njit, (anchors.find_anchors, chains.chain_anchors))

SEEDS = st.integers(0, 10**6)
FEW_WORDS = st.lists(st.sampled_from(["a", "the", "of"]), max_size=120)


def related(seed):
    writer = Writer(seed)
    words = writer.words(60)
    texts = words * 2 + writer.words(30), writer.edit(words, 0.4) + writer.edit(words, 0.5)
    return [read_words(" ".join(text)) for text in texts]


@given(FEW_WORDS, FEW_WORDS, st.integers(3, 8))
def test_runs_cover_exactly_the_words_of_shared_windows(a, b, length):
    windows = {tuple(b[j : j + length]) for j in range(len(b) - length + 1)}
    starts = [i for i in range(len(a)) if tuple(a[i : i + length]) in windows]
    partner = find_runs(read_words(" ".join(a)), read_words(" ".join(b)), length)
    found = np.flatnonzero(partner >= 0).tolist()
    assert set(found) == {i + n for i in starts for n in range(length)}
    assert all(a[i] == b[partner[i]] for i in found)


@given(st.data(), st.integers(5, 30))
def test_a_common_run_gives_a_common_run_key(data, length):
    run = data.draw(st.lists(st.sampled_from(["a", "the", "of"]), min_size=length, max_size=length))
    texts = (" ".join(data.draw(FEW_WORDS) + run + data.draw(FEW_WORDS)) for _ in range(2))
    common = np.intersect1d(*(seed_keys(read_words(text), length)[0] for text in texts))
    assert (common & np.uint64(RUN_KEY)).any()


@given(SEEDS)
def test_anchors_add_up_the_pairs_in_common(seed):
    def pairs(words):
        terms = np.flatnonzero(words["rarity"] >= COMMON).tolist()
        places = defaultdict(list)
        for (m, one), (n, other) in combinations(enumerate(terms), 2):
            low, high = sorted((one, other), key=lambda at: words[at]["stem"])
            if n - m <= REACH and words[low]["stem"] != words[high]["stem"]:
                places[words[low]["stem"], words[high]["stem"]].append((low, high))
        return places

    a, b = related(seed)
    anchors, rarity = find_anchors(a, b, np.full(len(a), -1, np.int32))
    expected, theirs = Counter(), pairs(b)
    for key, ours in pairs(a).items():
        ways = len(ours) * len(theirs[key])
        for i, other_i in ours if ways <= 12 else ():
            for j, other_j in theirs[key]:
                weight = min(1, (rarity[i] + rarity[other_i]) / 18) / ways / 2
                expected.update({(i, j): weight, (other_i, other_j): weight})
    assert {(i, j): weight for i, j, weight in anchors.tolist()} == pytest.approx(expected, 1e-4)


@given(SEEDS)
def test_the_best_chain_is_the_best_path(seed):
    a, b = related(seed)
    anchors, _ = find_anchors(a, b, np.full(len(a), -1, np.int32))
    best = []
    for i, j, weight in anchors.tolist():
        steps = [(score, i - x, j - y) for score, x, y in best]
        gains = [
            score - 0.03 * (dx + abs(dy) + abs(dx - dy))
            for score, dx, dy in steps
            if 0 < dx <= 60 and -30 <= dy <= 60
        ]
        best.append((max([0, *gains]) + weight, i, j))
    chains, _ = chain_anchors(a, b, anchors, 0.03, 0.0)
    assert chains["score"].max() == pytest.approx(max(best)[0], 1e-4)


@given(SEEDS)
def test_crowded_hits_are_those_with_enough_weight_near(seed):
    random = np.random.default_rng(seed)
    keys = random.integers(0, 99, 40).astype(np.uint64) * np.uint64(2) + (random.random(40) < 0.1)
    offsets = np.sort(random.integers(0, 4000, 40)).astype(np.int32)
    weights = random.integers(1, 9, 40).astype(np.float32)
    hits = sorted({(int(random.integers(12)), int(random.integers(40))) for _ in range(50)})

    def weight(block, key):
        echoes = any(b == block and k < key and offsets[key] - offsets[k] <= 30 for b, k in hits)
        return weights[key] / 2 if echoes else weights[key]

    def votes(block, key):
        near = (h for h in hits if abs(h[0] - block) <= 1)
        return sum(weight(*h) for h in near if abs(offsets[h[1]] - offsets[key]) <= 400)

    packed = np.array([block << 32 | key for block, key in hits])
    expected = [b << 32 | k for b, k in hits if votes(b, k) >= 15 or keys[k] % 2]
    assert keep_crowded(packed, keys, offsets, weights, 15.0, 0.5).tolist() == expected


@given(SEEDS)
def test_dropping_lonely_hits_changes_no_crowd(seed):
    random = np.random.default_rng(seed)
    keys = np.arange(900, dtype=np.uint64) * np.uint64(2) + (random.random(900) < 0.01)
    offsets = np.sort(random.integers(0, 9000, 900)).astype(np.int32)
    weights = random.integers(1, 30, 900).astype(np.float32) / 4
    blocks = random.integers(65_300, 65_700, 1500)  # The table of sums wraps round among these.
    hits = blocks << 32 | np.sort(random.integers(0, 900, 1500))

    sifted = drop_lonely(hits, keys, offsets, weights, 15.0)

    crowds = [keep_crowded(np.sort(h), keys, offsets, weights, 15.0, 0.5) for h in (hits, sifted)]
    assert crowds[0].tolist() == crowds[1].tolist()
    assert 0 < len(crowds[0]) < len(sifted) < len(hits)
