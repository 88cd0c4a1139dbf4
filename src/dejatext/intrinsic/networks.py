"""What is fitted: small networks, kept as plain numbers in model.json."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from dejatext.errors import DejatextError
from dejatext.intrinsic.prose import Floats

VERSION = 1
"""Raise it, and run tools/fit_style.py, whenever the evidence changes."""


@dataclass(frozen=True, slots=True)
class Network:
    """One hidden layer of rectifiers."""

    weights: Floats
    biases: Floats
    outputs: Floats
    offset: Floats

    def odds(self, rows: Floats) -> Floats:
        """The log odds for each row."""
        return np.maximum(rows @ self.weights + self.biases, 0) @ self.outputs + self.offset


@dataclass(frozen=True, slots=True)
class StyleModel:
    seams: Network
    """Whether a borrowed passage starts or ends at a seam."""
    runs: Network
    """Whether a run of sentences is one."""
    first: float
    """The odds that a document's strongest passage needs."""
    further: float
    """Those that suffice once it has one."""
    seaward: Network
    """The classifier of that method."""


@cache
def load_model() -> StyleModel:
    stored: dict[str, Any] = json.loads(files(__package__).joinpath("model.json").read_bytes())
    if stored["version"] != VERSION:
        raise DejatextError("The style model is of another version. Install dejatext again.")
    seams, runs, seaward = (
        Network(**{name: np.array(values) for name, values in stored[part].items()})
        for part in ("seams", "runs", "seaward")
    )
    return StyleModel(seams, runs, stored["first"], stored["further"], seaward)
