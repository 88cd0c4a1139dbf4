"""Saying which texts could not be compared by meaning."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from dejatext.detect.caveats import MOST_NAMES, Caveat, Code
from dejatext.index.corpus import Corpus
from dejatext.index.origin import LEFT_OUT
from dejatext.index.vectors import Vectors
from dejatext.similarity.embedding import Embedding
from dejatext.similarity.sentences import FAILED
from dejatext.text.language import name_language


def name_uncovered(
    checked: Mapping[str, list[str]], corpus: Corpus, embedding: Embedding
) -> Iterator[Caveat]:
    """One for each language. `checked` has each document's uncovered ones under its name."""
    names: defaultdict[str, set[str]] = defaultdict(set)
    for name, languages in checked.items():
        for language in languages:
            names[language].add(name)
    for member in (each for each in corpus.members if each.segment.meaning):
        for entry, language in Vectors(member.segment, embedding).uncovered(
            member.owners != LEFT_OUT
        ):
            names[language].add(member.segment.records[entry].name)
    for language, own in sorted(names.items()):
        listed = tuple(sorted({*sorted(own)[:MOST_NAMES], *(own & checked.keys())}))
        if language == FAILED:
            yield Caveat(Code.MEANING_FAILED, listed, count=len(own))
        else:
            detail = name_language(language)
            yield Caveat(Code.UNCOVERED_LANGUAGE, listed, count=len(own), detail=detail)
