"""The writer's own running text, cut into sentences. Every method starts from it."""

import re
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.intrinsic.omissions import KEPT, NOT_PROSE
from dejatext.text.characters import (
    ABUGIDA,
    ACCENT,
    CAPITAL,
    DIGIT,
    FOLD_BITS,
    INVISIBLE,
    NEWLINE,
    SPACE,
    TABLE_SIZE,
    character_table,
)
from dejatext.text.document import Span
from dejatext.text.masks import Mask
from dejatext.text.tokens import SENTENCE, Words, code_points

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.floating[Any]]

_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_NEW_LINE = re.compile(r"\n")
_LONG_LINE = 130  # a line of more code points is a whole paragraph
_LONGEST_SENTENCE = 150  # words; a text without stops is cut all the same
_LONGEST_HEADING = 12
_ENDINGS = code_points(".!?:;,…\"'”’“»«)]-—。！？।؟۔")


@dataclass(frozen=True, slots=True)
class Prose:
    """Arrays about seams have one more entry than there are sentences: seam n precedes number n."""

    text: str
    """All of the document's."""
    words: Words
    codes: Ints
    """Its characters in lower case, with one space for any white space, so layout is no clue."""
    letters: Mask
    """Which of `codes` are letters."""
    first_words: Ints
    """For each seam, the number of `words` before it."""
    first_codes: Ints
    starts: Ints
    """Of each sentence in `text`, with any quotation that opens its paragraph."""
    ends: Ints
    paragraphs: Mask
    """Which seams lie between paragraphs."""
    headings: Mask
    """At which seams a heading, a table or the like was left out."""

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, first: int, last: int) -> Span:
        """Of the sentences from seam `first` to seam `last`."""
        return Span(int(self.starts[first]), int(self.ends[last - 1]))

    def spelled(self) -> list[str]:
        """The words as they were written."""
        places = zip(self.words["start"].tolist(), self.words["end"].tolist(), strict=True)
        return [self.text[start:end] for start, end in places]

    def part(self, first: int, last: int) -> "Prose":
        seams = slice(first, last + 1)
        words, codes = self.first_words[seams], self.first_codes[seams]
        return Prose(
            self.text,
            self.words[words[0] : words[-1]],
            self.codes[codes[0] : codes[-1]],
            self.letters[codes[0] : codes[-1]],
            words - words[0],
            codes - codes[0],
            self.starts[first:last],
            self.ends[first:last],
            self.paragraphs[seams],
            self.headings[seams],
        )

    def trigrams(self) -> Ints:
        """A number for the three characters that start at each of `codes`."""
        return self.codes << 42 | np.roll(self.codes, -1) << 21 | np.roll(self.codes, -2)


def owners(firsts: Ints) -> Ints:
    """For each item, the number of its sentence."""
    return np.repeat(np.arange(len(firsts) - 1), np.diff(firsts))


def running(values: NDArray[Any]) -> NDArray[Any]:
    """The sums of the first 0, 1, 2, ... rows."""
    sums = np.cumsum(values, axis=0)
    return np.concatenate([np.zeros((1, *sums.shape[1:]), sums.dtype), sums])


def read_prose(text: str, words: Words, marks: NDArray[np.uint8]) -> Prose:
    """Keep what `marks` keeps, after marking in it whatever is not prose. Needs a word."""
    classes, folds = character_table()
    points = np.minimum(code_points(text), TABLE_SIZE - 1)
    kinds = classes[points]
    spaces = (kinds == SPACE) | (kinds == NEWLINE)
    letters = (kinds <= ABUGIDA) & (kinds != DIGIT)

    paragraph = _paragraph_breaks(text).searchsorted(words["start"])
    opens = (words["opens"] >= SENTENCE) | (np.diff(paragraph, prepend=-1) > 0)
    number = np.arange(len(words))
    since = number - np.maximum.accumulate(number * opens)
    firsts = np.flatnonzero(since % _LONGEST_SENTENCE == 0)
    starts, ends = _edges(words, firsts, spaces)
    paragraph = paragraph[firsts]

    heading = (
        np.bincount(paragraph, np.diff(firsts, append=len(words)))[paragraph] <= _LONGEST_HEADING
    ) & ~np.isin(points[ends[paragraph.searchsorted(paragraph, "right") - 1] - 1], _ENDINGS)
    odd = heading | _is_formula(words, firsts, starts, letters, ~spaces & (marks == KEPT))
    odd |= _is_names(words, firsts, kinds)
    for start, end in zip(starts[odd], ends[odd], strict=True):
        marks[start:end][marks[start:end] == KEPT] = NOT_PROSE

    is_kept = marks[words["start"]] == KEPT
    sizes = np.add.reduceat(is_kept.astype(np.int64), firsts)
    kept = np.flatnonzero(sizes)
    places = np.flatnonzero((marks == KEPT) & (kinds != ACCENT) & (kinds != INVISIBLE))
    places = places[~(spaces[places] & np.append(True, spaces[places])[:-1])]
    places = places[places >= (starts[kept[0]] if len(kept) else len(text))]
    codes = folds[points[places]].astype(np.int64) & (1 << FOLD_BITS) - 1
    codes = np.where(letters[places], codes, points[places])

    # Speech and quotations belong to the paragraph that they stand in.
    own = paragraph[kept]
    breaks = np.diff(own, prepend=-1, append=-1) != 0
    return Prose(
        text,
        words[is_kept],
        np.where(spaces[places], ord(" "), codes),
        letters[places],
        running(sizes[kept]),
        np.append(places.searchsorted(starts[kept]), len(places)),
        starts[np.where(breaks[:-1], paragraph.searchsorted(own), kept)],
        ends[np.where(breaks[1:], paragraph.searchsorted(own, "right") - 1, kept)],
        breaks,
        np.diff(running(marks[starts] == NOT_PROSE)[np.append(kept, len(starts))], prepend=0) > 0,
    )


def _paragraph_breaks(text: str) -> Ints:
    """At blank lines, unless the text has few and keeps each paragraph on one line."""
    breaks = list(_BLANK_LINE.finditer(text))
    long = [len(line) for line in text.split("\n") if len(line) > _LONG_LINE]
    if 2 * sum(long) > len(text) and len(long) > 2 * len(breaks):
        breaks = list(_NEW_LINE.finditer(text))
    return np.array([found.start() for found in breaks], np.int64)


def _edges(words: Words, firsts: Ints, spaces: Mask) -> tuple[Ints, Ints]:
    """Where each sentence starts and ends, with the marks that cling to its words."""
    blanks = np.append(-1, np.flatnonzero(spaces))
    opening = words["start"][firsts]
    starts = blanks[blanks.searchsorted(opening) - 1] + 1
    starts = np.where(starts >= np.append(0, words["end"])[firsts], starts, opening)
    ink = np.flatnonzero(~spaces)
    return starts, ink[ink.searchsorted(np.append(starts[1:], len(spaces))) - 1] + 1


def _is_names(words: Words, firsts: Ints, kinds: NDArray[np.uint8]) -> Mask:
    """Sentences such as a list of authors. Those all in capitals are only loud."""
    titled = (kinds[words["start"]] == CAPITAL) & (kinds[words["end"] - 1] != CAPITAL)
    count = np.add.reduceat(titled, firsts, dtype=np.int64)
    names: Mask = count > 3 + 0.55 * np.diff(firsts, append=len(words))
    return names


def _is_formula(words: Words, firsts: Ints, starts: Ints, letters: Mask, ink: Mask) -> Mask:
    """Sentences that are thick with figures and signs, or with letters that stand alone."""
    inked = np.add.reduceat(ink, starts, dtype=np.int64)
    lettered = np.add.reduceat(ink & letters, starts, dtype=np.int64)
    alone = (
        (words["end"] - words["start"] == 1)
        & (words["size"] > 0)
        & (words["stem"] == words["hash"])
    )
    lone = np.add.reduceat(alone, firsts, dtype=np.int64)
    sizes = np.diff(firsts, append=len(words))
    formula: Mask = (inked - lettered > 3 + 0.2 * inked) | (lone > 2 + 0.3 * sizes)
    return formula
