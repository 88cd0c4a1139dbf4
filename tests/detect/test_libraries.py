"""Checking against a library: the same as against its files, whatever its history."""

import json
import shutil
from pathlib import Path

import pytest
from prose import Writer

from dejatext import DejatextError, Document, Index, Kind, check

EXAMPLES = Path(__file__).parents[2] / "examples"
PASSAGE = Writer(0).paragraph(60)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def sources_of(result):
    return [[s.source for m in d.matches for s in (m, *m.also)] for d in result.documents]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("min_words", [8, 20, 30])
def test_results_equal_those_against_the_files(seed, min_words):
    writer = Writer(seed)
    passages = [writer.words(writer.random.randrange(9, 90)) for _ in range(12)]

    def text():
        chosen = writer.random.sample(passages, 2)
        return writer.around(
            *(writer.join(writer.edit(p, writer.random.choice([0, 0.3]))) for p in chosen)
        )

    library = Index("library")
    for number in writer.random.sample(range(20), 20):
        library.add(write(f"papers/{number}.txt", text()), words_only=True)
    library.add(write("papers/3.txt", text()), words_only=True, replace=True)
    library.remove("papers/7.txt")
    Path("papers/7.txt").unlink()
    essays = [Document(text(), f"essay{number}") for number in range(6)]

    options = {"words_only": True, "min_words": min_words}
    expected = check(essays, "papers", **options)
    shutil.rmtree("papers")
    assert sum(len(document.matches) for document in expected.documents) >= 5
    assert check(essays, "library", **options).documents == expected.documents
    library.compact()
    assert check(essays, library, **options).documents == expected.documents


def test_results_by_meaning_equal_those_against_the_files():
    shutil.copytree(EXAMPLES, ".", dirs_exist_ok=True)
    write("sources/filler.txt", Writer(1).paragraph(3000))
    Index("library").add("sources", words_only=True)
    bare = check("essays", "library")
    assert any(
        "4 of the documents in the library library have no vectors" in s for s in bare.not_checked
    )
    assert Kind.VERBATIM in {match.kind for each in bare.documents for match in each.matches}

    Index("library").add(())
    result, expected = check("essays", "library"), check("essays", "sources")
    assert result.documents == expected.documents
    assert result.not_checked == expected.not_checked
    assert {Kind.PARAPHRASED, Kind.TRANSLATED} < {
        m.kind for d in result.documents for m in d.matches
    }

    Index("library").remove("sources/fog-signals.txt")
    assert sources_of(check("essays/gus-paraphrased.txt", "library")) == [[]]


def test_a_translation_is_found_among_more_windows_than_are_all_read():
    source = (
        "The government raised taxes on petrol and electricity last winter. Thousands of farmers "
        "drove their tractors into the capital to protest against the decision. After three weeks "
        "of strikes, the prime minister resigned and new elections were called for April. The "
        "opposition parties promised to lower prices and to help small villages."
    )
    translation = (
        "El gobierno subió los impuestos sobre la gasolina y la electricidad el invierno pasado. "
        "Miles de agricultores llevaron sus tractores a la capital para protestar contra la "
        "decisión. Tras tres semanas de huelgas, el primer ministro dimitió y se convocaron nuevas "
        "elecciones para abril. Los partidos de la oposición prometieron bajar los precios y "
        "ayudar a los pueblos pequeños."
    )
    Index("library").add(Document(Writer(2).around(source, filler=150_000), "long"))
    (match,) = check(Document(translation), "library").documents[0].matches
    assert (match.kind, match.source_text) == (Kind.TRANSLATED, source)


@pytest.mark.parametrize("sources_only", [False, True])
def test_a_document_is_not_its_own_source_but_someone_elses_copy_is(sources_only):
    Index("library").add(
        [write("ada/essay.txt", PASSAGE), write("other.txt", "Hello.")], words_only=True
    )
    options = {"words_only": True, "sources_only": sources_only}
    assert sources_of(check("ada/essay.txt", "library", **options)) == [[]]
    assert sources_of(check(write("ben/essay.txt", PASSAGE), "library", **options)) == [
        ["ada/essay.txt"]
    ]
    both = check(["ada", "ben"], "library", **options)
    assert sources_of(both) == [[] if sources_only else ["ben/essay.txt"], ["ada/essay.txt"]]

    revised = check(write("ada/essay.txt", f"{PASSAGE} More."), "library", **options)
    assert sources_of(revised) == [["ada/essay.txt (in library)"]]
    assert any("may be the writer's own" in line for line in revised.not_checked)


def test_libraries_and_files_mix_and_keep_their_names_apart():
    for name in "one", "two":
        Index(name).add(Document(Writer(name).around(PASSAGE), "essay"), words_only=True)
    result = check(
        Document(PASSAGE, "essay"), ["two", write("a.txt", PASSAGE), "one"], words_only=True
    )
    assert sources_of(result) == [["a.txt", "essay (in one)", "essay (in two)"]]
    assert [(source.name, source.library) for source in result.sources] == [
        ("a.txt", ""),
        ("essay (in one)", "one"),
        ("essay (in two)", "two"),
    ]
    assert [(library.name, library.documents) for library in result.libraries] == [
        ("one", 1),
        ("two", 1),
    ]


@pytest.mark.parametrize("against", ["rows.jsonl", "library"])
def test_filters_narrow_the_sources(against):
    dates = {"early": "1849-12-31", "late": "1850-02-01", "undated": None}
    rows = ({"id": name, "text": PASSAGE, "date": date} for name, date in dates.items())
    Index("library").add(write("rows.jsonl", "\n".join(map(json.dumps, rows))), words_only=True)

    result = check(Document(PASSAGE), against, where="date>=1850", words_only=True)
    assert sources_of(result) == [["late"]]
    assert [source.metadata for source in result.sources] == [{"date": "1850-02-01"}]
    assert "2 of 3 sources do not meet" in " ".join(result.not_checked)
    assert "unclear for 1 of the sources" in " ".join(result.not_checked)
    for condition, message in ("year=1850", "fields are: date"), ("date>1900", "None of the 3"):
        with pytest.raises(DejatextError, match=message):
            check(Document(PASSAGE), against, where=condition, words_only=True)


def test_a_library_can_be_checked_against_itself():
    Index("library").add([Document(PASSAGE, "a"), Document(PASSAGE, "b")], words_only=True)
    assert sources_of(check("library", words_only=True)) == [["b"], ["a"]]


def matched(result):
    return {document.name: [m.source for m in document.matches] for document in result.documents}


@pytest.mark.parametrize("documents", [["first", "second"], ["essay.txt", "second"]])
def test_every_text_that_has_lain_at_a_path_is_checked(documents):
    honest = Writer(1).paragraph(80)
    Index("first").add(write("essay.txt", honest), words_only=True)
    Index("second").add(write("essay.txt", Writer(2).around(PASSAGE)), words_only=True)
    write("essay.txt", honest)
    result = check(documents, write("source.txt", PASSAGE), words_only=True)
    assert matched(result) == {"essay.txt": [], "essay.txt (2)": ["source.txt"]}


def test_a_row_in_the_place_of_an_earlier_one_is_checked():
    for name in "ada", "ben":
        row = json.dumps({"id": name, "text": PASSAGE})
        Index("library").add(write("rows.jsonl", row), words_only=True)
    assert matched(check("library", words_only=True)) == {"ada": ["ben"], "ben": ["ada"]}


def test_a_file_is_a_stored_documents_own_copy_only_while_it_has_its_text():
    Index("library").add(write("essay.txt", Writer(1).around(PASSAGE)), words_only=True)
    sources = ["essay.txt", write("other.txt", Writer(2).paragraph(80))]
    assert matched(check("library", sources, words_only=True)) == {"essay.txt": []}
    assert len(check(["library", *sources], words_only=True).documents) == 2
    write("essay.txt", PASSAGE)
    assert matched(check("library", sources, words_only=True)) == {"essay.txt": ["essay.txt (2)"]}


@pytest.mark.parametrize("min_words", [8, 20])
def test_only_the_documents_that_a_match_names_are_listed(min_words):
    stored = [Document(PASSAGE, "source"), Document(Writer(1).paragraph(80), "private")]
    Index("library").add(stored, words_only=True)
    essay = Document(Writer(2).around(PASSAGE), "essay")
    result = check(essay, "library", min_words=min_words, words_only=True)
    assert [(each.name, each.library) for each in result.sources] == [("source", "library")]
    assert [(each.name, each.documents) for each in result.libraries] == [("library", 2)]


def test_a_file_with_two_names_has_the_same_one_in_any_order():
    names = [write("source.txt", PASSAGE), "link.txt"]
    Path("link.txt").symlink_to("source.txt")
    essay = Document(Writer(1).around(PASSAGE), "essay")
    for given in names, names[::-1]:
        assert matched(check(essay, given, words_only=True)) == {"essay": ["link.txt"]}
