"""What a library's keys and vectors depend on. It answers only where these are the same."""

import zlib
from collections.abc import Mapping
from functools import cache
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from dejatext.errors import InputError
from dejatext.fingerprint.seeds import seed_keys
from dejatext.index.segment import BLOCK
from dejatext.similarity.embedding import Embedding
from dejatext.store.postings import KEY_BITS
from dejatext.text.characters import character_table
from dejatext.text.rarity import read_words

KEY_WORDS = 20
"""Stored keys find every verbatim run of this length."""

_PROBE = (
    "The keeper's ﬁrst log-book, kept since 1874, says that Mrs. Ångström re-\nlit the lamp. "
    "Смотритель зажигал огонь каждый вечер. 灯塔看守人每天晚上点灯。 ผู้ดูแลประภาคาร حارس المنارة "
)


@cache
def word_settings() -> Mapping[str, str]:
    """The digests are of what the code does to a sample, so none can be left behind by a change."""
    words = read_words(_PROBE + " ".join(map("".join, product(ascii_lowercase, repeat=3))))
    parts = {
        "characters": character_table(),
        "rarities": (np.round(words["rarity"] * 16).astype(np.uint8),),
        "keys": seed_keys(words, KEY_WORDS),
    }
    digests = {
        name: "".join(f"{zlib.crc32(array.data):08x}" for array in arrays)
        for name, arrays in parts.items()
    }
    return {"key_words": str(KEY_WORDS), "key_bits": str(KEY_BITS), "block": str(BLOCK), **digests}


def model_settings(embedding: Embedding) -> Mapping[str, str]:
    return {"model": embedding.name, "model_digest": embedding.digest}


def require_words(folder: Path, settings: Mapping[str, str]) -> None:
    if any(settings.get(name) != value for name, value in word_settings().items()):
        raise InputError(
            f"{folder} was built with other word tables than this release has. "
            "Use the release that built it, or build a new library in another folder."
        )


def require_model(folder: Path, settings: Mapping[str, str], embedding: Embedding) -> None:
    if "model" in settings and settings["model_digest"] != embedding.digest:
        other = "its present version" if embedding.name == settings["model"] else embedding.name
        raise InputError(
            f"{folder} was built with the model {settings['model']}, not {other}. Name the "
            "original with --model, use --words-only, or build a new library in another folder."
        )
