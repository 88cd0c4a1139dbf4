"""Hits by vectors, for a rewrite so thorough that its terms lead nowhere.

Any one of its windows is as near to many texts on its subject as to its source. But the source's
are a little nearer one after the other, which shows as a diagonal among the cosines. That takes
all cosines, so it is done in a corpus of the size of a class.
"""

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.rewrites.hits import HIT
from dejatext.index.nearest import VectorSearch
from dejatext.index.segment import BLOCK
from dejatext.index.vectors import CorpusSentences
from dejatext.similarity.sentences import Sentences
from dejatext.similarity.windows import make_windows, settle_languages
from dejatext.tasks.kernel import as_int, kernel, step
from dejatext.text.masks import Mask

_AT_ONCE = 40  # windows, whose best diagonals are taken
_BEST = 2  # of those, among the sources and again among the classmates
_CHANCE = 1.5  # standard deviations, by which a cosine must exceed its row's mean to add
_LEAST, _VOTES = 4.0, 3.0  # the score that a diagonal needs, and what each point counts for
_MANY = 300  # windows; among fewer, none can stand out so far, and less is needed
_STEPS = (1, 1), (2, 1), (1, 2), (1, 0)  # in rows and columns; the last gains nothing
_STRIDE = 3  # sentences from one hit to the next


def find_diagonals(
    search: VectorSearch, others: CorpusSentences, ours: Sentences, wanted: Mask, owner: int
) -> NDArray[np.void]:
    """`HIT` records, in no order."""
    hits: list[tuple[float, ...]] = []
    languages = settle_languages(ours.languages[ours.usable])
    searched = [(n, held) for n in set(languages.tolist()) for held in search.all_of(n)]
    if not searched:
        return np.array(hits, HIT)
    windows = make_windows(ours.embed(0, len(ours), others.embedding))
    for language, held in searched:
        own = np.flatnonzero(wanted[windows.rows] & (windows.languages == language))
        allowed = (held.owners != owner).astype(np.float32)
        if not (len(own) and allowed.any()):
            continue
        for part in np.array_split(own, -(-len(own) // _AT_ONCE)):
            cosines = held.products(windows.vectors[part])
            for score, rows, columns in _best_diagonals(cosines, held.sources, allowed):
                source = held.sources.item(columns[0])
                first, last = windows.rows[part[list(rows)]].tolist()
                firsts = range(first, last + 1, _STRIDE)
                low, high = others.of(source).spans[held.rows[list(columns)], 0]
                blocks = np.linspace(low, high, len(firsts)).astype(np.int64) // BLOCK
                votes = _VOTES * score / len(firsts)
                for at, block in zip(firsts, blocks.tolist(), strict=True):
                    hits.append((at, min(at + _STRIDE, len(ours)), source, block, 0, 0, 0, votes))
    return np.array(hits, HIT)


@kernel
def _best_diagonals(
    cosines: NDArray[np.float32], sources: NDArray[np.int64], allowed: NDArray[np.float32]
) -> list[tuple[float, tuple[int, int], tuple[int, int]]]:
    """Of the `_BEST` sources: the score, the first and last row, and the first and last column."""
    scores = _score(cosines, sources, allowed)
    found = [(0.0, (0, 0), (0, 0))][:0]
    best = np.zeros(scores.shape[1], np.float32)
    for row in range(len(scores)):
        for column in range(len(best)):
            best[column] = max(best[column], scores[row, column])
    least = _LEAST * min(1, (allowed.sum() / _MANY) ** 0.5)
    while len(found) < _BEST:
        last_column = last_row = 0
        for column in range(len(best)):
            last_column = column if best[column] > best[last_column] else last_column
        score, source = best[last_column], sources[max(0, last_column - 2)]
        if score < least:
            break
        while scores[last_row, last_column] != score:
            last_row += 1
        row, column = last_row, last_column
        while True:
            earlier, further, most = row, column, np.float32(0)
            for down, across in _STEPS:
                before = scores[row - down, column - across]
                if before > most and sources[column - across - 2] == source:
                    earlier, further, most = row - down, column - across, before
            if not most:
                break
            row, column = earlier, further
        found.append((float(score), (row - 2, last_row - 2), (column - 2, last_column - 2)))
        for column in range(len(sources)):
            best[column + 2] *= sources[column] != source
    return found


@step
def _score(
    cosines: NDArray[np.float32], sources: NDArray[np.int64], allowed: NDArray[np.float32]
) -> NDArray[np.float32]:
    """That of the best diagonal that ends in each cell, after two rows and columns of zeros."""
    height, width = cosines.shape
    scores, same = np.zeros((height + 2, width + 2), np.float32), np.zeros((2, width), np.float32)
    for column in range(1, width):
        same[0, column] = sources[column] == sources[column - 1]
        same[1, column] = same[0, column] * same[0, column - 1]
    count, zero = allowed.sum(), np.float32(0)
    for row in range(height):
        total = squares = 0  # Whole numbers, which can be added in any order.
        for column in range(width):
            cosine = as_int(cosines[row, column] * allowed[column])
            total, squares = total + cosine, squares + cosine * cosine
        mean = np.float32(total / count)
        scale = np.float32(1 / np.sqrt(max(squares / count - mean**2, 1)))
        earlier, last, now = scores[row], scores[row + 1], scores[row + 2]
        for column in range(width):
            gain = (cosines[row, column] - mean) * scale - np.float32(_CHANCE)
            before = max(last[column + 1], earlier[column + 1]) * same[0, column]
            before = max(before, last[column] * same[1, column], last[column + 2] - max(gain, zero))
            now[column + 2] = max(zero, (before + gain) * allowed[column])
    return scores
