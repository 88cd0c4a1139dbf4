"""Articles of several wikis, joined by their language links in a temporary database."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from dejatext.errors import OutputError
from dejatext.readers.contents import Item
from dejatext.readers.files import FileInfo
from dejatext.readers.inputs import text_size
from dejatext.readers.web.articles import parse_article
from dejatext.readers.web.dump import Revision, SiteInfo
from dejatext.readers.web.langlinks import links_in_text
from dejatext.tasks.isolated import run_ahead
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner
from dejatext.text.document import Status

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE pages (number INTEGER PRIMARY KEY, code, id, title, redirect, UNIQUE (code, title));
CREATE INDEX ids ON pages (code, id);
CREATE TABLE texts (number INTEGER PRIMARY KEY, wikitext);
CREATE TABLE links (page, code, title);
CREATE TABLE members (subject, code, page UNIQUE, PRIMARY KEY (subject, code));
"""
# Pairs that link to each other come first, and then those that need no redirect.
_PAIRS = """
SELECT min(page, target.number) AS a, max(page, target.number) AS b
FROM links
JOIN pages AS named ON named.code = links.code AND named.title = links.title
JOIN pages AS target ON target.code = links.code
    AND target.title = coalesce(named.redirect, named.title) AND target.redirect IS NULL
GROUP BY a, b ORDER BY count(DISTINCT page) DESC, min(named.redirect IS NOT NULL), a, b
"""
_ARTICLES = """
SELECT subject, members.code, title, wikitext
FROM members JOIN pages ON pages.number = page JOIN texts ON texts.number = page
ORDER BY subject, members.code
"""


class Subjects:
    """A subject has at most one article a language, and an article at most one subject."""

    def __init__(self, folder: Path, sites: Mapping[str, SiteInfo]) -> None:
        self._sites, self._folder = sites, folder
        self._db = sqlite3.connect(folder / "subjects.sqlite")
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def add_page(self, page: Revision, wikitext: str) -> None:
        code = page.site.code
        redirect = None if page.redirect is None else self._title(code, page.redirect)
        added = self._run(
            "INSERT OR IGNORE INTO pages VALUES (NULL, ?, ?, ?, ?)",
            *(code, page.page_id, page.title, redirect),
        )
        if added.rowcount and redirect is None:
            number = added.lastrowid
            self._run(
                "INSERT INTO texts VALUES (?, ?)", number, zlib.compress(wikitext.encode(), 1)
            )
            for other, title in links_in_text(wikitext):
                if other != code and other in self._sites:
                    link = number, other, self._title(other, title)
                    self._run("INSERT INTO links VALUES (?, ?, ?)", *link)

    def add_links(self, code: str, links: Iterable[tuple[str, str, str]]) -> None:
        """The rows of this language's table `langlinks`."""
        for page_id, other, title in links:
            if other != code and other in self._sites:
                self._run(
                    "INSERT INTO links SELECT number, ?, ? FROM pages "
                    "WHERE code = ? AND id = ? AND redirect IS NULL",
                    *(other, self._title(other, title), code, page_id),
                )

    def rows(self, workers: int | None, progress: Progress) -> Iterator[dict[str, object]]:
        progress.start("Following the language links")
        for a, b in self._run(_PAIRS):
            self._join(self._subject(a), self._subject(b))
        progress.start("Reading the linked articles")
        outcomes = run_ahead(self._jobs(), text_size, Runner(workers).workers)
        # Each origin is the language, a colon and the subject.
        for _, group in groupby(outcomes, lambda each: each[0].origin.partition(":")[2]):
            progress.advance()
            articles = {}
            for [article] in group:
                if article.status.has_text:
                    articles[article.origin.partition(":")[0]] = article
                elif article.status is not Status.EMPTY:
                    progress.note(article.reason)
            if len(articles) > 1:
                yield {
                    "id": next(iter(articles.values())).name,
                    "title": {code: each.metadata["title"] for code, each in articles.items()},
                    "url": {code: each.metadata["url"] for code, each in articles.items()},
                    "text": {code: each.text for code, each in articles.items()},
                }

    def _jobs(self) -> Iterator[Item]:
        for subject, code, title, packed in self._run(_ARTICLES):
            wikitext = zlib.decompress(packed).decode()
            revision = Revision(self._sites[code], "", title, None, "", "", wikitext)
            yield parse_article(revision, FileInfo(f"the {code} dump", code), subject)

    def _subject(self, page: int) -> int:
        self._run(
            "INSERT OR IGNORE INTO members SELECT number, code, number FROM pages WHERE number = ?",
            page,
        )
        return int(self._run("SELECT subject FROM members WHERE page = ?", page).fetchone()[0])

    def _join(self, one: int, other: int) -> None:
        codes = self._run("SELECT code FROM members WHERE subject IN (?, ?)", one, other).fetchall()
        if len(set(codes)) == len(codes):
            self._run("UPDATE members SET subject = ? WHERE subject = ?", one, other)

    def _title(self, code: str, title: str) -> str:
        """As that wiki spells it. A link to a section keeps its `#`, and so matches no article."""
        title = " ".join(title.replace("_", " ").split())
        capital = title[:1].upper()
        return capital + title[1:] if self._sites[code].capitalises and len(capital) == 1 else title

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._db.execute(statement, values)
        except sqlite3.OperationalError as error:
            raise OutputError(
                f"Cannot keep the articles in {self._folder}: {error}. Name a folder with "
                "more room with --scratch."
            ) from error
