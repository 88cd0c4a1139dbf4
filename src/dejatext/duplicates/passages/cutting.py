"""From inputs to `Repeats`.

Texts stream into a scratch folder. The caller's process keeps a name and a few numbers for each
document, and the cuts.
"""

import os
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from dejatext.duplicates.found import Names
from dejatext.duplicates.intake import Register
from dejatext.duplicates.passages.cover import STRETCH, Covered, cover_repeats
from dejatext.duplicates.passages.repeats import Repeats
from dejatext.duplicates.passages.search import TEXT, Search
from dejatext.errors import InputError
from dejatext.readers import Input, ReadOptions, read
from dejatext.readers.guesses import collect_guesses, describe_guesses
from dejatext.store.scratch import Scratch, shared_scratch
from dejatext.store.shuffle import partitions
from dejatext.tasks.cluster import open_runner
from dejatext.tasks.progress import Progress, announce_compiling
from dejatext.tasks.runner import Runner, batches
from dejatext.text.document import Document
from dejatext.text.tokens import code_points

Outcome = TypeVar("Outcome")

BATCH_SIZE = 2_000_000  # characters
_MOST_BATCHES = 2048  # Each reads from every other, so beyond this they grow instead.
_BATCHES_A_RANGE = 3  # A range's task holds no text, so it has room for more windows.


def cut_passages(
    paths: Input | Iterable[Input],
    against: Input | Iterable[Input] = (),
    *,
    words: int = 50,
    encoding: str | None = None,
    text_column: str | None = None,
    against_column: str | None = None,
    id_column: str | None = None,
    ocr: bool = False,
    ocr_language: str = "eng",
    workers: int | Runner | None = None,
    cluster: str | None = None,
    scratch: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Repeats:
    """Find every later repeat of `words` words or more. `CleanedCopy.write_edited` cuts them.

    A word is cut if it lies in such a run, and the same run ended before that one begins: in
    `against`, in an earlier document, or in its own. Words are what `str.split` gives, and must
    be equal in every character; in scripts without spaces, a character is part of a word.

    Working files, about eight times the size of the text, go to a folder within `scratch`.
    With `cluster`, a Dask scheduler's address or `local`, its workers must share that folder.
    """
    if not isinstance(words, int) or words < 1:
        raise InputError(f"A passage must have a whole number of words, from 1, not {words!r}.")
    progress = progress or Progress()
    options = ReadOptions(encoding, text_column, id_column, ocr=ocr, ocr_language=ocr_language)
    readers = None if isinstance(workers, Runner) else workers
    groups = [
        [each] if isinstance(each, str | bytes | os.PathLike | Document) else list(each)
        for each in (paths, against)
    ]
    register = Register()
    with (
        announce_compiling(progress),
        collect_guesses() as guesses,
        open_runner(workers, cluster) as runner,
        shared_scratch(runner, scratch, near=groups[0]) as folder,
    ):
        other = replace(options, text_column=against_column or text_column)
        texts = register.enter_all(
            read(groups[0], options, readers), read(groups[1], other, readers)
        )
        bounds = _store(texts, folder, progress)
        folder.save("bounds", bounds)
        folder.save("searched", _searched(register))
        found = _find(_plan(folder, words, bounds, register.inputs), runner, progress)

    return Repeats(
        words=words,
        names=Names(register.names, np.asarray(register.name_bounds)),
        inputs=register.inputs,
        bounds=bounds,
        stretches=np.concatenate([np.empty(0, STRETCH), *(each.stretches for each in found)]),
        emptied=sum(each.emptied for each in found),
        problems=register.problems,
        not_checked=(*_caveats(register), *describe_guesses(guesses)),
        encodings=guesses,
    )


def _store(texts: Iterable[str], folder: Scratch, progress: Progress) -> NDArray[np.int64]:
    """Write them end to end. Returns where each starts, and the last ends."""
    progress.start("Reading")
    folder.begin(TEXT)
    lengths, start = array("q", [0]), 0
    for batch in batches(texts, lambda text: len(text) + 50, BATCH_SIZE // 4):
        codes = code_points("".join(batch))
        folder.write(TEXT, start, codes)
        start += len(codes)
        lengths.extend(map(len, batch))
        progress.advance(len(batch))
    return np.cumsum(lengths)


def _searched(register: Register) -> NDArray[np.bool_]:
    """A file or row that is reached twice counts once: as one of `against`, if it is that too."""
    _, protected, compared = register.classes
    origins, inputs = np.asarray(register.origins), register.inputs
    searched = compared & ~protected
    searched[inputs + np.unique(origins[inputs:], return_index=True)[1]] = True
    searched[list(register.problems)] = False
    return searched


def _plan(folder: Scratch, words: int, bounds: NDArray[np.int64], inputs: int) -> Search:
    size = max(BATCH_SIZE, bounds.item(-1) // _MOST_BATCHES)
    evenly = bounds.searchsorted(np.arange(0, bounds[-1], size))
    firsts = np.unique(np.append(evenly, [0, inputs, len(bounds) - 1]))
    own = int(firsts.searchsorted(inputs))
    ranges = bounds.item(-1) // (_BATCHES_A_RANGE * size) + 1
    splitters = np.array([(n << 64) // ranges for n in range(1, ranges)], np.uint64)
    return Search(folder, words, firsts, own, splitters)


def _find(search: Search, runner: Runner, progress: Progress) -> list[Covered]:
    def run(stage: str, total: int, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        progress.start(stage, total)
        for outcome in outcomes:
            yield outcome
            progress.advance()

    if not search.own:
        return []
    order, ranges = search.order, len(search.splitters) + 1
    spills = list(run("Hashing passages", len(order), runner.map(search.spill_windows, order)))
    search.scratch.save("ranges", np.stack([each.bounds for each in spills]))
    spills = list(run("Matching", ranges, runner.map(search.spill_repeats, partitions(spills))))
    own = (each for each in partitions(spills) if each.number < search.own)
    return list(run("Comparing", search.own, runner.map(partial(cover_repeats, search), own)))


def _caveats(register: Register) -> Iterator[str]:
    yield "Only exact repeats count: case and punctuation must agree, but spacing need not."
    if unread := len(register.problems):
        yield f"Documents that were not read in full ({unread:,}) were neither cut nor compared."
    repeated, protected, _ = register.classes
    if again := int((repeated | protected)[: register.inputs].sum()):
        yield f"Documents that came up again by another path ({again:,}) were not cut for that."
