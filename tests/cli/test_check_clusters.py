import csv
import json
from pathlib import Path

import pytest
from prose import Writer
from typer.testing import CliRunner

from dejatext.cli import app

SENTENCE = "The schooner Margaret foundered off Lundy with all hands on Tuesday night."


@pytest.fixture(autouse=True)
def among_papers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        {"id": "a", "date": "1851", "printed": "1801", "series": "=1+1", "text": SENTENCE},
        {"id": "b", "date": "1850", "printed": "3/4/1802", "series": "Écho", "text": SENTENCE},
        {"id": "c", "date": "1852", "printed": "1800", "series": "Times", "text": SENTENCE},
    ]
    writer = Writer(1)
    lines = (json.dumps(row | {"text": writer.around(SENTENCE)}) for row in rows)
    Path("papers.jsonl").write_text("\n".join(lines))


def check(line):
    return CliRunner().invoke(app, ["check", *line.split(), "--words-only"])


def witnesses(done):
    [cluster] = map(json.loads, done.stdout.splitlines())
    return [each["document"] for each in cluster["witnesses"]]


def test_a_short_sentence_gives_a_cluster():
    done = check("papers.jsonl --min-words 12 --clusters -")
    assert witnesses(done) == ["b", "a", "c"]
    assert "Wrote 1 cluster to" in done.stderr
    assert not Path("dejatext-report.html").exists()


def test_without_a_cluster_the_threshold_that_hid_it_is_named():
    done = check("papers.jsonl --min-words 40 --clusters -")
    assert (done.exit_code, done.stdout) == (0, "")
    assert "--min-words 40" in done.stderr


def test_another_date_field_and_a_date_with_two_readings():
    done = check("papers.jsonl --min-words 12 --clusters - --date-field printed")
    assert witnesses(done) == ["c", "a", "b"]
    assert "3/4/1802" in done.stderr


def test_the_csv_holds_no_formula():
    assert check("papers.jsonl --min-words 12 --clusters out.CSV").exit_code == 0
    with Path("out.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["metadata.series"] for row in rows] == ["Écho", "'=1+1", "Times"]
    assert {row["text"] for row in rows} == {SENTENCE}


def test_where_narrows_the_sources():
    Path("new.txt").write_text(SENTENCE)
    done = check("new.txt --against papers.jsonl --min-words 12 --clusters - --where date>1850")
    assert witnesses(done) == ["a", "c", "new.txt"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--clusters out.xlsx", ".csv or .jsonl"),
        ("--clusters papers.jsonl", "is an input"),
        ("--clusters - --json -", "Only one output"),
        ("--date-field printed", "Add --clusters"),
        ("--where date>1850", "Add --against"),
        ("--against papers.jsonl --where date", "no condition"),
    ],
)
def test_refusals(options, said):
    done = check(f"papers.jsonl {options}")
    assert done.exit_code == 2
    assert said in done.stderr
