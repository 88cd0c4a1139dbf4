"""What a method gives: a value for each place, and the runs of sentences that it flags."""

from dataclasses import dataclass

import numpy as np

from dejatext.intrinsic.prose import Floats, Ints
from dejatext.text.masks import Mask


@dataclass(frozen=True, slots=True)
class Finding:
    label: str
    sentences: Ints
    """The one in the middle of each window."""
    values: Floats
    """Higher is more unlike the rest."""
    threshold: float
    runs: list[tuple[int, int, float]]
    """The first seam, the last seam and the score of each passage, in order."""


def flag_windows(
    label: str,
    firsts: Ints,
    windows: Ints,
    values: Floats,
    threshold: float,
    eligible: Mask | bool = True,
) -> Finding:
    """Join the windows above the threshold that meet, and move their ends to the nearest seams.

    `windows` has a start and an end in each row, counted in the same items as the seams `firsts`.
    """
    seams = ((firsts[:-1] + firsts[1:]) / 2).searchsorted(windows)
    runs: list[tuple[int, int, float]] = []
    for at in np.flatnonzero((values > threshold) & eligible & (seams[:, 0] < seams[:, 1])):
        first, last, score = int(seams[at, 0]), int(seams[at, 1]), float(values[at])
        if runs and first <= runs[-1][1]:
            first, _, earlier = runs.pop()
            score = max(score, earlier)
        runs.append((first, last, score))
    middles = firsts.searchsorted(windows.sum(axis=1) // 2, "right") - 1
    return Finding(label, middles, values, float(threshold), runs)


def slide(length: int, width: int, step: int) -> Ints:
    """Windows over so many items. The last one ends with them."""
    final = max(length - width, 0)
    starts = np.append(np.arange(0, final, step), final)
    return np.column_stack([starts, np.minimum(starts + width, length)])
