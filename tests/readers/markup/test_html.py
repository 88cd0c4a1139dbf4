import pytest
from marked_up import having, marked, page_of
from prose import Writer

from dejatext.readers.markup.html import read_html
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Flag, Role

ESSAY = Writer(1).paragraph(60)
MENU = '<a href="/">Home</a> | <a href="/shop">Our shop</a>'


def read(markup, **options):
    data = markup if isinstance(markup, bytes) else markup.encode()
    return read_html(data, ReadOptions(**options))


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Just words", "Just words"),
        (
            "<p>The mi<b>ll</b>\n   stood.<p>It&nbsp;fell &amp; burnt.",
            "The mill stood.\n\nIt fell & burnt.",
        ),
        ("one<br>two<br/> <br>three", "one\ntwo\n\nthree"),
        ("<ul><li>one<li>two</ul><table><tr><td>a<td>b<tr><td>c</table>", "one\ntwo\n\na b\nc"),
        ("<pre>one\r\ntwo\n\nthree</pre>", "one\ntwo\n\nthree"),
        ("<title>Tab</title><script>a<b</script><style>p{}</style><!-- no -->yes", "yes"),
        ("<html><body>one</body></html> two", "one two"),
        ('<head><title/><script src="a.js"/></head><p>a <![CDATA[<b> & c]]></p>', "a <b> & c"),
        ('mi<div style="display:inline">ll</div><i style="display:block">pond</i>', "mill\npond"),
        ("<ruby>水車<rp>(</rp><rt>すいしゃ</rt><rp>)</rp></ruby>小屋", "水車小屋"),
        ("<q>She said <q>no</q></q>.", "“She said ‘no’”."),
        ('<q style="quotes: none">no</q>', "no"),
        ("<details><summary>More</summary>folded</details>", "More\n\nfolded"),
        ("", ""),
    ],
)
def test_text_is_what_a_browser_shows(markup, text):
    assert read(markup).text == text


@pytest.mark.parametrize("declared", ["", "utf-8", "iso-8859-1", "utf-16", "nonsense"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_page_may_be_saved_in_another_encoding_than_it_declares(declared, encoding):
    text = "El niño leyó “un libro” en el café, y pagó 3 € por él."
    meta = f'<meta charset="{declared}">' * bool(declared)
    assert read(f"{meta}<p>{text}".encode(encoding)).text == text


def test_a_declaration_decides_a_short_text_and_the_option_overrides_it():
    data = '<meta charset="koi8-r"><p>Да'.encode("koi8-r")
    assert read(data).text == "Да"
    assert read(data, encoding="cp1251").text == "дБ"


def test_site_furniture_is_left_out():
    page = (
        f"<header>Mill News {MENU}</header><nav><h2>Menu</h2>{MENU}</nav>"
        f"<main><header><h1>Mills</h1></header><p>{ESSAY}</p><button>Share</button></main>"
        f'<div class="sidebar">{MENU}</div><footer>All rights reserved.</footer>'
    )
    assert read(page).text == f"Mills\n\n{ESSAY}"


@pytest.mark.parametrize(
    "opening",
    [
        "<nav>",
        f"<nav>{MENU * 100}",
        "<main>Title</main><footer>",
        '<div class="menu">',
        '<nav><a href="/">',
        "<button>",
        "<noscript>",
        "<form>",
        '<a class="backlink">',
        '<span class="pagenum">',
        '<a role="doc-noteref" href="#fn1">',
        '<span class="sr-only">',
    ],
)
def test_prose_is_kept_whatever_it_stands_in(opening):
    assert ESSAY in read(opening + ESSAY).text


def test_prose_cannot_be_hidden_in_many_small_menus():
    assert read("<nav>The mill stood by the river.</nav>" * 200).text.count("mill") > 180


def test_an_essay_keeps_its_own_header_and_footer():
    text = read(f"<header>By Ada</header><p>{ESSAY}</p><footer>Source: Hale</footer>").text
    assert text == f"By Ada\n\n{ESSAY}\n\nSource: Hale"


def test_regions():
    document = read(
        '<h2 id="references">Mills</h2><blockquote><p>one<p>two</blockquote><p>Mine.'
        '<div id="refs" class="references csl-bib-body"><div>Hale 1990</div></div><p>After.'
    )
    assert having(Role.HEADING, document) == ["Mills"]
    assert having(Role.BLOCK_QUOTE, document) == ["one\n\ntwo"]
    assert having(Role.BIBLIOGRAPHY, document) == ["Hale 1990"]


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        (
            '<a href="#fn1" role="doc-noteref"><sup>1</sup></a>',
            '<li id="fn1">Hale.<a href="#fnref1">↩︎</a></li>',
        ),
        (
            '<a href="#_ftn1"><span>[1]</span></a>',
            '<div id="ftn1"><a href="#_ftnref1">[1]</a> Hale.</div>',
        ),
        (
            '<sup><a href="#cite_note-a-1">[1]</a></sup>',
            '<li id="cite_note-a-1"><a href="#cite_ref-a">^</a> Hale.</li>',
        ),
        ('<sup><a href="#x">*</a></sup>', '<aside role="doc-footnote">Hale.</aside>'),
    ],
)
def test_notes_follow_the_body(mark, note):
    document = read(f"<p>It fell{mark} in May.</p>{note}<p>The end.</p>")
    assert marked(document) == "It fell^ in May.\n\nThe end.\n\nHale."
    assert having(Role.NOTE, document) == ["Hale."]


def test_powers_and_ordinary_links_are_not_note_marks():
    assert marked(read('5 m<sup>2</sup>, table <a href="#t">3</a>')) == "5 m2, table 3"


def test_printed_pages():
    document = read(
        'one <span class="pagenum">[Pg 12]</span>two <i role="doc-pagebreak" title="13"></i>end'
    )
    assert document.text == "one two end"
    assert (page_of("two", document), page_of("end", document)) == ("12", "13")


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ('<span style="color: #FFF">SECRET</span>', "white"),
        ('<span style="color: rgb(252, 253, 254)"><b>SECRET</b></span>', "white"),
        ('<font color="ffffff">SECRET</font>', "white"),
        ('<style>.c1{color:white}</style><span class="c1">SECRET</span>', "white"),
        ('<style>p>i{color:white!important}</style><i style="color:red">SECRET</i>', "white"),
        ('<style>#a{color:white} i.b{color:red}</style><i id="a" class="b">SECRET</i>', "white"),
        ('<link rel="stylesheet" href="fonts.css"><i style="color:white">SECRET</i>', "white"),
        ('<span style="background: navy; color: navy">SECRET</span>', "background-coloured"),
        ('<span style="color: transparent">SECRET</span>', "invisible"),
        ('<span style="font-size: 1pt">SECRET</span>', "tiny"),
        ('<span style="font: 0/0 serif">SECRET</span>', "tiny"),
        ('<i style="font-size: 30%"><i style="font-size: .3em">SECRET</i></i>', "tiny"),
        ('<span style="position: absolute; left: -9999px">SECRET</span>', "off-page"),
    ],
)
def test_tricks_are_kept_apart_and_flagged(markup, reason):
    document = read(f"<p>The mill {markup} stood.")
    assert document.text == "The mill stood."
    assert [(each.text, each.reason) for each in document.hidden] == [("SECRET", reason)]
    assert document.flags == (Flag.HIDDEN_TEXT,)


@pytest.mark.parametrize(
    "markup",
    [
        'The<span style="color:white">x</span>mill',
        'The<span style="opacity:0">x</span>mill',
        'The mi<span style="display:none">zz</span>ll',
        '<span hidden>"</span>The mill<span hidden>"</span>',
        '<q style="color:white"><i style="color:black">The mill</i></q><i style="color:#fff">"</i>',
    ],
)
def test_disguised_words_come_out_as_they_look(markup):
    document = read(markup)
    assert (document.text, document.flags) == ("The mill", (Flag.HIDDEN_TEXT,))


@pytest.mark.parametrize(
    "markup",
    [
        "<p hidden>ASIDE</p>",
        '<p style="display:none">ASIDE</p>',
        '<p style="visibility:hidden">ASIDE</p>',
        '<style>@media screen{.a{display:none}}</style><p class="a">ASIDE</p>',
        '<style>.sr-only{position:absolute;left:-9999px}</style><p class="sr-only">ASIDE</p>',
        '<p style="position:absolute;clip:rect(0, 0, 0, 0)">ASIDE</p>',
        '<p style="background:url(logo.png);text-indent:-9999px">ASIDE</p>',
    ],
)
def test_what_ordinary_pages_hide_raises_no_flag(markup):
    document = read(f"<p>Seen.</p>{markup}")
    assert (document.text, document.flags) == ("Seen.", ())
    assert document.hidden[0].text == "ASIDE"


@pytest.mark.parametrize(
    "markup",
    [
        '<div style="background:#123"><h1 style="color:white">Seen</h1></div>',
        '<body bgcolor="black" text="white">Seen',
        '<table><tr bgcolor="#000080"><td><font color="white">Seen</table>',
        '<p style="background:url(a.jpg) white;color:white">Seen',
        '<p style="background:var(--dark);color:white">Seen',
        '<link rel="stylesheet" href="a.css"><div class="hero"><p style="color:white">Seen',
        '<p style="color:white;text-shadow:0 0 2px black">Seen',
        '<div style="font-size:0"><p style="font-size:1rem">Seen',
        '<div style="visibility:hidden"><p style="visibility:visible">Seen',
        '<body style="opacity:0">Seen',
        '<p style="color:#999;font-size:7pt" aria-hidden="true">Seen',
        "<style>@media print{p{display:none}} p::after{color:white} p:odd(x{</style><p>Seen",
        "<style>p{display:none} @media(min-width:9em){p{display:block}}</style><p>Seen",
        "<style>@media(min-width:9999em){p{display:none}} p:unknown{display:none}</style><p>Seen",
    ],
)
def test_visible_text_is_not_taken_for_hidden(markup):
    document = read(markup)
    assert (document.text, document.hidden, document.flags) == ("Seen", (), ())


def test_a_page_that_a_script_would_show_is_read():
    assert ESSAY in read(f"Loading<div hidden>{ESSAY} {ESSAY}</div><script>show()</script>").text


@pytest.mark.parametrize("tag", ["div", "span", "blockquote", 'div class="footnote"'])
def test_deep_nesting_loses_nothing(tag):
    assert read(f"<{tag}>word " * 3000).text.split() == ["word"] * 3000


def test_nesting_has_a_limit_that_sloppy_tables_do_not_reach():
    assert read("<table>" + "<tr><td><div></td>" * 10_001 + "</table>word").text == "word"
    with pytest.raises(NotReadError, match="nested over 10,000 deep"):
        read("<div>" * 100_000 + "word")
