"""What `check` promises, whatever the text."""

import random
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prose import Writer, coverage, matches_of, span_of

import dejatext
from dejatext import Document, Kind, Span

check, align = (partial(job, words_only=True) for job in (dejatext.check, dejatext.align))
SEEDS = st.integers(0, 10**6)
PLAIN = ["the", "of", "and", "to", "a", "in", "is", "it", "that", "for", "on", "was", "with", "as"]


@given(SEEDS, st.sampled_from([5, 8, 13, 20, 35]), st.integers(0, 30), st.booleans())
def test_every_verbatim_run_is_reported_with_exact_offsets(seed, min_words, extra, plain):
    writer = Writer(seed)
    count = min_words + extra
    run = " ".join(writer.random.choices(PLAIN, k=count) if plain else writer.words(count))
    # Numbers stand around it, mid-sentence, and no number is in both texts.
    ours, theirs = (
        " ".join(map(str, [*range(first, first + writer.random.randrange(1, 900)), run, first - 1]))
        for first in (10_000, 20_000)
    )
    (match,) = matches_of("𝒜𝒜 " + ours, writer.paragraph(5), theirs, min_words=min_words)
    assert (match.span, match.source) == (span_of(run, "𝒜𝒜 " + ours), "s1")
    assert (match.source_span, match.kind) == (span_of(run, theirs), Kind.VERBATIM)
    assert (match.words, match.text, match.source_text) == (count, run, run)


@given(SEEDS)
def test_runs_are_covered_however_they_overlap_and_repeat(seed):
    writer = Writer(seed)
    sources = [writer.words(400) for _ in range(3)]
    sources[1][100:160] = sources[0][40:100]
    words, runs = [], []
    for _ in range(6):
        start = writer.random.randrange(330)
        run = writer.random.choice(sources)[start : start + writer.random.randrange(20, 70)]
        words += writer.words(writer.random.choice([0, 3, 30, 200])) + run
        end = len(" ".join(words))
        runs.append(Span(end - len(" ".join(run)), end))
    text = " ".join(words)
    matches = matches_of(text, *map(" ".join, sources))

    reported = [span for m in matches for span in (m.span, *(other.span for other in m.also))]
    for run in runs:
        missed = [
            at
            for at in range(run.start, run.end)
            if not any(s.start <= at < s.end for s in reported)
        ]
        assert not "".join(text[at] for at in missed).strip()
    edges = [edge for match in matches for edge in (match.span.start, match.span.end)]
    assert edges == sorted(edges)
    for match in matches:
        source = " ".join(sources[int(match.source[1:])])
        assert match.source_text == match.source_span.of(source)
        for ours, theirs in match.shared:
            assert match.span.overlap(ours) == len(ours) > 0
            assert match.source_span.overlap(theirs) == len(theirs) > 0
            assert ours.of(text)[:2] == theirs.of(source)[:2] or len(ours) < 3


def test_a_run_one_word_too_short_is_not_reported():
    run = " ".join(f"w{number}x" for number in range(19))
    assert not matches_of(f"One. {run}. Two.", f"Three. {run}. Four.")
    assert matches_of(f"One. {run}. Two.", f"Three. {run}. Four.", min_words=19)


def test_results_depend_on_neither_order_nor_workers():
    writer = Writer(0)
    passages = [writer.words(70) for _ in range(4)]
    documents = [
        Document(
            writer.around(writer.join(writer.edit(passages[n % 4], n % 3 / 10)), filler=900),
            f"d{n}",
        )
        for n in range(70)
    ]
    expected = check(documents[:60], documents[60:], workers=1)
    assert all(document.matches for document in expected.documents)
    for workers in 2, 5:
        shuffled = (
            random.Random(workers).sample(part, len(part))
            for part in (documents[:60], documents[60:])
        )
        assert check(*shuffled, workers=workers) == expected


@pytest.mark.parametrize("count", [50, 300])
def test_a_passage_that_many_share_with_their_own_edits_is_found_in_all(count):
    writer = Writer(count)
    passage = writer.words(80)
    copies = [writer.join(writer.edit(passage, 0.12)) for _ in range(count)]
    documents = [Document(writer.around(copy), f"{n:03}") for n, copy in enumerate(copies)]
    result = check(documents, words_only=count > 100)
    for document, copy in zip(result.documents, copies, strict=True):
        (match,) = document.matches
        assert coverage([match], span_of(copy, document.text)) > 0.8
        assert len(match.also) == 10
        assert 0.8 * min(count, 256) <= match.also_count <= count - 2


@pytest.mark.parametrize("sentence", ["It is what it is. ", "The keeper lit the lamp at dusk.\n"])
def test_one_sentence_repeated_20000_times_is_one_match(sentence):
    text = sentence * 20_000
    for document in check([Document(text, "a"), Document(text, "b")]).documents:
        (match,) = document.matches
        assert (match.span, match.source_span) == (Span(0, len(text) - 1),) * 2
        assert document.reused_share == 1


@pytest.mark.parametrize("language", ["en", "de", "ru", "zh", "ja", "ar", "hi", "ko"])
def test_two_essays_alone_match_as_they_do_in_a_collection(language):
    writer = Writer(1, language)
    original = writer.words(90)
    copy = writer.join(writer.edit(original, 0.25))
    essay, source = writer.around(copy), writer.around(writer.join(original))
    alone = matches_of(essay, source)
    assert [match.kind for match in alone] == [Kind.EDITED]
    assert coverage(alone, span_of(copy, essay)) > 0.85
    assert alone[0].span.overlap(span_of(copy, essay)) > 0.95 * len(alone[0].span)
    assert matches_of(essay, source, *(writer.paragraph(2000) for _ in range(30))) == alone
    assert align(Document(essay), Document(source, "s0")) == alone


def test_a_passage_may_cross_from_one_compressed_chunk_of_a_source_into_the_next():
    writer = Writer(3)
    sources = [Document(writer.paragraph(9000), f"s{n}") for n in range(2)]
    essay = Document(f"{sources[0].text[16_000:17_000]} {sources[1].text[50:900]}", "essay")
    matches = check(essay, sources).documents[0].matches
    assert [(match.source, len(match.source_text) > 800) for match in matches] == [
        ("s0", True),
        ("s1", True),
    ]
