"""Fit the weights in `dejatext.detect.meaning.tuning` by logistic regression, and print them.

    python tools/fit_meaning.py NEWS.jsonl.gz PAN25 PAN13 REVIEWS.jsonl.gz

NEWS holds parallel articles {"text": {language: text}}, one sentence a line; every other article is
used. PAN25 and PAN13 are alignment corpora. REVIEWS holds {"item", "text"}: honest texts on shared
subjects. Translations stand in for the paraphrases that keep no words at all.
"""

import gzip
import json
import random
import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from fit_aligner import read_cases
from scipy.special import expit

from dejatext.detect.meaning.pairs import pair_sentences
from dejatext.evaluate.pan_corpus import PanCorpus
from dejatext.similarity.embedding import load_embedding
from dejatext.similarity.sentences import read_sentences

EMBEDDING = load_embedding()
LINES = 40
ITEMS = 60
BEST_SHARE = 4  # the column of the features


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def translations(path):
    """Each side loses other runs of sentences, so that many have no true counterpart."""

    def side(lines, dropped):
        kept = [number for number in range(len(lines)) if number // 4 % 3 != dropped]
        sentences = read_sentences(" ".join(lines[number] for number in kept), EMBEDDING)
        ends = np.cumsum([len(lines[number]) + 1 for number in kept])
        return sentences, np.array(kept)[np.searchsorted(ends, sentences.spans.mean(axis=1))]

    chance = random.Random(0)
    for row in rows(path)[::2]:
        language = chance.choice(sorted(row["text"].keys() - {"en"}))
        english, other = (row["text"][each].split("\n")[:LINES] for each in ("en", language))
        if len(english) == len(other):
            (ours, our_lines), (theirs, their_lines) = side(english, 1), side(other, 2)
            pairs = pair_sentences(ours, theirs, EMBEDDING)
            yield pairs.features, our_lines[pairs.rows] == their_lines[pairs.columns]


def rewordings(folder, stride):
    """The nearest pair of each sentence in a case is true, and pairs outside all cases false."""
    corpus, cases = PanCorpus(folder), defaultdict(list)
    for case in read_cases(folder):
        cases[case.suspicious, case.source].append(case)
    reworded = [
        pair
        for pair in corpus.read_pairs()
        if not any(case.obfuscation in ("none", "random", "summary") for case in cases[pair])
    ]
    for a, b in reworded[::stride]:
        ours = read_sentences(corpus.suspicious.read(a).text, EMBEDDING)
        theirs = read_sentences(corpus.sources.read(b).text, EMBEDDING)
        if len(ours) and len(theirs):
            pairs = pair_sentences(ours, theirs, EMBEDDING)
            x, y = ours.spans.mean(axis=1)[pairs.rows], theirs.spans.mean(axis=1)[pairs.columns]
            inside = np.zeros(len(x), np.bool_)
            for case in cases[a, b]:
                here, there = case.span, case.source_span
                inside |= (here.start <= x) & (x < here.end) & (there.start <= y) & (y < there.end)
            best = np.zeros(len(ours))
            np.maximum.at(best, pairs.rows[inside], pairs.cosines[inside])
            true = inside & (pairs.cosines >= best[pairs.rows])
            # The corpora also share text that they do not label.
            sure = true | (~inside & (pairs.features[:, BEST_SHARE] < 0.7))
            yield pairs.features[sure], true[sure]


def coincidences(path):
    by_item = defaultdict(list)
    for row in rows(path):
        by_item[row["item"]].append(row["text"])
    for texts in list(by_item.values())[:ITEMS]:
        for ours, theirs in combinations([read_sentences(text, EMBEDDING) for text in texts], 2):
            features = pair_sentences(ours, theirs, EMBEDDING).features
            yield features, np.zeros(len(features), np.bool_)


def fit(examples):
    features, labels = (np.concatenate(column) for column in zip(*examples, strict=True))
    weights, ridge = np.zeros(features.shape[1]), 0.01
    for _ in range(30):  # Newton's method
        chance = expit(features @ weights)
        curvature = (features.T * chance * (1 - chance)) @ features + ridge * np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (labels - chance) - ridge * weights)
    return tuple(weights.round(2).tolist())


def main(news, pan25, pan13, reviews):
    translated = list(translations(news))
    print("translated:", fit(translated))
    honest = list(coincidences(reviews))
    print("reworded:", fit([*translated, *honest, *rewordings(pan25, 1), *rewordings(pan13, 3)]))
    print("rewritten:", fit(translated + honest))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
