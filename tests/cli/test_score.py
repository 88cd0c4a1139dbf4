import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import dejatext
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


def test_obfuscations_are_listed_from_weak_to_strong():
    labels = ["none", "low", "medium", "high", "summary"]
    cases = [(100 * at, 50, label) for at, label in enumerate(sorted(labels))]
    write_xml("pan/truth/part/d.xml", "plagiarism", *cases)
    (run,) = json.loads(score("pan/truth", "run", "--json", "-").stdout)["runs"]
    assert list(run["by_obfuscation"]) == labels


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
        (["pan/truth", "gone"], "Cannot read gone"),
        (["pan/truth"], "at least one run"),
        (["-p", "pan/truth"], "Give both"),
        (["-p", "pan/truth", "-d", "run", "--json", "-"], "without -p and -d"),
        (["-p", "pan/truth", "-d", "pan/susp/d.txt"], "malformed XML"),
        (["pan/truth", "run", "--json", "run/d.xml"], "run/d.xml is an input"),
        (["pan/truth", "run", "--json", "pan/src/s.txt"], "s.txt is an input"),
        (["pan/truth", "run", "--plots", "run/d.xml"], "is not a folder"),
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


@pytest.mark.parametrize(
    ("arguments", "plagdet", "recall"),
    [
        ("-p pan/truth/ -d run", 2 / 3, 0.5),
        ("--plag-path=pan/truth/ --det-path run --micro", 0.4, 0.25),
        ("-ppan/truth/ -drun --plag-tag=giarism --det-tag=ism", 2 / 3, 0.5),
    ],
)
def test_the_forms_of_pans_evaluator(arguments, plagdet, recall):
    assert score(*arguments.split()).stdout.splitlines() == [
        "Reading pan/truth/",
        "Reading run",
        "Processing... (this may take a while)",
        f"Plagdet Score {plagdet}",
        f"Recall {recall}",
        "Precision 1.0",
        "Granularity 1.0",
    ]


def test_tags_choose_the_features():
    write_xml("odd/d.xml", "reuse", (0, 500, ""))
    tags = ["--plag-tag", "reuse", "--det-tag", "reuse"]
    assert "Recall 1.0" in score("-p", "odd", "-d", "odd", *tags).stdout
    assert json.loads(score("odd", "odd", *tags, "--json", "-").stdout)["runs"][0]["cases"] == 1


def test_a_bad_run_or_file_neither_stops_the_others_nor_looks_clean():
    shutil.copytree("run", "torn")
    Path("torn/e.xml").write_text("<document")
    write_xml("long/d.xml", "detected-plagiarism", (0, 4000, ""))
    result = score("pan/truth", "gone", "torn", "long", "run", "--json", "scores.json")
    gone, torn, long, run = json.loads(Path("scores.json").read_text())["runs"]
    assert result.exit_code == 2
    assert (gone["status"], gone["plagdet"], gone["rank"]) == ("unreadable", None, None)
    assert (torn["status"], torn["rank"]) == ("partly-read", 1)
    assert "torn/e.xml, line 1" in torn["unread"][0]
    assert (long["precision"], len(long["warnings"])) == (0.5, 1)
    assert (run["status"], run["rank"], run["warnings"]) == ("read", 1, [])
    assert all(mark in result.stdout for mark in ("torn (!)", "long (!)", "not scored"))
    assert all(cause in result.stderr for cause in ("Cannot read gone", "e.xml", "lies outside"))
    assert score("pan/truth", "torn", "run").exit_code == 0
    assert score("pan/truth", "gone", "lost", "--plots", "plots").stdout.count("not scored") == 2


@pytest.mark.parametrize(("absent", "reason"), [("susp", "--corpus"), ("src", "lacks 's.txt'")])
def test_absent_texts_are_named(absent, reason):
    assert "No normalised" not in score("pan/truth", "run").stdout
    shutil.rmtree(f"pan/{absent}")
    result = score("pan/truth", "run", "--json", "run/scores.json")
    (run,) = json.loads(Path("run/scores.json").read_text())["runs"]
    assert (run["normalised"], run["intervals"], run["case_level"]["recall"]) == (None, None, 0.5)
    assert reason in run["why_not_normalised"]
    assert all(said in result.stdout for said in ("No normalised", reason, "No intervals"))
    assert score("pan/truth", "run", "--json", "run/scores.json").exit_code == 0


def test_a_leaderboard_with_plots():
    best = "$\\best$ 最"
    for n in range(20):
        write_xml(f"truth/{n}.xml", "plagiarism", (0, 100, "$\\x$"), reference=str(n))
        for run, length in (("worse", 10 + 4 * n), (best, 11 + 4 * n), ("twin", 10 + 4 * n)):
            write_xml(f"{run}/{n}.xml", "detected-plagiarism", (0, length, ""), reference=str(n))
    arguments = ("truth", "worse", best, "twin", "--json")
    result = score(*arguments, "scores.json", "--plots", "plots")
    assert result.exit_code == 0
    assert result.stderr == "Wrote the JSON to scores.json\nWrote the plots to plots\n"
    saved = Path("scores.json").read_text("utf-8")
    worse, first, twin = json.loads(saved)["runs"]
    assert (worse["rank"], first["rank"], twin["rank"]) == (2, 1, 2)
    # The intervals overlap, and yet the same draws show a lead in every one.
    assert first["intervals"]["plagdet"][0] < worse["plagdet"]
    assert (first["lead"]["over"], first["lead"]["beyond_chance"]) == ("worse", True)
    assert (worse["lead"]["beyond_chance"], twin["lead"]) == (False, None)
    assert best in next(line for line in result.stdout.splitlines() if "beyond chance" in line)
    assert [file.read_bytes()[:4] for file in Path("plots").iterdir()] == [b"\x89PNG"] * 3
    assert score(*arguments, "-").stdout == saved
    assert json.loads(score(*arguments, "-", "--seed", "1").stdout)["runs"][0] != worse


def test_python_takes_paths_as_strings():
    (run,) = dejatext.score_runs("pan/truth", ["run"], corpus="pan")
    assert run.overall == dejatext.rank_runs("pan/truth", ["run"]).entries[0].run.overall
