"""Quotations: text between marks, and blocks that plain text sets off."""

import re
from collections.abc import Container, Iterable

from dejatext.text.document import Span

MAX_LENGTH = 3000
"""A mark that is not closed within so many code points was never meant to be."""

# What closes each opening mark. Some marks close in one language and open in another.
_CLOSERS: dict[str, Container[str]] = {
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
    "``": ("''", '"'),
    "'": ("'", "’"),
    "‘": ("’", "'"),
    "‚": "‘’",
}
_SINGLE = ("'", "‘", "‚")
_ALWAYS_OPENS = ("“", "„", "«", "「", "『", "``")  # unless it closes; these need no space before
# A mark, `` or '', or an empty line. A pattern that opens with one set is searched for faster.
_MARK = re.compile(r"[\"“”„«»‹›「」『』'‘’‚`\n](?:(?<=`)`|(?<=')'|(?<=\n)[ \t\r]*\n\s*|(?<![`\n]))")
_PARAGRAPH = re.compile(r"(?:^[ \t]*\S.*\n?)+", re.MULTILINE)
_REPLY = re.compile(r"(?:^[ \t]*>.*\n?)+", re.MULTILINE)
_JOINT = 40  # code points between two quotations: room for a citation, but for no thought
_MIN_ESSAY = 1000  # code points


def find_quotations(text: str, within: Span, longest: int = MAX_LENGTH) -> list[Span]:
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
            for single in _SINGLE if opened else ():
                opened.pop(single, None)
            continue
        before, after = text[max(0, start - 1) : start], text[end : end + 1]
        if sign in "'‘’" and _spaced_letter(before) and _spaced_letter(after):
            continue
        looks_opening = (not before.strip() or before in "([—–:") and bool(after.strip())
        opener = None
        for key in opened:  # The last one counts.
            opener = key if sign in _CLOSERS[key] else opener
        if opener and not (looks_opening and sign in _CLOSERS and before not in "—–:"):
            if end - opened[opener] <= longest:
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


def find_overlong(quotations: Iterable[Span], text_length: int) -> list[Span]:
    """Quotations, alone or end to end, that stand in for the writer's text rather than serve it."""
    joined: list[Span] = []
    for span in sorted(quotations):
        if joined and span.start - joined[-1].end <= _JOINT:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    longest = min(MAX_LENGTH, max(_MIN_ESSAY, 3 * text_length // 4))
    return [span for span in joined if len(span) > longest]


def _spaced_letter(character: str) -> bool:
    return character.isalnum() and character < "\u2e80"


def _may_open(sign: str, before: str, after: str) -> bool:
    # A space is often missing or misplaced: says,"Yes" or says"Yes" or says, " Yes".
    if sign == '"' and (
        (before == "," and after.isalpha())
        or (before.islower() and after.isupper())
        or before == after == " "
    ):
        return True
    if _spaced_letter(before) or not after.strip() or (before and before in ".,!?。"):
        return False
    return sign not in _SINGLE or not after.isdigit()  # the '90s


def find_set_off_blocks(text: str, within: Span) -> list[Span]:
    """Paragraphs of plain text that start each line with >, or are indented unlike their
    neighbours."""
    paragraphs = list(_PARAGRAPH.finditer(text, within.start, within.end))
    indents = [_indent(each[0][:100]) for each in paragraphs]
    blocks = []
    for number, paragraph in enumerate(paragraphs[1:], start=1):
        least = 3 + max(indents[number - 1 : number + 2 : 2])
        if indents[number] >= least and min(map(_indent, paragraph[0].splitlines())) >= least:
            blocks.append(paragraph)
    if text.find(">", within.start, within.end) >= 0:
        blocks += _REPLY.finditer(text, within.start, within.end)
    return [Span(*block.span()) for block in blocks]


def _indent(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip(" "))
