import json
from itertools import combinations
from pathlib import Path

import pytest
from prose import Writer
from quizzes import QUESTIONS, canvas, google, microsoft, moodle, new_quizzes, save

from dejatext import Status
from dejatext.readers import ReadOptions, read

ASKED = [" ".join(each.split()) for each in QUESTIONS]
OPTIONS = [Writer(seed).paragraph(24) for seed in range(4)]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def essays(count):
    writer = Writer(9)
    return [writer.paragraph(40) for _ in range(count)]


def answers_in(file, columns=None, **options):
    return list(read(file, ReadOptions(**options).with_quizzes(columns)))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("layout", "export", "questions"),
    [
        (moodle, "Moodle quiz", ["Response 1", "Response 2"]),
        (canvas, "Canvas quiz", ASKED),
        (new_quizzes, "Canvas quiz", ASKED),
        (google, "Google Forms", ASKED),
        (microsoft, "Microsoft Forms", ASKED),
    ],
)
def test_each_answer_has_its_student_question_and_attempt(layout, export, questions, suffix):
    a, b, c, d, e = essays(5)
    rows = layout([(0, a, b), (1, "", c), (2, d, ""), (1, e, ""), (3, "", "")])
    found = answers_in(save(f"quiz{suffix}", [["Week 3"], [], *rows]))
    assert [each.text.strip() for each in found] == [a, b, c, d, e]
    assert [each.question for each in found] == [questions[n] for n in (0, 1, 1, 0, 0)]
    assert [each.attempt for each in found] == ["", "", "1", "", "2"]
    assert {each.export for each in found} == {export}
    ada, again, grace, namesake, retry = (each.submission for each in found)
    assert ada == again != namesake
    assert grace == retry
    assert namesake.startswith("Ada Byron (")
    assert found[4].name == f"{grace}, attempt 2, {questions[0]}"
    assert len({each.origin for each in found}) == 5


def test_choices_and_single_terms_are_left_out_unless_named():
    ticked = ["; ".join(each) for n in (1, 2, 3) for each in combinations(OPTIONS, n)]
    rows = [(n, each, OPTIONS[n % 3], ticked[n], f"term{n}") for n, each in enumerate(essays(14))]
    save("quiz.csv", moodle(rows))
    assert {each.question for each in answers_in("quiz.csv")} == {"Response 1"}
    assert {each.question for each in answers_in("quiz.csv", "response 2")} == {"Response 2"}


def test_three_pairs_who_copied_a_sentence_have_not_ticked_it():
    rows = [(n, OPTIONS[n // 2]) for n in range(6)]
    assert len(answers_in(save("quiz.csv", moodle(rows)))) == 6


@pytest.mark.parametrize("heading", ["Name", "Name (First and Last)"])
def test_a_plain_form_names_its_students(heading):
    names = ["Ada Byron", "Bo Li", "Ada Byron"]
    rows = [["2026/03/05 2:22 PM", *each] for each in zip(names, essays(3), strict=True)]
    found = answers_in(save("form.csv", [["Timestamp", heading, "Essay"], *rows]))
    assert [each.metadata["student"] for each in found] == names


def test_a_class_that_copied_two_essays_has_not_ticked_them():
    copies = essays(2)
    assert len(answers_in(save("quiz.csv", moodle([(n, copies[n % 2]) for n in range(8)])))) == 8


@pytest.mark.parametrize("file", ["quiz.csv", "quiz.xlsx"])
def test_a_quiz_without_written_answers_says_so_once(file):
    (found,) = answers_in(save(file, moodle([(n, "True") for n in range(6)])))
    assert found.status is Status.EMPTY
    assert "Response 1" in found.reason
    assert "--text-column" in found.reason


def test_a_bare_name_groups_nothing_and_nor_does_anonymous():
    a, b, c, d = essays(4)
    header = ["ID", "Start time", "Completion time", "Email", "Name", "Why?", "Your name"]
    typed = [(a, "Ada Byron"), (b, "Ada Byron"), (c, ""), (d, "")]
    found = answers_in(save("f.csv", [header, *([1, "", "", "anonymous", "", *e] for e in typed)]))
    assert len({each.submission for each in found}) == 4
    assert [each.perhaps for each in found] == ["Ada Byron", "Ada Byron", "", ""]


def test_one_address_with_two_names_is_in_doubt():
    names = "Ada Byron", "ada byron", "Ben Byron"
    rows = (["2026", "Home@b.test", *each] for each in zip(names, essays(3), strict=True))
    found = answers_in(save("f.csv", [["Timestamp", "Email Address", "Name", "Why?"], *rows]))
    assert found[0].submission == found[1].submission != found[2].submission
    assert {each.perhaps for each in found} == {"home@b.test"}


def test_each_named_column_of_any_table_is_a_question():
    a, b = essays(2)
    Path("t.jsonl").write_text(json.dumps({"id": "s1", "why": a, "how": b}))
    for file in save("t.csv", [["id", "why", "how"], ["s1", a, b]]), "t.jsonl":
        found = answers_in(file, ["Why", "How"])
        assert [(each.name, each.submission, each.text) for each in found] == [
            ("s1, why", "s1", a),
            ("s1, how", "s1", b),
        ]
        assert 'no column "who"' in answers_in(file, ["why", "who"])[0].reason
        assert [(e.name, e.question) for e in answers_in(file, "why")] == [("s1", "")]


def test_a_malformed_row_costs_only_itself():
    header, *rows = moodle(list(enumerate(essays(2))))
    found = answers_in(save("quiz.csv", [header, [*rows[0], "surplus"], rows[1]]))
    assert [each.status for each in found] == [Status.UNREADABLE, Status.READ]


def test_other_commands_and_other_tables_have_one_text_a_row():
    save("quiz.csv", moodle([(0, *essays(2))]))
    assert next(read("quiz.csv")).status is Status.UNREADABLE
    assert [e.name for e in read("quiz.csv", ReadOptions(text_column="Response 2"))] == [
        "quiz.csv:2"
    ]
    save("log.csv", [["Timestamp", "Sent by", "text"], ["2026", "Ada", essays(1)[0]]])
    assert [each.name for each in answers_in("log.csv")] == ["log.csv:2"]


def test_tables_that_a_student_hands_in_are_that_students():
    Path(folder := "export/Ada Byron_101_assignsubmission_file_").mkdir(parents=True)
    save(f"{folder}/survey.csv", moodle(list(enumerate(essays(2)))))
    save(f"{folder}/table.csv", [["id", "text"], [1, essays(1)[0]]])
    found = [(each.submission, each.export) for each in answers_in("export")]
    assert found == [("Ada Byron (101)", "Moodle")] * 3
