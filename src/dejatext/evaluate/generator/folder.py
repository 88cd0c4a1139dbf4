"""The output folder. It appears whole, and replaces nothing but an untouched earlier corpus."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dejatext.errors import OutputError
from dejatext.store.drafts import draft_folder, sweep

MANIFEST = "corpus.json"
FORMAT = 1
FOLDERS = ("susp", "src", "truth")


def vet_folder(folder: Path, inputs: Iterable[Path]) -> None:
    real = Path(os.path.realpath(folder))
    for given in inputs:
        if real.is_relative_to(other := Path(os.path.realpath(given))):
            raise OutputError(f"{folder} lies within the input {given}. Write somewhere else.")
        if other.is_relative_to(real):
            raise OutputError(f"{folder} holds the input {given}. Write somewhere else.")
    if os.path.lexists(folder) and not folder.is_dir():
        raise OutputError(f"Cannot write a corpus to {folder}: it is not a folder.")
    sweep(real)
    if folder.is_dir() and (other_file := _foreign_file(real)):
        raise OutputError(
            f"{folder} holds other files, such as {other_file}, and is not overwritten. "
            "Name a new or empty folder."
        )


@contextmanager
def staged(folder: Path) -> Iterator[tuple[Path, Path]]:
    """Gives a folder to write the corpus in, and one for working files on the same disk."""
    real = Path(os.path.realpath(folder))
    nearest = next(each for each in (real, *real.parents) if each.exists())
    try:
        with draft_folder(nearest) as stage:
            draft, scratch, old = stage / "corpus", stage / "scratch", stage / "old"
            for each in (scratch, old, *(draft / name for name in FOLDERS)):
                each.mkdir(parents=True)
            yield draft, scratch
            if nearest == real:
                # The folder itself stays, as it may be a mount or someone's working directory.
                for name in (*FOLDERS, "pairs", MANIFEST):
                    if os.path.lexists(real / name):
                        (real / name).rename(old / name)
                    (draft / name).rename(real / name)
            else:
                real.parent.mkdir(parents=True, exist_ok=True)
                draft.rename(real)
    except OSError as error:
        raise OutputError(f"Cannot write a corpus to {folder}: {error.strerror}.") from error


def write(folder: Path, name: str, text: str) -> str:
    """Gives the file's digest."""
    (folder / name).write_bytes(data := text.encode())
    return hashlib.sha256(data).hexdigest()


def _foreign_file(folder: Path) -> str | None:
    """A file that the manifest does not list, or that has changed since."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        digests = dict(manifest["sha256"]) if manifest["format"] == FORMAT else {}
    except (OSError, ValueError, LookupError, TypeError):
        digests = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if digests and (name in (MANIFEST, *FOLDERS) or path.name == ".DS_Store"):
            continue
        ours = name in digests and path.is_file()
        if not ours or hashlib.sha256(path.read_bytes()).hexdigest() != digests[name]:
            return name
    return None
