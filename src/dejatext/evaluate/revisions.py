"""A collection of revisions, put in order and paired as Potthast and Stein (2008) did."""

import math
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import IO, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from dejatext.errors import InputError
from dejatext.readers.rows import find_column, spell
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import batches
from dejatext.text.dates import DateColumn, read_date
from dejatext.text.document import Document, Status

_BATCH_CHARACTERS = 1 << 19


class RevisionPairs(NamedTuple):
    """Each of `texts[1:]` is paired with the text that `partners` names, an earlier one."""

    texts: list[str]
    partners: NDArray[np.int64]


class _Stored(NamedTuple):
    article: int
    version: float
    offset: int
    size: int
    characters: int


class Revisions:
    """Reads the documents once, in any order. Their texts wait in `scratch`, compressed."""

    def __init__(
        self,
        documents: Iterable[Document],
        scratch: IO[bytes],
        cluster_column: str | None,
        version_column: str | None,
        progress: Progress,
    ) -> None:
        self.left_out: list[str] = []
        """A line for each document that takes no part, with the reason."""
        self._scratch, self._lock = scratch, threading.Lock()
        cluster_name, version_name = cluster_column or "cluster", version_column or "version"
        articles: dict[str, int] = {}
        stored: list[_Stored] = []
        unordered: list[tuple[str, _Stored]] = []
        unranked: list[tuple[str, str, _Stored]] = []
        dates = DateColumn()
        has_versions = version_column is not None
        compress = zstandard.ZstdCompressor(level=1).compress
        for document in documents:
            progress.advance()
            if document.status != Status.READ:
                self.left_out.append(document.reason or f"{document.name} was not read.")
            elif not (cluster := _cell(document, cluster_name)):
                self.left_out.append(_lacks(document, cluster_name, "--cluster-column"))
            else:
                version = _cell(document, version_name)
                has_versions |= bool(version)
                article = articles.setdefault(cluster, len(articles))
                packed = compress(document.text.encode("utf-8", "surrogatepass"))
                rank = _rank(version)
                dates.add(version)
                row = _Stored(
                    article, rank or 0, scratch.tell(), scratch.write(packed), len(document.text)
                )
                if rank is not None:
                    stored.append(row)
                elif version:
                    unranked.append((document.name, version, row))
                else:
                    unordered.append((_lacks(document, version_name, "--version-column"), row))
        for name, version, row in unranked:
            if (rank := _rank(str(dates.settle(version)))) is not None:
                stored.append(row._replace(version=rank))
            else:
                self.left_out.append(
                    f'{name} has the version "{version[:40]}", '
                    "which is neither a number nor a date such as 2004-03-31."
                )
        if has_versions:
            self.left_out += [reason for reason, _ in unordered]
        else:
            stored = [row for _, row in unordered]
        self._stored = sorted(stored)
        self.is_first = np.diff([row.article for row in self._stored], prepend=-1) > 0
        """Whether each revision is the first of its article."""
        if self.is_first.all():
            cause = f'Give the revisions of one article the same "{cluster_name}".'
            if len(self.left_out) > len(stored):
                cause = self.left_out[len(self.left_out) // 2]  # a typical one, and no stray row
            raise InputError(f"No article has two revisions. {cause}")

    def __len__(self) -> int:
        return len(self._stored)

    def texts(self) -> Iterator[list[str]]:
        """In batches: articles as they first appeared, and their revisions from the oldest."""
        for batch in batches(self._stored, _cost, _BATCH_CHARACTERS):
            yield [self._text(row) for row in batch]

    def pairs(self) -> Iterator[RevisionPairs]:
        """A first revision with each later one, and with the next article's first.

        So each revision but the very first is paired with the last first revision before it.
        """
        head, done = self._text(self._stored[0]), 1
        for batch in batches(self._stored[1:], _cost, _BATCH_CHARACTERS):
            texts = [head, *map(self._text, batch)]
            is_first = np.append(True, self.is_first[done : done + len(batch)])
            latest = np.maximum.accumulate(np.arange(len(texts)) * is_first)
            yield RevisionPairs(texts, latest[:-1])
            head, done = texts[latest[-1]], done + len(batch)

    def _text(self, row: _Stored) -> str:
        with self._lock:
            self._scratch.seek(row.offset)
            packed = self._scratch.read(row.size)
        return zstandard.decompress(packed).decode("utf-8", "surrogatepass")


def _cost(row: _Stored) -> int:
    """However short a text, it gets a row of projections or minima."""
    return row.characters + 100


def _cell(document: Document, column: str) -> str:
    found = find_column(column, list(document.metadata))
    return "" if found is None else spell(document.metadata[found]).strip()


def _lacks(document: Document, column: str, option: str) -> str:
    others = ", ".join(list(document.metadata)[:20]) or "none"
    return (
        f'{document.name} has no "{column}". Its other columns are: {others}. '
        f"Name one with {option}."
    )


def _rank(version: str) -> float | None:
    """A number, or a date that has one reading."""
    with suppress(ValueError):
        return number if math.isfinite(number := float(version)) else None
    dates = read_date(version)
    return (dates[0].first - datetime.min).total_seconds() if len(dates) == 1 else None
