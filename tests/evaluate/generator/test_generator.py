import json
import tempfile
import textwrap
from functools import cache
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prose import Writer
from typer.testing import CliRunner

from dejatext import Document
from dejatext.cli import app
from dejatext.evaluate.annotations import read_annotations
from dejatext.evaluate.generator.generate import generate_corpus
from dejatext.evaluate.generator.obfuscation import obfuscate, words_of
from dejatext.evaluate.generator.recipe import PRESETS, Recipe, load_recipe
from dejatext.text import wordnet
from dejatext.text.tagging import tag

VERBATIM = Recipe(obfuscation={"none": 1}, language="en")


@cache
def book(seed, paragraphs=40, language="en"):
    writer = Writer(seed, language)
    return "\n\n".join(writer.paragraph(78) for _ in range(paragraphs))


def documents(texts):
    return [Document(text, f"book{number}") for number, text in enumerate(texts)]


def files(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def cases(folder):
    """Each annotation with the text on both of its sides."""
    for file in sorted(folder.glob("truth/*.xml")):
        for case in read_annotations(file, "plagiarism"):
            ours = (folder / "susp" / case.suspicious).read_bytes().decode()
            theirs = (folder / "src" / case.source).read_bytes().decode()
            yield case, part(ours, case.span), part(theirs, case.source_span)


def part(text, span):
    assert span.end < len(text)
    return text[span.start : span.end]


def runs(text, size=19):
    words = text.lower().split()
    return {tuple(words[at : at + size]) for at in range(len(words) - size + 1)}


def dejatext(*arguments):
    return CliRunner().invoke(app, list(arguments))


@pytest.fixture
def books(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("books").mkdir()
    for seed in range(6):
        Path(f"books/{seed}.txt").write_text(book(seed), "utf-8")


@settings(max_examples=15)
@given(
    seed=st.integers(0, 1000),
    oddities=st.lists(st.text("😀𝔸é\u0301\ufeff\0\t\r\n \xa0\u2028“-.中", max_size=5), min_size=1),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_offsets_are_exact_on_both_sides(seed, oddities, line_end, encoding):
    random = Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{number}.txt") for number in range(4)]
        for number, path in enumerate(paths):
            words = book(number, 15).split(" ")
            for at in random.sample(range(len(words)), 8):
                words[at] += random.choice(oddities)
            lines = (textwrap.fill(each, 60 + number) for each in " ".join(words).split("\n\n"))
            path.write_bytes("\n\n".join(lines).replace("\n", line_end).encode(encoding))
        generate_corpus(paths, folder := Path(scratch, "out"), VERBATIM, seed=seed)
        found = list(cases(folder))
        assert found
        assert all(ours == theirs == ours.strip() for _, ours, theirs in found)
        for path in folder.glob("s*/*.txt"):
            paragraphs = path.read_bytes().decode().removesuffix("\n").split("\n\n")
            assert all(each and each == " ".join(each.split()) for each in paragraphs)


def test_obfuscated_cases_are_all_that_is_not_the_hosts(tmp_path):
    texts = [book(seed) for seed in range(6)]
    generate_corpus(documents(texts), tmp_path)
    origins = json.loads((tmp_path / "corpus.json").read_bytes())["origins"]
    found = list(cases(tmp_path))
    assert {case.obfuscation for case, _, _ in found} == {"none", "low", "medium", "high"}
    assert all((ours == theirs) == (case.obfuscation == "none") for case, ours, theirs in found)
    for path in tmp_path.glob("susp/*"):
        text = path.read_text("utf-8")
        for case, ours, _ in found:
            text = text.replace(ours, "") if case.suspicious == path.name else text
        host = texts[int(origins[path.name].removeprefix("book"))]
        assert " ".join(text.split()) in " ".join(host.split())


def test_a_seed_fixes_the_bytes_whatever_the_order_and_the_workers(tmp_path):
    texts = documents(book(seed) for seed in (0, 1, 2, 3, 3))
    generate_corpus(texts, tmp_path / "a", seed=1, workers=1)
    generate_corpus(texts[::-1], tmp_path / "b", seed=1, workers=3)
    generate_corpus(texts, tmp_path / "c", seed=2)
    assert files(tmp_path / "a") == files(tmp_path / "b")
    assert files(tmp_path / "a/susp") != files(tmp_path / "c/susp")


def test_no_shared_text_goes_unlabelled(tmp_path):
    notice = book(99, 2)
    texts = [f"{notice}\n\n{book(seed)}\n\n{book(seed + 1)[:900]}" for seed in range(5)]
    texts += [texts[0], texts[1].replace(" the ", " a ", 20)]
    summary = generate_corpus(documents(texts), tmp_path, VERBATIM)
    assert sum("repeats" in reason for reason in summary.unused_texts) == 2
    sources = set().union(*(runs(path.read_text("utf-8")) for path in tmp_path.glob("src/*")))
    found = list(cases(tmp_path))
    for path in tmp_path.glob("susp/*"):
        text = path.read_text("utf-8")
        for _, ours, _ in found:
            text = text.replace(ours, " | ")
        assert not runs(text) & sources


def test_each_level_keeps_less_of_the_wording():
    text, recipe = book(0, 10), Recipe()
    kept = [
        len(runs(obfuscate(text, level, recipe.operators, ["x"], Random(0)), 3) & runs(text, 3))
        for level in (recipe.low, recipe.medium, recipe.high)
    ]
    assert len(runs(text, 3)) > 1.2 * kept[0] > 1.4 * kept[1] > 1.6 * kept[2] > 0


def test_shuffling_keeps_the_words_and_the_sequence_of_tags():
    text = "the old dog saw a young cat in the green garden near a small house"
    words = words_of(obfuscate(text, Recipe().high, {"shuffle": 1}, [], Random(0)))
    assert words != text.split() and sorted(words) == sorted(text.split())
    assert tag(words) == tag(text.split())


def test_variation_puts_in_a_related_word():
    relations = wordnet.synonyms, wordnet.antonyms, wordnet.hyponyms, wordnet.hypernyms
    related = {f"The {word}." for relation in relations for word in relation("car")}
    found = {obfuscate("The car.", Recipe().low, {"semantic": 1}, [], Random(n)) for n in range(9)}
    assert len(found) > 2 and found <= related


def test_chinese_gets_no_spaces_and_is_told_what_it_lacks(tmp_path):
    summary = generate_corpus(documents(book(seed, 30, "zh") for seed in range(4)), tmp_path)
    assert any("English only" in reason for reason in summary.left_out)
    assert summary.cases and not any(" " in ours for _, ours, _ in cases(tmp_path))


def test_translations_and_paraphrases_point_at_their_originals(books):
    german = {book(seed, 1): book(seed, 1, "de") for seed in range(100, 110)}
    reworded = {book(200 + seed, 1): book(seed).split("\n\n")[9] for seed in range(6)}
    rows = (json.dumps({"text": {"en": en, "de": de}}) for en, de in german.items())
    Path("rows.jsonl").write_text("\n".join(rows))
    table = ["Paraphrase;Original", *(f"{new};{old}" for new, old in reworded.items())]
    Path("table.csv").write_text("\r\n".join(table), "utf-8-sig")
    options = "--translations", "rows.jsonl", "--paraphrases", "table.csv"
    assert dejatext("corpus", "books", "-o", "out", *options).exit_code == 0
    for kind, originals in {"translation": german, "paraphrase": reworded}.items():
        own = [sides for case, *sides in cases(Path("out")) if case.obfuscation == kind]
        assert own and all(originals[ours] == theirs for ours, theirs in own)
    hosts = b"".join(files(Path("out/susp")).values()).decode()
    assert not any(original in hosts for original in reworded.values())


def test_the_other_commands_take_the_corpus(books):
    made = dejatext("corpus", "books", "-o", "out")
    assert "Asked  Achieved" in made.stdout and "--translations" in made.stdout
    assert dejatext("align", "out", "--pan", "found", "--words-only").exit_code == 0
    run = json.loads(dejatext("score", "out/truth", "found", "--json", "-").stdout)["runs"][0]
    assert run["precision"] > 0.9 and run["by_obfuscation"]["none"]["recall"] > 0.95


def test_an_intrinsic_corpus_withholds_its_sources(books):
    made = dejatext(
        "corpus", "books", "-o", "out", "--intrinsic", "--documents", "8", "--json", "-"
    )
    summary = json.loads(made.stdout)
    assert (summary["suspicious"], summary["sources"]) == (8, 0)
    truth = [read_annotations(file, "plagiarism") for file in Path("out/truth").iterdir()]
    assert sum(map(bool, truth)) == 4
    assert {(case.source, case.obfuscation) for own in truth for case in own} == {(None, "none")}


def test_toml_overrides_a_preset(books):
    Path("recipe.toml").write_text(
        'preset = "PAN-PC-09"\ndocuments = 20\nclean = 0.2\n[document_words]\n"300-600" = 1\n'
        '[case_words]\n"50-90" = 1\n[high]\nrate = 2\n',
        "utf-8-sig",
    )
    made = dejatext("corpus", "books", "-o", "out", "--config", "recipe.toml", "--json", "-")
    shares = json.loads(made.stdout)["distributions"]
    assert [each["count"] for each in shares["suspicious"]] == [2, 8]
    assert shares["case_words"][0]["achieved"] == 1
    assert "medium" not in [each["name"] for each in shares["obfuscation"]]
    assert all(load_recipe(preset=name).obfuscation["translation"] for name in PRESETS)


@pytest.mark.parametrize(
    ("arguments", "toml", "message"),
    [
        ("books", "[obfuscation]\nnone = 0.5\nlow = 0.4", "in obfuscation, the shares sum to 0.9"),
        ("books", '[case_words]\n"90-50" = 1', '"90-50" is not a rising range'),
        ("books", "claen = 0.5", 'no setting "claen"'),
        ("books", "clean = ", "not valid TOML"),
        ("books --preset pan-12", "", "Choose from: pan-pc-09"),
        ("books --preset pan-pc-11", "", "The texts are too short"),
        ("books --documents 5000", "", "The texts are too few"),
        ("books/0.txt", "", "at least 2 different texts"),
        ("books --paraphrases books/0.txt", "", '"original" and "paraphrase"'),
        (".", "", "lies within the input"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(books, arguments, toml, message):
    Path("recipe.toml").write_text(toml)
    result = dejatext("corpus", *arguments.split(), "-o", "out", "--config", "recipe.toml")
    assert result.exit_code == 2 and message in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["books", "recipe.toml"]


@pytest.mark.parametrize("name", ["notes.txt", "truth/suspicious-document00001.xml"])
def test_only_an_untouched_corpus_is_replaced(books, name):
    assert dejatext("corpus", "books", "-o", "out").exit_code == 0
    assert dejatext("corpus", "books", "-o", "out", "--documents", "4").exit_code == 0
    assert len(files(Path("out/susp"))) == 2
    Path("out", name).write_text("Mine.")
    before = files(Path("out"))
    result = dejatext("corpus", "books", "-o", "out")
    assert result.exit_code == 2 and name in result.stderr
    assert files(Path("out")) == before
