"""Which separator a table of text has, and which line is its header."""

import csv
import re

from dejatext.readers.options import ReadOptions
from dejatext.readers.quizzes.layouts import Layout, find_quiz
from dejatext.readers.rows import (
    NoTextColumnError,
    confirms_header,
    find_header,
    lacks_header,
    likely_header,
    no_rows,
    text_column,
)

SEPARATORS = ",;\t|"
ONE_COLUMN = "\x1f"
_DECLARED = re.compile(r'"?sep=([^"\w\r\n])"?\s*\Z', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*(?:"|\Z)')
_BARE_SEPARATOR = re.compile(r"[,;|]\S|\t")

_Tables = dict[str, list[list[str]]]
"""The first lines, as each separator would split them."""


def split_each_way(opening: list[str]) -> _Tables:
    declared = _DECLARED.match(opening[0]) if opening else None
    return {
        separator: [split_line(line, separator) for line in opening]
        for separator in (declared[1] if declared else ONE_COLUMN + SEPARATORS)
    }


def find_quiz_layout(tables: _Tables, options: ReadOptions) -> tuple[str, int, Layout] | None:
    """The separator, the header's line, and the layout."""
    found = [(key, *quiz) for key, rows in tables.items() if (quiz := find_quiz(rows, options))]
    return max(found, key=lambda each: (-each[1], len(tables[each[0]][each[1]])), default=None)


def _is_one_column(opening: list[str], tables: _Tables) -> bool:
    """Prose has commas too, but a space follows them, and their number varies."""
    filled = [_QUOTED.sub("_", line).strip() for line in opening if line.strip()]
    divided = [bool(_BARE_SEPARATOR.search(line)) for line in filled]
    widths = ({len(row) for row in rows if row} for rows in tables.values())
    regular = any(len(each) == 1 and each != {1} for each in widths)
    return not (regular or divided[0] or 2 * sum(divided) > len(divided))


def find_layout(
    opening: list[str], tables: _Tables, options: ReadOptions
) -> tuple[str, int | None]:
    """The separator and the header's line, which a lone column of comments need not have."""
    declared = len(tables) == 1
    found = [
        (separator, at)
        for separator, rows in tables.items()
        if (at := find_header(rows, options)) is not None
    ]
    if not found:
        headers = [likely_header(rows[declared:]) for rows in tables.values()]
        if not any(headers):
            raise no_rows()
        first = next(line for line in opening if line.strip()).strip().strip('"')
        if not declared and lacks_header(first, options) and _is_one_column(opening, tables):
            return ONE_COLUMN, None
        # Prose is full of commas, so the separator is the one that splits the first lines.
        tops = [likely_header(rows[declared:][:1]) for rows in tables.values()]
        shown = max(tops if max(map(len, tops)) > 1 else headers, key=len)
        raise NoTextColumnError(text_column(options), shown)

    def merit(layout: tuple[str, int]) -> tuple[bool, int, int]:
        names = tables[layout[0]][layout[1]]
        return confirms_header(names, options), -layout[1], len(names)

    return max(found, key=merit)


def split_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])


def is_spaced(header: str, separator: str) -> bool:
    """Whether a space follows each separator. One within a quoted heading says nothing."""
    return f"{separator} " in _QUOTED.sub("_", header).rstrip()
