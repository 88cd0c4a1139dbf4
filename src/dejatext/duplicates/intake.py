"""The first stage, by batch of documents: n-grams go to disk, and a few numbers come back."""

import re
import unicodedata
import zlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from dejatext.duplicates.found import Problem
from dejatext.duplicates.ranking import find_repeats
from dejatext.errors import InputError
from dejatext.fingerprint.framework import Algorithm, Batch
from dejatext.fingerprint.shingles import avalanche, shingle_sets
from dejatext.store.scratch import Scratch
from dejatext.tasks.kernel import kernel
from dejatext.tasks.runner import batches
from dejatext.text.document import Document, Status

SUMMARY = np.dtype(
    [
        ("digest", np.uint64, 2),  # of its n-grams or, if it has none, of its text
        ("start", np.int64),  # of its n-grams in the scratch folder
        ("size", np.int32),  # their number
        ("length", np.int32),  # in characters
        ("checksum", np.uint32),  # of its text, to break ties the same way in any order
    ]
)

_TASK_SIZE = 1_000_000  # characters
_PAGE = 512  # n-grams: no two tasks write to one page of a file
_ROW = re.compile(r":\d+\Z")


@dataclass(frozen=True, slots=True)
class TextBatch:
    number: int
    start: int
    texts: list[str]


@dataclass
class Register:
    """What is remembered of the documents that have streamed by."""

    names: bytearray = field(default_factory=bytearray)
    name_bounds: "array[int]" = field(default_factory=lambda: array("q", [0]))
    origins: "array[int]" = field(default_factory=lambda: array("q"))
    problems: dict[int, Problem] = field(default_factory=dict)
    """What could not be read of two documents may set them apart, so these are not compared."""
    blank: "array[int]" = field(default_factory=lambda: array("q"))
    """An empty text says nothing of its row, so these are not compared either."""
    wordless: int = 0
    """How many others have no letter or digit."""
    inputs: int = 0

    def __len__(self) -> int:
        return len(self.origins)

    def enter_all(self, inputs: Iterable[Document], against: Iterable[Document]) -> Iterator[str]:
        """Note each document, and yield its text."""
        yield from self.enter(inputs)
        self.inputs = len(self)
        yield from self.enter(against)

    def enter(self, documents: Iterable[Document]) -> Iterator[str]:
        for document in documents:
            position = len(self.origins)
            self.names += document.name.encode()
            self.name_bounds.append(len(self.names))
            self.origins.append(hash(document.origin) if document.origin else position)
            if document.status is not Status.READ and not _is_wordless(document):
                self.problems[position] = Problem(document.status, document.reason)
            elif document.status is Status.EMPTY:
                if document.text.strip():
                    self.wordless += 1
                else:
                    self.blank.append(position)
            yield document.text

    @cached_property
    def classes(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.bool_]]:
        """Once all are entered: which are repeated, which protected, and which to be compared."""
        # A run that could read none of its inputs, or none of `against`, would look clean.
        for first, end in (0, self.inputs), (self.inputs, len(self)):
            unread = [each for position, each in self.problems.items() if first <= position < end]
            if unread and len(unread) + sum(first <= at < end for at in self.blank) == end - first:
                raise InputError(f"Nothing to compare: {unread[0].reason}")
        repeated, protected = find_repeats(np.asarray(self.origins), self.inputs)
        compared = ~repeated
        compared[list(self.problems)] = False
        compared[self.blank] = False
        return repeated, protected, compared


def _is_wordless(document: Document) -> bool:
    """Whether all of it is known, and has no words. An empty folder or slide show is not."""
    plain = document.encoding or not document.origin or _ROW.search(document.origin)
    return document.status is Status.EMPTY and bool(plain or document.text.strip())


def in_batches(texts: Iterable[str]) -> Iterator[TextBatch]:
    """Each batch gets room for an n-gram a character. What it leaves unwritten takes no disk."""
    start = 0
    for number, batch in enumerate(batches(texts, lambda text: len(text) + 50, _TASK_SIZE)):
        yield TextBatch(number, start, batch)
        start += (sum(map(len, batch)) // _PAGE + 1) * _PAGE


def summarise(
    scratch: Scratch, ngram: int, algorithm: Algorithm | None, batch: TextBatch
) -> NDArray[np.void]:
    texts = batch.texts
    values, bounds = shingle_sets(texts, ngram)
    scratch.write("shingles", batch.start, values)
    if algorithm:
        keys = algorithm.fingerprint(Batch.of(texts))
        scratch.save(f"keys-{batch.number}", np.stack([keys.values, keys.rows.view(np.uint64)]))
    summary = np.empty(len(texts), SUMMARY)
    summary["digest"] = _digests(values, bounds)
    summary["start"], summary["size"] = batch.start + bounds[:-1], np.diff(bounds)
    summary["length"] = list(map(len, texts))
    summary["checksum"] = [zlib.crc32(text.encode(errors="surrogatepass")) for text in texts]
    short = np.flatnonzero(summary["size"] == 0)
    digests = b"".join(_digest_short(texts[row]) for row in short.tolist())
    summary["digest"][short] = np.frombuffer(digests, np.uint64).reshape(-1, 2)
    return summary


def _digest_short(text: str) -> bytes:
    """Here case and punctuation count, as in "C#" and "C++". Only spacing does not."""
    plain = unicodedata.normalize("NFC", " ".join(text.split()))
    return blake2b(plain.encode(errors="surrogatepass"), digest_size=16).digest()


@kernel
def _digests(values: NDArray[np.uint64], bounds: NDArray[np.int64]) -> NDArray[np.uint64]:
    digests = np.empty((len(bounds) - 1, 2), np.uint64)
    for text in range(len(digests)):
        one = other = np.uint64(0)
        for value in values[bounds[text] : bounds[text + 1]]:
            one += value
            other += avalanche(value)
        digests[text, 0], digests[text, 1] = one, other
    return digests
