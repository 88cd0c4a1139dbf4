"""Which of a library's segments are merged. That leaves out removed documents."""

import math
from collections.abc import Iterator, Sequence

from dejatext.index.builder import save_segment
from dejatext.index.catalogue import Catalogue, SegmentRow
from dejatext.index.merging import Entry, as_batch
from dejatext.index.segment import count_blocks
from dejatext.index.writer import Writer
from dejatext.store.pages import Pages
from dejatext.tasks.runner import Runner

MAX_WEIGHT = 250_000_000
"""No more is built or merged at once, which bounds both memory and the numbers of blocks."""

_FAN = 4  # So many segments of one tier make one of the next.
_LOWEST_TIER = 100_000


def weigh(stored_bytes: int, entries: int, blocks: int) -> int:
    return stored_bytes + 3000 * entries + 64 * blocks


def merge_tiers(writer: Writer, runner: Runner) -> None:
    """Merge segments of like size, so that each document is rewritten only a few times in all."""
    while group := _full_tier(writer.catalogue):
        _merge(writer, group, runner)


def merge_all(writer: Writer, runner: Runner) -> None:
    """Leave few segments, and none with an entry of a removed document."""
    for group in list(_fill_groups(writer.catalogue)):
        if len(group) > 1 or not writer.catalogue.records(group[0].id).live.all():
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
    catalogue, keys = writer.catalogue, [row.id for row in rows]
    records = sorted(record for key in keys for record in catalogue.records(key))
    batches = {key: as_batch(catalogue.open(key)) for key in keys}
    entries = [Entry(batches[record.segment], record.entry) for record in records]
    batches.clear()  # Windows deletes no file that is open.
    files = save_segment(writer.folder, runner, None, entries)
    words = Pages(writer.folder / files.words)
    weight = weigh(words.path.stat().st_size, len(records), count_blocks(words["lengths"]).sum())
    writer.commit([writer.new_segment(files, records, int(weight))], dropped=keys)
