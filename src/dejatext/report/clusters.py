"""Passage clusters as JSON Lines and as CSV. docs/clusters.md describes the fields."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from dejatext.detect.result import LOWEST_MIN_WORDS, Result
from dejatext.report.json import HEADER, encode_json
from dejatext.report.spreadsheet import encode_csv
from dejatext.reprints.clusters import Cluster, Witness
from dejatext.text.metadata import values_of
from dejatext.text.wording import count

_COLUMNS = "cluster group size unlisted document date start end pages heading text"


def to_jsonl(clusters: Sequence[Cluster], shortfalls: Sequence[str] = ()) -> bytes:
    """One line for each cluster."""
    return b"".join(
        encode_json(
            {
                **HEADER,
                "cluster": number,
                "group": cluster.group,
                "size": len(cluster.witnesses),
                "unlisted": cluster.unlisted,
                "witnesses": [_witness(witness) for witness in cluster.witnesses],
                "not_checked": list(shortfalls),
            }
        )
        for number, cluster in enumerate(clusters, start=1)
    )


def to_csv(clusters: Sequence[Cluster], shortfalls: Sequence[str] = ()) -> bytes:
    """One row for each witness."""
    fields = sorted({key for each in clusters for w in each.witnesses for key in w.metadata})
    columns = [*_COLUMNS.split(), *(f"metadata.{f}" for f in fields), "not_checked"]
    rows: list[Sequence[object]] = [columns]
    for number, cluster in enumerate(clusters, start=1):
        for each in cluster.witnesses:
            row = [
                *(number, cluster.group, len(cluster.witnesses), cluster.unlisted),
                *(each.document, each.date, each.span.start, each.span.end),
                *(", ".join(map(str, each.pages)), each.heading, each.text),
                *map(each.metadata.get, fields),
                " ".join(shortfalls),
            ]
            rows.append(row)
    return encode_csv(rows, " [cut: the JSON Lines have it all]")


def explain(clusters: Sequence[Cluster], result: Result, field: str) -> Iterator[str]:
    """Sentences on why there are no clusters, or on what they lack."""
    if not clusters:
        least = result.settings.min_words
        advice = f" Try a lower one, down to {LOWEST_MIN_WORDS}." * (least > LOWEST_MIN_WORDS)
        yield f"A shared passage of fewer words than --min-words {least} may be missed.{advice}"
        groups = [each.submission for each in result.documents if each.submission]
        if len(set(groups)) < len(groups):
            yield "Documents of one group were not compared. With --group-by 0, they are."
    witnesses = [witness for cluster in clusters for witness in cluster.witnesses]
    remedy = "Give the sources as documents, without --against, to have them all."
    if short := sum(cluster.unlisted > 0 for cluster in clusters):
        yield f"In {count(short, 'cluster')}, further sources are counted but not listed. {remedy}"
    if bare := sum(witness.text is None for witness in witnesses):
        yield f"Witnesses in sources that have a span but no text: {bare:,}. {remedy}"
    unread = [value for w in witnesses if not w.date for value in values_of(w.metadata, field)]
    if unread:
        yield (
            f"{count(len(unread), 'date')} could not be put in order, such as {unread[0]!r}. "
            "Those witnesses come last. Write dates like 1850-03-31."
        )
    elif witnesses and not any(witness.date for witness in witnesses):
        yield f"No witness has a field {field!r}, so they are in order of name. See --date-field."


def _witness(witness: Witness) -> dict[str, object]:
    return {
        "document": witness.document,
        "date": witness.date or None,
        "span": [witness.span.start, witness.span.end],
        "pages": [asdict(page) for page in witness.pages],
        "heading": witness.heading,
        "text": witness.text,
        "metadata": dict(witness.metadata),
    }
