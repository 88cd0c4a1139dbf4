"""Whatever befalls a writer or a file, a library answers from its old or new state, or refuses."""

import errno
import os
import resource
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from prose import Writer
from typer.testing import CliRunner

from dejatext import DejatextError, Document, Index
from dejatext.cli import app
from dejatext.index.snapshot import open_snapshot
from dejatext.store.library_files import is_library
from dejatext.store.pages import PAGE, DamagedFileError, Pages, write_pages


def paper(name, seed):
    return Document(Writer(seed).paragraph(200), name, origin=f"/{name}")


# The library below has three segments, so a fourth sets off a merge.
CHANGES = {
    "add": lambda index: index.add([paper("a", 7), paper("new", 8)], words_only=True),
    "remove": lambda index: index.remove(["a", "c"]),
    "compact": lambda index: index.compact(),
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    index = Index(tmp_path_factory.mktemp("original") / "lib")
    for seed, names in enumerate([("a", "b", "gone"), ("c",), ("d",)]):
        index.add([paper(name, 10 * seed + n) for n, name in enumerate(names)], words_only=True)
    index.remove("gone")
    return index.path


@pytest.fixture
def copy(original, tmp_path):
    numbers = count()
    return lambda path=original: Path(shutil.copytree(path, tmp_path / str(next(numbers))))


def contents(path):
    return {document.name: document.text for document in open_snapshot(path).documents()}


def state(path):
    assert not Index(path).verify()
    return contents(path)


def outcome(change, path):
    CHANGES[change](Index(path))
    return state(path)


@contextmanager
def watching(step, synced=lambda descriptor: None):
    """Calls `step` before each sync, deletion, renaming and statement of a writer."""

    class Connection(sqlite3.Connection):
        def execute(self, statement, *rest):
            if statement.startswith(
                ("BEGIN IMMEDIATE", "DELETE FROM seal", "DROP", "COMMIT", "VACUUM")
            ):
                step(sqlite3.OperationalError("database or disk is full"))
            return super().execute(statement, *rest)

    def before(function, after=lambda *_: None):
        def call(*arguments, **options):
            step(OSError(errno.ENOSPC, "No space left on device"))
            function(*arguments, **options)
            after(*arguments)

        return call

    connect = sqlite3.connect
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Connection))
        patch.setattr(os, "fsync", before(os.fsync, synced))
        patch.setattr(Path, "unlink", before(Path.unlink))
        patch.setattr(Path, "replace", before(Path.replace))
        yield


@pytest.mark.parametrize("change", CHANGES)
def test_a_kill_or_a_power_cut_at_any_step(change, copy):
    path, wrecks = copy(), []
    old = state(path)
    listed, written = set(os.listdir(path)), {file.stat().st_ino for file in path.iterdir()}  # noqa: PTH208

    def synced(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            listed.update(file.name for file in path.iterdir())
        written.add(os.fstat(descriptor).st_ino)

    def crash(_error=None):
        wrecks.extend([copy(path), cut := copy(path)])
        for file in [*path.glob("*.words"), *path.glob("*.records")]:
            if file.name not in listed:
                os.remove(cut / file.name)  # noqa: PTH107 (Path.unlink is being watched)
            elif file.stat().st_ino not in written:
                (cut / file.name).write_bytes(bytes(file.stat().st_size))

    with watching(crash, synced):
        CHANGES[change](Index(path))
    crash()
    new = state(path)
    assert len(wrecks) > 10
    assert state(wrecks[-1]) == new
    for wreck in wrecks:
        assert state(wreck) in (old, new)
        if change != "remove" or state(wreck) == old:
            assert outcome(change, wreck) == new
            assert len(list(wreck.glob("*.words"))) == len(open_snapshot(wreck).segments)


def test_a_kill_at_any_step_of_moving_from_format_1(copy):
    path, wrecks = copy(Path(__file__).parent / "format-1"), []
    old = state(path)
    with watching(lambda _: wrecks.append(copy(path))):
        CHANGES["add"](Index(path))
    new = state(path)
    assert len(old) == 3 and new.items() > old.items()
    assert {state(wreck) == old for wreck in wrecks} == {True, False}
    for wreck in wrecks:
        assert state(wreck) in (old, new)
        assert outcome("add", wreck) == new


def test_a_kill_at_any_step_of_making_a_library(copy, tmp_path):
    path, wrecks = tmp_path / "new", []
    with watching(lambda _: wrecks.append(copy(path))):
        CHANGES["add"](Index(path))
    assert len(wrecks) > 5
    for wreck in wrecks:
        assert outcome("add", wreck) == state(path)


@pytest.mark.parametrize("change", CHANGES)
def test_a_failure_at_any_step(change, copy):
    old, new = state(copy()), outcome(change, copy())
    for failing in count():
        path, steps = copy(), count()

        def step(error, steps=steps, failing=failing):
            if next(steps) == failing:
                raise error

        try:
            with watching(step):
                CHANGES[change](Index(path))
        except DejatextError as error:
            assert str(path) in str(error)
            assert state(path) in (old, new)
        else:
            assert state(path) == new
        assert len(list(path.glob("*.words"))) == len(open_snapshot(path).segments)
        if next(steps) <= failing:
            break
    assert failing > 4


@pytest.mark.parametrize("room", [0, 2000, 6000, 12_000])
@pytest.mark.parametrize("change", CHANGES)
def test_a_disk_that_fills_in_the_middle_of_a_write(change, room, copy):
    path, limits = copy(), resource.getrlimit(resource.RLIMIT_FSIZE)
    old, new = state(path), outcome(change, copy())
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(DejatextError, match="Cannot write"):
            CHANGES[change](Index(path))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert state(path) == old
    assert outcome(change, path) == new


KILLED = """
import os, signal, sqlite3, sys
from dejatext import Document, Index

class Connection(sqlite3.Connection):
    def execute(self, statement, *rest):
        if statement == "BEGIN IMMEDIATE":  # so that changed pages reach the file before the commit
            super().execute("PRAGMA cache_size = 1")
        if statement == "COMMIT":
            os.kill(os.getpid(), signal.SIGKILL)
        return super().execute(statement, *rest)

connect = sqlite3.connect
sqlite3.connect = lambda *given, **options: connect(*given, **options, factory=Connection)
Index(sys.argv[1]).add([Document("Some text.", str(n)) for n in range(500)], words_only=True)
"""


def test_a_killed_process_leaves_neither_its_lock_nor_half_a_commit(copy, original):
    path = copy()
    assert subprocess.run([sys.executable, "-c", KILLED, path]).returncode == -signal.SIGKILL
    assert (path / "catalogue.sqlite").read_bytes() != (original / "catalogue.sqlite").read_bytes()
    assert state(path) == state(original)
    assert outcome("add", path) == outcome("add", copy())


def answers(path, keys):
    found = []
    for segment in open_snapshot(path).segments.values():
        entries, starts, counts = segment.find(keys)
        found += [entries[a : a + n].tolist() for a, n in zip(starts, counts, strict=True) if n]
    named = open_snapshot(path).catalogue.find("name", "c")
    return found, named, list(open_snapshot(path).documents())


def harms(data, stride):
    yield from (data[:size] for size in (0, 10, len(data) // 2, len(data) - 1))
    yield bytes(len(data))
    for at in range(0, len(data), stride):
        yield data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]


def test_damage_to_any_file_is_named_and_never_answered_from(copy):
    path = copy()
    held = [segment.arrays["postings"] for segment in open_snapshot(path).segments.values()]
    keys = np.concatenate(held) >> np.uint64(24)
    right = answers(path, keys)
    for file in [*path.glob("*.words"), *path.glob("*.records"), path / "catalogue.sqlite"]:
        data = file.read_bytes()
        for harmed in [*harms(data, 97), None]:
            file.unlink()
            if harmed is not None:
                file.write_bytes(harmed)
            assert is_library(path)
            try:
                named = [damage.file for damage in Index(path).verify()]
            except DejatextError as error:
                named = [file] if file.name in str(error) else []
            try:
                assert answers(path, keys) == right
                assert named == [file] or file.suffix == ".sqlite"  # whose free space is unused
            except DejatextError as error:
                assert file.name in str(error)
                assert named == [file]
        file.write_bytes(data)


def test_a_changed_row_is_noticed(copy):
    file = copy() / "catalogue.sqlite"
    file.write_bytes(file.read_bytes().replace(b"key_words20", b"key_words21"))
    with pytest.raises(DejatextError, match=r"catalogue\.sqlite is damaged"):
        open_snapshot(file.parent)


def test_without_its_catalogue_a_library_is_left_alone(copy):
    path = copy()
    (path / "catalogue.sqlite").unlink()
    for change in CHANGES.values():
        with pytest.raises(DejatextError, match=r"catalogue\.sqlite is missing"):
            change(Index(path))
    assert len(list(path.glob("*.words"))) == 3


def test_verify_names_the_documents_and_repair_saves_the_rest(copy):
    path = copy()
    file = open_snapshot(path).segments[1].arrays.path
    data = bytearray(file.read_bytes())
    data[2 * PAGE] ^= 1
    file.unlink()
    file.write_bytes(data)
    with pytest.raises(DejatextError, match=file.name):
        Index(path).compact()
    done = CliRunner().invoke(app, ["index", "verify", str(path)])
    assert done.exit_code == 2
    assert done.stdout == f"{file} is damaged. It holds the text and keys of:\n  a\n  b\n"
    Index(path).repair()
    assert set(state(path)) == {"c", "d"}


def test_pages_check_only_what_is_asked_for_and_know_their_place(tmp_path):
    path = tmp_path / "file"
    arrays = {"none": np.zeros(0), "rows": np.zeros((300, 2), np.int32), "odd": np.ones(3, "u1")}
    write_pages(path, arrays)
    assert all(np.array_equal(Pages(path).read(name), arrays[name]) for name in arrays)
    with pytest.raises(DamagedFileError):
        Pages(Path(shutil.copy(path, tmp_path / "other")))
    data = bytearray(path.read_bytes())
    data[PAGE + 128 * 8] = 1
    path.write_bytes(data)
    Pages(path).check("rows", np.array([0, 192, 130]), np.array([128, 300, 130]))
    with pytest.raises(DamagedFileError):
        Pages(path).read("rows", 127, 129)
