"""The books, laid out and rid of shared text, on disk and readable a run of sentences at a time."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dejatext.errors import InputError
from dejatext.evaluate.generator.layout import (
    BREAK,
    cut_sentences,
    lay_out,
    sentence_lengths,
    space_after,
)
from dejatext.evaluate.generator.repeats import RESERVED, Repeats, sentence_keys, widen
from dejatext.report.pan import bare_name
from dejatext.similarity.tfidf import Terms
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document
from dejatext.text.language import UNKNOWN, identify_language, name_language
from dejatext.text.tokens import count_words, tokenise

SHORTEST_BOOK = 100

_BYTES, _CHARACTERS, _WORDS = range(3)
_TOPIC_TERMS = 200


@dataclass(frozen=True, slots=True)
class Book:
    """An input text, whatever its genre."""

    name: str
    digest: str
    language: str
    words: int
    sentences: int
    terms: Terms
    path: Path

    def index(self) -> NDArray[np.int64]:
        """The bytes, characters and words before each sentence and before the end."""
        return np.fromfile(self.path.with_suffix(".index"), np.int64).reshape(3, -1)


@dataclass(frozen=True, slots=True)
class BookExcerpt:
    """The sentences [first, end) of a book."""

    book: Book
    first: int
    end: int

    def read(self) -> list[str]:
        places = self.book.index()[_BYTES]
        with self.book.path.open("rb") as file:
            file.seek(places[self.first])
            return file.read(places[self.end] - places[self.first]).decode().split("\0")[:-1]

    def places(self) -> NDArray[np.int64]:
        """The words before each of its sentences and before its end."""
        words = self.book.index()[_WORDS, self.first : self.end + 1]
        return np.asarray(words - words[0])

    def offset_in(self, whole: "BookExcerpt") -> int:
        characters = self.book.index()[_CHARACTERS]
        return int(characters[self.first] - characters[whole.first])

    def part(self, first: int, end: int) -> "BookExcerpt":
        return BookExcerpt(self.book, self.first + first, self.first + end)


class BookCollection:
    """Takes in the texts. `left_out` says of each one that is not used why."""

    def __init__(self, folder: Path, runner: Runner, progress: Progress) -> None:
        self.left_out: list[str] = []
        self._folder, self._runner, self._progress = folder, runner, progress
        self._repeats = Repeats(folder)
        self._books: list[Book] = []

    def take(self, documents: Iterable[Document]) -> None:
        self._progress.start("Reading texts")
        for outcome in self._runner.map(partial(_prepare, self._folder), enumerate(documents)):
            if isinstance(outcome, str):
                self.left_out.append(outcome)
            else:
                self._repeats.add(len(self._books), outcome[1])
                self._books.append(outcome[0])
            self._progress.advance()
        self._require_two(self._books)

    def main_language(self) -> str:
        words = Counter[str]()
        for book in self._books:
            words[book.language] += book.words
        return max(sorted(words), key=lambda each: (each != UNKNOWN, words[each]))

    def reserve(self, text: str) -> None:
        """No book is to keep any of this text."""
        self._repeats.add(RESERVED, sentence_keys(tokenise(text), np.zeros(1, np.int64)))

    def distinct_books(self, language: str) -> list[Book]:
        """The books in a language, with no text left that two share, in an order of their own."""
        books = self._books
        self._progress.start("Removing text that they share", len(books))
        usable = [book.language in (language, UNKNOWN) for book in books]
        order = sorted(
            range(len(books)),
            key=lambda n: (not usable[n], -books[n].words, books[n].digest, books[n].name),
        )
        starts = np.cumsum([0, *(book.sentences for book in books)])
        repeated = np.memmap(self._folder / "repeated", np.bool_, "w+", shape=int(starts[-1]))
        for keys in self._repeats.later_copies(np.argsort(order)):
            repeated[starts[keys["book"]] + keys["sentence"]] = True
        kept = []
        for number in order:
            book = books[number]
            if not usable[number]:
                own = name_language(book.language)
                self.left_out.append(f"{book.name} is in {own}, not {name_language(language)}.")
            elif pruned := _prune(book, np.array(repeated[starts[number] : starts[number + 1]])):
                kept.append(pruned)
            else:
                self.left_out.append(f"{book.name} mostly repeats other text.")
            self._progress.advance()
        self._require_two(kept)
        return kept

    def _require_two(self, books: Sequence[Book]) -> None:
        if len(books) < 2:
            why = f" {len(self.left_out):,} left out: {min(self.left_out)}" if self.left_out else ""
            raise InputError(
                f"A corpus needs at least 2 different texts of {SHORTEST_BOOK} words in one "
                f"language, and got {len(books)}.{why}"
            )


def _prepare(folder: Path, item: tuple[int, Document]) -> tuple[Book, NDArray[np.void]] | str:
    number, document = item
    name = bare_name(document.name)
    if not document.status.has_text:
        return document.reason.replace(document.name, name, 1)
    text = lay_out(document.text)
    words = tokenise(text)
    if (size := count_words(words)) < SHORTEST_BOOK:
        return f"{name} has under {SHORTEST_BOOK} words."
    sentences, firsts = cut_sentences(text, words)
    path = folder / f"{number}.text"
    _store(path, sentences, sentence_lengths(words, firsts))
    # Short words are the same in every book.
    telling = (words["end"] - words["start"] > 4) | (words["stem"] != words["hash"])
    stems, counts = np.unique(words["stem"][telling], return_counts=True)
    terms = stems[np.argsort(-counts, kind="stable")[:_TOPIC_TERMS]]
    language = identify_language("".join(sentences[:: 1 + len(sentences) // 200]))
    digest = hashlib.sha256(text.encode()).hexdigest()
    book = Book(name, digest, language, size, len(sentences), terms, path)
    return book, sentence_keys(words, firsts)


def _store(path: Path, sentences: Sequence[str], lengths: NDArray[np.int64]) -> None:
    encoded = [f"{sentence}\0".encode() for sentence in sentences]
    path.write_bytes(b"".join(encoded))
    sizes = np.array([list(map(len, encoded)), list(map(len, sentences)), lengths], np.int64)
    np.pad(sizes.cumsum(axis=1), ((0, 0), (1, 0))).tofile(path.with_suffix(".index"))


def _prune(book: Book, repeated: NDArray[np.bool_]) -> Book | None:
    """What is left of a copy may be an edited copy too, so a book that is half gone goes whole."""
    if not repeated.any():
        return book
    whole = BookExcerpt(book, 0, book.sentences)
    lengths = np.diff(whole.places())
    kept = ~widen(repeated, lengths)
    if (words := int(lengths[kept].sum())) < max(SHORTEST_BOOK, book.words / 2):
        return None
    sentences: list[str] = []
    for sentence, keep in zip(whole.read(), kept.tolist(), strict=True):
        if keep:
            sentences.append(sentence)
        elif sentences and space_after(sentence) == BREAK:
            sentences[-1] = sentences[-1].rstrip() + BREAK
    _store(book.path, sentences, lengths[kept])
    return replace(book, words=words, sentences=len(sentences))
