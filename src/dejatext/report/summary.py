"""A result in a few lines of plain text, for the terminal."""

from collections import defaultdict
from collections.abc import Sequence

from dejatext.detect.result import Pair, Result, Source
from dejatext.readers.names import one_line
from dejatext.report.overview import Finding, build_overview, count, percent

_MOST_LINES = 10
_MOST_NAMES = 3


def to_summary(result: Result) -> str:
    """The leading documents, and what the check left out. No name can steer the terminal."""
    overview = build_overview(result)
    paragraphs = [
        [overview.compared, overview.outcome],
        _ranking([finding for finding in overview.findings if finding.sources]),
        _section("Submissions that share text", [_pair(pair) for pair in overview.pairs]),
        _section(
            "Flags", [f"{document.name} {meaning}." for document, _, meaning in overview.flagged]
        ),
        _section(
            "Not read, or not in full", [_unread(role, source) for role, source in overview.unread]
        ),
        _section("Not in UTF-8, so the encoding was guessed", _encodings(overview.encoded)),
        _section("Not checked", result.not_checked),
    ]
    return "\n".join(
        "".join(f"{one_line(line)}\n" for line in lines) for lines in paragraphs if lines
    )


def _ranking(findings: Sequence[Finding]) -> list[str]:
    if not findings:
        return []

    from rich.cells import cell_len

    rows = [("Reused", "Words", "Longest", "Document", "Main source")]
    for finding in findings[:_MOST_LINES]:
        others = len(finding.sources) - 1
        rows.append(
            (
                percent(finding.share),
                f"{finding.document.reused_words:,}",
                f"{finding.longest:,}",
                one_line(finding.document.name),
                finding.sources[0][0] + (f" (and {others:,} more)" if others else ""),
            )
        )
    width = max(cell_len(row[3]) for row in rows)
    lines = [
        f"{share:>6}  {words:>7}  {longest:>7}  {name}{' ' * (width - cell_len(name))}  {source}"
        for share, words, longest, name, source in rows
    ]
    return lines + _remainder(len(findings))


def _section(heading: str, entries: Sequence[str]) -> list[str]:
    if not entries:
        return []
    shown = [f"  {entry}" for entry in entries[:_MOST_LINES]]
    return [f"{heading}:", *shown, *_remainder(len(entries))]


def _remainder(total: int) -> list[str]:
    hidden = total - _MOST_LINES
    return [f"  ... and {hidden:,} more, listed in the JSON."] if hidden > 0 else []


def _pair(pair: Pair) -> str:
    return f"{pair.a} and {pair.b}: {count(pair.words, 'word')}"


def _unread(role: str, source: Source) -> str:
    named = source.reason.startswith(one_line(source.name))
    reason = source.reason if named else f"{source.name}: {source.reason}"
    return f"{reason} ({role}, {source.status})"


def _encodings(sources: Sequence[Source]) -> list[str]:
    names = defaultdict(list)
    for source in sources:
        names[source.encoding].append(source.name)
    return [
        f"{encoding}: {', '.join(each[:_MOST_NAMES])}"
        + (f" and {len(each) - _MOST_NAMES:,} more" if len(each) > _MOST_NAMES else "")
        for encoding, each in names.items()
    ]
