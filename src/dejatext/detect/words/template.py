"""Template text: what the writer was given, such as the task or a form."""

from collections.abc import Iterator, Sequence

import numpy as np

from dejatext.detect.passage import Found, Passage
from dejatext.detect.words.respelled import align_texts
from dejatext.index.origin import Origin
from dejatext.text.tokens import Words, copy_records, count_words

_MIN_RUN = 8  # words: a single question of a form is shorter than an ordinary match
_MAX_GAP = 2  # a longer gap is the writer's answer
_MIN_FIT = 0.75


def find_template(
    words: Words, templates: Sequence[tuple[Origin, Words]], text: str
) -> list[Found]:
    """The stretches that repeat a template nearly word for word. Rewording one is own work.

    `text` is that of the words, which may be in the other script of the template's language.
    """
    found = []
    for origin, theirs in templates:
        shortest = max(3, min(_MIN_RUN, count_words(theirs)))
        for passage in align_texts(text, words, origin.text[:], theirs, shortest, 0):
            found += [(origin, part) for part in _close_parts(passage, words, shortest)]
    return found


def without(words: Words, template: Sequence[Found]) -> Words:
    """The words, with those of the template changed so that they match nothing."""
    if not template:
        return words
    words = copy_records(words)
    for _, passage in template:
        for field in "hash", "stem", "rarity", "weight":
            words[field][passage.start : passage.end] = 0
    return words


def _close_parts(passage: Passage, words: Words, shortest: int) -> Iterator[Passage]:
    matched = np.flatnonzero(passage.links["end"]) + passage.start
    for run in np.split(matched, np.flatnonzero(np.diff(matched) > _MAX_GAP + 1) + 1):
        start, end = int(run[0]), int(run[-1]) + 1
        part = passage._replace(summary=False).part(start, end)
        close = part and np.count_nonzero(part.links["in_step"]) + 1 >= _MIN_FIT * (end - start)
        if part and close and count_words(words[start:end]) >= shortest:
            yield part
