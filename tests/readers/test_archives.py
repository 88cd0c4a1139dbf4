import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile
from pathlib import Path

import pytest
from packing import tarred, zipped

from dejatext.errors import InputError
from dejatext.readers import files, read, zips
from dejatext.readers.outcome import NotReadError
from dejatext.readers.xml import parse_xml

MEMBERS = {"b.txt": "Second text.", "a/one.txt": "First text."}
LITTER = {
    "__MACOSX/a/._one.txt": "x",
    "a/.DS_Store": "x",
    "Thumbs.db": "x",
    "report.html": '<meta name="generator" content="dejatext">',
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_data(data, name="export.zip"):
    Path(name).write_bytes(data)
    return list(read(name))


def statuses(documents):
    return [(each.name.partition("/")[2], each.status) for each in documents]


def noise(seed, size=30_000):
    return random.Random(seed).randbytes(size).hex(" ", 3)


@pytest.mark.parametrize(
    "data",
    [zipped(MEMBERS | LITTER, method) for method in (0, 8, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)]
    + [tarred(MEMBERS | LITTER, packing) for packing in ("", "gz", "bz2", "xz")],
    ids=range(8),
)
def test_an_archive_reads_like_a_folder_whatever_its_name(data):
    assert [(each.name, each.text) for each in read_data(data, "export.TXT")] == [
        ("export.TXT/a/one.txt", "First text."),
        ("export.TXT/b.txt", "Second text."),
    ]


@pytest.mark.parametrize("packer", [gzip, bz2, lzma])
def test_one_compressed_file(packer):
    [document] = read_data(packer.compress(b"Some words."), "essay.txt.gz")
    assert (document.name, document.text) == ("essay.txt.gz", "Some words.")


def test_nested_archives_and_a_path_into_them():
    inner = tarred({"in.zip": zipped(MEMBERS), "rows.csv": "id,text\nr,A row."}, "gz")
    documents = read_data(zipped({"x/more.tgz": inner}))
    prefix = "export.zip/x/more.tgz/in.zip"
    assert [each.name for each in documents] == [f"{prefix}/a/one.txt", f"{prefix}/b.txt", "r"]
    assert list(read(f"{prefix}/b.txt")) == [documents[1]]
    assert list(read(prefix)) == documents[:2]
    for missing in f"{prefix}/b", f"{prefix}/b.txt/c":
        with pytest.raises(InputError, match="There is no file"):
            list(read(missing))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_members_are_never_written(pack, tmp_path):
    Path("inner").mkdir()
    members = {"../up.txt": "One.", f"{tmp_path}/absolute.txt": "Two.", "c\\d.txt": "Three."}
    documents = read_data(pack(members), "inner/export.zip")
    assert {each.text for each in documents} == set(members.values())
    assert {"inner/export.zip/up.txt", "inner/export.zip/c/d.txt"} < {d.name for d in documents}
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["export.zip", "inner"]


def test_links_lead_nowhere_outside():
    Path("private.txt").write_text("Not for reading.")
    with tarfile.open("links.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("empty.txt"), io.BytesIO())
        for name, kind, target in [
            ("soft", tarfile.SYMTYPE, "private.txt"),
            ("hard", tarfile.LNKTYPE, "private.txt"),
            ("twin", tarfile.LNKTYPE, "empty.txt"),
        ]:
            info = tarfile.TarInfo(name)
            info.type, info.linkname = kind, target
            archive.addfile(info)
    assert [each.status for each in read("links.tar")] == ["empty", *["unreadable"] * 2, "empty"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Jürgen Müller/Übung.txt", "utf-8"),
        ("Jürgen Müller/Übung.txt", "cp437"),
        ("François/Mémoire.txt", "cp850"),
        ("Björn Åberg/uppsats.txt", "cp850"),
        ("Łukasz Wiśniewski/Wypracowanie.txt", "cp852"),
        ("Jürgen Müller/Résumé für François.txt", "cp1252"),
        ("Иван Петров/Сочинение о маяках.txt", "cp866"),
        ("王小明/关于灯塔的历史论文.txt", "gbk"),
        ("山田太郎/灯台についてのレポート.txt", "cp932"),
    ],
)
def test_names_in_an_undeclared_encoding(name, encoding):
    raw = name.encode(encoding)
    data = zipped({"Q" * len(raw): "Words."}).replace(b"Q" * len(raw), raw)
    assert statuses(read_data(data)) == [(name, "read")]


@pytest.mark.parametrize("written", ["MÃ¼ller.txt", "Mu\u0308ller.txt"])
def test_names_encoded_twice_or_decomposed(written):
    assert statuses(read_data(zipped({written: "Words."}))) == [("Müller.txt", "read")]


def test_names_falsely_declared_as_utf8():
    data = zipped({"Mü.txt": "One.", "Zoë.txt": "Two."}).replace("Mü".encode(), b"M\x81l")
    assert statuses(read_data(data)) == [("Mül.txt", "read"), ("Zoë.txt", "read")]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name_are_two_documents():
    first, second = read_data(zipped({"a.txt": "One.", zipfile.ZipInfo("a.txt"): "Two."}))
    assert first.origin != second.origin


def test_locked_and_damaged_members_cost_only_themselves():
    members = {"a.txt": "Locked.", "b.txt": "Spoilt text.", "c.zip": zipped(MEMBERS)[:60]}
    data = bytearray(zipped(members | {"d.txt": "Fine."}, zipfile.ZIP_STORED))
    data[data.rindex(b"a.txt") - 38] |= 1
    assert statuses(read_data(data.replace(b"Spoilt", b"Spoils"))) == [
        ("a.txt", "password"),
        ("b.txt", "unreadable"),
        ("c.zip", "unreadable"),
        ("d.txt", "read"),
    ]


@pytest.mark.parametrize("packing", ["", "gz", "xz"])
def test_a_cut_tar_gives_its_first_members_and_says_so(packing):
    data = tarred({f"{n}.txt": noise(n) for n in range(4)}, packing)
    documents = read_data(data[: len(data) * 5 // 8])
    assert [each.status for each in documents] == ["read", "read", "unreadable", "unreadable"]
    assert documents[-1].reason.startswith("export.zip is damaged or cut short")


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (zipped({}), "empty"),
        (zipped(LITTER | {"report.html": ""})[:-30], "unreadable"),
        (gzip.compress(noise(1).encode())[:20_000], "unreadable"),
    ],
    ids=range(3),
)
def test_an_archive_that_gives_nothing_is_listed(data, status):
    assert statuses(read_data(data)) == [("", status)]


def test_the_limit_on_ratio(monkeypatch):
    monkeypatch.setattr(zips, "FREE_SIZE", 100_000)
    bomb = "a " * 1_000_000
    members = {
        "a.txt": bomb,
        "b.gz": gzip.compress(bomb.encode()),
        "c.docx": zipped({"word/document.xml": bomb}),
        "d.txt": "Fine.",
    }
    assert [each.status for each in read_data(zipped(members))] == ["too-large"] * 3 + ["read"]
    with pytest.raises(NotReadError, match="500 times"):
        zips.open_package(members["c.docx"]).read("word/document.xml")


def test_the_limit_on_ratio_holds_across_nesting(monkeypatch):
    monkeypatch.setattr(files, "FREE_TOTAL", 1_000_000)
    level = zipped({"a.txt": "a " * 100_000})
    for _ in range(3):
        level = zipped({f"{n}.zip": level for n in range(4)}, zipfile.ZIP_STORED)
    documents = read_data(zipped({"all.zip": level}))
    assert sum(len(each.text) for each in documents) <= 1_000_000
    assert documents[-1].status == "too-large"


def test_the_limits_on_depth_and_count(monkeypatch):
    data = b"Deep words."
    for _ in range(files.MAX_DEPTH):
        data = zipped({"in": data})
    assert read_data(data)[0].text == "Deep words."
    assert read_data(zipped({"in": data}))[0].status == "too-large"
    monkeypatch.setattr(files, "MAX_MEMBERS", 3)
    documents = read_data(zipped({"a.zip": zipped(MEMBERS), "b.txt": "Fine."}))
    assert statuses(documents) == [("a.zip", "too-large"), ("b.txt", "read")]


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE a [<!ENTITY x SYSTEM "private.txt">]>',
        '<!DOCTYPE a SYSTEM "private.dtd">',
        '<!DOCTYPE a [<!ENTITY % p SYSTEM "private.dtd">%p;]>',
    ],
)
def test_xml_opens_no_other_file(doctype):
    Path("private.txt").write_text("Not for reading.")
    Path("private.dtd").write_text('<!ENTITY x "Not for reading.">')
    with pytest.raises(NotReadError, match="not defined"):
        parse_xml(f"{doctype}<a>&x;</a>".encode())


def test_xml_entities_and_depth():
    known = b'<!DOCTYPE a SYSTEM "a.dtd" [<!ENTITY x "own">]><a>&x;&mdash;</a>'
    assert parse_xml(known).text == "own—"
    growing = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for xml in f'<!DOCTYPE a [<!ENTITY e0 "x">{growing}]><a>&e9;</a>', "<a>" * 300 + "</a>" * 300:
        with pytest.raises(NotReadError) as raised:
            parse_xml(xml.encode())
        assert raised.value.status == "too-large"
