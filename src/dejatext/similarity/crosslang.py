"""The Python API for cross-language similarity. docs/crosslang.md describes it."""

from dejatext.similarity.aligned import Row, read_aligned
from dejatext.similarity.interface import CrossLanguageModel, TrainedModel
from dejatext.similarity.loading import load_model, train
from dejatext.similarity.retrieval import CandidateRanking, Listed, RankedCandidate, rank
from dejatext.similarity.saved import save_model

__all__ = [
    "CandidateRanking",
    "CrossLanguageModel",
    "Listed",
    "RankedCandidate",
    "Row",
    "TrainedModel",
    "load_model",
    "rank",
    "read_aligned",
    "save_model",
    "train",
]
