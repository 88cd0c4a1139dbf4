"""What a page shows besides its text, and how the page looks."""

import ctypes
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from dejatext.readers.pdf import engine
from dejatext.readers.pdf.glyphs import Rectangle, Run, enclose

if TYPE_CHECKING:
    from numpy.typing import NDArray

_THINNEST = 3  # A shape below this is a rule, which hides and carries nothing.
_THICK_STROKE = 4
_MOST_BACKDROPS = 200
_MOST_PIXELS = 4e6


class Backdrop(NamedTuple):
    box: Rectangle
    colour: tuple[int, ...] | None
    """None if it has many."""


class FormXObject(NamedTuple):
    """Objects that are drawn as one. The page itself is the first form, and has no address."""

    address: int | None
    members: list[int]
    matrix: pdfium.PdfMatrix
    """From its members' space to the page's."""
    outer: "FormXObject | None"


class Artwork:
    def __init__(self, opened: engine.OpenPage, runs: list[Run]) -> None:
        self.opened = opened
        self.runs = runs
        self.images: list[Rectangle] = []
        self.backdrops: list[Backdrop] = []
        self.shapes = 0
        self.spare_text: list[int] = []
        """Text objects that PDFium passed over: spaces, and second printings at one place."""
        self.veiled: set[int] = set()
        """The objects in a group that is all but transparent."""
        self.forms: list[FormXObject] = []
        self.drawn: list[int] = []
        """Every object, from back to front."""
        self.covers: dict[int, Rectangle] = {}
        """The objects that may blot out what was drawn before them."""
        self._known = {each for run in runs for each in run.objects}
        self._numbers = (ctypes.c_float * 6)()
        self._integers = (ctypes.c_uint * 4)()
        self._number_slots = engine.slots(self._numbers)[:4]
        self._integer_slots = engine.slots(self._integers)
        count = raw.FPDFPage_CountObjects(opened.page)
        objects = map(engine.page_object, repeat(engine.address(opened.page)), range(count))
        self._walk(FormXObject(None, list(objects), pdfium.PdfMatrix(), None))
        if len(self.backdrops) > _MOST_BACKDROPS:
            self.backdrops = [Backdrop(enclose([each.box for each in self.backdrops]), None)]

    @property
    def image_share(self) -> float:
        """About how much of the page its images cover."""
        page = self.opened.box
        return sum(box.within(page).area for box in self.images) / max(page.area, 1)

    def _walk(self, form: FormXObject, opacity: float = 1) -> None:
        self.forms.append(form)
        matrix = form.matrix
        if opacity < 0.2:
            self.veiled.update(form.members)
        for each in form.members:
            self.drawn.append(each)
            if each in self._known:
                continue
            kind = engine.object_type(each)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.spare_text.append(each)
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                engine.object_matrix(each, self._numbers)
                inner = pdfium.PdfMatrix(*self._numbers).multiply(matrix)
                alpha = self._integers[3] if engine.fill_colour(each, *self._integer_slots) else 255
                members = map(engine.form_object, repeat(each), range(engine.form_count(each)))
                self._walk(FormXObject(each, list(members), inner, form), opacity * alpha / 255)
            elif engine.object_bounds(each, *self._number_slots):
                bounds = self._numbers[:4]
                box = Rectangle(*(matrix.on_rect(*bounds) if form.outer else bounds))
                self._add(each, kind, box, matrix)

    def _add(self, each: int, kind: int, box: Rectangle, matrix: pdfium.PdfMatrix) -> None:
        colour = None
        breadth = min(box.x1 - box.x0, box.y1 - box.y0)
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            self.images.append(box)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            engine.draw_mode(each, *self._integer_slots[:2])
            if self._integers[0] == raw.FPDF_FILLMODE_NONE:
                if breadth > 2 * _THICK_STROKE and self._stroke(each, matrix) >= _THICK_STROKE:
                    self.covers[each] = box
                return
            self.shapes += 1
            if engine.fill_colour(each, *self._integer_slots):
                colour = tuple(self._integers[:3])
        if colour is None or self._integers[3] > 200:
            self.covers[each] = box
        if breadth >= _THINNEST:
            self.backdrops.append(Backdrop(box, colour))

    def _stroke(self, path: int, matrix: pdfium.PdfMatrix) -> float:
        """How wide its line is on the page."""
        engine.object_matrix(path, self._numbers)
        a, b, c, d = self._numbers[:4]
        engine.stroke_width(path, self._numbers)
        growth = (a * d - b * c) * (matrix.a * matrix.d - matrix.b * matrix.c)
        return float(self._numbers[0]) * math.sqrt(abs(growth))

    def bounds(self, drawn: int) -> Rectangle:
        """Where an object is on the page."""
        engine.object_bounds(drawn, *self._number_slots)
        return Rectangle(*self._matrices[drawn].on_rect(*self._numbers[:4]))

    @cached_property
    def _matrices(self) -> dict[int, pdfium.PdfMatrix]:
        return {each: form.matrix for form in self.forms for each in form.members}

    @contextmanager
    def without(self, runs: Iterable[Run]) -> Iterator[None]:
        """Meanwhile these runs are not drawn."""
        left_out = [each for run in runs for each in run.objects]
        left_out += self.spare_text if left_out else []
        for each in left_out:
            engine.set_active(each, False)
        try:
            yield
        finally:
            for each in left_out:
                engine.set_active(each, True)

    def picture(
        self, without: Iterable[Run] = (), scale: float = 1.5, part: Rectangle | None = None
    ) -> "Picture":
        """The page, or a part of it, as it looks without these runs."""
        page, box = self.opened.page, self.opened.box
        part = part.within(box) if part and part.within(box).area else box
        scale = fit_scale(box, scale, _MOST_PIXELS)
        margins = part.x0 - box.x0, part.y0 - box.y0, box.x1 - part.x1, box.y1 - part.y1
        crop = [max(0, int(each * scale) - 2) / scale for each in margins]
        with self.without(without):
            bitmap = page.render(scale, -page.get_rotation() % 360, crop, draw_annots=False)
        pixels = bitmap.to_numpy()[..., :3].copy()
        bitmap.close()
        shown = Rectangle(box.x0 + crop[0], box.y0 + crop[1], box.x1 - crop[2], box.y1 - crop[3])
        return Picture(pixels, shown, scale)


def fit_scale(page: Rectangle, scale: float, most_pixels: float) -> float:
    """Pixels a point: `scale`, or fewer on a large page."""
    return min(scale, math.sqrt(most_pixels / max(page.area, 1)))


class Picture(NamedTuple):
    pixels: "NDArray[Any]"
    page: Rectangle
    scale: float

    @property
    def grey(self) -> "Picture":
        """By its green, which is most of what the eye takes for brightness."""
        return self._replace(pixels=self.pixels[..., 1].copy())

    def at(self, box: Rectangle) -> "NDArray[Any]":
        if not box.meets(self.page):
            return self.pixels[:0, :0]
        x0, y0, x1, y1 = box.within(self.page)
        left, right = ((x - self.page.x0) * self.scale for x in (x0, x1))
        top, bottom = ((self.page.y1 - y) * self.scale for y in (y1, y0))
        return self.pixels[int(top) : math.ceil(bottom), int(left) : math.ceil(right)]
