"""Seaward and Matwin (2009): how well the pattern of each word class in a passage compresses.

As in the paper, a small network classifies these complexities. It sees them as deviations from
the document's own, for windows of a fixed length.
"""

import zlib

import numpy as np
from scipy.special import expit

from dejatext.intrinsic.finding import Finding, flag_windows, slide
from dejatext.intrinsic.grammar import tag_words
from dejatext.intrinsic.networks import load_model
from dejatext.intrinsic.prose import Floats, Ints, Prose
from dejatext.text.rarity import COMMON

_WINDOW, _STEP = 400, 100  # words
_TAGS = "NN", "VB", "JJ", "RB", "PRP", "IN", "CC", "DT"
_SHORT, _LONG = 3, 7  # letters
_THRESHOLD = 0.3  # about one window in ten is borrowed, so an even chance would ask too much


def detect(prose: Prose) -> Finding:
    windows, rows = complexities(prose)
    values = expit(load_model().seaward.odds(rows))
    label = "Unusual complexity of word classes, from 0 to 1"
    return flag_windows(label, prose.first_words, windows, values, _THRESHOLD)


def complexities(prose: Prose) -> tuple[Ints, Floats]:
    """The windows, and for each a row with one deviation for each class of words."""
    tags, lengths = tag_words(prose), prose.words["end"] - prose.words["start"]
    classes = [np.char.startswith(tags, tag) for tag in _TAGS]
    classes += [prose.words["rarity"] < COMMON, lengths <= _SHORT, lengths >= _LONG]
    windows = slide(len(tags), _WINDOW, _STEP)
    rows = np.array(
        [
            [len(zlib.compress(bits[start:end].tobytes())) / (end - start) for bits in classes]
            for start, end in windows
        ]
    )
    return windows, (rows - rows.mean(axis=0)) / (rows.std(axis=0) + 1e-9)
