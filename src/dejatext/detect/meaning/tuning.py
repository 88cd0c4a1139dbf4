"""The meaning pass's fitted numbers. `tools/fit_meaning.py` fits the weights."""

from typing import NamedTuple


class Tuning(NamedTuple):
    # The log odds that two sentences say the same: a weight for each column of `Pairs.features`.
    translated: tuple[float, ...] = (
        -0.03,
        5.1,
        -10.23,
        11.2,
        2.68,
        -1.65,
        -0.75,
        4.94,
        -5.23,
        1.26,
    )
    paraphrased: tuple[float, ...] = (
        -9.28,
        -1.14,
        0.64,
        6.63,
        7.85,
        -1.58,
        -0.28,
        6.02,
        -6.7,
        2.16,
    )
    # Next to a sentence that matches, the odds are better than they are anywhere.
    translated_bonus: float = 0.5
    paraphrased_bonus: float = 2.0
    # What a chain needs, and how much more for each e-fold growth of the search.
    translated_evidence: float = 9.0
    paraphrased_evidence: float = 9.0
    per_search_size: float = 0.4
    # What sentences need to lengthen a passage that was found by its words.
    min_extension: float = 3.0
    most_per_token: float = 0.25


TUNING = Tuning()
