"""Tricks played with characters. The tokeniser sees through them; this flags them."""

import re

import numpy as np
from numpy.typing import NDArray

from dejatext.text.document import Flag

_MIN_WORDS = 3  # one or two are a slip of the keyboard

_FOREIGN = "аеорсухіјѕԁԛԝһӏАВЕКМНОРСТХУІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧօսոհզ"  # they pass for Latin letters
_TO_LATIN = str.maketrans(_FOREIGN, "aeopcyxijsdqwhlABEKMHOPCTXYIJSoABEZHIKMNOPTYXounhq")
_LATIN = "aeopcxyABEKMHOPCTX"  # they pass for Cyrillic ones
_ANY_FOREIGN = re.compile("[\u0370-\u058f]")
_MIXED = re.compile(
    "(?<![^\\W\\d_])(?=[^\\W\\d_]*?(?:[a-zA-Z][\u0370-\u058f]|[\u0370-\u058f][a-zA-Z]))[^\\W\\d_]{3,40}"
)
_POSING_AS_LATIN = re.compile(f"[a-zA-ZÀ-ž{_FOREIGN}]+")
_POSING_AS_CYRILLIC = re.compile(f"[\u0400-\u04ff{_LATIN}]+")
_BROKEN_WORD = re.compile(r"[-\u00ad](?<=[^\W\d_].)[ \t]*\r?\n[ \t]*(?=[^\W\d_])")
_BROKEN_AT_HYPHEN = re.compile(r"-(?=[ \t]*\r?\n)")
_UNSEEN = re.compile("[\u00ad\u200b\u2060-\u2064\u180e\u034f\ufeff\ud800-\udfff]")
_ZERO_WIDTH = "[\u200b-\u200f\u2060-\u2064\u180e\u034f\ufeff\U000e0000-\U000e007f]"
# Persian, Indic scripts, Thai and emoji need these characters; these alphabets do not.
_SPLIT_WORD = re.compile(
    f"{_ZERO_WIDTH}"
    "(?<=[a-zA-ZÀ-žЀ-ӿα-ω\u4e00-\u9fff].)(?=[\u200b-\u200f\u2060-\u2064\ufeff]{0,9}[a-zA-ZÀ-žЀ-ӿα-ω\u4e00-\u9fff])"
)


def find_disguises(text: str) -> tuple[Flag, ...]:
    """Flags for zero-width characters inside words, and for words that mix alphabets to deceive.

    Russian prose, and terms such as "TNFα", raise none.
    """
    if text.isascii():
        return ()
    # Dropping ASCII is ten times as quick as searching it, and mostly leaves little.
    unusual = text.encode(errors="ignore").translate(None, bytes(range(128))).decode()
    flags = []
    if re.search(_ZERO_WIDTH, unusual) and len(_SPLIT_WORD.findall(text)) >= _MIN_WORDS:
        flags.append(Flag.HIDDEN_TEXT)
    if _ANY_FOREIGN.search(unusual):
        mixed = list(_MIXED.finditer(text))
        latin = {word[0] for word in mixed if _POSING_AS_LATIN.fullmatch(word[0])}
        # Whoever types in two alphabets slips now and then, so only a thick patch counts.
        places = [word.start() for word in mixed if _POSING_AS_CYRILLIC.fullmatch(word[0])]
        patch = any(last - first < 400 for first, last in zip(places, places[5:], strict=False))
        if len(latin) >= _MIN_WORDS or patch:
            flags.append(Flag.LOOK_ALIKE_LETTERS)
    return tuple(flags)


def find_disguisable(text: str, codes: NDArray[np.uint32]) -> NDArray[np.int64]:
    """The offsets near which `undisguise`, or NFKC, may change a text with these code points."""
    broken = np.array([each.start() for each in _BROKEN_AT_HYPHEN.finditer(text)], np.int64)
    if text.isascii():
        return broken
    unusual = np.flatnonzero(codes >= 0xA0)
    own = codes[unusual]
    letters = (own >= 0xBF) & (own <= 0x131)
    plain = letters | ((own >= 0x2012) & (own <= 0x2022) & (own != 0x2017))  # dashes, quotes
    return np.sort(np.append(broken, unusual[~plain]))


def undisguise(text: str) -> str:
    """The text as a reader sees it, for a model that knows no tricks. Offsets are not kept."""
    if "\n" in text:
        text = _BROKEN_WORD.sub("", text)
    if text.isascii():
        return text
    text = _UNSEEN.sub("", text)
    if _ANY_FOREIGN.search(text) and any(map(_POSING_AS_LATIN.fullmatch, _MIXED.findall(text))):
        return text.translate(_TO_LATIN)
    return text
