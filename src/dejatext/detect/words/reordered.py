"""Reordered passages: long stretches with the same rare words, in so new an order that no chain
forms. Honest texts on one subject share far fewer of their rare words than is asked for here.
"""

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.passage import Passage
from dejatext.detect.words.anchors import Anchors
from dejatext.detect.words.edges import cut_passages
from dejatext.detect.words.tuning import Tuning
from dejatext.tasks.kernel import brief_kernel
from dejatext.text.tokens import WHOLE, Words

_WINDOW = 600  # words, in which anchors outside all chains must weigh the next line's worth
_MIN_LOOSE_WEIGHT = 35.0
_RARE = 9.0
_MIN_STEMS = 30  # distinct rare stems in common
_MIN_SHARE = 0.45  # of each side's distinct rare stems
_MISS = 0.4  # what a rare word costs if the other side lacks it; one that it has gains 1


def find_reordered(
    suspicious: Words,
    source: Words,
    rarity: NDArray[np.float32],
    anchors: Anchors,
    chain_of: NDArray[np.int32],
    passages: list[Passage],
    tuning: Tuning,
) -> list[Passage]:
    """The passages, with each reordered stretch in place of those that lie in it."""
    loose = chain_of < 0
    if np.count_nonzero(loose) < _MIN_STEMS:
        return passages
    while True:
        start, end, weight = _heaviest_window(suspicious, anchors, loose)
        if weight < _MIN_LOOSE_WEIGHT:
            break
        box = _settle(suspicious, source, start, end, passages)
        if not box:
            break
        a, b, c, d = box
        loose &= (anchors["i"] < min(a, start)) | (anchors["i"] >= max(b, end))
        own = anchors[(anchors["i"] >= a) & (anchors["i"] < b)]
        own = own[(own["j"] >= c) & (own["j"] < d)]
        if len(own):
            own["i"] -= a
            own["j"] -= c
            whole = tuning._replace(
                split_cost=np.inf, unmatched_rare=0.0, unmatched_common=0.0, foreign_sentence=0.0
            )
            cuts, links = cut_passages(
                suspicious[a:b], source[c:d], rarity[a:b], own, np.True_, whole
            )
            start, end, *_ = cuts[0].tolist()
            span = int(source["start"][c]), int(source["end"][d - 1])
            found = Passage(a + start, links[start:end], *span)
            passages = [p for p in passages if not found.holds(p)] + [found]
    return passages


@brief_kernel
def _heaviest_window(
    words: Words, anchors: Anchors, loose: NDArray[np.bool_]
) -> tuple[int, int, float]:
    """The words from its first loose anchor to its last, and the weight of those anchors."""
    start = end = ahead = last = 0
    weight = most = 0.0
    for first in range(len(anchors)):
        if loose[first]:
            limit = words[anchors[first]["i"]]["place"] + _WINDOW * WHOLE
            while ahead < len(anchors) and words[anchors[ahead]["i"]]["place"] < limit:
                if loose[ahead]:
                    weight, last = weight + anchors[ahead]["weight"], ahead
                ahead += 1
            if weight > most:
                start, end, most = anchors[first]["i"], anchors[last]["i"] + 1, weight
            weight -= anchors[first]["weight"]
    return start, end, most


def _settle(
    suspicious: Words, source: Words, start: int, end: int, passages: list[Passage]
) -> tuple[int, int, int, int] | None:
    """Let each side in turn choose the stretch that best fits the other's. None if they differ."""
    free = (suspicious["rarity"] >= _RARE) & (suspicious["weight"] > 0.3)
    for passage in passages:
        free[passage.start : passage.end] = False
    ours, theirs = np.flatnonzero(free), np.flatnonzero(source["rarity"] >= _RARE)
    our_stems, their_stems = suspicious["stem"][ours], source["stem"][theirs]
    mine = slice(*np.searchsorted(ours, [start, end]))
    for _ in range(2):
        other = _best_stretch(their_stems, our_stems[mine])
        if other.stop - other.start < _MIN_STEMS:
            return None
        mine = _best_stretch(our_stems, their_stems[other])
    stems = np.unique(our_stems[mine]), np.unique(their_stems[other])
    shared = len(np.intersect1d(*stems, assume_unique=True))
    if shared < max(_MIN_STEMS, _MIN_SHARE * max(map(len, stems))):
        return None
    edges = ours[mine][0], ours[mine][-1] + 1, theirs[other][0], theirs[other][-1] + 1
    a, b, c, d = map(int, edges)
    return a, b, c, d


def _best_stretch(stems: NDArray[np.uint32], wanted: NDArray[np.uint32]) -> slice:
    if not len(wanted):
        return slice(0, 0)
    wanted = np.sort(wanted)
    found = wanted.take(wanted.searchsorted(stems), mode="clip") == stems
    total = np.zeros(len(stems) + 1)
    np.where(found, 1, -_MISS).cumsum(out=total[1:])
    end = int((total - np.minimum.accumulate(total)).argmax())
    return slice(int(total[: end + 1].argmin()), end)
