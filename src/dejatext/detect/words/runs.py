"""Verbatim runs. Rare words find most reuse; these guarantee the rest, however plain its words."""

import numpy as np
from numpy.typing import NDArray

from dejatext.tasks.kernel import as_int, kernel, step
from dejatext.text.tokens import WHOLE, Words

_BASE = np.uint64(0x9E3779B97F4A7C15)


@step
def _hash_windows(words: Words, size: int) -> NDArray[np.uint64]:
    """From each word on, hash the fewest words that make up `size`, as far as there are enough."""
    prefix = np.empty(len(words) + 1, np.uint64)
    power = np.empty(len(words) + 1, np.uint64)
    prefix[0], power[0] = 0, 1
    first = 0
    for last in range(len(words)):
        prefix[last + 1] = (prefix[last] + words[last]["hash"]) * _BASE
        power[last + 1] = power[last] * _BASE
        while first <= last and words[last]["place"] + words[last]["size"] >= (
            words[first]["place"] + size
        ):
            # No later window needs this prefix, so the window's hash can take its place.
            prefix[first] = prefix[last + 1] - prefix[first] * power[last + 1 - first]
            first += 1
    return prefix[:first]


@step
def _may_share_run(suspicious: Words, source: Words, min_words: int) -> bool:
    """A quick look that rules out most texts: a run needs a row of neighbours that both have."""
    seen = np.zeros(1 << 14, np.bool_)
    for j in range(1, len(source)):
        seen[(source[j - 1]["hash"] * 3 + source[j]["hash"]) & (len(seen) - 1)] = True
    row = 0
    for i in range(1, len(suspicious)):
        row += 1
        row *= seen[(suspicious[i - 1]["hash"] * 3 + suspicious[i]["hash"]) & (len(seen) - 1)]
        if row >= min_words - 1:
            return True
    return False


@kernel
def find_runs(suspicious: Words, source: Words, min_words: int) -> NDArray[np.int32]:
    """For each suspicious word in a shared run of `min_words`, its source word; else -1.

    Where runs overlap, the earlier keeps its words unless the later holds it whole. Each run
    is extended as far as it goes and then passed over, so repetitive text takes linear time.
    """
    partner = np.empty(len(suspicious), np.int32)
    partner[:] = -1
    if not _may_share_run(suspicious, source, min_words):
        return partner

    theirs = _hash_windows(source, min_words * WHOLE)
    bits = 1
    while 1 << bits < 3 * len(theirs):
        bits += 1
    shift, mask = np.uint64(64 - bits), (1 << bits) - 1
    table = np.zeros(1 << bits, np.int32)  # the first source word of each window, plus 1
    for j in range(len(theirs)):
        slot = as_int(theirs[j] >> shift)
        while table[slot] and theirs[table[slot] - 1] != theirs[j]:
            slot = (slot + 1) & mask
        table[slot] = table[slot] or j + 1

    ours = _hash_windows(suspicious, min_words * WHOLE)
    run_start = run_end = 0
    for i in range(len(ours)):
        if i < run_end and (
            suspicious[run_end - 1]["place"] + suspicious[run_end - 1]["size"]
            >= suspicious[i]["place"] + min_words * WHOLE
        ):
            continue
        slot = as_int(ours[i] >> shift)
        while table[slot] and theirs[table[slot] - 1] != ours[i]:
            slot = (slot + 1) & mask
        if not table[slot]:
            continue
        offset = table[slot] - 1 - i
        start = end = i
        while (
            end < min(len(suspicious), len(source) - offset)
            and suspicious[end]["hash"] == source[end + offset]["hash"]
        ):
            end += 1
        while (
            start > max(run_start, -offset)
            and suspicious[start - 1]["hash"] == source[start - 1 + offset]["hash"]
        ):
            start -= 1
        if end > run_end:
            run_start, run_end = start if start == run_start else max(start, run_end), end
            for at in range(run_start, run_end):
                partner[at] = at + offset
    return partner
