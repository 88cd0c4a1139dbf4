"""New opinion words, from the known ones that they occur with (after Turney and Littman, 2003).

Company alone would make an opinion of every admired person and hated topic. So a word must also
be used as opinions are ("so X", "X and lovely"), and not as names are ("love X", "X is", a capital
letter).
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from wordfreq import get_frequency_dict

from dejatext.comments import english
from dejatext.comments.sentiment import find_opinions
from dejatext.comments.terms import STOP

_STRENGTH = 1.0
_STRETCH = 40  # Terms further apart than this say little about each other.
_FEWEST = 5
_ENOUGH_USES = 200
_ENOUGH_STRETCHES = 5000
_AGREEMENT = 0.85
_CHANCE = 0.02
_COMMON = 5e-5  # A lexicon that lacks so frequent a word means to.
_AS_OPINION = 0.4
_AS_NOUN = 0.2
_FEWEST_ANYWHERE = 12
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_DEGREES = frozenset(("so", "very", "really", "too", "super", "pretty", "totally", "absolutely"))


@dataclass(slots=True)
class _Uses:
    total: int = 0
    positive: int = 0
    negative: int = 0
    as_opinion: int = 0
    as_noun: int = 0


def learn_words(
    comments: Iterable[Sequence[str]], texts: Iterable[str], lexicon: Mapping[str, float]
) -> dict[str, float]:
    """The words that these comments, as terms and as texts, show to be opinions."""
    frequencies = get_frequency_dict("en", "small")
    stretches = list(dict.fromkeys(_stretches(comments)))  # A copy is no further evidence.
    counts = Counter(chain.from_iterable(stretches))
    candidates = {
        term
        for term, count in counts.items()
        if count >= _FEWEST
        and term not in lexicon
        and term not in english.NEGATIONS | english.TRANSPARENT
        and frequencies.get(term, 0) < _COMMON
        and len(term) > 2
        and term.isalpha()
    }
    capitals = Counter(word.lower() for text in texts for word in _CAPITALISED.findall(text))
    candidates = {
        term
        for term in candidates
        if max(capitals[term], capitals[term.removesuffix("s")]) <= _AS_NOUN * counts[term]
    }
    holders: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    for stretch in stretches:
        for term in candidates.intersection(stretch):
            holders[term].append(stretch)
    scores = [_score(stretch, lexicon) for stretch in _sample(stretches, _ENOUGH_STRETCHES)]
    usual = (sum(score > 0 for score in scores) + 1) / (sum(map(bool, scores)) + 2)
    learned = {}
    for term, its in holders.items():
        use, sample = _Uses(), _sample(its, _ENOUGH_USES)
        kept = [each for each in sample if _note(use, each, each.index(term), lexicon)]
        if _is_opinion(term, use):
            scores = [_score(stretch, lexicon) for stretch in kept]
            use.positive = sum(score > 0 for score in scores)
            use.negative = sum(score < 0 for score in scores)
            if sign := _leaning(use, usual):
                learned[term] = sign * _STRENGTH
    return learned


def _score(terms: Sequence[str], lexicon: Mapping[str, float]) -> float:
    return sum(opinion.strength for opinion in find_opinions(terms, lexicon))


def _sample(stretches: list[tuple[str, ...]], enough: int) -> list[tuple[str, ...]]:
    return stretches[:: max(1, len(stretches) // enough)]


def _stretches(comments: Iterable[Sequence[str]]) -> Iterator[tuple[str, ...]]:
    for terms in comments:
        for start in range(0, len(terms), _STRETCH):
            yield tuple(terms[start : start + _STRETCH])


def _note(use: _Uses, terms: Sequence[str], at: int, lexicon: Mapping[str, float]) -> bool:
    """Count how the word is used here, unless it is negated."""
    earlier, before, _, after, later = (
        terms[place] if 0 <= place < len(terms) else STOP for place in range(at - 2, at + 3)
    )
    if before in english.NEGATIONS:
        return False
    use.total += 1
    use.as_noun += before in english.BEFORE_NOUNS or after in english.AFTER_NOUNS
    use.as_opinion += bool(
        before in _DEGREES
        or (before in english.COPULAS and after in (STOP, "and"))
        or (before == "and" and lexicon.get(earlier) and after == STOP)
        or (after == "and" and lexicon.get(later))
    )
    return True


def _is_opinion(term: str, use: _Uses) -> bool:
    """A word that no dictionary has may be slang, which can stand anywhere: it needs less."""
    if use.as_noun > _AS_NOUN * use.total:
        return False
    if term in get_frequency_dict("en", "small"):
        return use.as_opinion >= _AS_OPINION * use.total
    return use.as_opinion >= _AS_OPINION / 2 * use.total or (
        use.total >= _FEWEST_ANYWHERE and term not in get_frequency_dict("en", "large")
    )


def _leaning(use: _Uses, usual: float) -> int:
    """1 or -1 if the word's company is more one-sided than chance would make it, or else 0."""
    both = use.positive + use.negative
    for sign, count, rate in ((1, use.positive, usual), (-1, use.negative, 1 - usual)):
        if count >= max(_FEWEST, _AGREEMENT * both, use.total / 2) and count > rate * both:
            # Chernoff's bound on the binomial tail.
            sides = ((count, rate), (both - count, 1 - rate))
            surprise = sum(seen * math.log(seen / (both * share)) for seen, share in sides if seen)
            if surprise >= -math.log(_CHANCE):
                return sign
    return 0
