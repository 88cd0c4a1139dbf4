"""Markdown, rendered to HTML and read as that.

A Markdown file is as often read raw as rendered, so prose that a renderer drops is kept.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from dejatext.readers.markup import parts
from dejatext.readers.markup.html import read_markup
from dejatext.readers.markup.walking import decode
from dejatext.readers.options import ReadOptions
from dejatext.text.document import Document

_MAX_NESTING = 40
_MARK = '<a role="doc-noteref">1</a>'
_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n((?:[\w-]+:.*\n)(?:(?:[\w-]+:.*|[ \t#].*|- .*|)\n)*?)"
    r"(?:---|\.\.\.)[ \t]*(\n|\Z)"
)
_FIELD = re.compile(r"^([\w-]+):[ \t]*(?:[|>][+-]?$)?", re.MULTILINE)
_SHOWN_FIELDS = ("title", "subtitle", "abstract")
_LONG_FIELD = 80
_CITATION = re.compile(r"\s?\[(?:\w+ ){0,2}-?@\w[^\[\]]{0,80}\]")
_OPENING = re.compile(r"<(!--|\?|!(?!doctype)|/?[a-z][\w:-]*)", re.IGNORECASE)
_ELEMENTS = parts.BLOCKS | parts.LINES | parts.BOXES | parts.NEVER_SHOWN | parts.INLINE
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_ADDRESS = re.compile(r"[/.#:]|^$")


def read_markdown(data: bytes, options: ReadOptions) -> Document:
    source, encoding = decode(data, options)
    return replace(read_source(source), encoding=encoding)


def read_source(source: str) -> Document:
    """The text of Markdown that is already decoded, and has plain line ends."""
    source = _without_front_matter(source)
    # An essay may be indented throughout, and is prose all the same.
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING, "inline_definitions": True})
    parser.enable(["table", "strikethrough"]).disable("code")
    parser.use(footnote_plugin, move_to_end=False)
    for name, rule in _RULES.items():
        parser.add_render_rule(name, rule)
    facts = {"lines": source.split("\n"), "closed": set(re.findall(r"</([\w-]+)", source.lower()))}
    env: dict[str, Any] = dict(facts)
    tokens = parser.parse(source, env)
    if lossy := _lossy_rules(tokens, env["lines"]):
        env = dict(facts)
        tokens = parser.disable(lossy).parse(source, env)
    return read_markup(parser.renderer.render(tokens, parser.options, env))


def _without_front_matter(source: str) -> str:
    """Its settings go. What a page would show stays, and whatever is long enough for prose."""
    if not (matter := _FRONT_MATTER.match(source)):
        return source
    pieces = _FIELD.split(matter[1])
    kept = []
    for name, value in zip(pieces[1::2], pieces[2::2], strict=True):
        value = value.strip()
        if value[:1] in "\"'" and value[:1] == value[-1:]:
            value = value[1:-1]
        if name.lower() in _SHOWN_FIELDS or len(value.encode()) > _LONG_FIELD:
            kept.append(value)
    return "\n\n".join([*kept, source[matter.end() :]])


def _lossy_rules(tokens: Sequence[Token], lines: Sequence[str]) -> list[str]:
    """The parser drops what is nested too deeply, and cells beyond those of a table's head."""
    lossy, columns = set(), 0
    for token in tokens:
        if token.level >= _MAX_NESTING - 1:
            lossy |= {"blockquote", "list", "footnote_def"}
        elif token.type == "table_open":
            columns = 0
        elif token.type == "th_open":
            columns += 1
        elif token.type == "tr_open" and token.map and columns:
            row = lines[token.map[0]].strip("> \t").removeprefix("|").removesuffix("|")
            if len(_CELL_EDGE.findall(row)) >= columns:
                lossy.add("table")
    return sorted(lossy)


def _text(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """With Pandoc's citations, such as [@smith2020, p. 3], as marks."""
    return _CITATION.sub(_MARK, escape(tokens[at].content, quote=False))


def _html(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """Angle brackets in prose are not tags, and an unclosed <script> does not end the essay."""

    content = tokens[at].content
    last_tag_end, last_comment_end = content.rfind(">"), content.rfind("-->")
    in_picture = "<svg" in content or "<math" in content

    def spell(opening: re.Match[str]) -> str:
        name = opening[1].lower()
        if name == "!--":
            is_markup = opening.start() < last_comment_end
        elif name in parts.NEVER_SHOWN:
            is_markup = name in env["closed"]
        else:
            is_markup = name.lstrip("/") in _ELEMENTS or "-" in name or ":" in name or in_picture
        return opening[0] if is_markup and opening.start() < last_tag_end else escape(opening[0])

    return _OPENING.sub(spell, content)


def _fence(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """What follows the backticks is the name of a language, or else the first line of the text."""
    info = tokens[at].info.strip()
    is_prose = (len(info.split()) > 3 or not info.isascii()) and not info.startswith("{")
    return f"<pre>{escape(info if is_prose else '')}\n{escape(tokens[at].content)}</pre>"


def _definition(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """A line such as `[1]: Smith "A Title"` defines a link only by accident."""
    token = tokens[at]
    if not token.map or _ADDRESS.search(token.meta["url"]):
        return ""
    return f"<p>{escape(' '.join(env['lines'][slice(*token.map)]))}</p>"


def _note_mark(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """An inline note, ^[like this], brings its text along."""
    inline = env["footnotes"]["list"][tokens[at].meta["id"]].get("tokens")
    if not inline:
        return _MARK
    return f'{_MARK}<span role="doc-footnote">{renderer.renderInline(inline, options, env)}</span>'


_RULES = {
    "text": _text,
    "html_block": _html,
    "html_inline": _html,
    "fence": _fence,
    "definition": _definition,
    "footnote_ref": _note_mark,
    # A note is read where it is defined, whether or not anything refers to it.
    "footnote_reference_open": lambda *_: '<aside role="doc-footnote">',
    "footnote_reference_close": lambda *_: "</aside>",
}
