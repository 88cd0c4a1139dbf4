import math
import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from prose import Writer

from dejatext import Document
from dejatext.errors import InputError
from dejatext.evaluate import revisions
from dejatext.evaluate.fingerprints import compare
from dejatext.fingerprint.algorithms import algorithm_named
from dejatext.fingerprint.framework import Batch
from dejatext.similarity.tfidf import stems


def histories():
    writer, articles = Writer(7), []
    for number in range(12):
        versions = [writer.words(120)]
        while len(versions) <= number % 6:
            versions.append(writer.edit(versions[-1], 0.12))
        articles.append([" ".join(words) for words in versions])
    articles[3] = articles[2]  # a page that was copied under another title
    return articles


def documents(articles, version=lambda number: number):
    return [
        Document(text, f"{page}/{number}", metadata={"cluster": page, "version": version(number)})
        for page, texts in enumerate(articles)
        for number, text in enumerate(texts)
    ]


def outcome(given, **options):
    result = compare(given, ["minhash"], **options)
    return result.similar_pairs, replace(result.algorithms[0], megabytes_per_second=0)


@pytest.mark.parametrize("batch", [1, 3000, 10**6])
@pytest.mark.parametrize("name", ["minhash", "winnowing"])
def test_the_figures_are_those_of_a_plain_evaluation(name, batch, monkeypatch):
    monkeypatch.setattr(revisions, "_BATCH_CHARACTERS", batch)
    articles, algorithm = histories(), algorithm_named(name)
    texts = [text for own in articles for text in own]
    holders = Counter(term for text in texts for term in set(stems(text).tolist()))
    vectors, prints = {}, {}
    for text in texts:
        weights = {
            term: times**0.5 * math.log((len(texts) + 1) / (holders[term] + 0.5))
            for term, times in Counter(stems(text).tolist()).items()
        }
        vectors[text] = {term: w / math.hypot(*weights.values()) for term, w in weights.items()}
        prints[text] = set(algorithm.fingerprint(Batch([text]))[0].tolist())
    pairs = [(own[0], later) for own in articles for later in own[1:]]
    pairs += [(articles[at][0], articles[at + 1][0]) for at in range(len(articles) - 1)]
    cosines = [sum(w * vectors[b].get(t, 0) for t, w in vectors[a].items()) for a, b in pairs]
    chosen = [
        len(prints[a] & prints[b])
        >= max(algorithm.shared, algorithm.overlap * max(len(prints[a]), len(prints[b])))
        for a, b in pairs
    ]

    result = compare(iter(documents(articles)), [name], thresholds=[0.5, 0.8, 1])
    (found,) = result.algorithms
    assert (result.revisions, result.articles, result.pairs) == (len(texts), 12, len(pairs))
    assert 1 < found.candidates == sum(chosen) < len(pairs) - 10
    assert found.unrelated_candidates == 1
    assert found.codes == pytest.approx(sum(len(prints[text]) for text in texts) / len(texts))
    for at, threshold in enumerate(result.thresholds):
        similar = [
            c for c, cosine in zip(chosen, cosines, strict=True) if cosine > threshold - 1e-9
        ]
        assert result.similar_pairs[at] == len(similar)
        assert found.precision[at] == sum(similar) / sum(chosen)
        assert found.recall[at] == sum(similar) / len(similar)


@pytest.mark.parametrize(
    "version",
    [
        lambda n: str(n + 8),
        lambda n: f"2004-03-01T{n + 8:02}:00:00Z",
        lambda n: f"{n + 10}.03.2004",
    ],
)
def test_versions_order_the_revisions_wherever_they_stand(version):
    given = documents(histories(), version)
    later = [each for each in given if not each.name.endswith("/0")]
    random.Random(1).shuffle(later)
    mixed = sorted(
        later + [e for e in given if e not in later], key=lambda e: e.metadata["cluster"]
    )
    assert outcome(mixed) == outcome(documents(histories()))


def test_without_versions_the_order_of_the_documents_counts():
    unnumbered = documents(histories(), lambda _: None)
    assert outcome(unnumbered) == outcome(documents(histories()))
    with pytest.raises(InputError, match='has no "date"'):
        compare(unnumbered, version_column="date")


def test_what_cannot_be_placed_is_listed():
    odd = [
        Document("Some text.", "loose"),
        Document("Some text.", "vague", metadata={"cluster": 1, "version": "3/4/2005"}),
        Document("Some text.", "unnumbered", metadata={"cluster": 1}),
    ]
    result = compare(odd + documents(histories()), "minhash")
    assert [line.split()[0] for line in result.left_out] == ["loose", "vague", "unnumbered"]
    assert result.revisions == len(documents(histories()))


def test_a_share_of_nothing_is_none():
    (found,) = compare(documents([["red green blue", "?!"]]), ["minhash"]).algorithms
    assert set(found.precision) == set(found.recall) == {None}


def test_the_manuals_own_algorithm_runs(capsys):
    page = (Path(__file__).parents[2] / "docs/fingerprints.md").read_text("utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", page, re.S)
    exec(code, {})
    assert capsys.readouterr().out == "mod-4 (1.0,) (1.0,)\n"
