"""`dejatext corpus`: generate a labelled PAN corpus."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dejatext.cli import forms
from dejatext.cli.console import announce, is_stdout, show, show_progress, write_json
from dejatext.cli.options import (
    Documents,
    Encoding,
    IdColumn,
    JsonFile,
    Ocr,
    OcrLanguage,
    TextColumn,
    Workers,
)
from dejatext.cli.outputs import is_inside, vet_outputs
from dejatext.errors import OutputError
from dejatext.readers import ReadOptions
from dejatext.report.terminal import section, tabulate

if TYPE_CHECKING:
    from dejatext.evaluate.generator.summary import CorpusSummary

_HEADINGS = {
    "role": "Documents",
    "suspicious": "Suspicious documents",
    "document_words": "Words in a document",
    "reused_percent": "Percent reused",
    "case_words": "Words in a case",
    "obfuscation": "Obfuscation",
    "topic": "Topic of the source",
}


def corpus(
    paths: Documents,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="A new or empty folder.")
    ],
    seed: Annotated[
        int, typer.Option("--seed", metavar="N", help="The same seed gives the same corpus.")
    ] = 0,
    preset: Annotated[
        str | None,
        typer.Option("--preset", metavar="NAME", help="pan-pc-09, pan-pc-10 or pan-pc-11."),
    ] = None,
    config: Annotated[
        Path | None, typer.Option("--config", metavar="FILE", help="Parameters, as TOML.")
    ] = None,
    documents: Annotated[
        int | None,
        typer.Option("--documents", metavar="N", min=2, help="So many, not all that fit."),
    ] = None,
    intrinsic: Annotated[
        bool, typer.Option("--intrinsic", help="Withhold the sources, to test `style`.")
    ] = False,
    translations: Annotated[
        list[Path] | None,
        typer.Option(
            "--translations", metavar="FILE", help='Aligned rows: {"text": {language: text}}.'
        ),
    ] = None,
    paraphrases: Annotated[
        list[Path] | None,
        typer.Option(
            "--paraphrases", metavar="FILE", help="A table with columns original and paraphrase."
        ),
    ] = None,
    json: JsonFile = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    ocr: Ocr = False,
    ocr_language: OcrLanguage = "eng",
    workers: Workers = None,
) -> None:
    """Generate a labelled PAN corpus from any texts.

    Passages of some texts are obfuscated and put into others. It writes susp/, src/, truth/ and
    pairs, and sets the distributions achieved beside those asked for.

    \b
    Examples:
      dejatext corpus books/ -o corpus/ --seed 7
      dejatext corpus books/ -o corpus/ --preset pan-pc-11 --translations news.jsonl
      dejatext corpus books/ -o corpus/ --config recipe.toml
    """
    from dejatext.evaluate.generator.recipe import load_recipe

    settings: dict[str, Any] = {"documents": documents} if documents else {}
    if intrinsic:
        settings["variant"] = "intrinsic"
    recipe = load_recipe(config, preset, **settings)
    if is_inside(json, output):
        raise OutputError(f"Write {json} outside {output}, whose corpus.json has the summary.")
    vet_outputs(
        [(json, forms.json_form("corpus", "suspicious"))],
        [*paths, *(translations or ()), *(paraphrases or ()), config],
    )

    from dejatext.evaluate.generator.generate import generate_corpus

    with show_progress() as progress:
        summary = generate_corpus(
            paths,
            output,
            recipe,
            seed=seed,
            translations=translations or (),
            paraphrases=paraphrases or (),
            options=ReadOptions(encoding, text_column, id_column, None, ocr, ocr_language),
            workers=workers,
            progress=progress,
        )
    show(_describe(summary), to_stderr=is_stdout(json))
    announce("the corpus", output)
    if json:
        write_json(asdict(summary), json)


def _describe(summary: "CorpusSummary") -> list[str]:
    rows = [("", "", "Asked", "Achieved", "Number")]
    for key, shares in summary.distributions.items():
        for place, share in enumerate(shares):
            numbers = f"{share.asked:5.0%}", f"{share.achieved:8.0%}", f"{share.count:6,}"
            rows.append(("" if place else _HEADINGS[key], share.name, *numbers))
    return [
        f"Suspicious documents: {summary.suspicious:,}. Sources: {summary.sources:,}. "
        f"Cases: {summary.cases:,}.",
        "",
        *tabulate(rows),
        *section("Left out", summary.left_out),
        *section("Texts not used", summary.unused_texts),
    ]
