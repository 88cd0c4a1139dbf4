"""The numbers from which the default method judges seams, and the runs of sentences between them.

Sentences are compared with each other in several views. A borrowed passage is like itself and
unlike its surroundings, while the text after it takes up what the text before it left off. A mere
change of subject lacks that last sign.
"""

import numpy as np
from scipy import sparse

from dejatext.intrinsic.features import (
    FEATURES,
    Sums,
    Tallies,
    count_features,
    rate,
    uses_beyond,
)
from dejatext.intrinsic.prose import Floats, Ints, Prose, owners, running
from dejatext.text.rarity import COMMON

Runs = tuple[Ints, Ints]
"""The seams at which runs of sentences start, and those at which they end."""

_SEAM_REACHES = 30, 100, 350  # words on either side
_NEAR, _FAR = 90, 500
_KEY_DISTANCES = 60, 400, 1500
_BUCKETS = 509  # a prime, so that all three characters of a 3-gram choose its bucket
_FUNCTION_WORDS = 120


class SeamEvidence:
    """Time and memory grow with the square of the sentences, so give it a section at a time."""

    def __init__(self, prose: Prose) -> None:
        self._prose, self._places = prose, prose.first_words
        counts = count_features(prose) | _keyness(prose)
        self._tallies = Tallies(counts)
        seams = np.arange(len(prose) + 1)
        sizes = np.diff(self._places)
        single = self._measure(self._tallies.within(seams[:-1], seams[1:]))
        self._mean = np.average(single, axis=0, weights=sizes)
        residuals = (single - self._mean) * np.sqrt(sizes)[:, None]
        self._spread = residuals.std(axis=0) + 1e-3
        habits = np.clip(residuals / self._spread, -4, 4) * np.sqrt(sizes)[:, None]

        self._sums = np.zeros((len(seams), len(seams), 6), np.float64)
        for view, likeness in enumerate([*_views(prose), habits @ habits.T]):
            np.fill_diagonal(likeness, 0)
            self._sums[1:, 1:, view] = likeness.cumsum(axis=1, dtype=np.float64).cumsum(axis=0)
        self._squares = running(sizes**2)
        self._scale = np.ones(6)
        across = self._between(self._before(seams, _NEAR), self._after(seams, _NEAR))
        self._scale = np.abs(across).mean(axis=0) / 2 + 1e-12

    def of_seams(self) -> Floats:
        """A row for each seam."""
        prose = self._prose
        seams = np.arange(len(prose) + 1)
        columns = []
        for reach in _SEAM_REACHES:
            left, right = self._before(seams, reach), self._after(seams, reach)
            across = np.arcsinh(self._between(left, right))
            columns += [across, self._among(left), self._among(right)]
            columns.append(across - (np.roll(across, 1, 0) + np.roll(across, -1, 0)) / 2)
            sides = self._deviations(left), self._deviations(right)
            columns += [side[:, -len(_KEY_DISTANCES) :] for side in sides]
            columns.append(np.abs(sides[0] - sides[1]).mean(axis=1))
        for reach in _NEAR, _FAR:
            left, right = self._before(seams, reach), self._after(seams, reach)
            following, previous = self._after(seams, 20), self._before(seams, 20)
            columns.append(np.arcsinh(self._between(left, following)))
            columns.append(np.arcsinh(self._between(previous, right)))
        density = np.full(len(seams), np.log(prose.paragraphs.mean() + 0.01))
        return np.column_stack([*columns, prose.paragraphs, prose.headings, density])

    def of_runs(self, runs: Runs, seam_odds: Floats) -> Floats:
        """A row for each run, given the log odds that each seam is an edge."""
        prose, places, (first, last) = self._prose, self._places, runs
        head = first, np.minimum(self._after(first, 50)[1], last)
        tail = np.maximum(self._before(last, 50)[0], first), last
        middle = places.searchsorted((places[first] + places[last]) // 2)
        near = self._before(first, _NEAR), self._after(last, _NEAR)
        far = self._before(first, _FAR), self._after(last, _FAR)
        rest = (np.zeros_like(first), first), (last, np.full_like(last, len(prose)))
        pairs = [near, far, rest, ((first, middle), (middle, last))]
        pairs += [(side, runs) for side in (*near, *far)]
        pairs += [(far[0], head), (tail, far[1]), (head, (head[1], last)), ((first, tail[0]), tail)]
        pairs += [(near[0], far[1]), (far[0], near[1])]
        columns = [np.arcsinh(self._between(*pair)) for pair in pairs]
        size = places[last] - places[first]
        outside = sum(self._block(side, runs) for side in rest) / self._scale
        columns.append(np.arcsinh(outside / (size * (places[-1] - size))[:, None]))
        columns.append(self._among(runs))

        inside = self._deviations(runs)
        around = (self._deviations(far[0]) + self._deviations(far[1])) / 2
        keys = slice(-len(_KEY_DISTANCES), None)
        columns += [inside[:, keys], np.abs(inside), np.abs(inside - around).mean(axis=1)]
        columns += [np.sort(np.abs(inside))[:, -3:], inside[:, 7:10]]
        columns += [self._deviations(each)[:, keys] for each in (head, tail, *near)]
        padded = np.append(seam_odds, 0)
        within = np.maximum.reduceat(padded, np.column_stack([first + 1, last]).ravel())[::2]
        columns.append(np.where(last - first > 1, within, seam_odds.min()))
        for seam in runs:
            columns += [seam_odds[seam], prose.paragraphs[seam], prose.headings[seam]]
        columns += [first == 0, last == len(prose), np.log(size), np.log(size / places[-1])]
        columns += [np.log(prose.ends[last - 1] - prose.starts[first]), size > 300]
        return np.column_stack(columns)

    def _before(self, seams: Ints, reach: int) -> Runs:
        first = self._places.searchsorted(self._places[seams] - reach, "right") - 1
        return np.maximum(first, 0), seams

    def _after(self, seams: Ints, reach: int) -> Runs:
        last = self._places.searchsorted(self._places[seams] + reach)
        return seams, np.minimum(last, len(self._prose))

    def _size(self, runs: Runs) -> Ints:
        return self._places[runs[1]] - self._places[runs[0]]

    def _block(self, one: Runs, other: Runs) -> Floats:
        (a, b), (c, d), sums = one, other, self._sums
        return sums[b, d] - sums[a, d] - sums[b, c] + sums[a, c]

    def _between(self, one: Runs, other: Runs) -> Floats:
        """In each view, the likeness per pair of words."""
        pairs = np.maximum(self._size(one) * self._size(other), 1)
        likeness: Floats = self._block(one, other) / pairs[:, None] / self._scale
        return likeness

    def _among(self, runs: Runs) -> Floats:
        pairs = self._size(runs) ** 2 - (self._squares[runs[1]] - self._squares[runs[0]])
        likeness: Floats = self._block(runs, runs) / np.maximum(pairs, 1)[:, None] / self._scale
        return np.arcsinh(likeness)

    def _deviations(self, runs: Runs) -> Floats:
        """How far each feature is from its mean, in standard errors, with the extremes damped."""
        values = self._measure(self._tallies.within(*runs))
        errors: Floats = (values - self._mean) / self._spread * np.sqrt(self._size(runs))[:, None]
        return np.arcsinh(errors)

    @staticmethod
    def _measure(sums: Sums) -> Floats:
        keys = [rate(f"key{distance}")(sums) for distance in _KEY_DISTANCES]
        return np.column_stack([*(feature.formula(sums) for feature in FEATURES), *keys])


def _keyness(prose: Prose) -> dict[str, Floats]:
    """How much better the distant parts of the text predict a sentence than the language does."""
    words, sentence = prose.words, owners(prose.first_words)
    number, tallies = np.arange(len(words)), {}
    for distance in _KEY_DISTANCES:
        reach = min(distance, len(words) // 4)
        distant = np.maximum(number - reach, 0) + np.maximum(number[::-1] - reach, 0)
        ratio = uses_beyond(words["stem"], reach) / np.maximum(distant, 1) * np.exp(words["rarity"])
        tallies[f"key{distance}"] = np.bincount(sentence, np.log(0.6 + 0.4 * ratio)).astype(float)
    return tallies


def _views(prose: Prose) -> list[Floats]:
    """How alike each two sentences are: in subject, rare words, function words, 3-grams, marks."""
    words, sentence = prose.words, owners(prose.first_words)
    content = words["rarity"] >= COMMON
    _, first, stem = np.unique(words["stem"][content], return_index=True, return_inverse=True)
    holds = sparse.csr_array(
        (np.ones(len(stem), np.float32), (sentence[content], stem)), (len(prose), len(first))
    ).sign()
    holders: Floats = holds.sum(axis=0)
    surprise = words["rarity"][content][first] - COMMON + 0.5
    views = [
        (holds.multiply(weights).tocsr() @ holds.T).toarray()
        for weights in (surprise**2 / np.sqrt(holders), surprise / holders)
    ]
    character = owners(prose.first_codes)
    marks = ~prose.letters & (prose.codes != ord(" "))
    shapes = np.where(
        prose.letters, 0, np.where((prose.codes >= 48) & (prose.codes <= 57), 48, prose.codes)
    )
    return [
        *views,
        _habits(prose, sentence[~content], words["hash"][~content], _FUNCTION_WORDS),
        _habits(prose, character, prose.trigrams() % _BUCKETS, _BUCKETS),
        _habits(prose, character[marks], (shapes << 21 | np.roll(shapes, -1))[marks], 40),
    ]


def _habits(prose: Prose, sentences: Ints, keys: Ints, most: int) -> Floats:
    """Products of the sentences' departures from the text's rates of its commonest keys."""
    _, key, uses = np.unique(keys, return_inverse=True, return_counts=True)
    rank = np.minimum(np.argsort(np.argsort(-uses, kind="stable")), most)
    cells = np.bincount(sentences * (most + 1) + rank[key], minlength=len(prose) * (most + 1))
    counts = cells.reshape(len(prose), -1)[:, :most]
    totals, shares = counts.sum(axis=0), np.diff(prose.first_words) / len(prose.words)
    departures = ((counts - np.outer(shares, totals)) / np.sqrt(totals + 5)).astype(np.float32)
    likeness: Floats = departures @ departures.T
    return likeness
