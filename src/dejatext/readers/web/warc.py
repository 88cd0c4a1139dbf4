"""WARC files (ISO 28500), and Common Crawl's WET files, which are WARC files of plain text."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from warcio.statusandheaders import StatusAndHeadersParser, StatusAndHeadersParserException

from dejatext.readers.files import File, FileInfo
from dejatext.readers.formatted import OCR_SECONDS, SECONDS
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.web.http_body import Payload, kind_of, read_payload
from dejatext.readers.web.pages import WebPage, over_limit, stopped
from dejatext.readers.zips import DamageError
from dejatext.tasks.isolated import Job
from dejatext.text.document import Document, Status

_MAX_HEADERS = 1 << 18
_CHUNK = 1 << 20
_WARC = StatusAndHeadersParser(["WARC/"])
_HTTP = StatusAndHeadersParser(["HTTP/"], verify=False)
_WITH_CONTENT = ("response", "resource", "conversion")
# Crawlers keep their own logs and screenshots under such schemes as metadata: and urn:.
_SCHEMES = ("http:", "https:", "ftp:", "file:")


@dataclass(frozen=True, slots=True)
class _Record:
    url: str
    date: str
    content: Payload | NotReadError


class _Source:
    """The unpacked bytes of a file, counted, with a bound on the headers of each record."""

    def __init__(self, file: File) -> None:
        self._stream: IO[bytes] = io.BufferedReader(file, 1 << 16)
        self.offset = self.start = 0

    def first_line(self) -> bytes:
        """Of the next record, or nothing at the end."""
        while True:
            self.start = self.offset
            line = self._stream.readline(_MAX_HEADERS)
            self.offset += len(line)
            if not line or line.strip():
                return line.removeprefix(b"\xef\xbb\xbf")

    def readline(self) -> bytes:
        line = self._stream.readline(_MAX_HEADERS)
        self.offset += len(line)
        if not line.endswith(b"\n") or self.offset - self.start > _MAX_HEADERS:
            raise DamageError
        return line

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        if len(data) < size:
            raise DamageError
        self.offset += size
        return data

    def skip(self, size: int) -> None:
        for done in range(0, size, _CHUNK):
            self.read(min(_CHUNK, size - done))


def read_warc(
    file: File, place: FileInfo, options: ReadOptions
) -> Iterator[list[Document] | Job[list[Document]]]:
    """A document for each page with text. Damage is raised after the pages before it."""
    most, source = file.limit_by_record(), _Source(file)
    number, last = 1, ""
    try:
        while line := source.first_line():
            if record := _read_record(source, line, most):
                last = record.url
                page = WebPage(place, number, last, {"url": last, "date": record.date})
                yield _item(page, record.content, options)
            number += 1
    except NotReadError as error:
        raise stopped(error, f"record {number:,} (unpacked byte {source.start:,})", last) from error
    if not last:
        raise NotReadError("is a web archive with no pages of text.", Status.EMPTY)


def _item(
    page: WebPage, content: Payload | NotReadError, options: ReadOptions
) -> list[Document] | Job[list[Document]]:
    if isinstance(content, NotReadError):
        return page.unread(content)
    parse = partial(read_payload, content, options)
    if content.kind == "plain" and not (content.codings or content.body.startswith(b"%PDF")):
        return page.read(parse)
    seconds = OCR_SECONDS if options.ocr and content.kind != "html" else SECONDS
    return page.job(parse, len(content.body), seconds)


def _read_record(source: _Source, line: bytes, most: int) -> _Record | None:
    """Pass one record, and return it if it is a page."""
    try:
        warc = _WARC.parse(source, line)
        length = int(warc.get("Content-Length", ""))
    except (StatusAndHeadersParserException, ValueError) as error:
        raise DamageError from error
    if length < 0:
        raise DamageError
    # The grammar of WARC 1.0 put addresses in angle brackets, and Wget follows it.
    url = warc.get("WARC-Target-URI", "").strip("<>")
    opening = source.read(min(length, _MAX_HEADERS))
    rest, headers, start = length - len(opening), warc, 0
    role = warc.get("WARC-Type", "").lower()
    is_page = role in _WITH_CONTENT and url.lower().startswith(_SCHEMES)
    if is_page and role == "response" and opening.startswith(b"HTTP/"):
        headers, start = _final_response(opening)
        is_page = headers.get_statuscode() in ("200", "203")
    declared = headers.get("Content-Type", "text/plain" if role == "conversion" else "")
    kind = kind_of(declared or warc.get("WARC-Identified-Payload-Type", "")) if is_page else None
    date = warc.get("WARC-Date", "")
    if kind is None or length > most:
        source.skip(rest)
        return None if kind is None else _Record(url, date, over_limit(length))
    codings = f"{headers.get('Content-Encoding', '')},{headers.get('Transfer-Encoding', '')}"
    payload = Payload(
        opening[start:] + source.read(rest),
        kind,
        declared,
        tuple(codings.lower().replace(",", " ").split()),
        cut="WARC-Truncated" in warc or "WARC-Segment-Number" in warc,
        encoding="utf-8" if role == "conversion" else None,
    )
    return _Record(url, date, payload)


def _final_response(opening: bytes) -> tuple[Any, int]:
    """The HTTP headers after any such as `100 Continue`, and where the body begins."""
    stream = io.BytesIO(opening)
    while True:
        headers = _HTTP.parse(stream)
        interim = headers.get_statuscode().startswith("1")
        if not (interim and opening.startswith(b"HTTP/", stream.tell())):
            return headers, stream.tell()
