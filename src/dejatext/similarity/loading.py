"""Getting a cross-language model: by its name, from a file, or by training it."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import Any

from dejatext.errors import InputError
from dejatext.similarity.aligned import PathLike, Row, choose_languages, in_languages
from dejatext.similarity.asa import StatisticalAlignment
from dejatext.similarity.by_embedding import EmbeddingModel
from dejatext.similarity.cng import CharacterNgrams
from dejatext.similarity.embedding import load_embedding
from dejatext.similarity.esa import DIMENSIONS, ExplicitSemantics, choose_concepts
from dejatext.similarity.interface import CrossLanguageModel, TrainedModel
from dejatext.similarity.saved import read_model
from dejatext.tasks.progress import Progress, announce_compiling

TRAINED = ExplicitSemantics.name, StatisticalAlignment.name
CNG_NAME = re.compile(r"cl-c(\d{1,9})g")


def load_model(
    model: PathLike, *, embedding: PathLike | None = None, progress: Progress | None = None
) -> CrossLanguageModel[Any]:
    """`embedding`, `cl-c3g` (with any n), or the path of a trained model.

    `embedding` names another pretrained model for the first: on huggingface.co, or a folder.
    """
    name = model.lower() if isinstance(model, str) else ""
    if name == EmbeddingModel.name:
        return EmbeddingModel(load_embedding(embedding, progress))
    if embedding:
        raise InputError(f"--embedding has no bearing on the model {model}. Leave one out.")
    if found := CNG_NAME.fullmatch(name):
        return CharacterNgrams(int(found[1]))
    if os.path.lexists(model):
        return read_model(model)
    if name in TRAINED:
        raise InputError(f"{name} has to be trained: run crosslang train, and name its output.")
    raise InputError(
        f'There is no model "{model}". Name embedding, cl-c3g or a file from crosslang train. '
        "A model from huggingface.co goes with --embedding."
    )


def train(
    rows: Iterable[Row],
    model: str,
    languages: Sequence[str] | None = None,
    *,
    dimensions: int | None = None,
    progress: Progress | None = None,
) -> TrainedModel:
    """Learn `cl-esa` or `cl-asa` from rows such as `{"de": "Ein Text.", "en": "A text."}`.

    Without `languages`, it learns all that the rows have. CL-ESA takes a sample of its concepts if
    there are more than `dimensions`.
    """
    check_training(model, dimensions)
    progress = progress or Progress()
    filled = [{each: text for each, text in row.items() if text and text.strip()} for row in rows]
    languages = choose_languages(filled, languages)
    kept = list(in_languages(filled, languages))
    with announce_compiling(progress):
        if model.lower() == StatisticalAlignment.name:
            return StatisticalAlignment.train(kept, languages, progress)
        concepts = choose_concepts(kept)[: dimensions or DIMENSIONS]
        return ExplicitSemantics.train(concepts, languages, progress)


def check_training(model: str, dimensions: int | None) -> None:
    if model.lower() not in TRAINED:
        raise InputError(f'Only {" and ".join(TRAINED)} are trained, not "{model}".')
    if dimensions is not None and (model.lower() != ExplicitSemantics.name or dimensions < 2):
        raise InputError("--dimensions is for cl-esa only, and must be at least 2.")
