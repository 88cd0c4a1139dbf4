"""Fit the default method of `dejatext style`, and write its model.json.

    python tools/fit_style.py BOOKS --avoid CORPUS/susp

Excerpts of the books are given passages of other books. Books that share text with a corpus to be
avoided are not used. The thresholds are chosen on books that the networks have not seen.
"""

import argparse
import json
import random
import re
import warnings
from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from dejatext.evaluate.annotations import Annotation
from dejatext.evaluate.measures import Comparison
from dejatext.intrinsic import networks
from dejatext.intrinsic.combined import choose, propose
from dejatext.intrinsic.omissions import mark_omissions
from dejatext.intrinsic.prose import Floats, Ints, Prose, read_prose
from dejatext.intrinsic.seams import Runs, SeamEvidence
from dejatext.intrinsic.seaward import complexities
from dejatext.readers import read
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document, Span
from dejatext.text.language import identify_language
from dejatext.text.rarity import read_words
from dejatext.text.tokens import tokenise

Book = list[str]
"""Its paragraphs, each on one line."""

FALSE_ALARMS = 0.03  # the share of clean excerpts that may be flagged
CASE_LENGTHS = (300, 1200), (1200, 10_000), (10_000, 30_000)  # characters
SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?]) (?=[A-Z])")


@dataclass(frozen=True)
class Sample:
    prose: Prose
    cases: list[Span]

    def seams(self) -> Ints:
        """The first and the last seam of each case that has any prose."""
        middles = (self.prose.starts + self.prose.ends) // 2
        edges = middles.searchsorted([(case.start, case.end) for case in self.cases]).reshape(-1, 2)
        return edges[edges[:, 0] < edges[:, 1]]


def shingles(text: str) -> Ints:
    """One in eight of the text's runs of twelve words."""
    hashes = tokenise(text)["hash"].astype(np.int64)
    keys = np.zeros(len(hashes), np.int64)
    for shift in range(12):
        keys = keys * 1_000_003 + np.roll(hashes, shift)
    return keys[hashes % 8 == 0]


def read_books(folder: Path, avoid: list[Path]) -> list[tuple[str, Book]]:
    avoided = np.sort(np.concatenate([[0], *(shingles(each.text) for each in read(avoid))]))
    books, shared = [], 0
    for document in read(folder):
        keys = np.sort(shingles(document.text))
        if np.sum(avoided[avoided.searchsorted(keys) % len(avoided)] == keys) >= 3:
            shared += 1
        elif len(document.text) > 8000:
            paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", document.text))
            language = identify_language(document.text[3000:20_000])
            books.append((language, [each for each in paragraphs if each]))
    print(f"{len(books)} books; {shared} more share text with what is to be avoided.")
    return books


def excerpt(book: Book, length: float, start: int) -> Book:
    """Paragraphs of about `length` characters in all. The last may end early, with a sentence."""
    taken = []
    for paragraph in book[start:]:
        if cut := SENTENCE_END.search(paragraph, int(length) + 200):
            paragraph = paragraph[: cut.start()]
        taken.append(paragraph[: int(length) + 3000])
        if (length := length - len(paragraph)) <= 0:
            break
    return taken


def generate(
    host: Book, donors: list[Book], rng: random.Random, mixed: float
) -> tuple[str, list[Span]]:
    length = rng.uniform(25_000, 85_000) if rng.random() < 0.5 else rng.uniform(3500, 25_000)
    room = max(1, int(len(host) * (1 - length / sum(map(len, host)))))
    own = excerpt(host, length, rng.randrange(room))
    # Some texts have lost their paragraphs, and some writers paste into the middle of one.
    gap, inline = " " if rng.random() < 0.05 else "\n\n", rng.random() < 0.15
    pieces = []
    for paragraph in own:
        *sentences, final = SENTENCE_END.split(paragraph) if inline else [paragraph]
        pieces += [(each, " ", False) for each in sentences] + [(final, gap, False)]
    count = rng.randint(1, 1 + min(4, int(length // 10_000))) if rng.random() < mixed else 0
    for _ in range(count):
        donor, at = rng.choice(donors), rng.randint(0, len(pieces))
        size = rng.uniform(*rng.choices(CASE_LENGTHS, (45, 47, 8))[0])
        passage = gap.join(
            excerpt(donor, min(size, length / (count + 1)), rng.randrange(len(donor)))
        )
        if len(passage) >= 250:
            pieces.insert(at, (passage, pieces[at - 1][1], True))
    text, cases = "", []
    for piece, after, borrowed in pieces:
        if borrowed:
            cases.append(Span(len(text), len(text) + len(piece)))
        text += piece + after
    return text, cases


def make_samples(
    books: list[tuple[str, Book]], count: int, seed: int, mixed: float = 0.7
) -> list[Sample]:
    """`mixed` is the share of them that get passages of other books."""
    by_language = defaultdict(list)
    for language, book in books:
        by_language[language].append(book)
    hosts = [(language, book) for language, book in books if len(by_language[language]) > 1]
    rng, samples = random.Random(seed), []
    for number in range(count):
        language, host = hosts[number % len(hosts)]
        text, cases = generate(
            host, [b for b in by_language[language] if b is not host], rng, mixed
        )
        prose = read_prose(text, read_words(text), mark_omissions(Document(text)))
        if len(prose.words) >= 600 and 10 <= len(prose) <= 1200:
            samples.append(Sample(prose, cases))
    return samples


def thin(rows: Floats, labels: Floats, kept: Floats) -> tuple[Floats, Floats]:
    """All the true rows, and each false one with its chance of being `kept`."""
    chosen = labels | (np.random.default_rng(len(rows)).random(len(rows)) < kept)
    return rows[chosen].astype(np.float32), labels[chosen]


def seam_rows(sample: Sample) -> tuple[Floats, Floats]:
    rows = SeamEvidence(sample.prose).of_seams()
    return thin(rows, np.isin(np.arange(len(rows)), sample.seams()), 0.25)


def run_rows(sample: Sample, seams: networks.Network) -> tuple[Floats, Floats]:
    """A run is true if it and a case have four fifths of their words in common."""
    (first, last), rows = propose(sample.prose, seams)
    places, fit = sample.prose.first_words, np.zeros(len(rows))
    for start, end in places[sample.seams()]:
        shared = np.minimum(places[last], end) - np.maximum(places[first], start)
        spanned = np.maximum(places[last], end) - np.minimum(places[first], start)
        fit = np.maximum(fit, shared / spanned)
    exact = np.isin(first, sample.seams()[:, 0]) & np.isin(last, sample.seams()[:, 1])
    # Near misses are many and alike, and would drown the short cases, which have none.
    wanted = (fit < 0.7) | exact | (fit == fit.max(initial=0))
    return thin(rows[wanted], fit[wanted] >= 0.7, 0.15)


def seaward_rows(sample: Sample) -> tuple[Floats, Floats]:
    windows, rows = complexities(sample.prose)
    edges = np.sort(sample.prose.first_words[sample.seams()].ravel())
    return rows, edges.searchsorted(windows.mean(axis=1)) % 2 == 1


def fit_seaward(books: list[tuple[str, Book]], count: int) -> networks.Network:
    samples = make_samples([each for each in books if each[0] == "en"], count, seed=4)
    return fit([seaward_rows(each) for each in samples], members=1, epochs=40)


def fit(parts: list[tuple[Floats, Floats]], members: int, epochs: int) -> networks.Network:
    """The mean of several networks, which is itself one network."""
    rows, labels = (np.concatenate(column) for column in zip(*parts, strict=True))
    print(f"Fitting {rows.shape[1]} inputs on {len(rows)} rows, {labels.sum()} of them true.")
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    rows = (rows - mean) / spread
    warnings.simplefilter("ignore", ConvergenceWarning)
    nets = [
        MLPClassifier(
            (24,),
            alpha=0.05,
            batch_size=512,
            learning_rate_init=0.002,
            max_iter=epochs,
            random_state=seed,
        ).fit(rows, labels)
        for seed in range(members)
    ]
    weights = np.hstack([net.coefs_[0] for net in nets]) / spread[:, None]
    return networks.Network(
        weights,
        np.concatenate([net.intercepts_[0] for net in nets]) - mean @ weights,
        np.concatenate([net.coefs_[1][:, 0] for net in nets]) / members,
        np.mean([net.intercepts_[1] for net in nets], axis=0),
    )


def thresholds(samples: list[Sample], judged: list[tuple[Runs, Floats]]) -> tuple[float, float]:
    """The pair with the best plagdet among those that flag few clean texts."""
    cases = [Annotation(str(n), case) for n, each in enumerate(samples) for case in each.cases]
    peaks = np.array([odds.max(initial=-np.inf) for _, odds in judged])
    clean = peaks[[not each.cases for each in samples]]
    least, scores = float(np.quantile(clean, 1 - FALSE_ALARMS)), {}
    for first, lower in product(least + np.arange(0, 1, 0.25), np.arange(0, 3, 0.25)):
        found = [
            Annotation(str(n), samples[n].prose.span(start, end))
            for n in np.flatnonzero(peaks > first)
            for start, end, _ in choose(*judged[n], first - lower)
        ]
        scores[round(first, 2), round(first - lower, 2)] = Comparison(cases, found).score().macro
    best = max(scores, key=lambda pair: scores[pair].plagdet)
    print(f"Held out: plagdet {scores[best].plagdet:.3f}, {scores[best]};")
    print(f"{np.sum(clean > best[0])} of {len(clean)} clean texts flagged.")
    return float(best[0]), float(best[1])


def plain(network: networks.Network) -> dict[str, object]:
    return {
        name: np.round(each.astype(float), 4).tolist() for name, each in asdict(network).items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("books", type=Path)
    parser.add_argument("--avoid", type=Path, action="append", default=[])
    parser.add_argument("--documents", type=int, default=3600, help="how many to generate")
    options = parser.parse_args()
    threadpool_limits(1, "blas")
    books, runner = read_books(options.books, options.avoid), Runner()
    random.Random(0).shuffle(books)
    unseen, seen = books[: len(books) // 4], books[len(books) // 4 :]

    # Each network has its own texts, so the second learns how far to trust the first.
    samples = make_samples(seen, options.documents // 4, seed=1)
    seams = fit(list(runner.map(seam_rows, samples)), members=2, epochs=15)
    samples = make_samples(seen, options.documents // 2, seed=2)
    runs = fit(list(runner.map(lambda each: run_rows(each, seams), samples)), members=4, epochs=12)
    samples = make_samples(unseen, options.documents // 4, seed=3, mixed=0.5)
    proposed = runner.map(lambda each: propose(each.prose, seams), samples)
    first, further = thresholds(samples, [(found, runs.odds(rows)) for found, rows in proposed])

    stored = {
        "version": networks.VERSION,
        "credit": "Fitted by tools/fit_style.py on Project Gutenberg books from PAN-PC-09.",
        "first": first,
        "further": further,
        "seams": plain(seams),
        "runs": plain(runs),
        "seaward": plain(fit_seaward(seen, options.documents // 24)),
    }
    target = Path(networks.__file__).with_name("model.json")
    target.write_text(json.dumps(stored, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
