"""Bibliographies, found entry by entry, so that a heading alone excuses nothing."""

import re
from collections.abc import Iterable

from dejatext.detect.review.citations import CAPITAL, NAME, YEAR
from dejatext.text.document import Document, Role, Span

_HEADING = re.compile(
    r"\n[ \t#*_]*(?:[\dIVX]+\.?[ \t]+)?(?i:"
    r"(?:list of |selected )?references|reference list|bibliography|works (?:cited|consulted)"
    r"|literature(?: cited)?|sources|(?:foot|end)?notes"
    r"|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?|bibliogra(?:ph|f)i[ea]|bibliografía"
    r"|références(?: bibliographiques)?|referencias(?: bibliográficas)?|referências|referenties"
    r"|obras citadas|riferimenti|literatuur(?:lijst)?|literatura"
    r"|(?:список )?(?:использованн\w+ )?(?:литератур[аы]|источник(?:и|ов))|библиография"
    r"|参考文献|參考文獻|참고 ?문헌|المراجع"
    r")[ \t:：.*_]*\r?(?=\n)"
)
_LINE = re.compile(r"[^\r\n]+")
_NUMBER = r"(?:[\[［(]?\d{1,4}[\]］.)]|\[\w{2,9}\+?\w*\])\s*"
_FAMILY = rf"(?:(?:van|von|de[nrl]?|d[aiu]|l[ae]) ){{0,2}}{NAME}(?: {NAME})?"
_INITIAL = rf"{CAPITAL}\."
_AUTHORS = re.compile(
    rf"\s*(?:[-•*]\s+|{_NUMBER})?(?:"
    rf"{_FAMILY},? {_INITIAL}"  # Smith, J.
    rf"|{_FAMILY} {CAPITAL}{{1,3}}[,.]? "  # Smith JK,
    rf"|(?:{_INITIAL}[ -]?){{1,3}} ?{_FAMILY}(?:[,.:]| and | et al| &)"  # J. Smith,
    rf"|{_FAMILY}, {NAME}(?: {NAME}| {CAPITAL})?(?:[.:;/]| \(|,? and {NAME}|, {NAME}|, et al)"
    r"|[\u3040-\ud7af]{2,4}[.,，、．]"
    r")"
)
# Under a heading, these open an entry too: an organisation and a year, a number, an address.
_OTHER_OPENING = re.compile(
    rf"\s*(?:[-•*]\s+)?(?:[^\r\n().]{{2,80}}\.? "
    rf"\(?{YEAR}[^\r\n().]{{0,20}}(?:\)?[.,:] |\) {CAPITAL})"
    rf"|{_NUMBER}|<?https?://|{NAME} (?:{_INITIAL} )?{NAME}[,.] |[\"“‘]|[—_-]{{3}})"
)
_DATED = re.compile(rf"{YEAR}|https?://|doi:", re.IGNORECASE)
_WRAPPED = 130  # a longer line is a whole paragraph
_MAX_ENTRY = 700
_MAX_PROSE = 3000  # after so much without an entry, the list is over


def find_bibliography(document: Document, matched: Iterable[Span]) -> list[Span]:
    """The entries under a heading or in notes, and lists of entries among the `matched` text."""
    text = document.text
    spans = []
    reached = 0
    for heading in _HEADING.finditer("\n" + text):
        if heading.start() >= reached and (
            entries := _entries(text, Span(heading.end() - 1, len(text)), expected=True)
        ):
            spans += [Span(heading.start(), heading.end() - 1), *entries]
            reached = entries[-1].end
    for region in document.regions:
        if region.role is Role.BIBLIOGRAPHY:
            spans += _unless_prose(text, region.span)
        elif region.role is Role.NOTE:
            spans += _entries(text, region.span, expected=True)
    for span in matched:
        start = text.rfind("\n", max(0, span.start - _MAX_ENTRY), span.start) + 1 or span.start
        entries = _entries(text, Span(start, min(len(text), span.end + _WRAPPED)), expected=False)
        if len(entries) >= 2 and 2 * sum(each.overlap(span) for each in entries) >= len(span):
            spans += entries
    return spans


def _unless_prose(text: str, span: Span) -> list[Span]:
    """Anyone can give a paragraph the style of a bibliography."""
    lines = _LINE.finditer(text, span.start, span.end)
    return [Span(*line.span()) for line in lines if len(line[0]) <= _WRAPPED or _is_entry(line[0])]


def _entries(text: str, within: Span, *, expected: bool) -> list[Span]:
    entries: list[Span] = []
    start = end = -1  # of the lines that may be an entry

    def close() -> None:
        if start >= 0 and _is_entry(text[start:end]):
            entries.append(Span(start, end))

    last_length = 0
    for line in _LINE.finditer(text, within.start, within.end):
        if line.start() - (entries[-1].end if entries else within.start) > _MAX_PROSE:
            break
        opens = _AUTHORS.match(line[0]) or (expected and _OTHER_OPENING.match(line[0]))
        runs_on = start >= 0 and last_length <= _WRAPPED and line.start() - end <= 2
        runs_on = runs_on and text[end : line.start()] != "\n\n" and bool(line[0].strip())
        dated = runs_on and bool(_DATED.search(text, start, end))
        finished = dated and text[start:end].rstrip().endswith((".", "。"))
        if runs_on and not (dated and opens) and not (finished and len(line[0]) > _WRAPPED):
            if finished and not _is_entry(text[start : line.end()]):
                close()
                start = -1
            end = line.end()
            start = start if end - start <= _MAX_ENTRY else -1
        else:
            close()
            start, end = line.span() if opens else (-1, -1)
        last_length = len(line[0])
    close()
    return entries


def _is_entry(text: str) -> bool:
    """Short, dated, and dense with names, numbers and punctuation, as prose is not."""
    if len(text) > _MAX_ENTRY or not _DATED.search(text):
        return False
    if re.search("[\u3040-\u9fff]", text):
        return len(text) <= 200 and len(re.findall(r"[.,:，．：\[(（《]", text)) >= max(
            3, len(text) / 15
        )
    words = text.split()
    marked = sum(not word[0].islower() or "/" in word for word in words)
    stopped = sum(word[-1] in ".,:;)]" or "/" in word for word in words)
    return marked + stopped >= 0.55 * len(words) and stopped >= 0.15 * len(words)
