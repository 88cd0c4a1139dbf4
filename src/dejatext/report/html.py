"""A result as one HTML page that needs no script and no network."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from dejatext.detect.result import CheckedDocument, Kind, Match, Result
from dejatext.readers.names import one_line
from dejatext.report.overview import build_overview, count, name_pages, percent
from dejatext.store.atomic import write_whole
from dejatext.text.document import Span

# Whole books would make the page slow to open. Their matching passages are still shown.
_LONGEST_WHOLE_TEXT = 200_000
_MOST_PAIRS = 50
_UNFIT_FOR_HTML = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")

Pieces = list[tuple[str, int]]
"""A text cut at its marks. Each piece has the number of its mark, from 1, or else 0."""


def to_html(
    result: Result,
    *,
    anonymise: bool = False,
    submission: str | None = None,
    review: object = None,
    review_url: str | None = None,
) -> str:
    """The report as a string."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("dejatext.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        count=count,
        percent=percent,
        one_line=one_line,
        pages=name_pages,
        thousands="{:,}".format,
        both_sides=_both_sides,
        sentence_pairs=_sentence_pairs,
        whole_text=_whole_text,
    )
    page = environment.get_template("report.html").render(
        result=result,
        overview=build_overview(result),
        longest_whole_text=_LONGEST_WHOLE_TEXT,
        most_pairs=_MOST_PAIRS,
    )
    return _UNFIT_FOR_HTML.sub("\ufffd", page)


def write_html(result: Result, path: str | os.PathLike[str]) -> None:
    """Save the report, whole or not at all."""
    with write_whole(Path(path)) as file:
        file.write(to_html(result).encode())


def _both_sides(match: Match) -> tuple[Pieces, Pieces]:
    return (
        _cut(match.text, match.span.start, (here for here, _ in match.shared)),
        _cut(match.source_text, match.source_span.start, (there for _, there in match.shared)),
    )


def _sentence_pairs(match: Match) -> list[tuple[str, str]]:
    """Where few words are shared, the sentences that say the same are the evidence."""
    here, there = match.span.start, match.source_span.start
    return [
        (
            match.text[pair.span.start - here : pair.span.end - here],
            match.source_text[pair.source_span.start - there : pair.source_span.end - there],
        )
        for pair in match.sentences
        if match.kind not in (Kind.VERBATIM, Kind.EDITED)
    ]


def _whole_text(document: CheckedDocument) -> Pieces:
    return _cut(document.text, 0, (match.span for match in document.matches))


def _cut(text: str, offset: int, marks: Iterable[Span]) -> Pieces:
    """`text` begins at `offset` of its document. In a source, marks may overlap or be unsorted."""
    pieces = []
    done = 0
    for number, mark in enumerate(sorted(marks), start=1):
        start, end = max(done, mark.start - offset), max(done, mark.end - offset)
        pieces += [(text[done:start], 0), (text[start:end], number)]
        done = end
    pieces.append((text[done:], 0))
    return [piece for piece in pieces if piece[0]]
