"""The main job, from inputs to a `Result`."""

from collections.abc import Iterable, Iterator
from functools import partial

from dejatext.detect.aligner import align_words
from dejatext.detect.claims import Claim, claim_words
from dejatext.detect.collection import gather
from dejatext.detect.matches import make_matches
from dejatext.detect.passage import Origin
from dejatext.detect.result import (
    DEFAULT_MIN_WORDS,
    LOWEST_MIN_WORDS,
    CheckedDocument,
    Match,
    Result,
    Settings,
)
from dejatext.detect.review.groups import review
from dejatext.detect.review.holders import Holders, Holding
from dejatext.detect.review.sharing import count_by_source
from dejatext.detect.review.template import find_template, without
from dejatext.detect.search import Searcher
from dejatext.errors import InputError
from dejatext.fingerprint.segment import TASK_SIZE
from dejatext.readers import Input, read
from dejatext.readers.options import ReadOptions
from dejatext.tasks.kernel import announce_compiling
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner, batches
from dejatext.text.disguises import find_disguises
from dejatext.text.document import Document
from dejatext.text.rarity import read_words
from dejatext.text.tokens import Words, count_words

_NOT_CHECKED = (
    "Only words were compared: a translation or a thorough paraphrase would not be found.",
    "Only the texts named were searched, not the Web or any other collection.",
)


def check(
    documents: Input | Iterable[Input],
    against: Input | Iterable[Input] = (),
    *,
    template: Input | Iterable[Input] = (),
    sources_only: bool = False,
    words_only: bool = False,
    min_words: int = DEFAULT_MIN_WORDS,
    ignore_shared_by: int | None = None,
    group_by: int | str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    ocr: bool = False,
    ocr_language: str = "eng",
    workers: int | None = None,
    progress: Progress | None = None,
) -> Result:
    """Find the passages that `documents` share with each other and with the sources `against`.

    An input is a file, a folder, an archive or a `Document`; a `str` is always a path. Text from a
    `template` is set aside. `sources_only` leaves out the comparison of the documents with each
    other. Every verbatim run of `min_words` is reported.

    A file that cannot be read is listed with its status. `InputError` is raised for a missing
    path, for a template that cannot be read, and when nothing is left to compare.
    """
    _check_min_words(min_words)
    if ignore_shared_by is not None and ignore_shared_by < 2:
        raise InputError(f"--ignore-shared-by must be at least 2, not {ignore_shared_by}.")
    settings = Settings(min_words, sources_only, words_only, ignore_shared_by)
    runner, progress = Runner(workers), progress or Progress()
    options = partial(
        ReadOptions, encoding, text_column, id_column, ocr=ocr, ocr_language=ocr_language
    )
    inputs = (
        read(documents, options(group_by=group_by), workers),
        read(against, options(), workers),
        read(template, options(), workers),
    )
    with announce_compiling(progress):
        collection = gather(*inputs, settings, runner, progress)
        progress.start("Comparing", len(collection.documents))
        searcher = Searcher(collection.segments, collection.origins, min_words)
        task = partial(_check_batch, searcher, collection.templates, settings)
        tasks = batches(collection.documents, lambda item: len(item[1].text), TASK_SIZE)
        checked: list[CheckedDocument] = []
        for done in runner.map(task, tasks):
            checked += done
            progress.advance(len(done))
    if sources_only:
        checked = list(count_by_source(checked, ignore_shared_by))
    checked.sort(key=lambda document: document.name)
    return Result(
        tuple(checked), collection.sources, settings, _NOT_CHECKED, collection.template_sources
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
    _check_min_words(min_words)
    document, other = _read_one(suspicious), _read_one(source)
    words = read_words(document.text)
    claims = _align_pair(words, other, read_words(other.text), min_words)
    return review(document, words, claims, Holders([]))[0]


def align_pairs(
    pairs: Iterable[tuple[Document, Document]],
    *,
    words_only: bool = False,
    min_words: int = DEFAULT_MIN_WORDS,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Iterator[tuple[Match, ...]]:
    """The passages of each (suspicious, source) pair, whole and without groups, on every core."""
    _check_min_words(min_words)
    tasks = batches(pairs, lambda pair: len(pair[0].text) + len(pair[1].text), 4 * TASK_SIZE)
    with announce_compiling(progress or Progress()):
        for done in Runner(workers).map(partial(_align_batch, min_words=min_words), tasks):
            yield from done


def _check_batch(
    searcher: Searcher,
    templates: list[tuple[Origin, Words]],
    settings: Settings,
    batch: list[tuple[int, Document]],
) -> list[CheckedDocument]:
    results = []
    for owner, document in batch:
        words = read_words(document.text if document.status.has_text else "")
        supplied = find_template(words, templates)
        found, voted = searcher.search(without(words, supplied), owner)
        confirmed = [Holding(o, p.span(words), p.source_start, True, True) for o, p in found]
        claims = claim_words(words, supplied + found, settings.min_words)
        holders = Holders(voted + confirmed)
        matches, listed = review(document, words, claims, holders, settings.ignore_shared_by)
        checked = CheckedDocument(
            name=document.name,
            status=document.status,
            reason=document.reason,
            encoding=document.encoding,
            words=count_words(words),
            unread_pages=document.unread_pages,
            metadata=document.metadata,
            text=document.text,
            matches=matches,
            flags=tuple(sorted({*document.flags, *find_disguises(document.text)})),
            hidden=document.hidden,
            submission=document.submission,
            listed_words=listed,
        )
        results.append(checked)
    return results


def _align_batch(batch: list[tuple[Document, Document]], min_words: int) -> list[tuple[Match, ...]]:
    words_of = {text: read_words(text) for text in {d.text for pair in batch for d in pair}}
    results = []
    for document, source in batch:
        words = words_of[document.text]
        claims = _align_pair(words, source, words_of[source.text], min_words)
        results.append(tuple(make_matches(document, words, claims)))
    return results


def _align_pair(words: Words, source: Document, theirs: Words, min_words: int) -> list[Claim]:
    passages = align_words(words, theirs, min_words, count_words(words) * count_words(theirs))
    origin = Origin(source.name, source.text, source)
    return claim_words(words, [(origin, passage) for passage in passages], min_words)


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
