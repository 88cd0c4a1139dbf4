"""CL-ASA: how well a dictionary and a length model explain one text as another's translation.

After Barrón-Cedeño et al. (2008). The published score sums the dictionary's probabilities, in
which "the" outweighs any name. Here each word gives the logarithm of how much likelier the source
makes it than it is anyway.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from dejatext.similarity.aligned import Row, aligned_lines, in_languages
from dejatext.similarity.ibm1 import learn_dictionary
from dejatext.similarity.interface import Bags, Scorer, Scores, TrainedModel, blocks, identify_codes
from dejatext.similarity.tfidf import Counts, Sparse, Terms, look_up, stems, values_at
from dejatext.tasks.progress import Progress

_LONGEST_SENTENCE = 150  # words; training takes the square of this
_LEAST_PROBABILITY = 0.02
_SELF_TRANSLATION = 0.5  # each word counts as seen so often as its own translation, like a name
_LEAST_WORDS = 100_000  # an unseen word is taken to be rarer than one in so many
_LEAST_DEVIATION = 0.1  # of the mean ratio
_LENGTH_WEIGHT = 0.3  # the most that a length can cost, so that an excerpt still finds its source


@dataclass(frozen=True, slots=True)
class Translation:
    """What was learned for queries in one language and sources in another."""

    dictionary: Sparse
    """p(query word | source word), with a row for each word of the sources' language."""
    mean: float
    deviation: float
    """Of a source's length divided by its query's, in characters."""


class StatisticalAlignment(TrainedModel):
    name = "cl-asa"

    def __init__(
        self,
        codes: Mapping[str, str],
        vocabularies: Mapping[str, Terms],
        occurrences: Mapping[str, NDArray[np.float32]],
        translations: Mapping[tuple[str, str], Translation],
    ) -> None:
        super().__init__(codes, vocabularies)
        self.occurrences = dict(occurrences)
        """How often training saw each word of a vocabulary."""
        self.translations = dict(translations)

    @classmethod
    def train(
        cls, rows: Sequence[Row], languages: Sequence[str], progress: Progress
    ) -> "StatisticalAlignment":
        """Learn both directions of every pair of languages that some row has."""
        vocabularies, translations = {}, {}
        occurrences: dict[str, NDArray[np.float32]] = {}
        for language in languages:
            counts = Counts.of(stems(row[language]) for row in rows if language in row)
            vocabularies[language], occurrences[language] = counts.terms, counts.matrix.sum(axis=0)
        progress.start("Learning dictionaries", len(languages) * (len(languages) - 1))
        for pair in combinations(languages, 2):
            lines = [line for row in in_languages(rows, pair) for line in aligned_lines(row)]
            if sentences := [each for line in lines for each in _sentences(line)]:
                words = {
                    language: Counts.of(side).over(vocabularies[language]).matrix
                    for language, side in zip(pair, zip(*sentences, strict=True), strict=True)
                }
                for ours, theirs in pair, pair[::-1]:
                    dictionary = learn_dictionary(words[ours], words[theirs])
                    dictionary.data[dictionary.data < _LEAST_PROBABILITY] = 0
                    dictionary.eliminate_zeros()
                    ratios = np.array([len(line[theirs]) / len(line[ours]) for line in lines])
                    translations[ours, theirs] = Translation(dictionary.copy(), *_fit(ratios))
            progress.advance(2)
        return cls(identify_codes(rows, languages), vocabularies, occurrences, translations)

    def relates(self, language: str, other: str) -> bool:
        return language == other or (language, other) in self.translations

    def compare(self, queries: Bags, sources: Bags) -> Scorer:
        learned = self.translations.get((queries.language, sources.language))
        mean, deviation = (learned.mean, learned.deviation) if learned else (1, _LEAST_DEVIATION)
        dictionary = self._dictionary(queries, sources, learned)
        seen = self._seen(queries)
        anyway = (seen + 0.5) / max(self.occurrences[queries.language].sum(), _LEAST_WORDS)

        def evidence_of(block: slice) -> Sparse:
            evidence = csr_array(_shares(sources.counts.matrix[block]) @ dictionary)
            evidence.data = np.log1p(evidence.data / anyway[evidence.indices], dtype=np.float32)
            return evidence

        parts = map(evidence_of, blocks(len(sources.lengths), 1000))
        evidence, words = csr_array(vstack([*parts]).T), _shares(queries.counts.matrix)

        def score(block: slice) -> Scores:
            ratios = sources.lengths / np.maximum(queries.lengths[block], 1)[:, None]
            fit = np.exp(-0.5 * ((ratios - mean) / deviation) ** 2, dtype=np.float32)
            scores = (words[block] @ evidence).toarray()
            scores *= 1 - _LENGTH_WEIGHT * (1 - fit)
            return scores

        return score

    def _seen(self, bags: Bags) -> NDArray[np.float32]:
        language = bags.language
        return values_at(self.vocabularies[language], self.occurrences[language], bags.counts.terms)

    def _dictionary(self, queries: Bags, sources: Bags, learned: Translation | None) -> Sparse:
        """From the sources' words to the queries'. One that training never saw stays as it is."""
        ours, theirs = queries.counts.terms, sources.counts.terms
        seen = self._seen(sources) * bool(learned)
        unchanged = _SELF_TRANSLATION / (_SELF_TRANSLATION + seen)
        dictionary = _select(theirs, ours, unchanged)
        if learned:
            rows = _select(theirs, self.vocabularies[sources.language], 1 - unchanged)
            columns = _select(ours, self.vocabularies[queries.language], np.ones(len(ours)))
            dictionary = csr_array(dictionary + rows @ learned.dictionary @ columns.T)
        return dictionary


def _select(terms: Terms, vocabulary: Terms, weights: NDArray[np.floating]) -> Sparse:
    """A row for each term, with its weight in its column of the vocabulary, if it has one."""
    places = look_up(vocabulary, terms)
    found = np.flatnonzero(places >= 0)
    entries = weights[found].astype(np.float32), (found, places[found])
    return csr_array(entries, shape=(len(terms), len(vocabulary)))


def _shares(counts: Sparse) -> Sparse:
    shares = counts.copy()
    shares.data /= np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    return shares


def _sentences(line: Row) -> Iterator[tuple[Terms, Terms]]:
    """The words of both sides. Long texts are cut into parts that lie equally far into each."""
    ours, theirs = map(stems, line.values())
    if len(ours) and len(theirs):
        parts = -(-max(len(ours), len(theirs)) // _LONGEST_SENTENCE)
        yield from zip(np.array_split(ours, parts), np.array_split(theirs, parts), strict=True)


def _fit(ratios: NDArray[np.float64]) -> tuple[float, float]:
    """A Gaussian's mean and deviation, from quantiles: a few rows are always badly aligned."""
    low, middle, high = np.quantile(ratios, [0.16, 0.5, 0.84]).tolist()
    return middle, max((high - low) / 2, _LEAST_DEVIATION * middle)
