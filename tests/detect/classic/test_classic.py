import json
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from prose import Writer, coverage, span_of
from typer.testing import CliRunner

from dejatext import Document, align, check
from dejatext.cli import app
from dejatext.detect.classic import basile
from dejatext.detect.classic.grams import Grams, longest_matches, pair_in_turn
from dejatext.detect.classic.profiles import Profiles
from dejatext.errors import InputError
from dejatext.report import to_json, to_summary
from dejatext.tasks.runner import Runner

each_method = pytest.mark.parametrize("method", ["encoplot", "kasprzak", "basile", "pan-baseline"])
symbols = st.lists(st.integers(0, 2), max_size=17)

WRITER = Writer(1)
COPIED = WRITER.paragraph(130)
ESSAY, BOOK = Document(WRITER.around(COPIED), "essay"), Document(WRITER.around(COPIED), "book")
OTHER = Document(WRITER.paragraph(400), "other")


def grams(values):
    return Grams.of(2, np.array(values, np.uint32), np.arange(len(values), dtype=np.int32))


@given(symbols, symbols)
def test_dots_pair_occurrences_in_turn(ours, theirs):
    places = defaultdict(lambda: ([], []))
    for side, values in enumerate((ours, theirs)):
        for at in range(len(values) - 1):
            places[values[at], values[at + 1]][side].append(at)
    expected = [pair for sides in places.values() for pair in zip(*sides, strict=False)]
    assert sorted(zip(*pair_in_turn(grams(ours), grams(theirs)), strict=True)) == sorted(expected)


@given(symbols, symbols)
def test_longest_matches_agree_with_a_plain_search(ours, theirs):
    a, b, expected, at = bytes(ours), bytes(theirs), [], 0
    while at < len(a):
        length = max(n for n in range(len(a) - at + 1) if a[at : at + n] in b)
        expected += [[at, b.index(a[at : at + length]), length]] * (length >= 2)
        at += max(1, length)
    assert longest_matches(grams(ours), grams(theirs)).tolist() == expected


@given(st.lists(st.lists(st.integers(0, 6), min_size=1), min_size=2, max_size=4))
def test_basiles_distance_follows_its_formula(texts):
    own, *others = (np.sort(np.array(text, np.uint64)) for text in texts)
    f, *rest = (Counter({k: n / len(t) for k, n in Counter(t).items()}) for t in texts)
    expected = [
        sum(((f[k] - g[k]) / (f[k] + g[k])) ** 2 for k in f | g) / (len(f) + len(g)) for g in rest
    ]
    assert 1 - basile.score(own, Profiles(others, Runner(1))) == pytest.approx(expected)


@each_method
def test_check_and_align_find_a_copy_without_a_model(method, monkeypatch):
    monkeypatch.setattr("dejatext.similarity.embedding.load_embedding", None)
    result = check(ESSAY, [OTHER, BOOK, Document("Hi", "tiny")], method=method.upper())
    (match,) = result.documents[0].matches
    assert match.source == "book"
    assert coverage([match], span_of(COPIED, ESSAY.text)) > 0.98
    assert len(match.span) < 1.05 * len(COPIED)
    assert match.shared
    assert all(a.of(ESSAY.text) == b.of(BOOK.text) for a, b in match.shared)
    assert [each.span for each in align(ESSAY, BOOK, method=method)] == [match.span]
    assert to_json(result)["settings"]["method"] == method
    assert method in result.not_checked[0]


@each_method
def test_finding_nothing_promises_nothing(method):
    result = check([ESSAY, OTHER, Document("", "empty")], method=method)
    assert not any(document.matches for document in result.documents)
    summary = " ".join(to_summary(result).split())
    assert "may miss a word-for-word run" in summary
    assert "would have been reported" not in summary


@each_method
def test_matches_are_reviewed(method):
    quoting = Document(Writer(2).around(f"“{COPIED}”"), "quoting")
    assert check(quoting, BOOK, method=method).documents[0].matches[0].group == "quoted"
    handed_out = check(ESSAY, BOOK, template=Document(COPIED, "task"), method=method)
    assert handed_out.documents[0].reused_share < 0.02


@each_method
def test_a_refrain_is_one_match(method):
    refrain = "The keeper polished the brass lantern every morning. " * 2_000
    (match,) = align(Document(refrain, "a"), Document(refrain, "b"), method=method)
    assert len(match.span) > 0.99 * len(refrain)


def test_only_the_baseline_loses_an_edited_passage():
    writer = Writer(3)
    words = writer.words(400)
    edited = writer.join(writer.edit(words, 0.12))
    essay, book = Document(writer.around(edited)), Document(writer.around(writer.join(words)))
    span = span_of(edited, essay.text)
    assert coverage(align(essay, book, method="baseline"), span) < 0.6
    for method in ("encoplot", "kasprzak", "basile"):
        assert coverage(align(essay, book, method=method), span) > 0.8


def test_the_baseline_ignores_case_in_the_first_fifty_characters_only():
    shouted = Document(COPIED.upper())
    assert len(align(shouted, Document(COPIED), method="baseline")) > 5
    assert len(align(shouted, Document(COPIED.upper()), method="baseline")) == 1


def test_encoplot_keeps_51_documents_for_a_source():
    essays = [Document(COPIED, f"essay-{number}") for number in range(53)]
    result = check(essays, BOOK, sources_only=True, method="encoplot")
    assert sum(bool(document.matches) for document in result.documents) == 51


def test_a_library_is_searched_like_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("book.txt").write_text(BOOK.text, "utf-8")
    Path("essay.txt").write_text(ESSAY.text, "utf-8")
    CliRunner().invoke(app, ["index", "add", "lib", "book.txt", "--words-only"])
    command = ["check", "essay.txt", "--against", "lib", "--method", "Kasprzak", "--json", "-"]
    (document,) = json.loads(CliRunner().invoke(app, command).stdout)["documents"]
    assert [match["source"] for match in document["matches"]] == ["book.txt"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "best"}, "no method 'best'. Choose from default, encoplot"),
        ({"method": "basile", "min_words": 8}, "--min-words does not apply"),
        ({"method": "basile", "model": "some/model"}, "--model does not apply"),
    ],
)
def test_settings_that_would_do_nothing_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        check(ESSAY, BOOK, **options)
