import gzip
import json
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from dejatext import DejatextError, Segmenter, Titles
from dejatext.cli import app
from dejatext.phrases.build import import_phrases
from dejatext.phrases.segmentation.classifier import best_chain
from dejatext.phrases.segmentation.methods import Method
from dejatext.phrases.store import PhraseStore
from dejatext.readers import listings

COUNTS = {
    "of the": 2_800_000_000,
    "new york": 160_000_000,
    "york times": 17_000_000,
    "new york times": 1_000_000,
    "times square": 1_300_000,
    "york hotels": 900_000,
    "hotels near": 3_000_000,
    "near times": 30_000,
    "square dance": 200_000,
    "dance dance": 200_000,
    "dance dance dance": 20_000,
    "café crème": 40_000,
    "東 京 大 学": 5_000,
}
TITLES = ["New_York", "New_York_Times", "Times_Square_(Manhattan)", "Of_the", "Hotels_near_times"]
QUERY = "new york hotels near times square"
WORDS = ["new", "York", "times", "square", "dance", "hotels", "near", "zzz"]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("segment")
    (folder / "counts.txt").write_text("".join(f"{p}\t{n}\n" for p, n in COUNTS.items()), "utf-8")
    import_phrases(folder / "web", folder / "counts.txt", workers=1)
    return PhraseStore.open(folder / "web")


def cut(store, method, query, tags=None):
    found = Segmenter(store, Titles(TITLES), method).segment([query], tags and [tags.split()])
    return str(found[0])


def run(*arguments, input=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=input)


@pytest.mark.parametrize(
    ("method", "query", "tags", "expected"),
    [
        ("default", QUERY, None, "new york|hotels|near|times square"),
        ("lm", "new york near times square", None, "new york|near|times square"),
        ("pmi", "new york near times square", None, "new york|near|times square"),
        ("naive", "new york times", None, "new york|times"),
        ("wiki", "new york times", None, "new york times"),
        ("wiki", QUERY, None, "new york|hotels near|times square"),
        ("wt", QUERY, None, "new york|hotels|near|times square"),  # a title needs a count
        ("wt", "end of the day", None, "end|of|the|day"),
        ("wt-snp", "square dance hotels near", "NN NN NNS IN", "square dance|hotels|near"),
        ("wt-snp", "square dance", "NN VB", "square|dance"),
        ("hyb-a", "square dance hotels", "NN NN NNS", "square dance|hotels"),
        ("hyb-a", "square dance near new york", None, "square|dance|near|new york"),
        ("hyb-b", "new york hotels", "JJ NP NNS", "new|york|hotels"),
        ("hyb-b", "new york hotels near", "JJ NP NNS IN", "new york|hotels|near"),
        ("hyb-b", "new york mayor's car", "JJ NP NN POS NN", "new york|mayor's|car"),
        ("hyb-i", "new york hotels", "JJ NP NNS", "new|york|hotels"),
        ("hyb-i", "new york hotels near", "JJ NP NNS IN", "new york|hotels near"),
        ("naive", "東京 大学 map", None, "東京 大学|map"),
        ("naive", "NEW  York? Café Crème", None, "NEW York?|Café Crème"),
        ("naive", 'new|york "zzz new" york, times', None, 'new|york|"zzz new"|york,|times'),
    ],
)
def test_a_method_follows_its_definition(store, method, query, tags, expected):
    assert cut(store, method, query, tags) == expected


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7))
def test_naive_is_the_best_of_all_segmentations(store, words):
    def candidates():
        for gaps in product((False, True), repeat=len(words) - 1):  # longest leftmost first
            ends = [0, *(at for at, gap in enumerate((*gaps, True), 1) if gap)]
            parts = [words[a:b] for a, b in pairwise(ends)]
            scores = [
                len(p) ** len(p) * COUNTS.get(" ".join(p).lower(), 0) for p in parts if len(p) > 1
            ]
            if all(scores):
                yield sum(scores), "|".join(map(" ".join, parts))

    assert cut(store, "naive", " ".join(words)) == max(candidates(), key=lambda each: each[0])[1]


@pytest.mark.parametrize("gaps", range(7))
def test_the_best_chain_is_the_best_of_all(gaps):
    scores = np.random.default_rng(gaps).normal(size=(gaps, 4)).tolist()

    def total(chain):
        steps = zip(scores, pairwise((True, *chain)), strict=True)
        return sum(row[2 * before + here] for row, (before, here) in steps)

    assert tuple(best_chain(scores)) == max(product((False, True), repeat=gaps), key=total)


@pytest.mark.parametrize("method", Method)
def test_a_query_keeps_its_words_and_ignores_its_neighbours(store, method):
    random = np.random.default_rng(1)
    odd = [*WORDS, "\u200b", "?", "東京", "İ"]
    queries = [" ".join(random.choice(odd, random.integers(9))) for _ in range(20)]
    segmenter = Segmenter(store, Titles(TITLES), method)
    together = segmenter.segment(queries)
    assert together == [segmenter.segment([query])[0] for query in queries]
    assert [" ".join(each.segments) for each in together] == queries


def test_a_very_long_query_is_segmented_throughout(store):
    assert cut(store, "default", f"{QUERY} " * 2000).count("times square") == 2000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_command_keeps_lines_and_spelling(store, tmp_path, encoding):
    queries = "New York café crème\r\n\r\nhôtels près de la gare\r\n"
    (tmp_path / "q.txt").write_bytes(queries.encode(encoding))
    result = run("segment", tmp_path / "q.txt", "--index", store.path, "--method", "naive")
    assert result.stdout == "New York|café crème\n\nhôtels|près|de|la|gare\n"


def test_wikipedias_list_ids_tags_and_quotes(store, tmp_path, monkeypatch):
    monkeypatch.setattr(listings, "_BLOCK", 7)
    (tmp_path / "titles.gz").write_bytes(gzip.compress("\n".join(["page_title", *TITLES]).encode()))
    (tmp_path / "tags").write_text("2\t['NN', 'NN', 'NN']\n1\t['NN', 'VB', 'NP', 'NP']\n")
    options = "--index", store.path, "--titles", tmp_path / "titles.gz", "--tags", tmp_path / "tags"
    queries = "1\tsquare dance times square\n2\tsquare dance zzz"
    result = run("segment", "-", *options, "--method", "hyb-a", "--quotes", input=queries)
    assert result.stdout == '1\tsquare dance "times square"\n2\t"square dance" zzz\n'


def test_bad_input_is_named(store, tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"New York\n" * 999)[:-9])
    for options, said in [
        (["--method", "wt"], "--titles"),
        (["--method", "best"], "hyb-a"),
        (["--titles", tmp_path / "cut.gz"], "cut.gz"),
        (["--titles", tmp_path / "absent"], "absent"),
    ]:
        result = run("segment", "-", "--index", store.path, *options, input=QUERY)
        assert (result.exit_code, result.stdout) == (2, "")
        assert said in result.stderr
        assert "Unexpected" not in result.stderr
    with pytest.raises(DejatextError, match="2 words but 1 tags"):
        cut(store, "hyb-a", "new york", "NN")


VOTES = """\
1\t[(6, 'a b|c'), (2, 'a|b|c'), (2, 'a b c')]
2\t[(4, 'd|e f'), (4, 'd e|f'), (2, 'd|e|f')]
3\t[(10, "g's h|i")]
"""


def test_scores_match_a_worked_example(tmp_path):
    (tmp_path / "votes").write_text(VOTES)
    result = run(
        "segment-score", tmp_path / "votes", "-", "--json", "-", input="G's h i\na|b|c\nd e|f"
    )
    scores = json.loads(result.stdout)["runs"][0]["selectors"]
    assert {name: each["query"] for name, each in scores.items()} == pytest.approx(
        {
            "most-voted": 1 / 3,
            "best-fit": 2 / 3,
            "top-3-best-fit": 2 / 3,
            "weighted-best-fit": (2 / 6 + 1) / 3,
            "weighted-unless-majority": 1 / 3,
            "break-fusion": 0,
            "unanimity": 0,
        }
    )
    assert scores["most-voted"] == pytest.approx(
        {
            "queries": 3,
            "query": 1 / 3,
            "segment_precision": 4 / 9,
            "segment_recall": 1 / 2,
            "segment_f": 8 / 17,
            "breaks": 2 / 3,
        }
    )
    assert scores["unanimity"]["queries"] == 1


@pytest.mark.parametrize(
    ("votes", "answers", "said"),
    [
        (VOTES, "a b c\n", "lacks 2 of the 3"),
        (VOTES, "a b c\nx y\n", "line 2"),
        (VOTES + "4\t[(1, 'x y'), (1, 'x z')]", "a b c\n", "line 4"),
        ("[(1, 'a", "a\n", "line 1"),
    ],
)
def test_scoring_refuses_files_that_do_not_fit(tmp_path, votes, answers, said):
    (tmp_path / "votes").write_text(votes)
    result = run("segment-score", tmp_path / "votes", "-", input=answers)
    assert result.exit_code == 2
    assert said in result.stderr


def test_titles_are_found_however_they_are_written():
    listed = ["Paris,_Texas", '"Weird_Al"', "0\tSão_Paulo", "4\tHelp_desk", "John_3:16\t7", "Solo"]
    asked = ["paris texas", "weird al", "são paulo", "help desk", "john 3:16", "solo"]
    assert Titles(listed).find(asked).tolist() == [True, True, True, False, True, False]
