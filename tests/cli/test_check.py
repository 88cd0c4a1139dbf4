import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from dejatext.cli import app

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def among_examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def check(line):
    return CliRunner().invoke(app, ["check", *line.split(), "--words-only"])


def documents(line):
    done = check(f"{line} --json -")
    assert done.exit_code == 0, done.stderr
    return {Path(each["name"]).stem: each for each in json.loads(done.stdout)["documents"]}


def found(line):
    return {
        name: [(Path(match["source"]).stem, match["kind"]) for match in document["matches"]]
        for name, document in documents(line).items()
    }


def test_the_examples():
    assert found("essays --against sources") == {
        "ada-honest": [],
        "ben-copied": [("lighthouse-history", "verbatim")],
        "cleo-edited": [("lighthouse-history", "edited")],
        "dev-shared": [("eli-shared", "verbatim")],
        "eli-shared": [("dev-shared", "verbatim")],
        "fang-chinese": [("lighthouse-chinese", "verbatim")],
        "gus-paraphrased": [],
        "hanna-translated": [],
    }
    assert not Path("dejatext-report.html").exists()


def test_the_demo_shows_a_paraphrase_and_a_translation(page):
    outcome = CliRunner().invoke(app, "check essays --against sources")
    assert "gus-paraphrased.txt" in outcome.stdout and "hanna-translated.txt" in outcome.stdout
    page.goto(Path("dejatext-report.html").resolve().as_uri())
    sentences = 0
    for name, kind in (
        ("gus-paraphrased.txt", "Paraphrased"),
        ("hanna-translated.txt", "Translated"),
    ):
        page.get_by_role("link", name=name).click()
        page.locator("a.match").first.click()
        assert kind in page.inner_text(".tags")
        sentences += page.locator(".sentences tr").count()
        page.get_by_role("link", name="Overview").click()
    assert sentences == 8


def test_sources_only():
    matches = found("essays --against sources/lighthouse-history.txt --sources-only --workers 1")
    assert [name for name in matches if matches[name]] == ["ben-copied", "cleo-edited"]


def test_by_default_it_writes_a_report_and_a_summary():
    done = check("essays --against sources")
    assert done.exit_code == 0
    assert "essays/ben-copied.txt" in done.stdout
    assert "The masons could land" in Path("dejatext-report.html").read_text("utf-8")


def test_an_empty_result_explains_itself():
    done = check("essays/ada-honest.txt --against sources --min-words 15")
    assert "Compared 1 document" in done.stdout
    assert "run of 15 words" in done.stdout


def test_bad_files_are_listed_and_the_rest_are_checked():
    Path("essays/blank.txt").touch()
    Path("essays/noise.txt").write_bytes(bytes(range(256)))
    checked = documents("essays --pan pan")
    assert (checked["blank"]["status"], checked["blank"]["reused_share"]) == ("empty", None)
    assert checked["noise"]["status"] == "unreadable"
    assert {file.stem for file in Path("pan").iterdir()} == set(checked) - {"blank", "noise"}
    [feature] = ElementTree.parse("pan/dev-shared.xml").getroot()
    assert feature.get("source_reference") == "eli-shared.txt"
    assert int(feature.get("this_offset")) == checked["dev-shared"]["matches"][0]["span"][0]


def test_an_undecodable_file_name_reaches_every_output():
    Path("essays/dev-shared.txt").rename(os.fsdecode(b"essays/caf\xe9.txt"))
    done = check("essays -o out.html --json out.json --pan pan")
    name = r"caf\xe9.txt"
    assert name in done.stdout
    assert json.dumps(name)[1:-1] in Path("out.html").read_text("utf-8")
    assert name in Path("pan/eli-shared.xml").read_text("utf-8")
    assert f"essays/{name}" in [
        d["name"] for d in json.loads(Path("out.json").read_bytes())["documents"]
    ]


def test_earlier_outputs_are_not_taken_for_essays():
    before = documents("essays")
    for _ in range(2):
        assert check("essays -o essays/r.html --json essays/r.json --pan essays").exit_code == 0
        assert check("essays --anonymise --csv essays/r.csv --key essays/k.csv").exit_code == 0
    assert documents("essays") == before


@pytest.mark.parametrize(("limit", "status"), [("0.1", 1), ("0.9", 0), ("20", 2), ("nan", 2)])
def test_fail_above(limit, status):
    assert check(f"essays --fail-above {limit}").exit_code == status
    assert Path("dejatext-report.html").exists() == (status != 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o essays/ada-honest.txt", "is an input"),
        ("--against sources --json essays/../sources/fog-signals.txt", "is an input"),
        ("--against notes.xml --pan .", "is an input"),
        ("-o sources", "is a folder"),
        ("-o report.PDF", "End its name with .html"),
        ("-o pipe", "not an ordinary file"),
        ("-o notes.xml/report.html", "is not a folder"),
        ("--pan notes.xml", "is not a folder"),
        ("-o same --json ./same", "Two outputs"),
        ("-o - --json -", "Only one"),
        ("--csv essays/ada-honest.txt", "is an input"),
        ("--key key.csv", "Add --anonymise"),
        ("--only ada --json all.json", "--only makes an HTML report"),
        ("--review notes.xml", "is not a saved review"),
        ("--review missing.json", "Cannot read missing.json"),
        ("--against missing -o new/report.html", '"missing"'),
    ],
)
def test_refusals_come_before_the_work(options, cause):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    Path("notes.xml").write_text("<notes/>")
    os.mkfifo("pipe")
    before = contents()
    done = check(f"essays {options}")
    [line] = done.stderr.splitlines()
    assert done.exit_code == 2
    assert cause in line
    assert contents() == before


def test_beside_a_case_file_no_classmate_is_listed():
    output = check("export.zip --only Ada -o ada.html").output
    assert "Not checked" in output and "Wrote the case file" in output
    assert "Dev" not in output
