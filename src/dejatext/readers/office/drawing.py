"""DrawingML, which Word and PowerPoint share: theme colours, fills and SmartArt."""

import colorsys
from collections.abc import Callable, Iterator
from functools import cached_property

from dejatext.readers.office.flow import FlowParagraph
from dejatext.readers.office.look import UNKNOWN, UNSET, Colour, Look, measure, parse_colour, rgb
from dejatext.readers.office.ooxml import PackagePart
from dejatext.readers.office.tree import Element, attribute, child, children, descendant, local

EMU = 1 / 12700
"""The points in DrawingML's unit of length."""

_USUAL_SLOTS = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}


class Theme:
    """Colours by name. `slots` says which of the theme's colours a name such as `bg1` means."""

    def __init__(self, part: PackagePart | None, slots: Callable[[], dict[str, str]]) -> None:
        self._part = part
        self._slots = slots

    @cached_property
    def _colours(self) -> dict[str, Colour]:
        colours = {"lt1": "FFFFFF", "dk1": "000000"}
        scheme = child(self._part.root, "themeElements", "clrScheme") if self._part else None
        for name, slot in children(scheme).items():
            for each in slot:
                colours[name] = parse_colour(each.get("lastClr") or each.get("val"))
        slots = _USUAL_SLOTS | self._slots()
        return colours | {name: colours.get(slot, UNKNOWN) for name, slot in slots.items()}

    def named(self, name: str) -> Colour:
        return self._colours.get(name, UNKNOWN)

    def colour(self, holder: Element | None) -> Colour:
        """The colour in an element such as `solidFill`."""
        if holder is None or not len(holder):
            return UNSET
        value = attribute(holder[0], "lastClr") or attribute(holder[0]) or UNKNOWN
        by_name = local(str(holder[0].tag)) == "schemeClr"
        colour = self.named(value) if by_name else parse_colour(value)
        changes = {name: _share(attribute(each)) for name, each in children(holder[0]).items()}
        if changes.pop("alpha", 1) < 1 or changes.keys() - {"lumMod", "lumOff"}:
            return UNKNOWN
        return relight(colour, changes.get("lumMod", 1), changes.get("lumOff", 0))

    def fill(self, properties: Element | None) -> Colour | None:
        """The fill among an element's children, or None if it leaves that to be inherited."""
        for name, each in children(properties).items():
            if name == "solidFill":
                return self.colour(each)
            if name.endswith("Fill"):
                return UNSET if name == "noFill" else UNKNOWN
        return None

    def shape_fill(self, shape: Element) -> Colour | None:
        fill = self.fill(child(shape, "spPr"))
        by_style = attribute(child(shape, "style", "fillRef"), "idx") not in (None, "0")
        return UNKNOWN if fill is None and by_style else fill


def relight(colour: Colour, factor: float, offset: float) -> Colour:
    """A lighter or darker variant, as the palette offers for each theme colour."""
    if len(colour) != 6 or (factor, offset) == (1, 0):
        return colour
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(colour)))
    parts = colorsys.hls_to_rgb(hue, min(1, light * factor + offset), saturation)
    return rgb(*(255 * part for part in parts))


def _share(value: str | None) -> float:
    return measure(value, 0.01 if value and value.endswith("%") else 0.00001)


def diagram_text(graphic: Element, part: PackagePart, look: Look) -> Iterator[FlowParagraph]:
    """The text of a SmartArt diagram, which is kept in a part of its own."""
    if (reference := descendant(graphic, "relIds")) is not None:
        for each in part.by_id(reference, "dm").root.iter("{*}p"):
            texts = (
                "\n" if local(str(t.tag)) == "br" else t.text for t in each.iter("{*}t", "{*}br")
            )
            yield FlowParagraph([(text, look) for text in texts if text])
