import random

import pytest
from packing import as_bytes, unpack, zipped

from dejatext.readers import read

WORDS = "Some words."
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 42>> stream
BT /F 12 Tf 72 400 Td (Some words.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
"""
MISLABELLED = {
    "pdf.docx": PDF,
    "after-junk.PDF": b"HTTP/1.0 200 OK\r\n\r\n" + PDF,
    "docx.zip": zipped(
        {
            "_rels/.rels": '<Relationships><Relationship Id="a" Target="word/document.xml" '
            'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"'
            "/></Relationships>",
            "word/document.xml": f'<document xmlns="{WORD}"><body><p><r><t>{WORDS}</t></r></p>'
            "</body></document>",
        }
    ),
    "html.doc": f"<html xmlns:o='urn:x'>\n<body><p>{WORDS}</body></html>".encode("utf-16"),
    "page": f"<!-- saved --><!DOCTYPE html><p>{WORDS}",
    "fragment.txt": f"<p dir=ltr>{WORDS}</p>\n",
    "onlinetext.HTML": "Some <b>words</b>.",
    "rtf.doc": rf"{{\rtf1\ansi {WORDS}}}",
    "tei.xml": f'<?xml version="1.0"?>\n<TEI><text><body><p>{WORDS}</p></body></text></TEI>',
    "latex.txt": f"% mine\n\\documentclass{{article}}\n\\begin{{document}}{WORDS}\\end{{document}}",
    "notes.MD": "Some *words*.",
    "text.pdf": WORDS,
    "text.docx": WORDS,
    "text.zip": WORDS,
    "text.xml": WORDS,
}
ESSAYS = [
    "<html> is the tag that opens a page, and </html> closes it, we learn.",
    "<p> stands for a paragraph, which </p> ends. This essay says why.",
    '{"freedom": true} is how a programmer would put it [1]',
    r"{\rtf is how such files begin.",
    "%PDF-1.4 is the first line of many a file.",
    r"\documentclass{article} is all that a beginner needs.",
    "PAR1 is a receptor.",
    "GIF89a is a format for pictures.",
    "P5 20 30 40 were the readings of José.",
    "<article> opens a story, and <front> is no tag of HTML.",
    "BZh9 is a made-up gene.",
    "Text, image and sound\nare three media.",
]
REFUSED = {
    "photo.jpg": (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + random.Random(1).randbytes(400), "JPEG"),
    "essay.pages": (zipped({"Index/Document.iwa": "x", "preview.jpg": "x"}), "Apple Pages"),
    "work.zip": (b"Rar!\x1a\x07\x00" + bytes(100), "RAR"),
    "saved.doc": ("MIME-Version: 1.0\nContent-Type: multipart/related;\n\nWords.", "web page"),
    "data.xml": ('<?xml version="1.0"?><rows><row>Words.</row></rows>', "not TEI"),
    "work.ipynb": ('{"rows": []}', "Jupyter"),
    "noise.txt": (random.Random(1).randbytes(4000), "binary"),
    "zeros.pdf": (bytes(4000), "binary"),
    "cut.docx": (MISLABELLED["docx.zip"][:100], "cut short"),
    "cut.doc": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100), "cut short"),
    "cut.pdf": (PDF[:60], "damaged"),
}


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    files = MISLABELLED | {name: data for name, (data, _) in REFUSED.items()}
    files |= {f"{number}.txt": essay for number, essay in enumerate(ESSAYS)}
    unpack(files, folder := tmp_path_factory.mktemp("formats"))
    return {each.name.rpartition("/")[2]: each for each in read(folder)}


@pytest.mark.parametrize("name", MISLABELLED)
def test_the_content_decides(documents, name):
    assert (documents[name].text, documents[name].reason) == (WORDS, "")


@pytest.mark.parametrize("number", range(len(ESSAYS)))
def test_an_essay_that_begins_like_a_format_is_text(documents, number):
    assert documents[f"{number}.txt"].text == ESSAYS[number]


@pytest.mark.parametrize("name", REFUSED)
def test_other_formats_never_pass_for_text(documents, name):
    assert (documents[name].status, documents[name].text) == ("unreadable", "")
    assert REFUSED[name][1] in documents[name].reason.removeprefix(documents[name].name)


def test_many_pdfs_give_the_same_with_one_worker_or_four(tmp_path):
    unpack({f"{n:02}.pdf": PDF.replace(b"Some", as_bytes(f"N{n:03}")) for n in range(20)}, tmp_path)
    alone = list(read(tmp_path, workers=1))
    assert [each.text for each in alone] == [f"N{n:03} words." for n in range(20)]
    assert list(read(tmp_path, workers=4)) == alone


def test_a_pdf_that_is_no_more_than_its_first_line_is_not_taken_for_prose(tmp_path):
    (tmp_path / "essay.pdf").write_bytes(b"%PDF-1.4 broken")
    assert [document.status for document in read(tmp_path)] == ["unreadable"]
