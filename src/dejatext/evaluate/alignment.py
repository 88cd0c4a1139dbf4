"""PAN's text alignment task: run the aligner over the listed pairs of a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from dejatext.detect.checked import Match
from dejatext.detect.options import CheckOptions
from dejatext.detect.result import DEFAULT_METHOD, DEFAULT_MIN_WORDS
from dejatext.evaluate.pan_corpus import PanCorpus, Parts, TextFolder
from dejatext.report.pan import write_detections, xml_name
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document


@dataclass(frozen=True, slots=True)
class Aligned:
    """What `align_corpus` did."""

    pairs: int
    detections: int
    unread: tuple[Document, ...]
    """Files without text. Their pairs have an XML file with no detections."""
    method: str
    not_checked: tuple[str, ...]


def align_corpus(
    folder: Path | Parts,
    output: Path,
    *,
    method: str = DEFAULT_METHOD,
    min_words: int = DEFAULT_MIN_WORDS,
    words_only: bool = False,
    model: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Aligned:
    """Write one file of PAN XML into `output` for each line of the corpus's `pairs`."""
    options = CheckOptions(method=method, words_only=words_only, model=model, min_words=min_words)
    method = options.method
    corpus = (
        PanCorpus(folder.pairs.parent, folder) if isinstance(folder, Parts) else PanCorpus(folder)
    )
    pairs = corpus.read_pairs()
    # Only now, so that a mistake in the corpus is reported without waiting for Numba.
    from dejatext.detect.pairwise import align_pairs
    from dejatext.tasks.progress import announce_compiling

    runner, progress = Runner(workers), progress or Progress()
    embedding, caveats = options.load_embedding(progress)
    not_checked = tuple(map(str, caveats))
    unread: dict[str, Document] = {}
    detections = 0

    @lru_cache(maxsize=64)
    def read(texts: TextFolder, name: str) -> Document:
        document = texts.read(name)
        if not document.status.has_text:
            unread[document.name] = document
        return document

    def files() -> Iterator[tuple[str, str, Sequence[Match]]]:
        nonlocal detections
        progress.start("Aligning pairs", len(pairs))
        alignments = align_pairs(
            ((read(corpus.suspicious, a), read(corpus.sources, b)) for a, b in pairs),
            min_words,
            embedding,
            runner,
            method,
        )
        for (suspicious, source), matches in zip(pairs, alignments, strict=True):
            detections += len(matches)
            yield xml_name(suspicious, source), suspicious, matches
            progress.advance()

    with announce_compiling(progress):
        write_detections(output, files(), not_checked)
    return Aligned(len(pairs), detections, tuple(unread.values()), method, not_checked)
