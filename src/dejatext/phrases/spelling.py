"""Finding the words of a vocabulary that fit a word with operators in it.

All words are read side by side, as the set of places that the pattern so far can have reached.
Nothing is tried twice, so the time is at most the pattern's length times the vocabulary's.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dejatext.phrases.query import Shape, WordPart

_Places = NDArray[np.intp]
_GAP = ord("\n")


class Spellings:
    def __init__(self, words: Sequence[str]) -> None:
        text = "\n".join([*words, ""])
        codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        codes = codes.astype(np.min_scalar_type(codes.max(initial=0)))
        self._forward = _Direction(codes)
        self._backward = _Direction(np.roll(codes[::-1], -1))
        self._last = len(words) - 1

    def fitting(self, shape: Shape) -> _Places:
        """The numbers of the words that fit, rising."""
        steps = _steps(shape)
        if _anchor(steps[::-1]) > _anchor(steps):
            return self._last - self._backward.fitting(_simplify(steps[::-1]))[::-1]
        return self._forward.fitting(_simplify(steps))


def _steps(shape: Shape) -> list[WordPart]:
    steps = []
    for piece in shape:
        steps += [WordPart("text", c) for c in piece.letters] if piece.kind == "text" else [piece]
    return steps


def _anchor(steps: list[WordPart]) -> int:
    """How well the beginning narrows the search: by a letter at once, later, or after a star."""
    first = next((i for i, step in enumerate(steps) if step.kind != "?"), None)
    return 0 if first is None or steps[first].kind == "*" else 1 if first else 2


def _optional(step: WordPart) -> bool:
    return step.kind == "[" and len(step.letters) == 1


def _simplify(steps: list[WordPart]) -> list[WordPart]:
    """The same pattern, in which a star is followed by the end or by letters that must be there."""
    simple: list[WordPart] = []
    for step in steps:
        if not simple or simple[-1].kind != "*":
            simple.append(step)
        elif step.kind == "?":
            simple.insert(-1, step)
        elif step.kind != "*" and not _optional(step):
            simple.append(step)
    return simple


class _Direction:
    """The words in one direction of reading, each followed by a gap."""

    def __init__(self, codes: NDArray[np.uint32]) -> None:
        self._codes = codes
        self._ends = np.flatnonzero(codes == _GAP)
        self._starts = np.concatenate([[0], self._ends + 1])[:-1]
        self._initials = codes[self._starts]

    def fitting(self, steps: list[WordPart]) -> _Places:
        places, after_star = self._starts, False
        for step in steps:
            if not len(places):
                break
            if step.kind != "*":
                places = self._take(places, step, after_star)
            after_star = step.kind == "*"
        if not after_star:
            places = places[self._codes[places] == _GAP]
        return self._earliest(places)[0]

    def _take(self, places: _Places, step: WordPart, after_star: bool) -> _Places:
        if step.kind == "?":
            return np.asarray(places[self._codes[places] != _GAP] + 1)
        if after_star:
            found = self._anywhere_from(places, step.letters)
        else:
            codes = self._initials if places is self._starts else self._codes[places]
            found = places[_among(codes, step.letters)]
        if step.kind == "{":
            return self._reordered(found, step.letters)
        if not _optional(step):
            return found + 1
        both = np.sort(np.concatenate([places, found + 1]), kind="stable")
        distinct: _Places = both[np.diff(both, prepend=-1) > 0]
        return distinct

    def _anywhere_from(self, places: _Places, letters: str) -> _Places:
        """Where one of the letters stands, from any of the places to the end of its word."""
        if places is self._starts:
            return np.flatnonzero(_among(self._codes, letters))
        words, first = self._earliest(places)
        lengths = self._ends[words] - first
        later = np.repeat(first - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        return np.compress(_among(self._codes[later], letters), later)

    def _reordered(self, places: _Places, letters: str) -> _Places:
        for offset in range(1, len(letters)):
            places = places[_among(self._codes[places + offset], letters)]
        windows = np.sort(self._codes[places[:, None] + np.arange(len(letters))])
        return np.compress((windows == sorted(map(ord, letters))).all(1), places) + len(letters)

    def _earliest(self, places: _Places) -> tuple[_Places, _Places]:
        """The words that hold the rising places, and the first place in each."""
        words = np.searchsorted(self._ends, places)
        new = np.diff(words, prepend=-1) > 0
        return words[new], places[new]


def _among(codes: NDArray[np.uint32], letters: str) -> NDArray[np.bool_]:
    found = np.zeros(len(codes), np.bool_)
    for letter in set(letters):
        found |= codes == ord(letter)
    return found
