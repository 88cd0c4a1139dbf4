"""The folder of a phrase store: a manifest, and the one edition of files that it names.

An edition is written and synced first, then the manifest is swapped. A reader maps every file
when it opens the store, so it keeps its edition even after that has been deleted.
"""

import json
import mmap
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dejatext.errors import InputError, OutputError
from dejatext.phrases.checksums import BLOCK_STEP, CheckedFile, block_checksums
from dejatext.store.atomic import write_whole
from dejatext.store.cache import cached_array

VERSION = 1
_KIND = "dejatext phrase store"
_MANIFEST = "phrases.json"
_LOCK = "phrases.lock"
_LEFTOVER = re.compile(r"edition-[0-9a-f]{16}|\.[0-9a-f]{16}\.part")
_CHECKED_WHOLE = 2**22  # Larger files are only sampled on opening, which must stay instant.
_BLOCKS = "checksums."  # starts the name of the file that has those of a larger one's blocks
_SAMPLES, _SAMPLE_BYTES = 8, 4096


def damaged(path: Path) -> InputError:
    return InputError(f"The phrase store {path} is damaged or cut short. Copy or build it again.")


@dataclass(frozen=True, slots=True)
class Edition:
    """The mapped files of a store, with the checksums that they were written with."""

    about: dict[str, Any]
    files: dict[str, CheckedFile]
    checksums: dict[str, int]


def map_files(folder: Path) -> dict[str, CheckedFile]:
    return {path.name: CheckedFile(map_file(path)) for path in folder.iterdir() if path.is_file()}


def open_edition(path: Path) -> Edition:
    while True:
        manifest = _read_manifest(path)
        try:
            files = {
                name: map_file(path / manifest["edition"] / name) for name in manifest["files"]
            }
        except FileNotFoundError as error:
            if _read_manifest(path) == manifest:
                raise damaged(path) from error
            continue  # A writer has just replaced the store.
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        checked, checksums = {}, {}
        for name, (size, sampled, checksums[name]) in manifest["files"].items():
            if len(files[name]) != size or _sample_checksum(files[name]) != sampled:
                raise damaged(path)
            blocks = partial(_block_checksums, files, name, checksums[name])
            checked[name] = CheckedFile(files[name], blocks if size > _CHECKED_WHOLE else None)
        return Edition(manifest["about"], checked, checksums)


def _block_checksums(files: dict[str, memoryview], name: str, checksum: int) -> NDArray[Any]:
    """If the store has none, they are made once, from a file that is intact as a whole."""
    if _BLOCKS + name in files:
        return np.frombuffer(files[_BLOCKS + name], "<u4")

    def make() -> NDArray[Any]:
        if zlib.crc32(files[name]) != checksum:
            raise ValueError(f"{name} has changed.")
        return block_checksums(files[name])

    return cached_array(f"phrase-checksums-1-{len(files[name])}-{checksum:08x}", make)


def check_replaceable(path: Path) -> None:
    """Raise unless `path` is free, an empty folder, a phrase store, or what a failed build left."""
    try:
        if not path.exists():
            return
        if path.is_dir():
            names = {entry.name for entry in path.iterdir()}
            if all(name == _LOCK or _LEFTOVER.fullmatch(name) for name in names):
                return
            if _MANIFEST in names and _is_ours(path):
                return
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror}.") from error
    raise OutputError(f"{path} exists and is not a phrase store. Name a new or empty folder.")


@contextmanager
def new_edition(path: Path, about: dict[str, Any]) -> Iterator[Path]:
    """An empty folder whose files become the store, with `about` as it is by then."""
    from filelock import FileLock, Timeout  # slow to import, and readers need no lock

    check_replaceable(path)
    is_new, published = not path.exists(), False
    edition = path / f"edition-{secrets.token_hex(8)}"
    try:
        path.mkdir(parents=True, exist_ok=True)
        with FileLock(path / _LOCK, timeout=0):
            try:
                edition.mkdir()
                yield edition
                manifest = _seal(edition, about)
                with write_whole(path / _MANIFEST) as file:
                    file.write(manifest)
                    published = True  # From here on, the manifest may name the edition.
            finally:
                if not published:
                    shutil.rmtree(edition, ignore_errors=True)
                    if is_new:
                        with suppress(OSError):
                            (path / _LOCK).unlink()
                            path.rmdir()
            _sync(path)
            for entry in path.iterdir():
                if entry != edition and _LEFTOVER.fullmatch(entry.name):
                    with suppress(OSError):  # The next build tries again.
                        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    except Timeout as error:
        raise OutputError(f"{path} is being built by another process. Wait for it.") from error
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror}.") from error


def _seal(edition: Path, about: dict[str, Any]) -> bytes:
    """Sync the files, and make their manifest."""
    for path in list(edition.iterdir()):
        if path.stat().st_size > _CHECKED_WHOLE:
            (edition / (_BLOCKS + path.name)).write_bytes(_written_checksums(path))
    files = {}
    for path in sorted(edition.iterdir()):
        _sync(path)
        checksum = 0
        with path.open("rb") as file:
            while block := file.read(2**20):
                checksum = zlib.crc32(block, checksum)
        files[path.name] = [path.stat().st_size, _sample_checksum(map_file(path)), checksum]
    _sync(edition)
    _sync(edition.parent)
    body = {"kind": _KIND, "version": VERSION, "edition": edition.name}
    body |= {"about": json.loads(json.dumps(about)), "files": files}
    return json.dumps(body | {"checksum": zlib.crc32(json.dumps(body).encode())}).encode()


def _written_checksums(path: Path) -> bytes:
    """A stretch at a time, since all that is mapped and touched counts as the writer's memory."""
    blocks = range(-(-path.stat().st_size // BLOCK_STEP))
    stretches = (blocks[first : first + 2**14] for first in blocks[:: 2**14])
    return b"".join(block_checksums(map_file(path), each).data for each in stretches)


def _is_ours(path: Path) -> bool:
    """Whether the manifest, which may be damaged, is that of a phrase store."""
    if not (path / _MANIFEST).is_file():
        return False
    with (path / _MANIFEST).open("rb") as file:
        if file.read(100).startswith(b'{"kind": "%b"' % _KIND.encode()):
            return True
    return any(_LEFTOVER.fullmatch(entry.name) for entry in path.glob("edition-*"))


def _read_manifest(path: Path) -> Any:
    try:
        if not (path.exists() and _is_ours(path)):
            what = "is not a phrase store" if path.exists() else "does not exist"
            raise InputError(f"{path} {what}. Make one with `dejatext phrases build`.")
        manifest = json.loads((path / _MANIFEST).read_bytes())
        if manifest["version"] > VERSION:
            raise InputError(
                f"{path} has format {manifest['version']}, and this release reads up to "
                f"{VERSION}. Upgrade dejatext to open it."
            )
        if manifest.pop("checksum") != zlib.crc32(json.dumps(manifest).encode()):
            raise damaged(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged(path) from error
    return manifest


def map_file(path: Path) -> memoryview:
    if not path.stat().st_size:
        return memoryview(b"")
    with path.open("rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def _sample_checksum(data: memoryview) -> int:
    if len(data) <= _CHECKED_WHOLE:
        return zlib.crc32(data)
    starts = (step * (len(data) - _SAMPLE_BYTES) // (_SAMPLES - 1) for step in range(_SAMPLES))
    return zlib.crc32(b"".join(data[start : start + _SAMPLE_BYTES] for start in starts))


def _sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():
        return  # Windows cannot open a folder.
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
