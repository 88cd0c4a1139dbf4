"""A result as a table for a spreadsheet."""

from dejatext.detect.result import Result


def to_csv(result: Result, *, anonymise: bool = False) -> str:
    """One row for each document."""
    return "\ufeffdocument\r\n"
