"""From runs to lines. A line ends at a wide gap, so that it never spans two columns."""

import re
from collections import Counter, defaultdict

from dejatext.readers.pdf import bidi
from dejatext.readers.pdf.glyphs import Rectangle, Run, Sheet, TextLine
from dejatext.readers.pdf.runs import WIDE_GAP

_SPACE = 0.14  # ems
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹]+")
_AROUND_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹]+|[^⁰¹²³⁴-⁹]+")


def fill_sheet(sheet: Sheet, runs: list[Run], page: Rectangle) -> None:
    """Text that runs another way than most of the page, as a stamp does, is set aside."""
    by_direction: dict[tuple[int, bool], list[Run]] = defaultdict(list)
    lengths: Counter[tuple[int, bool]] = Counter()
    last = None
    for run in runs:
        run.objects = ()
        if not run.hidden:
            direction = run.style.turn, run.style.slanted
            by_direction[direction].append(run)
            lengths[direction] += len(run.text)
            last = run
        elif last is None:
            sheet.hidden.append(run)
        else:
            last.then = last.then or []
            last.then.append(run)
    for rank, (direction, _) in enumerate(lengths.most_common()):
        visible = by_direction[direction]
        text = "".join([run.text for run in visible])
        has_backward = not text.isascii() and bool(bidi.RIGHT_TO_LEFT.search(text))
        mirrored = has_backward and bidi.is_right_to_left(text)
        lines = [_line(group, sheet.number) for group in _group(visible)]
        for line in lines if has_backward else ():
            _put_in_logical_order(line, mirrored)
        if rank:
            sheet.asides.append(lines)
        else:
            x0, y0, x1, y1 = page.turned(direction[0])
            sheet.lines = lines
            sheet.frame = Rectangle(-x1, y0, -x0, y1) if mirrored else Rectangle(x0, y0, x1, y1)


def _group(runs: list[Run]) -> list[list[Run]]:
    groups = [runs[:1]]
    last = anchor = runs[0]
    left, right = last.left, last.right
    for run in runs[1:]:
        size = run.style.size
        if _is_drop_cap(last, run):
            last.style, last.baseline = run.style, run.baseline
        small, em = sorted((anchor.style.size, size))
        gap = run.left - right
        if not run.glyphs and run.right <= left:  # OCR gives backward words in reading order.
            gap = left - run.right
        level = abs(run.baseline - anchor.baseline) < 0.6 * em
        if (level and -1.5 * small < gap < WIDE_GAP * em) or (run.style.slanted and level):
            # Beside hidden glyphs only the room that they take up tells where a word ends.
            run.spaced = gap > _SPACE * em or (run.spaced and not last.then)
            groups[-1].append(run)
            anchor = run if size >= 0.9 * em else anchor
            left, right = min(left, run.left), max(right, run.right)
        else:
            groups.append([run])
            anchor, left, right = run, run.left, run.right
        last = run
    return groups


def _is_drop_cap(cap: Run, run: Run) -> bool:
    size = run.style.size
    return (
        len(cap.text) == 1
        and cap.style.size > 2 * size
        and cap.text.isupper()
        and abs(run.left - cap.right) < size
        and 0 <= cap.baseline - run.baseline < cap.style.size
    )


def _line(runs: list[Run], sheet: int) -> TextLine:
    main = first = runs[0]
    text, left, right, bold = first.text, first.left, first.right, first.style.bold
    if len(runs) > 1:
        main = max(runs, key=lambda run: run.style.size**4 * len(run.text))
        left, right = min([run.left for run in runs]), max([run.right for run in runs])
        size = main.style.size
        for run in runs:
            run.raised = run.style.size < 0.9 * size and main.baseline - run.baseline > 0.15 * size
        text = _text(runs)
        bold = all(run.style.bold for run in runs if not run.raised)
    if not text.isascii() and _SUPERSCRIPT.search(text):
        runs = [part for run in runs for part in _cut_at_superscripts(run)]
        text = _text(runs)
    if runs[-1].text.endswith("\xad"):
        runs[-1].text, text = runs[-1].text[:-1] + "-", text[:-1] + "-"
    return TextLine(runs, text, left, right, main.baseline, main.style.size, bold, sheet)


def _text(runs: list[Run]) -> str:
    return "".join([" " * run.spaced + run.text for run in runs if not run.raised]).lstrip()


def _cut_at_superscripts(run: Run) -> list[Run]:
    parts = [run.part(*found.span()) for found in _AROUND_SUPERSCRIPTS.finditer(run.text)]
    for part in parts:
        part.raised |= bool(_SUPERSCRIPT.match(part.text))
    return [part for part in parts if part.text]


def _put_in_logical_order(line: TextLine, mirrored: bool) -> None:
    if line.runs[0].glyphs and bidi.RIGHT_TO_LEFT.search(line.text):
        line.runs = bidi.in_logical_order(line.runs, mirrored)
        line.text = _text(line.runs)
    if mirrored:
        line.left, line.right = -line.right, -line.left


def join(lines: list[TextLine]) -> TextLine:
    """One line from several that are level."""
    if len(lines) == 1:
        return lines[0]
    lines = sorted(lines, key=lambda line: line.left)
    for line in lines[1:]:
        line.runs[0].spaced = True
    main = max(lines, key=lambda line: len(line.text))
    return TextLine(
        [run for line in lines for run in line.runs],
        " ".join(line.text for line in lines),
        lines[0].left,
        max(line.right for line in lines),
        main.baseline,
        main.size,
        all(line.bold for line in lines),
        main.sheet,
    )


def in_rows(lines: list[TextLine]) -> list[list[TextLine]]:
    """The lines that are level with one another, from the top down."""
    rows: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and line.is_level_with(rows[-1][0]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows
