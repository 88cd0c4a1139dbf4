"""The first stage, by batch: texts or lines of counts become numbers in the scratch folder.

A batch numbers its words for itself, from 1, and 0 is no word. It leaves these arrays:

    words, weights     its words, and how often each was seen
    text               from texts: the words in order, with a 0 after each sentence
    phrases, counts    from counts: a row of words for each phrase, filled up with 0
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dejatext.errors import InputError
from dejatext.phrases.count_files import LineBatch
from dejatext.phrases.count_lines import MAX_COUNT, parse_lines
from dejatext.phrases.examples import hash_words, make_shelf
from dejatext.phrases.layout import MAX_LENGTH
from dejatext.phrases.words import split_text
from dejatext.readers.names import one_line
from dejatext.store.scratch import Scratch
from dejatext.tasks.runner import batches
from dejatext.text.document import Document
from dejatext.text.sentences import split_sentences

MAX_WORD = 200
"""Characters. A longer run of letters, such as encoded data, is no word and ends a phrase."""

_TASK_SIZE = 2_000_000  # characters

Text = tuple[str, str]
"""A document's name, and some whole sentences of it."""


@dataclass(frozen=True, slots=True)
class BatchNotes:
    """What a batch has to say for itself."""

    left_out: Counter[str] = field(default_factory=Counter)
    first_malformed: str = ""


def text_batches(documents: Iterable[Document]) -> Iterator[tuple[int, list[Text]]]:
    texts = chain.from_iterable(map(_parts, documents))
    return enumerate(batches(texts, lambda text: len(text[1]) + 50, _TASK_SIZE))


def _parts(document: Document) -> Iterator[Text]:
    name, text, done = one_line(document.name), document.text, 0
    if len(text) > _TASK_SIZE:
        for start, _ in split_sentences(text):
            if start - done > _TASK_SIZE // 2:
                yield name, text[done:start]
                done = start
    yield name, text[done:]


def take_texts(scratch: Scratch, examples: bool, batch: tuple[int, list[Text]]) -> BatchNotes:
    number, texts = batch
    # What stands between spaces is cut into words only once. The first piece ends a sentence.
    pieces: dict[str, int] = defaultdict(count(1).__next__, {" ": 0})
    sentences, names, order = [], [], list[int]()
    for name, text in texts:
        for start, end in split_sentences(text):
            if spaced := text[start:end].split():
                sentences.append(" ".join(spaced))
                names.append(name)
                order += map(pieces.__getitem__, spaced)
                order.append(0)

    cuts = list(map(split_text, pieces))
    cuts[0] = [""]
    words, numbers = _number(chain.from_iterable(cuts))
    sizes = np.fromiter(map(len, cuts), np.int64, len(cuts))
    places = np.array(order, np.int64)
    lengths = sizes[places]
    shifts = np.cumsum(sizes)[places] - np.cumsum(lengths)
    stream = numbers[np.repeat(shifts, lengths) + np.arange(lengths.sum())]

    if examples:
        bounds = np.concatenate([[0], np.flatnonzero(stream == 0) + 1])
        shelf = make_shelf(sentences, names, hash_words(["", *words])[stream], bounds)
        for name, array in shelf.items():
            scratch.save(f"{name}-{number}", array)
    scratch.save(f"text-{number}", stream)
    _save_words(scratch, number, words, np.bincount(stream, minlength=len(words) + 1))
    return BatchNotes()


def take_counts(scratch: Scratch, skip_malformed: bool, batch: tuple[int, LineBatch]) -> BatchNotes:
    number, lines = batch
    parsed = parse_lines(lines, MAX_LENGTH, MAX_WORD, skip_malformed)
    if max(parsed.counts.values(), default=0) > MAX_COUNT:
        raise InputError(f"{lines.file}: a phrase's counts add up to over {MAX_COUNT:.0e}.")
    words, numbers = _number(chain.from_iterable(parsed.counts))
    counts = np.fromiter(parsed.counts.values(), np.int64, len(parsed.counts))
    lengths = np.fromiter(map(len, parsed.counts), np.int64, len(counts))
    phrases = np.zeros((len(counts), MAX_LENGTH), np.uint32)
    phrases[np.arange(MAX_LENGTH) < lengths[:, None]] = numbers
    scratch.save(f"phrases-{number}", phrases)
    scratch.save(f"counts-{number}", counts)
    weights = np.bincount(numbers, np.repeat(counts, lengths), len(words) + 1)
    _save_words(scratch, number, words, weights)
    return BatchNotes(parsed.left_out, parsed.first_malformed)


def _number(words: Iterable[str]) -> tuple[list[str], NDArray[np.uint32]]:
    known: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    numbers = np.fromiter(map(known.__getitem__, words), np.uint32)
    return list(known)[1:], numbers


def _save_words(scratch: Scratch, number: int, words: Sequence[str], weights: NDArray[Any]) -> None:
    scratch.save(f"words-{number}", np.frombuffer(" ".join(words).encode(), np.uint8))
    scratch.save(f"weights-{number}", weights[1:].astype(np.float64))


def load_words(scratch: Scratch, number: int) -> list[str]:
    spelled = scratch.load(f"words-{number}").tobytes().decode()
    return spelled.split(" ") if spelled else []
