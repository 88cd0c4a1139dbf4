"""From works and texts to the ranked quotations."""

import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.errors import InputError
from dejatext.quotations.alignment import ALIGNED, align_text, index_pairs
from dejatext.quotations.chance import Numbers, measure_surprise
from dejatext.quotations.found import Quotation, Quotations
from dejatext.quotations.spelling import number_words
from dejatext.readers import Input, ReadOptions, read
from dejatext.readers.distinct import each_once, named_apart
from dejatext.tasks.progress import Progress, announce_compiling
from dejatext.tasks.runner import TASK_SIZE, Runner, batches
from dejatext.text.dates import DateColumn, read_date
from dejatext.text.document import Document, Span, Status
from dejatext.text.language import identify_language
from dejatext.text.metadata import values_of
from dejatext.text.rarity import read_words
from dejatext.text.tokens import WHOLE
from dejatext.text.wording import count, first_few

MOST_WORK_WORDS = 10_000_000
_APART = 32  # places between two works or texts, more than any alignment spans
_FEWEST = 3  # matched words
_LEAST_SEARCH = 1e10  # pairs of words; in a smaller search a commonplace is no better evidence
_LENIENCE = 6.0  # nats: chance is overrated, since no word counts for more than a rare one
_ALWAYS = (
    "A quotation is found by its words in their order. A translation, an allusion or a few very "
    "common words would be missed, and a proverb looks like a quotation."
)


class _Cut(NamedTuple):
    """A text's words."""

    hashes: NDArray[np.uint32]
    edges: NDArray[np.int32]
    rarities: NDArray[np.float32]


def quotes(
    works: Input | Iterable[Input],
    texts: Input | Iterable[Input],
    *,
    min_score: float = 0.0,
    date_field: str = "date",
    encoding: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    ocr: bool = False,
    ocr_language: str = "eng",
    workers: int | None = None,
    progress: Progress | None = None,
) -> Quotations:
    """Find short and inexact quotations of the `works` in the `texts`, the least likely first.

    Inputs are as for `check`. A work that lies among the texts too is not searched.
    """
    progress, runner = progress or Progress(), Runner(workers)
    options = ReadOptions(encoding, text_column, id_column, None, ocr, ocr_language)
    seen, names = set[str](), set[str]()
    progress.start("Reading")
    sides = [
        named_apart(each_once(read(inputs, options, runner.workers), seen, progress), names)
        for inputs in (works, texts)
    ]
    ours, theirs = ([each for each in side if each.status.has_text] for side in sides)
    for noun, side, readable in zip(("work", "other text"), sides, (ours, theirs), strict=True):
        if not readable:
            raise InputError(f"No {noun} could be read. {side[0].reason if side else ''}".strip())
    dates = _dates(sides[1], date_field)
    with announce_compiling(progress):
        found = _search(ours, theirs, min_score, runner, progress)
        quotations = [
            Quotation(
                d.name,
                span,
                w.name,
                there,
                score,
                span.of(d.text),
                there.of(w.text),
                dates[d.name][1],
            )
            for d, span, w, there, score in found
        ]
    quotations.sort(key=lambda each: (-each.score, each.document, each.span))
    unread = [e for side in sides for e in side if e.status not in (Status.READ, Status.EMPTY)]
    caveats = [_ALWAYS]
    if unread:
        listed = first_few([each.name for each in unread])
        caveats.insert(0, f"{count(len(unread), 'file')} could not be read in full: {listed}.")
    if date_field != "date" and not any(values_of(e.metadata, date_field) for e in theirs):
        caveats.insert(0, f'No text has a date in the field "{date_field}".')
    by_date = sorted(sides[1], key=lambda each: dates[each.name][0])
    return Quotations(tuple(quotations), tuple(sides[0]), tuple(by_date), tuple(caveats))


def _search(
    works: Sequence[Document],
    texts: Sequence[Document],
    min_score: float,
    runner: Runner,
    progress: Progress,
) -> Iterator[tuple[Document, Span, Document, Span, float]]:
    documents = [*works, *texts]
    cuts = list(runner.map(_cut, documents))
    size = sum(len(each.hashes) for each in cuts[: len(works)])
    if size > MOST_WORK_WORDS:
        raise InputError(f"The works have over {MOST_WORK_WORDS:,} words. Name fewer at a time.")
    numbered, english = _number(documents, cuts, len(works))
    work, firsts = _joined(numbered[: len(works)], -3)
    rarities, _ = _joined([each.rarities for each in cuts[: len(works)]], 0)
    groups = list(
        batches(
            range(len(works), len(documents)), lambda n: len(numbered[n]) + _APART, TASK_SIZE // 4
        )
    )

    def joined(group: list[int]) -> tuple[Numbers, NDArray[np.int64]]:
        return _joined([numbered[number] for number in group], -1)

    surprise, pairs = (
        measure_surprise(work, rarities, (joined(g)[0] for g in groups), english),
        index_pairs(work),
    )
    chance = math.log(max(_LEAST_SEARCH, size * sum(map(len, numbered[len(works) :])))) - _LENIENCE

    def search(group: list[int]) -> tuple[list[int], NDArray[np.int64], NDArray[np.void]]:
        text, starts = joined(group)
        return group, starts, _best(align_text(text, work, pairs, surprise, chance + min_score))

    progress.start("Searching", len(texts))
    for group, starts, found in runner.map(search, groups):
        for start, end, low, high, _, score in found.tolist():
            n, m = (
                int(starts.searchsorted(start, "right")) - 1,
                int(firsts.searchsorted(low, "right")) - 1,
            )
            here = _span(cuts[group[n]], start - starts[n], end - starts[n])
            there = _span(cuts[m], low - firsts[m], high - firsts[m])
            yield documents[group[n]], here, works[m], there, round(score - chance, 1)
        progress.advance(len(group))


def _cut(document: Document) -> _Cut:
    """What follows an apostrophe is left out, so that "undiscover'd" is one word."""
    words = read_words(document.text)
    whole = np.flatnonzero(words["size"] > 0)
    ends = words["end"][np.append(whole[1:], len(words))[: len(whole)] - 1]
    edges = np.column_stack([words["start"][whole], ends, words["end"][whole]])
    return _Cut(words["hash"][whole], edges, (words["rarity"] * words["size"] / WHOLE)[whole])


def _number(
    documents: Sequence[Document], cuts: Sequence[_Cut], works: int
) -> tuple[list[Numbers], list[str]]:
    """Each one's words as numbers, and for an English work the commonest spelling of each."""
    spelt: dict[int, str] = {}
    for document, cut in zip(documents, cuts, strict=True):
        hashes, firsts = np.unique(cut.hashes, return_index=True)
        for key, (start, _, end) in zip(hashes.tolist(), cut.edges[firsts].tolist(), strict=True):
            if key not in spelt:
                spelt[key] = document.text[start:end]
    known = np.array(sorted(spelt), np.uint32)
    places = [known.searchsorted(cut.hashes).astype(np.int32) for cut in cuts]
    in_work, in_texts = (
        np.bincount(np.concatenate(side), minlength=len(known))
        for side in (places[:works], places[works:])
    )
    words, language = (
        [spelt[key] for key in known.tolist()],
        identify_language(documents[0].text[:20_000]),
    )
    numbers = number_words(words, in_work, in_texts, language)
    usual = {numbers.item(n): words[n].lower() for n in np.argsort(in_work + in_texts).tolist()}
    english = [usual[number] for number in range(1 + numbers.max(initial=-1))]
    return [numbers[each] for each in places], english * (language == "en")


def _joined(
    parts: Sequence[NDArray[np.int32 | np.float32]], filler: int
) -> tuple[Any, NDArray[np.int64]]:
    """One array with room between the parts, and where each of them starts."""
    gap = np.full(_APART, filler, parts[0].dtype)
    starts = np.cumsum([0, *(len(each) + _APART for each in parts[:-1])])
    return np.concatenate([piece for each in parts for piece in (each, gap)]), starts


def _best(found: NDArray[np.void]) -> NDArray[np.void]:
    """Each word of the text goes to the best alignment that has it."""
    found = np.unique(found[found["matched"] >= _FEWEST])
    taken, kept = np.zeros(found["end"].max(initial=0), np.bool_), []
    for row in found[np.argsort(-found["score"], kind="stable")].tolist():
        if not taken[row[0] : row[1]].any():
            taken[row[0] : row[1]] = True
            kept.append(row)
    return np.array(kept, ALIGNED)


def _span(cut: _Cut, start: int, end: int) -> Span:
    return Span(int(cut.edges[start, 0]), int(cut.edges[end - 1, 1]))


def _dates(documents: Sequence[Document], field: str) -> dict[str, tuple[datetime, str]]:
    """Each one's first moment, and its date as it is written. A `year` serves too."""
    column, dates = DateColumn(), {}
    values = [values_of(d.metadata, field) or values_of(d.metadata, "year") for d in documents]
    for value in (value for own in values for value in own):
        column.add(value)
    for document, own in zip(documents, values, strict=True):
        periods = read_date(column.settle(own[0])) if own else ()
        dates[document.name] = (
            periods[0].first if periods else datetime.max,
            str(own[0]) if own else "",
        )
    return dates
