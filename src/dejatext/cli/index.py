"""`dejatext index`: keep sources in a library that `check --against` searches at once."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import dejatext
from dejatext.cli import forms
from dejatext.cli.console import is_stdout, show_progress, tell, write_json, write_lines
from dejatext.cli.options import (
    Cluster,
    Encoding,
    IdColumn,
    JsonFile,
    Model,
    Ocr,
    OcrLanguage,
    Scratch,
    TextColumn,
    WordsOnly,
    Workers,
)
from dejatext.cli.outputs import vet_outputs
from dejatext.errors import InputError
from dejatext.text.wording import count

if TYPE_CHECKING:
    from dejatext.index.library import Addition, Damage

_MOST_NAMES = 20

index = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="""Keep sources in a library, which is read once and searched at once.

    \b
    Examples:
      dejatext index add archive papers/2024/ --set year=2024
      dejatext check new.pdf --against archive
    """,
)

Library = Annotated[Path, typer.Argument(metavar="INDEX", help="The library's folder.")]


@index.command()
def add(
    library: Library,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", readable=False, help="Files, folders or archives."),
    ] = None,
    set_: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Metadata for them all; repeatable."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace all that came from the same path before.")
    ] = False,
    words_only: WordsOnly = False,
    model: Model = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    ocr: Ocr = False,
    ocr_language: OcrLanguage = "eng",
    workers: Workers = None,
    cluster: Cluster = None,
    scratch: Scratch = None,
) -> None:
    """Add documents, making the library if need be.

    An unchanged document is skipped, so the same command resumes an interrupted run. A changed
    one is kept beside the earlier text, unless you give --replace. Without --words-only, documents
    that were added by words only are prepared for meaning.

    \b
    Examples:
      dejatext index add archive papers/
      dejatext index add archive export.zip --set course=HIST101 --set date=2024-06-01
      dejatext index add archive papers/ --cluster tcp://10.0.0.1:8786
      dejatext index add archive        add meaning to a library built with --words-only
    """
    if not paths and (words_only or set_ or replace):
        raise InputError(f"Name what to add after the library: dejatext index add {library} PATH")
    metadata = dict(map(_setting, set_ or []))
    with show_progress() as progress:
        addition = dejatext.Index(library, progress).add(
            paths or [],
            replace=replace,
            metadata=metadata,
            words_only=words_only,
            model=model,
            encoding=encoding,
            text_column=text_column,
            id_column=id_column,
            ocr=ocr,
            ocr_language=ocr_language,
            workers=workers,
            cluster=cluster,
            scratch=scratch,
        )
    for document in addition.unread:
        tell(f"{'Added in part' if document.status.has_text else 'Not added'}: {document.reason}")
    if paths and not (addition.added or addition.replaced or addition.unchanged):
        raise InputError(f"No document could be read, so nothing was added to {library}.")
    if addition.kept:
        for line in _listed("Kept the earlier", addition.kept):
            tell(line)
        tell("To keep only the newest text from each path, add again with --replace.")
    write_lines([*_listed("Replaced", addition.replaced), _summarise(library, addition)])


@index.command()
def remove(
    library: Library,
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="Names in the library, or the paths once added."),
    ],
) -> None:
    """Remove documents at once. Their text stays on the disk until `compact`.

    \b
    Examples:
      dejatext index remove archive papers/2019/ada.pdf
      dejatext index remove archive papers/2019/
    """
    with show_progress() as progress:
        removed = dejatext.Index(library, progress).remove(names)
    erase = f"To erase the text from the disk too, run: dejatext index compact {library}"
    write_lines(
        [*_listed("Removed", removed), f"Removed {count(len(removed), 'document')}.", erase]
    )


@index.command("list")
def list_documents(library: Library, json: JsonFile = None) -> None:
    """Print the names of the documents; with --json, their origins and metadata too.

    \b
    Examples:
      dejatext index list archive --json -
    """
    vet_outputs([(json, forms.json_form("index list", "documents"))], [library])
    holdings = dejatext.Index(library).documents()
    if json:
        write_json({"documents": [asdict(each) for each in holdings]}, json)
    if not is_stdout(json):
        write_lines(each.name for each in holdings)
    words = count(sum(each.words for each in holdings), "word")
    bare = sum(not each.has_vectors for each in holdings)
    lacking = f"; {bare:,} without vectors for meaning" if bare else ""
    tell(f"{count(len(holdings), 'document')}, {words}{lacking}.")


@index.command()
def verify(library: Library) -> None:
    """Read the whole library, and name each damaged file and the documents in it.

    \b
    Examples:
      dejatext index verify archive
    """
    with show_progress() as progress:
        damage = dejatext.Index(library, progress).verify()
    if damage:
        write_lines(_describe(damage))
        raise InputError(
            f"{library} is damaged, in {', '.join(each.file.name for each in damage)}. Restore it "
            f"from a backup, or run `dejatext index repair {library}` and add the documents again."
        )
    write_lines([f"{library} is intact."])


@index.command()
def repair(library: Library) -> None:
    """Give up the damaged files and what they hold, so that the rest can be searched again.

    \b
    Examples:
      dejatext index repair archive && dejatext index add archive papers/
    """
    with show_progress() as progress:
        damage = dejatext.Index(library, progress).repair()
    again = f"These are now gone from {library}. Add the documents again."
    if all(each.only_vectors for each in damage):
        again = f"No text is lost. To make these vectors again, run: dejatext index add {library}"
    write_lines([*_describe(damage), again] if damage else [f"{library} is intact."])


@index.command()
def compact(library: Library, workers: Workers = None) -> None:
    """Erase removed and replaced documents from the disk, and merge the library's files.

    \b
    Examples:
      dejatext index compact archive
    """
    with show_progress() as progress:
        dejatext.Index(library, progress).compact(workers)
    write_lines([f"Compacted {library}. It holds nothing of any removed or replaced document."])


def _setting(given: str) -> tuple[str, str]:
    key, equals, value = given.partition("=")
    if not (key.strip() and equals):
        raise InputError(f'--set takes KEY=VALUE, like year=2024, not "{given}".')
    return key.strip(), value.strip()


def _summarise(library: Path, addition: "Addition") -> str:
    others = {
        "replaced": len(addition.replaced),
        "unchanged": len(addition.unchanged),
        "not read": sum(not document.status.has_text for document in addition.unread),
        "given vectors for meaning": addition.given_vectors,
    }
    how = ", by words only" if addition.words_only and addition.added else ""
    rest = "".join(f"; {number:,} {what}" for what, number in others.items() if number)
    return f"Added {count(len(addition.added), 'document')} to {library}{how}{rest}."


def _listed(verb: str, names: Sequence[str]) -> list[str]:
    more = [f"... and {len(names) - _MOST_NAMES:,} more"] if len(names) > _MOST_NAMES else []
    return [*(f"{verb} {name}" for name in names[:_MOST_NAMES]), *more]


def _describe(damage: Iterable["Damage"]) -> Iterable[str]:
    for each in damage:
        what = "vectors" if each.only_vectors else "text and keys"
        held = f"the {what} of:" if each.documents else "the names of some documents."
        yield f"{each.file} {each.problem}. It holds {held}"
        yield from (f"  {name}" for name in each.documents)
