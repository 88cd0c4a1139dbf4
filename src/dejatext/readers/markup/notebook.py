"""Jupyter notebooks, nbformat 4 and 3: the Markdown cells, without code or outputs."""

import json
from dataclasses import replace
from typing import Any

from dejatext.readers.builder import TextBuilder
from dejatext.readers.markup.markdown import read_source
from dejatext.readers.markup.walking import decode
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.plain import SURROGATE
from dejatext.text.document import Document, Status

_REMEDY = "Open it in Jupyter and save it again, or get a new copy."
_RAW_WORDS = 20
"""A raw cell this long may be an answer, and not just a setting."""


def read_notebook(data: bytes, options: ReadOptions) -> Document:
    source, encoding = decode(data, options)
    builder, raw = TextBuilder(), []
    for number, cell in enumerate(_cells(source) if source.strip() else (), start=1):
        match cell.get("cell_type"):
            case "markdown" | "html":
                builder.insert(read_source(_text(cell)))
            case "heading":  # Only nbformat 3 has these.
                builder.insert(read_source("# " + " ".join(_text(cell).split())))
            case "raw" if len(_text(cell).split()) >= _RAW_WORDS:
                raw.append(number)
        builder.paragraph()
    document = replace(builder.build(), encoding=encoding)
    if not any(map(str.isalnum, document.text)):
        reason = (
            "is a notebook with no prose in Markdown cells. "
            "Code, its comments, outputs and raw cells are not compared."
        )
        return replace(document, status=Status.EMPTY, reason=reason)
    if raw:
        more = f" and {len(raw) - 1} more" * (len(raw) > 1)
        reason = (
            f"has raw text in cell {raw[0]}{more}, which was not compared. "
            "If it is prose, change the cell's type to Markdown."
        )
        return replace(document, status=Status.PARTLY_READ, reason=reason)
    return document


def _cells(source: str) -> list[dict[str, Any]]:
    try:
        notebook = json.loads(source, strict=False)
    except json.JSONDecodeError as error:
        raise NotReadError(
            f"is a notebook that is cut short or damaged in line {error.lineno}. {_REMEDY}"
        ) from error
    except (ValueError, RecursionError) as error:
        raise _damaged() from error
    try:
        sheets = [notebook] if "cells" in notebook else notebook["worksheets"]
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
    except (KeyError, TypeError) as error:
        raise _damaged() from error
    if not all(isinstance(cell, dict) for cell in cells):
        raise _damaged()
    return cells


def _text(cell: dict[str, Any]) -> str:
    """It is stored whole, or as a list of lines with their ends."""
    try:
        text = "".join(cell.get("source") or "")
    except TypeError as error:
        raise _damaged() from error
    return SURROGATE.sub("\ufffd", text).replace("\r\n", "\n").replace("\r", "\n")


def _damaged() -> NotReadError:
    return NotReadError(f"does not have the cells of a Jupyter notebook. {_REMEDY}")
