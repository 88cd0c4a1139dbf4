"""Spreadsheets (XLSX, XLS, ODS): one document a row, from each sheet with the text column."""

import io
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, PasswordError

from dejatext.readers.files import FileInfo
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError, locked
from dejatext.readers.quizzes.answers import read_answers
from dejatext.readers.quizzes.layouts import find_quiz
from dejatext.readers.rows import (
    HEADER_ROWS,
    NoTextColumnError,
    Rows,
    column_names,
    find_header,
    is_blank,
    lacks_header,
    likely_header,
    no_rows,
    require_columns,
    text_column,
)
from dejatext.readers.zips import DamageError
from dejatext.text.document import Document


def read_workbook(data: bytes, place: FileInfo, options: ReadOptions) -> list[Document]:
    sheets = load_sheets(data)
    documents = _read_quizzes(sheets, place, options)
    tables = tables_of(sheets, options)
    if not tables and not documents:
        if comments := _read_lone_column(sheets, place, options):
            return comments
        headers = (likely_header(rows[:HEADER_ROWS]) for rows in sheets.values())
        if widest := max(headers, key=len, default=[]):
            raise NoTextColumnError(text_column(options), widest)
    for title, sheet, at in tables:
        rows = sheets[title]
        names = column_names(rows[at])
        require_columns(names, options)
        where = replace(place, name=place.name + sheet, origin=place.origin + sheet)
        table = Rows(where, options, "row")
        documents += [
            table.from_cells(names, [_as_shown(cell) for cell in cells], number)
            for number, cells in enumerate(rows[at + 1 :], start=at + 2)
            if not is_blank(cells)
        ]
    if not documents:
        raise no_rows()
    return documents


def _read_quizzes(
    sheets: dict[str, list[list[object]]], place: FileInfo, options: ReadOptions
) -> list[Document]:
    """Takes the sheets that hold a quiz out of `sheets`."""
    found = {
        t: quiz for t, rows in sheets.items() if (quiz := find_quiz(rows[:HEADER_ROWS], options))
    }
    documents: list[Document] = []
    for title, (at, layout) in found.items():
        rows, sheet = sheets.pop(title), f":{title}" * (len(found) > 1)
        names = column_names([_as_shown(cell) for cell in rows[at]])
        where = replace(place, name=place.name + sheet, origin=place.origin + sheet)
        entries = (
            (number, dict(zip(names, map(_as_shown, cells), strict=False)))
            for number, cells in enumerate(rows[at + 1 :], start=at + 2)
            if not is_blank(cells)
        )
        try:
            documents += read_answers(entries, layout, where, options)
        except NotReadError as error:
            documents.append(where.unread(error))
    return documents


def _read_lone_column(
    sheets: dict[str, list[list[object]]], place: FileInfo, options: ReadOptions
) -> list[Document]:
    """The comments of a workbook that has nothing else, not even a header."""
    cells = [
        ((title, column), number, cell)
        for title, rows in (sheets.items() if options.comments else ())
        for number, row in enumerate(rows, start=1)
        for column, cell in enumerate(row)
        if not is_blank([cell])
    ]
    if len({each[0] for each in cells}) != 1 or not lacks_header(str(cells[0][2]), options):
        return []
    table = Rows(place, options, "row")
    return [table.document({"text": _as_shown(cell)}, number) for _, number, cell in cells]


def tables_of(
    sheets: dict[str, list[list[object]]], options: ReadOptions
) -> list[tuple[str, str, int]]:
    """Of each sheet with texts: its title, what it adds to the file's name, and its header row."""
    headers = {title: find_header(rows[:HEADER_ROWS], options) for title, rows in sheets.items()}
    found = {title: at for title, at in headers.items() if at is not None}
    return [(title, f":{title}" * (len(found) > 1), at) for title, at in found.items()]


def load_sheets(data: bytes) -> dict[str, list[list[object]]]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            title: [
                list(row)
                for row in book.get_sheet_by_name(title, load_merged_cells=False).to_python(False)
            ]
            for title in book.sheet_names
        }
    except PasswordError as error:
        raise locked() from error
    except CalamineError as error:
        raise DamageError from error


def _as_shown(cell: object) -> object:
    """A spreadsheet stores the id 17 as 17.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
