"""Writing the text of a suspicious document, and its truth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from xml.sax.saxutils import quoteattr

from dejatext.evaluate.generator.books import BookExcerpt
from dejatext.evaluate.generator.layout import length, space_after
from dejatext.evaluate.generator.obfuscation import obfuscate, words_of
from dejatext.evaluate.generator.plan import Anthology, Case, Suspicious
from dejatext.evaluate.generator.recipe import Operator, Recipe
from dejatext.text.document import Span

_FILLER_SENTENCES = 200


@dataclass(frozen=True, slots=True)
class PlacedCase:
    """A case where it has come to stand."""

    case: Case
    span: Span
    source_span: Span
    words: int


@dataclass(frozen=True, slots=True)
class Composer:
    recipe: Recipe
    operators: Mapping[Operator, float]
    sources: Sequence[BookExcerpt]

    def compose(self, document: Suspicious, random: Random) -> tuple[str, list[PlacedCase]]:
        """Cases go between the host's sentences, with a sentence between two where possible."""
        own, cases = document.host.read(), document.cases
        gaps = range(len(own) + 1)
        choose = random.sample if len(cases) <= len(gaps) else random.choices
        places = sorted(choose(gaps, k=len(cases)))
        sample = random.sample(own, min(len(own), _FILLER_SENTENCES)) if cases else []
        filler, spaces = words_of("".join(sample)), list(map(space_after, sample)) or [" "]

        parts: list[str] = []
        placed, offset, done = [], 0, 0
        for place, case in zip(places, random.sample(cases, len(cases)), strict=True):
            before = "".join(own[done:place])
            passage, source_span = self._passage(case, filler, spaces, random)
            start = offset + len(before)
            span = Span(start, start + len(passage.rstrip()))
            placed.append(PlacedCase(case, span, source_span, length(passage)))
            parts += before, passage
            offset, done = start + len(passage), place
        return finish([*parts, *own[done:]]), placed

    def _passage(
        self, case: Case, filler: Sequence[str], spaces: Sequence[str], random: Random
    ) -> tuple[str, Span]:
        """With the white space after it. Supplied lines get paragraphs as long as the host's."""
        if not isinstance(case.passage, BookExcerpt):
            span, lines = case.passage
            return "".join(line + random.choice(spaces) for line in lines), span
        assert isinstance(case.source, int)
        original = "".join(case.passage.read())
        start = case.passage.offset_in(self.sources[case.source])
        text = original.rstrip()
        span = Span(start, start + len(text))
        if case.obfuscation != "none":
            strength = getattr(self.recipe, case.obfuscation)
            text = obfuscate(text, strength, self.operators, filler, random)
        return text + space_after(original), span


def finish(parts: Sequence[str]) -> str:
    return "".join(parts).rstrip() + "\n"


def source_text(source: BookExcerpt | Anthology) -> str:
    return finish(source.read() if isinstance(source, BookExcerpt) else [source.text])


def render_truth(
    name: str, placed: Sequence[PlacedCase], names: Mapping[int | Anthology, str], language: str
) -> str:
    """PAN-PC-11's XML. A case whose source is not among `names` is intrinsic."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f'<document reference="{name}">']
    for each in placed:
        case = each.case
        kind = {"translation": "translation", "paraphrase": "simulated"}.get(case.obfuscation)
        attributes = {
            "name": "plagiarism",
            "type": kind or "artificial",
            "obfuscation": case.obfuscation,
            "topic": case.topic,
            "this_language": language,
            "this_offset": each.span.start,
            "this_length": len(each.span),
        }
        if case.source in names:
            foreign = case.source.language if isinstance(case.source, Anthology) else ""
            attributes |= {
                "source_reference": names[case.source],
                "source_language": foreign or language,
                "source_offset": each.source_span.start,
                "source_length": len(each.source_span),
            }
        spelled = (f"{key}={quoteattr(str(it))}" for key, it in attributes.items() if it != "")
        lines.append(f"  <feature {' '.join(spelled)}/>")
    return "\n".join([*lines, "</document>", ""])
