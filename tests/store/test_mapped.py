import numpy as np
import pytest

from dejatext.store import mapped
from dejatext.store.postings import KEY_BITS, Postings, pack
from dejatext.store.scratch import Scratch
from dejatext.tasks.runner import Runner


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(mapped, "STRETCH", 1000)


@pytest.mark.parametrize("wanted", [0, 1, 300])
@pytest.mark.parametrize("most", [50, 1 << 22])
def test_postings_are_those_that_a_plain_search_finds(tmp_path, monkeypatch, wanted, most):
    monkeypatch.setattr(mapped, "_MOST_COPIED", most)
    random, scratch = np.random.default_rng(1), Scratch(tmp_path)
    keys = random.integers(0, 1 << KEY_BITS, 900).astype(np.uint64)
    held = random.choice(keys[:600], 3000)
    postings = Postings.sort(pack(held, np.arange(3000)), Runner(1))
    scratch.save("entries", postings.entries)
    asked = random.choice(keys, wanted)
    on_disk = Postings(scratch.load("entries"), postings.buckets)
    entries, starts, counts = mapped.find_sparingly(on_disk, asked)
    for key, start, count in zip(asked, starts, counts, strict=True):
        values = entries[start : start + count] - (key << np.uint64(24))
        assert values.tolist() == np.flatnonzero(held == key).tolist()


@pytest.mark.parametrize("queries", [0, 40])
def test_rows_are_those_that_indexing_gives(tmp_path, queries):
    random, scratch = np.random.default_rng(2), Scratch(tmp_path)
    array = random.integers(-99, 99, (500, 16)).astype(np.int8)
    scratch.save("array", array)
    rows = random.integers(-1, 500, (queries, 6))
    assert np.array_equal(mapped.take_sparingly(scratch.load("array"), rows), array[rows])
