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


class Kind(Enum):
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
    kind: Kind
    text: str = ""
    """The name of a command or environment, or the text itself."""
    spaced: bool = False
    """White space followed the command, which TeX does not print."""


_OPEN_OPTION, _CLOSE_OPTION = Token(Kind.TEXT, "["), Token(Kind.TEXT, "]")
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
    "text": Kind.TEXT,
    "verb": Kind.VERBATIM,
    "url": Kind.VERBATIM,
    "begin": Kind.BEGIN,
    "end": Kind.END,
    "open": Kind.OPEN,
    "close": Kind.CLOSE,
    "parameter": Kind.PARAMETER,
}


def _tokenise(source: str) -> list[Token]:
    """Comments and the signs that switch to mathematics give no token."""
    tokens = []
    for found in _TOKEN.finditer(source):
        group = found.lastgroup
        if group in _SIMPLE:
            tokens.append(Token(_SIMPLE[group], found[group]))
        elif group == "space":
            tokens.append(Token(Kind.COMMAND, found["word"], bool(found["space"])))
        elif group == "symbol":
            tokens.append(Token(Kind.COMMAND, found["symbol"][0]))
        elif group == "paragraph":
            tokens.append(Token(Kind.PARAGRAPH))
        elif found["raw"] and not (found["raw_end"] and found["raw"].startswith(("comm", "file"))):
            tokens += Token(Kind.PARAGRAPH), Token(Kind.VERBATIM, found["raw_text"])
            tokens.append(Token(Kind.PARAGRAPH))
    return tokens


def _find_ends(tokens: list[Token]) -> dict[int, int]:
    r"""For each `{`, `\begin` and `\iffalse` that is closed, the token that closes it."""
    ends = {}
    groups: list[int] = []
    environments: defaultdict[str, list[int]] = defaultdict(list)
    conditions: list[int] = []
    for at, (kind, name, _) in enumerate(tokens):
        if kind is Kind.OPEN:
            groups.append(at)
        elif kind is Kind.CLOSE and groups:
            ends[groups.pop()] = at
        elif kind is Kind.BEGIN:
            environments[name].append(at)
        elif kind is Kind.END and environments[name]:
            ends[environments[name].pop()] = at
        elif kind is Kind.COMMAND:
            is_condition = name.startswith("if") and name not in ("iff", "ifthenelse")
            if name == "iffalse" or (conditions and is_condition):
                conditions.append(at)
            elif conditions and (name == "fi" or (name == "else" and len(conditions) == 1)):
                ends[conditions.pop()] = at
    return ends


class Source:
    def __init__(self, text: str) -> None:
        self.tokens = _tokenise(text)
        self.ends = _find_ends(self.tokens)

    def split(self) -> "tuple[Stretch, Stretch]":
        """The preamble and the body. A chapter's file is all body."""
        begin = Token(Kind.BEGIN, "document")
        start = self.tokens.index(begin) if begin in self.tokens else -1
        end = self.ends.get(start, len(self.tokens))
        return Stretch(self, 0, max(start, 0)), Stretch(self, start + 1, end)


@dataclass(slots=True)
class Stretch:
    """Tokens that are taken from the front. What is not closed within them is not a group."""

    source: Source
    at: int
    end: int
    arguments: "Sequence[Stretch | None]" = ()
    """Of the macro whose definition this is part of."""
    inside: tuple[str, ...] = ()
    """The macros that are being expanded."""

    def take(self) -> Token | None:
        if self.at >= self.end:
            return None
        self.at += 1
        return self.source.tokens[self.at - 1]

    def content(self) -> "Stretch | None":
        """Take what the last token opened."""
        close = self.source.ends.get(self.at - 1, self.end)
        return self._cut(self.at, close, close + 1) if close < self.end else None

    def adjacent_group(self) -> "Stretch | None":
        return self._group_at(self.at)

    def argument(self) -> "Stretch | None":
        """Take a group or a single command. Bare text stays where it is, and so is never lost."""
        at = self.at
        while (token := self._peek(at)).kind is Kind.TEXT and token.text.isspace():
            at += 1
        if token.kind in (Kind.COMMAND, Kind.PARAMETER):
            return self._cut(at, at + 1, at + 1)
        return self._group_at(at)

    def option(self) -> "Stretch | None":
        """Take an argument in square brackets."""
        if self._peek(self.at) != _OPEN_OPTION:
            return None
        at = self.at + 1
        for _ in range(_LONGEST_OPTION):
            token = self._peek(at)
            if token == _CLOSE_OPTION:
                return self._cut(self.at + 1, at, at + 1)
            if token.kind is Kind.PARAGRAPH:
                break
            at = self.source.ends.get(at, at) + 1
        return None

    def skip_options(self) -> None:
        while self.option():
            pass

    def parameters(self) -> int:
        r"""Take the `#1#2` of a `\def`, and count them."""
        start = self.at
        while self._peek(self.at).kind is Kind.PARAMETER:
            self.at += 1
        return min(9, self.at - start)

    def parameter(self, number: int) -> "Stretch | None":
        return self.arguments[number - 1] if 0 < number <= len(self.arguments) else None

    def spelled(self) -> str:
        """The opening of the source, enough to tell a name or a setting by."""
        tokens = self.source.tokens[self.at : min(self.end, self.at + _LONGEST_OPTION)]
        return "".join("\\" * (each.kind is Kind.COMMAND) + each.text for each in tokens)

    def uses_internals(self) -> bool:
        """Whether it is a program for TeX, which would print none of its letters."""
        return bool(re.search(r"\\([a-zA-Z]*@|if|let\b|csname|[hv]skip)", self.spelled()))

    def begins_with_punctuation(self) -> bool:
        token = self._peek(self.at)
        return token.kind is Kind.TEXT and token.text[0] in ".,;:!?)]"

    def _peek(self, at: int) -> Token:
        return self.source.tokens[at] if at < self.end else Token(Kind.PARAGRAPH)

    def _group_at(self, at: int) -> "Stretch | None":
        close = self.source.ends.get(at, self.end)
        is_group = self._peek(at).kind is Kind.OPEN and close < self.end
        return self._cut(at + 1, close, close + 1) if is_group else None

    def _cut(self, start: int, end: int, resume: int) -> "Stretch":
        self.at = resume
        return Stretch(self.source, start, end, self.arguments, self.inside)
