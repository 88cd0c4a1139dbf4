"""From texts to a corpus on disk."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from random import Random

from dejatext.errors import InputError
from dejatext.evaluate.generator.books import BookCollection, BookExcerpt
from dejatext.evaluate.generator.compose import Composer, PlacedCase, render_truth, source_text
from dejatext.evaluate.generator.cutting import cut_documents
from dejatext.evaluate.generator.folder import FORMAT, MANIFEST, staged, vet_folder, write
from dejatext.evaluate.generator.layout import length
from dejatext.evaluate.generator.plan import Anthology, Planner, Suspicious
from dejatext.evaluate.generator.quota import shuffled
from dejatext.evaluate.generator.recipe import Obfuscation, Operator, Recipe
from dejatext.evaluate.generator.summary import CorpusSummary, compare
from dejatext.evaluate.generator.supplied import (
    Rewrite,
    distinct,
    read_paraphrases,
    translations_into,
)
from dejatext.readers.inputs import Input, read
from dejatext.readers.options import ReadOptions
from dejatext.similarity.aligned import PathLike, read_aligned
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document

_NEEDS = {
    "translation": "Translated cases: they need aligned texts, from --translations.",
    "paraphrase": "Paraphrased cases: they need a table, from --paraphrases.",
}


def generate_corpus(
    texts: Input | Iterable[Input],
    folder: PathLike,
    recipe: Recipe | None = None,
    *,
    seed: int = 0,
    translations: Sequence[PathLike] = (),
    paraphrases: Sequence[PathLike] = (),
    options: ReadOptions | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> CorpusSummary:
    """Write `susp/`, `src/`, `truth/`, `pairs` and `corpus.json` into `folder`.

    The bytes depend on the texts, the recipe and the seed, not on order or `workers`.
    """
    recipe, progress, runner = recipe or Recipe(), progress or Progress(), Runner(workers)
    inputs = [texts] if isinstance(texts, str | os.PathLike | Document) else list(texts)
    paths = [
        each for each in (*inputs, *translations, *paraphrases) if not isinstance(each, Document)
    ]
    vet_folder(Path(folder), map(Path, paths))
    supplied = {"translation": bool(translations), "paraphrase": bool(paraphrases)}
    kinds, left_out = _possible_kinds(recipe, supplied)
    documents = read(inputs, options or ReadOptions(), workers)
    rows = read_aligned(translations, progress) if translations else []
    choices = read_paraphrases(paraphrases, progress) if paraphrases else []

    with staged(Path(folder)) as (draft, scratch):
        collection = BookCollection(scratch, runner, progress)
        collection.take(documents)
        language = (recipe.language or collection.main_language()).lower()
        rewrites = list(distinct(choices + (translations_into(language, rows) if rows else [])))
        _reserve(collection, rewrites)
        books = collection.distinct_books(language)

        random = Random(f"corpus {seed}")
        hosts, sources, given_up = cut_documents(books, recipe, random)
        left_out += [f"Documents of {band} words: there is too little text." for band in given_up]
        progress.start("Choosing cases")
        planner = Planner(recipe, kinds, sources, rewrites, random)
        planned = shuffled(planner.plan(hosts), random)
        if not any(document.cases for document in planned):
            raise InputError("No case fits. Add texts, or lower case_words or clean.")
        if planner.topics.books < 2:
            left_out.append("Same and different topics: they need two texts as sources.")
        operators: Mapping[Operator, float] = recipe.operators
        if language != "en" and operators.keys() != {"random"}:
            operators = {"random": 1}
            left_out.append("Semantic variation and shuffling by part of speech: English only.")

        shown = _shown(planned, len(sources), planner.anthologies, random)
        names = _name(shown if recipe.variant == "external" else [])
        writer = _Writer(draft, Composer(recipe, operators, sources), names, language, seed)
        progress.start("Writing documents", len(planned) + len(names))
        written = []
        for file in chain(
            runner.map(writer.suspicious, enumerate(planned, 1)), runner.map(writer.source, names)
        ):
            written.append(file)
            progress.advance()

        ours, theirs = written[: len(planned)], written[len(planned) :]
        shares = compare(recipe, [(f.words, f.placed) for f in ours], [f.words for f in theirs])
        left_out += [
            f"Cases of {share.name} words: there is no room for them."
            for share in shares["case_words"]
            if not share.count
        ]
        left_out += [
            f'Cases of the kind "{share.name}": there is too little text.'
            for share in shares["obfuscation"]
            if not share.count and share.name in kinds
        ]
        cases = sum(len(file.placed) for file in ours)
        summary = CorpusSummary(
            len(ours), len(theirs), cases, language, shares, left_out, sorted(collection.left_out)
        )
        digests = {name: digest for file in written for name, digest in file.digests.items()}
        digests["pairs"] = write(draft, "pairs", _pairs(ours, names, random))
        manifest = {
            "format": FORMAT,
            "seed": seed,
            "recipe": recipe.model_dump(),
            "summary": asdict(summary),
            "origins": {file.name: file.origin for file in written},
            "sha256": digests,
        }
        write(draft, MANIFEST, json.dumps(manifest, indent=1) + "\n")
    return summary


@dataclass(frozen=True, slots=True)
class _Written:
    name: str
    origin: str | None
    words: int
    digests: dict[str, str]
    placed: Sequence[PlacedCase] = ()


@dataclass(frozen=True, slots=True)
class _Writer:
    folder: Path
    composer: Composer
    names: Mapping[int | Anthology, str]
    language: str
    seed: int

    def suspicious(self, item: tuple[int, Suspicious]) -> _Written:
        number, document = item
        stem = f"suspicious-document{number:05}"
        text, placed = self.composer.compose(document, Random(f"{stem} {self.seed}"))
        truth = render_truth(f"{stem}.txt", placed, self.names, self.language)
        digests = self._write({f"susp/{stem}.txt": text, f"truth/{stem}.xml": truth})
        return _Written(f"{stem}.txt", document.host.book.name, length(text), digests, placed)

    def source(self, key: int | Anthology) -> _Written:
        source = self.composer.sources[key] if isinstance(key, int) else key
        name, text = self.names[key], source_text(source)
        origin = source.book.name if isinstance(source, BookExcerpt) else None
        return _Written(name, origin, length(text), self._write({f"src/{name}": text}))

    def _write(self, files: Mapping[str, str]) -> dict[str, str]:
        return {name: write(self.folder, name, text) for name, text in files.items()}


def _possible_kinds(
    recipe: Recipe, supplied: Mapping[str, bool]
) -> tuple[dict[Obfuscation, float], list[str]]:
    """The kinds of case that can be made, and why others cannot."""
    for kind, given in supplied.items():
        if given and kind not in recipe.obfuscation:
            raise InputError(f"--{kind}s would go unused. Give {kind} a share in [obfuscation].")
    kinds = {kind: share for kind, share in recipe.obfuscation.items() if supplied.get(kind, True)}
    reasons = [_NEEDS[kind] for kind in recipe.obfuscation if kind not in kinds]
    if not kinds:
        raise InputError(f"No kind of case can be made. {reasons[0]}")
    return kinds, reasons


def _reserve(collection: BookCollection, rewrites: Iterable[Rewrite]) -> None:
    """A paraphrase's original may well come from one of the books."""
    for rewrite in rewrites:
        collection.reserve(" ".join(rewrite.rewritten))
        if not rewrite.language:
            collection.reserve(" ".join(rewrite.original))


def _shown(
    planned: Sequence[Suspicious], sources: int, anthologies: Sequence[Anthology], random: Random
) -> list[int | Anthology]:
    """The sources in their final order. Anthologies take the places of some that no case uses."""
    used = {case.source for document in planned for case in document.cases}
    idle = shuffled((number for number in range(sources) if number not in used), random)
    replaced = set(idle[: min(len(anthologies), len(idle) // 2)])
    kept: list[int | Anthology] = [number for number in range(sources) if number not in replaced]
    return shuffled([*kept, *anthologies], random)


def _name(sources: Sequence[int | Anthology]) -> dict[int | Anthology, str]:
    return {source: f"source-document{number:05}.txt" for number, source in enumerate(sources, 1)}


def _pairs(files: Sequence[_Written], names: Mapping[int | Anthology, str], random: Random) -> str:
    """Each pair that has a case, and a random source for each clean document."""
    every, lines = list(names.values()), []
    for file in files if names else ():
        own = {names[each.case.source] for each in file.placed} or {random.choice(every)}
        lines += [f"{file.name} {source}\n" for source in sorted(own)]
    return "".join(lines)
