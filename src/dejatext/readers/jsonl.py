"""JSON Lines, and JSON arrays of objects: one document a row."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from dejatext.readers.encoding import UndecodableError
from dejatext.readers.exports import unpack_export
from dejatext.readers.files import File, FileInfo
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import MAX_SIZE, NotReadError, too_large
from dejatext.readers.plain import LineReader, has_surrogate
from dejatext.readers.quizzes.answers import read_answers
from dejatext.readers.quizzes.layouts import ANY_TABLE
from dejatext.readers.rows import HEADER_ROWS, Rows, no_rows, require_columns
from dejatext.text.document import Document

DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")
NOT_A_LINE = re.compile(r"\s*(\[\s*(\{|\]|\Z)|\{\s*\Z)")
_MAX_NESTING = 100
_MAX_THREAD_NESTING = 300  # Each reply on Reddit takes five levels.

_Row = dict[str, object] | NotReadError
_Entry = _Row | Document


def read_jsonl(
    file: File, place: FileInfo, options: ReadOptions, skim: bool = False
) -> Iterator[Document]:
    """Stream the rows. One that is malformed costs only itself. `skim` asks for origins only."""
    lines = LineReader(file, options)
    filled = (line for line in lines if line and not line.isspace())
    first = next(filled, None)
    if first is None:
        raise no_rows()
    rows: Iterator[tuple[int, _Entry]]
    if NOT_A_LINE.match(first):
        table = Rows(place, options, "item", lines.encoding)
        rows = enumerate(map(_as_row, _whole_file(chain([first], lines), lines)), start=1)
    else:
        table = Rows(place, options, "line", lines.encoding)
        rows = ((lines.number, parse_row(line, lines)) for line in chain([first], filled))
    if options.comments:
        rows = _unpack_exports(rows, place)
    if len(options.questions) > 1:
        entries = ((n, table.unread(r, n) if isinstance(r, NotReadError) else r) for n, r in rows)
        yield from read_answers(entries, ANY_TABLE, place, options, lines.encoding)
        return
    opening = _opening(rows, options)
    if skim:
        # An array has used up the lines by now. Of JSON Lines, the rest need not be parsed.
        numbers = chain((number for number, _ in opening), (lines.number for _ in filled))
        yield from map(table.outline, chain(numbers, (number for number, _ in rows)))
        return
    for number, row in chain(opening, rows):
        if isinstance(row, dict):
            yield table.document(row, number)
        else:
            yield row if isinstance(row, Document) else table.unread(row, number)


def _unpack_exports(
    rows: Iterable[tuple[int, _Entry]], place: FileInfo
) -> Iterator[tuple[int, _Entry]]:
    for number, row in rows:
        found = unpack_export(row, place, number) if isinstance(row, dict) else None
        yield from [(number, row)] if found is None else ((number, each) for each in found)


def _opening(rows: Iterator[tuple[int, _Entry]], options: ReadOptions) -> list[tuple[int, _Entry]]:
    """The first rows, or one refusal for all if these lack the columns."""
    opening: list[tuple[int, _Entry]] = []
    names: dict[str, object] = {}
    refusal: NotReadError | None = no_rows()
    for number, row in islice(rows, 20 * HEADER_ROWS):
        opening.append((number, row))
        if isinstance(row, Document):
            return opening
        if isinstance(row, dict):
            names |= row
            try:
                require_columns(list(names), options)
            except NotReadError as error:
                refusal = error
            else:
                refusal = None
                break
        elif not names:
            refusal = None
    if refusal:
        raise refusal
    return opening


def parse_row(line: str, lines: LineReader) -> _Row:
    """`line` is the last that `lines` gave out."""
    if len(line) > MAX_SIZE:
        return too_large()
    if has_surrogate(line):
        return UndecodableError(line, lines.encoding, lines.number)
    try:
        return _as_row(DECODER.decode(line))
    except json.JSONDecodeError as error:
        return NotReadError(f"column {error.pos + 1}, is not valid JSON: {_problem(error)}.")
    except (ValueError, RecursionError):
        return _too_deep()


def _whole_file(parts: Iterable[str], lines: LineReader) -> Iterator[object]:
    """The items of an array, or objects that run over several lines."""
    first_line, size, kept = lines.number, 0, []
    for part in parts:
        kept.append(part)
        if (size := size + len(part)) > MAX_SIZE:
            raise too_large()
    text, at = "".join(kept), 0
    if has_surrogate(text):
        raise UndecodableError(text, lines.encoding, first_line)
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        try:
            value, at = DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            line = first_line + error.lineno - 1
            raise NotReadError(f"is not valid JSON at line {line}: {_problem(error)}.") from error
        except (ValueError, RecursionError) as error:
            raise _too_deep() from error
        yield from value if isinstance(value, list) else [value]


def _as_row(value: object) -> _Row:
    if not isinstance(value, dict):
        return NotReadError('is not an object such as {"id": "a", "text": "Some text."}.')
    levels = _MAX_THREAD_NESTING if value.get("kind") == "Listing" else _MAX_NESTING
    return value if _is_shallow(value.values(), levels) else _too_deep()


def _is_shallow(values: Iterable[object], levels: int) -> bool:
    for value in values:
        if isinstance(value, (dict, list)):
            inside = value.values() if isinstance(value, dict) else value
            if not levels or not _is_shallow(inside, levels - 1):
                return False
    return True


def _too_deep() -> NotReadError:
    return NotReadError("is nested too deeply, or holds too long a number.")


def _problem(error: json.JSONDecodeError) -> str:
    return error.msg.removesuffix(" at").removesuffix(" starting")
