"""Which words of a passage were taken from its source, and which are the writer's own.

Aligning spans the gaps between borrowings, since together they are better evidence than apart.
Here each stretch must speak for itself: by its words, by its meaning, or by standing where the
source has a stretch of its size.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.passage import Found, Links, Passage
from dejatext.text.masks import Mask, stretches_of
from dejatext.text.rarity import COMMON
from dejatext.text.tokens import PARAGRAPH, SENTENCE, WHOLE, Words

_TERM = 7.5  # the least rarity of a word that tells what a sentence is about
_MIN_TERMS = 2 * WHOLE
_MIN_SENSE = 8 * WHOLE  # in fewer words, vectors see the subject and not the statement
_EDIT = 2 * WHOLE  # so many words may be put in, and the text is still the source's
_EDIT_ROOM = 50  # code points of the source that an edit may leave out
_NEAR = 12  # words on each side of a gap, which tell where the source stands
# Each pair of numbers is for a rewording, and then for a patchwork, where more is asked.
_SHARE = 0.2, 0.4  # of a stretch's rarity, that the source must hold
_LIKENESS = 0.35, 0.6  # the cosine of two sentences that no chain vouches for
_ROOM = 4.0, 2.5  # how many times longer a stretch can be than what it replaces
_IN_PLACE = 0.3  # the cosine that is enough between two copies, where the source has one too
_PARAGRAPH_ROOM = 1.5  # the same, for a whole paragraph


def find_taken(passage: Passage, words: Words, cuts: Mask, cited: Mask) -> Mask:
    """For each of the passage's `words`, whether it is taken.

    Stretches are sentences, and begin anew at `cuts`. In a patchwork, copied phrases are stretches
    of their own, unless they are `cited` and short of a verbatim run.
    """
    patchwork, copied = _is_patchwork(passage), passage.copied
    starts = (words["opens"] >= SENTENCE) | cuts
    starts[0] = True
    if patchwork:
        apart = copied & (passage.links["certain"] | ~cited)
        starts[1:] |= apart[1:] != apart[:-1]
    firsts = np.flatnonzero(starts)
    taken = np.logical_or.reduceat(copied, firsts)
    if not taken.all():
        taken |= _speak_for_themselves(passage, words, firsts, patchwork)
    taken = np.repeat(taken, np.diff(firsts, append=len(words)))
    for start, end in stretches_of(~taken):
        if not patchwork:
            taken[start:end] = _belongs_to_rewording(passage, words, start, end)
        elif not cuts[start : end + 1].any():
            taken[start:end] = _belongs_to_patchwork(passage, words, start, end)
    return taken


def give_way(words: Words, found: Sequence[Found]) -> Iterator[Found]:
    """The passages, each without those of its untaken stretches in which another has a copy."""
    copies = np.zeros(len(words), np.bool_)
    for _, passage in found:
        copies[passage.start : passage.end] |= passage.exact
    for origin, passage in found:
        place = slice(passage.start, passage.end)
        if passage.whole or not (copies[place] & (passage.links["end"] == 0)).any():
            yield origin, passage
            continue
        kept = np.ones(len(passage.links), np.bool_)
        for start, end in stretches_of(~find_taken(passage, words[place], ~kept, ~kept)):
            kept[start:end] = not copies[place][start:end].any()
        for start, end in stretches_of(kept):
            part = passage.part(passage.start + start, passage.start + end)
            if part and (part.exact.any() or 2 * len(part.links) > len(kept)):
                yield origin, part


def _belongs_to_rewording(passage: Passage, words: Words, start: int, end: int) -> bool:
    """Sentences that share little are nothing strange there, unless the source has no room."""
    own = words[start:end]
    if start == 0 or end == len(words) or own["size"].sum() < _MIN_SENSE:
        return True
    is_paragraph = min(words["opens"][start], words["opens"][end]) == PARAGRAPH
    return _length(own) <= (_PARAGRAPH_ROOM if is_paragraph else _ROOM[0]) * abs(
        _room(passage, start, end)
    )


def _belongs_to_patchwork(passage: Passage, words: Words, start: int, end: int) -> bool:
    """Whether words beside a copy edit or reword it."""
    own, links = words[start:end], passage.links[start:end]
    size, inner = sum(own["size"].tolist()), start > 0 and end < len(words)
    if size <= _EDIT:
        return inner or (not passage.summary and _room(passage, start, end) > 1)
    room = _room(passage, start, end)
    if not 0 <= room <= max(_EDIT_ROOM, _ROOM[1] * _length(own)):
        return False
    fits, matched, rarity = _length(own) <= _ROOM[1] * room, links["end"] > 0, _rarity(own)
    if inner and size < 2 * _EDIT and fits:
        return True
    if inner and size <= 2 * _EDIT and (own["opens"][0] < SENTENCE or matched.any()):
        return True
    # A lead-in or a sentence of the writer's may fit by chance, but shares next to nothing.
    if inner and np.count_nonzero(words["opens"][start : end + 1] >= SENTENCE) < 2:
        return fits and bool(matched.any() or links["chained"].all())
    shares = rarity[matched].sum() > _SHARE[0] * rarity.sum()
    alike = inner and links["likeness"].min() >= _IN_PLACE
    return fits and not passage.summary and bool(shares or alike)


def _rarity(words: Words) -> NDArray[np.float32]:
    return np.asarray(np.maximum(0, words["rarity"] - COMMON))


def _length(words: Words) -> int:
    return int(words["end"][-1] - words["start"][0])


def _is_patchwork(passage: Passage) -> bool:
    """Whether it is scraps from all over its source, or exact copies with little between them."""
    exact = passage.exact
    if passage.summary or exact.mean() >= 1 / 2:
        return True
    return bool(exact.mean() >= 1 / 4 and (passage.links["end"][~exact] > 0).mean() < 1 / 5)


def _speak_for_themselves(
    passage: Passage, words: Words, firsts: NDArray[np.intp], patchwork: bool
) -> Mask:
    """For each stretch, whether the source has its words or its meaning."""
    links, size = passage.links, words["size"].astype(np.float64)
    lengths = np.diff(firsts, append=len(links))

    def total(values: NDArray[np.bool_ | np.floating]) -> NDArray[np.float64]:
        return np.add.reduceat(values * size, firsts)

    matched, sizes = links["end"] > 0, np.add.reduceat(size, firsts)
    rarity = _rarity(words)
    terms = matched * (words["rarity"] >= _TERM) * 1.0
    if passage.summary:  # Any sentence on its subject has the names and the words that recur.
        _, stem, count = np.unique(words["stem"], return_inverse=True, return_counts=True)
        terms *= words["weight"] / np.sqrt(count[stem])
    by_words = total(terms) >= _MIN_TERMS
    by_words &= total(rarity * matched) >= _SHARE[patchwork] * total(rarity)
    if not passage.summary:  # There, a word is paired wherever the source has it.
        by_words |= 2 * total(matched) >= sizes
    alike = (links["likeness"] >= _LIKENESS[patchwork]) & np.repeat(sizes >= _MIN_SENSE, lengths)
    alike |= links["chained"]
    if patchwork and alike.any():
        alike &= ~_alike_by_copies(links, passage.copied)
    return np.asarray(by_words | (2 * total(alike) > sizes))


def _alike_by_copies(links: Links, copied: Mask) -> Mask:
    """The sentences that are much like the source's for no other reason than a copy in them."""
    sentence = np.cumsum(links["opens_pair"])
    return np.asarray((3 * np.bincount(sentence, copied) >= np.bincount(sentence))[sentence])


def _room(passage: Passage, start: int, end: int) -> int:
    """How many code points the source has between what stands before and after these words."""
    before, after = passage.links[max(0, start - _NEAR) : start], passage.links[end : end + _NEAR]
    left, right = _place(before[::-1], "end"), _place(after, "start")
    return (right or passage.source_end) - (left or passage.source_start)


def _place(links: Links, edge: str) -> int | None:
    """Where the source stands at the first of these words, going by words or else by meaning."""
    if len(links) and links[0]["end"]:
        return int(links[0][edge])
    places = np.where(links["end"] > 0, links[edge], links[f"sentence_{edge}"] * links["chained"])
    return next((place for place in places.tolist() if place), None)
