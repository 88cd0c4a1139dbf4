"""Joining a rewrite to what is already known of its source."""

from collections.abc import Iterator

import numpy as np

from dejatext.detect.passage import Links, Passage, unite, without_outside

_BESIDE = 150  # code points of the source between two parts of one passage
_SUMMARY, _HELD = 0.6, 0.85  # the shares of a summary, and of its phrases, that replace it
_BETTER = 1.1  # times as many tied words, for a rewrite to displace what words have found
# To move an edge that words have placed, the source needs so many code points for each new word,
# and this share of those must be tied, unless they are few or are sentences that are alike.
_ROOM, _TIED, _FEW, _ALIKE = 2, 0.15, 6, 0.3


def lengthens(new: Passage, known: Passage, opens: bool, closes: bool) -> bool:
    """Whether it goes on within a paragraph of which words have found a part.

    It `opens` and `closes` a paragraph, or not.
    """
    apart = (opens and known.end <= new.start) or (closes and new.end <= known.start)
    return _is_by_words(known) and not apart and _adjoins(new, known)


def join(new: Passage, passages: list[Passage]) -> list[Passage]:
    """All are of one source."""
    near = [each for each in passages if _adjoins(new, each)]
    parts = [each for each in near if not each.summary]
    united = unite([*parts, new])
    if any(each.summary and not _replaces(united, each) for each in near):
        return passages
    if parts:
        united = _keep_edges(
            united, min(parts, key=lambda p: p.start), max(parts, key=lambda p: p.end)
        )
    others = (each for each in passages if not any(each is other for other in near))
    return [part for each in others for part in _yield_to(united, each)] + [united]


def _replaces(rewrite: Passage, summary: Passage) -> bool:
    """Whether it has most of the summary, and of what that takes from the source."""
    phrases = summary.links[summary.links["joined"]]
    held = (phrases["start"] >= rewrite.source_start) & (phrases["end"] <= rewrite.source_end)
    return len(rewrite.links) >= _SUMMARY * len(summary.links) and held.sum() >= _HELD * len(held)


def _is_by_words(passage: Passage) -> bool:
    return not (passage.summary or passage.links["chained"].any())


def _adjoins(one: Passage, other: Passage) -> bool:
    """Or overlaps, in both texts."""
    here = one.start <= other.end and other.start <= one.end
    return here and one.source_span.widened(_BESIDE).overlap(other.source_span) > 0


def _keep_edges(united: Passage, first: Passage, last: Passage) -> Passage:
    """A rewrite goes by whole sentences, but a copy may begin or end within one."""
    links, (start, end) = united.links, united.place
    low, high = united.source_start, united.source_end
    before, after = links[: first.start - start], links[last.end - start :]
    opened = np.flatnonzero(links["opens_pair"][: len(before) + 1])
    whole = before[: opened[-1] if len(opened) else 0]
    if not _moves_edge(before, whole, first.source_start - low):
        start = first.start
        low = max(low, min(first.source_start, last.source_start))
    whole = after[np.append(after["opens_pair"], True).argmax() :]
    if not _moves_edge(after, whole, high - last.source_end):
        end = last.end
        high = min(high, max(first.source_end, last.source_end))
    kept = links[start - united.start : end - united.start]
    tied = kept[kept["certain"] | kept["joined"]]
    low, high = int(tied["start"].min(initial=low)), int(tied["end"].max(initial=high))
    for edge in "sentence_start", "sentence_end":
        kept[edge] = kept[edge].clip(low, high)
    gone = kept["sentence_start"] == kept["sentence_end"]
    for name in "sentence_start", "sentence_end", "likeness", "chained":
        kept[name][gone] = 0
    return Passage(start, without_outside(kept, low, high), low, high)


def _moves_edge(added: Links, whole: Links, room: int) -> bool:
    """`whole` are those of the `added` words that make whole sentences."""
    if not len(added):
        return room <= _BESIDE
    supported = len(added) <= _FEW or 2 * np.sum(whole["likeness"] >= _ALIKE) >= len(added)
    return room >= _ROOM * len(added) and bool(supported or np.mean(added["end"] > 0) >= _TIED)


def _yield_to(new: Passage, known: Passage) -> Iterator[Passage]:
    """What is left of a passage that has run on over a rewrite of another part of its source."""
    start, end = max(new.start, known.start), min(new.end, known.end)
    if start < end:
        ours, theirs = (p.links[start - p.start : end - p.start] for p in (new, known))
        better = np.count_nonzero(ours["end"]) > _BETTER * np.count_nonzero(theirs["end"])
        if better and not theirs["certain"].any():
            rests = (known.start, start), (end, known.end)
            yield from filter(None, (known.part(a, b) for a, b in rests if a < b))
            return
    yield known
