"""Which sources are on a book's topic."""

from collections.abc import Sequence

import numpy as np

from dejatext.evaluate.generator.books import Book, BookExcerpt
from dejatext.similarity.tfidf import Counts, TfIdf

_MOST_NEIGHBOURS = 20


class Topics:
    """A book's topic is that of the nearest fifth of the source books, by their commonest words."""

    def __init__(self, sources: Sequence[BookExcerpt]) -> None:
        books = {source.book.digest: source.book for source in sources}
        rows = {digest: row for row, digest in enumerate(books)}
        self._rows = np.array([rows[source.book.digest] for source in sources])
        counts = Counts.of(book.terms for book in books.values())
        self._model = TfIdf.fit(counts)
        self._vectors = self._model.vectors(counts)
        self.books = len(books)

    def split(self, book: Book) -> dict[str, list[int]]:
        """The numbers of the sources on the same topic, and of those on a different one."""
        own = self._model.vectors(Counts.of([book.terms])).toarray()[0]
        nearest = np.argsort(-np.round(self._vectors @ own, 5), kind="stable")
        same = np.isin(self._rows, nearest[: np.clip(self.books // 5, 1, _MOST_NEIGHBOURS)])
        return {"same": np.flatnonzero(same).tolist(), "different": np.flatnonzero(~same).tolist()}
