"""OpenDocument's formatting: the properties that matter here, and their inheritance."""

from collections.abc import Iterable

from dejatext.readers.office.flow import style_role
from dejatext.readers.office.look import UNKNOWN, WHITE, Colour, Look, measure, parse_colour
from dejatext.readers.office.tree import Element, attribute, attributes, child, local
from dejatext.text.document import Role

_MAX_ANCESTORS = 32


class OdtStyle:
    """A style, with everything that it inherits."""

    def __init__(self, lineage: Iterable[Element]) -> None:
        self.role: Role | None = None
        self.text: dict[str, str] = {}
        self.layout: dict[str, str] = {}
        """The properties of the paragraph, cell, frame or page."""
        self._size: float | None = None
        self._scale = 1.0
        for style in lineage:
            name = attribute(style, "display-name") or attribute(style, "name") or ""
            self.role = style_role(name.replace("_20_", " ")) or self.role
            for group in style:
                properties = attributes(group)
                if local(str(group.tag)) == "text-properties":
                    self._add_text(properties)
                elif local(str(group.tag)).endswith("-properties"):
                    if attribute(child(group, "background-image"), "href"):
                        properties["fill"] = "bitmap"
                    self.layout |= properties
        self.fill = self._fill()

    def apply(self, look: Look) -> Look:
        """The look of text in this style, inside text that looks like `look`."""
        get = self.text.get
        colour = parse_colour(get("color")) if "color" in self.text else look.colour
        edged = get("text-outline") == "true" or get("text-shadow", "none") != "none"
        if edged or get("use-window-font-color") == "true":
            colour = UNKNOWN
        size = (self._size or look.size) * self._scale
        invisible = get("display") == "none" or (get("opacity") == "0%" and colour != UNKNOWN)
        return Look(
            colour,
            parse_colour(get("background-color")) or self.fill or look.ground,
            size * min(1, measure(get("text-scale"), 0.01, 1) or 1),
            look.concealed or ("invisible" if invisible else ""),
            look.innocent,
        )

    def _add_text(self, properties: dict[str, str]) -> None:
        size = properties.get("font-size", "")
        if size.endswith("%"):
            self._scale *= measure(size, 0.01, 1)
        elif size:
            self._size, self._scale = measure(size), 1.0
        if "color" in properties:
            self.text.pop("use-window-font-color", None)
        self.text |= properties

    def _fill(self) -> Colour:
        get = self.layout.get
        if get("fill", "none") == "none":
            return parse_colour(get("background-color"))
        opaque = measure(get("opacity"), default=100) == 100
        return (
            parse_colour(get("fill-color", UNKNOWN))
            if get("fill") == "solid" and opaque
            else UNKNOWN
        )


class OdtStyles:
    def __init__(self, content: Element, shared: Element | None) -> None:
        self._elements: dict[tuple[str | None, str | None], Element] = {}
        self._resolved: dict[tuple[str, str | None], OdtStyle] = {}
        # The automatic styles of styles.xml are for headers, and reuse the names of the body's.
        for holder in (child(shared, "styles"), child(content, "automatic-styles")):
            for style in (
                () if holder is None else holder.iterchildren("{*}style", "{*}default-style")
            ):
                self._elements[attribute(style, "family"), attribute(style, "name")] = style
        self.masters = [] if shared is None else shared.findall("{*}master-styles/{*}master-page")
        own = [] if shared is None else shared.findall("{*}automatic-styles/*")
        by_name = {attribute(style, "name"): style for style in own}
        pages, colours = [], set()
        for master in self.masters:
            names = (attribute(master, "page-layout-name"), attribute(master, "style-name"))
            pages.append(page := OdtStyle(by_name[name] for name in names if name in by_name))
            colours.add(page.fill or WHITE)
        self.page_colour = UNKNOWN if len(colours) > 1 else next(iter(colours), WHITE)
        self.page_size = [
            max((measure(page.layout.get(side)) for page in pages), default=0) or usual
            for side, usual in (("page-width", 612), ("page-height", 842))
        ]
        """The largest width and height of any page."""

    def get(self, family: str, name: str | None) -> OdtStyle:
        if (family, name) not in self._resolved:
            lineage: list[Element] = []
            parent = name
            while parent and (family, parent) in self._elements and len(lineage) < _MAX_ANCESTORS:
                lineage.append(self._elements[family, parent])
                parent = attribute(lineage[-1], "parent-style-name")
            if family == "paragraph" and (family, None) in self._elements:
                lineage.append(self._elements[family, None])
            self._resolved[family, name] = OdtStyle(reversed(lineage))
        return self._resolved[family, name]
