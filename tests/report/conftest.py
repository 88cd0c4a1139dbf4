from functools import cache
from itertools import count

import pytest
from prose import Writer

from dejatext import CheckedDocument, Document, Kind, Match, Result, Source, Span, Status, check
from dejatext.detect.caveats import Caveat, Code
from dejatext.detect.checked import OtherSource
from dejatext.detect.result import Settings
from dejatext.report import to_html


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
        caveats=(Caveat(Code.OTHER, detail="Translations were not looked for."),),
    )


@pytest.fixture
def show(page, tmp_path):
    """Open a result's report from a file, at an address within it."""
    numbers = count()

    def show(result, address="", **options):
        path = tmp_path / f"report-{next(numbers)}.html"
        path.write_text(to_html(result, **options), "utf-8")
        page.goto(f"{path.as_uri()}#/{address}")
        return page

    return show


@pytest.fixture(scope="session")
def course():
    """Gives the result of a class with every sort of sharing. `late` essays join it."""
    writer = Writer(6)
    prompt, common, book, quote, secret, twice = (
        writer.paragraph(n) for n in (40, 52, 91, 39, 65, 39)
    )
    words = writer.words(80)
    edited = writer.join(writer.edit(words, 0.1))
    references = "References\n\n" + "\n".join(
        f"{name}, A. B. ({1990 + n}). {writer.paragraph(7)} Journal of Tides, {n}(2), 11-{20 + n}."
        for n, name in enumerate(["Abara", "Baptiste", "Castell", "Dunmore"])
    )
    essays = {
        "ada/essay": writer.around(
            prompt, common, book, f"“{quote}” (Abara, 2014, p. 3)", references
        ),
        "ben/draft": writer.around(secret, twice),
        "ben/essay": writer.around(prompt, common, secret, edited),
        "cy/essay": writer.around(common, secret, references),
        "di/essay": writer.around(common, writer.join(words), f"“{twice}”"),
        "ed/essay": writer.around(prompt),
    }
    sources = [
        Document(writer.around(book, quote), "book"),
        Document(writer.around(book), "reprint"),
    ]

    @cache
    def run(late=False, **options):
        texts = essays | ({"abe/essay": Writer(7).around(common)} if late else {})
        documents = [
            Document(text, name, submission=name.split("/")[0]) for name, text in texts.items()
        ]
        template = Document(prompt, "task")
        return check(documents, sources, template=template, words_only=True, workers=1, **options)

    return run
