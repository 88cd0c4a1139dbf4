"""Languages that have two scripts: Serbian in Cyrillic or Latin, Chinese traditional or simplified.

The tokeniser's table is frozen, since libraries store its hashes, so texts are respelled instead.
A respelled text has the same length, and its words have the same offsets.
"""

import re
from functools import cache
from pathlib import Path

CHINESE_TABLE = Path(__file__).with_name("chinese.txt")
"""A line for each character: simplified, as in Taiwan, as in Hong Kong, and any other forms."""

_CYRILLIC = "абвгдђежзијклљмнњопрстћуфхцчџш"
_LATIN = "abvgdđežzijklǉmnǌoprstćufhcčǆš"  # Unicode has one code point for each of lj, nj and dž.
_TO_LATIN = str.maketrans(_CYRILLIC + _CYRILLIC.upper(), _LATIN + _LATIN.upper())
_TO_CYRILLIC = {latin: cyrillic for cyrillic, latin in _TO_LATIN.items()}
_PAIRS = {"lj": "љ", "nj": "њ", "dž": "џ"}
_PAIRS |= {"c\u0301": "ћ", "c\u030c": "ч", "s\u030c": "ш", "z\u030c": "ж"}
_PAIR = re.compile("|".join(sorted({form for p in _PAIRS for form in (p, p.title(), p.upper())})))
_FILLER = "\u0301"  # It stays in its word, and changes no hash.

_ASCII = bytes(range(128))
_BEYOND_LATIN_1 = re.compile("[\u0100-\u04ff\u3400-\u9fff]")
_ANY_CYRILLIC, _SERBIAN_CYRILLIC = re.compile("[а-яђ-џ]"), re.compile("[ђјљњћџЂЈЉЊЋЏ]")
_ANY_ACCENTED, _SERBIAN_LATIN = re.compile("[À-ž\u0300-\u036f]"), re.compile("(?i)[čćđšž\u030c]")
_HAN, _KANA = re.compile("[\u3400-\u9fff]"), re.compile("[\u3041-\u30fa]")
_MIN_HAN = 8


def in_one_script(text: str) -> str:
    """With Serbian in Latin letters and Chinese simplified. Any other text stays as it is."""
    if letters := _telling_letters(text):
        if _is_serbian_cyrillic(letters):
            text = text.translate(_TO_LATIN)
        if _is_chinese(letters):
            text = text.translate(_chinese_tables()[0])
    return text


def in_other_scripts(text: str) -> list[str]:
    """How else the same words may be written. Each is a guess, which is good enough to search."""
    if not (letters := _telling_letters(text)):
        return []
    others = []
    if _is_serbian_cyrillic(letters):
        others.append(text.translate(_TO_LATIN))
    if _is_serbian_latin(letters, len(text)):
        paired = _PAIR.sub(lambda pair: _PAIRS[pair[0].lower()] + _FILLER, text)
        others.append(paired.translate(_TO_CYRILLIC))
    if _is_chinese(letters):
        others += [text.translate(table) for table in _chinese_tables()]
    return [each for each in dict.fromkeys(others) if each != text]


def is_japanese(text: str) -> bool:
    """Its characters have forms of their own, and are not Chinese words."""
    return 10 * _count(_KANA, text) > _count(_HAN, text)


def _telling_letters(text: str) -> str:
    """What is not ASCII, if some of it may be in such a script. English is done with quickly."""
    if text.isascii():
        return ""
    letters = text.encode(errors="ignore").translate(None, _ASCII).decode()
    return letters if _BEYOND_LATIN_1.search(letters) else ""


def _is_serbian_cyrillic(letters: str) -> bool:
    """One letter in 20 is one that Russian, Ukrainian and Bulgarian lack."""
    return 200 * _count(_SERBIAN_CYRILLIC, letters) > _count(_ANY_CYRILLIC, letters)


def _is_serbian_latin(letters: str, length: int) -> bool:
    """Czech has more of other accents, and English that names a Serb has too few."""
    own = _count(_SERBIAN_LATIN, letters)
    return 2 * own > _count(_ANY_ACCENTED, letters) and 2000 * own > length


def _is_chinese(letters: str) -> bool:
    return _count(_HAN, letters) >= _MIN_HAN and not is_japanese(letters)


def _count(letter: re.Pattern[str], text: str) -> int:
    return letter.subn("", text)[1]


@cache
def _chinese_tables() -> list[dict[int, str]]:
    lines = CHINESE_TABLE.read_text("utf-8").split()
    return [{ord(form): line[column] for line in lines for form in line} for column in range(3)]
