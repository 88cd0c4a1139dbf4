"""`dejatext check`: find reused passages, and write the evidence."""

import re
from json import loads
from pathlib import Path
from typing import Annotated, Any

import typer

import dejatext
from dejatext.cli import forms
from dejatext.cli.console import (
    announce,
    is_stdout,
    is_stream,
    show_progress,
    tell,
    write_json,
    write_output,
    write_summary,
)
from dejatext.cli.contact import ask_for_contact
from dejatext.cli.options import (
    AgainstColumn,
    Cluster,
    DateField,
    Documents,
    Encoding,
    IdColumn,
    JsonFile,
    Method,
    MinWords,
    Model,
    Ocr,
    OcrLanguage,
    PanFolder,
    Report,
    Scratch,
    TextColumns,
    WordsOnly,
    Workers,
)
from dejatext.cli.outputs import vet_outputs, vet_report, vet_suffix
from dejatext.detect.caveats import Code
from dejatext.detect.result import DEFAULT_METHOD, DEFAULT_MIN_WORDS, Result
from dejatext.errors import InputError
from dejatext.online.cited_record import Availability, is_work_address
from dejatext.online.record import DEFAULT_BUDGET
from dejatext.report import apply_review, to_csv, to_html, to_json, to_summary
from dejatext.report.case_file import find_submission
from dejatext.report.online import is_incomplete, searches
from dejatext.report.references import cited_works
from dejatext.report.review.format import read_review
from dejatext.report.shortfalls import list_shortfalls, name_unread
from dejatext.report.summary import to_brief
from dejatext.text.wording import count

DEFAULT_REPORT = Path("dejatext-report.html")
_KEY_ROW = re.compile(rb'(?:"[^"]*"|[^\n])+\n?')


def check(
    paths: Documents,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH", help="Sources to search, or a DOI, arXiv id or URL; repeatable."
        ),
    ] = None,
    cited: Annotated[
        bool,
        typer.Option(
            "--cited",
            help="Fetch the works in the reference lists as sources. "
            "The references then leave this machine.",
        ),
    ] = False,
    author: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Whose work it is, to total their own apart; repeatable."
        ),
    ] = None,
    count_own_work: Annotated[
        bool, typer.Option("--count-own-work", help="Count the author's earlier work as reused.")
    ] = False,
    web: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SERVICE",
            help="Also seek sources through openalex, europepmc, wikipedia:LANGUAGE, or the "
            "address of a MediaWiki or SearXNG; repeatable. Short queries from the documents then "
            "leave this machine.",
        ),
    ] = None,
    web_budget: Annotated[
        int | None,
        typer.Option(
            metavar="N", help=f"The most queries per 1,000 words.  [default: {DEFAULT_BUDGET}]"
        ),
    ] = None,
    no_web_cache: Annotated[
        bool, typer.Option("--no-web-cache", help="Neither use nor keep earlier replies and pages.")
    ] = False,
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CONDITION",
            help="Search only sources whose metadata fit, like 'date>=1850'; repeatable.",
        ),
    ] = None,
    template: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            readable=False,
            help="Text that was handed out, and is set aside; repeatable.",
        ),
    ] = None,
    ignore_shared_by: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=2, help="Set aside passages that N or more submissions share."
        ),
    ] = None,
    group_by: Annotated[
        str | None,
        typer.Option(
            metavar="LEVEL|COLUMN",
            help="The folder level, from 1, or the column that says whose work a document is; "
            "0 for no grouping.  [default: recognise a course platform's export]",
        ),
    ] = None,
    sources_only: Annotated[
        bool, typer.Option("--sources-only", help="Do not compare the documents with one another.")
    ] = False,
    method: Method = DEFAULT_METHOD,
    words_only: WordsOnly = False,
    model: Model = None,
    min_words: MinWords = DEFAULT_MIN_WORDS,
    style: Annotated[
        bool, typer.Option("--style", help="Also show breaks in style, as hints that do not count.")
    ] = False,
    encoding: Encoding = None,
    text_column: TextColumns = None,
    against_column: AgainstColumn = None,
    id_column: IdColumn = None,
    ocr: Ocr = False,
    ocr_language: OcrLanguage = "eng",
    workers: Workers = None,
    cluster: Cluster = None,
    scratch: Scratch = None,
    output: Report = None,
    json: JsonFile = None,
    csv: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a table with a row for each document."),
    ] = None,
    only: Annotated[
        str | None,
        typer.Option(
            metavar="SUBMISSION",
            help="Write this submission's case file, without classmates' names.",
        ),
    ] = None,
    review: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Apply these saved exclusions, notes and decisions."),
    ] = None,
    anonymise: Annotated[
        bool, typer.Option("--anonymise", help="Replace and mask names in every output.")
    ] = False,
    key: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="With --anonymise, write whom each pseudonym stands for."
        ),
    ] = None,
    pan: PanFolder = None,
    clusters: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write each reprinted text with all its copies, as .jsonl or .csv."
        ),
    ] = None,
    date_field: DateField = None,
    fail_above: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="Exit with 1 if a document's reused share (0 to 1) is higher, "
            "and with 2 if the model or the Web search failed.",
        ),
    ] = None,
) -> None:
    """Find passages that documents share with one another and with sources.

    With no output named, it writes dejatext-report.html. It reads PDF, Word, OpenDocument,
    RTF, PowerPoint, EPUB, HTML, Markdown, MHTML, LaTeX, notebooks, TEI, JATS, ALTO, PAGE, hOCR
    and plain text; images with --ocr; quizzes and forms; one document a row from JSON Lines, CSV,
    spreadsheets and Parquet; and zip and tar archives of these, such as a course platform's.

    \b
    Examples:
      dejatext check essays/
      dejatext check export.zip --template task.pdf
      dejatext check export.zip --anonymise --key key.csv -o class.html --csv class.csv
      dejatext check quiz-responses.csv
      dejatext check thesis.pdf --against library/ -o thesis.html
      dejatext check manuscript.pdf --cited --web europepmc
      dejatext check essays/ --web wikipedia:en
      dejatext check answers.jsonl --against library/ --sources-only --json -
      dejatext check newspapers.jsonl --clusters reprints.csv
      dejatext check essays/ --against books/ --cluster tcp://10.0.0.1:8786
    """
    if fail_above is not None and not 0 <= fail_above <= 1:
        raise InputError(f"--fail-above takes a share from 0 to 1, like 0.2, not {fail_above:g}.")
    if where and not against:
        raise InputError("--where chooses among sources, not documents. Add --against PATH.")
    if cluster and Path(cluster).suffix.lower() in (".csv", ".jsonl"):
        raise InputError(f"--cluster takes a Dask address. For reprints, use --clusters {cluster}.")
    fetches = cited or any(map(is_work_address, against or ()))
    if not web and (web_budget is not None or (no_web_cache and not fetches)):
        raise InputError("--web-budget and --no-web-cache apply to a search. Add --web SERVICE.")
    if date_field and not clusters:
        raise InputError("--date-field orders the witnesses of clusters. Add --clusters FILE.")
    vet_suffix(clusters, "clusters", ".csv", ".jsonl")
    against, template = against or [], template or []
    if key and not anonymise:
        raise InputError("--key lists pseudonyms. Add --anonymise.")
    if only is not None and (json or csv or pan or clusters):
        raise InputError("--only makes an HTML report. Write other outputs in a run without it.")
    if not (output or json or csv or pan or clusters):
        output = DEFAULT_REPORT
    if review and not (output or json or csv):
        raise InputError("--review applies to the report, the JSON and the CSV. Add -o FILE.")
    files = [file for file in (output, json, csv, key, clusters) if file]
    outputs = [
        (output, forms.REPORT),
        (json, forms.CHECK_JSON),
        (csv, forms.TABLE),
        (key, forms.KEY),
        (clusters, forms.CLUSTERS),
    ]
    vet_outputs(outputs, [*paths, *against, *template, review, model], pan)
    vet_report(output)
    saved = _read_review(review) if review else None
    ask_for_contact(web or ())

    with show_progress() as progress:
        result = dejatext.check(
            paths,
            against,
            where=where or (),
            template=template,
            cited=cited,
            author=author,
            count_own_work=count_own_work,
            web=web,
            web_budget=DEFAULT_BUDGET if web_budget is None else web_budget,
            web_cache=not no_web_cache,
            ignore_shared_by=ignore_shared_by,
            group_by=_level_or_column(group_by),
            encoding=encoding,
            text_column=text_column,
            against_column=against_column,
            id_column=id_column,
            ocr=ocr,
            ocr_language=ocr_language,
            sources_only=sources_only,
            method=method,
            words_only=words_only,
            model=model,
            min_words=min_words,
            style=style,
            workers=workers,
            cluster=cluster,
            scratch=scratch,
            progress=progress,
        )

    named, pseudonyms = result, None
    if anonymise:
        from dejatext.report.anonymous import Pseudonyms

        pseudonyms = Pseudonyms(result)
    if only is not None:
        real = {new: old for old, new in pseudonyms.submissions.items()} if pseudonyms else {}
        only = find_submission(result, real.get(only, only))
    result = pseudonyms.result if pseudonyms else result
    reviewed = result
    if saved:
        reviewed = apply_review(result, pseudonyms.review(saved) if pseudonyms else saved)
    summary = to_summary(reviewed) if only is None else to_brief(reviewed)
    write_summary(f"\n{summary}\n", to_stderr=any(map(is_stdout, files)))
    if output:
        page = to_html(named, anonymise=pseudonyms or False, submission=only, review=saved)
        write_output(page.encode(), output, "the report" if only is None else "the case file")
    if key and pseudonyms:
        _write_key(pseudonyms.key(), key)
    if csv:
        write_output(to_csv(reviewed).encode(), csv, "the table")
    if json:
        write_json(to_json(reviewed), json)
    if pan:
        _write_pan(result, pan)
    if clusters:
        _write_clusters(result, clusters, date_field or "date", workers)
    if fail_above is not None:
        _apply_limit(reviewed, fail_above)


def _level_or_column(group_by: str | None) -> int | str | None:
    return int(group_by) if group_by and group_by.removeprefix("-").isdecimal() else group_by


def _read_review(path: Path) -> dict[str, Any]:
    try:
        return read_review(loads(path.read_bytes()), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError:
        return read_review(None, str(path))


def _write_key(table: bytes, target: Path) -> None:
    """An earlier key may be another class's, and cannot be made again. So its rows stay."""
    earlier = b"" if is_stream(target) or not target.exists() else target.read_bytes()
    rows = dict.fromkeys(_KEY_ROW.findall(table))
    kept = [row for row in _KEY_ROW.findall(earlier) if row not in rows]
    write_output(b"".join([*rows, *kept]), target, "the key to the pseudonyms")
    if kept:
        tell(f"It also keeps {count(len(kept), 'row')} of the key that was there.")


def _write_pan(result: Result, folder: Path) -> None:
    from dejatext.report.pan import write_detections, xml_names

    read = [document for document in result.documents if document.status.has_text]
    names = xml_names([document.name for document in read])
    files = ((name, each.name, each.matches) for name, each in zip(names, read, strict=True))
    caveats = {d.name: f"{d.reason} {d.web.warning if d.web else ''}".strip() for d in read}
    write_detections(folder, files, [*name_unread(result), *result.not_checked], caveats)
    announce("PAN XML", folder)


def _write_clusters(result: Result, target: Path, date_field: str, workers: int | None) -> None:
    from dejatext.report.clusters import explain, to_csv, to_jsonl

    clusters = dejatext.find_clusters(result, date_field=date_field, workers=workers)
    encode = to_csv if target.suffix.lower() == ".csv" else to_jsonl
    write_output(encode(clusters, list_shortfalls(result)), target)
    place = "standard output" if is_stdout(target) else target
    tell(f"Wrote {count(len(clusters), 'cluster')} to {place}")
    for note in explain(clusters, result, date_field):
        tell(note)


def _apply_limit(result: Result, limit: float) -> None:
    shares = [document.reused_share for document in result.documents]
    if unread := shares.count(None):
        tell(f"--fail-above does not cover the {count(unread, 'document')} that could not be read.")
    if is_incomplete(result):
        tell("--fail-above does not cover what was not checked on the Web.")
    if shortfalls := list_shortfalls(result):
        tell(f"This was less than a full check. {' '.join(shortfalls)}")
    if above := sum(share is not None and share > limit for share in shares):
        tell(f"The reused share is above {limit:g} in {count(above, 'document')}.")
    codes = {caveat.code for caveat in result.caveats}
    if Code.NO_MODEL in codes or (Code.NO_VECTORS in codes and not above):
        raise InputError(
            "--fail-above cannot be decided, because meaning was not checked in full. "
            "To go by words alone, add --words-only."
        )
    if above:
        raise typer.Exit(1)
    if any(query.error for search in searches(result) for query in search.queries):
        raise InputError("--fail-above cannot be decided: a search of the Web failed. Run again.")
    if any(work.status is Availability.FAILED for work in cited_works(result)):
        raise InputError("--fail-above cannot be decided: a cited work could not be asked for.")
