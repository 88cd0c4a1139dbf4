import csv
import json
from itertools import combinations
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dejatext import Index
from dejatext.cli import app

WORDS = [f"word{number}" for number in range(200)]
P, Q = " ".join(WORDS[:49]), " ".join(WORDS[100:149])
LONGER = " ".join(WORDS[:54])  # It has the 45 five-grams of P, and 5 more.


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, rows):
    lines = [json.dumps({"id": id_, "text": text}) + "\n" for id_, text in rows]
    Path(name).write_text("".join(lines))
    return lines


def dedup(line, status=0):
    done = CliRunner().invoke(app, ["dedup", *line.split()])
    assert done.exit_code == status, done.output
    return done


def table(name):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def test_every_output_tells_the_same():
    lines = save("a.jsonl", [("p", P), ("long", LONGER), ("q", Q)])
    done = dedup("a.jsonl -o b.jsonl --pairs p.csv --clusters c.csv --dropped d.csv --json -")
    assert Path("p.csv").read_bytes() == b"a,b,similarity\np,long,0.9\n"
    assert table("d.csv") == [["p", "long", "0.9", "1", "2"]]
    assert table("c.csv") == [["1", "long", "kept", "1.0", "2"], ["1", "p", "dropped", "0.9", "1"]]
    assert Path("b.jsonl").read_text() == "".join(lines[1:])
    assert Path("a.jsonl").read_text() == "".join(lines)
    found = json.loads(done.stdout)
    assert (found["documents"], found["kept"], found["dropped"]) == (3, 2, 1)
    assert found["clusters"][0]["dropped"] == [{"name": "p", "position": 1, "similarity": 0.9}]
    dedup("a.jsonl --pairs p.jsonl --clusters c.jsonl")
    assert json.loads(Path("p.jsonl").read_text()) == {"a": "p", "b": "long", "similarity": 0.9}
    assert [json.loads(Path("c.jsonl").read_text())] == found["clusters"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--cuts c.csv", "--cuts needs --passages"),
        ("--against-only", "--against-only needs --against"),
        ("--against-column q", "--against-column needs --against"),
        ("--passages 5 --pairs p.csv", "--pairs does not go with --passages"),
        ("--against b --against-only --ngram 5", "--ngram does not go with --against-only"),
    ],
)
def test_an_option_that_would_have_no_effect_is_refused(options, said):
    assert said in dedup(f"a.jsonl {options}", status=2).output


def test_with_no_output_it_shows_the_clusters_and_writes_nothing():
    save("a.jsonl", [("first\x1b[2J", P), ("second", LONGER), ("q", Q)])
    done = dedup("a.jsonl --keep first")
    assert "3 documents: 2 to keep, 1 to drop, in 1 cluster." in done.stdout
    assert "keep        first\\x1b[2J\n  drop  0.90  second" in done.stdout
    assert [file.name for file in Path().iterdir()] == ["a.jsonl"]


def test_one_set_is_cleaned_of_what_another_contains():
    lines = save("train.jsonl", [("q", Q), ("all", " ".join(WORDS[:99]))])
    save("test.jsonl", [("p", P), ("again", P)])
    assert "0 to drop" in dedup("train.jsonl --against test.jsonl").stdout
    dedup("train.jsonl --against test.jsonl --measure containment -o clean.jsonl")
    assert Path("clean.jsonl").read_text() == lines[0]


def test_malformed_rows_are_reported_and_stay_whatever_the_ids():
    lines = save("a.jsonl", [("x", P), ("x", Q), (None, P), ("x", P), (None, "yes")])
    lines.insert(1, '{"id": "x", "text": \n')
    Path("a.jsonl").write_text("".join(lines))
    done = dedup("a.jsonl --keep first -o b.jsonl --dropped d.csv --json r.json")
    assert Path("b.jsonl").read_text() == "".join(lines[:3] + lines[5:])
    assert "a.jsonl, line 2," in done.stdout
    assert "share a name" in done.stdout
    assert table("d.csv") == [["a.jsonl:4", "x", "1.0", "4", "1"], ["x", "x", "1.0", "5", "1"]]
    assert [each["position"] for each in json.loads(Path("r.json").read_text())["problems"]] == [2]


def test_rows_that_end_before_their_text_are_not_taken_for_equal():
    Path("a.csv").write_text("id,text\n1,yes\nstray\nanother\n2,yes\n")
    done = dedup("a.csv -o b.csv")
    assert Path("b.csv").read_text() == "id,text\n1,yes\nstray\nanother\n"
    assert "a.csv, line 4, ends before its text" in done.stdout


def test_unreadable_files_are_kept_and_listed():
    Path("in").mkdir()
    for name, text in {"a.txt": P, "b.txt": P, "c.pdf": "%PDF-1.4", "d.pdf": "%PDF-1.4"}.items():
        Path("in", name).write_text(text)
    dedup("in --pairs in/pairs.csv")
    done = dedup("in --keep first --pairs in/pairs.csv -o out")
    assert sorted(file.name for file in Path("out").iterdir()) == ["a.txt", "c.pdf", "d.pdf"]
    assert "2 documents not compared" in done.stdout
    assert "in/d.pdf" in done.stdout


def test_names_stay_text_and_can_be_restored():
    names = ["=1+1", "'=1+1", "-5", "@x", 'a,"b"\nc', "a;=1", "007", "é"]
    save("a.jsonl", [(name, P) for name in names])
    dedup("a.jsonl --pairs p.csv")
    pairs = [(a, b) for a, b, _ in table("p.csv")]
    assert {(a.removeprefix("'"), b.removeprefix("'")) for a, b in pairs} == {
        *combinations(names, 2)
    }
    assert {"'=1+1", "'@x", "-5"} <= {a for a, _ in pairs}
    assert '"a;=1"' in Path("p.csv").read_text("utf-8")


def test_a_host_of_equal_texts_is_listed_by_way_of_its_first():
    save("a.jsonl", [*((n, P) for n in range(2000)), ("long", LONGER), *((n, Q) for n in "xyz")])
    save("b.jsonl", [("t", P), ("u", P)])
    done = dedup("a.jsonl --against b.jsonl --pairs p.csv")
    expected = [("0", str(other)) for other in (*range(1, 2000), "long", "t", "u")]
    expected += [("long", "t"), *combinations("xyz", 2)]
    assert sorted((a, b) for a, b, _ in table("p.csv")) == sorted(expected)
    assert "by way of its first" in done.stderr


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--pairs a.jsonl", "is an input"),
        ("--against t.jsonl -o t.jsonl", "the input"),
        ("-o b.jsonl --dropped b.jsonl", "Write it elsewhere"),
        ("-o -", "standard output"),
        ("--pairs p.parquet", ".csv or .jsonl"),
        ("--threshold 80", "--threshold"),
        ("--text-column body -o b.jsonl", 'no column "body"'),
        ("--against bad.jsonl -o b.jsonl", "bad.jsonl"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(options, reason):
    save("a.jsonl", [("a", P), ("b", P)])
    save("t.jsonl", [("t", P)])
    Path("bad.jsonl").write_text('{"content": "other column"}')
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert reason in dedup(f"a.jsonl {options}", status=2).stderr
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_a_run_that_would_compare_with_nothing_is_refused():
    save("a.jsonl", [("p", P)])
    Index("library").add("a.jsonl", words_only=True)
    assert "library is a library" in dedup("a.jsonl --against library", status=2).output
    Path("held").mkdir()
    Path("held/empty.txt").touch()
    Path("held/bad.pdf").write_bytes(b"%PDF-")
    assert "Nothing to compare" in dedup("a.jsonl --against held", status=2).output


def test_a_second_column_is_not_passed_over():
    line = "a.jsonl --text-column question --text-column=text"
    assert "more than once" in dedup(line, status=2).output
