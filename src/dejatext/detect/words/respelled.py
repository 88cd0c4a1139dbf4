"""Aligning across the two scripts of one language, in which a copy has the same words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.passage import Passage
from dejatext.detect.words.aligner import align_words
from dejatext.text.rarity import read_words
from dejatext.text.scripts import in_one_script, in_other_scripts, is_japanese
from dejatext.text.tokens import Words


def respell(text: str, words: Words) -> Words:
    """The text's `words` in one script: the same array, if they are in it."""
    plain = in_one_script(text)
    return words if plain == text else read_words(plain)


def align_texts(
    text: str, words: Words, source: str, theirs: Words, min_words: int, search_size: int
) -> list[Passage]:
    """Two whole texts with their words, in whichever scripts they are."""
    if not in_other_scripts(text):
        return align_words(words, theirs, min_words, search_size)
    return align_respelled(words, respell(text, words), theirs, source, min_words, search_size)


def align_respelled(
    words: Words, respelled: Words, theirs: Words, source: str, min_words: int, search_size: int
) -> list[Passage]:
    """As `align_words`, and again in one script. `theirs` are the words of the text `source`.

    Each passage comes from the spelling that explains more of it. Respelling alone would not do,
    as it reads a look-alike letter by its sound.
    """
    passages = align_words(words, theirs, min_words, search_size)
    other = respell(source, theirs)
    unchanged = other is theirs and np.array_equal(respelled["hash"], words["hash"])
    if unchanged or is_japanese(source):
        return passages
    before = _explained(passages, len(words))
    better = [
        each
        for each in align_words(respelled, other, min_words, search_size)
        if each.strength > before[each.start : each.end].sum()
    ]
    after = _explained(better, len(words))
    return better + [
        each for each in passages if each.strength > after[each.start : each.end].sum()
    ]


def _explained(passages: Sequence[Passage], count: int) -> NDArray[np.int64]:
    """What each word adds to the strength of the passage that explains it best."""
    explained = np.zeros(count, np.int64)
    for passage in passages:
        links, own = passage.links, explained[passage.start : passage.end]
        np.maximum(own, (links["end"] > 0).astype(np.int64) + links["joined"], out=own)
    return explained
