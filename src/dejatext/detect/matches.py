"""From claims on words to the matches that users see."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from dejatext.detect.claims import Claim
from dejatext.detect.result import Match, OtherSource
from dejatext.store.packed import PackedText
from dejatext.text.document import Document, Page, Span
from dejatext.text.tokens import Words, count_words

_MAX_ALSO = 10
_MAX_MARKS = 4  # punctuation marks taken in at each end


def make_matches(document: Document, words: Words, claims: Iterable[Claim]) -> list[Match]:
    """A match for each claim, numbered as a passage of its own and not yet reviewed."""
    matches: list[Match] = []
    for number, claim in enumerate(claims):
        origin, passage = claim.origin, claim.passage
        floor = matches[-1].span.end if matches else 0
        span, source_span, source_text = _with_punctuation(
            document.text, passage.span(words), floor, origin.text, passage.source_span
        )
        others = _others(claim, words)
        match = Match(
            span=span,
            source=origin.name,
            source_span=source_span,
            kind=passage.kind,
            words=count_words(words[passage.start : passage.end]),
            text=span.of(document.text),
            source_text=source_text,
            shared=passage.shared(words),
            sentences=passage.sentences(words),
            also=tuple(others[:_MAX_ALSO]),
            also_count=len(others),
            passage=number,
            pages=_pages(document, span),
            source_pages=_pages(origin.about, source_span),
        )
        matches.append(match)
    return matches


def _others(claim: Claim, words: Words) -> list[OtherSource]:
    """The other sources that hold much of the claim, or much of whose passage lies in it."""
    own = claim.passage
    others: dict[str, OtherSource] = {}
    for origin, rival in claim.rivals:
        overlap = min(own.end, rival.end) - max(own.start, rival.start)
        if origin.name not in others and 2 * overlap >= min(len(own.links), len(rival.links)):
            span, source_span = rival.span(words), rival.source_span
            pages = _pages(origin.about, source_span)
            others[origin.name] = OtherSource(span, origin.name, source_span, rival.kind, pages)
    others.pop(claim.origin.name, None)
    return list(others.values())


def _pages(document: Document, span: Span) -> tuple[Page, ...]:
    if not document.pages:
        return ()
    first = bisect_right(document.pages, span.start, key=lambda entry: entry[0])
    last = bisect_left(document.pages, span.end, key=lambda entry: entry[0])
    return tuple(dict.fromkeys(page for _, page in document.pages[max(0, first - 1) : last]))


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
