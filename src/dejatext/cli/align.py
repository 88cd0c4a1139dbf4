"""`dejatext align`: PAN's text alignment task."""

from pathlib import Path
from typing import Annotated

import typer

from dejatext.cli.console import announce, show_progress, tell
from dejatext.cli.options import Method, MinWords, Model, WordsOnly, Workers
from dejatext.cli.outputs import vet_outputs
from dejatext.detect.result import DEFAULT_METHOD, DEFAULT_MIN_WORDS
from dejatext.errors import InputError
from dejatext.text.wording import count


def align(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="CORPUS", help="A folder with susp/, src/ and pairs."),
    ] = None,
    pan: Annotated[
        Path | None,
        typer.Option(
            "--pan", "-o", "--output", metavar="DIR", help="Write an XML file for each pair there."
        ),
    ] = None,
    corpus: Annotated[
        Path | None, typer.Option("-i", "--input", metavar="DIR", help="The same as CORPUS.")
    ] = None,
    method: Method = DEFAULT_METHOD,
    words_only: WordsOnly = False,
    model: Model = None,
    min_words: MinWords = DEFAULT_MIN_WORDS,
    workers: Workers = None,
) -> None:
    """Align the listed pairs of a PAN corpus.

    It uses the aligner and the defaults of `check`. Each line of the file `pairs` names a file
    in susp/ and one in src/, with a space between. The texts are UTF-8.

    \b
    Examples:
      dejatext align pan13/ --pan detections/
      dejatext align pan13/ --method encoplot --pan encoplot/
      dejatext score pan13/truth/ detections/ encoplot/

    \b
    The arguments of PAN's software submissions work too:
      dejatext align pan13/pairs pan13/src/ pan13/susp/ detections/
      dejatext align -i pan13/ -o detections/
      dejatext align pan13/ detections/
    """
    from dejatext.evaluate.alignment import align_corpus
    from dejatext.evaluate.pan_corpus import Parts

    inputs, output = _arrange([*filter(None, [corpus]), *(paths or [])], pan)
    vet_outputs([], [], output)
    with show_progress() as progress:
        aligned = align_corpus(
            inputs[0] if len(inputs) == 1 else Parts(*inputs),
            output,
            method=method,
            min_words=min_words,
            words_only=words_only,
            model=model,
            workers=workers,
            progress=progress,
        )
    for document in aligned.unread:
        tell(f"Not aligned ({document.status}): {document.reason}")
    if aligned.method != DEFAULT_METHOD:
        tell(" ".join(aligned.not_checked))
    announce(f"{count(aligned.detections, 'detection')} in {count(aligned.pairs, 'pair')}", output)


def _arrange(paths: list[Path], pan: Path | None) -> tuple[list[Path], Path]:
    """The corpus, as one path or three, and the folder to write to."""
    if len(paths) not in ((1, 3) if pan else (2, 4)):
        raise InputError(
            "Name one corpus and one folder for the detections: CORPUS --pan DIR, "
            "or PAIRS SRC-DIR SUSP-DIR OUT-DIR."
        )
    if pan:
        return paths, pan
    # A shell pattern that matches two corpora looks just like a corpus and an output.
    if (paths[-1] / "susp").is_dir():
        raise InputError(f"{paths[-1]} is a corpus. Name a folder for the detections: --pan DIR.")
    return paths[:-1], paths[-1]
