"""`dejatext text`: the text that offsets refer to."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from dejatext.cli.console import tell, write_stdout
from dejatext.cli.options import Encoding, IdColumn, Ocr, OcrLanguage, TextColumns
from dejatext.errors import InputError
from dejatext.readers import ReadOptions, read
from dejatext.readers.names import name_path
from dejatext.text.document import Document, Status

# What `check` adds to a file's name: a row's number, perhaps after a sheet, or a namesake's.
_ADDITION = re.compile(r"(:[^:/]+)?:\d+$| \(\d+\)$")


def text(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A file, or a document's name as check gives it."),
    ],
    name: Annotated[
        str | None,
        typer.Option(
            "--id", "--name", metavar="NAME", help="Print only the row or member of this name."
        ),
    ] = None,
    encoding: Encoding = None,
    text_column: TextColumns = None,
    id_column: IdColumn = None,
    ocr: Ocr = False,
    ocr_language: OcrLanguage = "eng",
) -> None:
    """Print the text that would be compared.

    It comes in UTF-8, with nothing added: the spans of a check count its code points.

    \b
    Examples:
      dejatext text essay.pdf
      dejatext text export.zip/doe_12_34_essay.docx
      dejatext text answers.csv --id 17
    """
    if os.path.isdir(file):  # noqa: PTH112 (Path.is_dir raises on a name that is too long.)
        raise InputError(f"{file} is a folder. Name one file in it.")
    if name is None and not os.path.lexists(file) and _ADDITION.search(str(file)):
        file, name = Path(_ADDITION.sub("", str(file))), name_path(file)
    options = ReadOptions(encoding, None, id_column, ocr=ocr, ocr_language=ocr_language)
    documents = read(file, options.with_quizzes(text_column))
    printed = unread = 0
    for document in documents if name is None else _named(documents, name, file):
        if document.reason:
            tell(f"dejatext: {document.reason}")
        if document.status.has_text:
            write_stdout((b"\n\n" if printed else b"") + document.text.encode())
            printed += 1
        elif document.status is not Status.EMPTY:
            unread += 1
    if printed > 1:
        tell(f"These are {printed:,} texts. Offsets count from the start of each; --id prints one.")
    if unread or not printed:
        raise typer.Exit(2)


def _named(documents: Iterable[Document], name: str, file: Path) -> Iterator[Document]:
    """The document of this name. The second of one name is `name (2)`, as in a check."""
    wanted = name, f"{name_path(file)}/{name}"
    seen: Counter[str] = Counter()
    failure = ""
    for document in documents:
        if any(each.startswith(document.name) for each in wanted):
            seen[document.name] += 1
            if document.name in wanted or f"{document.name} ({seen[document.name]})" in wanted:
                yield document
                return
        if document.name == name_path(file):
            failure = document.reason
    raise InputError(failure or f'{file} has no row or member named "{name}".')
