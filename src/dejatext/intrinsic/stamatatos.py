"""Stamatatos (2009): the character 3-gram profile of each window against that of the document."""

import numpy as np

from dejatext.intrinsic.finding import Finding, flag_windows, slide
from dejatext.intrinsic.prose import Floats, Ints, Prose

_WINDOW, _STEP = 1000, 200  # letters
_LONGEST = 1500  # characters; a longer window is mostly figures or signs
_UNIFORM = 0.02  # with a lower deviation, the document has one style


def detect(prose: Prose) -> Finding:
    letters = np.flatnonzero(prose.letters)
    first, last = slide(len(letters), _WINDOW, _STEP).T
    windows = np.column_stack([letters[first], letters[last - 1] + 1])
    lettered = prose.letters | np.roll(prose.letters, -1) | np.roll(prose.letters, -2)
    trigrams = np.unique(prose.trigrams(), return_inverse=True)[1]
    profile = np.bincount(trigrams, lettered) / lettered.sum()
    values = np.array([_nd1(trigrams[a : b - 2][lettered[a : b - 2]], profile) for a, b in windows])

    usual = values[values <= values.mean() + values.std()]
    eligible = (np.diff(windows)[:, 0] < _LONGEST) & (values.std() >= _UNIFORM)
    label = "Distance of character 3-grams from the document's"
    return flag_windows(
        label, prose.first_codes, windows, values, usual.mean() + 2 * usual.std(), eligible
    )


def _nd1(window: Ints, profile: Floats) -> float:
    present, counts = np.unique(window, return_counts=True)
    own, whole = counts / len(window), profile[present]
    return float(np.mean(((own - whole) / (own + whole)) ** 2))
