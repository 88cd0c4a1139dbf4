"""Groups: how a passage was presented, and what that does to the share."""

import textwrap
from functools import partial

import pytest
from prose import Writer, coverage, matches_of, span_of
from references import LISTS

import dejatext
from dejatext import Document, Group, Kind
from dejatext.text.document import Region, Role

check = partial(dejatext.check, words_only=True)

P = (
    "The keepers trimmed the wicks every four hours and logged each passing vessel in a ledger. "
    "Storms sometimes cut the rock off for weeks, so flour and lamp oil were stored in the cellar "
    "beneath the spiral stair."
)
Q = (
    "Beekeepers in the upland valleys move their hives to the heather in late summer. The honey "
    "that results is dark and nearly solid, and must be pressed from the comb because no extractor "
    "can spin it loose."
)
LINE = "Fog bells were wound by hand twice a night until engines arrived."
REFERENCES = [
    "Abara, N., & Lindqvist, T. (2014). Lamps and ledgers: Daily work on rock stations. Journal of "
    "Coastal History, 12(3), 211-240.",
    "de Vries, Maud. The Weather Side. Harbour Press, 1998.",
    "[3] T. Okonkwo and P. Reyes, “Fog signals after 1870,” Sea Review, vol. 4, pp. 1-19, 2003.",
    "Northern Lights Trust (2020). Visiting the towers. https://example.org/towers",
    "Иванов И. И. Маяки северных морей. М.: Наука, 1987. 240 с.",
]


def checked(body, source=P, **options):
    writer = Writer(1)
    essay = Document(writer.around(body, filler=60), "essay", encoding="utf-8")
    return check(essay, Document(writer.around(source), "source"), **options).documents[0]


def groups(body, source=P):
    return [match.group for match in checked(body, source).matches]


@pytest.mark.parametrize(
    "form",
    [
        *['"{}"', "“{}”", "‘{}’", "'{}'", "„{}“", "»{}«", "« {} »", "«{}»", "「{}」", "``{}''"],
        *['She writes: "{}" That is my point.', "> {}", "As follows:\n\n    {}"],
    ],
)
def test_quotation_marks_of_many_languages(form):
    (match,) = checked(form.format(P)).matches
    assert (match.group, match.kind, match.text) == (Group.QUOTED, Kind.VERBATIM, P)


def test_chinese_quotation_and_citation():
    passage = Writer(2, "zh").paragraph(40)
    assert groups(f"他写道：“{passage}”", passage) == [Group.QUOTED]
    assert groups(f"他写道：“{passage}”（王明，2019）。", passage) == [Group.QUOTED_AND_CITED]
    assert groups(f"{passage[:-1]}[3]。", passage) == [Group.CITED]


@pytest.mark.parametrize(
    "form",
    [
        *["{} (Abara, 2014).", "{}. (Abara 2014)", "{} (see Abara et al., 2014, p. 3; Rao, 2020)."],
        *["{} [12].", "{}.[3, 5-7]", "{}.²", "{} (Abara 45).", "{} (vgl. Müller 2019, S. 4)."],
        *["{} (Иванов, 1987).", "According to Abara (2014), {}.", "Abara [2] reports this. {}."],
        "Abara and Rao (2014, p. 7) put it so:\n\n{}.",
    ],
)
def test_citations_of_many_styles(form):
    document = checked(form.format(P[:-1]))
    assert [match.group for match in document.matches] == [Group.CITED]
    assert document.reused_share > 0.15


@pytest.mark.parametrize(
    "form",
    [
        *['"{}" (Abara, 2014, p. 3).', 'Abara (2014) writes: "{}"', "“{}” [4]", "«{}»¹"],
        *["Abara (2014) writes:\n\n    {}", "> {} (Abara 2014)", '"{}" writes Abara (2014).'],
    ],
)
def test_a_cited_quotation_is_shown_but_not_counted(form):
    document = checked(form.format(P))
    assert [match.group for match in document.matches] == [Group.QUOTED_AND_CITED]
    assert document.reused_share == 0


@pytest.mark.parametrize(
    "form",
    [
        "Towers were dear (Abara, 2014). {}",
        "{} I think towers were dear (Abara, 2014).",
        "Abara (2014) says so.\n\nI disagree with that view.\n\n{}",
        "{} (March 2014)",
        "{} (see Figure 3)",
        'He said "never mind.\n\n{}\n\nShe said "very well" to it.',
        "He said “never mind. {} She said “very well” to it.",
        "The students' view isn't mine. {} The keepers' view is.",
        "References\n\n{}",
        "References\n\nAbara (2014) is good. In 1870, things changed.\n\n{}",
    ],
)
def test_marks_that_belong_to_other_text_excuse_nothing(form):
    assert groups(form.format(P)) == [Group.UNMARKED]


@pytest.mark.parametrize("citation", ["", " (Abara, 2014)"])
def test_a_quoted_line_does_not_excuse_the_paragraph_around_it(citation):
    document = checked(f'{P} "{LINE}"{citation} {Q}', f"{P} {LINE} {Q}")
    quoted = Group.QUOTED_AND_CITED if citation else Group.QUOTED
    assert [(m.group, m.text, m.source_text) for m in document.matches] == [
        (Group.UNMARKED, P, P),
        (quoted, LINE, LINE),
        (Group.UNMARKED, Q, Q),
    ]
    assert len({match.passage for match in document.matches}) == 1


def test_marks_that_were_copied_with_the_text_are_not_the_writers():
    copied = f'{P[:-1]} (Abara, 2014). "{LINE}" {Q[:-1]} [7].'
    assert groups(copied, copied) == [Group.UNMARKED]


@pytest.mark.parametrize("form", ['"{}" (Abara, 2014, p. 3).', "As Abara (2014) says:\n\n> {}"])
def test_two_students_may_quote_and_cite_the_same_lines(form):
    assert groups(form.format(P), form.format(P)) == [Group.QUOTED_AND_CITED]


@pytest.mark.parametrize("paragraphs", [4, 20])
@pytest.mark.parametrize("role", [Role.BLOCK_QUOTE, Role.BIBLIOGRAPHY, Role.NOTE])
@pytest.mark.parametrize("width", [70, 1000])
def test_no_style_excuses_a_whole_essay(paragraphs, role, width):
    taken = [textwrap.fill(Writer(n).paragraph(65), width) for n in range(paragraphs)]
    text = "Abara (2014) writes:\n\n" + "\n\n".join(f"{each} [1]" for each in taken)
    regions = tuple(Region(span_of(f"{each} [1]", text), role) for each in taken)
    sources = [Document(each, str(number)) for number, each in enumerate(taken)]
    (document,) = check(Document(text, regions=regions), sources).documents
    assert document.reused_words == 65 * paragraphs


def test_a_long_quotation_among_the_writers_own_text_is_not_counted():
    quotation = Writer(2).paragraph(250)
    essay = Writer(1).around(f"Abara (2014) writes:\n\n> {quotation}")
    (match,) = check(Document(essay, encoding="utf-8"), Document(quotation)).documents[0].matches
    assert match.group is Group.QUOTED_AND_CITED


def test_one_citation_does_not_cover_the_paragraphs_before_its_own():
    assert groups(f"{P}\n\n{Q[:-1]} [1].", f"{P} {Q}") == [Group.UNMARKED, Group.CITED]


def test_a_cited_paraphrase_is_not_counted():
    writer = Writer(3)
    words = writer.words(110)
    phrases = [words[at : at + 6] for at in range(0, 110, 6)]
    reworded = writer.join([word for p in phrases for word in writer.random.sample(p, len(p))])
    assert checked(reworded, writer.join(words)).reused_share > 0.3
    cited = checked(f"{reworded[:-1]} (Abara, 2014).", writer.join(words))
    assert [(m.group, m.kind) for m in cited.matches] == [(Group.CITED, Kind.PARAPHRASED)]
    assert cited.reused_share == 0


@pytest.mark.parametrize("heading", ["References", "5. Literaturverzeichnis", "WORKS CITED:", ""])
@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n"])
def test_a_bibliography_leaves_both_sides_of_the_share(heading, between):
    listed = between.join(REFERENCES if heading else REFERENCES[:3])
    essay = Document(f"{P}\n\n{heading}\n{listed}\n")
    (document,) = check(essay, Document(f"{listed}\n\n{Q}\n\n{P}\n\n{LINE}")).documents
    assert [match.group for match in document.matches] == [Group.UNMARKED, Group.BIBLIOGRAPHY]
    assert document.reused_share == 1


@pytest.mark.parametrize("style", LISTS)
@pytest.mark.parametrize("heading", ["References", ""])
@pytest.mark.parametrize(("width", "between"), [(999, "\n"), (72, "\n"), (72, "\n\n")])
def test_reference_lists_of_many_styles(style, heading, width, between):
    listed = between.join(textwrap.fill(entry, width) for entry in LISTS[style])
    text = f"{heading}\n{listed}\n\n{textwrap.fill(P, width)}"
    assert groups(text, text) == [Group.BIBLIOGRAPHY, Group.UNMARKED]


def test_the_end_of_an_entry_may_have_come_apart():
    text = "\n\n".join(["References", REFERENCES[0], "Viking.", "https://example.org/a", P])
    assert [match.text for match in checked(text, text).matches if match.is_counted] == [P]


def test_wrapped_entries_are_bibliography_and_an_appendix_after_them_is_not():
    listed = "\n".join(textwrap.fill(entry, 60, subsequent_indent="  ") for entry in REFERENCES)
    text = f"References\n{listed}\n{textwrap.fill(P, 60)}"
    assert groups(text, text) == [Group.BIBLIOGRAPHY, Group.UNMARKED]


def test_essays_that_share_only_the_prompt_make_no_pairs():
    essays = [
        Document(f"{P}\n\nThe main reason {Writer(n).paragraph(90)}", str(n)) for n in range(3)
    ]
    assert len(check(essays).pairs) == 3
    result = check(essays, template=Document(P, "task"))
    assert result.pairs == []
    for document in result.documents:
        assert [(m.group, m.source, m.text) for m in document.matches] == [("template", "task", P)]
        assert document.reused_share == 0


def test_identical_work_on_a_template_is_wholly_reused():
    task = Writer(4).paragraph(60)
    result = check([Document(f"{task}\n{P}", name) for name in "ab"], template=Document(task))
    assert [document.reused_share for document in result.documents] == [1, 1]


def test_answers_between_the_questions_of_a_form_are_not_template():
    writer = Writer(5)
    questions, answers = ([writer.paragraph(13) for _ in range(5)] for _ in range(2))
    filled = "\n".join(line for pair in zip(questions, answers, strict=True) for line in pair)
    result = check(
        [Document(filled, name) for name in "ab"], template=Document("\n".join(questions))
    )
    assert [m.text for m in result.documents[0].matches if m.is_counted] == answers
    assert result.documents[0].reused_share == 1


def test_a_template_among_the_essays_is_not_one_of_them(tmp_path):
    for name, text in ("task.txt", P), ("a.txt", f"{P} {Q}"), ("b.txt", f"{P} {LINE}"):
        (tmp_path / name).write_text(text, encoding="utf-8")
    result = check(tmp_path, template=tmp_path / "task.txt")
    assert [document.reused_share for document in result.documents] == [0, 0]


@pytest.mark.parametrize("students", [6, 40])
def test_what_many_share_is_counted_unless_asked_otherwise(students):
    essays = [
        Document(Writer(n).around(f"{P}\n\n{Q}" if n < 2 else P), f"{n:02}")
        for n in range(students)
    ]
    essays[2:2] = [Document(Writer(f"own {n}").around(), f"own {n}") for n in range(students)]
    last = check(essays).documents[students - 1]
    assert [(m.shared_by, m.is_counted) for m in last.matches] == [(students, True)]

    result = check(essays, ignore_shared_by=5)
    assert [(m.text, m.shared_by, m.ignored) for m in result.documents[0].matches] == [
        (P, students, True),
        (Q, 2, False),
    ]
    assert [(pair.a, pair.b) for pair in result.pairs] == [("00", "01")]
    assert result.documents[students - 1].reused_share == 0


def test_sharing_is_counted_without_comparing_the_submissions_too():
    essays = [Document(Writer(n).around(P), str(n)) for n in range(4)]
    result = check(essays, Document(P), sources_only=True, ignore_shared_by=4)
    assert {(m.shared_by, m.ignored) for d in result.documents for m in d.matches} == {(4, True)}


def test_a_students_own_drafts_make_no_pair():
    files = [("a", "v1", P), ("a", "v2", textwrap.fill(P)), ("a", "intro", Q), ("b", "v1", P)]
    result = check(
        [
            Document(Writer(name).around(text), f"{who}/{name}", submission=who)
            for who, name, text in files[:3]
        ]
        + [Document(Writer(9).around(P), "b/v1", submission="b")]
    )
    (pair,) = result.pairs
    assert (pair.a, pair.b, pair.documents) == ("a", "b", (("a/v1", "b/v1"), ("a/v2", "b/v1")))
    assert pair.words == len(P.split())
    assert {m.shared_by for d in result.documents for m in d.matches} == {2}


@pytest.mark.parametrize("seed", range(20))
def test_a_passage_survives_ocr_noise(seed):
    random = Writer(seed).random
    noisy = "".join(
        random.choice("ceilmno1") if c.isalpha() and random.random() < 0.08 else c for c in P
    )
    essay = Writer(seed).around(noisy)
    (match,) = matches_of(essay, Writer(99).around(P))
    assert match.kind is Kind.EDITED
    assert coverage([match], span_of(noisy, essay)) > 0.95
    assert len(match.span) <= len(noisy)
