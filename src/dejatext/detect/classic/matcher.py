"""Running a classic detector, and giving its detections the form that review and reports take."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Protocol

import numpy as np

from dejatext.detect.classic import basile, encoplot, kasprzak, pan_baseline
from dejatext.detect.classic.grams import Box, Grams, Keys, longest_matches
from dejatext.detect.classic.profiles import Chosen, Profiles, Scores
from dejatext.detect.matcher import Findings, Query
from dejatext.detect.passage import LINK, Links, Passage
from dejatext.detect.result import DEFAULT_MIN_WORDS
from dejatext.index.corpus import Corpus
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document
from dejatext.text.tokens import Words, tokenise

_EVIDENCE = 2  # words in a row


class Detector(Protocol):
    """What the module of each method defines. The first three are its candidate retrieval."""

    def profile(self, text: str) -> Keys: ...
    def score(self, keys: Keys, sources: Profiles) -> Scores: ...
    def choose(self, scores: Scores) -> Chosen: ...
    def read(self, text: str) -> Grams: ...
    def align(self, ours: Grams, theirs: Grams) -> list[Box]: ...


DETECTORS: dict[str, Detector] = {
    "encoplot": encoplot,
    "kasprzak": kasprzak,
    "basile": basile,
    "pan-baseline": pan_baseline,
}


class ClassicMatcher:
    """Chooses the candidates of all documents at once, since ENCOPLOT ranks them by source."""

    def __init__(
        self,
        method: str,
        corpus: Corpus,
        documents: Sequence[tuple[int, Document]],
        runner: Runner,
        progress: Progress,
    ) -> None:
        self._detector = detector = DETECTORS[method]
        origins = (corpus[number] for number in range(len(corpus.owners)))
        self._sources = sources = [each for each in origins if each.about.status.has_text]
        self._read = cache(lambda number: detector.read(sources[number].text[:]))
        documents = [(owner, each) for owner, each in documents if each.status.has_text]

        progress.start("Choosing candidates", len(documents))
        profiles = Profiles(runner.map(detector.profile, (o.text[:] for o in sources)), runner)
        owners = np.array([origin.owner for origin in sources])
        scores = np.empty((len(documents), len(sources)))
        rows = runner.map(
            lambda d: detector.score(detector.profile(d[1].text), profiles), documents
        )
        for number, row in enumerate(rows):
            scores[number] = np.where(owners == documents[number][0], -np.inf, row)
            progress.advance()
        self._candidates = {
            document.name: np.flatnonzero(row).tolist()
            for (_, document), row in zip(documents, detector.choose(scores), strict=True)
        }

    def match(self, query: Query, findings: Findings) -> None:
        ours = self._detector.read(query.text)
        for number in self._candidates.get(query.name, ()):
            if boxes := self._detector.align(ours, self._read(number)):
                origin = self._sources[number]
                passages = to_passages(boxes, query.words, tokenise(origin.text[:]))
                findings.passages += [(origin, passage) for passage in passages]


def to_passages(boxes: Sequence[Box], words: Words, theirs: Words) -> Iterator[Passage]:
    """Each box as the words that begin in it, less a last one that only begins alike."""
    edges = np.array(boxes, np.int32).reshape(-1, 4)
    own = np.searchsorted(words["start"], edges[:, :2]).tolist()
    other = np.searchsorted(theirs["start"], edges[:, 2:]).tolist()
    for (start, end), (first, last) in zip(own, other, strict=True):
        if start < end and first < last and words["hash"][end - 1] != theirs["hash"][last - 1]:
            end, last = end - 1, last - 1
        if start < end and first < last:
            links = _link(words[start:end], theirs[first:last])
            source = int(theirs["start"][first]), int(theirs["end"][last - 1])
            yield Passage(start, links, *source, whole=True)


def _link(words: Words, theirs: Words) -> Links:
    """The evidence that a reader is shown: the runs of words that both sides have."""
    links = np.zeros(len(words), LINK)
    grams = (Grams.of(_EVIDENCE, side["hash"].copy(), side["start"]) for side in (words, theirs))
    for at, there, length in longest_matches(*grams).tolist():
        run, source = links[at : at + length], theirs[there : there + length]
        run["start"], run["end"], run["same"] = source["start"], source["end"], True
        run["joined"][1:] = run["in_step"][1:] = True
        run["certain"] = length >= DEFAULT_MIN_WORDS
    return links
