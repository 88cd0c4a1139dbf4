"""The vectors of a library: where each sentence is, and the signs of each window's components.

Signs take an eighth of the room of vectors, and need no training, so segments merge without the
model. They only draw up a shortlist; the true vectors are then made again from the stored text.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dejatext.similarity.embedding import Embedding
from dejatext.similarity.token_table import DIMENSIONS, SCALE
from dejatext.similarity.windows import read_meaning, shrink
from dejatext.tasks.kernel import as_int, kernel, step

if TYPE_CHECKING:
    from dejatext.store.pages import Pages

# The bits of a sentence's flags. The upper four hold the length of its window.
USABLE, OPENS_PARAGRAPH = 1, 2

_WORDS = DIMENSIONS // 64
_ONE_LIST_UP_TO = 20_000  # windows of one language
_AT_ONCE = 20_000
_MAX_DISTANCE = 108  # signs in which a window may differ from a query and still get a closer look
# Signs keep this much of a cosine, for components that are normally distributed.
_KEPT = math.sqrt(2 / math.pi)


@dataclass(frozen=True, slots=True)
class DocumentVectors:
    """The first four have a row for each sentence, and the next two for each usable one."""

    starts: NDArray[np.uint32]
    lengths: NDArray[np.uint16]
    flags: NDArray[np.uint8]
    languages: NDArray[np.uint16]
    signs: NDArray[np.uint64]
    shelves: NDArray[np.uint16]
    """The language under which the window is searched."""
    uncovered: int
    """The main one of its languages that the model lacks, or 0."""


def language_numbers(codes: Sequence[str] | NDArray[np.str_]) -> NDArray[np.uint16]:
    """Three letters at five bits each."""
    letters = np.array(codes, "U3").view(np.uint32).reshape(-1, 3) & 31
    return np.asarray(letters @ np.array([1 << 10, 1 << 5, 1]), np.uint16)


def language_codes(numbers: NDArray[np.uint16]) -> NDArray[np.str_]:
    letters = (numbers[:, None] >> np.array([10, 5, 0]) & 31).astype(np.uint32)
    return np.where(letters, letters + 96, 0).astype(np.uint32).view("U3").reshape(-1)


def encode(text: str, embedding: Embedding) -> DocumentVectors:
    meaning = read_meaning(text, embedding)
    sentences, windows = meaning.sentences, meaning.windows
    flags = USABLE * sentences.usable + OPENS_PARAGRAPH * sentences.breaks[: len(sentences)]
    flags[windows.rows] |= windows.lengths << 4
    return DocumentVectors(
        sentences.spans[:, 0].astype(np.uint32),
        np.diff(sentences.spans)[:, 0].astype(np.uint16),
        flags.astype(np.uint8),
        language_numbers(sentences.languages),
        _signs(windows.vectors),
        language_numbers(windows.languages),
        int(language_numbers([*meaning.uncovered, ""])[0]),
    )


def pack(vectors: Sequence[DocumentVectors]) -> dict[str, NDArray[Any]]:
    """The arrays of a segment. Windows are sorted into lists: by language, then by likeness."""

    def joined(name: str, kind: type) -> NDArray[Any]:
        return np.concatenate([np.zeros(0, kind), *(getattr(v, name).ravel() for v in vectors)])

    flags, shelves = joined("flags", np.uint8), joined("shelves", np.uint16)
    signs = joined("signs", np.uint64).reshape(-1, _WORDS)
    lists = np.zeros(len(signs), np.int64)
    centres, list_shelves = [np.zeros((0, DIMENSIONS), np.int8)], list[int]()
    for shelf in np.unique(shelves).tolist():
        own = np.flatnonzero(shelves == shelf)
        shelf_centres, nearest = _cluster(signs[own])
        lists[own] = len(list_shelves) + nearest
        centres.append(shelf_centres)
        list_shelves += [shelf] * len(shelf_centres)
    order = np.argsort(lists, kind="stable")
    return {
        "first_sentences": np.cumsum([0, *(len(each.flags) for each in vectors)]),
        "uncovered": np.array([each.uncovered for each in vectors], np.uint16),
        "starts": joined("starts", np.uint32),
        "lengths": joined("lengths", np.uint16),
        "flags": flags,
        "languages": joined("languages", np.uint16),
        "signs": signs[order].ravel(),
        "sentences": np.flatnonzero(flags & USABLE)[order].astype(np.uint32),
        "list_starts": lists[order].searchsorted(np.arange(len(list_shelves) + 1)),
        "list_shelves": np.array(list_shelves, np.uint16),
        "centres": np.concatenate(centres).ravel(),
    }


def unpack(pages: "Pages") -> list[DocumentVectors]:
    """What `pack` was given."""
    sentences = pages.read("sentences")
    order = np.argsort(sentences)
    shelves = np.repeat(pages.read("list_shelves"), np.diff(pages.read("list_starts")))[order]
    signs = pages.read("signs").reshape(-1, _WORDS)[order]
    firsts = pages.read("first_sentences")
    first_windows = sentences[order].searchsorted(firsts)
    columns = [pages.read(name) for name in ("starts", "lengths", "flags", "languages")]
    vectors = []
    for n, uncovered in enumerate(pages.read("uncovered").tolist()):
        starts, lengths, flags, languages = (c[firsts[n] : firsts[n + 1]].copy() for c in columns)
        own = slice(first_windows[n], first_windows[n + 1])
        vectors.append(
            DocumentVectors(starts, lengths, flags, languages, signs[own], shelves[own], uncovered)
        )
    return vectors


def shortlist(
    pages: "Pages", queries: NDArray[np.int8], wanted: NDArray[np.bool_], count: int
) -> Iterator[tuple[str, NDArray[np.int64], NDArray[np.float32]]]:
    """For each language, each query's nearest sentences and rough cosines; -1 and 0 fill up.

    Only the sentences of `wanted` entries are considered.
    """
    starts, shelves = pages.read("list_starts"), pages.read("list_shelves")
    centres = pages.read("centres").reshape(-1, DIMENSIONS)
    firsts = pages.read("first_sentences")
    for shelf in np.unique(shelves).tolist():
        lists = np.flatnonzero(shelves == shelf)
        nearness = queries.astype(np.float32) @ centres[lists].T.astype(np.float32)
        probes = min(len(lists), int(2 * math.sqrt(len(lists))))
        probed = lists[np.argpartition(-nearness, probes - 1, axis=1)[:, :probes]]
        read = np.unique(probed)
        pages.check("signs", starts[read] * _WORDS, starts[read + 1] * _WORDS)
        pages.check("sentences", starts[read], starts[read + 1])
        found, scores = _scan(
            *(pages["signs"], pages["sentences"], starts, firsts, wanted),
            *(queries, _signs(queries), probed, count),
        )
        cosines = scores / np.float32(_KEPT * SCALE * math.sqrt(DIMENSIONS))
        yield str(language_codes(np.array([shelf], np.uint16))[0]), found, cosines


def _signs(vectors: NDArray[np.int8]) -> NDArray[np.uint64]:
    bits = np.packbits(vectors > 0, axis=1, bitorder="little")
    return np.ascontiguousarray(bits).view("<u8").reshape(-1, _WORDS)


def _as_vectors(signs: NDArray[np.uint64]) -> NDArray[np.float32]:
    bits = np.unpackbits(np.ascontiguousarray(signs).view(np.uint8), axis=1, bitorder="little")
    return np.asarray(bits * np.float32(2) - 1, np.float32)


def _cluster(signs: NDArray[np.uint64]) -> tuple[NDArray[np.int8], NDArray[np.int64]]:
    """About as many centres as each has windows, and each window's nearest."""
    if len(signs) <= _ONE_LIST_UP_TO:
        return np.zeros((1, DIMENSIONS), np.int8), np.zeros(len(signs), np.int64)
    import faiss

    count = int(math.sqrt(len(signs)))
    means = faiss.Kmeans(DIMENSIONS, count, niter=6, spherical=True)
    means.train(_as_vectors(signs[:: max(1, len(signs) // (40 * count))]))
    centres = shrink(np.asarray(means.centroids, np.float32))
    parts = (_as_vectors(signs[at : at + _AT_ONCE]) for at in range(0, len(signs), _AT_ONCE))
    directions = centres.T.astype(np.float32)
    return centres, np.concatenate([(part @ directions).argmax(axis=1) for part in parts])


@step
def _count_bits(word: np.uint64) -> int:
    """The compiler knows this pattern, and uses the processor's own instruction."""
    word -= word >> np.uint64(1) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + (word >> np.uint64(2) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return as_int(word * np.uint64(0x0101010101010101) >> np.uint64(56))


@step
def _within(signs: NDArray[np.uint64], query: NDArray[np.uint64], limit: int) -> NDArray[np.int64]:
    """The windows that differ from a query in at most so many signs. Neither loop branches."""
    places = np.empty(len(signs) // _WORDS, np.int64)
    for place in range(len(places)):
        distance = 0
        for word in range(_WORDS):
            distance += _count_bits(signs[np.uint64(_WORDS * place + word)] ^ query[word])
        places[place] = distance
    count = 0
    for place in range(len(places)):
        near = places[place] <= limit
        places[np.uint64(count)] = place
        count += near
    return places[:count]


@kernel
def _scan(
    signs: NDArray[np.uint64],
    sentences: NDArray[np.uint32],
    starts: NDArray[np.int64],
    first_sentences: NDArray[np.int64],
    wanted: NDArray[np.bool_],
    queries: NDArray[np.int8],
    query_signs: NDArray[np.uint64],
    probed: NDArray[np.int64],
    count: int,
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The windows of the probed lists whose signs agree best with each query's components."""
    found = np.empty((len(queries), count), np.int64)
    best = np.zeros((len(queries), count), np.float32)
    sums = np.empty((DIMENSIONS // 8, 256), np.int32)  # for each byte of signs, what it adds
    for query in range(len(queries)):
        found[query] = -1
        for byte in range(DIMENSIONS // 8):
            sums[byte, 0] = 0
            for bit in range(8):
                component = as_int(queries[query, 8 * byte + bit])
                for lower in range(1 << bit):
                    sums[byte, lower + (1 << bit)] = sums[byte, lower] + component
                    sums[byte, lower] -= component
        limit, own = _MAX_DISTANCE, query_signs[query]
        for probe in probed[query]:
            listed = signs[_WORDS * starts[probe] : _WORDS * starts[probe + 1]]
            for place in _within(listed, own, limit):
                window, score = starts[probe] + place, 0
                for word in range(_WORDS):
                    bits = listed[np.uint64(_WORDS * place + word)]
                    for byte in range(8):
                        score += sums[8 * word + byte, bits >> np.uint64(8 * byte) & np.uint64(255)]
                if score <= best[query, count - 1]:
                    continue
                low, high = 0, len(wanted)
                while high - low > 1:
                    middle = (low + high) // 2
                    after = first_sentences[middle] <= sentences[window]
                    low, high = (middle, high) if after else (low, middle)
                if wanted[low]:
                    at = count - 1
                    while at and score > best[query, at - 1]:
                        best[query, at], found[query, at] = (
                            best[query, at - 1],
                            found[query, at - 1],
                        )
                        at -= 1
                    best[query, at], found[query, at] = score, sentences[window]
                    # No window much further off than the last of the best will beat it.
                    rough = best[query, count - 1] / (_KEPT * SCALE * math.sqrt(DIMENSIONS))
                    limit = min(limit, int(DIMENSIONS * math.acos(min(1, rough)) / math.pi) + 10)
    return found, best
