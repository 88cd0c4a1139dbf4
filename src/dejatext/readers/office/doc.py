"""Word 97-2003 documents, which office-oxide parses.

It neither reports hidden text nor drops all that is deleted, so both are blanked out beforehand.
"""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import office_oxide
import olefile

from dejatext.readers.builder import TextBuilder
from dejatext.readers.office.doc_marks import CharacterRun, blank_out, read_stretches, table_name
from dejatext.readers.office.flow import FlowParagraph, compose
from dejatext.readers.office.look import TWIP, UNKNOWN, UNSET, Look, rgb
from dejatext.readers.office.pictures import Pictures
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError, locked
from dejatext.readers.zips import DamageError
from dejatext.text.document import Document, Hidden, Role, Status

Node = dict[str, Any]


_FIELD_MARKS = re.compile("([\x13-\x15])")
_CONTROLS = re.compile("[\0-\x1f]")
_IMAGE = re.compile(rb"[\x1d\x1e]\xf0(....)(?:.{17}|.{33})(?=\x89PNG|\xff\xd8\xff)", re.DOTALL)
_LEAD, _REACH = 30, 100_000  # characters


def read_doc(data: bytes, options: ReadOptions) -> Document:
    pictures = Pictures(options)
    try:
        data, stretches = _without_unseen(data)
        images = list(_images(data))
    except (OSError, ValueError, IndexError, struct.error):
        problem = "may have hidden or deleted text that could not be told apart. Save it as DOCX."
        return replace(_parse(data, []), status=Status.PARTLY_READ, reason=problem)
    pictured = [paragraph for image in images for paragraph in pictures.read(image)]
    return pictures.with_status(_with_hidden(_parse(data, pictured), stretches))


def _images(data: bytes) -> Iterator[bytes]:
    """Each follows the header of its record, one or two digests, and a byte."""
    container = olefile.OleFileIO(io.BytesIO(data))
    for name in filter(container.exists, ("Data", "WordDocument")):
        stream, at = container.openstream(name).read(), 0
        while found := _IMAGE.search(stream, at):
            at = max(found.end(), found.end(1) + int.from_bytes(found[1], "little"))
            yield stream[found.end() : at]


def _without_unseen(data: bytes) -> tuple[bytes, list[CharacterRun]]:
    file = io.BytesIO(data)
    container = olefile.OleFileIO(file)
    main = container.openstream("WordDocument").read()
    stretches = list(read_stretches(main, container.openstream(table_name(main)).read()))
    if unseen := [each for each in stretches if each.deleted or each.hidden]:
        blanked = bytearray(main)
        for stretch in unseen:
            blank_out(blanked, stretch)
        container.write_stream("WordDocument", bytes(blanked))
    return file.getvalue(), [each for each in stretches if not each.deleted]


def _with_hidden(document: Document, stretches: list[CharacterRun]) -> Document:
    """Hidden text is placed after the words that lead up to it."""
    builder, hidden = TextBuilder(), list(document.hidden)
    lead, offset, last = "", 0, None
    for text, stretch in _outside_instructions(stretches):
        if not stretch.hidden:
            lead, last = (lead + text)[-_LEAD:], None
            continue
        text = _CONTROLS.sub(" ", text)
        builder.hide(text, "invisible", innocent=stretch.innocent)
        if last:
            hidden[-1] = last = replace(last, text=last.text + text)
        elif text.strip():
            offset = _end_of(_CONTROLS.split(lead.rstrip())[-1], document.text, offset)
            hidden.append(last := Hidden(offset, text, "invisible"))
    hidden.sort(key=lambda each: each.offset)
    return replace(document, hidden=tuple(hidden), flags=document.flags or builder.build().flags)


def _end_of(lead: str, text: str, start: int) -> int:
    """Where the lead next ends, or as much of its end as stands in the text."""
    for first in range(len(lead) - 1):
        ending = lead[first:]
        if (found := text.find(ending, max(0, start - len(ending)), start + _REACH)) >= 0:
            return found + len(ending)
    return start


def _outside_instructions(stretches: list[CharacterRun]) -> Iterator[tuple[str, CharacterRun]]:
    """A field's instruction, such as an index entry, runs from its first mark to its next."""
    instructing: list[bool] = []
    for stretch in stretches:
        for text in _FIELD_MARKS.split(stretch.text):
            if text == "\x13":
                instructing.append(True)
            elif text == "\x14":
                instructing[-1:] = [False]
            elif text == "\x15":
                del instructing[-1:]
            elif not any(instructing[-20:]):
                yield text, stretch


def _parse(data: bytes, pictured: list[FlowParagraph]) -> Document:
    try:
        parsed = office_oxide.Document.from_bytes(data, "doc").to_ir()
    except office_oxide.OfficeOxideError as error:
        if "encrypted" in str(error):
            raise locked() from error
        raise NotReadError(f"is damaged, or is not a Word document: {error}.") from error
    if parsed["metadata"].get("text_truncated"):
        raise DamageError
    body: list[FlowParagraph] = []
    notes: list[FlowParagraph] = []
    for section in parsed["sections"]:
        for node in section["elements"]:
            if node["type"] not in ("footnote", "endnote"):
                body += _paragraphs(node, in_body=True)
            elif node.get("marker") != "comment":
                notes += _paragraphs(node, in_body=False)
    # The library does not say where a note is referred to, nor what is shaded.
    for paragraph in notes:
        paragraph.role = Role.NOTE
    return compose(body + pictured + notes, backdrop=True)


def _paragraphs(node: Node, in_body: bool) -> Iterator[FlowParagraph]:
    if node.get("type") in ("paragraph", "heading"):
        paragraph = FlowParagraph(role=Role.HEADING if node["type"] == "heading" else None)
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
