"""Only taken words are matched, and what a match says of them is true."""

from dataclasses import replace
from pathlib import Path

import pytest
from prose import Writer, coverage, matches_of, span_of

from dejatext import Document, Group, Kind, Span, check
from dejatext.report.pan import whole_passages

EXAMPLES = Path(__file__).parents[3] / "examples"
FOG = (EXAMPLES / "sources/fog-signals.txt").read_text("utf-8")
PARAPHRASE = (EXAMPLES / "essays/gus-paraphrased.txt").read_text("utf-8").split("\n\n")[2].strip()
GERMAN = (EXAMPLES / "essays/hanna-translated.txt").read_text("utf-8").split("\n\n")[2].strip()
TOWER = (EXAMPLES / "sources/lighthouse-history.txt").read_text("utf-8")

FIRST = (
    "Beekeepers in the upland valleys moved their hives every August to the heather, where a "
    "colony could double its stores within three dry weeks"
)
SECOND = (
    "The carts travelled by night, since a jolted colony will smother itself in the heat, and "
    "the drivers stuffed every entrance with damp moss"
)
SOURCE = f"Honey was once a crop like any other. {FIRST}. {SECOND}. Little of this survives."
OWN = "My uncle never believed a word of such stories, and I rather admire him for it."


def checked(text, source, **options):
    return check(Document(text, "essay"), Document(source, "source"), **options).documents[0]


def texts(matches):
    return [match.text.strip('".') for match in matches]


@pytest.mark.parametrize("words_only", [True, False])
@pytest.mark.parametrize("between", ["The excerpt also says", f"(41). {OWN} It goes on:"])
def test_what_stands_between_two_quotations_is_not_matched(between, words_only):
    essay = f'The writer tells us that "{FIRST}." {between} "{SECOND}."'
    matches = checked(essay, SOURCE, words_only=words_only).matches
    assert texts(matches) == [FIRST, SECOND]
    for match in matches:
        assert match.kind is Kind.VERBATIM
        assert all(len(pair.span) > 100 for pair in match.sentences)


@pytest.mark.parametrize("words_only", [True, False])
def test_an_own_sentence_between_two_copies_is_cut_out_but_pan_joins_them(words_only):
    own = "I doubt that my uncle would agree."
    essay = f"{FIRST}. {own} {SECOND}."
    matches = checked(essay, SOURCE, words_only=words_only).matches
    assert texts(matches) == [FIRST, SECOND]
    assert [span for span, *_ in whole_passages(matches)] == [Span(0, len(essay))]
    assert not whole_passages([replace(match, group=Group.COMMON) for match in matches])


def test_a_reworded_sentence_between_two_copies_is_taken():
    original = "The journey was slow and costly, and many a hive was lost upon the road."
    reworded = "Getting there took time and money, and hives were often lost."
    essay = f"{FIRST}. {reworded} {SECOND}."
    (match,) = checked(essay, f"{FIRST}. {original} {SECOND}.").matches
    assert match.text == essay


def test_a_paraphrase_stays_whole_with_its_sentence_pairs():
    (match,) = checked(PARAPHRASE, FOG).matches
    assert (match.kind, match.text) == (Kind.PARAPHRASED, PARAPHRASE)
    assert sum(len(pair.span) for pair in match.sentences) > 0.9 * len(PARAPHRASE)


def mosaic(writer, original, places):
    phrases = [" ".join(original[at : at + 13]) for at in places]
    sentences = [" ".join([*writer.words(7), phrase, *writer.words(5)]) for phrase in phrases]
    return phrases, " ".join(f"{each[0].upper()}{each[1:]}." for each in sentences)


@pytest.mark.parametrize("language", ["en", "de", "ru"])
def test_of_a_mosaic_the_phrases_are_matched_and_not_the_words_around_them(language):
    writer = Writer(2, language)
    original = writer.words(600)
    phrases, text = mosaic(writer, original, [26, 390, 130, 520, 260])
    essay = writer.around(text)
    matches = matches_of(essay, writer.join(original))
    assert all(coverage(matches, span_of(phrase, essay)) == 1 for phrase in phrases)
    assert sum(len(match.span) for match in matches) < 1.1 * sum(map(len, phrases))
    assert {match.kind for match in matches} <= {Kind.VERBATIM, Kind.EDITED}


def test_a_short_phrase_is_reported_only_near_a_mosaic_from_its_source():
    writer = Writer(2)
    original = writer.words(600)
    _, text = mosaic(writer, original, [26, 390, 130, 520, 260])
    (phrase,), lone = mosaic(writer, original, [325])
    rest = f"{writer.paragraph(65)} {lone}"
    essay = f"{text}\n\n{rest}"
    assert coverage(matches_of(essay, writer.join(original)), span_of(phrase, essay)) == 1
    assert not matches_of(rest, writer.join(original))
    far = f"{text}\n\n{writer.paragraph(600)} {rest}"
    matches = matches_of(far, writer.join(original))
    assert matches
    assert coverage(matches, span_of(phrase, far)) == 0


def test_a_summary_stays_whole():
    writer = Writer(3)
    original = writer.words(800)
    scraps = [original[at : at + 4] + writer.words(1) for at in range(20, 800, 30)]
    summary = writer.join([word for scrap in scraps for word in scrap])
    essay = writer.around(summary)
    (match,) = matches_of(essay, writer.around(writer.join(original)))
    assert match.kind is Kind.SUMMARISED
    assert coverage([match], span_of(summary, essay)) > 0.9


def test_a_run_from_another_source_is_found_amid_a_passage():
    writer = Writer(5)
    before, after, run = writer.paragraph(260), writer.paragraph(260), writer.paragraph(20)
    essay = f"{before} {run} {after}"
    matches = matches_of(essay, f"{before} {after}", writer.around(run))
    assert [match.source for match in matches] == ["s0", "s1", "s0"]


def test_classmates_do_not_hide_a_translation():
    writer = Writer(6)
    essay = Document(f"{writer.paragraph(100)}\n\n{GERMAN}", "essay")
    others = [Document(writer.paragraph(300), f"other {n}") for n in range(29)]
    sources = [Document(FOG, "fog"), Document(TOWER, "tower")]
    alone, in_class = (
        next(each for each in check(documents, sources).documents if each.name == "essay").matches
        for documents in ([essay], [essay, *others])
    )
    assert [(match.kind, match.text) for match in alone] == [(Kind.TRANSLATED, GERMAN)]
    assert [match.span for match in in_class] == [match.span for match in alone]
