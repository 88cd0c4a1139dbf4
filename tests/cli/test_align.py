import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dejatext.cli import app
from dejatext.evaluate.annotations import read_annotations

COPIED = (
    "The lighthouse keeper polished the brass lantern every morning before the fishing boats "
    "returned,\r\nand he recorded the weather, the tides and each passing vessel in a leather "
    "journal that his grandmother had carried from Tromsø."
)
ESSAY = f"Café prices rose 😀 last spring.\r\n\r\n{COPIED}"
SOURCE = f"{COPIED}\r\n\r\nNobody lives on that island now."


def dejatext(*arguments):
    return CliRunner().invoke(app, list(arguments))


def align(*options):
    return dejatext("align", "pan", "--pan", "out", "--words-only", *options)


def detections(name):
    return read_annotations(Path("out", name), "detected-plagiarism")


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "susp/essay.txt": f"\ufeff{ESSAY}",
        "src/book.txt": SOURCE,
        "src/other.txt": "Compilers translate programs into machine code.",
        "src/unlisted.txt": SOURCE,
        "pairs": "essay.txt book.txt\r\n\r\nessay.txt other.txt\nessay.txt book.txt\n",
    }
    for name, text in files.items():
        Path("pan", name).parent.mkdir(parents=True, exist_ok=True)
        Path("pan", name).write_bytes(text.encode())


def test_writes_a_file_for_each_listed_pair_with_pan_offsets():
    result = align("--workers", "2")
    assert (result.exit_code, result.stdout) == (0, "")
    assert {path.name for path in Path("out").iterdir()} == {"essay-book.xml", "essay-other.xml"}
    (found,) = detections("essay-book.xml")
    assert (found.suspicious, found.source) == ("essay.txt", "book.txt")
    assert found.span.of(ESSAY).rstrip(".") == COPIED.rstrip(".")
    assert found.source_span.of(SOURCE).rstrip(".") == COPIED.rstrip(".")
    assert detections("essay-other.xml") == []


def test_its_output_can_be_scored():
    align()
    Path("pan/truth").mkdir()
    Path("pan/truth/essay-book.xml").write_text(
        '<document reference="essay.txt"><feature name="plagiarism"'
        f' this_offset="{ESSAY.index(COPIED)}" this_length="{len(COPIED)}"'
        f' source_reference="book.txt" source_offset="0" source_length="{len(COPIED)}"/></document>'
    )
    (run,) = json.loads(dejatext("score", "pan/truth", "out", "--json", "-").stdout)["runs"]
    assert run["plagdet"] > 0.99


def test_min_words_reaches_the_aligner():
    Path("pan/susp/essay.txt").write_text("Yes, it was as if he had been there, truly.")
    Path("pan/src/book.txt").write_text("No: it was as if he had been there. Odd.")
    align()
    assert not detections("essay-book.xml")
    align("--min-words", "8")
    assert detections("essay-book.xml")


@pytest.mark.parametrize(
    ("content", "status"),
    [(b"", "empty"), (b"\x89PNG\r\n\x1a\n", "unreadable"), (b"a\0\0\0" * 50, "unreadable")],
)
def test_a_file_without_text_is_named_and_the_rest_aligned(content, status):
    Path("pan/src/other.txt").write_bytes(content)
    result = align()
    assert result.exit_code == 0
    assert f"({status}): pan/src/other.txt" in result.stderr
    assert detections("essay-book.xml")
    assert detections("essay-other.xml") == []


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ("essay.txt book.txt\nessay.txt gone.txt", "pairs, line 2: no file 'gone.txt' in pan/src"),
        ("essay.txt book.txt\n\nessay.txt", "pairs, line 3: expected"),
        ("\n", "lists no pairs"),
        (None, "Cannot read pan/pairs"),
    ],
)
def test_bad_pairs_stop_before_any_work(pairs, message):
    Path("pan/pairs").unlink()
    if pairs:
        Path("pan/pairs").write_text(pairs)
    result = align()
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 2
    assert message in line
    assert not Path("out").exists()


def test_a_missing_corpus():
    result = dejatext("align", "gone", "--pan", "out")
    assert result.exit_code == 2
    assert "gone is not a PAN corpus" in result.stderr


@pytest.mark.parametrize(
    "arguments", ["pan/pairs pan/src pan/susp out", "-i pan -o out", "pan out", "pan --pan out"]
)
def test_the_arguments_of_pan_submissions(arguments):
    result = dejatext("align", *arguments.split(), "--method", "Baseline")
    assert "The method was pan-baseline" in result.stderr
    assert "The method was pan-baseline" in Path("out/essay-book.xml").read_text()
    (found,) = detections("essay-book.xml")
    assert found.span.of(ESSAY) == found.source_span.of(SOURCE) == COPIED


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pan", "CORPUS --pan DIR"),
        ("pan/pairs pan/src pan/susp", "CORPUS --pan DIR"),
        ("pan -i pan -o out", "CORPUS --pan DIR"),
        ("pan pan", "pan is a corpus"),
        ("pan/pairs gone pan/susp out", "gone is not a folder"),
        ("pan/pairs pan/susp pan/src out", "no file 'essay.txt' in pan/src"),
        ("pan out --method best", "no method 'best'"),
    ],
)
def test_other_arguments_are_refused(arguments, message):
    result = dejatext("align", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr
    assert not Path("out").exists()


def test_a_baseline_keeps_its_overlapping_detections():
    Path("pan/src/book.txt").write_text(f"{COPIED} Twice: {COPIED}", "utf-8")
    align("--method", "baseline")
    assert [found.span.of(ESSAY) for found in detections("essay-book.xml")] == [COPIED] * 2


@pytest.mark.parametrize("bare", ["pairs", "truth", "run"])
def test_names_may_lack_their_txt(bare):
    def strip(path):
        path.write_text(path.read_text().replace(".txt", ""))

    files = {"pairs": "pan/pairs", "truth": "pan/truth/a.xml", "run": "out/essay-book.xml"}
    if bare == "pairs":
        strip(Path(files[bare]))
    assert align().exit_code == 0
    Path("pan/truth").mkdir()
    Path(files["truth"]).write_text(Path(files["run"]).read_text().replace("detected-", ""))
    strip(Path(files[bare]))
    result = dejatext("score", "pan/truth", "out", "--json", "-")
    (run,) = json.loads(result.stdout)["runs"]
    assert (run["plagdet"], run["cases"]) == (1, 1)
    assert "lacks" not in result.output
