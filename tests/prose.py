"""Seeded stand-ins for prose: words drawn by their real frequencies, in sentences."""

import random
from functools import cache

import wordfreq

from dejatext import Document, Span, check


@cache
def vocabulary(language):
    frequencies = wordfreq.get_frequency_dict(language, "small")
    words = [word for word in frequencies if word.isalpha()][:20_000]
    return words, [frequencies[word] for word in words]


class Writer:
    def __init__(self, seed, language="en"):
        self.random = random.Random(seed)
        self.language = language
        self.space, self.stop = ("", "。") if language in ("zh", "ja") else (" ", ".")

    def words(self, count):
        return self.random.choices(*vocabulary(self.language), k=count)

    def join(self, words):
        """Sentences of 13 words."""
        sentences = (self.space.join(words[at : at + 13]) for at in range(0, len(words), 13))
        return self.space.join(each[0].upper() + each[1:] + self.stop for each in sentences)

    def paragraph(self, count):
        return self.join(self.words(count))

    def edit(self, words, share):
        """Replace, drop or add a word at about `share` of the places."""
        edited = []
        for word, other in zip(words, self.words(len(words)), strict=True):
            changed = self.random.random() < share
            edited += self.random.choice([[other], [], [word, other]]) if changed else [word]
        return edited

    def around(self, *passages, filler=150):
        """A text with each passage as a paragraph among others."""
        parts = [self.paragraph(filler)]
        for passage in passages:
            parts += [passage, self.paragraph(filler)]
        return "\n\n".join(parts)


def span_of(part, text):
    return Span(text.index(part), text.index(part) + len(part))


def matches_of(text, *sources, **options):
    """The matches by words of a text with sources named s0, s1 and so on."""
    against = [Document(source, f"s{number}") for number, source in enumerate(sources)]
    return check(Document(text, "essay"), against, words_only=True, **options).documents[0].matches


def coverage(matches, span):
    return sum(match.span.overlap(span) for match in matches) / len(span)
