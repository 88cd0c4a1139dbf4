"""Formats without a reader. Many would decode as text, and their markup would pass for prose."""

import re
from pathlib import Path

from dejatext.readers.outcome import NotReadError

_SUFFIXES = {
    "a PDF": ".pdf",
    "a Word file": ".doc .docx",
    "an OpenDocument file": ".odt .fodt .ods .odp",
    "an RTF file": ".rtf",
    "a presentation": ".ppt .pptx",
    "an e-book": ".epub",
    "a web page": ".htm .html .xhtml .mht .mhtml",
    "an XML file": ".xml .tei .svg",
    "a JSON file": ".json .ipynb",
    "a table": ".csv .tsv .xls .xlsx .parquet",
    "an archive": ".zip .tar .gz .tgz .bz2 .xz .zst .7z .rar",
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BY_OPENING = {
    "a PDF": re.compile(r"\s*%PDF-\d"),
    "a PostScript file": re.compile(r"%!PS"),
    "an RTF file": re.compile(r"\s*\{\\rtf"),
    "a web page": re.compile(r"\s*<(!doctype html|html[\s>])", re.IGNORECASE),
    "an XML file": re.compile(r"\s*<\?xml\s"),
    "a JSON file": re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'),
}
_REMEDIES = {
    "an archive": "Unpack it first.",
    "a table": "Save its rows as JSON Lines (.jsonl).",
    "a JSON file": "If it holds one document a line, name it .jsonl.",
}


def refuse_by_suffix(path: Path) -> None:
    if kind := _BY_SUFFIX.get(path.suffix.lower()):
        raise _refusal(kind)


def refuse_by_opening(text: str) -> None:
    """Catch a file whose name hides its format."""
    for kind, opening in _BY_OPENING.items():
        if opening.match(text, 0, 1000):
            raise _refusal(kind)


def _refusal(kind: str) -> NotReadError:
    remedy = _REMEDIES.get(kind, "Save it as plain text.")
    return NotReadError(f"is {kind}, which dejatext cannot read yet. {remedy}")
