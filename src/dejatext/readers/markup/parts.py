"""What part of a page an HTML element is, by its tag, role and customary names."""

import re
from collections.abc import Mapping
from enum import Enum, auto

from selectolax.lexbor import LexborNode

from dejatext.readers.markup.walking import words

BLOCKS = words(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend listing main menu "
    "nav ol p plaintext pre section summary table textarea ul xmp"
)
LINES = words("li option text tr")
BOXES = words("button select td th")
NEVER_SHOWN = words(
    "annotation annotation-xml audio datalist desc head iframe metadata noembed noframes rp "
    "script style template title video"
)
INLINE = words(
    "a abbr acronym b bdi bdo big br cite code col colgroup data del dfn em font html i img input "
    "ins kbd label link mark math meta nobr noscript picture q rt ruby s samp small source span "
    "strike strong sub sup svg tbody tfoot thead time tt u var wbr"
)


class DocumentPart(Enum):
    HEADING = auto()
    BLOCK_QUOTE = auto()
    BIBLIOGRAPHY = auto()
    NOTE = auto()
    NOTE_MARK = auto()
    CITATION = auto()
    BACKLINK = auto()
    PAGE_BREAK = auto()
    FURNITURE = auto()
    """Left out, unless it turns out to hold prose."""
    FRAME = auto()
    """A header, footer or sidebar, which may be the site's or the text's own."""


_BY_TAG = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), DocumentPart.HEADING),
    **dict.fromkeys(
        ("nav", "button", "select", "noscript", "dialog", "rt"), DocumentPart.FURNITURE
    ),
    **dict.fromkeys(("header", "footer", "aside"), DocumentPart.FRAME),
    "blockquote": DocumentPart.BLOCK_QUOTE,
}
# ARIA's roles without their `doc-`, EPUB's types, and the classes and ids that sites, Pandoc,
# Word, MediaWiki and Project Gutenberg write.
_NAMES = {
    DocumentPart.BLOCK_QUOTE: "blockquote blockquot msoquote msointensequote epigraph",
    DocumentPart.BIBLIOGRAPHY: "bibliography references ref-list csl-bib-body msobibliography "
    "thebibliography ltx_bibliography",
    DocumentPart.NOTE: "footnote endnote rearnote footnote-item",
    DocumentPart.CITATION: "biblioref citation",
    DocumentPart.BACKLINK: "backlink footnote-back footnote-backref mw-cite-backlink headerlink",
    DocumentPart.PAGE_BREAK: "pagebreak pagenum",
    DocumentPart.FURNITURE: "navigation search banner contentinfo menu menubar nav navbar navbox "
    "breadcrumb breadcrumbs toc landmarks page-list skip-link cookie-banner cookie-notice "
    "mw-editsection mw-jump mw-jump-link mw-navigation catlinks printfooter hatnote",
    DocumentPart.FRAME: "header footer sidebar complementary site-header site-footer",
}
_BY_NAME = {name: part for part, names in _NAMES.items() for name in names.split()}
_NOTE_ID = re.compile(
    r"(user-content-)?(fn|ftn|edn|(sd)?(foot|end)note|cite_note)([-:].+|_?\d+)", re.IGNORECASE
)
_TO_NOTE = re.compile(r"#.*(fn|ftn|edn|note|ref|bib)", re.IGNORECASE)
_TO_MARK = re.compile(r"#.*((fn|ftn|ftnt|edn|cite|note)[-_]?(ref|anchor)|\danc$)", re.IGNORECASE)
_LABEL = re.compile(
    r"[\[(]?((note |n\.? ?)?\d{1,4}[a-z]?|[ivxlc]{1,7}|[a-z]|[*†‡§¶#^↑↩\ufe0e\ufe0f]{1,4})[\]).]?"
)
_SENTENCE = 120
"""Bytes of UTF-8, which are a fairer measure across scripts than letters or words."""


def part_of(
    node: LexborNode, tag: str, attributes: Mapping[str, str | None]
) -> DocumentPart | None:
    by_tag = _BY_TAG.get(tag)
    if (
        not attributes
        or by_tag in (DocumentPart.HEADING, DocumentPart.BLOCK_QUOTE)
        or tag in ("html", "body")
    ):
        return by_tag
    spelled = " ".join(attributes.get(key) or "" for key in ("role", "epub:type", "class", "id"))
    names = [name.removeprefix("doc-") for name in spelled.lower().split()]
    is_block = tag in BLOCKS or tag == "li"
    if is_block and _NOTE_ID.fullmatch(attributes.get("id") or ""):
        return DocumentPart.NOTE
    part = next((_BY_NAME[name] for name in names if name in _BY_NAME), by_tag)
    if part is DocumentPart.BACKLINK:
        return part if 0 < len(short_text(node)) < 40 else None
    if (tag == "a" or "noteref" in names) and _LABEL.fullmatch(short_text(node)):
        target = attributes.get("href") or ""
        if _TO_MARK.search(target):
            return DocumentPart.BACKLINK
        is_inner = "#" in target and (_TO_NOTE.search(target) or _is_raised(node))
        if is_inner or "noteref" in names:
            return DocumentPart.NOTE_MARK
    if "noteref" in names:
        return DocumentPart.CITATION
    if part is DocumentPart.NOTE and not is_block and not _is_declared(attributes):
        return None
    if part in (DocumentPart.BLOCK_QUOTE, DocumentPart.BIBLIOGRAPHY) and not is_block:
        return None
    return None if part is DocumentPart.CITATION and (is_block or tag == "cite") else part


def short_text(node: LexborNode) -> str:
    """The text of an element that is small enough to be a label, or else nothing."""
    text = ""
    for count, each in enumerate(node.traverse(include_text=True)):
        text += each.text_content or ""
        if count > 60 or len(text) > _SENTENCE:
            return ""
    return " ".join(text.split())


def is_page_number(text: str) -> bool:
    return len(text) < 16 and len(text.split()) < 3


def _is_declared(attributes: Mapping[str, str | None]) -> bool:
    """Unlike a role, the class `footnote` is as often given to the mark as to the note."""
    return "role" in attributes or "epub:type" in attributes


def _is_raised(link: LexborNode) -> bool:
    return any(each is not None and each.tag == "sup" for each in (link.parent, link.first_child))


def measure_furniture(node: LexborNode) -> tuple[int, int] | None:
    """How much of its text is in links and controls, and how much is not. None if it has prose."""
    linked = plain = run = 0
    stack = [(node, False)]
    while stack:
        each, in_link = stack.pop()
        if each.is_text_node:
            size = len(" ".join((each.text_content or "").split()).encode())
            if in_link:
                linked += size
                run = 0 if size else run
            else:
                plain, run = plain + size, run + size
            if max(size, run, plain - linked) > _SENTENCE:
                return None
        elif each.tag not in NEVER_SHOWN:
            in_link |= each.tag in ("option", "rt") or (each.tag == "a" and "href" in each.attrs)
            stack += reversed([(child, in_link) for child in each.iter(include_text=True)])
    return linked, plain
