"""From columns of lines to paragraphs, headings and block quotes."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from dejatext.readers.pdf.glyphs import BodyType, Sheet, TextLine
from dejatext.text.document import Role

_LIST_ITEM = re.compile(r"[•◦▪■●○‣·*\uf000-\uf0ff]|([–-]|\(?(\d{1,3}|[a-z]|[ivx]+)[.)]|\[\w+\])\s")
_CITATION_AT_END = re.compile(r"[(\[][^()\[\]]*\d[^()\[\]]*[)\]]\.?$")
_LONGEST_HEADING = 160  # characters


def find_body(sheets: list[Sheet]) -> BodyType:
    sizes: Counter[float] = Counter()
    bold = 0
    for sheet in sheets:
        for line in sheet.lines:
            sizes[line.size] += len(line.text)
            bold += line.bold and len(line.text)
    size = sizes.most_common(1)[0][0] if sizes else 10.0
    steps: Counter[float] = Counter()
    for sheet in sheets:
        lines = [line for line in sheet.lines if 0.95 < line.size / size < 1.05]
        for at, line in enumerate(lines, start=1):
            for below in lines[at : at + 3]:  # Other columns may be drawn in between.
                if below.overlaps(line):
                    if 0.9 * size < (step := below.baseline - line.baseline) < 3 * size:
                        steps[round(2 * step) / 2] += len(line.text)
                    break
    leading = steps.most_common(1)[0][0] if steps else 0
    return BodyType(size, leading or 1.2 * size, 2 * bold > sizes.total())


class _Set(NamedTuple):
    """A line and its place in its column."""

    line: TextLine
    indent: float
    slack: float
    """The room after it."""
    measure: float
    opens_column: bool


@dataclass(slots=True)
class Paragraph:
    lines: list[TextLine]
    role: Role | None = None


def in_paragraphs(columns: Iterable[list[TextLine]], body: BodyType) -> list[Paragraph]:
    groups: list[list[_Set]] = []
    for column in filter(None, columns):
        for each in _set(column):
            if groups and not _breaks(groups[-1], each, body):
                groups[-1].append(each)
            else:
                groups.append([each])
    paragraphs: list[Paragraph] = []
    for at, group in enumerate(groups):
        role = None
        if _is_heading(group, body):
            role = Role.HEADING
        elif at and _is_block_quote(group, groups[at - 1], paragraphs[-1].role, body):
            role = Role.BLOCK_QUOTE
        paragraphs.append(Paragraph([each.line for each in group], role))
    return paragraphs


def _set(column: list[TextLine]) -> list[_Set]:
    least = 0.4 * max([line.right - line.left for line in column])
    wide = [line for line in column if line.right - line.left >= least] or column
    left = min([line.left for line in wide])
    right = sorted([line.right for line in wide])[-1 - len(wide) // 10]  # A few may stick out.
    return [
        _Set(line, line.left - left, right - line.right, right - left, line is column[0])
        for line in column
    ]


def _breaks(paragraph: list[_Set], this: _Set, body: BodyType) -> bool:
    last = paragraph[-1]
    above, line = last.line, this.line
    em = line.size
    step = (line.baseline - above.baseline) / (body.leading * max(1, em / body.size))
    shift = this.indent - last.indent
    is_plain = step < 1.2 and not this.opens_column and above.bold == line.bold
    if is_plain and above.size == em and abs(shift) < 0.7 * em and last.slack < 0.12 * last.measure:
        return False

    if above.text[-1:] in "-‐" and above.text[-2:-1].isalpha() and line.text[:1].islower():
        return False
    finished = above.ends_sentence
    runs_on = not finished and line.text[:1].islower()
    if not 0.92 < above.size / em < 1.08:
        # Pasted text and OCR change the size in the middle of a sentence.
        return not (runs_on and last.slack < 0.2 * last.measure and 0.6 < above.size / em < 1.6)
    if runs_on:
        return False
    first_word = line.width * len(line.text.partition(" ")[0][:15]) / max(1, len(line.text))
    is_short = last.slack > first_word + 0.12 * last.measure
    if above.bold != line.bold and (finished or is_short or len(paragraph) == 1):
        return True
    if not this.opens_column and (step < -0.5 or step > (1.2 if finished or is_short else 1.4)):
        return (
            finished or is_short or step > 2.5 or len(paragraph) == 1 or above.text[-1:].isdigit()
        )
    if finished:
        # The second line of a paragraph differs from the first by an indent, either way.
        is_second = len(paragraph) == 1 and not above.text.endswith(":")
        return is_short or (abs(shift) > 0.7 * em and not is_second)
    if this.opens_column:
        return False
    is_title = above.width < last.measure / 2 and (
        len(paragraph) == 1 or paragraph[-2].line.ends_sentence
    )
    is_outdented = shift < -0.7 * em and len(paragraph) > 1
    return is_title or (is_short and (is_outdented or bool(_LIST_ITEM.match(line.text))))


def _is_heading(paragraph: list[_Set], body: BodyType) -> bool:
    if len(paragraph) > 3:
        return False
    text = " ".join(each.line.text for each in paragraph)
    first = paragraph[0].line
    if len(text) > _LONGEST_HEADING or text.endswith((".", ",")) or not any(map(str.isalpha, text)):
        return False
    is_bold = not body.bold and all(each.line.bold for each in paragraph)
    return first.size > 1.12 * body.size or (is_bold and first.size > 0.95 * body.size)


def _is_block_quote(
    paragraph: list[_Set], before: list[_Set], role_before: Role | None, body: BodyType
) -> bool:
    """An indent alone is not enough: lists, abstracts and pasted text are indented too."""
    indent = paragraph[-1].indent
    if len(paragraph) < 2 or not 1.4 * body.size < indent < 0.3 * paragraph[-1].measure:
        return False
    first, last = paragraph[0].line, paragraph[-1].line
    is_flush = all(abs(each.indent - indent) < 0.3 * body.size for each in paragraph[1:])
    if not is_flush or paragraph[0].indent < indent - 0.5 * body.size:
        return False
    if _LIST_ITEM.match(first.text) or first.size > 1.05 * body.size:
        return False
    text = "".join(each.line.text for each in paragraph)
    if sum(map(str.isalpha, text)) < 0.65 * len(text):  # a formula, a table or code
        return False
    ending = f"{paragraph[-2].line.text} {last.text}"
    is_cited = last.runs[-1].is_mark or bool(_CITATION_AT_END.search(ending))
    is_inset = len(paragraph) > 2 and min(each.slack for each in paragraph) > 0.7 * indent
    is_set_off = is_inset or first.size < 0.95 * body.size
    if role_before is Role.BLOCK_QUOTE:
        return abs(before[-1].indent - indent) < 0.3 * body.size and (is_set_off or is_cited)
    lead = before[-1]
    is_led_in = lead.line.text.endswith((":", "："))
    at_margin = lead.indent < 0.3 * body.size or (len(before) == 1 and is_led_in)
    if role_before or not at_margin or not body.has_size(lead.line):
        return False
    return is_led_in or is_cited or (len(before) > 1 and is_set_off)
