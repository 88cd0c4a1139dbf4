"""From an extent to a passage: which sentences answer to which, and the words that they share."""

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.passage import LINK, Links, Passage, tie_sentence
from dejatext.detect.rewrites.comparison import Comparison
from dejatext.detect.rewrites.extents import Extent
from dejatext.tasks.kernel import brief_kernel
from dejatext.text.rarity import COMMON
from dejatext.text.tokens import Words

_PAIRED = -0.7  # the log odds from which a sentence of a rewrite is shown with its partner
_JOINED, _JOINED_SHARE = 1.5, 0.4  # terms tied to a further sentence, for that to be paired too
_PHRASE = 3  # words in a row, which are tied wherever the source's passage has them


def make_passage(comparison: Comparison, extent: Extent, first_word: int) -> Passage:
    """`first_word` is the number of our side's first in the document."""
    (ours, theirs), view = comparison.sides, comparison.views[0]
    rows, columns = slice(*extent.ours), slice(*extent.theirs)
    ranges, their_ranges = ours.ranges[rows], theirs.ranges[columns]
    start, low, spans = ranges[0, 0], their_ranges[0, 0], theirs.spans[columns]
    links = np.zeros(ranges[-1, 1] - start, LINK)
    paired, cosines = view.paired[rows, columns], view.cosines[rows, columns]
    nearest = (cosines + paired / (np.diff(ours.firsts)[rows, None] + 1)).argmax(axis=1)
    reaches = np.zeros((len(ranges), 4), np.int64)
    for row, column in enumerate(nearest.tolist()):
        least = max(_JOINED, _JOINED_SHARE * paired[row, column])
        first = column - (column > 0 and paired[row, column - 1] >= least)
        last = column + (column + 1 < len(spans) and paired[row, column + 1] >= least)
        a, b = ranges[row] - start
        reaches[row, :2] = a, b
        if extent.odds[row] > _PAIRED and b > a:
            reaches[row, 2:] = their_ranges[first, 0] - low, their_ranges[last, 1] - low
            tie_sentence(links[a:b], spans[first : last + 1], max(0.01, cosines[row, column]))
            links["chained"][a:b] = True
    own = ours.words[start : start + len(links)]
    _tie_words(own, theirs.words[low : their_ranges[-1, 1]], reaches, links)
    return Passage(first_word + int(start), links, int(spans[0, 0]), int(spans[-1, 1]))


@brief_kernel
def _tie_words(ours: Words, theirs: Words, reaches: NDArray[np.int64], links: Links) -> None:
    """The longest phrases, from the left. `reaches` has each sentence's words and its pair's."""
    taken, last, last_there = np.zeros(len(theirs), np.bool_), -9, -9
    for row in range(len(reaches)):
        at = max(reaches[row, 0], last + 1)
        while at < reaches[row, 1]:
            best, place = 0, 0
            for there in range(len(theirs)):
                length, telling = 0, False
                while (
                    at + length < len(ours)
                    and there + length < len(theirs)
                    and ours[at + length]["stem"] == theirs[there + length]["stem"]
                    and not taken[there + length]
                ):
                    telling |= ours[at + length]["rarity"] >= COMMON
                    length += 1
                near = reaches[row, 2] <= there < reaches[row, 3]
                if length > best and (length >= _PHRASE or (near and telling)):
                    best, place = length, there
            for there in range(place, place + best):
                link, word = links[at], theirs[there]
                link["start"], link["end"] = word["start"], word["end"]
                link["same"] = word["hash"] == ours[at]["hash"]
                link["joined"] = at - last == 1 and there - last_there == 1
                link["in_step"] = at - last <= 3 and 0 < there - last_there <= 3
                taken[there], last, last_there = True, at, there
                at += 1
            at += best == 0
