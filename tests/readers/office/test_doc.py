"""LibreOffice made the sample: `soffice --headless --convert-to doc floods.fodt`."""

import io
from pathlib import Path

import olefile
import pytest
from office_files import hidden_of, texts_of
from PIL import Image, ImageDraw

from dejatext.readers import ReadOptions
from dejatext.readers.office.doc import read_doc
from dejatext.readers.outcome import NotReadError

SAMPLE = (Path(__file__).parent / "data" / "floods.doc").read_bytes()
VANISH = bytes.fromhex("3c0801")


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
    assert hidden_of(document) == [
        ("i", "white"),
        ("i", "white"),
        ("x", "tiny"),
        ("VANISHWORD ", "invisible"),
    ]
    assert document.text[: document.hidden[-1].offset].endswith("river rose")


def changed(name, change):
    """The sample, with one of its streams changed in place."""
    file = io.BytesIO(SAMPLE)
    container = olefile.OleFileIO(file)
    stream = container.openstream(name).read()
    assert change(stream) != stream
    container.write_stream(name, change(stream))
    return read_doc(file.getvalue(), ReadOptions())


@pytest.mark.parametrize(
    ("sprm", "shown", "reported"),
    [("3c0881", False, True), ("000881", False, False), ("3c0880", True, False)],
    ids=["hidden against its style", "deleted as Word marks it", "as its style"],
)
def test_hidden_text_is_reported_and_deleted_text_is_dropped(sprm, shown, reported):
    document = changed("WordDocument", lambda main: main.replace(VANISH, bytes.fromhex(sprm)))
    assert ("VANISHWORD" in document.text) == shown
    assert (("VANISHWORD ", "invisible") in hidden_of(document)) == reported
    assert document.status == "read"


def test_text_is_hidden_by_its_style():
    def hide_headings(table):
        name = table.index("Heading 1".encode("utf-16-le")) + 20
        of_letters = name + 2 + (table[name] + 1) // 2 * 2
        size = table[of_letters]
        sprms = VANISH.ljust(size, b"\0")
        return table[: of_letters + 2] + sprms + table[of_letters + 2 + size :]

    document = changed("1Table", hide_headings)
    assert "Floods" not in document.text
    assert document.hidden[0].text.strip() == "Floods of the valley"


def test_a_picture_of_text_is_reported():
    picture = Image.new("1", (560, 20), 1)
    line = "By morning the lower fields lay under water, and the clerk wrote it in his book."
    ImageDraw.Draw(picture).text((4, 2), line, font_size=14)
    picture.save(file := io.BytesIO(), "PNG")
    content = bytes(17) + file.getvalue()
    record = b"\x00\x6e\x1e\xf0" + len(content).to_bytes(4, "little") + content
    # The main stream has room between its header and its text.
    document = changed(
        "WordDocument", lambda main: main[:1024] + record + main[1024 + len(record) :]
    )
    assert (document.status, document.reason[-10:]) == ("partly-read", "Try --ocr.")


def test_formats_that_cannot_be_followed_are_owned_up_to():
    def cut_list_of_pages(main):
        return main[:0xFE] + bytes(4) + main[0x102:]

    document = changed("WordDocument", cut_list_of_pages)
    assert "The new bridge held." in document.text.replace("old", "")
    assert (document.status, "hidden or deleted" in document.reason) == ("partly-read", True)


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
