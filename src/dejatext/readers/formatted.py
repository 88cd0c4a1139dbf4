"""Formatted files, which are parsed in worker processes so that a bad one costs only itself."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from dejatext.readers.files import FileInfo
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError, locked
from dejatext.readers.rows import Rows
from dejatext.readers.unsupported import refuse
from dejatext.readers.zips import DamageError
from dejatext.tasks.isolated import MAX_MEMORY, Cause, Job, TaskError, stream
from dejatext.text.document import Document, Status

SECONDS = 30
"""A file has this long, and as long again for each megabyte."""
OCR_SECONDS = 600
"""The same, for a file whose pictures are to be read."""
BATCH_SECONDS = 120
"""For each batch of a Parquet file's rows."""

_WITH_PICTURES = ("pdf", "docx", "odt", "pptx", "rtf", "ole", "image")
_READERS = {
    **{kind: kind for kind in ("pdf", "image", "plain")},
    **{kind: f"office.{kind}" for kind in ("docx", "odt", "pptx", "doc", "rtf")},
    **{kind: f"markup.{kind}" for kind in ("html", "epub", "markdown", "latex", "tei")},
    **{kind: f"markup.{kind}" for kind in ("mhtml", "notebook", "jats", "alto", "page", "hocr")},
}


def parsing_job(
    kind: str, data: bytes, place: FileInfo, options: ReadOptions
) -> Job[list[Document]]:
    seconds = (OCR_SECONDS if options.ocr and kind in _WITH_PICTURES else SECONDS) * (
        1 + len(data) / 1e6
    )
    return Job(
        partial(_parse, kind, data, place, options),
        seconds,
        len(data),
        lambda error: [place.unread(explain_failure(error, seconds))],
    )


def stream_parquet(
    source: Path | bytes, place: FileInfo, options: ReadOptions, skim: bool
) -> Iterator[Document]:
    """The worker sends columns: documents would take longer to unpickle than to make."""
    table, number = Rows(place, options, "row"), 0
    try:
        for batch in stream(partial(_parse_parquet, source, place, options), BATCH_SECONDS):
            if isinstance(batch, Document):
                yield batch
                return
            names = list(batch)
            for cells in zip(*batch.values(), strict=True):
                number += 1
                yield table.outline(number) if skim else table.from_cells(names, cells, number)
    except TaskError as error:
        raise explain_failure(error, BATCH_SECONDS) from error


def explain_failure(error: TaskError, seconds: float) -> NotReadError:
    remedy = "Open it and save a new copy, or export it in another format."
    if error.cause is Cause.MEMORY:
        problem = f"needs more memory than there is, or over {MAX_MEMORY // 10**9} GB. Split it."
        return NotReadError(problem, Status.TOO_LARGE)
    if error.cause is Cause.TIME:
        return NotReadError(f"was not read within its time limit of {seconds:.0f} s. {remedy}")
    return NotReadError(f"made its reader fail ({error.detail}), and may be damaged. {remedy}")


# The rest runs in a worker.


def reader_of(kind: str) -> Callable[[bytes, ReadOptions], Document]:
    module = import_module(f"dejatext.readers.{_READERS[kind]}")
    reader: Callable[[bytes, ReadOptions], Document] = getattr(module, f"read_{kind}")
    return reader


def _parse(kind: str, data: bytes, place: FileInfo, options: ReadOptions) -> list[Document]:
    try:
        kind = _identify_ole(data) if kind == "ole" else kind
        if kind == "workbook":
            from dejatext.readers.workbook import read_workbook

            return read_workbook(data, place, options)
        return [place.label(reader_of(kind)(data, options))]
    except NotReadError as error:
        return [place.unread(error)]


def _parse_parquet(
    source: Path | bytes, place: FileInfo, options: ReadOptions
) -> Iterator[dict[str, list[object]] | Document]:
    from dejatext.readers.parquet import read_parquet

    try:
        yield from read_parquet(source, options)
    except NotReadError as error:
        yield place.unread(error)


def _identify_ole(data: bytes) -> str:
    """Microsoft's old container holds legacy files, and new ones once they are encrypted."""
    import olefile

    try:
        container = olefile.OleFileIO(io.BytesIO(data))
    except (OSError, ValueError, IndexError) as error:
        raise DamageError from error
    if container.exists("EncryptedPackage"):
        raise locked()
    if container.exists("WordDocument"):
        return "doc"
    if container.exists("Workbook") or container.exists("Book"):
        return "workbook"
    raise refuse("ppt" if container.exists("PowerPoint Document") else "ole")
