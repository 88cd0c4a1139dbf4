"""Giving each match its group. A passage is split wherever its group changes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.background.sharing import Sharing
from dejatext.detect.background.weighing import is_trifle
from dejatext.detect.checked import Group, Match
from dejatext.detect.holders import Holders
from dejatext.detect.passage import Passage
from dejatext.detect.review.boilerplate import is_boilerplate
from dejatext.detect.review.claims import Claim
from dejatext.detect.review.marks import Marks
from dejatext.detect.review.matches import make_matches
from dejatext.detect.review.splitting import split_passage
from dejatext.text.document import Document
from dejatext.text.structure.bibliography import find_bibliography
from dejatext.text.structure.declarations import find_declarations
from dejatext.text.tokens import SENTENCE, WHOLE, Words

# A word's label is the place of its group here, plus `_WIDELY_SHARED` if that applies. In a
# classmate's passage it also has `_LEVEL` for each holder, so that a ring is a match of its own.
_GROUPS = (
    Group.UNMARKED,
    Group.QUOTED,
    Group.CITED,
    Group.QUOTED_AND_CITED,
    Group.BIBLIOGRAPHY,
    Group.TEMPLATE,
    Group.BOILERPLATE,
    Group.COMMON,
)
_WIDELY_SHARED = 8
_LEVEL = 16


def review(
    document: Document,
    words: Words,
    claims: Sequence[Claim],
    holders: Holders,
    sharing: Sharing | None = None,
    ignore_shared_by: int | None = None,
) -> tuple[tuple[Match, ...], int]:
    """The matches, and the number of words in the bibliography that lie in none of them."""
    if not claims:
        return (), 0
    spans = [claim.passage.span(words) for claim in claims]
    bibliography = find_bibliography(document, spans)
    marks = Marks(document, words, bibliography)
    listed, declared = np.zeros((2, len(words)), np.bool_)
    for mask, found in (listed, bibliography), (declared, find_declarations(document, spans)):
        for span in found:
            mask[marks.words_in(span)] = True

    parts: list[tuple[Claim, int, int]] = []
    for number, claim in enumerate(claims):
        passage = claim.passage
        if claim.origin.template:
            labels = np.full(len(passage.links), _GROUPS.index(Group.TEMPLATE))
        else:
            quoted, cited = marks.of(claim.origin, passage)
            labels = quoted + 2 * cited
            labels[passage.links["common"] & ~(quoted & cited)] = _GROUPS.index(Group.COMMON)
            labels[listed[passage.start : passage.end]] = _GROUPS.index(Group.BIBLIOGRAPHY)
            labels[declared[passage.start : passage.end]] = _GROUPS.index(Group.BOILERPLATE)
            if sharing and ignore_shared_by:
                labels += _WIDELY_SHARED * (_sharers(passage, words, sharing) >= ignore_shared_by)
            labels += _LEVEL * passage.links["holders"] * ~passage.links["common"]
        only_cited = labels % _WIDELY_SHARED == _GROUPS.index(Group.CITED)
        credited = only_cited | (labels % _WIDELY_SHARED == _GROUPS.index(Group.QUOTED_AND_CITED))
        for part, label in split_passage(passage, labels, words, only_cited, credited):
            if is_trifle(part, words):
                continue
            parts.append((replace(claim, passage=part), number, label))
            listed[part.start : part.end] = False

    matches = []
    made = make_matches(document, words, [claim for claim, _, _ in parts])
    for match, (claim, number, label) in zip(made, parts, strict=True):
        group = _GROUPS[label % _WIDELY_SHARED]
        if group is not Group.TEMPLATE and is_boilerplate(match, holders):
            group = Group.BOILERPLATE
        # `also` is cut short, but its count has every rival.
        rivals = [o.name for o, _ in claim.rivals] if match.also_count > len(match.also) else []
        known = {match.source, *(other.source for other in match.also), *rivals}
        unaligned = [h for h in holders.of(match.span) if not (h.aligned or h.origin.name in known)]
        reviewed = replace(
            match,
            group=group,
            passage=number,
            also_count=match.also_count + len(unaligned),
            shared_by=sharing.count(claim.passage.start, claim.passage.end) if sharing else 1,
            ignored=label % _LEVEL >= _WIDELY_SHARED,
        )
        matches.append(reviewed)
    return tuple(matches), int(words["size"][listed].sum()) // WHOLE


def _sharers(passage: Passage, words: Words, sharing: Sharing) -> NDArray[np.int64]:
    """For each word, how many submissions hold its sentence."""
    own = words[passage.start : passage.end]
    cuts = [0, *(np.flatnonzero(own["opens"][1:] >= SENTENCE) + 1).tolist(), len(own)]
    counts = [sharing.count(passage.start + a, passage.start + b) for a, b in pairwise(cuts)]
    return np.repeat(counts, np.diff(cuts))
