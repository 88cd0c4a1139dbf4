"""The options of `check` that say what is read, and whose work it is."""

import json
from pathlib import Path

import pytest
from packing import unpack, zipped
from prose import Writer
from typer.testing import CliRunner

from dejatext.cli import app

P, Q = Writer(1).paragraph(60), Writer(2).paragraph(60)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(app, ["check", "--words-only", *arguments])


def shares(*arguments):
    done = run(*arguments, "--json", "-")
    return [each["reused_share"] for each in json.loads(done.stdout)["documents"]]


def test_an_export_with_a_template():
    export = {"doe_12_34_a.txt": P, "doe_LATE_12_35_b.txt": P, "roe_13_36_a.txt": f"{Q}\n\nMine."}
    unpack({"export.zip": zipped(export | {"zoe_14_37_a.txt": f"{Q}\n\nAll mine."})}, Path())
    unpack({"task.html": f"<p>{Q}"}, Path())
    assert [share > 0 for share in shares("export.zip")] == [False, False, True, True]
    assert shares("export.zip", "--template", "task.html") == [0] * 4
    assert shares("export.zip", "--ignore-shared-by", "2") == [0] * 4
    assert shares("export.zip", "--group-by", "0")[:2] == [1, 1]
    assert "is an input" in run("export.zip", "--template", "task.html", "-o", "task.html").stderr
    assert "is an input" in run("export.zip/doe_12_34_a.txt", "-o", "export.zip").stderr


def test_pan_xml_for_files_of_one_name():
    files = {"a/essay.txt": P, "b/essay.txt": P, "b/Essay.md": Q, "b_essay.txt": Q, "c/own.txt": Q}
    unpack({"x.zip": zipped(files | {"a_b/c.txt": P, "a/b_c.txt": P, "a/b/c.txt": P})}, Path())
    assert run("x.zip", "--pan", "pan").exit_code == 0
    assert len(list(Path("pan").iterdir())) == 8
    assert Path("pan/own.xml").exists()
    assert '<document reference="essay.txt">' in Path("pan/x.zip_a_essay.txt.xml").read_text()


def test_a_table_grouped_by_a_column():
    rows = f"no;who;answer\n1;ada;{P}\n2;ada;{P}\n3;ben;{Q}\n4;cleo;{Q}"
    unpack({"rows.csv": rows.encode("utf-16-le")}, Path())
    options = "--text-column", "answer", "--id-column", "no", "--encoding", "utf-16-le"
    assert shares("rows.csv", *options, "--group-by", "who") == [0, 0, 1, 1]
    slip = run("rows.csv", *options, "--group-by", "1")
    assert slip.exit_code == 2
    assert "applies to nothing" in slip.stderr
