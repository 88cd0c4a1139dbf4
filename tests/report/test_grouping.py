"""Every output says how the files were grouped, and never hides a pair that is in doubt."""

import csv
import io

from playwright.sync_api import expect
from prose import Writer
from report_page import card

from dejatext import Document, check
from dejatext.report import to_csv, to_html, to_json, to_summary
from dejatext.report.anonymous import Pseudonyms

WRITER = Writer(4)
DRAFT, COPIED = WRITER.paragraph(80), WRITER.paragraph(80)


def essay(name, *passages, **whose):
    return Document(WRITER.around(*passages, filler=40), name, **whose)


def in_export(name, student, attempt, *passages):
    return essay(name, *passages, submission=student, export="Brightspace", attempt=attempt)


RESULT = check(
    [
        in_export("a1", "Ada", "Mar 5, 222 PM", COPIED),
        in_export("a2", "Ada", "Mar 6, 915 AM"),
        in_export("a3", "Ada", "Mar 6, 915 AM"),
        in_export("b1", "Ben", "Mar 5, 222 PM", COPIED),
        essay("first.txt", DRAFT, perhaps="Quillfeather"),
        essay("second.txt", DRAFT, perhaps="Quillfeather"),
    ],
    words_only=True,
)


def test_the_summary_and_the_json():
    summary = " ".join(to_summary(RESULT).split())
    assert "Brightspace export: 2 students, 3 attempts, 4 files." in summary
    assert "2 submissions may be the work of 1 student" in summary
    assert "first.txt and second.txt: 80 words. They may be one person." in summary
    assert summary.count("one person") == 1
    pairs = {pair["a"]: pair["perhaps_one"] for pair in to_json(RESULT)["pairs"]}
    assert pairs == {"Ada": False, "first.txt": True}


def test_the_report_marks_the_pair_in_doubt(page, tmp_path):
    html = to_html(RESULT)
    (tmp_path / "report.html").write_text(html, "utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".lead")).to_contain_text("Brightspace export: 2 students, 3 attempts")
    marked = card(page, "Pairs").get_by_role("row").filter(has_text="May be one person")
    expect(marked).to_contain_text("first.txt and second.txt")
    marked.get_by_role("link").click()
    expect(page.locator(".exhibit .tags")).to_contain_text("May be one person")


def test_anonymising_keeps_the_grouping_and_none_of_its_labels():
    anonymous = Pseudonyms(RESULT).result
    assert "3 attempts" in to_summary(anonymous)
    assert sorted(pair.perhaps_one for pair in anonymous.pairs) == [False, True]
    written = str(to_json(anonymous))
    assert "Quillfeather" not in written
    assert "222 PM" not in written


def test_a_quiz_is_listed_by_student_and_its_table_by_question(page, tmp_path):
    answers = [
        essay(f"{who} {n}", submission=who, export="Moodle quiz", question=f"Question {n}")
        for who in ("Ada", "Ben")
        for n in (1, 2)
    ]
    result = check(answers, words_only=True)
    assert "Moodle quiz export: 2 students, 2 questions." in to_summary(result)
    rows = csv.DictReader(io.StringIO(to_csv(result)))
    assert sorted(row["question"] for row in rows) == ["Question 1"] * 2 + ["Question 2"] * 2
    (tmp_path / "report.html").write_text(to_html(result), "utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    expect(card(page, "Submissions").get_by_text("2 answers")).to_have_count(2)
