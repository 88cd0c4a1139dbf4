"""All of a check that needs the model: rewrites, translations, and the evidence for them."""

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


class MeaningMatcher:
    """It needs the query's sentences, and runs after the words."""

    def __init__(self, corpus: Corpus, embedding: Embedding, min_words: int) -> None:
        sentences, self._search = CorpusSentences(corpus, embedding), TermSearch(corpus)
        vectors = VectorSearch(sentences)
        self._rewrites = RewriteMatcher(sentences, self._search, vectors, min_words)
        self._translations = TranslationMatcher(sentences, vectors, min_words)

    def match(self, query: Query, findings: Findings) -> None:
        self._rewrites.match(query, findings)
        self._translations.match(query, findings)

    def explain(self, match: Match, query: Query, source: int) -> Match:
        """With its `terms`. `source` is the number of its source."""
        return with_terms(match, query, source, self._search)
