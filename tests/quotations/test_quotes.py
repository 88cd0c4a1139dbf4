"""Short quotations: what is found, in which order, and what the outputs show."""

import csv
import io
import json
import random
from pathlib import Path

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from prose import Writer
from typer.testing import CliRunner

import dejatext
from dejatext import DejatextError, Document
from dejatext.cli import app
from dejatext.quotations import alignment
from dejatext.quotations.spelling import spelling_key
from dejatext.report.quotations import quotes_to_html

EXAMPLES = Path(__file__).parents[2] / "examples"
WORK, LETTERS = EXAMPLES / "soliloquy.txt", EXAMPLES / "letters.jsonl"


def among(*passages):
    texts = [Document(Writer(n).around(each, filler=60), str(n)) for n, each in enumerate(passages)]
    return dejatext.quotes(WORK, texts, workers=1).quotations


@pytest.mark.parametrize(
    "pair",
    [
        *("vndiscouered undiscovered", "Countrey country", "Traueller traveler", "ſleepe sleep"),
        *("iourney journey", "Musicke music", "vvarre war", "loueth loves", "sonne son", "wee we"),
    ],
)
def test_old_spellings_have_their_words_key(pair):
    old, new = pair.split()
    assert spelling_key(old) == spelling_key(new)


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        (
            "the vndiscouered Countrey, from whose Bourne",
            "The undiscovered country, from whose bourn",
        ),
        ("fhuffled off this rnortal coil", "shuffled off this mortal coil"),
        (
            "the slings and arr0ws of outrageuos fortunc",
            "The slings and arrows of outrageous fortune",
        ),
        ("the undiscover’d country from whose", "The undiscovered country, from whose"),
        (
            "thousand shocks which our flesh is heir to",
            "thousand natural shocks\nThat flesh is heir to",
        ),
    ],
)
def test_an_inexact_quotation_is_found_whole(written, quoted):
    [found] = among(f"😀 {written} xyzzy")
    assert (found.text, found.source_text) == (written, quoted)


def test_a_famous_line_goes_before_a_commonplace_however_many_quote_it():
    found = among(*["a bare bodkin, who would fardels bear"] * 30, "others that we know not of")
    assert [each.document for each in found].index("30") == 30 and found[29].score > 2 * found[
        30
    ].score
    assert not among(*(Writer(n).paragraph(2000) for n in range(50, 55)))


def test_chinese_and_several_works():
    one, other = (Writer(n, "zh").paragraph(400) for n in (1, 2))
    text = Document(Writer(3, "zh").around(other[300:330]), "text")
    [found] = dejatext.quotes([Document(one, "one"), Document(other, "other")], text).quotations
    assert found.source == "other" and other[302:328] in found.source_text


def best_chain(text, work, surprise):
    """The same score, by trying every pair of equal words after every other."""
    ends, best = {}, 0
    for i, j in ((i, j) for i, a in enumerate(text) for j, b in enumerate(work) if a == b >= 0):
        options = [(surprise[j, 0], 0, None)]
        for (k, m), (score, run, before) in ends.items():
            ours, theirs = i - k - 1, j - m - 1
            reach = alignment._LOOSE + 1 if before is None else alignment._REACH
            if min(ours, theirs) >= 0 and max(ours, theirs) < reach:
                follows = min(2, run + 1) * (ours == theirs == 0)
                gaps = (alignment._OPEN, abs(ours - theirs)), (alignment._CHANGE, min(ours, theirs))
                cost = sum(first + alignment._EXTEND * (size - 1) for first, size in gaps if size)
                options.append((score + surprise[j, follows] - cost, follows, max(ours, theirs)))
        score, run, gap = max(options, key=lambda option: option[0])
        ends[i, j] = score - alignment._MATCH, run, gap
        best = max(best, ends[i, j][0]) if (gap or 0) <= alignment._LOOSE else best
    return best


def test_the_aligner_agrees_with_a_plain_one():
    for seed in range(100):
        chance = random.Random(seed)
        text, work = (
            np.array(chance.choices(range(-1, 9), k=chance.randrange(25)), np.int32) for _ in "ab"
        )
        surprise = np.random.default_rng(seed).uniform(0, 6, (len(work), 3)).astype(np.float32)
        found = np.zeros(1, alignment.ALIGNED)
        alignment.align_words(text, work, surprise, found)
        assert found["score"][0] == pytest.approx(best_chain(text, work, surprise), abs=1e-3)


def test_the_command_writes_every_output_and_names_what_it_could_not_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("broken.pdf").write_bytes(b"%PDF-1.4 broken")
    line = [
        "quotes",
        str(WORK),
        "--in",
        str(LETTERS),
        "broken.pdf",
        "--json",
        "q.json",
        "--csv",
        "q.csv",
    ]
    for _ in range(2):
        done = CliRunner().invoke(app, [*line, "-o", "q.html"])
        assert done.exit_code == 0 and "could not be read in full: broken.pdf" in done.output
    found = json.loads(Path("q.json").read_bytes())["quotations"]
    rows = list(csv.DictReader(io.StringIO(Path("q.csv").read_text("utf-8-sig"))))
    assert [each["text"] for each in found] == [row["text"] for row in rows]
    assert {each["document"] for each in found} == {"a-sermon", "a-gazette", "a-diary"}
    assert WORK.read_text("utf-8")[slice(*found[0]["source_span"])] == found[0]["source_text"]
    with pytest.raises(DejatextError, match="No work could be read"):
        dejatext.quotes("broken.pdf", LETTERS)
    assert not dejatext.quotes(Document("a"), Document("b", "other")).quotations


def test_a_click_on_a_line_lists_its_places_by_date(page):
    late = Document(
        "<b>Lo</b>, the undiscovered country, from whose bourn!", "a", metadata={"year": 1700}
    )
    page.set_content(quotes_to_html(dejatext.quotes(WORK, [LETTERS, late])))
    line = page.locator("article").get_by_role("link", name="The undiscovered country")
    assert line.evaluate("line => line.style.getPropertyValue('--share')") == "1"
    line.click()
    expect(page.locator(".places b")).to_have_text(["1641", "1700", "1871-06-02"])
    expect(page.locator(".places")).to_contain_text("<b>Lo</b>, the undiscovered")
    found = Axe().run(page).response["violations"]
    assert not [each["id"] for each in found if each["impact"] in ("serious", "critical")]
    page.locator("aside").get_by_role("link", name="fhuffled off").click()
    expect(page.locator(".places")).to_contain_text("a-gazette")


def test_a_date_field_that_no_text_has_is_named():
    assert '"printed"' in dejatext.quotes(WORK, LETTERS, date_field="printed").not_checked[0]
