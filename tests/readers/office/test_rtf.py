import pytest
from office_files import hidden_of, marks_of, texts_of
from prose import Writer

from dejatext.readers import ReadOptions
from dejatext.readers.office.rtf import read_rtf
from dejatext.readers.outcome import NotReadError

P, Q, R = (Writer(seed).paragraph(40) for seed in range(3))
HEAD = (
    r"{\rtf1\ansi\ansicpg1250\deff0{\fonttbl{\f0 Times;}{\f1\fcharset204 Cyr;}"
    r"{\f2\fcharset128 Mincho;}}{\colortbl;\red255\green255\blue255;\red16\green32\blue64;}"
    r"{\stylesheet{Normal;}{\s1\b heading 1;}{\s2 Quote;}{\*\cs3 Strong;}{\s4 z-Top of Form;}}"
    r"{\info{\author Ada}}"
)


def read(body):
    return read_rtf(f"{HEAD}{body}}}\r\n\0".encode("latin-1"), ReadOptions())


def shape(text, fill=0xFFFFFF, left=0):
    """A text box as Word saves it: twice."""
    place = rf"\shpleft{left}\shpright{left + 4000}\shpbxpage\shpwr3"
    inside = rf"{{\sp{{\sn fillColor}}{{\sv {fill}}}}}{{\shptxt {text}\par}}"
    return rf"{{\shp{{\*\shpinst{place}{inside}}}{{\shprslt {text}\par}}}}"


def field(instruction, result):
    return rf"{{\field{{\*\fldinst {{ {instruction}}}}}{{\fldrslt {result}}}}}"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"\'c8l\'e1nek {\f1 \'f0\'e5\'ea\'e0} \'e8", "Článek река č"),
        ("{\\f2 \\'82\\'b1\r\n\\'83e\\'83\\\\}", "こテソ"),
        (r"\u-10240?\u-8398?\u233\'65s", "𐌲és"),
        (r"{\uc2\u12371\'82\'b1}\u233?{\uc0\u233 t}", "こéét"),
        (r"\u-10240? alone", "\ufffd alone"),
        (r"{\upr{?}{\*\ud{\u1078?}}}", "ж"),
        (
            r"agree\-ment well\_known\~\{\\\}\tab\ldblquote a\line b",
            "agreement well-known\xa0{\\}\t“a\nb",
        ),
        ("one\r\nword\\\ntwo\\par\\par three", "oneword\n\ntwo\n\nthree"),
        (r"a{\pict\bin3 }}{}b{\*\unknown c}", "ab"),
        (r"The {\deleted old\par}{\revised new} {\mvf moved }bridge", "The new bridge"),
        (r"{\header Head\par}{\listtext 1.\tab}Text{\*\annotation Why?}", "Text"),
        (field("HYPERLINK x", "a link"), "a link"),
        (r"\trowd\cellx1\cellx2\intbl a\cell b\cell\row\pard c", "a\n\nb\n\nc"),
    ],
)
def test_text(body, text):
    assert read(body).text == text


def test_notes_and_boxes_are_read_once_and_split_no_paragraph():
    document = read(rf"The river{{\super\chftn}}{{\*\footnote\chftn  {P}}} ro{shape(Q)}se.\par")
    assert document.text == f"The river rose.\n\n{Q}\n\n{P}"
    assert (texts_of(document, "note"), marks_of(document)) == ([P], ["The river"])


def test_regions():
    document = read(
        rf"\s1 Floods\par\pard\s2 We lost the barn.\par\pard {P}\par\li720 {Q}\par\pard {R}\par"
        + field("BIBLIOGRAPHY", r"Ames\par Bell\par")
    )
    assert texts_of(document, "heading") == ["Floods"]
    assert texts_of(document, "block-quote") == ["We lost the barn.", Q]
    assert texts_of(document, "bibliography") == ["Ames\n\nBell"]


@pytest.mark.parametrize(
    ("hiding", "reason"),
    [
        (r"\v secret\v0 ", "invisible"),
        (r"\cf1 secret\plain ", "white"),
        (r"{\fs2 secret}", "tiny"),
        (shape("secret", left=-9000), "off-page"),
    ],
)
def test_hidden_text_is_kept_apart(hiding, reason):
    document = read(f"The river {hiding}rose.")
    assert (document.text, document.flags) == ("The river rose.", ("hidden-text",))
    assert hidden_of(document) == [("secret", reason)]


def test_white_letters_are_spaces_and_tiny_ones_are_nothing():
    assert read(r"The{\cf1 i}ri{\fs2 x}v{\v y}er").text == "The river"


@pytest.mark.parametrize(
    "body",
    [
        r"\cbpat2\cf1 Floods",
        r"\highlight2\cf1 Floods",
        r"\trowd\cellx1\clcbpat2\cellx2\intbl\cell\cf1 Floods\cell\row",
        r"\intbl\cf1 Floods\cell\trowd\clcbpat2\cellx2\row",
        shape(r"\cf1 Floods", 0x402010),
        shape("", 0x402010) + r"\par\cf1 Floods",
        r"\viewbksp1{\*\background{\shp{\*\shpinst{\sp{\sn fillColor}{\sv 0}}}}}\cf1 Floods",
        r"Floods{\xe\v flood}{\v\tc Floods}{\v\par}" + field("TC x", r"\v entry"),
        r"Floods\par\s4\v Top of Form\par",
    ],
)
def test_innocent_formatting_raises_no_flag(body):
    document = read(body)
    assert (document.text, document.flags) == ("Floods", ())


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (HEAD + "Cut sho", "unreadable"),
        (HEAD + r"One}\par and the rest\par}", "unreadable"),
        ("Plain text", "unreadable"),
        (HEAD + "{" * 300, "too-large"),
    ],
    ids=["cut short", "stray brace", "not RTF", "deep"],
)
def test_a_bad_file_gets_a_status(data, status):
    with pytest.raises(NotReadError) as caught:
        read_rtf(data.encode(), ReadOptions())
    assert caught.value.status == status
