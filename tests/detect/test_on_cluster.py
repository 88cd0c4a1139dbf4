"""`check` and `index add` on a real cluster give what they give alone."""

import json
import shutil
from pathlib import Path

import pytest
from prose import Writer

from dejatext import Document, Index, Kind, check
from dejatext.errors import ClusterError, InputError
from dejatext.index import adding, builder
from dejatext.index.snapshot import open_snapshot
from dejatext.readers import inputs
from dejatext.similarity.embedding import load_embedding

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Paths are relative, and the workers have another working folder."""
    for name in "essays", "sources":
        shutil.copytree(EXAMPLES / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_words_give_the_same_result_though_a_worker_is_killed(cluster, here, monkeypatch):
    # So few texts then make several batches and segments.
    monkeypatch.setattr(builder, "_REMOTE_TASK_SIZE", 60_000)
    monkeypatch.setattr(builder, "_SEGMENT_BLOCKS", 400)
    writer = Writer(1)
    everywhere, task, *passages = (writer.paragraph(70) for _ in range(8))
    rows = [
        {"id": f"s{n * 7 % 300}", "year": n % 5, "text": writer.around(everywhere, filler=40)}
        for n in range(330)
    ]
    for row, passage in zip(rows[1::50], passages[:4], strict=False):
        row["text"] += f"\n\n{passage}"
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    essays = [Document(writer.around(task, everywhere, *passages[n::2]), f"e{n}") for n in range(3)]
    stored = [Document(writer.around(passages[4]), "s7"), Document(passages[5], "gone"), essays[0]]
    Index("lib").add(stored, metadata={"year": 1}, words_only=True)
    Index("lib").remove("gone")
    options = {"template": Document(task, "task"), "where": "year<4", "words_only": True}

    alone = check(essays, ["rows.jsonl", "lib"], style=True, **options)
    with cluster.killing_a_worker(after=6):
        spread = check(
            essays, ["rows.jsonl", "lib"], style=True, cluster=cluster.address, **options
        )
    assert spread == alone
    assert {"task", "s7 (in lib)"} <= {match.source for match in spread.documents[0].matches}
    assert not list(here.glob(".dejatext-*"))


def test_meaning_gives_the_same_result_in_files_and_libraries(cluster, here):
    Path("sources/gone.txt").write_text("")
    Path("sources/fog-signals.txt").rename("fog.txt")
    Index("lib").add("fog.txt", cluster=cluster.address)
    Index("alone").add("fog.txt")
    Index("later").add("fog.txt", words_only=True)
    assert Index("later").add(cluster=cluster.address).given_vectors == 1
    assert arrays_of("lib") == arrays_of("alone") == arrays_of("later")

    long = Document(Writer(2).paragraph(80_000), "long")  # Its windows are searched by their signs.
    spread = check("essays", ["sources", "lib", long], cluster=cluster.address)
    assert spread == check("essays", ["sources", "lib", long])
    kinds = {match.kind for document in spread.documents for match in document.matches}
    assert {Kind.PARAPHRASED, Kind.TRANSLATED} <= kinds


@pytest.mark.parametrize(
    ("against", "options"),
    [
        ([], {}),
        (["lib"], {"sources_only": True, "ignore_shared_by": 2}),
        (["lib", "essays"], {"sources_only": True, "min_words": 10}),
        ([Document("", "empty"), Document("\ud800 x", "odd")], {}),
    ],
)
def test_other_ways_to_check_give_the_same_result(cluster, here, against, options):
    Index("lib").add(["sources", "essays"], words_only=True)
    spread = check("essays", against, words_only=True, cluster=cluster.address, **options)
    assert spread == check("essays", against, words_only=True, **options)
    assert any(document.matches for document in spread.documents)


def test_the_coordinator_reads_no_source(cluster, here, monkeypatch):
    alone = check("essays", "sources", words_only=True)
    read_file, opened = inputs.read_file, set()

    def watched(path, *rest):
        opened.add(path.parent.name)
        return read_file(path, *rest)

    monkeypatch.setattr(inputs, "read_file", watched)
    assert check("essays", "sources", words_only=True, cluster=cluster.address) == alone
    assert len(Index("lib").add("sources", words_only=True, cluster=cluster.address).added) == 3
    assert opened == {"essays"}
    assert not Index("lib").add("sources", words_only=True).added


def test_a_library_is_the_same_though_a_worker_is_killed(cluster, here):
    writer = Writer(3)
    texts = [writer.paragraph(2000) * 20 for _ in range(16)]
    documents = [Document(text, f"d{n % 7}") for n, text in enumerate(texts)]
    alone = Index("alone").add(documents, words_only=True)
    with cluster.killing_a_worker(after=2):
        assert Index("lib").add(documents, words_only=True, cluster=cluster.address) == alone
    assert Index("lib").documents() == Index("alone").documents()
    assert arrays_of("lib") == arrays_of("alone")
    assert Index("lib").verify() == ()
    essay = Document(writer.around(texts[5][:900]))
    found, expected = (check(essay, each, words_only=True).documents for each in ("lib", "alone"))
    assert found == expected
    assert found[0].matches
    assert len(list(Path("lib").glob("*.words"))) == 1


def test_what_workers_wrote_before_a_failure_is_kept_or_swept(cluster, here, monkeypatch):
    monkeypatch.setattr(adding, "MAX_WEIGHT", 1)
    documents = [Document(Writer(n).paragraph(2000) * 100, f"d{n}") for n in range(2)]
    commit = adding.Writer.commit

    def commit_once(self, *rows, **more):
        if self.catalogue.segments:
            raise KeyboardInterrupt
        commit(self, *rows, **more)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(adding.Writer, "commit", commit_once)
        Index("lib").add(documents, words_only=True, cluster=cluster.address)
    assert [each.name for each in Index("lib").documents()] == ["d0"]
    assert len(list(Path("lib").glob("*.words"))) == 1
    again = Index("lib").add(documents, words_only=True, cluster=cluster.address)
    assert (again.added, again.unchanged) == (("d1",), ("d0",))


def test_damage_that_a_worker_meets_is_named(cluster, here):
    Index("lib").add("sources", words_only=True)
    (file,) = Path("lib").glob("*.words")
    content = bytearray(file.read_bytes())
    content[1100] ^= 1  # among the postings
    file.write_bytes(content)
    with pytest.raises(InputError, match=f"{file.name} is damaged"):
        check("sources", "lib", words_only=True, cluster=cluster.address)


def test_a_worker_without_the_same_model_says_so(tmp_path):
    load, (name, digest) = load_embedding().__reduce__()
    assert load(name, digest) is load_embedding()
    with pytest.raises(ClusterError, match="has another version of"):
        load(name, "00000000")
    with pytest.raises(ClusterError, match=r"cannot load the model.*--words-only"):
        load(str(tmp_path), digest)


def test_classic_methods_are_refused():
    with pytest.raises(InputError, match="one machine only"):
        check(EXAMPLES / "essays", method="encoplot", cluster="local")


def arrays_of(library):
    (stored,) = open_snapshot(library).segments.values()
    arrays = [stored.arrays[name] for name in ("postings", "lengths", "chunks")]
    if stored.meaning:
        arrays += [stored.meaning[name] for name in ("signs", "sentences", "starts", "flags")]
    return [array.tobytes() for array in arrays]
