"""Starting the meaning pass, and saying what it could not do."""

from collections.abc import Iterable, Iterator
from functools import partial

from dejatext.detect.caveats import MOST_NAMES, Caveat, Code
from dejatext.detect.meaning.matcher import MeaningSearcher
from dejatext.detect.meaning.shelves import shelve
from dejatext.detect.origins import Origins
from dejatext.detect.passage import LEFT_OUT, Origin
from dejatext.fingerprint.segment import TASK_SIZE
from dejatext.index.stored_meaning import StoredMeaning
from dejatext.similarity.embedding import Embedding
from dejatext.similarity.windows import FAILED, Meaning, read_meaning
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner, batches
from dejatext.text.language import name_language


def index_meaning(
    origins: Origins, embedding: Embedding, runner: Runner, progress: Progress
) -> tuple[MeaningSearcher, list[list[str]]]:
    """Also returns, for each origin in memory, its languages that the model does not cover."""
    progress.start("Reading for meaning", len(origins.in_memory))
    meanings: list[Meaning] = []
    tasks = batches(origins.in_memory, lambda origin: len(origin.text), TASK_SIZE)
    for done in runner.map(partial(_read_batch, embedding), tasks):
        meanings += done
        progress.advance(len(done))
    progress.start("Indexing meaning")
    searcher = MeaningSearcher(origins, meanings, shelve(origins.in_memory, meanings), embedding)
    return searcher, [meaning.uncovered for meaning in meanings]


def list_uncovered(
    origins: Origins, languages: Iterable[list[str]], embedding: Embedding
) -> Iterator[tuple[str, list[str]]]:
    """Each source's name and uncovered languages, which are given for those in no library."""
    yield from zip((origin.name for origin in origins.in_memory), languages, strict=True)
    for part in origins.stored:
        if part.segment.meaning:
            stored = StoredMeaning(part.segment, embedding)
            for entry, language in stored.uncovered(part.owners != LEFT_OUT):
                yield part.segment.record(entry).name, [language]


def name_uncovered(texts: Iterable[tuple[str, list[str]]], checked: set[str]) -> Iterator[Caveat]:
    """One for each language, from each text's name and its uncovered languages."""
    names: dict[str, set[str]] = {}
    for name, languages in texts:
        for language in languages:
            names.setdefault(language, set()).add(name)
    for language, own in sorted(names.items()):
        listed = tuple(sorted({*sorted(own)[:MOST_NAMES], *(own & checked)}))
        if language == FAILED:
            yield Caveat(Code.MEANING_FAILED, listed, count=len(own))
        else:
            yield Caveat(
                Code.UNCOVERED_LANGUAGE, listed, count=len(own), detail=name_language(language)
            )


def _read_batch(embedding: Embedding, origins: list[Origin]) -> list[Meaning]:
    return [read_meaning(origin.text[:], embedding) for origin in origins]
