"""All of a check that needs the model: rewrites, translations, and the evidence for them."""

from dataclasses import replace

import numpy as np

from dejatext.detect.checked import Match
from dejatext.detect.matcher import Findings, Query
from dejatext.detect.rewrites.matcher import RewriteMatcher
from dejatext.detect.rewrites.search import TermSearch
from dejatext.detect.rewrites.standing import with_terms
from dejatext.detect.translations.matcher import TranslationMatcher
from dejatext.index.corpus import Corpus
from dejatext.index.nearest import VectorSearch
from dejatext.index.vectors import CorpusSentences
from dejatext.similarity.embedding import Embedding
from dejatext.text.masks import Mask


class MeaningMatcher:
    """It needs the query's sentences, and runs after the words."""

    def __init__(self, corpus: Corpus, embedding: Embedding, min_words: int) -> None:
        sentences, self._search = CorpusSentences(corpus, embedding), TermSearch(corpus)
        self._peers = corpus.peers
        vectors = VectorSearch(sentences)
        self._rewrites = RewriteMatcher(sentences, self._search, vectors, min_words)
        self._translations = TranslationMatcher(sentences, vectors, min_words)

    def match(self, query: Query, findings: Findings) -> None:
        self._rewrites.match(query, findings)
        self._translations.match(query, findings)

    def explain(self, match: Match, query: Query, source: int) -> Match:
        """With its `terms`. `source` is the number of its source."""
        search = self._search if self._peers[source] else self._search.among_sources()
        return with_terms(match, query, source, search)

    def rewritten(self, query: Query) -> Mask:
        """The query's words that restate a text of this corpus."""
        self._rewrites.match(replace(query, supplied=[]), findings := Findings())
        words = np.zeros(len(query.words), np.bool_)
        for _, passage in findings.passages:
            words[passage.start : passage.end] = True
        return words
