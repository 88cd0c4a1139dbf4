import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dejatext.cli import app


def score(*arguments):
    return CliRunner().invoke(app, ["score", *arguments])


def write_xml(path, name, *passages, reference="d.txt"):
    features = "".join(
        f'<feature name="{name}" this_offset="{offset}" this_length="{length}" obfuscation="{kind}"'
        f' source_reference="s.txt" source_offset="{offset}" source_length="{length}"/>\n'
        for offset, length, kind in passages
    )
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(f'<document reference="{reference}">\n{features}</document>')


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    """Texts of 2,000 characters, with a short case that `run` finds and a longer that it misses."""
    monkeypatch.chdir(tmp_path)
    write_xml("pan/truth/part/d.xml", "plagiarism", (0, 500, "none"), (500, 1500, "[bold]"))
    write_xml("run/d.xml", "detected-plagiarism", (0, 500, ""))
    for name in ("pan/susp/d.txt", "pan/src/s.txt"):
        Path(name).parent.mkdir()
        Path(name).write_bytes(("\ufeff" + "né\r\n" * 500).encode())


def test_json_holds_both_averages_and_the_breakdowns():
    result = score("pan/truth", "run", "run/d.xml", "--json", "-")
    run, same = json.loads(result.stdout)["runs"]
    assert (run["name"], same["name"], result.stderr) == ("run", "run/d.xml", "")
    assert run["plagdet"] == same["plagdet"] == pytest.approx(2 / 3)
    assert (run["precision"], run["recall"], run["granularity"]) == (1, 0.5, 1)
    assert (run["macro"]["recall"], run["micro"]["recall"]) == (0.5, 0.25)
    assert {k: v["recall"] for k, v in run["by_obfuscation"].items()} == {"none": 1, "[bold]": 0}
    assert {k: v["recall"] for k, v in run["by_length"].items()} == {"short": 1, "medium": 0}


def test_micro_leads_in_table_and_file():
    result = score("pan/truth", "run", "--micro", "--json", "scores.json")
    assert json.loads(Path("scores.json").read_text())["runs"][0]["recall"] == 0.25
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["all", "0.4000", "1.0000", "0.2500", "1.0000", "2", "1"] in rows
    assert "obfuscation: [bold]" in result.stdout


@pytest.mark.parametrize("truth", ["pan", "pan/truth", "pan/truth/part", "pan/truth/part/d.xml"])
def test_a_span_outside_its_document(truth):
    write_xml("pan/truth/d.xml", "plagiarism", (0, 5, ""))
    write_xml("run/d.xml", "detected-plagiarism", (0, 2000, ""), (1, 2000, ""))
    result = score(truth, "run", "--json", "scores.json")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 2
    assert "run/d.xml, line 3: the span 1-2001 lies outside" in line
    assert not Path("scores.json").exists()


def test_corpus_option_checks_the_truth_and_its_sources():
    shutil.move("pan/truth", "elsewhere")
    Path("pan/src/s.txt").write_text("Short.")
    assert score("elsewhere", "run").exit_code == 0
    result = score("elsewhere", "run", "--corpus", "pan")
    assert result.exit_code == 2
    assert "d.xml, line 2: the span 0-500 lies outside pan/src/s.txt" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone", "run"], "Cannot read gone"),
        (["pan/truth", "run", "gone"], "Cannot read gone"),
        (["pan/truth", "run", "--corpus", "gone"], "gone is not a PAN corpus"),
        (["pan/susp", "run"], "pan/susp holds no PAN XML"),
        (["pan/truth", "pan/susp/d.txt"], "d.txt, line 1, column 2: malformed XML"),
    ],
)
def test_bad_input_is_one_line(arguments, message):
    result = score(*arguments)
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in line


@pytest.mark.parametrize(
    ("run", "warning"),
    [
        ("pan/susp", "holds no PAN XML"),
        ("pan/truth", 'no "detected-plagiarism" feature'),
        ("misnamed", "lacks: 'susp/d.txt'"),
    ],
)
def test_a_suspect_zero_comes_with_a_warning(run, warning):
    write_xml("misnamed/d.xml", "detected-plagiarism", (0, 500, ""), reference="susp/d.txt")
    result = score("pan/truth", run, "--json", "-")
    (scored,) = json.loads(result.stdout)["runs"]
    assert (result.exit_code, scored["plagdet"]) == (0, 0)
    assert warning in result.stderr
    assert warning in scored["warnings"][0]


def test_other_xml_is_skipped_aloud():
    Path("run/settings.xml").write_text("<settings/>")
    result = score("pan/truth", "run")
    assert result.exit_code == 0
    assert "settings.xml" in result.stderr
