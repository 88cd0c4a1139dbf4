"""Precision, recall, granularity and plagdet, as PAN's evaluator (version 1.3) computes them.

The measures are those of Potthast, Stein, Barrón-Cedeño and Rosso, "An Evaluation Framework for
Plagiarism Detection", COLING 2010.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, chain
from math import fsum, log2

from dejatext.evaluate.annotations import Annotation
from dejatext.text.document import Span

# For each annotation, what it shares with each one of the other side that it meets.
_Shared = Mapping[Annotation, list[Annotation]]


@dataclass(frozen=True, slots=True)
class Measures:
    """How well detections match cases, under one way of averaging."""

    precision: float
    recall: float
    granularity: float

    @property
    def plagdet(self) -> float:
        """F1 / log2(1 + granularity); 0 if nothing true was detected."""
        if self.precision + self.recall == 0:
            return 0.0
        f1 = 2 * self.precision * self.recall / (self.precision + self.recall)
        return f1 / log2(1 + self.granularity)


@dataclass(frozen=True, slots=True)
class Score:
    """`macro` weighs every case and every detection alike, and `micro` every character."""

    cases: int
    detections: int
    macro: Measures
    micro: Measures


class Comparison:
    """Detections laid over the true cases. Identical annotations count once."""

    def __init__(self, cases: Iterable[Annotation], detections: Iterable[Annotation]) -> None:
        self._cases: _Shared = {case: [] for case in cases}
        self._detections: _Shared = {detection: [] for detection in detections}
        self._links = list(_link(self._cases, self._detections))
        for case, detection in self._links:
            shared = _intersect(case, detection)
            self._cases[case].append(shared)
            self._detections[detection].append(shared)

    def score(self) -> Score:
        """The score of the whole corpus. Precision and recall are 1 if both sides are empty."""
        return _score(self._cases, self._detections)

    def score_by(self, label: Callable[[Annotation], str]) -> dict[str, Score]:
        """The score of each group of cases with one label, in order of first appearance.

        A group's detections are those of its cases, and the wholly false ones in any pair of
        documents that has one of its cases. Each keeps the precision that it has overall.
        """
        groups: dict[str, dict[Annotation, list[Annotation]]] = defaultdict(dict)
        for case, shared in self._cases.items():
            groups[label(case)][case] = shared
        return {name: _score(cases, self._detections_of(cases)) for name, cases in groups.items()}

    def _detections_of(self, cases: _Shared) -> _Shared:
        true = {detection for case, detection in self._links if case in cases}
        sources = defaultdict(set)
        for case in cases:
            sources[case.suspicious].add(case.source)
        return {
            detection: shared
            for detection, shared in self._detections.items()
            if detection in true
            or (not shared and _has_source(sources.get(detection.suspicious, ()), detection.source))
        }


def _has_source(sources: Collection[str | None], source: str | None) -> bool:
    """An intrinsic annotation, whose source is None, agrees with any other."""
    return bool(sources) and (source is None or None in sources or source in sources)


def _link(
    cases: Iterable[Annotation], detections: Iterable[Annotation]
) -> Iterator[tuple[Annotation, Annotation]]:
    """Every case with every detection that detects it."""
    ordered = defaultdict(list)
    for detection in sorted(detections, key=lambda detection: detection.span.start):
        ordered[detection.suspicious].append(detection)
    reach = {
        name: list(accumulate((detection.span.end for detection in found), max))
        for name, found in ordered.items()
    }
    for case in cases:
        if found := ordered.get(case.suspicious):
            first = bisect_right(reach[case.suspicious], case.span.start)
            last = bisect_left(found, case.span.end, key=lambda detection: detection.span.start)
            yield from ((case, near) for near in found[first:last] if _detects(near, case))


def _detects(detection: Annotation, case: Annotation) -> bool:
    if not _meet(detection.span, case.span):
        return False
    if detection.source is None or case.source is None:
        return True
    return detection.source == case.source and _meet(detection.source_span, case.source_span)


def _meet(a: Span, b: Span) -> bool:
    """Unlike `Span.overlap`, PAN's test holds for an empty span strictly inside the other."""
    return a.start < b.end and b.start < a.end


def _intersect(case: Annotation, detection: Annotation) -> Annotation:
    span = _clip(case.span, detection.span)
    if case.source is None or detection.source is None:
        return Annotation(case.suspicious, span)
    return Annotation(
        case.suspicious, span, case.source, _clip(case.source_span, detection.source_span)
    )


def _clip(a: Span, b: Span) -> Span:
    return Span(max(a.start, b.start), min(a.end, b.end))


def _score(cases: _Shared, detections: _Shared) -> Score:
    if not cases or not detections:
        value = float(not cases and not detections)
        trivial = Measures(value, value, 1.0)
        return Score(len(cases), len(detections), trivial, trivial)
    counts = [len(shared) for shared in cases.values() if shared]
    granularity = sum(counts) / len(counts) if counts else 1.0
    return Score(
        len(cases),
        len(detections),
        macro=Measures(_macro_cover(detections), _macro_cover(cases), granularity),
        micro=Measures(_micro_cover(detections), _micro_cover(cases), granularity),
    )


def _macro_cover(side: _Shared) -> float:
    shares = (_count_characters(shared) / annotation.size for annotation, shared in side.items())
    return fsum(shares) / len(side)


def _micro_cover(side: _Shared) -> float:
    return _count_characters(chain.from_iterable(side.values())) / _count_characters(side)


def _count_characters(annotations: Iterable[Annotation]) -> int:
    """The size of the union. A document that is both suspicious and a source counts as two."""
    intervals = defaultdict(list)
    for annotation in annotations:
        span, source_span = annotation.span, annotation.source_span
        intervals["suspicious", annotation.suspicious].append((span.start, span.end))
        if annotation.source is not None:
            intervals["source", annotation.source].append((source_span.start, source_span.end))
    total = 0
    for of_document in intervals.values():
        reached = 0
        for start, end in sorted(of_document):
            if end > reached:
                total += end - max(start, reached)
                reached = end
    return total
