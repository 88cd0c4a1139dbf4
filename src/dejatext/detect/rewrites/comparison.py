"""Two sides, compared term by term: the measures that the fitted models weigh."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.rewrites.parallel import SAME, find_partners, forward, weigh_pairs
from dejatext.detect.rewrites.sides import Side
from dejatext.tasks.kernel import as_int, brief_kernel, kernel, step
from dejatext.text.tokens import Words

Table = NDArray[np.float32]
Range = tuple[int, int]
"""Of the sentences of one side."""

PARALLEL, PHRASED = 0, 9
"""Among a passage's measures: the pair HMM's log odds, and the share of word pairs in common."""

_UNRELATED, _SYNONYM = 0.15, 0.75  # cosines of two words
_NEARLY = 0.95  # the most that two words are alike, if their stems differ
_SLIGHT = 0.01  # a chance
_BLOCK = 4.5  # the log of the words in a block, by which a rarity exceeds a weight
_SENTENCE_PRIOR, _PASSAGE_PRIOR = 3, 10  # unmatched weight, so that no few words have a high share


class View(NamedTuple):
    """One side, as the other's sentences see it. Each array has a column for each of those."""

    likeness: Table
    """For each term: 1 if the sentence has it, and less for a like word."""
    phrased: Table
    """For each sentence, the pairs of words in a row that both have."""
    paired: Table
    """For each sentence, how many terms of the two the pair HMM ties."""
    gained: Table
    """The log odds of those ties."""
    cosines: Table


class Comparison(NamedTuple):
    sides: tuple[Side, Side]
    """Ours and theirs."""
    views: tuple[View, View]
    cosines: Table
    """Of each two terms."""
    odds: Table

    def measure_sentences(self, side: int, others: Range) -> NDArray[np.float64]:
        """For each sentence of one side, how much of it some of the other's account for."""
        return _measure_sentences(self.sides[side], self.views[side], *others)

    def measure_passage(self, ours: Range, theirs: Range) -> NDArray[np.float64]:
        """How much the two ranges share of words, order and sense, and how long they are."""
        return _measure_passage(*self.sides, *self.views, self.cosines, self.odds, *ours, *theirs)


def compare(ours: Side, theirs: Side, least: float = -math.inf) -> Comparison | None:
    """None unless both have terms, and `least` is reached as in `find_partners`."""
    cosines = ours.vectors @ theirs.vectors.T
    odds, chances = _align(ours.terms, theirs.terms, cosines, least)
    if not chances.size:
        return None
    forth, back, tables = _tabulate(ours, theirs, cosines, odds, chances)
    by_sentence = ours.sums @ theirs.sums.T
    tables = *tables, by_sentence
    views = View(forth, *tables), View(back, *(each.T.copy() for each in tables))
    return Comparison((ours, theirs), views, cosines, odds)


@kernel
def _align(
    ours: NDArray[np.void], theirs: NDArray[np.void], cosines: Table, least: float
) -> tuple[Table, Table]:
    """Marks the terms with one stem in `cosines`. Returns each pair's odds, and its chance."""
    stems = theirs["stem"].copy()
    for i in range(len(ours)):
        stem = ours[i]["stem"]
        for j in range(len(stems)):
            cosines[i, j] = SAME if stem == stems[j] else min(cosines[i, j], np.float32(_NEARLY))
    odds = weigh_pairs(cosines)
    return odds, find_partners(odds, least)


@kernel
def _tabulate(
    ours: Side, theirs: Side, cosines: Table, odds: Table, chances: Table
) -> tuple[Table, Table, tuple[Table, ...]]:
    """The `likeness` of both views, and the tables of ours that follow it."""
    forth = np.zeros((len(ours.terms), len(theirs.spans)), np.float32)
    back = np.zeros((len(theirs.terms), len(ours.spans)), np.float32)
    paired = np.zeros((len(ours.spans), len(theirs.spans)), np.float32)
    gained = np.zeros((len(ours.spans), len(theirs.spans)), np.float32)
    for i, one in enumerate(ours.terms):
        for j in range(len(theirs.terms)):
            if cosines[i, j] > _UNRELATED or chances[i, j] > _SLIGHT:
                row, column = one["sentence"], theirs.terms[j]["sentence"]
                like = (cosines[i, j] - _UNRELATED) / (_SYNONYM - _UNRELATED)
                like = 1 if cosines[i, j] == SAME else min(like, _NEARLY)
                forth[i, column], back[j, row] = (
                    max(forth[i, column], like),
                    max(back[j, row], like),
                )
                if chances[i, j] > _SLIGHT:
                    paired[row, column] += chances[i, j]
                    gained[row, column] += chances[i, j] * np.log(odds[i, j])
    return forth, back, (_count_phrases(ours, theirs), paired, gained)


@step
def _count_phrases(ours: Side, theirs: Side) -> Table:
    counts = np.zeros((len(ours.spans), len(theirs.spans)), np.float32)
    keys, their_keys = _pair_keys(ours.words), _pair_keys(theirs.words)
    for row in range(len(ours.spans)):
        for at in range(ours.ranges[row, 0], ours.ranges[row, 1] - 1):
            key, anywhere = keys[at], False
            for there in range(len(their_keys)):
                anywhere |= key == their_keys[there]
            for column in range(len(theirs.spans) if anywhere else 0):
                found = False
                for there in range(theirs.ranges[column, 0], theirs.ranges[column, 1] - 1):
                    found |= key == their_keys[there]
                counts[row, column] += found
    return counts


@step
def _pair_keys(words: Words) -> NDArray[np.uint32]:
    keys = np.zeros(len(words), np.uint32)
    for at in range(len(words) - 1):
        keys[at] = words[at]["stem"] * 3 + words[at + 1]["stem"]
    return keys


# The columns of `_account`. First weights: of all of a sentence's terms; of those that the others
# have, or have something like; and the same within one or two sentences.
_ALL, _SAME, _LIKE, _SAME_NEAR, _LIKE_NEAR = range(5)
_PHRASED, _PAIRED, _GAINED, _COLUMNS = range(5, 9)  # then those of a `View`


@step
def _account(side: Side, view: View, low: int, high: int) -> NDArray[np.float64]:
    """For each sentence, what the other side's sentences [low, high) have of it."""
    sums, near = np.zeros((len(side.spans), _COLUMNS)), np.empty((2, high))
    for row in range(len(side.spans)):
        for column in range(low, high):
            near[0, column] = near[1, column] = 0
        for at in range(side.firsts[row], side.firsts[row + 1]):
            weight, best = side.terms[at]["weight"], 0.0
            for column in range(low, high):  # It may join two sentences.
                like = max(view.likeness[at, column], view.likeness[at, min(column + 1, high - 1)])
                near[0, column] += weight * (like == 1)
                near[1, column] += weight * like
                best = max(best, like)
            sums[row, _ALL] += weight
            sums[row, _SAME] += weight * (best == 1)
            sums[row, _LIKE] += weight * best
        for column in range(low, high):
            sums[row, _SAME_NEAR] = max(sums[row, _SAME_NEAR], near[0, column])
            sums[row, _LIKE_NEAR] = max(sums[row, _LIKE_NEAR], near[1, column])
            sums[row, _PHRASED] = max(sums[row, _PHRASED], view.phrased[row, column])
            sums[row, _PAIRED] += view.paired[row, column]
            sums[row, _GAINED] += view.gained[row, column]
    return sums


@brief_kernel
def _measure_sentences(side: Side, view: View, low: int, high: int) -> NDArray[np.float64]:
    sums, measures = _account(side, view, low, high), np.empty((len(side.spans), 11))
    for row in range(len(side.spans)):
        nearest, lead = low, 0.0
        for column in range(low, high):
            nearest = column if view.cosines[row, column] > view.cosines[row, nearest] else nearest
        for other in range(len(side.spans)):
            lead = max(lead, view.cosines[other, nearest] * (other != row))
        own, out = sums[row], measures[row]
        size, terms = own[_ALL] + _SENTENCE_PRIOR, side.firsts[row + 1] - side.firsts[row] + 1
        for at in range(_SAME, _LIKE_NEAR + 1):
            out[at] = own[at] / size
        out[0], out[5] = np.log(size), np.sqrt(own[_SAME_NEAR])
        out[6] = own[_PHRASED] / (side.ranges[row, 1] - side.ranges[row, 0] + 2)
        out[7], out[8] = own[_PAIRED] / terms, own[_GAINED] / terms
        out[9], out[10] = view.cosines[row, nearest], view.cosines[row, nearest] - lead
    return measures


@step
def _total(
    side: Side, view: View, first: int, last: int, low: int, high: int
) -> NDArray[np.float64]:
    sums, total = _account(side, view, low, high), np.zeros(_COLUMNS)
    for row in range(first, last):
        for at in range(len(total)):
            total[at] += sums[row, at]
    return total


@step
def _in_order(ours: NDArray[np.void], theirs: NDArray[np.void], cosines: Table, way: int) -> float:
    """The most weight of equal terms that can be paired in the same order, or else in reverse."""
    best = np.zeros(len(theirs) + 1, np.float32)
    for row in range(len(ours)):
        i, diagonal = row if way > 0 else len(ours) - 1 - row, np.float32(0)
        for j in range(len(theirs)):
            through = diagonal + (cosines[i, j] == SAME) * min(
                ours[i]["weight"], theirs[j]["weight"]
            )
            diagonal = best[j + 1]
            best[j + 1] = max(through, diagonal, best[j])
    return float(best[-1])


@kernel
def _measure_passage(
    ours: Side,
    theirs: Side,
    forth: View,
    back: View,
    cosines: Table,
    odds: Table,
    first: int,
    last: int,
    low: int,
    high: int,
) -> NDArray[np.float64]:
    a, b = _total(ours, forth, first, last, low, high), _total(theirs, back, low, high, first, last)
    rows = slice(ours.firsts[first], ours.firsts[last])
    columns = slice(theirs.firsts[low], theirs.firsts[high])
    one, other, table = ours.terms[rows], theirs.terms[columns], cosines[rows, columns]
    size, their_size = a[_ALL] + _PASSAGE_PRIOR, b[_ALL] + _PASSAGE_PRIOR
    least, root = min(size, their_size), (size * their_size) ** 0.25
    ordered = _in_order(one, other, table, as_int(1))
    reversed_ = _in_order(one, other, table, as_int(-1))
    words = ours.ranges[last - 1, 1] - ours.ranges[first, 0] + 5
    out = np.empty(21)
    out[PARALLEL] = forward(odds[rows, columns].copy())[2]
    for at in range(_SAME, _LIKE_NEAR + 1):
        out[at], out[4 + at] = a[at] / size, b[at] / their_size
    out[PHRASED], out[10] = a[_PHRASED] / words, out[PARALLEL] / (min(len(one), len(other)) + 5)
    out[11], out[12], out[13] = ordered / least, reversed_ / least, (ordered - reversed_) / root
    out[14] = min(a[_SAME], b[_SAME]) / root
    out[15], out[16], out[17] = np.log(size), np.log(their_size), np.log(words)
    out[18], out[19] = _topicality(ours.words, one, table)
    out[20] = _cosine(ours.sums[first:last], theirs.sums[low:high])
    return out


@step
def _topicality(words: Words, terms: NDArray[np.void], cosines: Table) -> tuple[float, float]:
    """How much of their rarity the terms keep in this corpus: all of them, and the shared ones."""
    weight = rarity = shared_weight = shared_rarity = 5.0
    for i, term in enumerate(terms):
        shared, own = False, words[term["word"]]["rarity"] - _BLOCK
        for j in range(cosines.shape[1]):
            shared |= cosines[i, j] == SAME
        weight, shared_weight = weight + term["weight"], shared_weight + shared * term["weight"]
        rarity, shared_rarity = rarity + own, shared_rarity + shared * own
    return weight / rarity, shared_weight / shared_rarity


@step
def _cosine(ours: Table, theirs: Table) -> float:
    product = square = their_square = 1e-9
    for axis in range(ours.shape[1]):
        one = other = 0.0
        for row in range(len(ours)):
            one += ours[row, axis]
        for row in range(len(theirs)):
            other += theirs[row, axis]
        product, square, their_square = (
            product + one * other,
            square + one**2,
            their_square + other**2,
        )
    return float(product / np.sqrt(square * their_square))
