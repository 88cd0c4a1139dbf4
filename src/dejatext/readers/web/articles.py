"""The articles of a MediaWiki dump, as documents."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial

from dejatext.readers.files import File, FileInfo
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.web.dump import Revision, SiteInfo, read_revisions
from dejatext.readers.web.pages import WebPage
from dejatext.tasks.isolated import Job
from dejatext.text.document import Document, Status


def read_articles(
    file: File, place: FileInfo, options: ReadOptions
) -> Iterator[list[Document] | Job[list[Document]]]:
    number = 0
    for revision in read_revisions(file, options.revisions):
        if revision.redirect is None:
            number += 1
            yield parse_article(revision, place, number, options.revisions)
    if not number:
        raise NotReadError("is a wiki's dump with no articles.", Status.EMPTY)


def parse_article(
    revision: Revision, place: FileInfo, number: int, history: bool = False
) -> list[Document] | Job[list[Document]]:
    """With `history`, it is named as one revision, and has the columns that order them."""
    if revision.wikitext is None:
        raise no_texts()
    url = revision.site.url(revision.title)
    name = url or revision.title
    metadata: dict[str, object] = {"url": url, "date": revision.date, "title": revision.title}
    if history:
        metadata["cluster"] = name
        with suppress(ValueError):
            metadata["version"] = int(datetime.fromisoformat(revision.date).timestamp())
        name += f"{'&' if '?' in url else '?'}oldid={revision.id}"
        metadata["url"] = url and name
    page = WebPage(place, number, name, metadata)
    if isinstance(revision.wikitext, NotReadError):
        return page.unread(revision.wikitext)
    return page.job(partial(_parse, revision.wikitext, revision.site), len(revision.wikitext))


def no_texts() -> NotReadError:
    return NotReadError("is a stub dump, which has no texts. Get the pages-articles dump.")


def _parse(wikitext: str, site: SiteInfo) -> Document:
    from dejatext.readers.web.wikitext import read_wikitext  # Only workers need the parser.

    return read_wikitext(wikitext, site.namespaces)
