"""Where passages begin and end.

Around a cluster of chains, words are paired one to one. Each word then speaks for or against
lying in a passage, and the best cut is found as in a two-state hidden Markov model. So a
writer's own paragraph is left out even when copied ones stand on both sides of it.
"""

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.passage import LINK, Links
from dejatext.detect.words.anchors import FULL_WEIGHT, RUN_WEIGHT, Anchors
from dejatext.detect.words.tuning import Tuning
from dejatext.tasks.kernel import as_int, kernel, step
from dejatext.text.rarity import COMMON
from dejatext.text.tokens import CLAUSE, LINE, PARAGRAPH, SENTENCE, WHOLE, Words

MARGIN = 60
"""How many words a passage may reach beyond its outermost anchors."""

CUT = np.dtype(
    [
        ("start", np.int32),  # words [start, end) of ours, and the same of theirs
        ("end", np.int32),
        ("source_start", np.int32),
        ("source_end", np.int32),
        ("evidence", np.float32),  # the anchors inside, and what the words say for and against
        ("size", np.int32),  # of our side, or a third more than theirs if that is less
        ("matched", np.int32),  # words
        ("certain", np.bool_),  # whether it holds a verbatim run
    ]
)

_DRIFT = 35  # how far from where the anchors lead one to expect it a word's partner may be
_MAX_CHANGED = 2  # words in a row, within a phrase
_CERTAIN = 100.0


@step
def _same(one: np.void, other: np.void) -> bool:
    return bool(one["stem"] == other["stem"] or one["hash"] == other["hash"])


@step
def _pair_phrase(
    ours: Words, theirs: Words, partner: NDArray[np.int32], taken: NDArray[np.bool_], i: int, j: int
) -> None:
    """Pair two words, and their neighbours for as long as these are free and mostly agree."""
    partner[i], taken[j] = j, True
    for way in range(-1, 2, 2):
        a, b = i + way, j + way
        changed = 0
        while 0 <= a < len(ours) and 0 <= b < len(theirs) and changed <= _MAX_CHANGED:
            if partner[a] >= 0 or taken[b]:
                break
            changed += 1
            if _same(ours[a], theirs[b]):
                partner[a], taken[b], changed = b, True, 0
            a, b = a + way, b + way


@step
def _pair_words(ours: Words, theirs: Words, anchors: Anchors, drift: int) -> NDArray[np.int32]:
    """For each of our words its partner among theirs, or -1. `anchors` is not empty."""
    partner = np.empty(len(ours), np.int32)
    partner[:] = -1
    taken = np.zeros(len(theirs), np.bool_)
    for anchor in anchors:
        if anchor["weight"] == RUN_WEIGHT:
            partner[anchor["i"]], taken[anchor["j"]] = anchor["j"], True
    for least in range(2, -1, -1):  # strong anchors choose first
        for anchor in anchors:
            i, j = as_int(anchor["i"]), as_int(anchor["j"])
            if anchor["weight"] >= least / 2 and partner[i] < 0 and not taken[j]:
                _pair_phrase(ours, theirs, partner, taken, i, j)

    following = 0
    for i in range(len(ours)):
        while following < len(anchors) and anchors[following]["i"] < i:
            following += 1
        if partner[i] >= 0:
            continue
        left, right = anchors[max(0, following - 1)], anchors[min(following, len(anchors) - 1)]
        expected = left["j"] + i - left["i"]
        if right["i"] > left["i"]:
            share = (i - left["i"]) / (right["i"] - left["i"])
            expected = left["j"] + int(share * (right["j"] - left["j"]))
        # A common word needs a neighbour that agrees. Of equal candidates the nearest wins.
        best, best_worth = -1, 0
        for j in range(max(0, expected - drift), min(len(theirs), expected + drift + 1)):
            if ours[i]["stem"] == theirs[j]["stem"] and not taken[j]:
                phrase = (
                    i + 1 < len(ours)
                    and j + 1 < len(theirs)
                    and partner[i + 1] < 0
                    and not taken[j + 1]
                    and ours[i + 1]["stem"] == theirs[j + 1]["stem"]
                )
                worth = (drift + 1) * (1 + phrase) - abs(j - expected)
                if worth > best_worth and (phrase or ours[i]["rarity"] >= COMMON):
                    best, best_worth = j, worth
        if best >= 0:
            _pair_phrase(ours, theirs, partner, taken, i, best)
    return partner


@step
def _joined(partner: NDArray[np.int32], at: int) -> bool:
    """Whether words at - 1 and at are paired with two words that follow each other too."""
    return bool(0 < at < len(partner) and 0 < partner[at] == partner[at - 1] + 1)


@step
def _edge_gain(
    words: Words, partner: NDArray[np.int32], certain: NDArray[np.bool_], at: int, tuning: Tuning
) -> float:
    """What a passage gains by beginning or ending just before a word."""
    if _joined(partner, at) and certain[at] and certain[at - 1]:
        return -_CERTAIN
    gain = 0.0
    if (at < len(words) and certain[at]) or (at > 0 and certain[at - 1]):
        gain = tuning.at_run
    opens = words[at]["opens"] if at < len(words) else PARAGRAPH
    if opens == PARAGRAPH:
        return max(gain, tuning.at_paragraph)
    if opens == SENTENCE:
        return max(gain, tuning.at_sentence)
    if opens == CLAUSE:
        return max(gain, tuning.at_clause)
    return max(gain, tuning.at_line if opens == LINE else 0.0)


@step
def _judge_sentence(
    words: Words, rarity: NDArray[np.float32], partner: NDArray[np.int32], start: int
) -> tuple[int, bool]:
    """Where a sentence ends, and whether it has next to nothing from the source."""
    end = start
    terms = matched = 0
    while end == start or (end < len(words) and words[end]["opens"] < SENTENCE):
        terms += rarity[end] >= COMMON
        matched += rarity[end] >= COMMON and partner[end] >= 0
        matched += _joined(partner, end) and _joined(partner, end - 1)
        end += 1
    return end, terms >= 4 and 6 * matched <= terms


@step
def _cut(
    words: Words,
    rarity: NDArray[np.float32],
    partner: NDArray[np.int32],
    certain: NDArray[np.bool_],
    split_cost: float,
    tuning: Tuning,
) -> NDArray[np.int32]:
    """The best cut into one or more passages, as rows (start, end), the last passage first.

    `certain` words stand in verbatim runs, and are never left out. Each passage after the first
    costs `split_cost`.
    """
    count = len(words)
    # The best score so far of being in a passage, and of having left one; and where that passage
    # began. `earlier[start]` is where the passage before one that begins at `start` ended.
    inside, outside = -np.inf, -np.inf
    inside_start = outside_end = -1
    start_of = np.empty(count + 1, np.int32)
    earlier = np.empty(count + 1, np.int32)
    sentence_end, foreign = 0, 0.0
    # In a thorough rewording, a sentence without matches is nothing strange.
    paired = 0
    for at in range(count):
        paired += partner[at] >= 0
    foreign_cost = tuning.foreign_sentence * (2 * paired >= count - 2 * MARGIN)
    for at in range(count + 1):
        gain = _edge_gain(words, partner, certain, at, tuning)
        opening, opening_after = gain, -1
        if outside > split_cost:
            opening, opening_after = outside - split_cost + gain, outside_end
        if inside + gain > outside:
            outside, outside_end, start_of[at] = inside + gain, at, inside_start
        if at == count:
            break
        if opening > inside:
            inside, inside_start, earlier[at] = opening, at, opening_after

        if at == sentence_end:
            sentence_end, is_foreign = _judge_sentence(words, rarity, partner, at)
            foreign = foreign_cost * is_foreign
        if certain[at]:
            worth = _CERTAIN
        elif partner[at] < 0:
            worth = -(tuning.unmatched_rare if rarity[at] >= COMMON else tuning.unmatched_common)
        else:
            worth = tuning.matched_per_rarity * max(0.0, rarity[at] - COMMON)
            worth += tuning.matched_in_phrase * _joined(partner, at)
        inside += (worth - foreign) * (words[at]["size"] or WHOLE) / WHOLE

    passages = np.empty((count, 2), np.int32)
    found = 0
    while outside_end >= 0:
        passages[found, 0], passages[found, 1] = start_of[outside_end], outside_end
        outside_end = earlier[start_of[outside_end]]
        found += 1
    return passages[:found]


@step
def _trim(words: Words, partner: NDArray[np.int32], start: int, end: int) -> tuple[int, int]:
    """Leave out whole sentences at either end in which no word is matched, such as a heading."""
    for at in range(start, end):
        start = at if words[at]["opens"] >= SENTENCE else start
        if partner[at] >= 0:
            break
    for at in range(end - 1, start, -1):
        if partner[at] >= 0:
            break
        end = at if words[at]["opens"] >= SENTENCE else end
    return start, end


@step
def _size(words: Words, partner: NDArray[np.int32], start: int, end: int) -> int:
    """From the first matched word to the last."""
    while start < end - 1 and partner[start] < 0:
        start += 1
    while start < end - 1 and partner[end - 1] < 0:
        end -= 1
    return as_int(words[end - 1]["place"] + words[end - 1]["size"] - words[start]["place"])


@kernel
def cut_passages(
    ours: Words,
    theirs: Words,
    rarity: NDArray[np.float32],
    anchors: Anchors,
    summary: np.bool_,
    tuning: Tuning,
) -> tuple[NDArray[np.void], Links]:
    """The passages around some anchors, and a link for each of our words.

    A summary draws on all of `theirs`, so a word's partner may lie anywhere in it.
    """
    partner = _pair_words(ours, theirs, anchors, len(theirs) if summary else _DRIFT)
    certain = np.zeros(len(ours), np.bool_)
    for anchor in anchors:
        certain[anchor["i"]] |= anchor["weight"] == RUN_WEIGHT
    stretches = _cut(ours, rarity, partner, certain, tuning.split_cost, tuning)

    cuts = np.zeros(len(stretches), CUT)
    links = np.zeros(len(ours), LINK)
    for n in range(len(cuts)):
        start, end = as_int(stretches[n, 0]), as_int(stretches[n, 1])
        low, high = len(theirs), 0
        for i in range(start, end):
            if partner[i] >= 0:
                low, high = min(low, partner[i]), max(high, partner[i])
        if low > high:
            continue
        if not summary:
            start, end = _trim(ours, partner, start, end)
        # The source's side is cut in the same way, but into a single passage.
        low = max(0, low - MARGIN)
        near = theirs[low : high + MARGIN + 1]
        back = np.empty(len(near), np.int32)
        near_rarity = np.empty(len(near), np.float32)
        near_certain = np.zeros(len(near), np.bool_)
        for j in range(len(near)):
            back[j], near_rarity[j] = -1, near[j]["rarity"]
        for i in range(start, end):
            if partner[i] >= 0:
                j = partner[i] - low
                back[j], near_rarity[j] = i, rarity[i]
                near_certain[j] |= certain[i]
        best = _cut(near, near_rarity, back, near_certain, np.inf, tuning)
        first, last = _trim(near, back, as_int(best[0, 0]), as_int(best[0, 1]))

        cut = cuts[n]
        cut["start"], cut["end"] = start, end
        cut["source_start"], cut["source_end"] = low + first, low + last
        cut["size"] = min(_size(ours, partner, start, end), 4 * _size(near, back, first, last) // 3)
        if summary:
            cut["source_start"], cut["source_end"] = 0, len(theirs)
        for i in range(start, end):
            cut["certain"] |= certain[i]
            if cut["source_start"] <= partner[i] < cut["source_end"]:
                cut["matched"] += 1
                link, word = links[i], theirs[partner[i]]
                link["start"], link["end"], link["certain"] = word["start"], word["end"], certain[i]
                link["same"] = word["hash"] == ours[i]["hash"]
                link["joined"] = i > start and links[i - 1]["end"] > 0 and _joined(partner, i)
                for before in range(max(start, i - 1 - _MAX_CHANGED), i):
                    link["in_step"] |= 0 <= partner[before] == partner[i] - i + before
            worth = tuning.evidence_per_join * links[i]["joined"]
            if links[i]["end"] > 0:
                worth += tuning.evidence_per_rarity * max(0.0, rarity[i] - COMMON)
            else:
                worth -= tuning.evidence_per_miss
            cut["evidence"] += worth * ours[i]["weight"]
    n = len(cuts) - 1
    for anchor in anchors:
        while n > 0 and cuts[n]["end"] <= anchor["i"]:
            n -= 1
        cut = cuts[n]
        if cut["start"] <= anchor["i"] < cut["end"]:
            inside = cut["source_start"] <= anchor["j"] < cut["source_end"]
            cut["evidence"] += inside * min(anchor["weight"], FULL_WEIGHT)
    return cuts, links
