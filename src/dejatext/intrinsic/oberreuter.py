"""Oberreuter and others (2011): windows whose words are confined to them.

The paper's sum is divided by the window's distinct words, the scale that its threshold suits, and
taken from 1, so that higher is more unusual. It names no step; ours is half a window.
"""

import numpy as np

from dejatext.intrinsic.finding import Finding, flag_windows, slide
from dejatext.intrinsic.prose import Prose

_WINDOW, _STEP = 400, 200  # words
_MARGIN = 0.075


def detect(prose: Prose) -> Finding:
    _, words, uses = np.unique(prose.words["hash"], return_inverse=True, return_counts=True)
    windows = slide(len(words), _WINDOW, _STEP)
    values = np.empty(len(windows))
    for at, (start, end) in enumerate(windows):
        present, own = np.unique(words[start:end], return_counts=True)
        values[at] = 1 - np.mean((uses[present] - own) / (uses[present] + own))
    label = "Vocabulary confined to one place"
    return flag_windows(label, prose.first_words, windows, values, values.mean() + _MARGIN)
