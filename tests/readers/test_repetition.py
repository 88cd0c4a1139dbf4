import random

from packing import zipped

from dejatext.readers import read

SENTENCE = "The quick brown fox jumps over the lazy dog. "


def test_only_a_long_text_of_repeats_is_refused(tmp_path):
    members = {
        "a.txt": SENTENCE * 120_000,
        "b.html": f"<p>{SENTENCE * 120_000}</p>",
        "c.txt": SENTENCE * 1000,
        "d.txt": SENTENCE * 1000 + random.Random(0).randbytes(1_700_000).hex(" "),
    }
    (tmp_path / "a.zip").write_bytes(zipped(members, 0))
    documents = list(read(tmp_path, workers=1))
    assert [each.status for each in documents] == ["too-large", "too-large", "read", "read"]
    assert "repeat the same" in documents[0].reason
    assert documents[2].text == members["c.txt"]
