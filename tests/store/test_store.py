import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dejatext import DejatextError
from dejatext.store.atomic import write_whole
from dejatext.store.cache import cached_array
from dejatext.store.packed import PackedText, pack_text
from dejatext.store.postings import KEY_BITS, VALUE_MASK, Postings, index_postings, pack

KEYS = st.sampled_from([0, 1, 2**39, 2**KEY_BITS - 1]) | st.integers(0, 2**KEY_BITS - 1)


@given(
    st.lists(st.tuples(KEYS, st.integers(0, VALUE_MASK - 1)), max_size=40),
    st.integers(1, 30),
    st.lists(KEYS),
)
def test_postings_agree_with_a_scan(pairs, copies, absent):
    pairs = pairs * copies
    keys, values = np.array(pairs, np.uint64).reshape(-1, 2).T
    entries = np.sort(pack(keys, values))
    postings = Postings(entries, index_postings(entries))
    wanted = [*set(keys.tolist()), *absent]
    for key, start, count in zip(wanted, *postings.find(np.array(wanted, np.uint64)), strict=True):
        found = postings.entries[start : start + count] & np.uint64(VALUE_MASK)
        assert found.tolist() == sorted(value for other, value in pairs if other == key)


@given(st.integers(0, 210_000), st.integers(0, 210_000))
def test_packed_text_slices_as_a_string_does(start, end):
    text = "".join(f"{number}é𝒜\ud800" for number in range(25_000))
    for compress in True, False:
        assert PackedText(pack_text(text, compress), len(text))[start:end] == text[start:end]


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "result"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), write_whole(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("result", "old")]
    with pytest.raises(DejatextError, match="result/below"), write_whole(path / "below"):
        pass


def test_the_cache_is_made_once_and_repaired(tmp_path, monkeypatch):
    monkeypatch.setenv("DEJATEXT_CACHE", str(tmp_path))
    assert cached_array("table", lambda: np.arange(99)).sum() == 4851
    assert cached_array("table", lambda: np.zeros(1)).sum() == 4851
    for size in 500, 20, 0:
        (tmp_path / "table.npy").write_bytes((tmp_path / "table.npy").read_bytes()[:size])
        assert cached_array("table", lambda: np.arange(99)).sum() == 4851


def test_an_unwritable_cache_is_no_obstacle(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DEJATEXT_CACHE", str(tmp_path / "file"))
    assert cached_array("table", lambda: np.arange(3)).tolist() == [0, 1, 2]
