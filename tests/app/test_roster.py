"""A check's members in every kind of upload. No check is run here, so no process is started."""

import csv
import io
import json
import tarfile
import zipfile
from pathlib import Path

import openpyxl
import pytest
from class_uploads import ESSAYS, WRITER, is_on_disk, moodle, zipped

from dejatext.app.folder import DataFolder
from dejatext.app.jobs import Incoming, Jobs
from dejatext.app.records import Batch, Check, Role, Settings, new_id
from dejatext.app.roster import Roster
from dejatext.app.wording import in_app_words
from dejatext.errors import InputError

OTHER = WRITER.paragraph(70)
CLASS = ESSAYS | {"Eve": WRITER.paragraph(70)}


class Class:
    def __init__(self, folder, **settings):
        self.folder, self.data = folder, DataFolder(folder)
        self.key = None
        self.settings = Settings(**settings)

    def jobs(self):
        """Each step finds only what the last one left on the disk."""
        return Jobs(self.data)

    @property
    def check(self):
        return self.jobs().get(Check, self.key)

    def upload(self, files, restore=False):
        if self.key:
            batch = Batch(id=new_id(), restore=restore)
            self.jobs().run_check(self.key, incoming(files), batch, "", None)
        else:
            check = Check(title="Class", settings=self.settings)
            self.key = self.jobs().create_check(check, incoming(files)).id
        return self.read()

    def read(self):
        """As the start of a job does. Returns each document's student, by its signature."""
        roster, check = Roster(self.data, self.jobs().reviews), self.check
        for _ in range(2):
            members = roster.read(check, check.files)
            check = roster.settle(check, members, {each.id for each in check.files})
        self.data.save(check)
        return sorted(member.writer for member in self.check.members)

    def ids(self, name):
        return [each.id for each in self.check.members if name in each.writer]


def incoming(files):
    contents = ((n, c if isinstance(c, bytes) else c.encode()) for n, c in files.items())
    return [Incoming(Role.DOCUMENTS, name, io.BytesIO(content)) for name, content in contents]


def named(essays):
    return {f"{name}.txt": text for name, text in essays.items()}


def tarred(essays):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name, text in named(essays).items():
            (info := tarfile.TarInfo(name)).size = len(text.encode())
            archive.addfile(info, io.BytesIO(text.encode()))
    return packed.getvalue()


def table(*rows):
    csv.writer(written := io.StringIO()).writerows(rows)
    return written.getvalue()


def quiz_rows(essays):
    yield "Surname", "First name", "Email address", "State", "Response 1", "Response 2"
    for name, text in essays.items():
        yield "Doe", name, f"{name}@example.edu", "Finished", text, f"{text[::-1]} {name}sign"


def workbook(essays):
    book = openpyxl.Workbook()
    for row in quiz_rows(essays):
        book.active.append(row)
    book.save(packed := io.BytesIO())
    return packed.getvalue()


KINDS = {
    "moodle": lambda e, n: {f"export{n}.zip": moodle(e)},
    "plain zip": lambda e, n: {f"essays{n}.zip": zipped(named(e))},
    "zip in a zip": lambda e, n: {f"all{n}.zip": zipped({"7b.zip": zipped(named(e))})},
    "tar": lambda e, n: {f"essays{n}.tar": tarred(e)},
    "folder": lambda e, _: {f"7b/{name}": text for name, text in named(e).items()},
    "loose files": lambda e, _: named(e),
    "a folder each": lambda e, _: {f"{name}/essay.txt": text for name, text in e.items()},
    "table": lambda e, n: {f"essays{n}.csv": table(("id", "text"), *e.items())},
    "table in a zip": lambda e, n: {
        f"t{n}.zip": zipped({"t.csv": table(("id", "text"), *e.items())})
    },
    "json": lambda e, n: {f"e{n}.json": json.dumps([{"id": k, "text": v} for k, v in e.items()])},
    "quiz": lambda e, n: {f"quiz{n}.csv": table(*quiz_rows(e))},
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_student_is_erased_and_a_new_download_updates_the_class(kind, tmp_path):
    pack, class_ = KINDS[kind], Class(tmp_path)
    everyone = class_.upload(pack(CLASS, ""))
    assert len(set(everyone)) == 5 and is_on_disk(tmp_path, "Cleosign")
    class_.jobs().remove_members(class_.key, class_.ids("Cleo"))
    assert not is_on_disk(tmp_path, "Cleo") and is_on_disk(tmp_path, "Devsign")
    rest = [each for each in everyone if "Cleo" not in each]
    assert class_.read() == rest

    corrected = CLASS | {"Dev": OTHER}
    assert class_.upload(pack(corrected, " (1)")) == rest
    assert not is_on_disk(tmp_path, "Cleosign") and is_on_disk(tmp_path, OTHER)
    assert not is_on_disk(tmp_path, ESSAYS["Dev"])
    assert "Left out" in " ".join(class_.check.notes)
    # Nor does the older download undo the correction.
    assert len(class_.upload(pack(CLASS, ""))) == len(rest) and is_on_disk(tmp_path, OTHER)
    assert len(class_.upload(pack(corrected, " (2)"), restore=True)) == len(everyone)
    assert is_on_disk(tmp_path, "Cleosign")


def test_a_row_of_a_workbook_goes_and_the_quiz_stays_one(tmp_path):
    class_ = Class(tmp_path)
    class_.upload({"quiz.xlsx": workbook(ESSAYS)})
    before = {(m.name, m.question, m.digest) for m in class_.check.members if "Ben" not in m.name}
    class_.jobs().remove_members(class_.key, class_.ids("Ben"))
    class_.read()
    assert {(m.name, m.question, m.digest) for m in class_.check.members} == before
    assert len(before) == 6 and not is_on_disk(tmp_path, "Bensign")


def test_rows_without_ids_keep_their_numbers_and_are_known_when_they_move(tmp_path):
    class_, rows = Class(tmp_path), [[text.replace("\n", " ")] for text in ESSAYS.values()]
    class_.upload({"t.csv": table(["text"], *rows)})
    for row in ":2", ":4":
        class_.jobs().remove_members(class_.key, class_.ids(row))
    assert class_.read() == ["t.csv:3", "t.csv:5"]
    assert class_.upload({"t (1).csv": table(["text"], [OTHER], *rows)}) == [
        f"t.csv:{row}" for row in (2, 4, 6)
    ]


def test_a_file_leaves_a_zip_in_which_another_is_damaged(tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in named(ESSAYS).items():
            archive.writestr(name, text)
    class_ = Class(tmp_path)
    class_.upload({"a.zip": packed.getvalue().replace(b"Devsign", b"Devsigh")})
    class_.jobs().remove_members(class_.key, class_.ids("Ada"))
    assert class_.read() == ["a.zip/Ben.txt", "a.zip/Cleo.txt", "a.zip/Dev.txt"]
    assert "damaged" in class_.check.members[-1].problem and not is_on_disk(tmp_path, "Adasign")


@pytest.mark.parametrize("kind", ["moodle", "plain zip", "folder", "table"])
def test_a_replacement_keeps_its_student_and_outlasts_the_same_download(kind, tmp_path):
    class_ = Class(tmp_path)
    everyone = class_.upload(KINDS[kind](ESSAYS, ""))
    for files, refusal in [({"blank.txt": ""}, "is empty"), ({"e.zip": moodle(ESSAYS)}, "several")]:
        with pytest.raises(InputError, match=refusal):
            class_.jobs().replace_members(class_.key, class_.ids("Dev"), incoming(files))
    class_.jobs().replace_members(class_.key, class_.ids("Dev"), incoming({"final.txt": OTHER}))
    assert class_.read() == everyone and not is_on_disk(tmp_path, "Devsign")
    assert class_.upload(KINDS[kind](ESSAYS, " (1)")) == everyone
    assert is_on_disk(tmp_path, OTHER) and not is_on_disk(tmp_path, "Devsign")


def test_a_namesake_does_not_join_a_student_whose_file_was_replaced(tmp_path):
    class_ = Class(tmp_path)
    class_.upload({"essay.txt": ESSAYS["Ada"], "ben.txt": ESSAYS["Ben"]})
    class_.jobs().replace_members(class_.key, class_.ids("essay"), incoming({"v2.txt": OTHER}))
    assert class_.upload({"essay.txt": OTHER}) == ["ben.txt", "essay (2).txt", "essay.txt"]


def test_a_download_of_some_students_loses_no_other(tmp_path):
    class_ = Class(tmp_path)
    everyone = class_.upload({"export.zip": moodle(ESSAYS)})
    late = moodle({"Dev": OTHER, "Eve": ESSAYS["Ada"]})
    assert class_.upload({"export (1).zip": late}) == [*everyone, "Eve (69)"]
    assert not is_on_disk(tmp_path, "Devsign")
    assert (
        "Kept, though not in the new upload: Ada (65), Ben (66), Cleo (67)." in class_.check.notes
    )


def test_an_erased_text_is_still_found_in_another_student_s_hands(tmp_path):
    class_ = Class(tmp_path)
    class_.upload({"export.zip": moodle(ESSAYS)})
    class_.jobs().remove_members(class_.key, class_.ids("Cleo"))
    students = class_.upload({"export.zip": moodle(ESSAYS | {"Eve": ESSAYS["Cleo"]})})
    assert students == ["Ada (65)", "Ben (66)", "Dev (68)", "Eve (69)"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param(
            {"essays.zip": {"1.txt": "Ada", "2.txt": "Ben", "3.txt": "Cleo"}},
            {"essays (1).zip": {"1.txt": "Ada", "2.txt": "Dev", "3.txt": "Ben"}},
            id="another class with one copy",
        ),
        pytest.param(
            {"essay.zip": {"essay.txt": "Ada", "appendix.txt": "Ben"}},
            {"essay (1).zip": {"essay.txt": "Ada", "appendix.txt": "Ben"}},
            id="a student who hands in another's zip",
        ),
        pytest.param(
            {"ada.zip": {"tides.txt": "Ada", "waves.txt": "Ben"}, "cleo.zip": {"x.txt": "Cleo"}},
            {"ben.zip": {"tides.txt": "Ada", "waves.txt": "Ben"}},
            id="the same, with telling names",
        ),
    ],
)
def test_another_bundle_replaces_nothing(first, second, tmp_path):
    class_, total = Class(tmp_path), 0
    for name, files in (first | second).items():
        total += len(files)
        packed = zipped({file: ESSAYS[who] for file, who in files.items()})
        assert len(class_.upload({name: packed})) == total


def test_messages_name_the_app_s_options(tmp_path):
    class_ = Class(tmp_path, text_column="essay")
    class_.upload({"t.csv": table(("id", "text"), *ESSAYS.items())})
    assert class_.check.members[0].problem.endswith("with the option “Column of texts”.")
    assert in_app_words("--group-by 2 applies to nothing, a--ocr.txt.") == (
        "The option “Author’s folder level or column”, set to 2, applies to nothing, a--ocr.txt."
    )


def test_a_filed_class_is_called_by_its_title_and_chinese_is_counted_in_words(server):
    export = (Path(__file__).parents[2] / "examples/export.zip").read_bytes()
    check = server.post("checks", {"words_only": True}, documents={"export.zip": export})
    counted = {
        each["words"] for each in server.result(check)["documents"] if "Fang" in each["name"]
    }
    assert f'"words":{counted.pop()},' in server.api.get(f"{check}/class").text

    key = server.api.post(f"{check}/class/file").json()["id"]
    server.finished(f"libraries/{key}")
    result = server.result(server.post(f"{check}/run", {"libraries": [key], "words_only": True}))
    assert [each["name"] for each in result["libraries"]] == ["export.zip (library)"]
