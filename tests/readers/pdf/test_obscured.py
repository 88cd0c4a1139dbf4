"""Text that is covered, clipped or switched off is hidden. Text that still shows is not."""

import numpy as np
import pytest
from pdfs import WHITE, block, flat, image, patch, pdf, read, text

from dejatext.readers.options import ReadOptions
from dejatext.readers.pdf import read_pdf
from dejatext.text.document import Flag

SEEN = "The river rose overnight."
PADDING = " ".join(["The keeper climbed the stairs and trimmed the wick before dusk."] * 6)
PADDED = block(PADDING, y=200)
AREA = (60, 180, 500, 100)
NOISE = np.random.default_rng(0).integers(0, 256, 200 * 40, dtype="uint8").tobytes()
ON_LAYER = f"/OC /Layer BDC {PADDED} EMC"


def layer(state):
    return {"catalogue": f"/OCProperties<</OCGs[8 0 R]/D<</{state}[8 0 R]>>>>"}


def read_with(drawn, **parts):
    return read_pdf(pdf(text(SEEN) + drawn, **parts), ReadOptions())


HIDDEN = {
    "white box": (PADDED + patch(*AREA, WHITE), {}, "covered"),
    "blue box": (PADDED + patch(*AREA, "0 0 1 rg"), {}, "covered"),
    "blank image": (PADDED + image(b"\xff", 1, 1, *AREA), {}, "covered"),
    "photograph": (PADDED + image(NOISE, 200, 40, *AREA), {}, "covered"),
    "thick line": (PADDED + "1 G 100 w 60 560 m 560 560 l S", {}, "covered"),
    "strips": (
        PADDED + "".join(patch(60, y, 500, 1, WHITE) for y in range(180, 280)),
        {},
        "covered",
    ),
    "box in a form": (PADDED + "/Form Do", {"form": patch(*AREA, WHITE)}, "covered"),
    "annotation": (
        PADDED,
        {
            "entries": "/Annots[<</Subtype/Square/F 4/Rect[0 0 612 640]/AP<</N 5 0 R>>>>]",
            "form": patch(0, 0, 612, 792, WHITE),
        },
        "covered",
    ),
    "rectangle": (f"0 0 1 1 re W n {PADDED}", {}, "clipped"),
    "triangle": (f"0 0 m 9 0 l 0 9 l W n {PADDED}", {}, "clipped"),
    "hole": (f"0 0 612 792 re 60 512 500 100 re W* n {PADDED}", {}, "clipped"),
    "two slits": (f"0 690 612 100 re 0 0 612 1 re W n {PADDED}", {}, "clipped"),
    "clipped form": ("0 0 9 9 re W n /Form Do", {"form": PADDED}, "clipped"),
    "form's box": ("/Form Do", {"form": PADDED, "of_form": "/BBox[0 0 9 9]"}, "clipped"),
    "layer": (ON_LAYER, layer("OFF"), "switched-off"),
    "form on a layer": (
        "/Form Do",
        {"form": PADDED, "of_form": "/OC 8 0 R", **layer("OFF")},
        "switched-off",
    ),
}
SHOWN = {
    "on a box": (patch(*AREA, "0.9 g") + PADDED, {}),
    "translucent": (PADDED + patch(*AREA, "/Half gs 1 g"), {}),
    "highlight": (PADDED + patch(*AREA, "/Marker gs 1 1 0 rg"), {}),
    "frame": (PADDED + "0 0 612 670 re 60 512 500 100 re f*", {}),
    "drawn again": (PADDED + patch(*AREA, WHITE) + PADDED, {}),
    "wide clip": (f"0 0 m 2000 0 l 0 2000 l W n {PADDED}", {}),
    "layer": (ON_LAYER, layer("ON")),
}


@pytest.mark.parametrize(("drawn", "parts", "reason"), HIDDEN.values(), ids=HIDDEN)
def test_padding_that_does_not_show_is_hidden_and_flagged(drawn, parts, reason):
    document = read_with(drawn, **parts)
    assert (document.text, document.flags) == (SEEN, (Flag.HIDDEN_TEXT,))
    assert [(each.text, each.reason) for each in document.hidden] == [(PADDING, reason)]


@pytest.mark.parametrize(("drawn", "parts"), SHOWN.values(), ids=SHOWN)
def test_text_that_shows_is_read(drawn, parts):
    document = read_with(drawn, **parts)
    assert PADDING in flat(document.text)
    assert (document.flags, document.status) == ((), "read")


def test_a_box_hides_only_the_words_under_it():
    document = read(text(SEEN) + patch(93, 88, 25, 16, WHITE))
    assert (document.text, document.hidden[0].text) == ("The rose overnight.", "river")


def test_text_on_the_box_does_not_vouch_for_the_text_under_it():
    page = PADDED + patch(*AREA, WHITE) + block([SEEN * 3] * 5, y=200)
    document = read(page + patch(*AREA, "/Marker gs 1 1 0 rg"))
    assert document.text.split("\n") == [SEEN * 3] * 5


def test_the_labels_that_a_cropped_figure_lost_raise_no_flag():
    figure = patch(100, 300, 200, 100, "0.5 g") + text("Rainfall in mm", y=450)
    document = read_with("90 380 300 120 re W n /Form Do", form=figure)
    assert (document.text, document.flags) == (SEEN, ())
    assert document.hidden[0].text == "Rainfall in mm"
