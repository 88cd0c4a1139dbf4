"""Aligning two texts by their words: anchor, chain, cut, and keep what chance cannot explain."""

import math
from contextlib import AbstractContextManager

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.passage import Passage
from dejatext.detect.words.anchors import ANCHOR, Anchors, find_anchors
from dejatext.detect.words.chains import Chains, chain_anchors, merge_chains
from dejatext.detect.words.edges import MARGIN, cut_passages
from dejatext.detect.words.mosaics import find_phrases
from dejatext.detect.words.numbering import is_numbering
from dejatext.detect.words.reordered import find_reordered
from dejatext.detect.words.runs import find_runs
from dejatext.detect.words.summaries import find_summaries
from dejatext.detect.words.tuning import HABIT, TUNING, Tuning
from dejatext.tasks.ahead import compiling_ahead
from dejatext.tasks.kernel import as_int, kernel
from dejatext.text.tokens import WHOLE, WORD, Words

_SMALL_SEARCH = 1e6  # two texts of a thousand words


def align_words(
    suspicious: Words, source: Words, min_words: int, search_size: int
) -> list[Passage]:
    """Find the passages that two texts share. They may overlap one another.

    `search_size` is the words of the suspicious document times the words of all that it is
    compared with. Chance matches grow with it, and so does the evidence that a passage needs.
    """
    surprise = 1 + TUNING.per_search_size * math.log(max(1.0, search_size / _SMALL_SEARCH))
    passages, rarity, anchors, chains, chain_of = _align(
        suspicious, source, min_words, TUNING.min_evidence * surprise, TUNING
    )
    if len(chains) > 1:
        pair = suspicious, source, rarity, anchors
        passages = find_summaries(*pair, chains, chain_of, passages, min_words, surprise, TUNING)
        passages = find_reordered(*pair, chain_of, passages, TUNING)
        passages += find_phrases(suspicious, source, passages, min_words)
    return [passage for passage in passages if not is_numbering(passage, suspicious)]


def preparing_aligner() -> AbstractContextManager[None]:
    """The aligner is needed last, and is half of all that a first run has to compile."""
    return compiling_ahead(_align, _rehearse)


def _rehearse() -> None:
    align_words(np.zeros(0, WORD), np.zeros(0, WORD), 1, 1)


@kernel
def _align(
    suspicious: Words, source: Words, min_words: int, min_evidence: float, tuning: Tuning
) -> tuple[list[Passage], NDArray[np.float32], Anchors, Chains, NDArray[np.int32]]:
    """The usual case in one call, since threads lose time whenever they return to Python."""
    anchors, rarity = find_anchors(suspicious, source, find_runs(suspicious, source, min_words))
    chains, chain_of = chain_anchors(
        suspicious, source, anchors, tuning.step_cost, tuning.min_chain
    )
    clusters, cluster_of = merge_chains(chains, chain_of, tuning.min_cluster)
    passages, doubtful = [], []
    reworded = 0
    for cluster in clusters:
        own = np.empty(cluster["last"] + 1 - cluster["first"], ANCHOR)
        count, low, high = 0, len(source), 0
        for n in range(cluster["first"], cluster["last"] + 1):
            if cluster_of[n] == cluster["cluster"]:
                own[count] = anchors[n]
                low, high = min(low, anchors[n]["j"]), max(high, anchors[n]["j"])
                count += 1
        start, end = max(0, own[0]["i"] - MARGIN), own[count - 1]["i"] + MARGIN + 1
        low = max(0, low - MARGIN)
        ours, theirs = suspicious[start:end], source[low : high + MARGIN + 1]
        for n in range(count):
            own[n]["i"] -= start
            own[n]["j"] -= low
        cuts, links = cut_passages(
            ours, theirs, rarity[start:end], own[:count], np.bool_(False), tuning
        )
        for cut in cuts:
            dense = cut["matched"] >= tuning.min_matched * (cut["end"] - cut["start"])
            long = cut["size"] >= min_words * WHOLE
            if cut["certain"] or (
                dense and long and cut["evidence"] >= tuning.habit_discount * min_evidence
            ):
                passage = Passage(
                    start + cut["start"],
                    links[cut["start"] : cut["end"]],
                    as_int(theirs[cut["source_start"]]["start"]),
                    as_int(theirs[cut["source_end"] - 1]["end"]),
                    False,
                )
                if cut["certain"] or cut["evidence"] >= min_evidence:
                    passages.append(passage)
                    reworded += not cut["certain"]
                else:
                    doubtful.append(passage)
    if reworded >= HABIT:
        for passage in doubtful:
            passages.append(passage)
    return passages, rarity, anchors, chains, chain_of
