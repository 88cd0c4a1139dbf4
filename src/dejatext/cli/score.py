"""`dejatext score`: PAN's measures for any detector's output, and a leaderboard of several."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from dejatext.cli import forms
from dejatext.cli.console import announce, is_stdout, tell, write_json, write_lines, write_output
from dejatext.cli.options import JsonFile
from dejatext.cli.outputs import vet_outputs
from dejatext.errors import InputError

_PLOTS = ("leaderboard.png", "by-obfuscation.png", "by-length.png")


def score(
    truth: Annotated[
        Path | None,
        typer.Argument(metavar="TRUTH", help="The true cases: PAN XML, a folder or a file."),
    ] = None,
    detections: Annotated[
        list[Path] | None,
        typer.Argument(metavar="DETECTIONS...", help="A folder or file for each run."),
    ] = None,
    json: JsonFile = None,
    plots: Annotated[
        Path | None,
        typer.Option("--plots", metavar="DIR", help="Plot overall, by obfuscation and by length."),
    ] = None,
    micro: Annotated[
        bool, typer.Option("--micro", help="Average over characters, not over passages.")
    ] = False,
    corpus: Annotated[
        Path | None,
        typer.Option(
            "--corpus", metavar="DIR", help="Use the susp/ and src/ there, not those beside TRUTH."
        ),
    ] = None,
    resamples: Annotated[
        int,
        typer.Option(metavar="N", min=100, max=100_000, help="Draws for the confidence intervals."),
    ] = 2000,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The seed of those draws.")] = 0,
    plag_path: Annotated[
        str | None,
        typer.Option("-p", "--plag-path", metavar="TRUTH", help="With -d: act as PAN's evaluator."),
    ] = None,
    det_path: Annotated[
        str | None,
        typer.Option("-d", "--det-path", metavar="DETECTIONS", help="With -p: the run to score."),
    ] = None,
    plag_tag: Annotated[
        str, typer.Option(metavar="NAME", help="How the name of a true case ends.")
    ] = "plagiarism",
    det_tag: Annotated[
        str, typer.Option(metavar="NAME", help="How the name of a detection ends.")
    ] = "detected-plagiarism",
) -> None:
    """Measure detections as PAN's evaluator does, and rank detectors.

    Gives plagdet, precision, recall and granularity, with confidence intervals, by obfuscation and
    by case length; and the case-level, document-level and normalised measures.

    \b
    Examples:
      dejatext score pan13/truth/ detections/
      dejatext score pan09/truth/ ours/ theirs/ --json scores.json --plots plots/
      dejatext score -p pan13/truth/ -d detections/ --micro
    """
    if plag_path is not None or det_path is not None:
        if not plag_path or not det_path or truth:
            raise InputError("Give both -p TRUTH and -d DETECTIONS, or name them without either.")
        if json or plots or corpus:
            raise InputError("For --json, --plots or --corpus, name the folders without -p and -d.")
        _act_as_evaluator(plag_path, det_path, plag_tag, det_tag, micro)
        return
    if not truth or not detections:
        raise InputError("Name the truth and at least one run: dejatext score TRUTH DETECTIONS...")

    from dejatext.cli.score_views import describe, summarise
    from dejatext.evaluate.leaderboard import rank_runs

    images = [plots / name for name in _PLOTS] if plots else []
    outputs = [json, *images] if json else images
    inputs = _inputs(truth, detections, corpus) if any(map(Path.is_file, outputs)) else ()
    scores = json, forms.json_form("score", "average")
    vet_outputs([scores, *((image, forms.PLOT) for image in images)], inputs)
    board = rank_runs(
        truth,
        detections,
        corpus=corpus,
        micro=micro,
        resamples=resamples,
        seed=seed,
        case_feature=plag_tag,
        detection_feature=det_tag,
    )
    if json:
        write_json(describe(board), json)
    if not is_stdout(json):
        write_lines(summarise(board))
    for warning in dict.fromkeys(each for entry in board.ranking for each in entry.run.warnings):
        tell(f"Warning: {warning}")
    if plots and board.ranking:
        from dejatext.evaluate.leaderboard_plots import plot_leaderboard

        for image, path in zip(plot_leaderboard(board), images, strict=True):
            write_output(image, path)
        announce("the plots", plots)
    for failure in board.failures:
        tell(f"dejatext: {failure.name} was not scored. {failure.reason}")
    if board.failures:
        raise typer.Exit(2)


def _act_as_evaluator(
    truth: str, detections: str, plag_tag: str, det_tag: str, micro: bool
) -> None:
    """Print the seven lines that scripts written for PAN's evaluator read. It opens no texts."""
    from dejatext.evaluate.scoring import Truth

    run = Truth(Path(truth), None, plag_tag).score(Path(detections), det_tag)
    measures = run.overall.micro if micro else run.overall.macro
    write_lines(
        [
            f"Reading {truth}",
            f"Reading {detections}",
            "Processing... (this may take a while)",
            f"Plagdet Score {measures.plagdet}",
            f"Recall {measures.recall}",
            f"Precision {measures.precision}",
            f"Granularity {measures.granularity}",
        ]
    )
    for warning in run.warnings:
        tell(f"Warning: {warning}")


def _inputs(truth: Path, detections: Sequence[Path], corpus: Path | None) -> Iterator[Path]:
    """Only what is read: last time's scores may well lie in a run's folder."""
    from dejatext.evaluate.annotations import find_xml
    from dejatext.evaluate.scoring import find_texts

    for path in (truth, *detections):
        with suppress(InputError):  # Scoring reports it.
            yield from find_xml(path)
    if texts := find_texts(truth, corpus):
        yield from (texts.suspicious.folder, texts.sources.folder, texts.folder / "pairs")
