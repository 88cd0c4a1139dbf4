import json
import pickle
import subprocess
import sys
import zlib
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dejatext.errors import InputError, OutputError
from dejatext.phrases import folder
from dejatext.phrases.checksums import CheckedFile
from dejatext.phrases.layout import PADDING, Packed, pack
from dejatext.phrases.store import PhraseStore
from dejatext.phrases.writer import write_store
from dejatext.tasks.runner import Runner

WORDS = sorted(f"w{number}" for number in range(150))


def draw_chunks(size):
    random = np.random.default_rng(1)
    return {
        length: [
            (
                random.zipf(1.3, (size, length)) * 37 % len(WORDS),
                np.minimum(random.zipf(1.5, size), 2**40),
            )
            for _ in range(3)
        ]
        for length in range(1, 6)
    }


def write_small(path, counts, **options):
    words = sorted({word for phrase in counts for word in phrase.split()}, reverse=True)
    chunks = {}
    for phrase, count in counts.items():
        row = [words.index(word) for word in phrase.split()]
        chunks.setdefault(len(row), []).append((np.array([row]), np.array([count])))
    return write_store(path, words, chunks, **options)


def contents(path):
    return {file.name: file.read_bytes() for file in path.glob("edition-*/*")}


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A store, and for each length its rows and counts as a plain sort orders them."""
    chunks = draw_chunks(12_000)
    plain = {}
    for length, stream in chunks.items():
        sums = Counter()
        for rows, counts in stream:
            for row, count in zip(rows.tolist(), counts.tolist(), strict=True):
                sums[tuple(row)] += count
        ordered = sorted(sums, key=lambda row: (-sums[row], row))
        plain[length] = np.array(ordered), np.array([sums[row] for row in ordered])
    return write_store(tmp_path_factory.mktemp("large"), WORDS, chunks, batch_size=9000), plain


ids = st.sampled_from([37, 74, 111]) | st.integers(-1, len(WORDS))
slots = st.none() | ids | st.lists(ids, max_size=4) | st.builds(range, st.integers(0, 150))


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    pattern=st.lists(slots, min_size=1, max_size=5),
    k=st.sampled_from([0, 1, 10, 100, 10**6]),
    max_count=st.none() | st.integers(0, 30),
    min_count=st.integers(0, 3),
    budget=st.none() | st.sampled_from([0, 5, 100, 1500]),
)
def test_top_equals_a_full_scan(large, pattern, k, max_count, min_count, budget):
    store, plain = large
    rows, counts = plain[len(pattern)]
    fits = (counts >= min_count) & (max_count is None or counts <= max_count)
    for column, slot in zip(rows.T, pattern, strict=True):
        if slot is not None:
            fits &= np.isin(column, slot)
    expected = np.flatnonzero(fits)[:k]
    found = store.top(pattern, k, max_count=max_count, min_count=min_count, budget=budget)
    if budget is not None:
        assert found.postings_read <= budget
    if found.cut_short:
        assert found.postings_read == budget
        expected = expected[: len(found)]
    before = sum(store.sizes[length] for length in range(1, len(pattern)))
    assert np.array_equal(found.ids, expected + before)
    assert np.array_equal(found.words, rows[expected])
    assert np.array_equal(found.counts, counts[expected])


def test_two_long_lists_that_share_few_phrases(tmp_path):
    rows = np.random.default_rng(2).integers(2, len(WORDS), (60_000, 5))
    rows[:10_000, 0], rows[9_970:20_000, 2] = 0, 1
    counts = np.random.default_rng(3).permutation(len(rows)) + 1
    store = write_store(tmp_path, WORDS, {5: [(rows, counts)]})
    found = store.top([0, None, 1, None, None], 100)
    assert found.counts.tolist() == sorted(counts[9_970:10_000], reverse=True)
    assert store.top([0, None, 1, None, None], 100, budget=500).cut_short


def test_every_phrase_is_found_and_no_other(large):
    store, plain = large
    for length, (rows, counts) in plain.items():
        assert (store.sizes[length], store.totals[length]) == (len(rows), counts.sum())
        found, found_counts = store.find(rows)
        assert np.array_equal(found_counts, counts)
        assert store.phrase(found[-1]) == (tuple(WORDS[id_] for id_ in rows[-1]), counts[-1])
        known = dict(zip(store.spell(rows), counts.tolist(), strict=True))
        others = [*store.spell(rows[:2000, ::-1]), (), ("w1",) * 6, ("unknown",) * length]
        assert store.counts(others).tolist() == [known.get(other, 0) for other in others]


@given(st.integers(1, 32), st.integers(1, 5))
def test_packed_rows_read_back_at_any_width(bits, columns):
    rows = np.random.default_rng(bits).integers(0, 2**bits, (9, columns))
    rows[-1] = 2**bits - 1
    packed = Packed(CheckedFile(memoryview(pack(rows, bits).tobytes() + PADDING)), 9, columns, bits)
    assert np.array_equal(packed.read_rows(np.arange(9)), rows)
    for column in range(columns):
        assert np.array_equal(packed.read(column, np.arange(9)), rows[:, column])


class TwiceOverTheWire(Runner):
    def map(self, task, items):
        for item in items:
            sent, argument = pickle.loads(pickle.dumps((task, item)))
            sent(argument)
            yield pickle.loads(pickle.dumps(sent(argument)))


def test_files_depend_on_neither_order_nor_batches_nor_repeated_tasks(tmp_path):
    chunks = draw_chunks(200)
    write_store(tmp_path / "a", WORDS, chunks)
    turned = {
        length: [(len(WORDS) - 1 - rows, counts) for rows, counts in stream[::-1]]
        for length, stream in chunks.items()
    }
    write_store(tmp_path / "b", WORDS[::-1], turned, batch_size=70, runner=TwiceOverTheWire())
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_large_counts_and_the_minimum(tmp_path):
    store = write_small(tmp_path, {"a b": 2**62, "b a": 2**62 + 1, "a": 1, "b b": 1}, min_count=2)
    assert store.counts([["b", "a"], ["a"], ["b", "b"]]).tolist() == [2**62 + 1, 0, 0]
    assert (store.totals[2], store.longest, len(store)) == (2**63 + 1, 2, 2)


def test_an_empty_store_finds_nothing(tmp_path):
    store = write_store(tmp_path, [], {})
    assert (len(store.top([None], 5)), store.counts([["a"]]).tolist()) == (0, [0])


def test_vocabulary_in_any_script(tmp_path):
    words = ["a", "ab", "b", "éa", "中文", "😀", "😀a"]
    vocabulary = write_small(tmp_path, dict.fromkeys(words, 1)).vocabulary
    assert [vocabulary.word(id_) for id_ in range(len(vocabulary))] == words
    assert vocabulary.ids([*words, "", "aa", "\ud800"]).tolist() == [*range(7), -1, -1, -1]
    assert list(vocabulary) == words


@pytest.mark.parametrize(
    ("words", "rows", "counts", "message"),
    [
        (["a", "a"], [[0]], [1], "repeated"),
        (["a\nb"], [[0]], [1], "line break"),
        (["a"], [[1]], [1], "outside the vocabulary"),
        (["a"], [[0, 0]], [1], "rows of 1 words"),
        (["a"], [[0]], [-1], "negative"),
        (["a"], [[0], [0]], [2**62, 2**62], "add up to more"),
    ],
)
def test_bad_phrases_leave_nothing_behind(tmp_path, words, rows, counts, message):
    with pytest.raises(InputError, match=message):
        write_store(tmp_path / "new", words, {1: [(np.array(rows), np.array(counts))]})
    assert not list(tmp_path.iterdir())


def test_a_reader_keeps_its_snapshot_and_its_extra_files(tmp_path):
    def note(store, folder):
        (folder / "note").write_text(store.phrase(0)[0][0])

    old = write_small(tmp_path, {"old": 1}, extras=note, about={"from": "text"})
    write_small(tmp_path, {"new": 2}, extras=note)
    new = PhraseStore.open(tmp_path)
    assert (old.phrase(0), old.extra("note")) == ((("old",), 1), b"old")
    assert (new.phrase(0), new.extra("note")) == ((("new",), 2), b"new")
    assert (old.about, old.extra("other")) == ({"from": "text"}, None)
    assert len(list(tmp_path.glob("edition-*"))) == 1


def test_a_second_writer_is_refused_and_a_failure_keeps_the_old_store(tmp_path):
    write_small(tmp_path, {"old": 1})
    with pytest.raises(OutputError, match="being built"):
        write_small(tmp_path, {"new": 1}, extras=lambda *_: write_small(tmp_path, {"other": 1}))
    assert PhraseStore.open(tmp_path).phrase(0) == (("old",), 1)
    assert len(list(tmp_path.glob("edition-*"))) == 1


def test_a_killed_writer_keeps_the_old_store_and_searching_needs_no_numba(tmp_path):
    write_small(tmp_path, {"old": 1})
    script = """
import os, pathlib, sys
from dejatext.phrases.writer import PhraseStore, write_store
PhraseStore.open(sys.argv[1]).top([0], 1)
write_store(pathlib.Path(sys.argv[1]), [], {}, extras=lambda *_: os._exit(7 + ("numba" in sys.modules)))
"""  # noqa: E501
    assert subprocess.run([sys.executable, "-c", script, tmp_path], check=False).returncode == 7
    assert PhraseStore.open(tmp_path).phrase(0) == (("old",), 1)
    assert write_small(tmp_path, {"new": 1}).phrase(0) == (("new",), 1)
    assert len(list(tmp_path.glob("edition-*"))) == 1


@pytest.mark.parametrize("name", ["essay.txt", "phrases.json"])
def test_what_is_no_store_is_neither_replaced_nor_opened(tmp_path, name):
    (tmp_path / name).write_text("{}")
    for path in tmp_path, tmp_path / name:
        with pytest.raises(OutputError, match="not a phrase store"):
            write_small(path, {"a": 1})
        with pytest.raises(InputError, match="not a phrase store"):
            PhraseStore.open(path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "{}")]


def test_damage_to_any_file_is_named_and_a_new_build_mends_it(tmp_path):
    write_small(tmp_path, {"a b": 3, "b": 4})
    for file in [tmp_path / "phrases.json", *tmp_path.glob("edition-*/*")]:
        sound = file.read_bytes()
        for harmed in b"", sound[:-1], sound[:-2] + bytes([sound[-2] ^ 1]) + sound[-1:], None:
            file.unlink() if harmed is None else file.write_bytes(harmed)
            with pytest.raises(InputError, match=r"damaged|not a phrase store"):
                PhraseStore.open(tmp_path)
        file.write_bytes(sound)
    (tmp_path / "phrases.json").write_bytes(b"")
    assert len(write_small(tmp_path, {"a": 1})) == 1


@pytest.mark.parametrize("has_checksums", [True, False])
def test_damage_within_a_large_file_stops_the_query_that_reads_it(
    tmp_path, monkeypatch, has_checksums
):
    monkeypatch.setenv("DEJATEXT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(folder, "_CHECKED_WHOLE", 100)
    monkeypatch.setattr(folder, "_SAMPLE_BYTES", 1)
    path, rows = tmp_path / "store", np.random.default_rng(1).integers(0, len(WORDS), (4000, 3))
    write_store(
        path,
        WORDS,
        {3: [(rows, np.arange(1, 4001))]},
        extras=lambda _, extras: (extras / "note").write_bytes(bytes(3000)),
    )
    if not has_checksums:  # as the first release wrote it
        manifest = json.loads((path / "phrases.json").read_text())
        del manifest["checksum"]
        manifest["files"] = {k: v for k, v in manifest["files"].items() if "checksums" not in k}
        manifest["checksum"] = zlib.crc32(json.dumps(manifest).encode())
        (path / "phrases.json").write_text(json.dumps(manifest))
    words = list(range(len(WORDS)))
    queries = [
        lambda store: store.spell(store.top([None] * 3, 4000).words),
        lambda store: store.find(rows)[1].tolist(),
        lambda store: store.top([words, None, None], 4000).ids.tolist(),
        lambda store: [store.top([None, word, None], 99).ids.tolist() for word in words],
        lambda store: [store.top([None, None, [w, w + 2]], 99).ids.tolist() for w in words],
        lambda store: bytes(store.extra("note")),
    ]
    right = [query(PhraseStore.open(path)) for query in queries]
    for file in path.glob("edition-*/[3ew]*"):
        sound, refused = file.read_bytes(), 0
        at = min(1024, len(sound) // 2)
        file.write_bytes(sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :])
        for query, answer in zip(queries, right, strict=True):
            try:
                assert query(PhraseStore.open(path)) == answer
            except InputError:
                refused += 1
        assert refused, file.name
        file.write_bytes(sound)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    write_small(tmp_path, {"a": 1})
    manifest = tmp_path / "phrases.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 99}))
    with pytest.raises(InputError, match=r"format 99.*Upgrade"):
        PhraseStore.open(tmp_path)
