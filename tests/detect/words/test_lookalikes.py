"""Texts that only look alike: lists of chapters, and tables of contents."""

import random
from pathlib import Path

import pytest
from prose import Writer, coverage, matches_of, span_of

from dejatext import Document, check

SOURCES = Path(__file__).parents[3] / "examples" / "sources"
ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
ROMAN = ["X" * (number // 10) + ONES[number % 10] for number in range(1, 21)]
numbered = pytest.mark.parametrize("numbers", [ROMAN, range(61, 81)], ids=["roman", "arabic"])


def titles(seed):
    writer = Writer(seed)
    return [" ".join(writer.words(3)).upper() for _ in ROMAN]


def chapters(numbers, names):
    return "\n\n".join(f"CHAPTER {n}. {name}" for n, name in zip(numbers, names, strict=True))


@numbered
def test_lists_that_share_only_their_numbering_do_not_match(numbers):
    assert not matches_of(chapters(numbers, titles(0)), chapters(numbers, titles(1)))


@numbered
def test_a_numbered_list_with_copied_titles_matches(numbers):
    edited = [f"{name.rpartition(' ')[0]} AGAIN" for name in titles(0)]
    essay = chapters(numbers, edited)
    matches = matches_of(essay, chapters(numbers, titles(0)))
    assert coverage(matches, span_of(essay, essay)) > 0.9


def by_meaning(text, source):
    return check(Document(text, "essay"), [Document(source, "source")]).documents[0].matches


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("leader", [".", " "])
def test_tables_of_contents_match_only_if_copied(leader, newline):
    def contents(seed):
        pages = sorted(random.Random(seed).sample(range(1, 300), len(ROMAN)))
        rows = zip(ROMAN, titles(seed), pages, strict=True)
        return "".join(f"{n}. {name.ljust(50, leader)} {page}{newline}" for n, name, page in rows)

    assert not by_meaning(contents(0), contents(1))
    assert by_meaning(contents(0), contents(0))


def test_lists_of_chapters_match_only_if_copied():
    ours, theirs = (chapters(ROMAN, titles(n)).replace("\n\n", "\n") for n in (0, 1))
    assert not by_meaning(ours, theirs)
    assert by_meaning(ours, ours)


def test_a_paraphrase_with_line_numbers_is_no_table_of_contents():
    words = (SOURCES.parent / "essays" / "gus-paraphrased.txt").read_text("utf-8").split()
    lines = (" ".join(words[at : at + 16]) for at in range(0, len(words), 16))
    essay = "".join(f"{line}    {number}\n" for number, line in enumerate(lines, 1))
    assert by_meaning(essay, (SOURCES / "fog-signals.txt").read_text("utf-8"))
