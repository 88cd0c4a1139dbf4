"""Which runs a reader cannot see.

Colours only raise a suspicion. The page is then drawn with and without the run, and a run that
changes nothing is hidden: so banners, images, patterns and blending need no rules of their own.
"""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from dejatext.readers.pdf.artwork import Artwork, Backdrop, Picture
from dejatext.readers.pdf.glyphs import Rectangle, Run, Style
from dejatext.readers.pdf.runs import in_words
from dejatext.readers.visibility import ALIKE, PAPER, TINY, colour_reason, contrast

_FAINT = 40  # Of 255. A run with less contrast is looked at.
_INK = 80
_MOST_DRAWINGS = 6
_LONGEST_LEFTOVER = 200  # characters a page


def is_ocr_layer(runs: list[Run], artwork: Artwork) -> bool:
    """Whether the page is a scan with the words that OCR found laid over it."""
    if artwork.image_share < 0.5:
        return False
    unpainted = sum(len(run.text) for run in runs if not _is_painted(run.style))
    return 2 * unpainted > sum(len(run.text) for run in runs)


def even_out_sizes(runs: list[Run]) -> None:
    """OCR guesses a size for each line, and its errors must not pass for headings or notes."""
    usual = median(run.style.size for run in runs) if runs else 0
    for run in runs:
        if 0.8 < run.style.size / usual < 1.25:
            run.style = run.style._replace(size=usual)


def mark_hidden(runs: list[Run], artwork: Artwork) -> list[Run]:
    """The runs, with a reason on those that are hidden. Some may have been cut into words."""
    page = artwork.opened.box
    tiny = (
        0.99 * TINY * min(1, max(page.x1 - page.x0, page.y1 - page.y0) / 300)
    )  # sizes are inexact
    frames = [page.turned(turn) for turn in range(4)]
    rivals: dict[Style, list[Backdrop] | None] = {}
    suspects: dict[object, list[Run]] = defaultdict(list)
    marked = []
    for run in _cut_at_edges(runs, frames, artwork):
        parts = [run]
        style = run.style
        if style not in rivals:
            rivals[style] = _rivals(style, artwork)
        backdrops = rivals[style]
        x0, y0, x1, y1 = frames[style.turn]
        inside = run.right > x0 and run.left < x1 and y0 < run.baseline < y1 + style.size
        if not (inside or (style.slanted and run.box.meets(page))):
            run.hidden = "off-page"
        elif style.size < tiny or style.squeezed:
            run.hidden = "tiny"
        elif artwork.veiled and not artwork.veiled.isdisjoint(run.objects):
            run.style = style._replace(opacity=0.1)
            suspects["veiled"].append(run)
        elif backdrops is None:
            suspects[style.painted, style.colour, style.opacity].append(run)
        elif backdrops and (met := [each for each in backdrops if each.box.meets(run.box)]):
            if any(each.colour for each in met):  # A patch of colour may blot out a few words.
                parts = in_words(run, artwork.opened)
            suspects[style.painted, style.colour, style.opacity] += parts
        marked += parts
    if suspects:
        groups = list(suspects.values())
        groups[_MOST_DRAWINGS:] = [[run for group in groups[_MOST_DRAWINGS:] for run in group]]
        whole = artwork.picture()
        for group in filter(None, groups):
            _look_at(group, whole, artwork)
        marked = _without_shadows(marked)
    if any(run.hidden for run in marked):
        _excuse_leftovers(marked, artwork)
    return marked


def _cut_at_edges(runs: list[Run], frames: list[Rectangle], artwork: Artwork) -> Iterator[Run]:
    """A line that leaves the page comes word by word."""
    for run in runs:
        edge = frames[run.style.turn].x1
        if run.left < edge < run.right - 5 * run.style.size:
            yield from in_words(run, artwork.opened)
        else:
            yield run


def _is_painted(style: Style) -> bool:
    return style.painted and style.opacity > 0


def _contrast(style: Style, colour: tuple[int, ...]) -> float:
    return contrast(style.colour, colour, style.opacity)


def _is_faint(style: Style) -> bool:
    """Whether it would not show on white paper."""
    return not style.painted or _contrast(style, PAPER) < _FAINT


def _rivals(style: Style, artwork: Artwork) -> list[Backdrop] | None:
    """The places where text of this style may not show. None if that is anywhere."""
    if _is_faint(style):
        return None
    return [
        each
        for each in artwork.backdrops
        if each.colour is None or _contrast(style, each.colour) < _FAINT
    ]


def _look_at(runs: list[Run], whole: Picture, artwork: Artwork) -> None:
    without = artwork.picture(runs)
    bare = None
    for run in runs:
        box = run.box
        change = without.at(box).astype("int16") - whole.at(box)
        on_artwork = any(box.meets(each.box) for each in artwork.backdrops)
        # On bare paper only darkening shows; white merely nicks the letters next to it.
        if not change.size or (abs(change) if on_artwork else change).max() > ALIKE:
            continue
        if on_artwork and (artwork.images or not _is_painted(run.style)):
            # Over a picture of words, such as a scan or outlined type, it stands for those words.
            bare = bare or artwork.picture(artwork.runs)
            brightness = bare.at(box).sum(axis=2) / 3
            if (brightness.max(axis=1) - brightness.min(axis=1)).max() > _INK:
                continue
        # Dark text that does not show is covered or clipped, which `obscured` looks into.
        background = without.at(box).mean(axis=(0, 1))
        if _is_faint(run.style) or _contrast(run.style, tuple(background)) < _INK:
            run.hidden = _reason(run.style)


def _without_shadows(runs: list[Run]) -> list[Run]:
    """Browsers draw a shadow as a picture, with a transparent copy of the text beside the real."""
    if all(run.style.opacity for run in runs):
        return runs
    solid = defaultdict(list)
    for run in runs:
        if run.style.opacity and not run.hidden:
            solid[round(run.baseline / 4)].append(run)

    def is_shadow(run: Run) -> bool:
        near = (each for step in (-1, 0, 1) for each in solid[round(run.baseline / 4) + step])
        middle = (run.left + run.right) / 2
        return any(each.left < middle < each.right and run.text in each.text for each in near)

    return [run for run in runs if run.style.opacity or not is_shadow(run)]


def _reason(style: Style) -> str:
    if not style.painted:
        return "invisible"
    if style.opacity < 0.2:
        return "transparent"
    return colour_reason(style.colour)


def _excuse_leftovers(runs: list[Run], artwork: Artwork) -> None:
    """A printer's slug that was cropped away, the end of an overlong line, and the source that
    LaTeXiT keeps in a formula."""
    paper = Rectangle(*artwork.opened.page.get_mediabox())
    cut_off = []
    end = None  # of the line so far, if it began on the page
    for run in runs:
        goes_on = end is not None and 0 <= run.left - end + 1 < 2 * run.style.size
        if run.hidden == "off-page" and (goes_on or run.box.meets(paper)):
            cut_off.append(run)
        end = run.right if goes_on or not run.hidden else None
    if sum(len(run.text) for run in cut_off) < _LONGEST_LEFTOVER:
        for run in cut_off:
            run.innocent = True
    for run in runs:
        run.innocent |= run.text.startswith("<latexit ") and run.text.count(" ") == 1
