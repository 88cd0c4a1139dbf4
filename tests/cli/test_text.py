import os
import subprocess
import sys

import pytest
from packing import zipped
from typer.testing import CliRunner

from dejatext.cli import app


def run(*arguments):
    return CliRunner().invoke(app, ["text", *map(str, arguments)])


def test_the_text_comes_exactly_and_in_utf8_in_any_locale(tmp_path):
    text = "𝒜 niño\r\nsecond\rthird"
    (tmp_path / "essay.txt").write_bytes(text.encode("utf-16"))
    command = [sys.executable, "-m", "dejatext", "text", tmp_path / "essay.txt"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert printed == text.encode()


def test_an_unread_file_gives_its_reason(tmp_path):
    (tmp_path / "blank.txt").touch()
    done = run(tmp_path / "blank.txt")
    assert (done.exit_code, done.stdout) == (2, "")
    assert done.stderr.endswith("blank.txt is empty.\n")


def test_rows(tmp_path):
    rows = tmp_path / "rows.jsonl"
    rows.write_text('{"id": "a", "text": "One."}\n{"id": 2, "text": "Two."}\n')
    assert run(rows).stdout == "One.\n\nTwo."
    assert run(rows, "--id", 2).stdout == "Two."
    assert run(rows, "--id", 3).exit_code == 2


def test_a_folder_is_refused(tmp_path):
    assert "is a folder" in run(tmp_path).stderr


def test_a_document_is_picked_by_the_name_that_check_gives_it(tmp_path):
    members = {"a/essay.html": "<p>One &amp; all.", "rows.csv": "id,text\nx,Two.\nx,Three.\n,Four."}
    (export := tmp_path / "export.zip").write_bytes(zipped(members))
    assert run(export / "a/essay.html").stdout == "One & all."
    assert run(export, "--name", "a/essay.html").stdout == "One & all."
    assert run(export, "--id", "x").stdout == "Two."
    assert run(export, "--id", "x (2)").stdout == "Three."
    assert run(export / "rows.csv:4").stdout == "Four."
    assert "no file or folder" in run(export / "b.html").stderr


def test_reading_options(tmp_path):
    (rows := tmp_path / "rows.csv").write_bytes("no;answer\n1;Да\n2;Нет".encode("koi8-r"))
    options = "--encoding", "koi8-r", "--text-column", "answer", "--id-column", "no"
    assert run(rows, *options, "--id", 2).stdout == "Нет"
    assert "Its columns are: no, answer." in run(rows, "--id", 2).stderr


@pytest.mark.parametrize("options", [["--encoding", "klingon"], ["--ocr", "--ocr-language", "zzz"]])
def test_an_option_that_cannot_be_followed_is_one_line(tmp_path, options):
    (tmp_path / "essay.txt").write_text("Some words.")
    done = run(tmp_path / "essay.txt", *options)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "Unexpected" not in done.stderr
