"""A text as the meaning pass sees it: sentences, with their languages, tokens and vectors."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.similarity.embedding import Embedding, add_vectors
from dejatext.similarity.splitting import split_words
from dejatext.store.packed import PackedText
from dejatext.tasks.failures import Failure, attempt
from dejatext.text.document import Span
from dejatext.text.language import UNKNOWN, identify_language
from dejatext.text.structure.bibliography import find_reference_lists
from dejatext.text.tokens import Words

FAILED = "qaa"
"""Stands for the language of a text that caused an error. ISO 639 keeps it for private use."""

_FEW = 3  # sentences in a language of their own are more likely names, or a mistake in telling it
# A table of contents has rows of lines whose page numbers stand well apart from their titles.
_AFTER_NUMBER = re.compile(r"\n(?:(?<=\d\n)|(?<=\d[ \r]\n))")
_PAGE_NUMBER = re.compile(r"(?:[. ·_]{3}|[\t…] ?)(\d{1,4})\s?$")
_MIN_ENTRIES, _EVEN_STEPS = 4, 0.7
# Or it has rows of short lines that begin like "CHAPTER IV."
_CHAPTERS = re.compile(r"\n(?:\s{0,20}(?:\w{1,12} )?[IVXL]{1,8}\..{0,80}\n){4,}")
# A sentence that does not tell has the language of those near it, or else of its block of text.
_NEAR, _BLOCK, _MARGIN = 2, 350, 100


@dataclass(frozen=True, slots=True)
class Sentences:
    """Parallel arrays, with a row for each sentence of a text."""

    text: str | PackedText
    spans: NDArray[np.int64]
    usable: NDArray[np.bool_]
    """False for tables, formulas, and languages that the model does not cover."""
    languages: NDArray[np.uint16]
    """As `language_number` gives them. 0 is unknown."""
    breaks: NDArray[np.bool_]
    """Whether a paragraph begins before each sentence, and after the last."""

    def __len__(self) -> int:
        return len(self.spans)

    def within(self, span: Span) -> tuple[int, int]:
        """The range of the sentences that overlap a span."""
        start = self.spans[:, 1].searchsorted(span.start, "right")
        return int(start), int(self.spans[:, 0].searchsorted(span.end))

    def embed(self, start: int, end: int, embedding: Embedding) -> "Embedded":
        rows = slice(start, end)
        tokens, bounds = embedding.tokenise_spans(*excerpt(self.text, self.spans[rows]))
        sums = add_vectors(embedding.table, tokens, bounds)
        sums[~self.usable[rows]] = 0
        own = self.spans[rows], self.usable[rows], self.languages[rows]
        return Embedded(self.text, *own, self.breaks[start : end + 1], tokens, bounds, sums)


@dataclass(frozen=True, slots=True)
class Embedded(Sentences):
    tokens: NDArray[np.int32]
    bounds: NDArray[np.int64]
    """Sentence n has tokens[bounds[n] : bounds[n + 1]]."""
    sums: NDArray[np.float32]
    """Their vectors, not yet of unit length; zero for those that are not usable."""


def excerpt(text: str | PackedText, spans: NDArray[np.int64]) -> tuple[str, NDArray[np.int64]]:
    """The part of a text that holds the spans, and where they are in that."""
    offset = int(spans[:, 0].min(initial=len(text)))
    return text[offset : int(spans[:, 1].max(initial=0))], spans - offset


def language_number(code: str) -> int:
    """Three letters at five bits each."""
    return sum((ord(letter) & 31) << shift for letter, shift in zip(code, (10, 5, 0), strict=False))


def language_code(number: int) -> str:
    return "".join(chr(96 + each) for shift in (10, 5, 0) if (each := number >> shift & 31))


def read_sentences(text: str, words: Words, covered: Container[str]) -> tuple[Sentences, list[str]]:
    """Also returns the text's languages that matter and are not `covered` by the model.

    A text that causes an error has no sentences and the language `FAILED`, and can still be
    compared by its words.
    """
    sentences = attempt(_read_sentences, text, words, covered)
    if isinstance(sentences, Failure):
        return _read_sentences("", words[:0], covered), [FAILED]
    numbers, counts = np.unique(sentences.languages, return_counts=True)
    enough = max(min(_FEW, len(sentences) / 2), len(sentences) / 20)
    codes = map(language_code, numbers[(numbers > 0) & (counts >= enough)].tolist())
    return sentences, [code for code in codes if code not in covered]


def _read_sentences(text: str, words: Words, covered: Container[str]) -> Sentences:
    splits = split_words(text, words)
    spans, codes = np.array([splits["start"], splits["end"]]).T, _tell_languages(text, splits)
    numbers = {code: language_number(code) for code in set(codes)}
    languages = np.array([numbers[code] for code in codes], np.uint16)
    uncovered = [
        n for code, n in numbers.items() if code not in (UNKNOWN, "en") and code not in covered
    ]
    usable = splits["prose"] & ~np.isin(languages, uncovered)
    return Sentences(text, spans, usable, languages, np.append(splits["opens_paragraph"], True))


def _tell_languages(text: str, splits: NDArray[np.void]) -> list[str]:
    """The detector is slow, so a sentence's neighbours speak for it where they agree."""
    plain = np.pad(splits["english"], 1)
    english = plain[1:-1] | (plain[:-2] & plain[2:])
    english |= splits["english_words"] & (plain[:-2] | plain[2:])
    codes = [*np.where(english, "en", UNKNOWN).tolist(), UNKNOWN]  # The last is beyond both ends.
    asked = np.flatnonzero(~english).tolist()
    starts, ends = splits["start"].tolist(), splits["end"].tolist()
    for at in asked[::2] + asked[1::2]:
        between = codes[at - 1] if codes[at - 1] == codes[at + 1] else UNKNOWN
        codes[at] = between or identify_language(text[starts[at] : ends[at]])

    @cache
    def around(place: int) -> str:
        return identify_language(text[max(0, place - _MARGIN) : place + _BLOCK + _MARGIN])

    told = codes.copy()
    for at in (at for at in asked if not told[at]):
        near = list(filter(None, told[max(0, at - _NEAR) : at + _NEAR + 1]))
        if len(set(near)) == 1 and (len(near) > 1 or near[0] == "en"):
            codes[at] = near[0]
        else:
            codes[at] = around((starts[at] + ends[at]) // 2 // _BLOCK * _BLOCK)
    return codes[:-1]


def without_lists(sentences: Sentences) -> Sentences:
    """Tables of contents and reference lists are not usable: titles would pass for sentences."""
    text, spans, usable = sentences.text[:], sentences.spans, sentences.usable.copy()
    middles = spans.sum(axis=1) // 2
    for entry in find_reference_lists(text):
        usable[middles.searchsorted(entry.start) : middles.searchsorted(entry.end)] = False
    for start, end in _contents(text):
        usable[spans[:, 1].searchsorted(start, "right") : spans[:, 0].searchsorted(end)] = False
    return replace(sentences, usable=usable)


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
