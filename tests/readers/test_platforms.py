from pathlib import Path

import pytest
from packing import unpack, zipped

from dejatext import check
from dejatext.errors import InputError
from dejatext.readers import ReadOptions, read
from dejatext.readers.cleaned.copy import CleanedCopy
from dejatext.report import to_json
from dejatext.report.anonymous import Pseudonyms

WORDS = "Some words."
FIRST, SECOND = "2026-03-05-14-22-31", "2026-03-06-09-01-02"
ADA = f"Task_1_ada_roe_attempt_{FIRST}"
NO_TEXT = "There is no student submission text data for this assignment."
NO_COMMENTS = "There are no student comments for this assignment."

# For each export and file, its submission and attempt.
EXPORTS = {
    "Blackboard": {
        f"{ADA}_essay.txt": ("ada_roe", FIRST),
        f"Task_1_ada_roe_attempt_{SECOND}_essay.txt": ("ada_roe", SECOND),
        f"Task_1_ben_roe_attempt_{FIRST}_essay.txt": ("ben_roe", FIRST),
    },
    "Brightspace": {
        "5510-90417 - Ada Roe - Mar 5, 2026 222 PM/a.txt": ("Ada Roe (5510)", "Mar 5, 2026 222 PM"),
        "5510-90417 - Ada Roe- 6 März 2026 0901 - b.txt": ("Ada Roe (5510)", "6 März 2026 0901"),
        "5511-90417 - Ada Roe - 2026-03-05 14_22/a.txt": ("Ada Roe (5511)", "2026-03-05 14_22"),
        "5512-90417 - Li-Na - 5 May, 2026 2_22 PM/a.txt": ("Li-Na (5512)", "5 May, 2026 2_22 PM"),
    },
    "Microsoft Teams": {
        "Submitted files/Ada Roe/Task/Version 1/a.txt": ("Ada Roe", "Task/Version 1"),
        "Submitted files/Ada Roe/Task/Version 2/a.txt": ("Ada Roe", "Task/Version 2"),
        "Submitted files/Ben Doe/Task/Version 1/a.txt": ("Ben Doe", "Task/Version 1"),
        "Working files/Ada Roe/Task/a.txt": ("Ada Roe", ""),
        "Working files/Cy Poe/Task/a.txt": ("Cy Poe", ""),
    },
    "ILIAS": {
        "Task/Submissions/Roe_Ada_aroe_101/a.txt": ("Roe Ada aroe (101)", ""),
        "Task/Submissions/Roe_Ada_aroe_101/b.txt": ("Roe Ada aroe (101)", ""),
        "Task/Submissions/von_Doe_Ben_bdoe_2019/a.txt": ("von Doe Ben bdoe (2019)", ""),
    },
    "ILIAS group": {
        "Task/Abgaben/Team 7/Roe_Ada_aroe_101/a.txt": ("Team (7)", ""),
        "Task/Abgaben/Team 7/Doe_Ben_bdoe_102/a.txt": ("Team (7)", ""),
        "Task/Abgaben/Team 8/Poe_Cy_cpoe_103/a.txt": ("Team (8)", ""),
    },
    "Moodle group": {
        "Group A-Ada Roe_101_assignsubmission_file_/a.txt": ("Group A", ""),
        "Group A-Li-Na Wu_102_assignsubmission_file_/a.txt": ("Group A", ""),
        "Team-Red-Ben Doe_103_assignsubmission_file_/a.txt": ("Team-Red", ""),
        "Team-Blue-Cy Poe_104_assignsubmission_file_/a.txt": ("Team-Blue", ""),
        "Group B_assignsubmission_file/a.txt": ("Group B", ""),
        "Group B_assignsubmission_onlinetext/b.txt": ("Group B", ""),
        "Group C_17_assignsubmission_file/a.txt": ("Group C (17)", ""),
    },
    "Canvas": {
        "anon_aB3xY_4711001_tides.txt": ("anon (aB3xY)", ""),
        "LATE_anon_aB3xY_4711002_fog.txt": ("anon (aB3xY)", ""),
        "anon_12345_4711003_tides.txt": ("anon (12345)", ""),
    },
    "Canvas group": {
        "group1_40112_8812340_essay.txt": ("group1 (40112)", ""),
        "group1_40112_8812341_appendix.txt": ("group1 (40112)", ""),
        "group2_40113_8812342_essay.txt": ("group2 (40113)", ""),
    },
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["zip", "folder"])
def export(request):
    def write(files, name="export"):
        files = files if isinstance(files, dict) else dict.fromkeys(files, WORDS)
        if request.param == "zip":
            Path(name).write_bytes(zipped(files))
        else:
            unpack(files, Path(name))
        return name

    return write


def documents(inputs, **options):
    found = read(inputs, ReadOptions(**options), 1)
    return {each.name.removeprefix("export/"): each for each in found}


def receipt(field=NO_TEXT, comments=NO_COMMENTS, has_file=True):
    files = f"\tOriginal filename: essay.txt\n\tFilename: {ADA}_essay.txt\n"
    return (
        "Name: Ada Roe (ada_roe)\nAssignment: Task_1\n"
        "Date Submitted: Thursday, March 5, 2026 2:22:31 PM EST\nCurrent Grade: Needs Grading\n\n"
        f"Submission Field:\n{field}\n\nComments:\n{comments}\n\nFiles:\n"
        + (files if has_file else "No files were attached to this submission.\n")
    )


@pytest.mark.parametrize("platform", EXPORTS)
def test_one_students_attempts_are_one_submission(platform, export):
    inputs = [export(list(EXPORTS[platform]))]
    if Path("export").is_dir():  # Also as a shell's * names them.
        inputs.append(sorted(Path("export").iterdir()))
    for given in inputs:
        found = documents(given)
        assert {name: (d.submission, d.attempt) for name, d in found.items()} == EXPORTS[platform]
        assert {each.export for each in found.values()} == {platform}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_of_a_receipt_only_what_the_student_typed_is_read(line_end, export):
    receipts = {
        "ada": receipt(),
        "ben": receipt("Tides: they rise.\nComments: none.", "I was ill."),
        "cy": receipt(has_file=False),
        "di": "An essay in a file that is named like a receipt.",
    }
    files = {f"T_{n}_attempt_{FIRST}.txt": t.replace("\n", line_end) for n, t in receipts.items()}
    found = documents(export(files)).values()
    assert [(each.submission, each.status, each.text) for each in found] == [
        ("ben", "read", "Tides: they rise.\nComments: none.\n\nI was ill."),
        ("cy", "empty", ""),
        ("di", "read", receipts["di"]),
    ]


def test_a_receipt_that_is_asked_for_says_what_it_is(export):
    export({f"{ADA}.TXT": receipt()})
    (found,) = read(f"export/{ADA}.TXT")
    assert "receipt, and nothing was typed" in found.reason


def test_text_from_blackboards_editor_loses_its_tags():
    Path(f"{ADA}.txt").write_text(receipt("<p>Zoë&#39;s <b>tides</b></p>"), encoding="utf-8")
    (found,) = read(f"{ADA}.txt", workers=1)
    assert (found.text.strip(), found.attempt) == ("Zoë's tides", FIRST)


def test_a_cleaned_copy_drops_the_right_file_among_receipts():
    names = [f"T_{name}_attempt_{FIRST}" for name in ("ada", "ben")]
    files = {f"{n}.txt": receipt() for n in names} | {f"{n}_a.txt": WORDS for n in names}
    unpack(files, Path("export"))
    CleanedCopy("export", "clean").write([1], total=2)
    assert {each.name for each in Path("clean").iterdir()} == files.keys() - {f"{names[1]}_a.txt"}


@pytest.mark.parametrize(
    ("platform", "overview"), [("Brightspace", "index.html"), ("ILIAS", "Task/Task.xlsx")]
)
def test_an_overview_is_left_out_of_its_export_only(platform, overview, export):
    files = dict.fromkeys([*EXPORTS[platform], overview], "id,text\n1,Words.")
    assert not any(overview in each.origin for each in read(export(files)))
    other = export({overview: files[overview], "Task/Submissions/ada/a.txt": WORDS}, "other")
    assert any(overview in each.origin for each in read(other))


def test_a_link_page_is_listed_as_not_checked(export):
    page = '<meta http-equiv="Refresh" content="0; url=https://example.org/a"><h1>Task: Ada</h1>'
    found = documents(export({"doe_40112_link.html": page, "roe_40113_link.html": "Words. " * 99}))
    link, essay = found.values()
    assert (link.status, link.submission, essay.status) == ("empty", "doe (40112)", "read")
    assert "was not checked" in link.reason


@pytest.mark.parametrize(
    "names",
    [
        ["tides_101_4711_essay.txt", "tides_101_4712_final.txt", "fog_202_4713_essay.txt"],
        ["doe_4012_881234_tides.txt", "doe_4012_881235_fog.txt", "roe_4013_881236_ice.txt"],
        ["doe_4012_881234_a.txt", "poe_4014_881234_a.txt", "roe_4013_881236_a.txt"],
        [f"T_ada_poging_{FIRST}_a.txt", f"T_ada_poging_{SECOND}_a.txt", "z.txt"],
        [f"T_1_ada_attempt_{FIRST}_a.txt", f"T_2_ada_attempt_{FIRST}_a.txt", "z.txt"],
    ],
)
def test_a_guess_keeps_files_apart_and_says_so(names, export):
    found = documents(export(names))
    one, other, third = (found[name] for name in names)
    assert (one.submission or one.name) != (other.submission or other.name)
    assert "" != one.perhaps == other.perhaps != third.perhaps


def test_the_members_of_a_canvas_group_hold_one_upload(export):
    names = ["doe_LATE_4012_881234_a.txt", "poe_LATE_4014_881234_a.txt", "roe_4013_881236_a.txt"]
    found = [each.submission for each in read(export(names))]
    assert found == ["doe (4012)", "doe (4012)", "roe (4013)"]


@pytest.mark.parametrize(
    ("first", "second", "perhaps"),
    [
        ("Ada Roe_101_assignsubmission_file/a", "Ada Roe_207_assignsubmission_file/a", "Ada Roe"),
        ("Participant_101_assignsubmission_file/a", "Participant_207_assignsubmission_file/a", ""),
        ("Group A_assignsubmission_file/a", "Group A_assignsubmission_file/a", "Group A"),
        (*["Student Work/Submitted files/Ada Roe/Task/Version 1/a"] * 2, "Ada Roe"),
    ],
)
def test_one_name_in_two_exports_may_be_two_people(first, second, perhaps, export):
    one, other = read([export([first], "2025"), export([second], "2026")])
    assert one.submission != other.submission
    assert one.perhaps == other.perhaps == perhaps


@pytest.mark.parametrize(
    ("texts", "submissions"),
    [
        ({"Anne-Marie Roy": "A.", "Anne-Sophie Li": "A.", "Ben Doe": "Bee."}, 3),
        ({"Anne-Marie": "A.", "Anne-Sophie": "A.", "Jean-Luc": "Bee.", "Jean-Paul": "Bee."}, 4),
        ({"10A-Ada": "A.", "10A-Ben": "A.", "10A-Cy": "Sea.", "10B-Di": "Dee."}, 4),
        ({"Group A-Ada": "A.", "Group A-Ben": "Bee."}, 2),
        ({"Group A-Ada": "A.", "Group A-2-Ben": "A."}, 2),
        ({"Owls-Ada": "A.", "Owls-Ben": "A.", "Larks-Cy": "A."}, 2),
        ({"Group 1-Ada": "A.", "Group 1-Bo": "A.", "Group 2-Cy": "Sea.", "Group 2-Di": "D."}, 4),
    ],
)
def test_a_hyphen_alone_makes_no_moodle_group(texts, submissions, export):
    files = {f"{who}_{n}_assignsubmission_file_/a.txt": texts[who] for n, who in enumerate(texts)}
    assert len({each.submission for each in read(export(files))}) == submissions


def test_two_pupils_whose_given_names_begin_alike_are_not_one_person(export):
    names = {101: "Anne-Marie Dupont", 102: "Anne-Sophie Martin"}
    found = read(export([f"{who}_{n}_assignsubmission_file_/a.txt" for n, who in names.items()]))
    assert len({each.perhaps for each in found}) == 2


def test_an_ilias_login_may_have_an_underscore(export):
    folders = ["Li_Bo_bo_li_102", "Li_Cy_cy_li_103", "Li_Di_di_li_104"]
    found = read(export([f"Task/Submissions/{each}/a.txt" for each in folders]))
    assert {each.export for each in found} == {"ILIAS"}


def test_a_name_that_only_the_receipt_gives_is_anonymised(export):
    named = receipt().replace("Ada Roe", "Wilma Quist")
    essay = "The tide came in while the lamp was lit, as Quist had said that it would."
    other = f"Task_1_ben_roe_attempt_{FIRST}_essay.txt"
    files = {f"{ADA}.txt": named, f"{ADA}_essay.txt": essay, other: WORDS}
    result = check(export(files), words_only=True)
    assert "Quist" in str(to_json(result))
    assert "Quist" not in str(to_json(Pseudonyms(result).result))


def test_a_teachers_own_submitted_files_are_not_one_students(export):
    export([f"Submitted files/Task/{name}/Version 1/a.txt" for name in ("ada", "ben")])
    assert {each.submission for each in read("export")} == {""}


@pytest.mark.parametrize("level", [1, 2])
def test_no_level_makes_a_class_one_submission(level, export):
    export([*EXPORTS["ILIAS"], "notes.txt"])
    with pytest.raises(InputError, match="Leave it out: ILIAS exports are recognised"):
        documents("export", group_by=level)
    assert len({each.submission for each in documents("export", group_by=3).values()}) == 3
    export([name.replace("Submissions", "Remises") for name in EXPORTS["ILIAS"]], "other")
    with pytest.raises(InputError, match=r"everything one submission.*level 3"):
        documents("other", group_by=level)
