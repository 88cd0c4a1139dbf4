"""Word 97-2003 documents, which office-oxide parses. It accepts tracked changes by itself."""

from collections.abc import Iterator
from typing import Any

import office_oxide

from dejatext.readers.office.flow import Paragraph, compose
from dejatext.readers.office.look import TWIP, UNKNOWN, UNSET, Look, rgb
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError, locked
from dejatext.readers.zips import DamageError
from dejatext.text.document import Document, Role

Node = dict[str, Any]


def read_doc(data: bytes, options: ReadOptions) -> Document:
    try:
        parsed = office_oxide.Document.from_bytes(data, "doc").to_ir()
    except office_oxide.OfficeOxideError as error:
        if "encrypted" in str(error):
            raise locked() from error
        raise NotReadError(f"is damaged, or is not a Word document: {error}.") from error
    if parsed["metadata"].get("text_truncated"):
        raise DamageError
    body: list[Paragraph] = []
    notes: list[Paragraph] = []
    for section in parsed["sections"]:
        for node in section["elements"]:
            if node["type"] not in ("footnote", "endnote"):
                body += _paragraphs(node, in_body=True)
            elif node.get("marker") != "comment":
                notes += _paragraphs(node, in_body=False)
    # The library does not say where a note is referred to, nor what is shaded.
    for paragraph in notes:
        paragraph.role = Role.NOTE
    return compose(body + notes, backdrop=True)


def _paragraphs(node: Node, in_body: bool) -> Iterator[Paragraph]:
    if node.get("type") in ("paragraph", "heading"):
        paragraph = Paragraph(role=Role.HEADING if node["type"] == "heading" else None)
        hanging = (node.get("first_line_indent_twips") or 0) < 0
        if in_body and not hanging and node.get("alignment") != "center":
            paragraph.indent = (node.get("indent_left_twips") or 0) * TWIP
        for run in node["content"]:
            text = "\n" if run["type"] == "line_break" else run.get("text", "")
            paragraph.add(text.replace("\u2011", "-"), _look(run))
        yield paragraph
        return
    for key in ("content", "rows", "cells", "items"):
        for inner in node.get(key) or ():
            yield from _paragraphs(inner, in_body=False)
    if node.get("nested"):
        yield from _paragraphs(node["nested"], in_body=False)


def _look(run: Node) -> Look:
    return Look(
        rgb(*run["color"]) if run.get("color") else UNSET,
        UNKNOWN if run.get("highlight") else UNSET,
        (run.get("font_size_half_pt") or 24) / 2,
    )
