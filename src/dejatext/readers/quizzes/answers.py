"""From the rows of a quiz to a document for each written answer."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from dejatext.readers.files import FileInfo
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import MAX_SIZE, NotReadError
from dejatext.readers.quizzes.choices import is_written
from dejatext.readers.quizzes.layouts import Layout
from dejatext.readers.quizzes.students import Row, identify_students
from dejatext.readers.rows import find_column, no_rows, require_column, spell
from dejatext.text.document import Document, Status

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_BLOCK = re.compile(r"</?(?:p|br|div|[uo]l|li|t[rdh]|table|h[1-6]|blockquote|pre)\b[^<>]*>")
_TAG = re.compile(r"</?[a-z][^<>]*>")
_SHOWN = 40  # characters of a question, in an answer's name


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer(Document):
    left_out: tuple[str, ...]
    """The questions of its quiz that were not read, since they hold only choices or a few words."""


def read_answers(
    entries: Iterable[tuple[int, Mapping[str, object] | Document]],
    layout: Layout,
    place: FileInfo,
    options: ReadOptions,
    encoding: str = "",
) -> Iterator[Document]:
    """`entries` are the numbered rows, with a document in place of each that could not be read."""
    rows: dict[int, Row] = {}
    size = 0
    for number, entry in entries:
        if isinstance(entry, Document):
            yield entry
            continue
        rows[number] = {spell(name): _shown(spell(cell), layout) for name, cell in entry.items()}
        if (size := size + sum(len(cell) + 8 for cell in rows[number].values())) > MAX_SIZE:
            problem = f"is over the limit of {MAX_SIZE // 10**6} MB for one quiz. Split its rows."
            raise NotReadError(problem, Status.TOO_LARGE)
    if not rows:
        raise no_rows()

    names = list(dict.fromkeys(name for row in rows.values() for name in row))
    questions, left_out = _choose_questions(list(rows.values()), names, layout, options)
    group = find_column(options.group_by, names) if isinstance(options.group_by, str) else None
    students = identify_students(rows, names, layout, options, place.name)
    for (number, row), student in zip(rows.items(), students, strict=True):
        submission = row.get(group, "").strip() if group else ""
        submission = submission or student.label * (options.group_by is None)
        attempt = f", attempt {student.attempt}" * bool(student.attempt)
        for column, (position, question) in questions.items():
            if _is_answer(text := row.get(column, "")):
                answer = Answer(
                    text,
                    f"{student.label}{attempt}, {_shorten(question)}",
                    origin=f"{place.origin}:{number}:{position}",
                    encoding=encoding,
                    submission=submission,
                    metadata={"student": student.name} if student.name else {},
                    export=layout.export,
                    attempt=student.attempt,
                    perhaps=student.perhaps,
                    question=question,
                    left_out=left_out,
                )
                # A survey that a student hands in is that student's work.
                yield place.assign(answer) if place.submission else answer


def _choose_questions(
    rows: Sequence[Row], names: Sequence[str], layout: Layout, options: ReadOptions
) -> tuple[dict[str, tuple[int, str]], tuple[str, ...]]:
    """Under each column to be read, its number and its question; and the questions left out."""
    named = {require_column(each, names, "--text-column") for each in options.questions}
    chosen, left_out, taken = {}, [], set[str]()
    for position, name in enumerate(names, start=1):
        if not (name in named if named else layout.holds_answers(name)):
            continue
        question = " ".join(re.sub(f"^{layout.prefix}", "", name).split()) or name
        if question in taken:
            question += f" (column {position})"
        taken.add(question)
        answers = [text.strip() for row in rows if _is_answer(text := row.get(name, ""))]
        if answers and (named or is_written(answers)):
            chosen[name] = position, question
        elif answers:
            left_out.append(_shorten(question))
    if left_out and not chosen:
        raise NotReadError(
            f"has only choices or answers of a few words, under: {'; '.join(left_out[:10])}. "
            "To compare a column all the same, name it with --text-column.",
            Status.EMPTY,
        )
    if not chosen:
        raise NotReadError("has no answers.", Status.EMPTY)
    return chosen, tuple(left_out)


def _shown(cell: str, layout: Layout) -> str:
    if layout.html and _BLOCK.match(cell):
        return html.unescape(_TAG.sub("", _BLOCK.sub("\n", cell))).strip()
    return cell


def _is_answer(cell: str) -> bool:
    """Moodle writes a dash where there is none."""
    return bool(_LETTER_OR_DIGIT.search(cell))


def _shorten(question: str) -> str:
    return question if len(question) <= _SHOWN else f"{question[: _SHOWN - 1].rstrip()}…"
