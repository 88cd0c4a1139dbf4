"""LibreOffice made the sample: `soffice --headless --convert-to doc floods.fodt`."""

from pathlib import Path

import pytest
from office_files import hidden_of, texts_of

from dejatext.readers import ReadOptions
from dejatext.readers.office.doc import read_doc
from dejatext.readers.outcome import NotReadError

SAMPLE = (Path(__file__).parent / "data" / "floods.doc").read_bytes()


@pytest.fixture(scope="module")
def document():
    return read_doc(SAMPLE, ReadOptions())


@pytest.mark.parametrize(
    "phrase",
    [
        "The new bridge held. It was well-built and watertight.",
        "Článek, река, 川 and 𐌲𐌿 on page 1.",
        "Words in a box",
        "Dark cell",
        "An item",
        "So the miller says.",
    ],
)
def test_visible_text_is_read_once(document, phrase):
    assert document.text.count(phrase) == 1


@pytest.mark.parametrize("phrase", ["Running head", "remark", "VANISHWORD", "INDEXWORD", "PAGE"])
def test_the_rest_is_left_out(document, phrase):
    assert phrase not in document.text


def test_regions(document):
    assert texts_of(document, "heading") == ["Floods of the valley"]
    assert [text[:10] for text in texts_of(document, "block-quote")] == ["Nobody now"]
    assert "\n\n".join(texts_of(document, "note")) == "So the miller says.\n\nOr within two."


def test_disguised_words_are_mended(document):
    assert "The river rose overnight." in document.text
    assert hidden_of(document) == [("i", "white"), ("i", "white"), ("x", "tiny")]


def encrypted():
    data = bytearray(SAMPLE)
    data[data.index(b"\xec\xa5") + 11] |= 1  # fEncrypted, in the header of the main stream
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "status"),
    [(encrypted(), "password"), (SAMPLE[:6000], "unreadable"), (b"", "unreadable")],
    ids=["encrypted", "cut short", "empty"],
)
def test_a_bad_file_gets_a_status(data, status):
    with pytest.raises(NotReadError) as caught:
        read_doc(data, ReadOptions())
    assert caught.value.status == status
