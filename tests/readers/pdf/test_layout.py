"""A passage comes out of a PDF in one piece, and with its place."""

from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest

import pytest
from pdfs import HEIGHT, LEFT, TOP, block, flat, parts, pdf, raised, read, row, text, width, wrap
from prose import Writer, coverage, matches_of, span_of

from dejatext import Span
from dejatext.readers.options import ReadOptions
from dejatext.readers.pdf import page_boxes, read_pdf
from dejatext.text.document import Page, Role

OPTIONS = ReadOptions()


def prose(seed, count):
    return Writer(seed).paragraph(count).encode("ascii", "ignore").decode()


P, Q, R = prose(1, 90), prose(2, 60), prose(3, 45)


def split(lines, count):
    size = -(-len(lines) // count)
    return [lines[at : at + size] for at in range(0, len(lines), size)]


def test_hyphens_and_ligatures_do_not_defeat_a_match():
    lines = [*wrap(Q), "Then came an agree-", "ment in the well-", "known o#ce of the mayor."]
    document = read_pdf(pdf(block(lines, font="Mapped"), codes={"#": "ﬃ"}), OPTIONS)
    assert "agree-\nment in the well-\nknown office" in document.text
    source = f"{Q} Then came an agreement in the well-known office of the mayor."
    (match,) = matches_of(document.text, source)
    assert match.kind == "verbatim"
    assert coverage([match], span_of("known office of the mayor", document.text)) == 1


def test_the_ligatures_and_accents_of_old_tex_fonts_are_mended():
    page = text(b"The \x1crst o\x1ece in Z\xa8urich", font="Mapped")
    document = read_pdf(pdf(page, codes={"\x1c": "\x1c", "\x1e": "\x1e"}), OPTIONS)
    assert document.text == "The ﬁrst oﬃce in Zürich"


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("order", ["by column", "backwards", "by row", "a row an object"])
def test_columns_are_read_one_by_one_in_whatever_order_they_are_drawn(order, count):
    step = 480 / count
    columns = split(wrap(P, step - 14), count)
    drawn = [
        [text(line, LEFT + step * n, 220 + 14 * at) for at, line in enumerate(column)]
        for n, column in enumerate(columns)
    ]
    if order == "backwards":
        drawn.reverse()
    elif order == "by row":
        drawn = zip_longest(*drawn, fillvalue="")
    elif order == "a row an object":
        drawn = []
        for at, lines in enumerate(zip_longest(*columns, fillvalue="")):
            cells = (f"({line}) {(width(line) - step) / 11 * 1000:.0f}" for line in lines)
            drawn += [
                f"BT /Plain 11 Tf {LEFT} {HEIGHT - 220 - 14 * at} Td [{' '.join(cells)}] TJ ET "
            ]
    page = block(Q) + "".join(map("".join, drawn)) + block(R, y=500)
    assert read(page).text.split() == f"{Q} {P} {R}".split()


def test_a_change_of_size_does_not_end_a_sentence():
    page = text("The keeper climbed the stairs and") + text(
        "trimmed the wick.", y=TOP + 14, size=13
    )
    assert read(page).text == "The keeper climbed the stairs and\ntrimmed the wick."


def test_the_rows_of_a_table_stay_rows():
    rows = [("Country", "Capital", "People"), ("Peru", "Lima", "34"), ("Mali", "Bamako", "23")]
    page = "".join(
        text(cell, LEFT + 120 * n, TOP + 14 * at)
        for at, cells in enumerate(rows)
        for n, cell in enumerate(cells)
    )
    assert read(page).text.split() == [cell for cells in rows for cell in cells]


def with_heads(*heads, foot=lambda number: str(number + 1)):
    """P, spread over a page for each head."""
    pieces = split(wrap(P), len(heads))
    return [
        text(head, y=50, size=9) + block(lines) + text(foot(at), 300, 750)
        for at, (head, lines) in enumerate(zip(heads, pieces, strict=True))
    ]


def test_a_sentence_runs_on_past_running_heads_and_page_numbers():
    document = read(*with_heads("Lighthouse Studies 12", "Lighthouse Studies 12"))
    assert flat(document.text) == P
    assert [page for _, page in document.pages] == [Page(1, "1"), Page(2, "2")]
    assert document.text[document.pages[1][0] :].startswith(split(wrap(P), 2)[1][0])


def test_a_head_that_no_other_page_has_is_kept_after_the_body():
    assert flat(read(*with_heads("", "Ada Lovelace")).text) == f"{P}\n\nAda Lovelace"


@pytest.mark.parametrize("top", [50, 100])
@pytest.mark.parametrize("repeated", [Q, "We shall not be moved."])
def test_repeated_body_text_is_no_running_head(repeated, top):
    pages = [block(repeated, y=top) + block(prose(seed, 40), y=top + 120) for seed in range(4)]
    if top == 50 and repeated != Q:
        pages = [block(f"{repeated} {prose(seed, 40)}", y=top) for seed in range(4)]
    assert flat(read(*pages).text).count(repeated) == 4


def test_identical_pages_lose_nothing():
    lines = wrap(prose(5, 650))
    assert read(*[block(lines, y=60)] * 3).text.split() == " ".join(lines * 3).split()


def test_the_files_own_page_labels_come_first():
    labels = "/PageLabels<</Nums[0<</S/r>>2<</S/D>>]>>"
    document = read_pdf(pdf(block(Q), block(R), block(P), catalogue=labels), OPTIONS)
    assert [str(page) for _, page in document.pages] == [
        "p. i (sheet 1)",
        "p. ii (sheet 2)",
        "p. 1 (sheet 3)",
    ]


@pytest.mark.parametrize(
    ("pages", "labels"),
    [
        (with_heads("", "", foot=lambda at: f"- {at + 417} -"), ["417", "418"]),
        (with_heads("", "", foot=lambda at: f"Page {at + 3} of 9"), ["3", "4"]),
        (with_heads("", "", foot=["iv", "v"].__getitem__), ["iv", "v"]),
        (with_heads("88 Ada Lovelace", "On Engines 89", foot=lambda _: ""), ["88", "89"]),
        (with_heads("Volume 7", "Volume 7", foot=lambda _: ""), ["1", "2"]),
    ],
)
def test_a_page_is_named_by_the_number_printed_on_it(pages, labels):
    document = read(*pages)
    assert [page.label for _, page in document.pages] == labels
    assert flat(document.text) == P


def test_stamps_watermarks_and_line_numbers_interrupt_nothing():
    stamp = text("Downloaded on 3 May", 0, HEIGHT, state="0 1 -1 0 30 300 cm")
    slanted = text("DRAFT", 0, HEIGHT, 60, state="0.8 g 0.7 0.7 -0.7 0.7 200 400 cm")
    pages = [
        "".join(
            text(str(at + 1), 40, TOP + 14 * at, 8)
            + text(line, y=TOP + 14 * at)
            + stamp * (at == 1)
            for at, line in enumerate(lines)
        )
        + slanted
        for lines in split(wrap(f"{P} {Q}"), 2)
    ]
    body, *asides = flat(read(*pages).text).rsplit("\n\n", 2)
    assert body.split() == f"{P} {Q}".split()
    assert sorted(asides) == ["DRAFT", "Downloaded on 3 May"]


@pytest.mark.parametrize("label", [[raised("12")], [("12. ", {"size": 9})]])
def test_a_footnote_follows_the_body_and_leaves_a_mark(label):
    first, second = split(wrap(P), 2)
    note = row(*label, ("See the log of the keeper, who wrote", {"size": 9}), y=700)
    document = read(
        row("The first word", raised("12"), " of all opens this page, and then it goes on with")
        + block(first, y=TOP + 14)
        + note,
        block(second) + text("nothing more that winter.", y=700, size=9),
    )
    body, _ = flat(document.text).split("\n\n")
    assert body == f"The first word of all opens this page, and then it goes on with {P}"
    assert parts(document, Role.NOTE) == [
        "See the log of the keeper, who wrote nothing more that winter."
    ]
    assert [r.span.start for r in document.regions if r.role is Role.NOTE_MARK] == [14]
    assert [page.sheet for _, page in document.pages] == [1, 2, 1, 2]


def test_the_same_footnote_on_every_page_is_no_running_foot():
    pages = [
        block(prose(n, 40))
        + row("So it is said.", raised(str(n)), y=200)
        + row(raised(str(n)), ("Ibid.", {"size": 9}), y=740)
        for n in (1, 2, 3)
    ]
    assert parts(read(*pages), Role.NOTE) == ["Ibid."] * 3


def test_the_mark_of_an_endnote_leaves_the_text_but_an_exponent_stays():
    page = row("As shown,", raised("3,4"), " 9 km", raised("2"), " and x", raised("3"), " in 1990")
    assert read(page).text == "As shown, 9 km2 and x3 in 1990"
    assert read(text("A word¹² or two")).text == "A word or two"


def test_a_bibliography_in_small_type_is_no_footnote():
    entries = ["1. Smith, J. (2001). Lights.", "2. Jones, K. (2003). Fog."]
    page = block(P) + text("References", y=600, font="Bold") + block(entries, y=624, size=9)
    document = read(page)
    assert not parts(document, Role.NOTE)
    assert document.text.endswith(entries[1])


@pytest.mark.parametrize(("leading", "gap", "indent"), [(14, 8, 0), (14, 0, 24), (26, 0, 36)])
def test_paragraphs_and_headings(leading, gap, indent):
    page, y = text("On Fog", y=90, size=16) + text("Method", y=120, font="Bold"), 120 + leading
    for paragraph in (P, Q, R):
        for at, line in enumerate(wrap(paragraph, 430)):
            page += text(line, LEFT + indent * (not at), y)
            y += leading
        y += gap
    document = read(page)
    assert flat(document.text).split("\n\n") == ["On Fog", "Method", P, Q, R]
    assert parts(document, Role.HEADING) == ["On Fog", "Method"]
    assert not parts(document, Role.BLOCK_QUOTE)


@pytest.mark.parametrize(
    ("lead", "indented", "is_quote"),
    [
        (f"{R} She writes:", block(Q, 108, 180), True),
        (R, block(wrap(Q, 390), 108, 180), True),
        (R, block(f"{Q} (Smith, 2001, p. 4)", 108, 180), True),
        ("It was put so.", block(f"{Q} (Smith, 2001, p. 4)", 108, 180), True),
        (R, block([*wrap(f"{Q} (Smith,", 432), "2001)"], 108, 180), True),
        (R, block(Q, 108, 180), False),
        (f"{R} These are:", text("•", 92, 180) + block(Q, 108, 180), False),
        (f"{R} These are:", block(f"1. {Q}", 108, 180), False),
        ("Abstract", block(wrap(Q, 390), 108, 180), False),
    ],
)
def test_a_block_quote_takes_more_than_an_indent(lead, indented, is_quote):
    quotes = parts(read(block(lead) + indented + block(P, y=300)), Role.BLOCK_QUOTE)
    assert [quote.startswith(Q) for quote in quotes] == [True] * is_quote


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("matrix", ["1 0 0 1 0 0", "0 1 -1 0 792 0", "-1 0 0 -1 612 792"])
def test_a_turned_page_reads_the_same(rotate, matrix):
    page = f"{matrix} cm " + block(P, y=300)
    assert flat(read_pdf(pdf(page, entries=f"/Rotate {rotate}"), OPTIONS).text) == P


def test_arabic_is_in_logical_order_with_lam_alef_right():
    codes = dict(
        zip("abcdefghij", ["ا", "ل", "س", "لا", "م", "ع", "ي", "ك", "ﻻ", "ف"], strict=True)
    )
    drawn = block(["ehgbf edcba", "i Python 3 eaf 2024 gj"], font="Mapped")
    drawn = drawn.replace(b"Python".hex(), b"PDF".hex())
    document = read_pdf(pdf(drawn, codes=codes), OPTIONS)
    assert document.text.split() == ["السلام", "عليكم", "في", "2024", "عام", "PDF", "3", "لا"]


def test_what_was_typed_into_a_form_is_read():
    field = "/Annots[<</Subtype/Widget/FT/Tx/T(a)/F 4/Rect[0 0 612 792]/AP<</N 5 0 R>>>>]"
    data = pdf(text("Your answer:"), entries=field, form=block(Q, y=130))
    assert Q in flat(read_pdf(data, OPTIONS).text)


def test_the_box_of_the_last_word_on_a_page_is_on_that_word():
    """Controls, astral letters, ligatures and dropped heads all shift the glyph indexes."""
    opening = text("An o#ce, a $ and %%% a hy-", font="Mapped") + text("phen", y=TOP + 14)
    head = text("Lighthouse Studies", y=50)
    last = "and the very last"
    pages = head + opening + block(Q, y=150) + text(f"{last} word", y=400), head + block(P)
    data = pdf(*pages, codes={"#": "ﬃ", "$": "𝒜", "%": "\x03"})
    document = read_pdf(data, OPTIONS)
    assert "office, a 𝒜 and" in document.text
    start = document.text.index(f"{last} word") + len(last) + 1
    (box,) = page_boxes(data, Span(start, start + 4))
    assert box.page == Page(1, "1")
    assert box.left == pytest.approx(LEFT + width(f"{last} "), abs=1)
    assert box.right == pytest.approx(LEFT + width(f"{last} word"), abs=1)
    assert (box.bottom, box.top) == pytest.approx((HEIGHT - 400, HEIGHT - 392), abs=1)
    across = page_boxes(data, Span(start, document.pages[1][0] + 2))
    assert [box.page.sheet for box in across] == [1, 2]


def test_a_footnote_has_its_box():
    data = pdf(block(P) + row("Fog", raised("1"), y=300) + text("1 Thick mist.", y=700, size=9))
    (box,) = page_boxes(data, span_of("mist", read_pdf(data, OPTIONS).text))
    assert (box.left, box.bottom) == pytest.approx((LEFT + width("1 Thick ", 9), 92), abs=1)


def test_threads_read_what_one_does():
    files = [pdf(block(prose(seed, 300)), block(P)) for seed in range(20)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(read_pdf, files, [OPTIONS] * 20))
    assert together == [read_pdf(data, OPTIONS) for data in files]
