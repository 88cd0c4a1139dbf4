"""CSV and its kin, with any of the usual separators: one document a row."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from dejatext.readers.encoding import UndecodableError
from dejatext.readers.files import File, FileInfo
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import MAX_SIZE, NotReadError, too_large
from dejatext.readers.plain import LineReader, has_surrogate
from dejatext.readers.quizzes.answers import read_answers
from dejatext.readers.quizzes.layouts import find_quiz
from dejatext.readers.rows import (
    HEADER_ROWS,
    Rows,
    choose_columns,
    column_names,
    confirms_header,
    is_blank,
    no_rows,
    require_columns,
)
from dejatext.readers.separators import (
    ONE_COLUMN,
    SEPARATORS,
    find_layout,
    find_quiz_layout,
    is_spaced,
    split_each_way,
    split_line,
)
from dejatext.text.document import Document

_QUIZ_COLUMNS = 4  # An essay too may be headed "Response 1", with a name and a date.

_Record = tuple[int, list[str] | NotReadError]


def read_delimited(file: File, place: FileInfo, options: ReadOptions) -> Iterator[Document]:
    """Stream the rows below the header. One that is malformed costs only itself."""
    csv.field_size_limit(max(MAX_SIZE, csv.field_size_limit()))
    lines = LineReader(file, options)
    opening = list(islice(lines, HEADER_ROWS))
    tables = split_each_way(opening)
    quiz = find_quiz_layout(tables, options)
    separator, header_at = quiz[:2] if quiz else find_layout(opening, tables, options)
    start = header_at or 0
    spaced = is_spaced(opening[start], separator)
    records = _records(chain(opening[start:], lines), start + 1, separator, spaced)
    header = ["text"] if header_at is None else next(records)[1]
    if isinstance(header, NotReadError):
        header = split_line(opening[start], separator)
    names = column_names(header)
    table = Rows(place, options, "line", lines.encoding)
    if quiz:
        entries = (
            (
                n,
                dict(zip(names, cells, strict=False))
                if isinstance(cells, list)
                else table.unread(cells, n),
            )
            for n, cells in _vetted(records, len(names), 0, lines.encoding)
        )
        yield from read_answers(entries, quiz[2], place, options, lines.encoding)
        return
    require_columns(names, options)
    text_at = names.index(str(choose_columns(tuple(names), options)[0]))
    for number, cells in _vetted(records, len(names), text_at, lines.encoding):
        if isinstance(cells, NotReadError):
            yield table.unread(cells, number)
        else:
            yield table.from_cells(names, cells, number)


def _vetted(
    records: Iterable[_Record], width: int, text_at: int, encoding: str
) -> Iterator[_Record]:
    """Without the blank ones, and with its fault in place of each that has one."""
    count = 0
    for number, cells in records:
        if isinstance(cells, list):
            # In a table of one column, `""` is how programs write an empty text.
            if is_blank(cells) and (width, cells) != (1, [""]):
                continue
            cells = _fault(cells, width, text_at, encoding, number) or cells
        count += 1
        yield number, cells
    if not count:
        raise no_rows()


def opens_like_table(first_line: str, options: ReadOptions) -> bool:
    """Whether a file that is not named like a table is one: its first line is a header."""
    for separator in SEPARATORS:
        if separator in first_line:
            names = tuple(split_line(first_line, separator))
            is_wide = len(names) >= _QUIZ_COLUMNS and f"{separator} " not in first_line[:40]
            if is_wide and find_quiz([names], options):
                return True
            text, sure = choose_columns(names, options)[0], confirms_header(names, options)
            if text and (sure or (options.text_column and f"{separator} " not in first_line)):
                return True
    return False


def _records(lines: Iterator[str], number: int, separator: str, spaced: bool) -> Iterator[_Record]:
    """Each record, with the number of its first line."""
    feed = _Feed(lines, re.escape(separator) + " *" * spaced)
    taken = feed.taken

    def parse(source: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(source, delimiter=separator, skipinitialspace=spaced, strict=True)

    def extent(length: int) -> str:
        return f" It runs to line {number + length - 1}." * (length > 1)

    def mend() -> Iterator[_Record]:
        try:  # Spaces after the last quotation mark do no harm.
            yield number, next(parse([*taken[:-1], taken[-1].rstrip()]))
        except csv.Error:
            if separator in ("\t", ONE_COLUMN):  # In these, quotation marks may be just text.
                bare = (line.rstrip("\r\n").split(separator) for line in taken)
                yield from enumerate(bare, start=number)
            else:
                problem = f"has a quotation mark that is not paired.{extent(len(taken))}"
                yield number, NotReadError(problem)

    reader = parse(feed)
    while True:
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield from mend()
        except _TooLargeError as error:
            large = too_large()
            yield number, NotReadError(large.problem + extent(error.lines), large.status)
            number += error.lines - len(taken)
        number += len(taken)
        feed.end_record()


class _TooLargeError(Exception):
    def __init__(self, lines: int) -> None:
        self.lines = lines


class _Feed:
    """Lines for the csv module, which would hold a record that is too large at 4 bytes a letter."""

    def __init__(self, lines: Iterator[str], before_cell: str) -> None:
        self.taken: list[str] = []
        """The lines of the current record."""
        self._size = 0
        self._lines = lines
        self._ahead: deque[str] = deque()
        self._quoted_cell = re.compile(rf'(\A|{before_cell})"')

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = self._ahead.popleft() if self._ahead else next(self._lines)
        self._size += len(line)
        if self.taken:  # Only within a quoted cell does a record go on.
            is_open = not _toggles(line)
        else:
            is_open = (
                self._size > MAX_SIZE and _toggles(line) and bool(self._quoted_cell.search(line))
            )
        if self._size > MAX_SIZE or (is_open and not self._ahead and not self._cell_fits()):
            raise _TooLargeError(len(self.taken) + 1 + (self._skip_cell() if is_open else 0))
        self.taken.append(line)
        return line

    def end_record(self) -> None:
        self.taken.clear()
        self._size = 0

    def _cell_fits(self) -> bool:
        size = self._size
        for line in self._lines:
            self._ahead.append(line)
            size += len(line)
            if size > MAX_SIZE or _toggles(line):
                break
        return size <= MAX_SIZE

    def _skip_cell(self) -> int:
        """Pass over the rest of a quoted cell, and count its lines."""
        ahead = (self._ahead.popleft() for _ in range(len(self._ahead)))
        skipped = 0
        for line in chain(ahead, self._lines):
            skipped += 1
            if _toggles(line):
                break
        return skipped


def _toggles(line: str) -> bool:
    """Whether a line opens or closes a quoted cell. Marks within one come in pairs."""
    return line.count('"') % 2 == 1


def _fault(
    cells: list[str], width: int, text_at: int, encoding: str, line: int
) -> NotReadError | None:
    if len(cells) <= text_at:
        return NotReadError(f"ends before its text, which is in column {text_at + 1}.")
    if not is_blank(cells[width:]):
        return NotReadError(
            f"has {len(cells)} cells, and the header has {width}. "
            "Put a text that holds the separator in double quotation marks."
        )
    if any(map(has_surrogate, cells)):
        return UndecodableError(",".join(cells), encoding, line)
    return None
