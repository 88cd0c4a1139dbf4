"""Spreadsheets (XLSX, XLS, ODS): one document a row, from each sheet with the text column."""

import io
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, PasswordError

from dejatext.readers.files import Place
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import locked
from dejatext.readers.rows import (
    HEADER_ROWS,
    NoTextColumnError,
    Rows,
    column_names,
    find_header,
    is_blank,
    likely_header,
    no_rows,
    require_columns,
    text_column,
)
from dejatext.readers.zips import DamageError
from dejatext.text.document import Document


def read_workbook(data: bytes, place: Place, options: ReadOptions) -> list[Document]:
    sheets = _load(data)
    tables = [
        (title, rows, at)
        for title, rows in sheets.items()
        if (at := find_header(rows[:HEADER_ROWS], options)) is not None
    ]
    if not tables:
        headers = (likely_header(rows[:HEADER_ROWS]) for rows in sheets.values())
        if widest := max(headers, key=len, default=[]):
            raise NoTextColumnError(text_column(options), widest)
    documents = []
    for title, rows, at in tables:
        names = column_names(rows[at])
        require_columns(names, options)
        sheet = f":{title}" * (len(tables) > 1)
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


def _load(data: bytes) -> dict[str, list[list[object]]]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            title: [list(row) for row in book.get_sheet_by_name(title).to_python(False)]
            for title in book.sheet_names
        }
    except PasswordError as error:
        raise locked() from error
    except CalamineError as error:
        raise DamageError from error


def _as_shown(cell: object) -> object:
    """A spreadsheet stores the id 17 as 17.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
