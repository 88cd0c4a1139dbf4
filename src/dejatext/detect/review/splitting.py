"""Cutting a passage into the parts that become matches."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.checked import Kind
from dejatext.detect.passage import Passage
from dejatext.detect.review.taken import find_taken
from dejatext.text.masks import Mask, edges_of, stretches_of
from dejatext.text.rarity import COMMON
from dejatext.text.tokens import SENTENCE, WHOLE, Words

_MIN_PART = 4  # matched words; fewer say nothing about how a passage was presented
_MIN_REWORDED = 8 * WHOLE  # a shorter part is a scrap, unless it is in the source's words
_MIN_BY_MEANING = 30 * WHOLE  # no shorter paraphrase is found by meaning alone


def split_passage(
    passage: Passage, labels: NDArray[np.int64], words: Words, cited: Mask, credited: Mask
) -> Iterator[tuple[Passage, int]]:
    """The taken stretches, cut where the label changes. Scraps are dropped, unless verbatim.

    `cited` words are cited but not quoted. A phrase or a sentence of them that is close to the
    source, though short of a verbatim run, is not cut out to be counted by itself. Nor is a loose
    sentence beside `credited` words, which have a citation: it leads in to them, or comments.
    """
    links, own = passage.links, words[passage.start : passage.end]
    if links["certain"].all() and (labels == labels[0]).all():
        yield passage, int(labels[0])
        return
    if _is_remnant(passage, own):
        return
    labels = _without_scraps(passage, labels, own)
    cuts = np.append(False, np.diff(labels) != 0)
    tied = passage.tied
    taken = np.ones_like(tied) if passage.whole else find_taken(passage, own, cuts, cited)
    within = np.append(cuts & (own["opens"] < SENTENCE), False)
    for first, last in stretches_of(taken):
        inner = (np.flatnonzero(cuts[first + 1 : last]) + first + 1).tolist()
        for start, end in pairwise([first, *inner, last]):
            places = (np.flatnonzero(tied[start:end]) + start).tolist()
            if not places:
                continue
            # At a cut in a sentence, unmatched words are a citation or a lead-in.
            a = places[0] if within[start] else start
            b = places[-1] + 1 if within[end] else end
            part = passage.part(passage.start + a, passage.start + b)
            aside = bool(credited.any()) and not credited[a]
            if part and (passage.whole or not _is_scrap(part, own[a:b], bool(cited[a]), aside)):
                yield part, int(labels[a])


def _without_scraps(passage: Passage, labels: NDArray[np.int64], words: Words) -> NDArray[np.int64]:
    """A few words with a label of their own get their neighbour's, if they are one copy with it."""
    cuts = edges_of(labels)
    tied, certain = passage.tied, passage.links["certain"]
    matched = passage.links["end"] > 0
    parts = [
        (a, b)
        for a, b in pairwise(cuts)
        if (matched if certain[a:b].any() else tied)[a:b].sum() >= _MIN_PART
    ]
    if not parts:
        return np.full_like(labels, np.bincount(labels[tied], minlength=1).argmax())
    labels, floor = labels.copy(), 0
    for (start, end), (ceiling, _) in pairwise([*parts, (len(labels), 0)]):
        label, first, last = labels[start], start, end
        while start > floor and certain[start - 1]:
            start -= 1
        while end < ceiling and certain[end]:
            end += 1
        if start > floor and _is_chance(words[start:first]):
            start = first
        if ceiling < len(labels) and labels[ceiling] == label and not certain[end - 1]:
            end = ceiling
        elif end < ceiling and _is_chance(words[last:end]):
            end = last
        labels[start:end], floor = label, end
    return labels


def _is_chance(words: Words) -> bool:
    """Whether a run may reach over them by chance, as from a quotation into "The author says"."""
    return len(words) <= 2 and bool((words["rarity"] < COMMON).all())


def _is_remnant(passage: Passage, words: Words) -> bool:
    """Whether others have left of it only a sentence or two, in which no words agree."""
    links = passage.links
    if passage.whole or links["foreign"].any() or words["size"].sum() >= _MIN_BY_MEANING:
        return False
    return bool(np.count_nonzero(links["end"]) < _MIN_PART and not links["certain"].any())


def _is_scrap(part: Passage, words: Words, cited: bool, aside: bool) -> bool:
    links = part.links
    if not _is_chance(words[links["certain"]]):
        return False
    if np.count_nonzero(part.tied) < _MIN_PART:
        return True
    if aside and part.kind is Kind.PARAPHRASED and words["size"].sum() < _MIN_BY_MEANING:
        return True
    if cited and part.summary and part.kind in (Kind.VERBATIM, Kind.EDITED):
        return not (words["opens"][1:] >= SENTENCE).any()
    phrased = np.count_nonzero(links["joined"]) + 1 >= _MIN_PART
    return not phrased and int(words["size"].sum()) < _MIN_REWORDED
