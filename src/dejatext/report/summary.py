"""A result in a few lines of plain text, for the terminal."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from dejatext.detect.checked import Decision, Group, Source
from dejatext.detect.pairs import Pair
from dejatext.detect.result import Result, SharedPassage
from dejatext.intrinsic.findings import DocumentStyle, StyleOutcome, StyleResult
from dejatext.readers.names import one_line
from dejatext.report.grouping import ONE_PERSON
from dejatext.report.online import cite, searches
from dejatext.report.overview import (
    STYLE_CAUTION,
    DocumentTotals,
    Overview,
    build_overview,
    describe_comparison,
    percent,
)
from dejatext.report.references import summarise_attribution
from dejatext.report.review.counting import decide
from dejatext.report.review.format import entries
from dejatext.report.terminal import MOST_LINES, remainder, section, shorten
from dejatext.text.wording import count, first_few


def to_summary(result: Result) -> str:
    """What needs a look, then what was left out. No name can steer the terminal."""
    overview = build_overview(result)
    cited = {source.name: cite(source) for source in result.sources}
    paragraphs = [
        [overview.compared, *_queries(result), overview.outcome],
        *_review(result),
        _detailed("Pairs, the strongest evidence first", [_pair(each) for each in overview.pairs]),
        _detailed(
            "Rings, in which many hold one passage", [_held(each) for each in overview.rings]
        ),
        _readings(overview, cited),
        _ranking([finding for finding in overview.findings if finding.sources], cited),
        *summarise_attribution(result),
        _detailed("Common wording, not counted", [_held(each) for each in overview.common]),
        section("Web not checked, or not in full", _web_warnings(result)),
        section(
            "Flags", [f"{document.name} {meaning}." for document, _, meaning in overview.flagged]
        ),
        section(
            "Not read, or not in full", [_unread(role, source) for role, source in overview.unread]
        ),
        section("Not in UTF-8, so the encoding was guessed", _encodings(overview.encoded)),
        *_style_hints([each.style for each in result.documents if each.style]),
        section("Not checked", result.not_checked),
    ]
    return _join(paragraphs)


def to_brief(result: Result) -> str:
    """What was compared and what was left out, with nobody's findings: for beside a case file."""
    return _join([[describe_comparison(result)], section("Not checked", result.not_checked)])


def style_to_summary(result: StyleResult) -> str:
    """The documents with style breaks, and those that were not judged."""
    documents = result.documents
    unjudged = [_style_reason(each) for each in documents if each.reason]
    return _join(
        [
            [_style_outcome(documents)],
            section("Style breaks", _style_breaks(documents)),
            section("Not judged, or not in full", unjudged),
            section("Judged with limits", _style_notes(documents)),
            section("Bear in mind", result.not_checked),
        ]
    )


def _style_hints(documents: Sequence[DocumentStyle]) -> list[list[str]]:
    """Files that were not read have their own section."""
    if not documents:
        return []
    breaks = _style_breaks(documents)
    read = [each for each in documents if each.status.has_text]
    unjudged = [_style_reason(each) for each in read if each.outcome is not StyleOutcome.JUDGED]
    return [
        [_style_outcome(documents), *([STYLE_CAUTION] if breaks else [])],
        section("Style breaks, which never count as reuse", breaks),
        section("Style not judged", unjudged),
        section("Style judged with limits", _style_notes(documents)),
    ]


def _style_outcome(documents: Sequence[DocumentStyle]) -> str:
    judged = [each for each in documents if each.outcome is StyleOutcome.JUDGED]
    opening = f"Judged the style of {len(judged):,} of {count(len(documents), 'document')}."
    if not (flagged := [len(each.passages) for each in judged if each.passages]):
        return opening + " No style break was found." * bool(judged)
    return f"{opening} Found {count(sum(flagged), 'style break')} in {len(flagged):,} of them."


def _style_breaks(documents: Sequence[DocumentStyle]) -> list[str]:
    lines = []
    for each in (each for each in documents if each.passages):
        words = sum(passage.words for passage in each.passages)
        size = f"{count(len(each.passages), 'passage')}, {words:,} of {count(each.words, 'word')}"
        longest = max(each.passages, key=lambda passage: passage.words)
        size += f", the longest {longest.words:,}" * (len(each.passages) > 1)
        clearest = "".join(f" {one.description}" for one in longest.differences[:1])
        lines.append((-words, f"{each.name}: {size}.{clearest}"))
    return [line for _, line in sorted(lines)]


def _style_reason(document: DocumentStyle) -> str:
    return _naming(document.name, document.reason)


def _style_notes(documents: Sequence[DocumentStyle]) -> list[str]:
    return [_naming(each.name, note) for each in documents for note in each.not_checked]


def _naming(name: str, sentence: str) -> str:
    return sentence if sentence.startswith(one_line(name)) else f"{name}: {sentence}"


def _join(paragraphs: Sequence[Sequence[str]]) -> str:
    """One blank line between paragraphs, whether or not they bring their own."""
    texts = ("\n".join(map(one_line, lines)).removeprefix("\n") for lines in paragraphs if lines)
    return "\n".join(f"{text}\n" for text in texts)


def _review(result: Result) -> list[list[str]]:
    if not result.review:
        return []
    decisions = Counter(decide(result.documents).values())
    said = ", ".join(f"{decisions[each]:,} {each.value}" for each in Decision)
    lost = [
        f"{entry['document'] or entry['source']}: "
        + shorten(entry.get("text") or entry.get("decision") or "an exclusion", 200)
        for entry in entries(result.review)
        if entry.get("unplaced")
    ]
    return [
        [f"The figures are those under the review. Submissions: {said}."],
        section("In the review, but not found in this check", lost),
    ]


def _queries(result: Result) -> list[str]:
    if not result.settings.web:
        return []
    sent = sum(search.sent for search in searches(result))
    cached = sum(len(search.queries) for search in searches(result)) - sent
    return [f"Queries: {sent:,} left this machine, and {cached:,} came from the cache."]


def _web_warnings(result: Result) -> list[str]:
    """Each with its first error, which names the cause."""
    lines = []
    for document in result.documents:
        if (web := document.web) and web.warning and document.status.has_text:
            errors = [each.error for each in web.queries] + [each.error for each in web.downloads]
            lines.append(f"{document.name}: {web.warning} {next(filter(None, errors), '')}".strip())
    return lines


def _ranking(findings: Sequence[DocumentTotals], cited: Mapping[str, str]) -> list[str]:
    if not findings:
        return []

    from rich.cells import cell_len

    rows = [("Reused", "Words", "Longest", "Document", "Main source")]
    for finding in findings[:MOST_LINES]:
        main, others = finding.sources[0][0], len(finding.sources) - 1
        # A ring's match names one other holder, who would pass for its origin.
        taken = (m for m in finding.document.matches if m.is_counted and m.source == main)
        if main not in cited and all(match.shared_passage is not None for match in taken):
            main = "others in a ring"
        rows.append(
            (
                percent(finding.share),
                f"{finding.document.reused_words:,}",
                f"{finding.longest:,}",
                one_line(finding.document.name),
                cited.get(main, main) + (f" (and {others:,} more)" if others else ""),
            )
        )
    width = max(cell_len(row[3]) for row in rows)
    lines = [
        f"{share:>6}  {words:>7}  {longest:>7}  {name}{' ' * (width - cell_len(name))}  {source}"
        for share, words, longest, name, source in rows
    ]
    return lines + remainder(len(findings))


def _readings(overview: Overview, cited: Mapping[str, str]) -> list[str]:
    lines = [
        f"{users:,} of {overview.submissions:,} submissions have counted matches with "
        f"{cited.get(source, source)}."
        for source, users in overview.readings[:MOST_LINES]
    ]
    advice = "A set reading does that. To set one aside, name it with --template."
    return [*lines, advice] if lines else []


def _detailed(heading: str, entries: Sequence[tuple[str, str]]) -> list[str]:
    """A section with a second line for each entry."""
    shown = entries[:MOST_LINES]
    lines = [line for first, second in shown for line in (f"  {first}", f"    {second}")]
    return [f"{heading}:", *filter(str.strip, lines), *remainder(len(entries))] if entries else []


def _pair(pair: Pair) -> tuple[str, str]:
    doubt = f". {ONE_PERSON}" * pair.perhaps_one
    return f"{pair.a} and {pair.b}: {count(pair.words, 'word')}{doubt}", pair.reason


def _held(passage: SharedPassage) -> tuple[str, str]:
    match, holders = passage.match, passage.holders
    size = f"{count(match.words, 'word')} in {count(len(holders), 'submission')}"
    if match.group is Group.COMMON and match.shared_by > len(holders):
        size += f", echoed in {match.shared_by - len(holders):,} more"
    return f'"{shorten(match.text, 72)}"', f"{size}: {first_few(holders)}"


def _unread(role: str, source: Source) -> str:
    return f"{_naming(source.name, source.reason)} ({role}, {source.status})"


def _encodings(sources: Sequence[Source]) -> list[str]:
    names = defaultdict(list)
    for source in sources:
        names[source.encoding].append(source.name)
    return [f"{encoding}: {first_few(each)}" for encoding, each in names.items()]
