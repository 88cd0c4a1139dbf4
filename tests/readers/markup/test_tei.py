import pytest
from marked_up import having, marked, page_of

from dejatext.readers.markup.tei import read_tei
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Role


def read_xml(source, encoding="utf-8"):
    return read_tei(source.encode(encoding), ReadOptions())


def read(body):
    return read_xml(
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Header</title></teiHeader>'
        f"<text><body>{body}</body></text></TEI>"
    )


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "<p>The <hi>m</hi>ill\n  stood.</p><lg><l>one</l><l>two-</l></lg>",
            "The mill stood.\n\none\ntwo-",
        ),
        ("<p><choice> <sic>teh</sic> <corr>the</corr> </choice>m</p>", "them"),
        ("<p><choice><abbr>Dr</abbr><expan>Doctor</expan></choice></p>", "Doctor"),
        ("<p>a <app><rdg>red</rdg><lem>grey</lem></app> mill</p>", "a grey mill"),
        ("<p>a <del>old</del> mi<subst> <del>x</del> <add>ll</add> </subst>s</p>", "a mills"),
        (
            '<p>agree-\n  <lb break="no"/>\n  ment well-<lb/>known<lb/>end</p>',
            "agreement well-\nknown\nend",
        ),
        ("<p>He said <q>go <quote>now</quote></q>.</p>", "He said “go ‘now’”."),
        ("<p>„<q>Geh</q>“ <q>«va»</q></p>", "„Geh“ «va»"),
        ("<p><s><w>It</w><w>fell</w><pc>.</pc></s><s><w>So</w></s></p>", "It fell. So"),
    ],
)
def test_reading_text(body, text):
    assert read(body).text == text


def test_a_word_survives_a_page_break_with_its_running_head():
    document = read(
        '<pb n="iv"/><p>An agree-<lb break="no"/>\n<fw type="catch">ment</fw>\n<pb n="1"/>\n'
        "<fw>Of Mills</fw>\nment stood.<pb/>Later.</p>"
    )
    assert document.text == "An agreement stood. Later."
    assert [page_of(part, document) for part in ("An", "stood", "Later")] == ["iv", "1", "3"]


def test_notes_and_regions():
    document = read(
        '<pb n="9"/><head>Mills</head><p>It fell<note n="1"><p>Hale.</p></note> in May.</p>'
        '<pb n="10"/><cit><quote>Theirs.</quote></cit>'
        "<listBibl><bibl>Hale 1990</bibl><bibl>Ames 2001</bibl></listBibl>"
    )
    assert marked(document).startswith("Mills\n\nIt fell^ in May.\n\nTheirs.")
    assert having(Role.HEADING, document) == ["Mills"]
    assert having(Role.BLOCK_QUOTE, document) == ["Theirs."]
    assert having(Role.BIBLIOGRAPHY, document) == ["Hale 1990\nAmes 2001"]
    assert (having(Role.NOTE, document), page_of("Hale.", document)) == (["Hale."], "9")


def test_other_xml_gives_its_text_in_order():
    source = "<a><name>Ada</name><del>kept</del><b>The <i>m</i>ill<!-- no --> stood.</b></a>"
    assert read_xml(source).text == "Ada\n\nkept\n\nThe mill stood."


def test_xhtml_is_read_as_a_page():
    assert read_xml("<html><head><title>Tab</title></head><body>Text</body></html>").text == "Text"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_file_may_be_saved_in_another_encoding_than_it_declares(encoding):
    text = "El niño leyó “un libro” en el café."
    assert read_xml(f'<?xml version="1.0" encoding="UTF-8"?><a>{text}</a>', encoding).text == text


@pytest.mark.parametrize(
    "source", ["<TEI><p>cut", "<a>" * 1000 + "</a>" * 1000], ids=["cut", "deep"]
)
def test_bad_xml_is_refused(source):
    with pytest.raises(NotReadError):
        read_xml(source)
