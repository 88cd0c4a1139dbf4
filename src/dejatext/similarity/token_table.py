"""From a transformer's input embeddings to a table of token vectors that needs no transformer.

A multilingual model's token table already puts translations near each other, once the directions
that merely tell languages apart are taken out. Those, and the tokens' weights, come from wordfreq's
frozen lists, so that a text's vector depends on nothing but the text.
"""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

DIMENSIONS = 256
SCALE = 400
"""A unit vector is stored as int8 at this length. No component of 256 comes near the limit."""
TOKEN = np.dtype([("vector", np.int8, DIMENSIONS), ("weight", np.float32)])

_SMOOTHING = 0.001  # a token of this frequency weighs a half (Arora, Liang and Ma 2017)
_WORDS = 10_000  # of each language
_CAPITALISED = 0.3  # wordfreq has lower case only
_MIN_SCRIPT = 200  # tokens

Tokens = tuple[NDArray[np.int32], NDArray[np.int64]]
Encode = Callable[[Sequence[str]], Tokens]


def read_embeddings(path: Path) -> NDArray[np.float32]:
    from safetensors import safe_open

    with safe_open(path, "np") as file:
        names = [name for name in file.keys() if name.endswith("word_embeddings.weight")]  # noqa: SIM118
        if not names:
            raise ValueError("it has no table of word embeddings")
        return np.asarray(file.get_tensor(names[0]), np.float32)


def make_table(vectors: NDArray[np.float32], tokenizer: str, encode: Encode) -> NDArray[np.void]:
    """`tokenizer` is the text of tokenizer.json. `vectors` is overwritten."""
    spellings, priors = _vocabulary(tokenizer, len(vectors))
    languages = np.array([*_frequencies(encode, len(vectors)), *_scripts(spellings, priors)])
    weights = _SMOOTHING / (_SMOOTHING + languages.max(axis=0))
    weights *= [any(map(str.isalnum, spelling)) for spelling in spellings]

    vectors -= vectors.mean(axis=0)
    _normalise(vectors)
    means = (languages * weights) @ vectors
    _, strengths, directions = np.linalg.svd(means, full_matrices=False)
    directions = directions[strengths > 1e-6 * strengths[0]]
    neutral = np.eye(vectors.shape[1], dtype=np.float32) - directions.T @ directions
    # Of what is left, keep the directions in which running text varies most.
    mass = languages.mean(axis=0) * weights**2
    used = vectors[mass > 0] @ neutral
    axes = np.linalg.eigh((used.T * mass[mass > 0]) @ used)[1][:, ::-1][:, :DIMENSIONS]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    reduced = vectors @ (neutral @ axes)
    _normalise(reduced)

    table = np.zeros(len(vectors), TOKEN)
    reduced *= SCALE
    table["vector"][:, : reduced.shape[1]] = reduced.round(out=reduced).clip(-127, 127, out=reduced)
    table["weight"] = weights
    return table


def _normalise(vectors: NDArray[np.float32]) -> None:
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)[:, None]


def _vocabulary(tokenizer: str, size: int) -> tuple[list[str], NDArray[np.float32]]:
    """Each token's spelling, and its probability if the tokenizer has one."""
    description = json.loads(tokenizer)
    vocabulary = description["model"]["vocab"]
    spellings, priors = [""] * size, np.zeros(size, np.float32)
    if isinstance(vocabulary, dict):
        for spelling, token in vocabulary.items():
            spellings[token] = spelling
    else:
        for token, (spelling, log_probability) in enumerate(vocabulary):
            spellings[token], priors[token] = spelling, np.exp(log_probability)
    for special in description["added_tokens"]:
        spellings[special["id"]] = ""
    return spellings, priors


def _frequencies(encode: Encode, size: int) -> Iterator[NDArray[np.float32]]:
    import wordfreq

    for _, path in sorted(wordfreq.available_languages("small").items()):
        bands = enumerate(wordfreq.read_cBpack(path))
        listed = ((word, 10 ** (-number / 100)) for number, band in bands for word in band)
        words, frequencies = zip(*islice(listed, _WORDS), strict=True)
        tokens, bounds = encode([*words, *(word.capitalize() for word in words)])
        each = np.append(frequencies, np.multiply(frequencies, _CAPITALISED))
        counts = np.bincount(tokens, np.repeat(each, np.diff(bounds)), size)
        yield (counts / counts.sum()).astype(np.float32)


def _scripts(spellings: list[str], priors: NDArray[np.float32]) -> Iterator[NDArray[np.float32]]:
    """Token frequencies for scripts such as Thai and Georgian, which wordfreq lacks."""
    by_script = defaultdict(list)
    for token, spelling in enumerate(spellings):
        if spelling[-1:].isalpha() and priors[token]:
            by_script[unicodedata.name(spelling[-1], "").partition(" ")[0]].append(token)
    for script in "THAI", "GEORGIAN", "ARMENIAN", "GUJARATI", "MYANMAR":
        if len(tokens := by_script[script]) >= _MIN_SCRIPT:
            frequencies = np.zeros(len(priors), np.float32)
            frequencies[tokens] = priors[tokens] / priors[tokens].sum()
            yield frequencies
