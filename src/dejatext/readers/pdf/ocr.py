"""Reading a page, or the pictures on it, by OCR."""

from collections.abc import Iterable, Iterator, Sequence

from dejatext.readers import tesseract
from dejatext.readers.pdf.artwork import fit_scale
from dejatext.readers.pdf.engine import OpenPage
from dejatext.readers.pdf.glyphs import Rectangle, Run, Style

_SCALE = 300 / 72


def recognise(opened: OpenPage, language: str, only: Sequence[Rectangle] = ()) -> list[Run]:
    """A run for each word, on the whole page or `only` in some places."""
    scale = fit_scale(opened.box, _SCALE, tesseract.MOST_PIXELS)
    bitmap = opened.page.render(scale, grayscale=True, draw_annots=False)
    grey = bitmap.to_numpy().copy()
    bitmap.close()
    if only:
        page = grey.copy()
        grey[:] = 255
        shown = opened.page.get_rotation() // 90
        left, top, _, _ = opened.box.turned(shown)
        for x0, y0, x1, y1 in (box.within(opened.box).turned(shown) for box in only):
            rows = slice(int((y0 - top) * scale), int((y1 - top) * scale))
            columns = slice(int((x0 - left) * scale), int((x1 - left) * scale))
            grey[rows, columns] = page[rows, columns]
    paragraphs = tesseract.recognise(grey, language, 72 * scale)
    return list(_words((line for each in paragraphs for line in each), opened, scale))


def _words(lines: Iterable[tesseract.ReadLine], opened: OpenPage, scale: float) -> Iterator[Run]:
    shown = opened.page.get_rotation() // 90
    corner = opened.box.turned(shown)

    def upright(pixels: list[float], turn: int) -> Rectangle:
        x0, y0, x1, y1 = (each / scale for each in pixels)
        box = Rectangle(corner.x0 + x0, corner.y0 + y0, corner.x0 + x1, corner.y0 + y1)
        return box.turned(shown).turned(turn)

    for facts, words in lines:
        turn = (shown + round(facts.get("textangle", [0])[0] / 90)) % 4
        box = upright(facts["bbox"], turn)
        style = Style(max(1, facts.get("x_size", [0])[0] / scale), turn)
        slope, rise = facts.get("baseline", [0, 0])
        baseline = box.y1 + rise / scale + slope * (box.x1 - box.x0) / 2
        for text, of_word in words:
            left, _, right, _ = upright(of_word["bbox"], turn)
            yield Run(text, (), left, right, baseline, style, True)
