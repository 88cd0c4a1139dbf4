"""The meaning pass's fitted numbers, for the default model.

`tools/fit_meaning.py` fits the weights on the WMT news test sets, on corpora of PAN 2013 and 2025
(Webis), and against false matches between film reviews (Maas et al. 2011).
"""

from typing import NamedTuple

# The log odds that two sentences say the same: a weight for each column of `Pairs.features`.
_TRANSLATED = (0.01, 3.07, -8.11, 13.53, -1.35, -1.16, -1.16, 2.84, -5.47, 6.19, -1.94)
_REWORDED = (-9.08, -1.1, -0.07, 7.14, 7.82, -1.15, -0.44, 4.5, -6.78, 4.39, -1.91)
_REWRITTEN = (-7.24, 4.08, -1.26, 8.28, -4.67, -1.74, -0.49, 4.46, -10.27, 8.35, -3.51)


class Tuning(NamedTuple):
    translated: tuple[float, ...] = _TRANSLATED
    # Within one language the better of two counts: one for sentences that keep some of their
    # words, and one for those that keep only their sense and its order.
    reworded: tuple[float, ...] = _REWORDED
    rewritten: tuple[float, ...] = _REWRITTEN
    # Next to a sentence that matches, the odds are better than they are anywhere.
    translated_bonus: float = 1.0
    reworded_bonus: float = 2.5
    rewritten_bonus: float = 5.3
    paragraph_bonus: float = 3.0
    # Two writers may well hit on one short sentence, so none can say much.
    translated_per_token: float = 0.3
    paraphrased_per_token: float = 0.2
    # What a chain needs, and how much more for each e-fold growth of the search.
    translated_evidence: float = 6.0
    paraphrased_evidence: float = 8.2
    per_search_size: float = 0.45
    habit_discount: float = 0.7
    # What sentences need to lengthen a passage that was found by its words.
    min_extension: float = 5.0


TUNING = Tuning()
