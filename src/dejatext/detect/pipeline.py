"""The main job, from inputs to a `Result`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from dejatext.detect.aligner import align_words
from dejatext.detect.matches import Origin, choose_matches
from dejatext.detect.result import (
    DEFAULT_MIN_WORDS,
    LOWEST_MIN_WORDS,
    CheckedDocument,
    Match,
    Result,
    Settings,
    Source,
)
from dejatext.detect.search import Searcher
from dejatext.errors import InputError
from dejatext.fingerprint.segment import TASK_SIZE, Entry, build_segments
from dejatext.readers import Input, read
from dejatext.tasks.kernel import announce_compiling
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner, batches
from dejatext.text.document import Document
from dejatext.text.rarity import read_words
from dejatext.text.tokens import count_words

_NOT_CHECKED = (
    "Only words were compared: a translation or a thorough paraphrase would not be found.",
    "Only the texts named were searched, not the Web or any other collection.",
)


def check(
    documents: Input | Iterable[Input],
    against: Input | Iterable[Input] = (),
    *,
    sources_only: bool = False,
    words_only: bool = False,
    min_words: int = DEFAULT_MIN_WORDS,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Result:
    """Find the passages that `documents` share with each other and with the sources `against`.

    An input is a file, a folder or a `Document`; a `str` is always a path. `sources_only` leaves
    out the comparison of the documents with each other. Every verbatim run of `min_words` is
    reported, and no shorter passage is.

    A file that cannot be read is listed with its status. `InputError` is raised for a missing
    path, and when nothing is left to compare.
    """
    _check_min_words(min_words)
    runner, progress = Runner(workers), progress or Progress()
    suspicious, sources = read(documents), read(against)
    names: set[str] = set()
    with announce_compiling(progress):
        progress.start("Reading documents")
        checked = sorted(_once(suspicious, set(), progress), key=lambda d: (d.name, d.origin))
        renamed = zip(checked, _distinct(checked, names), strict=True)
        checked = [replace(document, name=name) for document, name in renamed]
        owner_of = {d.origin: number for number, d in enumerate(checked) if d.origin}

        progress.start("Reading sources")
        sources = _once(sources, set() if sources_only else set(owner_of), progress)
        segments = build_segments(sources, min_words, runner)
        entries = [entry for segment in segments for entry in segment.entries]
        _refuse_nothing(checked, entries, sources_only)
        # A document that is among the sources too keeps its name, and is not its own source.
        owners = [owner_of.get(e.about.origin, n) for n, e in enumerate(entries, len(checked))]
        fresh = _distinct([e.about for e in entries if e.about.origin not in owner_of], names)
        source_names = [checked[o].name if o < len(checked) else next(fresh) for o in owners]
        origins = [Origin(name, e.text) for name, e in zip(source_names, entries, strict=True)]
        if not sources_only and len(checked) > 1:
            peers = build_segments(checked, min_words, runner)
            number_of = {document.name: number for number, document in enumerate(checked)}
            for entry in (entry for segment in peers for entry in segment.entries):
                owners.append(number_of[entry.about.name])
                origins.append(Origin(entry.about.name, entry.text, peer=True))
            segments += peers

        progress.start("Comparing", len(checked))
        searcher = Searcher(segments, origins, owners, min_words)
        tasks = batches(enumerate(checked), lambda item: len(item[1].text), TASK_SIZE)
        results = []
        for done in runner.map(partial(_search, searcher), tasks):
            results += done
            progress.advance(len(done))

    listed = [
        Source(name, e.about.status, e.about.reason, e.about.encoding, e.words)
        for name, e in zip(source_names, entries, strict=True)
    ]
    return Result(
        tuple(sorted(results, key=lambda document: document.name)),
        tuple(sorted(listed, key=lambda source: source.name)),
        Settings(min_words, sources_only, words_only),
        _NOT_CHECKED,
    )


def align(
    suspicious: Input,
    source: Input,
    *,
    words_only: bool = False,
    min_words: int = DEFAULT_MIN_WORDS,
) -> tuple[Match, ...]:
    """The passages of `suspicious` that come from `source`, in order.

    Each is a file or a `Document`; a `str` is always a path. `InputError` is raised unless each
    holds exactly one document that can be read.
    """
    pair = _read_one(suspicious), _read_one(source)
    return next(align_pairs([pair], words_only=words_only, min_words=min_words, workers=1))


def align_pairs(
    pairs: Iterable[tuple[Document, Document]],
    *,
    words_only: bool = False,
    min_words: int = DEFAULT_MIN_WORDS,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Iterator[tuple[Match, ...]]:
    """The matches of each (suspicious, source) pair, in order, on every core."""
    _check_min_words(min_words)
    tasks = batches(pairs, lambda pair: len(pair[0].text) + len(pair[1].text), 4 * TASK_SIZE)
    with announce_compiling(progress or Progress()):
        for done in Runner(workers).map(partial(_align, min_words=min_words), tasks):
            yield from done


def _search(searcher: Searcher, batch: list[tuple[int, Document]]) -> list[CheckedDocument]:
    results = []
    for owner, d in batch:
        words = read_words(d.text if d.status.has_text else "")
        matches = searcher.search(d.text, words, owner)
        about = d.name, d.status, d.reason, d.encoding
        results.append(CheckedDocument(*about, count_words(words), d.text, matches))
    return results


def _align(batch: list[tuple[Document, Document]], min_words: int) -> list[tuple[Match, ...]]:
    words_of = {text: read_words(text) for text in {d.text for pair in batch for d in pair}}
    results = []
    for suspicious, source in batch:
        ours, theirs = words_of[suspicious.text], words_of[source.text]
        passages = align_words(ours, theirs, min_words, count_words(ours) * count_words(theirs))
        found = [(Origin(source.name, source.text), passage) for passage in passages]
        results.append(choose_matches(suspicious.text, ours, found, min_words))
    return results


def _check_min_words(min_words: int) -> None:
    if min_words < LOWEST_MIN_WORDS:
        raise InputError(
            f"The smallest match must be at least {LOWEST_MIN_WORDS} words, not {min_words}: "
            "unrelated texts share shorter runs by chance."
        )


def _read_one(given: Input) -> Document:
    documents = read(given)
    document = next(documents)
    if next(documents, None):
        raise InputError(f"{given} holds several documents. Compare those with check().")
    if not document.status.has_text:
        raise InputError(document.reason)
    return document


def _once(documents: Iterable[Document], seen: set[str], progress: Progress) -> Iterator[Document]:
    """Pass over a file or row that was reached before, by whatever path."""
    for document in documents:
        progress.advance()
        if not document.origin or document.origin not in seen:
            seen.add(document.origin)
            yield document


def _distinct(documents: Sequence[Document], taken: set[str]) -> Iterator[str]:
    """Their names, with a number after each that is taken."""
    own = {document.name for document in documents}
    numbers: dict[str, Iterator[int]] = {}
    for document in documents:
        name = document.name
        while name in taken or (name != document.name and name in own):
            name = f"{document.name} ({next(numbers.setdefault(document.name, count(2)))})"
        taken.add(name)
        yield name


def _refuse_nothing(checked: list[Document], sources: list[Entry], sources_only: bool) -> None:
    readable = [document for document in checked if document.status.has_text]
    if not readable:
        raise InputError(f"No document could be read.{_first_failure(checked)}")
    itself = readable[0].origin if len(readable) == 1 else ""
    others = (e.about for e in sources if not itself or e.about.origin != itself)
    if not any(other.status.has_text for other in others) and (sources_only or len(readable) < 2):
        failure = _first_failure([entry.about for entry in sources] + checked)
        remedy = "sources" if sources_only else "a second document or some sources"
        raise InputError(f"There is nothing to compare with: name {remedy} (--against).{failure}")


def _first_failure(documents: Iterable[Document]) -> str:
    return next((f" {d.reason}" for d in documents if not d.status.has_text), "")
