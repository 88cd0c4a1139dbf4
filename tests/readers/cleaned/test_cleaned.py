import bz2
import gzip
import io
import json
import lzma
import tarfile
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from dejatext.errors import InputError, OutputError
from dejatext.readers import read
from dejatext.readers.cleaned import CleanedCopy

ROWS = [b'{"id":1,  "text": "caf\\u00e9", "n": 1.50}\r\n', b'{"text": "two"}\n', b'{"text":"3"}']
PACKERS = {
    "gz": (gzip.compress, gzip.decompress),
    "bz2": (bz2.compress, bz2.decompress),
    "xz": (lzma.compress, lzma.decompress),
    "zst": (zstandard.compress, lambda data: zstandard.decompress(data, 10_000)),
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def clean(name, data, dropped):
    Path(name).write_bytes(data)
    assert CleanedCopy(name, f"clean-{name}").write(dropped, len(list(read(name)))) == []
    assert Path(name).read_bytes() == data
    return Path(f"clean-{name}").read_bytes()


@given(
    st.lists(st.tuples(st.text('ab é,"\r\n\u2028\x85'), st.booleans()), min_size=1, max_size=6),
    st.sampled_from(["jsonl", "csv"]),
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_the_rows_that_stay_keep_their_bytes(rows, suffix, encoding, end):
    def table(rows):
        texts = ["word " + text for text, _ in rows]
        if suffix == "csv":
            lines = ["id,text", *('x,"' + text.replace('"', '""') + '"' for text in texts)]
        else:
            lines = [json.dumps({"id": "x", "text": text}, ensure_ascii=False) for text in texts]
        return ("\ufeff" + "".join(line + end for line in lines)).encode(encoding)

    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, f"a.{suffix}"), Path(folder, f"b.{suffix}")
        source.write_bytes(table(rows))
        dropped = [position for position, (_, drop) in enumerate(rows) if drop]
        CleanedCopy(source, target).write(dropped, len(rows))
        assert target.read_bytes() == table([row for row in rows if not row[1]])


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_rows_are_compressed_again(suffix):
    pack, unpack = PACKERS[suffix]
    packed = pack(ROWS[0]) + pack(ROWS[1] + ROWS[2])
    assert unpack(clean(f"a.jsonl.{suffix}", packed, [1])) == ROWS[0] + ROWS[2]


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_file_that_is_cut_short_is_copied_as_it_is(suffix):
    pack, _ = PACKERS[suffix]
    data = pack(ROWS[1] * 20_000) + pack(ROWS[0] * 9)[:-12]
    source, target = Path(f"a.jsonl.{suffix}"), Path(f"b.jsonl.{suffix}")
    source.write_bytes(data)
    [note] = CleanedCopy(source, target).write([1])
    assert "copied unchanged" in note
    assert target.read_bytes() == data


def test_malformed_rows_stay():
    bad = [b'{"text": \n', b"[1]\n", b'{"id": 4}\n']
    data = b"".join([ROWS[1], b"\n", *bad, ROWS[1], *bad])
    assert clean("a.jsonl", data, [4]) == b"".join([ROWS[1], b"\n", *bad, *bad])
    table = b"A title\nid;text\n1;a\n2;a\n3;b;c\n"
    assert clean("a.csv", table, [1]) == table.replace(b"2;a\n", b"")


@pytest.mark.parametrize("dropped", [[0], [1], [2], [0, 1, 2]])
def test_an_array_stays_an_array(dropped):
    rows = [{"text": text} for text in "abc"]
    kept = json.loads(clean("a.json", json.dumps(rows, indent=1).encode(), dropped))
    assert kept == [row for position, row in enumerate(rows) if position not in dropped]


def test_parquet_keeps_its_types_and_metadata():
    columns = {
        "text": pyarrow.array(["a", "b", None, "d"], pyarrow.string_view()),
        "when": pyarrow.array([1, 2, 3, 4], pyarrow.timestamp("ns")),
        "tags": [[1], [], None, [2, 3]],
        "language": pyarrow.array(["en", "de", "en", "de"]).dictionary_encode(),
    }
    data = io.BytesIO()
    table = pyarrow.table(columns, metadata={"from": "here"})
    pyarrow.parquet.write_table(table, data, row_group_size=3, compression="zstd")
    kept = pyarrow.parquet.read_table(io.BytesIO(clean("a.parquet", data.getvalue(), [1])))
    before = pyarrow.parquet.read_table("a.parquet")
    assert kept.schema.equals(before.schema, check_metadata=True)
    assert kept["text"].to_pylist() == ["a", None, "d"]
    assert kept.select(["when", "tags"]).equals(before.select(["when", "tags"]).take([0, 2, 3]))
    assert kept["language"].to_pylist() == ["en", "en", "de"]


def test_a_workbook_keeps_its_values_and_gains_no_formula():
    book = openpyxl.Workbook()
    for row in ["id", "text"], [1, "=1+1"], [2, "two"], [3, "three"]:
        book.active.append(row)
    book.active["B2"].data_type = "s"
    book.save("a.xlsx")
    [note] = CleanedCopy("a.xlsx", "b.xlsx").write([1], 3)
    assert "values only" in note
    sheet = openpyxl.load_workbook("b.xlsx").active
    assert list(sheet.values) == [("id", "text"), (1, "=1+1"), (3, "three")]
    assert sheet["B2"].data_type == "s"


def test_folders_and_the_archives_in_them_keep_their_shape():
    Path("in/sub").mkdir(parents=True)
    files = {"a.txt": b"one", "b.pdf": b"%PDF-1.4 broken", "c.txt": b"two"}
    for name, data in (files | {"d.jsonl": b"".join(ROWS)}).items():
        Path("in/sub", name).write_bytes(data)
    with tarfile.open("inner.tgz", "w:gz") as tar:
        tar.add("in/sub", "t")
    with zipfile.ZipFile("in/z.zip", "w") as archive:
        archive.write("inner.tgz")
        archive.writestr("last.txt", "three")
    before = [(document.name[3:], document.text) for document in read("in")]
    dropped = [0, 4, 8, 9, 12]
    assert CleanedCopy("in", "out").write(dropped, len(before)) == []
    after = [document.text for document in read("out")]
    assert after == [text for position, (_, text) in enumerate(before) if position not in dropped]
    assert sorted(file.name for file in Path("out/sub").iterdir()) == ["b.pdf", "c.txt", "d.jsonl"]
    assert Path("out/sub/b.pdf").read_bytes() == files["b.pdf"]


def test_inputs_of_one_name_stay_apart():
    for folder in "xy":
        Path(folder).mkdir()
        Path(folder, "a.jsonl").write_bytes(b"".join(ROWS))
    CleanedCopy(["x/a.jsonl", "y/a.jsonl"], "out").write([3, 4, 5], 6)
    assert Path("out/x/a.jsonl").read_bytes() == b"".join(ROWS)
    assert Path("out/y/a.jsonl").read_bytes() == b""


@pytest.mark.parametrize(
    ("inputs", "output", "reason"),
    [
        ("in/a.jsonl", "in/a.jsonl", "the input"),
        ("in/a.jsonl", "link.jsonl", "the input"),
        ("in/a.jsonl", "in", "already exists"),
        ("in", "in/clean", "inside"),
        ("in", ".", "already exists"),
        ("in", "clean.jsonl", "into a folder"),
        ("in/a.jsonl", "clean.csv", "End its name with .jsonl"),
        (["in", "in/a.jsonl"], "out", "each input once"),
    ],
)
def test_an_output_that_would_harm_or_mislead_is_refused(inputs, output, reason):
    Path("in").mkdir()
    Path("in/a.jsonl").write_bytes(ROWS[0])
    Path("link.jsonl").symlink_to("in/a.jsonl")
    with pytest.raises(OutputError, match=reason):
        CleanedCopy(inputs, output)


def test_nothing_is_written_if_an_input_has_changed():
    Path("a.jsonl").write_bytes(ROWS[1] * 2)
    copy = CleanedCopy("a.jsonl", "b.jsonl")
    Path("a.jsonl").write_bytes(ROWS[1] + ROWS[0])
    with pytest.raises(InputError, match="changed during the run"):
        copy.write([1], 2)
    assert [file.name for file in Path().iterdir()] == ["a.jsonl"]
