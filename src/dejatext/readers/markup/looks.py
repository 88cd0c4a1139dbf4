"""Whether an element's text can be seen, as far as its style tells without laying out the page.

Whatever is not understood counts as visible.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from tinycss2 import color4, parse_component_value_list

from dejatext.readers.markup.css import Style
from dejatext.readers.visibility import ALIKE, PAPER, TINY, colour_reason, contrast

Colour = tuple[float, ...]
"""Red, green and blue out of 255, and opacity from 0 to 1."""

_USUAL_SIZE = 16.0
_FAR = 999.0  # pixels
_FAINT = ALIKE / 255  # an opacity at which not even black shows on white
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78}
_TINY = TINY * _PIXELS["pt"]
_LENGTH = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))([a-z%]*)")
_FOR_SCREEN_READERS = re.compile(
    r"\bsr\b|screen-?reader|visually-?hidden|off-?screen|a11y|assistive|accessib|skip|invisible",
    re.IGNORECASE,
)
# Sites set these aside for screen readers where a picture or the layout says the same.
_LABELS = {"a", "button", "caption", "h1", "h2", "h3", "hgroup", "label", "legend"}
_PICTURED_PAGES = re.compile("titlepage|colophon|imprint|cover")
_PRESENTATIONAL = frozenset(("hidden", "bgcolor", "background", "color", "text", "size"))


@dataclass(frozen=True, slots=True)
class ComputedStyle:
    """What an element hands down to its content. A colour that is not known is None."""

    ink: Colour | None = (0, 0, 0, 1)
    backdrop: Colour | None = (*PAPER, 1)
    size: float = _USUAL_SIZE
    root_size: float = _USUAL_SIZE
    keeps_lines: bool = False
    unpainted: bool = False
    """By `visibility`, which the content may set back."""
    removed: str = ""
    """Why it is hidden with all its content."""
    excused: bool = False
    """Tiny or off-page text here is meant for screen readers."""

    reason: str = ""
    """Why its text is not seen, if it is not."""
    gap: bool = False
    innocent: bool = False


def look_of(
    tag: str,
    attributes: Mapping[str, str | None],
    style: Style,
    parent: ComputedStyle,
    *,
    unread_styles: bool,
) -> ComputedStyle:
    """With `unread_styles`, the page links to a sheet that may paint whatever has a name."""
    named = "class" in attributes or "id" in attributes
    if unread_styles and (named or tag == "body") and (parent.backdrop or parent.size < _TINY):
        parent = _judge(replace(parent, backdrop=None, size=_USUAL_SIZE))
    if _PICTURED_PAGES.search(attributes.get("epub:type") or ""):
        parent = replace(parent, excused=True)
    if not _PRESENTATIONAL.isdisjoint(attributes):
        style = _presentation(tag, attributes) | style
    if tag in ("pre", "listing", "xmp", "plaintext", "textarea"):
        style = {"white-space": "pre"} | style
    if not style:
        return parent
    if tag in ("html", "body"):  # Scripts show a page that starts out hidden.
        style = style | {"display": "block", "visibility": "visible", "opacity": "1"}
    ink, backdrop = _colours(style, parent)
    size = _font_size(style.get("font-size", "inherit"), parent)
    spacing, visibility = style.get("white-space"), style.get("visibility")
    names = f"{attributes.get('class')} {attributes.get('id')}"
    off_page = _is_off_page(style, parent)
    look = ComputedStyle(
        ink,
        backdrop,
        size,
        root_size=size if tag == "html" else parent.root_size,
        keeps_lines=spacing.startswith(("pre", "break")) if spacing else parent.keeps_lines,
        unpainted=visibility in ("hidden", "collapse") if visibility else parent.unpainted,
        removed=parent.removed or _removal(style) or ("off-page" if off_page else ""),
        excused=parent.excused
        or (
            (off_page or size < _TINY)
            and (
                tag in _LABELS
                or style.get("background-image", "none") != "none"
                or bool(_FOR_SCREEN_READERS.search(names))
            )
        ),
    )
    return _judge(look)


def is_indented(style: Style, look: ComputedStyle) -> bool:
    """Whether all lines stand in, as the indent button of an online editor sets them."""
    left = sum(_pixels(style.get(side), look) or 0 for side in ("margin-left", "padding-left"))
    return 30 <= left <= 120 and (_pixels(style.get("text-indent"), look) or 0) >= 0


def _judge(look: ComputedStyle) -> ComputedStyle:
    if look.removed in ("not-displayed", "clipped"):
        reason, gap, innocent = look.removed, False, True
    elif look.removed == "off-page":
        reason, gap, innocent = "off-page", False, look.excused
    elif look.removed or look.unpainted:  # as menus and tooltips wait to be shown
        reason, gap, innocent = "invisible", True, True
    elif look.size < _TINY:
        reason, gap, innocent = "tiny", False, look.excused
    elif look.ink and look.ink[3] < _FAINT:
        reason, gap, innocent = "invisible", True, False
    elif look.ink and look.backdrop and contrast(look.ink[:3], look.backdrop[:3]) <= ALIKE:
        reason, gap, innocent = colour_reason(look.ink[:3]), True, False
    else:
        reason, gap, innocent = "", False, False
    return replace(look, reason=reason, gap=gap, innocent=innocent)


def _presentation(tag: str, attributes: Mapping[str, str | None]) -> Style:
    """The style that attributes from before CSS stand for."""
    style = {}
    if "hidden" in attributes and attributes["hidden"] != "until-found":
        style["display"] = "none"
    if attributes.get("background"):
        style["background-image"] = "url()"
    if tag == "font" and "size" in attributes:
        style["font-size"] = "medium"
    colours = {"background-color": attributes.get("bgcolor")}
    if tag in ("font", "body"):
        colours["color"] = attributes.get("color" if tag == "font" else "text")
    for name, value in colours.items():
        if value:
            style[name] = re.sub(r"^(?=[0-9a-f]{6}$)", "#", value.strip().lower())
    return style


def _colours(style: Style, parent: ComputedStyle) -> tuple[Colour | None, Colour | None]:
    ink, backdrop = parent.ink, parent.backdrop
    if style.get("color", "inherit") not in ("inherit", "currentcolor", "unset"):
        ink = _colour(style["color"])
    # Positioned text may lie over anything, such as a photograph.
    if style.get("position") in ("absolute", "fixed") or "dark" in style.get("color-scheme", ""):
        backdrop = None
    if style.get("background-color", "none") not in ("none", "inherit", "initial", "unset"):
        paint = _colour(style["background-color"])
        if paint is None or paint[3] > 0:
            backdrop = paint if paint and paint[3] == 1 else None
    if style.get("background-image", "none") not in ("none", "initial"):
        backdrop = None
    outlined = style.get("text-shadow", "none") != "none" or "text-stroke" in style
    return None if outlined or style.get("background-clip") == "text" else ink, backdrop


@lru_cache(maxsize=1024)
def _colour(value: str) -> Colour | None:
    for token in parse_component_value_list(value):
        colour = color4.parse_color(token)
        if isinstance(colour, color4.Color) and colour.space in ("srgb", "hsl", "hwb"):
            *channels, opacity = colour.to("srgb")
            return (*(255 * channel for channel in channels), opacity)
    return None


def _pixels(value: str | None, parent: ComputedStyle) -> float | None:
    if not value or not (length := _LENGTH.fullmatch(value)):
        return None
    relative = {"em": parent.size, "%": parent.size / 100, "rem": parent.root_size}
    unit = relative.get(length[2], _PIXELS.get(length[2]))
    return None if unit is None else float(length[1]) * unit


def _font_size(value: str, parent: ComputedStyle) -> float:
    if value in ("inherit", "unset", "smaller", "larger"):
        return parent.size
    size = _pixels(value, parent)
    return _USUAL_SIZE if size is None or size < 0 else size


def _removal(style: Style) -> str:
    if style.get("display") == "none":
        return "not-displayed"
    cut = style.get("clip", "") if style.get("position") in ("absolute", "fixed") else ""
    boxed = style.get("overflow") == "hidden" and style.get("height") in ("0", "0px", "1px")
    if (
        re.fullmatch(r"rect\(([01](px)?[\s,]*){4}\)", cut)
        or style.get("clip-path") in ("inset(50%)", "inset(100%)")
        or (boxed and style.get("width") in ("0", "0px", "1px"))
    ):
        return "clipped"
    opacity = _LENGTH.fullmatch(style.get("opacity", ""))
    fades_in = not style.keys().isdisjoint(("animation", "animation-name", "transition"))
    return "invisible" if opacity and float(opacity[1]) < _FAINT and not fades_in else ""


def _is_off_page(style: Style, parent: ComputedStyle) -> bool:
    shifts = ["text-indent", "margin-left", "margin-top"]
    if style.get("position") in ("absolute", "fixed", "relative"):
        shifts += "left", "top", "right"
        if (_pixels(style.get("left"), parent) or 0) > 5 * _FAR:
            return True
    return any((_pixels(style.get(shift), parent) or 0) <= -_FAR for shift in shifts)
