import pytest
from prose import Writer

import dejatext
from dejatext import DejatextError, Document, Status

PASSAGE = Writer(0).paragraph(50)


def test_files_and_texts_in_memory_mix(tmp_path):
    (tmp_path / "source.txt").write_text(Writer(1).around(PASSAGE), encoding="utf-8")
    for source in tmp_path / "source.txt", str(tmp_path / "source.txt"):
        (match,) = dejatext.align(Document(PASSAGE), source)
        assert (match.text, match.source) == (PASSAGE, (tmp_path / "source.txt").as_posix())


def test_a_string_is_never_taken_for_a_text():
    with pytest.raises(DejatextError, match=r"Document\(text\)"):
        dejatext.align(PASSAGE, PASSAGE)


@pytest.mark.parametrize("sources_only", [False, True])
def test_a_file_is_not_its_own_source_but_its_copy_is(tmp_path, sources_only):
    for name, text in ("a.txt", PASSAGE), ("b.txt", PASSAGE), ("c.txt", Writer(2).paragraph(50)):
        (tmp_path / name).write_text(text, encoding="utf-8")
    essays = [tmp_path / "a.txt", tmp_path / "c.txt", tmp_path / "." / "a.txt"]
    a, c = dejatext.check(essays, tmp_path, sources_only=sources_only).documents
    assert [(m.source[-5:], m.also_count) for m in a.matches] == [("b.txt", 0)]
    assert c.reused_share == 0


def test_equal_names_are_told_apart():
    documents = [Document(PASSAGE), Document(PASSAGE), Document("Other words.", "text (2)")]
    result = dejatext.check(documents, Document(PASSAGE))
    assert [d.name for d in result.documents] == ["text", "text (2)", "text (3)"]
    assert [source.name for source in result.sources] == ["text (4)"]
    assert result.documents[0].matches[0].source == "text (4)"


def test_sources_only_leaves_out_the_other_documents():
    documents = [Document(PASSAGE, "a"), Document(PASSAGE, "b")]
    result = dejatext.check(documents, Document("Nothing alike."), sources_only=True)
    assert [document.reused_share for document in result.documents] == [0, 0]


def test_an_empty_document_has_no_share():
    result = dejatext.check([Document(" ", "blank"), Document("A", "one")], Document("B"))
    assert [(d.status, d.reused_share) for d in result.documents] == [
        (Status.EMPTY, None),
        (Status.READ, 0),
    ]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([Document(PASSAGE)], {}, "nothing to compare with"),
        ([Document(PASSAGE), Document("", "blank")], {}, "blank is empty"),
        ([Document("", "blank"), Document(PASSAGE)], {}, "No document could be read"),
        ([Document(PASSAGE), Document(PASSAGE)], {"min_words": 2}, "at least 5"),
        ([Document(PASSAGE), Document(PASSAGE)], {"workers": 0}, "at least 1"),
    ],
)
def test_a_check_that_could_find_nothing_is_refused(arguments, options, message):
    with pytest.raises(DejatextError, match=message):
        dejatext.check(*arguments, **options)


def test_a_file_compared_with_itself_alone_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text(PASSAGE, encoding="utf-8")
    with pytest.raises(DejatextError, match="nothing to compare with"):
        dejatext.check(tmp_path / "a.txt", tmp_path, sources_only=True)
