"""`dejatext text`: the text that offsets refer to."""

from pathlib import Path
from typing import Annotated

import typer

from dejatext.cli.console import tell, write_stdout
from dejatext.errors import InputError
from dejatext.readers import read


def text(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A text or JSON Lines file.")],
    row_id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="Print only the row with this id.")
    ] = None,
) -> None:
    """Print the text that would be compared.

    It comes in UTF-8, with nothing added: the spans of a check count its code points.

    \b
    Examples:
      dejatext text essay.txt
      dejatext text answers.jsonl --id 17
    """
    documents = read(file)
    if file.is_dir():
        raise InputError(f"{file} is a folder. Name one file in it.")
    printed = unread = 0
    for document in documents:
        if row_id not in (None, document.name):
            continue
        if document.status.has_text:
            write_stdout((b"\n\n" if printed else b"") + document.text.encode())
            printed += 1
        else:
            tell(f"dejatext: {document.reason}")
            unread += 1
    if not printed and not unread:
        raise InputError(f'{file} has no row with the id "{row_id}".')
    if printed > 1:
        tell(f"These are {printed:,} rows. Offsets count from the start of each; --id prints one.")
    if unread:
        raise typer.Exit(2)
