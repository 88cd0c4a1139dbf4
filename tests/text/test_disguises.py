import unicodedata

import pytest
from prose import Writer, span_of

from dejatext import Document, Flag, Kind, check

P = (
    "The café keepers sold crêpes across the square each season, and a naïve apprentice recorded "
    "every piece in a ledger whose pages survive because someone stored them above the ovens."
)


def checked(text, source=P):
    return check(Document(text), Document(source), words_only=True).documents[0]


@pytest.mark.parametrize(
    ("disguised", "flags"),
    [
        (P.translate(str.maketrans("aeopc", "аеорс")), (Flag.LOOK_ALIKE_LETTERS,)),
        (P.translate(str.maketrans("oT", "οΤ")), (Flag.LOOK_ALIKE_LETTERS,)),
        (P.replace("e", "\u200be"), (Flag.HIDDEN_TEXT,)),
        (P.replace("er", "e\u2060\ufeffr"), (Flag.HIDDEN_TEXT,)),
        (P.replace("er", "e\u00adr"), ()),
        (unicodedata.normalize("NFD", P), ()),
        (P.replace("s", "ſ"), ()),
        (P.replace(" ", "\t"), ()),
    ],
)
def test_a_disguised_passage_is_verbatim_with_exact_offsets(disguised, flags):
    essay = "𝒜𝒜 " + Writer(1).around(disguised)
    document = checked(essay)
    assert [(m.span, m.kind) for m in document.matches] == [
        (span_of(disguised, essay), Kind.VERBATIM)
    ]
    assert document.flags == flags


def test_latin_letters_in_russian_are_seen_through():
    passage = Writer(2, "ru").paragraph(40)
    document = checked(passage.translate(str.maketrans("аеорс", "aeopc")), passage)
    assert (document.reused_share, document.flags) == (1, (Flag.LOOK_ALIKE_LETTERS,))


@pytest.mark.parametrize(
    "text",
    [
        Writer(3, "ru").paragraph(900)
        + " IT-компания купила iPhone, Windows и смотрела YouTubeом.",
        Writer(4, "fa").paragraph(200) + " می\u200cروم می\u200cدانم کتاب\u200cها خانه\u200cها",
        "TNFα, NF-κB, IFNγ, Aβ42 and IκBα were measured at 5 μm and 10 kΩ. 👩\u200d👩\u200d👧 " * 3,
    ],
)
def test_ordinary_text_raises_no_flag(text):
    assert checked(text).flags == ()
