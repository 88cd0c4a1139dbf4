"""Arabic and Hebrew, which are drawn from left to right, in the order in which they are read.

PDFium reorders a line itself, but it misplaces the spaces beside Latin words, and it reverses
the letters within a ligature. So such a line is put together anew from the places of its glyphs.
"""

import re
import unicodedata
from array import array
from bisect import bisect
from collections.abc import Iterable
from itertools import pairwise

from dejatext.readers.pdf.glyphs import Run

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

_BRACKETS = {bracket: pair for pair in ("()", "[]") for bracket in pair}
_LAM_ALEF = re.compile("\u0644[\u0622\u0623\u0625\u0627]")


def in_visual_order(drawn: Iterable[Run]) -> list[Run]:
    """The glyphs from left to right, each with its vowel signs, and without the spaces."""
    glyphs: list[Run] = []
    signs: list[Run] = []
    for glyph in drawn:
        if len(glyph.text) > 1:
            _mend_cluster(glyph)
        (signs if all(map(_is_sign, glyph.text)) else glyphs).append(glyph)
    if not glyphs:
        return signs
    glyphs.sort(key=lambda run: run.left + run.right)
    letters = [glyph for glyph in glyphs if not glyph.text.isspace()]
    lefts = [letter.left for letter in letters]
    for sign in signs if letters else ():
        base = letters[max(0, bisect(lefts, (sign.left + sign.right) / 2) - 1)]
        base.text, base.glyphs = base.text + sign.text, [*base.glyphs, *sign.glyphs]
    for before, glyph in pairwise(glyphs):
        glyph.spaced = before.text.isspace()
    return letters


def _is_sign(character: str) -> bool:
    return unicodedata.category(character) == "Mn"


def _mend_cluster(glyph: Run) -> None:
    letters = "".join(character for character in glyph.text if not _is_sign(character))
    signs = "".join(filter(_is_sign, glyph.text))
    # A font that names the ligature itself is not reversed, and alef-lam is never one.
    if RIGHT_TO_LEFT.search(letters) and not _LAM_ALEF.fullmatch(letters):
        letters = letters[::-1]
    glyph.text = letters + signs


def is_right_to_left(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def in_logical_order(runs: list[Run], page_right_to_left: bool) -> list[Run]:
    """Undo the Unicode bidirectional algorithm for one line, without nested embeddings."""
    backwards = page_right_to_left or is_right_to_left("".join(run.text for run in runs))
    kinds = "".join(map(_direction, runs))
    order = list(range(len(runs)))
    if backwards:
        order.reverse()
    else:
        for found in re.finditer("R([RDSN]*R)?", kinds):
            order[found.start() : found.end()] = reversed(range(*found.span()))
    # Latin words and numbers within backward text run forwards.
    for found in re.finditer("L([LDSN]*[LD])?|D(S?D)*" if backwards else "D(S?D)*", kinds):
        parts = [range(*found.span())]
        if "L" not in found[0]:  # Numbers with a space between them follow the text around.
            cuts = [at for at in parts[0][1:] if runs[at].spaced]
            parts = [range(*ends) for ends in pairwise([found.start(), *cuts, found.end()])]
        for part in parts:
            first = min(order.index(part[0]), order.index(part[-1]))
            order[first : first + len(part)] = part
    spaced = [False] + [
        runs[max(before, at) if abs(before - at) == 1 else _boundary(order, place)].spaced
        for place, (before, at) in enumerate(pairwise(order), start=1)
    ]
    ordered = [runs[at] for at in order]
    for run, is_spaced in zip(ordered, spaced, strict=True):
        run.spaced = is_spaced
    # Producers differ on whether a mirrored bracket is named for its shape or its meaning.
    for run, spaced_after in zip(ordered, [*spaced[1:], True], strict=True):
        if run.text in _BRACKETS and (run.spaced or run is ordered[0]) != spaced_after:
            run.text = _BRACKETS[run.text][spaced_after]
    return _merge(ordered)


def _boundary(order: list[int], place: int) -> int:
    """Where reading jumps, the run to the right of the edge between the two stretches."""
    before, at = order[place - 1], order[place]
    read = set(order[:place])
    if at > before:
        return next(index for index in range(before, at + 1) if index not in read)
    return next(index for index in range(at, before + 1) if index in read)


def _direction(run: Run) -> str:
    kind = unicodedata.bidirectional(run.text[0])
    return {"R": "R", "AL": "R", "L": "L", "EN": "D", "AN": "D", "CS": "S"}.get(kind, "N")


def _merge(runs: list[Run]) -> list[Run]:
    """Join the glyphs again: a run for each would fill the memory."""
    merged: list[Run] = []
    for run in runs:
        last = merged[-1] if merged else None
        if last and (last.style, last.raised, last.then) == (run.style, run.raised, None):
            last.text += " " * run.spaced + run.text
            last.glyphs = array("i", [*last.glyphs, *run.glyphs[: run.spaced], *run.glyphs])
            last.left, last.right = min(last.left, run.left), max(last.right, run.right)
            last.then = run.then
        else:
            merged.append(run)
    return merged
