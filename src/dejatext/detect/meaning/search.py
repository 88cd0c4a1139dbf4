"""Searching one document against a collection by meaning."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.meaning.chains import Chain, chain_sentences
from dejatext.detect.meaning.merge import Merger
from dejatext.detect.meaning.neighbours import Neighbours
from dejatext.detect.passage import Found, Origin, Passage
from dejatext.detect.result import Kind
from dejatext.similarity.embedding import Embedding
from dejatext.similarity.sentences import Sentences
from dejatext.similarity.windows import Meaning, Windows, read_meaning
from dejatext.text.tokens import Words

_AT_ONCE = 500  # queries
_MIN_COSINE = 0.35
_CROWDED = 0.85  # a window this near counts, however many others are as near
_CONTEXT = 6  # sentences aligned on either side of a region
_NEAR = 4  # sentences between hits of one region
_WHOLE = 1 << 22  # sentence pairs; more are not held in one table
# The best-voted regions are aligned until this many have come to nothing: a few, and more for
# a longer document. So the work is linear however alike the texts are.
_FAILURES, _SENTENCES_PER_FAILURE = 10, 25


def extend_pair(
    found: list[Found],
    words: Words,
    origin: Origin,
    ours: Meaning,
    theirs: Meaning,
    embedding: Embedding,
    min_words: int,
    search_size: int,
) -> list[Found]:
    """As `MeaningSearcher.extend`, for one source. Unless both are long, nothing is retrieved."""
    if len(ours.sentences) * len(theirs.sentences) > _WHOLE:
        searcher = MeaningSearcher([origin], [theirs], embedding)
        return searcher.extend(found, words, ours, origin.owner + 1, [], min_words, search_size)
    chains = chain_sentences(ours.sentences, theirs.sentences, embedding, search_size)
    merger = Merger(words, ours.sentences, embedding, min_words)
    passages = merger.merge([passage for _, passage in found], chains, theirs.sentences)
    return [(origin, passage) for passage in passages]


@dataclass(frozen=True, slots=True)
class _Shelf:
    """The windows of one language, so that texts in the document's own cannot crowd them out."""

    neighbours: Neighbours
    sources: NDArray[np.int64]
    rows: NDArray[np.int64]


class MeaningSearcher:
    """Read-only once made, so that any number of workers can share it."""

    def __init__(
        self, origins: Sequence[Origin], meanings: Sequence[Meaning], embedding: Embedding
    ) -> None:
        self._origins, self._embedding = origins, embedding
        self._meanings = meanings
        self._number_of = {origin.name: number for number, origin in enumerate(origins)}
        shelved = defaultdict(list)
        for number, (origin, meaning) in enumerate(zip(origins, meanings, strict=True)):
            languages = meaning.sentences.languages[meaning.windows.rows]
            kinds, counts = np.unique(languages, return_counts=True)
            # A few sentences in another language are more likely a mistake in telling it.
            for rare in kinds[(counts < 3) | (kinds == "")]:
                languages[languages == rare] = kinds[counts.argmax()]
            for language in np.unique(languages).tolist():
                shelved[origin.peer, language].append((number, languages == language))
        self._shelves = []
        for _, parts in sorted(shelved.items()):
            sources = np.concatenate([np.full(own.sum(), number) for number, own in parts])
            rows = np.concatenate([meanings[n].windows.rows[own] for n, own in parts])
            vectors = np.concatenate([meanings[n].windows.vectors[own] for n, own in parts])
            owners = np.array([origin.owner for origin in origins])[sources]
            self._shelves.append(_Shelf(Neighbours(vectors, owners), sources, rows))

    def read(self, name: str, text: str) -> Meaning:
        """The meaning of a document, which is known already if it is among those searched."""
        known = self._number_of.get(name)
        return read_meaning(text, self._embedding) if known is None else self._meanings[known]

    def uncovered(self) -> Iterator[tuple[str, list[str]]]:
        """Each source's name, and its languages that the model does not cover."""
        return ((o.name, m.uncovered) for o, m in zip(self._origins, self._meanings, strict=True))

    def extend(
        self,
        found: list[Found],
        words: Words,
        meaning: Meaning,
        owner: int,
        supplied: list[Found],
        min_words: int,
        search_size: int,
    ) -> list[Found]:
        """What words found, with what meaning adds to it, and sentence pairs for all."""
        merger = Merger(words, meaning.sentences, self._embedding, min_words)
        given = merger.shares(_covered(len(words), [passage for _, passage in supplied])) > 0.3
        ours = replace(meaning.sentences, usable=meaning.sentences.usable & ~given)
        copies = [passage for _, passage in found if passage.kind in (Kind.VERBATIM, Kind.EDITED)]
        open_rows = ours.usable & (merger.shares(_covered(len(words), copies)) < 0.7)

        chains: defaultdict[int, list[Chain]] = defaultdict(list)
        failures = _FAILURES + open_rows.sum() // _SENTENCES_PER_FAILURE
        done: defaultdict[int, list[NDArray[np.int64]]] = defaultdict(list)
        for source, box in self._regions(meaning.windows, open_rows, owner):
            if not any(
                (b[::2] <= box[::2]).all() and (box[1::2] <= b[1::2]).all() for b in done[source]
            ):
                box, new = self._align(ours, self._meanings[source].sentences, box, search_size)
                done[source].append(box)
                chains[source] += new
                failures -= not new
                if failures <= 0:
                    break

        passages = defaultdict(list)
        for origin, passage in found:
            passages[self._number_of[origin.name]].append(passage)
        return [
            (self._origins[source], passage)
            for source in sorted({*passages, *chains})
            for passage in merger.merge(
                passages[source], chains[source], self._meanings[source].sentences
            )
        ]

    def _regions(
        self, windows: Windows, open_rows: NDArray[np.bool_], owner: int
    ) -> Iterator[tuple[int, NDArray[np.int64]]]:
        """Each source and box (rows, then columns) where near windows crowd, the best first."""
        wanted = open_rows[windows.rows]
        rows, vectors = windows.rows[wanted], windows.vectors[wanted]
        parts = []
        for shelf in self._shelves:
            for start in range(0, len(rows), _AT_ONCE):
                near, cosines = shelf.neighbours.search(vectors[start : start + _AT_ONCE], owner)
                # A hit votes by how far it stands out, which is what texts on one subject don't.
                usual = cosines[:, -1:].clip(_MIN_COSINE - 0.05, _CROWDED - 0.15)
                votes = (cosines - usual) ** 2
                query, rank = np.nonzero((cosines >= _MIN_COSINE) & (cosines >= usual + 0.03))
                hit = near[query, rank]
                parts.append(
                    (shelf.sources[hit], rows[start + query], shelf.rows[hit], votes[query, rank])
                )
        if not parts:
            return
        sources, ours, theirs, votes = (
            np.concatenate(column) for column in zip(*parts, strict=True)
        )
        regions: list[list[int]] = []
        totals: list[float] = []
        recent: list[int] = []
        order = np.lexsort((theirs, ours, sources))
        for source, row, column, vote in zip(
            *(each[order].tolist() for each in (sources, ours, theirs, votes)), strict=True
        ):
            recent = [n for n in recent if regions[n][0] == source and row < regions[n][2] + _NEAR]
            n = next((n for n in recent if abs(column - regions[n][5]) <= _NEAR), len(regions))
            if n == len(regions):
                regions.append([source, row, row, column, column, column])
                totals.append(0.0)
                recent.append(n)
            low, high = min(regions[n][3], column), max(regions[n][4], column + 1)
            regions[n][2:] = row + 1, low, high, column
            totals[n] += vote
        for n in np.argsort(np.negative(totals), kind="stable").tolist():
            yield regions[n][0], np.array(regions[n][1:5])

    def _align(
        self, ours: Sentences, theirs: Sentences, box: NDArray[np.int64], search_size: int
    ) -> tuple[NDArray[np.int64], list[Chain]]:
        """Align a box and its context, which grows for as long as a chain nears its edge."""
        limits = np.array([0, len(ours), 0, len(theirs)])
        context = _CONTEXT
        while True:
            wide = (box + context * np.array([-1, 1, -1, 1])).clip(0, limits[[1, 1, 3, 3]])
            chains = _align_strips(ours, theirs, wide, self._embedding, search_size)
            if not chains:
                return box, []
            pairs = np.concatenate([chain.pairs for chain in chains])
            rows, columns = pairs["row"], pairs["column"]
            reached = np.array([rows.min(), rows.max(), columns.min(), columns.max()])
            # A longer passage may go on after a longer rough stretch.
            room = max(_NEAR, min(context // 2, len(pairs) // 4))
            if not ((np.abs(wide - reached) < room) & (wide != limits)).any():
                return wide, chains
            context *= 4


def _align_strips(
    ours: Sentences,
    theirs: Sentences,
    box: NDArray[np.int64],
    embedding: Embedding,
    search_size: int,
) -> list[Chain]:
    """The chains in a box of rows and columns. A large one is taken in strips."""
    start, end, low, high = box.tolist()
    height = max(4 * _CONTEXT, _WHOLE // max(1, high - low))
    chains = []
    for first in range(start, end, height):
        # Strips overlap, so that the parts of a passage do, and are united.
        strip = ours.part(first, min(end, first + height + _CONTEXT))
        for chain in chain_sentences(strip, theirs.part(low, high), embedding, search_size):
            chain.pairs["row"] += first
            chain.pairs["column"] += low
            chains.append(chain)
    return chains


def _covered(count: int, passages: list[Passage]) -> NDArray[np.bool_]:
    covered = np.zeros(count, np.bool_)
    for passage in passages:
        covered[passage.start : passage.end] = True
    return covered
