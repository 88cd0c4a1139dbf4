import pytest
from office_files import docx, hidden_of, marks_of, paragraph, run, texts_of, theme, xml, zipped
from prose import Writer

from dejatext.readers import ReadOptions
from dejatext.readers.office.docx import read_docx
from dejatext.readers.outcome import NotReadError

WHITE, VANISH, TINY = '<w:color w:val="FFFFFF"/>', "<w:vanish/>", '<w:sz w:val="2"/>'
DARK = '<w:shd w:val="clear" w:fill="102040"/>'
INDENT = '<w:ind w:left="720"/>'
P, Q, R = (Writer(seed).paragraph(40) for seed in range(3))


def read(*blocks, **parts):
    return read_docx(docx(*blocks, **parts), ReadOptions())


def style(name, content="", parent="", title=""):
    head = f'<w:name w:val="{title or name}"/><w:basedOn w:val="{parent}"/>'
    return f'<w:style w:styleId="{name}">{head}{content}</w:style>'


def styles(*each):
    return xml("w:styles", "".join(each))


def styled(name, *runs):
    return paragraph(*runs, properties=f'<w:pStyle w:val="{name}"/>')


def table(content, cell="", whole="", row=""):
    cells = f"<w:trPr>{row}</w:trPr><w:tc><w:tcPr>{cell}</w:tcPr>{content}</w:tc>"
    return f"<w:tbl><w:tblPr>{whole}</w:tblPr><w:tr>{cells}</w:tr></w:tbl>"


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def begin(instruction):
    return f"{mark('begin')}<w:r><w:instrText>{instruction}</w:instrText></w:r>{mark('separate')}"


def vml_box(content, attributes=""):
    box = f"<v:textbox><w:txbxContent>{content}</w:txbxContent></v:textbox>"
    return f"<w:pict><v:shape {attributes}>{box}</v:shape></w:pict>"


def box(content, fill="FFFFFF", x=0):
    """A text box as Word saves it: twice."""
    paint = f'<a:solidFill><a:srgbClr val="{fill}"/></a:solidFill>' if fill else "<a:noFill/>"
    return (
        "<w:r><mc:AlternateContent><mc:Choice><w:drawing><wp:anchor>"
        f'<wp:positionH relativeFrom="page"><wp:posOffset>{x * 12700}</wp:posOffset></wp:positionH>'
        f'<wp:extent cx="{300 * 12700}" cy="900000"/><wp:wrapNone/><a:graphic><wps:wsp>'
        f"<wps:spPr>{paint}</wps:spPr><wps:txbx><w:txbxContent>{content}</w:txbxContent></wps:txbx>"
        "</wps:wsp></a:graphic></wp:anchor></w:drawing></mc:Choice>"
        f"<mc:Fallback>{vml_box(content)}</mc:Fallback></mc:AlternateContent></w:r>"
    )


def note(kind, text):
    content = f'<w:{kind} w:id="2">{paragraph(f"<w:r><w:{kind}Ref/></w:r>", " " + text)}</w:{kind}>'
    return xml(f"w:{kind}s", content)


def reference(kind):
    return f'<w:r><w:{kind}Reference w:id="2"/></w:r>'


@pytest.mark.parametrize("strict", [False, True])
def test_parts_are_found_by_their_relationships(strict):
    sheet = styles(style("berschrift1", title="heading 1"))
    blocks = styled("berschrift1", "Floods"), paragraph("The ri", "ver 𐌲")
    document = read(*blocks, styles=sheet, main="other.xml", strict=strict)
    assert document.text == "Floods\n\nThe river 𐌲"
    assert texts_of(document, "heading") == ["Floods"]


def test_tracked_changes_are_accepted():
    old = "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
    document = read(
        paragraph("The ", old, f"<w:ins>{run('new')}</w:ins>", " bridge"),
        paragraph(
            f"<w:moveFrom>{run('held.')}</w:moveFrom>", "It ", properties="<w:rPr><w:del/></w:rPr>"
        ),
        paragraph(f"<w:moveTo>{run('held.')}</w:moveTo>"),
        table(paragraph("A deleted row"), row="<w:del/>"),
        paragraph(run("Dark", f"<w:rPrChange><w:rPr>{WHITE}</w:rPr></w:rPrChange>")),
    )
    assert document.text == "The new bridge\n\nIt held.\n\nDark"
    assert not document.hidden


def test_notes_follow_the_body_once_and_leave_a_mark():
    document = read(
        paragraph("It rose", reference("footnote"), " and fell.", reference("endnote")),
        paragraph("Again.", reference("footnote")),
        footnotes=note("footnote", P),
        endnotes=note("endnote", Q),
    )
    assert document.text == f"It rose and fell.\n\nAgain.\n\n{P}\n\n{Q}"
    assert texts_of(document, "note") == [P, Q]
    assert marks_of(document)[:2] == ["It rose", "It rose and fell."]


def test_the_note_of_a_deleted_reference_goes_with_it():
    deleted = f"<w:del>{reference('footnote')}</w:del>"
    assert read(paragraph(P, deleted), footnotes=note("footnote", Q)).text == P


def test_a_text_box_is_read_once_and_splits_no_paragraph():
    document = read(paragraph("The river ", box(paragraph(P)), "rose."))
    assert document.text == f"The river rose.\n\n{P}"


def test_comments_headers_and_field_instructions_are_left_out():
    document = read(
        paragraph("See page ", begin("PAGEREF x"), "4", mark("end"), reference("comment")),
        comments=note("comment", Q),
        header=xml("w:hdr", paragraph("Running head")),
    )
    assert document.text == "See page 4"


def test_a_field_that_never_ends_costs_no_text_and_claims_none():
    document = read(paragraph(mark("begin")), paragraph(begin("BIBLIOGRAPHY")), paragraph(P))
    assert (document.text, document.regions) == (P, ())


def test_wrappers_tables_and_equations_keep_their_text():
    control = (
        f"<w:sdt><w:sdtPr/><w:sdtContent>{table(table(paragraph('In')))}</w:sdtContent></w:sdt>"
    )
    link = f"<w:hyperlink><w:smartTag>{run('a link')}</w:smartTag></w:hyperlink>"
    equation = "<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>"
    base = f"<w:rubyBase>{run('川')}</w:rubyBase>"
    ruby = f"<w:r><w:ruby><w:rt>{run('かわ')}</w:rt>{base}</w:ruby></w:r>"
    assert read(control, paragraph(link, " ", equation, " ", ruby)).text == "In\n\na link x=1 川"


def test_smartart_is_read():
    drawing = '<w:r><w:drawing><dgm:relIds r:dm="diagramData"/></w:drawing></w:r>'
    data = xml("dgm:dataModel", "<a:p><a:r><a:t>Rain</a:t></a:r></a:p>")
    assert read(paragraph(drawing), diagramData=data).text == "Rain"


def test_hyphens_tabs_and_line_breaks():
    soft, hard = "<w:r><w:softHyphen/></w:r>", "<w:r><w:noBreakHyphen/></w:r>"
    tab, line = "<w:r><w:tab/></w:r>", "<w:r><w:br/></w:r>"
    runs = "agree", soft, "ment", tab, "well", hard, "known", line, "end"
    document = read(paragraph(*runs, properties='<w:tabs><w:tab w:pos="1"/></w:tabs>'))
    assert document.text == "agreement\twell-known\nend"


@pytest.mark.parametrize(
    "chunk",
    [
        "<h1>Café</h1>",
        r"{\rtf1\outlinelevel0 Caf\'e9\par}",
        docx(paragraph("Café", properties='<w:outlineLvl w:val="0"/>')),
        'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
        "Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
        "<h1>Caf=C3=A9</h1>\n--b--\n",
    ],
    ids=["html", "rtf", "docx", "mht"],
)
def test_a_file_that_is_taken_in_is_read_in_its_place(chunk):
    document = read(paragraph(P), '<w:altChunk r:id="aFChunk"/>', paragraph(Q), aFChunk=chunk)
    assert document.text == f"{P}\n\nCafé\n\n{Q}"
    assert texts_of(document, "heading") == ["Café"]


def test_quote_and_bibliography_styles_are_inherited():
    sheet = styles(style("Quote"), style("Mine", parent="Quote"), style("Bibliography"))
    blocks = styled("Mine", P), styled("Quote", Q), styled("Bibliography", R)
    document = read(*blocks, styles=sheet)
    assert texts_of(document, "block-quote") == [f"{P}\n\n{Q}"]
    assert texts_of(document, "bibliography") == [R]


def test_citation_and_bibliography_fields():
    document = read(
        paragraph("So ", begin("ADDIN ZOTERO_ITEM CSL_CITATION {}"), "(Ames)", mark("end")),
        paragraph(begin("ADDIN ZOTERO_BIBL {} CSL_BIBLIOGRAPHY"), P),
        paragraph(Q),
        paragraph(mark("end")),
        paragraph(R),
    )
    assert marks_of(document) == ["So (Ames)"]
    assert texts_of(document, "bibliography") == [f"{P}\n\n{Q}"]


def test_a_block_that_stands_in_from_the_body_is_a_quotation():
    document = read(paragraph(P), paragraph(Q, properties=INDENT), paragraph(R))
    assert texts_of(document, "block-quote") == [Q]


@pytest.mark.parametrize(
    ("around", "inside"),
    [
        (INDENT, INDENT),
        ("", '<w:ind w:firstLine="720"/>'),
        ("", '<w:ind w:left="200"/>'),
        ("", '<w:ind w:left="720" w:hanging="720"/>'),
        ("", INDENT + '<w:numPr><w:numId w:val="1"/></w:numPr>'),
        ("", INDENT + '<w:jc w:val="center"/>'),
        ('<w:numPr><w:numId w:val="1"/></w:numPr>', INDENT),
    ],
)
def test_other_indents_are_not_quotations(around, inside):
    pairs = (R, ""), (P, around), (Q, inside), (R, around)
    document = read(*(paragraph(text, properties=each) for text, each in pairs))
    assert not texts_of(document, "block-quote")


@pytest.mark.parametrize(
    ("properties", "reason"),
    [
        (VANISH, "invisible"),
        ("<w14:textFill><w14:noFill/></w14:textFill>", "invisible"),
        (TINY, "tiny"),
        ('<w:w w:val="1"/>', "tiny"),
        (WHITE, "white"),
        ('<w:color w:val="FAFAF5"/>', "white"),
        ('<w:color w:val="000000" w:themeColor="background1"/>', "white"),
        ('<w:color w:themeColor="accent1"/>', "white"),
        ('<w:rStyle w:val="Child"/>', "white"),
        (f'<w:color w:val="102040"/>{DARK}', "background-coloured"),
    ],
)
def test_hidden_text_is_kept_apart(properties, reason):
    document = read(
        paragraph("The river ", run("secret", properties), "rose."),
        styles=styles(style("Base", f"<w:rPr>{WHITE}</w:rPr>"), style("Child", parent="Base")),
        theme=theme(lt1="FFFFFF", accent1="FEFEFE"),
    )
    assert document.text == "The river rose."
    assert hidden_of(document) == [("secret", reason)]
    assert document.flags == ("hidden-text",)


def test_white_letters_are_spaces_and_tiny_or_vanished_ones_are_nothing():
    gap = run("i", WHITE)
    runs = "The", gap, "ri", run("x", TINY), "ver", gap, "r", run("q", VANISH), "o"
    document = read(
        paragraph(*runs, run(" ", VANISH), "s", run(" ", TINY), "e", run(" ", WHITE), ".")
    )
    assert document.text == "The river rose ."
    assert document.flags


def test_hidden_quotation_marks_are_not_in_the_text():
    document = read(paragraph(run("“", WHITE), P, run("”", TINY)))
    assert (document.text, document.flags) == (P, ("hidden-text",))


@pytest.mark.parametrize(
    "shape",
    [
        box(paragraph(Q), x=-400),
        box(paragraph(Q), x=700),
        "<w:r>"
        + vml_box(paragraph(Q), 'style="position:absolute;left:-30in;width:2in"')
        + "</w:r>",
    ],
    ids=["left", "right", "vml"],
)
def test_a_box_off_the_page_is_hidden(shape):
    document = read(paragraph(P, shape))
    assert (document.text, hidden_of(document)) == (P, [(Q, "off-page")])


TITLE = paragraph(run("Floods", WHITE))
VISIBLE = {
    "shaded run": paragraph(run("Floods", WHITE + DARK)),
    "highlight": paragraph(run("Floods", WHITE + '<w:highlight w:val="darkBlue"/>')),
    "shaded paragraph": paragraph(run("Floods", WHITE), properties=DARK),
    "shaded style": styled("Banner", "Floods"),
    "automatic colour": paragraph("Floods", properties='<w:shd w:fill="000000"/>'),
    "cell": table(TITLE, cell=DARK),
    "nested cell": table(table(TITLE), cell=DARK),
    "table": table(TITLE, whole=DARK),
    "table style": table(TITLE, whole='<w:tblStyle w:val="Grid"/>'),
    "dark box": paragraph(box(TITLE, "102040")),
    "dark VML box": paragraph("<w:r>" + vml_box(TITLE, 'fillcolor="#123456 [3204]"') + "</w:r>"),
    "unfilled box": paragraph(box(TITLE, "")),
    "box at the edge": paragraph(box(paragraph("Floods"), x=-100)),
    "shape behind": paragraph(box("", "102040")) + TITLE,
    "darkened theme": paragraph(
        run("Floods", '<w:color w:themeColor="background1" w:themeShade="80"/>')
    ),
    "outline": paragraph(run("Floods", WHITE + "<w:outline/>")),
    "shown again": styled("Gone", run("Floods", '<w:vanish w:val="0"/>')),
    "hidden on the web": paragraph(run("Floods", "<w:webHidden/>")),
    "hidden paragraph mark": paragraph("Floods", properties=f"<w:rPr>{VANISH}{WHITE}</w:rPr>"),
    "small print": paragraph(run("Floods", '<w:sz w:val="10"/>')),
    "index entry": paragraph("Floods", begin('XE "flood"'), run("flood", VANISH), mark("end")),
    "pasted form": paragraph("Floods") + styled("Form", "Top of Form"),
}


@pytest.mark.parametrize("body", VISIBLE.values(), ids=VISIBLE)
def test_innocent_formatting_raises_no_flag(body):
    sheet = styles(
        style("Banner", f"<w:pPr>{DARK}</w:pPr><w:rPr>{WHITE}</w:rPr>"),
        style("Grid", f"<w:tblStylePr><w:tcPr>{DARK}</w:tcPr></w:tblStylePr>"),
        style("Gone", f"<w:rPr>{VANISH}</w:rPr>"),
        style("Form", parent="Gone", title="z-Top of Form"),
    )
    document = read(body, styles=sheet)
    assert (document.text, document.flags) == ("Floods", ())


@pytest.mark.parametrize(
    "parts",
    [
        {"background": '<w:background w:color="000000"/>'},
        {"header": xml("w:hdr", paragraph(box("", "102040")))},
    ],
    ids=["colour", "drawn from the header"],
)
def test_white_text_shows_on_a_dark_page(parts):
    document = read(TITLE, **parts)
    assert (document.text, document.flags) == ("Floods", ())


def test_a_banner_excuses_neither_white_spaces_nor_white_text_far_below():
    spaced = paragraph(box("", "102040"), "The", run("i", WHITE), "river")
    document = read(spaced, paragraph(Writer(4).paragraph(600)), paragraph(run(Q, WHITE)))
    assert document.text.startswith("The river")
    assert hidden_of(document) == [("i", "white"), (Q, "white")]


@pytest.mark.parametrize("body", [table(TITLE), paragraph(box(TITLE))], ids=["cell", "box"])
def test_white_text_in_a_plain_cell_or_box_is_hidden(body):
    assert hidden_of(read(body)) == [("Floods", "white")]


def test_circular_styles_odd_values_and_deep_nesting_are_read():
    sheet = styles(style("A", parent="B"), style("B", parent="A"))
    odd = '<w:sz w:val="big"/><w:color w:val="?" w:themeColor="text1" w:themeTint="zz"/>'
    body = styled("A", run(P, odd))
    for _ in range(80):
        body = table(body)
    assert read(body, styles=sheet).text == P


def nested(depth):
    inner = nested(depth - 1) if depth else "<p>Text</p>"
    return docx('<w:altChunk r:id="aFChunk"/>', aFChunk=inner)


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (docx(paragraph(P))[:-40], "unreadable"),
        (docx("<w:p>"), "unreadable"),
        (docx(paragraph(reference("footnote"))), "unreadable"),
        (docx('<w:altChunk r:id="missing"/>'), "unreadable"),
        (zipped({"notes.txt": P}), "unreadable"),
        (nested(3), "too-large"),
    ],
    ids=["cut short", "bad XML", "no notes", "no chunk", "other zip", "nested"],
)
def test_a_bad_file_gets_a_status(data, status):
    with pytest.raises(NotReadError) as caught:
        read_docx(data, ReadOptions())
    assert caught.value.status == status
