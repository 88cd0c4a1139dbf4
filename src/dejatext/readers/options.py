"""The choices that a user has in how files are read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from dejatext.errors import InputError


@dataclass(frozen=True, slots=True)
class ReadOptions:
    encoding: str | None = None
    """Of plain text and tables, in place of a guess."""
    text_column: str | None = None
    id_column: str | None = None
    group_by: int | str | None = None
    """The folder level, from 1, or the column that says whose submission a document is.

    It replaces the recognition of course platforms' exports, which 0 just turns off.
    """
    ocr: bool = False
    """Read pages without a text layer with Tesseract."""
    ocr_language: str = "eng"
    comments: bool = False
    """Only tables and sites' exports are read, and a row's `submission` is the item that it is on.

    `comments.reading` sets this.
    """
    revisions: bool = False
    """A wiki's dump gives every revision of an article, not only the latest."""
    quizzes: bool = False
    """The export of a quiz or form gives a document for each answer, not for each row."""
    questions: tuple[str, ...] = ()
    """The columns of answers, in place of those that would be found. `text_column` is the first."""

    def with_quizzes(self, columns: str | Iterable[str] | None) -> "ReadOptions":
        """For a command that can take several texts a row. `columns` are those that were named."""
        given = [columns] if isinstance(columns, str) else columns or ()
        named = tuple(dict.fromkeys(filter(None, given)))
        return replace(self, quizzes=True, questions=named, text_column=next(iter(named), None))

    def validate(self) -> None:
        """Raise `InputError` for a choice that could not be followed."""
        if self.encoding is not None:
            try:
                b"text".decode(self.encoding, "replace")
            except (LookupError, ValueError) as error:
                raise InputError(
                    f'There is no encoding "{self.encoding}". '
                    "Name one such as utf-8, utf-16, cp1252, cp1251 or gb18030."
                ) from error
        if self.group_by == "" or (isinstance(self.group_by, int) and self.group_by < 0):
            raise InputError("--group-by takes a folder level, from 1, or the name of a column.")
        if self.ocr:
            from dejatext.readers.tesseract import require_tesseract

            require_tesseract(self.ocr_language)
