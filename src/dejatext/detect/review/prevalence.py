"""How many submissions have a passage from one source, when they are not compared directly."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dejatext.detect.checked import CheckedDocument, Match
from dejatext.text.document import Span


def count_by_source(
    documents: Sequence[CheckedDocument], ignore_shared_by: int | None
) -> Iterator[CheckedDocument]:
    """Set `shared_by` to the number of submissions that match most of the same source text."""
    taken: defaultdict[str, defaultdict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for document in documents:
        for match in document.matches:
            taken[match.source][document.submission or document.name].append(match.source_span)
    edges = {source: _edges(list(by_owner.values())) for source, by_owner in taken.items()}

    def recount(match: Match) -> Match:
        starts, ends = edges[match.source]
        span = match.source_span
        places = (span.start + len(span) * tenths // 10 for tenths in (2, 5, 8))
        count = min(bisect_right(starts, at) - bisect_right(ends, at) for at in places)
        ignored = bool(ignore_shared_by and count >= ignore_shared_by)
        return replace(match, shared_by=count, ignored=ignored)

    for document in documents:
        yield replace(document, matches=tuple(map(recount, document.matches)))


def _edges(spans_by_owner: list[list[Span]]) -> tuple[list[int], list[int]]:
    """The sorted starts and ends of all spans, once those of each owner are made disjoint."""
    starts, ends = [], []
    for spans in spans_by_owner:
        reached = 0
        for span in sorted(spans):
            if span.end > reached:
                starts.append(max(span.start, reached))
                ends.append(reached := span.end)
    return sorted(starts), sorted(ends)
