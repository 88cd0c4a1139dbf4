"""A submission does not match its own copy in a library, and does match another writer's."""

import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
from prose import Writer

from dejatext import Index, check

TAKEN = Writer(0).paragraph(60)
ADA, BEN, CY, DI, EVE = (Writer(n).paragraph(120) for n in range(1, 6))
CLASS = {"ada": f"{ADA} {TAKEN}", "ben": f"{TAKEN} {BEN}", "cy": CY}
LAYOUTS = [
    "{name}.txt",
    "Task 1/{name}/essay.txt",
    "essay{number}.txt",
    "{name}_{number}_assignsubmission_file_/essay.txt",
    "{name}_{number}_4711{number}_essay.txt",
    "Task_1_{name}_attempt_2026-03-05-14-22-31_essay.txt",
    "{number}-90417 - {name} - Mar 5, 2026 222 PM/essay.txt",
    "Submitted files/{name}/Task/Version 1/essay.txt",
    "Task/Submissions/Doe_Jo_{name}_{number}/essay.txt",
    "Group {name}_assignsubmission_file/essay.txt",
]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lay_out(place, texts, layout="{name}.txt"):
    """As a folder, a zip or a table."""
    if place.endswith(".jsonl"):
        rows = ({layout: name, "text": text} for name, text in texts.items())
        Path(place).write_text("\n".join(map(json.dumps, rows)))
        return place
    files = {layout.format(name=n, number=5000 + ord(n[0])): text for n, text in texts.items()}
    if place.endswith(".zip"):
        with ZipFile(place, "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
    else:
        for name, text in files.items():
            Path(place, name).parent.mkdir(parents=True, exist_ok=True)
            Path(place, name).write_text(text)
    return place


def add(*inputs):
    Index("lib").add(inputs, words_only=True)


def outcome(documents, **options):
    """The words of each match, by the document's text; and how many each caveat names."""
    result = check(documents, "lib", words_only=True, workers=1, **options)
    words = {d.text: [m.words for m in d.matches] for d in result.documents if d.matches}
    return words, {c.code.value: len(c.names) for c in result.caveats if c.library}


@pytest.mark.parametrize(
    ("first", "again", "layout"),
    [
        *(("export.zip", "export (1).zip", layout) for layout in LAYOUTS),
        ("export.zip", "export.zip", LAYOUTS[0]),
        ("export.zip", "unpacked", LAYOUTS[1]),
        ("class", "backup/renamed", LAYOUTS[0]),
        ("class", "elsewhere/class", LAYOUTS[1]),
        ("answers.jsonl", "download.jsonl", "id"),
        ("answers.jsonl", "download.jsonl", "student"),
        ("answers.jsonl", "answers.jsonl", "student"),
    ],
)
def test_a_second_download_with_a_late_essay(first, again, layout):
    add(lay_out(first, CLASS, layout))
    assert outcome(lay_out(again, {"di": DI} | CLASS, layout)) == (
        {CLASS["ada"]: [60], CLASS["ben"]: [60]},
        {"own-copy": 3},
    )


@pytest.mark.parametrize("min_words", [12, 20])
@pytest.mark.parametrize("sources_only", [False, True])
def test_copies_of_classmates_and_of_last_year_still_match(min_words, sources_only):
    add(lay_out("2024", {"eve": EVE, "cy": DI}), lay_out("2025", CLASS | {"cy": EVE}))
    again = lay_out("again", CLASS | {"cy": EVE, "di": CLASS["ada"]})
    result = check(again, "lib", words_only=True, min_words=min_words, sources_only=sources_only)
    _, _, cy, di = result.documents
    assert [(m.source, m.words, m.also) for m in cy.matches] == [("2024/eve.txt", 120, ())]
    assert [(m.source, m.words) for m in di.matches] == [("again/ada.txt", 180)]


@pytest.mark.parametrize("min_words", [12, 20])
@pytest.mark.parametrize("layout", [LAYOUTS[0], LAYOUTS[3], LAYOUTS[8]])
def test_a_revised_essay_in_a_second_download(layout, min_words):
    add(lay_out("export.zip", CLASS, layout))
    again = lay_out("new.zip", CLASS | {"cy": f"{CY} The end."}, layout)
    assert outcome(again, min_words=min_words) == (
        {CLASS["ada"]: [60], CLASS["ben"]: [60]},
        {"own-copy": 2, "earlier-version": 1},
    )


def test_a_late_row_without_an_id_does_not_pass_for_the_row_that_it_copies():
    add(lay_out("answers.jsonl", {"cy": CY, "eve": EVE}, "student"))
    again = lay_out("again.jsonl", {"di": CY, "cy": CY, "eve": EVE}, "student")
    result = check(again, "lib", words_only=True, sources_only=True)
    assert [[m.source for m in d.matches] for d in result.documents] == [["again.jsonl:2"], [], []]


def test_many_late_essays_or_a_few_chosen_ones():
    add(lay_out("early", {"cy": CY, "di": DI}), lay_out("all", CLASS | {"eve": EVE, "fay": ADA}))
    Index("lib").remove("all/cy.txt")
    late = {name: Writer(name).paragraph(50) for name in ("gus", "hal", "ida")}
    assert outcome(lay_out("late", late | {"cy": CY, "di": DI})) == ({}, {"own-copy": 2})
    assert outcome(lay_out("few", {"eve": EVE, "fay": ADA})) == ({ADA: [120]}, {"own-copy": 2})


@pytest.mark.parametrize(
    ("layout", "first", "second"), [(LAYOUTS[5], "14-22", "16-40"), (LAYOUTS[7], "n 1", "n 2")]
)
def test_a_new_attempt_in_a_second_download(layout, first, second):
    add(lay_out("export.zip", {"cy": CY, "di": DI, "eve": EVE}, layout))
    lay_out("new", {"di": DI, "eve": EVE}, layout)
    lay_out("new", {"cy": f"{CY} The end."}, layout.replace(first, second))
    assert outcome("new") == ({}, {"own-copy": 2, "earlier-version": 1})


def test_a_group_of_the_same_name_may_be_another_years():
    add(lay_out("2024", {"a": CY, "b": DI}, LAYOUTS[9]))
    again = lay_out("2025", {"a": CY, "b": EVE}, LAYOUTS[9])
    assert outcome(again) == ({CY: [120]}, {"perhaps-own": 1})


def test_a_platform_tells_whose_a_single_file_is():
    add(lay_out("export.zip", {"cy": CY, "di": DI}, LAYOUTS[3]))
    assert outcome(lay_out("one", {"cy": CY}, LAYOUTS[3])) == ({}, {"own-copy": 1})
    assert outcome(lay_out("other", {"eve": CY}, LAYOUTS[3])) == ({CY: [120]}, {})


@pytest.mark.parametrize(
    ("name", "said"), [("eve", {}), ("cy", {"perhaps-own": 1}), ("cy (1)", {"perhaps-own": 1})]
)
def test_one_equal_file_matches_whatever_it_is_called(name, said):
    add(lay_out("2024", CLASS))
    assert outcome(lay_out("2025", {name: CY, "di": DI})) == ({CY: [120]}, said)


def test_two_old_papers_in_a_class_whose_files_are_numbered_alike():
    old = {name: Writer(name).paragraph(50) for name in "abcde"}
    new = {name: Writer(name * 2).paragraph(50) for name in "cde"}
    add(lay_out("2024", old, LAYOUTS[2]))
    assert outcome(lay_out("2025", old | new, LAYOUTS[2])) == (
        {old["a"]: [50], old["b"]: [50]},
        {"perhaps-own": 2},
    )


@pytest.mark.parametrize(
    ("files", "checked"), [(("essay", "appendix"), "2025/ben"), (("tides", "reefs"), "2025")]
)
def test_a_writer_who_takes_all_the_files_of_another(files, checked):
    texts = dict(zip(files, (ADA, BEN), strict=True))
    add(lay_out("2024/ada/History", texts))
    lay_out("2025/ben/History", texts)
    lay_out("2025/cy/History", {"essay": CY})
    assert outcome(checked)[0] == {ADA: [120], BEN: [120]}


@pytest.mark.parametrize("min_words", [12, 20])
def test_the_papers_that_have_lain_at_one_path(min_words):
    add(lay_out("inbox", {"essay": CLASS["ada"]}))
    assert outcome("inbox", min_words=min_words) == ({}, {"own-copy": 1})
    lay_out("inbox", {"essay": CY})
    assert outcome("inbox", min_words=min_words) == ({}, {})
    add(lay_out("inbox", {"essay": CLASS["ben"]}))
    assert outcome("inbox", min_words=min_words) == (
        {CLASS["ben"]: [60]},
        {"own-copy": 1, "perhaps-own": 1},
    )
    assert [d.reused_words for d in check("lib", words_only=True).documents] == [60, 60]


def test_a_library_of_version_1():
    shutil.unpack_archive(Path(__file__).parents[1] / "version-1" / "library.zip")
    Path("library").rename("lib")
    shutil.copytree(Path(__file__).parents[2] / "examples" / "sources", "renamed")
    assert outcome("renamed") == ({}, {"own-copy": 3})
