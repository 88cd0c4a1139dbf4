"""`dejatext comments match`, `relevance` and `experiment`: what comments are about."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dejatext.cli import forms
from dejatext.cli.console import announce, is_stdout, show, show_progress, write_json, write_output
from dejatext.cli.options import (
    Embedding,
    Encoding,
    IdColumn,
    ItemColumn,
    JsonFile,
    ResultsFolder,
    TextColumn,
    Top,
    split_list,
)
from dejatext.cli.outputs import vet_outputs
from dejatext.readers import ReadOptions, read
from dejatext.readers.guesses import describe_guesses
from dejatext.report.terminal import MOST_LINES, remainder, section, shorten, tabulate
from dejatext.text.wording import count

if TYPE_CHECKING:
    from dejatext.comments.match import Discussed, ItemMatches, Relevance


Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...", readable=False, help="Tables or exports of comments, or folders of them."
    ),
]
Against = Annotated[
    list[Path],
    typer.Option(metavar="FILE", readable=False, help="The candidates' comments; repeatable."),
]
ModelName = Annotated[
    str, typer.Option("--model", metavar="NAME", help="tf-idf, esa or embedding.")
]
ConceptFiles = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="PATH", readable=False, help="ESA's concepts.  [default: the compared texts]"
    ),
]


def match(
    files: Files,
    against: Against,
    model: ModelName = "tf-idf",
    top: Top = 10,
    concepts: ConceptFiles = None,
    embedding: Embedding = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    item_column: ItemColumn = None,
    json: JsonFile = None,
) -> None:
    """Find the items of another site that are about the same thing, from their comments alone.

    \b
    Examples:
      dejatext comments match videos/ --against threads/
      dejatext comments match a.csv --against b.xlsx --model embedding --top 3 --json -
    """
    vet_outputs(
        [(json, forms.json_form("a ranking", "model"))],
        [*files, *against, *(concepts or ()), embedding],
    )

    from dejatext.comments.match import match_items
    from dejatext.comments.reading import read_comments
    from dejatext.comments.similarity import Similarity

    options = ReadOptions(encoding, text_column, id_column, item_column)
    with show_progress() as progress:
        ours, theirs = read_comments(files, options), read_comments(against, options)
        chosen = Similarity(model, concepts=concepts or (), embedding=embedding, progress=progress)
        result = match_items(ours, theirs, chosen, top=top, progress=progress)
    show(_summarise_matches(result), to_stderr=is_stdout(json))
    if json:
        read = {"status": "read", "reason": ""}
        _write(
            result,
            json,
            queries=[asdict(each) | read for each in result.queries],
            sources=[
                {key: value for key, value in asdict(each).items() if key != "ranking"} | read
                for each in result.sources
            ],
            skipped={"queries": ours.skipped, "sources": theirs.skipped},
        )


def relevance(
    files: Files,
    text: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            readable=False,
            help="The items' texts, named as the items are.  [default: from the export]",
        ),
    ] = None,
    model: ModelName = "tf-idf",
    concepts: ConceptFiles = None,
    embedding: Embedding = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    item_column: ItemColumn = None,
    json: JsonFile = None,
) -> None:
    """Rank each item's comments by their relevance to its own text.

    \b
    Examples:
      dejatext comments relevance talk.info.json
      dejatext comments relevance comments.csv --text article.pdf --json ranked.json
    """
    vet_outputs(
        [(json, forms.json_form("a ranking", "model"))],
        [*files, *(text or ()), *(concepts or ()), embedding],
    )

    from dejatext.comments.match import rank_comments
    from dejatext.comments.reading import read_comments
    from dejatext.comments.similarity import Similarity

    options = ReadOptions(encoding, text_column, id_column, item_column)
    with show_progress() as progress:
        comments = read_comments(files, options)
        chosen = Similarity(model, concepts=concepts or (), embedding=embedding, progress=progress)
        result = rank_comments(comments, read(text or ()), chosen, progress=progress)
    show(_summarise_relevance(result), to_stderr=is_stdout(json))
    if json:
        queries = [
            {"name": name, "ranking": [asdict(each) for each in ranking]}
            for name, ranking in result.items.items()
        ]
        _write(result, json, queries=queries, skipped=comments.skipped)


def experiment(
    files: Files,
    against: Against,
    output: ResultsFolder,
    models: Annotated[
        str,
        typer.Option(
            "--models", "--model", metavar="A,B", help="Any of tf-idf, esa and embedding."
        ),
    ] = "tf-idf,esa",
    seed: Annotated[int, typer.Option(metavar="N", help="Decides which comments are kept.")] = 0,
    concepts: ConceptFiles = None,
    embedding: Embedding = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    item_column: ItemColumn = None,
) -> None:
    """Plot the accuracy of match against the number of comments per item.

    A match is right if both items have the same name.

    \b
    Examples:
      dejatext comments experiment critics.jsonl --against viewers.jsonl -o results/
    """
    table, plot = output / "accuracy.csv", output / "accuracy.png"
    vet_outputs(
        [(table, forms.ACCURACY), (plot, forms.PLOT)],
        [*files, *against, *(concepts or ()), embedding],
    )

    from dejatext.comments.experiment import accuracy_by_comments
    from dejatext.comments.reading import read_comments
    from dejatext.comments.similarity import Similarity
    from dejatext.evaluate.comment_plots import plot_accuracy
    from dejatext.report.spreadsheet import encode_csv

    options = ReadOptions(encoding, text_column, id_column, item_column)
    with show_progress() as progress:
        ours, theirs = read_comments(files, options), read_comments(against, options)
        chosen = [
            Similarity(
                name,
                concepts=concepts if concepts and name == "esa" else (),
                embedding=embedding if name.startswith("embedding") else None,
                progress=progress,
            )
            for name in split_list(models.lower())
        ]
        points = accuracy_by_comments(ours, theirs, chosen, seed=seed, progress=progress)
    curves: dict[str, dict[int, float]] = {}
    for point in points:
        curves.setdefault(point.model, {})[point.comments] = point.accuracy
    rows = [
        [f"{size:,}", *(f"{curve[size]:.1%}" for curve in curves.values())]
        for size in dict.fromkeys(point.comments for point in points)
    ]
    unread = section("Not read", [*ours.unread, *theirs.unread])
    unread += describe_guesses({**ours.encodings, **theirs.encodings})
    show(
        [
            "How often the right item is first:",
            "",
            *tabulate([["Comments", *curves], *rows]),
            *unread,
        ]
    )
    records = ([each.model, each.comments, round(each.accuracy, 4)] for each in points)
    write_output(encode_csv([["model", "comments", "accuracy"], *records]), table)
    write_output(plot_accuracy(curves), plot)
    announce("the table and the plot", output)


def _write(result: "ItemMatches | Relevance", target: Path, **fields: object) -> None:
    write_json({"model": result.model, "not_checked": list(result.not_checked), **fields}, target)


def _label(item: "Discussed") -> str:
    return f"{item.name} ({shorten(item.title, 24)})" if item.title else item.name


def _summarise_matches(result: "ItemMatches") -> list[str]:
    labels = {each.name: _label(each) for each in result.sources}
    ranked = [query for query in result.queries if query.ranking]
    rows = [
        [
            "" if place else _label(query),
            f"{each.score:.3f}",
            labels[each.name],
            shorten(", ".join(each.terms[:5]), 60),
        ]
        for query in ranked[:MOST_LINES]
        for place, each in enumerate(query.ranking[: max(1, MOST_LINES // len(ranked))])
    ]
    return [
        f"Ranked {count(len(labels), 'candidate')} for {count(len(ranked), 'item')} by "
        f"{result.model}. The closest need not be about the same thing: see the terms.",
        "",
        *tabulate([["Item", "Score", "Candidate", "Shared terms"], *rows]),
        *remainder(len(ranked)),
        *section("Not checked", result.not_checked),
    ]


def _summarise_relevance(result: "Relevance") -> list[str]:
    rows = [
        [
            "" if place else name,
            f"{each.score:.3f}",
            shorten(each.text, 60),
            shorten(", ".join(each.terms[:3]), 40),
        ]
        for name, ranking in [*result.items.items()][:MOST_LINES]
        for place, each in enumerate(ranking[: max(1, MOST_LINES // len(result.items))])
    ]
    total = count(sum(map(len, result.items.values())), "comment")
    return [
        f"Ranked {total} on {count(len(result.items), 'item')} by {result.model}.",
        "",
        *tabulate([["Item", "Score", "Comment", "Shared terms"], *rows]),
        *remainder(len(result.items)),
        *section("Not checked", result.not_checked),
    ]
