"""Scoring folders of detections against a corpus's truth."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from dejatext.errors import InputError
from dejatext.evaluate.annotations import CASE_FEATURE, SUFFIX, Annotation, find_xml, read_file
from dejatext.evaluate.levels import Level, score_levels
from dejatext.evaluate.measures import Comparison, Measures, Score, Tally
from dejatext.evaluate.normalised import score_normalised
from dejatext.evaluate.pan_corpus import PanCorpus, TextFolder
from dejatext.report.pan import DETECTION_FEATURE
from dejatext.text.document import Status
from dejatext.text.wording import first_few

# In characters of the suspicious side: about PAN's own classes of 150 and 1,150 words.
MEDIUM_FROM = 1_000
LONG_FROM = 7_000
_STRENGTHS = {"none": 0, "low": 1, "medium": 2, "high": 3}
_LENGTHS = ("short", "medium", "long")


@dataclass(frozen=True, slots=True)
class ScoredRun:
    """The score of one detector's output."""

    name: str
    overall: Score
    by_obfuscation: Mapping[str, Score]
    by_length: Mapping[str, Score]
    case_level: Level
    document_level: Level
    normalised: Measures | None
    why_not_normalised: str | None
    tallies: Mapping[str, Mapping[str, Tally]] = field(repr=False)
    """What each suspicious document adds, under `macro` and under `micro`."""
    unread: tuple[str, ...]
    """What is wrong with each file that was left out."""
    warnings: tuple[str, ...]
    """Sentences on why the figures may not mean what they seem to."""


class Truth:
    """The true cases, read once for any number of runs. Spans are checked against `texts`."""

    def __init__(self, path: Path, texts: PanCorpus | None, feature: str = CASE_FEATURE) -> None:
        self._read = _read(path, feature, {}, lenient=False)
        if not self._read.documents:
            raise InputError(f"{_no_xml(path)}, so there is no truth to score against.")
        self._texts = texts
        self._lengths = None
        if texts:
            texts.check_spans(self.cases)
            self._lengths = [cache(partial(_count, of)) for of in (texts.suspicious, texts.sources)]

    @property
    def cases(self) -> list[Annotation]:
        return self._read.annotations

    @property
    def documents(self) -> set[str]:
        """The suspicious documents, with and without cases."""
        return self._read.documents

    @property
    def warnings(self) -> list[str]:
        return self._read.warnings

    def score(
        self, path: Path, feature: str = DETECTION_FEATURE, *, lenient: bool = False
    ) -> ScoredRun:
        """Score a folder or file of detections.

        A bad file, or a span that ends past its text, is an `InputError`. If `lenient`, the file
        is left out and the span scored as written, each with a warning.
        """
        read = _read(path, feature, self._read.spellings, lenient=lenient)
        warnings = [*self.warnings, *read.warnings]
        if self._texts:
            try:
                self._texts.check_spans(read.annotations)
            except InputError as error:
                if not lenient:
                    raise
                warnings.append(f"{error} Such spans are scored as written.")
            warnings += _warn_of_strangers(path, read.annotations, self._texts)
        comparison = Comparison(self.cases, read.annotations)
        by_obfuscation = comparison.score_by(lambda case: case.obfuscation)
        by_length = comparison.score_by(_length)
        return ScoredRun(
            str(path),
            comparison.score(),
            {label: by_obfuscation[label] for label in sorted(by_obfuscation, key=_by_strength)},
            {length: by_length[length] for length in _LENGTHS if length in by_length},
            *score_levels(comparison),
            *self._normalise(comparison),
            {"macro": comparison.tally(), "micro": comparison.tally(micro=True)},
            tuple(read.unread),
            tuple(warnings),
        )

    def _normalise(self, comparison: Comparison) -> tuple[Measures | None, str | None]:
        if not self._lengths:
            return None, "There is no susp/ beside the truth. Name its folder with --corpus."
        try:
            return score_normalised(comparison, *self._lengths), None
        except InputError as error:
            return None, str(error)


def find_texts(truth: Path | str, corpus: Path | str | None) -> PanCorpus | None:
    """The texts of `corpus`, or else of the one that `truth` lies in."""
    return PanCorpus(Path(corpus)) if corpus else PanCorpus.beside(Path(truth))


def score_runs(
    truth: Path | str, runs: Iterable[Path | str], *, corpus: Path | str | None = None
) -> list[ScoredRun]:
    """Score each folder or file of detections. The first fault in any is an `InputError`."""
    return list(map(Truth(Path(truth), find_texts(truth, corpus)).score, map(Path, runs)))


def _by_strength(obfuscation: str) -> tuple[int, str]:
    return _STRENGTHS.get(obfuscation, len(_STRENGTHS)), obfuscation


def _length(case: Annotation) -> str:
    return _LENGTHS[(len(case.span) >= MEDIUM_FROM) + (len(case.span) >= LONG_FROM)]


def _count(texts: TextFolder, name: str) -> int:
    if name not in texts:
        raise InputError(f"{texts.folder} lacks {name!r}.")
    document = texts.read(name)
    if document.status not in (Status.READ, Status.EMPTY):
        raise InputError(f"{name!r} in {texts.folder} cannot be read as UTF-8 text.")
    return len(document.text)


@dataclass(slots=True)
class _Read:
    spellings: dict[str, str]
    """For each name without `.txt`, how it was first written."""
    documents: set[str] = field(default_factory=set)
    annotations: list[Annotation] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, document: str, annotations: list[Annotation]) -> None:
        self.documents.add(name := self._spell(document))
        for each in annotations:
            source = each.source and self._spell(each.source)
            is_same = (name, source) == (each.suspicious, each.source)
            self.annotations.append(
                each if is_same else replace(each, suspicious=name, source=source)
            )

    def _spell(self, name: str) -> str:
        return self.spellings.setdefault(name.removesuffix(SUFFIX), name)


def _read(path: Path, feature: str, spellings: Mapping[str, str], *, lenient: bool) -> _Read:
    """A detector that finds nothing may write nothing, so an empty folder is only a warning."""
    read = _Read(dict(spellings))
    skipped = []
    files = find_xml(path)
    for file in files:
        try:
            found = read_file(file, feature)
        except InputError as error:
            if not lenient:
                raise
            read.unread.append(str(error))
            continue
        if found:
            read.add(*found)
        else:
            skipped.append(file)
    if not read.documents:
        if read.unread:
            raise InputError(read.unread[0])
        read.warnings.append(f"{_no_xml(path)}, so it is scored as having detected nothing.")
        return read
    if read.unread:
        read.warnings.append(
            f"{path} is scored without {len(read.unread):,} of its {len(files):,} files. "
            f"{read.unread[0]}"
        )
    if skipped:
        read.warnings.append(f"Skipped for lack of a reference on the root: {_some(skipped)}.")
    if not read.annotations:
        read.warnings.append(f'{path} has no "{feature}" feature with this_offset and this_length.')
    return read


def _no_xml(path: Path) -> str:
    return f"{path} holds no PAN XML (*.xml with <document reference=...>)"


def _warn_of_strangers(run: Path, detections: list[Annotation], corpus: PanCorpus) -> list[str]:
    """Misspelt references would otherwise just look like a poor detector."""
    names = {found.suspicious for found in detections if found.suspicious not in corpus.suspicious}
    if corpus.sources.folder.is_dir():
        sources = {found.source for found in detections if found.source is not None}
        names |= {source for source in sources if source not in corpus.sources}
    if not names:
        return []
    return [f"{run} names documents that {corpus.folder} lacks: {_some(sorted(names))}."]


def _some(items: list[str] | list[Path]) -> str:
    return first_few([repr(str(item)) for item in items], 1)
