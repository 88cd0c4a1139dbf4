"""`dejatext check`: find reused passages, and write the evidence."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import dejatext
from dejatext.cli.console import (
    is_stdout,
    show_progress,
    tell,
    write_json,
    write_output,
    write_stdout,
)
from dejatext.cli.options import JsonFile, MinWords, PanFolder, WordsOnly, Workers
from dejatext.cli.outputs import vet_outputs
from dejatext.detect.result import DEFAULT_MIN_WORDS, Result
from dejatext.errors import InputError
from dejatext.report import to_html, to_json, to_summary
from dejatext.report.overview import count

DEFAULT_REPORT = Path("dejatext-report.html")


def check(
    # readable=False: one file without read permission must not stop the run.
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH", readable=False, help="The documents: files or folders."),
    ],
    against: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", readable=False, help="A file or folder of sources; repeatable."
        ),
    ] = None,
    sources_only: Annotated[
        bool, typer.Option("--sources-only", help="Do not compare the documents with one another.")
    ] = False,
    words_only: WordsOnly = False,
    min_words: MinWords = DEFAULT_MIN_WORDS,
    workers: Workers = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write the HTML report.")
    ] = None,
    json: JsonFile = None,
    pan: PanFolder = None,
    fail_above: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE", help="Exit with 1 if a document's reused share (0 to 1) is higher."
        ),
    ] = None,
) -> None:
    """Find passages that documents share with one another and with sources.

    With no output named, it writes dejatext-report.html. It reads plain text and JSON Lines.

    \b
    Examples:
      dejatext check essays/
      dejatext check thesis.txt --against library/ -o thesis.html
      dejatext check answers.jsonl --against library/ --sources-only --json -
    """
    if fail_above is not None and not 0 <= fail_above <= 1:
        raise InputError(f"--fail-above takes a share from 0 to 1, like 0.2, not {fail_above:g}.")
    against = against or []
    if not (output or json or pan):
        output = DEFAULT_REPORT
    files = [file for file in (output, json) if file]
    vet_outputs(files, pan, [*paths, *against])

    with show_progress() as progress:
        result = dejatext.check(
            paths,
            against,
            sources_only=sources_only,
            words_only=words_only,
            min_words=min_words,
            workers=workers,
            progress=progress,
        )

    summary = f"\n{to_summary(result)}\n"
    if any(map(is_stdout, files)):
        sys.stderr.write(summary)
    else:
        write_stdout(summary.encode(sys.stdout.encoding, "backslashreplace"))
    _write_outputs(result, output, json, pan)
    if fail_above is not None:
        _apply_limit(result, fail_above)


def _write_outputs(result: Result, html: Path | None, json: Path | None, pan: Path | None) -> None:
    if html:
        write_output(to_html(result).encode(), html)
        _announce("the report", html)
    if json:
        write_json(to_json(result), json)
        _announce("the JSON", json)
    if pan:
        from dejatext.evaluate.pan import write_detections, xml_name

        read = (document for document in result.documents if document.status.has_text)
        write_detections(pan, ((xml_name(each.name), each.name, each.matches) for each in read))
        tell(f"Wrote PAN XML to {pan}")


def _announce(what: str, target: Path) -> None:
    if not is_stdout(target):
        tell(f"Wrote {what} to {target}")


def _apply_limit(result: Result, limit: float) -> None:
    shares = [document.reused_share for document in result.documents]
    if unread := shares.count(None):
        tell(f"--fail-above does not cover the {count(unread, 'document')} that could not be read.")
    if above := sum(share is not None and share > limit for share in shares):
        tell(f"The reused share is above {limit:g} in {count(above, 'document')}.")
        raise typer.Exit(1)
