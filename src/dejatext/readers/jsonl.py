"""JSON Lines, plain or gzipped: one document a row, from its `id` and `text`."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from dejatext.readers.encoding import detect_encoding
from dejatext.readers.names import escape_surrogates
from dejatext.readers.outcome import MAX_SIZE, NotReadError, too_large, vet
from dejatext.text.document import Document, Status

SUFFIXES = (".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz")

_SAMPLE_BYTES = 1 << 22
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_jsonl(path: Path, name: str, origin: str) -> Iterator[Document]:
    """Stream the rows. One that is malformed, or has no id, is named `file:line`."""
    with path.open("rb") as raw:
        # Browsers unpack downloads without renaming them, so the name is no guide.
        opener = gzip.open if raw.read(2) == b"\x1f\x8b" else open
    number = rows = 0
    try:
        encoding = detect_encoding(_sample(path, opener is gzip.open))
        with opener(path, "rt", encoding=encoding, errors="surrogateescape") as file:
            for number, line in enumerate(_lines(file), start=1):
                if not rows and line.strip() == "[":
                    raise NotReadError("is a JSON array. JSON Lines has one object on each line.")
                if line and not line.isspace():
                    rows += 1
                    yield _read_row(line, number, name, origin, encoding)
    except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError) as error:
        raise NotReadError(
            f"is damaged or cut short, and was not read from line {number + 1} on."
        ) from error
    if not rows:
        raise NotReadError("has no rows.", Status.EMPTY)


def _sample(path: Path, gzipped: bool) -> bytes:
    """The opening bytes, which decide the encoding: the whole file may not fit in memory."""
    with path.open("rb") as file:
        data = file.read(_SAMPLE_BYTES)
    # Unlike gzip's, this reader returns what it can of an archive that was cut short.
    return zlib.decompressobj(wbits=31).decompress(data, _SAMPLE_BYTES) if gzipped else data


def _lines(file: TextIO) -> Iterator[str]:
    """Each line without its end, cut off a little above the size limit."""
    while line := file.readline(MAX_SIZE + 2):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = file.readline(_SAMPLE_BYTES)
        # Files that were joined end to end have a byte order mark at each joint.
        yield line.removeprefix("\ufeff").removesuffix("\n")


def _read_row(line: str, number: int, file_name: str, file_origin: str, encoding: str) -> Document:
    name, origin = f"{file_name}:{number}", f"{file_origin}:{number}"
    place = f"{file_name}, line {number},"
    try:
        row = _parse(line, encoding)
        if isinstance(row.get("id"), str | int | float) and row["id"] != "":
            name = escape_surrogates(str(row["id"]))
        return vet(Document(_text(row), name, origin=origin, encoding=encoding), place)
    except NotReadError as error:
        return error.document(name, origin, place)


def _parse(line: str, encoding: str) -> dict[str, object]:
    if len(line) > MAX_SIZE:
        raise too_large()
    if not line.isascii() and (undecoded := _SURROGATE.search(line)):
        raise NotReadError(f"column {undecoded.start() + 1}, is not valid {encoding}.")
    try:
        row = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        raise NotReadError(f"column {error.colno}, is not valid JSON: {problem}.") from error
    except (ValueError, RecursionError) as error:
        raise NotReadError("is nested too deeply, or holds too long a number.") from error
    if not isinstance(row, dict):
        raise NotReadError('is not an object such as {"id": "a", "text": "Some text."}.')
    return row


def _text(row: dict[str, object]) -> str:
    if "text" not in row:
        fields = ", ".join(key[:30] for key in list(row)[:8]) or "none"
        raise NotReadError(f'has no field "text". Its fields are: {fields}.')
    text = "" if row["text"] is None else row["text"]
    if not isinstance(text, str):
        raise NotReadError('has a "text" that is not a string.')
    # JSON can spell half of a surrogate pair, which UTF-8 cannot. The length stays the same.
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
