"""Zip files, read within limits: the packages that documents come in, and members of archives."""

import bz2
import io
import lzma
import re
import struct
import tarfile
import zipfile
import zlib
from typing import IO, cast

from dejatext.readers.outcome import MAX_SIZE, NotReadError, locked, too_large
from dejatext.text.document import Status

MAX_RATIO = 500
"""How many times larger than its packed bytes anything may unpack. Prose gives 3, XML 30."""
FREE_SIZE = 50_000_000
"""So much may be unpacked whatever the ratio."""
MAX_PACKAGE = 1_000_000_000
"""The most bytes that are read from all the parts of one document."""

DAMAGE = (
    zipfile.BadZipFile,
    tarfile.ReadError,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
    NotImplementedError,
)
"""What the standard library raises on packed data that is damaged."""


class DamageError(NotReadError):
    def __init__(self) -> None:
        super().__init__("is damaged or cut short. Get a new copy.")


class Zip(zipfile.ZipFile):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.source = file


class Package:
    """The parts of a DOCX, ODT, EPUB or the like. Names are found in any letter case."""

    def __init__(self, archive: Zip, size: int) -> None:
        self._archive = archive
        parts = [info for info in archive.infolist() if not info.filename.endswith("/")]
        self._parts = {info.filename.replace("\\", "/").lstrip("/"): info for info in parts}
        self._folded = {name.casefold(): info for name, info in self._parts.items()}
        self._allowance = allowance(size)
        self._spent = 0
        self.names = list(self._parts)

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._folded

    def read(self, name: str) -> bytes:
        """The part's bytes. Raises `NotReadError` if it is missing, damaged or too large."""
        info = self._parts.get(name) or self._folded.get(name.casefold())
        if info is None:
            raise NotReadError(f"is damaged: its part {name} is missing.")
        if info.file_size > MAX_SIZE or self._spent + info.file_size > MAX_PACKAGE:
            raise too_large()
        self._spent += info.file_size
        if self._spent > self._allowance:
            raise unpacks_too_far()
        try:
            with open_member(self._archive, info) as member:
                return member.read(info.file_size + 1)
        except DAMAGE as error:
            raise NotReadError(f"is damaged: its part {name} cannot be unpacked.") from error


def open_package(data: bytes) -> Package:
    """Raises `NotReadError` unless `data` is a whole zip file."""
    return Package(open_zip(io.BytesIO(data)), len(data))


def open_zip(file: IO[bytes]) -> Zip:
    try:
        try:
            return Zip(file)
        except UnicodeDecodeError:
            return Zip(cast(IO[bytes], _Unflagged(file)))
    except DAMAGE as error:
        raise DamageError from error


class _Unflagged:
    """A zip file without its false claim that names are in UTF-8, which zipfile cannot get past."""

    _FLAGS = re.compile(rb"(PK\x01\x02.{5}|\APK\x03\x04.{3}(?=.{23}\Z))(.)", re.DOTALL)

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        data = self._file.read(size)
        if not data.startswith(b"PK\x01\x02") and len(data) != 30:  # No header was asked for.
            return data
        return self._FLAGS.sub(lambda found: found[1] + bytes([found[2][0] & ~8]), data)


def open_member(archive: Zip, info: zipfile.ZipInfo) -> IO[bytes]:
    """A stream that unpacks little more than is read from it, and may raise any of `DAMAGE`."""
    if info.flag_bits & 1:
        raise locked()
    if info.compress_type == zipfile.ZIP_BZIP2:
        # zipfile unpacks whole blocks of bzip2, and 4 kB of those can hold gigabytes.
        archive.open(info).close()  # This checks the member's header.
        return cast(IO[bytes], bz2.open(cast(IO[bytes], _Packed(archive.source, info))))
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA):
        raise NotReadError("is packed by a method that dejatext lacks. Unpack it first.")
    member = archive.open(info)
    if info.compress_type == zipfile.ZIP_LZMA:
        return io.BufferedReader(_Sips(member))
    return member


class _Packed:
    """A member's bytes as they lie in the file, after its header, name and extra field."""

    def __init__(self, file: IO[bytes], info: zipfile.ZipInfo) -> None:
        file.seek(info.header_offset)
        self._file = file
        self._at: int = info.header_offset + 30 + sum(struct.unpack("<26xHH", file.read(30)))
        self._end = self._at + info.compress_size

    def read(self, size: int) -> bytes:
        self._file.seek(self._at)
        data = self._file.read(min(size, self._end - self._at))
        self._at += len(data)
        return data


class _Sips(io.RawIOBase):
    """Asks for little at a time, since zipfile unpacks as much LZMA as it is asked for bytes."""

    def __init__(self, member: IO[bytes]) -> None:
        self._member = member

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        try:
            data = self._member.read(min(len(buffer), 4096))
        except MemoryError:
            raise needs_memory() from None
        buffer[: len(data)] = data
        return len(data)


def allowance(packed_size: int) -> int:
    """The most bytes that may come out of so many."""
    return max(FREE_SIZE, MAX_RATIO * packed_size)


def needs_memory() -> NotReadError:
    """LZMA reserves the dictionary that a header asks for, which may be 4 GB."""
    return NotReadError("needs more memory to unpack than there is.", Status.TOO_LARGE)


def unpacks_too_far(subject: str = "unpacks") -> NotReadError:
    return NotReadError(f"{subject} to over {MAX_RATIO} times its size.", Status.TOO_LARGE)
