"""Citations in running text: author and year, author and page, numbers, and note marks."""

import re

from dejatext.text.document import Span

YEAR = (
    r"(?:(?<!\d)(?:1[5-9]|20)\d\d[a-z]?(?!\d)|n\. ?d\.|o\. ?J\.|s\. ?[df]\.|in press|forthcoming)"
)
CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ŽΑ-ΩЀ-Я]"
NAME = rf"(?:[OD]['’])?{CAPITAL}[^\W\d_]{{0,30}}[^\W\d_A-Z](?:[-'’][^\W\d_]+){{0,3}}"

_AUTHOR = rf"(?:{NAME}|[A-Z]{{2,}}|[\u0590-\u0fff\u3040-\ud7af]{{2,}})"
_PAGES = r"(?:(?:pp?|S|с|стр|pág|págs)\.\s?)?\d{1,4}(?:\s?[-–]\s?\d{1,4}|\s?ff?\.)?"
_OTHERS = r"(?:\s+(?:et al\.?|u\. ?a\.|и др\.)|等)?"
_CITATION = re.compile(
    "|".join(
        (
            # (see Smith and Lee, 2019, p. 4; Rao 2020)
            rf"[(（\[](?:[^()（）\[\]]{{0,120}}?[\s;；&])?(?P<author>{_AUTHOR}){_OTHERS}[,，]?\s*"
            rf"{YEAR}(?:[,:;，：；/][^()（）\[\]]{{0,200}})?[)）\]]",
            # Smith (2019), Smith (2019, p. 4)
            rf"[(（](?P<year>{YEAR})(?:[,:，：]\s?{_PAGES})?[)）]",
            # (Smith 45), (p. 45), (ibid.)
            rf"\((?P<cited>{NAME})(?: (?:and|&) {NAME})?{_OTHERS},? {_PAGES}\)",
            r"\((?:pp?|S|с)\. ?\d[\d\s,–-]{0,12}\)",
            r"\((?i:(?:vgl\. )?(?:ibid|ebd|op\. ?cit|там же|ibíd))[^()]{0,20}\)",
            # [3], [1, 4-6], [12, p. 7], [^2], [Knu84]
            rf"[\[［【]\^?[1-9]\d{{0,2}}(?:\s?[,;，–-]\s?{_PAGES}){{0,12}}[\]］】]",
            r"\[[A-Z][A-Za-z+]{1,4}\d\d[a-z]?\]",
            # A note's number, raised or fallen onto the line.
            r"(?<=[^\W\d]{3})[¹²³⁰⁴-⁹]+|(?<=[.,;:!?”\"’»)。])[¹²³⁰⁴-⁹]+",
            r"(?:(?<=[a-z]{3}\.)|(?<=[.!?][”\"»]))\d{1,3}(?=\s+[A-Z]|\s*$)",
        )
    )
)
# Trying the whole pattern at every letter would take five times as long.
_START = re.compile(r"[(（\[［【¹²³⁰⁴-⁹\d]")
_BEFORE_YEAR = re.compile(rf"(?P<author>{_AUTHOR})(?:['’]s)?{_OTHERS}\s?$")
# They stand where an author would, in brackets that cite nothing.
_NOT_AUTHORS = re.compile(
    r"(?i:jan(uary)?|feb(ruary)?|march|april|may|june|july|aug(ust)?|sept(ember)?|oct(ober)?"
    r"|nov(ember)?|dec(ember)?|spring|summer|autumn|fall|winter|in|since|from|until|born|died|year"
    r"|about|circa|fig(ure)?|table|tab|chapter|section|part|appendix|question|step|page|equation"
    r"|article|act|level|group|stage|grade|age|room|week|day|abbildung|tabelle|kapitel)"
)


def find_citations(text: str, within: Span) -> list[Span]:
    """The citations in a part of a text, in order. That of "Smith (2019)" starts at the name."""
    citations = []
    at = within.start
    while opening := _START.search(text, at, within.end):
        found = _CITATION.match(text, opening.start(), within.end)
        at = (found or opening).end()
        if not found:
            continue
        start, author = found.start(), found["author"] or found["cited"] or ""
        if found["year"]:
            named = _BEFORE_YEAR.search(text, max(0, start - 40), start)
            if not named:
                continue
            start, author = named.start(), named["author"]
        if not _NOT_AUTHORS.fullmatch(author):
            citations.append(Span(start, found.end()))
    return citations
