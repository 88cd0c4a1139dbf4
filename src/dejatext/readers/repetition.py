"""The limit on a text that only repeats itself: a tiny zip can hold one that takes minutes."""

import zlib

from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Document, Status

FREE_LENGTH = 5_000_000
"""A text of so many characters may repeat itself at will."""

_RATIO = 40  # Prose packs to a third.
_SAMPLES, _SAMPLE_LENGTH = 16, 1 << 16


def is_repetitive(data: bytes) -> bool:
    return len(data) > _RATIO * len(zlib.compress(data, 1))


def limit_repetition(document: Document) -> Document:
    text = document.text
    if len(text) <= FREE_LENGTH:
        return document
    starts = range(0, len(text), len(text) // _SAMPLES + 1)
    samples = (text[at : at + _SAMPLE_LENGTH].encode("utf-8", "replace") for at in starts)
    if sum(map(is_repetitive, samples)) > _SAMPLES / 2:
        raise NotReadError(
            f"has over {FREE_LENGTH // 10**6} million characters, most of which repeat the same "
            "few words. Delete the repeats, or ask for a new copy.",
            Status.TOO_LARGE,
        )
    return document
