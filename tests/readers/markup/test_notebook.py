import json

import pytest
from marked_up import having

from dejatext.readers import read
from dejatext.readers.markup.notebook import read_notebook
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Role

CODE = {
    "cell_type": "code",
    "source": "import numpy  # as everyone does",
    "outputs": [{"output_type": "stream", "text": ["An output."]}],
}


def markdown(source):
    return {"cell_type": "markdown", "source": source}


def notebook(*cells):
    return json.dumps({"cells": cells, "nbformat": 4}).encode()


def test_markdown_cells_are_read_one_by_one():
    cells = markdown(["# Mills\n", "A *water* mill.\n```"]), CODE, markdown("It **turns** \ud800.")
    document = read_notebook(notebook(*cells), ReadOptions())
    assert document.text == "Mills\n\nA water mill.\n\nIt turns \ufffd."
    assert having(Role.HEADING, document) == ["Mills"]


def test_both_versions_are_known_by_their_content(tmp_path):
    cells = [{"cell_type": "heading", "level": 2, "source": ["Mills"]}, CODE, markdown(["Café."])]
    old = {"metadata": {"name": ""}, "nbformat": 3, "worksheets": [{"cells": cells}]}
    (tmp_path / "a.json").write_text(json.dumps(old, indent=1), "utf-16")
    (tmp_path / "b.txt").write_bytes(notebook(markdown("## Mills"), markdown("Café.")))
    (tmp_path / "c.jsonl").write_text(json.dumps({"metadata": {}, "text": "Mills\n\nCafé."}))
    assert [each.text for each in read(tmp_path, workers=1)] == ["Mills\n\nCafé."] * 3


@pytest.mark.parametrize("data", [notebook(CODE, markdown("---")), notebook(), b""], ids=range(3))
def test_a_notebook_without_prose_says_so(data):
    document = read_notebook(data, ReadOptions())
    assert document.status == "empty"
    assert "no prose" in document.reason


def test_a_long_raw_cell_is_named():
    raw = {"cell_type": "raw", "source": "An answer in the wrong cell. " * 5}
    document = read_notebook(notebook(markdown("Question"), raw), ReadOptions())
    assert (document.text, document.status) == ("Question", "partly-read")
    assert "cell 2" in document.reason


@pytest.mark.parametrize(
    "data",
    [notebook(CODE)[:40], b"[1]", b"7", b'{"cells": [1]}', notebook(markdown([1])), b"[" * 99_999],
    ids=range(6),
)
def test_damage_has_a_remedy(data):
    with pytest.raises(NotReadError, match="save it again"):
        read_notebook(data, ReadOptions())
