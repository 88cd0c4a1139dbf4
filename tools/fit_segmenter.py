"""Fit the default method of `dejatext segment`, or cross-validate it.

    python tools/fit_segmenter.py VOTES --index INDEX --titles FILE [--cross-validate FOLDER]

INDEX holds web counts. So that one model serves any store, each step shows some queries without
titles, with the built-in word pairs, or with counts thinned to those of a smaller corpus.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from dejatext.evaluate.segmentations import VotedQuery, read_votes
from dejatext.phrases.default import open_default
from dejatext.phrases.segmentation.classifier import MODEL, Classifier
from dejatext.phrases.segmentation.evidence import QueryCounts, gather
from dejatext.phrases.segmentation.features import gap_features
from dejatext.phrases.segmentation.lexicon import describe, word_keys
from dejatext.phrases.segmentation.titles import Titles, plain_words
from dejatext.phrases.store import PhraseStore

CREDIT = "Fitted on Webis-QSeC-10, by Hagen, Potthast, Stein and Bräutigam, and its crowd workers."
FOLDS, NETWORKS, UNITS, STEPS = 5, 3, 48, 150
DROPOUT, DECAY, WORD_DECAY = 0.2, 6e-3, 2e-4
LONGEST_QUERY = 12  # all segmentations of a query are listed


def vary(web: QueryCounts, pairs: QueryCounts) -> dict[str, tuple[QueryCounts, float]]:
    """The same queries as users with other stores see them, and how often to show each."""
    random = np.random.default_rng(0)
    stores = {"web": (web, 0.65), "built-in": (pairs, 0.15)}
    for power in (6, 7, 8, 10):
        means = web.counts * 10**power / web.size
        means[1] = describe(web.words)["share"] * 10.0**power
        thinned = replace(web, counts=random.poisson(means).astype(float), size=10.0**power)
        stores[f"1e{power}"] = (thinned, 0.05)
    variants = {}
    for name, (evidence, share) in stores.items():
        with_titles = 0.75 if name == "web" else 0.35
        variants[f"{name}+titles"] = (evidence, share * with_titles)
        variants[name] = (replace(evidence, titles=None), share * (1 - with_titles))
    return variants


def list_candidates(queries: list[VotedQuery]):
    """Which of the gaps' scores each segmentation takes, its query, and its target probability."""
    rows, columns, owners, targets = [], [], [], []
    start = 0
    for number, query in enumerate(queries):
        total = sum(count**2 for count in query.votes.values())  # squared, to favour the winner
        for gaps in product((False, True), repeat=query.text.count(" ")):
            rows += [len(owners)] * len(gaps)
            columns += [
                4 * at + 2 * before + here
                for at, (before, here) in enumerate(zip((True, *gaps), gaps, strict=False), start)
            ]
            owners.append(number)
            targets.append(query.votes.get(gaps, 0) ** 2 / total)
        start += query.text.count(" ") + 1
    ones = np.ones(len(rows), np.float32)
    takes = sparse.csr_array((ones, (rows, columns)), (len(owners), 4 * start))
    return takes, np.array(owners), np.array(targets)


def fit_network(features, shares, query_of, neighbours, candidates, seed):
    """Minimise the cross-entropy between the votes and the model, by Adam on all queries."""
    takes, owners, targets = candidates
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    random = np.random.default_rng(seed)
    weights = [
        random.normal(0, 0.05, (features.shape[2], UNITS)).astype(np.float32),
        np.zeros(UNITS, np.float32),
        random.normal(0, 0.1, (UNITS, 4)).astype(np.float32),
        np.zeros(4, np.float32),
        np.zeros(neighbours.shape[1], np.float32),
    ]
    hidden, hidden_bias, output, output_bias, leanings = weights
    means, squares = [0.0] * 5, [0.0] * 5
    for step in range(1, STEPS + 1):
        shown = random.choice(len(shares), len(firsts), p=shares)[query_of]
        inputs = features[shown, np.arange(len(shown))]
        kept = (random.random((len(shown), UNITS), np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        units = np.maximum(inputs @ hidden + hidden_bias, 0) * kept
        scores = units @ output + output_bias
        scores[:, 1::2] += (neighbours @ leanings)[:, None]
        totals = takes @ scores.ravel()
        odds = np.exp(totals - np.maximum.reduceat(totals, firsts)[owners])
        errors = (odds / np.add.reduceat(odds, firsts)[owners] - targets) / len(firsts)
        at_scores = (takes.T @ errors.astype(np.float32)).reshape(-1, 4)
        at_units = at_scores @ output.T * kept * (units > 0)
        gradients = [
            inputs.T @ at_units + DECAY * hidden,
            at_units.sum(axis=0),
            units.T @ at_scores + DECAY * output,
            at_scores.sum(axis=0),
            neighbours.T @ at_scores[:, 1::2].sum(axis=1) + WORD_DECAY * leanings,
        ]
        for n, gradient in enumerate(gradients):
            means[n] = 0.9 * means[n] + 0.1 * gradient
            squares[n] = 0.99 * squares[n] + 0.01 * gradient**2
            rate = (0.03 if weights[n] is leanings else 0.015) * (1 - step / (STEPS + 10))
            spread = np.sqrt(squares[n] / (1 - 0.99**step)) + 1e-8
            weights[n] -= rate * means[n] / (1 - 0.9**step) / spread
    return weights


def fit(queries, words, features, shares) -> Classifier:
    """Average a few networks, which makes one wider network."""
    centre, scale = features.mean(axis=(0, 1)), features[0].std(axis=0) + 0.3
    standard = np.ascontiguousarray((features - centre) / scale)
    keys, ids = np.unique(word_keys(words), return_inverse=True)
    eye = sparse.eye_array(len(keys), format="csr", dtype=np.float32)
    neighbours = sparse.hstack([eye[ids], eye[np.roll(ids, -1)]], format="csr")
    query_of = np.repeat(np.arange(len(queries)), [each.text.count(" ") + 1 for each in queries])
    candidates = list_candidates(queries)
    networks = [
        fit_network(standard, shares, query_of, neighbours, candidates, seed)
        for seed in range(NETWORKS)
    ]
    hidden, hidden_bias, output, output_bias, leanings = zip(*networks, strict=True)
    hidden = np.hstack(hidden) / scale[:, None]
    return Classifier(
        hidden,
        np.hstack(hidden_bias) - centre @ hidden,
        np.vstack(output) / NETWORKS,
        np.mean(output_bias, axis=0),
        keys,
        np.mean(leanings, axis=0).reshape(2, -1).T,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("votes", type=Path)
    parser.add_argument("--index", type=Path, required=True)
    parser.add_argument("--titles", type=Path, required=True)
    parser.add_argument(
        "--cross-validate",
        type=Path,
        metavar="FOLDER",
        help="leave the model alone, and write each kind of store's held-out answers here",
    )
    options = parser.parse_args()
    queries = [each for each in read_votes(options.votes) if each.text.count(" ") < LONGEST_QUERY]
    typed = [query.text.split() for query in queries]
    plain, titles = [list(map(plain_words, each)) for each in typed], Titles.read(options.titles)
    web = gather(plain, PhraseStore.open(options.index), titles)
    variants = vary(web, gather(plain, open_default(), titles))
    features = np.array([gap_features(evidence) for evidence, _ in variants.values()])
    shares = [share for _, share in variants.values()]
    if not options.cross_validate:
        fit(queries, web.words, features, shares).save(MODEL, CREDIT)
        return

    folds = np.random.default_rng(1).permutation(len(queries)) % FOLDS
    breaks = {name: np.zeros(len(web.words), bool) for name in variants}
    for fold in range(FOLDS):
        held = np.repeat(folds == fold, np.diff(web.bounds))
        seen = [query for query, own in zip(queries, folds, strict=True) if own != fold]
        model = fit(seen, np.array(web.words)[~held].tolist(), features[:, ~held], shares)
        for name, (evidence, _) in variants.items():
            breaks[name][held] = model.breaks(evidence)[held]
    options.cross_validate.mkdir(parents=True, exist_ok=True)
    words = [word for each in typed for word in each]
    for name, ends in breaks.items():
        marked = [word + ("|" if end else " ") for word, end in zip(words, ends, strict=True)]
        lines = ("".join(marked[start:end])[:-1] + "\n" for start, end in web.queries())
        (options.cross_validate / f"{name}.txt").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
