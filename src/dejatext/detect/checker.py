"""Checking one document against a corpus: match, weigh, then review."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dejatext.detect.background.sharing import Sharing
from dejatext.detect.background.usage import Usage
from dejatext.detect.background.weighing import Weigher
from dejatext.detect.checked import CheckedDocument, Source
from dejatext.detect.holders import Holders, Holding
from dejatext.detect.matcher import Findings, Matcher, Query
from dejatext.detect.result import Settings
from dejatext.detect.review.claims import claim_words
from dejatext.detect.review.groups import review
from dejatext.detect.words.matcher import WordMatcher
from dejatext.detect.words.template import find_template
from dejatext.index.builder import Encoder, build_corpus
from dejatext.index.corpus import Corpus
from dejatext.index.origin import Origin
from dejatext.similarity.embedding import Embedding
from dejatext.similarity.sentences import FAILED, read_sentences, without_lists
from dejatext.tasks.failures import Failure, attempt
from dejatext.text.disguises import find_disguises
from dejatext.text.document import Document, Span, Status
from dejatext.text.rarity import read_words
from dejatext.text.tokens import Words, count_words

if TYPE_CHECKING:
    from dejatext.detect.meaning import MeaningMatcher


class Job(NamedTuple):
    owner: int
    document: Document
    number: int | None
    """Its place in the corpus, if it is searched too."""


class Outcome(NamedTuple):
    checked: CheckedDocument
    """Without its text, which the caller has."""
    uncovered: list[str]
    """Its languages that were not checked for meaning."""
    sources: list[Source]
    """The documents of libraries that its matches name."""


@dataclass(frozen=True)
class Checker:
    """Threads share one. A cluster's workers each get a copy, which maps the corpus's files."""

    corpus: Corpus
    templates: list[tuple[Origin, Words]]
    settings: Settings
    usage: Usage | None
    embedding: Embedding | None
    classic: Matcher | None = None

    @cached_property
    def matchers(self) -> list[Matcher]:
        """In the order in which they run."""
        words = self.classic or WordMatcher(self.corpus, self.settings.min_words)
        return [words, self._meaning] if self._meaning else [words]

    @cached_property
    def _meaning(self) -> "MeaningMatcher | None":
        return self._by_meaning(self.corpus) if self.embedding else None

    @cached_property
    def _template_meaning(self) -> "MeaningMatcher":
        texts = [origin.about for origin, _ in self.templates]
        return self._by_meaning(
            build_corpus(texts, Encoder(self.settings.min_words, self.embedding))
        )

    def _by_meaning(self, corpus: Corpus) -> "MeaningMatcher":
        from dejatext.detect.meaning import MeaningMatcher

        assert self.embedding
        return MeaningMatcher(corpus, self.embedding, self.settings.min_words)

    def check_batch(self, batch: list[Job]) -> list[Outcome]:
        """An unexpected error costs one document alone, and its status says so."""
        outcomes = []
        for job in batch:
            if isinstance(outcome := attempt(self._check, *job), Failure):
                reason = f"{job.document.name} could not be checked, because of {outcome}."
                failed = replace(_unmatched(job.document), status=Status.UNREADABLE, reason=reason)
                outcome = Outcome(failed, [], [])
            outcomes.append(outcome)
            self.corpus.let_go()
        return outcomes

    def _check(self, owner: int, document: Document, number: int | None) -> Outcome:
        text, min_words = document.text * document.status.has_text, self.settings.min_words
        words = read_words(text) if number is None else self.corpus.cut(number, Span(0, len(text)))
        supplied = find_template(words, self.templates, text)
        sentences, uncovered = None, list[str]()
        if self.embedding:
            sentences, uncovered = read_sentences(text, words, self.embedding.languages)
            sentences = without_lists(sentences)
        query = Query(document.name, text, words, owner, number, supplied, sentences)
        findings = Findings()
        for matcher in self.matchers:
            matcher.match(query, findings)

        found = findings.passages
        aligned = [Holding(o, p.span(words), p.source_start, True) for o, p in found]
        holders = Holders(findings.holdings + aligned)
        sharing = Sharing(self.usage, words, owner, found) if self.usage and found else None
        if sharing and self.classic:
            sharing.confirm(found)
        elif sharing:
            given = np.zeros(len(words), np.bool_)
            if self.templates and any(o.peer and p.links["chained"].any() for o, p in found):
                given = self._template_meaning.rewritten(query)
            found = Weigher(text, words, sharing, holders, found, min_words).weigh(given)
        claims = claim_words(words, supplied + found, min_words)
        many = self.settings.ignore_shared_by
        matches, listed = review(document, words, claims, holders, sharing, many)
        if self._meaning:
            numbers = {origin.name: origin.number for origin, _ in supplied + found}
            matches = tuple(self._meaning.explain(m, query, numbers[m.source]) for m in matches)

        checked = replace(
            _unmatched(document),
            words=count_words(words),
            matches=matches,
            flags=tuple(sorted({*document.flags, *find_disguises(text)})),
            listed_words=listed,
        )
        if FAILED in uncovered:
            checked = checked.in_part("was compared by its words alone, after an error")
        named = {name for match in matches for name in match.sources}
        stored = {o.name: o for o, _ in found if o.library and o.name in named}.values()
        sources = [Source.of(replace(o.about, name=o.name), o.words, o.library) for o in stored]
        return Outcome(checked, uncovered, sources)


def _unmatched(document: Document) -> CheckedDocument:
    return CheckedDocument(
        name=document.name,
        status=document.status,
        reason=document.reason,
        encoding=document.encoding,
        words=0,
        unread_pages=document.unread_pages,
        metadata=document.metadata,
        text="",
        flags=document.flags,
        hidden=document.hidden,
        submission=document.submission,
        pages=document.pages,
        export=document.export,
        attempt=document.attempt,
        perhaps=document.perhaps,
        question=document.question,
    )
