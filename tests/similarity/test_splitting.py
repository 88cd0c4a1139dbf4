"""Sentences and tokens, as the search by meaning cuts them."""

from itertools import pairwise

import numpy as np
import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from prose import Writer

from dejatext.similarity.download import DEFAULT_MODEL, TOKENIZER, load_file
from dejatext.similarity.embedding import load_embedding
from dejatext.similarity.splitting import split_words
from dejatext.tasks.progress import Progress
from dejatext.text.rarity import read_words


def split(text):
    return [text[each["start"] : each["end"]] for each in split_words(text, read_words(text))]


def test_sentences_end_at_stops_but_not_at_abbreviations():
    sentences = [
        "He met Mr. Smith and Prof. Brown at No. 5 in the U.S. and then left for the EU.",
        "Peter stayed on in London with the lamps, the oil, the wicks, etc.",
        "However, we were not so sure what it is.",
        "I was not sure of it at all, at any rate.",
        "it was all very odd and strange indeed, i.e. not usual.",
        "Am 3. Oktober kam er z. B. nach Hause und blieb dort.",
        "Wages rose by a good deal, namely by 18%.",
        "The rest of them stayed just as they had been.[3]",
        '"Is it so, and are you sure of it?" he asked her quietly.',
        "This is too short. So it goes with the sentence that follows it.",
    ]
    assert split(" ".join(sentences)) == sentences
    assert split("A title\n\nAnd then the first sentence of the text")[0] == "A title"


PIECES = [*"a7 \n.,!“”]灯ก", "\n\n", "word ", "The ", " lamp" * 150, "x" * 5000, "-" * 5000]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_each_word_begins_in_one_sentence_of_a_size_that_can_be_stored(text):
    words = read_words(text)
    spans = split_words(text, words)[["start", "end"]].tolist()
    assert all(0 < end - start < 1 << 16 for start, end in spans)
    assert all(early[1] <= late[0] for early, late in pairwise(spans))
    assert sum(
        np.count_nonzero((words["start"] >= a) & (words["start"] < b)) for a, b in spans
    ) == len(words)


@pytest.fixture(scope="module")
def reference():
    def read(path):
        return tokenizers.Tokenizer.from_file(str(path)).compile()

    return load_file(DEFAULT_MODEL, TOKENIZER, read, Progress())


@pytest.mark.parametrize("language", ["en", "de", "cs", "ru", "ar", "zh"])
def test_tokens_are_those_of_the_tokenizers_library(language, reference):
    writer = Writer(0, language)
    texts = [writer.paragraph(40) for _ in range(50)]
    texts += ["", " ", "It's 3.5% (e.g., “ﬁne”)—Ångström's x²…", "a,b;c.d " * 9, "Donaudampf" * 9]
    for _ in range(2):  # The second time, the words are remembered.
        tokens, bounds = load_embedding().tokenise(texts)
        expected = reference.encode_batch(
            texts, add_special_tokens=False, padding=None, truncation=None
        )
        assert [tokens[a:b].tolist() for a, b in pairwise(bounds)] == [e.ids for e in expected]
