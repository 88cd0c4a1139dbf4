"""The limit on a text that only repeats itself: a tiny zip can hold one that takes minutes."""

import zlib

FREE_LENGTH = 5_000_000
"""A text of so many characters may repeat itself at will."""

_RATIO = 40  # Prose packs to a third.
_SAMPLES, _SAMPLE_LENGTH = 16, 1 << 16


def is_too_repetitive(text: str) -> bool:
    if len(text) <= FREE_LENGTH:
        return False
    starts = range(0, len(text), len(text) // _SAMPLES + 1)
    samples = (text[at : at + _SAMPLE_LENGTH].encode("utf-8", "replace") for at in starts)
    return sum(len(each) > _RATIO * len(zlib.compress(each, 1)) for each in samples) > _SAMPLES / 2
