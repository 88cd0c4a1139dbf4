import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dejatext import Document, Index
from dejatext.errors import InputError, OutputError
from dejatext.phrases import count_files, intake
from dejatext.phrases.build import build_phrases, import_phrases
from dejatext.phrases.examples import Example, Examples
from dejatext.phrases.store import PhraseStore
from dejatext.phrases.words import fold, join_words, split_phrase, split_text


def held(store):
    return {" ".join(words): count for words, count in map(store.phrase, range(len(store)))}


def count_reference(sentences):
    return Counter(
        " ".join(words[at : at + length])
        for words in map(split_text, sentences)
        for length in range(1, 6)
        for at in range(len(words) - length + 1)
    )


def imported(tmp_path, data, **options):
    file = tmp_path / "counts"
    file.write_bytes(data.encode() if isinstance(data, str) else data)
    return import_phrases(tmp_path / "store", file, **options)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t, Ada!", "don't , ada !"),
        ("Die Straße, cafe\u0301", "die straße , café"),
        ("a _well-known_ ﬁle--e.g. 1,000.5 m²…", "a well-known file -- e.g. 1,000.5 m² ..."),
        ("我们用Python。", "我 们 用 python 。"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("soft\xadware İz", "software iz"),
    ],
)
def test_words_keep_what_a_writer_needs(text, words):
    assert split_text(text) == words.split()


def test_unspaced_scripts_are_shown_without_spaces():
    assert join_words(split_phrase("我们 用 C++ Inc.")) == "我们用 c++ inc."


@given(st.text())
def test_a_word_of_a_text_can_be_asked_for(text):
    for word in split_text(" ".join(text.split())):
        assert fold(word) == word and word.split() == [word]


@pytest.mark.parametrize("min_count", [1, 3])
def test_counts_and_examples_equal_a_plain_count(tmp_path, monkeypatch, min_count):
    monkeypatch.setattr(intake, "_TASK_SIZE", 9000)
    rng = random.Random(1)
    words = ["the", "of", "café", "don't", "tree,", "(blue)", "我们", *map("w{}".format, range(40))]
    texts = [
        [f"Then {' '.join(rng.choices(words, k=rng.randint(1, 9)))}!" for _ in range(size)]
        for size in (1, 40, 600, 3)
    ]
    documents = [Document(" ".join(each), f"text {n}") for n, each in enumerate(texts)]
    store = build_phrases(tmp_path / "store", documents, min_count=min_count).store
    expected = count_reference(sentence for each in texts for sentence in each)
    assert held(store) == {phrase: n for phrase, n in expected.items() if n >= min_count}

    first = {}
    for document, sentences in zip(documents, texts, strict=True):
        for sentence in sentences:
            for phrase in count_reference([sentence]):
                first.setdefault(phrase, Example(sentence, document.name))
    examples = Examples(store)
    for phrase in rng.sample(sorted(expected), 150):
        assert examples.find(phrase.split(), 1) == [first[phrase]]
    assert examples.find(["then", "then"], 3) == []


def test_a_long_sentence_is_shown_around_the_phrase(tmp_path):
    text = "word " * 900 + "needle here " + "word " * 900
    store = build_phrases(tmp_path / "store", Document(text)).store
    (example,) = Examples(store).find(["needle", "here"], 5)
    assert "needle here" in example.text and len(example.text) < 410


def test_without_examples_no_sentence_is_kept(tmp_path):
    store = build_phrases(tmp_path / "store", Document("One two."), examples=False).store
    assert not Examples(store) and Examples(store).find(["one"], 1) == []
    assert Examples(build_phrases(tmp_path / "full", Document("One two.")).store).find(["one"], 1)


def test_each_document_counts_once_and_bad_ones_are_named(tmp_path):
    (tmp_path / "a.txt").write_text("Green tea")
    (tmp_path / "b.txt").write_text("")
    for _ in range(2):  # The second time, the store lies among the inputs.
        built = build_phrases(tmp_path / "store", [tmp_path, tmp_path / "a.txt"])
        assert held(built.store) == {"green": 1, "tea": 1, "green tea": 1}
        assert [document.name[-5:] for document in built.unread] == ["b.txt"]


def test_a_library_gives_what_its_texts_would(tmp_path):
    library = Index(tmp_path / "library")
    library.add(Document("Green tea is good."), words_only=True)
    store = build_phrases(tmp_path / "store", library).store
    assert held(store) == count_reference(["Green tea is good."])


def test_a_folder_of_other_files_is_never_replaced(tmp_path):
    (tmp_path / "essay.txt").write_text("Mine.")
    with pytest.raises(OutputError, match="not a phrase store"):
        build_phrases(tmp_path, Document("Green tea"))


@pytest.mark.parametrize(
    "lines",
    [
        "Green tea\t2\ngreen  tea\t3\n<S> green\t9\ngreen \xad\t4\ngreen\t0",
        '\ufeffphrase\tcount\r\n\r\n"green tea"\t5\t\r\n',
        '"green tea"\t"2"\ngreen tea\t2.0\ngreen tea\t1.00E+00',
        "green tea\t1990\t2\t1\t1\ngreen tea\t1991\t3\t2\t1\n",
        "green tea\t1990\t2\t1\nGreen tea\t1991\t3\t1\ngreen_ADJ tea\t1990\t2\t1\n",
        "green tea\t1990,2,1\t1991,3,1\n_ADJ_ tea\t1990,7,1\n_START_ tea\t1990,7,1\n",
    ],
)
def test_each_published_form_is_read(tmp_path, lines):
    assert held(imported(tmp_path, lines).store) == {"green tea": 5}


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("counts.csv", data)
    return buffer.getvalue()


def tarred(data):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        (info := tarfile.TarInfo("counts")).size = len(data)
        archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        zipped,
        tarred,
        lambda b: b.decode().encode("utf-16"),
    ],
)
def test_packed_files_and_counts_beyond_32_bits(tmp_path, pack):
    built = imported(tmp_path, pack("thé\t23135851162\n".encode()))
    assert held(built.store) == {"thé": 23135851162}


def test_web_1t_counts_its_vocabulary_once_and_sums_before_the_minimum(tmp_path):
    (folder := tmp_path / "web").mkdir()
    for name in "vocab.gz", "vocab_cs.gz":
        (folder / name).write_bytes(gzip.compress(b"Tea\t40\ntea\t60\nrare\t50\n"))
    (folder / "total").write_text("150\n")
    (folder / "2gm.idx").write_text("2gm-0000.gz\tgreen tea\n")
    (folder / "2gm-0000").write_text("Green tea\t50\n")
    (folder / "2gm-0001").write_text("green tea\t50\n")
    built = import_phrases(tmp_path / "store", [folder, folder / "vocab.gz"], min_count=100)
    assert held(built.store) == {"tea": 100, "green tea": 100}


@pytest.mark.parametrize("line", ["tea", "tea\t-1", "tea\t1.5", "\t3", "tea\t" + "9" * 19])
def test_a_malformed_line_is_named_and_the_old_store_stays(tmp_path, monkeypatch, line):
    monkeypatch.setattr(count_files, "_TASK_SIZE", 50)
    imported(tmp_path, "old\t1\n")
    lines = "new\t1\n" * 30 + line + "\n"
    with pytest.raises(InputError, match="counts, line 31: "):
        imported(tmp_path, lines)
    assert held(PhraseStore.open(tmp_path / "store")) == {"old": 1}
    built = imported(tmp_path, lines, skip_malformed=True)
    assert held(built.store) == {"new": 30} and "line 31" in built.first_malformed


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_counts_may_be_saved_from_a_spreadsheet(tmp_path, separator):
    rows = ["My counts|", "|", "Phrase|Count", "green tea|1200", '"yes , tea"|"1,000"', "|"]
    built = imported(tmp_path, "\r\n".join(rows).replace("|", separator).encode())
    assert held(built.store) == {"green tea": 1200, "yes , tea": 1000}


def test_a_file_that_is_cut_short_is_refused(tmp_path):
    with pytest.raises(InputError, match="counts: it is damaged or cut short"):
        imported(tmp_path, gzip.compress(b"tea\t1\n" * 100)[:-9])


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
@pytest.mark.parametrize(
    ("above", "below"),
    [
        (["My counts"], ["Total|12"]),
        (["Counts, 2024", "Exported|2024-03-05", "", "Phrase|Count"], ["|", "total|12", ""]),
        (["Top phrases|", "Made|05.03.2024", "Wendung|Häufigkeit"], ['"Grand Total:"|"1,000"']),
        (["phrase|count", "Total|12"], []),
    ],
)
def test_a_title_and_a_total_are_no_phrases(tmp_path, separator, above, below):
    rows = [*above, "green tea|7", "total|5", *below]
    built = imported(tmp_path, "\n".join(rows).replace("|", separator))
    assert held(built.store) == {"green tea": 7, "total": 5}
    assert built.left_out["the total of the other lines"] == 1
    assert built.left_out["a title or header"]


@pytest.mark.parametrize("rows", ["tea\t7\ntotal\t9", "Total\t9\ntea\t7"])
def test_total_is_a_word_if_it_is_not_the_sum(tmp_path, rows):
    assert held(imported(tmp_path, rows).store) == {"tea": 7, "total": 9}


def test_the_total_of_a_long_file_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(count_files, "_TASK_SIZE", 50)
    assert held(imported(tmp_path, "tea\t1\n" * 30 + "total\t30\n").store) == {"tea": 30}
