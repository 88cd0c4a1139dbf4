"""MHTML (RFC 2557): a page that was saved in one file with its style sheets and frames."""

import codecs
import email
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from functools import partial
from urllib.parse import urljoin

from dejatext.readers.builder import TextBuilder
from dejatext.readers.encoding import decode, decode_page
from dejatext.readers.markup.css import Rule, parse_sheet
from dejatext.readers.markup.html import parse_page, read_page
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Document, Status

_PAGES = ("text/html", "application/xhtml+xml")
_REMEDY = "Open it in a browser and save it again, as HTML or PDF."


def read_mhtml(data: bytes, options: ReadOptions) -> Document:
    if b"\0" in data[:4]:  # An editor has saved it as UTF-16 or UTF-32.
        data = decode(data)[0].encode()
    if b"\0" not in data:  # RFC 2045 says that white space at the end of a line is padding.
        data = b"\n".join(line.rstrip(b" \t") for line in data.splitlines())
    message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip())
    builder = TextBuilder()
    for page in _Archive(message, options).pages():
        builder.insert(page)
        builder.paragraph()
    if any(isinstance(each, CloseBoundaryNotFoundDefect) for each in message.defects):
        reason = "is cut short, and some of its text may be missing. Get a new copy."
        document = builder.build()
        if not document.text:
            raise NotReadError(reason)
        return replace(document, status=Status.PARTLY_READ, reason=reason)
    return builder.build()


class _Archive:
    def __init__(self, message: Message, options: ReadOptions) -> None:
        self._options = options
        self._sheets: dict[Message, list[Rule]] = {}
        parts = [part for part in message.walk() if not part.is_multipart()]
        self._by_address = {_location(part): part for part in reversed(parts) if _location(part)}
        self._by_address |= {_cid(part["Content-ID"]): part for part in parts if part["Content-ID"]}
        start = self._by_address.get(_cid(message.get_param("start", "")))
        pages = [part for part in (start, *parts) if part and part.get_content_type() in _PAGES]
        if not pages:
            raise NotReadError(f"is an MHTML file without a web page in it. {_REMEDY}")
        self._root = pages[0]

    def pages(self) -> Iterator[Document]:
        """The page itself, and then each that it shows in a frame."""
        waiting, seen = [self._root], {self._root}
        for part in waiting:
            page = parse_page(self._text(part))
            yield read_page(page, partial(self._sheet, part))
            for frame in page.css("frame[src], iframe[src]"):
                shown = self._find(part, frame.attrs.sget("src"))
                if shown and shown not in seen and shown.get_content_type() in _PAGES:
                    waiting.append(shown)
                    seen.add(shown)

    def _sheet(self, page: Message, href: str) -> list[Rule] | None:
        if (part := self._find(page, href)) is None:
            return None
        if part not in self._sheets:
            self._sheets[part] = parse_sheet(_content(part).decode("utf-8-sig", "ignore"))
        return self._sheets[part]

    def _find(self, page: Message, href: str) -> Message | None:
        if href not in self._by_address:
            with suppress(ValueError):
                href = urljoin(_location(page), href)
        return self._by_address.get(href)

    def _text(self, part: Message) -> str:
        content = _content(part)
        # Mail's default is to call any page ASCII.
        declared = str(part["Content-Type"]).lower().replace("us-ascii", "")
        return decode_page(content, declared, self._options.encoding) if content else ""


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _location(part: Message) -> str:
    return "".join(str(part.get("Content-Location", "")).split())


def _cid(content_id: object) -> str:
    return f"cid:{str(content_id).strip().strip('<>')}"
