import json
import pickle
import random
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prose import Writer

from dejatext import DejatextError, Document, Status, dedup
from dejatext.duplicates import candidates, intake, verify
from dejatext.fingerprint.names import NAMES
from dejatext.tasks.runner import Runner

P, Q = Writer(1).paragraph(120), Writer(2).paragraph(120)


def documents(texts):
    return [Document(text, str(number)) for number, text in enumerate(texts)]


def run(*texts, **options):
    return dedup(documents(texts), pairs=True, **options)


def numbered(start, end):
    return " ".join(f"w{number}" for number in range(start, end))


def brute_force(texts, threshold, ngram=5, measure="jaccard"):
    split = [text.split() for text in texts]
    sets = [set(zip(*(words[at:] for at in range(ngram)), strict=False)) for words in split]
    found = {}
    for (a, one), (b, other) in combinations(enumerate(sets), 2):
        whole = len(one | other) if measure == "jaccard" else min(len(one), len(other))
        similarity = len(one & other) / whole if one and other else split[a] == split[b]
        if similarity >= threshold and split[a]:  # Empty texts are not compared.
            found[a, b] = similarity
    return found


def families(seed, count, longest):
    writer, texts = Writer(seed), []
    for _ in range(count):
        words = [f"w{writer.random.randrange(500)}" for _ in range(longest)]
        words = words[: writer.random.randrange(longest)]
        for _ in range(writer.random.randint(1, 8)):
            texts.append(" ".join(words))
            rate = writer.random.choice([0, 0.01, 0.03, 0.1])
            words = [word for word in words if writer.random.random() >= rate]
    writer.random.shuffle(texts)
    return texts


def assert_as_brute_force(texts, threshold, ngram=5, measure="jaccard", protected=0, **options):
    inputs = len(texts) - protected
    expected = brute_force(texts, threshold, ngram, measure)
    expected = {pair: similarity for pair, similarity in expected.items() if pair[0] < inputs}
    options |= {"threshold": threshold, "ngram": ngram, "measure": measure}
    given = documents(texts)
    result = dedup(given[:inputs], given[inputs:], pairs=True, **options)
    assert {(a, b): similarity for a, b, similarity in result.pair_positions()} == expected
    assert result.count_pairs() == len(expected)
    assert not result.dropped[inputs:].any()
    for keeper, dropped in result.clusters():
        assert not result.dropped[keeper]
        for each in dropped:
            assert result.similarity[each] == expected[min(keeper, each), max(keeper, each)]
    assert all(result.dropped[a] or result.dropped[b] for a, b in expected)
    assert dedup(given[:inputs], given[inputs:], **options).kept.tolist() == result.kept.tolist()


@given(
    st.lists(st.lists(st.sampled_from("abcdefg"), max_size=12).map(" ".join), max_size=25),
    st.sampled_from([0.1, 1 / 3, 0.5, 0.6, 0.8, 1.0]),
    st.integers(1, 3),
    st.sampled_from(["jaccard", "containment"]),
    st.sampled_from(["longest", "first"]),
    st.integers(0, 5),
)
def test_small_collections_agree_with_brute_force(texts, threshold, ngram, measure, keep, against):
    assert_as_brute_force(texts, threshold, ngram, measure, min(against, len(texts)), keep=keep)


@pytest.mark.parametrize("measure", ["jaccard", "containment"])
@pytest.mark.parametrize("threshold", [0.5, 0.8, 1.0])
def test_families_of_revisions_agree_with_brute_force(threshold, measure):
    assert_as_brute_force(families(3, 12, 900), threshold, measure=measure)


@pytest.mark.parametrize("keep", ["longest", "first"])
@pytest.mark.parametrize("shared", [60, 500])
def test_texts_with_boilerplate_agree_with_brute_force(shared, keep):
    chance = random.Random(shared)
    own = (chance.choices(range(9999), k=chance.randrange(shared // 3)) for _ in range(70))
    texts = [" ".join([numbered(0, shared), *map(str, words)]) for words in own]
    assert_as_brute_force(texts, 0.8, keep=keep)


class Distant(Runner):
    """As a cluster may: only what pickles gets through, and every task runs twice."""

    def map(self, task, items):
        for item in items:
            sent = pickle.dumps((task, item))
            for _ in range(2):
                function, argument = pickle.loads(sent)
                outcome = function(argument)
            yield pickle.loads(pickle.dumps(outcome))


def test_many_small_tasks_may_travel_and_run_twice(monkeypatch, tmp_path):
    monkeypatch.setattr(intake, "_TASK_SIZE", 2000)
    monkeypatch.setattr(candidates, "_RANGE_SHINGLES", 3000)
    monkeypatch.setattr(verify, "_TASK_SHINGLES", 2000)
    monkeypatch.setattr(verify, "_FIRST_WAVE", 2)
    monkeypatch.setattr(candidates, "_SKETCHES_A_TASK", 16)
    texts = families(4, 20, 200)
    assert_as_brute_force(texts, 0.6, protected=9, workers=Distant(), scratch=tmp_path)
    found = run(*texts, method="minhash", workers=Distant()).pair_positions()
    assert {(a, b) for a, b, _ in found} == set(brute_force(texts, 0.8))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", NAMES)
def test_every_method_reports_the_exact_similarity(method):
    words = Writer(5).words(1000)
    texts = [" ".join(words), Q, " ".join([*words, words[0]])]
    found = run(*texts, method=method)
    assert list(found.pairs()) == list(run(*texts).pairs()) != []
    assert any(method in line for line in found.not_checked)


def test_texts_shorter_than_an_ngram_are_duplicates_only_when_equal():
    assert run("yes", "no", "yes").kept.tolist() == [0, 1, 0]
    texts = ["", "!!!", "???", "👍", "👎", "C#", "C++", "!!!", ""]
    for measure in "jaccard", "containment":
        assert run(*texts, measure=measure).kept.tolist() == [0, 1, 2, 3, 4, 5, 6, 1, 8]


def test_unrelated_arabic_sentences_are_both_kept():
    one = "ذهب الولد إلى المدرسة في الصباح الباكر مع أصدقائه"
    other = "تشتهر المدينة القديمة بأسواقها الواسعة ومساجدها الجميلة وحدائقها"
    assert run(one, other, one).kept.tolist() == [0, 1, 0]


@pytest.mark.parametrize("place", [0, 10, 25, 48])
def test_fifty_chinese_characters_with_one_change_are_grouped(place):
    text = (
        "今天早上我们一起去公园散步，看见许多老人在湖边练习太极拳，"
        "孩子们则在草地上快乐地放着彩色的大风筝。"
    ).ljust(50, "。")
    assert len(text) == 50
    assert run(text, text[:place] + "猫" + text[place + 1 :]).dropped.sum() == 1


@pytest.mark.parametrize("threshold", [0.8, 1.0])
def test_a_dropped_row_names_the_one_kept(tmp_path, threshold):
    rows = (json.dumps({"id": number, "text": text}) for number, text in enumerate([P, P, Q], 1))
    (tmp_path / "rows.jsonl").write_text("\n".join(rows))
    result = dedup(tmp_path / "rows.jsonl", threshold=threshold, pairs=True)
    assert list(result.pairs()) == [("1", "2", 1.0)]
    assert (result.kept.tolist(), result.similarity[1]) == ([0, 0, 2], 1.0)


def test_a_chain_gives_the_same_result_in_any_order():
    texts = {"a": numbered(0, 104), "b": numbered(8, 112), "c": numbered(16, 120)}
    outcomes = set()
    for order in permutations(texts):
        result = dedup(Document(texts[name], name) for name in order)
        outcomes.add(frozenset(zip(order, (order[each] for each in result.kept), strict=True)))
    assert outcomes == {frozenset({("a", "a"), ("b", "c"), ("c", "c")})}


def test_no_hit_is_under_the_threshold_and_a_lower_one_loses_none():
    half = numbered(0, 34), numbered(10, 44)
    assert list(run(*half, threshold=0.5).pairs()) == [("0", "1", 0.5)]
    assert list(run(*half, threshold=0.6).pairs()) == []
    texts = families(6, 15, 150)
    assert set(run(*texts, threshold=0.55).pairs()) > set(run(*texts, threshold=0.65).pairs())


def test_keep_chooses_the_longest_or_the_first():
    assert run(P, P + " More.").kept.tolist() == [1, 1]
    assert run(P, P + " More.", keep="first").kept.tolist() == [0, 0]


def test_a_file_reached_twice_is_no_duplicate_of_itself(tmp_path):
    (tmp_path / "p.txt").write_text(P)
    assert not dedup([tmp_path, tmp_path / "p.txt"]).dropped.any()
    assert not dedup(tmp_path, tmp_path / "p.txt").dropped.any()
    (tmp_path / "q.txt").write_text(P)
    assert dedup([tmp_path, tmp_path / "p.txt"]).dropped.sum() == 1


def test_malformed_rows_are_named_and_kept(tmp_path):
    row = json.dumps({"text": P})
    (tmp_path / "rows.jsonl").write_text(f"{row}\n{{oops\n{{oops\n{row}\n")
    result = dedup(tmp_path / "rows.jsonl")
    assert result.kept.tolist() == [0, 1, 2, 0]
    assert result.problems[2].status is Status.UNREADABLE
    assert "line 3" in result.problems[2].reason


def test_references_that_cannot_be_read_do_not_leave_a_set_looking_clean(tmp_path):
    (tmp_path / "test.jsonl").write_text(json.dumps({"question": P}))
    with pytest.raises(DejatextError, match="--text-column"):
        dedup(Document(P), tmp_path / "test.jsonl")


def test_identical_documents_make_one_cluster_without_links():
    result = run(*["One sentence that every page of the site repeats."] * 20_000)
    assert [(keeper, len(dropped)) for keeper, dropped in result.clusters()] == [(0, 19_999)]
    assert (len(result.links), result.count_pairs()) == (0, 20_000 * 19_999 // 2)


@pytest.mark.parametrize(
    "option",
    [{"threshold": 80}, {"threshold": 0}, {"ngram": 0}, {"method": "x"}, {"keep": "last"}],
)
def test_a_bad_option_is_named(option):
    with pytest.raises(DejatextError, match=f"--{next(iter(option))}"):
        run(P, **option)


def test_a_missing_scratch_folder_is_named(tmp_path):
    with pytest.raises(DejatextError, match="nowhere"):
        run(P, scratch=tmp_path / "nowhere")
