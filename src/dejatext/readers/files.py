"""A file that is being read, on disk or inside an archive, and the limits on unpacking."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from dejatext.readers.outcome import MAX_SIZE, NotReadError, too_large, vet
from dejatext.readers.platforms.claims import NOBODY, Owner
from dejatext.readers.zips import DAMAGE, MAX_RATIO, DamageError, needs_memory, unpacks_too_far
from dejatext.text.document import Document, Status

MAX_DEPTH = 8
"""The most archives inside one another. A .tar.gz counts as two."""
MAX_MEMBERS = 1_000_000
"""In one file on disk, with the archives inside it."""
MAX_COPY = 20_000_000_000
"""The most bytes in an archive that is itself packed. It is copied to a nameless temporary file."""
FREE_TOTAL = 500_000_000
"""So much may come out of one file on disk, whatever the ratio."""

WEB_ARCHIVE_FACTOR = 20
"""A web archive may unpack so many times further: a page's revisions differ little."""

_CHUNK = 1 << 16


@dataclass(frozen=True, slots=True)
class FileInfo:
    """What is known of a file before it is read."""

    name: str
    origin: str
    level: int = 0
    """How far it is below the path that was named, in folders and archives."""
    owner: Owner = NOBODY
    student: str = ""
    """The writer's name, where a platform gives it beside the file."""

    @property
    def submission(self) -> str:
        return self.owner.submission

    def label(self, document: Document) -> Document:
        """Name the document that a reader made of this file."""
        reason = document.reason and f"{self.name} {document.reason}"
        named = replace(document, name=self.name, origin=self.origin, reason=reason)
        if self.student:
            named = replace(named, metadata={**named.metadata, "student": self.student})
        return vet(self.assign(named))

    def unread(self, error: NotReadError) -> Document:
        return self.assign(error.document(self.name, self.origin))

    def assign(self, document: Document) -> Document:
        """Say whose the document is."""
        submission, export, attempt, perhaps, _ = self.owner
        return replace(
            document, submission=submission, export=export, attempt=attempt, perhaps=perhaps
        )


class Budget:
    """What may still be unpacked from one file on disk, at all depths together."""

    def __init__(self, size: int) -> None:
        self._bytes = max(FREE_TOTAL, MAX_RATIO * size)
        self._members = MAX_MEMBERS
        self._reserve = (WEB_ARCHIVE_FACTOR - 1) * self._bytes

    def release_reserve(self) -> None:
        self._bytes, self._reserve = self._bytes + self._reserve, 0

    def spend(self, size: int) -> None:
        self._bytes -= size
        if self._bytes < 0:
            raise unpacks_too_far("is in an archive that unpacks")

    def admit(self, members: int) -> None:
        if members > self._members:
            raise NotReadError(
                f"takes its archive over {MAX_MEMBERS:,} files. Split it.", Status.TOO_LARGE
            )
        self._members -= members


class File(io.RawIOBase):
    """Bytes that come once, from the start, and whose opening can be looked at beforehand."""

    def __init__(
        self,
        stream: IO[bytes],
        size: int | None,
        budget: Budget,
        *,
        path: Path | None = None,
        depth: int = 0,
        most: int | None = None,
    ) -> None:
        self.size = size
        self.budget = budget
        self.path = path
        """Where it is on disk, unless it is being unpacked."""
        self.depth = depth
        self._stream = stream
        self._left = most
        self._peeked = bytearray()
        self._failure: NotReadError | None = None

    def peek(self, size: int) -> bytes:
        """The opening bytes. Damage among them is only raised when reading gets there."""
        try:
            while len(self._peeked) < size and (chunk := self._draw(_CHUNK)):
                self._peeked += chunk
        except NotReadError:
            if not self._peeked:
                raise
        return bytes(self._peeked[:size])

    def whole(self) -> bytes:
        """All of a file that is one document."""
        if (self.size or 0) > MAX_SIZE:
            raise too_large()
        while chunk := self._draw(16 * _CHUNK):
            self._peeked += chunk
            if len(self._peeked) > MAX_SIZE:
                raise too_large()
        return bytes(self._peeked)

    def limit_by_record(self) -> int:
        """Lift the limit on this file, and return it: the reader holds each record to it."""
        most = MAX_SIZE if self._left is None else self._left + len(self._peeked)
        self._left = None
        self.budget.release_reserve()
        return min(most, MAX_SIZE)

    @contextmanager
    def random_access(self) -> Iterator[IO[bytes]]:
        """The bytes as a file that can seek. If they are damaged, it ends where the damage is."""
        if self.path:
            self._stream.seek(0)
            yield self._stream
            return
        with tempfile.SpooledTemporaryFile(32_000_000) as copy:
            try:
                while chunk := self.read(16 * _CHUNK):
                    copy.write(chunk)
                    if max(copy.tell(), self.size or 0) > MAX_COPY:
                        raise NotReadError(
                            f"is a packed archive of over {MAX_COPY // 10**9} GB. Unpack it first.",
                            Status.TOO_LARGE,
                        )
            except DamageError:
                pass
            copy.seek(0)
            yield copy

    def confirm(self) -> None:
        """Raise whatever has stopped the unpacking."""
        if self._failure:
            raise self._failure

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._peeked[: len(buffer)] or self._draw(len(buffer))
        del self._peeked[: len(data)]
        buffer[: len(data)] = data
        return len(data)

    def _draw(self, size: int) -> bytes:
        if self.path:
            return self._stream.read(size)
        self.confirm()
        try:
            # Unlike read, read1 does not lose the good bytes that come before the damage.
            data: bytes = self._stream.read1(size)  # type: ignore[attr-defined]
            self.budget.spend(len(data))
            if self._left is not None:
                self._left -= len(data)
                if self._left < 0:
                    raise unpacks_too_far()
        except MemoryError:
            self._failure = needs_memory()
            raise self._failure from None
        except (NotReadError, *DAMAGE) as error:
            self._failure = error if isinstance(error, NotReadError) else DamageError()
            raise self._failure from None
        return data
