"""TEI, as its reading text. Other XML gives all its text in document order."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from lxml import etree

from dejatext.readers.builder import TextBuilder
from dejatext.readers.markup import parts
from dejatext.readers.markup.walking import (
    NESTED_MARKS,
    QUOTATION_MARKS,
    Steps,
    decode_xml,
    descend,
    flow,
    words,
)
from dejatext.readers.options import ReadOptions
from dejatext.readers.xml import local_name
from dejatext.text.document import Document, Page, Role

_HYPHENS = ("-", "\u2010", "\u00ad", "¬", "⸗")
_LEFT_OUT = words(
    "teiHeader fw del figDesc facsimile standOff gap metamark surplus index interpGrp spanGrp "
    "binaryObject certainty respons fs"
)
_DIVISIONS = words("div div0 div1 div2 div3 div4 div5 div6 div7 front body back text epigraph")
_BLOCKS = _DIVISIONS | words(
    "p ab head lg sp list listBibl table figure opener closer argument byline dateline trailer "
    "titlePart docAuthor docImprint salute signed postscript entry u biblStruct"
)
_LINES = words("l item row speaker castItem addrLine line")
_SPACED = words("cell label stage space")
_ROLES = {"head": Role.HEADING, "listBibl": Role.BIBLIOGRAPHY}
# Of alternatives, the form that another text would be likeliest to share.
_PREFERRED = {"choice": ("corr", "reg", "expan"), "app": ("lem",), "rdgGrp": ()}


def read_tei(data: bytes, options: ReadOptions) -> Document:
    root, encoding = decode_xml(data, options)
    if local_name(root).lower() == "html":
        from dejatext.readers.markup.html import read_html

        return read_html(data, options)
    builder = TextBuilder()
    if local_name(root) in ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2") or "tei-c.org" in str(
        root.tag
    ):
        _TeiWalk(builder).read(root)
    else:
        descend(_any_xml(root, builder, inline=False))
    return replace(builder.build(), encoding=encoding)


def _any_xml(element: etree._Element, builder: TextBuilder, *, inline: bool) -> Steps:
    """An element with text beside it is part of that text. Any other is a paragraph."""
    name = local_name(element)
    apart = not inline or name in parts.BLOCKS or name in ("br", "li", "para", "title")
    texts = [element.text or "", *(child.tail or "" for child in element)]
    mixed = not apart or name in ("p", "para") or any(text.strip() for text in texts)
    if apart:
        builder.paragraph()
    flow(builder, texts[0])
    for child, tail in zip(element, texts[1:], strict=True):
        yield _any_xml(child, builder, inline=mixed)
        flow(builder, tail)
    if apart:
        builder.paragraph()


class _TeiWalk:
    def __init__(self, builder: TextBuilder) -> None:
        self._body = self._builder = builder
        self._sheet = self._quotations = 0
        self._held = ""  # a last hyphen and white space, which a break inside a word takes back
        self._joining = False
        self._last = ""  # the last character that is not white space

    def read(self, root: etree._Element) -> None:
        descend(self._element(root))
        self._release()

    def _element(self, element: etree._Element, parent: str = "") -> Steps:
        name = local_name(element)
        if name in _LEFT_OUT:
            return
        if name in ("lb", "cb", "pb"):
            self._break(element, name)
        with ExitStack() as stack:
            self._open(element, name, parent, stack)
            children = list(element)
            if name in _PREFERRED and children:
                preferred = (each for each in children if local_name(each) in _PREFERRED[name])
                yield self._element(next(preferred, children[0]), name)
                return
            self._text(element.text, name)
            for child in children:
                yield self._element(child, parent if name == "cit" else name)
                self._text(child.tail, name)
                following = child.getnext()
                if not child.tail and following is not None and _are_apart(child, following):
                    self._held += " "
            if name in ("ref", "ptr") and _is_citation(element):
                self._mark()

    def _open(self, element: etree._Element, name: str, parent: str, stack: ExitStack) -> None:
        is_quotation = name in ("quote", "q")
        is_set_off = is_quotation and (
            parent in _DIVISIONS
            or re.search("block|display", element.get("rend", ""))
            or any(local_name(child) in ("p", "l", "lg", "ab") for child in element)
        )
        if name == "note":
            if parent not in _DIVISIONS:
                self._mark()
            stack.enter_context(self._note())
        elif is_set_off:
            stack.enter_context(self._apart(TextBuilder.paragraph, Role.BLOCK_QUOTE))
        elif is_quotation and not self._has_marks(element):
            stack.enter_context(self._quotation())
        elif name in _BLOCKS:
            is_list = element.get("type", "").lower() in ("bibliogr", "bibliography", "references")
            role = Role.BIBLIOGRAPHY if is_list and name in _DIVISIONS else _ROLES.get(name)
            stack.enter_context(self._apart(TextBuilder.paragraph, role))
        elif name in _LINES or (name == "bibl" and parent == "listBibl"):
            stack.enter_context(self._apart(TextBuilder.line))
        elif name in _SPACED:
            stack.enter_context(self._apart(TextBuilder.space))

    def _has_marks(self, quotation: etree._Element) -> bool:
        before = self._last and self._last in QUOTATION_MARKS and not self._held
        first = next((text.strip()[0] for text in quotation.itertext() if text.strip()), "")
        return bool(before) or first in QUOTATION_MARKS

    def _break(self, element: etree._Element, name: str) -> None:
        if element.get("break") == "no":
            self._held, self._joining = "", True
        elif not self._joining:
            self._release()
            self._builder.line() if name == "lb" else self._builder.space()
        if name == "pb":
            self._sheet += 1
            page = Page(self._sheet, element.get("n", "").strip() or str(self._sheet))
            self._body.page(page)
            self._builder.page(page)

    def _text(self, text: str | None, parent: str) -> None:
        if not text or (text.isspace() and (self._joining or parent == "subst")):
            return
        kept = text.rstrip()
        if kept:
            self._last = kept[-1]
            kept = kept[:-1] if kept.endswith(_HYPHENS) else kept
            self._write(kept.lstrip() if self._joining else kept)
        self._held += text[len(kept) :]

    def _write(self, text: str) -> None:
        flow(self._builder, self._held + text)
        self._held, self._joining = "", False

    def _release(self) -> None:
        self._write("")

    def _mark(self) -> None:
        self._release()
        self._builder.mark_note()

    @contextmanager
    def _apart(
        self, edge: Callable[[TextBuilder], None], role: Role | None = None
    ) -> Iterator[None]:
        self._release()
        edge(self._builder)
        self._last = ""
        with ExitStack() as stack:
            if role:
                stack.enter_context(self._builder.region(role))
            yield
            self._release()
        edge(self._builder)

    @contextmanager
    def _note(self) -> Iterator[None]:
        self._release()
        outer, self._builder = self._builder, self._body.note()
        yield
        self._release()
        self._builder = outer

    @contextmanager
    def _quotation(self) -> Iterator[None]:
        opening, closing = NESTED_MARKS[self._quotations % 2]
        self._write(opening)
        self._quotations += 1
        yield
        self._quotations -= 1
        self._write(closing)


def _are_apart(first: etree._Element, second: etree._Element) -> bool:
    """Whether two elements with nothing between them are separate words."""
    parent = first.getparent()
    if parent is not None and local_name(parent) in ("analytic", "monogr", "imprint", "persName"):
        return True
    is_joined = first.get("join") in ("right", "both") or second.get("join") in ("left", "both")
    return (
        local_name(first) in ("w", "pc", "s") and local_name(second) in ("w", "s") and not is_joined
    )


def _is_citation(reference: etree._Element) -> bool:
    return reference.get("type") in ("bibr", "bibl", "foot", "note", "noteAnchor")
