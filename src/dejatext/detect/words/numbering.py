"""Numbering: any two lists count "I, II, III" alike, which is no sign of reuse."""

from functools import cache
from itertools import pairwise

from dejatext.detect.passage import Passage
from dejatext.text.rarity import COMMON, read_words
from dejatext.text.tokens import Words

_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_MIN_STEPS = 3


def is_numbering(passage: Passage, words: Words) -> bool:
    """Whether it has no verbatim run, and shares more steps of a count than uncommon words."""
    if passage.links["certain"].any():
        return False
    own, matched = words[passage.start : passage.end], passage.links["end"] > 0
    values = _values()
    counted = [values[word] for word in own["hash"][matched].tolist() if word in values]
    steps = sum(late == early + 1 for early, late in pairwise(sorted(set(counted))))
    if steps < _MIN_STEPS:
        return False
    uncommon = set(own["hash"][matched & (own["rarity"] >= COMMON)].tolist())
    return steps > len(uncommon - values.keys())


@cache
def _values() -> dict[int, int]:
    """From a word's hash to its number, for 1 to 99 in Arabic and in Roman numerals."""
    numbers = range(1, 100)
    text = " ".join(f"{n} {_TENS[n // 10]}{_ONES[n % 10]}" for n in numbers)
    return {word: 1 + at // 2 for at, word in enumerate(read_words(text)["hash"].tolist())}
