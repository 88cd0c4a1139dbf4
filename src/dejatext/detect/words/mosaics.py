"""Mosaics: a writer who has set several phrases of a source among their own words.

By itself such a phrase is too short to report. Near the others it is no chance.
"""

import numpy as np

from dejatext.detect.passage import LINK, Passage
from dejatext.detect.words.runs import find_runs
from dejatext.text.rarity import COMMON
from dejatext.text.tokens import WHOLE, Words

_PHRASE = 8  # words, and at least the next line's share of `min_words`
_PHRASE_SHARE = 0.4
_MIN_RARITY = 12.0  # summed over its words; a name or a set phrase has less
_MIN_KNOWN = 2  # phrases in summaries
_NEAR = 500  # words from one of those


def find_phrases(
    suspicious: Words, source: Words, passages: list[Passage], min_words: int
) -> list[Passage]:
    """The further phrases of a mosaic, outside all the passages."""
    if not any(p.summary and (p.exact & ~p.links["certain"]).any() for p in passages):
        return []
    least = max(_PHRASE, round(_PHRASE_SHARE * min_words))
    partner = find_runs(suspicious, source, least)
    follows = np.append(False, (partner[:-1] >= 0) & (np.diff(partner) == 1))
    firsts = np.flatnonzero((partner >= 0) & ~follows)
    ends = np.flatnonzero((partner >= 0) & ~np.append(follows[1:], False)) + 1
    known, phrases = [], []
    for start, end in zip(firsts.tolist(), ends.tolist(), strict=True):
        own = suspicious[start:end]
        rarity = np.maximum(0, own["rarity"] - COMMON) @ own["weight"]
        if own["size"].sum() < least * WHOLE or rarity < _MIN_RARITY:
            continue
        around = [p for p in passages if p.start < end and start < p.end]
        if any(p.summary for p in around):
            known.append(start)
        elif not around:
            phrases.append(_phrase(start, source[partner[start:end]]))
    if len(known) < _MIN_KNOWN:
        return []
    return [each for each in phrases if any(abs(each.start - at) <= _NEAR for at in known)]


def _phrase(start: int, theirs: Words) -> Passage:
    links = np.zeros(len(theirs), LINK)
    links["start"], links["end"], links["same"] = theirs["start"], theirs["end"], True
    links["joined"][1:] = links["in_step"][1:] = True
    return Passage(start, links, int(theirs["start"][0]), int(theirs["end"][-1]))
