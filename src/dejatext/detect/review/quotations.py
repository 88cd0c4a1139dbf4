"""Quotations: text between marks, and blocks that plain text sets off."""

import re

from dejatext.text.document import Span

MAX_LENGTH = 3000
"""A mark that is not closed within so many code points was never meant to be."""

# What closes each opening mark. Some marks close in one language and open in another.
_CLOSERS = {
    '"': '"”',
    "“": '”"',
    "„": '“”"',
    "”": "”",
    "«": "»",
    "»": "«",
    "‹": "›",
    "›": "‹",
    "「": "」",
    "『": "』",
    "``": "''",
    "'": "'’",
    "‘": "’'",
    "‚": "‘’",
}
_SINGLE = ("'", "‘", "‚")
_ALWAYS_OPENS = ("“", "„", "«", "「", "『", "``")  # unless it closes; these need no space before
_MARK = re.compile(r"``|''|[\"“”„«»‹›「」『』'‘’‚]|\n[ \t\r]*\n\s*")
_PARAGRAPH = re.compile(r"(?:^[ \t]*\S.*\n?)+", re.MULTILINE)


def find_quotations(text: str, within: Span) -> list[Span]:
    """The quotations in a part of a text, marks included. They may nest.

    An opening mark forgets an unclosed one of its kind, so a slip excuses nothing. Only where
    it starts the very next paragraph does it carry the quotation on, as typesetters have it.
    """
    found: list[Span] = []
    opened: dict[str, int] = {}
    paragraph = previous_paragraph = within.start
    for mark in _MARK.finditer(text, within.start, within.end):
        sign, (start, end) = mark[0], mark.span()
        if sign[0] == "\n":
            previous_paragraph, paragraph = paragraph, end
            opened = {key: at for key, at in opened.items() if key not in _SINGLE}
            continue
        before, after = text[max(0, start - 1) : start], text[end : end + 1]
        if sign in "'‘’" and _spaced_letter(before) and _spaced_letter(after):
            continue
        looks_opening = (not before.strip() or before in "([—–:") and bool(after.strip())
        opener = next((key for key in reversed(opened) if sign in _closers(key)), None)
        if opener and not (looks_opening and sign in _CLOSERS and before not in "—–:"):
            if end - opened[opener] <= MAX_LENGTH:
                found.append(Span(opened[opener], end))
            # After an s it may be a possessive, and a later mark the real end.
            if opener not in _SINGLE or before != "s":
                del opened[opener]
        elif sign in _ALWAYS_OPENS or (sign in _CLOSERS and _may_open(sign, before, after)):
            if not (start == paragraph and opened.get(sign, -1) >= previous_paragraph):
                opened.pop(sign, None)
                opened[sign] = start
            else:
                previous_paragraph = opened[sign]
    return found


def _closers(opener: str) -> tuple[str, ...]:
    return ("''", '"') if opener == "``" else tuple(_CLOSERS[opener])


def _spaced_letter(character: str) -> bool:
    return character.isalnum() and character < "\u2e80"


def _may_open(sign: str, before: str, after: str) -> bool:
    if _spaced_letter(before) or not after.strip() or (before and before in ".,!?。"):
        return False
    return sign not in _SINGLE or not after.isdigit()  # the '90s


def find_set_off_blocks(text: str, within: Span) -> list[Span]:
    """Paragraphs of plain text that start each line with >, or are indented unlike their
    neighbours."""
    paragraphs = list(_PARAGRAPH.finditer(text, within.start, within.end))
    indents = [[_indent(line) for line in each[0].splitlines()] for each in paragraphs]
    blocks = []
    for number, paragraph in enumerate(paragraphs):
        beside = indents[max(0, number - 1) : number] + indents[number + 1 : number + 2]
        if number and min(indents[number]) >= max(lines[0] for lines in beside) + 3:
            blocks.append(Span(*paragraph.span()))
    quoted = re.compile(r"(?:^[ \t]*>.*\n?)+", re.MULTILINE)
    return blocks + [Span(*each.span()) for each in quoted.finditer(text, within.start, within.end)]


def _indent(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip(" "))
