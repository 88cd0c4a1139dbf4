import pytest
from marked_up import having, marked
from prose import Writer

from dejatext.readers.markup.markdown import read_markdown
from dejatext.readers.options import ReadOptions
from dejatext.text.document import Flag, Role

ESSAY = Writer(2).paragraph(40)


def read(source, encoding="utf-8"):
    return read_markdown(source.encode(encoding), ReadOptions())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_markup_goes_and_regions_stay(encoding):
    source = "# Mills\r\n\r\nA *wa*ter [mill](a.html)\r\n![alt](a.png) &amp; `pond`.\r\n\r\n> Café."
    document = read(source, encoding)
    assert document.text == "Mills\n\nA water mill & pond.\n\nCafé."
    assert having(Role.HEADING, document) == ["Mills"]
    assert having(Role.BLOCK_QUOTE, document) == ["Café."]


def test_front_matter_gives_only_what_a_page_would_show():
    source = '---\ntitle: "Mills"\nlayout: post\ntags:\n  - a\nabstract: |\n  In short.\n---\nText.'
    assert read(source).text == "Mills\n\nIn short.\n\nText."


def test_notes_and_citations():
    document = read("It fell[^a] in^[Or June.] May [@hale, p. 3].\n\n[^a]: Hale.\n\nThe end.")
    assert marked(document) == "It fell^ in^ May^.\n\nThe end.\n\nOr June.\n\nHale."
    assert having(Role.NOTE, document) == ["Or June.", "Hale."]


def test_inline_html():
    document = read('The<span style="color:white">x</span>mill <!-- no -->\n\n<!-- nor\n\nthis -->')
    assert (document.text, document.flags) == ("The mill", (Flag.HIDDEN_TEXT,))


def test_tables_and_link_definitions():
    assert read("a | b\n--|--\n[c][1] | d\n\n[1]: b.html").text == "a b\nc d"


def test_an_indented_essay_is_prose():
    assert read("    The *mill*\n    stood.\n\n\tIt fell.").text == "The mill stood.\n\nIt fell."


@pytest.mark.parametrize(
    "shape",
    [
        "---\n{}\n---\nEnd",
        "---\nName: Ada\n\n{}\n\n---\nEnd",
        "---\nIntroduction: {}\n---\nEnd",
        "```\n{}",
        "``` {}\n```",
        "[^unused]: {}",
        '[1]: Hale "{}"',
        "a | b\n--|--\nc | d | {}",
        ">" * 200 + " {}",
        "".join("  " * depth + "- a\n" for depth in range(60)) + "\n{}",
        "The <script> tag.\n\n{}",
        "<title>\n\n{}",
        "<!-- never closed\n\n{}",
        "<{}>",
        "<?{}",
        "<p {}",
    ],
    ids=lambda shape: repr(shape[:20]),
)
def test_odd_formatting_loses_nothing(shape):
    assert ESSAY in read(shape.format(ESSAY)).text


def test_words_in_angle_brackets_are_not_a_tag():
    assert read("Dear <insert name here>, hello").text == "Dear <insert name here>, hello"
