"""Giving each book one role, and cutting documents of the wanted lengths from the books."""

from bisect import bisect_left, insort
from collections.abc import Mapping, Sequence
from math import log
from random import Random

import numpy as np
from numpy.typing import NDArray

from dejatext.errors import InputError
from dejatext.evaluate.generator.books import SHORTEST_BOOK, Book, BookExcerpt
from dejatext.evaluate.generator.quota import Quota, draw_length, shuffled
from dejatext.evaluate.generator.recipe import Recipe, bounds

_ENOUGH = 40  # documents, for which a recipe that adapts gives up its longest
_FEWEST = 8  # for which it gives up its shortest too, and all that a preset needs
_CLOSE_FITS = 8


def cut_documents(
    books: Sequence[Book], recipe: Recipe, random: Random
) -> tuple[list[BookExcerpt], list[BookExcerpt], list[str]]:
    """The hosts, the sources, and the bands of length that had to be given up."""
    hosts, donors = _share_out(books, recipe.sources, random)
    # An intrinsic corpus does not show its sources, so their lengths do not matter.
    hidden = [BookExcerpt(book, 0, book.sentences) for book in donors]
    share = recipe.sources if recipe.variant == "external" else 0
    wanted = recipe.documents
    choices = [recipe.document_words, *(_shorter(recipe.document_words) if recipe.adapt else ())]
    best: tuple[list[BookExcerpt], list[BookExcerpt], list[str]] = [], [], []
    total = 0
    for step, bands in enumerate(choices):
        suspicious = _cut(hosts, bands, random)
        sources = _cut(donors, bands, random) if share else hidden
        most = _most(len(suspicious), len(sources), share)
        if most > total:
            total = min(most, wanted or most)
            shown = min(max(1, round(total * share)), total - 1, len(sources)) if share else 0
            longest = max(bounds(band)[1] for band in bands)
            given_up = [band for band in recipe.document_words if bounds(band)[0] >= longest]
            best = suspicious[: total - shown], sources[:shown] or hidden, given_up
        if total >= (wanted or (_ENOUGH if step < len(recipe.document_words) else _FEWEST)):
            break
    if total < (wanted or (1 if recipe.adapt else _FEWEST)):
        raise InputError(_shortfall(books, recipe, total))
    return best


def fit(places: NDArray[np.int64], first: int, words: int, low: int, high: int) -> int:
    """The end of the sentences from `first` that have about so many words, and `low` to `high`."""
    end = int(np.searchsorted(places, places[first] + words).clip(first + 1, len(places) - 1))
    too_long = places[end] - places[first] >= high
    return end - 1 if too_long and places[end - 1] - places[first] >= low else end


def _most(suspicious: int, sources: int, share: float) -> int:
    if not (share and suspicious and sources):
        return suspicious if sources else 0
    return max(2, int(min(suspicious / (1 - share), sources / share)))


def _share_out(
    books: Sequence[Book], sources: float, random: Random
) -> tuple[list[Book], list[Book]]:
    """The long books go first, so that both roles get some."""
    roles: tuple[list[Book], list[Book]] = [], []
    loads = [0.0, 0.0]
    for book in sorted(books, key=lambda book: -log(book.words) + random.random() / 2):
        role = min(shuffled((0, 1), random), key=loads.__getitem__)
        roles[role].append(book)
        loads[role] += book.words / (sources if role else 1 - sources)
    return roles


def _shorter(bands: Mapping[str, float]) -> list[dict[str, float]]:
    choices = [dict(list(bands.items())[:count]) for count in range(len(bands) - 1, 0, -1)]
    low, high = bounds(next(iter(bands)))
    choices.append({f"{low}-{min(high, 2 * low)}": 1.0})
    return choices + [{f"{SHORTEST_BOOK}-{low}": 1.0}] * (low > SHORTEST_BOOK)


def _cut(books: Sequence[Book], bands: Mapping[str, float], random: Random) -> list[BookExcerpt]:
    """Cut until the band that is due no longer fits. Any first few have the right shares."""
    quota, documents = Quota(bands), list[BookExcerpt]()
    remains = sorted((book.words, number, 0) for number, book in enumerate(books))
    while remains:
        low, high = bounds(quota.take())
        if remains[-1][0] < low:
            break
        words = draw_length(low, min(high, remains[-1][0]), random)
        # A close fit saves the long books for the long documents.
        fitting = bisect_left(remains, (words,))
        choice = min(_CLOSE_FITS, 1 + (len(remains) - fitting) // 2, len(remains) - fitting)
        left, number, first = remains.pop(fitting + random.randrange(choice))
        rest = BookExcerpt(books[number], first, books[number].sentences)
        end = fit(places := rest.places(), 0, words, low, high)
        documents.append(rest.part(0, end))
        if left > places[end]:
            insort(remains, (left - int(places[end]), number, first + end))
    return documents


def _shortfall(books: Sequence[Book], recipe: Recipe, total: int) -> str:
    longest = sorted(book.words for book in books)[-2]
    for band, share in recipe.document_words.items():
        if not recipe.adapt and longest < (low := bounds(band)[0]):
            return (
                f"The texts are too short: {share:.0%} of the documents are to have {low:,} words "
                f"or more, which takes two such texts, and the second longest has {longest:,}. "
                "Add longer texts, set document_words or adapt = true, or use no preset."
            )
    return (
        f"The texts are too few: {len(books):,} with {sum(book.words for book in books):,} words "
        f"give {total:,} documents of the lengths asked for, and {recipe.documents or _FEWEST:,} "
        "are needed. Add texts, or ask for fewer or shorter documents."
    )
