"""`dejatext wikipedia`: make the inputs of other commands from a wiki's dumps."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from dejatext.cli import forms
from dejatext.cli.console import (
    announce,
    is_stdout,
    open_output,
    show_progress,
    write_stdout,
)
from dejatext.cli.options import Workers
from dejatext.cli.outputs import vet_outputs
from dejatext.errors import InputError
from dejatext.text.wording import count

wikipedia = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

_Dumps = Annotated[
    list[Path],
    typer.Argument(metavar="DUMP...", help="XML dumps, compressed or not, or folders of them."),
]
_Output = Annotated[
    Path,
    typer.Option(
        "-o",
        "--output",
        metavar="FILE",
        show_default=False,
        help="Write here, not to standard output; .gz, .bz2, .xz and .zst compress.",
    ),
]
_STDOUT = Path("-")


@wikipedia.callback()
def _describe() -> None:
    """Make title lists, revisions and aligned collections from Wikipedia's dumps.

    To use a dump as a source, just name it: check and index add read it as it is.

    \b
    Examples:
      dejatext wikipedia titles enwiki-latest-pages-articles.xml.bz2 -o titles.txt.gz
      dejatext check essays/ --against simplewiki-latest-pages-articles.xml.bz2
    """


_ROWS = forms.beginning("list of rows", rb'\{"')


@wikipedia.command()
def titles(
    dumps: _Dumps,
    output: _Output = _STDOUT,
    redirects: Annotated[
        bool, typer.Option("--redirects", help="Also list the other names that lead to articles.")
    ] = False,
) -> None:
    """List the titles of the articles, one a line, for segment --titles.

    \b
    Examples:
      dejatext wikipedia titles enwiki-latest-pages-articles.xml.bz2 -o titles.txt.gz
    """
    from dejatext.readers.web import wikipedia as source

    vet_outputs([(output, forms.beginning("title list", b""))], dumps)
    with show_progress() as progress:
        lines = source.titles(dumps, redirects=redirects, progress=progress)
        _write(lines, output, "title", "No article was found. Name a pages-articles dump.")


@wikipedia.command()
def revisions(dumps: _Dumps, output: _Output = _STDOUT, workers: Workers = None) -> None:
    """Write every revision of every article as JSON Lines, for fingerprint compare.

    \b
    Examples:
      dejatext wikipedia revisions simplewiki-latest-pages-meta-history.xml.bz2 -o rev.jsonl.gz
    """
    from dejatext.readers.web import wikipedia as source

    vet_outputs([(output, _ROWS)], dumps)
    with show_progress() as progress:
        rows = source.revisions(dumps, workers=workers, progress=progress)
        _write(_as_json(rows), output, "revision", "No revision was found. Name a history dump.")


@wikipedia.command()
def aligned(
    dumps: _Dumps,
    langlinks: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="One of the wikis' langlinks.sql.gz; repeatable."),
    ] = None,
    output: _Output = _STDOUT,
    workers: Workers = None,
    scratch: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep temporary files here, not in the system's folder."),
    ] = None,
) -> None:
    """Pair the articles of two or more languages, for crosslang train --model cl-esa.

    Links in the text, such as [[de:Gezeiten]], always count. Wikipedia has kept nearly all of its
    links outside the text since 2013, so add the langlinks table of one of the wikis.

    \b
    Examples:
      dejatext wikipedia aligned dewiki.xml.bz2 enwiki.xml.bz2 \\
          --langlinks dewiki-latest-langlinks.sql.gz -o aligned.jsonl.gz
    """
    from dejatext.readers.web import wikipedia as source

    files = [*dumps, *(langlinks or [])]
    vet_outputs([(output, _ROWS)], files)
    nothing = "No language link joins two articles. Add a wiki's langlinks.sql.gz with --langlinks."
    with show_progress() as progress:
        rows = source.aligned(files, scratch=scratch, workers=workers, progress=progress)
        _write(_as_json(rows), output, "aligned row", nothing)


def _as_json(rows: Iterable[object]) -> Iterator[str]:
    return (json.dumps(row, ensure_ascii=False) for row in rows)


def _write(lines: Iterator[str], target: Path, noun: str, nothing: str) -> None:
    from dejatext.readers.cleaned.rewriter import PACKERS

    rest = (f"{line}\n".encode() for line in lines)
    if not (opening := list(islice(rest, 5))):
        raise InputError(nothing)
    encoded = chain(opening, rest)
    if is_stdout(target):
        for line in encoded:
            write_stdout(line)
        return
    # These lines have no form of their own, but the same dump gives the same ones again.
    earlier = forms.beginning(f"list of {noun}s", re.escape(b"".join(opening)[:4000]))
    vet_outputs([(target, forms.remembered(earlier))], [])
    written, pack = 0, PACKERS.get(target.suffix.lower(), nullcontext)
    with open_output(target) as file, pack(file) as packed:
        for line in encoded:
            packed.write(line)
            written += 1
    forms.remember(earlier, target)
    announce(count(written, noun), target)
