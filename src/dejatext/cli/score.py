"""`dejatext score`: PAN's measures for any detector's output."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dejatext.cli.console import is_stdout, tell, write_json
from dejatext.cli.options import JsonFile
from dejatext.readers.names import one_line

if TYPE_CHECKING:
    from dejatext.evaluate.measures import Measures, Score
    from dejatext.evaluate.scoring import Run

_MEASURES = ("plagdet", "precision", "recall", "granularity")


def score(
    truth: Annotated[
        Path, typer.Argument(metavar="TRUTH", help="The true cases: PAN XML, a folder or a file.")
    ],
    detections: Annotated[
        list[Path], typer.Argument(metavar="DETECTIONS...", help="A folder or file for each run.")
    ],
    json_file: JsonFile = None,
    micro: Annotated[
        bool, typer.Option("--micro", help="Average over characters, not over passages.")
    ] = False,
    corpus: Annotated[
        Path | None,
        typer.Option(
            "--corpus",
            metavar="DIR",
            help="Check spans against the susp/ and src/ there, not those beside TRUTH.",
        ),
    ] = None,
) -> None:
    """Measure detections as PAN's evaluator does.

    Gives plagdet, precision, recall and granularity, overall and by obfuscation and case length.

    \b
    Examples:
      dejatext score pan13/truth/ detections/
      dejatext score pan09/truth/ ours/ theirs/ --micro --json scores.json
    """
    from dejatext.evaluate.scoring import score_runs

    runs = score_runs(truth, detections, corpus=corpus)
    average = "micro" if micro else "macro"
    if json_file:
        described = [_describe_run(run, average) for run in runs]
        write_json({"generator": "dejatext", "average": average, "runs": described}, json_file)
    if not is_stdout(json_file):
        print("\n\n".join("\n".join(_tabulate(run, average)) for run in runs), flush=True)
    for warning in dict.fromkeys(warning for run in runs for warning in run.warnings):
        tell(f"Warning: {warning}")


def _describe_run(run: "Run", average: str) -> dict[str, object]:
    return {
        "name": run.name,
        **_describe(run.overall, average),
        "by_obfuscation": {
            label: _describe(part, average) for label, part in run.by_obfuscation.items()
        },
        "by_length": {label: _describe(part, average) for label, part in run.by_length.items()},
        "warnings": list(run.warnings),
    }


def _describe(part: "Score", average: str) -> dict[str, object]:
    return {
        **_figures(getattr(part, average)),
        "cases": part.cases,
        "detections": part.detections,
        "macro": _figures(part.macro),
        "micro": _figures(part.micro),
    }


def _figures(measures: "Measures") -> dict[str, float]:
    return {name: getattr(measures, name) for name in _MEASURES}


def _tabulate(run: "Run", average: str) -> Iterator[str]:
    parts = {
        "all": run.overall,
        **{f"obfuscation: {one_line(label)}": part for label, part in run.by_obfuscation.items()},
        **{f"length: {label}": part for label, part in run.by_length.items()},
    }
    headings = (*_MEASURES, "cases", "detections")
    width = max(map(len, parts))

    def line(label: str, cells: Sequence[str]) -> str:
        padded = (cell.rjust(max(7, len(head))) for cell, head in zip(cells, headings, strict=True))
        return "  ".join([label.ljust(width), *padded])

    yield f"{one_line(run.name)} ({average} average)"
    yield line("", headings)
    for label, part in parts.items():
        figures = (f"{figure:.4f}" for figure in _figures(getattr(part, average)).values())
        yield line(label, [*figures, f"{part.cases:,}", f"{part.detections:,}"])
