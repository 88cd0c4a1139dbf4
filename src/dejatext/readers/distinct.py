"""Each document once, and under a name of its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from dejatext.tasks.progress import Progress
from dejatext.text.document import Document


def each_once(
    documents: Iterable[Document], seen: set[str], progress: Progress
) -> Iterator[Document]:
    """Pass over a file or row that was reached before, by whatever path."""
    for document in documents:
        progress.advance()
        if not document.origin or document.origin not in seen:
            seen.add(document.origin)
            yield document


def named_apart(documents: Iterable[Document], taken: set[str]) -> list[Document]:
    ordered = sorted(documents, key=lambda document: (document.name, document.origin))
    names = distinct_names(ordered, taken)
    return [replace(document, name=name) for document, name in zip(ordered, names, strict=True)]


def distinct_names(
    documents: Sequence[Document],
    taken: set[str],
    is_stored: Callable[[str], object] = lambda _: False,
) -> Iterator[str]:
    """Their names, with a number after each that is taken."""
    own = {document.name for document in documents}
    numbers: dict[str, Iterator[int]] = {}
    for document in documents:
        name = document.name
        while name in taken or (name != document.name and name in own) or is_stored(name):
            name = f"{document.name} ({next(numbers.setdefault(document.name, count(2)))})"
        taken.add(name)
        yield name
