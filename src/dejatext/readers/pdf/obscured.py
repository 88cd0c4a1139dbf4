"""Text that would show, but is covered, clipped away, or on a layer that is switched off.

Geometry only raises a suspicion. The page is then drawn with and without the text, and a word
that changes nothing is hidden: so holes, highlights and translucent shapes need no rules.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count, repeat

from dejatext.readers.pdf import engine
from dejatext.readers.pdf.artwork import Artwork, Picture
from dejatext.readers.pdf.clips import maybe_clipped
from dejatext.readers.pdf.glyphs import Rectangle, Run, enclose
from dejatext.readers.pdf.runs import in_words
from dejatext.readers.visibility import ALIKE

_MOST_DRAWINGS = 4
_MOST_PAIRS = 1 << 18  # of a run and a cover, at a time
_FEWEST_STRIPS = 20
_FEWEST_IN_FIGURE = 10  # shapes
# In letters: a line of prose, and what a page may lose of prose and in all without a flag.
_PROSE, _MOST_PROSE, _MOST_LABELS = 30, 200, 1000


def mark_obscured(runs: list[Run], artwork: Artwork, layered: bool) -> list[Run]:
    """The runs, with a reason on those that do not show. Some may have been cut into words."""
    visible = [run for run in runs if not run.hidden and run.style.painted and run.style.opacity]
    on_layers = _maybe_on_layer(visible, artwork) if layered else ()
    reasons = {id(run): "switched-off" for run in on_layers}
    reasons |= {id(run): "clipped" for run in maybe_clipped(visible, artwork)}
    reasons |= {id(run): "covered" for run in _maybe_covered(visible, artwork)}
    if not reasons:
        return runs
    suspects = [run for run in visible if id(run) in reasons]
    part = enclose([run.box for run in suspects])
    whole = artwork.picture(part=part)
    parts: dict[int, list[Run]] = {}
    for group in _apart(suspects):
        without = artwork.picture(group, part=part)
        for run in group:
            words = in_words(run, artwork.opened)
            for word in words:
                if _is_unchanged(word.box, whole, without):
                    word.hidden, parts[id(run)] = reasons[id(run)], words
    for run in _ocr_layer([run for run in suspects if id(run) in parts], artwork):
        del parts[id(run)]
    _excuse_leftovers(list(parts.values()), artwork)
    return [word for run in runs for word in parts.get(id(run), [run])]


def _maybe_on_layer(runs: list[Run], artwork: Artwork) -> Iterator[Run]:
    """Content is put on a layer by a mark, or as a whole form."""
    in_forms = {each for form in artwork.forms[1:] for each in form.members}
    for run in runs:
        if any(each in in_forms or engine.has_layer_mark(each) for each in run.objects):
            yield run


def _maybe_covered(runs: list[Run], artwork: Artwork) -> Iterator[Run]:
    """Those where something later is as large as a letter, or many things as large as the run."""
    covers = artwork.covers
    if not runs or (len(covers) < _FEWEST_STRIPS and all(map(_is_rule, covers.values()))):
        return
    import numpy as np

    order = dict(zip(artwork.drawn, count()))
    addresses = list(covers)
    cover_order = np.array([order[each] for each in addresses])
    boxes = np.fromiter(chain.from_iterable(covers.values()), float).reshape(-1, 4)
    step = 1 + _MOST_PAIRS // len(covers)
    for start in range(0, len(runs), step):
        some = runs[start : start + step]
        first = np.array([min(map(order.get, run.objects, repeat(0))) for run in some])
        own = np.fromiter(chain.from_iterable([run.box for run in some]), float).reshape(-1, 4)
        is_level = (own[:, 1:2] < boxes[:, 3]) & (boxes[:, 1] < own[:, 3:])
        under, over = np.nonzero(is_level & (first[:, None] < cover_order))
        low, high = np.maximum(own[under], boxes[over]), np.minimum(own[under], boxes[over])
        sides = (high[:, 2:] - low[:, :2]).clip(0)
        size = np.array([run.style.size for run in some])[under]
        is_large = (sides.min(axis=1) > size / 4) & (sides.max(axis=1) > size / 2)
        areas = sides.prod(axis=1)
        shares = np.bincount(under, areas, len(some)) / (own[:, 2:] - own[:, :2] + 0.01).prod(1)
        is_met = is_large | ((shares[under] > 0.6) & (areas > 0))
        found = set()
        for at, cover in zip(under[is_met].tolist(), over[is_met].tolist(), strict=True):
            if at not in found and _lies_over(addresses[cover], some[at], order, artwork):
                found.add(at)
                yield some[at]


def _lies_over(cover: int, run: Run, order: dict[int, int], artwork: Artwork) -> bool:
    """A highlight is drawn in mid-line, after the words before it but under its own."""
    earlier = [each for each in run.objects if order.get(each, len(order)) < order[cover]]
    if len(earlier) == len(run.objects):
        return True
    box = enclose([artwork.bounds(each) for each in earlier] or [run.box])
    return box.within(artwork.covers[cover]).area > 0.1 * run.style.size**2


def _is_rule(box: Rectangle) -> bool:
    return min(box.x1 - box.x0, box.y1 - box.y0) < 1.5


def _apart(runs: list[Run]) -> list[list[Run]]:
    """Groups to leave out together. Runs that lie on one another would answer for each other."""
    groups: list[list[Run]] = [[] for _ in range(_MOST_DRAWINGS)]
    taken: dict[tuple[int, int], list[tuple[float, float, int]]] = defaultdict(list)
    for run in runs:
        size, turn = run.style[:2]
        steps = range(int((run.baseline - 0.6 * size) / 2), int(run.baseline / 2) + 1)[:50]
        rows = [taken[turn, step] for step in steps]
        left, right = run.left + size / 4, run.right - size / 4
        used = {group for row in rows for x0, x1, group in row[-50:] if x0 < right and left < x1}
        group = min(set(range(_MOST_DRAWINGS)) - used, default=0)
        groups[group].append(run)
        for row in rows:
            row.append((left, right, group))
    return [group for group in groups if group]


def _is_unchanged(box: Rectangle, whole: Picture, without: Picture) -> bool:
    change = without.at(box).astype("int16") - whole.at(box)
    return bool(change.size and abs(change).max() <= ALIKE)


def _ocr_layer(runs: list[Run], artwork: Artwork) -> list[Run]:
    """The runs that lie under images, if most of them lie under writing."""
    under = [run for run in runs if any(map(run.box.meets, artwork.images))]
    if not under:
        return []
    from dejatext.readers.pictures import is_inked_paper

    bare = artwork.picture(artwork.runs, 2, enclose([run.box for run in under])).grey
    inked = [run for run in under if is_inked_paper(bare.at(run.box), len(run.text))]
    return under if 2 * _letters(inked) > _letters(under) else []


def _excuse_leftovers(lines: list[list[Run]], artwork: Artwork) -> None:
    """The labels that a figure lost when it was cropped or retouched, and ends of long lines."""
    lost = [_letters([word for word in line if word.hidden]) for line in lines]
    if sum(lost) > _MOST_LABELS or sum(each for each in lost if each >= _PROSE) > _MOST_PROSE:
        return
    has_figure = artwork.images or artwork.forms[1:] or artwork.shapes >= _FEWEST_IN_FIGURE
    for line, letters in zip(lines, lost, strict=True):
        is_overlong = not line[0].hidden and line[-1].hidden == "clipped"
        if is_overlong or (has_figure and letters < 2 * _PROSE):
            for word in line:
                word.innocent = True


def _letters(runs: list[Run]) -> int:
    return sum(character.isalpha() for run in runs for character in run.text)
