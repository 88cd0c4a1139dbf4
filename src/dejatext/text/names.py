"""Whether words are a person's name, and the ways in which one name is spelt."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files

from dejatext.text.wordnet import base_form, hypernyms

UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
CYRILLIC = re.compile("[\u0400-\u04ff]")

_UNSEEN = re.compile(r"[\u0300-\u036f\u00ad\u200b-\u200d\u2060]|-?\r?\n")
_PLAIN = str.maketrans("øłđıё", "oldiе")
_LATIN = str.maketrans("абвгдезиклмнопрстуфхыэyj", "abvgdeziklmnoprstufhieii", "ьъ") | {
    ord(old): new
    for old, new in zip("жцчшщюяx", ("zh", "ts", "ch", "sh", "shch", "iu", "ia", "ks"), strict=True)
}
_RUSSIAN_CASE = re.compile("(?:ого|ому|[оеыи][ми]|ую|ая|[аяуюеыи])$")
_ABSTRACT = re.compile(
    r"\w{3}(?:[ts]ions?|ity|ities|isms?|ness|ments?|ology|ics|sis|ship|ical|ung|ungen|[hk]eit"
    r"|schaft|ismus|itat|(?:isch|lich)e[rsn]?|cion|idad|ция|ость|ение|ание)$"
)
_LANGUAGES = ("de", "es", "fr", "ru")
_COMMON = 4.3  # on the Zipf scale: about once in 50,000 words


@lru_cache(1 << 16)
def fold_name(word: str) -> str:
    """Without case and accents, which file names often lose, and without a line break."""
    return _UNSEEN.sub("", unicodedata.normalize("NFKD", word.casefold())).translate(_PLAIN)


def is_listed(word: str, kind: str) -> bool:
    """Whether the word stands under the heading `kind` of names.txt."""
    return fold_name(word) in _lists()[kind]


@lru_cache(1 << 16)
def frequency(word: str, language: str = "en") -> float:
    """On the Zipf scale. A language without a list counts as English."""
    from wordfreq import get_frequency_dict, zipf_frequency

    if UNSPACED.match(word):
        return _COMMON * (get_frequency_dict("zh", "small").get(word, 0) > 3e-6)
    language = "ru" if CYRILLIC.match(word) else language
    return zipf_frequency(word, language if language in _LANGUAGES else "en")


def is_ordinary(word: str, language: str = "en") -> bool:
    """Whether it is a word of the language. It may be a name too, as Brown is."""
    if is_listed(word, "given") or is_listed(word, "family"):
        return False
    folded = fold_name(word)
    if is_listed(word, "also words") or _ABSTRACT.search(folded):
        return True
    if language in _LANGUAGES or CYRILLIC.match(word):
        return frequency(word, language) > _COMMON
    # A person or a place in the dictionary is no kind of anything.
    is_noun = hypernyms(base_form(folded, "n") or folded, "n")
    return frequency(word) > 5.2 or bool(is_noun) or _is_verb_or_adjective(folded)


def is_common(word: str, language: str = "en") -> bool:
    """Whether it is an everyday word that is not known as a name."""
    is_frequent = frequency(word, language) > _COMMON
    return is_frequent and is_ordinary(word, language) and not is_listed(word, "also words")


def may_be_name(word: str, language: str = "en") -> bool:
    """Whether it is neither a word such as `essay` or `university`, nor one such as `under`."""
    if any(is_listed(word, kind) for kind in ("given", "family", "also words")) or len(word) == 1:
        return True
    return not is_listed(word, "never") and frequency(word, language) < 5.6


def is_name(words: Sequence[str], language: str = "en") -> bool:
    """Whether these words, found with no label, are more likely a person than a title."""
    if len(words) == 1:
        return _is_chinese_name(words[0])
    if words and is_listed(words[0], "family") and max(map(len, words[1:])) < 5:
        return not any(is_listed(word, "never") for word in words)
    if not words or not all(may_be_name(word, language) for word in words):
        return False
    if any(_ABSTRACT.search(fold_name(w)) and not is_listed(w, "given") for w in words[1:]):
        return False
    if is_listed(words[0], "given") or all(is_listed(word, "also words") for word in words):
        return True
    first, last = words[0], words[-1]
    if len(last) == 1:
        return len(first) > 1 and not is_ordinary(first, language)
    if is_listed(first, "also words") or is_listed(last, "given") or len(first) == 1:
        return frequency(last, language) < _COMMON or not is_ordinary(last, language)
    if not is_ordinary(first, language):
        is_inflected = last.lower().endswith(("s", "ed", "ing")) and not is_listed(
            last, "also words"
        )
        return not (
            is_ordinary(last, language) and (is_inflected or frequency(last, language) > 5.2)
        )
    # Many given names are rare nouns too, as Sierra is.
    is_rare_noun = frequency(first, language) < _COMMON and not _is_verb_or_adjective(first)
    is_rare = frequency(last, language) < _COMMON and not last.lower().endswith(("s", "ed"))
    is_surname = is_rare or is_listed(last, "also words") or not is_ordinary(last, language)
    return is_rare_noun and is_surname and not _ABSTRACT.search(fold_name(first))


def spellings(name: str) -> Iterator[str]:
    """A folded name as it is, and with its umlauts written out or dropped."""
    yield name
    if len(name) > 3:
        yield re.sub("(?<=[aou])e(?=[^aeiou]{2}|[^aeiou][aeiou])", "", name)
        for vowel in re.finditer("(?<![aeiou])[aou](?=[^aeiou].)", name):
            yield f"{name[: vowel.end()]}e{name[vowel.end() :]}"


def romanise(name: str) -> str:
    """One spelling for a folded name in Cyrillic and its usual ones in Latin letters."""
    return re.sub("i+", "i", name.translate(_LATIN).replace("kh", "h")).replace("ie", "e")


def nominatives(word: str) -> list[str]:
    """What a folded Russian word may be a case of, romanised."""
    stem = romanise(_RUSSIAN_CASE.sub("", word))
    return [romanise(word), *(romanise(stem + end) for end in ("", "a", "i", "ia", "aia"))]


def _is_verb_or_adjective(word: str) -> bool:
    return bool(base_form(word, "v") or base_form(word, "a"))


def _is_chinese_name(word: str) -> bool:
    family = 2 if is_listed(word[:2], "family") else 1
    if not UNSPACED.match(word) or not is_listed(word[:family], "family"):
        return False
    return 0 < len(word) - family < 3 and (family == 2 or not frequency(word[:2]))


@cache
def _lists() -> dict[str, frozenset[str]]:
    sections = files("dejatext.text").joinpath("names.txt").read_text("utf-8").split("# ")[1:]
    parts = (section.partition("\n") for section in sections)
    return {heading: frozenset(map(fold_name, words.split())) for heading, _, words in parts}
