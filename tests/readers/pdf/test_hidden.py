"""What a reader of the page cannot see is kept apart, and what they can see is not."""

import pytest
from pdfs import WHITE, block, flat, image, patch, pdf, read, row, scan, text

from dejatext.readers.options import ReadOptions
from dejatext.readers.pdf import read_pdf
from dejatext.text.document import Flag

SEEN = "The river rose overnight."
PROSE = " ".join(["The keeper climbed the stairs and trimmed the wick before dusk."] * 8)
DARK_IMAGE = image(bytes(range(20, 84)), 8, 8, 60, 180, 300, 40)


@pytest.mark.parametrize(
    ("drawn", "reason"),
    [
        (text("secret", y=200, state=WHITE), "white"),
        (text("secret", y=200, state="0.98 g"), "white"),
        (text("secret", y=200, state="0 0 0 0 k"), "white"),
        (text("secret", y=100, state=WHITE), "white"),
        (patch(0, 150, 612, 200, WHITE) + text("secret", y=200, state=WHITE), "white"),
        (image(b"\xff", 1, 1, 0, 150, 612, 600) + text("secret", y=200, state=WHITE), "white"),
        (patch(60, 180, 300, 40) + text("secret", y=200), "background-coloured"),
        (text("secret", y=200, state="3 Tr"), "invisible"),
        (text("secret", y=200, state="/Clear gs"), "transparent"),
        (text("secret", y=200, state="/Faint gs"), "transparent"),
        (text("secret", y=200, size=1), "tiny"),
        (text("secret", y=200, state="0.05 0 0 0.05 0 0 cm"), "tiny"),
        (text("secret", y=200, state="2 Tz"), "tiny"),
        (text("secret", x=900, y=200), "off-page"),
        (text("secret", y=900), "off-page"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_hidden_text_is_kept_apart_and_flagged(drawn, reason):
    document = read(text(SEEN) + drawn)
    assert document.text == SEEN
    assert [(each.text, each.reason) for each in document.hidden] == [("secret", reason)]
    assert document.flags == (Flag.HIDDEN_TEXT,)


@pytest.mark.parametrize(
    ("state", "form"),
    [("", text("secret", y=200, state=WHITE)), ("/Faint gs", text("secret", y=200))],
)
def test_text_cannot_hide_in_a_form(state, form):
    document = read_pdf(pdf(f"{text(SEEN)} {state} /Form Do", form=form), ReadOptions())
    assert (document.text, document.hidden[0].text) == (SEEN, "secret")


@pytest.mark.parametrize(
    "drawn",
    [
        patch(60, 180, 300, 40) + text("Banner heading", y=200, state=WHITE),
        DARK_IMAGE + text("Banner heading", y=200, state=WHITE),
        patch(60, 180, 300, 40, "1 1 0 rg") + text("Banner heading", y=200),
        text("Banner heading", y=200, state="0.75 g"),
        text("Banner heading", y=200, state="1 g 0 G 2 Tr"),
        text("Banner heading", y=200, state=WHITE) + text("Banner heading", y=200),
        text("Banner heading", 6, 726, size=1, state="12 0 0 12 0 -200 cm"),
    ],
    ids=["banner", "image", "highlight", "grey", "outline", "halo", "scaled up"],
)
def test_what_can_be_seen_is_text(drawn):
    document = read(text(SEEN) + drawn)
    assert document.text.split() == f"{SEEN} Banner heading".split()
    assert (document.hidden, document.flags, document.status) == ((), (), "read")


def test_white_letters_stand_for_spaces():
    pieces = [piece for word in SEEN.split() for piece in (word, ("i", {"state": WHITE}))]
    document = read(row(*pieces))
    assert (document.text, document.flags) == (SEEN, (Flag.HIDDEN_TEXT,))
    assert [each.offset for each in document.hidden] == [3, 9, 14, 25]


def test_a_tiny_letter_does_not_cut_a_word_in_two():
    document = read(row("The ri", ("x", {"size": 0.5}), "ver rose overnight."))
    assert (document.text, document.flags) == (SEEN, (Flag.HIDDEN_TEXT,))


def test_hidden_quotation_marks_are_no_part_of_the_text():
    document = read(row(("“", {"state": WHITE}), SEEN, ("”", {"state": WHITE})))
    assert (document.text, document.flags) == (SEEN, (Flag.HIDDEN_TEXT,))


def test_a_patch_hides_only_the_words_on_it():
    document = read(patch(93, 88, 25, 16) + text(SEEN))
    assert (document.text, document.hidden[0].text) == ("The rose overnight.", "river")


def test_text_hidden_beside_a_running_head_is_still_reported():
    head = row("Lighthouse Studies", ("secret", {"state": WHITE}), y=50)
    document = read(head + block(PROSE), head + block(PROSE))
    assert "Lighthouse" not in document.text
    assert [each.text for each in document.hidden] == ["secret"] * 2


@pytest.mark.parametrize("layer", ["over", "under"])
def test_the_ocr_layer_of_a_scan_is_its_text(layer):
    picture = scan(block(PROSE))
    page = picture + block(PROSE, state="3 Tr") if layer == "over" else block(PROSE) + picture
    document = read(page)
    assert flat(document.text) == PROSE
    assert (document.hidden, document.flags, document.status) == ((), (), "read")


def test_a_background_image_does_not_make_invisible_text_an_ocr_layer():
    page = image(b"\xf8", 1, 1) + block(PROSE) + text("secret", y=400, state="3 Tr")
    assert read(page).flags == (Flag.HIDDEN_TEXT,)


def test_leftovers_raise_no_flag():
    slug = text("proof_v3.indd 12", y=785, size=6)
    overlong = text("and on " * 20, y=200)
    page = text(SEEN) + text(" . ", y=150, state=WHITE) + overlong + slug
    document = read_pdf(pdf(page, entries="/CropBox[20 20 592 772]"), ReadOptions())
    assert "proof" not in document.text
    assert document.hidden
    assert not document.flags
