"""Scoring folders of detections against a corpus's truth."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from dejatext.errors import InputError
from dejatext.evaluate.annotations import CASE_FEATURE, Annotation, find_xml, read_annotations
from dejatext.evaluate.corpus import Corpus
from dejatext.evaluate.measures import Comparison, Score
from dejatext.evaluate.pan import DETECTION_FEATURE

# In characters of the suspicious side: about PAN's own classes of 150 and 1,150 words.
MEDIUM_FROM = 1_000
LONG_FROM = 7_000
_LENGTHS = ("short", "medium", "long")


@dataclass(frozen=True, slots=True)
class Run:
    """The score of one detector's output."""

    name: str
    overall: Score
    by_obfuscation: Mapping[str, Score]
    by_length: Mapping[str, Score]
    warnings: tuple[str, ...]
    """Sentences on why the figures may not mean what they seem to."""


def score_runs(truth: Path, runs: Iterable[Path], *, corpus: Path | None = None) -> list[Run]:
    """Score each folder or file of detections.

    Spans are checked against the texts of `corpus`, or else of the one that `truth` lies in.
    """
    cases, case_warnings = _read(truth, CASE_FEATURE, required=True)
    texts = Corpus(corpus) if corpus else Corpus.beside(truth)
    if texts:
        texts.check_spans(cases)
    scored = []
    for path in runs:
        detections, warnings = _read(path, DETECTION_FEATURE, required=False)
        if texts:
            texts.check_spans(detections)
            warnings += _warn_of_strangers(detections, texts)
        comparison = Comparison(cases, detections)
        by_length = comparison.score_by(_length)
        scored.append(
            Run(
                str(path),
                comparison.score(),
                dict(sorted(comparison.score_by(lambda case: case.obfuscation).items())),
                {length: by_length[length] for length in _LENGTHS if length in by_length},
                (*case_warnings, *warnings),
            )
        )
    return scored


def _length(case: Annotation) -> str:
    return _LENGTHS[(len(case.span) >= MEDIUM_FROM) + (len(case.span) >= LONG_FROM)]


def _read(path: Path, feature: str, *, required: bool) -> tuple[list[Annotation], list[str]]:
    """Annotations and warnings. A detector that finds nothing may write nothing; truth may not."""
    files = {file: read_annotations(file, feature) for file in find_xml(path)}
    skipped = [file for file, found in files.items() if found is None]
    if len(skipped) == len(files):
        problem = f"{path} holds no PAN XML (*.xml with <document reference=...>)"
        if required:
            raise InputError(f"{problem}, so there is no truth to score against.")
        return [], [f"{problem}, so it is scored as having detected nothing."]
    annotations = [annotation for found in files.values() for annotation in found or ()]
    warnings = []
    if skipped:
        warnings.append(f"Skipped for lack of a reference on the root: {_some(skipped)}.")
    if not annotations:
        warnings.append(f'{path} has no "{feature}" feature with this_offset and this_length.')
    return annotations, warnings


def _warn_of_strangers(detections: list[Annotation], corpus: Corpus) -> list[str]:
    """Misspelt references would otherwise just look like a poor detector."""
    names = {found.suspicious for found in detections if found.suspicious not in corpus.suspicious}
    if corpus.sources.folder.is_dir():
        sources = {found.source for found in detections if found.source is not None}
        names |= {source for source in sources if source not in corpus.sources}
    if not names:
        return []
    return [f"Detections name documents that {corpus.folder} lacks: {_some(sorted(names))}."]


def _some(items: list[str] | list[Path]) -> str:
    first = repr(str(items[0]))
    return f"{first} and {len(items) - 1} more" if len(items) > 1 else first
