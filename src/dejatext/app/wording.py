"""The command's messages in the app's words."""

import re
from dataclasses import replace
from typing import TypeVar

from dejatext.detect.checked import CheckedDocument, Source
from dejatext.detect.result import Result

_File = TypeVar("_File", bound=Source)

# As static/settings.js labels them.
_OPTIONS = {
    "encoding": "Encoding of text files",
    "group-by": "Author’s folder level or column",
    "id-column": "Column of names",
    "ocr-language": "Language of scans",
    "ocr": "Read scans and photographs",
    "text-column": "Column of texts",
    "words-only": "Compare words only",
}
_OPTION = re.compile(rf"""(^|\. |\s)--({"|".join(_OPTIONS)})(?![\w-])( \d+| "[^"]*")?""")
_PHRASES = {
    r": name (.*) \(--against\)": r": add \1",
    r"add --cited, which .*--web wikipedia:en": "tick “The works that the documents cite” under "
    "“Find sources online”, or one of the search services there",
    r"put an e-mail address in DEJATEXT_CONTACT": "fill in “Contact address”",
    r"To choose the questions, name each with": "To compare one of them alone, name it in",
    r"add --ocr\b": "tick --ocr",
    r"`dejatext index add .*?` (does|gives)": r"Adding any file to it \1",
    r" \(--web-budget\)": " of queries",
    r"original with --model, use": "original, tick",
    r"a new library in another folder": "a new library",
}


def in_app_words(message: str) -> str:
    for pattern, replacement in _PHRASES.items():
        message = re.sub(pattern, replacement, message)
    return _OPTION.sub(_label, message)


def reword(result: Result) -> Result:
    """With the reasons that its report shows in the app's words."""

    def reworded(file: _File) -> _File:
        if isinstance(file, CheckedDocument) and file.web:
            file = replace(file, web=replace(file.web, reason=in_app_words(file.web.reason)))
        return replace(file, reason=in_app_words(file.reason)) if file.reason else file

    documents, sources = map(reworded, result.documents), map(reworded, result.sources)
    return replace(result, documents=tuple(documents), sources=tuple(sources))


def _label(found: re.Match[str]) -> str:
    before, option, value = found.groups("")
    article = "the" if before.isspace() else "The"
    return f"{before}{article} option “{_OPTIONS[option]}”" + (value and f", set to{value},")
