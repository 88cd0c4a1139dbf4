import json
from pathlib import Path

import pytest
from prose import Writer
from quizzes import moodle, save

from dejatext import Document, Group, Index, check
from dejatext.report import to_json
from dejatext.report.anonymous import Pseudonyms

RIGHT = (
    "Photosynthesis is the process by which green plants use sunlight, water and carbon dioxide "
    "to produce glucose and release oxygen inside the chloroplasts of their leaves."
)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def honest(students, words=60):
    writer = Writer(1)
    return [[n, writer.paragraph(words), writer.paragraph(words)] for n in range(students)]


def run(rows, *against, **options):
    return check(save("quiz.csv", moodle(rows)), against, words_only=True, **options)


def test_answers_are_compared_by_question_and_pairs_are_of_students():
    rows = honest(6)
    rows[1][1:] = rows[0][1:]
    rows[3][2] = rows[2][1]
    result = run([*rows, rows[4]])
    (pair,) = result.pairs
    assert (pair.a, pair.b) == ("Ada Byron (s0@uni.test)", "Grace Hopper (s1@uni.test)")
    assert (pair.words, len(pair.documents)) == (120, 2)
    assert sum(bool(each.matches) for each in result.documents) == 4
    assert any("other questions" in each for each in result.not_checked)


@pytest.mark.parametrize(("students", "right"), [(4, 3), (12, 5), (12, 9), (40, 5)])
def test_a_right_answer_is_common_among_those_who_answered(students, right):
    rows = honest(students)
    for row in rows[:right]:
        row[1] = RIGHT
    for row in rows[12:]:
        row[1] = ""
    result = run(rows)
    assert (result.pairs, result.rings) == ([], [])
    assert [len(each.holders) for each in result.common] == [right]


def test_a_distinctive_answer_among_right_ones_is_a_pair_and_a_long_one_a_ring():
    rows = honest(12)
    for row in rows[2:]:
        row[1] = RIGHT
    rows[1][1] = rows[0][1]
    for row in rows[7:]:
        row[2] = rows[6][2]
    result = run(rows)
    assert [pair.words for pair in result.pairs if pair.ring is None] == [60]
    assert [len(each.holders) for each in (*result.rings, *result.common)] == [6, 10]


def test_sources_libraries_and_templates_apply_to_every_question():
    rows = honest(4)
    Index("lib").add(Document(f"{rows[1][1]} {rows[1][2]}", "stored"), words_only=True)
    book, task = (Document(f"{rows[n][1]} {rows[n][2]}", name) for n, name in ((0, "b"), (2, "t")))
    result = run(rows, book, "lib", template=task)
    found = {(d.question, m.source, m.group) for d in result.documents for m in d.matches}
    kinds = ("b", Group.UNMARKED), ("stored", Group.UNMARKED), ("t", Group.TEMPLATE)
    assert found == {(f"Response {n}", *kind) for n in (1, 2) for kind in kinds}


def test_a_question_that_is_left_out_is_named():
    result = run([[*row, "True"] for row in honest(3)])
    assert any('"Response 3"' in each for each in result.not_checked)


def test_no_name_or_address_is_left_in_an_anonymous_result():
    rows = honest(4)
    rows[1][1] = rows[0][1] = f"As Kofi Mensah told Hopper, {rows[0][1]}"
    written = json.dumps(to_json(Pseudonyms(run(rows)).result))
    assert "Response 1" in written
    assert not any(each in written for each in ("Byron", "Hopper", "Mensah", "uni.test"))


def test_a_cluster_gives_the_same_result(cluster):
    rows = honest(4)
    rows[1][1], rows[3][2] = rows[0][1], rows[2][2]
    Path("book.txt").write_text(rows[0][2])
    spread = run(rows, "book.txt", cluster=cluster.address)
    assert len(spread.pairs) == 2
    assert spread == run(rows, "book.txt")
