"""Static multilingual embeddings: a text's vector is the weighted sum of its tokens' vectors."""

import json
import os
import platform
import threading
import unicodedata
import zlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dejatext.errors import ClusterError, ModelError
from dejatext.similarity.download import DEFAULT_MODEL, TOKENIZER, WEIGHTS, cache_name, load_file
from dejatext.similarity.token_table import DIMENSIONS, Tokens, make_table, read_embeddings
from dejatext.similarity.unigram import Unigram, make_pieces
from dejatext.store.cache import cached_array
from dejatext.tasks.kernel import kernel, step
from dejatext.tasks.progress import Progress
from dejatext.text.disguises import find_disguisable, undisguise
from dejatext.text.tokens import code_points

# The languages that the default model was trained to align, from its model card.
_CODES = (
    "ar bg bs ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn "
    "mr ms my nl nn no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
)
_LANGUAGES = frozenset(_CODES.split())
_MULTILINGUAL_FROM = 100_000  # tokens; a model with fewer is taken to know English only
_LANES = 16  # sums that a processor can keep at once, each in a fixed order
_loading = threading.Lock()


class Embedding:
    """A loaded model. It can be shared by threads."""

    def __init__(self, model: str, progress: Progress) -> None:
        @cache
        def described() -> str:
            stored = cached_array(
                f"{name}-tokenizer", lambda: load_file(model, TOKENIZER, _read_tokenizer, progress)
            )
            return stored.tobytes().decode()

        @cache
        def weights() -> NDArray[np.float32]:
            return load_file(model, WEIGHTS, read_embeddings, progress)

        def derive_table() -> NDArray[np.void]:
            vectors = weights()
            if len(vectors) < len(json.loads(described())["model"]["vocab"]):
                raise ModelError(
                    f"The tokenizer and the weights of {model} do not belong together."
                )
            progress.start("Preparing the model, once")
            return make_table(vectors, described(), self.tokenise)

        name = cache_name(model)
        pieces = cached_array(f"{name}-pieces", lambda: make_pieces(described()))
        self._cut = Unigram(pieces) if len(pieces) else _by_library(described())
        self.name = model
        checksum = cached_array(f"{name}-digest", lambda: np.array([zlib.crc32(weights().data)]))
        self.digest = f"{checksum[0]:08x}"
        """Of the weights: equal by name or from a folder, and on any machine."""
        self.table = cached_array(f"{name}-table", derive_table)
        """A `TOKEN` record for each token."""
        weights.cache_clear()
        described.cache_clear()
        self.languages = _LANGUAGES if len(self.table) >= _MULTILINGUAL_FROM else frozenset(["en"])

    def __reduce__(self) -> tuple[Any, ...]:
        """It is too large to send, so a worker of a cluster loads it from its cache or a folder."""
        name = os.path.realpath(self.name) if Path(self.name).is_dir() else self.name
        return _load_on_worker, (name, self.digest)

    def sharing_cores(self) -> AbstractContextManager[object]:
        """While workers multiply their own small matrices, more threads only get in the way."""
        from threadpoolctl import threadpool_limits

        limits: AbstractContextManager[object] = threadpool_limits(1, "blas")
        return limits

    def tokenise(self, texts: Sequence[str]) -> Tokens:
        """All the tokens in one array, and where each text's start and the last one's end."""
        ends = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum()
        return self.tokenise_spans("".join(texts), np.column_stack([np.append(0, ends)[:-1], ends]))

    def tokenise_spans(self, text: str, spans: NDArray[np.int64]) -> Tokens:
        """The same, of parts of one text. The few that are not plain are mended and put last."""
        codes, spans = code_points(text), np.ascontiguousarray(spans.clip(0, len(text)))
        odd = find_disguisable(text, codes)
        if len(odd) and len(rows := np.flatnonzero(np.diff(odd.searchsorted(spans)))):
            parts = (text[start:end] for start, end in spans[rows].tolist())
            mended = [unicodedata.normalize("NFKC", undisguise(part)) for part in parts]
            ends = np.cumsum([len(text), *map(len, mended)])
            spans[rows, 0], spans[rows, 1] = ends[:-1], ends[1:]
            codes = np.append(codes, code_points("".join(mended)))
            codes.flags.writeable = False
        return self._cut(codes, spans)


def _read_tokenizer(path: Path) -> NDArray[np.uint8]:
    import tokenizers

    tokenizers.Tokenizer.from_file(str(path))
    return np.fromfile(path, np.uint8)


def _by_library(described: str) -> Callable[[NDArray[np.uint32], NDArray[np.int64]], Tokens]:
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_str(described).compile()

    def cut(codes: NDArray[np.uint32], spans: NDArray[np.int64]) -> Tokens:
        texts = [codes[start:end].tobytes().decode("utf-32-le") for start, end in spans.tolist()]
        encodings = tokenizer.encode_batch(
            texts, add_special_tokens=False, padding=None, truncation=None
        )
        bounds = np.cumsum([0, *map(len, encodings)])
        tokens = chain.from_iterable(encoding.ids for encoding in encodings)
        return np.fromiter(tokens, np.int32, bounds[-1]), bounds

    return cut


def load_embedding(
    model: str | os.PathLike[str] | None = None, progress: Progress | None = None
) -> Embedding:
    """A model by its name on huggingface.co, or from a folder. Only the first use downloads it.

    `ModelError` says why it could not be had.
    """
    name = os.fspath(model or DEFAULT_MODEL)
    with _loading:
        slot = _slot(cache_name(name), os.environ.get("DEJATEXT_CACHE"))
        if not slot:
            slot.append(Embedding(name, progress or Progress()))
        return slot[0]


def _load_on_worker(name: str, digest: str) -> Embedding:
    worker = f"A worker on {platform.node()}"
    remedy = "Name a model folder that all machines share with --model, or use --words-only."
    try:
        embedding = load_embedding(name)
    except ModelError as error:
        raise ClusterError(f"{worker} cannot load the model. {error} {remedy}") from error
    if embedding.digest != digest:
        raise ClusterError(f"{worker} has another version of {name}. {remedy}")
    return embedding


@lru_cache(maxsize=2)
def _slot(*_: object) -> list[Embedding]:
    """Where a process keeps the models that it last used."""
    return []


def unit_rows(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-9)[:, None], np.float32)


@step
def normalise(vectors: NDArray[np.float32]) -> None:
    """As `unit_rows`, in a kernel and in place."""
    squares = np.empty(_LANES, np.float32)
    for row in range(len(vectors)):
        squares[:] = 0
        for start in range(0, DIMENSIONS, _LANES):
            for lane in range(_LANES):
                squares[lane] += vectors[row, np.uint64(start + lane)] ** 2
        scale = np.float32(1 / max(np.sqrt(squares.sum()), 1e-9))
        for axis in range(DIMENSIONS):
            vectors[row, axis] *= scale


@kernel
def add_vectors(
    table: NDArray[np.void], tokens: NDArray[np.int32], bounds: NDArray[np.int64]
) -> NDArray[np.float32]:
    """The weighted sum of the vectors of each text's tokens."""
    sums = np.zeros((len(bounds) - 1, DIMENSIONS), np.float32)
    for text in range(len(sums)):
        total = sums[text]
        for token in tokens[bounds[text] : bounds[text + 1]]:
            vector, weight = table[token]["vector"], table[token]["weight"]
            for axis in range(DIMENSIONS):
                total[axis] += weight * vector[axis]
    return sums
