"""Rewrites, with the real model. The texts in data are model-written, as is the class."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from prose import Writer, coverage, span_of

import dejatext
from dejatext import Document, Group, Kind, check
from dejatext.report import to_html, to_json
from dejatext.store.pages import Pages

HERE = Path(__file__).parent
CLASS = HERE.parent / "background" / "data" / "class"
READING = (CLASS / "reading.txt").read_text("utf-8")
ANSWERS = (CLASS / "answers.txt").read_text("utf-8").strip().split("\n\n")
ORIGINAL, THOROUGH, BRISK = (
    (HERE / "data" / f"{name}.txt").read_text("utf-8").strip()
    for name in ("original", "thorough", "brisk")
)
_, _, GAP, STORM, _ = READING.strip().split("\n\n")

# The second paragraph of the reading: its sentences split, joined, turned round, and condensed.
REWRITES = {
    "split": "Then came a choice by the council. To many, it felt like betrayal. The wall would "
    "not be raised again. A fifty-metre gap was cut instead, allowing the tide onto the land. "
    "Samphire rooted in the mud after just two summers. A decade on, salt marsh had replaced the "
    "wheat, teeming with young fish and wading birds.",
    "joined": "Rather than raise the wall again, the council controversially opened a fifty-metre "
    "gap so that the tide could cover the land, a move widely seen as a betrayal, and samphire "
    "rooted in the mud after two summers, while a decade later wading birds and juvenile fish "
    "filled a salt marsh where wheat once grew.",
    "reordered": "Wading birds and young fish now crowd a salt marsh where wheat grew ten years "
    "earlier, and it took samphire only two summers to root in the mud. All this followed from a "
    "fifty-metre gap, cut so that the tide could cover the land. The council chose that over "
    "raising the wall again, though many cried betrayal.",
    "condensed": "Despite cries of betrayal, the council cut a fifty-metre gap and admitted the "
    "tide. Samphire rooted within two summers, and the wheat fields became a salt marsh with "
    "wading birds.",
}
SHELTER = (
    "As a defence, marsh proved to beat wall: waves spend their strength crossing mud and grass "
    "long before they come to any house. Floods reached the sills of its neighbours when a storm "
    "struck in 2013, yet Saltby escaped."
)
BEFORE = (
    "My brother works on a dredger, and he thinks that people on land have no idea how heavy "
    "water is. I asked him about this essay, and he laughed for a good while."
)
AFTER = (
    "I have never lived by the sea myself, so perhaps I should not judge. Our own trouble is a "
    "bypass that has been promised since before I was born."
)


def checked(text, *sources, **options):
    against = [Document(source, f"s{number}") for number, source in enumerate(sources)]
    return check(Document(text, "essay"), against, **options).documents[0]


def others(count):
    return [Writer(seed).paragraph(300) for seed in range(count)]


@pytest.mark.parametrize("between", ["\n\n", " "], ids=["paragraphs", "no breaks"])
@pytest.mark.parametrize("way", REWRITES)
def test_a_rewrite_is_found_with_its_edges(way, between):
    essay, source = between.join([BEFORE, REWRITES[way], AFTER]), READING.replace("\n\n", between)
    (match,) = checked(essay, source, *others(5)).matches
    assert (match.source, match.text, match.source_text) == ("s0", REWRITES[way], GAP)
    assert match.is_counted
    assert match.kind in (Kind.PARAPHRASED, Kind.EDITED)


def test_it_is_found_in_a_library_too_large_for_vectors_to_help(tmp_path):
    books = [Document(Writer(seed).paragraph(30_000), f"book{seed}") for seed in range(3)]
    books.append(Document(Writer(9).around(STORM, filler=5000), "history"))
    dejatext.Index(tmp_path).add(books)
    essay = Document(f"{BEFORE}\n\n{SHELTER}\n\n{AFTER}")
    (match,) = check(essay, tmp_path).documents[0].matches
    assert (match.source, match.text, match.source_text) == ("history", SHELTER, STORM)
    assert check(essay, books).documents[0].matches == (match,)
    assert not check(essay, tmp_path, words_only=True).documents[0].matches


def test_two_rewrites_of_a_friends_essay_are_tied_to_it_and_nobody_else_is():
    texts = {"friend": ORIGINAL, "thorough": THOROUGH, "brisk": BRISK}
    essays = [Document(text, str(name)) for name, text in [*texts.items(), *enumerate(ANSWERS)]]
    result = check(essays, Document(READING, "reading"))
    pairs = {frozenset((pair.a, pair.b)) for pair in result.pairs}
    assert pairs >= {frozenset(("friend", "thorough")), frozenset(("friend", "brisk"))}
    assert set().union(*pairs) == set(texts)
    shares = {each.name: each.reused_share for each in result.documents}
    assert min(shares[name] for name in texts) > 0.7


def test_two_rewrites_of_one_source_are_no_pair():
    essays = [Document(THOROUGH, "thorough"), Document(BRISK, "brisk")]
    result = check(essays, Document(ORIGINAL, "source"))
    assert not result.pairs
    assert [{m.source for m in each.matches} for each in result.documents] == [{"source"}] * 2


def test_two_rewrites_of_the_template_are_no_pair():
    essays = [Document(THOROUGH, "thorough"), Document(BRISK, "brisk")]
    assert check(essays).pairs
    assert not check(essays, template=Document(ORIGINAL, "task")).pairs


def test_a_word_longer_than_any_sentence_does_no_harm():
    (match,) = checked(f"{REWRITES['split']} {'x' * 3_000_000}", READING).matches
    assert match.source_text == GAP


def test_honest_writing_on_the_subject_is_no_rewrite():
    assert not checked(ORIGINAL, READING).matches
    assert not checked(THOROUGH, READING, *ANSWERS).matches


def test_an_own_paragraph_between_rewritten_ones_is_left_out():
    first, second, third, _ = BRISK.split("\n\n")
    essay = "\n\n".join([first, second, BEFORE, third])
    matches = checked(essay, ORIGINAL).matches
    assert coverage(matches, span_of(BEFORE, essay)) == 0
    assert min(coverage(matches, span_of(each, essay)) for each in (second, third)) > 0.9


def test_a_comment_beside_a_cited_rewrite_is_not_counted():
    cited = f"Abara (2014) tells it so. {REWRITES['condensed']}"
    essay = checked(f"{BEFORE}\n\nThe marsh had a price as well. {cited}\n\n{AFTER}", READING)
    assert {match.group for match in essay.matches} == {Group.CITED}
    assert essay.reused_share == 0


def test_the_evidence_says_which_sentences_and_terms_and_how_far_the_source_stands_out():
    essay = f"{BEFORE}\n\n{REWRITES['reordered']}"
    rival = "Samphire grows on any salt marsh, where wading birds feed. " + Writer(1).paragraph(80)
    (alone,), (match,) = (checked(essay, READING, *more).matches for more in ([], [rival]))
    pairs = {pair.span.of(essay)[:12]: pair.source_span.of(READING) for pair in match.sentences}
    assert "salt marsh full of wading birds" in pairs["Wading birds"]
    assert "gap of fifty metres" in pairs["All this fol"]
    shared = [span.of(essay) for span in match.terms.shared]
    assert {"Wading", "samphire", "betrayal"} <= set(shared)
    assert not {"crowd", "cried", "the"} & set(shared)
    assert (alone.terms.next_best, match.terms.next_best) == (0, 4)
    assert match.terms.next_best < len(shared) < match.terms.count
    classmates = [Document(f"{GAP} {each}", str(n)) for n, each in enumerate(ANSWERS)]
    in_class = check([*classmates, Document(essay, "essay")], Document(READING, "s0"))
    assert [each.terms for each in in_class.documents[-1].matches] == [alone.terms]
    assert checked(f"{BEFORE}\n\n{GAP}", READING).matches[0].terms is None


def test_the_report_and_the_json_show_the_terms(page, tmp_path):
    essay = f"{BEFORE}\n\n{REWRITES['reordered']}"
    result = check(Document(essay, "essay"), Document(READING, "reading"))
    (match,) = json.loads(json.dumps(to_json(result)))["documents"][0]["matches"]
    terms = match["terms"]
    assert essay[slice(*terms["shared"][0])] == "Wading"
    (tmp_path / "report.html").write_text(to_html(result), "utf-8")
    page.goto(f"{(tmp_path / 'report.html').as_uri()}#/match/0/0")
    said = f"This source has {len(terms['shared'])} of the passage’s {terms['count']} uncommon"
    expect(page.locator(".terms")).to_contain_text(f"{said} words, and no other text has any.")
    expect(page.locator(".terms mark").first).to_have_text("Wading")


def test_a_library_of_version_1_gains_the_search_without_its_files(tmp_path):
    shutil.unpack_archive(HERE.parents[1] / "version-1" / "library.zip", tmp_path)
    library = dejatext.Index(tmp_path / "library")
    written = (HERE.parents[2] / "examples/essays/gus-paraphrased.txt").read_text("utf-8")
    essay = Document(written.split("\n\n")[2].strip())

    def have_terms():
        return ["term_stems" in Pages(file) for file in library.path.glob("*.meaning")]

    assert not check(essay, library, words_only=True).documents[0].matches
    before = check(essay, library).documents
    assert [(m.source, m.text) for m in before[0].matches] == [
        ("sources/fog-signals.txt", essay.text)
    ]
    assert before[0].matches[0].terms.shared
    assert have_terms() == [False]
    texts = [library.document(each.name) for each in library.documents()]
    library.add([])
    assert have_terms() == [True]
    assert not library.verify()
    assert [library.document(each.name) for each in library.documents()] == texts
    assert check(essay, library).documents == before
