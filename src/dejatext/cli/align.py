"""`dejatext align`: PAN's text alignment task."""

from pathlib import Path
from typing import Annotated

import typer

from dejatext.cli.console import show_progress, tell
from dejatext.cli.options import MinWords, Model, WordsOnly, Workers
from dejatext.detect.result import DEFAULT_MIN_WORDS


def align(
    corpus: Annotated[
        Path, typer.Argument(metavar="CORPUS", help="A folder with susp/, src/ and pairs.")
    ],
    pan: Annotated[
        Path, typer.Option("--pan", metavar="DIR", help="Write an XML file for each pair there.")
    ],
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
      dejatext score pan13/truth/ detections/
    """
    from dejatext.evaluate.alignment import align_corpus

    with show_progress() as progress:
        aligned = align_corpus(
            corpus,
            pan,
            min_words=min_words,
            words_only=words_only,
            model=model,
            workers=workers,
            progress=progress,
        )
    for document in aligned.unread:
        tell(f"Not aligned ({document.status}): {document.reason}")
    tell(f"Pairs: {aligned.pairs:,}. Detections: {aligned.detections:,}. Written to {pan}.")
