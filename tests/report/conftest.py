import pytest

from dejatext import CheckedDocument, Kind, Match, Result, Source, Span, Status
from dejatext.detect.result import OtherSource, Settings


@pytest.fixture
def result():
    """An edited passage with its halves swapped, among names and text full of markup."""
    text = "𝒜😀 Mine. <b>tide & salt</b>\0 then the reef\ud800. Mine again."
    source = "Theirs. the reef, and <b>tide & salt</b>."

    def find(part, whole):
        return Span(whole.index(part), whole.index(part) + len(part))

    span = find("<b>tide & salt</b>\0 then the reef", text)
    source_span = find("the reef, and <b>tide & salt</b>", source)
    match = Match(
        span=span,
        source="<i>book</i>.txt",
        source_span=source_span,
        kind=Kind.EDITED,
        words=5,
        text=span.of(text),
        source_text=source_span.of(source),
        shared=tuple(
            (find(part, text), find(part, source)) for part in ("<b>tide & salt</b>", "the reef")
        ),
        also=(OtherSource(span, "copy.txt", Span(3, 30), Kind.VERBATIM),),
        also_count=12,
    )
    odd_name = "[red]<script>\x1b[2J\udce9.txt"
    return Result(
        documents=(
            CheckedDocument(odd_name, Status.READ, "", "utf-8", 1000, text, (match,)),
            CheckedDocument("honest.txt", Status.READ, "", "cp1252", 2, "All mine."),
            CheckedDocument("most.txt", Status.READ, "", "utf-8", 10, text, (match,)),
            CheckedDocument("scan.pdf", Status.UNREADABLE, "scan.pdf is a PDF.", "", 0, ""),
        ),
        sources=(
            Source("<i>book</i>.txt", Status.READ, "", "utf-8", 7),
            Source("blank.txt", Status.EMPTY, "blank.txt is empty.", "utf-8", 0),
        ),
        settings=Settings(min_words=12),
        not_checked=("Translations were not looked for.",),
    )
