"""EPUB 2 and 3: the files of the spine, in order, through the walk over HTML."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from lxml import etree

from dejatext.readers.markup.css import Rule, parse_sheet
from dejatext.readers.markup.html import HtmlWalk, parse_page
from dejatext.readers.markup.walking import decode
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.xml import parse_xml
from dejatext.readers.zips import Package, open_package
from dejatext.text.document import Document, Status

_ENCRYPTION = "META-INF/encryption.xml"
_PICTURES = ("image/jpeg", "image/png", "image/gif", "image/webp")


def read_epub(data: bytes, options: ReadOptions) -> Document:
    """`options.encoding` is not for a book, whose parts each say their own."""
    book = _Book(open_package(data))
    chapters = book.spine()
    # Free books, too, list encrypted parts: their fonts.
    if not book.encrypted().isdisjoint(chapters):
        raise NotReadError("is locked by DRM. Get a copy without it.", Status.PASSWORD)
    labels = book.page_labels()
    walk = HtmlWalk()
    for name in chapters:
        walk.add(parse_page(book.text(name)), partial(book.sheet, name), labels.get(name))
    return walk.build()


class _Book:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._sheets: dict[str, list[Rule]] = {}
        container = parse_xml(package.read("META-INF/container.xml"))
        rootfile = container.find(".//{*}rootfile[@full-path]")
        if rootfile is None:
            raise NotReadError("is damaged: it does not say where its contents are listed.")
        self._contents_name = self._resolve("", rootfile.get("full-path", ""))
        self._contents = parse_xml(package.read(self._contents_name))
        self._items = {item.get("id"): item for item in self._contents.iter("{*}item")}

    def spine(self) -> list[str]:
        """The names of the parts with text, in reading order."""
        names = []
        for reference in self._contents.iter("{*}itemref"):
            item = self._items.get(reference.get("idref"))
            if item is None:
                raise NotReadError(f"is damaged: its part {reference.get('idref')} is missing.")
            if item.get("media-type") not in _PICTURES:
                names.append(self._name_of(item))
        return list(dict.fromkeys(names))

    def encrypted(self) -> set[str]:
        if _ENCRYPTION not in self._package:
            return set()
        references = parse_xml(self._package.read(_ENCRYPTION)).iter("{*}CipherReference")
        return {self._resolve("", each.get("URI", "")) for each in references}

    def text(self, name: str) -> str:
        return decode(self._package.read(name), ReadOptions())[0]

    def sheet(self, chapter: str, href: str) -> list[Rule] | None:
        name = self._resolve(chapter, href)
        if name not in self._sheets and name in self._package:
            self._sheets[name] = parse_sheet(self._package.read(name).decode("utf-8-sig", "ignore"))
        return self._sheets.get(name)

    def page_labels(self) -> dict[str, dict[str, str]]:
        """The printed pages in the book's own list, by part and by the id where each begins."""
        labels: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for listing, href, label in self._page_list():
            labels[self._resolve(listing, href)][unquote(href.partition("#")[2])] = label.strip()
        return labels

    def _page_list(self) -> Iterator[tuple[str, str, str]]:
        for item in self._items.values():
            is_nav = "nav" in item.get("properties", "").split()
            is_ncx = item.get("media-type") == "application/x-dtbncx+xml"
            if not (is_nav or is_ncx) or (name := self._name_of(item)) not in self._package:
                continue
            # The forgiving parser: a flaw in the table of contents is no reason to refuse a book.
            page = parse_page(self.text(name))
            for link in page.css(r"nav[epub\:type~=page-list] a, nav[role=doc-pagelist] a"):
                yield name, link.attrs.sget("href"), link.text()
            for target in page.css("pagetarget"):
                if content := target.css_first("content"):
                    yield name, content.attrs.sget("src"), target.text()

    def _name_of(self, item: etree._Element) -> str:
        return self._resolve(self._contents_name, item.get("href", ""))

    def _resolve(self, base: str, href: str) -> str:
        """The part that a link in the part `base` points to. Not every maker escapes its links."""
        folder, path = posixpath.dirname(base), href.partition("#")[0]
        escaped, literal = (
            posixpath.normpath(posixpath.join(folder, each)).lstrip("/")
            for each in (unquote(path), path)
        )
        return literal if literal in self._package else escaped
