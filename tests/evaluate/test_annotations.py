import pytest

from dejatext.errors import InputError
from dejatext.evaluate.annotations import Annotation, find_xml, read_annotations
from dejatext.text.document import Span

HERE = 'this_offset="1" this_length="2"'
THERE = 'source_reference="s.txt" source_offset="3" source_length="4"'


@pytest.fixture
def read(tmp_path):
    def read(features, prologue="", encoding="utf-8"):
        xml = f'{prologue}<document reference="d.txt">\n{features}\n</document>'
        (tmp_path / "d.xml").write_bytes(xml.encode(encoding))
        return read_annotations(tmp_path / "d.xml", "plagiarism")

    return read


@pytest.mark.parametrize(
    ("attributes", "label"),
    [
        ('name="artificial-plagiarism" translation="false" obfuscation="low"', "low"),
        ('name="artificial-plagiarism" translation="true" obfuscation="none"', "translation"),
        ('name="plagiarism" type="simulated" this_language="en" source_language="en"', "simulated"),
        ('name="plagiarism" type="translation" manual_obfuscation="false"', "translation"),
        ('name="plagiarism" type="translation" manual_obfuscation="true"', "translation-manual"),
        ('name="plagiarism" type="artificial" obfuscation="random"', "random"),
        ('name="plagiarism" type="translation-chain"', "translation-chain"),
        ('name="plagiarism" type="llm_prompted" obfuscation="hard"', "hard"),
        ('name="plagiarism" source_language="cs"', "translation"),
        ('name="plagiarism"', "unspecified"),
    ],
)
def test_every_year(read, attributes, label):
    (case,) = read(f"<feature {attributes} {HERE} {THERE}/>")
    assert case == Annotation("d.txt", Span(1, 3), "s.txt", Span(3, 7))
    assert case.obfuscation == label


def test_takes_what_the_evaluator_takes(read):
    assert read(
        f'<feature name="about"/><feature name="altered" {HERE}/>'
        '<feature name="plagiarism" this_offset="1"/>'
        f'<nested><feature name="plagiarism" {HERE} {THERE}/></nested>'
        f'<feature name="plagiarism" {HERE} source_reference="s.txt"/>'
    ) == [Annotation("d.txt", Span(1, 3))]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_marks(read, encoding):
    assert len(read(f'<feature name="plagiarism" {HERE}/>', encoding=encoding)) == 1


def test_a_case_may_be_empty_on_one_side(read):
    (case,) = read(f'<feature name="plagiarism" this_offset="5" this_length="0" {THERE}/>')
    assert case.size == 4


@pytest.mark.parametrize(
    ("features", "prologue", "message"),
    [
        ("<feature name=>", "", "line 2, column 15: malformed XML"),
        ('<feature name="plagiarism" this_offset="x" this_length="1"/>', "", "line 2: this_offset"),
        ('<feature name="plagiarism" this_offset="1" this_length="-1"/>', "", "line 2: this_len"),
        ('<feature name="plagiarism" this_offset="1" this_length="0"/>', "", "line 2: .* length 0"),
        ("&a;", '<!DOCTYPE document [<!ENTITY a "b">]>', "line 1: .* entities"),
        ("", '<?xml version="1.0" encoding="klingon"?>', "line 1: .*encoding"),
        ("", '<?xml version="1.0" encoding="shift_jis"?>', "line 1: .*encoding"),
    ],
)
def test_errors_name_file_and_place(read, features, prologue, message):
    with pytest.raises(InputError, match=rf"d\.xml, {message}"):
        read(features, prologue)


def test_finds_files_in_a_folder_and_one_level_below(tmp_path):
    for name in ("a.xml", "b/b.xml", "b/c/c.xml", "a.txt", "._a.xml", ".draft/a.xml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_xml(tmp_path) == [tmp_path / "a.xml", tmp_path / "b/b.xml"]
    assert find_xml(tmp_path / "a.txt") == [tmp_path / "a.txt"]
