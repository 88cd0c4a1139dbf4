"""Finding files of counted phrases, and reading them a few megabytes of lines at a time."""

import io
import os
import re
import tarfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from dejatext.errors import InputError
from dejatext.readers.archives import unpacker, zip_members
from dejatext.readers.encoding import detect_encoding
from dejatext.readers.folders import is_litter, walk
from dejatext.readers.guesses import note_guess
from dejatext.readers.names import name_path
from dejatext.readers.outcome import NotReadError
from dejatext.readers.zips import DAMAGE, Zip, needs_memory
from dejatext.tasks.progress import Progress

MAX_LINE = 100_000
"""Characters. A Google Books line with five centuries of counts has about 10,000."""

_TASK_SIZE = 4_000_000  # characters
_SAMPLE = 1 << 18
_MOST_LAYERS = 4
# What Web 1T and Google Books put beside their counts.
_COMPANION = re.compile(r"total|\dgm\.idx|.*totalcounts.*|(readme|licen[cs]e)(\.\w+)?", re.I)
_BY_COUNT = re.compile(r"vocab_cs(\.\w+)?")  # the lines of Web 1T's "vocab" in another order


@dataclass(frozen=True, slots=True)
class LineBatch:
    file: str
    first: int
    """The number of the first line in its file."""
    text: str


def find_count_files(paths: Iterable[Path], progress: Progress) -> list[Path]:
    """Each file once, without those that would count a phrase twice or hold no phrases."""
    files: dict[str, Path] = {}
    for path in paths:
        if not os.path.lexists(path):
            raise InputError(f'There is no file or folder "{name_path(path)}".')
        for file, error in walk(path):
            if error:
                raise InputError(f"Cannot read {name_path(file)}: {error.strerror}.")
            files.setdefault(os.path.realpath(file), file)
    with_vocab = {file.parent for file in files.values() if file.stem == "vocab"}
    return [
        file
        for file in files.values()
        if len(files) == 1 or _holds_counts(name_path(file), file.parent in with_vocab, progress)
    ]


def _holds_counts(name: str, has_vocab: bool, progress: Progress) -> bool:
    last = name.rpartition("/")[2]
    if _COMPANION.fullmatch(last) or (has_vocab and _BY_COUNT.fullmatch(last)):
        progress.note(f"Passed over {name}, which by its name holds no further phrases.")
        return False
    return True


def read_lines(
    files: Iterable[Path], encoding: str | None, progress: Progress
) -> Iterator[LineBatch]:
    for file in files:
        name = name_path(file)
        try:
            with file.open("rb") as stream:
                for inner, plain in _unpack(name, stream, progress, _MOST_LAYERS):
                    yield from _decode(inner, plain, encoding)
        except NotReadError as error:
            raise InputError(f"{name} {error.problem}") from error
        except MemoryError:
            raise InputError(f"{name} {needs_memory().problem}") from None
        except DAMAGE as error:
            cause = getattr(error, "strerror", None) or "it is damaged or cut short"
            raise InputError(f"Cannot read {name}: {cause}.") from error
        progress.advance()


class _Rejoined(io.RawIOBase):
    """A stream with its head put back, for those that cannot be rewound."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self.head, self._at, self._rest = head, 0, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.head[self._at : self._at + len(buffer)] or self._rest.read(len(buffer))
        self._at += len(data)
        buffer[: len(data)] = data
        return len(data)


def _unpack(
    name: str, stream: IO[bytes], progress: Progress, layers: int
) -> Iterator[tuple[str, _Rejoined]]:
    if not layers:
        raise InputError(f"{name} is packed too many times over. Unpack it first.")
    head = stream.read(_SAMPLE)
    whole = _Rejoined(head, stream)
    if unpack := unpacker(head):
        yield from _unpack(name, unpack(io.BufferedReader(whole)), progress, layers - 1)
    elif head.startswith(b"PK\x03\x04"):
        for member in zip_members(Zip(stream)):
            if _holds_counts(inner := f"{name}/{member.name}", True, progress):
                yield from _unpack(inner, member.open(), progress, layers - 1)
    elif head[257:263] in (b"ustar\0", b"ustar "):
        with tarfile.open(fileobj=io.BufferedReader(whole), mode="r|") as archive:
            for info in archive:
                inner = f"{name}/{info.name}"
                wanted = info.isfile() and not is_litter(Path(info.name).name)
                content = archive.extractfile(info) if wanted else None
                if content and _holds_counts(inner, True, progress):
                    yield from _unpack(inner, content, progress, layers - 1)
    elif head:
        yield name, whole


def _decode(name: str, stream: _Rejoined, encoding: str | None) -> Iterator[LineBatch]:
    """Bytes that do not fit the encoding come as surrogates, so that their line can be named."""
    codec = detect_encoding(stream.head, encoding)
    if not encoding:
        note_guess(name, codec)
    text = io.TextIOWrapper(io.BufferedReader(stream), codec, "surrogateescape")
    first = 1
    while block := text.read(_TASK_SIZE):
        rest = text.readline(MAX_LINE + 1)
        if len(rest) > MAX_LINE:
            line = first + block.count("\n")
            raise InputError(f"{name}, line {line}: over the limit of {MAX_LINE:,} characters.")
        yield LineBatch(name, first, block + rest)
        first += block.count("\n") + 1
