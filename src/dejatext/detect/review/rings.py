"""Passages that many submissions hold: each is a ring, or the class's common wording.

A handout and a paragraph that was passed around are both held whole by many. A handout is held
unchanged by nearly all, or looks like a task, and its holders have written something besides.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from statistics import mean, median
from typing import NamedTuple

from dejatext.detect.background.sharing import LINE, MIN_COMMON, is_much
from dejatext.detect.background.usage import gram_keys
from dejatext.detect.checked import CheckedDocument, Group, Kind, Match
from dejatext.detect.result import MIN_RING
from dejatext.text.rarity import read_words

_SAME_WORDING = 0.35  # of a match's 3-grams
_NEARLY_ALL = 0.85
_TOP = 200  # code points of a name and a title, above a task
_OWN_WORDS = 10  # a name and a date; whoever has no more besides has handed in only the passage


class _Place(NamedTuple):
    document: CheckedDocument
    number: int

    @property
    def match(self) -> Match:
        return self.document.matches[self.number]


def find_rings(documents: Sequence[CheckedDocument]) -> list[CheckedDocument]:
    """Give each ring and common passage its number, and make handouts common."""
    by_question: defaultdict[str, list[CheckedDocument]] = defaultdict(list)
    for document in documents:
        by_question[document.question].append(document)
    rings, common = [], []
    for cohort in by_question.values():
        own_rings, own_common = _find_passages(cohort)
        rings += own_rings
        common += own_common

    matches = {document.name: list(document.matches) for document in documents}
    for passage, places in enumerate([*rings, *common]):
        holders = _count(places)
        for place in places:
            matches[place.document.name][place.number] = replace(
                place.match,
                group=place.match.group if passage < len(rings) else Group.COMMON,
                shared_by=max(2, holders, place.match.shared_by),
                shared_passage=passage,
            )
    return [replace(each, matches=tuple(matches[each.name])) for each in documents]


def _find_passages(
    documents: Sequence[CheckedDocument],
) -> tuple[list[list[_Place]], list[list[_Place]]]:
    """The rings and the common passages of documents that were compared with one another."""
    names = {document.name for document in documents}
    size = len({d.submission or d.name for d in documents if d.status.has_text})
    common, counted = [], []
    for document in documents:
        for number, match in enumerate(document.matches):
            expected = document.question and _is_expected_answer(match, size)
            if match.group is Group.COMMON or expected or _is_set_line(match, names, size):
                common.append(_Place(document, number))
            elif _may_be_ring(match, names):
                counted.append(_Place(document, number))
    rings = []
    for alike in _by_wording(counted):
        # A text that the user named as a source is no handout, however many took it.
        if all(each.match.source in names for each in alike) and _is_handout(alike, size):
            common += alike
        elif _count(alike) >= MIN_RING:
            rings.append(alike)
    return rings, list(_by_wording(common))


def _by_wording(places: list[_Place]) -> Iterator[list[_Place]]:
    """Each joins the longer ones that have much of its wording."""
    groups: defaultdict[int, list[_Place]] = defaultdict(list)
    group_of: dict[int, int] = {}

    @cache
    def choose(text: str) -> int:
        grams = gram_keys(read_words(text)["stem"], 3).tolist()
        votes = Counter(group_of[gram] for gram in grams if gram in group_of).most_common(1)
        group = votes[0][0] if votes and votes[0][1] >= _SAME_WORDING * len(grams) else len(groups)
        for gram in grams:
            group_of.setdefault(gram, group)
        return group

    for place in sorted(places, key=lambda place: -place.match.words):
        groups[choose(place.match.text)].append(place)
    return iter(groups.values())


def _count(places: list[_Place]) -> int:
    return len({document.submission or document.name for document, _ in places})


def _is_set_line(match: Match, submitted: set[str], size: int) -> bool:
    """A line or a quotation of a source that much of the class has, as of a set reading."""
    brief = match.is_counted and (match.words < LINE or match.group is Group.QUOTED)
    return brief and match.source not in submitted and is_much(match.shared_by, size)


def _is_expected_answer(match: Match, size: int) -> bool:
    """A line that many give to one question. There are few ways to be right in so few words."""
    many = is_much(match.shared_by, size) or match.shared_by > max(2, size / 2)
    return match.is_counted and match.words < LINE and many


def _may_be_ring(match: Match, submitted: set[str]) -> bool:
    """From a source, only an unmarked copy may: many can quote or retell it on their own."""
    close = match.kind in (Kind.VERBATIM, Kind.EDITED)
    copy = close and match.words >= LINE and match.group is Group.UNMARKED
    return match.is_counted and match.shared_by >= MIN_RING and (copy or match.source in submitted)


def _is_handout(places: list[_Place], size: int) -> bool:
    holders, echoing = _count(places), median(place.match.shared_by for place in places)
    if is_much(int(echoing), size) and 2 * holders < echoing:
        return True  # Most who have it were found to have it from the class.
    if holders < MIN_COMMON or mean(_is_whole_answer(*place) for place in places) > 0.5:
        return False
    opens = mean(place.match.span.start <= _TOP for place in places) > 0.5
    asks = mean("?" in place.match.text or "？" in place.match.text for place in places) > 0.5
    unchanged = mean(place.match.kind is Kind.VERBATIM for place in places) > 0.5
    everyone = unchanged and holders >= _NEARLY_ALL * size
    return everyone or opens + asks + (2 * holders > size) >= 2


def _is_whole_answer(document: CheckedDocument, number: int) -> bool:
    """Whether the document has next to nothing that fewer submissions have."""
    least = 0.9 * document.matches[number].shared_by
    shared = sum(m.words for m in document.matches if m.shared_by >= least or m.is_set_aside)
    return document.words - document.listed_words - shared <= _OWN_WORDS
