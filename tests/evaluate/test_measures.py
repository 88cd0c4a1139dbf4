from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dejatext.evaluate.annotations import Annotation
from dejatext.evaluate.measures import Comparison, Measures
from dejatext.text.document import Span


def external(start, end, source_start=None, source_end=None, *, source="s", of="d", label="none"):
    source_span = Span(start, end) if source_start is None else Span(source_start, source_end)
    return Annotation(of, Span(start, end), source, source_span, label)


def intrinsic(start, end):
    return Annotation("d", Span(start, end))


@pytest.mark.parametrize(
    ("cases", "detections", "precision_recall_granularity"),
    [
        ([], [], (1, 1, 1)),
        ([external(0, 10)], [], (0, 0, 1)),
        ([], [external(0, 10)], (0, 0, 1)),
        ([external(0, 10)], [external(10, 20)], (0, 0, 1)),
        ([external(0, 10)], [external(0, 10, 10, 20)], (0, 0, 1)),
        ([external(0, 10)], [external(0, 10, source="other")], (0, 0, 1)),
        ([external(0, 10)], [external(0, 10, of="other")], (0, 0, 1)),
        ([external(0, 10)] * 2, [external(0, 10), external(0, 10, label="low")], (1, 1, 1)),
        ([external(0, 10)], [external(0, 5), external(5, 10)], (1, 1, 2)),
        ([external(0, 10)], [intrinsic(0, 10)], (1, 0.5, 1)),
        ([intrinsic(0, 10)], [external(0, 10)], (0.5, 1, 1)),
        # A case that is empty on its suspicious side is detected from around it, not from its edge.
        ([external(5, 5, 0, 10)], [external(0, 10)], (0.5, 1, 1)),
        ([external(0, 0, 0, 10)], [external(0, 10)], (0, 0, 1)),
    ],
)
def test_edge_cases(cases, detections, precision_recall_granularity):
    score = Comparison(cases, detections).score()
    assert astuple(score.macro) == astuple(score.micro) == precision_recall_granularity


def test_plagdet():
    assert Measures(0.75, 0.25, 2).plagdet == pytest.approx(0.23659865)
    assert Measures(0, 0, 1).plagdet == 0


def test_macro_weighs_cases_and_micro_characters():
    score = Comparison([external(0, 10), external(10, 100)], [external(0, 10)]).score()
    assert (score.macro.recall, score.micro.recall) == (0.5, 0.1)


def test_a_group_pays_for_false_detections_in_its_own_pairs_only():
    cases = [external(0, 10, label="low"), external(0, 10, source="t", label="high")]
    detections = [*cases, external(50, 60, source="t"), external(0, 10, of="clean")]
    groups = Comparison(cases, detections).score_by(lambda case: case.obfuscation)
    assert groups["low"].macro == Measures(1, 1, 1)
    assert groups["high"].macro == Measures(0.5, 1, 1)


def test_a_detection_across_two_groups_costs_neither_precision():
    cases = [external(0, 10, label="low"), external(10, 20, label="high")]
    groups = Comparison(cases, [external(0, 20)]).score_by(lambda case: case.obfuscation)
    assert groups["low"].macro == groups["high"].macro == Measures(1, 1, 1)


def characters(a):
    here = {("susp", a.suspicious, i) for i in range(a.span.start, a.span.end)}
    return here | {("src", a.source, i) for i in range(a.source_span.start, a.source_span.end)}


def detects(a, b):
    def meet(x, y):
        return not (x.end <= y.start or y.end <= x.start)

    if a.suspicious != b.suspicious or not meet(a.span, b.span):
        return False
    return None in (a.source, b.source) or (
        a.source == b.source and meet(a.source_span, b.source_span)
    )


def cover_reference(side, other):
    """The macro and the micro share of `side` that `other` detects, by sets of characters."""
    whole = [characters(a) for a in side]
    hit = [{c for b in other if detects(a, b) for c in characters(a) & characters(b)} for a in side]
    macro = sum(len(part) / len(all_) for part, all_ in zip(hit, whole, strict=True)) / len(side)
    return macro, len(set().union(*hit)) / len(set().union(*whole))


spans = st.builds(lambda at, size: Span(at, at + size), st.integers(0, 20), st.integers(0, 12))
names = st.sampled_from("ab")
annotations = st.lists(
    st.one_of(
        st.builds(Annotation, names, spans, st.none(), st.just(Span(0, 0))),
        st.builds(Annotation, names, spans, names, spans),
    ).filter(lambda annotation: annotation.size),
    min_size=1,
    max_size=10,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(annotations, annotations)
def test_intervals_agree_with_sets_of_characters(cases, detections):
    score = Comparison(cases, detections).score()
    cases, detections = set(cases), set(detections)
    counts = [n for case in cases if (n := sum(detects(case, found) for found in detections))]
    recall, precision = cover_reference(cases, detections), cover_reference(detections, cases)
    assert (score.macro.recall, score.micro.recall) == pytest.approx(recall)
    assert (score.macro.precision, score.micro.precision) == pytest.approx(precision)
    assert score.macro.granularity == (sum(counts) / len(counts) if counts else 1)
