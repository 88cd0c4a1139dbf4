"""What stands beside or across the text of one page: line numbers, side notes and watermarks."""

from dejatext.readers.pdf.glyphs import BodyType, Sheet, TextLine

_MARGIN = 0.12  # of the page's width
_FEWEST_LINE_NUMBERS = 3


def clear_sides(sheet: Sheet, body: BodyType) -> None:
    """Drop the line numbers, and set the rest aside."""
    lines = sheet.lines
    for mark in [line for line in lines if line.size > 2.2 * body.size][:5]:
        if any(_lies_under(line, mark) for line in lines):
            sheet.asides.append([mark])
            lines.remove(mark)
    x0, _, x1, _ = sheet.frame
    prose = [line for line in lines if line.right - line.left > 0.22 * (x1 - x0)]
    if len(prose) < 2:
        return
    left, right = min([line.left for line in prose]), max([line.right for line in prose])
    outside = [line for line in lines if line.right < left or line.left > right]
    if not outside:
        return
    margin = _MARGIN * (x1 - x0)
    outermost = {line for line in outside if line.right < x0 + margin or line.left > x1 - margin}
    small = {line for line in outside if line.size < 0.9 * body.size}
    aside = [line for line in outside if line in outermost or line in small]
    numbers = [line for line in aside if line.text.isdecimal() and len(line.text) < 6]
    values = [int(line.text) for line in numbers]
    if len(numbers) < _FEWEST_LINE_NUMBERS or values != sorted(set(values)):
        numbers = []
    # Bullets and the labels of a list hang in the margin too, but have no words.
    notes = [line for line in aside if sum(map(str.isalpha, line.text)) > 3]
    if 3 * sum(len(line.text) for line in notes) > sum(len(line.text) for line in prose):
        notes = []
    if notes:
        sheet.asides.append(notes)
    sheet.drop(numbers)
    gone = set(notes)
    sheet.lines = [line for line in sheet.lines if line not in gone]


def _lies_under(line: TextLine, mark: TextLine) -> bool:
    return (
        line.size < mark.size / 2
        and 0 < mark.baseline - line.baseline < 0.6 * mark.size
        and min(line.right, mark.right) - max(line.left, mark.left) > 2 * mark.size
    )
