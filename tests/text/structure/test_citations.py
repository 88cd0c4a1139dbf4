"""Citations as the style manuals and pupils write them, and brackets that cite nothing."""

import pytest
from prose import Writer

import dejatext
from dejatext import Document, Group

P = (
    "The keepers trimmed the wicks every four hours and logged each passing vessel in a ledger, "
    "since storms sometimes cut the rock off for weeks"
)
CITED = "Abara (2014) studied the towers of the north."
WORKS = "\n\nWorks Cited\n\nAbara, Nneka. The Weather Side. Harbour Press, 1998."
NUMBERED = "\n\nReferences\n\n24. Abara N, Rao T. Lamps and ledgers. J Coast Hist. 2014;12(3):21-4."

APA = [
    *["(Abara & Rao, 2014, pp. 3–5)", "(Abara et al., 2014a, 2014b)", "(Abara, n.d.-a, para. 4)"],
    *["(Northern Lights Trust [NLT], 2020)", "(Abara, 1900/1953)", "(“Rock Stations,” 2020)"],
    *["(Rao, 1982, as cited in Abara, 2014)", "(N. Abara, personal communication, May 3, 2020)"],
    *["(Abara, in press)", "(Plato, ca. 1560)", "(Abara, 2014, Chapter 3)", "(2014, p. 3)"],
]
MLA = [
    *["(Abara and Rao 45-47)", "(Abara et al. 4)", '("Short Title" 46)', "(qtd. in Abara 45)"],
    *["(Abara, Weather Side 45)", '(Abara, "Lamps" 45)', "(N. Abara 183)", "(Abara, par. 4)"],
    *["(Abara 2: 1-10)", "(Shakespeare 3.1.56-58)", "(Ham. 1.5.35)", "(lines 1–4)", "(Abara xi)"],
    *["(Abara 45; Rao 3)", "(Department of Trade 45, 48)", "(Beacons 00:03:16-17)", "(de Vries 4)"],
]
CHICAGO_AND_HARVARD = [
    *["(Abara 2020: 215)", "(Abara and Rao 2014, 45–46)", "(Austen [1813] 2003, 45)"],
    *["(Abara, no date)", "(Abara 2014, chap. 3)", "(Abara et al 2014 p. 4)"],
]
NUMERIC = ["[1]–[3]", "[1], [4]", "[4, pp. 3-5]", "[3, Sec. 4.5]", "[5, eq. (2)]", "(2)", "(1,3-5)"]
NUMERIC += ["[4: 79]", "(5 p. 23)", "(5, p23)"]
PUPILS = ["(paragraph 3)", "(par. 4)", "(line 12)", "(Paragraph two)", "(pg 4)", "(Act 3, Scene 1)"]


def groups(body, source=f"{P}.", end=""):
    writer = Writer(1)
    essay = Document(writer.around(body, filler=60) + end, "essay", encoding="utf-8")
    result = dejatext.check(essay, Document(writer.around(source), "source"), words_only=True)
    return [match.group for match in result.documents[0].matches]


@pytest.mark.parametrize("citation", APA + MLA + CHICAGO_AND_HARVARD + NUMERIC + PUPILS)
def test_citations_in_brackets(citation):
    assert groups(f"{P} {citation}.") == [Group.CITED]
    assert groups(f'"{P}" {citation}.') == [Group.QUOTED_AND_CITED]
    assert groups(f"It is put so:\n\n    {P}. {citation}") == [Group.QUOTED_AND_CITED]


@pytest.mark.parametrize(
    "form",
    [
        *['A writes, "{}" (46).', '"{}" (46–47).', '"{}." (46) I agree.', "“{}” (3.1.56)."],
        *['"{}" (Abara).', '"{}" ("Short Title").', '"{}" (ch. 2).', "So:\n\n    {}. (46)"],
        *['"{}" https://example.org/a.html', '"{}." https://example.org/a And so on.'],
        *['"{}" (www.example.org).', '"{}."\nSource: https://example.org/towers'],
        *['In paragraph 3 it says "{}."', 'In the third paragraph, "{}."', '"{}" on page 4.'],
        *['"{}".18(p335) So it was.', '"{}"3 and so on.', '"{}" (46; ch. 2).'],
        *['Line 2 states,"{}."', 'The 3 paragraph says, " {}."', 'On page 2 it says"{}."'],
        *['Paragraph five says, "{}."', 'Abara writes, "{}" (2014).', '"{}," we read (146).'],
    ],
)
def test_little_is_needed_beside_a_quotation(form):
    assert groups(form.format(P)) == [Group.QUOTED_AND_CITED]


@pytest.mark.parametrize(
    "form",
    [
        *["Abara et al. (2014) found this: {}.", "Abara and Rao (n.d.) agree. {}.", "{}.¹⁻³"],
        *["The Northern Lights Trust (NLT, 2020) agrees. {}.", "Abara (2) found that {}."],
        *["Abara11 found that {}.", '{} ("Rock Stations").', '{} (Abara, "Lamps").'],
        *["According to the Board of Trade (1998), {}.", "Abara et al. (31) agree. {}."],
        *[
            "Abara points out that {} (201).",
            "{}.1,2 So it was.",
            "{} (Abara\n2014).",
            "Abara (2014, 45) agrees. {}.",
        ],
    ],
)
def test_citations_in_prose(form):
    assert groups(form.format(P)) == [Group.CITED]


@pytest.mark.parametrize(
    ("form", "references"),
    [
        *[("{} (Abara).", WORKS), ("Abara argues that {}.", WORKS), ("{} (24).", NUMBERED)],
        *[("According to Abara, {}.", WORKS), ("One survey (24) has it that {}.", NUMBERED)],
    ],
)
def test_the_reference_list_settles_what_is_in_doubt(form, references):
    assert groups(form.format(P)) == [Group.UNMARKED]
    assert groups(form.format(P), end=references) == [Group.CITED]


@pytest.mark.parametrize(
    "form",
    [
        *["There are two reasons: (1) {}, and (2) it was cold.", "(1) {}. (2) It was cold."],
        *["They had to (1) wait and (2) see. {}.", "Maria Holt (46) said that {}.", "{} (1870)."],
        *["{}, like my grandmother (82).", "{} with Tom (9).", "{} (1914–1918).", "{} (aged 46)."],
        *["After the Crimean War (1853) {}.", "Grace Darling (1815–1842) knew it. {}."],
        *["{}, so that t = 4n (2).", "By equation (2), {}.", "{} and we lost (3-1).", "{} (45%)."],
        *["{} (see Chapter 2).", "{} (Table 2).", "{} (Scotland).", "For three (3) days {}."],
        *["In line with this, {}.", "{} (see page 4).", "She argues that {}."],
        *['It was " odd. {} He said "very well" to it.'],
        *['{} at "Les Phares" (Lighthouses).', "t = 4n (2)\n\n{} as the law demands (2)."],
    ],
)
def test_what_only_looks_like_a_citation_excuses_nothing(form):
    assert groups(form.format(P)) == [Group.UNMARKED]


@pytest.mark.parametrize("form", ['(1) "{}." (2) "It was cold."', '"{}" (1870).', '"{}" (sadly).'])
def test_nor_does_it_beside_a_quotation(form):
    assert groups(form.format(P)) == [Group.QUOTED]


@pytest.mark.parametrize("citation", ["(2)", "[7]", "(Abara 45)", "(paragraph 3)"])
def test_a_citation_that_was_copied_with_its_sentence_is_the_sources(citation):
    copied = f"{P} {citation}."
    assert groups(copied, copied) == [Group.UNMARKED]


@pytest.mark.parametrize(
    "signal",
    [
        *["She goes on to argue that", "Abara also notes that", "The authors further found that"],
        *["In addition, the study shows that", "According to her,", "Weiter argumentiert sie:"],
        *["Elle ajoute que", "La autora también señala que", "Далее автор отмечает:", "她还指出，"],
    ],
)
def test_an_attribution_carries_the_last_citation_on(signal):
    assert groups(f"{CITED}\n\n{signal} {P}.") == [Group.CITED]
    assert groups(f"I studied the towers.\n\n{signal} {P}.") == [Group.UNMARKED]


@pytest.mark.parametrize(
    ("between", "group"),
    [
        ("She adds that they were dear.\n\nShe then explains that", Group.CITED),
        ("I doubt it.\n\nAbara replies and I listen. Abara adds that", Group.CITED),
        ("I doubt it.\n\nMy aunt lived there. She says that", Group.UNMARKED),
        ("Rao argues that", Group.UNMARKED),
        ("I would argue that", Group.UNMARKED),
        ("", Group.UNMARKED),
    ],
)
def test_how_far_a_citation_is_carried(between, group):
    assert groups(f"{CITED}\n\n{between} {P}.") == [group]


def test_an_attribution_that_was_copied_carries_nothing_on():
    copied = f"The study found that {P}."
    assert groups(f"{CITED}\n\n{copied}", copied) == [Group.UNMARKED]
