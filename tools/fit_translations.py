"""Fit the weights in `dejatext.detect.translations.tuning` by logistic regression, and print them.

    python tools/fit_translations.py NEWS.jsonl.gz

NEWS holds parallel articles {"text": {language: text}}, one sentence a line; every other is used.
"""

import gzip
import json
import random
import sys
from pathlib import Path

import numpy as np
from scipy.special import expit

from dejatext.detect.translations.pairs import pair_sentences
from dejatext.similarity.embedding import load_embedding, unit_rows
from dejatext.similarity.sentences import read_sentences
from dejatext.text.rarity import read_words

EMBEDDING = load_embedding()
LINES = 40


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def translations(path):
    """Each side loses other runs of sentences, so that many have no true counterpart."""

    def side(lines, dropped):
        kept = [number for number in range(len(lines)) if number // 4 % 3 != dropped]
        text = " ".join(lines[number] for number in kept)
        sentences, _ = read_sentences(text, read_words(text), EMBEDDING.languages)
        sentences = sentences.embed(0, len(sentences), EMBEDDING)
        ends = np.cumsum([len(lines[number]) + 1 for number in kept])
        return sentences, np.array(kept)[np.searchsorted(ends, sentences.spans.mean(axis=1))]

    chance = random.Random(0)
    for row in rows(path)[::2]:
        language = chance.choice(sorted(row["text"].keys() - {"en"}))
        english, other = (row["text"][each].split("\n")[:LINES] for each in ("en", language))
        if len(english) == len(other):
            (ours, our_lines), (theirs, their_lines) = side(english, 1), side(other, 2)
            cosines = unit_rows(ours.sums) @ unit_rows(theirs.sums).T
            pairs = pair_sentences(ours, theirs, cosines, EMBEDDING)
            yield pairs.features, our_lines[pairs.rows] == their_lines[pairs.columns]


def fit(examples):
    features, labels = (np.concatenate(column) for column in zip(*examples, strict=True))
    weights, ridge = np.zeros(features.shape[1]), 0.01
    for _ in range(30):  # Newton's method
        chance = expit(features @ weights)
        curvature = (features.T * chance * (1 - chance)) @ features + ridge * np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (labels - chance) - ridge * weights)
    return tuple(weights.round(2).tolist())


def main(news):
    print(fit(translations(news)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
