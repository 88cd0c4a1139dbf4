import io
import zipfile

import pytest
from marked_up import having, marked, page_of

from dejatext.readers.markup.epub import read_epub
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Flag, Role, Status

CONTAINER = '<container xmlns="urn:c"><rootfile full-path="book/all.opf"/></container>'


def page(body):
    return (
        '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/>'
        f'<link rel="stylesheet" href="../book/a.css"/></head><body>{body}</body></html>'
    )


def book(*chapters, items="", files=None):
    """The chapters are stored, and listed in the manifest, in reverse."""
    numbers = range(len(chapters))
    items += "".join(f'<item id="c{n}" href="ch%20{n}.xhtml"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": CONTAINER,
        "book/all.opf": f'<package xmlns="urn:p">{items}<spine>{spine}</spine></package>',
        "book/a.css": ".pale { color: white } aside { display: none }",
        **{f"book/ch {n}.xhtml": page(chapters[n]) for n in reversed(numbers)},
        **(files or {}),
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            if content is not None:
                archive.writestr(name, content)
    return data.getvalue()


def read(data):
    return read_epub(data, ReadOptions())


def encrypting(name):
    return {"META-INF/encryption.xml": f'<e xmlns="urn:e"><CipherReference URI="{name}"/></e>'}


def test_chapters_come_in_the_order_of_the_spine():
    document = read(book("<h1>One</h1>café&nbsp;noir", "two"))
    assert document.text == "One\n\ncafé noir\n\ntwo"
    assert having(Role.HEADING, document) == ["One"]


def test_notes_follow_the_book_and_pages_run_across_chapters():
    document = read(
        book(
            '<span epub:type="pagebreak" title="iv"/>It fell<a epub:type="noteref" href="#n">1</a>.'
            '<aside epub:type="footnote" id="n">Hale.</aside>',
            'Still <span epub:type="pagebreak" id="page_5"/>later.',
        )
    )
    assert marked(document) == "It fell^.\n\nStill later.\n\nHale."
    pages = [page_of(part, document) for part in ("fell", "Still", "later", "Hale")]
    assert pages == ["iv", "iv", "5", "iv"]


@pytest.mark.parametrize(
    ("kind", "listing"),
    [
        ('properties="nav"', '<nav epub:type="page-list"><a href="ch%200.xhtml#x">7</a></nav>'),
        (
            'media-type="application/x-dtbncx+xml"',
            "<ncx><pageTarget><navLabel><text>7</text></navLabel>"
            '<content src="ch%200.xhtml#x"/></pageTarget></ncx>',
        ),
    ],
)
def test_pages_from_the_page_list(kind, listing):
    item = f'<item id="l" href="list" {kind}/>'
    document = read(book('one <a id="x"/>two', items=item, files={"book/list": listing}))
    assert (document.text, page_of("two", document)) == ("one two", "7")


def test_the_books_style_sheets_apply():
    document = read(book('The<i class="pale">x</i>mill'))
    assert (document.text, document.flags) == ("The mill", (Flag.HIDDEN_TEXT,))


def test_the_words_behind_a_pictured_title_page_raise_no_flag():
    aside = '<p style="position:absolute;left:-999em">{}</p>'.format
    document = read(book(f'<div epub:type="titlepage">{aside("Mills")} {aside("Ada")}</div>One'))
    assert (document.text, document.flags) == ("One", ())
    assert [each.text for each in document.hidden] == ["Mills Ada"]


def test_drm_is_a_password_but_an_obfuscated_font_is_not():
    assert read(book("one", files=encrypting("book/font.otf"))).text == "one"
    with pytest.raises(NotReadError, match="DRM") as raised:
        read(book("one", files=encrypting("book/ch%200.xhtml")))
    assert raised.value.status is Status.PASSWORD


@pytest.mark.parametrize(
    "data",
    [
        book("one")[:200],
        book("one", "two", files={"book/ch 1.xhtml": None}),
        book("one", files={"book/all.opf": "<package"}),
        book("one", files={"META-INF/container.xml": "<container/>"}),
    ],
    ids=["cut short", "chapter missing", "bad listing", "no listing"],
)
def test_a_damaged_book_is_refused(data):
    with pytest.raises(NotReadError, match="damaged"):
        read(data)
