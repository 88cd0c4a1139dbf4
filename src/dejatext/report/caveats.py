"""The sentences on what was not checked, without what a report's readers should not learn."""

import re
from collections.abc import Iterable

_MODEL_ERROR = re.compile(r"(?<=^Meaning was not checked\. ).*", re.DOTALL)
_CONDITIONS = re.compile(
    r"(?<= sources do not meet ).*(?=, and were not searched\.$)"
    r"|(?<=^Whether they meet ).*(?= is unclear for )",
    re.DOTALL,
)
_LISTED = re.compile(r"(?<=does not cover that language: ).*?(?=(?: and [\d,]+ more)?\.\Z)", re.S)


def without_model_error(sentence: str) -> str:
    """The error may quote a home folder, or the address of a mirror."""
    return _MODEL_ERROR.sub("The model could not be had.", sentence)


def without_conditions(sentence: str) -> str:
    """One such as `author!=...` names a person whom nothing else in the result knows."""
    return _CONDITIONS.sub("the conditions", sentence)


def listing_only(names: Iterable[str], sentence: str) -> str:
    """A list of texts in an uncovered language may have any of a library's, matched or not."""
    if not (listed := _LISTED.search(sentence)):
        return sentence
    present = sorted((name for name in names if name in listed[0]), key=len, reverse=True)
    item = rf"(^|, )(?:({'|'.join(map(re.escape, present)) or '(?!)'})|.+?)(?=, |\Z)"
    items = re.sub(item, lambda m: m[1] + (m[2] or "another document"), listed[0], flags=re.S)
    return sentence[: listed.start()] + items + sentence[listed.end() :]
