"""Sentences, as sentencex finds them."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from dejatext.tasks.failures import Failure, attempt
from dejatext.text.language import identify_language

# Its time grows with the square of a paragraph's brackets, so it gets a few pages at a time.
_CHUNK = 20_000
_SAMPLE = 1000  # code points that decide whose abbreviations a chunk has
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")
_STOP = re.compile(r"[.!?]\s+(?=[^\W\d_a-z])|[。！？]")
# It would keep a quotation whole, however many sentences that has, so it is shown no marks.
_QUOTES = "\"“”„«»‹›「」『』'‘’‚"
# It takes every space for one byte long, and panics at a wider one.
_WIDE_SPACES = "\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_UNFIT = re.compile(f"[\r\ud800-\udfff{_QUOTES}{_WIDE_SPACES}]")


def split_sentences(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    start = done = 0
    while start < len(text):
        end = _chunk_end(text, start)
        language = identify_language(text[start : min(end, start + _SAMPLE)]) or "en"
        for offset, paragraph_end in _paragraphs(text, start, end):
            paragraph = _UNFIT.sub(" ", text[offset:paragraph_end])
            for spelled, reached in _split_paragraph(paragraph, language):
                first = offset + reached - len(spelled.lstrip())
                last = first + len(spelled.strip())
                if last > first:
                    while first > done and text[first - 1] in _QUOTES:
                        first -= 1
                    while last < paragraph_end and text[last] in _QUOTES:
                        last += 1
                    yield first, (done := last)
        start = end


def _split_paragraph(paragraph: str, language: str) -> list[tuple[str, int]]:
    """Each sentence and its end. Should sentencex fail, every stop before a capital ends one."""
    found = attempt(sentencex.get_sentence_boundaries, language, paragraph)
    if isinstance(found, Failure):
        ends = [0, *(stop.end() for stop in _STOP.finditer(paragraph)), len(paragraph)]
        return [(paragraph[start:end], end) for start, end in pairwise(ends)]
    return [(sentence["text"], sentence["end_index"]) for sentence in found]


def _chunk_end(text: str, start: int) -> int:
    if len(text) - start <= _CHUNK:
        return len(text)
    for boundary in _PARAGRAPH_BREAK, _STOP:
        if found := boundary.search(text, start + _CHUNK // 2, start + _CHUNK):
            return found.end()
    return start + _CHUNK


def _paragraphs(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for gap in _PARAGRAPH_BREAK.finditer(text, start, end):
        yield start, gap.start()
        start = gap.end()
    yield start, end
