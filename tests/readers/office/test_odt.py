import pytest
from office_files import hidden_of, marks_of, odt, texts_of
from prose import Writer

from dejatext.readers import ReadOptions
from dejatext.readers.office.odt import read_odt
from dejatext.readers.outcome import NotReadError

P, Q, R = (Writer(seed).paragraph(40) for seed in range(3))


def style(name, family, properties="", parent=""):
    group = f"<style:{family}-properties {properties}/>"
    names = f'style:name="{name}" style:family="{family}" style:parent-style-name="{parent}"'
    return f"<style:style {names}>{group}</style:style>"


SHARED = style("Base", "text", 'fo:color="#ffffff"') + style("Quotations", "paragraph")
AUTOMATIC = (
    style("white", "text", parent="Base")
    + style("tiny", "text", 'fo:font-size="1pt"')
    + style("shrunk", "text", 'fo:font-size="5%"')
    + style("gone", "text", 'text:display="none"')
    + style("quote", "paragraph", parent="Quotations")
    + style("indented", "paragraph", 'fo:margin-left="1.27cm"')
    + style("dark", "paragraph", 'fo:background-color="#102040"')
    + style("dark", "table-cell", 'fo:background-color="#102040"')
    + style("dark", "graphic", 'draw:fill="solid" draw:fill-color="#102040"')
    + style("plain", "graphic", 'draw:fill="none"')
)


def read(*blocks, **parts):
    return read_odt(odt("".join(blocks), AUTOMATIC, SHARED, **parts), ReadOptions())


def p(content, name=""):
    return f'<text:p text:style-name="{name}">{content}</text:p>'


def span(content, name):
    return f'<text:span text:style-name="{name}">{content}</text:span>'


def frame(content, name="plain", x="1cm"):
    place = f'draw:style-name="{name}" svg:x="{x}" svg:width="8cm"'
    return f"<draw:frame {place}><draw:text-box>{content}</draw:text-box></draw:frame>"


def table(content, name=""):
    cell = f'<table:table-cell table:style-name="{name}">{content}</table:table-cell>'
    return f"<table:table><table:table-row>{cell}</table:table-row></table:table>"


def test_white_space_and_hyphens():
    text = "\n The\n  river<text:s/>rose<text:tab/>over\u00adnight<text:line-break/>up\u2011hill "
    assert read(p(text)).text == "The river rose\tovernight\nup-hill"


def test_changes_are_accepted_and_comments_and_headers_left_out():
    changes = (
        f"<text:tracked-changes><text:deletion>{p('old')}</text:deletion></text:tracked-changes>"
    )
    comment = f"<office:annotation>{p('Really?')}</office:annotation>"
    body = p(f"The <text:change/><text:change-start/>new<text:change-end/>{comment} bridge")
    assert read(changes, body, header=p("Running head")).text == "The new bridge"


def test_notes_and_boxes_split_no_paragraph():
    note = "<text:note><text:note-citation>1</text:note-citation>"
    note += f"<text:note-body>{p(P)}</text:note-body></text:note>"
    document = read(p(f"The river{note} rose{frame(p(Q))} overnight."), table(p(R)))
    assert document.text == f"The river rose overnight.\n\n{Q}\n\n{R}\n\n{P}"
    assert (texts_of(document, "note"), marks_of(document)) == ([P], ["The river"])


def test_a_shape_gives_its_description_but_a_picture_does_not():
    shape = f"<draw:rect><svg:desc>A blue box</svg:desc>{p('Label')}</draw:rect>"
    picture = "<draw:frame><draw:image/><svg:desc>A picture of text</svg:desc></draw:frame>"
    assert read(p(shape + picture), p(P)).text == f"Label\n\n{P}\n\nA blue box"


def test_regions():
    document = read(
        "<text:h>Floods</text:h>",
        p("We lost the barn.", "quote"),
        *(p(P), p(Q, "indented"), p(R)),
        f"<text:list><text:list-item>{p(P, 'indented')}</text:list-item></text:list>",
        f"<text:bibliography><text:index-body>{p('Ames')}</text:index-body></text:bibliography>",
    )
    assert texts_of(document, "heading") == ["Floods"]
    assert texts_of(document, "block-quote") == ["We lost the barn.", Q]
    assert texts_of(document, "bibliography") == ["Ames"]


@pytest.mark.parametrize(
    ("block", "reason"),
    [
        (p(span(Q, "white")), "white"),
        (table(p(span(Q, "white"))), "white"),
        (p(span(Q, "tiny")), "tiny"),
        (p(span(Q, "shrunk")), "tiny"),
        (p(span(Q, "gone")), "invisible"),
        (f'<text:section text:display="none">{p(Q)}</text:section>', "invisible"),
        (p(frame(p(Q), x="40cm")), "off-page"),
    ],
    ids=["white", "in a cell", "tiny", "shrunk", "gone", "section", "off the page"],
)
def test_hidden_text_is_kept_apart(block, reason):
    document = read(p(P), block)
    assert (document.text, document.flags) == (P, ("hidden-text",))
    assert hidden_of(document) == [(Q, reason)]


def test_white_letters_are_spaces_and_tiny_ones_are_nothing():
    assert read(p(f"The{span('i', 'white')}ri{span('x', 'tiny')}ver")).text == "The river"


TITLE = span("Floods", "white")


@pytest.mark.parametrize(
    ("block", "parts"),
    [
        (p(TITLE, "dark"), {}),
        (table(p(TITLE), "dark"), {}),
        (p(frame(p(TITLE), "dark")), {}),
        (p(frame(p(TITLE))), {}),
        (p(frame("", "dark") + TITLE), {}),
        (p(TITLE), {"page": 'fo:background-color="#000000"'}),
        (p(TITLE), {"header": p(frame("", "dark"))}),
        (p('Floods<text:alphabetical-index-mark text:string-value="flood"/>'), {}),
    ],
    ids=["paragraph", "cell", "frame", "unfilled", "behind", "page", "header", "index entry"],
)
def test_innocent_formatting_raises_no_flag(block, parts):
    document = read(block, **parts)
    assert (document.text, document.flags) == ("Floods", ())


@pytest.mark.parametrize(
    ("data", "status"),
    [(odt("<<", manifest="<encryption-data/>"), "password"), (odt(p(P))[:-40], "unreadable")],
    ids=["encrypted", "cut short"],
)
def test_a_bad_file_gets_a_status(data, status):
    with pytest.raises(NotReadError) as caught:
        read_odt(data, ReadOptions())
    assert caught.value.status == status
