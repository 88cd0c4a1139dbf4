"""What a page shows besides its text, and how the page looks."""

import ctypes
import math
from collections.abc import Iterable
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from dejatext.readers.pdf import engine
from dejatext.readers.pdf.model import Box, Run, enclose

if TYPE_CHECKING:
    from numpy.typing import NDArray

_THINNEST = 3  # A shape below this is a rule, which hides and carries nothing.
_MOST_BACKDROPS = 200
_MOST_PIXELS = 4e6


class Backdrop(NamedTuple):
    box: Box
    colour: tuple[int, ...] | None
    """None if it has many."""


class Artwork:
    def __init__(self, opened: engine.OpenPage, runs: list[Run]) -> None:
        self.opened = opened
        self.runs = runs
        self.images: list[Box] = []
        self.backdrops: list[Backdrop] = []
        self.shapes = 0
        self.spare_text: list[int] = []
        """Text objects that PDFium passed over: spaces, and second printings at one place."""
        self.veiled: set[int] = set()
        """The objects in a group that is all but transparent."""
        self._known = {each for run in runs for each in run.objects}
        self._numbers = (ctypes.c_float * 6)()
        self._integers = (ctypes.c_uint * 4)()
        self._number_slots = engine.slots(self._numbers)[:4]
        self._integer_slots = engine.slots(self._integers)
        count = raw.FPDFPage_CountObjects(opened.page)
        objects = map(engine.page_object, repeat(engine.address(opened.page)), range(count))
        self._walk(objects, pdfium.PdfMatrix())
        if len(self.backdrops) > _MOST_BACKDROPS:
            self.backdrops = [Backdrop(enclose([each.box for each in self.backdrops]), None)]

    @property
    def image_share(self) -> float:
        """About how much of the page its images cover."""
        page = self.opened.box
        return sum(box.within(page).area for box in self.images) / max(page.area, 1)

    def _walk(self, objects: Iterable[int], matrix: pdfium.PdfMatrix, opacity: float = 1) -> None:
        objects = set(objects)
        if opacity < 0.2:
            self.veiled |= objects
        for each in objects - self._known:
            kind = engine.object_type(each)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.spare_text.append(each)
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                engine.object_matrix(each, self._numbers)
                inner = pdfium.PdfMatrix(*self._numbers).multiply(matrix)
                alpha = self._integers[3] if engine.fill_colour(each, *self._integer_slots) else 255
                members = map(engine.form_object, repeat(each), range(engine.form_count(each)))
                self._walk(members, inner, opacity * alpha / 255)
            elif engine.object_bounds(each, *self._number_slots):
                self._add(each, kind, Box(*matrix.on_rect(*self._numbers[:4])))

    def _add(self, each: int, kind: int, box: Box) -> None:
        colour = None
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            self.images.append(box)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            engine.draw_mode(each, *self._integer_slots[:2])
            if self._integers[0] == raw.FPDF_FILLMODE_NONE:
                return
            self.shapes += 1
            if engine.fill_colour(each, *self._integer_slots):
                colour = tuple(self._integers[:3])
        if min(box.x1 - box.x0, box.y1 - box.y0) >= _THINNEST:
            self.backdrops.append(Backdrop(box, colour))

    def picture(self, without: Iterable[Run] = (), scale: float = 1.5) -> "Picture":
        """The page as it looks without these runs."""
        page, box = self.opened.page, self.opened.box
        scale = fit_scale(box, scale, _MOST_PIXELS)
        left_out = [each for run in without for each in run.objects]
        left_out += self.spare_text if left_out else []
        for each in left_out:
            engine.set_active(each, False)
        try:
            bitmap = page.render(scale, -page.get_rotation() % 360, draw_annots=False)
        finally:
            for each in left_out:
                engine.set_active(each, True)
        pixels = bitmap.to_numpy()[..., :3].astype("int16")
        bitmap.close()
        return Picture(pixels, box, scale)


def fit_scale(page: Box, scale: float, most_pixels: float) -> float:
    """Pixels a point: `scale`, or fewer on a large page."""
    return min(scale, math.sqrt(most_pixels / max(page.area, 1)))


class Picture(NamedTuple):
    pixels: "NDArray[Any]"
    page: Box
    scale: float

    def at(self, box: Box) -> "NDArray[Any]":
        x0, y0, x1, y1 = box.within(self.page)
        left, right = ((x - self.page.x0) * self.scale for x in (x0, x1))
        top, bottom = ((self.page.y1 - y) * self.scale for y in (y1, y0))
        return self.pixels[int(top) : math.ceil(bottom), int(left) : math.ceil(right)]
