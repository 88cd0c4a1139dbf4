"""Merging segments, which leaves out removed documents. No text is cut into words again."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from dejatext.index import vectors
from dejatext.index.catalogue import Catalogue, SegmentRow
from dejatext.index.stored import StoredSegment, open_segments, word_arrays
from dejatext.index.stored_meaning import unpack_meaning
from dejatext.index.writer import Writer
from dejatext.store.postings import VALUE_MASK, Postings
from dejatext.tasks.runner import Runner

MAX_WEIGHT = 250_000_000
"""No more is built or merged at once, which bounds both memory and the numbers of blocks."""

_FAN = 4  # So many segments of one tier make one of the next.
_LOWEST_TIER = 100_000
_POSTINGS_AT_ONCE = 1 << 20


def weigh(stored_bytes: int, entries: int, blocks: int) -> int:
    return stored_bytes + 3000 * entries + 64 * blocks


def merge_tiers(writer: Writer, runner: Runner) -> None:
    """Merge segments of like size, so that each document is rewritten only a few times in all."""
    while group := _full_tier(writer.catalogue):
        _merge(writer, group, runner)


def merge_all(writer: Writer, runner: Runner) -> None:
    """Leave few segments, and none with an entry of a removed document."""
    live = Counter(row.segment for row in writer.catalogue.documents.values())
    for group in list(_fill_groups(writer.catalogue)):
        if len(group) > 1 or live[group[0].id] < group[0].entries:
            _merge(writer, group, runner)


def _full_tier(catalogue: Catalogue) -> list[SegmentRow]:
    tiers: dict[tuple[bool, int], list[SegmentRow]] = {}
    for row in catalogue.segments.values():
        if row.weight <= MAX_WEIGHT // _FAN:
            level = int(math.log(max(1, row.weight / _LOWEST_TIER), _FAN))
            tier = tiers.setdefault((bool(row.meaning), level), [])
            tier.append(row)
            if len(tier) == _FAN:
                return tier
    return []


def _fill_groups(catalogue: Catalogue) -> Iterator[list[SegmentRow]]:
    group: list[SegmentRow] = []
    for row in sorted(catalogue.segments.values(), key=lambda r: (bool(r.meaning), r.weight)):
        too_heavy = sum(each.weight for each in group) + row.weight > MAX_WEIGHT
        if group and (too_heavy or bool(row.meaning) != bool(group[0].meaning)):
            yield group
            group = []
        group.append(row)
    if group:
        yield group


def _merge(writer: Writer, rows: Sequence[SegmentRow], runner: Runner) -> None:
    segments = open_segments(writer.folder, rows, writer.catalogue.documents)
    order = sorted(
        (row.name, part, entry)
        for part, segment in enumerate(segments)
        for entry, row in segment.documents.items()
    )
    firsts = [np.zeros(row.entries, np.int64) for row in rows]
    blocks = 0
    for _, part, entry in order:
        firsts[part][entry] = blocks
        blocks += int(segments[part].blocks[entry])

    postings = Postings.sort(_renumber(segments, firsts), runner)
    arrays = word_arrays([segments[part].body(entry) for _, part, entry in order], postings)
    words = writer.write("words", arrays)
    size = sum(array.nbytes for array in arrays.values())
    del arrays, postings
    meaning = ""
    if held := [unpack_meaning(each) for each in segments if each.meaning]:
        meaning = writer.write("meaning", vectors.pack([held[part][n] for _, part, n in order]))
    key = writer.new_segment_id()
    moved = [
        segments[part].documents[entry]._replace(segment=key, entry=number)
        for number, (_, part, entry) in enumerate(order)
    ]
    del segments, held  # Windows deletes no file that is open.
    weight = weigh(size, len(order), blocks)
    writer.commit([SegmentRow(key, words, meaning, len(order), weight)], moved)


def _renumber(
    segments: Sequence[StoredSegment], firsts: Sequence[NDArray[np.int64]]
) -> NDArray[np.uint64]:
    """The postings of live entries, with each entry's blocks moved to begin at its `firsts`."""
    joined = np.empty(sum(len(segment.postings.entries) for segment in segments), np.uint64)
    end = 0
    for segment, first in zip(segments, firsts, strict=True):
        old_first = np.cumsum(segment.blocks) - segment.blocks
        moves = np.repeat(first - old_first, segment.blocks).view(np.uint64)  # Negative ones wrap.
        live = np.repeat(segment.live, segment.blocks)
        for at in range(0, len(segment.postings.entries), _POSTINGS_AT_ONCE):
            postings = segment.pages.read("postings", at, at + _POSTINGS_AT_ONCE)
            blocks = (postings & np.uint64(VALUE_MASK)).view(np.int64)
            kept = (postings + moves[blocks])[live[blocks]]
            joined[end : end + len(kept)] = kept
            end += len(kept)
    return joined[:end]
