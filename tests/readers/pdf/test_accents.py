"""Accents that are glyphs of their own."""

import unicodedata

import pytest
from pdfs import HEIGHT, LEFT, TOP, pdf, read, text, width

from dejatext.readers.options import ReadOptions
from dejatext.readers.pdf import read_pdf

FORMS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0323\u0331",
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛.¯",
        strict=True,
    )
)
# What the test's font lacks is drawn with glyphs that it has.
STAND_INS = dict(zip("˘˙˚˝ˇ˛ı", "²³¹ªº¡í", strict=True))
RISES = {"\u0323": -3, "\u0331": -9}
SENTENCES = [
    "Il préférait le théâtre à Noël, même naïve, en été",
    "École française, île, mañana, Übung, Ångström",
    "Erdős, Dvořák, doğa, Māori, może, ręka, Kṛṣṇa, ḇet",
]


def pieces(sentence, accent_first):
    """Each is some glyphs, their x and how far they are raised."""
    x = LEFT
    for character in sentence:
        letter, *marks = unicodedata.normalize("NFD", character)
        letter = "í" if marks and letter == "i" else letter
        own = [(letter, x, 0)] * (letter != " ")
        for mark in marks:
            form = STAND_INS.get(FORMS[mark], FORMS[mark])
            rise = RISES.get(mark, 2.5 * letter.isupper())
            own.append((form, x + (width(letter) - width(form)) / 2, rise))
        yield from reversed(own) if accent_first else own
        x += width(letter)


def as_objects(drawn):
    """Letters that follow one another are one object, as in a driver's output."""
    joined = []
    for glyph, x, rise in drawn:
        last = joined[-1] if joined else ("", 0, None)
        if last[2] == rise and abs(last[1] + width(last[0]) - x) < 0.01:
            joined[-1] = (last[0] + glyph, *last[1:])
        else:
            joined.append((glyph, x, rise))
    return "".join(text(glyphs, x, TOP - rise, font="Mapped") for glyphs, x, rise in joined)


def as_kerned(drawn):
    """One array for each height, as pdfTeX writes."""
    page, height, end = "BT /Mapped 11 Tf [", None, 0
    for glyph, x, rise in drawn:
        if rise != height:
            page, height, end = f"{page}] TJ 1 0 0 1 {x} {HEIGHT - TOP + rise} Tm [", rise, x
        page += f"{(end - x) * 1000 / 11:.0f}<{glyph.encode('cp1252').hex()}>"
        end = x + width(glyph)
    return f"{page}] TJ ET\n"


@pytest.mark.parametrize("sentence", SENTENCES)
@pytest.mark.parametrize("accent_first", [True, False])
@pytest.mark.parametrize("draw", [as_objects, as_kerned])
def test_an_accent_joins_the_letter_that_it_stands_on(sentence, accent_first, draw):
    page = draw(pieces(sentence, accent_first)) + text("and so on", y=TOP + 14)
    data = pdf(page, codes={code: meaning for meaning, code in STAND_INS.items()})
    document = read_pdf(data, ReadOptions())
    assert (document.text.split(), document.status) == (f"{sentence} and so on".split(), "read")


def test_an_accent_that_takes_up_room_is_punctuation():
    line = "It´s l´eau d´Anne, he´ll say of Olaf´s `old` x^a ~n file.txt"
    assert read(text(line)).text == line
