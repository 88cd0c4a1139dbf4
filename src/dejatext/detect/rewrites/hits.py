"""Hits: the places of other texts that stand out for a few sentences of a document."""

import math

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.rewrites.search import TermSearch, weigh_bits
from dejatext.tasks.kernel import brief_kernel, kernel
from dejatext.text.tokens import WHOLE, Words

HIT = np.dtype(
    [
        ("first", np.int64),  # the range of our sentences
        ("last", np.int64),
        ("source", np.int64),
        ("block", np.int64),
        ("total", np.float64),  # the weight of their terms
        ("score", np.float64),  # what the place holds of that
        ("background", np.float64),  # what the next five places hold, on average
        ("votes", np.float64),  # the difference; a hit by vectors has only these
    ]
)

_LENGTH, _STRIDE = 65 * WHOLE, 30 * WHOLE  # of the stretches that are sought
_AT_ONCE = 2000  # stretches
_RIVALS = 5
_NEAR = 3  # blocks; a place so near belongs to the same passage
_COPY = 0.8  # a place with so much the same terms is a copy of the source, and no rival
_USUAL = 0.12  # the share that stands in for rivals that a small corpus lacks
_CLOSE, _MOST = 0.7, 3  # places that are taken up: so close to the best, and at most so many
# What a place needs over its background, in nats: nothing among a few texts, whose best places can
# all be compared, and more as the corpus grows.
_SMALL, _GROWTH, _MARGIN = 300, 0.5, 12.0


def find_hits(
    search: TermSearch,
    words: Words,
    ranges: NDArray[np.int64],
    wanted: NDArray[np.bool_],
    owner: int,
    peers: NDArray[np.bool_],
) -> NDArray[np.void]:
    """In the order of the document. `peers` says which sources are its classmates."""
    stretches, hits = _find_stretches(words, ranges, wanted), [np.zeros(0, HIT)]
    least = min(_MARGIN, _GROWTH * math.log(max(1, search.blocks / _SMALL)) ** 2)
    for start in range(0, len(stretches), _AT_ONCE):
        own = stretches[start : start + _AT_ONCE]
        spans = np.column_stack([ranges[own[:, 0], 0], ranges[own[:, 1] - 1, 1]])
        low = spans[0, 0]
        _, weights, places = search.search(words[low : spans[:, 1].max()], spans - low, owner)
        hits.append(_stand_out(own, weights, places, peers, least))
    return np.concatenate(hits)


@brief_kernel
def _find_stretches(
    words: Words, ranges: NDArray[np.int64], wanted: NDArray[np.bool_]
) -> NDArray[np.int64]:
    stretches, count = np.empty((len(ranges), 2), np.int64), 0
    reached, due = 0, 0
    for first in range(len(ranges)):
        if not wanted[first]:
            continue
        place, last = words[ranges[first, 0]]["place"], first + 1
        if place < due and first < reached:
            continue
        while last < len(ranges) and wanted[last]:
            if words[ranges[last, 0]]["place"] - place >= _LENGTH:
                break
            last += 1
        if last > reached:
            stretches[count, 0], stretches[count, 1] = first, last
            count, reached, due = count + 1, last, place + _STRIDE
    return stretches[:count]


@kernel
def _stand_out(
    stretches: NDArray[np.int64],
    weights: NDArray[np.float32],
    places: NDArray[np.void],
    peers: NDArray[np.bool_],
    least: float,
) -> NDArray[np.void]:
    """The best places among the sources and among the classmates, if their margins are enough."""
    hits, count = np.empty(2 * _MOST * len(stretches), HIT), 0
    taken, best = np.empty(2, np.int64), np.empty(2, np.float64)
    for row in range(len(stretches)):
        total = float(weigh_bits(~np.uint64(0), weights, row))
        taken[:], best[:] = 0, 0
        for place in places[row]:
            if place["source"] < 0:
                break
            kind, score = 1 if peers[place["source"]] else 0, place["score"]
            if taken[kind] == _MOST or score < _CLOSE * best[kind]:
                continue
            taken[kind], best[kind] = taken[kind] + 1, max(best[kind], score)
            background, rivals = 0.0, 0
            for other in places[row]:
                if other["source"] < 0 or rivals == _RIVALS:
                    break
                if (
                    other["source"] == place["source"]
                    and abs(other["block"] - place["block"]) < _NEAR
                ):
                    continue
                if peers[other["source"]] and not kind:  # A class makes no source harder to find.
                    continue
                both = weigh_bits(other["held"] & place["held"], weights, row)
                if both < _COPY * max(score, other["score"]):
                    background, rivals = background + other["score"], rivals + 1
            usual = min(_USUAL * total, background / rivals) if rivals else _USUAL * total
            background = (background + (_RIVALS - rivals) * usual) / _RIVALS
            if score - background > least:
                hit = hits[count]
                hit["first"], hit["last"] = stretches[row, 0], stretches[row, 1]
                hit["source"], hit["block"] = place["source"], place["block"]
                hit["total"], hit["score"], hit["background"] = total, score, background
                hit["votes"] = score - background
                count += 1
    return hits[:count]
