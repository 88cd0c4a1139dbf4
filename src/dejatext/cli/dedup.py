"""`dejatext dedup`: find near-duplicate documents, and write the collection without them."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import dejatext
from dejatext.cli import forms
from dejatext.cli.console import (
    announce,
    is_stdout,
    show_progress,
    tell,
    write_output,
    write_summary,
)
from dejatext.cli.earlier_copy import EarlierCopy
from dejatext.cli.options import (
    AgainstColumn,
    Cluster,
    Documents,
    Encoding,
    IdColumn,
    JsonFile,
    Ocr,
    OcrLanguage,
    Scratch,
    TextColumn,
    Workers,
)
from dejatext.cli.outputs import vet_outputs, vet_suffix
from dejatext.duplicates.settings import DedupSettings
from dejatext.errors import InputError, OutputError
from dejatext.fingerprint.names import NAMES
from dejatext.readers import ReadOptions

_DEFAULT = DedupSettings()
_OTHER_FORMATS = (".json", ".tsv", ".parquet", ".xlsx", ".gz", ".bz2", ".xz", ".zst", ".zip")
_SIMILARITY = ("threshold", "measure", "ngram", "method", "keep")
_EXCLUDES = {
    "passages": (*_SIMILARITY, "pairs", "clusters", "dropped", "against_only"),
    "against_only": _SIMILARITY,
}
_NEEDS = {"cuts": "passages", "against_only": "against", "against_column": "against"}


def dedup(
    context: typer.Context,
    paths: Documents,
    against: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            readable=False,
            help="Also drop what is close to these, which are never dropped; repeatable.",
        ),
    ] = None,
    against_only: Annotated[
        bool,
        typer.Option(
            "--against-only",
            help="Drop just what holds a text of --against: whole, lightly edited or in part.",
        ),
    ] = False,
    against_column: AgainstColumn = None,
    passages: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=2, help="Drop no document, but cut every repeat of N words or more."
        ),
    ] = None,
    threshold: Annotated[
        float, typer.Option(metavar="SHARE", help="The least similarity of duplicates, up to 1.")
    ] = _DEFAULT.threshold,
    measure: Annotated[
        str,
        typer.Option(
            metavar="jaccard|containment", help="Containment also finds a text inside a longer one."
        ),
    ] = _DEFAULT.measure,
    ngram: Annotated[
        int, typer.Option(metavar="N", help="Compare runs of this many words.")
    ] = _DEFAULT.ngram,
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help=f"How candidates are found. The default misses none; {', '.join(NAMES)} may.",
        ),
    ] = _DEFAULT.method,
    keep: Annotated[
        str, typer.Option(metavar="first|longest", help="Which of its duplicates stays.")
    ] = _DEFAULT.keep,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE|DIR",
            help="Write the collection without the dropped documents, in its own format.",
        ),
    ] = None,
    pairs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the pairs: CSV a,b,similarity, or .jsonl."),
    ] = None,
    clusters: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the clusters, as .csv or .jsonl.")
    ] = None,
    dropped: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write each dropped document with the one kept: CSV, or .jsonl."
        ),
    ] = None,
    cuts: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write what --passages cut: CSV, or .jsonl."),
    ] = None,
    json: JsonFile = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    ocr: Ocr = False,
    ocr_language: OcrLanguage = "eng",
    workers: Workers = None,
    cluster: Cluster = None,
    scratch: Scratch = None,
) -> None:
    """Find near-duplicate documents, and write a collection without them.

    It reads whatever check reads, and never changes an input. Every similarity is exact. With no
    output named, it shows the largest clusters and writes nothing.

    \b
    Examples:
      dejatext dedup articles/
      dejatext dedup crawl.jsonl.gz -o clean.jsonl.gz --dropped dropped.csv
      dejatext dedup posts.parquet --threshold 0.5 --pairs pairs.csv
      dejatext dedup train.jsonl --against test.jsonl --against-only -o clean.jsonl
      dejatext dedup crawl.jsonl --passages 50 -o clean.jsonl --cuts cuts.csv
      dejatext dedup crawl/ -o clean/ --cluster tcp://node1:8786
    """
    _refuse_mixtures(context)
    against = against or []
    options = ReadOptions(encoding, text_column, id_column)
    if passages:
        from dejatext.cli.dedup_passages import cut_repeats

        reading = replace(options, ocr=ocr, ocr_language=ocr_language)
        cut_repeats(
            paths,
            against,
            against_column,
            passages,
            output,
            cuts,
            json,
            reading,
            workers,
            cluster,
            scratch,
        )
        return

    files = [file for file in (pairs, clusters, dropped, json) if file]
    for table in filter(None, (pairs, dropped)):
        if table.suffix.lower() in _OTHER_FORMATS:
            raise OutputError(f"Cannot write a table to {table}. End its name with .csv or .jsonl.")
    vet_suffix(clusters, "clusters", ".csv", ".jsonl")
    outputs = [
        (pairs, forms.PAIRS),
        (clusters, forms.DUPLICATES),
        (dropped, forms.DROPPED),
        (json, forms.DEDUP_JSON),
    ]
    vet_outputs(outputs, [*paths, *against])
    copy = None
    if output:
        from dejatext.cli.cleaned_copy import plan_copy

        copy = plan_copy(paths, against, output, files, options)
    earlier = EarlierCopy(paths, options)
    if copy and copy.is_file:
        vet_outputs([*outputs, (output, forms.remembered(earlier.form))], [*paths, *against])

    with show_progress() as progress:
        result = dejatext.dedup(
            paths,
            against,
            against_only=against_only,
            against_column=against_column,
            threshold=threshold,
            method=method,
            ngram=ngram,
            measure=measure,
            keep=keep,
            pairs=bool(pairs),
            encoding=encoding,
            text_column=text_column,
            id_column=id_column,
            ocr=ocr,
            ocr_language=ocr_language,
            workers=workers,
            cluster=cluster,
            scratch=scratch,
            progress=progress,
        )
        earlier.confirm(result.inputs - int(result.dropped.sum()))
        # The copy comes first: another output may be written into a folder that it reads.
        notes = copy.write(result.dropped.nonzero()[0], result.inputs, progress) if copy else []

    from dejatext.report import duplicates as report

    summary = report.to_summary(result, examples=not (files or output))
    write_summary(f"\n{summary}\n", to_stderr=any(map(is_stdout, files)))
    if output:
        forms.remember(earlier.form, output)
        announce("the cleaned collection", output)
    if pairs:
        write_output(report.pairs_table(result, _is_jsonl(pairs)), pairs, "the pairs")
        notes += report.explain_pairs(result)
    if clusters:
        write_output(report.clusters_table(result, _is_jsonl(clusters)), clusters, "the clusters")
    if dropped:
        write_output(report.dropped_table(result, _is_jsonl(dropped)), dropped, "what was dropped")
    if json:
        write_output(report.json_stream(result, notes), json, "the JSON")
    if not (files or output) and result.dropped.any():
        tell("Nothing was written. Add -o for a cleaned copy, or --dropped FILE for the full list.")
    for note in notes:
        tell(note)


def _refuse_mixtures(context: typer.Context) -> None:
    """An option that would have no effect must not seem to have had one."""
    given = {
        name: f"--{name.replace('_', '-')}"
        for name in context.params
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE"
    }
    for name, option in given.items():
        if name in _NEEDS and _NEEDS[name] not in given:
            raise InputError(f"{option} needs --{_NEEDS[name]}.")
        for other in filter(None, map(given.get, _EXCLUDES.get(name, ()))):
            raise InputError(f"{other} does not go with {option}. Leave one out.")


def _is_jsonl(target: Path) -> bool:
    return target.suffix.lower() == ".jsonl"
