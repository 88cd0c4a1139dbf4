"""Ranking across languages: is a text's translation the first of its candidates?"""

import gzip
import json
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks.harness import DEJATEXT, Bench, BenchmarkError, Row

_CANDIDATES = 600
_SENTENCES = 3
_FLOORS = {"embedding": 0.98, "cl-c3g": 0.90, "cl-asa": 0.90, "cl-esa": 0.88}
_FLOOR_FROM_CHINESE = 0.95

Texts = dict[str, str]


def snippets(bench: Bench) -> Iterator[Row]:
    """Half of the news articles train the models. The other half gives sets of 600 snippets."""
    articles = [row for row in _read(bench, "wmt-news") if "de" in row]
    random.Random(0).shuffle(articles)
    training, unseen = articles[::2], [part for row in articles[1::2] for part in _cut(row)]
    starts = range(0, len(unseen) - _CANDIDATES + 1, _CANDIDATES)
    sets = [unseen[start : start + _CANDIDATES] for start in starts]
    rows = _write(bench.scratch / "training.jsonl", ({"text": row} for row in training))
    for name, floor in _FLOORS.items():
        model = name
        if name in ("cl-asa", "cl-esa"):
            model = str(bench.scratch / name)
            options = "--model", name, "--languages", "de,en", "-o", model
            _run(bench, "train", rows, *options)
        yield _measure(bench, f"{name}, de to en", model, "de", sets, floor)
    sets = [_read(bench, "xquad")]
    yield _measure(bench, "embedding, zh to en", "embedding", "zh", sets, _FLOOR_FROM_CHINESE)


def _measure(
    bench: Bench, title: str, model: str, language: str, sets: Sequence[list[Texts]], floor: float
) -> Row:
    shares = []
    for rows in sets:
        queries, candidates = (
            _write(
                bench.scratch / f"{side}.jsonl",
                ({"id": number, "text": row[side]} for number, row in enumerate(rows)),
            )
            for side in (language, "en")
        )
        said = _run(
            bench, "rank", queries, "--against", candidates, "--model", model, "--json", "-"
        )
        ranked = json.loads(said)["queries"]
        right = sum(first["name"] == q["name"] for q in ranked for first in q["ranking"][:1])
        shares.append(right / len(rows))
    mean = sum(shares) / len(shares)
    spread = f" ({min(shares):.3f} to {max(shares):.3f} in {len(sets)} sets)" * (len(sets) > 1)
    measure = f"{title}: first of {len(sets[0])}"
    return Row(measure, f"{mean:.3f}{spread}", target=f"at least {floor}", met=mean >= floor)


def _run(bench: Bench, *arguments: str | Path) -> bytes:
    usage = bench.run(lambda _: [*DEJATEXT, "crosslang", *arguments], bench.scratch)
    return (usage.output / "stdout").read_bytes()


def _read(bench: Bench, name: str) -> list[Texts]:
    path = bench.data / "aligned" / f"{name}.jsonl.gz"
    if not path.is_file():
        raise BenchmarkError(f"{bench.data} has no aligned/{path.name}.")
    with gzip.open(path) as file:
        return [json.loads(line)["text"] for line in file]


def _cut(article: Texts) -> Iterator[Texts]:
    lines = {language: article[language].split("\n") for language in ("de", "en")}
    for start in range(0, len(lines["en"]) - _SENTENCES + 1, _SENTENCES):
        yield {language: " ".join(own[start:][:_SENTENCES]) for language, own in lines.items()}


def _write(path: Path, rows: Iterable[object]) -> Path:
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path
