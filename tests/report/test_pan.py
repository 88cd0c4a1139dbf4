from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dejatext.detect.checked import Kind, Match
from dejatext.errors import OutputError
from dejatext.evaluate.annotations import Annotation, find_xml, read_annotations
from dejatext.report.pan import write_detections, xml_name
from dejatext.text.document import Span


def match(source="library/s.txt"):
    return Match(Span(1, 3), source, Span(3, 7), Kind.EDITED, 1, "", "", ())


def contents(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def test_round_trip_names_the_bare_files(tmp_path):
    name = "<\"a\" & 'b'>\t\n論.txt"
    write_detections(tmp_path / "new/out", [("d.xml", f"essays/{name}", [match()])])
    assert read_annotations(tmp_path / "new/out/d.xml", "detected-plagiarism") == [
        Annotation(name, Span(1, 3), "s.txt", Span(3, 7))
    ]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text(st.sampled_from("a./\\<&\"'\0\x1b\r\udc80\uffff😀") | st.characters(), max_size=20))
def test_any_name_gives_one_well_formed_file(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("pan")
    write_detections(folder, [(xml_name(name), name, [match(name)])])
    (file,) = find_xml(folder)
    assert len(ElementTree.parse(file).getroot()) == 1


def test_file_names():
    assert xml_name("susp/a.1.txt", "src/b") == "a.1-b.xml"


@pytest.mark.parametrize("folder", [".", "new"])
def test_an_interrupted_run_changes_nothing(tmp_path, folder):
    def files():
        yield "d.xml", "d.txt", [match()]
        raise KeyboardInterrupt

    write_detections(tmp_path, [("d.xml", "d.txt", [])])
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        write_detections(tmp_path / folder, files())
    assert contents(tmp_path) == before


def test_replaces_detections_and_keeps_other_files(tmp_path):
    write_detections(tmp_path, [("d.xml", "d.txt", [match()]), ("e.xml", "e.txt", [])])
    (tmp_path / "notes.txt").write_text("mine")
    write_detections(tmp_path, [("d.xml", "d.txt", [])])
    assert contents(tmp_path).keys() == {"d.xml", "e.xml", "notes.txt"}
    assert read_annotations(tmp_path / "d.xml", "detected-plagiarism") == []


@pytest.mark.parametrize("name", ["d.xml", "other.xml"])
def test_never_replaces_or_joins_truth(tmp_path, name):
    (tmp_path / name).write_text('<document><feature name="plagiarism"/></document>')
    before = contents(tmp_path)
    with pytest.raises(OutputError, match="other than detections"):
        write_detections(tmp_path, [("a.xml", "a.txt", []), ("d.xml", "d.txt", [])])
    assert contents(tmp_path) == before


def test_two_documents_cannot_share_a_file(tmp_path):
    with pytest.raises(OutputError, match=r"a/d\.txt and b/d\.md"):
        write_detections(tmp_path, [(xml_name(name), name, []) for name in ("a/d.txt", "b/d.md")])
    assert not contents(tmp_path)


@pytest.mark.parametrize("folder", ["file", "file/below"])
def test_a_file_is_no_folder(tmp_path, folder):
    (tmp_path / "file").touch()
    with pytest.raises(OutputError, match="Cannot write"):
        write_detections(tmp_path / folder, [])
