"""Masks: a truth value for each word of a text."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def stretches_of(mask: Mask) -> Iterator[tuple[int, int]]:
    """The start and end of each run of true values."""
    edges = edges_of(mask)[0 if len(mask) and mask[0] else 1 :]
    return zip(edges[::2], edges[1::2], strict=False)


def edges_of(values: NDArray[Any]) -> list[int]:
    """0, each place at which the value changes, and the length."""
    return [0, *((values[1:] != values[:-1]).nonzero()[0] + 1).tolist(), len(values)]
