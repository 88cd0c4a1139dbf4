"""Fit the two models of `dejatext.detect.rewrites`, and write their weights.

    python tools/fit_rewrites.py DATA [--hold-out]

DATA holds these corpora, unpacked; docs/benchmarks.md credits them. `rewrites` and `pan25` give the
rewrites. `classes`, the film reviews and the books of `pan09` give honest texts, most of them on
shared subjects. Each is searched whole and in small parts, since a seminar has little background.

With `--hold-out`, every other text of `rewrites` and every other class is left out, so that they
can measure what to expect of new texts.
"""

import gzip
import json
import random
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
from fit_aligner import read_cases
from scipy.optimize import minimize
from scipy.special import expit

from dejatext import Document
from dejatext.detect.rewrites import network
from dejatext.detect.rewrites.comparison import PHRASED, compare
from dejatext.detect.rewrites.extents import find_extents
from dejatext.detect.rewrites.regions import Regions
from dejatext.detect.rewrites.search import TermSearch
from dejatext.index.builder import Encoder, build_corpus
from dejatext.index.corpus import Corpus, Member
from dejatext.index.nearest import VectorSearch
from dejatext.index.vectors import CorpusSentences
from dejatext.readers import read
from dejatext.similarity.embedding import load_embedding, unit_rows
from dejatext.similarity.sentences import read_sentences, without_lists
from dejatext.tasks.runner import Runner
from dejatext.text.document import Span
from dejatext.text.rarity import read_words

EMBEDDING = load_embedding()
EDGED = "rewrites", "few", "papers", "planted"  # the searches that teach where a rewrite ends
COPIED = 0.5  # honest corpora hold some true copies, which share so many word pairs


def texts(folder):
    return [Document(each.text, Path(each.name).name) for each in read(folder)]


def cases_in(folder):
    cases = defaultdict(list)
    for case in read_cases(folder):
        cases[case.suspicious, case.source].append((case.span, case.source_span))
    return cases


def plant(essays, chance):
    """Half of a class takes a few sentences each from the other half, to be `reworded` later.

    No corpus has rewrites among honest sentences on the same subject.
    """
    documents, cases = [], {}
    for host, source in zip(essays[::2], essays[1::2], strict=False):
        here, there = (sentences_in(each.text).spans.tolist() for each in (host, source))
        if len(here) < 5 or len(there) < 8:
            continue
        text, own, taken = "", [], 0
        at, first = chance.randrange(len(here) - 3), chance.randrange(len(there) - 6)
        for _ in range(chance.choice([1, 2, 2])):  # Own sentences may stand between two parts.
            last = min(len(there) - 1, first + chance.randint(1, 4))
            span = Span(there[first][0], there[last][1])
            text += host.text[taken : (taken := here[at][0])]
            own.append((Span(len(text), len(text) + len(span)), span))
            text += f"{span.of(source.text)} "
            at, first = at + chance.randint(1, 3), min(len(there) - 1, last + chance.randint(1, 2))
        documents.append(Document(text + host.text[taken:], host.name))
        cases[host.name, source.name] = own
    return documents, essays[1::2], cases


def sentences_in(text):
    return without_lists(read_sentences(text, read_words(text), EMBEDDING.languages)[0])


def searches(data, hold_out):
    """Each kind, its documents and sources (None for classmates), and the true cases."""
    chance, step = random.Random(0), 1 + hold_out
    documents, sources = texts(data / "rewrites/susp")[::step], texts(data / "rewrites/src")
    cases = cases_in(data / "rewrites")
    yield "rewrites", documents, sources, cases
    flat = ([Document(d.text.replace("\n", " "), d.name) for d in s] for s in (documents, sources))
    yield "flat", *flat, cases
    back = {names[::-1]: [case[::-1] for case in own] for names, own in cases.items()}
    yield "back", sources, documents, back
    for document in documents:
        others = chance.sample(sources, chance.choice([0, 0, 2, 8, 30]))
        few = [each for each in sources if (document.name, each.name) in cases or each in others]
        yield "few", [document], few, cases
    cases = cases_in(data / "pan25")
    for document, source in sorted(cases):
        pair = texts(data / "pan25/susp" / document), texts(data / "pan25/src" / source)
        yield "papers", *pair, cases
    for folder in sorted((data / "classes").iterdir())[::step]:
        yield "class", (essays := texts(folder / "essays")), None, {}
        yield from (("planted", *plant(each, chance)) for each in (essays, essays[::-1]))
        for size, count in (25, 3), (6, 10), (2, 40):
            yield from (("seminar", chance.sample(essays, size), None, {}) for _ in range(count))
    films = defaultdict(list)
    with gzip.open(data / "comments/films-imdb.jsonl.gz", "rt", encoding="utf-8") as file:
        for number, row in enumerate(map(json.loads, file)):
            films[row["item"]].append(Document(row["text"], str(number)))
    yield "reviews", [each for own in islice(films.values(), 100) for each in own], None, {}
    for own in films.values():
        yield "film", chance.sample(own, min(len(own), chance.choice([2, 2, 5, 15]))), None, {}
    taken = {name for name, _ in cases_in(data / "pan09")}
    clean = [each for each in texts(data / "pan09/susp") if each.name not in taken]
    yield "books", clean, texts(data / "pan09/src"), {}


def comparisons(search):
    """With the names of the two texts, and the cases that they have."""
    _, documents, sources, cases = search
    corpus = build_corpus(sources or documents, Encoder(20, EMBEDDING))
    segment = corpus.members[0].segment
    if not sources:
        corpus = Corpus([Member(segment, np.arange(len(documents)), peers=True)])
    terms, others = TermSearch(corpus), CorpusSentences(corpus, EMBEDDING)
    vectors = VectorSearch(others)
    for owner, document in enumerate(documents):
        words, ours = read_words(document.text), sentences_in(document.text)
        regions = Regions(others, terms, vectors, words, ours)
        most = 3 + len(words) // (100 if search[0] == "papers" else 1000)
        for region in islice(regions.find(ours.usable, owner), most):
            names = document.name, corpus[region.source].name
            if compared := regions.compare(region):
                yield compared, names, cases.get(names, [])


def reworded(side, inside, chance):
    """As if a thorough rewriter had put a like word, or any word, for most of those inside."""
    share = chance.uniform(0.45, 1)
    changed = inside[side.terms["sentence"]] & (chance.random(len(side.terms)) < share)
    terms, words, vectors = side.terms.copy(), side.words.copy(), side.vectors.copy()
    terms["stem"] += changed
    for first, last in side.ranges[inside]:
        words["stem"][first:last] += chance.random(last - first) < share
    kept = chance.uniform(-0.1, 0.6, (changed.sum(), 1)).clip(0)
    others = unit_rows(chance.normal(size=vectors[changed].shape))
    vectors[changed] = kept * vectors[changed] + np.sqrt(1 - kept**2) * others
    sums = np.zeros_like(side.sums)
    np.add.at(sums, terms["sentence"], vectors)
    return side._replace(terms=terms, words=words, vectors=vectors, sums=unit_rows(sums))


def sentence_examples(search):
    examples, chance = [], np.random.default_rng(0)
    for (comparison, *_), _, cases in comparisons(search):
        middles = [side.spans.mean(axis=1) for side in comparison.sides]
        held = [
            [(span.start <= at) & (at < span.end) for span, at in zip(case, middles, strict=True)]
            for case in cases
        ]
        if not (held := [each for each in held if each[0].any() and each[1].any()]):
            continue
        ours, theirs = comparison.sides
        thorough = compare(reworded(ours, np.any([each[0] for each in held], 0), chance), theirs)
        for each in {"planted": [comparison, thorough], "rewrites": [comparison, thorough]}.get(
            search[0], [comparison]
        ):
            for side in 0, 1:
                whole = 0, len(middles[1 - side])
                labels = np.any([case[side] for case in held], axis=0)
                examples.append((each.measure_sentences(side, whole), labels))
                for case in held[:2]:
                    first, last = np.flatnonzero(case[1 - side])[[0, -1]]
                    examples.append((each.measure_sentences(side, (first, last + 1)), case[side]))
    return examples


def passage_examples(search, sentence):
    """Each passage's measures, whether it is a rewrite, its kind of search, and its document."""
    examples = []
    for compared, names, cases in comparisons(search):
        comparison = compared.comparison
        barred = np.zeros(len(comparison.sides[0].spans), np.bool_)
        for extent in find_extents(compared, barred, sentence):
            spans = [
                Span(side.spans[first, 0], side.spans[last - 1, 1])
                for side, (first, last) in zip(comparison.sides, extent[:2], strict=True)
            ]
            overlaps = ([a.overlap(b) for a, b in zip(spans, c, strict=True)] for c in cases)
            share = sum(sum(each) for each in overlaps if all(each)) / sum(map(len, spans))
            # The papers share much that is not labelled.
            honest = not share and search[0] != "papers" and extent.measures[PHRASED] < COPIED
            if share > 0.6 or honest:
                examples.append((extent.measures, share > 0, search[0], max(names)))
    return examples


def fit(measures, labels, units, decay):
    """By L-BFGS, with weight decay, on standardised measures."""
    mean, spread = measures.mean(axis=0), measures.std(axis=0)
    x, width = (measures - mean) / spread, measures.shape[1]

    def unpack(flat):
        hidden, *rest = np.split(flat, np.cumsum([width * units, units, units, width]))
        return network.Network(hidden.reshape(width, units), *rest)

    def loss(flat):
        model = unpack(flat)
        bent = np.tanh(x @ model.hidden + model.biases)
        odds = bent @ model.output + x @ model.straight + model.constant
        error = expit(odds) - labels
        inner = error[:, None] * model.output * (1 - bent**2)
        slopes = (x.T @ inner).ravel(), inner.sum(axis=0), error @ bent, error @ x, [error.sum()]
        value = (np.logaddexp(0, odds) - labels * odds).sum() + decay * flat[:-1] @ flat[:-1] / 2
        return value, np.concatenate(slopes) + decay * np.append(flat[:-1], 0)

    start = np.random.default_rng(0).normal(0, 0.2, (width + 2) * units + width + 1)
    model = unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 250}).x)
    hidden, straight = model.hidden / spread[:, None], model.straight / spread
    plain = hidden, model.biases - mean @ hidden, model.output, straight
    return network.Network(
        *(each.round(4) for each in (*plain, model.constant[0] - mean @ straight))
    )


def gather(examples, searches):
    return [each for found in Runner().map(examples, searches) for each in found]


def main(data, *options):
    every = list(searches(Path(data), "--hold-out" in options))
    real = [each for each in every if each[0] != "planted"]
    with EMBEDDING.sharing_cores():
        examples = gather(sentence_examples, [each for each in every if each[0] in EDGED])
        sentence = fit(*map(np.concatenate, zip(*examples, strict=True)), units=6, decay=3)
        examples = gather(lambda search: passage_examples(search, sentence), real)
    measures, labels, *_ = map(np.array, zip(*examples, strict=True))
    models = network.Models(sentence, fit(measures, labels, units=12, decay=8))
    lines = (
        f'"{name}": {json.dumps([a.tolist() for a in own])}'
        for name, own in models._asdict().items()
    )
    Path(network.__file__).with_name("weights.json").write_text("{" + ",\n".join(lines) + "}\n")
    return examples


if __name__ == "__main__":
    main(*sys.argv[1:])
