"""Rich Text Format, as it would be printed with every tracked change accepted."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from dejatext.readers.office.flow import (
    LOGO_WIDTH,
    Field,
    FlowParagraph,
    Note,
    compose,
    hides_innocently,
    style_role,
)
from dejatext.readers.office.look import (
    TWIP,
    UNKNOWN,
    UNSET,
    WHITE,
    Colour,
    Look,
    is_coloured,
    measure,
    off_page,
    rgb,
)
from dejatext.readers.office.pictures import Pictures
from dejatext.readers.office.rtf_tokens import (
    BINARY,
    BYTES,
    CLOSE,
    OPEN,
    UNICODE,
    charset_page,
    codec,
    tokens,
)
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Document, Role


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_OF_LETTERS = _words(
    "f fs cf cb chcbpat chshdng highlight v deleted mvf charscalex outl shad embo impr"
)
_OF_PARAGRAPHS = _words("s li fi ls qc outlinelevel cbpat shading intbl itap")
_OF_SHAPES = _words("shpleft shpright shptop shpbottom shpbxpage shpbypage shpwr shpfblwtxt")
_OF_DOCUMENT = _words("ansicpg deff paperw paperh pgwsxn pghsxn viewbksp")
_SKIPPED = _words(
    "info objdata annotation xe tc tcn listtext pntext pn shprslt nonshppict filetbl revtbl "
    "listtable listoverridetable ftnsep ftnsepc ftncn aftnsep aftnsepc aftncn"
)
_RUNNING = _words("header headerl headerr headerf footer footerl footerr footerf")
_TABLES = _words("fonttbl colortbl stylesheet fldinst sn sv")
_ENTERED = _words("shppict shpinst ud do dptxbxtext shptxt footnote background moMath")
_CHARACTERS = {
    "tab": "\t", "line": "\n", "emdash": "—", "endash": "–", "lquote": "‘", "rquote": "’",
    "ldblquote": "“", "rdblquote": "”", "bullet": "•", "emspace": " ", "enspace": " ",
    "qmspace": " ", "zwj": "\u200d", "zwnj": "\u200c", "\\~": "\u00a0", "\\_": "-", "\\\t": "\t",
    "page": "\n", "column": "\n",
}  # fmt: skip
_BREAKS = _words("par sect cell nestcell row nestrow") | {"\\\n", "\\\r"}
_PLATFORM_PAGES = {"mac": 10000, "pc": 437, "pca": 850}


def read_rtf(data: bytes, options: ReadOptions) -> Document:
    pictures = Pictures(options)
    return pictures.with_status(rtf_text(data, pictures))


def rtf_text(data: bytes, pictures: Pictures) -> Document:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not data.startswith(b"{\\rtf"):
        raise NotReadError("is damaged, or is not in Rich Text Format.")
    return _Reader(pictures).read(data)


@dataclass(slots=True)
class _Story:
    """The body, a note or a text box, as far as it has been read."""

    paragraphs: list[FlowParagraph] = field(default_factory=list)
    current: FlowParagraph = field(default_factory=FlowParagraph)
    boxes: list[FlowParagraph] = field(default_factory=list)
    base: Look = field(default_factory=Look)
    cells: list[Colour] = field(default_factory=lambda: [UNSET])
    """The fills of the row's cells, and of the one that is being defined."""
    cell: int = 0


@dataclass(slots=True)
class _Group:
    story: _Story
    format: dict[str, int] = field(default_factory=dict)
    """Shared with the groups around it, so it is replaced and never changed."""
    destination: str = ""
    """What its text is for: "" for the story, `skip`, `pict`, or one of `_TABLES`."""
    opened: str = ""
    """The control word that has something to finish when the group closes."""
    fields: tuple[Field, ...] = ()
    shape: dict[str, float] = field(default_factory=dict)
    running: bool = False


class _Reader:
    def __init__(self, pictures: Pictures) -> None:
        self._pictures = pictures
        self._picture = bytearray()
        self._body = _Story()
        self._groups = [_Group(self._body)]
        self._settings: dict[str, int] = {}
        self._font_pages: dict[int, int] = {}
        self._roles: dict[int, Role | None] = {}
        self._innocent_styles: set[int] = set()
        self._colours: list[Colour] = []
        self._colour: dict[str, int] = {}
        self._property = ""
        self._page = WHITE
        self._backdrop = False

    def read(self, data: bytes) -> Document:
        starred = False
        for word, number, text in tokens(data):
            group = self._groups[-1]
            if word == OPEN:
                self._groups.append(replace(group, opened=""))
            elif word == CLOSE:
                self._close(self._groups.pop())
            elif group.destination == "skip":
                pass
            elif group.destination == "pict":
                self._in_picture(group, word, text)
            elif word == BINARY:
                pass
            elif word == UNICODE:
                self._text(group, text.decode("utf-16-le", "replace"))
            elif word == BYTES:
                self._text(group, text.decode(self._codec(group), "replace"))
            elif _holds_no_text(word, starred):
                group.destination = "skip"
            else:
                self._control(group, word, number)
            starred = word == "\\*"
        return compose(self._body.paragraphs, self._page, self._backdrop)

    def _in_picture(self, group: _Group, word: str, text: bytes) -> None:
        if not group.opened:  # The groups within it hold its properties.
            group.destination = "skip"
        elif word == BINARY:
            self._picture += text
        elif word == BYTES:
            with suppress(ValueError):
                self._picture += bytes.fromhex(text.decode("ascii"))

    def _control(self, group: _Group, word: str, number: int) -> None:
        story = group.story
        if word in _OF_LETTERS or word in _OF_PARAGRAPHS:
            group.format = group.format | {word: number}
        elif word in ("plain", "pard"):
            reset = _OF_LETTERS if word == "plain" else _OF_PARAGRAPHS
            group.format = {key: value for key, value in group.format.items() if key not in reset}
        elif word in _CHARACTERS:
            self._text(group, _CHARACTERS[word])
        elif word in _BREAKS and not group.destination:
            runs_on = word == "par" and any(map(group.format.get, ("deleted", "mvf", "v")))
            if not runs_on:
                self._end_paragraph(group)
            story.cell = 0 if word == "row" else story.cell + (word == "cell")
        elif word == "trowd":
            story.cells = [UNSET]
        elif word in ("clcbpat", "clshdng") and number:
            patterned = word == "clshdng" or story.cells[-1] == UNKNOWN
            story.cells[-1] = UNKNOWN if patterned else self._numbered(number)
        elif word == "cellx":
            story.cells.append(UNSET)
        elif word in _OF_SHAPES:
            group.shape[word] = number
        elif word in _OF_DOCUMENT:
            self._settings[word] = max(number, self._settings.get(word, 0))
        elif word in _PLATFORM_PAGES:
            self._settings["platform"] = _PLATFORM_PAGES[word]
        elif word in ("red", "green", "blue"):
            self._colour[word] = number
        elif word in ("fcharset", "cpg"):
            page = number if word == "cpg" else charset_page(number)
            self._font_pages[group.format.get("f", 0)] = page
        else:
            self._open(group, word)

    def _open(self, group: _Group, word: str) -> None:
        """Start a group of a special kind, if the word is one that does."""
        if word in _TABLES or word in ("upr", "ud"):
            # \upr has its text twice: for old programs, and then in \ud.
            group.destination = "" if word == "ud" else word
        elif word == "pict":
            group.destination, group.opened, self._picture = word, word, bytearray()
        elif word in _RUNNING:
            group.story, group.running = _Story(), True
        elif word == "field":
            group.fields, group.opened = (*group.fields[-3:], Field()), word
        elif word in ("shp", "background"):
            if group.shape.get("background") is None:
                group.shape = {"background": 1} if word == "background" else {}
                group.opened = word
        elif word == "shpgrp":
            group.shape = {}
            group.story.current.backdrop = True
        elif word in ("footnote", "shptxt", "dptxbxtext"):
            if word == "footnote":
                base = Look(concealed=self._look(group).concealed)
            else:
                base = Look(ground=_fill(group.shape) or UNKNOWN, concealed=self._concealed(group))
            kept: dict[str, int] = {
                key: group.format[key] for key in ("f", "deleted", "mvf") if key in group.format
            }
            group.story, group.opened, group.format, group.fields = (
                _Story(base=base),
                word,
                kept,
                (),
            )

    def _close(self, group: _Group) -> None:
        outer = self._groups[-1]
        if len(self._groups) == 1:
            self._end_paragraph(group)
        elif group.opened == "field":
            group.fields[-1].close(outer.story.current)
        elif group.opened == "pict":
            is_gone = any(map(group.format.get, ("deleted", "mvf", "v"))) or self._concealed(group)
            if not (is_gone or group.running or group.shape.get("background")):
                group.story.boxes += self._pictures.read(bytes(self._picture))
        elif group.opened == "background":
            fill = _fill(group.shape) or WHITE
            self._page = fill if fill == WHITE or self._settings.get("viewbksp") else UNKNOWN
        elif group.opened == "shp":
            shape = group.shape.get
            under_text = shape("shpfblwtxt") or shape("shpwr", 3) == 3
            if under_text and is_coloured(_fill(group.shape)) and not self._concealed(group):
                outer.story.current.backdrop = True
                width = (shape("shpright", 0) - shape("shpleft", 0)) * TWIP
                self._backdrop |= group.running and width >= LOGO_WIDTH
        elif group.opened:
            self._end_paragraph(group)
            if group.opened != "footnote":
                outer.story.boxes += group.story.paragraphs
            elif not any(map(outer.format.get, ("deleted", "mvf"))):
                outer.story.current.pieces.append(Note(group.story.paragraphs))

    def _text(self, group: _Group, text: str) -> None:
        match group.destination:
            case "" if not any(map(group.format.get, ("deleted", "mvf"))):
                paragraph = group.story.current
                paragraph.add(text.replace("\u00ad", ""), self._look(group))
                for each in group.fields:
                    each.shows_in(paragraph)
            case "fldinst" if group.fields:
                group.fields[-1].instruct(text)
            case "stylesheet" if "s" in group.format:
                name = text.split(";")[0].split(",")[0]
                self._roles[group.format["s"]] = style_role(name)
                if hides_innocently(name):
                    self._innocent_styles.add(group.format["s"])
            case "colortbl":
                for _ in range(text.count(";")):
                    parts = [self._colour.get(name, 0) for name in ("red", "green", "blue")]
                    self._colours.append(rgb(*parts) if self._colour else UNSET)
                    self._colour = {}
            case "sn":
                self._property = text.strip()
            case "sv":
                group.shape[self._property] = measure(text)

    def _end_paragraph(self, group: _Group) -> None:
        story, get = group.story, group.format.get
        paragraph = story.current
        outlined = Role.HEADING if get("outlinelevel", 9) < 9 else None
        paragraph.role = paragraph.role or self._roles.get(get("s", 0)) or outlined
        if story is self._body and get("fi", 0) >= 0 and not any(map(get, ("intbl", "ls", "qc"))):
            paragraph.indent = get("li", 0) * TWIP
        story.paragraphs += [paragraph, *story.boxes]
        story.current, story.boxes = FlowParagraph(), []

    def _look(self, group: _Group) -> Look:
        story, get = group.story, group.format.get
        fills = (self._numbered(get(key)) for key in ("highlight", "chcbpat", "cb", "cbpat"))
        ground = UNKNOWN if get("chshdng") or get("shading") else next(filter(None, fills), UNSET)
        if not ground and get("intbl"):
            # A nested row, and sometimes any row, is defined only after its text.
            defined = get("itap", 1) < 2 and story.cell < len(story.cells) - 1
            ground = story.cells[story.cell] if defined else UNKNOWN
        edged = any(map(get, ("outl", "shad", "embo", "impr")))
        return Look(
            UNKNOWN if edged else self._numbered(get("cf")),
            ground or story.base.ground,
            (get("fs") or 24) / 2 * min(1, (get("charscalex") or 100) / 100),
            story.base.concealed or ("invisible" if get("v") else ""),
            get("s") in self._innocent_styles or any(each.is_listing for each in group.fields),
        )

    def _concealed(self, group: _Group) -> str:
        """Why the group's shape cannot be seen, or "" if it can."""
        shape, setting = group.shape.get, self._settings.get
        if shape("fHidden"):
            return "invisible"
        width = max(setting("paperw", 12240), setting("pgwsxn", 0))
        height = max(setting("paperh", 16840), setting("pghsxn", 0))
        axes = (("left", "right", "x", "h", width), ("top", "bottom", "y", "v", height))
        for near, far, axis, direction, page in axes:
            start, end = shape("shp" + near, 0), shape("shp" + far, 0)
            from_page = shape("posrel" + direction, shape(f"shpb{axis}page", 0)) == 1
            aligned = shape("pos" + direction)
            if not aligned and off_page(start, end - start, page, 0 if from_page else None):
                return "off-page"
        return group.story.base.concealed

    def _numbered(self, number: int | None) -> Colour:
        return self._colours[number] if number and 0 < number < len(self._colours) else UNSET

    def _codec(self, group: _Group) -> str:
        setting = self._settings.get
        page = self._font_pages.get(group.format.get("f", setting("deff", 0)))
        return codec(page or setting("ansicpg") or setting("platform", 1252))


def _holds_no_text(word: str, starred: bool) -> bool:
    """Words that end in Pr open an equation's properties. A star says to skip what is unknown."""
    if word in _SKIPPED or word.endswith("Pr"):
        return True
    return starred and word not in _ENTERED and word not in _TABLES


def _fill(shape: dict[str, float]) -> Colour:
    if shape.get("shapeType") == 75 or shape.get("fillType") or "fillOpacity" in shape:
        return UNKNOWN  # a picture, a gradient or a tint
    if shape.get("fFilled") == 0:
        return UNSET
    colour = int(shape.get("fillColor", 0xFFFFFF))
    return rgb(*colour.to_bytes(3, "little")) if 0 <= colour <= 0xFFFFFF else UNKNOWN
