"""MediaWiki's XML export format, as a stream of revisions.

Expat hands text over in pieces, so a page over the limit can be passed over; libxml2 would stop.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit
from xml.parsers import expat

from dejatext.readers.files import File
from dejatext.readers.outcome import NotReadError
from dejatext.readers.web.pages import over_limit, stopped
from dejatext.readers.zips import DamageError

_SITE_FIELDS = {("siteinfo", name) for name in ("base", "dbname", "case")}
_PAGE_FIELDS = {("page", name) for name in ("title", "ns", "id")}
_REVISION_FIELDS = {("revision", name) for name in ("id", "timestamp", "model", "text")}
_FIELDS = {*_SITE_FIELDS, *_PAGE_FIELDS, *_REVISION_FIELDS, ("namespaces", "namespace")}
_BEFORE_TITLE = (r".*[?&]title=", r".*?/index\.php/", r".*?//.*?/wiki/", r".*?//.*/")
_REDIRECT = re.compile(r"\s*#redirect\s*:?\s*\[\[([^\]|]*)", re.IGNORECASE)
_MAX_DEPTH = 16


@dataclass(slots=True)
class SiteInfo:
    code: str = ""
    """What other wikis call this one in their language links."""
    database: str = ""
    address: str = ""
    """What stands before the title in a page's URL."""
    capitalises: bool = True
    namespaces: dict[str, str] = field(default_factory=dict)
    """The number of each, by its name in lower case."""

    def url(self, title: str) -> str:
        """Spelled as MediaWiki spells it. It is empty if the dump does not name its site."""
        return self.address and self.address + quote(title.replace(" ", "_"), ";@$!*(),/~:")


@dataclass(frozen=True, slots=True)
class Revision:
    site: SiteInfo
    page_id: str
    title: str
    redirect: str | None
    """The title that it leads to, if it is a redirect."""
    id: str
    date: str
    wikitext: str | NotReadError | None
    """None in a stub dump, which has no texts."""


def read_revisions(file: File, history: bool = False) -> Iterator[Revision]:
    """The latest revision of each page in the main namespace, or with `history` all of them.

    Damage is raised after the pages before it.
    """
    dump = _Dump(file.limit_by_record(), history)
    try:
        while chunk := file.read(1 << 16):
            dump.parser.Parse(chunk)
            yield from dump.take()
        dump.parser.Parse(b"", True)
    except (NotReadError, expat.ExpatError, ValueError, LookupError) as error:
        yield from dump.take()
        cause = error if isinstance(error, NotReadError) else DamageError()
        where = f"page {dump.pages + 1:,} (line {dump.parser.CurrentLineNumber:,})"
        raise stopped(cause, where, dump.last and f'"{dump.last}".') from error
    yield from dump.take()


class _Dump:
    def __init__(self, most: int, history: bool) -> None:
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._characters
        self.parser.EntityDeclHandler = self._refuse_entity
        self.pages, self.last = 0, ""
        self._most, self._history = most, history
        self._site = SiteInfo()
        self._path = [""]
        self._values: dict[str, dict[str, str]] = {"siteinfo": {}, "page": {}, "revision": {}}
        self._attributes: dict[str, str] = {}
        self._parts: list[str] | None = None
        self._size = 0
        self._text: str | NotReadError | None = None
        self._latest: Revision | None = None
        self._ready: list[Revision] = []

    def take(self) -> list[Revision]:
        ready, self._ready = self._ready, []
        return ready

    def _refuse_entity(self, *_: object) -> None:
        raise NotReadError("defines XML entities, which no MediaWiki dump does.")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if (self._path[-1], name) in _FIELDS:
            self._parts, self._size, self._attributes = [], 0, attributes
        elif name in ("page", "revision"):
            self._values[name], self._text = {}, ""
        elif name == "redirect":
            self._values["page"]["redirect"] = attributes.get("title", "")
        elif name == "mediawiki":
            self._site.code = attributes.get("xml:lang", "").lower()
        self._path.append(name)
        if len(self._path) > _MAX_DEPTH:
            raise DamageError

    def _characters(self, text: str) -> None:
        if self._parts is not None:
            self._size += len(text)
            if self._size <= self._most:
                self._parts.append(text)

    def _end(self, name: str) -> None:
        self._path.pop()
        if self._parts is not None and (self._path[-1], name) in _FIELDS:
            self._end_field(self._path[-1], name, "".join(self._parts))
            self._parts = None
        elif name == "revision":
            self._end_revision()
        elif name == "page":
            self._ready += filter(None, [self._latest])
            self._latest, self.last = None, self._values["page"].get("title", "")
            self.pages += 1
        elif name == "siteinfo":
            self._end_site(self._values["siteinfo"])

    def _end_field(self, parent: str, name: str, value: str) -> None:
        if name == "namespace":
            self._site.namespaces[value.strip().lower()] = self._attributes.get("key", "")
        elif name != "text":
            self._values[parent][name] = value.strip()
        elif "deleted" in self._attributes:
            self._values[parent]["deleted"] = ""
        elif self._size > self._most:
            self._text = over_limit(self._size)
        else:
            self._text = value if value or self._attributes.get("bytes", "0") == "0" else None

    def _end_site(self, values: dict[str, str]) -> None:
        site, base = self._site, values.get("base", "")
        site.database = values.get("dbname", "")
        site.capitalises = values.get("case") != "case-sensitive"
        # The base is the address of the main page.
        site.address = next((m[0] for each in _BEFORE_TITLE if (m := re.match(each, base))), "")
        # Simple English and Norwegian, for instance, are not linked to by their `xml:lang`.
        if found := re.fullmatch(r"([a-z-]+)\.wikipedia\.org", urlsplit(base).hostname or ""):
            site.code = found[1]

    def _end_revision(self) -> None:
        page, values, text = self._values["page"], self._values["revision"], self._text
        title = page.get("title", "")
        prefix = title.partition(":")[0].lower() if ":" in title else ""
        namespace = page.get("ns") or self._site.namespaces.get(prefix, "0")
        if namespace != "0" or values.get("model", "wikitext") != "wikitext" or "deleted" in values:
            return
        redirect = page.get("redirect")
        if not redirect and isinstance(text, str) and (found := _REDIRECT.match(text)):
            redirect = found[1]
        date = values.get("timestamp", "")
        revision = Revision(
            self._site, page.get("id", ""), title, redirect, values.get("id", ""), date, text
        )
        if self._history:
            self._ready.append(revision)
        elif not self._latest or _age(revision) >= _age(self._latest):
            self._latest = revision


def _age(revision: Revision) -> tuple[str, str]:
    return revision.date, revision.id.zfill(20)
