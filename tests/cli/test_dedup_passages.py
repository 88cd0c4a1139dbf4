"""`dedup --passages`, as it is typed."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dejatext.cli import app

ROWS = [
    '{"id": "a", "text": "We use cookies here."}',
    '{"id": "b", "text": "News. We use cookies here."}',
    "not JSON",
    '{"id": "c", "text": "We use cookies here."}',
]


@pytest.fixture(autouse=True)
def crawl(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_text("\n".join(ROWS))


def dedup(*arguments):
    return CliRunner().invoke(app, ["dedup", "in.jsonl", "--passages", "3", *arguments])


def test_it_writes_the_copy_and_the_cuts_and_may_do_so_again():
    for _ in range(2):
        done = dedup("-o", "out.jsonl", "--cuts", "cuts.jsonl", "--json", "all.json")
        assert done.exit_code == 0, done.output
    assert "2 cuts in 2, leaving 1 without a word" in done.output
    assert "in.jsonl, line 3" in done.output
    left = [ROWS[0], '{"id": "b", "text": "News. "}', ROWS[2], '{"id": "c", "text": ""}']
    assert Path("out.jsonl").read_text().splitlines() == left
    cuts = list(map(json.loads, Path("cuts.jsonl").read_text().splitlines()))
    assert list(cuts[0].values()) == ["b", 6, 26, "a", 0, 20, 2, 1]
    whole = json.loads(Path("all.json").read_text())
    assert (whole["cuts"], whole["emptied"], len(whole["problems"])) == (cuts, 1, 1)


def test_without_an_output_it_only_reports():
    Path("known.txt").write_text("We use cookies")
    assert "cut a [0:14], which repeats known.txt [0:14]" in dedup("--against", "known.txt").output
    assert {path.name for path in Path().iterdir()} == {"in.jsonl", "known.txt"}


@pytest.mark.parametrize("option", ["-o", "--cuts", "--json"])
@pytest.mark.parametrize("target", ["in.jsonl", "mine.jsonl"])
def test_no_other_file_is_overwritten(option, target):
    Path("mine.jsonl").write_text(ROWS[0])
    before = Path(target).read_text()
    assert dedup(option, target).exit_code == 2
    assert Path(target).read_text() == before


def test_the_other_side_may_have_its_own_column():
    Path("test.jsonl").write_text('{"id": "q", "question": "We use cookies here."}')
    done = dedup("--against", "test.jsonl", "--against-column", "question")
    assert "3 cuts in 3" in done.output
