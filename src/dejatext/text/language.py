"""Which language a text is in, as CLD2 sees it."""

import re

import pycld2

UNKNOWN = ""

# CLD2 refuses controls, surrogates and code points that are no characters.
_REFUSED = re.compile(
    "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\U0001fffe-\U0010ffff]"
)
_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "un": UNKNOWN}


def identify_language(text: str) -> str:
    """The ISO 639 code of the main language, or `UNKNOWN` if the text is too short to tell."""
    try:
        reliable, _, guesses = pycld2.detect(_REFUSED.sub(" ", text), isPlainText=True)
    except pycld2.error:
        return UNKNOWN
    code: str = guesses[0][1]
    return _CODES.get(code, code) if reliable else UNKNOWN


def name_language(code: str) -> str:
    """Its name in English."""
    names = {_CODES.get(each, each): name for name, each in reversed(pycld2.LANGUAGES)}
    return str(names.get(code, code)).replace("_", " ").title()
