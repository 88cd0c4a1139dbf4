"""An output replaces only an earlier one of its kind, and shows a weaker check for what it is."""

import csv
import json
import os
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dejatext.cli import app

EXAMPLES = Path(__file__).parents[2] / "examples"
CHECK = "check essays --words-only --workers 1"
DEDUP = "dedup articles.jsonl --workers 1"


@pytest.fixture(autouse=True)
def among_examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(line):
    return CliRunner().invoke(app, line.split())


def rows(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("command", "outputs"),
    [
        (f"{CHECK} --anonymise", "-o a.html --json b --csv c --key d --clusters e.jsonl"),
        ("style essays/ada-honest.txt", "-o a.html --json b"),
        (DEDUP, "-o a.jsonl --json b --pairs c.csv --clusters d.csv --dropped e.csv"),
        (DEDUP, "-o a.jsonl.gz --pairs c.jsonl --clusters d.jsonl --dropped e.jsonl"),
        ("comments cloud comments.csv", "-o a.html -o b.svg --json c"),
    ],
)
def test_only_an_earlier_output_is_replaced(command, outputs):
    line, essay = f"{command} {outputs}", '{"text": "My only copy."}\n'
    for file in map(Path, outputs.split()[1::2]):
        file.write_text(essay)
        done = run(line)
        assert (done.exit_code, file.read_text()) == (2, essay)
        assert len(done.stderr.splitlines()) == 1 and "not overwritten" in done.stderr
        file.write_text("")
    assert [run(line).exit_code for _ in range(2)] == [0, 0]


def test_an_output_of_another_kind_is_kept():
    assert run(f"{CHECK} --anonymise --key key.csv --json all.json").exit_code == 0
    Path("notes.json").write_text('{"generator": "dejatext", "format": "review"}')
    for line in f"{CHECK} --csv key.csv", f"{DEDUP} --json all.json", f"{CHECK} --json notes.json":
        assert "not overwritten" in run(line).stderr


def test_other_names_for_one_file_are_seen_through():
    assert run(f"{CHECK} --csv table.csv").exit_code == 0
    os.link("table.csv", "linked.csv")
    assert "is an input" in run(f"{CHECK} --against table.csv --csv linked.csv").stderr
    assert "Two outputs" in run(f"{CHECK} --json linked.csv --csv table.csv").stderr
    assert "Two outputs" in run(f"{CHECK} --json New --csv new").stderr


def test_detections_replace_no_other_xml():
    Path("pan").mkdir()
    Path("pan/ada-honest.xml").write_text("<TEI/>")
    assert run(f"{CHECK} --pan pan").exit_code == 2
    assert [each.read_text() for each in Path("pan").iterdir()] == ["<TEI/>"]


def test_a_cleaned_copy_is_told_from_a_sample():
    assert run(f"{DEDUP} -o clean.jsonl").exit_code == 0
    shutil.copy("clean.jsonl", "elsewhere.jsonl")
    assert run(f"{DEDUP} -o elsewhere.jsonl").exit_code == 0
    assert run("dedup newspapers.jsonl --workers 1 -o clean.jsonl").exit_code == 0
    sample = Path("articles.jsonl").read_bytes().splitlines(keepends=True)[0]
    Path("elsewhere.jsonl").write_bytes(sample)
    assert run(f"{DEDUP} -o elsewhere.jsonl").exit_code == 2
    assert Path("elsewhere.jsonl").read_bytes() == sample


def test_a_key_keeps_the_class_before():
    keys = []
    for folder in "essays", "sources", "sources":
        assert run(f"check {folder} --words-only --anonymise --key key.csv").exit_code == 0
        keys.append(rows("key.csv"))
    first, both, again = keys
    assert all(row in both for row in first) and len(both) > len(first) and both == again


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="Pipes have no path here.")
def test_a_pipe_that_is_read_takes_an_output():
    reader, writer = os.pipe()
    assert run(f"{CHECK} --csv /dev/fd/{writer} --json {os.devnull}").exit_code == 0
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        assert b"ada-honest" in pipe.read()


def test_a_missing_model_shows_in_every_output_and_the_exit_status():
    Path("no-model").mkdir()
    line = "check essays --workers 1 --model ./no-model --csv r.csv"
    done = run(f"{line} -o r.html --json r.json --pan pan --clusters c.csv --fail-above 1")
    assert done.exit_code == 2 and "--words-only" in done.stderr.splitlines()[-1]
    for name in "r.html", "r.json", "pan/ada-honest.xml", "c.csv":
        assert "Meaning was not checked" in Path(name).read_text("utf-8")
    assert all("Meaning was not checked" in row["not_checked"] for row in rows("r.csv"))
    assert json.loads(Path("r.json").read_bytes())["caveats"][0]["code"] == "no-model"
    assert run(line).exit_code == run(f"{CHECK} --fail-above 1").exit_code == 0


def test_an_unread_source_shows_in_the_table():
    Path("broken.docx").write_bytes(b"PK\x03\x04" + bytes(50))
    done = run(f"{CHECK} --against broken.docx --csv r.csv --fail-above 1")
    assert done.exit_code == 0 and "1 source could not be read" in done.stderr
    assert all("1 source could not be read" in row["not_checked"] for row in rows("r.csv"))
    assert "thoroughly reworded" in done.stdout and "Only the texts named" in done.stdout
