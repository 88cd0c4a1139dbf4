import csv
import datetime
import gzip
import io
import json
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from packing import as_bytes, zipped

from dejatext.readers import ReadOptions, read

HEADER = ["id", "text", "year"]
ROWS = [
    [7, 'El niño leyó; "en voz alta",\ny la canción sonó después.', 1901],
    ["b", "Después cerró la puerta del jardín, porque ya era de noche y hacía frío.", 1902],
]
EXPECTED = [(str(name), text, {"year": str(year)}) for name, text, year in ROWS]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_data(data, name="rows.csv", **options):
    Path(name).write_bytes(as_bytes(data))
    return list(read(name, ReadOptions(**options)))


def contents(documents):
    return [(d.name, d.text, {k.lower(): str(v) for k, v in d.metadata.items()}) for d in documents]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def as_xlsx(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def as_parquet(**columns):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), buffer)
    return buffer.getvalue()


UNTIDY = [["Text"], ["Exported", "today"], [], [" ID", "Text ", "Year"], ROWS[0], [], ROWS[1]]
WAYS = {
    "clean.csv": as_csv(),
    "semicolons.CSV": as_csv(delimiter=";").encode("cp1252"),
    "pipes.csv": as_csv(delimiter="|", lineterminator="\r", quoting=csv.QUOTE_ALL),
    "excel-unicode.txt": as_csv(delimiter="\t").encode("utf-16"),
    "declared.csv": "sep=:\r\n" + as_csv(delimiter=":"),
    "untidy.csv": as_csv(UNTIDY) + ",,\n\n",
    "trailing.csv": as_csv([*row, ""] for row in (HEADER, *ROWS)),
    "reversed.csv": as_csv((row[::-1] for row in (HEADER, *ROWS)), quoting=csv.QUOTE_ALL),
    "packed.csv.gz": gzip.compress(as_csv().encode("utf-8-sig")),
    "mislabelled.xls": as_csv(),
    "clean.xlsx": as_xlsx(Answers=[HEADER, *ROWS]),
    "untidy.zip": as_xlsx(Notes=[["Read me"]], Answers=[[None, *row] for row in UNTIDY]),
    "rows.jsonl": "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS),
    "in.zip": zipped(
        {"p": as_parquet(ID=["7", "b"], Text=[row[1] for row in ROWS], year=[1901, 1902])}
    ),
}


@pytest.mark.parametrize("name", WAYS)
def test_every_way_of_saving_gives_the_same_rows(name):
    assert contents(read_data(WAYS[name], name)) == EXPECTED


def test_columns_can_be_named():
    data = "Student No,Response 1,text\n4,An answer.,other"
    documents = read_data(data, text_column="response_1", id_column="student no")
    assert contents(documents) == [("4", "An answer.", {"text": "other"})]
    [refused] = read_data(data, id_column="name")
    assert 'no column "name"' in refused.reason
    assert "--id-column" in refused.reason


@pytest.mark.parametrize(
    "data",
    [
        "name;kind;body\na;text;One, two, three, four, five.",
        as_xlsx(Answers=[["A title"], ["name", "kind", "body"], ["a", "text", "One."]]),
        as_parquet(name=["a"], kind=["text"], body=["One."]),
        '{"name": "a", "kind": "text", "body": "One."}',
    ],
    ids=["csv", "xlsx", "parquet", "jsonl"],
)
def test_an_unclear_text_column_names_those_there_are(data):
    [document] = read_data(data)
    assert document.status == "unreadable"
    assert "are: name, kind, body. Name one with --text-column." in document.reason


def test_one_column_needs_no_quotation_marks():
    documents = read_data('text\nOne, two; three.\n"Yes," she said.\n')
    assert [(each.name, each.text) for each in documents] == [
        ("rows.csv:2", "One, two; three."),
        ("rows.csv:3", '"Yes," she said.'),
    ]


def test_quotation_marks_in_unquoted_tsv_swallow_no_rows():
    documents = read_data('id\ttext\na\t"Never closed.\nb\tNext.\nc\t"Yes," she said.\n')
    assert [each.text for each in documents] == ['"Never closed.', "Next.", '"Yes," she said.']


def test_a_bad_row_costs_only_itself():
    documents = read_data('id,text\na,One, unquoted.\nb,"Two." \nc,\nd,"Cut\nshort')
    assert [each.status for each in documents] == ["unreadable", "read", "empty", "unreadable"]
    assert documents[0].reason.startswith("rows.csv, line 2, has 3 cells")
    assert documents[3].reason.endswith("It runs to line 6.")


def test_a_cell_may_hold_a_book():
    text = "Long words. " * 50_000
    assert read_data(f'id,text\na,"{text}"')[0].text == text


def test_every_sheet_with_texts_is_read():
    data = as_xlsx(May=[["text"], ["One."]], June=[["text"], [], ["Two."]])
    assert [each.name for each in read_data(data, "b.xlsx")] == ["b.xlsx:May:2", "b.xlsx:June:3"]


def test_parquet_comes_in_order_with_metadata_that_json_can_hold():
    rows = range(600)
    data = as_parquet(
        text=[f"Row {n}." for n in rows],
        day=[datetime.date(1901, 2, 3) for _ in rows],
        box=[[1.5, float("nan")] for _ in rows],
        at=pyarrow.array([1 for _ in rows], pyarrow.timestamp("ns")),
    )
    documents = read_data(data, "p")
    assert [(d.name, d.text) for d in documents] == [(f"p:{n + 1}", f"Row {n}.") for n in rows]
    metadata = json.loads(json.dumps(documents[0].metadata, allow_nan=False))
    assert (metadata["day"], metadata["box"]) == ("1901-02-03", [1.5, None])


@pytest.mark.parametrize(
    ("data", "status"),
    [
        ("", "empty"),
        ("id,text\n", "empty"),
        (as_xlsx(), "empty"),
        (zipped({"xl/workbook.xml": "<cut"}), "unreadable"),
        (as_parquet(text=["One."])[:-20], "unreadable"),
    ],
    ids=range(5),
)
def test_a_table_without_rows_is_listed_once(data, status):
    assert [(each.name, each.status) for each in read_data(data)] == [("rows.csv", status)]
