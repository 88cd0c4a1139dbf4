"""What all tables share: finding the header and the columns, and making a row a document."""

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from functools import lru_cache

from dejatext.readers.comment_markup import without_markup
from dejatext.readers.files import FileInfo
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError, vet
from dejatext.readers.plain import SURROGATE, has_surrogate
from dejatext.readers.platforms.claims import Owner
from dejatext.text.document import Document, Status

HEADER_ROWS = 50
"""The header is among the first so many rows."""

# What tables of comments call their columns, the likeliest first.
_COMMENT_TEXTS = (
    "text", "comment_text", "comment_body", "text_original", "text_display", "body", "comment",
    "review_text", "review_body", "review_content", "review", "full_text", "message", "content",
    "tweet", "feedback", "comments",
)  # fmt: skip
_COMMENT_IDS = ("comment_id", "review_id", "id", "cid")
_ITEMS = (
    "item", "item_id", "video_id", "link_id", "post_id", "submission_id", "article_id",
    "product_id", "movie_id", "asin", "video", "video_title", "video_url", "film", "movie",
    "product", "article",
)  # fmt: skip
_AUTHORS = ("author", "author_display_name", "author_name", "username", "user", "reviewer")


class NoTextColumnError(NotReadError):
    def __init__(self, wanted: str, found: Iterable[str]) -> None:
        super().__init__(_lacks(wanted, found, "--text-column"))


def _lacks(wanted: str, found: Iterable[str], option: str) -> str:
    names = [name[:30] for name in found if name]
    listed = ", ".join(names[:20]) + ", ..." * (len(names) > 20) or "none"
    return f'has no column "{wanted}". Its columns are: {listed}. Name one with {option}.'


def no_rows() -> NotReadError:
    return NotReadError("has no rows.", Status.EMPTY)


def text_column(options: ReadOptions) -> str:
    return options.text_column or "text"


def find_column(wanted: str, names: Sequence[str]) -> str | None:
    """The column that the user means, whatever its letter case and spacing."""
    if wanted in names:
        return wanted
    return next((name for name in names if fold_heading(name) == fold_heading(wanted)), None)


def require_column(wanted: str, names: Sequence[str], option: str) -> str:
    if (found := find_column(wanted, names)) is None:
        raise NotReadError(_lacks(wanted, names, option))
    return found


def fold_heading(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name[:1000]).casefold()
    return " ".join(folded.replace("_", " ").split())


def _find_usual(usual: Sequence[str], names: Sequence[str]) -> str | None:
    """`videoId`, `video_id` and `Video ID` are one name."""
    spelled = {
        fold_heading(name).replace(" ", "").replace("-", ""): name for name in reversed(names)
    }
    return next((spelled[key] for each in usual if (key := each.replace("_", "")) in spelled), None)


@lru_cache(maxsize=64)
def author_column(names: tuple[str, ...]) -> str | None:
    return _find_usual(_AUTHORS, names)


def confirms_header(names: Sequence[str], options: ReadOptions) -> bool:
    """Whether a row names a column that is expected beside the text."""
    _, id_, group = choose_columns(tuple(names), options)
    return bool(id_ or (options.comments and (group or author_column(tuple(names)))))


@lru_cache(maxsize=64)
def choose_columns(
    names: tuple[str, ...], options: ReadOptions
) -> tuple[str | None, str | None, str | None]:
    """The columns of the text, the id and the submission."""
    group = find_column(options.group_by, names) if isinstance(options.group_by, str) else None
    text = find_column(text_column(options), names)
    id_ = find_column(options.id_column or "id", names)
    if options.comments:
        text = text if options.text_column else _find_usual(_COMMENT_TEXTS, names)
        id_ = id_ if options.id_column else _find_usual(_COMMENT_IDS, names)
        group = group if options.group_by else _find_usual(_ITEMS, names)
    return text, id_, group


def require_columns(names: Sequence[str], options: ReadOptions) -> None:
    text, id_, group = choose_columns(tuple(names), options)
    if text is None:
        raise NoTextColumnError(text_column(options), names)
    if len(options.questions) > 1:
        raise NotReadError("can be read with one --text-column only. Save it as CSV or XLSX.")
    if id_ is None and options.id_column:
        raise NotReadError(_lacks(options.id_column, names, "--id-column"))
    if group is None and options.comments and options.group_by:
        raise NotReadError(_lacks(str(options.group_by), names, "--item-column"))


def find_header(rows: Sequence[Sequence[object]], options: ReadOptions) -> int | None:
    """Which row names the text column. Titles and notes may stand above it."""
    candidates = []
    above = 0
    for number, row in enumerate(rows):
        cells = [spelled for cell in row if (spelled := spell(cell).strip())]
        names = tuple(cell[:1000] for cell in cells)
        text, sure = choose_columns(names, options)[0], confirms_header(names, options)
        # Below a row as full as itself, "text" is likelier to be a value than a column's name.
        if text and (sure or options.text_column or len(cells) > above):
            candidates.append((not sure, len(cells) == 1, number))
        above = len(cells)
    return min(candidates)[-1] if candidates else None


def likely_header(rows: Sequence[Sequence[object]]) -> list[str]:
    """The first of the fullest rows: what to show when no row names the text column."""
    filled = ([spell(cell).strip() for cell in row if spell(cell).strip()] for row in rows)
    return max(filled, key=len, default=[])


def lacks_header(first: str, options: ReadOptions) -> bool:
    """Whether a lone column that begins so is all comments. One bare word is taken for a name."""
    return options.comments and not options.text_column and not first.strip().isidentifier()


def column_names(header: Sequence[object]) -> list[str]:
    """A name for each column. Those that are blank or repeated are told apart by number."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, start=1):
        name = spell(cell).strip() or f"column {number}"
        while name in names:
            name += f" {number}"
        names[name] = None
    return list(names)


def spell(cell: object) -> str:
    """A cell as a person would see it."""
    plain = to_json(cell)
    return "" if plain is None else str(plain)


def to_json(value: object) -> object:
    """The nearest value that JSON, written in UTF-8, can hold."""
    if isinstance(value, str):
        # JSON can spell half of a surrogate pair, which UTF-8 cannot. The length stays the same.
        return SURROGATE.sub("\ufffd", value) if has_surrogate(value) else value
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {spell(key): to_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(each) for each in value]
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return value.isoformat() if isinstance(value, date | datetime | time) else str(value)


class Rows:
    """Makes the documents of one table. A row without an id is named `file:number`."""

    def __init__(
        self, place: FileInfo, options: ReadOptions, unit: str, encoding: str = ""
    ) -> None:
        self._place = place
        self._options = options
        self._unit = unit
        self._encoding = encoding
        self._owner = Owner(place.name) if options.comments else place.owner
        # Rows nearly always have the columns of the row before.
        self._columns = lru_cache(maxsize=1)(self._find_columns)

    def _find_columns(
        self, *keys: str
    ) -> tuple[str | None, str | None, str | None, list[tuple[str, str]]]:
        text, id_, group = choose_columns(keys, self._options)
        return text, id_, group, [(key, spell(key)) for key in keys if key not in (text, id_)]

    def outline(self, number: int) -> Document:
        """A row of which only the origin is wanted."""
        return Document("", origin=f"{self._place.origin}:{number}")

    def document(self, row: Mapping[str, object], number: int) -> Document:
        place = self._place
        text_key, id_key, group_key, others = self._columns(*row)
        name = self._spell_key(row, id_key) or f"{place.name}:{number}"
        if text_key is None:
            return self.unread(NoTextColumnError(text_column(self._options), row), number, name)
        text = to_json(row[text_key])
        if isinstance(text, (list, dict)):
            return self.unread(NotReadError("has a text that is not a string."), number, name)
        # Reddit's rows, which have a `link_id`, are Markdown.
        if self._options.comments and isinstance(text, str) and "link_id" not in row:
            text = spell(without_markup(text))
        document = Document(
            "" if text is None else str(text),
            name,
            origin=f"{place.origin}:{number}",
            encoding=self._encoding,
            submission=self._spell_key(row, group_key) or self._owner.submission,
            export=self._owner.export,
            attempt=self._owner.attempt,
            perhaps=self._owner.perhaps,
            metadata={spelled: to_json(row[key]) for key, spelled in others},
        )
        return vet(document, self._where(number))

    def from_cells(self, names: list[str], cells: Sequence[object], number: int) -> Document:
        row = dict(zip(names, cells, strict=False))
        if len(row) == len(names) and "" not in cells:
            return self.document(row, number)
        row = dict.fromkeys(names, "") | row
        for position, name in enumerate(names, start=1):
            if row[name] == "" and name == f"column {position}":
                del row[name]
        return self.document(row, number)

    def unread(self, error: NotReadError, number: int, name: str = "") -> Document:
        place = self._place
        name, origin = name or f"{place.name}:{number}", f"{place.origin}:{number}"
        document = error.document(name, origin, self._where(number))
        return place.assign(document)

    def _where(self, number: int) -> str:
        return f"{self._place.name}, {self._unit} {number},"

    @staticmethod
    def _spell_key(row: Mapping[str, object], key: str | None) -> str:
        if key is None:
            return ""
        value = row[key]
        if isinstance(value, str):  # Two ids that differ in a lone surrogate stay apart.
            return value.strip().encode("utf-8", "backslashreplace").decode()
        return "" if isinstance(value, (list, dict)) else spell(value)


def is_blank(cells: Iterable[object]) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in cells)
