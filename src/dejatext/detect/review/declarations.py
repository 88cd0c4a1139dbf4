"""Declarations: what a writer states about the work itself, such as that it is their own."""

import re
from collections.abc import Iterable

from dejatext.text.document import Document, Span

_DECLARATION = re.compile(
    r"\b(?:I|we|the authors?) (?:hereby )?declares? [^.]{0,200}"
    r"(?:own work|no (?:competing|conflicts? of) interests?)[^.]{0,200}\.",
    re.IGNORECASE,
)


def find_declarations(document: Document, matched: Iterable[Span]) -> list[Span]:
    """The declarations in and around the `matched` text."""
    near = (span.widened(300) for span in matched)
    return [
        Span(*found.span())
        for span in near
        for found in _DECLARATION.finditer(document.text, span.start, span.end)
    ]
