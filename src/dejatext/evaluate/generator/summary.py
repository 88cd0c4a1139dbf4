"""The distributions that a corpus achieved, beside those asked for."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from dejatext.evaluate.generator.compose import PlacedCase
from dejatext.evaluate.generator.recipe import Recipe, bounds


@dataclass(frozen=True, slots=True)
class Share:
    name: str
    asked: float
    achieved: float
    count: int


@dataclass(frozen=True, slots=True)
class CorpusSummary:
    suspicious: int
    sources: int
    cases: int
    language: str
    distributions: dict[str, list[Share]]
    left_out: list[str]
    """Sentences on the kinds of case and document that could not be made."""
    unused_texts: list[str]
    """A sentence for each input that was not fit for use."""


def compare(
    recipe: Recipe, suspicious: Sequence[tuple[int, Sequence[PlacedCase]]], sources: Sequence[int]
) -> dict[str, list[Share]]:
    """From the words and cases of each suspicious document, and the words of each source."""
    cases = [each for _, placed in suspicious for each in placed]
    reused = [100 * sum(each.words for each in own) / words for words, own in suspicious if own]
    share = recipe.sources if recipe.variant == "external" else 0
    kinds = {str(kind): asked for kind, asked in recipe.obfuscation.items()}
    return {
        "role": _shares(
            {"source": share, "suspicious": 1 - share},
            ["source"] * len(sources) + ["suspicious"] * len(suspicious),
        ),
        "suspicious": _shares(
            {"clean": recipe.clean, "with cases": 1 - recipe.clean},
            ["with cases" if own else "clean" for _, own in suspicious],
        ),
        "document_words": _banded(recipe.document_words, [*sources, *(n for n, _ in suspicious)]),
        "reused_percent": _banded(recipe.reused_percent, reused),
        "case_words": _banded(recipe.case_words, [each.case.words for each in cases]),
        "obfuscation": _shares(kinds, [each.case.obfuscation for each in cases]),
        "topic": _shares(
            {"same": recipe.same_topic, "different": 1 - recipe.same_topic},
            [each.case.topic for each in cases if each.case.topic],
        ),
    }


def _banded(bands: Mapping[str, float], values: Iterable[float]) -> list[Share]:
    def band(value: float) -> str:
        holding = (each for each in reversed(list(bands)) if bounds(each)[0] <= value)
        found = next(holding, None)
        return found if found and value <= bounds(found)[1] else "other"

    return _shares(bands, [band(round(value)) for value in values])


def _shares(asked: Mapping[str, float], found: Sequence[str]) -> list[Share]:
    counts = Counter(found)
    return [
        Share(name, asked.get(name, 0), counts[name] / max(1, len(found)), counts[name])
        for name in dict.fromkeys([*asked, *counts])
    ]
