"""Retrieval by meaning: the nearest stretches of other texts to each stretch of a document."""

import math
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from dejatext.similarity.token_table import DIMENSIONS, SCALE
from dejatext.similarity.windows import best_columns
from dejatext.store.mapped import let_go, take_sparingly

NEIGHBOURS = 6

_EXACT_UP_TO = 6000  # windows
_SHORTLIST = 24
_TRAINING_PER_LIST = 40
_TRAINING_ROUNDS = 5


def index_windows(vectors: NDArray[np.int8]) -> Any:
    """A faiss index, or None if they are so few that all are read."""
    if len(vectors) <= _EXACT_UP_TO:
        return None
    import faiss

    lists = int(math.sqrt(len(vectors)))
    layout = f"IVF{lists},PQ{DIMENSIONS // 2}x4fs"
    index = cast(Any, faiss.index_factory(DIMENSIONS, layout, faiss.METRIC_INNER_PRODUCT))
    index.cp.niter = index.pq.cp.niter = _TRAINING_ROUNDS
    stride = max(1, len(vectors) // (_TRAINING_PER_LIST * lists))
    index.train(_floats(take_sparingly(vectors, np.arange(0, len(vectors), stride))))
    for start in range(0, len(vectors), _EXACT_UP_TO):
        index.add(_floats(vectors[start : start + _EXACT_UP_TO]))
        let_go(vectors)
    return index


class Neighbours:
    """Windows that can be searched. Each has an owner, and a search leaves out one owner's.

    Beyond some thousands, a search reads about n ** 0.75 compressed vectors and not all n.
    """

    def __init__(
        self, vectors: NDArray[np.int8], owners: NDArray[np.int64], index: Callable[[], Any]
    ) -> None:
        """`owners` are in order, and `index` gives what `index_windows` made of the vectors."""
        self._vectors, self._owners, self._index = vectors, owners, index
        self._exact = _floats(vectors) if len(vectors) <= _EXACT_UP_TO else None

    def search(
        self, queries: NDArray[np.int8], owner: int
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """For each query, its nearest windows and their cosines, best first; -1 and 0 fill up."""
        own = self._owners.searchsorted([owner, owner + 1]).tolist()
        if self._exact is None:
            import faiss

            faiss.omp_set_num_threads(1)  # for this thread, which is one of many
            excluded = faiss.IDSelectorRange(*own)
            selector = faiss.IDSelectorNot(excluded) if own[1] > own[0] else None
            index = self._index()
            probes = int(2 * math.sqrt(index.nlist))
            parameters = faiss.SearchParametersIVF(nprobe=probes, sel=selector)  # type: ignore[call-arg]
            found = index.search(_floats(queries), _SHORTLIST, params=parameters)[1]
        else:
            rough = _floats(queries) @ self._exact.T
            rough[:, own[0] : own[1]] = 0
            found = best_columns(rough, NEIGHBOURS)
        vectors = self._vectors  # Read-only if they lie in a file.
        near = vectors[found] if vectors.flags.writeable else take_sparingly(vectors, found)
        cosines = np.einsum("qd,qnd->qn", queries, near, dtype=np.int32) / SCALE**2
        cosines[(found < 0) | ((found >= own[0]) & (found < own[1]))] = 0
        best = np.argsort(-cosines, axis=1, kind="stable")[:, :NEIGHBOURS]
        cosines, found = (np.take_along_axis(each, best, 1) for each in (cosines, found))
        return np.where(cosines > 0, found, -1), cosines.clip(0).astype(np.float32)


def _floats(vectors: NDArray[np.int8]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.float32(SCALE), np.float32)
