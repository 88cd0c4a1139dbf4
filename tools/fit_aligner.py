"""Search for the numbers in `dejatext.detect.words.tuning`, one at a time, and print the best.

    python tools/fit_aligner.py PAN13 PAN09 REVIEWS.jsonl.gz

PAN13 is an alignment corpus, of which every other pair is held out. PAN09 is a corpus to be
searched. REVIEWS holds {"item", "text"}: honest texts on shared subjects, not to be matched.
"""

import gzip
import json
import sys
from collections import defaultdict
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from dejatext import Document
from dejatext.detect.matcher import Findings, Query
from dejatext.detect.review.claims import claim_words
from dejatext.detect.words import aligner
from dejatext.detect.words.matcher import WordMatcher
from dejatext.evaluate.annotations import CASE_FEATURE, Annotation, find_xml, read_annotations
from dejatext.evaluate.measures import Comparison
from dejatext.evaluate.pan_corpus import PanCorpus
from dejatext.index.builder import Encoder, build_corpus
from dejatext.index.origin import Origin
from dejatext.readers import read
from dejatext.text.rarity import read_words

MIN_WORDS = 20
# The corpora have no writer's own words right beside copied ones, so they cannot say how those
# are best kept apart. These numbers are set by hand, and held by the tests.
FIXED = {
    "split_cost",
    "foreign_sentence",
    "summary_beyond_largest",
    "summary_beyond_copies",
    "summary_ratio",
}
MIN_GAIN = 0.0003


def read_cases(folder):
    files = find_xml(folder / "truth")
    return [case for file in files for case in read_annotations(file, CASE_FEATURE)]


def plagdet(cases, documents):
    """`documents` holds each one's name, its words, and the passages found in it."""
    detections = [
        Annotation(name, claim.passage.span(words), claim.origin.name, claim.passage.source_span)
        for name, words, found in documents
        for claim in claim_words(words, found, MIN_WORDS)
    ]
    return Comparison(cases, detections).score().macro.plagdet


def alignment_scorer(folder, half):
    corpus = PanCorpus(folder)
    pairs = corpus.read_pairs()[half::2]
    listed = set(pairs)
    cases = [case for case in read_cases(folder) if (case.suspicious, case.source) in listed]
    texts = {a: corpus.suspicious.read(a).text for a, _ in pairs}
    texts |= {b: corpus.sources.read(b).text for _, b in pairs}
    words = {name: read_words(text).copy() for name, text in texts.items()}

    def align(a, b):
        passages = aligner.align_words(words[a], words[b], MIN_WORDS, len(words[a]) * len(words[b]))
        return a, words[a], [(Origin(b, "", Document("")), passage) for passage in passages]

    return lambda: plagdet(cases, [align(*pair) for pair in pairs])


def search_scorer(folder):
    sources = [replace(each, name=Path(each.name).name) for each in read(folder / "src")]
    matcher = WordMatcher(build_corpus(sources, Encoder(MIN_WORDS, None)), MIN_WORDS)
    queries = [
        Query(Path(d.name).name, d.text, read_words(d.text), 0) for d in read(folder / "susp")
    ]

    def search(query):
        matcher.match(query, findings := Findings())
        return query.name, query.words, findings.passages

    cases = read_cases(folder)
    return lambda: plagdet(cases, list(map(search, queries)))


def alarm_scorer(path):
    """The share of honest texts with a match that holds no verbatim run, among their like."""
    by_item = defaultdict(list)
    with gzip.open(path, "rt") as rows:
        for row in map(json.loads, rows):
            by_item[row["item"]].append(read_words(row["text"]).copy())

    def alarms(a, b):
        found = aligner.align_words(a, b, MIN_WORDS, 1)
        return found and not any(passage.links["certain"].any() for passage in found)

    start = aligner.TUNING
    aligner.TUNING = start._replace(min_evidence=0.4 * start.min_evidence, summary_evidence=12.0)
    near = [pair for texts in by_item.values() for pair in permutations(texts, 2) if alarms(*pair)]
    aligner.TUNING = start
    total = sum(map(len, by_item.values()))
    return lambda: len({id(a) for a, b in near if alarms(a, b)}) / total


def main(pan13, pan09, reviews):
    scorers = alignment_scorer(pan13, 0), search_scorer(pan09), alarm_scorer(reviews)
    held_out = alignment_scorer(pan13, 1)

    def measure(tuning):
        aligner.TUNING = tuning
        aligned, searched, alarms = scores = [scorer() for scorer in scorers]
        return aligned + 0.4 * searched - 0.5 * alarms, scores

    best = aligner.TUNING
    merit, scores = measure(best)
    print(scores, flush=True)
    for factor in 1.4, 1.2:
        for name in (field for field in best._fields if field not in FIXED):
            for way in factor, 1 / factor:
                before = best
                while True:
                    trial = best._replace(**{name: float(f"{getattr(best, name) * way:.2g}")})
                    trial_merit, scores = measure(trial)
                    if trial_merit < merit + MIN_GAIN:
                        break
                    best, merit = trial, trial_merit
                    print(name, getattr(best, name), scores, flush=True)
                if best != before:
                    break
        aligner.TUNING = best
        print(best, "held out:", held_out(), flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
