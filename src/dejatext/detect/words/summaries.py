"""Summaries: one short stretch that draws scraps from all over a much longer one."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.checked import Kind
from dejatext.detect.passage import Passage
from dejatext.detect.words.anchors import FULL_WEIGHT, Anchors
from dejatext.detect.words.chains import Chains
from dejatext.detect.words.edges import MARGIN, cut_passages
from dejatext.detect.words.tuning import Tuning
from dejatext.text.tokens import PARAGRAPH, WHOLE, Words, count_words

_MAX_SOURCE = 2500 * WHOLE
_COPY_RATIO = 1.25  # a passage whose source is longer than this has condensed it


def find_summaries(
    suspicious: Words,
    source: Words,
    rarity: NDArray[np.float32],
    anchors: Anchors,
    chains: Chains,
    chain_of: NDArray[np.int32],
    passages: list[Passage],
    min_words: int,
    surprise: float,
    tuning: Tuning,
) -> list[Passage]:
    """The passages, with a summary in place of those that are pieces of one."""
    for first, last in _scattered(chains, tuning):
        low, high = chains["first"][first], chains["last"][first:last].max() + 1
        own = anchors[low:high][(chain_of[low:high] >= first) & (chain_of[low:high] < last)]
        i, j = own["i"], own["j"]
        start, end = max(0, int(i[0]) - MARGIN), i[-1] + MARGIN + 1
        source_start, source_end = _paragraphs(source, int(j.min()), int(j.max()) + 1)
        ours, theirs = suspicious[start:end], source[source_start:source_end]
        i -= start
        j -= source_start
        loose = tuning._replace(
            split_cost=np.inf,
            unmatched_rare=tuning.summary_unmatched_rare,
            unmatched_common=tuning.summary_unmatched_common,
            at_paragraph=tuning.summary_at_paragraph,
            at_run=0.0,
            matched_per_rarity=tuning.matched_per_rarity / 2,
            matched_in_phrase=tuning.matched_in_phrase / 2,
            foreign_sentence=0.0,
        )
        cuts, links = cut_passages(ours, theirs, rarity[start:end], own, np.True_, loose)
        a, b, *_ = cuts[0].tolist()
        if count_words(ours[a:b]) < min_words:
            continue
        span = int(theirs["start"][0]), int(theirs["end"][-1])
        summary = Passage(start + a, links[a:b], *span, summary=True)
        weights = np.bincount(i, np.minimum(own["weight"], FULL_WEIGHT), len(ours))[a:b]
        pieces = [p for p in passages if p.start < summary.end and summary.start < p.end]
        if _is_more_than(pieces, summary, weights / surprise, suspicious, tuning):
            passages = [p for p in passages if not summary.holds(p)] + [summary]
    return passages


def _is_more_than(
    pieces: list[Passage],
    summary: Passage,
    weights: NDArray[np.float64],
    words: Words,
    tuning: Tuning,
) -> bool:
    """Whether a summary explains clearly more than the passages found in it do.

    Copied paragraphs that stand side by side are not a summary, nor is one with a writer's own
    words on the same subject around it.
    """
    outside_copies = np.ones(len(weights), np.bool_)
    length = count_words(words[summary.start : summary.end])
    # A long stretch needs more, unless its writer is already known to have reworded this source.
    reworded = any(not piece.links["certain"].any() for piece in pieces)
    largest = 0.0
    for piece in pieces:
        place = slice(max(0, piece.start - summary.start), piece.end - summary.start)
        largest = max(largest, weights[place].sum())
        if len(piece.source_span) <= _COPY_RATIO * len(piece.span(words)) and (
            count_words(words[piece.start : piece.end]) >= tuning.summary_copy_words
            or piece.kind is Kind.VERBATIM
        ):
            outside_copies[place] = False
    return bool(
        weights.sum() >= tuning.summary_evidence * (1 if reworded else max(1, length / 100))
        and weights.sum() - largest >= tuning.summary_beyond_largest
        and weights[outside_copies].sum() >= tuning.summary_beyond_copies
    )


def _scattered(chains: Chains, tuning: Tuning) -> Iterator[tuple[int, int]]:
    """Ranges of chains that are close in the suspicious text and spread out in the source."""
    rows = chains.tolist()
    first = 0
    while first < len(rows):
        _, _, start, end, low, high, score, _ = rows[first]
        best, last = score, first + 1
        while last < len(rows) and rows[last][2] <= end + tuning.summary_gap * WHOLE:
            _, _, _, chain_end, chain_low, chain_high, chain_score, _ = rows[last]
            end, low, high = max(end, chain_end), min(low, chain_low), max(high, chain_high)
            score, best = score + chain_score, max(best, chain_score)
            last += 1
        spread = tuning.summary_ratio * (end - start) <= high - low <= _MAX_SOURCE
        # Chains score about half of their anchors' weight at the least.
        enough = 2 * score >= tuning.summary_evidence
        if spread and enough and 2 * (score - best) >= tuning.summary_beyond_largest:
            yield first, last
        first = last


def _paragraphs(words: Words, start: int, end: int) -> tuple[int, int]:
    """Widen [start, end) to whole paragraphs, at each end where that does not double it."""
    reach = end - start
    edges = np.append(np.flatnonzero(words["opens"] == PARAGRAPH), [0, len(words)])
    before, after = edges[edges <= start].max(), edges[edges >= end].min()
    return int(before if start - before <= reach else start), int(
        after if after - end <= reach else end
    )
