"""What counts as a passage, and where it ends."""

from functools import partial

import pytest
from prose import Writer, coverage, matches_of, span_of

import dejatext
from dejatext import Document, Group, Kind

check = partial(dejatext.check, words_only=True)
NOTICE = (
    "This article is distributed under the terms of a Creative Commons licence, which permits use "
    "and reproduction in any medium, provided that the original authors and source are credited."
)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("edits", [0, 0.2])
@pytest.mark.parametrize("theirs_between", [0, 40])
def test_a_writers_own_paragraph_between_copied_ones_is_left_out(seed, edits, theirs_between):
    writer = Writer(seed)
    first, second, own = writer.words(100), writer.words(100), writer.paragraph(40)
    source = writer.around(writer.join(first + writer.words(theirs_between) + second))
    copies = [writer.join(writer.edit(words, edits)) for words in (first, second)]
    essay = writer.around(f"{copies[0]}\n\n{own}\n\n{copies[1]}")
    matches = matches_of(essay, source)
    assert coverage(matches, span_of(own, essay)) < 0.05
    assert [coverage(matches, span_of(copy, essay)) > 0.85 for copy in copies] == [True, True]


def test_a_long_edited_passage_is_one_match():
    writer = Writer(1)
    original = writer.words(4000)
    copy = writer.join(writer.edit(original, 0.45))
    essay = writer.around(copy, filler=3000)
    (match,) = matches_of(essay, writer.around(writer.join(original), filler=9000))
    assert coverage([match], span_of(copy, essay)) > 0.99


def test_paragraphs_from_two_places_in_a_source_are_two_matches():
    writer = Writer(2)
    first, second = writer.paragraph(40), writer.paragraph(40)
    essay = writer.around(f"{second} {first}")
    matches = matches_of(essay, writer.around(first, second, filler=300))
    assert [(m.text, m.kind) for m in matches] == [(second, Kind.VERBATIM), (first, Kind.VERBATIM)]


def test_scraps_from_all_over_a_text_are_one_passage():
    writer = Writer(3)
    original = writer.words(800)
    summary = writer.join([word for at in range(20, 800, 110) for word in original[at : at + 14]])
    essay, source = writer.around(summary), writer.around(writer.join(original))
    (match,) = matches_of(essay, source)
    assert match.kind is Kind.EDITED
    assert coverage([match], span_of(summary, essay)) > 0.9
    assert match.text in summary
    assert match.source_text == writer.join(original).rstrip(".") + "."


def test_a_passage_with_its_words_shuffled_is_found():
    writer = Writer(4)
    original = writer.words(700)
    shuffled = writer.join(writer.random.sample(original, len(original)))
    essay = writer.around(shuffled, filler=800)
    (match,) = matches_of(essay, writer.around(writer.join(original), filler=800))
    assert match.kind is Kind.PARAPHRASED
    assert coverage([match], span_of(shuffled, essay)) > 0.9


@pytest.mark.parametrize("language", ["en", "de", "zh", "ja", "ko"])
def test_unrelated_texts_do_not_match(language):
    writer = Writer(5, language)
    result = check([Document(writer.paragraph(3000), str(number)) for number in range(12)])
    assert [document.reused_share for document in result.documents] == [0] * 12


def test_naming_the_same_people_is_not_reuse():
    names = "Orla Venn (Maud Ellery), Tobias Quill (Anton Reyes) and Imke Sorel (Petra Lindqvist)"
    review = f"I never believed in {names}, who spend two hours shouting in a lighthouse."
    praise = f"What a joy it is to watch {names} as their long winter slowly ends."
    assert not matches_of(review, praise)
    assert matches_of(review.replace("never", "hardly"), review)


def test_a_stretch_is_reported_once_for_its_best_source():
    writer = Writer(6)
    words = writer.words(90)
    passage = writer.join(words)
    edited = writer.around(writer.join(writer.edit(words, 0.2)))
    (match,) = matches_of(writer.around(passage), edited, writer.around(passage))
    assert (match.source, match.kind, match.also_count) == ("s1", Kind.VERBATIM, 1)
    assert [(other.source, other.kind) for other in match.also] == [("s0", Kind.EDITED)]


def test_the_source_comes_before_classmates_who_copied_it_too():
    writer = Writer(7)
    passage = writer.paragraph(60)
    essays = [Document(writer.around(passage), f"essay{n}") for n in range(40)]
    result = check(essays, Document(writer.around(passage), "textbook"))
    found = {(m.source, m.also_count) for document in result.documents for m in document.matches}
    assert found == {("textbook", 39)}


def test_a_notice_that_many_sources_carry_is_boilerplate_but_prose_is_not():
    writer = Writer(8)
    prose = writer.paragraph(39)
    sources = [Document(f"{NOTICE}\n\n{writer.around(prose)}", f"s{n}") for n in range(4)]
    (essay,) = check(Document(f"{prose}\n\n{writer.paragraph(39)}\n\n{NOTICE}"), sources).documents
    assert [match.group for match in essay.matches] == [Group.UNMARKED, Group.BOILERPLATE]
    assert essay.reused_share == 0.5
    assert [match.group for match in matches_of(NOTICE, sources[0].text)] == [Group.UNMARKED]
