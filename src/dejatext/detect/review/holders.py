"""Who else holds a stretch of a document, including the sources that were not aligned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dejatext.detect.passage import Origin
from dejatext.text.document import Span


class Holding(NamedTuple):
    origin: Origin
    span: Span
    """In the document."""
    source_offset: int
    aligned: bool
    """Whether the aligner has looked at it."""
    confirmed: bool = False
    """Whether it is a passage, rather than a crowd of keys."""


class Holders:
    def __init__(self, holdings: Sequence[Holding]) -> None:
        self._holdings = holdings
        self._starts = np.array([holding.span.start for holding in holdings], np.int64)
        self._ends = np.array([holding.span.end for holding in holdings], np.int64)

    def of(self, span: Span, share: float = 0.5, *, likely: bool = False) -> list[Holding]:
        """One holding for each source that has this share of the span in one piece.

        With `likely`, votes count only where the aligner has not looked.
        """
        overlaps = np.minimum(self._ends, span.end) - np.maximum(self._starts, span.start)
        found = (self._holdings[n] for n in np.flatnonzero(overlaps >= share * len(span)).tolist())
        found = (each for each in found if not likely or each.confirmed or not each.aligned)
        return list({holding.origin.name: holding for holding in found}.values())

    def count_submissions(self, span: Span) -> int:
        """How many of the submissions being checked hold the span, its own included."""
        holders = self.of(span, likely=True)
        return 1 + len({each.origin.owner for each in holders if each.origin.peer})
