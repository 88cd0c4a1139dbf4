"""Make `src/dejatext/text/characters.npz`. The shipped table comes from Unicode 15.1 (Python 3.13).

A changed table changes word hashes, and so every stored key.
"""

import unicodedata
from pathlib import Path

import numpy as np

from dejatext.text import characters as kinds

# Lower case is folded first, so a letter is listed if either of its cases passes for a Latin one.
LOOK_ALIKES = {
    **dict(zip("авекмнорстухѕіјԁԛԝһӏү", "abekmhopctyxsijdqwhly", strict=True)),  # Cyrillic
    **dict(zip("αβεζηικμνορτυχϳ", "abezhikmvoptyxj", strict=True)),  # Greek
    **dict(zip("օսոհզ", "ounhq", strict=True)),  # Armenian
    **dict(zip("ıȷɑɡ", "ijag", strict=True)),  # Latin variants
}
# Letters that Unicode does not decompose, and spellings that writers and keyboards mix.
SPELLINGS = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ی": "ي", "ى": "ي", "ک": "ك"}

ACCENTS = [
    (0x0300, 0x036F),
    (0x0483, 0x0489),
    (0x0591, 0x05C7),  # Hebrew points
    (0x0610, 0x061A),  # Arabic vowel marks, to 0x06ED
    (0x064B, 0x065F),
    (0x0670, 0x0670),
    (0x06D6, 0x06ED),
    (0x1AB0, 0x1AFF),
    (0x1DC0, 0x1DFF),
    (0x20D0, 0x20FF),
    (0x3099, 0x309A),  # voicing of kana
    (0xFE00, 0xFE2F),
]
IDEOGRAPHS = [(0x2E80, 0x2FDF), (0x3005, 0x3007), (0x3400, 0x9FFF), (0xF900, 0xFAFF)]
KANA = [(0x3040, 0x312F), (0x31F0, 0x31FF), (0xFF66, 0xFF9D)]
ABUGIDAS = [(0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF)]
LISTED = {
    "-\u00ad\u2010\u2011\u2e17": kinds.HYPHEN,
    "'’‘ʼ´`": kinds.APOSTROPHE,
    ".!?…。！？｡．؟۔।॥։።။។": kinds.STOP,
    "\n\r\v\f\u0085\u2028\u2029": kinds.NEWLINE,
    "\u0640\u115f\u1160\u3164\uffa0": kinds.INVISIBLE,  # the Arabic stretch; Hangul fillers
    "\uff9e\uff9f": kinds.ACCENT,
}


def within(character, ranges):
    return any(first <= ord(character) <= last for first, last in ranges)


def is_accent(character):
    return unicodedata.category(character)[0] == "M" and within(character, ACCENTS)


def classify(character):
    category = unicodedata.category(character)
    for listed, kind in LISTED.items():
        if character in listed:
            return kind
    if character.isspace():
        return kinds.SPACE
    if category == "Cf":
        return kinds.INVISIBLE
    if category[0] == "M":
        return kinds.ACCENT if is_accent(character) else kinds.SIGN
    if category == "Nd":
        return kinds.DIGIT
    if within(character, IDEOGRAPHS):  # radicals too: PDFs give them in place of ideographs
        return kinds.IDEOGRAPH
    if category[0] != "L" and category != "Nl":
        return kinds.OTHER
    if within(character, KANA):
        return kinds.KANA
    if within(character, ABUGIDAS):
        return kinds.ABUGIDA
    return kinds.CAPITAL if category in ("Lu", "Lt") else kinds.LETTER


def fold(character):
    if unicodedata.category(character) == "Nd":
        return str(unicodedata.digit(character))
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    letters = "".join(
        SPELLINGS.get(part) or LOOK_ALIKES.get(part, part)
        for part in plain
        if not is_accent(part) and not part.isspace()
    )
    return letters if 1 <= len(letters) <= 3 else character


def main():
    classes = np.zeros(kinds.TABLE_SIZE, np.uint8)
    folds = np.arange(kinds.TABLE_SIZE, dtype=np.uint64)
    for code in range(kinds.TABLE_SIZE):
        classes[code] = kind = classify(chr(code))
        if kind < kinds.ACCENT and not (kind == kinds.ABUGIDA and len(fold(chr(code))) > 1):
            letters = enumerate(fold(chr(code)))
            folds[code] = sum(ord(letter) << kinds.FOLD_BITS * place for place, letter in letters)
    np.savez_compressed(
        Path(kinds.__file__).with_suffix(".npz"),
        classes=classes,
        folds=folds - np.arange(kinds.TABLE_SIZE, dtype=np.uint64),
    )


if __name__ == "__main__":
    main()
