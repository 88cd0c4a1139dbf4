"""CSV that a spreadsheet opens with the right letters, and without running anything."""

import csv
import io
import json
from collections.abc import Iterable

_LONGEST_CELL = 32_000  # UTF-16 units; a spreadsheet spills a longer cell into further rows


def encode_csv(rows: Iterable[Iterable[object]], cut: str = " [cut]") -> bytes:
    """UTF-8 with the mark by which spreadsheets know it. A shortened cell ends with `cut`."""
    table = io.StringIO()
    # With every text quoted, a spreadsheet that splits at semicolons opens no cell inside one.
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_cell(value, cut) for value in row] for row in rows)
    return table.getvalue().encode("utf-8-sig", "backslashreplace")


def _cell(value: object, cut: str) -> object:
    """A value that no spreadsheet takes for a formula."""
    if value is None or isinstance(value, int | float):
        return value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) > 2 * _LONGEST_CELL:
        text = units[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore") + cut
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
