"""Anchors: words that both texts use near the same other words.

Each uncommon word is paired with each of the next few, in either order, so that a pair survives
insertions, deletions and shuffling. A pair that both texts have is a seed, and an anchor adds up
the seeds that join one suspicious word to one source word.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from dejatext.fingerprint.seeds import REACH
from dejatext.tasks.kernel import as_int, step
from dejatext.text.rarity import COMMON
from dejatext.text.tokens import Words

ANCHOR = np.dtype([("i", np.int32), ("j", np.int32), ("weight", np.float32)])
"""Suspicious word i is source word j."""
Anchors: TypeAlias = NDArray[np.void]

FULL_WEIGHT = 5.0
"""The most that seeds can give an anchor: half of each pair with `REACH` words on both sides."""
RUN_WEIGHT = 100.0
"""Marks a word in a verbatim run, and is enough for a chain alone."""

_FULL_RARITY = 18.0  # a seed whose two rarities add up to this weighs 1
_MAX_WAYS = 12  # a pair that matches in more ways says nothing about where it belongs
_PRIOR_WORDS = 1000  # keeps a word that a very short text repeats from looking common

# An uncommon word whose stem both texts have. `rank` counts all uncommon words of its text.
_TERM = np.dtype([("at", np.int32), ("rank", np.int32), ("stem", np.int32)])
_STEM = np.dtype([("key", np.uint32), ("ours", np.int32), ("theirs", np.int32)])
_PAIR = np.dtype([("key", np.int64), ("ours", np.int32), ("theirs", np.int32), ("last", np.int64)])
_PLACE = np.dtype([("low", np.int32), ("high", np.int32), ("previous", np.int32)])


@step
def _slots_for(count: int) -> int:
    slots = 16
    while slots < 2 * count:
        slots *= 2
    return slots


@step
def _stem_slot(stems: NDArray[np.void], key: int) -> int:
    slot = key & (len(stems) - 1)
    while stems[slot]["theirs"] and stems[slot]["key"] != key:
        slot = (slot + 1) & (len(stems) - 1)
    return slot


@step
def _pair_slot(pairs: NDArray[np.void], key: int) -> int:
    slot = (key * 0x2545F4914F6CDD1D >> 32) & (len(pairs) - 1)
    while pairs[slot]["theirs"] and pairs[slot]["key"] != key:
        slot = (slot + 1) & (len(pairs) - 1)
    return slot


@step
def _pair_key(one: int, other: int) -> int:
    return int(min(one, other)) << 31 | max(one, other)


@step
def _shared_terms(words: Words, stems: NDArray[np.void], count_ours: np.bool_) -> NDArray[np.void]:
    terms = np.empty(len(words), _TERM)
    count = rank = 0
    for at in range(len(words)):
        if words[at]["rarity"] >= COMMON:
            slot = _stem_slot(stems, words[at]["stem"])
            if count_ours and stems[slot]["theirs"]:
                stems[slot]["ours"] += 1
            if stems[slot]["ours"]:
                terms[count]["at"], terms[count]["rank"], terms[count]["stem"] = at, rank, slot
                count += 1
            rank += 1
    return terms[:count]


@step
def _near(terms: NDArray[np.void], first: int, second: int) -> bool:
    return bool(second < len(terms) and terms[second]["rank"] - terms[first]["rank"] <= REACH)


@step
def find_anchors(
    suspicious: Words, source: Words, runs: NDArray[np.int32]
) -> tuple[Anchors, NDArray[np.float32]]:
    """The anchors in order of i, and each suspicious word's rarity within these two texts.

    A word that the texts keep using is their subject, or a common word of a language without
    frequency lists. Either way it is weak evidence, so its rarity is lowered.
    """
    stems = np.zeros(_slots_for(len(source)), _STEM)
    for j in range(len(source)):
        if source[j]["rarity"] >= COMMON:
            slot = _stem_slot(stems, source[j]["stem"])
            stems[slot]["key"] = source[j]["stem"]
            stems[slot]["theirs"] += 1
    ours = _shared_terms(suspicious, stems, np.bool_(True))
    theirs = _shared_terms(source, stems, np.bool_(False))

    rarity = np.empty(len(suspicious), np.float32)
    for i in range(len(suspicious)):
        rarity[i] = suspicious[i]["rarity"]
    for term in ours:
        repeats = stems[term["stem"]]["ours"] + stems[term["stem"]]["theirs"] - 2
        if repeats:
            local = np.log((len(suspicious) + len(source) + _PRIOR_WORDS) / repeats)
            rarity[term["at"]] = min(rarity[term["at"]], local + 1.5)

    # The source's pairs, each with a linked list of the places where it stands.
    total = 0
    for first in range(len(theirs)):
        for second in range(first + 1, first + 1 + REACH):
            total += _near(theirs, first, second)
    pairs = np.zeros(_slots_for(total), _PAIR)
    places = np.empty(total, _PLACE)
    count = 0
    for first in range(len(theirs)):
        second = first + 1
        while _near(theirs, first, second):
            low, high = theirs[first], theirs[second]
            if low["stem"] > high["stem"]:
                low, high = high, low
            key = _pair_key(low["stem"], high["stem"])
            pair = pairs[_pair_slot(pairs, key)]
            places[count]["low"], places[count]["high"] = low["at"], high["at"]
            places[count]["previous"] = pair["last"]
            pair["key"], pair["last"] = key, count
            pair["theirs"] += 1
            count += 1
            second += 1

    # found[n, d] is the slot of the pair of our terms n and n + d + 1, if the source has it.
    found = np.empty((len(ours), REACH), np.int32)
    most = 0
    for first in range(len(ours)):
        for gap in range(REACH):
            found[first, gap] = -1
            second = first + gap + 1
            if _near(ours, first, second) and ours[first]["stem"] != ours[second]["stem"]:
                slot = _pair_slot(pairs, _pair_key(ours[first]["stem"], ours[second]["stem"]))
                if 0 < pairs[slot]["theirs"] <= _MAX_WAYS:
                    found[first, gap] = slot
                    pairs[slot]["ours"] += 1
                    most += 2 * pairs[slot]["theirs"]

    anchors = np.empty(most + len(suspicious), ANCHOR)
    count = n = 0
    for i in range(len(suspicious)):
        is_term = n < len(ours) and ours[n]["at"] == i
        n += is_term
        if runs[i] >= 0:
            anchors[count]["i"], anchors[count]["j"] = i, runs[i]
            anchors[count]["weight"] = RUN_WEIGHT
            count += 1
        elif is_term:
            own, begin = n - 1, count
            for other in range(max(0, own - REACH), min(len(ours), own + REACH + 1)):
                slot = found[min(own, other), abs(own - other) - 1] if other != own else -1
                ways = pairs[slot]["ours"] * as_int(pairs[slot]["theirs"])
                if slot < 0 or ways > _MAX_WAYS:
                    continue
                at = ours[other]["at"]
                weight = min(1.0, (rarity[i] + rarity[at]) / _FULL_RARITY) / ways / 2
                weight *= suspicious[i]["weight"] * suspicious[at]["weight"]
                link = pairs[slot]["last"]
                for _ in range(pairs[slot]["theirs"]):
                    place = places[link]
                    j = place["low"] if ours[own]["stem"] < ours[other]["stem"] else place["high"]
                    known = begin
                    while known < count and anchors[known]["j"] != j:
                        known += 1
                    if known == count:
                        anchors[known]["i"], anchors[known]["j"] = i, j
                        anchors[known]["weight"] = 0
                        count += 1
                    anchors[known]["weight"] += weight
                    link = place["previous"]
    return anchors[:count], rarity
