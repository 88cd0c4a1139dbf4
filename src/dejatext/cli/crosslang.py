"""`dejatext crosslang`: train, use and compare models of similarity across languages."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dejatext.cli import forms
from dejatext.cli.console import is_stdout, show, show_progress, tell, write_json
from dejatext.cli.options import (
    Embedding,
    Encoding,
    IdColumn,
    JsonFile,
    Ocr,
    OcrLanguage,
    ResultsFolder,
    TextColumn,
    Top,
    Workers,
    split_list,
)
from dejatext.cli.outputs import vet_outputs
from dejatext.errors import OutputError
from dejatext.report.terminal import MOST_LINES, remainder, section, tabulate
from dejatext.text.document import Status
from dejatext.text.wording import count

if TYPE_CHECKING:
    from dejatext.similarity.retrieval import CandidateRanking, Listed


AlignedFiles = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        readable=False,
        help='JSON Lines, gzipped or not, with rows like {"text": {"de": "...", "en": "..."}}.',
    ),
]
Languages = Annotated[
    str | None, typer.Option(metavar="A,B", help="The languages to use.  [default: all]")
]

crosslang = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@crosslang.callback()
def _describe() -> None:
    """Find a text's counterpart in another language, and compare models for that.

    \b
    Examples:
      dejatext crosslang rank german/ --against english/
      dejatext crosslang train news.jsonl --model cl-asa --languages de,en -o de-en.model
      dejatext crosslang experiments news.jsonl -o results/
    """


@crosslang.command()
def train(
    files: AlignedFiles,
    model: Annotated[str, typer.Option(metavar="cl-esa|cl-asa", help="The model to train.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="MODEL", help="The file to save it in.")
    ],
    languages: Languages = None,
    dimensions: Annotated[
        int | None,
        typer.Option(metavar="N", help="The most concepts of CL-ESA.  [default: 100000]"),
    ] = None,
) -> None:
    """Train CL-ESA or CL-ASA on aligned texts.

    CL-ESA needs only texts on the same subjects. CL-ASA needs translations, best with one sentence
    a line. A row may lack some of the languages.

    \b
    Examples:
      dejatext crosslang train wikipedia.jsonl.gz --model cl-esa -o wikipedia.model
      dejatext crosslang train news.jsonl --model cl-asa --languages de,en -o de-en.model
    """
    if is_stdout(output) or output.is_char_device() or output.is_fifo():
        raise OutputError("A model can only be written to a file. Name one with -o.")
    vet_outputs([(output, forms.MODEL)], files)

    from dejatext.similarity import loading
    from dejatext.similarity.crosslang import read_aligned, save_model

    loading.check_training(model, dimensions)
    with show_progress() as progress:
        rows = read_aligned(files, progress)
        trained = loading.train(
            rows, model, _split(languages), dimensions=dimensions, progress=progress
        )
    save_model(trained, output)
    have = (f"{each} ({count(sum(each in row for row in rows), 'row')})" for each in trained.codes)
    tell(f"Wrote {trained.name} for {', '.join(have)} to {output}")


@crosslang.command()
def rank(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", readable=False, help="The queries: files, folders or archives."
        ),
    ],
    against: Annotated[
        list[Path], typer.Option(metavar="PATH", readable=False, help="The candidates; repeatable.")
    ],
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE",
            help="embedding, cl-c3g (or another n) or a trained model.  [default: embedding]",
        ),
    ] = None,
    top: Top = 10,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The queries' language; do not guess.")
    ] = None,
    against_language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The candidates' language; do not guess.")
    ] = None,
    embedding: Embedding = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    ocr: Ocr = False,
    ocr_language: OcrLanguage = "eng",
    workers: Workers = None,
    json: JsonFile = None,
) -> None:
    """Rank candidates in any language by their similarity to each query.

    It compares whole documents, and reads all that check reads. To find translated passages
    within documents, use check.

    \b
    Examples:
      dejatext crosslang rank aufsatz.pdf --against library/
      dejatext crosslang rank de.jsonl --against en.jsonl --model cl-c3g --top 3 --json -
      dejatext crosslang rank german/ --against english/ --model de-en.model
    """
    vet_outputs(
        [(json, forms.json_form("a ranking", "model"))], [*paths, *against, model, embedding]
    )

    from dejatext.detect.libraries import separate, with_stored
    from dejatext.readers import ReadOptions
    from dejatext.similarity import retrieval

    queries, candidates = (
        [*files, *with_stored((), libraries)]
        for files, libraries in map(separate, (paths, against))
    )
    with show_progress() as progress:
        result = retrieval.rank(
            queries,
            candidates,
            model,
            top=top,
            language=language,
            against_language=against_language,
            embedding=embedding,
            options=ReadOptions(encoding, text_column, id_column, None, ocr, ocr_language),
            workers=workers,
            progress=progress,
        )
    show(_summarise(result), to_stderr=is_stdout(json))
    if json:
        write_json(_to_json(result), json)


@crosslang.command()
def experiments(
    files: AlignedFiles,
    output: ResultsFolder,
    languages: Languages = None,
    pivot: Annotated[
        str | None,
        typer.Option(
            metavar="CODE", help="The candidates' language.  [default: en, or the commonest]"
        ),
    ] = None,
    models: Annotated[
        str, typer.Option("--models", "--model", metavar="A,B", help="The models to compare.")
    ] = "embedding,cl-c3g,cl-esa,cl-asa",
    test_size: Annotated[
        int, typer.Option(metavar="N", help="The most texts to rank for a pair of languages.")
    ] = 1000,
    lines: Annotated[
        int | None,
        typer.Option(metavar="N", help="Test on snippets of N aligned lines, not on whole texts."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides which rows are held out.")] = 0,
    embedding: Embedding = None,
) -> None:
    """Compare the models on an aligned collection, in six experiments.

    They are: ranking, bilingual rank correlation, similarity distribution, CL-ESA's dimensions,
    simultaneous languages, and runtime. Each gets a CSV file and a plot, and index.html shows all.
    A third of the rows is held out from training for the tests.

    \b
    Examples:
      dejatext crosslang experiments wikipedia.jsonl.gz -o results/
      dejatext crosslang experiments news.jsonl --languages de,fr,en --lines 3 -o results/
    """
    from dejatext.evaluate.experiment_files import FILES, PAGE, write_experiments
    from dejatext.evaluate.experiments import run_experiments
    from dejatext.similarity.aligned import read_aligned

    kinds = {".html": forms.EXPERIMENT_PAGE, ".csv": forms.EXPERIMENT_TABLE, ".png": forms.PLOT}
    vet_outputs([(output / name, kinds[Path(name).suffix]) for name in FILES], [*files, embedding])
    with show_progress() as progress:
        results = run_experiments(
            read_aligned(files, progress),
            _split(languages),
            models=split_list(models),
            pivot=pivot,
            test_size=test_size,
            lines=lines,
            seed=seed,
            embedding=embedding,
            progress=progress,
        )
        progress.start("Plotting")
        write_experiments(results, output)
    recalls: dict[str, list[str]] = {}
    for record in results.ranking:
        recalls.setdefault(record["pair"], []).append(f"{record['recall@1']:.3f}")
    heading = ["Recall at rank 1", *dict.fromkeys(record["model"] for record in results.ranking)]
    show([results.method, "", *tabulate([heading, *([p, *own] for p, own in recalls.items())])])
    tell(f"Wrote the tables and plots to {output}; {output / PAGE} shows them all.")


def _split(languages: str | None) -> list[str] | None:
    return None if languages is None else split_list(languages)


def _to_json(result: "CandidateRanking") -> dict[str, object]:
    def describe(each: "Listed") -> dict[str, object]:
        about = each.name, each.status.value, each.reason, each.language
        return dict(zip(("name", "status", "reason", "language"), about, strict=True))

    return {
        "model": result.model,
        "not_checked": list(result.not_checked),
        "queries": [
            describe(query) | {"ranking": [asdict(each) for each in query.ranking]}
            for query in result.queries
        ],
        "sources": [describe(source) for source in result.sources],
    }


def _summarise(result: "CandidateRanking") -> list[str]:
    """The more queries there are, the fewer candidates each shows."""
    ranked = [query for query in result.queries if query.ranking]
    rows = [
        [query.name if not place else "", f"{candidate.score:.3f}", candidate.name]
        for query in ranked[:MOST_LINES]
        for place, candidate in enumerate(query.ranking[: max(1, MOST_LINES // len(ranked))])
    ]
    queries = "1 query" if len(ranked) == 1 else f"{len(ranked):,} queries"
    unread = [
        each.reason if each.reason.startswith(each.name) else f"{each.name}: {each.reason}"
        for each in (*result.queries, *result.sources)
        if each.status != Status.READ
    ]
    return [
        f"Ranked candidates for {queries} by {result.model}.",
        "",
        *tabulate([["Query", "Score", "Candidate"], *rows]),
        *remainder(len(ranked)),
        *section("Not read, or not in full", list(dict.fromkeys(unread))),
        *section("Not checked", result.not_checked),
    ]
