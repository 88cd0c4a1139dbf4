"""`dejatext comments`: what comments say of an item, and what they show it to be about."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from dejatext.cli import forms
from dejatext.cli.comments_match import experiment, match, relevance
from dejatext.cli.console import (
    announce,
    is_stdout,
    show,
    show_progress,
    tell,
    write_json,
    write_output,
)
from dejatext.cli.options import Encoding, IdColumn, ItemColumn, JsonFile, TextColumn
from dejatext.cli.outputs import vet_outputs, vet_suffix
from dejatext.comments.cloud_contents import ItemCloud, OpinionCloud, OpinionWord, Polarity
from dejatext.comments.narrowing import only_item
from dejatext.report import opinions
from dejatext.report.overview import percent
from dejatext.report.terminal import MOST_LINES, remainder, section, shorten, tabulate
from dejatext.text.wording import count

_LONGEST_NAME = 40

comments = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@comments.callback()
def _describe() -> None:
    """Sum up the opinions in comments, and match items by their comments.

    \b
    Examples:
      dejatext comments cloud comments.csv -o cloud.html
      dejatext comments match videos.jsonl --against articles.jsonl
    """


@comments.command()
def cloud(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            readable=False,
            help="CSV, XLSX, JSON Lines, yt-dlp's .info.json or Reddit's JSON; or their folder.",
        ),
    ],
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="Write a page (.html) or a picture (.svg)."
        ),
    ] = None,
    json: JsonFile = None,
    each: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write an SVG of each item there.")
    ] = None,
    item: Annotated[str | None, typer.Option(metavar="NAME", help="Show only this item.")] = None,
    item_column: ItemColumn = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    encoding: Encoding = None,
) -> None:
    """Show the opinion words in comments, and the shares of positive, negative and neutral ones.

    The page shows each item, and the comments behind each word. The picture shows all items
    together, or the one that --item names.

    \b
    Examples:
      dejatext comments cloud comments.csv -o cloud.html
      dejatext comments cloud video.info.json -o cloud.svg --json cloud.json
      dejatext comments cloud reviews.xlsx --text-column review --item-column film --each clouds/
    """
    outputs = outputs or []
    targets = [*outputs, *([json] if json else [])]
    for output in outputs:
        vet_suffix(output, "a cloud", ".html", ".htm", ".svg")
    kinds = [
        (output, forms.CLOUD_PICTURE if output.suffix.lower() == ".svg" else forms.CLOUD_PAGE)
        for output in outputs
    ]
    vet_outputs([*kinds, (json, forms.CLOUD_JSON)], files, each)

    from dejatext.comments.cloud import opinion_cloud
    from dejatext.readers import ReadOptions
    from dejatext.report.cloud_svg import cloud_to_svg

    options = ReadOptions(encoding, text_column, id_column, item_column)
    with show_progress() as progress:
        result = opinion_cloud(files, options=options, progress=progress)
    if item is not None:
        result = only_item(result, item)
    pictures = _name_pictures(result.items, each) if each else {}
    kinds += [(picture, forms.CLOUD_PICTURE) for picture in pictures]
    vet_outputs([*kinds, (json, forms.CLOUD_JSON)], files)

    show(_summarise(result), to_stderr=any(map(is_stdout, targets)))
    for output in outputs:
        is_picture = output.suffix.lower() == ".svg"
        draw = cloud_to_svg if is_picture else opinions.cloud_to_html
        write_output(draw(result).encode(), output, "the picture" if is_picture else "the page")
    if json:
        write_json(opinions.cloud_to_json(result), json)
    if each:
        with show_progress() as progress:
            progress.start("Drawing each item", len(pictures))
            for path, one in pictures.items():
                write_output(cloud_to_svg(result, one).encode(), path)
                progress.advance()
        announce(count(len(pictures), "picture"), each)
    elif not targets:
        tell("Add -o cloud.html to see the cloud, and the comments behind each word.")


for _command in match, relevance, experiment:
    comments.command()(_command)


def _name_pictures(items: Sequence[ItemCloud], folder: Path) -> dict[Path, ItemCloud]:
    """The number keeps names apart that differ only in what a file's name cannot hold."""
    digits = len(str(len(items)))
    stems = (re.sub(r"\W+", "-", each.item)[:_LONGEST_NAME].strip("-") for each in items)
    return {
        folder / f"{place:0{digits}}-{stem or 'item'}.svg": each
        for place, (stem, each) in enumerate(zip(stems, items, strict=True), 1)
    }


def _summarise(result: OpinionCloud) -> list[str]:
    lines = [
        shorten(result.items[0].item, _LONGEST_NAME) if len(result.items) == 1 else "All items",
        opinions.describe_shares(result.tally),
        opinions.describe_set_aside(result.tally),
        opinions.describe_skipped(result),
        "",
    ]
    for side in Polarity.POSITIVE, Polarity.NEGATIVE:
        words = [f"{w.text} ({w.count:,})" for w in _commonest(result.words, side, 8)]
        lines.append(f"{side.capitalize()}: {', '.join(words) or 'no words'}")
    if len(result.items) > 1:
        largest = sorted(result.items, key=lambda each: -each.tally.judged)[:MOST_LINES]
        heading = ["Item", "Comments", *(side.capitalize() for side in Polarity), "Commonest words"]
        lines += ["", *tabulate([heading, *map(_row, largest)]), *remainder(len(result.items))]
    return [*lines, *section("Not checked", result.not_checked)]


def _row(item: ItemCloud) -> list[str]:
    shares = item.tally.shares
    return [
        shorten(item.item, _LONGEST_NAME),
        f"{item.tally.judged:,}",
        *(percent(shares[side]) if shares else "-" for side in Polarity),
        ", ".join(word.text for word in item.words[:3]),
    ]


def _commonest(words: Sequence[OpinionWord], side: Polarity, most: int) -> list[OpinionWord]:
    return [word for word in words if word.polarity is side][:most]
