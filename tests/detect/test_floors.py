"""Floors of accuracy on small samples, so that no change lowers it unseen.

Those for a class are in test_fairness.py. Each floor lies a little under what is measured.
"""

import json
from pathlib import Path

import pytest
from prose import Writer
from typer.testing import CliRunner

import dejatext
from dejatext import Document
from dejatext.cli import app

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(*arguments):
    outcome = CliRunner().invoke(app, list(map(str, arguments)))
    assert outcome.exit_code == 0, outcome.output
    return outcome.stdout


@pytest.mark.parametrize(
    ("obfuscation", "precision", "recall"),
    [("none", 0.99, 0.99), ("low", 0.99, 0.98), ("medium", 0.98, 0.97), ("high", 0.98, 0.27)],
)
def test_a_generated_corpus(obfuscation, precision, recall, tmp_path):
    writers = map(Writer, range(16))
    books = ["\n\n".join(writer.paragraph(78) for _ in range(40)) for writer in writers]
    recipe = dejatext.load_recipe(obfuscation={obfuscation: 1}, language="en")
    corpus, found = tmp_path / "corpus", tmp_path / "found"
    texts = [Document(text, f"book{number}") for number, text in enumerate(books)]
    assert dejatext.generate_corpus(texts, corpus, recipe, seed=1).cases >= 10
    search = "--against", corpus / "src", "--sources-only", "--words-only"
    run("check", corpus / "susp", *search, "--pan", found)
    (scores,) = json.loads(run("score", corpus / "truth", found, "--json", "-"))["runs"]
    assert scores["precision"] >= precision
    assert scores["recall"] >= recall
    assert scores["granularity"] <= 1.05


def test_the_example_class():
    result = dejatext.check(EXAMPLES / "essays", EXAMPLES / "sources")
    found = {Path(each.name).stem.split("-")[0]: each.reused_words for each in result.documents}
    taken = {"ben": 73, "cleo": 76, "dev": 68, "eli": 68, "fang": 48, "gus": 102, "hanna": 88}
    assert found == pytest.approx({"ada": 0, **taken}, rel=0.05)
