import pytest
from office_files import docx, hidden_of, pptx, texts_of

from dejatext.readers import ReadOptions
from dejatext.readers.office.pptx import read_pptx
from dejatext.readers.outcome import NotReadError

WHITE = '<a:solidFill><a:schemeClr val="bg1"/></a:solidFill>'
DARK = '<a:solidFill><a:schemeClr val="tx2"/></a:solidFill>'
DARK_SLIDE = f"<p:bg><p:bgPr>{DARK}</p:bgPr></p:bg>"


def read(*slides, **parts):
    return read_pptx(pptx(*slides, **parts), ReadOptions())


def run(text, fill="", size=1800):
    return f'<a:r><a:rPr sz="{size}">{fill}</a:rPr><a:t>{text}</a:t></a:r>'


def shape(text="", fill="", x=0, kind=""):
    slot = f'<p:ph type="{kind}"/>' if kind else ""
    place = f'<a:xfrm><a:off x="{x}" y="0"/><a:ext cx="2000000" cy="900000"/></a:xfrm>'
    body = f"<p:txBody><a:p>{text if '<' in text else run(text)}</a:p></p:txBody>"
    head = f"<p:nvSpPr><p:nvPr>{slot}</p:nvPr></p:nvSpPr>"
    return f"<p:sp>{head}<p:spPr>{place}{fill}</p:spPr>{body}</p:sp>"


def table(text):
    row = f"<a:tr><a:tc><a:txBody><a:p>{text}</a:p></a:txBody></a:tc></a:tr>"
    return f"<p:graphicFrame><a:graphic><a:tbl>{row}</a:tbl></a:graphic></p:graphicFrame>"


def tree(*shapes):
    return f"<p:spTree>{''.join(shapes)}</p:spTree>"


def test_slides_are_pages_in_the_order_shown_with_their_notes_last():
    notes = {0: tree(shape("Speak up", kind="body"), shape("1", kind="sldNum"))}
    document = read(tree(shape("First")), tree(), tree(shape("Third")), notes=notes)
    assert document.text == "First\n\nThird\n\nSpeak up"
    assert [(at, page.sheet) for at, page in document.pages] == [(0, 1), (7, 3), (14, 1)]
    assert texts_of(document, "note") == ["Speak up"]


def test_the_title_leads_and_groups_and_tables_follow():
    group = f"<p:grpSp><p:grpSp>{shape(run('In a') + '<a:br/>' + run('group'))}</p:grpSp></p:grpSp>"
    shapes = group, table(run("Cell")), shape("Floods", kind="ctrTitle"), shape("Foot", kind="ftr")
    document = read(tree(*shapes), layout=tree(shape("Click to add a title", kind="title")))
    assert document.text == "Floods\n\nIn a\ngroup\n\nCell"
    assert texts_of(document, "heading") == ["Floods"]


@pytest.mark.parametrize(
    ("hiding", "reason"),
    [
        (shape(run("secret", WHITE)), "white"),
        (shape(fill=DARK, x=5_000_000) + shape(run("secret", WHITE)), "white"),
        (shape(run("secret", DARK), DARK), "background-coloured"),
        (shape(run("secret", size=100)), "tiny"),
        (shape(run("secret", "<a:noFill/>")), "invisible"),
        (shape("secret", x=-3_000_000), "off-page"),
    ],
    ids=["white", "beside a shape", "dark", "tiny", "unfilled", "off the slide"],
)
def test_hidden_text_is_kept_apart(hiding, reason):
    document = read(tree(shape("Floods"), hiding))
    assert (document.text, document.flags) == ("Floods", ("hidden-text",))
    assert hidden_of(document) == [("secret", reason)]


TITLE = run("Floods", WHITE)


@pytest.mark.parametrize(
    ("slide", "parts"),
    [
        (tree(shape(TITLE, DARK)), {}),
        (tree(shape(fill=DARK), shape(TITLE)), {}),
        (tree("<p:pic/>", shape(TITLE)), {}),
        (tree(table(TITLE)), {}),
        (DARK_SLIDE + tree(shape(TITLE)), {}),
        (tree(shape(TITLE)), {"master": DARK_SLIDE}),
        (tree(shape(TITLE)), {"master": tree(shape(fill=DARK))}),
        (tree(shape(TITLE, kind="title")), {"layout": tree(shape("", DARK, 5_000_000, "title"))}),
    ],
    ids=["fill", "shape", "picture", "table", "slide", "master", "banner", "inherited fill"],
)
def test_white_text_on_something_raises_no_flag(slide, parts):
    document = read(slide, **parts)
    assert (document.text, document.flags) == ("Floods", ())


@pytest.mark.parametrize("data", [pptx(tree(shape("Text")))[:-40], docx()], ids=["cut", "docx"])
def test_a_bad_file_is_unreadable(data):
    with pytest.raises(NotReadError) as caught:
        read_pptx(data, ReadOptions())
    assert caught.value.status == "unreadable"
