import pytest

from dejatext import Status
from dejatext.errors import InputError
from dejatext.readers import ReadOptions, read

SPANISH = "El niño leyó en voz alta, y la canción sonó después en el jardín."
RUSSIAN = "Смотритель маяка каждый вечер зажигал огонь над морем."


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
        ("A naïve reader’s résumé", "cp1252", "cp1252"),
        ("I don’t like it. It isn’t good, and I’ve seen better.", "mac-roman", "mac-roman"),
        ("Zażółć gęślą jaźń", "cp1250", "cp1250"),
        ("Strážce majáku každý večer rozsvěcel světlo nad mořem.", "cp1250", "cp1250"),
        ("Švyturio sargas kiekvieną vakarą uždegdavo šviesą virš jūros.", "cp1257", "cp1257"),
        ("Ο φαροφύλακας άναβε κάθε βράδυ το φως. Άλλος δεν ήξερε.", "cp1253", "cp1253"),
        ("Fener bekçisi her akşam denizin üstündeki ışığı yakardı.", "cp1254", "cp1254"),
        ("Le gardien du phare préférait son café à la crème.", "cp1252", "cp1252"),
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


def test_curly_apostrophes_alone_in_a_short_table(tmp_path):
    said = ["It’s great", "I don’t like it", "This isn’t good", "Can’t say", "It wasn’t helpful"]
    (tmp_path / "a.csv").write_text("\n".join(["text", *said]), "cp1252")
    assert [row.text for row in read(tmp_path)] == said


def test_a_long_opening_in_ascii_does_not_decide(read_bytes):
    text = "The old mill stood by the river. " * 3000 + RUSSIAN
    assert read_bytes(text.encode("cp1251")).text[-60:] == text[-60:]


@pytest.mark.parametrize("filler", [1, 2000])
@pytest.mark.parametrize("words", [RUSSIAN, "It’s the miller’s."])
@pytest.mark.parametrize(
    ("name", "head", "line"),
    [
        ("a.txt", "\ufeffTitle", "{}"),
        ("a.txt", "It’s a title", "{}"),
        ("a.html", "<!doctype html><meta charset=utf-8>", "<p>{}"),
        ("a.csv", "id,text", "1,{}"),
        ("a.jsonl", '{"text": "One"}', '{{"text": "{}"}}'),
    ],
)
def test_a_stray_byte_in_utf8_is_named_with_its_line(tmp_path, name, head, line, words, filler):
    lines = [head, *[line.format(words)] * filler, line.format("it\udc92s"), line.format("End")]
    (tmp_path / name).write_text("\r\n".join(lines), "utf-8", "surrogateescape", newline="")
    documents = list(read(tmp_path, workers=1))
    [unread] = [each for each in documents if each.status != Status.READ]
    assert f"the byte 0x92 in line {filler + 2}," in unread.reason
    assert {each.text for each in documents} <= {"", "One", "End", words}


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
