"""Items that are about the same thing, by their comments; and comments that are on their item."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from dejatext.comments.reading import Comments
from dejatext.comments.similarity import Similarity, contest, join
from dejatext.comments.term_space import TermSpace
from dejatext.errors import InputError
from dejatext.readers.guesses import describe_guesses
from dejatext.tasks.progress import Progress, announce_compiling
from dejatext.text.document import Document
from dejatext.text.language import identify_language
from dejatext.text.wording import first_few

_SAMPLE = 20_000  # code points that decide an item's language


@dataclass(frozen=True, slots=True)
class ItemMatch:
    name: str
    score: float
    similarity: float
    """Before allowing for other queries that are closer to this candidate."""
    terms: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Discussed:
    """An item on either side."""

    name: str
    title: str
    language: str
    comments: int
    ranking: tuple[ItemMatch, ...] = ()
    """A query's best candidates, the best first. None of them has a score of 0."""


@dataclass(frozen=True, slots=True)
class ItemMatches:
    model: str
    queries: tuple[Discussed, ...]
    sources: tuple[Discussed, ...]
    not_checked: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Relevant:
    name: str
    score: float
    terms: tuple[str, ...]
    text: str


@dataclass(frozen=True, slots=True)
class Relevance:
    model: str
    items: Mapping[str, tuple[Relevant, ...]]
    """All of each item's comments, the most relevant first."""
    not_checked: tuple[str, ...]


def match_items(
    queries: Comments,
    against: Comments,
    similarity: Similarity | None = None,
    *,
    top: int = 10,
    progress: Progress | None = None,
) -> ItemMatches:
    """Rank the items `against` for each item of `queries`, from the comments' texts alone.

    An item that was read on both sides, from the same file, is not its own candidate.
    """
    if top < 1:
        raise InputError(f"--top must be at least 1, not {top}.")
    similarity, progress = similarity or Similarity(), progress or Progress()
    (ours, our_texts), (theirs, their_texts) = _describe(queries), _describe(against)
    shared = queries.origins.items() & against.origins.items()
    numbers = {each.name: n for n, each in enumerate(theirs)}
    same = {name: numbers[name] for name, origin in shared if origin}
    itself = [same.get(each.name, -1) for each in ours]
    if len(theirs) == 1 and itself == [0]:
        raise InputError(f"The only item, {ours[0].name}, is not its own candidate.")
    with announce_compiling(progress):
        progress.start("Indexing")
        space = TermSpace(our_texts, their_texts)
        scorer = similarity.compare(our_texts, their_texts, space)
        progress.start("Ranking", len(ours))
        for number, (scores, plain) in enumerate(contest(scorer, itself, len(theirs))):
            best = [int(n) for n in np.argsort(-scores, kind="stable")[:top] if scores[n] > 0]
            ranking = tuple(
                ItemMatch(
                    theirs[n].name, round(float(scores[n]), 6), round(float(plain[n]), 6), terms
                )
                for n, terms in zip(best, space.shared(number, best), strict=True)
            )
            ours[number] = replace(ours[number], ranking=ranking)
            progress.advance()
    notes = [*_left_out(queries, " of the queries"), *_left_out(against, " of the candidates")]
    notes += _list("Nothing in common with any candidate", (q.name for q in ours if not q.ranking))
    languages = {each.language for each in theirs} - {""}
    if similarity.name != "embedding" and languages:
        foreign = (q.name for q in ours if q.language and q.language not in languages)
        notes += _list("In a language that no candidate has, so try --model embedding", foreign)
    return ItemMatches(similarity.name, tuple(ours), tuple(theirs), (*notes, *similarity.notes))


def rank_comments(
    comments: Comments,
    texts: Iterable[Document] = (),
    similarity: Similarity | None = None,
    *,
    progress: Progress | None = None,
) -> Relevance:
    """Rank each item's comments by their similarity to the item's own text.

    That is the one of `texts` whose id or file is named as the item, or else the title and
    description in its export. A single text belongs to a single item, whatever their names.
    """
    similarity, progress = similarity or Similarity(), progress or Progress()
    groups, documents = comments.by_item(), list(texts)
    own = {name: item.text for name, item in comments.items.items()}
    notes = _left_out(comments, "")
    for document in documents:
        names = str(document.metadata.get("item")), document.name, PurePosixPath(document.name).stem
        sole = [*groups] if len(groups) == len(documents) == 1 else []
        item = next((name for name in (*names, *sole) if name in groups), None)
        if not document.status.has_text:
            notes.append(document.reason)
        elif item is None:
            notes.append(f"{document.name} is not the name of an item with comments.")
        else:
            own[item] = document.text
    notes += _list("Not ranked, for lack of a text", (name for name in groups if not own.get(name)))
    groups = {name: group for name, group in groups.items() if own.get(name)}
    if not groups:
        why = "".join(f" {each.reason}" for each in documents[:1] if each.reason)
        raise InputError(
            f"No item has a text to rank its comments by.{why} "
            "Give --text files or rows that are named as the items are."
        )
    ranked = {}
    with announce_compiling(progress):
        progress.start("Ranking", len(groups))
        for name, group in groups.items():
            said = [each.text for each in group]
            space = TermSpace([own[name]], said)
            scores = similarity.compare([own[name]], said, space)(slice(0, 1))[0]
            order = np.argsort(-scores, kind="stable").tolist()
            ranked[name] = tuple(
                Relevant(group[n].name, round(float(scores[n]), 6), terms, said[n])
                for n, terms in zip(order, space.shared(0, order), strict=True)
            )
            progress.advance()
    return Relevance(similarity.name, ranked, (*notes, *similarity.notes))


def _describe(comments: Comments) -> tuple[list[Discussed], list[str]]:
    items, texts = [], []
    for name, group in comments.by_item().items():
        texts.append(join(each.text for each in group))
        title = comments.items[name].title if name in comments.items else ""
        items.append(Discussed(name, title, identify_language(texts[-1][:_SAMPLE]), len(group)))
    return items, texts


def _left_out(comments: Comments, whose: str) -> list[str]:
    skipped = [f"Skipped comments{whose}: {comments.describe_skipped()}."] * bool(comments.skipped)
    bare = (name for name in comments.items if name not in comments.origins)
    return [
        *skipped,
        *_list(f"Items{whose} without comments", bare),
        *comments.unread,
        *describe_guesses(comments.encodings),
    ]


def _list(what: str, names: Iterable[str]) -> list[str]:
    every = list(names)
    return [f"{what}: {first_few(every)}."] if every else []
