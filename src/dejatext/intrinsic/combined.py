"""The default method: find likely seams, then judge each run of sentences between two of them."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from dejatext.intrinsic.finding import Finding
from dejatext.intrinsic.networks import Network, load_model
from dejatext.intrinsic.prose import Floats, Prose
from dejatext.intrinsic.seams import Runs, SeamEvidence

_SHORTEST, _LONG, _LONGEST = 40, 2000, 6000  # words in one run
_WORDS_PER_SEAM = 130
_MIN_SEAMS = 14
_SECTION_WORDS, _SECTION_SENTENCES = 16_000, 1100
_OVERLAP = 0.25


def detect(prose: Prose) -> Finding:
    model = load_model()
    parts = []
    for start, end in sections(prose):
        part = prose.part(start, end)
        (first, last), rows = propose(part, model.seams)
        # Where a section was cut off, one side of a run cannot be seen.
        seen = ((first > 0) | (start == 0)) & ((last < len(part)) | (end == len(prose)))
        parts.append((first[seen] + start, last[seen] + start, model.runs.odds(rows[seen])))
    first, last, odds = (np.concatenate(column) for column in zip(*parts, strict=True))
    # A longer text has more chances of a false alarm.
    odds -= max(0.0, np.log(len(prose.words) / _SECTION_WORDS))

    curve = np.full(len(prose), -np.inf)
    for at in np.argsort(odds):
        curve[first[at] : last[at]] = odds[at]
    threshold = model.further if curve.max() > model.first else model.first
    runs = [(a, b, float(expit(score))) for a, b, score in choose((first, last), odds, threshold)]
    label = "Break in style, from 0 to 1"
    return Finding(label, np.arange(len(prose)), expit(curve), float(expit(threshold)), runs)


def sections(prose: Prose) -> Iterator[tuple[int, int]]:
    """Overlapping parts of a long text, within which sentences are compared."""
    cost = np.maximum(np.diff(prose.first_words) / _SECTION_WORDS, 0.5 / _SECTION_SENTENCES)
    total = max(cost.sum(), len(prose) / _SECTION_SENTENCES)
    places = np.cumsum(cost) * total / cost.sum()
    count = int(np.ceil(max(0, total - 1) / (1 - _OVERLAP))) + 1
    for start in np.linspace(0, max(0, total - 1), count):
        yield int(places.searchsorted(start)), int(places.searchsorted(start + 1 + 1e-6))


def propose(prose: Prose, seams: Network) -> tuple[Runs, Floats]:
    """The runs between the likeliest seams, and the evidence on each."""
    evidence = SeamEvidence(prose)
    odds, places = seams.odds(evidence.of_seams()), prose.first_words
    likeliest = np.argsort(-odds, kind="stable")[: _MIN_SEAMS + places[-1] // _WORDS_PER_SEAM]
    edges = np.union1d(likeliest, [0, len(prose)])
    sizes = places[edges] - places[edges, None]
    clear = np.isin(edges, [0, *likeliest[: len(likeliest) // 4], len(prose)])
    longest = np.where(clear & clear[:, None], _LONGEST, _LONG)
    first, last = np.nonzero((sizes >= _SHORTEST) & (sizes <= np.minimum(longest, places[-1] // 2)))
    runs = edges[first], edges[last]
    return runs, evidence.of_runs(runs, odds)


def choose(runs: Runs, odds: Floats, threshold: float) -> list[tuple[int, int, float]]:
    """The strongest runs that do not overlap, in order."""
    taken = np.zeros(runs[1].max(initial=0), np.bool_)
    chosen = []
    for at in sorted(np.flatnonzero(odds > threshold), key=lambda at: -odds[at]):
        first, last = int(runs[0][at]), int(runs[1][at])
        if not taken[first:last].any():
            taken[first:last] = True
            chosen.append((first, last, float(odds[at])))
    return sorted(chosen)
