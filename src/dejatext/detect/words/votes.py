"""The kernels of retrieval: read the postings of a document's keys, and find where they crowd."""

import numpy as np
from numpy.typing import NDArray

from dejatext.fingerprint.seeds import RUN_KEY
from dejatext.index.origin import LEFT_OUT
from dejatext.store.postings import VALUE_MASK
from dejatext.tasks.kernel import as_int, kernel, step

_SAMPLE = 1024  # postings
_WINDOW = 400  # code points of the document, to either side of a hit
_PHRASE = 30  # code points
_CELLS = 1 << 16
_FINE = 8


@kernel
def weigh_keys(
    keys: NDArray[np.uint64], holders: NDArray[np.int64], rarest: float
) -> NDArray[np.float32]:
    """How surprising each key is, shared among its uses in the document.

    One that a single block holds weighs `rarest`.
    """
    slots, held = 64, 0
    for count in holders:  # np.count_nonzero takes half a second to compile.
        held += count > 0
    while slots < 4 * held:
        slots *= 2
    known, uses = np.zeros(slots, np.uint64), np.zeros(slots, np.int32)
    slot_of = np.zeros(len(keys), np.int64)
    for n in range(len(keys)):
        if holders[n]:
            slot = as_int(keys[n] >> np.uint64(1)) & (slots - 1)
            while uses[slot] and known[slot] != keys[n]:
                slot = (slot + 1) & (slots - 1)
            known[slot], slot_of[n] = keys[n], slot
            uses[slot] += 1
    weights = np.zeros(len(keys), np.float32)
    for n in range(len(keys)):
        if holders[n]:
            weights[n] = max(0.5, rarest - np.log(holders[n])) / uses[slot_of[n]]
    return weights


@kernel
def count_kept(
    entries: NDArray[np.uint64],
    starts: NDArray[np.uint32],
    counts: NDArray[np.uint32],
    owners: NDArray[np.int32],
) -> NDArray[np.int64]:
    """For each key, its postings that are not left out. A long list is sampled."""
    kept = np.zeros(len(starts), np.int64)
    for key in range(len(starts)):
        stride = 1 + as_int(counts[key]) // _SAMPLE
        for at in range(as_int(starts[key]), as_int(starts[key]) + counts[key], stride):
            block = as_int(entries[at] & np.uint64(VALUE_MASK))
            kept[key] += stride * (owners[block] != LEFT_OUT)
    return kept


@kernel
def read_hits(
    entries: NDArray[np.uint64],
    starts: NDArray[np.uint32],
    counts: NDArray[np.uint32],
    limits: NDArray[np.int64],
    first_block: int,
    owners: NDArray[np.int32],
    own: int,
) -> NDArray[np.int64]:
    """Each posting as its block << 32 | the number of its key, unless `own` owns the block."""
    total = 0
    for limit in limits:
        total += limit
    hits = np.empty(total, np.int64)
    found = 0
    for key in range(len(starts)):
        at, end = as_int(starts[key]), as_int(starts[key]) + counts[key]
        limit = found + limits[key]
        while at < end and found < limit:
            block = as_int(entries[at] & np.uint64(VALUE_MASK))
            if not len(owners) or (owners[block] != own and owners[block] != LEFT_OUT):
                hits[found] = (first_block + block) << 32 | key
                found += 1
            at += 1
    return hits[:found]


@kernel
def drop_lonely(
    hits: NDArray[np.int64],
    keys: NDArray[np.uint64],
    offsets: NDArray[np.int32],
    weights: NDArray[np.float32],
    min_votes: float,
) -> NDArray[np.int64]:
    """Of hits in the order of their keys, at least those that `keep_crowded` keeps or counts.

    In a large collection that is one in thirty, and the rest need not be sorted. The weight within
    two windows and two blocks of a hit is summed by block, in a table that stays in the cache.
    """
    sums, points = np.zeros(_CELLS, np.int32), np.empty(len(keys), np.int32)
    for key in range(len(keys)):  # Whole numbers, so that taking one away leaves no trace.
        points[key] = weights[key] * _FINE + 1
    kept, count = np.empty(len(hits), np.int64), np.uint64(0)
    first = low = high = 0
    while first < len(hits):
        start = offsets[_key(hits[first])]
        for hit in hits[low:]:
            if offsets[_key(hit)] >= start - 2 * _WINDOW:
                break
            sums[_cell(hit, 0)] -= points[_key(hit)]
            low += 1
        for hit in hits[high:]:
            if offsets[_key(hit)] > start + 3 * _WINDOW:
                break
            sums[_cell(hit, 0)] += points[_key(hit)]
            high += 1
        for hit in hits[first:]:
            if offsets[_key(hit)] > start + _WINDOW:
                break
            total = 0
            for neighbour in range(-2, 3):
                total += sums[_cell(hit, neighbour)]
            kept[count] = hit
            is_run = keys[_key(hit)] & np.uint64(RUN_KEY) > 0
            count += np.uint64((total >= _FINE * min_votes) | is_run)
            first += 1
    return kept[:count]


@step
def _key(hit: int) -> np.uint64:
    return np.uint64(hit & 0xFFFFFFFF)


@step
def _cell(hit: int, neighbour: int) -> np.uint64:
    return np.uint64((hit >> 32) + neighbour & _CELLS - 1)


@kernel
def keep_crowded(
    hits: NDArray[np.int64],
    keys: NDArray[np.uint64],
    offsets: NDArray[np.int32],
    weights: NDArray[np.float32],
    min_votes: float,
    echo: float,
) -> NDArray[np.int64]:
    """Of sorted hits, those of run keys, and those with enough weight near them in both texts.

    A hit in the same phrase as the one before it has only the share `echo` of its weight.
    """
    places = np.empty(len(hits), np.int64)
    before = np.empty(len(hits) + 1, np.float64)
    before[0] = 0.0
    for n in range(len(hits)):
        places[n] = (hits[n] >> 32 << 32) + offsets[_key(hits[n])]
        echoes = n > 0 and places[n] - places[n - 1] <= _PHRASE
        before[n + 1] = before[n] + weights[_key(hits[n])] * (echo if echoes else 1.0)
    votes = np.zeros(len(hits), np.float64)
    for neighbour in range(-1, 2):
        low = high = 0
        for n in range(len(hits)):
            middle = places[n] + (neighbour << 32)
            while low < len(hits) and places[low] < middle - _WINDOW:
                low += 1
            while high < len(hits) and places[high] <= middle + _WINDOW:
                high += 1
            votes[n] += before[high] - before[low]
    kept = np.empty(len(hits), np.int64)
    count = 0
    for n in range(len(hits)):
        if votes[n] >= min_votes or keys[_key(hits[n])] & np.uint64(RUN_KEY):
            kept[count] = hits[n]
            count += 1
    return kept[:count]
