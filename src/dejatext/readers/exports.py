"""Comments as yt-dlp, Reddit and YouTube's API export them: many inside one JSON object."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from dejatext.readers.comment_markup import from_display
from dejatext.readers.files import FileInfo
from dejatext.readers.outcome import NotReadError
from dejatext.readers.rows import spell
from dejatext.text.document import Document, Status

Object = Mapping[str, Any]

_REDDIT_KINDS = ("Listing", "t1", "t3", "more")


@dataclass(frozen=True, slots=True)
class ItemText:
    """In `metadata["export"]`: the document is the item's own text, not a comment."""

    title: str


@dataclass(frozen=True, slots=True)
class NotIncluded:
    """In `metadata["export"]`: the document stands for comments that the export leaves out."""

    count: int


def unpack_export(row: Object, place: FileInfo, number: int) -> list[Document] | None:
    """The documents in an export, each with its item as `submission`; None for any other row."""
    kind = row.get("kind")
    if kind in _REDDIT_KINDS and isinstance(row.get("data"), dict):
        found = _reddit(row, "")
    elif isinstance(kind, str) and kind.startswith("youtube#comment"):
        found = _youtube(row, "")
    elif "selftext" in row and "title" in row and "body" not in row:
        found = _reddit({"kind": "t3", "data": row}, "")
    elif "title" not in row and ("text" in row or "body" in row):
        return None
    elif _objects(row.get("comments")) or ("extractor" in row and "title" in row):
        found = _video(row, place)
    else:
        return None
    return [
        replace(
            each,
            name=each.name or f"{place.name}:{number}.{at}",
            origin=f"{place.origin}:{number}.{at}",
            submission=each.submission or (place.name if each.status.has_text else ""),
        )
        for at, each in enumerate(found, start=1)
    ]


def reddit_text(text: str, row: Object) -> str:
    """Reddit escapes <, > and &, unless asked for `raw_json`, which leaves its HTML bare too."""
    from xml.sax.saxutils import unescape  # It imports urllib, which would slow every start.

    html = row.get("body_html") or row.get("selftext_html")
    return text if spell(html).startswith("<") else unescape(text)


def count_nested(row: Object) -> int:
    """The replies that a table's row holds in a cell. They are not read."""
    return len(_objects(row.get("replies"))) + len(_objects(row.get("comments")))


def _objects(value: object) -> list[Object]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _object(value: object) -> Object:
    return value if isinstance(value, dict) else {}


def _number(value: object) -> int:
    return value if isinstance(value, int) else 0


def _comment(text: object, name: object, item: str, author: object) -> Document:
    return Document(spell(text), spell(name), submission=item, metadata={"author": spell(author)})


def _item(item: str, title: str, text: str) -> Document:
    whole = f"{title}\n\n{text}".strip()
    return Document(whole, "", submission=item, metadata={"export": ItemText(title)})


def _not_included(item: str, count: int) -> Iterator[Document]:
    if count > 0:
        yield Document("", "", submission=item, metadata={"export": NotIncluded(count)})


def _video(info: Object, place: FileInfo) -> Iterator[Document]:
    """yt-dlp's info dictionary. A comment has `text`, `html` or both; replies are in the list."""
    item, comments = spell(info.get("id")), _objects(info.get("comments"))
    if not comments and info.get("_type") == "playlist":
        entries = _objects(info.get("entries"))
        for entry in entries:
            yield from _video(entry, place)
        if entries:
            return
    if not comments:
        problem = "has no comments. yt-dlp saves them with --write-comments."
        yield place.unread(NotReadError(problem, Status.EMPTY))
        return
    if not any("text" in each or "html" in each for each in comments):
        found = ", ".join(map(spell, list(comments[0])[:20]))
        yield place.unread(NotReadError(f'has comments without "text". Their fields are: {found}.'))
        return
    yield _item(item, spell(info.get("title")), spell(info.get("description")))
    for each in comments:
        text = each.get("text") or each.get("html")
        yield _comment(text, each.get("id"), item, each.get("author"))
    lacking = _number(info.get("comment_count")) - len(comments)
    yield from _not_included(item, max(lacking, sum(map(count_nested, comments))))


def _reddit(thing: Object, item: str) -> Iterator[Document]:
    """A comment without replies has "" for them, and `more` stands for those not sent."""
    data = _object(thing.get("data"))
    match thing.get("kind"):
        case "Listing":
            for child in _objects(data.get("children")):
                yield from _reddit(child, item)
        case "t3":
            title, text = (reddit_text(spell(data.get(key)), data) for key in ("title", "selftext"))
            yield _item(spell(data.get("id")), title, text)
        case "t1":
            item = spell(data.get("link_id")).removeprefix("t3_") or item
            text = reddit_text(spell(data.get("body")), data)
            yield _comment(text, data.get("id"), item, data.get("author"))
            yield from _reddit(_object(data.get("replies")), item)
        case "more":  # "Continue this thread" has a count of 0, and stands for at least one.
            yield from _not_included(item, max(1, _number(data.get("count"))))


def _youtube(resource: Object, item: str) -> Iterator[Document]:
    """A list response, a comment thread or a comment of the YouTube Data API."""
    snippet = _object(resource.get("snippet"))
    item = spell(snippet.get("videoId")) or item
    if "topLevelComment" in snippet:
        replies = _objects(_object(resource.get("replies")).get("comments"))
        for each in _object(snippet["topLevelComment"]), *replies:
            yield from _youtube(each, item)
        yield from _not_included(item, _number(snippet.get("totalReplyCount")) - len(replies))
    elif snippet:
        text = snippet.get("textOriginal") or from_display(spell(snippet.get("textDisplay")))
        yield _comment(text, resource.get("id"), item, snippet.get("authorDisplayName"))
    for each in _objects(resource.get("items")):
        yield from _youtube(each, item)
