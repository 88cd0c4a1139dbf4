"""A text as the meaning pass sees it: sentences, with their tokens, vectors and languages."""

import re
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.similarity.embedding import Embedding, add_vectors
from dejatext.text.document import Span
from dejatext.text.language import UNKNOWN, identify_language
from dejatext.text.sentences import split_sentences
from dejatext.text.structure.bibliography import find_reference_lists

# Lengths are in bytes of UTF-8, which vary less between scripts than characters do.
_SHORTEST = 40  # a shorter sentence joins its neighbour in the paragraph
_LONGEST = 700  # a longer one is cut
_CUTS = [re.compile(mark) for mark in (r"[;:；：]\s*|\n", r",\s|[，、]", r"\s")]
_NOT_PROSE = re.compile(r"[^\w\s,.'’“”\"，。、-]|[\d_\t]")
_PLAIN = f"{string.ascii_letters} ".encode()
_MAX_NOT_PROSE = 0.25  # of its characters; tables and formulas have more
# A table of contents has rows of lines whose page numbers stand well apart from their titles.
_AFTER_NUMBER = re.compile(r"\n(?:(?<=\d\n)|(?<=\d[ \r]\n))")
_PAGE_NUMBER = re.compile(r"(?:[. ·_]{3}|[\t…] ?)(\d{1,4})\s?$")
_MIN_ENTRIES, _EVEN_STEPS = 4, 0.7
# Or it has rows of short lines that begin like "CHAPTER IV."
_CHAPTERS = re.compile(r"\n(?:\s{0,20}(?:\w{1,12} )?[IVXL]{1,8}\..{0,80}\n){4,}")
_MIN_TOKENS = 5
_MIN_LINE = 20  # bytes on average; lists and tables have shorter lines
_LANGUAGE_CONTEXT = 200  # code points on either side, for a sentence that does not tell


@dataclass(frozen=True, slots=True)
class Sentences:
    """Parallel arrays, with a row for each sentence."""

    spans: NDArray[np.int64]
    tokens: NDArray[np.int32]
    bounds: NDArray[np.int64]
    """Sentence n has tokens[bounds[n] : bounds[n + 1]]."""
    usable: NDArray[np.bool_]
    """False for tables, formulas, and languages that the model does not cover."""
    languages: NDArray[np.str_]
    breaks: NDArray[np.bool_]
    """Whether a paragraph begins before each sentence, and after the last."""

    def __len__(self) -> int:
        return len(self.spans)

    def part(self, start: int, end: int) -> "Sentences":
        rows, bounds = slice(start, end), self.bounds[start : end + 1]
        tokens = self.tokens[bounds[0] : bounds[-1]]
        return Sentences(
            self.spans[rows],
            tokens,
            bounds - bounds[0],
            self.usable[rows],
            self.languages[rows],
            self.breaks[start : end + 1],
        )

    def within(self, span: Span) -> tuple[int, int]:
        """The range of the sentences that overlap a span."""
        start = self.spans[:, 1].searchsorted(span.start, "right")
        return int(start), int(self.spans[:, 0].searchsorted(span.end))

    def sums(self, embedding: Embedding) -> NDArray[np.float32]:
        """Their vectors, not yet of unit length; zero for those that are not usable."""
        sums = add_vectors(embedding.table, self.tokens, self.bounds)
        sums[~self.usable] = 0
        return sums


def read_sentences(text: str, embedding: Embedding) -> Sentences:
    spans = list(_even_out(text))
    spelled = [text[start:end] for start, end in spans]
    tokens, bounds = embedding.tokenise(spelled)
    languages = [
        identify_language(sentence)
        or identify_language(text[max(0, start - _LANGUAGE_CONTEXT) : end + _LANGUAGE_CONTEXT])
        for sentence, (start, end) in zip(spelled, spans, strict=True)
    ]
    usable = [
        (language == UNKNOWN or language in embedding.languages) and _is_prose(sentence)
        for sentence, language in zip(spelled, languages, strict=True)
    ]
    places = np.asfortranarray(np.array(spans, np.int64).reshape(-1, 2))
    listed, middles = np.zeros(len(spans), np.bool_), places.sum(axis=1) // 2
    for entry in find_reference_lists(text):  # Titles would pass for sentences.
        listed[middles.searchsorted(entry.start) : middles.searchsorted(entry.end)] = True
    for start, end in _contents(text):
        listed[places[:, 1].searchsorted(start, "right") : places[:, 0].searchsorted(end)] = True
    return Sentences(
        places,
        tokens,
        bounds,
        np.array(usable, np.bool_) & ~listed & (np.diff(bounds) >= _MIN_TOKENS),
        np.array(languages, "U3"),
        np.array([True, *(text.count("\n", a[1], b[0]) > 1 for a, b in pairwise(spans)), True]),
    )


def _size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "surrogatepass"))


def _is_prose(sentence: str) -> bool:
    if _size(sentence) < _MIN_LINE * sentence.count("\n"):
        return False
    if sentence.count("\t") + sentence.count("|") >= 3:
        return False
    most = _MAX_NOT_PROSE * len(sentence)
    others = sentence.encode("ascii", "replace").translate(None, _PLAIN)
    return len(others) <= most or len(_NOT_PROSE.findall(sentence)) <= most


def _contents(text: str) -> Iterator[tuple[int, int]]:
    """Tables of contents, whose numbers and dots would make any two of them look alike."""
    yield from (chapters.span() for chapters in _CHAPTERS.finditer(text))
    tables: list[list[tuple[int, int, int]]] = []
    for newline in _AFTER_NUMBER.finditer(text):
        end = newline.start()
        if page := _PAGE_NUMBER.search(text, max(0, end - 8), end):
            start = text.rfind("\n", 0, end) + 1
            if not tables or text[tables[-1][-1][1] : start].strip().count("\n"):
                tables.append([])
            tables[-1].append((start, end, int(page[1])))
    for entries in tables:
        # Steps that are nearly all equal are those of a manuscript's line numbers.
        steps = Counter(late[2] - early[2] for early, late in pairwise(entries))
        if len(entries) >= _MIN_ENTRIES and max(steps.values()) < _EVEN_STEPS * steps.total():
            yield entries[0][0], entries[-1][1]


def _even_out(text: str) -> Iterator[tuple[int, int]]:
    first = last = 0
    for start, end in split_sentences(text):
        short = min(_size(text[first:last]), 2 * _size(text[start:end])) < _SHORTEST
        if last > first and not (short and text.count("\n", last, start) < 2):
            yield from _cut(text, first, last)
            first = start
        first, last = start if last == 0 else first, end
    if last:
        yield from _cut(text, first, last)


def _cut(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    longest = _LONGEST * (end - start) // _size(text[start:end])
    while end - start > longest:
        marks = (cut.search(text, start + longest // 3, start + longest * 2 // 3) for cut in _CUTS)
        middle = next((mark.end() for mark in marks if mark), start + longest // 2)
        yield start, start + len(text[start:middle].rstrip())
        start = end - len(text[middle:end].lstrip()) if text[middle].isspace() else middle
    yield start, end
