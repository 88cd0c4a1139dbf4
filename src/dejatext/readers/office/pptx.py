"""PowerPoint presentations: each slide is a page, and the speaker's notes are its notes."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from dejatext.readers.builder import TextBuilder
from dejatext.readers.office.drawing import EMU, Theme, diagram_text
from dejatext.readers.office.flow import FlowParagraph, write
from dejatext.readers.office.look import (
    UNKNOWN,
    UNSET,
    WHITE,
    Colour,
    Look,
    alike,
    measure,
    off_page,
)
from dejatext.readers.office.ooxml import PackagePart, alternative, main_part
from dejatext.readers.office.pictures import Pictures
from dejatext.readers.office.tree import (
    Element,
    attribute,
    attributes,
    child,
    children,
    descendant,
    local,
)
from dejatext.readers.options import ReadOptions
from dejatext.text.document import Document, Page, Role

_SHAPES = ("sp", "pic", "grpSp", "graphicFrame")
_RUNNING = ("dt", "ftr", "hdr", "sldNum")
_MAX_SHAPES = 200
"""On a slide with more, what lies behind a text is not worked out."""


def read_pptx(data: bytes, options: ReadOptions) -> Document:
    main = main_part(data, "presentation", "a PowerPoint presentation")
    size = _pair(child(main.root, "sldSz"), "cx", "cy")
    first = int(measure(main.root.get("firstSlideNum"), default=1))
    parts = dict.fromkeys(main.by_id(entry) for entry in main.root.iterfind("{*}sldIdLst/{*}sldId"))
    builder, pictures = TextBuilder(), Pictures(options)
    for number, part in enumerate(parts):
        pictures.page = Page(number + 1, str(first + number))
        builder.page(pictures.page)
        write(builder, _Slide(part, size, pictures).paragraphs(), UNKNOWN)
        if notes := part.by_type("notesSlide"):
            write(builder.note(), _Slide(notes, (0, 0), pictures).paragraphs(), UNKNOWN)
    return pictures.with_status(builder.build())


class _Box(NamedTuple):
    start: tuple[float, float]
    size: tuple[float, float]

    def meets(self, other: "_Box") -> bool:
        sides = zip(self.start, self.size, other.start, other.size, strict=True)
        return all(a < b + b_size and b < a + a_size for a, a_size, b, b_size in sides)


class _Slide:
    def __init__(self, part: PackagePart, size: tuple[float, float], pictures: Pictures) -> None:
        self._pictures = pictures
        self._part = part
        self._size = size
        layout = part.by_type("slideLayout")
        master = layout.by_type("slideMaster") if layout else None
        self._layers = [layer for layer in (part, layout, master) if layer]
        self._theme = Theme(self._layers[-1].by_type("theme"), self._theme_slots)

    def paragraphs(self) -> list[FlowParagraph]:
        """The title first, and then the shapes from back to front."""
        found: list[FlowParagraph] = []
        shapes = _shapes(child(self._part.root, "cSld", "spTree"))
        for shape in sorted(shapes, key=lambda each: _placeholder(each).get("type") != "title"):
            box = _box(shape)
            outside = box and any(map(off_page, box.start, box.size, self._size, (0, 0)))
            found += self._shape(shape, "off-page" if outside else "", shape)
        return found

    def _shape(self, shape: Element, concealed: str, outermost: Element) -> Iterator[FlowParagraph]:
        kind = _placeholder(shape).get("type")
        if kind in _RUNNING:
            return
        if len(shape) and attribute(child(shape[0], "cNvPr"), "hidden") in ("1", "true"):
            concealed = concealed or "invisible"
        if not concealed and local(str(shape.tag)) != "grpSp":
            yield from self._pictures.read_drawn(shape, self._part)
        for member in _shapes(shape):
            yield from self._shape(member, concealed, outermost)
        if (body := child(shape, "txBody")) is not None:
            # Only colours that are set on the slide can hide text, and most text has none.
            ground = UNKNOWN
            if descendant(body, "solidFill") is not None:
                ground = self._ground(shape) if shape is outermost else self._fill(shape) or UNKNOWN
            role = Role.HEADING if kind == "title" else None
            yield from self._text(body, Look(ground=ground, concealed=concealed), role)
        elif (graphic := child(shape, "graphic")) is not None:
            yield from diagram_text(graphic, self._part, Look(concealed=concealed))
            for cell in graphic.iter("{*}tc"):
                ground = self._theme.fill(child(cell, "tcPr")) or UNKNOWN
                yield from self._text(cell, Look(ground=ground, concealed=concealed), None)

    def _text(self, body: Element, base: Look, role: Role | None) -> Iterator[FlowParagraph]:
        for element in body.iter("{*}p"):
            paragraph = FlowParagraph(role=role)
            for each in element.iter("{*}t", "{*}br"):
                if local(str(each.tag)) == "br":
                    paragraph.add("\n", base)
                else:
                    paragraph.add(each.text, self._look(child(each.getparent(), "rPr"), base))
            yield paragraph

    def _look(self, run: Element | None, base: Look) -> Look:
        properties = children(run)
        fill = self._theme.fill(run)
        # An outline, a shadow or a link's own colour makes letters show whatever their fill.
        outlined = "ln" in properties and child(properties["ln"], "noFill") is None
        if outlined or len(properties.get("effectLst", ())) or "hlinkClick" in properties:
            fill = UNKNOWN
        return Look(
            fill or UNSET,
            self._theme.colour(properties.get("highlight")) or base.ground,
            measure(attribute(run, "sz"), 0.01, base.size),
            base.concealed or ("invisible" if "noFill" in properties and not fill else ""),
        )

    def _ground(self, shape: Element) -> Colour:
        """The shape's fill, or else the slide's if no other painted shape comes into it."""
        if self._painted is None:
            return UNKNOWN
        if fill := self._fill(shape):
            return fill
        box = next(filter(None, map(_box, self._lineage(shape))), None)
        for other, place in self._painted:
            if other is not shape and (box is None or place is None or box.meets(place)):
                return UNKNOWN
        return self._background

    def _fill(self, shape: Element) -> Colour:
        if local(str(shape.tag)) != "sp":
            return UNKNOWN
        fills = map(self._theme.shape_fill, self._lineage(shape))
        return next((fill for fill in fills if fill is not None), UNSET)

    def _lineage(self, shape: Element) -> Iterator[Element]:
        """The shape, and the placeholders in the layout and the master that it inherits from."""
        yield shape
        if own := _placeholder(shape):
            for key, layer in zip(("idx", "type"), self._layer_shapes[1:], strict=False):
                yield from (each for each in layer if _placeholder(each).get(key) == own[key])

    @cached_property
    def _layer_shapes(self) -> list[list[Element]]:
        trees = (child(layer.root, "cSld", "spTree") for layer in self._layers)
        return [list(islice(_shapes(tree), _MAX_SHAPES + 1)) for tree in trees]

    @cached_property
    def _painted(self) -> list[tuple[Element, _Box | None]] | None:
        """The shapes that may differ from the background, with their places."""
        if sum(map(len, self._layer_shapes)) > _MAX_SHAPES:
            return None
        return [
            (shape, next(filter(None, map(_box, self._lineage(shape))), None))
            for layer in self._layer_shapes
            for shape in layer
            if (fill := self._fill(shape)) and not alike(fill, self._background)
        ]

    @cached_property
    def _background(self) -> Colour:
        for layer in self._layers:
            background = children(child(layer.root, "cSld", "bg"))
            if "bgPr" in background:
                return self._theme.fill(background["bgPr"]) or UNKNOWN
            if "bgRef" in background:
                plain = background["bgRef"].get("idx") == "1001"
                return self._theme.colour(background["bgRef"]) if plain else UNKNOWN
        return WHITE

    def _theme_slots(self) -> dict[str, str]:
        for layer in self._layers:
            override = child(layer.root, "clrMapOvr", "overrideClrMapping")
            if slots := attributes(override) or attributes(child(layer.root, "clrMap")):
                return slots
        return {}


def _shapes(tree: Element | None) -> Iterator[Element]:
    for element in () if tree is None else tree:
        name = local(str(element.tag))
        if name == "AlternateContent":
            yield from _shapes(alternative(element))
        elif name in _SHAPES:
            yield element


def _placeholder(shape: Element) -> dict[str, str]:
    """The type and index of the layout's slot that the shape fills, or nothing."""
    slot = child(shape[0], "nvPr", "ph") if len(shape) else None
    if slot is None:
        return {}
    kind = slot.get("type", "body")
    kind = {"ctrTitle": "title", "subTitle": "body", "obj": "body"}.get(kind, kind)
    return {"type": kind, "idx": slot.get("idx", "0")}


def _box(shape: Element) -> _Box | None:
    for path in (("spPr", "xfrm"), ("grpSpPr", "xfrm"), ("xfrm",)):
        if (frame := child(shape, *path)) is not None:
            start, size = (
                _pair(child(frame, "off"), "x", "y"),
                _pair(child(frame, "ext"), "cx", "cy"),
            )
            # A turned shape may reach anywhere.
            return None if measure(frame.get("rot")) else _Box(start, size)
    return None


def _pair(element: Element | None, first: str, second: str) -> tuple[float, float]:
    return measure(attribute(element, first), EMU), measure(attribute(element, second), EMU)
