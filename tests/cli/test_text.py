import os
import subprocess
import sys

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
