import gzip
import json
import random

import pytest

from dejatext import Status
from dejatext.readers import jsonl, read

ROWS = '{"id": "a", "text": "El niño leyó\\r\\nen el jardín."}\n\n{"id": 7, "text": "Dos."}'
EXPECTED = [("a", "El niño leyó\r\nen el jardín."), ("7", "Dos.")]


@pytest.fixture
def read_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read_all(data, name="rows.jsonl"):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return list(read(name))

    return read_all


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("rows.jsonl", ROWS.encode()),
        ("ROWS.JSONL", ROWS.encode("utf-8-sig")),
        ("crlf.jsonl", ROWS.replace("\n", "\r\n").encode("utf-16")),
        ("windows.ndjson", ROWS.encode("cp1252")),
        ("rows.Jsonl.GZ", gzip.compress(ROWS.encode())),
        ("unpacked.jsonl.gz", ROWS.encode()),
        ("rows.txt", ROWS.encode()),
        ("keys.jsonl", ROWS.replace('"id"', '"ID"').replace('"text"', '"Text"').encode()),
        ("array.json", ("[\n" + ROWS.replace("\n\n", ",\n") + "\n]").encode()),
        ("indented.jsonl", ROWS.replace("{", "{\n  ").encode()),
        ("joined.jsonl", ROWS.replace("\n\n", "\n\ufeff").encode("utf-8-sig")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ways_of_saving(read_rows, name, data):
    assert [(row.name, row.text) for row in read_rows(data, name)] == EXPECTED


def test_origin_is_the_file_and_line(read_rows, tmp_path):
    file = tmp_path.resolve() / "rows.jsonl"
    assert [row.origin for row in read_rows(ROWS)] == [f"{file}:1", f"{file}:3"]


@pytest.mark.parametrize(
    ("line", "name", "status", "cause"),
    [
        ('{"id": "b" "text": "x"}', "rows.jsonl:2", "unreadable", "column 12"),
        ('"text"', "rows.jsonl:2", "unreadable", "not an object"),
        ("[" * 100_000, "rows.jsonl:2", "unreadable", "nested"),
        ('{"id": "b", "body": "x"}', "b", "unreadable", "id, body"),
        ('{"id": "b", "text": ["x"]}', "b", "unreadable", "not a string"),
        ('{"id": "b", "text": null}', "b", "empty", "empty"),
    ],
    ids=range(6),
)
def test_a_bad_row_costs_only_itself(read_rows, line, name, status, cause):
    first, bad, last = read_rows(ROWS.replace("\n\n", f"\n{line}\n"))
    assert [(first.name, first.text), (last.name, last.text)] == EXPECTED
    assert (bad.name, bad.status) == (name, status)
    assert bad.reason.startswith("rows.jsonl, line 2,")
    assert cause in bad.reason


def test_a_row_without_an_id_is_named_by_its_line(read_rows):
    rows = read_rows('{"text": "One."}\n{"id": 0, "text": "Two."}')
    assert [row.name for row in rows] == ["rows.jsonl:1", "0"]


def test_line_separators_inside_a_string_do_not_end_the_row(read_rows):
    [row] = read_rows('{"text": "One\u2028two\x85three."}')
    assert row.text == "One\u2028two\x85three."


def test_lone_surrogates_keep_offsets_and_can_be_written(read_rows):
    [row] = read_rows(r'{"id": "a\ud83d", "text": "x\ud83d y \ud83d\ude00"}')
    assert (row.name, row.text) == (r"a\ud83d", "x\ufffd y 😀")


def test_a_cut_archive_gives_its_first_rows_and_says_where_it_ends(read_rows):
    rng = random.Random(2)
    lines = "\n".join(json.dumps({"text": rng.randbytes(50).hex()}) for _ in range(1000))
    *rows, rest = read_rows(gzip.compress(lines.encode())[:30_000], "rows.jsonl.gz")
    assert len(rows) > 100
    assert {row.status for row in rows} == {Status.READ}
    assert rest.status == Status.UNREADABLE
    assert f"line {len(rows) + 1} " in rest.reason


def test_a_stray_byte_after_the_sample_costs_one_row(read_rows):
    long_row = json.dumps({"text": "word " * 1_000_000}).encode()
    rows = read_rows(long_row + b'\n{"text": "caf\xe9"}\n{"text": "caf\xc3\xa9"}')
    assert [row.text for row in rows[1:]] == ["", "café"]
    assert "the byte 0xE9 in line 2," in rows[1].reason


def test_an_oversized_row_is_passed_over(read_rows, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_SIZE", 100)
    rows = read_rows(ROWS.replace("\n\n", f"\n{json.dumps({'text': 'word ' * 100})}\n"))
    assert [row.status for row in rows] == ["read", "too-large", "read"]


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (b"\n\n", "empty"),
        (random.Random(3).randbytes(5000), "unreadable"),
        (b"\x1f\x8b not gzip", "unreadable"),
        (json.dumps([{"text": "One."}], indent=2)[:-4], "unreadable"),
        ('{"body": "One."}\n{"body": "Two."}', "unreadable"),
    ],
    ids=["blank", "binary", "false gzip", "cut array", "no text"],
)
def test_a_file_without_rows_is_listed_once(read_rows, data, status):
    assert [(row.name, row.status) for row in read_rows(data)] == [("rows.jsonl", status)]
