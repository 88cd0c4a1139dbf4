"""Which text may be cut away by a clipping path, or by the box of a form."""

import ctypes
from itertools import pairwise

import pypdfium2 as pdfium

from dejatext.readers.pdf import engine
from dejatext.readers.pdf.artwork import Artwork, FormXObject
from dejatext.readers.pdf.glyphs import Rectangle, Run

_NOWHERE = Rectangle(0, 0, 0, 0)
_MOST_PATHS = _MOST_SEGMENTS = 50


def maybe_clipped(runs: list[Run], artwork: Artwork) -> list[Run]:
    """PDFium drops a rectangular clip from an object that lies inside it, so most have none."""
    of_text = {each for run in runs for each in run.objects}
    rooms: dict[int, Rectangle] = {}
    of_forms: dict[int | None, Rectangle | None] = {}
    for form in artwork.forms:
        outer = None
        if form.outer and form.address:
            outer = _room(form.address, form.outer, of_forms[form.outer.address])
        of_forms[form.address] = outer
        for each in of_text.intersection(form.members):
            if outer or engine.clip_paths(engine.clip_of(each)) >= 0:
                rooms[each] = _room(each, form, outer) or _NOWHERE
    if not rooms:
        return []
    return [
        run
        for run in runs
        if any(_sticks_out(run, room) for room in set(map(rooms.get, run.objects)) if room)
    ]


def _sticks_out(run: Run, room: Rectangle) -> bool:
    x0, y0, x1, y1 = room.turned(run.style.turn)
    slack = 0.2 * run.style.size
    is_level = y0 < run.baseline - slack and run.baseline - 2 * slack < y1
    return not (is_level and x0 - slack < run.left and run.right < x1 + slack)


def _room(drawn: int, form: FormXObject, room: Rectangle | None) -> Rectangle | None:
    """Where on the page a member of the form surely shows. None if that is everywhere."""
    clip = engine.clip_of(drawn)
    count = engine.clip_paths(clip)
    if count == 0 or count > _MOST_PATHS:  # With no paths, it is clipped by letters.
        return _NOWHERE
    for path in range(count):
        box = _inside(clip, path, form.matrix)
        room = box.within(room) if room else box
    return room


def _inside(clip: int, path: int, matrix: pdfium.PdfMatrix) -> Rectangle:
    """The box between the path's points, as in a rectangle with square or round corners."""
    count = engine.clip_segments(clip, path)
    if not 4 <= count <= _MOST_SEGMENTS:
        return _NOWHERE
    point = (ctypes.c_float * 2)()
    slots = engine.slots(point)
    corners = []
    for at in range(count):
        engine.segment_point(engine.clip_segment(clip, path, at), *slots)
        corners.append(matrix.on_point(*point))
    (x0, x1), (y0, y1) = (
        max(pairwise(sorted(axis)), key=lambda gap: gap[1] - gap[0])
        for axis in zip(*corners, strict=True)
    )
    room, crossings = Rectangle(x0, y0, x1, y1), 0
    for (a, b), (c, d) in pairwise([*corners, corners[0]]):
        if room.within(Rectangle(min(a, c), min(b, d), max(a, c), max(b, d))).area > 1:
            return _NOWHERE
        crossings += min(b, d) <= y0 and y1 <= max(b, d) and a + c < x0 + x1
    return room if crossings % 2 else _NOWHERE
