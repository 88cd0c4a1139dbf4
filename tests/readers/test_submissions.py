from pathlib import Path

import pytest
from packing import tarred, unpack, zipped

from dejatext.errors import InputError
from dejatext.readers import ReadOptions, read

MOODLE = {
    "Ada Byron_101_assignsubmission_file_/draft.txt": "Ada Byron (101)",
    "Ada Byron_101_assignsubmission_file_/Ben_103_assignsubmission_file_a.txt": "Ada Byron (101)",
    "Ada Byron_101_assignsubmission_onlinetext_/text.txt": "Ada Byron (101)",
    "Ada Byron_102_assignsubmission_file/essay.txt": "Ada Byron (102)",
    "Ben_103_assignsubmission_file_essay.txt": "Ben (103)",
    "notes.txt": "",
}
CANVAS = {
    "doe_12_34_essay.txt": "doe (12)",
    "doe_LATE_12_35_essay-1.txt": "doe (12)",
    "doe_12_text.html": "doe (12)",
    "doe_13_36_essay_2023_10_draft.txt": "doe (13)",
    "o'neill-müllerzoë_2023_88231_work/a.txt": "o'neill-müllerzoë (2023)",
    "notes.txt": "",
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def labels(inputs, **options):
    documents = read(inputs, ReadOptions(**options))
    return {each.name.removeprefix("export/"): each.submission for each in documents}


def write(*names):
    unpack(dict.fromkeys(names, "Some words."), Path("export"))


@pytest.mark.parametrize("export", [MOODLE, CANVAS], ids=["Moodle", "Canvas"])
@pytest.mark.parametrize("pack", [None, zipped, tarred])
def test_an_export_is_recognised(export, pack):
    if pack:
        Path("export").write_bytes(pack(dict.fromkeys(export, "Some words.")))
    else:
        write(*export)
        assert labels(sorted(Path("export").iterdir())) == export
    assert labels("export") == export
    assert set(labels("export", group_by=0).values()) == {""}


def test_all_that_a_student_hands_in_is_theirs():
    inner = zipped({"roe_13_36_essay.txt": "Words.", "empty.txt": "", "t.csv": "id,text\nr,Words."})
    members = {"doe_12_34_work.zip": inner, "roe_LATE_13_36_essay.txt": "Words."}
    Path("export").write_bytes(zipped(members))
    unpack({"roe_LATE_13_37_late.txt": "Words."}, Path())
    found = labels(["export", "roe_LATE_13_37_late.txt"])
    assert list(found.values()) == ["doe (12)"] * 3 + ["roe (13)"] * 2


@pytest.mark.parametrize(
    "names",
    [
        "ada/v1.txt ada/v2.txt ben/v1.txt",
        "essay_2023_10_draft.txt essay_2023_11_final.txt",
        "lighthouses_2023_10_ada.txt lighthouses_2023_11_ben.txt tides_2024_12_cleo.txt",
        "tides_14_10_ada.txt tides_14_11_ben.txt storms_15_12_cleo.txt",
        "tides_20231014_1200_a.txt tides_20231014_1300_b.txt fog_20231015_1400_c.txt",
        "chapter_1_2_intro.txt chapter_1_3_body.txt appendix_2_1_notes.txt",
        "hw_1_101_ada.txt hw_1_102_ben.txt quiz_2_103_cleo.txt",
        "biology_101_4711_ada.txt biology_101_4712_ben.txt",
        "biology_101_4711_ada.txt biology_101_4712_ben.txt history_202_4711_ada.txt",
        "biology_101_4711_ada.txt biology_101_4712_ben.txt history_202_4713_cleo.txt",
        "physics_101_4711_ada_essay.txt physics_101_4712_ben_essay.txt law_202_4713_essay.txt",
        "tides_101_4711_ada.txt tides_101_4712_ben.txt storms_202_4713_cleo.txt",
        "tides_101_4711_ada_essay.txt",
        "tides_late_101_4711_ada.txt tides_101_4712_ben.txt",
        "tides_101_4711_ada_essay.txt tides_101_4712_ben_essay.txt fog_202_4713_cleo_essay.txt",
        "tides_101_4711_ada.txt tides_101_4712_ben.txt fog_202_4713_ada.txt",
        "tides_101_4711_李.txt tides_101_4712_王.txt fog_202_4713_李.txt",
        "tides_101_4711_essay.txt tides_101_4712_essay.txt fog_202_4713_ada.txt",
        "tides_101_4711_essay.txt tides_101_4712_final.txt fog_202_4713_essay.txt",
        "art_1010_202601_essays/ada.txt art_1010_202601_essays/ben.txt law_2020_202602_x/cy.txt",
        "anon_essay_2024_ada.txt anon_essay_2024_ben.txt",
        "Submissions/Essay_One_Fall_2024/ada.txt Submissions/Essay_Two_Spring_2025/ben.txt",
        "Submissions/Art_Essay_Section_1/ada.txt Submissions/Art_Essay_Section_2/ben.txt",
        "Tides_12_34_a.txt Tides_12_35_b.txt Fog_13_36_c.txt",
        "doe_12_34_a.txt doe_12_35_b.txt roe_13_36_c.txt a.txt b.txt c.txt d.txt",
    ],
)
def test_ordinary_names_are_not_students(names):
    write(*names.split())
    assert set(labels("export").values()) == {""}


@pytest.mark.parametrize(
    "names",
    [
        "doe_4012_881234_essay.txt doe_4012_881235_notes.txt roe_4013_881236_essay.txt",
        "doe_12_34_tides.txt doe_12_35_fog.txt roe_LATE_13_36_tides.txt",
        "doe_4012_881234_tides.txt doe_4012_881235_fog.txt roe_4013_text.html",
        "doe_40112_8812340_tides.txt doe_40112_8812341_tides-1.txt roe_40113_8812377_ice.txt",
    ],
)
def test_a_small_canvas_export(names):
    write(*names.split())
    first, second, third = labels("export").values()
    assert first == second != third != ""


def test_long_numbers_do_not_make_two_writers_one():
    ada, ben = "tides_1010_471100_ada.txt", "tides_1010_471101_ben.txt"
    write(ada, ben, "fog_2020_471102_cleo.txt")
    found = labels("export")
    assert found[ada] == found[ben] == ""


def test_in_a_whole_class_a_students_files_may_have_any_names():
    others = [f"roe{x}_5011{n}_881240{n}_tides.txt" for n, x in enumerate("abcdefg")]
    write("doe_40112_8812340_tides.txt", "doe_40112_8812341_fog.txt", *others)
    assert list(labels("export").values())[:2] == ["doe (40112)"] * 2


@pytest.mark.parametrize("packed", [False, True])
def test_grouping_by_folder_level(packed):
    members = {
        "x/ada/v1.txt": "A.",
        "x/ada/old/v0.txt": "B.",
        "y/ada/v1.txt": "C.",
        "y/z.txt": "D.",
    }
    members["y/ben.zip"] = zipped({"essay.txt": "E."})
    unpack({"export": zipped(members)} if packed else members, Path("." if packed else "export"))
    assert list(labels("export", group_by=2).values()) == [
        *["export/x/ada"] * 2,
        "export/y/ada",
        "export/y/ben.zip",
        "",
    ]
    assert labels("export/y", group_by=1)["y/ada/v1.txt"] == "export/y/ada"


def test_grouping_by_column():
    Path("rows.csv").write_text("id,Student,text\n1,ada,A.\n2,ada ,B.\n3,,C.")
    assert labels("rows.csv", group_by="student") == {"1": "ada", "2": "ada", "3": ""}
    with pytest.raises(InputError, match=r"applies to nothing.*are: Student"):
        labels("rows.csv", group_by="pupil")


@pytest.mark.parametrize(
    ("group_by", "message"),
    [(1, "one submission.*level 2"), (3, "nothing"), ("ada", "nothing"), (-1, "from 1")],
)
def test_a_grouping_that_misses_is_an_error(group_by, message):
    write("class/ada/essay.txt", "class/ben/essay.txt")
    with pytest.raises(InputError, match=message):
        labels("export", group_by=group_by)
