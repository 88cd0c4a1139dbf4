"""Each step and kernel of the framework against a plain version."""

import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from prose import Writer

from dejatext.fingerprint import steps
from dejatext.fingerprint.framework import Batch, Ragged, scatter
from dejatext.fingerprint.minhash import bands, minima
from dejatext.fingerprint.statistics import Lexicon, RepeatedChunks
from dejatext.fingerprint.term_vectors import PREFIX_CLASSES, prefix_deviations, projections
from dejatext.text.rarity import read_words
from dejatext.text.tokens import tokenise

MULTIPLIER = 0x9E3779B97F4A7C15
MASK = 2**64 - 1
ROWS = st.lists(st.lists(st.sampled_from([0, 1, 2, 2**32 - 1]), max_size=25), max_size=4)
TEXTS = st.lists(st.text("abÉﬁ中 -\n.", max_size=30), max_size=4)


def ragged(rows, dtype=np.uint32):
    values = np.array([value for row in rows for value in row], dtype)
    return Ragged.sized(values, np.array([len(row) for row in rows], np.int64))


def lists(rows):
    return [rows[number].tolist() for number in range(len(rows))]


def mix(value):
    return (value ^ value >> 29) * MULTIPLIER & MASK


def gram_hash(symbols):
    return mix(sum(s * MULTIPLIER**power for power, s in enumerate(reversed(symbols))) & MASK)


@given(ROWS)
def test_distinct_makes_each_row_a_sorted_set(rows):
    assert lists(ragged(rows).distinct()) == [sorted(set(row)) for row in rows]


@given(TEXTS)
def test_a_batch_cuts_each_text_as_if_alone(texts):
    batch, words = Batch(texts), [tokenise(text) for text in texts]
    assert lists(batch.words) == [own["hash"].tolist() for own in words]
    assert lists(batch.stems) == [own["stem"].tolist() for own in words]
    starts = zip(texts, words, strict=True)
    assert lists(batch.initials) == [[ord(text[at]) for at in own["start"]] for text, own in starts]


@given(ROWS, st.integers(1, 5), st.integers(1, 6))
def test_winnowing_keeps_the_rightmost_minimum_of_each_window(rows, gram, window):
    def plain(row):
        hashes = [gram_hash(row[at : at + gram]) for at in range(max(1, len(row) - gram + 1))]
        places = range(len(hashes))
        windows = [places[at : at + window] for at in range(max(1, len(hashes) - window + 1))]
        chosen = {min(reversed(own), key=hashes.__getitem__) for own in windows}
        return [hashes[at] for at in sorted(chosen)] if row else []

    assert lists(steps.winnow(ragged(rows), gram, window)) == list(map(plain, rows))


@given(st.integers(0, 1000), st.integers(1, 8), st.integers(1, 12))
def test_winnowing_finds_every_run_of_the_guaranteed_length(seed, gram, window):
    draw = random.Random(seed).sample
    run = draw(range(1000), gram + window - 1)
    rows = [draw(range(n, n + 999), 30) + run + draw(range(n, n + 999), 9) for n in (1000, 2000)]
    first, second = lists(steps.winnow(ragged(rows), gram, window))
    assert set(first) & set(second)


def test_winnowing_has_the_published_density():
    kept = steps.winnow(ragged([range(50_000)]), 5, 19)
    assert len(kept.values) / 50_000 == pytest.approx(2 / 20, rel=0.05)


@given(ROWS)
def test_minima_are_the_least_under_each_permutation(rows):
    factors = [factor | 1 for factor in scatter(np.arange(5)).tolist()]
    hashed = [scatter(np.array(row, np.uint64)).tolist() for row in rows]
    plain = [[min(h * f % 2**32 for h in row) for f in factors] if row else [] for row in hashed]
    assert lists(minima(ragged(rows, np.uint64), 5)) == plain


@pytest.mark.parametrize("common", [0, 40, 120, 180, 200])
def test_minhash_estimates_jaccard(common):
    least = minima(ragged([range(200), range(200 - common, 400 - common)], np.uint64), 4000)
    assert np.mean(least[0] == least[1]) == pytest.approx(common / (400 - common), abs=0.03)


@given(ROWS, st.integers(1, 3))
def test_bands_are_equal_only_for_equal_numbers_in_the_same_place(rows, size):
    groups = [
        (at, *row[at : at + size]) for row in rows for at in range(0, len(row) - size + 1, size)
    ]
    codes = bands(ragged(rows), size).values.tolist()
    assert len(set(zip(groups, codes, strict=True))) == len(set(groups)) == len(set(codes))


@given(st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=20), max_size=4))
def test_chunks_end_at_breakpoints(rows):
    batch = Batch([" ".join(row) for row in rows])
    plain = []
    for number, hashes in enumerate(lists(batch.words)):
        ends = sorted({at + 1 for at, h in enumerate(hashes) if h % 3 == 0} | {0, len(hashes)})
        plain.append([tuple(rows[number][a:b]) for a, b in pairwise(ends)])
    found = steps.chunks(batch, 3)
    assert found.sizes.tolist() == list(map(len, plain))
    chunks, codes = [chunk for row in plain for chunk in row], found.values.tolist()
    assert len(set(zip(chunks, codes, strict=True))) == len(set(chunks)) == len(set(codes))


def test_letters_are_folded_and_joined():
    rows = lists(steps.letters(Batch(["Ét, é 4!", "...", "中文。"])))
    assert ["".join(map(chr, row)) for row in rows] == ["ete4", "", "中文"]


def test_intervals_apply_each_scheme_to_the_whole_row():
    numbers = ragged([[-2, 0.5], [], [3]], np.float32)
    assert lists(steps.intervals(numbers, ((-1, 1), (-4, 0)))) == [[0, 1, 1, 2], [], [2, 2]]


def test_numbers_share_a_slot_as_often_as_they_are_close():
    slots = steps.slots(ragged([[0.3] * 4000, [0.8] * 4000], np.float32), 2.0)
    assert np.mean(slots[0] == slots[1]) == pytest.approx(1 - 0.5 / 2, abs=0.03)


@pytest.mark.parametrize("edited", [0.1, 0.5, 1])
def test_projections_keep_angles_and_distances(edited):
    writer = Writer(1)
    words = writer.words(200)
    texts = [" ".join(words), " ".join(writer.edit(words, edited))]
    vectors = []
    for own in map(read_words, texts):
        terms = own["stem"].tolist()
        weights = dict(zip(terms, np.maximum(own["rarity"] - 3.0, 0.1), strict=True))
        vector = {term: terms.count(term) ** 0.5 * weight for term, weight in weights.items()}
        vectors.append({t: w / np.linalg.norm(list(vector.values())) for t, w in vector.items()})
    cosine = sum(weight * vectors[1].get(term, 0) for term, weight in vectors[0].items())
    found = projections(Batch(texts), 1024)
    assert np.mean((found[0] - found[1]) ** 2) == pytest.approx(2 - 2 * cosine, rel=0.15)
    signs = steps.signs(found)
    assert np.mean(signs[0] != signs[1]) == pytest.approx(np.arccos(cosine) / np.pi, abs=0.05)


@pytest.mark.parametrize("language", ["en", "de", "ru"])
def test_ordinary_prose_deviates_little_from_its_own_language(language):
    text = Writer(2, language).paragraph(5000)
    found = prefix_deviations(Batch([text, text + " zebra" * 500]))
    assert np.abs(np.delete(found[0], ord("0") % PREFIX_CLASSES)).max() < 0.05  # It has no numbers.
    assert found[1].argmax() == ord("z") % PREFIX_CLASSES


def test_spex_keeps_exactly_the_chunks_that_two_texts_have():
    draw = random.Random(3)
    rows = [draw.choices("abcdefg", k=40) for _ in range(6)] + [list("xyzxyzxyz"), []]
    texts = [" ".join(row) for row in rows]
    grams = [[tuple(row[at : at + 3]) for at in range(len(row) - 2)] for row in rows]
    hashes = lists(steps.winnow(Batch(texts).words, 3, 1))
    plain = [
        [h for gram, h in zip(*own, strict=True) if sum(gram in other for other in grams) > 1]
        for own in zip(grams, hashes, strict=True)
    ]
    reduce = RepeatedChunks(3).learn(lambda: [Batch(texts[:4]), Batch(texts[4:])])
    assert lists(reduce(Batch(texts))) == plain
    assert plain[0] and not plain[-2]


def test_i_match_keeps_the_terms_in_the_band_of_idf():
    texts = [f"common {number} {'middle' * (number < 20)}" for number in range(100)]
    reduce = Lexicon(2, 0.3).learn(lambda: [Batch(texts[:10]), Batch(texts[10:])])
    assert lists(reduce(Batch(texts[19:21]))) == [tokenise("middle")["stem"].tolist(), []]


def test_a_changed_term_spares_the_third_of_the_lexicons_that_lack_it():
    whole, longer, empty = lists(steps.lexicon_digests(ragged([range(30), range(31), []]), 600))
    assert whole[0] != longer[0] and not empty
    assert len(set(whole) & set(longer)) / 600 == pytest.approx(1 / 3, abs=0.06)
