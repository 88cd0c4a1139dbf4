"""Comments from tables and from sites' exports, with a count of all that was skipped."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from dejatext.errors import InputError
from dejatext.readers import Input, ReadOptions, read
from dejatext.readers.exports import ItemText, NotIncluded, count_nested, reddit_text
from dejatext.readers.guesses import collect_guesses
from dejatext.readers.rows import author_column, spell
from dejatext.text.document import Document, Status

_DELETED = frozenset(
    ("[deleted]", "[removed]", "[deleted by user]", "[ removed by reddit ]", "[removed by reddit]")
)
_UNSEEN = " \t\r\n\u00a0\u200b\u200c\u200d\u2060\ufeff"


@dataclass(frozen=True, slots=True)
class Comment:
    name: str
    """Its id, or else its file and line."""
    item: str
    """What it is on. In a table without a column for that, the file's name."""
    text: str
    author: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    """A video or a post, as its export describes it."""

    title: str
    text: str
    """The title and the description."""


@dataclass(frozen=True, slots=True)
class Comments:
    comments: tuple[Comment, ...]
    items: Mapping[str, Item] = field(default_factory=dict)
    """Those items that came with a text of their own, by name."""
    skipped: Mapping[str, int] = field(default_factory=dict)
    """How many were `empty`, `deleted`, `read twice` or `not included` in their export."""
    unread: tuple[str, ...] = ()
    """A sentence on each file or row that could not be read."""
    origins: Mapping[str, str] = field(default_factory=dict)
    """Where each item's first comment was read from."""
    encodings: Mapping[str, str] = field(default_factory=dict)
    """Each guess other than UTF-8, by the name of the file."""

    def by_item(self) -> dict[str, list[Comment]]:
        groups: dict[str, list[Comment]] = {}
        for comment in self.comments:
            groups.setdefault(comment.item, []).append(comment)
        return groups

    def describe_skipped(self) -> str:
        """Such as "2 empty, 1 deleted"."""
        return ", ".join(f"{count:,} {why}" for why, count in self.skipped.items())


def read_comments(paths: Input | Iterable[Input], options: ReadOptions | None = None) -> Comments:
    """Read files, folders and archives. Raises `InputError` if they hold no comment at all.

    `options.group_by` names the column of items, if that has none of the usual names. A `Document`
    is one comment, on the item that its `submission` names.
    """
    options = options or ReadOptions()
    column = options.group_by if isinstance(options.group_by, str) else 0
    inputs = [paths] if isinstance(paths, str | os.PathLike | Document) else list(paths)
    comments: list[Comment] = []
    items: dict[str, Item] = {}
    skipped: Counter[str] = Counter()
    unread: list[str] = []
    origins: dict[str, str] = {}
    seen: set[tuple[str, str, str]] = set()
    files = [each for each in inputs if not isinstance(each, Document)]
    given = [
        replace(each, submission=each.submission or "comments")
        for each in inputs
        if isinstance(each, Document)
    ]
    with collect_guesses() as guesses:
        documents = read(files, replace(options, comments=True, group_by=column)) if files else ()
    for source in given, documents:
        for document in source:
            match document.metadata.get("export"):
                case ItemText(title):
                    items[document.submission] = Item(title, document.text)
                    continue
                case NotIncluded(count):
                    skipped["not included"] += count
                    continue
            # To the readers, a row of nothing but emoji is empty.
            if not document.submission or document.status not in (Status.READ, Status.EMPTY):
                unread.append(document.reason or f"{document.name} is not a table of comments.")
                continue
            if nested := count_nested(document.metadata):
                skipped["not included"] += nested
            comment = _as_comment(document)
            bare, key = comment.text.strip(_UNSEEN), (comment.name, comment.item, comment.text)
            if not bare.strip():
                skipped["empty"] += 1
            elif bare[0] == "[" and bare.lower() in _DELETED:
                skipped["deleted"] += 1
            elif document.origin and key in seen:
                skipped["read twice"] += 1
            else:
                seen.add(key)
                origins.setdefault(comment.item, document.origin)
                comments.append(comment)
    result = Comments(tuple(comments), items, dict(skipped), tuple(unread), origins, guesses)
    if not comments:
        where = f" in {files[0]}" if len(files) == 1 else ""
        why = f" Skipped: {result.describe_skipped()}." if skipped else ""
        raise InputError(unread[0] if unread else f"There are no comments{where}.{why}")
    return result


def _as_comment(document: Document) -> Comment:
    row, item, text = document.metadata, document.submission, document.text
    if spell(row.get("link_id")).startswith("t3_"):  # A row of a Reddit dump.
        item, text = item.removeprefix("t3_"), reddit_text(text, row)
    column = author_column(tuple(row)) if row else None
    author = spell(row[column]).strip() if column else ""
    return Comment(document.name, item, text, "" if author == "[deleted]" else author)
