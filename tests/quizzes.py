"""Exports of quizzes, with the columns that each platform writes."""

import csv
from pathlib import Path

import openpyxl

QUESTIONS = "Why do tides turn, and when?", "Describe an estuary.\nGive examples."
PEOPLE = ("Ada", "Byron"), ("Grace", "Hopper"), ("Ada", "Byron"), ("Kofi", "Mensah")
FEEDBACK = "A good start, but you need to say much more about the moon and the sun here."


def save(name, rows):
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(name)
    else:
        with Path(name).open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
    return name


def _each(attempts):
    """An attempt is a student's number, and then the answers."""
    for number, *answers in attempts:
        yield number, *PEOPLE[number % len(PEOPLE)], f"s{number}@uni.test", answers


def moodle(attempts):
    header = ["Last name", "First name", "Email address", "State", "Started on", "Grade/10.00"]
    for n in range(1, len(attempts[0])):
        header += [f"Question {n}", f"Response {n}", f"Right answer {n}"]
    yield header
    for _, first, last, mail, answers in _each(attempts):
        cells = [cell for each in answers for cell in (FEEDBACK, each or "-", FEEDBACK)]
        yield [last, first, mail, "Finished", "5 March 2026 10:02 AM", "7.00", *cells]


def canvas(attempts):
    asked = [cell for n, each in enumerate(QUESTIONS) for cell in (f"81{n}: {each}", 1.0)]
    yield ["name", "id", "section", "section_id", "submitted", *asked, "n correct", "score"]
    for number, first, last, _, answers in _each(attempts):
        cells = [cell for each in answers for cell in (each, 0.0)]
        yield [f"{first} {last}", 500 + number, "Seas", 7, "2026-03-05 10:02:11 UTC", *cells, 0, 0]


def new_quizzes(attempts):
    asked = [
        c for each in QUESTIONS for c in ("ItemID", "ItemType", each, "EarnedPoints", "Status")
    ]
    yield ["Name", "ID", "SISID", "SectionIDs", "Submitted", *asked, "OverallScore"]
    for number, first, last, _, answers in _each(attempts):
        cells = [
            c for each in answers for c in (3, "essay", each and f"<p>{each}</p>", 0, "Graded")
        ]
        yield [f"{first} {last}", 500 + number, "", 7, "2026-03-05 10:02:11 UTC", *cells, 0]


def google(attempts):
    asked = [each + end for each in QUESTIONS for end in ("", " [Score]", " [Feedback]")]
    yield ["Timestamp", "Username", "Total score", "What is your name?", *asked]
    for _, first, last, mail, answers in _each(attempts):
        cells = [cell for each in answers for cell in (each, "-- / 1", FEEDBACK)]
        yield ["2026/03/05 3:00:00 PM GMT+1", mail, "0.00 / 2", f"{first} {last}", *cells]


def microsoft(attempts):
    asked = [start + each for each in QUESTIONS for start in ("", "Points - ", "Feedback - ")]
    yield ["ID", "Start time", "Completion time", "Email", "Name", "Quiz feedback", *asked]
    for row, (_, first, last, mail, answers) in enumerate(_each(attempts), start=1):
        cells = [cell for each in answers for cell in (each, 0, FEEDBACK)]
        yield [row, "3/5/26 9:00:00", "3/5/26 9:15:00", mail, f"{first} {last}", FEEDBACK, *cells]
