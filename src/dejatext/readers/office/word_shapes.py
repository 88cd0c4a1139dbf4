"""The drawings in a Word file, in DrawingML or the older VML: where they are, and their fills."""

from collections.abc import Iterator

from dejatext.readers.office.drawing import EMU, Theme
from dejatext.readers.office.flow import LOGO_WIDTH
from dejatext.readers.office.look import (
    TWIP,
    UNKNOWN,
    UNSET,
    Colour,
    is_coloured,
    measure,
    off_page,
    parse_colour,
)
from dejatext.readers.office.tree import Element, attributes, child, descendant, local

_VML_SHAPES = ("shape", "rect", "roundrect", "oval", "polyline")


class Drawing:
    """A `drawing`, `pict` or `object` element."""

    def __init__(self, element: Element, theme: Theme) -> None:
        self._element = element
        self._theme = theme
        self._start = [0.0, 0.0]
        self._size = [0.0, 0.0]
        self._relative_to: list[str | None] = [None, None]
        self._under_text = self._switched_off = False
        if (anchor := child(element, "anchor")) is not None:
            self._place(anchor)
        elif styled := [each for each in element if "position:" in each.get("style", "")]:
            self._place_vml(styled[0])

    def concealed(self, section: Element | None) -> str:
        """Why the drawing cannot be seen on the pages of this section, or "" if it can."""
        if self._switched_off:
            return "invisible"
        page, margins = attributes(child(section, "pgSz")), attributes(child(section, "pgMar"))
        # A file that names no paper gets Letter or A4: allow for the larger of each side.
        for axis, (side, margin, usual) in enumerate((("w", "left", 612), ("h", "top", 842))):
            origins = {"page": 0.0, "margin": measure(margins.get(margin), TWIP, 72)}
            origin = origins.get(self._relative_to[axis] or "")
            extent = measure(page.get(side), TWIP, usual)
            if off_page(self._start[axis], self._size[axis], extent, origin):
                return "off-page"
        return ""

    def is_backdrop(self) -> bool:
        """Whether the text of the page may lie over a picture or a coloured shape in it."""
        if not self._under_text:
            return False
        shapes = self._element.iter(*("{*}" + name for name in ("wsp", "pic", *_VML_SHAPES)))
        return any(is_coloured(self._fill(shape)) for shape in shapes)

    def is_wide(self) -> bool:
        return not 0 < self._size[0] < LOGO_WIDTH

    def boxes(self) -> Iterator[tuple[Element, Colour]]:
        """The content of each text box, with its fill. Anything may show through an empty fill."""
        stack = [(self._element, UNSET)]
        while stack:
            element, fill = stack.pop()
            name = local(str(element.tag))
            if name == "txbxContent":
                yield element, fill or UNKNOWN
            else:
                fill = self._fill(element) if name in ("wsp", *_VML_SHAPES) else fill
                stack += [(each, fill) for each in reversed(element)]

    def _fill(self, shape: Element) -> Colour:
        name = local(str(shape.tag))
        if name == "wsp":
            return self._theme.shape_fill(shape) or UNSET
        if name == "pic" or child(shape, "imagedata") is not None:
            return UNKNOWN
        if shape.get("filled") in ("f", "false") or child(shape, "textpath") is not None:
            return UNSET
        if attributes(child(shape, "fill")).keys() & {"type", "opacity", "color", "on"}:
            return UNKNOWN
        return parse_colour(shape.get("fillcolor", "white"))

    def _place(self, anchor: Element) -> None:
        extent = attributes(child(anchor, "extent"))
        for axis, (name, side) in enumerate((("positionH", "cx"), ("positionV", "cy"))):
            position = child(anchor, name)
            offset = None if position is None else descendant(position, "posOffset")
            self._start[axis] = 0 if offset is None else measure(offset.text, EMU)
            self._size[axis] = measure(extent.get(side), EMU)
            self._relative_to[axis] = attributes(position).get("relativeFrom")
        behind = anchor.get("behindDoc") in ("1", "true")
        self._under_text = behind or child(anchor, "wrapNone") is not None
        self._switched_off = attributes(child(anchor, "docPr")).get("hidden") in ("1", "true")

    def _place_vml(self, shape: Element) -> None:
        rules = (rule.partition(":") for rule in shape.get("style", "").split(";"))
        style = {name.strip(): value.strip() for name, _, value in rules}
        axes = (("left", "width", "horizontal"), ("top", "height", "vertical"))
        for axis, (edge, side, direction) in enumerate(axes):
            # An alignment such as `center` overrides the offset.
            if style.get(f"mso-position-{direction}", "absolute") == "absolute":
                offsets = (style.get(edge), style.get("margin-" + edge))
                self._start[axis] = sum(measure(offset, 0.75) for offset in offsets)
            self._size[axis] = measure(style.get(side), 0.75)
            self._relative_to[axis] = style.get(f"mso-position-{direction}-relative")
        self._under_text = style.get("position") == "absolute"
        self._switched_off = style.get("visibility") == "hidden"
