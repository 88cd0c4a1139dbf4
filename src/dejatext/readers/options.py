"""The choices that a user has in how files are read."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ReadOptions:
    encoding: str | None = None
    """Of plain text and tables, in place of a guess."""
    text_column: str | None = None
    id_column: str | None = None
    group_by: int | str | None = None
    """The folder level, from 1, or the column that says whose submission a document is."""
    ocr: bool = False
    """Read pages without a text layer with Tesseract."""
    ocr_language: str = "eng"
