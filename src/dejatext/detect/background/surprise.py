"""How much better a classmate's text explains some words than their background does.

The background is a 3-gram language model of the other submissions, smoothed towards the
language's own frequencies (a Dirichlet prior), in which the sources' wording is expected too.
Each tied word gains the log of the ratio of its two probabilities.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.text.masks import Mask
from dejatext.text.tokens import Words

_GOES_ON = 0.7  # the chance that a copy goes on with the next word of its source
_DRAWN = 1 / 150  # that a rewording takes one certain word of it
_DRAWN_FROM_SOURCE = 1 / 600
_PRIOR_HOLDERS = 4
_PRIOR_WORDS = 2000
_MOST_NATS = 7.0
_NATS_PER_WORD = 5.0  # of ordinary prose that is copied word for word


class Background(NamedTuple):
    """Arrays have an item for each word of a passage."""

    holders: NDArray[np.int64]
    """Rows for 1-, 2- and 3-grams: how many of the others hold the one that the word ends."""
    words: int
    """Of the whole class."""
    in_source: Mask
    follows_in_source: Mask
    """Whether a source has it after the same word."""


def surprise(
    words: Words, tied: Mask, joined: Mask, background: Background | None = None
) -> NDArray[np.float64]:
    """Each word's gain, in copied words' worth. With no background, against the language alone."""
    chance = np.exp(-words["rarity"].astype(np.float64))
    if background:
        ones, twos, threes = background.holders
        chance = np.maximum(chance, ones / (background.words + _PRIOR_WORDS))
        for holders, contexts, applies in (twos, ones, joined), (threes, twos, _after(joined)):
            smoothed = (holders + _PRIOR_HOLDERS * chance) / (np.roll(contexts, 1) + _PRIOR_HOLDERS)
            chance = np.where(applies & joined, np.maximum(chance, smoothed), chance)
        chance = np.maximum(chance, _DRAWN_FROM_SOURCE * background.in_source)
        chance = np.maximum(chance, _GOES_ON * (background.follows_in_source & joined))
    nats = np.log(np.where(joined, _GOES_ON, _DRAWN) / chance).clip(0, _MOST_NATS)
    return np.asarray(nats * tied * words["weight"] / _NATS_PER_WORD)


def _after(marks: Mask) -> Mask:
    return np.append(False, marks[:-1])
