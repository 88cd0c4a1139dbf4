"""Which words of a document may go into a query."""

import re
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.words.template import find_template
from dejatext.index.origin import Origin
from dejatext.text.document import Document, Span
from dejatext.text.personal import PERSONAL_FIELD, find_clues
from dejatext.text.structure.bibliography import find_bibliography
from dejatext.text.tokens import PARAGRAPH, WHOLE, Words, count_words, tokenise

_LINE = re.compile(r"[^\r\n]+")
_ADDRESS_OR_NUMBER = re.compile(r"(?<![!-~])[!-~]*?(?:[@\d]|://|www\.)[!-~]*")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|\d")
_HEADER_LINES = 15
_HEADER_WORDS = 60
_SHORT_LINE = 7  # words
_SHORT_PARAGRAPH = 5  # words: a heading, a running head or a signature


def find_prose(
    document: Document, words: Words, templates: Sequence[tuple[Origin, Words]]
) -> NDArray[np.bool_]:
    """For each word, whether it lies outside the header, the templates and the bibliography."""
    prose = np.ones(len(words), np.bool_)
    for _, passage in find_template(words, templates, document.text):
        prose[passage.start : passage.end] = False
    whole = Span(0, len(document.text))
    for span in (_header(document.text), *find_bibliography(document, [whole])):
        prose[_within(words, span)] = False
    return prose


def find_personal(document: Document, words: Words) -> NDArray[np.bool_]:
    """For each word, whether it may tell who wrote the document.

    A word of the header or the file's name is withheld wherever it stands, since names recur.
    """
    text = document.text
    labels = [*document.name.split("/")[-3:], document.submission, _header(text).of(text)]
    labels += [str(v) for key, v in document.metadata.items() if v and PERSONAL_FIELD.search(key)]
    labels += [clue.span.of(text) for clue in find_clues(text)]
    label = " ".join(labels)
    known = tokenise(f"{label} {_HUMP.sub(' ', label).replace('-', ' ')}")
    personal = np.isin(words["hash"], known["hash"])
    for found in _ADDRESS_OR_NUMBER.finditer(text):
        personal[_within(words, Span(*found.span()))] = True
    paragraph = np.cumsum(words["opens"] >= PARAGRAPH)
    personal |= np.bincount(paragraph, words["size"])[paragraph] <= _SHORT_PARAGRAPH * WHOLE
    return personal


def _header(text: str) -> Span:
    """The lines before the first of running prose."""
    end = total = 0
    lines = (line for line in _LINE.finditer(text) if line[0].strip())
    for _, line in zip(range(_HEADER_LINES), lines, strict=False):
        length, parts = count_words(tokenise(line[0])), line[0].split()
        marked = sum(part[0].isupper() or part[0].isdigit() or "@" in part for part in parts)
        total += length
        if total > _HEADER_WORDS or (length > _SHORT_LINE and 2 * marked <= len(parts)):
            break
        end = line.end()
    return Span(0, end)


def _within(words: Words, span: Span) -> slice:
    return slice(bisect_left(words["start"], span.start), bisect_left(words["start"], span.end))
