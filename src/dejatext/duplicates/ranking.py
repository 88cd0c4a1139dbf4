"""Which texts are the same, and in what order the distinct ones are preferred."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dejatext.duplicates.settings import DedupSettings


@dataclass(frozen=True, slots=True)
class Ranking:
    """Documents with the same n-grams have one rank, and the best of them leads it."""

    ranks: NDArray[np.int64]
    """For each document, or -1 if it is not compared."""
    leaders: NDArray[np.int64]
    """For each rank, a document."""
    references: int
    """So many ranks come first because all their documents are protected."""


def rank(
    summary: NDArray[np.void],
    compared: NDArray[np.bool_],
    protected: NDArray[np.bool_],
    settings: DedupSettings,
) -> Ranking:
    """Protected documents come before all others. Sorts are stable, so ties go to the first."""
    keys: list[NDArray[np.generic]] = [~protected]
    if settings.keep == "longest":
        # Of two texts, the one with fewer n-grams is the one that is contained.
        keys += [-summary["size"]] if settings.measure == "containment" else []
        keys += [-summary["length"], summary["checksum"], summary["digest"][:, 0]]
    order = np.lexsort(keys[::-1])
    order = order[compared[order]]
    digests = np.ascontiguousarray(summary["digest"][order]).view("V16").ravel()
    _, firsts, groups = np.unique(digests, return_index=True, return_inverse=True)
    has_free = np.bincount(groups[~protected[order]], minlength=len(firsts)) > 0
    by_rank = np.lexsort((firsts, has_free))
    ranks = np.full(len(summary), -1, np.int64)
    ranks[order] = np.argsort(by_rank)[groups]
    return Ranking(ranks, order[firsts[by_rank]], int((~has_free).sum()))


def find_repeats(
    origins: NDArray[np.int64], inputs: int
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which documents were reached before, and which are named in `against` by any path."""
    _, firsts, groups = np.unique(origins, return_index=True, return_inverse=True)
    is_protected = np.bincount(groups[inputs:], minlength=len(firsts)) > 0
    return firsts[groups] != np.arange(len(origins)), is_protected[groups]
