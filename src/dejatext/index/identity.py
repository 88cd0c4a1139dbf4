"""Where a document came from, when it has changed, and what each is called."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from itertools import count

from dejatext.readers.names import escape_surrogates
from dejatext.text.document import Document

_ROW = re.compile(r"(.*)(:\d+)", re.DOTALL)


def digest(content: str) -> str:
    return hashlib.sha256(content.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def identify(document: Document) -> str:
    """A file is known by its real path, a row by its file and id, and a text by name and content.

    A row without an id has only its number. Documents may share an identity: rows with one id,
    or the files that have lain at one path over the years.
    """
    if not document.origin:
        return f"text\n{document.name}\n{digest(document.text)}"
    row = _ROW.fullmatch(document.origin)
    has_id = row and not document.name.endswith(row[2])
    return escape_surrogates(f"{row[1]}\n{document.name}" if row and has_id else document.origin)


def table_of(identity: str) -> str:
    """The table of a row that has only its number. Empty for any other document."""
    row = _ROW.fullmatch(identity)
    return row[1] if row and "\n" not in identity else ""


def distinct_names(documents: Sequence[Document], taken: set[str]) -> Iterator[str]:
    """Their names, with a number after each that is taken."""
    own = {document.name for document in documents}
    numbers: dict[str, Iterator[int]] = {}
    for document in documents:
        name = document.name
        while name in taken or (name != document.name and name in own):
            name = f"{document.name} ({next(numbers.setdefault(document.name, count(2)))})"
        taken.add(name)
        yield name
