"""Sentences, as sentencex finds them."""

import re
from collections.abc import Iterator

import sentencex

from dejatext.text.language import identify_language

# Its time grows with the square of a paragraph's brackets, so it gets a few pages at a time.
_CHUNK = 20_000
_SAMPLE = 1000  # code points that decide whose abbreviations a chunk has
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")
_STOP = re.compile(r"[.!?]\s+(?=[^\W\d_a-z])|[。！？]")
# It would keep a quotation whole, however many sentences that has, so it is shown no marks.
_QUOTES = "\"“”„«»‹›「」『』'‘’‚"
_UNFIT = re.compile(f"[\r\ud800-\udfff{_QUOTES}]")


def split_sentences(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    start = done = 0
    while start < len(text):
        end = _chunk_end(text, start)
        language = identify_language(text[start : min(end, start + _SAMPLE)]) or "en"
        for offset, paragraph_end in _paragraphs(text, start, end):
            paragraph = _UNFIT.sub(" ", text[offset:paragraph_end])
            for sentence in sentencex.get_sentence_boundaries(language, paragraph):
                spelled = sentence["text"]
                first = offset + sentence["end_index"] - len(spelled.lstrip())
                last = first + len(spelled.strip())
                if last > first:
                    while first > done and text[first - 1] in _QUOTES:
                        first -= 1
                    while last < paragraph_end and text[last] in _QUOTES:
                        last += 1
                    yield first, (done := last)
        start = end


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
