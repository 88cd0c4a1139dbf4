"""Which declarations of a page's style sheets apply to which of its elements."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

Style = dict[str, str]
"""Values by property, in lower case."""

_WANTED = re.compile(
    "display|visibility|opacity|color|color-scheme|font|font-size|position|left|right|top"
    "|margin-(left|top)|text-(indent|shadow|stroke)|background(-color|-image|-clip)?"
    "|clip|clip-path|width|height|overflow|white-space|quotes|animation(-name)?|transition"
    "|padding-left"
)
# A rule that holds only at times may show text, but is never taken to hide any.
_SHOWING = re.compile(r"display:(?!none)|visibility:visible|opacity:1")
_SIMPLE_SELECTOR = re.compile(r"([\w-]*)([.#][\w-]+)")
_NAME = re.compile(r"[.#][\w-]+")
_BRACKETED = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|\\.")
_PSEUDO_ELEMENT = re.compile(r"::|:(before|after|first-l)")
_TAG = re.compile(r"(?:^|[\s>+~])[a-zA-Z]")


@dataclass(frozen=True, slots=True)
class Declarations:
    normal: Style
    important: Style


@dataclass(frozen=True, slots=True)
class Rule:
    selector: str
    declarations: Declarations


def parse_sheet(sheet: str) -> list[Rule]:
    """The rules that bear on whether text can be seen on a screen."""
    return list(_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True), always=True))


def is_for_screen(media: str) -> bool:
    return any(each.strip() in ("", "all", "screen") for each in media.lower().split(","))


def _rules(parsed: Iterable[Any], *, always: bool) -> Iterator[Rule]:
    for rule in parsed:
        if rule.type == "at-rule" and rule.content is not None:
            media = tinycss2.serialize(rule.prelude).strip()
            if rule.lower_at_keyword in ("media", "supports", "layer") and media != "print":
                holds = rule.lower_at_keyword == "layer" or is_for_screen(media)
                inner = tinycss2.parse_rule_list(rule.content, skip_comments=True)
                yield from _rules(inner, always=always and holds)
        elif rule.type == "qualified-rule":
            declarations = _declarations(rule.content, always=always)
            if declarations.normal or declarations.important:
                yield from (Rule(each, declarations) for each in _selectors(rule.prelude))


def _selectors(prelude: Iterable[Any]) -> Iterator[str]:
    groups: list[list[Any]] = [[]]
    for token in prelude:
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(token)
    selectors = (tinycss2.serialize(group).strip() for group in groups)
    return (each for each in selectors if each and not _PSEUDO_ELEMENT.search(each))


def _declarations(source: object, *, always: bool = True) -> Declarations:
    found = Declarations({}, {})
    for each in tinycss2.parse_blocks_contents(source, skip_comments=True):
        if each.type != "declaration":
            continue
        name = each.lower_name.removeprefix("-webkit-")
        if _WANTED.fullmatch(name):
            value = tinycss2.serialize(t for t in each.value if t.type != "comment").strip().lower()
            if always or _SHOWING.match(f"{name}:{value}"):
                (found.important if each.important else found.normal).update(_longhand(name, value))
    return found


def _longhand(name: str, value: str) -> Style:
    """Spell out shorthands, so that the last word on a property wins in either form."""
    if name == "background":
        pictured = "url(" in value or "gradient(" in value
        return {"background-color": value, "background-image": value if pictured else "none"}
    if name == "font":
        size = re.search(r"(?<!\S)(0|[\d.]+[a-z%]+)(?![^\s/])", value)
        return {"font-size": size[0] if size else "medium"}
    return {name: value}


def _specificity(selector: str) -> tuple[int, int, int]:
    classes = sum(map(selector.count, ".[:"))
    return selector.count("#"), classes, len(_TAG.findall(selector))


class Cascade:
    """The style of each element of one page, before inheritance."""

    def __init__(self, page: LexborHTMLParser, rules: Iterable[Rule]) -> None:
        self._page = page
        self._inline: dict[str, Declarations] = {}
        self._matched: defaultdict[int, list[Declarations]] = defaultdict(list)
        self._named: defaultdict[str, list[LexborNode]] = defaultdict(list)
        ordered = sorted(rules, key=lambda rule: _specificity(rule.selector))
        for node in page.css("[class]") if ordered else ():
            for name in node.attrs.sget("class").split():
                self._named[f".{name}"].append(node)
        for node in page.css("[id]") if ordered else ():
            self._named[f"#{node.id}"].append(node)
        for rule in ordered:
            for node in self._select(rule.selector):
                self._matched[node.mem_id].append(rule.declarations)

    def style(self, node: LexborNode, inline: str | None) -> Style:
        layers = self._matched.get(node.mem_id, [])
        if inline:
            if inline not in self._inline:
                self._inline[inline] = _declarations(inline)
            layers = [*layers, self._inline[inline]]
        style: Style = {}
        for layer in layers:
            style |= layer.normal
        for layer in layers:
            style |= layer.important
        return style

    def _select(self, selector: str) -> list[LexborNode]:
        """Exports have a class for each run of text, too many to search the page for each."""
        if simple := _SIMPLE_SELECTOR.fullmatch(selector):
            tag = simple[1].lower()
            return [node for node in self._named.get(simple[2], ()) if tag in ("", node.tag)]
        if any(name not in self._named for name in _NAME.findall(_BRACKETED.sub("", selector))):
            return []
        try:
            return self._page.css(selector)
        except SelectolaxError:  # A browser, too, passes over a selector that it does not know.
            return []
