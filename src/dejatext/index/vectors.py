"""The vectors of a segment: where each sentence is, and the signs of each window's components.

Signs take an eighth of the room of vectors, and need no training, so segments merge without the
model. They only draw up a shortlist, whose true vectors are made again from the text.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dejatext.index.corpus import Corpus
from dejatext.index.segment import Segment
from dejatext.index.signs import SIGN_WORDS, cluster_signs, signs_of
from dejatext.index.terms import encode_terms
from dejatext.similarity.embedding import Embedding, add_vectors
from dejatext.similarity.sentences import (
    Sentences,
    excerpt,
    language_code,
    language_number,
    read_sentences,
)
from dejatext.similarity.token_table import DIMENSIONS
from dejatext.similarity.windows import add_windows, make_windows
from dejatext.store.pages import ArraySet
from dejatext.tasks.runner import Runner
from dejatext.text.rarity import read_words
from dejatext.text.tokens import Words

# The bits of a sentence's flags. The upper four hold the length of its window.
_USABLE, _OPENS_PARAGRAPH = 1, 2
_NEARBY = 30_000  # code points; sentences this close are read from the text in one piece
_OF_SENTENCES: dict[str, type] = {
    "starts": np.uint32,
    "lengths": np.uint16,
    "flags": np.uint8,
    "languages": np.uint16,
}


def encode_meaning(text: str, words: Words, embedding: Embedding) -> dict[str, NDArray[Any]]:
    """One document's values in the columns of a batch."""
    sentences, uncovered = read_sentences(text, words, embedding.languages)
    windows = make_windows(sentences.embed(0, len(sentences), embedding))
    flags = _USABLE * sentences.usable + _OPENS_PARAGRAPH * sentences.breaks[: len(sentences)]
    flags[windows.rows] |= windows.lengths << 4
    return {
        "sentence_starts": sentences.spans[:, 0].astype(np.uint32),
        "sentence_lengths": np.diff(sentences.spans)[:, 0].astype(np.uint16),
        "flags": flags.astype(np.uint8),
        "languages": sentences.languages,
        "signs": signs_of(windows.vectors).ravel(),
        "window_languages": windows.languages,
        "uncovered": np.array([language_number([*uncovered, ""][0])], np.uint16),
        "terms": encode_terms(words),
    }


def pack_meaning(columns: Mapping[str, NDArray[Any]], runner: Runner) -> dict[str, NDArray[Any]]:
    """The arrays of a segment. Windows are sorted into lists: by language, then by likeness."""
    signs, languages = columns["signs"].reshape(-1, SIGN_WORDS), columns["window_languages"]
    lists = np.zeros(len(signs), np.int64)
    centres, list_languages = [np.zeros((0, DIMENSIONS), np.int8)], list[int]()
    for language in np.unique(languages).tolist():
        own = np.flatnonzero(languages == language)
        own_centres, nearest = cluster_signs(signs[own], runner)
        lists[own] = len(list_languages) + nearest
        centres.append(own_centres)
        list_languages += [language] * len(own_centres)
    order = np.argsort(lists, kind="stable")
    return {name: columns[name] for name in ("uncovered", "flags", "languages")} | {
        "first_sentences": columns["flags.starts"],
        "starts": columns["sentence_starts"],
        "lengths": columns["sentence_lengths"],
        "signs": signs[order].ravel(),
        "sentences": np.flatnonzero(columns["flags"] & _USABLE)[order].astype(np.uint32),
        "list_starts": lists[order].searchsorted(np.arange(len(list_languages) + 1)),
        "list_shelves": np.array(list_languages, np.uint16),
        "centres": np.concatenate(centres).ravel(),
    }


def unpack_meaning(arrays: ArraySet, entries: int) -> dict[str, NDArray[Any]]:
    """The columns that `pack_meaning` was given for a library."""
    vet_meaning(arrays, entries, whole=True)
    sentences, firsts = arrays.read("sentences"), arrays.read("first_sentences")
    order = np.argsort(sentences)
    first_windows = sentences[order].searchsorted(firsts)
    languages = np.repeat(arrays.read("list_shelves"), np.diff(arrays.read("list_starts")))
    signs = arrays.read("signs").reshape(-1, SIGN_WORDS)[order].ravel()
    columns = {
        "sentence_starts": (arrays.read("starts"), firsts),
        "sentence_lengths": (arrays.read("lengths"), firsts),
        "flags": (arrays.read("flags"), firsts),
        "languages": (arrays.read("languages"), firsts),
        "signs": (signs, SIGN_WORDS * first_windows),
        "window_languages": (languages[order], first_windows),
        "uncovered": (arrays.read("uncovered"), np.arange(entries + 1)),
    }
    starts = {f"{name}.starts": starts for name, (_, starts) in columns.items()}
    return {name: values for name, (values, _) in columns.items()} | starts


def vet_meaning(arrays: ArraySet, entries: int, *, whole: bool = False) -> None:
    """Raise unless the arrays belong together. Checksums can be made to fit, and kernels trust
    these numbers. Unless `whole`, those of single sentences are left until they are read.
    """
    arrays.require_types(**_OF_SENTENCES, first_sentences=np.int64, uncovered=np.uint16)
    arrays.require_types(signs=np.uint64, sentences=np.uint32, centres=np.int8)
    arrays.require_types(list_starts=np.int64, list_shelves=np.uint16)
    sentences, windows, lists = (len(arrays[n]) for n in ("flags", "sentences", "list_shelves"))
    sizes = dict.fromkeys(_OF_SENTENCES, sentences)
    sizes |= {"first_sentences": entries + 1, "uncovered": entries, "list_starts": lists + 1}
    sizes |= {"signs": windows * SIGN_WORDS, "centres": lists * DIMENSIONS}
    arrays.require(all(len(arrays[name]) == size for name, size in sizes.items()))
    for name, end in ("first_sentences", sentences), ("list_starts", windows):
        bounds = arrays.read(name)
        arrays.require(bounds[0] == 0 and bounds[-1] == end and (bounds[:-1] <= bounds[1:]).all())
    if whole:
        usable = np.flatnonzero(arrays.read("flags") & _USABLE)
        arrays.require(np.array_equal(np.sort(arrays.read("sentences")), usable))


class Vectors:
    """The sentences and windows of a segment that has them. A window has its first's number."""

    def __init__(self, segment: Segment, embedding: Embedding) -> None:
        assert segment.meaning
        self._segment, self.arrays, self._embedding = segment, segment.meaning, embedding
        vet_meaning(self.arrays, len(segment))
        self.firsts = self.arrays.read("first_sentences")
        """The number of each entry's first sentence."""

    def sentences(self, entry: int) -> Sentences:
        first, last = self.firsts[entry : entry + 2].tolist()
        starts, lengths, flags, languages = (
            self.arrays.read(name, first, last) for name in _OF_SENTENCES
        )
        spans = np.array([starts, starts.astype(np.int64) + lengths], np.int64).T
        edges = np.append(spans.ravel(), self._segment.lengths[entry])
        self.arrays.require(lengths.all() and (edges[:-1] <= edges[1:]).all())
        breaks = np.append(flags & _OPENS_PARAGRAPH > 0, True)
        return Sentences(self._segment.text(entry), spans, flags & _USABLE > 0, languages, breaks)

    def uncovered(self, wanted: NDArray[np.bool_]) -> Iterator[tuple[int, str]]:
        """The entries that have a language which the model lacks, and that language."""
        numbers = self.arrays.read("uncovered")
        entries = np.flatnonzero(wanted & (numbers > 0))
        return zip(entries.tolist(), map(language_code, numbers[entries].tolist()), strict=True)

    def of(self, windows: NDArray[np.int64]) -> NDArray[np.int8]:
        """The true vectors of windows, which are in order."""
        arrays = self.arrays
        arrays.require(not len(windows) or windows[-1] < self.firsts[-1])
        arrays.check("flags", windows, windows + 1)
        lengths = (arrays["flags"][windows] >> 4).astype(np.int64)
        ends, limits = windows + lengths, self.firsts[self.firsts.searchsorted(windows, "right")]
        arrays.require(((windows < ends) & (ends <= limits)).all())
        for name in "starts", "lengths", "flags":
            arrays.check(name, windows, ends)
        steps = np.arange(lengths.max(initial=0))
        needed = np.unique((windows[:, None] + steps)[steps < lengths[:, None]])
        starts = arrays["starts"][needed].astype(np.int64)
        usable = arrays["flags"][needed] & _USABLE
        spans = np.column_stack([starts, starts + arrays["lengths"][needed] * usable])
        entries = self.firsts.searchsorted(needed, "right") - 1
        places = zip(entries.tolist(), (starts // _NEARBY).tolist(), strict=True)
        texts: list[str] = []
        for (entry, _), group in groupby(places):
            own = spans[len(texts) : len(texts) + len(list(group))]
            text, own = excerpt(self._segment.text(entry), own)
            texts += (text[start:end] for start, end in own.tolist())
        sums = add_vectors(self._embedding.table, *self._embedding.tokenise(texts))
        return add_windows(sums, needed.searchsorted(windows), lengths)


class CorpusSentences:
    """Those of all its texts. Any number of workers can share it."""

    def __init__(self, corpus: Corpus, embedding: Embedding) -> None:
        self.corpus, self.embedding = corpus, embedding
        self.vectors = [
            Vectors(each.segment, embedding) if each.segment.meaning else None
            for each in corpus.members
        ]
        """For each member of the corpus."""
        self.of = lru_cache(64)(self._read)
        """By a text's number. One without vectors has none."""

    def _read(self, number: int) -> Sentences:
        member, entry = self.corpus.locate(number)
        if vectors := self.vectors[member]:
            return vectors.sentences(entry)
        return read_sentences("", read_words(""), ())[0]
