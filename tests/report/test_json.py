import json

from dejatext.report import to_json, write_json


def test_the_file_holds_what_to_json_gives(result, tmp_path):
    write_json(result, str(tmp_path / "new" / "result.json"))
    assert json.loads((tmp_path / "new" / "result.json").read_text("utf-8")) == to_json(result)


def test_fields(result):
    data = to_json(result)
    assert data["format_version"] == 1
    assert data["settings"]["min_words"] == 12
    assert data["not_checked"] == ["Translations were not looked for."]
    assert [source["status"] for source in data["sources"]] == ["read", "empty"]
    assert [document["reused_share"] for document in data["documents"]] == [0.005, 0, 0.5, None]
    [match] = data["documents"][2]["matches"]
    assert result.documents[2].text[slice(*match["span"])] == match["text"]
    assert (match["kind"], match["group"], match["also_count"]) == ("edited", "unmarked", 12)
    assert match["shared"] == [[[9, 27], [22, 40]], [[34, 42], [8, 16]]]
    assert match["also"] == [
        {
            "span": [9, 42],
            "source": "copy.txt",
            "source_span": [3, 30],
            "source_pages": [],
            "kind": "verbatim",
            "evidence": None,
        }
    ]
