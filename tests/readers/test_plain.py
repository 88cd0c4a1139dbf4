import pytest

from dejatext import Status
from dejatext.errors import InputError
from dejatext.readers import ReadOptions, read

SPANISH = "El niño leyó en voz alta, y la canción sonó después en el jardín."


@pytest.fixture
def read_bytes(tmp_path):
    def read_one(data, name="essay.txt", **options):
        (tmp_path / name).write_bytes(data)
        [document] = read(tmp_path / name, ReadOptions(**options))
        return document

    return read_one


@pytest.mark.parametrize(
    ("text", "encoding", "reported"),
    [
        ("Only plain letters.", "ascii", "utf-8"),
        ("Ivo Andrić wrote 𝒜 and 😀.", "utf-8", "utf-8"),
        ("Ivo Andrić wrote it.", "utf-8-sig", "utf-8"),
        ("Ivo Andrić wrote it.", "utf-16", "utf-16"),
        (SPANISH, "utf-16-le", "utf-16-le"),
        (SPANISH, "utf-16-be", "utf-16-be"),
        (SPANISH, "utf-32", "utf-32"),
        ("El niño leyó", "utf-8", "utf-8"),
        ("El niño leyó", "cp1252", "cp1252"),
        ("A naïve reader", "cp1252", "cp1252"),
        ("Zażółć gęślą jaźń", "cp1250", "cp1250"),
        ("It’s “fine” – really", "cp1252", "cp1252"),
        ("Смотритель маяка каждый вечер зажигал огонь над морем.", "cp1251", "cp1251"),
        ("守塔人每天黄昏爬上台阶，擦净玻璃，一直等到天亮。", "gb18030", "gb18030"),
        ("In C++, a+b-c +ADw- and ~{ab~} are not escapes.", "ascii", "utf-8"),
    ],
)
def test_encodings(read_bytes, text, encoding, reported):
    document = read_bytes(text.encode(encoding))
    assert (document.text, document.status, document.encoding) == (text, Status.READ, reported)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("ending", ["café", "it’s"])
def test_a_lone_accent_at_the_end_of_a_long_file(read_bytes, encoding, ending):
    text = "The old mill stood by the river. " * 32_000 + ending
    assert read_bytes(text.encode(encoding)).text[-10:] == text[-10:]


def test_a_short_western_table(read_bytes):
    table = "id,text\nAna,El niño leyó\n".encode("cp1252")
    assert read_bytes(table, "answers.csv").text == "El niño leyó"


def test_text_is_untouched(read_bytes):
    text = "  one\r\ntwo\rthree\n\ne\u0301 oﬃce\ufeff\t\n"
    assert read_bytes(text.encode("utf-8-sig")).text == text


def test_a_last_character_cut_short_costs_nothing_else(read_bytes):
    assert read_bytes(f"{SPANISH}é".encode()[:-1]).text == f"{SPANISH}\ufffd"


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b" \r\n\t", b"... --- ___"])
def test_empty(read_bytes, data):
    document = read_bytes(data)
    assert document.status == Status.EMPTY
    assert document.reason.startswith(document.name)


@pytest.mark.parametrize("text", ["Stray\0 zeros in a\0 short text.", "Padded out.\0\0\0\0\0\0\0"])
def test_stray_zeros_do_not_make_a_text_binary(read_bytes, text):
    assert read_bytes(text.encode()).text == text


def test_an_encoding_can_be_named(read_bytes):
    assert read_bytes("Мир".encode("koi8-r"), encoding="KOI8-R").text == "Мир"
    assert read_bytes("Мир".encode("utf-16"), encoding="koi8-r").text == "Мир"
    wrong = read_bytes(SPANISH.encode("cp1252"), encoding="utf-8")
    assert wrong.status == Status.UNREADABLE
    assert "not valid utf-8" in wrong.reason


@pytest.mark.parametrize("encoding", ["klingon", "base64", ""])
def test_an_unknown_encoding_is_refused_at_the_call(encoding):
    with pytest.raises(InputError, match="There is no encoding"):
        read([], ReadOptions(encoding=encoding))


def test_too_large(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(200_000_001)
    [document] = read(tmp_path)
    assert document.status == Status.TOO_LARGE
    assert "200 MB" in document.reason
