import gzip
import json
import tracemalloc
import zipfile
from collections import defaultdict
from functools import cache

import numpy as np
import pytest
from bilingual import TRANSLATIONS, aligned_rows
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from dejatext import DejatextError, Document
from dejatext.similarity.cng import character_ngrams
from dejatext.similarity.crosslang import load_model, rank, read_aligned, save_model, train
from dejatext.similarity.ibm1 import learn_dictionary
from dejatext.similarity.tfidf import Counts, stems
from dejatext.tasks.progress import Progress

TRAINED = ["cl-esa", "cl-asa"]
UNSEEN = aligned_rows(40, ("de", "en", "fr"), lines=3, seed=1)


@cache
def trained(name):
    """No row has both German and French."""
    return train(aligned_rows(300) + aligned_rows(300, ("fr", "en"), seed=2), name)


def side(rows, language):
    return [Document(row[language], str(number)) for number, row in enumerate(rows)]


def right_first(result):
    return np.mean([query.ranking[0].name == query.name for query in result.queries])


@pytest.mark.parametrize(
    ("model", "language"), [("cl-c3g", "de"), ("cl-c5g", "de"), (None, "de"), (None, "zh")]
)
def test_a_translation_ranks_first(model, language):
    assert right_first(rank(side(TRANSLATIONS, language), side(TRANSLATIONS, "en"), model)) == 1


@pytest.mark.parametrize("name", TRAINED)
@pytest.mark.parametrize(("ours", "theirs"), [("de", "en"), ("en", "fr"), ("de", "de")])
def test_a_trained_model_ranks_unseen_texts(name, ours, theirs):
    assert right_first(rank(side(UNSEEN, ours), side(UNSEEN, theirs), trained(name))) >= 0.95


@pytest.mark.parametrize("name", ["embedding", "cl-c3g", *TRAINED])
def test_a_query_alone_is_ranked_as_among_others(name):
    model = trained(name) if name in TRAINED else name
    queries, candidates = side(UNSEEN, "de"), side(UNSEEN, "en")
    alone = rank(queries[7], candidates, model).queries[0].ranking
    among = rank(queries, candidates, model).queries[7].ranking
    assert [each.name for each in alone] == [each.name for each in among]
    assert [each.score for each in alone] == sorted((each.score for each in alone), reverse=True)


@pytest.mark.parametrize("name", ["embedding", "cl-c3g", *TRAINED])
def test_a_single_candidate_scores_higher_if_it_is_the_translation(name):
    model, rows = (trained(name), UNSEEN) if name in TRAINED else (name, TRANSLATIONS)
    right, wrong = (
        rank(Document(rows[0]["de"]), Document(row["en"]), model).queries[0].ranking[0].score
        for row in rows[:2]
    )
    assert right > max(0, 1.3 * wrong)


@pytest.mark.parametrize("name", TRAINED)
def test_what_a_model_cannot_compare_is_named(name):
    chinese = Document(TRANSLATIONS[0]["zh"], "zh.txt")
    candidates = [*side(UNSEEN, "en"), Document(UNSEEN[0]["fr"], "fr.txt")]
    result = rank([Document(UNSEEN[0]["de"]), chinese], candidates, trained(name), top=100)
    assert [len(query.ranking) for query in result.queries] == [len(UNSEEN), 0]
    lacking, unrelated = result.not_checked
    assert "Chinese" in lacking and "zh.txt" in lacking
    assert "German" in unrelated and "French" in unrelated
    with pytest.raises(DejatextError, match="lacks Chinese"):
        rank(chinese, candidates, trained(name))


def test_a_language_that_the_embedding_lacks_is_ranked_with_a_warning():
    welsh = Document("Mae'r tywydd yn braf heddiw ac rydw i eisiau mynd am dro gyda fy nheulu.")
    result = rank(welsh, side(TRANSLATIONS, "en"))
    assert len(result.queries[0].ranking) == 3
    assert "lacks Welsh" in result.not_checked[0]


def test_languages_may_be_called_anything():
    rows = [{"Deutsch": row["de"], "eng": row["en"]} for row in aligned_rows(100)]
    result = rank([*side(UNSEEN, "de"), Document("und")], side(UNSEEN, "en"), train(rows, "cl-asa"))
    assert {query.language for query in result.queries} == {"Deutsch"}


def test_memory_does_not_grow_with_queries_times_candidates():
    texts = [Document(f"item {number}", str(number)) for number in range(3000)]
    options = {"top": 1, "language": "en", "against_language": "en", "workers": 1}
    rank(texts[0], texts[1], "cl-c3g", **options)
    tracemalloc.start()
    rank(texts, texts, "cl-c3g", **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * len(texts) ** 2  # half of all the scores


def test_ngrams_see_through_case_accents_and_spelling():
    assert list(character_ngrams("KOMMIS\u200bSION!", 3)) == list(character_ngrams("comisión", 3))
    assert [len(character_ngrams("a word", n)) for n in (1, 2, 3, 9)] == [5, 7, 5, 2]
    assert len(character_ngrams("...", 3)) == 0


def test_esa_is_the_cosine_of_centred_concept_vectors():
    model, vectors = trained("cl-esa"), []
    shared = model.concepts["de"].present
    texts = {language: [row[language] for row in UNSEEN] for language in ("de", "en")}
    for language, own in texts.items():
        concepts = model.concepts[language]
        dense = concepts.tfidf.vectors(Counts.of(map(stems, own))) @ concepts.matrix.toarray().T
        vectors.append(dense[:, shared])
    expected = np.corrcoef(*vectors)[: len(UNSEEN), len(UNSEEN) :]
    assert np.allclose(
        model.similarities(texts["de"], "de", texts["en"], "en"), expected, atol=1e-4
    )


def learn_dictionary_reference(sentences, iterations):
    table = defaultdict(lambda: 1.0)
    for _ in range(iterations):
        counts, totals = defaultdict(float), defaultdict(float)
        for ours, theirs in sentences:
            for word in ours:
                total = sum(table[other, word] for other in [None, *theirs])
                for other in [None, *theirs]:
                    counts[other, word] += table[other, word] / total
                    totals[other] += table[other, word] / total
        table = {pair: count / totals[pair[0]] for pair, count in counts.items()}
    return table


WORDS = st.lists(st.integers(0, 6), min_size=1, max_size=6)


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=6))
def test_ibm_model_1_agrees_with_its_plain_twin(sentences):
    ours, theirs = (
        csr_array(np.array([np.bincount(words, minlength=7) for words in own], np.float32))
        for own in zip(*sentences, strict=True)
    )
    expected = np.zeros((7, 7))
    for (other, word), probability in learn_dictionary_reference(sentences, 3).items():
        if other is not None:
            expected[other, word] = probability
    assert np.allclose(learn_dictionary(ours, theirs, 3).toarray(), expected, atol=1e-5)


def test_the_length_model_is_learned():
    rows = [row | {"en": row["de"].replace(" ", " " * 7)} for row in aligned_rows(30)]
    assert 1.6 < train(rows, "cl-asa").translations["de", "en"].mean < 2.2


@pytest.mark.parametrize("name", TRAINED)
def test_a_saved_model_ranks_as_before(name, tmp_path):
    save_model(trained(name), tmp_path / "model")
    sides = side(UNSEEN, "de"), side(UNSEEN, "en")
    assert rank(*sides, tmp_path / "model") == rank(*sides, trained(name))


def test_a_damaged_model_is_refused(tmp_path):
    path = tmp_path / "model"
    save_model(train(aligned_rows(5), "cl-esa"), path)
    whole = path.read_bytes()
    middle = len(whole) // 2
    for damaged in whole[:middle], whole[:-1], whole[:middle] + bytes(50) + whole[middle + 50 :]:
        path.write_bytes(damaged)
        with pytest.raises(DejatextError, match="is damaged"):
            load_model(path)


@pytest.mark.parametrize(
    ("member", "header", "message"),
    [
        ("dejatext.json", {"kind": "cross-language model", "version": 99}, "Upgrade dejatext"),
        ("dejatext.json", {"kind": "phrase index", "version": 1}, "is a phrase index, not"),
        ("other.json", {}, "is not a cross-language model"),
    ],
)
def test_another_kind_or_version_is_refused(member, header, message, tmp_path):
    with zipfile.ZipFile(tmp_path / "model", "w") as archive:
        archive.writestr(member, json.dumps(header))
    with pytest.raises(DejatextError, match=message):
        load_model(tmp_path / "model")


def test_malformed_rows_and_files_are_named_and_cost_only_themselves(tmp_path):
    good = json.dumps({"text": {"de": "Hund", "en": "dog", "fr": None}})
    lines = [good, "{broken", '{"text": "plain"}', "", '{"text": {"de": 5}}', good]
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(good.encode())[:15])
    notes = []

    class Notes(Progress):
        def note(self, message):
            notes.append(message)

    assert read_aligned(tmp_path, Notes()) == [{"de": "Hund", "en": "dog"}] * 2
    places = ["line 2,", "line 3,", "line 5,", "b.jsonl.gz"]
    assert all(place in note for place, note in zip(places, notes, strict=True))
