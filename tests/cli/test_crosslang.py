import csv
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from bilingual import TRANSLATIONS, aligned_rows, write_rows
from typer.testing import CliRunner

from dejatext.cli import app
from dejatext.evaluate.experiments import split_rows


def run(line):
    return CliRunner().invoke(app, ["crosslang", *shlex.split(line)])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = aligned_rows(60, ("de", "en", "fr")) + aligned_rows(60, seed=1)
    write_rows(Path("rows.jsonl"), [{"text": row} for row in rows])
    unseen = aligned_rows(15, seed=2)
    for language in "de", "en":
        named = [{"id": f"n{n}", "text": row[language]} for n, row in enumerate(unseen)]
        write_rows(Path(f"{language}.jsonl"), named)


@pytest.mark.parametrize("command", ["", "train", "rank", "experiments"])
def test_help_has_examples(command):
    assert "Examples:\n    dejatext crosslang" in run(f"{command} --help").stdout


@pytest.mark.parametrize("model", ["cl-esa", "cl-asa"])
def test_train_then_rank(model):
    assert run(f"train rows.jsonl --model {model} --languages de,en -o m").exit_code == 0
    done = run("rank de.jsonl --against en.jsonl --model m --top 2 --json -")
    queries = json.loads(done.stdout)["queries"]
    assert [query["ranking"][0]["name"] for query in queries] == [f"n{n}" for n in range(15)]
    assert {len(query["ranking"]) for query in queries} == {2}
    assert "5 more" in done.stderr


def test_a_library_ranks_as_its_files_do():
    assert CliRunner().invoke(app, "index add lib en.jsonl --words-only").exit_code == 0
    plain, stored = (
        json.loads(run(f"rank de.jsonl --against {each} --model cl-c3g --top 1 --json -").stdout)
        for each in ("en.jsonl", "lib")
    )
    assert stored["queries"] == plain["queries"]


def test_unread_files_are_listed_and_no_file_is_its_own_candidate():
    Path("all").mkdir()
    Path("all/empty.txt").touch()
    for number, row in enumerate(TRANSLATIONS):
        for language in "de", "en":
            Path(f"all/{number}-{language}.txt").write_text(row[language], "utf-8")
    done = run("rank all/1-de.txt all/empty.txt --against all --json out.json")
    query, empty = json.loads(Path("out.json").read_text())["queries"]
    assert (query["ranking"][0]["name"], len(query["ranking"])) == ("all/1-en.txt", 5)
    assert (empty["status"], empty["ranking"]) == ("empty", [])
    assert "all/1-en.txt" in done.stdout
    assert done.stdout.count("all/empty.txt is empty") == 1


def test_without_the_embedding_it_ranks_by_spelling_and_says_so():
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": "none", "DEJATEXT_CACHE": "none"}
    command = shlex.split("-m dejatext crosslang rank de.jsonl --against en.jsonl --json -")
    done = subprocess.run([sys.executable, *command], env=os.environ | offline, capture_output=True)
    result = json.loads(done.stdout)
    assert result["model"] == "cl-c3g"
    assert "could not be downloaded" in result["not_checked"][0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train rows.jsonl --model cl-c3g -o m", "Only cl-esa and cl-asa"),
        ("train rows.jsonl --model cl-asa --languages de,xx -o m", "de, en, fr"),
        ("train rows.jsonl --model cl-asa --languages de -o m", "two or more"),
        ("train rows.jsonl --model cl-esa -o rows.jsonl", "is an input"),
        ("train de.jsonl --model cl-esa -o m", "de.jsonl, line 1,"),
        ("train gone.jsonl --model cl-esa -o m", "gone.jsonl"),
        ("rank de.jsonl --against en.jsonl --model cl-esa", "has to be trained"),
        ("rank de.jsonl --against en.jsonl --model cl-c0g", "an n from 1"),
        ("rank de.jsonl --against en.jsonl --model rows.jsonl", "is not a cross-language model"),
        ("rank de.jsonl --against en.jsonl --language xx", 'lacks the language "xx"'),
        ("rank de.jsonl --against en.jsonl --top 0", "--top"),
        ("rank de.jsonl --against rows.jsonl --model cl-c3g", "No candidate could be read"),
        ("experiments rows.jsonl --pivot xx -o m", "--pivot"),
        ("experiments rows.jsonl --models best -o m", "--models"),
        ("experiments rows.jsonl -o de.jsonl", "not a folder"),
    ],
)
def test_a_mistake_is_one_line(line, message):
    done = run(line)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr.splitlines()[-1]
    assert not Path("m").exists()


def test_experiments_write_six_tables_and_plots():
    assert run("experiments rows.jsonl --lines 2 -o out").exit_code == 0
    # Its own outputs are no obstacle, so a second run gets as far as the input.
    assert "missing.jsonl" in run("experiments missing.jsonl -o out").stderr
    tables = {
        path.stem: list(csv.DictReader(path.read_text().splitlines()))
        for path in Path("out").glob("*.csv")
    }
    page = Path("out/index.html").read_text("utf-8")
    assert len(tables) == 6
    for name in tables:
        assert f'src="{name}.png"' in page
        assert Path(f"out/{name}.png").read_bytes().startswith(b"\x89PNG")
    recall = {(row["pair"], row["model"]): float(row["recall@1"]) for row in tables["ranking"]}
    assert len(recall) == 8
    assert recall["de-en", "cl-asa"] > 0.9 > 0.3 > recall["de-en", "cl-c3g"]
    growing = [float(row["recall@1"]) for row in tables["dimensions"] if row["pair"] == "de-en"]
    assert growing[0] < growing[-1]
    assert int(tables["languages"][0]["rows"]) == 80 > int(tables["languages"][1]["rows"])


def test_no_text_is_in_both_training_and_test():
    rows = aligned_rows(30)
    training, test = split_rows(rows + [{"en": row["en"], "fr": row["de"]} for row in rows], 0)
    assert (len(training), len(test)) == (20, 10)
    assert not {row["en"] for row in training} & {row["en"] for row in test}
