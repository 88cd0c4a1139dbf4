"""The rankings and sentences that the summary and the report share, so that they agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from dejatext.detect.result import CheckedDocument, Result, Source


@dataclass(frozen=True, slots=True)
class Finding:
    """The totals of a document that has matches."""

    document: CheckedDocument
    share: float
    sources: list[tuple[str, int]]
    """Each source with the words in its passages, the largest first."""
    longest: int
    """The words in the longest passage."""


@dataclass(frozen=True, slots=True)
class Overview:
    """A result, arranged for a person."""

    findings: list[Finding]
    """The largest share first."""
    unmatched: list[CheckedDocument]
    """Documents that were read, and have no matches."""
    unread: list[tuple[str, Source]]
    """Each document or source that was not read in full, after the word for which it is."""
    encoded: list[Source]
    """Documents and sources whose encoding was a guess other than UTF-8."""
    compared: str
    outcome: str


def build_overview(result: Result) -> Overview:
    read = [document for document in result.documents if document.status.has_text]
    findings = [_total(document) for document in read if document.matches]
    findings.sort(key=lambda finding: (-finding.share, -finding.document.reused_words))
    everything: list[tuple[str, Source]] = [("document", each) for each in result.documents]
    everything += [("source", each) for each in result.sources]
    return Overview(
        findings=findings,
        unmatched=[document for document in read if not document.matches],
        unread=[(role, each) for role, each in everything if each.status != "read"],
        encoded=[each for _, each in everything if each.encoding not in ("", "utf-8")],
        compared=_describe_comparison(result, read),
        outcome=_describe_outcome(findings, len(read), result.settings.min_words),
    )


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """Rounded, but never to 0% from something, nor to 100% from less."""
    if 0 < share < 0.01:
        return "<1%"
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


def _total(document: CheckedDocument) -> Finding:
    words: Counter[str] = Counter()
    for match in document.matches:
        words[match.source] += match.words
    longest = max(match.words for match in document.matches)
    return Finding(document, document.reused_share or 0.0, words.most_common(), longest)


def _describe_comparison(result: Result, documents: Sequence[Source]) -> str:
    def size(texts: Sequence[Source], noun: str) -> str:
        return f"{count(len(texts), noun)} ({count(sum(each.words for each in texts), 'word')})"

    sources = [source for source in result.sources if source.status.has_text]
    partners = ["one another"] if len(documents) > 1 and not result.settings.sources_only else []
    if sources:
        partners.append(size(sources, "source"))
    partner = " and with ".join(partners) or "nothing"
    aside = (
        ", but not with one another" if len(documents) > 1 and result.settings.sources_only else ""
    )
    return f"Compared {size(documents, 'document')} with {partner}{aside}."


def _describe_outcome(findings: Sequence[Finding], read: int, min_words: int) -> str:
    if not findings:
        return (
            f"No matching passages were found. Any word-for-word run of {min_words} words or more "
            "would have been reported; --min-words lowers that length."
        )
    passages = count(sum(len(each.document.matches) for each in findings), "matching passage")
    return f"Found {passages} in {len(findings):,} of {count(read, 'document')}."
