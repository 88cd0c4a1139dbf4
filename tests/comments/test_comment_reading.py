import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dejatext.comments.reading import Comment, read_comments
from dejatext.errors import InputError
from dejatext.readers import ReadOptions
from dejatext.readers.exports import unpack_export
from dejatext.readers.files import FileInfo


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content, **style):
    text = content if isinstance(content, str) else json.dumps(content, **style)
    Path(name).write_text(text, "utf-8")
    return name


def listing(*children):
    return {"kind": "Listing", "data": {"children": list(children)}}


def said(name, body, *replies, **more):
    data = {"id": name, "body": body, "link_id": "t3_p", "author": "ann", **more}
    return {"kind": "t1", "data": data | {"replies": listing(*replies) if replies else ""}}


@pytest.mark.parametrize("column", ["text", "Comment", "body", "textDisplay", "Review Text"])
@pytest.mark.parametrize("title", ["", "Comments\n\n"])
def test_usual_columns_are_found(column, title):
    found = read_comments(save("a.csv", f"{title}Video ID;Author;{column}\nv;ann;<b>Hi</b>\n"))
    assert [(c.item, c.author, c.text) for c in found.comments] == [("v", "ann", "<b>Hi</b>")]


def test_a_missing_column_names_those_found():
    with pytest.raises(InputError, match="columns are: who, words"):
        read_comments(save("a.csv", "who,words\nann,Hi\n"))
    with pytest.raises(InputError, match=r"who, words\. Name one with --item-column"):
        read_comments("a.csv", ReadOptions(text_column="words", group_by="film"))
    found = read_comments("a.csv", ReadOptions(text_column="words", group_by="who"))
    assert found.comments == (Comment("a.csv:2", "ann", "Hi"),)


def test_emoji_are_comments_and_empty_or_deleted_ones_are_counted():
    book = openpyxl.Workbook()
    for row in enumerate(["comment", "😍", " ", "[deleted]", "[Removed]", ":)"]):
        book.active.append(row)
    book.save("a.xlsx")
    found = read_comments("a.xlsx")
    assert [(c.item, c.text) for c in found.comments] == [("a.xlsx", "😍"), ("a.xlsx", ":)")]
    assert found.skipped == {"empty": 1, "deleted": 2}


def test_a_bad_row_costs_only_itself():
    found = read_comments(save("a.jsonl", '{"text": "a"}\n{"text": \n{"text": null}\n'))
    assert (len(found.comments), found.skipped) == (1, {"empty": 1})
    assert found.unread[0].startswith("a.jsonl, line 2")


def test_a_table_with_replies_in_a_cell_is_still_a_table():
    row = {"id": "a", "text": "Top", "comments": [{"text": "Reply"}]}
    found = read_comments(save("a.jsonl", row))
    assert (found.comments[0].text, found.skipped) == ("Top", {"not included": 1})


@pytest.mark.parametrize("indent", [None, 2])
def test_a_folder_from_yt_dlp(indent):
    Path("v").mkdir()
    video = {"id": "x", "title": "Owls", "description": "At night.", "extractor": "youtube"}
    comments = [{"id": "1", "text": "Wow", "author": "@a"}, {"id": "1.2", "text": "👍"}]
    save("v/a.info.json", video | {"comments": comments, "comment_count": 5}, indent=indent)
    save("v/b.info.json", video | {"id": "y"}, indent=indent)
    save("v/notes.txt", "Not comments.")
    found = read_comments("v")
    assert found.comments == (Comment("1", "x", "Wow", "@a"), Comment("1.2", "x", "👍"))
    assert found.items["x"].text == "Owls\n\nAt night."
    assert found.skipped == {"not included": 3}
    assert "--write-comments" in found.unread[0]
    assert "notes.txt is not a table" in found.unread[1]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_reddit_thread(indent):
    post = {"kind": "t3", "data": {"id": "p", "title": "Q &amp; A", "selftext": ""}}
    more = {"kind": "more", "data": {"count": 7, "children": ["z"]}}
    tree = said("a", "[removed]", said("b", "1 &lt; 2 &amp;lt; &copy", more))
    raw = said("c", "&amp;", body_html="<div>&amp;amp;</div>")
    save("t.json", [listing(post), listing(tree, raw)], indent=indent)
    found = read_comments("t.json")
    assert [(c.item, c.text) for c in found.comments] == [("p", "1 < 2 &lt; &copy"), ("p", "&amp;")]
    assert found.items["p"].title == "Q & A"
    assert found.skipped == {"deleted": 1, "not included": 7}


def test_a_deep_reddit_thread():
    tree = said("last", "Deep")
    for level in range(40):
        tree = said(str(level), "Reply", tree)
    assert len(read_comments(save("t.json", [listing(tree)])).comments) == 41


def test_reddit_dump_rows_given_twice():
    save("d.jsonl", {"id": "a", "body": "&gt; so", "link_id": "t3_p", "author": "[deleted]"})
    found = read_comments(["d.jsonl", "d.jsonl"])
    assert (found.comments, found.skipped) == ((Comment("a", "p", "> so"),), {"read twice": 1})


def test_a_page_of_youtubes_api():
    top, reply = ({"id": n, "snippet": {"textOriginal": n, "textDisplay": "<b>"}} for n in "ab")
    snippet = {"videoId": "v", "topLevelComment": top, "totalReplyCount": 3}
    thread = {"snippet": snippet, "replies": {"comments": [reply]}}
    page = {"kind": "youtube#commentThreadListResponse", "items": [thread]}
    found = read_comments(save("p.json", page))
    assert found.comments == (Comment("a", "v", "a"), Comment("b", "v", "b"))
    assert found.skipped == {"not included": 2}


KEYS = st.sampled_from(["kind", "data", "children", "replies", "comments", "text", "count", "id"])
VALUES = st.recursive(
    st.sampled_from([None, 1, "", "Listing", "t1", "t3", "more", "youtube#comment"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
)


@given(st.dictionaries(KEYS, VALUES))
def test_an_export_of_any_shape_gives_named_documents(row):
    assert all(each.name for each in unpack_export(row, FileInfo("a", "a"), 1) or ())


def test_a_lone_column_needs_no_header():
    texts = ["Loved it, truly", "Dull", "Slow; long, and loud, too"]
    book = openpyxl.Workbook()
    for text in texts:
        book.active.append([text])
    book.save("c.xlsx")
    quoted = "\n".join(f'"{text}"' for text in texts)
    for file in save("bare.csv", "\n".join(texts)), save("quoted.csv", quoted), "c.xlsx":
        assert [each.text for each in read_comments(file).comments] == texts


@pytest.mark.parametrize("table", ["Meinung\nSehr gut", "who,said\nAda,Fine", "a b, c\nAda, Fine"])
def test_an_unknown_header_is_not_a_comment(table):
    with pytest.raises(InputError, match="--text-column"):
        read_comments(save("c.csv", table))


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("It&#39;s <b>good</b><br>I &lt;3 it", "It's good\nI <3 it"),
        ('<a href="https://youtu.be/x?a=1&amp;t=62">1:02</a> wow', "1:02 wow"),
        ('{"text":"@ada","mention":{}},{"text":" so true"}', "@ada so true"),
        ('{"takeoutSegments":[{"text":"Nice"},{"emoji":{}}]}', "Nice"),
        ("Use <div> and &amp; there", "Use <div> and &amp; there"),
        ('{"text": is how it starts', '{"text": is how it starts'),
    ],
)
def test_youtubes_markup_is_undone(cell, text):
    quoted = cell.replace('"', '""')
    file = save("c.csv", f'Comment ID,Video ID,Comment Text\nc1,v1,"{quoted}"')
    assert read_comments(file).comments[0].text == text
