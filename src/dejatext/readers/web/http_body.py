"""From the body of an archived HTTP response to its text."""

import html
import re
from dataclasses import dataclass, replace

from dejatext.readers.encoding import decode_page
from dejatext.readers.formats import HEAD_BYTES, identify
from dejatext.readers.formatted import reader_of
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.web.codings import undo
from dejatext.text.document import Document, Status

_KINDS = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/plain": "plain",
    "text/markdown": "markdown",
    "application/pdf": "pdf",
    "application/x-pdf": "pdf",
    "application/rtf": "rtf",
    "application/vnd.oasis.opendocument.text": "odt",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/octet-stream": "unknown",
    "": "unknown",
}
_TITLE = re.compile(r"<title\b[^<>]*>([^<]*)</title", re.IGNORECASE)
_FIRST_LINE = re.compile(r"\s*([^\n]*)")
_MAX_TITLE = 200


@dataclass(frozen=True, slots=True)
class Payload:
    body: bytes
    kind: str
    content_type: str
    codings: tuple[str, ...]
    """In the order in which the server applied them."""
    cut: bool
    """The crawler says that it kept only the beginning."""
    encoding: str | None = None
    """That of its format, if the body names none. It spares the guess, which is slow."""


def kind_of(content_type: str) -> str | None:
    """The reader for a media type, `unknown` if the content must tell, or None if it is no text."""
    return _KINDS.get(re.split("[;, ]", content_type.strip().lower())[0])


def read_payload(payload: Payload, options: ReadOptions) -> Document | None:
    """None if a body of no declared type is neither HTML nor PDF."""
    data, whole = undo(payload.body, payload.codings)
    kind = "pdf" if data.startswith(b"%PDF-") else payload.kind
    if kind == "unknown":
        try:
            kind = identify(data[:HEAD_BYTES], "", options)
        except NotReadError:
            return None
        if kind not in ("html", "pdf"):
            return None
    title = ""
    if kind in ("plain", "html", "markdown"):
        text = decode_page(data, payload.content_type, payload.encoding or options.encoding)
        if kind == "html" and (found := _TITLE.search(text)):
            title = html.unescape(found[1])
        data, options = text.encode(), replace(options, encoding="utf-8")
    document = Document(text) if kind == "plain" else reader_of(kind)(data, options)
    if not title.strip() and (line := _FIRST_LINE.match(document.text)):
        title = line[1]
    title = " ".join(title[: 10 * _MAX_TITLE].split())[:_MAX_TITLE]
    document = replace(document, encoding="", metadata={"title": title})
    if document.status is Status.READ and (payload.cut or not whole):
        reason = "was archived only in part. The rest of the page was not compared."
        return replace(document, status=Status.PARTLY_READ, reason=reason)
    return document
