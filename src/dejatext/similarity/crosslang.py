"""The Python API for cross-language similarity. docs/crosslang.md describes it."""

from dejatext.similarity.aligned import Row, read_aligned
from dejatext.similarity.catalogue import load_model, train
from dejatext.similarity.model import Model, TrainedModel
from dejatext.similarity.ranking import Listed, Ranked, Ranking, rank
from dejatext.similarity.saved import save_model

__all__ = [
    "Listed",
    "Model",
    "Ranked",
    "Ranking",
    "Row",
    "TrainedModel",
    "load_model",
    "rank",
    "read_aligned",
    "save_model",
    "train",
]
