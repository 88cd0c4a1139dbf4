"""Passage clusters: each reprinted text of a result, with all its witnesses."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import accumulate, groupby
from typing import NamedTuple

from dejatext.detect.checked import CheckedDocument, Group, Kind, Match
from dejatext.detect.holders import Holders, Holding
from dejatext.detect.pipeline import check
from dejatext.detect.result import Result
from dejatext.detect.review.boilerplate import is_boilerplate
from dejatext.index.origin import Origin
from dejatext.reprints.families import SLACK, Occurrence, find_reprints, join
from dejatext.text.dates import DateColumn, Period, read_date
from dejatext.text.document import Document, Page, Span
from dejatext.text.metadata import values_of
from dejatext.text.rarity import read_words
from dejatext.text.tokens import count_words

REPRINT = "reprint"
_GROUPS = (REPRINT, Group.BOILERPLATE.value, Group.TEMPLATE.value)
_SAME_TEXT = 0.8  # the share of each of two texts that the other must hold
_UNDATED = Period(datetime.max, datetime.max)
_LONE_LINE = re.compile(r"(?:\A|\n[ \t\r]*\n)[ \t]*(\S[^\n]{0,120})(?=\n([ \t\r]*\n)?)")


@dataclass(frozen=True, slots=True)
class Witness:
    """One printing of a text."""

    document: str
    span: Span
    pages: tuple[Page, ...]
    text: str | None
    """None in a source that was not checked itself, unless the matches quote all of it."""
    heading: str
    """The last line before it that looks like a title, in a document that was checked."""
    date: str
    """As its metadata has it; empty if that is missing or cannot be put in order."""
    metadata: Mapping[str, object] = field(hash=False)
    """Its document's. Of a list of parts with offsets, only those that it lies in."""


@dataclass(frozen=True, slots=True)
class Cluster:
    """A text and its witnesses, the earliest first and the undated last."""

    group: str
    """`reprint`, `boilerplate` or `template`."""
    witnesses: tuple[Witness, ...]
    unlisted: int = 0
    """About how many more sources hold it, which the check counted but did not name."""


def find_clusters(
    result: Result, *, date_field: str = "date", workers: int | None = None
) -> tuple[Cluster, ...]:
    """Reprints, then boilerplate, then templates, and of each the largest clusters first."""
    evidence = _Evidence(result, date_field)
    texts = [
        [evidence.witness(place) for place in places] for places in find_reprints(evidence.links)
    ]
    clusters = [
        evidence.cluster(witnesses)
        for witnesses in _join_versions(texts, result.settings.min_words, workers)
        if len(witnesses) > 1
    ]
    return tuple(sorted(clusters, key=_rank))


def _rank(cluster: Cluster) -> tuple[int, int, str, Span]:
    first = cluster.witnesses[0]
    return _GROUPS.index(cluster.group), -len(cluster.witnesses), first.document, first.span


def _join_versions(
    texts: list[list[Witness]], min_words: int, workers: int | None
) -> list[list[Witness]]:
    """Compare one witness of each text with the others', and join those that are the same.

    A match names only its closest sources, so two versions with a dozen copies each have no link.
    """
    while True:
        samples = {str(n): text for n, each in enumerate(texts) if (text := _sample(each))}
        if len(samples) < 2:
            return texts
        documents = [Document(text, name) for name, text in samples.items()]
        result = check(documents, words_only=True, min_words=min_words, workers=workers)
        same = [
            (int(one.document), int(other.document))
            for document in result.documents
            for one, other in _links(document)
            if all(end.length >= _SAME_TEXT * len(samples[end.document]) for end in (one, other))
        ]
        if not same:
            return texts
        groups = sorted(map(sorted, join(range(len(texts)), same)))
        texts = [[witness for n in group for witness in texts[n]] for group in groups]


def _sample(witnesses: list[Witness]) -> str:
    """The text of a witness of the usual length."""
    texts = sorted((len(each.text), each.text) for each in witnesses if each.text)
    return texts[len(texts) // 2][1] if texts else ""


def _links(document: CheckedDocument) -> Iterator[tuple[Occurrence, Occurrence]]:
    """A passage that was split at quotation marks is one link again."""
    name = document.name
    for _, group in groupby(
        document.matches, lambda m: (m.span if m.passage is None else m.passage, _group(m))
    ):
        parts = list(group)
        start, end = min(m.source_span.start for m in parts), max(m.source_span.end for m in parts)
        here = Occurrence(name, parts[0].span.start, parts[-1].span.end)
        yield here, Occurrence(parts[0].source, start, end)
        for other in (other for match in parts for other in match.also):
            yield _place(name, other.span), _place(other.source, other.source_span)


def _place(document: str, span: Span) -> Occurrence:
    return Occurrence(document, span.start, span.end)


def _group(match: Match) -> str:
    return match.group.value if match.group.is_supplied else REPRINT


class _Mention(NamedTuple):
    """What a match says about one of its places."""

    span: Span
    pages: tuple[Page, ...]
    text: str | None = None


class _Evidence:
    """What a result knows about the places in its documents and sources."""

    def __init__(self, result: Result, date_field: str) -> None:
        self._checked = {document.name: document for document in result.documents}
        named = (*result.templates, *result.sources, *result.documents)
        self._metadata = {each.name: each.metadata for each in named}
        self._date_field, self._dates = date_field, DateColumn()
        for metadata in self._metadata.values():
            for value in values_of(metadata, date_field):
                self._dates.add(value)
        self._may_lack_sources = bool(result.sources)
        self._headings: dict[str, list[tuple[int, str]]] = {}
        self.links = [link for document in result.documents for link in _links(document)]
        mentions: defaultdict[str, set[_Mention]] = defaultdict(set)
        for document in result.documents:
            for match in document.matches:
                if match.pages:
                    mentions[document.name].add(_Mention(match.span, match.pages))
                quoted = None if match.source in self._checked else match.source_text
                if quoted or match.source_pages:
                    mention = _Mention(match.source_span, match.source_pages, quoted)
                    mentions[match.source].add(mention)
                for other in match.also:
                    span, quoted = other.source_span, None
                    if other.excerpt:
                        quoted = other.excerpt.text[span.start - other.excerpt.start :][: len(span)]
                    if quoted or other.source_pages:
                        mentions[other.source].add(_Mention(span, other.source_pages, quoted))
        self._mentions = {name: _Mentions(each) for name, each in mentions.items()}

    def witness(self, place: Occurrence) -> Witness:
        name, span = place.document, Span(place.start, place.end)
        mentions = self._mentions.get(name) or _Mentions(set())
        text, heading = mentions.text(span), ""
        if document := self._checked.get(name):
            span = _whole_words(document.text, span)
            text, heading = span.of(document.text), self._heading(document, span)
        metadata = {key: _narrow(v, span) for key, v in self._metadata.get(name, {}).items()}
        dates = [str(v) for v in values_of(metadata, self._date_field) if len(self._read(v)) == 1]
        date = min(dates, key=self._read, default="")
        return Witness(name, span, mentions.pages(span), text, heading, date, metadata)

    def cluster(self, witnesses: list[Witness]) -> Cluster:
        witnesses.sort(key=lambda w: (self._read(w.date) or (_UNDATED,), w.document, w.span))
        matches = [match for each in witnesses if (match := self._match_at(each))]
        votes = Counter(map(_group, matches))
        group = max(reversed(_GROUPS), key=votes.__getitem__) if votes else REPRINT
        if group == REPRINT and self._is_notice(witnesses):
            group = Group.BOILERPLATE.value
        holders = max((m.also_count + 2 for m in matches if m.also_count > len(m.also)), default=0)
        unlisted = max(0, holders - len({each.document for each in witnesses}))
        return Cluster(group, tuple(witnesses), unlisted if self._may_lack_sources else 0)

    def _read(self, date: object) -> tuple[Period, ...]:
        return read_date(self._dates.settle(date))

    def _match_at(self, witness: Witness) -> Match | None:
        document = self._checked.get(witness.document)
        matches = document.matches if document else ()
        middle = (witness.span.start + witness.span.end) // 2
        at = bisect_right(matches, middle, key=lambda match: match.span.end)
        return matches[at] if at < len(matches) and matches[at].span.start <= middle else None

    def _is_notice(self, witnesses: list[Witness]) -> bool:
        """The review's test for boilerplate, with the checked documents as its holders."""
        text = _sample(witnesses)
        span = Span(0, len(text))
        holdings = [
            Holding(Origin(each.name, each.text, Document("")), span, witness.span.start, True)
            for witness in witnesses
            if (each := self._checked.get(witness.document))
        ]
        match = Match(span, "", span, Kind.VERBATIM, count_words(read_words(text)), text, text, ())
        return is_boilerplate(match, Holders(holdings))

    def _heading(self, document: CheckedDocument, span: Span) -> str:
        if document.name not in self._headings:
            self._headings[document.name] = [(-1, ""), *_find_headings(document.text)]
        headings = self._headings[document.name]
        # A match may begin a few words early, at the end of the article before.
        start = span.start + min(SLACK, len(span) // 4)
        return headings[bisect_right(headings, start, key=lambda each: each[0]) - 1][1]


class _Mentions:
    """The places in one document whose pages or text some match gives."""

    def __init__(self, mentions: set[_Mention]) -> None:
        self._mentions = sorted(mentions, key=lambda each: (each.span, each.text or ""))
        self._reach = list(accumulate((each.span.end for each in self._mentions), max))

    def pages(self, span: Span) -> tuple[Page, ...]:
        """Those of the closest fit, and of any other that lies within the span."""
        near = self._near(span)
        fit = sorted(near, key=lambda each: len(each.span) - 2 * each.span.overlap(span))[:1]
        within = [each for each in near if each.span.overlap(span) == len(each.span)]
        pages = {page for each in (*fit, *within) for page in each.pages}
        return tuple(sorted(pages, key=lambda page: page.sheet))

    def text(self, span: Span) -> str | None:
        text = ""
        for each in self._near(span):
            if each.text and (skip := span.start + len(text) - each.span.start) >= 0:
                text += each.text[skip:]
        return text[: len(span)] if len(text) >= len(span) else None

    def _near(self, span: Span) -> list[_Mention]:
        last = bisect_right(self._mentions, span.end, key=lambda each: each.span.start)
        near = self._mentions[bisect_right(self._reach, span.start) : last]
        return [each for each in near if each.span.overlap(span)]


def _find_headings(text: str) -> Iterator[tuple[int, str]]:
    """Short lines that open a paragraph in capitals, or stand alone and end in no stop."""
    for found in _LONE_LINE.finditer(text):
        line = found[1].strip()
        if line.isupper() or (found[2] and line[-1].isalnum() and any(map(str.isalpha, line))):
            yield found.start(1), line


def _whole_words(text: str, span: Span) -> Span:
    """An edge that was carried over from another witness may fall inside a word. Drop that word."""
    before = max(0, span.start - SLACK)
    words = read_words(text[before : span.end + SLACK])
    starts, ends = words["start"] + before, words["end"] + before
    start = max(ends[(starts < span.start) & (span.start < ends)].tolist(), default=span.start)
    end = min(starts[(starts < span.end) & (span.end < ends)].tolist(), default=span.end)
    inner = text[start:end]
    start += len(inner) - len(inner.lstrip())
    return Span(start, start + len(inner.strip())) if inner.strip() else span


def _narrow(value: object, span: Span) -> object:
    """Of a list of articles, pages or boxes that have offsets, keep those that the span is in."""
    if isinstance(value, dict):
        return {key: _narrow(each, span) for key, each in value.items()}
    if isinstance(value, list):
        return [_narrow(each, span) for each in value if _touches(each, span)]
    return value


def _touches(part: object, span: Span) -> bool:
    match part:
        case {"start": int(start), "end": int(end)}:
            pass
        case {"start": int(start), "length": int(length)}:
            end = start + length
        case _:
            return True
    overlap = min(end, span.end) - max(start, span.start)
    return overlap > 0 and 2 * overlap >= min(SLACK, end - start, len(span))
