"""LaTeX source as a flat list of tokens, with the end of each group and environment.

pylatexenc's own parser goes letter by letter, copies the rest of the file at each environment,
and lets one unclosed bracket swallow what follows.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple


class TokenKind(Enum):
    TEXT = auto()
    VERBATIM = auto()
    PARAGRAPH = auto()
    COMMAND = auto()
    BEGIN = auto()
    END = auto()
    OPEN = auto()
    CLOSE = auto()
    PARAMETER = auto()


class Token(NamedTuple):
    kind: TokenKind
    text: str = ""
    """The name of a command or environment, or the text itself."""
    spaced: bool = False
    """White space followed the command, which TeX does not print."""


_OPEN_OPTION, _CLOSE_OPTION = Token(TokenKind.TEXT, "["), Token(TokenKind.TEXT, "]")
_LONGEST_OPTION = 100  # tokens
_TOKEN = re.compile(
    r"""
      (?P<paragraph>(?:%.*)?\n[ \t]*+\n\s*)
    | (?P<comment>%.*\n?[ \t]*)
    | (?P<text>[^\\{}%$\#\[\]\n]+ | [\[\]\n])
    | \\begin[ \t]*\{(?P<raw>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}
      (?P<raw_text>(?s:.*?))(?:(?P<raw_end>\\end\{(?P=raw)\})|\Z)
    | \\(?:verb\*?|lstinline)(?P<edge>[^\w\s{\[])(?P<verb>.{0,500}?)(?P=edge)
    | \\(?:url|nolinkurl|path)\{(?P<url>[^{}\n]*)\}
    | \\href\{[^{}\n]*\}
    | \\begin\s*\{(?P<begin>[^{}\\\n]*)\}
    | \\end\s*\{(?P<end>[^{}\\\n]*)\}
    | \\(?P<word>[a-zA-Z@]+)\*?(?P<space>[ \t]*+(?:\n(?![ \t]*\n)[ \t]*)?)
    | \\(?P<symbol>\\\*|.)
    | (?P<open>\{) | (?P<close>\}) | \#+(?P<parameter>\d)
    | [$\\\#]
    """,
    re.VERBOSE,
)
_SIMPLE = {
    "text": TokenKind.TEXT,
    "verb": TokenKind.VERBATIM,
    "url": TokenKind.VERBATIM,
    "begin": TokenKind.BEGIN,
    "end": TokenKind.END,
    "open": TokenKind.OPEN,
    "close": TokenKind.CLOSE,
    "parameter": TokenKind.PARAMETER,
}


def _tokenise(source: str) -> list[Token]:
    """Comments and the signs that switch to mathematics give no token."""
    tokens = []
    for found in _TOKEN.finditer(source):
        group = found.lastgroup
        if group in _SIMPLE:
            tokens.append(Token(_SIMPLE[group], found[group]))
        elif group == "space":
            tokens.append(Token(TokenKind.COMMAND, found["word"], bool(found["space"])))
        elif group == "symbol":
            tokens.append(Token(TokenKind.COMMAND, found["symbol"][0]))
        elif group == "paragraph":
            tokens.append(Token(TokenKind.PARAGRAPH))
        elif found["raw"] and not (found["raw_end"] and found["raw"].startswith(("comm", "file"))):
            tokens += Token(TokenKind.PARAGRAPH), Token(TokenKind.VERBATIM, found["raw_text"])
            tokens.append(Token(TokenKind.PARAGRAPH))
    return tokens


def _find_ends(tokens: list[Token]) -> dict[int, int]:
    r"""For each `{`, `\begin` and `\iffalse` that is closed, the token that closes it."""
    ends = {}
    groups: list[int] = []
    environments: defaultdict[str, list[int]] = defaultdict(list)
    conditions: list[int] = []
    for at, (kind, name, _) in enumerate(tokens):
        if kind is TokenKind.OPEN:
            groups.append(at)
        elif kind is TokenKind.CLOSE and groups:
            ends[groups.pop()] = at
        elif kind is TokenKind.BEGIN:
            environments[name].append(at)
        elif kind is TokenKind.END and environments[name]:
            ends[environments[name].pop()] = at
        elif kind is TokenKind.COMMAND:
            is_condition = name.startswith("if") and name not in ("iff", "ifthenelse")
            if name == "iffalse" or (conditions and is_condition):
                conditions.append(at)
            elif conditions and (name == "fi" or (name == "else" and len(conditions) == 1)):
                ends[conditions.pop()] = at
    return ends


class LatexSource:
    def __init__(self, text: str) -> None:
        self.tokens = _tokenise(text)
        self.ends = _find_ends(self.tokens)

    def split(self) -> "tuple[TokenStream, TokenStream]":
        """The preamble and the body. A chapter's file is all body."""
        begin = Token(TokenKind.BEGIN, "document")
        start = self.tokens.index(begin) if begin in self.tokens else -1
        end = self.ends.get(start, len(self.tokens))
        return TokenStream(self, 0, max(start, 0)), TokenStream(self, start + 1, end)


@dataclass(slots=True)
class TokenStream:
    """Tokens that are taken from the front. What is not closed within them is not a group."""

    source: LatexSource
    at: int
    end: int
    arguments: "Sequence[TokenStream | None]" = ()
    """Of the macro whose definition this is part of."""
    inside: tuple[str, ...] = ()
    """The macros that are being expanded."""

    def take(self) -> Token | None:
        if self.at >= self.end:
            return None
        self.at += 1
        return self.source.tokens[self.at - 1]

    def content(self) -> "TokenStream | None":
        """Take what the last token opened."""
        close = self.source.ends.get(self.at - 1, self.end)
        return self._cut(self.at, close, close + 1) if close < self.end else None

    def adjacent_group(self) -> "TokenStream | None":
        return self._group_at(self.at)

    def argument(self) -> "TokenStream | None":
        """Take a group or a single command. Bare text stays where it is, and so is never lost."""
        at = self.at
        while (token := self._peek(at)).kind is TokenKind.TEXT and token.text.isspace():
            at += 1
        if token.kind in (TokenKind.COMMAND, TokenKind.PARAMETER):
            return self._cut(at, at + 1, at + 1)
        return self._group_at(at)

    def option(self) -> "TokenStream | None":
        """Take an argument in square brackets."""
        if self._peek(self.at) != _OPEN_OPTION:
            return None
        at = self.at + 1
        for _ in range(_LONGEST_OPTION):
            token = self._peek(at)
            if token == _CLOSE_OPTION:
                return self._cut(self.at + 1, at, at + 1)
            if token.kind is TokenKind.PARAGRAPH:
                break
            at = self.source.ends.get(at, at) + 1
        return None

    def skip_options(self) -> None:
        while self.option():
            pass

    def parameters(self) -> int:
        r"""Take the `#1#2` of a `\def`, and count them."""
        start = self.at
        while self._peek(self.at).kind is TokenKind.PARAMETER:
            self.at += 1
        return min(9, self.at - start)

    def parameter(self, number: int) -> "TokenStream | None":
        return self.arguments[number - 1] if 0 < number <= len(self.arguments) else None

    def spelled(self) -> str:
        """The opening of the source, enough to tell a name or a setting by."""
        tokens = self.source.tokens[self.at : min(self.end, self.at + _LONGEST_OPTION)]
        return "".join("\\" * (each.kind is TokenKind.COMMAND) + each.text for each in tokens)

    def uses_internals(self) -> bool:
        """Whether it is a program for TeX, which would print none of its letters."""
        return bool(re.search(r"\\([a-zA-Z]*@|if|let\b|csname|[hv]skip)", self.spelled()))

    def begins_with_punctuation(self) -> bool:
        token = self._peek(self.at)
        return token.kind is TokenKind.TEXT and token.text[0] in ".,;:!?)]"

    def _peek(self, at: int) -> Token:
        return self.source.tokens[at] if at < self.end else Token(TokenKind.PARAGRAPH)

    def _group_at(self, at: int) -> "TokenStream | None":
        close = self.source.ends.get(at, self.end)
        is_group = self._peek(at).kind is TokenKind.OPEN and close < self.end
        return self._cut(at + 1, close, close + 1) if is_group else None

    def _cut(self, start: int, end: int, resume: int) -> "TokenStream":
        self.at = resume
        return TokenStream(self.source, start, end, self.arguments, self.inside)
