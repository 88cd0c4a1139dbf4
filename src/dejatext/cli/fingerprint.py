"""`dejatext fingerprint`: compare the algorithms that find near-duplicates."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dejatext.cli import forms
from dejatext.cli.console import is_stdout, show, show_progress, write_json, write_output
from dejatext.cli.options import Encoding, IdColumn, JsonFile, TextColumn, Workers, split_list
from dejatext.cli.outputs import vet_outputs, vet_suffix
from dejatext.fingerprint.names import NAMES
from dejatext.report.terminal import section, tabulate
from dejatext.text.wording import count

if TYPE_CHECKING:
    from dejatext.evaluate.fingerprints import FingerprintComparison


fingerprint = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@fingerprint.callback()
def _describe() -> None:
    """Compare the algorithms that find near-duplicates.

    \b
    Examples:
      dejatext fingerprint compare revisions.jsonl.gz --plot comparison.png
    """


@fingerprint.command()
def compare(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            readable=False,
            help="Tables with one revision a row, or a wiki's XML dump with its history.",
        ),
    ],
    method: Annotated[
        list[str] | None,
        typer.Option(
            "--method",
            "--methods",
            metavar="A,B",
            help=f"Any of {', '.join(NAMES)}.  [default: all]",
        ),
    ] = None,
    threshold: Annotated[
        list[float] | None,
        typer.Option(
            metavar="COSINE", help="A threshold for the table; repeatable.  [default: 0.8, 0.95]"
        ),
    ] = None,
    cluster_column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The column that names the article.  [default: cluster]"),
    ] = None,
    version_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The column of numbers or dates that orders an article's revisions.  "
            "[default: version, or else the order of the rows]",
        ),
    ] = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    encoding: Encoding = None,
    workers: Workers = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Plot the curves, sizes and speeds.")
    ] = None,
    json: JsonFile = None,
) -> None:
    """Measure each algorithm's precision, recall, size and speed on a collection of revisions.

    Each article's first revision is paired with its later ones, and with the next article's first.
    A pair is similar if its tf-idf cosine reaches the threshold. Candidates are not verified.

    \b
    Examples:
      dejatext fingerprint compare revisions.jsonl.gz --plot comparison.png
      dejatext fingerprint compare revisions.jsonl --method minhash,simhash --json -
      dejatext fingerprint compare wiki.csv --cluster-column page --version-column timestamp
    """
    vet_suffix(plot, "the plot", ".png")
    vet_outputs(
        [(plot, forms.PLOT), (json, forms.json_form("fingerprint compare", "revisions"))], paths
    )

    from dejatext.evaluate import fingerprints
    from dejatext.readers import ReadOptions, read

    shown = sorted(set(threshold or (0.8, 0.95)))
    with show_progress() as progress:
        result = fingerprints.compare(
            read(paths, ReadOptions(encoding, text_column, id_column, revisions=True), workers),
            split_list(*method) if method else None,
            cluster_column=cluster_column,
            version_column=version_column,
            thresholds=(*fingerprints.THRESHOLDS, *shown),
            workers=workers,
            progress=progress,
        )
    show(_summarise(result, shown), to_stderr=is_stdout(json) or is_stdout(plot))
    if json:
        write_json(asdict(result), json)
    if plot:
        from dejatext.evaluate.fingerprint_plots import plot_comparison
        from dejatext.evaluate.plotting import to_png

        write_output(to_png(plot_comparison(result)), plot, "the plot")


def _summarise(result: "FingerprintComparison", shown: list[float]) -> list[str]:
    places = {f"{limit:g}": result.thresholds.index(limit) for limit in shown}
    heading = [f"{measure}@{limit}" for limit in places for measure in "PR"]
    rows = [
        [
            each.name,
            *(
                "-" if share is None else f"{share:.3f}"
                for at in places.values()
                for share in (each.precision[at], each.recall[at])
            ),
            f"{each.unrelated_candidates:,}",
            f"{each.codes:,.1f}",
            f"{each.megabytes_per_second:,.1f}",
        ]
        for each in result.algorithms
    ]
    reach = ", ".join(f"{result.similar_pairs[at]:,} at {limit}" for limit, at in places.items())
    return [
        f"{count(result.revisions, 'revision')} of {count(result.articles, 'article')} make "
        f"{count(result.pairs, 'pair')}. Similar by cosine: {reach}.",
        "",
        *tabulate([["Algorithm", *heading, "Unrelated", "Codes", "MB/s"], *rows]),
        "",
        "P and R are the precision and recall of the raw candidates at that cosine.",
        f"Unrelated: candidates among the {count(result.articles - 1, 'pair')} of two articles.",
        "Codes: the mean size of a fingerprint. MB/s: on one core.",
        *section("Left out", result.left_out),
    ]
