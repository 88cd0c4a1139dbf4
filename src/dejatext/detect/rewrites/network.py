"""The two fitted models, each a small neural network that gives log odds.

`tools/fit_rewrites.py` fits them, and writes `weights.json`. It names their data.
"""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Network(NamedTuple):
    """One hidden layer beside a straight line, which carries on where the examples end."""

    hidden: NDArray[np.float64]
    biases: NDArray[np.float64]
    output: NDArray[np.float64]
    straight: NDArray[np.float64]
    constant: NDArray[np.float64]

    def __call__(self, measures: NDArray[np.float64]) -> NDArray[np.float64]:
        bent = np.tanh(measures @ self.hidden + self.biases) @ self.output
        return np.asarray(bent + measures @ self.straight + self.constant)


class Models(NamedTuple):
    sentence: Network
    """That a sentence belongs to a rewrite, if there is one."""
    passage: Network
    """That a passage is a rewrite of another."""


@cache
def load_models() -> Models:
    weights = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return Models(*(Network(*map(np.array, weights[name])) for name in Models._fields))
