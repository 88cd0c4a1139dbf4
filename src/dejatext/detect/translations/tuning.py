"""The fitted numbers for translations, for the default model.

`tools/fit_translations.py` fits the weights on the WMT news test sets.
"""

# The log odds that two sentences say the same: a weight for each column of `Pairs.features`.
WEIGHTS = (0.01, 3.07, -8.11, 13.53, -1.35, -1.16, -1.16, 2.84, -5.47, 6.19, -1.94)
# Next to a sentence that matches, the odds are better than they are anywhere.
BONUS, PARAGRAPH_BONUS = 1.0, 3.0
PER_TOKEN = 0.3
"""Two writers may well hit on one short sentence, so none can say more."""
# What a chain needs, and how much more for each e-fold growth of the search.
EVIDENCE, PER_SEARCH_SIZE = 6.0, 0.45
HABIT_DISCOUNT = 0.7
