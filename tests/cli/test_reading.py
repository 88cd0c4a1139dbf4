"""What every command owes to the bytes that it reads and prints."""

import io
import json
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dejatext.cli import app
from dejatext.comments.reading import read_comments
from dejatext.readers import read

SAID = ["I don’t like the music", "It isn’t good, and I’ve seen better", "It’s a great film"]


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command):
    result = CliRunner().invoke(app, command.split())
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize(
    "command",
    [
        "text a.csv",
        "dedup a.csv --json out.json",
        "style a.csv --json out.json",
        "comments cloud a.csv --json out.json",
        "index add library a.csv --words-only",
        "phrases build store a.csv",
    ],
)
def test_a_guessed_encoding_is_named(command):
    Path("a.csv").write_text("text\n" + "".join(f'"{each}"\n' for each in SAID), "mac-roman")
    assert run(command).count("a.csv as mac-roman") == 1
    if "--json" in command:
        assert "mac-roman" in Path("out.json").read_text("utf-8")


@pytest.mark.parametrize(("encoding", "option"), [("utf-8", ""), ("cp1252", "--encoding cp1252")])
def test_what_is_no_guess_is_not_named(encoding, option):
    Path("a.txt").write_text(SAID[0], encoding)
    assert run(f"text a.txt {option}") == SAID[0]


@pytest.mark.parametrize(
    "cell",
    [
        "word " * 100,
        '5" ' + "word " * 100,
        '"' + "word " * 100 + '"',
        '"' + 'a ""word"", and\n' * 100 + '"',
        '"one\n' + "word " * 100 + '"',
        '"' + "word " * 100 + '\n9,more"',
    ],
    ids=["bare", "mark", "quoted", "lines", "long last line", "long first line"],
)
def test_a_row_that_is_too_large_costs_only_itself_and_stays_in_the_copy(cell, monkeypatch):
    for module in "plain", "delimited":
        monkeypatch.setattr(f"dejatext.readers.{module}.MAX_SIZE", 200)
    kept = f'id,text\n1,Same\n2,{cell}\n3,"Two\nshort\nlines"\n'
    Path("a.csv").write_text(f"{kept}4,Same\n")
    rows = list(read("a.csv"))
    assert [row.text for row in rows] == ["Same", "", "Two\nshort\nlines", "Same"]
    assert rows[1].status == "too-large"
    run("dedup a.csv --keep first -o clean.csv")
    assert Path("clean.csv").read_text() == kept


def test_dedup_keeps_and_counts_rows_without_words():
    texts = ["", None, " ", "", "😀", "🎉", "?!", "😀"]
    rows = [json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts)]
    Path("a.jsonl").write_text("".join(rows))
    summary = run("dedup a.jsonl --keep first -o clean.jsonl")
    assert Path("clean.jsonl").read_text() == "".join(rows[:-1])
    assert "empty text (4) were kept" in summary
    assert "without words (4)" in summary


def test_an_empty_comment_in_a_single_column_is_counted():
    Path("a.csv").write_text('comment\nGood\n""\n\nBad\n')
    assert read_comments("a.csv").skipped == {"empty": 1}


@pytest.mark.parametrize("terminal", [True, False])
def test_control_codes_are_text_on_a_terminal_and_unchanged_in_a_pipe(terminal, monkeypatch):
    written = b"One \x1b[2J two\x07\rthree\r\n\tfour\n"
    Path("a.txt").write_bytes(written)

    class Output(io.BytesIO):
        def isatty(self):
            return terminal

    output = Output()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output, "utf-8"))
    app(["text", "a.txt"], standalone_mode=False)
    shown = b"One \\x1b[2J two\\x07\\rthree\r\n\tfour\n"
    assert output.getvalue() == (shown if terminal else written)


def test_a_usage_error_shows_control_codes_as_text():
    result = CliRunner().invoke(app, ["text", "a.txt", "b\x1b]0;title\x07.txt"])
    assert "b\\x1b]0;title\\x07.txt" in result.output
