"""Sentences, as sentencex finds them."""

import re
from collections.abc import Iterator

import sentencex

# Its time grows with the square of a paragraph's quotations, so it gets a few pages at a time.
_CHUNK = 20_000
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")
_STOP = re.compile(r"[.!?]\s+(?=[^\W\d_a-z])|[。！？]")
_UNFIT = re.compile("[\r\ud800-\udfff]")


def split_sentences(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    start = 0
    while start < len(text):
        end = _chunk_end(text, start)
        for paragraph_start, paragraph_end in _paragraphs(text, start, end):
            paragraph = _UNFIT.sub(" ", text[paragraph_start:paragraph_end])
            for sentence in sentencex.get_sentence_boundaries("en", paragraph):
                spelled = sentence["text"]
                first = paragraph_start + sentence["end_index"] - len(spelled.lstrip())
                if length := len(spelled.strip()):
                    yield first, first + length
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
