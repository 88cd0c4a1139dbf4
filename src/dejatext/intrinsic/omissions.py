"""What is no sample of the writer's style: quotations, references, headings and tables."""

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.intrinsic.findings import LeftOut, Omission
from dejatext.text.document import Document, Role, Span
from dejatext.text.structure.bibliography import find_bibliography
from dejatext.text.structure.citations import YEAR, find_citations
from dejatext.text.structure.quotations import find_quotations, find_set_off_blocks

KEPT, QUOTATION, REFERENCE, NOT_PROSE = range(4)
_WHY = {
    QUOTATION: Omission.QUOTATION,
    REFERENCE: Omission.REFERENCE,
    NOT_PROSE: Omission.NOT_PROSE,
}
_ROLES = {Role.BLOCK_QUOTE: QUOTATION, Role.NOTE: REFERENCE, Role.HEADING: NOT_PROSE}
_MIN_QUOTED = 4  # fewer words between marks are a title or a term
_LONGEST_QUOTATION = 15_000  # code points; a long one is just what would stand out
_MATHS = re.compile(r"\$(?=[^$\s])[^$]{0,300}?[\\^_][^$]{0,300}?\$")
_THANKS = re.compile(
    r"^[ \t#*\d.]{0,9}(?i:acknowledge?ments?)(?:[.:*]|[ \t\r]*$)"
    r"\s{0,9}.{0,1200}?(?=\n[ \t\r]*\n|\Z)",
    re.MULTILINE | re.DOTALL,
)
# Entries of any form, as long as each line has a year.
_DATED_LIST = re.compile(
    rf"^(?i:references|bibliography)"
    rf"(?:[ \t\r]*+\n\s*+(?=[^\n]{{0,600}}?{YEAR})[^\n]{{1,700}}+$){{3,}}",
    re.MULTILINE,
)


def mark_omissions(document: Document) -> NDArray[np.uint8]:
    """For each code point, `KEPT` or why the writer's own marks set it apart."""
    text = document.text
    whole = Span(0, len(text))
    quotations = [
        span
        for span in find_quotations(text, whole, _LONGEST_QUOTATION)
        if len(span.of(text).split(maxsplit=_MIN_QUOTED)) >= _MIN_QUOTED
    ]
    if not document.regions:
        quotations += find_set_off_blocks(text, whole)
    marks = np.zeros(len(text), np.uint8)
    for span in quotations:
        marks[span.start : span.end] = QUOTATION
    for found in _MATHS.finditer(text):
        marks[found.start() : found.end()] = NOT_PROSE
    for found in (*_THANKS.finditer(text), *_DATED_LIST.finditer(text)):
        marks[found.start() : found.end()] = REFERENCE
    for region in document.regions:
        if region.role in _ROLES:
            marks[region.span.start : region.span.end] = _ROLES[region.role]
    for span in find_citations(text, whole) + find_bibliography(document, ()):
        marks[span.start : span.end] = REFERENCE
    return marks


def list_omissions(text: str, marks: NDArray[np.uint8]) -> tuple[LeftOut, ...]:
    """Those of one kind with only white space between them are joined."""
    listed: list[LeftOut] = []
    edges = np.flatnonzero(np.diff(marks, prepend=KEPT, append=KEPT)).tolist()
    for start, end in pairwise(edges):
        if why := _WHY.get(int(marks[start])):
            follows = (
                listed and listed[-1].why is why and text[listed[-1].span.end : start].isspace()
            )
            listed.append(LeftOut(Span(listed.pop().span.start if follows else start, end), why))
    return tuple(listed)
