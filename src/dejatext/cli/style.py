"""`dejatext style`: find passages whose style breaks from the rest of their document."""

from pathlib import Path
from typing import Annotated

import typer

import dejatext
from dejatext.cli import forms
from dejatext.cli.console import (
    announce,
    is_stdout,
    show_progress,
    write_json,
    write_output,
    write_summary,
)
from dejatext.cli.options import (
    Documents,
    Encoding,
    IdColumn,
    JsonFile,
    Ocr,
    OcrLanguage,
    PanFolder,
    Report,
    TextColumn,
    Workers,
)
from dejatext.cli.outputs import vet_outputs, vet_report
from dejatext.intrinsic.findings import StyleMethod
from dejatext.report import style_to_html, style_to_json, style_to_summary

DEFAULT_REPORT = Path("dejatext-style.html")


def style(
    paths: Documents,
    method: Annotated[
        str,
        typer.Option("--method", metavar="NAME", help=f"The detector: {', '.join(StyleMethod)}."),
    ] = StyleMethod.DEFAULT.value,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    ocr: Ocr = False,
    ocr_language: OcrLanguage = "eng",
    workers: Workers = None,
    output: Report = None,
    json: JsonFile = None,
    pan: PanFolder = None,
) -> None:
    """Find passages whose style breaks from the rest of their document.

    It needs no sources. A break is a hint on where to look, and has many innocent causes.
    With no output named, it writes dejatext-style.html. It reads what `check` reads.

    \b
    Examples:
      dejatext style thesis.pdf
      dejatext style essays/ -o style.html --json style.json
      dejatext style corpus/susp --method stamatatos --pan detections/
    """
    if not (output or json or pan):
        output = DEFAULT_REPORT
    files = [file for file in (output, json) if file]
    vet_outputs(
        [(output, forms.STYLE_REPORT), (json, forms.json_form("style", "method"))], paths, pan
    )
    vet_report(output)

    with show_progress() as progress:
        result = dejatext.style(
            paths,
            method=method,
            encoding=encoding,
            text_column=text_column,
            id_column=id_column,
            ocr=ocr,
            ocr_language=ocr_language,
            workers=workers,
            progress=progress,
        )

    write_summary(f"\n{style_to_summary(result)}\n", to_stderr=any(map(is_stdout, files)))
    if output:
        write_output(style_to_html(result).encode(), output, "the report")
    if json:
        write_json(style_to_json(result), json)
    if pan:
        from dejatext.report.pan import write_style_breaks

        write_style_breaks(pan, result)
        announce("PAN XML", pan)
