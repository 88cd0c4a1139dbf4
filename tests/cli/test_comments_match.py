import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from typer.testing import CliRunner

from dejatext.cli import app
from dejatext.comments.similarity import contest

TOPICS = ["owl feathers", "volcano lava", "violin bow", "chess gambit", "glacier ice", "tulip bulb"]


def run(line):
    return CliRunner().invoke(app, ["comments", *shlex.split(line)], catch_exceptions=False)


def report(line):
    return json.loads(run(f"{line} --json -").stdout)


def table(name, rows):
    Path(name).write_text("item,text\n" + "".join(f"{item},{text}\n" for item, text in rows))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, frames in ("a.csv", ("I love the {}", "Nice")), ("b.csv", ("On the {}", "Dull")):
        table(name, [(n, frame.format(t)) for n, t in enumerate(TOPICS) for frame in frames])


@pytest.mark.parametrize("model", ["tf-idf", "esa"])
def test_the_item_on_the_same_subject_is_first_with_its_terms(model):
    queries = report(f"match a.csv --against b.csv --model {model} --top 2")["queries"]
    assert [query["ranking"][0]["name"] for query in queries] == list("012345")
    assert set(queries[0]["ranking"][0]["terms"][:2]) == {"owl", "feathers"}
    assert max(len(query["ranking"]) for query in queries) <= 2


def test_names_are_no_evidence():
    table("b.csv", [("0", "volcano"), ("1", "owl")])
    result = report("match a.csv --against b.csv")
    assert [query["ranking"][0]["name"] for query in result["queries"][:2]] == ["1", "0"]
    assert result["not_checked"] == ["Nothing in common with any candidate: 2, 3, 4 and 1 more."]


def test_an_item_is_not_its_own_candidate():
    for query in report("match a.csv --against a.csv")["queries"]:
        assert {each["name"] for each in query["ranking"]} == set("012345") - {query["name"]}


def test_spam_counts_once_and_skipped_comments_are_told():
    table("c.csv", [("x", "owl feathers"), ("x", "[deleted]"), *[("x", "lava")] * 50])
    result = report("match c.csv --against b.csv")
    assert result["queries"][0]["ranking"][0]["name"] == "0"
    assert result["not_checked"] == ["Skipped comments of the queries: 1 deleted."]


def test_comments_without_words_match_nothing():
    Path("c.jsonl").write_text(json.dumps({"text": "😍"}))
    assert report("match c.jsonl --against b.csv")["queries"][0]["ranking"] == []
    Path("c.jsonl").write_text(json.dumps({"text": "😍 owl"}))
    assert report("match c.jsonl --against b.csv")["queries"][0]["ranking"][0]["name"] == "0"


def test_comments_are_ranked_by_the_items_text():
    comments = [{"id": "spam", "text": "Visit the shop"}, {"id": "apt", "text": "Silent wings!"}]
    video = {"id": "v", "title": "Owls", "description": "The silent wings", "comments": comments}
    Path("v.info.json").write_text(json.dumps(video))
    best = report("relevance v.info.json")["queries"][0]["ranking"][0]
    assert (best["name"], set(best["terms"])) == ("apt", {"silent", "wings", "silent wings"})
    Path("1.txt").write_text("How a volcano erupts.")
    result = report("relevance a.csv --text 1.txt")
    assert result["queries"][0]["ranking"][0]["text"] == "I love the volcano lava"
    assert "lack of a text" in result["not_checked"][0]


def test_the_experiment_writes_a_table_and_a_plot():
    run("experiment a.csv --against b.csv --models tf-idf -o out")
    _, few, every = Path("out/accuracy.csv").read_text().split()
    assert (float(few.split(",")[2]) < 1, every) == (True, '"tf-idf",2,1.0')
    assert Path("out/accuracy.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("match a.csv --against b.csv --model lsa", "tf-idf, esa, embedding"),
        ("match a.csv --against b.csv --top 0", "--top"),
        ("match a.csv --against b.csv --concepts b.csv", "only for --model esa"),
        ("relevance a.csv", "--text"),
    ],
)
def test_refusals_name_the_remedy(line, message):
    result = run(line)
    assert result.exit_code == 2
    assert message in result.stderr


@given(arrays(np.float32, (3, 4), elements=st.integers(1, 8).map(lambda n: n / 8)))
def test_only_a_closer_query_lowers_a_score(plain):
    scores = np.array([row for row, _ in contest(plain.__getitem__, [-1] * 3, 4)])
    assert (scores <= plain + 1e-6).all()
    closest = plain == plain.max(axis=0)
    assert scores[closest] == pytest.approx(plain[closest])


def test_the_experiment_takes_concepts_for_too_few_items():
    table("two.csv", enumerate(TOPICS[:2]))
    line = "experiment two.csv --against two.csv -o out"
    assert "--concepts" in run(line).output
    assert run(f"{line} --concepts a.csv").exit_code == 0
