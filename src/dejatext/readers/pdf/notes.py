"""Footnotes, and the raised marks that refer to notes."""

import re
import unicodedata
from itertools import groupby

from dejatext.readers.pdf.glyphs import BodyType, Run, Sheet, TextLine

_MARK = re.compile(r"\[?\d{1,3}(?: ?[,–-] ?\d{1,3})*[\])]?|[*∗†‡§¶]+|[ivx]{1,5}")
_LABEL = re.compile(r"\[?(\d{1,3})(?:[\]).]?\s+|(?=[A-Z]))|([*∗†‡§¶]+)\s*")
# A mark follows a word, a year or a stop; an exponent follows a number, a variable or a unit.
_BEFORE_MARK = re.compile(r"(?:[^\W\d]{2}|\b\d{4}|[\u3001-\u9fff]|[.,;:!?\"’”»])[)\]]?$")
_BEFORE_EXPONENT = re.compile(r"\b(?:[cdkmµ]m|ft|sin|cos|tan|log|ln)$")


def marks_in(lines: list[TextLine]) -> dict[str, float]:
    """The label of each raised run that may refer to a note, and the size of its line."""
    return {
        _plain(text): line.size
        for line in lines
        if len(line.runs) > 1
        for _, _, text in _raised(line)
    }


def settle_marks(lines: list[TextLine], labels: set[str]) -> None:
    """Tell the marks from exponents. `labels` are those of the page's footnotes."""
    for line in lines:
        if len(line.runs) > 1:
            for before, runs, text in _raised(line):
                end = before[-6:]
                is_formula = "=" in line.text or _BEFORE_EXPONENT.search(end) or text.isalpha()
                is_mark = bool(_BEFORE_MARK.search(end)) and not is_formula
                for run in runs:
                    run.is_mark = is_mark or _plain(text) in labels
            if line.runs[0].raised and not line.runs[1].raised:
                line.runs[1].spaced = True


def _raised(line: TextLine) -> list[tuple[str, list[Run], str]]:
    """Each stretch of raised runs that looks like a mark: the text before, its runs, its text."""
    found = []
    before = ""
    for raised, group in groupby(line.runs, lambda run: run.raised):
        runs = list(group)
        text = "".join(" " * run.spaced + run.text for run in runs).strip()
        if raised and before and _MARK.fullmatch(unicodedata.normalize("NFKC", text)):
            found.append((before, runs, text))
        before = text
    return found


def _plain(label: str) -> str:
    return unicodedata.normalize("NFKC", label).strip("[]). ").replace("∗", "*")


def label_of(line: TextLine) -> str:
    """The label that the line begins with, if it begins like a note."""
    first = line.runs[0]
    if first.raised:
        return _plain(first.text) if _MARK.fullmatch(_plain(first.text)) else ""
    found = _LABEL.match(line.text)
    return _plain(found[1] or found[2]) if found else ""


class Footnotes:
    """Collects the notes of a document, each as its lines. A note may run over several pages."""

    def __init__(self, body: BodyType) -> None:
        self.notes: list[list[TextLine]] = []
        self._body = body

    def take_from(self, sheet: Sheet, columns: list[list[TextLine]]) -> None:
        """Move the notes out of the foot of each column, and settle the page's marks."""
        marks = marks_in(sheet.lines)
        labels = set()
        for column in columns:
            start = self._start(column, sheet, marks)
            for at, line in enumerate(column[start:]):
                label = label_of(line)
                is_sure = line.runs[0].raised or label in marks or not at
                if label and label not in labels and is_sure:
                    labels.add(label)
                    self.notes.append([_without_label(line)])
                elif at or self._is_open(sheet):
                    self.notes[-1].append(line)
                else:
                    self.notes.append([line])
            settle_marks(column[start:], set())
            del column[start:]
        for column in columns:
            settle_marks(column, labels)

    def _is_open(self, sheet: Sheet) -> bool:
        """Whether the last note breaks off in the middle of a sentence."""
        last = self.notes[-1][-1] if self.notes else None
        return bool(last and last.sheet >= sheet.number - 1 and not last.ends_sentence)

    def _start(self, column: list[TextLine], sheet: Sheet, marks: dict[str, float]) -> int:
        _, top, _, bottom = sheet.frame
        low = top + 0.6 * (bottom - top)
        start = len(column)
        largest = 0.0
        for at in reversed(range(len(column))) if marks else ():
            line = column[at]
            if largest < 1.05 * line.size and (marked_size := marks.get(label_of(line))):
                # Where notes outweigh the text, theirs is the body's size.
                is_raised = line.runs[0].raised
                is_small = line.size < 0.95 * (marked_size if is_raised else self._body.size)
                if is_small or (is_raised and line.baseline > low):
                    start = at
            largest = max(largest, line.size)
        if start < len(column) and column[-1].baseline < low and self._has_more(sheet, column[-1]):
            return len(column)
        small = len(column)
        while small and column[small - 1].size < 0.95 * self._body.size:
            small -= 1
        if not 0 < small < start or column[-1].baseline < low:
            return start
        may_begin = column[small].baseline > low or self._is_open(sheet)
        return small if may_begin and self._is_note(column, small, sheet) else start

    def _has_more(self, sheet: Sheet, last: TextLine) -> bool:
        """Authors' addresses look like notes, but have text below them."""
        return any(line.baseline > last.baseline + last.size for line in sheet.lines)

    def _is_note(self, column: list[TextLine], at: int, sheet: Sheet) -> bool:
        """Small type at the foot that no mark refers to may be a quotation or a bibliography."""
        above, line = column[at - 1], column[at]
        if line.baseline - above.baseline < 1.15 * self._body.leading:
            return False
        if label_of(line) and line.runs[0].raised:
            return True
        is_prose = self._body.has_size(above) and not above.bold and above.width > 12 * above.size
        if label_of(line):
            return is_prose and not line.text.startswith("[")
        is_indented = line.left > min(each.left for each in column) + line.size
        return not is_indented and (self._is_open(sheet) or (is_prose and not above.ends_sentence))


def _without_label(line: TextLine) -> TextLine:
    first = line.runs[0]
    found = None if first.raised else _LABEL.match(first.text + " ")
    if first.raised or found:
        line.runs[0] = first.part(found.end() if found else len(first.text), len(first.text))
    return line
