"""Telling written answers from ticked ones. Exports do not say which kind a question is."""

import re
from collections import Counter
from collections.abc import Sequence

# A run of letters up to the next space, or two characters of a script without spaces.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\d_]\S*")
_MIN_WORDS = 8  # in the longest answer; names, dates and single terms have fewer
_SHORT_OPTION_WORDS, _MAX_OPTION_WORDS = 14, 35
_MAX_OPTIONS = 10
_MIN_ANSWERS = 5  # Fewer that are alike may as well be copies.
_MIN_COMBINATIONS = 4


def is_written(answers: Sequence[str]) -> bool:
    """Whether a question's answers are the students' own wording, and long enough to compare."""
    distinct = Counter(answers)
    if all(_count_words(each) < _MIN_WORDS for each in distinct):
        return False
    if len(answers) < _MIN_ANSWERS or len(distinct) == 1:
        return True
    if _are_options(distinct):
        return False
    # Where several boxes can be ticked, their texts are joined.
    return len(distinct) < _MIN_COMBINATIONS or not any(
        _are_options(Counter(part.strip() for each in answers for part in re.split(joint, each)))
        for joint in (";", r"(?<!\\),")
    )


def _are_options(given: Counter[str]) -> bool:
    """They are few and short, and most of them were chosen more than once."""
    del given[""]
    if len(given) > _MAX_OPTIONS or given.total() < 2 * len(given):
        return False
    # A long text that only two gave is more likely one's copy of the other's.
    lone = sum(n <= 1 + (_count_words(text) > _SHORT_OPTION_WORDS) for text, n in given.items())
    return 2 * lone <= len(given) and all(_count_words(e) < _MAX_OPTION_WORDS for e in given)


def _count_words(text: str) -> int:
    return len(_WORD.findall(text[:2000]))
