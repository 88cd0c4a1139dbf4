"""Cutting a passage into the parts that become matches."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.passage import Passage
from dejatext.text.tokens import Words

_MIN_PART = 4  # matched words; fewer say nothing about how a passage was presented


def split_passage(
    passage: Passage, labels: NDArray[np.int64], words: Words
) -> Iterator[tuple[Passage, int]]:
    """Cut where the label changes. Scraps join a neighbour if verbatim, and are dropped if not."""
    cuts = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
    matched = passage.tied
    parts = [[a, b, int(labels[a])] for a, b in pairwise(cuts) if matched[a:b].sum() >= _MIN_PART]
    if len(cuts) == 2 or not parts:
        yield passage, int(np.bincount(labels[matched], minlength=1).argmax())
        return
    joined = parts[:1]
    for part in parts[1:]:
        if part[2] == joined[-1][2]:
            joined[-1][1] = part[1]
        else:
            joined.append(part)

    floor = 0
    for number, (start, end, label) in enumerate(joined):
        ceiling = joined[number + 1][0] if number + 1 < len(joined) else len(labels)
        while start > floor and passage.links["certain"][start - 1]:
            start -= 1
        while end < ceiling and passage.links["certain"][end]:
            end += 1
        floor = end
        # At a cut, unmatched words are the writer's own, such as a citation or a lead-in.
        first, *_, last = (np.flatnonzero(matched[start:end]) + start).tolist()
        start, end = first if start else 0, last + 1 if end < len(labels) else end
        if part_passage := passage.part(passage.start + start, passage.start + end):
            yield part_passage, label
