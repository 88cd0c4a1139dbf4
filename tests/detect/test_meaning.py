"""Paraphrase and translation, with the real model."""

import random
from pathlib import Path

import pytest
from prose import Writer, coverage, span_of

from dejatext import Document, Group, Kind, align, check
from dejatext.detect.translations.chains import chain_sentences
from dejatext.similarity.embedding import load_embedding
from dejatext.similarity.sentences import language_number, read_sentences, without_lists
from dejatext.text.rarity import read_words

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name):
    return (EXAMPLES / name).read_text("utf-8")


def paragraph(name, number):
    return example(name).split("\n\n")[number].strip()


FOG, TOWER = example("sources/fog-signals.txt"), example("sources/lighthouse-history.txt")
SIREN, LAMP = (
    paragraph("sources/fog-signals.txt", 3),
    paragraph("sources/lighthouse-history.txt", 3),
)
PARAPHRASE = paragraph("essays/gus-paraphrased.txt", 2)
GERMAN = paragraph("essays/hanna-translated.txt", 2)
OWN = paragraph("essays/gus-paraphrased.txt", 1)
TRANSLATIONS = {
    "es": "La sirena de vapor fue el primer aparato que realmente se oía de lejos. Aun así, los "
    "pilotos informaron de desconcertantes zonas de silencio, donde una bocina ensordecedora a "
    "cinco millas desaparecía por completo a dos. La causa resultó ser las capas de aire caliente "
    "y frío, que desvían el sonido hacia arriba sobre los mástiles y lo dejan caer más lejos. Por "
    "eso se aconsejó a los marineros que nunca juzgaran la distancia por el volumen de una señal, "
    "y que nunca supusieran que el silencio significaba seguridad.",
    "ru": "Паровая сирена стала первым устройством, которое было действительно слышно издалека. "
    "Тем не менее лоцманы сообщали о загадочных зонах тишины, где гудок, оглушительный в пяти "
    "милях, полностью исчезал в двух. Причиной оказались слои тёплого и холодного воздуха, которые "
    "отклоняют звук вверх над мачтами и снова опускают его дальше. Поэтому морякам советовали "
    "никогда не судить о расстоянии по громкости сигнала и никогда не считать, что тишина означает "
    "безопасность.",
    "zh": "蒸汽警报器是第一种声音真正传得远的装置。即便如此，领航员还是报告了令人费解的寂静区域："
    "在五英里外震耳欲聋的号角，到了两英里处却完全消失。原因是冷暖空气层使声音向上弯曲，越过桅杆，"
    "再在更远的地方落下。因此，人们建议水手永远不要根据信号的响度来判断距离，也永远不要认为寂静就意味着安全。",
}


def checked(text, *sources, **options):
    against = [Document(source, f"s{number}") for number, source in enumerate(sources)]
    return check(Document(text, "essay"), against, **options).documents[0]


def embedded(text, embedding):
    sentences, _ = read_sentences(text, read_words(text), embedding.languages)
    return sentences.embed(0, len(sentences), embedding)


def assert_is(match, kind, text, source_text):
    assert (match.kind, match.text, match.source_text) == (kind, text, source_text)


@pytest.mark.parametrize(
    ("essay", "source", "kind", "text", "source_text"),
    [
        ("gus-paraphrased", FOG, Kind.PARAPHRASED, PARAPHRASE, SIREN),
        ("hanna-translated", TOWER, Kind.TRANSLATED, GERMAN, LAMP),
    ],
)
def test_two_short_documents_alone(essay, source, kind, text, source_text):
    essay = example(f"essays/{essay}.txt")
    (match,) = checked(essay, source).matches
    assert_is(match, kind, text, source_text)
    assert align(Document(essay), Document(source, "s0")) == (match,)
    assert not checked(essay, source, words_only=True).matches

    assert len(match.sentences) == 4
    for pair, ours, theirs in zip(
        match.sentences, text.split(". "), source_text.split(". "), strict=True
    ):
        assert pair.span.of(essay) == ours.rstrip(".")
        assert pair.source_span.of(source).rstrip(".") == theirs.rstrip(".")
        assert 0.1 < pair.similarity < 1


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_translation_is_found_in_both_directions(language):
    translation = TRANSLATIONS[language]
    assert_is(*checked(translation, TOWER, FOG).matches, Kind.TRANSLATED, translation, SIREN)
    assert_is(*checked(FOG, translation).matches, Kind.TRANSLATED, SIREN, translation)


def test_a_document_in_several_languages():
    essay = (
        f"{OWN}\n\n{GERMAN}\n\n{TRANSLATIONS['ru']}\n\n{paragraph('sources/fog-signals.txt', 4)}"
    )
    matches = checked(essay, FOG, TOWER).matches
    assert [(m.kind, m.source) for m in matches] == [
        (Kind.TRANSLATED, "s1"),
        (Kind.TRANSLATED, "s0"),
        (Kind.VERBATIM, "s0"),
    ]
    assert all(match.sentences for match in matches)


def test_a_translation_among_too_many_sentences_to_compare_them_all():
    (match,) = checked(f"{OWN}\n\n{GERMAN}", Writer(1).around(LAMP, filler=60_000)).matches
    assert_is(match, Kind.TRANSLATED, GERMAN, LAMP)


def test_a_source_a_hundred_times_longer_than_the_essay():
    source = Writer(1).around(SIREN, LAMP, filler=8000)
    first, second = checked(f"{PARAPHRASE}\n\n{OWN}\n\n{GERMAN}", source).matches
    assert_is(first, Kind.PARAPHRASED, PARAPHRASE, SIREN)
    assert_is(second, Kind.TRANSLATED, GERMAN, LAMP)


def test_a_faint_translation_in_a_long_essay_on_the_subject():
    essay = "\n\n".join([*[example("essays/ada-honest.txt")] * 5, GERMAN, OWN])
    assert_is(*checked(essay, FOG, TOWER).matches, Kind.TRANSLATED, GERMAN, LAMP)


def test_meaning_lengthens_a_copied_passage_into_one():
    copied = paragraph("sources/fog-signals.txt", 2)
    (match,) = checked(f"{OWN}\n\n{copied} {PARAPHRASE}", FOG).matches
    assert_is(match, Kind.EDITED, f"{copied} {PARAPHRASE}", f"{copied}\n\n{SIREN}")


def test_meaning_leaves_the_edges_of_a_verbatim_run_alone():
    run = SIREN[SIREN.index("puzzling") : SIREN.index(" over the masts")]
    (match,) = checked(f"{OWN} Sailors noticed {run} somehow. {OWN}", FOG).matches
    assert_is(match, Kind.VERBATIM, run, run)


def test_an_own_paragraph_between_translated_ones_is_left_out():
    essay = f"{TRANSLATIONS['es']}\n\n{OWN}\n\n{GERMAN}"
    matches = checked(
        essay, f"{SIREN}\n\n{paragraph('sources/fog-signals.txt', 4)}\n\n{LAMP}"
    ).matches
    assert len(matches) == 2
    assert coverage(matches, span_of(OWN, essay)) == 0


def test_a_cited_paraphrase_is_good_practice_and_a_template_is_not_matched():
    cited = checked(f"{OWN}\n\n{PARAPHRASE[:-1]} (Abara, 2014).", FOG)
    assert [(m.kind, m.group) for m in cited.matches] == [(Kind.PARAPHRASED, Group.CITED)]
    assert cited.reused_share == 0
    supplied = checked(f"{OWN}\n\n{GERMAN}", TOWER, template=Document(GERMAN))
    assert [match.group for match in supplied.matches] == [Group.TEMPLATE]


def test_an_honest_essay_on_the_subject_does_not_match():
    essay = example("essays/ada-honest.txt")
    assert not checked(essay, FOG, TOWER).matches
    assert [m.text for m in checked(f"{essay}\n\n{PARAPHRASE}", FOG, TOWER).matches] == [PARAPHRASE]


def test_tables_formulas_and_reference_lists_do_not_match():
    def apparatus(seed, words):
        number = random.Random(seed).randrange
        table = "\n".join(
            f"{word} total per year\t{number(999)}\t{number(99)}.{number(9)}%" for word in words * 3
        )
        formulas = "\n\n".join(
            rf"$f_{number(9)}(x) = \sum_{{i={number(9)}}}^n \alpha_i x^{number(9)} + \log(y)$"
            for _ in range(12)
        )
        titles = SIREN.split(". ") if seed else TRANSLATIONS["es"].split(". ")
        listed = "\n".join(
            f"{word.title()}, A. B. ({1950 + number(70)}). {title}. Sea Rev., {number(40)}(2), 1-9."
            for word, title in zip(words, titles, strict=True)
        )
        return f"{table}\n\n{formulas}\n\n{listed}"

    ours, theirs = ["barcos", "faros", "puertos", "rocas"], ["ships", "lights", "harbours", "rocks"]
    assert not checked(apparatus(0, ours), apparatus(1, theirs)).matches


def test_a_language_that_the_model_lacks_is_named():
    swahili = (
        "Watoto wanacheza mpira uwanjani kila siku baada ya shule. Mama yao anapika chakula cha "
        "jioni nyumbani. Baba anafanya kazi katika mji mkubwa karibu na bahari. Wote wanapenda "
        "kusoma vitabu vya hadithi pamoja usiku."
    )
    result = check([Document(swahili, "insha"), Document(swahili, "nakala")], Document(FOG))
    assert any("Swahili" in line and "insha, nakala" in line for line in result.not_checked)
    assert [document.reused_share for document in result.documents] == [1, 1]


def test_results_depend_on_neither_order_nor_workers():
    essays = sorted((EXAMPLES / "essays").iterdir())
    expected = check(essays, EXAMPLES / "sources", workers=1)
    assert check(essays[::-1], EXAMPLES / "sources", workers=3) == expected


def test_one_sentence_repeated_20000_times_is_still_one_match():
    text = "The keeper lit the great lamp at dusk, as he always did.\n" * 20_000
    assert [match.kind for match in checked(text, text).matches] == [Kind.VERBATIM]


@pytest.mark.parametrize(("before", "count"), [(" ", 1), ("\n\n", 2)])
def test_a_long_chain_bears_a_stray_sentence_but_not_an_own_paragraph(before, count):
    writer, embedding = Writer(0), load_embedding()
    first, second = writer.paragraph(650), writer.paragraph(650)
    stray = (
        "My grandmother never went up to the attic, because she said that it smelled of old "
        "apples and soap, and that the hens from next door slept among the suitcases."
    )
    ours = embedded(f"{first}{before}{stray}\n\n{second}", embedding)
    theirs = embedded(f"{first}\n\n{second}", embedding)
    theirs.languages[:] = language_number("de")
    assert len(chain_sentences(ours, theirs, embedding, 0)) == count


@pytest.mark.parametrize("heading", ["", "References\n\n"])
def test_a_reference_list_is_passed_over_but_prose_with_dates_is_not(heading):
    prose = "Between 1840 and 1852, J. Smith built towers. In 1853-1855 he added the sirens too."
    entries = [
        "Smith, J. (1990). The history of the sirens along the coast. Sea Rev., 4(2), 1-9.",
        "Guo and Fan [2021] Yu Guo and Shan Fan. Sound in fog at sea. Sea Rev., 9:495, 2021.",
    ]
    text = f"{prose}\n\n{heading}" + "\n".join(entries)
    sentences = without_lists(embedded(text, load_embedding()))
    assert " ".join(text[a:b] for a, b in sentences.spans[sentences.usable]) == prose
