"""The main job, from inputs to a `Result`."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, nullcontext
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from dejatext.detect.background.usage import Usage, count_usage
from dejatext.detect.caveats import Caveat, Code
from dejatext.detect.checker import Checker, Outcome, list_jobs
from dejatext.detect.choices import Model, check_min_words, choose_embedding
from dejatext.detect.classic import choose_method
from dejatext.detect.collection import Collection, gather
from dejatext.detect.holders import Holders
from dejatext.detect.libraries import separate, with_stored
from dejatext.detect.pairwise import PairAligner
from dejatext.detect.result import (
    DEFAULT_METHOD,
    DEFAULT_MIN_WORDS,
    MIN_RING,
    Match,
    Result,
    Settings,
)
from dejatext.detect.review.groups import review
from dejatext.detect.review.partners import show_to_partners
from dejatext.detect.review.prevalence import count_by_source
from dejatext.detect.review.rings import find_rings
from dejatext.detect.selection import Selection
from dejatext.detect.words.aligner import preparing_aligner
from dejatext.errors import InputError
from dejatext.fingerprint.segment import build_segments
from dejatext.online.record import DEFAULT_BUDGET
from dejatext.readers import Input, read
from dejatext.readers.options import ReadOptions
from dejatext.similarity.embedding import Embedding
from dejatext.store.scratch import shared_scratch
from dejatext.tasks.cluster import open_runner
from dejatext.tasks.progress import Progress, announce_compiling
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document

if TYPE_CHECKING:
    from dejatext.online import Service


def check(
    documents: Input | Iterable[Input],
    against: Input | Iterable[Input] = (),
    *,
    template: Input | Iterable[Input] = (),
    web: "str | Service | None" = None,
    web_budget: int = DEFAULT_BUDGET,
    web_cache: bool = True,
    sources_only: bool = False,
    method: str = DEFAULT_METHOD,
    words_only: bool = False,
    model: Model = None,
    min_words: int = DEFAULT_MIN_WORDS,
    ignore_shared_by: int | None = None,
    style: bool = False,
    where: str | Iterable[str] = (),
    group_by: int | str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    ocr: bool = False,
    ocr_language: str = "eng",
    workers: int | None = None,
    cluster: str | None = None,
    scratch: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Result:
    """Find the passages that `documents` share with each other and with the sources `against`.

    An input is a file, a folder, an archive, a library or a `Document`; a `str` is always a path.
    Text from a `template` is set aside. `sources_only` leaves out the comparison of the documents
    with each other. Every verbatim run of `min_words` is reported. Conditions in `where`, such as
    "date<1900", narrow the sources by their metadata.

    Meaning is compared too, unless `words_only`. `model` is a name on huggingface.co or a folder;
    if it cannot be had, the check goes by words and says so in `not_checked`. Another `method`
    is a classic detector, for comparison only: it uses no model and guarantees nothing.

    `web` names a search service, such as "wikipedia:en". Short queries then leave the machine, at
    most `web_budget` per 1,000 words, and the pages that they find join the sources.

    With `style`, each document also gets its breaks in style, as a hint that is never counted.

    `cluster` is the address of a Dask scheduler, or "local". Its workers keep what they make of
    the sources in the folder `scratch`, which they must share. The result is the same.

    A file that cannot be read is listed with its status. `InputError` is raised for a missing
    path, for a template that cannot be read, and when nothing is left to compare.
    """
    check_min_words(min_words)
    method = choose_method(method, min_words, model)
    if cluster is not None and method != DEFAULT_METHOD:
        raise InputError(f"--method {method} runs on one machine only. Leave out --cluster.")
    if ignore_shared_by is not None and ignore_shared_by < 2:
        raise InputError(f"--ignore-shared-by must be at least 2, not {ignore_shared_by}.")
    runner, progress = Runner(workers), progress or Progress()
    options = partial(
        ReadOptions, encoding, text_column, id_column, ocr=ocr, ocr_language=ocr_language
    )
    selection = Selection(where)
    (documents, to_check), (against, libraries) = separate(documents), separate(against)
    # A library's keys guarantee no shorter runs, so for those its texts are read like files.
    keyed = min_words >= DEFAULT_MIN_WORDS and method == DEFAULT_METHOD
    as_files, libraries = ([], libraries) if keyed else (libraries, [])
    inputs = (
        with_stored(read(documents, options(group_by=group_by), workers), to_check),
        read(against, options(), workers),
        read(template, options(), workers),
    )
    survey = None
    if web is not None:
        from dejatext.detect.web_sources.survey import Survey

        survey = Survey(web, web_budget, web_cache, progress)
    with announce_compiling(progress), ExitStack() as stack:
        runner = stack.enter_context(open_runner(runner, cluster))
        if runner.workers > 1 and not runner.remote and method == DEFAULT_METHOD:
            stack.enter_context(preparing_aligner())
        embedding, caveats = choose_embedding(words_only, model, progress, method)
        name = embedding.name if embedding else None
        settings = Settings(
            min_words,
            sources_only,
            not embedding,
            ignore_shared_by,
            name,
            method=method,
            web=survey.url if survey else None,
        )
        if embedding:
            for _, snapshot in libraries:
                snapshot.require_model(embedding)
        build = partial(build_segments, min_words=min_words, runner=runner)
        compare = partial(_compare, settings, embedding, runner, progress)
        spread = None
        if cluster:
            from dejatext.detect.spread.check import ClusterCheck

            shared = stack.enter_context(shared_scratch(runner, scratch, [*against, *documents]))
            snapshots = [snapshot for _, snapshot in libraries]
            spread = ClusterCheck(shared, snapshots, settings, embedding, runner, progress)
        if survey:
            texts, templates = survey.search(inputs[0], inputs[2])
            inputs = iter(texts), chain(inputs[1], survey.pages), iter(templates)
        collection = gather(
            *inputs,
            libraries,
            as_files,
            selection,
            settings,
            spread.build if spread else build,
            progress,
        )
        usage = None if sources_only else count_usage(collection.documents, Runner(workers))
        outcomes, languages = (spread.compare if spread else compare)(collection, usage)
        checked = sorted((document for document, _ in outcomes), key=lambda each: each.name)
        if sources_only:
            checked = list(count_by_source(checked, ignore_shared_by))
        elif method == DEFAULT_METHOD:
            checked = show_to_partners(find_rings(checked), collection.documents)
        if style:
            from dejatext.detect.hints import add_style

            checked = add_style(checked, (d for _, d in collection.documents), runner, progress)
    if embedding:
        from dejatext.detect.meaning.setup import list_uncovered, name_uncovered

        uncovered = [(document.name, own) for document, own in outcomes]
        uncovered += list_uncovered(collection.origins, languages, embedding)
        caveats += name_uncovered(uncovered, {document.name for document in checked})
    if survey:
        checked = list(survey.record(checked))
        caveats[:0] = survey.caveats()
    caveats += collection.own_entries.doubts(checked, collection.origins)
    matches = [match for document in checked for match in document.matches]
    named = {m.source for m in matches} | {other.source for m in matches for other in m.also}
    return Result(
        tuple(checked),
        collection.sources(named),
        settings,
        (*caveats, *collection.caveats, *_limits(settings, collection)),
        collection.template_sources,
        tuple(collection.libraries),
    )


def _limits(settings: Settings, collection: Collection) -> Iterator[Caveat]:
    """What even a full check can miss."""
    if settings.method == DEFAULT_METHOD:
        yield Caveat(Code.SHORT_OR_REWORDED, count=settings.min_words)
        if not settings.sources_only and collection.submissions >= MIN_RING:
            yield Caveat(Code.COMMON_WORDING)
    if not settings.web:
        yield Caveat(Code.ONLY_NAMED)


def _compare(
    settings: Settings,
    embedding: Embedding | None,
    runner: Runner,
    progress: Progress,
    collection: Collection,
    usage: Usage | None,
) -> tuple[list[Outcome], list[list[str]]]:
    """On this machine. Also returns the uncovered languages of each origin in memory."""
    origins, meaning, classic = collection.origins, None, None
    languages: list[list[str]] = []
    # A search of the Web may have found no page at all.
    if settings.method != DEFAULT_METHOD and origins.in_memory:
        from dejatext.detect.classic.matcher import ClassicSearcher

        classic = ClassicSearcher(settings.method, collection, runner, progress)
    if embedding:
        from dejatext.detect.meaning.setup import index_meaning

        meaning, languages = index_meaning(origins, embedding, runner, progress)
    progress.start("Comparing", len(collection.documents))
    checker = Checker(
        origins, collection.submissions, collection.templates, settings, usage, meaning, classic
    )
    outcomes = []
    with embedding.sharing_cores() if embedding else nullcontext():
        for done in runner.map(checker.check_batch, list_jobs(collection)):
            outcomes += done
            progress.advance(len(done))
    return outcomes, languages


def align(
    suspicious: Input,
    source: Input,
    *,
    method: str = DEFAULT_METHOD,
    words_only: bool = False,
    model: Model = None,
    min_words: int = DEFAULT_MIN_WORDS,
) -> tuple[Match, ...]:
    """The passages of `suspicious` that come from `source`, in order.

    Each is a file or a `Document`; a `str` is always a path. `InputError` is raised unless each
    holds exactly one document that can be read. If the model cannot be had, a warning says so.
    """
    check_min_words(min_words)
    method = choose_method(method, min_words, model)
    document, other = _read_one(suspicious), _read_one(source)
    embedding, caveats = choose_embedding(words_only, model, Progress(), method)
    if method == DEFAULT_METHOD and not (embedding or words_only):
        warnings.warn(" ".join(map(str, caveats)), stacklevel=2)
    words, claims = PairAligner(min_words, embedding, method).claims(document, other)
    return review(document, words, claims, Holders([]))[0]


def _read_one(given: Input) -> Document:
    documents = read(given)
    document = next(documents)
    if next(documents, None):
        raise InputError(f"{given} holds several documents. Compare those with check().")
    if not document.status.has_text:
        raise InputError(document.reason)
    return document
