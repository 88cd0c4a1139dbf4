"""Whose each row of a quiz is, and which of their attempts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from dejatext.readers.options import ReadOptions
from dejatext.readers.quizzes import layouts
from dejatext.readers.quizzes.layouts import Layout, fits
from dejatext.readers.rows import require_column

Row = Mapping[str, str]

_NOBODY = frozenset(("", "-", "n/a", "none", "anonymous", "anonym", "anonyme", "anónimo"))


class Student(NamedTuple):
    label: str
    """Such as `Ada Byron (ada@example.edu)`. No other student has it."""
    name: str
    perhaps: str = ""
    """The name or key that it shares with rows that may or may not be the same person's."""
    attempt: str = ""


def identify_students(
    rows: Mapping[int, Row], names: Sequence[str], layout: Layout, options: ReadOptions, file: str
) -> Iterator[Student]:
    """One for each row, in order."""

    def columns(*patterns: str) -> list[str]:
        return [name for pattern in patterns for name in names if fits(pattern, name)]

    keys = columns(*layout.keys)
    if options.id_column:
        keys = [require_column(options.id_column, names, "--id-column")]
    first, last, full = map(columns, (layouts.FIRST_NAME, layouts.LAST_NAME, layouts.FULL_NAME))
    students: list[Student] = []
    keyed: dict[int, str] = {}
    known: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for number, row in rows.items():
        parts = [part for each in (first, last) if (part := _first_filled(row, each))]
        name = " ".join(parts if len(parts) == 2 else [_first_filled(row, full), *parts]).strip()
        key = _first_filled(row, keys)
        if key:
            key = key.lower() if "@" in key else key
            name = known[key].setdefault(name.casefold(), name)
            keyed[len(students)] = key
            students.append(Student(f"{name} ({key})" if name and name != key else key, name))
        elif name:
            students.append(Student(f"{name} (row {number})", name, perhaps=name))
        else:
            students.append(Student(f"{file}:{number}", ""))
    for at, key in keyed.items():
        if len(known[key]) > 1:  # A name typed in two ways, or an address that two people share.
            students[at] = students[at]._replace(perhaps=key)
    namesakes = Counter(each.perhaps for each in students)
    students = [e if namesakes[e.perhaps] > 1 else e._replace(perhaps="") for e in students]

    numbered = columns(layouts.ATTEMPT)
    totals, seen = Counter(each.label for each in students), Counter[str]()
    for student, row in zip(students, rows.values(), strict=True):
        seen[student.label] += 1
        attempt = _first_filled(row, numbered) or str(seen[student.label])
        yield student._replace(attempt=attempt) if totals[student.label] > 1 else student


def _first_filled(row: Row, columns: Sequence[str]) -> str:
    values = (" ".join(row.get(column, "").split()) for column in columns)
    return next((value for value in values if value.lower() not in _NOBODY), "")
