"""The frozen table that says what each character is and which letters it folds to.

`tools/make_character_table.py` makes it. It is shipped rather than derived from `unicodedata`,
which differs between Python releases, because a word must hash the same everywhere.
"""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

# Parts of words in scripts that use spaces.
LETTER = 0
CAPITAL = 1
DIGIT = 2
SIGN = 3  # a vowel sign or the like, which belongs to the letter before it
# Each of these is a token, because their scripts have no spaces.
IDEOGRAPH = 4
KANA = 5
ABUGIDA = 6  # Thai, Lao, Khmer and Burmese
# Passed over inside a word.
ACCENT = 7
INVISIBLE = 8
# Between words.
HYPHEN = 9
APOSTROPHE = 10
STOP = 11
NEWLINE = 12
SPACE = 13
OTHER = 14

TABLE_SIZE = 0x20000
FOLD_BITS = 21


@cache
def character_table() -> tuple[NDArray[np.uint8], NDArray[np.uint64]]:
    """For each code point below `TABLE_SIZE`: its class, and up to three packed folded letters."""
    with files(__package__).joinpath("characters.npz").open("rb") as file, np.load(file) as table:
        # Folds are stored as differences from the code point, nearly all 0, which compress well.
        return table["classes"], table["folds"] + np.arange(TABLE_SIZE, dtype=np.uint64)
