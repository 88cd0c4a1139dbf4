"""The sentences that a store was built from, and a way to find those with a given phrase.

Sentences lie in compressed blocks. Each block has a Bloom filter of its words, pairs and triples.
The filters of a shelf of blocks are stored bit by bit across the blocks (Goodwin et al. 2017,
"BitFunnel"), so a phrase reads a few short rows, and then only the blocks that may hold it.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

from dejatext.errors import InputError
from dejatext.phrases.store import PhraseStore
from dejatext.phrases.words import fold, split_text

ARRAYS = {
    "example_text": "u1",
    "example_sizes": "<u4",  # the bytes of each block
    "example_filters": "u1",
    "example_shelves": "<u4",  # the number of blocks on each shelf
}

_BLOCK_WORDS = 900
_FILTER_BITS = 14  # 2**14 bits a block, of which about half get set
_PROBES = (10, 7, 3)  # for a word, a pair and a triple; a longer phrase has several of each
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_MOST_SHOWN = 400  # characters


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    """The sentence as it was written, with single spaces. Of a very long one, a part."""
    document: str


def hash_words(words: Sequence[str]) -> NDArray[np.uint64]:
    return np.fromiter((zlib.crc32(word.encode()) + 1 for word in words), np.uint64, len(words))


def _probes(hashes: NDArray[np.uint64]) -> Iterator[NDArray[np.uint64]]:
    """Bits of the filter, each array with one for every place at which a key begins."""
    keys = hashes * _MULTIPLIER
    for length, probes in enumerate(_PROBES, 1):
        if length > 1:
            keys = (keys[:-1] ^ hashes[length - 1 :]) * _MULTIPLIER
        keys ^= keys >> np.uint64(29)
        state = keys.copy()
        for _ in range(probes):
            state *= _MULTIPLIER
            yield state >> np.uint64(64 - _FILTER_BITS)


def make_shelf(
    sentences: Sequence[str],
    documents: Sequence[str],
    hashes: NDArray[np.uint64],
    bounds: NDArray[np.int64],
) -> dict[str, NDArray[Any]]:
    """The parts of `ARRAYS` for some sentences, whose words' hashes lie between `bounds`."""
    firsts = np.unique(bounds[:-1] // _BLOCK_WORDS, return_index=True)[1]
    cuts = [*firsts.tolist(), len(sentences)]
    compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
    blocks = []
    for first, end in pairwise(cuts):
        lines, last = [], None
        for at in range(first, end):
            if documents[at] != last:
                last = documents[at]
                lines.append(f"\t{last}")
            lines.append(sentences[at])
        blocks.append(compress("\n".join(lines).encode(errors="replace")))

    filters = np.empty((1 << _FILTER_BITS, -(-len(blocks) // 8)), np.uint8)
    for column in range(filters.shape[1]):
        edges = bounds[cuts[8 * column : 8 * column + 9]]
        starts = np.repeat(np.arange(len(edges) - 1) << _FILTER_BITS, np.diff(edges))
        bits = np.zeros((8, 1 << _FILTER_BITS), np.uint8)
        for probe in _probes(hashes[edges[0] : edges[-1]]):
            bits.reshape(-1)[probe.view(np.int64) + starts[: len(probe)]] = 1
        filters[:, column] = np.bitwise_or.reduce(bits << np.arange(8, dtype=np.uint8)[:, None])
    return {
        "example_text": np.frombuffer(b"".join(blocks), np.uint8),
        "example_sizes": np.array([len(block) for block in blocks], np.uint32),
        "example_filters": filters.reshape(-1),
        "example_shelves": np.array([len(blocks)], np.uint32),
    }


class Examples:
    """Finds sentences in a store, or none if it keeps none. It can be shared by threads."""

    def __init__(self, store: PhraseStore) -> None:
        self._store = store
        with store.reading():
            self._sizes, shelves = self._read("example_sizes"), self._read("example_shelves")
        self._ends = np.cumsum(self._sizes, dtype=np.int64)
        self._shelves: list[int] = shelves.tolist()

    def _read(self, name: str, start: int = 0, end: int | None = None) -> NDArray[Any]:
        return np.frombuffer(self._store.extra(name, start, end) or b"", ARRAYS[name])

    def __bool__(self) -> bool:
        return bool(self._shelves)

    def find(self, words: Sequence[str], most: int) -> list[Example]:
        """The first `most` different sentences that hold these folded words in a row."""
        found: dict[str, Example] = {}
        if self and words and most > 0:
            hashes = hash_words(words)
            with self._store.reading():
                for block in self._candidates(hashes):
                    for example in self._search(block, list(words)):
                        found.setdefault(example.text, example)
                        if len(found) == most:
                            return list(found.values())
        return list(found.values())

    def _candidates(self, hashes: NDArray[np.uint64]) -> Iterator[int]:
        rows = np.concatenate(list(_probes(hashes))).view(np.int64)
        first = start = 0
        for blocks in self._shelves:
            end = start + (-(-blocks // 8) << _FILTER_BITS)
            filters = self._read("example_filters", start, end).reshape(
                1 << _FILTER_BITS, -(-blocks // 8)
            )
            held = np.unpackbits(np.bitwise_and.reduce(filters[rows]), bitorder="little")
            yield from (np.flatnonzero(held[:blocks]) + first).tolist()
            first, start = first + blocks, end

    def _search(self, block: int, words: list[str]) -> Iterator[Example]:
        end = int(self._ends[block])
        packed = self._read("example_text", end - int(self._sizes[block]), end)
        try:
            text = zstandard.decompress(packed.data)
        except (zstandard.ZstdError, MemoryError) as error:
            raise InputError("The store's examples are damaged. Build it again.") from error
        lines, letters = text.decode(), _squeeze("".join(words))
        squeezed = _squeeze(fold(lines))
        if letters not in squeezed:
            return
        document = ""
        for line, plain in zip(lines.split("\n"), squeezed.split("\n"), strict=True):
            if line.startswith("\t"):
                document = line[1:]
            elif letters in plain and _holds(line, words):
                yield Example(_shorten(line, words), document)


def _squeeze(folded: str) -> str:
    return folded.replace(" ", "").replace("_", "")


def _holds(sentence: str, words: list[str]) -> bool:
    return f" {' '.join(words)} " in f" {' '.join(split_text(sentence))} "


def _shorten(sentence: str, words: list[str]) -> str:
    if len(sentence) > _MOST_SHOWN:
        for start in range(0, len(sentence), _MOST_SHOWN // 2):
            part = sentence[start : start + _MOST_SHOWN]
            more = start + _MOST_SHOWN < len(sentence)
            part = part.partition(" ")[2] or part if start else part
            part = part.rpartition(" ")[0] or part if more else part
            if _holds(part, words):
                return f"{'… ' * bool(start)}{part}{' …' * more}"
    return sentence
