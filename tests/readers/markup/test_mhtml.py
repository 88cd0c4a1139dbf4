import pytest

from dejatext.readers import read
from dejatext.readers.markup.mhtml import read_mhtml
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError

SAVED = """From: <Saved by Blink>
Subject: =?utf-8?Q?A=20long?=
 =?utf-8?Q?=20title?=
MIME-Version: 1.0
Content-Type: multipart/related;
\ttype="text/html";
\tboundary="cut"

--cut
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable
Content-Location: https://example.org/mills/

<link rel=3Dstylesheet href=3Da.css><p>The caf=C3=A9 by the wa=
ter mill is clos=C3=A9d.<span class=3Dx>Unseen</span><iframe src=3D"cid:inner@page"></iframe>
--cut
Content-Type: text/css
Content-Location: https://example.org/mills/a.css

.x { color: white }
--cut
Content-Type: text/html; charset=windows-1251
Content-ID: <inner@page>
Content-Transfer-Encoding: base64

PHA+zOjwPGlmcmFtZSBzcmM9ImNpZDppbm5lckBwYWdlIj4=
--cut
Content-Type: text/html
Content-Location: https://example.org/unused

<p>Not shown.
--cut--
"""
TEXT = "The café by the water mill is closéd.\n\nМир"


def test_a_saved_page_has_its_frames_and_style_sheets(tmp_path):
    (tmp_path / "a.doc").write_text(SAVED, newline="\r\n")
    (tmp_path / "b.mht").write_text(SAVED, "utf-16")
    (tmp_path / "c").write_text(SAVED.replace("\n", " \r"))
    documents = list(read(tmp_path, workers=1))
    assert [(each.text, each.hidden[0].text) for each in documents] == [(TEXT, "Unseen")] * 3


def test_the_archive_may_say_which_part_is_the_page():
    saved = SAVED.replace('type="text/html"', 'start="<inner@page>"')
    assert read_mhtml(saved.encode(), ReadOptions()).text == "Мир"


def test_a_file_that_is_cut_short_says_so():
    document = read_mhtml(SAVED[: SAVED.index("ter mill")].encode(), ReadOptions())
    assert (document.status, document.text[:8]) == ("partly-read", "The café")


def test_a_file_without_a_page_says_so():
    with pytest.raises(NotReadError, match="without a web page"):
        read_mhtml(SAVED.replace("text/html", "image/png").encode(), ReadOptions())
