"""The parts of the library benchmark that need much memory, each run as a process of its own."""

import json
import random
import re
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path

_ESSAYS = 11
_ESSAY_WORDS = 3000
_COPIED_WORDS = 150
_ROW_WORDS = 40
_RUN = 20
_MOVED_FROM = 150  # by rank in frequency: commoner words stay where they are
_BAND = 0.2  # a word changes places with those whose rank is within about this share of its own
_WORD = re.compile(r"([^\W\d_]+)")


def make_essays(books: str, pan09: str, folder: str) -> None:
    """`clean/`, the documents without reuse, and `essays/`: parts of them, with three copied
    passages each."""
    clean, essays = Path(folder, "clean"), Path(folder, "essays")
    clean.mkdir()
    essays.mkdir()
    for truth in sorted(Path(pan09, "truth").glob("*.xml")):
        if not re.search(r'name="[\w-]*plagiarism"', truth.read_text("utf-8")):
            shutil.copy(Path(pan09, "susp", truth.with_suffix(".txt").name), clean)
    chance, sources = random.Random(0), sorted(Path(books).iterdir())
    long = [words for file in sorted(clean.iterdir()) if len(words := _split(file)) > _ESSAY_WORDS]
    for number, words in enumerate(chance.sample(long, _ESSAYS)):
        words = words[(len(words) - _ESSAY_WORDS) // 2 :][:_ESSAY_WORDS]
        for at in 500, 1400, 2300:
            source = _split(chance.choice(sources))
            start = chance.randrange(len(source) - _COPIED_WORDS)
            words[at : at + _COPIED_WORDS] = source[start : start + _COPIED_WORDS]
        (essays / f"{number}.txt").write_text("".join(words), "utf-8")


def grow(books: str, copies: str, folder: str) -> None:
    """More books, in which each uncommon word is replaced by one of about the same frequency.

    Each new book has its own replacements. So it keeps the sentence lengths, the common phrases
    and the recurring words of real prose, and the whole keeps the vocabulary, but no passage.
    """
    import numpy as np

    numbers: dict[str, int] = {}
    texts = {}
    for file in sorted(Path(books).iterdir()):
        parts = _WORD.split(file.read_text("utf-8", "replace"))
        texts[file.name] = np.array([numbers.setdefault(p, len(numbers)) for p in parts], np.int32)
    spellings = np.array(list(numbers), object)
    counts = sum(np.bincount(text[1::2], minlength=len(numbers)) for text in texts.values())
    ranked = np.argsort(-np.asarray(counts), kind="stable")[_MOVED_FROM : np.count_nonzero(counts)]
    bands = (np.log(_MOVED_FROM + np.arange(len(ranked))) / _BAND).astype(np.int64)
    bands = 2 * bands + np.array([word[0].isupper() for word in spellings[ranked]])
    ranked, bands = ranked[np.argsort(bands, kind="stable")], np.sort(bands)
    groups = np.split(ranked, np.flatnonzero(np.diff(bands)) + 1)

    chance, swap = np.random.default_rng(0), np.arange(len(numbers))
    Path(folder).mkdir()
    for copy in range(int(copies)):
        for name, text in texts.items():
            swap[ranked] = np.concatenate([chance.permutation(group) for group in groups])
            new = "".join(spellings[swap[text]].tolist())
            Path(folder, f"{copy}-{name}").write_text(new, "utf-8", newline="")


def make_rows(books: str, count: str, file: str) -> None:
    """A table of short texts, cut from the books one after the other."""
    words = chain.from_iterable(map(_split, sorted(Path(books).iterdir())))
    with Path(file).open("w", encoding="utf-8") as table:
        for number in range(int(count)):
            row = {"id": f"row-{number}", "text": "".join(islice(words, _ROW_WORDS))}
            print(json.dumps(row), file=table)


def time_checks(essays: str, library: str, *options: str) -> None:
    """Print the median seconds of a check, each of an essay that the process has not seen."""
    import dejatext

    seconds = []
    for essay in sorted(Path(essays).iterdir()):
        start = time.perf_counter()
        result = dejatext.check(essay, against=library, words_only="--words-only" in options)
        seconds.append(time.perf_counter() - start)
        if not result.documents[0].matches or result.settings.words_only != bool(options):
            sys.exit(f"{essay} was not checked as it should be.")
    print(statistics.median(seconds[1:]))


def find_alarms(result: str, library: str) -> None:
    """Print the documents that have a match without a verbatim run."""
    import dejatext
    from dejatext.readers import read

    def runs(text: str, span: list[int]) -> set[tuple[str, ...]]:
        words = re.findall(r"\w+", text[slice(*span)].casefold())
        return {tuple(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1)}

    index, alarms = dejatext.Index(library), []
    for document in json.loads(Path(result).read_bytes())["documents"]:
        text = next(read(document["name"])).text
        for match in document["matches"]:
            source = index.document(match["source"]).text
            if not runs(text, match["span"]) & runs(source, match["source_span"]):
                alarms.append(Path(document["name"]).name)
                break
    print(json.dumps(alarms))


def _split(file: Path) -> list[str]:
    return re.findall(r"\S+\s*", file.read_text("utf-8", "replace"))


if __name__ == "__main__":
    jobs: dict[str, Callable[..., None]] = {
        "essays": make_essays,
        "grow": grow,
        "rows": make_rows,
        "time": time_checks,
        "alarms": find_alarms,
    }
    jobs[sys.argv[1]](*sys.argv[2:])
