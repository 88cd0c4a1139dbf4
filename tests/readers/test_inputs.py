import os
from pathlib import Path

import pytest

from dejatext import Document, Status
from dejatext.errors import InputError
from dejatext.readers import read


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("Some words.")


def statuses(inputs):
    return [(document.name, document.status) for document in read(inputs)]


def test_folders_are_read_in_order_without_litter():
    wanted = ["class/a/one.md", "class/b.TXT", "class/c"]
    write(*reversed(wanted), "class/.git/HEAD", "class/._b.TXT", "class/Thumbs.db")
    write("class/__MACOSX/b.txt", "class/~$essay.docx")
    assert statuses("./class/") == [(name, "read") for name in wanted]


def test_a_hidden_file_is_read_when_named():
    write(".notes")
    assert statuses(".notes") == [(".notes", "read")]


def test_loops_pipes_and_broken_links():
    write("class/essay.txt")
    Path("class/loop").symlink_to(".")
    Path("class/gone.txt").symlink_to("nowhere")
    Path("class/self.txt").symlink_to("self.txt")
    os.mkfifo("class/pipe.html")
    assert statuses("class") == [
        ("class/essay.txt", "read"),
        ("class/gone.txt", "unreadable"),
        ("class/pipe.html", "unreadable"),
        ("class/self.txt", "unreadable"),
    ]


def test_an_empty_folder_is_listed():
    Path("library").mkdir()
    assert statuses("library") == [("library", "empty")]


def test_one_file_by_two_paths_has_one_origin():
    write("essay.txt")
    Path("alias.txt").symlink_to("essay.txt")
    assert len({each.origin for each in read(["alias.txt", Path("essay.txt").absolute()])}) == 1


def test_a_missing_path_is_refused_at_the_call():
    write("essay.txt")
    with pytest.raises(InputError, match=r'^There is no file or folder "my essay\.txt"\.$'):
        read(iter(["essay.txt", "my essay.txt"]))


@pytest.mark.parametrize(
    "prose", ["The tide came in.", "word " * 5000, "One\ntwo\0", "灯塔很高。"], ids=range(4)
)
def test_prose_is_not_guessed_at(prose):
    with pytest.raises(InputError, match=r"^.{,200}Document\(text\)\.$"):
        read(prose)


def test_documents_pass_through():
    document = Document("Some words.", name="essay")
    kept, empty = read([document, Document(" ... ")])
    assert kept == document
    assert empty.status == Status.EMPTY


def test_odd_file_names_stay_distinct_and_reasons_stay_on_one_line():
    write(
        os.fsdecode(b"caf\xe8.txt"),
        os.fsdecode(b"caf\xe9.txt"),
    )
    Path("two\nlines.txt").touch()
    first, second, third = read(".")
    assert (first.name, second.name) == (r"caf\xe8.txt", r"caf\xe9.txt")
    assert third.reason.startswith(r"two\nlines.txt is empty")
