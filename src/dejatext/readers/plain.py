"""Plain text, as one document or line by line."""

import io
import re
from collections.abc import Iterator

from dejatext.readers.encoding import decode, detect_encoding
from dejatext.readers.files import File
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import MAX_SIZE, NotReadError
from dejatext.text.document import Document

SAMPLE_BYTES = 1 << 22
"""So much of a table decides its encoding: the whole file may not fit in memory."""
SURROGATE = re.compile("[\ud800-\udfff]")


def has_surrogate(text: str) -> bool:
    """Many times as fast as searching for one."""
    try:
        return not (text.isascii() or text.encode())
    except UnicodeEncodeError:
        return True


def read_plain(data: bytes, options: ReadOptions) -> Document:
    """Only a byte order mark is dropped: line ends stay as they are, so that offsets do."""
    text, encoding = decode(data, options.encoding)
    return Document(text, encoding=encoding)


class LineReader:
    """The lines of a file of any size, with their ends. Undecodable bytes come as surrogates.

    A line over the size limit is cut a little above it. Whether its quotation marks are even or odd
    in number stays as it was, so that a table's reader can tell where the row ends.
    """

    def __init__(self, file: File, options: ReadOptions) -> None:
        self.encoding = detect_encoding(file.peek(SAMPLE_BYTES), options.encoding)
        self.number = 0
        """Of the last line that was given out."""
        self._lines = self._read(file)

    def __iter__(self) -> Iterator[str]:
        return self._lines

    def _read(self, file: File) -> Iterator[str]:
        text = io.TextIOWrapper(
            io.BufferedReader(file, 1 << 16), self.encoding, "surrogateescape", newline=""
        )
        try:
            while line := text.readline(MAX_SIZE + 3):
                rest, marks = line, 0
                while rest and not rest.endswith(("\n", "\r")):
                    rest = text.readline(SAMPLE_BYTES)
                    marks += rest.count('"')
                if marks % 2:
                    line += '"'
                self.number += 1
                # Files that were joined end to end have a byte order mark at each joint.
                yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise NotReadError(f"is not valid {self.encoding}. {self._rest()}") from error
        except NotReadError as error:
            raise NotReadError(f"{error.problem} {self._rest()}", error.status) from error

    def _rest(self) -> str:
        return f"It was not read from line {self.number + 1} on."
