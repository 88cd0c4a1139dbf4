"""`dejatext dedup --passages`: cut the repeats of passages, and keep their first copies."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from json import dumps
from pathlib import Path

from dejatext.cli import forms
from dejatext.cli.cleaned_copy import plan_copy
from dejatext.cli.console import (
    announce,
    is_stdout,
    show_progress,
    tell,
    write_output,
    write_summary,
)
from dejatext.cli.outputs import vet_outputs, vet_suffix
from dejatext.duplicates.passages.cutting import cut_passages
from dejatext.duplicates.passages.repeats import Repeats
from dejatext.readers import ReadOptions
from dejatext.readers.names import one_line
from dejatext.report.duplicates import in_chunks, json_list, table_lines
from dejatext.report.json import HEADER
from dejatext.text.wording import count

_COLUMNS = ("name", "start", "end", "kept", "kept_start", "kept_end", "position", "kept_position")
_CUTS = forms.beginning("list of cuts", rb'name,start,end,kept,|\{"name": [^\n]*"kept_start"')
_JSON = forms.beginning(
    "JSON of dedup --passages", rb'\{"generator": "dejatext",[^{]*\{"passages": \d+\}'
)
_COPY = forms.Form("cleaned copy", lambda _: False)
_SHOWN_CUTS, _SHOWN_PROBLEMS = 5, 20


def cut_repeats(
    paths: list[Path],
    against: list[Path],
    against_column: str | None,
    words: int,
    output: Path | None,
    cuts: Path | None,
    json: Path | None,
    reading: ReadOptions,
    workers: int | None,
    cluster: str | None,
    scratch: Path | None,
) -> None:
    files = [file for file in (cuts, json) if file]
    vet_suffix(cuts, "the cuts", ".csv", ".jsonl")
    outputs = [(cuts, _CUTS), (json, _JSON)]
    vet_outputs(outputs, [*paths, *against])
    copy = plan_copy(paths, against, output, files, reading) if output else None
    if copy and copy.is_file:
        vet_outputs([*outputs, (output, forms.remembered(_COPY))], [*paths, *against])

    with show_progress() as progress:
        found = cut_passages(
            paths,
            against,
            words=words,
            encoding=reading.encoding,
            text_column=reading.text_column,
            against_column=against_column,
            id_column=reading.id_column,
            ocr=reading.ocr,
            ocr_language=reading.ocr_language,
            workers=workers,
            cluster=cluster,
            scratch=scratch,
            progress=progress,
        )
        # The copy comes first: another output may be written into a folder that it reads.
        notes = copy.write_edited(found.edits, found.inputs, progress) if copy else []

    summary = "\n".join(map(one_line, _summary(found, examples=not (files or output))))
    write_summary(f"\n{summary}\n", to_stderr=any(map(is_stdout, files)))
    if output:
        forms.remember(_COPY, output)
        announce("the cleaned collection", output)
    if cuts:
        table = table_lines(_COLUMNS, _rows(found), cuts.suffix.lower() == ".jsonl")
        write_output(table, cuts, "the cuts")
    if json:
        write_output(_json_stream(found, notes), json, "the JSON")
    if not (files or output) and len(found.stretches):
        tell("Nothing was written. Add -o for a cleaned copy, or --cuts FILE for the full list.")
    for note in notes:
        tell(note)


def _rows(found: Repeats) -> Iterator[tuple[object, ...]]:
    names = found.names
    for own, span, kept, copy in found.cuts():
        yield names[own], span.start, span.end, names[kept], copy.start, copy.end, own + 1, kept + 1


def _totals(found: Repeats) -> dict[str, int]:
    return {
        "documents": found.inputs,
        "shortened": len(found.edits),
        "emptied": found.emptied,
        "characters": found.bounds.item(found.inputs),
        "characters_cut": int((found.stretches["end"] - found.stretches["start"]).sum()),
    }


def _json_stream(found: Repeats, notes: Sequence[str]) -> Iterator[bytes]:
    head = {
        **HEADER,
        "settings": {"passages": found.words},
        **_totals(found),
        "not_checked": [*found.not_checked, *notes],
        **({"encodings": found.encodings} if found.encodings else {}),
    }
    problems = (
        {"name": found.names[n], "position": n + 1, "status": status, "reason": reason}
        for n, (status, reason) in sorted(found.problems.items())
    )
    cuts = (dict(zip(_COLUMNS, row, strict=True)) for row in _rows(found))
    lists = json_list("problems", problems), json_list("cuts", cuts)
    return in_chunks(chain([dumps(head, ensure_ascii=False).removesuffix("}")], *lists, ["}\n"]))


def _summary(found: Repeats, examples: bool) -> Iterator[str]:
    documents, shortened, emptied, characters, cut = _totals(found).values()
    others = len(found.names) - documents
    yield (
        f"{count(documents, 'document')}{f', against {others:,} more' * bool(others)}: "
        f"{count(len(found.stretches), 'cut')} in {shortened:,}, "
        f"leaving {emptied:,} without a word."
    )
    yield (
        f"Repeats of {count(found.words, 'word')} or more are {cut:,} of "
        f"{count(characters, 'character')} ({cut / max(characters, 1):.1%})."
    )
    if examples and cut:
        yield ""
        for row in islice(_rows(found), _SHOWN_CUTS):
            yield "  cut {:.200} [{}:{}], which repeats {:.200} [{}:{}]".format(*row)
    if found.problems:
        yield from ("", f"{count(len(found.problems), 'document')} not compared, and not cut:")
        shown = sorted(found.problems)[:_SHOWN_PROBLEMS]
        yield from (f"  {found.problems[n].reason}" for n in shown)
        if more := len(found.problems) - len(shown):
            yield f"  ... and {more:,} more, which --json lists."
    yield from ("", *found.not_checked)
