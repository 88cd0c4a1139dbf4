"""Trained models as files of arrays."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from dejatext.errors import InputError
from dejatext.similarity.aligned import PathLike
from dejatext.similarity.asa import StatisticalAlignment, Translation
from dejatext.similarity.esa import Concepts, ExplicitSemantics
from dejatext.similarity.interface import TrainedModel
from dejatext.similarity.tfidf import Sparse, TfIdf
from dejatext.store.arrays import Arrays, load_arrays, save_arrays

FORMAT_VERSION = 1
_KIND = "cross-language model"
_PARTS = "data", "indices", "indptr"


def save_model(model: TrainedModel, path: PathLike) -> None:
    """Write a trained model to one file, whole or not at all."""
    if not isinstance(model, ExplicitSemantics | StatisticalAlignment):
        raise InputError(f"{model.name} is not trained, so there is nothing to save.")
    # A language may be called anything, so its arrays are named by its number.
    numbers = {language: number for number, language in enumerate(model.languages)}
    about: dict[str, Any] = {"model": model.name, "languages": model.codes}
    arrays: dict[str, NDArray[Any]] = {}
    for language, number in numbers.items():
        arrays[f"terms-{number}"] = model.vocabularies[language]
        if isinstance(model, ExplicitSemantics):
            arrays[f"idf-{number}"] = model.concepts[language].tfidf.idf
            arrays |= _flatten(f"concepts-{number}", model.concepts[language].matrix)
        else:
            arrays[f"occurrences-{number}"] = model.occurrences[language]
    if isinstance(model, StatisticalAlignment):
        about["pairs"] = [[*pair, t.mean, t.deviation] for pair, t in model.translations.items()]
        for number, translation in enumerate(model.translations.values()):
            arrays |= _flatten(f"dictionary-{number}", translation.dictionary)
    save_arrays(Path(path), _KIND, FORMAT_VERSION, about, arrays)


def read_model(path: PathLike) -> TrainedModel:
    return load_arrays(Path(path), _KIND, FORMAT_VERSION, _build)


def _build(about: Any, arrays: Arrays) -> TrainedModel:
    codes = about["languages"]

    def by_language(name: str, dtype: type[np.number]) -> dict[str, NDArray[Any]]:
        return {each: arrays[f"{name}-{n}"].astype(dtype) for n, each in enumerate(codes)}

    terms = by_language("terms", np.uint32)
    if about["model"] == ExplicitSemantics.name:
        idf = by_language("idf", np.float32)
        concepts = {
            each: Concepts(
                TfIdf(terms[each], idf[each]), _matrix(arrays, f"concepts-{n}", len(terms[each]))
            )
            for n, each in enumerate(codes)
        }
        return ExplicitSemantics(codes, concepts)
    translations = {
        (ours, theirs): Translation(_matrix(arrays, f"dictionary-{n}", len(terms[ours])), *lengths)
        for n, (ours, theirs, *lengths) in enumerate(about["pairs"])
    }
    return StatisticalAlignment(codes, terms, by_language("occurrences", np.float32), translations)


def _flatten(name: str, matrix: Sparse) -> dict[str, NDArray[Any]]:
    return {f"{name}-{part}": getattr(matrix, part) for part in _PARTS}


def _matrix(arrays: Arrays, name: str, columns: int) -> Sparse:
    data, indices, bounds = (arrays[f"{name}-{part}"] for part in _PARTS)
    # SciPy checks no bounds of a matrix that claims to be empty.
    if (bounds[1:] < bounds[:-1]).any() or not np.isfinite(data).all():
        raise ValueError(f"{name} is no matrix")
    matrix = csr_array((data.astype(np.float32), indices, bounds), (len(bounds) - 1, columns))
    matrix.check_format(full_check=True)  # SciPy's own loops trust the indices.
    return matrix
