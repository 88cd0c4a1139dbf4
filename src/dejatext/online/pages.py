"""From downloaded bytes to a document, by the readers of files."""

import io
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from email.message import Message

from dejatext.online.errors import PageError
from dejatext.readers.archives import unpacker
from dejatext.readers.encoding import decode_page
from dejatext.readers.files import FileInfo
from dejatext.readers.formats import HEAD_BYTES, identify, identify_package
from dejatext.readers.formatted import parsing_job
from dejatext.readers.inputs import text_size
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.plain import read_plain
from dejatext.readers.zips import open_zip
from dejatext.tasks.isolated import run_ahead
from dejatext.text.document import Document

_SUFFIXES = {"application/pdf": ".pdf", "text/markdown": ".md", "application/x-tex": ".tex"}
_HTML = ("text/html", "application/xhtml+xml")
_BINARY = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")


@dataclass(frozen=True, slots=True)
class FetchedPage:
    url: str
    """Where it was in the end, after any redirects."""
    content_type: str
    modified: str
    retrieved: str
    body: bytes

    def pack(self) -> bytes:
        about = {name: value for name, value in asdict(self).items() if name != "body"}
        return json.dumps(about).encode() + b"\n" + self.body

    @classmethod
    def unpack(cls, data: bytes) -> "FetchedPage":
        about, _, body = data.partition(b"\n")
        return cls(**json.loads(about), body=body)


class PageReader:
    """Reads pages in a worker process, so that a bad one costs only itself."""

    def __init__(self) -> None:
        self._outcomes: Iterator[list[Document]] = iter(())
        """The worker stays for the next page as long as this is held and unfinished."""

    def read(self, page: FetchedPage) -> Document:
        """Raises `PageError` unless there is text to compare."""
        header = Message()
        header["Content-Type"] = page.content_type
        body, options, place = (
            page.body,
            ReadOptions(encoding="utf-8"),
            FileInfo(page.url, page.url),
        )
        try:
            kind = _kind(body, header.get_content_type(), options)
            if kind in ("plain", "html", "markdown", "latex", "tei"):
                body = decode_page(body, page.content_type).encode()
            if kind == "plain":
                document = place.label(read_plain(body, options))
            else:
                job = parsing_job(kind, body, place, options)
                self._outcomes = outcomes = run_ahead([job], text_size, 1)
                document, *rows = next(outcomes)
                if rows:
                    raise _not_a_page()
        except NotReadError as error:
            document = place.unread(error)
        if not document.status.has_text:
            raise PageError(document.reason)
        return document


def _not_a_page() -> NotReadError:
    return NotReadError("is an archive or a table. Download it, and name it as a source.")


def _kind(body: bytes, media_type: str, options: ReadOptions) -> str:
    head = body[:HEAD_BYTES]
    if media_type in _HTML and not head.startswith(_BINARY):
        return "html"
    kind = "zip" if unpacker(head) else identify(head, _SUFFIXES.get(media_type, ""), options)
    if kind == "zip" and head.startswith(b"PK"):
        kind = identify_package(open_zip(io.BytesIO(body)))
    if kind in ("zip", "tar", "parquet", "workbook"):
        raise _not_a_page()
    return "plain" if kind in ("json", "delimited") else kind
