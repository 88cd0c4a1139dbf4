"""Aligned collections: the same text, or the same subject, in several languages."""

import io
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TypeAlias

from dejatext.errors import InputError
from dejatext.readers.archives import unpacker
from dejatext.readers.files import Budget, File
from dejatext.readers.folders import walk
from dejatext.readers.formats import HEAD_BYTES
from dejatext.readers.jsonl import parse_row
from dejatext.readers.names import name_path, one_line
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError, cannot_open
from dejatext.readers.plain import LineReader
from dejatext.tasks.progress import Progress

Row: TypeAlias = Mapping[str, str]
"""A text for each language that the row has."""
PathLike: TypeAlias = str | os.PathLike[str]

_SHAPE = '{"text": {"de": "Ein Text.", "en": "A text."}}'
_MOST_NAMED = 20
_MOST_DRIFT = 0.2  # as a share of the text


def read_aligned(
    paths: PathLike | Iterable[PathLike], progress: Progress | None = None
) -> list[Row]:
    """The rows of JSON Lines files, which may be compressed or in folders.

    A row or file that cannot be read is named in a note to `progress`, and left out.
    """
    progress = progress or Progress()
    given = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if missing := next((path for path in given if not os.path.lexists(path)), None):
        raise InputError(f'There is no file or folder "{one_line(name_path(missing))}".')
    progress.start("Reading aligned rows")
    rows, problems = [], []
    for file in (below for path in given for below, _ in walk(path)):
        for outcome in _read_file(file):
            if isinstance(outcome, str):
                problems.append(one_line(outcome))
            else:
                rows.append(outcome)
    if not rows:
        raise InputError(" ".join([f"No row is of the form {_SHAPE}.", *problems[:1]]))
    for problem in problems[:_MOST_NAMED]:
        progress.note(f"Left out: {problem}")
    if len(problems) > _MOST_NAMED:
        progress.note(f"Left out: {len(problems) - _MOST_NAMED:,} more rows or files.")
    return rows


def _read_file(path: Path) -> Iterator[Row | str]:
    """Rows, and sentences on what is wrong."""
    name = name_path(path)
    try:
        if not path.is_file():
            raise NotReadError("is not a file that can be read.")
        with path.open("rb") as stream:
            size = path.stat().st_size
            file = File(stream, size, Budget(size), path=path)
            if unpack := unpacker(file.peek(HEAD_BYTES)):
                file = File(unpack(io.BufferedReader(file)), None, file.budget)
            lines = LineReader(file, ReadOptions())
            for line in lines:
                if line.strip():
                    row = _as_aligned(parse_row(line, lines))
                    yield f"{name}, line {lines.number}, {row}" if isinstance(row, str) else row
    except OSError as error:
        yield f"{name} {cannot_open(error)}"
    except NotReadError as error:
        yield f"{name} {error}"


def _as_aligned(parsed: Mapping[str, object] | NotReadError) -> Row | str:
    if isinstance(parsed, NotReadError):
        return parsed.problem
    texts = parsed.get("text")
    if not isinstance(texts, dict):
        return "has no text for each language."
    for language, text in texts.items():
        if not isinstance(text, str | None):
            return f'has a text for "{language}" that is not a string.'
    row = {language: text for language, text in texts.items() if text and text.strip()}
    return row or "has no text in any language."


def choose_languages(rows: Sequence[Row], wanted: Sequence[str] | None) -> list[str]:
    """Those wanted, or else all that are aligned with another, the commonest first."""
    found = Counter(language for row in rows if len(row) > 1 for language in row)
    if not found:
        raise InputError("No row has texts in two languages.")
    if isinstance(wanted, str):
        wanted = wanted.split(",")
    if wanted is None:
        return sorted(found, key=lambda language: (-found[language], language))
    languages = list(dict.fromkeys(filter(None, map(str.strip, wanted))))
    if len(languages) < 2:
        raise InputError("--languages takes two or more, such as de,en.")
    for language in languages:
        if language not in found:
            listed = ", ".join(sorted(found))
            raise InputError(f'No row aligns "{language}". The rows\' languages are: {listed}.')
    for language in languages:
        if not any(language in row for row in in_languages(rows, languages)):
            raise InputError(f'No row has "{language}" beside another of the --languages.')
    return languages


def in_languages(rows: Iterable[Row], languages: Sequence[str]) -> Iterator[Row]:
    """The rows that have two of these languages or more, without their other texts."""
    for row in rows:
        if len(kept := {each: row[each] for each in languages if each in row}) > 1:
            yield kept


def aligned_lines(row: Row) -> list[Row]:
    """A row for each line if the texts agree line by line, or else just the row.

    They agree if they have as many lines, and these end about equally far into each text.
    """
    lines = [list(filter(str.strip, text.split("\n"))) for text in row.values()]
    if len(set(map(len, lines))) > 1:
        return [row]
    ends = [list(accumulate(map(len, own))) for own in lines]
    for shares in zip(*([end / own[-1] for end in own] for own in ends), strict=True):
        if max(shares) - min(shares) > _MOST_DRIFT:
            return [row]
    return [dict(zip(row, texts, strict=True)) for texts in zip(*lines, strict=True)]


def join_lines(lines: Sequence[Row]) -> Row:
    return {language: " ".join(line[language] for line in lines) for language in lines[0]}
