"""Getting a model's files, from a folder or from huggingface.co. Only its name is ever sent."""

import io
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from dejatext.errors import ModelError
from dejatext.tasks.progress import Progress

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"

# Libraries hold this revision's vectors. Whoever changes it must change `cache_name` too.
_DEFAULT_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_DEFAULT_SHA256 = {
    TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
}
_PATIENCE = 5  # seconds for the hub to answer at all
_MEGABYTE = 10**6

Content = TypeVar("Content")


def cache_name(model: str) -> str:
    """A name for what is derived from a model. That of a folder changes with its files."""
    identity = model
    if Path(model).is_dir():
        files = [_in_folder(model, name).stat() for name in (TOKENIZER, WEIGHTS)]
        identity = f"{os.path.realpath(model)}{[(f.st_size, f.st_mtime_ns) for f in files]}"
    return f"model-1-{zlib.crc32(os.fsencode(identity)):08x}"


def load_file(
    model: str, name: str, parse: Callable[[Path], Content], progress: Progress
) -> Content:
    """Parse one of a model's files. A damaged download is fetched once more."""
    in_folder = Path(model).is_dir()
    for again in False, True:
        path = _in_folder(model, name) if in_folder else _fetch(model, name, again, progress)
        try:
            return parse(path)
        except Exception as error:  # tokenizers and safetensors raise nothing narrower
            if in_folder or again:
                raise ModelError(f"{path} is damaged or not of a usable model: {error}") from error
            progress.note(f"{path} is damaged, and will be downloaded again.")
    raise AssertionError


def _in_folder(model: str, name: str) -> Path:
    path = Path(model, name)
    if not path.is_file():
        raise ModelError(f"The model folder {model} has no {name}.")
    return path


def _fetch(model: str, name: str, again: bool, progress: Progress) -> Path:
    import huggingface_hub as hub
    from huggingface_hub.errors import HFValidationError

    is_default = model == DEFAULT_MODEL
    revision, known = (_DEFAULT_REVISION, _DEFAULT_SHA256[name]) if is_default else (None, "")
    try:
        cached = hub.try_to_load_from_cache(model, name, revision=revision)
        if isinstance(cached, str) and not again and _is_intact(Path(cached), known):
            return Path(cached)
        # The download itself would keep trying for minutes.
        hub.get_hf_file_metadata(hub.hf_hub_url(model, name, revision=revision), timeout=_PATIENCE)
        bar = _bar(f"Downloading {name} of the model for meaning, once (MB)", progress)
        return Path(
            hub.hf_hub_download(
                model, name, revision=revision, force_download=bool(cached), tqdm_class=bar
            )
        )
    except HFValidationError as error:
        raise ModelError(
            f"The model {model} is neither a folder nor a name on huggingface.co."
        ) from error
    except Exception as error:  # the hub's errors, its HTTP client's, and the file system's
        cause = str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise ModelError(
            f"The model {model} is not a folder, and could not be downloaded ({cause})."
        ) from error


def _is_intact(path: Path, known: str) -> bool:
    """Whether its SHA-256 is the `known` one, or the name that the hub's cache links it to.

    Only the first link counts: with Xet, a second leads on to a file named by another hash.
    """
    import hashlib

    linked = path.readlink().name if path.is_symlink() else ""
    if not known and len(linked) != 64:
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() in (known, linked)


def _bar(stage: str, progress: Progress) -> Any:
    """A tqdm class that draws nothing, and tells `progress` instead."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *_: object, total: int | None = None, initial: int = 0, **__: object):
            super().__init__(total=total, initial=initial, file=io.StringIO())
            progress.start(stage, total and total // _MEGABYTE)
            progress.advance(initial // _MEGABYTE)

        def update(self, n: float | None = 1) -> None:
            before = self.n // _MEGABYTE
            super().update(n)
            progress.advance(int(self.n // _MEGABYTE - before))

    return Bar
