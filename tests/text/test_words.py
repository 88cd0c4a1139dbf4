import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dejatext.text.rarity import COMMON, read_words
from dejatext.text.tokens import CLAUSE, LINE, NOTHING, PARAGRAPH, SENTENCE, count_words, tokenise


def spelled(text):
    return [text[word["start"] : word["end"]] for word in tokenise(text)]


def hashes(text):
    return tokenise(text)["hash"].tolist()


@given(st.text('abcXYZ019 \t\n.,;!?()"', max_size=200))
def test_plain_text_is_cut_as_a_regular_expression_cuts_it(text):
    expected = re.findall("[a-zA-Z0-9]+", text)
    assert spelled(text) == expected
    lower = [word.lower() for word in expected]
    assert (
        len(set(hashes(text))) == len(set(lower)) == len(set(zip(hashes(text), lower, strict=True)))
    )


@given(st.text(st.characters(exclude_categories=()), max_size=200))
def test_words_of_any_text_are_in_order_and_inside_it(text):
    words = read_words(text)
    edges = np.column_stack([words["start"], words["end"]]).ravel().tolist()
    assert edges == sorted(edges)
    assert all(0 <= word["start"] < word["end"] <= len(text) for word in words)


@pytest.mark.parametrize(
    ("plain", "other"),
    [
        ("office", "OFFICE"),
        ("office", "oﬃce"),
        ("cafe", "café"),
        ("café", unicodedata.normalize("NFD", "café")),
        ("한국어 문장", unicodedata.normalize("NFD", "한국어 문장")),
        ("がっこう", unicodedata.normalize("NFD", "がっこう")),
        ("Strasse", "Straße"),
        ("session", "ſeſſion"),
        ("The ocean cope", "Тhе осеаn соре"),
        ("invisible", "in\u200bvis\u2060ib\u00adle"),
        ("agreement", "agree-\nment"),
        ("agreement", "agree- \r\n  ment"),
        ("well-known", "well-\nknown"),
        ("don't", "don’t"),
        ("bold 42", "𝐛𝐨𝐥𝐝 ４２"),
        ("السلام", "السَّلَام"),
        ("Москва", "МОСКВА"),
    ],
)
def test_spellings_of_one_word_hash_alike_and_keep_their_offsets(plain, other):
    assert hashes(other) == hashes(plain)
    words = tokenise(other)
    assert (words[0]["start"], words[-1]["end"]) == (0, len(other))


@pytest.mark.parametrize(
    ("one", "other"), [("form", "from"), ("internal", "international"), ("कल", "काल"), ("12", "21")]
)
def test_different_words_differ(one, other):
    assert hashes(one) != hashes(other)


def test_dashes_and_paragraph_breaks_end_a_word():
    assert spelled("yes--no a - b end-\n\nnext 1990-95") == [
        *["yes", "no", "a", "b", "end", "next", "1990", "95"]
    ]


def test_hashes_never_change():
    assert hashes("reuse 文") == [3655098661, 3401034284]


@pytest.mark.parametrize(
    ("text", "count"), [("", 0), ("L'homme isn't here.", 3), ("我们在这里学", 4), ("สวัสดีครับ", 3)]
)
def test_length_in_words_suits_the_script(text, count):
    assert count_words(tokenise(text)) == count


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_words_know_what_they_open(newline):
    text = "One ends. Ask Dr. Who\nnow\n\nhere".replace("\n", newline)
    opens = [PARAGRAPH, NOTHING, SENTENCE, NOTHING, CLAUSE, LINE, PARAGRAPH]
    assert tokenise(text)["opens"].tolist() == opens


def test_rarity_needs_no_language_to_be_named():
    assert (read_words("the und que это")["rarity"] < COMMON).all()
    assert (read_words("lighthouse Leuchtturm маяк")["rarity"] > 9).all()
