import numpy as np
import pytest

from dejatext.store import mapped, postings
from dejatext.store.postings import KEY_BITS, Postings, find_copying, index_postings, pack
from dejatext.store.scratch import Scratch


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(mapped, "STRETCH", 1000)
    monkeypatch.setattr(postings, "STRETCH", 1000)


@pytest.mark.parametrize("wanted", [0, 1, 300])
@pytest.mark.parametrize("most", [50, 1 << 22])
def test_postings_are_those_that_a_plain_search_finds(tmp_path, monkeypatch, wanted, most):
    monkeypatch.setattr(postings, "_MOST_COPIED", most)
    random, scratch = np.random.default_rng(1), Scratch(tmp_path)
    keys = random.integers(0, 1 << KEY_BITS, 900).astype(np.uint64)
    held = random.choice(keys[:600], 3000)
    scratch.save("entries", np.sort(pack(held, np.arange(3000))))
    asked = random.choice(keys, wanted)
    stored = Postings(scratch.load("entries"), index_postings(scratch.load("entries")))
    entries, starts, counts = find_copying(
        stored, asked, lambda k: (stored.entries, *stored.find(k))
    )
    for key, start, count in zip(asked, starts, counts, strict=True):
        values = entries[start : start + count] - (key << np.uint64(24))
        assert values.tolist() == np.flatnonzero(held == key).tolist()


@pytest.mark.parametrize("queries", [0, 40])
def test_rows_are_those_that_indexing_gives(tmp_path, queries):
    random, scratch = np.random.default_rng(2), Scratch(tmp_path)
    array = random.integers(-99, 99, (500, 16)).astype(np.int8)
    scratch.save("array", array)
    rows = random.integers(-1, 500, (queries, 6))
    assert np.array_equal(mapped.take_rows(scratch.load("array"), rows), array[rows])
