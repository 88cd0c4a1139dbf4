"""Whole files that a DOCX takes in as part of its text (`altChunk`), as report generators do."""

from dejatext.readers.encoding import detect_encoding
from dejatext.readers.markup.html import read_html
from dejatext.readers.markup.mhtml import read_mhtml
from dejatext.readers.office.pictures import Pictures
from dejatext.readers.office.rtf import rtf_text
from dejatext.readers.options import ReadOptions
from dejatext.text.document import Document


def read_chunk(name: str, data: bytes, pictures: Pictures) -> Document:
    """Read RTF, plain text, a web archive or HTML."""
    if not data.strip():
        return Document("")
    if data.lstrip().startswith(b"{\\rtf"):
        return rtf_text(data, pictures)
    if name.lower().endswith(".txt"):
        return Document(data.decode(detect_encoding(data), "replace").strip("\ufeff\r\n"))
    if name.lower().endswith((".mht", ".mhtml")) or data[:13].lower() == b"mime-version:":
        return read_mhtml(data, ReadOptions())
    return read_html(data, ReadOptions())
