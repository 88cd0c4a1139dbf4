"""What `check` and `align` both settle before they compare anything."""

import os

from dejatext.detect.caveats import Caveat, Code
from dejatext.detect.classic import name_limits
from dejatext.detect.result import DEFAULT_METHOD, LOWEST_MIN_WORDS
from dejatext.errors import InputError, ModelError
from dejatext.similarity.embedding import Embedding, load_embedding
from dejatext.tasks.progress import Progress

Model = str | os.PathLike[str] | None

_ONLY_WORDS = Caveat(Code.WORDS_ONLY)


def choose_embedding(
    words_only: bool, model: Model, progress: Progress, method: str = DEFAULT_METHOD
) -> tuple[Embedding | None, list[Caveat]]:
    """The model if it is wanted and can be had, or else what is not checked."""
    if method != DEFAULT_METHOD:
        return None, [*name_limits(method), _ONLY_WORDS]
    if words_only:
        return None, [_ONLY_WORDS]
    try:
        return load_embedding(model, progress), []
    except ModelError as error:
        reason = Caveat(Code.NO_MODEL, private=str(error))
        progress.note(str(reason))
        return None, [reason, _ONLY_WORDS]


def check_min_words(min_words: int) -> None:
    if min_words < LOWEST_MIN_WORDS:
        raise InputError(
            f"The smallest match must be at least {LOWEST_MIN_WORDS} words, not {min_words}: "
            "unrelated texts share shorter runs by chance."
        )
