"""Damage that checksums do not show. tools/fuzz.py looks for more of it."""

import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from bilingual import aligned_rows
from packing import zipped

from dejatext import Document, Index, check
from dejatext.errors import InputError
from dejatext.index.catalogue import read_catalogue, write_catalogue
from dejatext.index.records import pack_records
from dejatext.phrases.build import build_phrases
from dejatext.phrases.examples import Examples
from dejatext.phrases.folder import new_edition, open_edition
from dejatext.phrases.search import search
from dejatext.phrases.store import PhraseStore
from dejatext.similarity.crosslang import load_model, save_model, train
from dejatext.store.arrays import load_arrays, save_arrays
from dejatext.store.pages import Pages, write_pages

PROSE = "The keeper lit the lamp at dusk, and wrote the weather into a log that nobody read. " * 2
ARRAYS = "postings", "buckets", "lengths", "words", "first_chunks", "chunk_starts", "chunks"


def test_a_zip_that_asks_for_a_huge_dictionary_costs_only_its_member(tmp_path):
    data = zipped({"a.txt": "Words.", "b.txt": "More."}, zipfile.ZIP_LZMA)
    at = data.index(b"\x05\x00\x5d") + 3
    (tmp_path / "a.zip").write_bytes(data[:at] + b"\xff" * 4 + data[at + 4 :])
    code = (
        "import resource; from dejatext.readers import read;"
        "resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31));"
        "print(*(each.text or each.reason for each in read('a.zip')))"
    )
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert said.endswith("a.txt needs more memory to unpack than there is. More.\n")


def test_an_array_that_claims_terabytes_is_damage(tmp_path):
    path = tmp_path / "model"
    save_arrays(path, "model", 1, {}, {"a": np.zeros(3)})
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["a.npy"] = parts["a.npy"].replace(b"(3,), }" + b" " * 13, b"(30000000000000,), }")
    path.write_bytes(zipped(parts))
    with pytest.raises(InputError, match="is damaged"):
        load_arrays(path, "model", 1, lambda _, arrays: arrays)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("words", lambda data: b"\xef" * len(data)),
        ("word-starts", lambda data: data[:-12]),
        ("2.levels", lambda data: data[:-5]),
        ("extra.example_filters", lambda data: data[:-1]),
    ],
)
def test_a_phrase_store_whose_checksums_fit_its_damage(tmp_path, name, change):
    build_phrases(tmp_path / "good", Document(PROSE, "log"), workers=1)
    good = open_edition(tmp_path / "good")
    with new_edition(tmp_path / "bad", good.about) as folder:
        for each, file in good.files.items():
            data = file.read()
            (folder / each).write_bytes(change(bytes(data)) if each == name else data)
    with pytest.raises(InputError, match="is damaged"):
        store = PhraseStore.open(tmp_path / "bad")
        search(store, "? ?")
        Examples(store).find(["lamp"], 1)


@pytest.fixture
def library(tmp_path):
    Index(tmp_path / "lib").add([Document(PROSE, "log")], words_only=True)
    return tmp_path / "lib"


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("postings", lambda array: array | np.uint64(2**23)),
        ("buckets", lambda array: array + np.uint32(2**30)),
        ("buckets", lambda array: array[:1]),
        ("lengths", lambda array: array + 2**50),
        ("lengths", lambda array: array + 9),
        ("first_chunks", lambda array: array[:1]),
        ("chunks", lambda array: array[::-1]),
    ],
)
def test_a_library_whose_checksums_fit_its_damage(library, name, change):
    (file,) = library.glob("*.words")
    arrays = {each: Pages(file)[each].copy() for each in ARRAYS}
    file.unlink()
    write_pages(file, arrays | {name: change(arrays[name])}, sync=False)
    with pytest.raises(InputError, match="is damaged"):
        check([Document(PROSE, "new")], [library], words_only=True)


@pytest.mark.parametrize("cells", [{"words": "../else.words"}, {"entries": 7}, {"weight": "much"}])
def test_a_catalogue_whose_seal_fits_its_damage(library, cells):
    old = read_catalogue(library)
    rows = {key: row._replace(**cells) for key, row in old.segments.items()}
    write_catalogue(library / "catalogue.sqlite", replace(old, segments=rows))
    with pytest.raises(InputError, match="is damaged"):
        Index(library).documents()


@pytest.mark.parametrize("fields", [{"about": "[]"}, {"name": 7}, {"labels": "{"}])
def test_records_whose_checksums_fit_their_damage(library, fields):
    (record,), (file,) = read_catalogue(library).documents(), library.glob("*.records")
    file.unlink()
    write_pages(file, pack_records([record._replace(identity="", **fields)]), sync=False)
    with pytest.raises(InputError, match=f"{file.name} is damaged"):
        Index(library).documents()


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("first_sentences", lambda array: array + 9),
        ("list_starts", lambda array: array * 2**40),
        ("sentences", lambda array: array + np.uint32(99)),
        ("signs", lambda array: array[:1]),
        ("flags", lambda array: array | np.uint8(0xF0)),
        ("lengths", lambda array: array.astype(np.float32)),
        ("starts", lambda array: array + np.uint32(2**31)),
    ],
)
def test_vectors_whose_checksums_fit_their_damage(tmp_path, name, change):
    Index(tmp_path).add([Document(PROSE, "log")])
    (file,) = tmp_path.glob("*.meaning")
    arrays = {key: each.copy() for key, each in Pages(file).items()}
    file.unlink()
    write_pages(file, arrays | {name: change(arrays[name])}, sync=False)
    with pytest.raises(InputError, match="is damaged"):
        reworded = "At nightfall the keeper lit the lamp, and noted the weather in an unread log. "
        check([Document(reworded * 2, "new")], [tmp_path])
    if name not in ("flags", "starts"):  # Those are vetted against the text, as it is read.
        assert [each.only_vectors for each in Index(tmp_path).verify()] == [True]


def test_a_model_whose_rows_end_before_they_begin(tmp_path):
    path, kind = tmp_path / "model", "cross-language model"
    save_model(train(aligned_rows(5), "cl-esa"), path)
    about, arrays = load_arrays(path, kind, 1, lambda *both: both)
    arrays["concepts-0-indptr"][[1, -1]] = 10**9, 0
    save_arrays(path, kind, 1, about, arrays)
    with pytest.raises(InputError, match="is damaged"):
        load_model(path)
