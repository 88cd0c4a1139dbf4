"""How the class uses words: which submissions hold each run of one, two or three stems."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.index.corpus import Corpus
from dejatext.tasks.kernel import as_int, kernel
from dejatext.text.tokens import WHOLE, Words

ECHO = np.dtype([("owner", np.int32), ("start", np.int32), ("end", np.int32)])
"""Words [start, end) of a document, which a submission has too, perhaps lightly edited."""

_ORDERS = 1, 2, 3
_OWNER_BITS = 24
_OWNER = np.uint64((1 << _OWNER_BITS) - 1)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_MAX_READS = 8192  # holders of one 3-gram, so counts are exact in a class up to this size
# An echo scores the words in 3-grams that the other has, less half of the words between.
_MIN_ECHO = 10 * WHOLE
_MAX_LOSS = 12 * WHOLE  # since its best point; more is a stretch of the writer's own


class Usage(NamedTuple):
    postings: NDArray[np.uint64]
    """Sorted: an n-gram's key above the number of a submission that holds it. Those that just
    two hold are left out, since they say nothing about any third."""
    sizes: NDArray[np.int64]
    """The words of each submission."""

    @property
    def submissions(self) -> int:
        return int(np.count_nonzero(self.sizes))

    def holders(self, words: Words, order: int) -> NDArray[np.int64]:
        """For each word, the submissions that hold the n-gram that it ends; 0 if under three."""
        counts = np.zeros(len(words), np.int64)
        starts, ends = self._find(gram_keys(words["stem"], order))
        counts[order - 1 :] = ends - starts
        return counts

    def echoes(self, words: Words, wanted: NDArray[np.bool_], owner: int) -> NDArray[np.void]:
        """The stretches of the `wanted` words that other submissions hold, as `ECHO` records."""
        places = np.flatnonzero(wanted[:-2] & wanted[2:])
        if not len(places) or not len(self.postings):
            return np.zeros(0, ECHO)
        starts, ends = self._find(gram_keys(words["stem"], 3)[places])
        ends = np.minimum(ends, starts + _MAX_READS)
        found = _find_echoes(self.postings, places, starts, ends, words, len(self.sizes))
        return np.asarray(found[found["owner"] != owner])

    def _find(self, keys: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return self.postings.searchsorted(keys), self.postings.searchsorted(keys | _OWNER)


def gram_keys(stems: NDArray[np.uint32], order: int) -> NDArray[np.uint64]:
    """A key for the n-gram that begins at each word, with room for an owner in its low bits."""
    keys = np.full(max(0, len(stems) - order + 1), order, np.uint64)
    for offset in range(order):
        keys ^= stems[offset : offset + len(keys)]
        keys *= _MULTIPLIER
        keys ^= keys >> np.uint64(32)
    return keys * _MULTIPLIER & ~_OWNER


def count_usage(corpus: Corpus) -> Usage | None:
    """None unless the corpus holds the documents being checked."""
    cut = [each.segment.all_cut() for each in corpus.members if each.peers]
    if not cut:
        return None
    owners, sizes = corpus.owners[corpus.peers], np.zeros(1 + corpus.owners.max(), np.int64)
    np.maximum.at(sizes, owners, corpus.words[corpus.peers])  # One's files are mostly drafts.
    stems = np.concatenate([words["stem"] for words, _ in cut])
    holders = np.repeat(owners.astype(np.uint32), np.concatenate([counts for _, counts in cut]))
    postings = np.concatenate([_widely_held(stems, holders, order) for order in _ORDERS])
    postings.sort(kind="stable")
    return Usage(postings, sizes)


def _widely_held(
    stems: NDArray[np.uint32], owners: NDArray[np.uint32], order: int
) -> NDArray[np.uint64]:
    postings = gram_keys(stems, order)
    first, last = owners[: len(postings)], owners[order - 1 :]
    postings = (postings | first)[first == last]
    postings.sort()
    postings = np.append(postings[:1], postings[1:][postings[1:] != postings[:-1]])
    opens_three = (postings[2:] ^ postings[:-2]) <= _OWNER
    kept = np.zeros(len(postings), np.bool_)
    for offset in range(3):
        kept[offset : offset + len(opens_three)] |= opens_three
    return postings[kept]


_OPEN = np.dtype(
    [
        ("start", np.int32),
        ("end", np.int32),  # at its best point
        ("place", np.int32),  # just after its last 3-gram
        ("score", np.int32),
        ("best", np.int32),
    ]
)


@kernel
def _find_echoes(
    postings: NDArray[np.uint64],
    places: NDArray[np.intp],
    starts: NDArray[np.intp],
    ends: NDArray[np.intp],
    words: Words,
    owners: int,
) -> NDArray[np.void]:
    """For each owner, the best-scoring stretches of the 3-grams that begin at `places`."""
    opened = np.zeros(owners, _OPEN)
    found = [(0, 0, 0)][:0]
    holders = [0][:0]
    for n in range(len(places)):
        at = places[n]
        place, after = words[at]["place"], words[at + 2]["place"] + words[at + 2]["size"]
        for posting in postings[starts[n] : ends[n]]:
            owner = as_int(posting & _OWNER)
            echo = opened[owner]
            if not echo["end"]:
                holders.append(owner)
            score = echo["score"] - max(0, place - echo["place"]) // 2
            if score <= 0 or score < echo["best"] - _MAX_LOSS:
                if echo["best"] >= _MIN_ECHO:
                    found.append((owner, as_int(echo["start"]), as_int(echo["end"])))
                echo["start"], echo["best"], score = at, 0, 0
            echo["score"], echo["place"] = score + after - max(place, echo["place"]), after
            if echo["score"] >= echo["best"]:
                echo["best"], echo["end"] = echo["score"], at + 3
    for owner in holders:
        if opened[owner]["best"] >= _MIN_ECHO:
            found.append((owner, as_int(opened[owner]["start"]), as_int(opened[owner]["end"])))
    echoes = np.empty(len(found), ECHO)
    for n in range(len(found)):
        echoes[n]["owner"], echoes[n]["start"], echoes[n]["end"] = found[n]
    return echoes
