"""Checking one document against a collection: search by words and by meaning, then review."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from dejatext.detect.background.sharing import Sharing
from dejatext.detect.background.usage import Usage
from dejatext.detect.background.weighing import Weigher
from dejatext.detect.collection import Collection
from dejatext.detect.holders import Holders, Holding
from dejatext.detect.incomplete import checked_in_part
from dejatext.detect.origins import Origins
from dejatext.detect.passage import Origin
from dejatext.detect.result import CheckedDocument, Settings
from dejatext.detect.review.claims import claim_words
from dejatext.detect.review.groups import review
from dejatext.detect.words.matcher import Searcher
from dejatext.detect.words.template import find_template, without
from dejatext.fingerprint.segment import TASK_SIZE
from dejatext.similarity.windows import FAILED
from dejatext.tasks.failures import Failure, attempt
from dejatext.tasks.runner import batches
from dejatext.text.disguises import find_disguises
from dejatext.text.document import Document, Status
from dejatext.text.rarity import read_words
from dejatext.text.tokens import Words, count_words

if TYPE_CHECKING:
    from dejatext.detect.classic.matcher import ClassicSearcher
    from dejatext.detect.meaning.matcher import MeaningSearcher


Outcome = tuple[CheckedDocument, list[str]]
"""A document's result, and its languages that were not checked for meaning."""


class Job(NamedTuple):
    owner: int
    document: Document
    number: int | None
    """Its place among the origins, if it is searched too."""


def list_jobs(collection: Collection) -> Iterator[list[Job]]:
    """The longest first, so that no core is left with a book when the others are done."""
    numbers = {origin.name: origin.number for origin in collection.origins.in_memory}
    ordered = sorted(collection.documents, key=lambda item: -len(item[1].text))
    jobs = (Job(owner, document, numbers.get(document.name)) for owner, document in ordered)
    return batches(jobs, lambda job: len(job.document.text), TASK_SIZE)


class Checker:
    """Read-only once made, so that any number of workers can share it."""

    def __init__(
        self,
        origins: Origins,
        submissions: int,
        templates: list[tuple[Origin, Words]],
        settings: Settings,
        usage: Usage | None,
        meaning: "MeaningSearcher | None",
        classic: "ClassicSearcher | None" = None,
    ) -> None:
        self._searcher = Searcher(origins, submissions, settings.min_words)
        self._templates, self._settings, self._meaning = templates, settings, meaning
        self._usage, self._classic = usage, classic

    def check_batch(self, batch: list[Job]) -> list[Outcome]:
        return [self.check(*job) for job in batch]

    def check(self, owner: int, document: Document, number: int | None) -> Outcome:
        """An unexpected error costs this document alone, and its status says so."""
        outcome = attempt(self._check, owner, document, number)
        if isinstance(outcome, Failure):
            reason = f"{document.name} could not be checked, because of {outcome}."
            return replace(_unmatched(document), status=Status.UNREADABLE, reason=reason), []
        checked, uncovered = outcome
        if FAILED in uncovered:
            checked = checked_in_part(checked, "was compared by its words alone, after an error")
        return checked, uncovered

    def _check(self, owner: int, document: Document, number: int | None) -> Outcome:
        text, min_words = (
            document.text if document.status.has_text else "",
            self._settings.min_words,
        )
        words = read_words(text)
        supplied = find_template(words, self._templates)
        search_size = self._searcher.size(words, owner)
        voted: list[Holding] = []
        if self._classic:
            found = self._classic.search(document.name, text, words)
        else:
            found, voted = self._searcher.search(without(words, supplied), owner)
        uncovered: list[str] = []
        if self._meaning:
            meaning = self._meaning.shelves.read(number, text)
            uncovered = meaning.uncovered
            found = self._meaning.extend(
                found, words, meaning, owner, supplied, min_words, search_size
            )

        aligned = [Holding(o, p.span(words), p.source_start, True) for o, p in found]
        holders = Holders(voted + aligned)
        sharing = Sharing(self._usage, words, owner, found) if self._usage and found else None
        if sharing and self._classic:
            sharing.confirm(found)
        elif sharing:
            found = Weigher(text, words, sharing, holders, found, min_words).weigh()
        claims = claim_words(words, supplied + found, min_words)
        many = self._settings.ignore_shared_by
        matches, listed = review(document, words, claims, holders, sharing, many)
        checked = replace(
            _unmatched(document),
            words=count_words(words),
            matches=matches,
            flags=tuple(sorted({*document.flags, *find_disguises(text)})),
            listed_words=listed,
        )
        return checked, uncovered


def _unmatched(document: Document) -> CheckedDocument:
    return CheckedDocument(
        name=document.name,
        status=document.status,
        reason=document.reason,
        encoding=document.encoding,
        words=0,
        unread_pages=document.unread_pages,
        metadata=document.metadata,
        text=document.text,
        matches=(),
        flags=document.flags,
        hidden=document.hidden,
        submission=document.submission,
        pages=document.pages,
    )
