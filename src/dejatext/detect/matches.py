"""From passages to matches: each stretch of a document is reported once, for its best source."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.passage import Passage
from dejatext.detect.result import Match, OtherSource
from dejatext.store.packed import PackedText
from dejatext.text.document import Span
from dejatext.text.tokens import Words, count_words

_MAX_ALSO = 10
_MIN_REMNANT = 3  # words of a verbatim run that a better passage left over
_MAX_MARKS = 4  # punctuation marks taken in at each end
# When two students copied from one source, it is the better explanation of both their texts,
# even if they chance to agree on a word more.
_SOURCE_PREFERENCE = 1.1


@dataclass(frozen=True, slots=True)
class Origin:
    """A text that passages may come from."""

    name: str
    text: str | PackedText
    peer: bool = False
    """Whether it is one of the documents being checked."""


Found = tuple[Origin, Passage]


def choose_matches(
    text: str, words: Words, found: Sequence[Found], min_words: int
) -> tuple[Match, ...]:
    """The matches of a document in order. The strongest passage claims its words first."""
    if not found:
        return ()
    ranked = sorted(found, key=_rank) if len(found) > 1 else found
    claimed: list[Found] = []
    claimant = np.full(len(words), -1, np.int32)
    rivals: defaultdict[int, list[Found]] = defaultdict(list)
    for origin, passage in ranked:
        for start, end, holder in _stretches(claimant, passage.start, passage.end):
            if holder >= 0:
                shorter = min(len(passage.links), len(claimed[holder][1].links))
                if 2 * (end - start) >= shorter:
                    rivals[holder].append((origin, passage))
            elif (part := passage.part(start, end)) and (
                part is passage or _stands_alone(part, words, min_words)
            ):
                claimant[start:end] = len(claimed)
                claimed.append((origin, part))

    matches: list[Match] = []
    for holder in sorted(range(len(claimed)), key=lambda holder: claimed[holder][1].start):
        origin, passage = claimed[holder]
        holders = {origin.name: (origin, passage)}
        for rival in rivals[holder]:
            holders.setdefault(rival[0].name, rival)
        also = [
            OtherSource(theirs.span(words), other.name, theirs.source_span, theirs.kind)
            for other, theirs in list(holders.values())[1 : 1 + _MAX_ALSO]
        ]
        floor = matches[-1].span.end if matches else 0
        span, source_span, source_text = _with_punctuation(
            text, passage.span(words), floor, origin.text, passage.source_span
        )
        match = Match(
            span=span,
            source=origin.name,
            source_span=source_span,
            kind=passage.kind,
            words=count_words(words[passage.start : passage.end]),
            text=span.of(text),
            source_text=source_text,
            shared=passage.shared(words),
            also=tuple(also),
            also_count=len(holders) - 1,
        )
        matches.append(match)
    return tuple(matches)


def _rank(found: Found) -> tuple[float, str, int, int]:
    origin, passage = found
    strength = passage.strength * (1 if origin.peer else _SOURCE_PREFERENCE)
    return -strength, origin.name, passage.start, passage.source_start


def _stretches(claimant: NDArray[np.int32], start: int, end: int) -> list[tuple[int, int, int]]:
    """Cut [start, end) where the claimant changes."""
    own = claimant[start:end]
    cuts = [0, *(at + 1 for at in (own[1:] != own[:-1]).nonzero()[0].tolist()), len(own)]
    return [(start + a, start + b, int(own[a])) for a, b in pairwise(cuts)]


def _stands_alone(part: Passage, words: Words, min_words: int) -> bool:
    """Whether what better passages left of one is still worth reporting."""
    if np.count_nonzero(part.links["certain"]) >= _MIN_REMNANT:
        return True
    dense = 3 * int(np.count_nonzero(part.links["end"])) >= len(part.links)
    return dense and count_words(words[part.start : part.end]) >= min_words


def _with_punctuation(
    text: str, span: Span, floor: int, source: str | PackedText, source_span: Span
) -> tuple[Span, Span, str]:
    """Widen both spans over the opening and closing marks that they have in common."""
    room = min(_MAX_MARKS, source_span.start)
    theirs = source[source_span.start - room : source_span.end + _MAX_MARKS]
    before = after = 0
    while before < min(room, span.start - floor):
        mark = text[span.start - before - 1]
        if mark != theirs[room - before - 1] or not _opens(mark):
            break
        before += 1
    ends = text[span.end : span.end + _MAX_MARKS], theirs[room + len(source_span) :]
    for mark, their_mark in zip(*ends, strict=False):
        if mark != their_mark or unicodedata.category(mark) not in ("Pe", "Pf", "Po"):
            break
        after += 1
    return (
        Span(span.start - before, span.end + after),
        Span(source_span.start - before, source_span.end + after),
        theirs[room - before : room + len(source_span) + after],
    )


def _opens(mark: str) -> bool:
    return mark in "\"'¿¡" or unicodedata.category(mark) in ("Ps", "Pi")
