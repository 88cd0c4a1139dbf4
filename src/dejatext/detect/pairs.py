"""Pairs of submissions, from their matches. report/viewer/totals.js has the same rule."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dejatext.detect.checked import CheckedDocument, Evidence, Match, OtherSource
from dejatext.text.document import Span


@dataclass(frozen=True, slots=True)
class Pair:
    """Two submissions that share counted text. A document that stands alone is its own."""

    a: str
    b: str
    words: int
    """On the side that has more. Text that several of one's files repeat counts once."""
    documents: tuple[tuple[str, str], ...]
    """The files of `a` and `b` that share it."""
    strength: float = 0.0
    """The sum of its passages' `Evidence`, on the side that has more."""
    reason: str = ""
    """That of its strongest passage."""
    ring: int | None = None
    """If they share nothing but the passages of rings, the number of the first."""
    perhaps_one: bool = False
    """Whether, by the names of their files, the two may be one person."""


class _Part(NamedTuple):
    """What one match has from one other submission."""

    source: str
    place: Span
    """About where the source has it."""
    words: int
    document: str
    evidence: Evidence
    ring: int | None


def list_pairs(documents: Sequence[CheckedDocument]) -> list[Pair]:
    owner = {each.name: each.submission or each.name for each in documents}
    sides: defaultdict[tuple[str, str], defaultdict[str, list[_Part]]]
    sides = defaultdict(lambda: defaultdict(list))
    files: defaultdict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
    for document in documents:
        # Two who took from one known source need not have seen each other's work.
        for match in (m for m in document.matches if m.is_counted and m.source in owner):
            seen = set()
            for part in (each for each in _parts(document.name, match) if each.source in owner):
                one, other = sorted((document.name, part.source), key=owner.__getitem__)
                files[owner[one], owner[other]].add((one, other))
                if owner[part.source] not in seen:
                    seen.add(owner[part.source])
                    sides[owner[one], owner[other]][owner[document.name]].append(part)
    pairs = [_pair(*key, tuple(sorted(files[key])), list(sides[key].values())) for key in sides]
    doubts = {each.name: each.perhaps for each in documents if each.perhaps}
    pairs = [
        replace(pair, perhaps_one=any(doubts.get(a, 0) == doubts.get(b) for a, b in pair.documents))
        for pair in pairs
    ]
    return sorted(pairs, key=lambda p: (p.ring is not None, -p.strength, -p.words, p.a, p.b))


def _parts(document: str, match: Match) -> Iterator[_Part]:
    others = match.also if match.shared_passage is None else ()
    holders: list[Match | OtherSource] = [match, *others]
    for held in sorted(holders, key=lambda each: each.source):
        overlap, scale = held.span.overlap(match.span), len(held.source_span) / len(held.span)
        start = held.source_span.start + int(scale * max(0, match.span.start - held.span.start))
        place = Span(start, start + max(1, round(scale * overlap)))
        words = match.words * overlap // len(match.span)
        # A classic detector weighs nothing, so its words are all that there is to go by.
        evidence = held.evidence or Evidence(words, "")
        if evidence.strength > 0:
            yield _Part(held.source, place, words, document, evidence, match.shared_passage)


def _pair(a: str, b: str, files: tuple[tuple[str, str], ...], sides: list[list[_Part]]) -> Pair:
    """What they share with a ring says nothing about these two, unless it is all."""
    parts = [part for side in sides for part in side]
    ring = None if any(p.ring is None for p in parts) else min(p.ring or 0 for p in parts)
    if ring is None:
        sides = [[part for part in side if part.ring is None] for side in sides]
    words, strength = map(max, zip(*map(_count_once, sides), strict=True))
    best = max((p.evidence for side in sides for p in side), key=lambda e: (e.strength, e.reason))
    return Pair(a, b, int(words), files, round(strength, 1), best.reason, ring)


def _count_once(parts: list[_Part]) -> tuple[float, float]:
    """Their words and strength, less what comes from a place that is counted already."""
    words = strength = 0.0
    reached: defaultdict[str, int] = defaultdict(int)
    for part in sorted(parts, key=lambda part: part[:3]):
        fresh = max(0, part.place.end - max(part.place.start, reached[part.source]))
        words += part.words * fresh // len(part.place)
        strength += part.evidence.strength * fresh / len(part.place)
        reached[part.source] = max(reached[part.source], part.place.end)
    return words, strength
