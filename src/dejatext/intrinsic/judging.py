"""From inputs to a `StyleResult`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from dejatext.errors import InputError
from dejatext.intrinsic import combined, oberreuter, seaward, stamatatos, zechner
from dejatext.intrinsic.differences import Describer
from dejatext.intrinsic.finding import Finding
from dejatext.intrinsic.findings import (
    LIMITS,
    Curve,
    DocumentStyle,
    StyleMethod,
    StyleOutcome,
    StylePassage,
    StyleResult,
)
from dejatext.intrinsic.omissions import list_omissions, mark_omissions
from dejatext.intrinsic.prose import Prose, read_prose
from dejatext.readers import Input, read
from dejatext.readers.distinct import each_once, named_apart
from dejatext.readers.options import ReadOptions
from dejatext.tasks.failures import Failure, attempt
from dejatext.tasks.progress import Progress, announce_compiling
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document
from dejatext.text.language import identify_language, name_language
from dejatext.text.rarity import COMMON, read_words
from dejatext.text.tokens import WHOLE, count_words

MIN_WORDS, MIN_SENTENCES = 600, 10
MAX_LENGTH = 20_000_000
"""In code points: six times War and Peace."""

_DETECTORS: dict[StyleMethod, Callable[[Prose], Finding]] = {
    StyleMethod.DEFAULT: combined.detect,
    StyleMethod.STAMATATOS: stamatatos.detect,
    StyleMethod.OBERREUTER: oberreuter.detect,
    StyleMethod.ZECHNER: zechner.detect,
    StyleMethod.SEAWARD: seaward.detect,
}
_ENGLISH_ONLY = StyleMethod.ZECHNER, StyleMethod.SEAWARD
_SAMPLE = 200  # sentences that decide the language


def style(
    documents: Input | Iterable[Input],
    *,
    method: StyleMethod | str = StyleMethod.DEFAULT,
    encoding: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    ocr: bool = False,
    ocr_language: str = "eng",
    workers: int | None = None,
    progress: Progress | None = None,
) -> StyleResult:
    """Find the passages whose style breaks from the rest of their document.

    An input is a file, a folder, an archive or a `Document`; a `str` is always a path. A document
    that cannot be read, or is too short to judge, is listed with the reason. `InputError` is
    raised for a missing path, for an unknown method, and when no document could be read.
    """
    method, runner, progress = _method(method), Runner(workers), progress or Progress()
    options = ReadOptions(encoding, text_column, id_column, ocr=ocr, ocr_language=ocr_language)
    found = read(documents, options, workers)
    progress.start("Reading documents")
    named = named_apart(each_once(found, set(), progress), set())
    if not any(document.status.has_text for document in named):
        raise InputError(f"No document could be read. {named[0].reason if named else ''}".strip())
    judged = []
    # The matrices are small, so threads within a worker would only get in the way.
    with announce_compiling(progress), threadpool_limits(1, "blas"):
        progress.start("Looking at style", len(named))
        for each in runner.map(partial(judge_style, method=method), named):
            judged.append(each)
            progress.advance()
    return StyleResult(tuple(sorted(judged, key=lambda each: each.name)), method, LIMITS)


def judge_style(
    document: Document, method: StyleMethod | str = StyleMethod.DEFAULT
) -> DocumentStyle:
    """Look at the style of one document. Safe to call from several threads."""
    method = _method(method)
    result = DocumentStyle(
        document.name, document.text, document.status, StyleOutcome.NOT_JUDGED, document.reason
    )
    judged = attempt(_judge, document, method, result) if document.status.has_text else result
    if isinstance(judged, Failure):
        return replace(result, reason=f"Its style was not judged, because of {judged}.")
    return judged


def _judge(document: Document, method: StyleMethod, result: DocumentStyle) -> DocumentStyle:
    text = document.text
    if len(text) > MAX_LENGTH:
        limit = f"{MAX_LENGTH // 10**6} million characters"
        return replace(result, reason=f"It is over the limit of {limit}. Split it into parts.")
    words = read_words(text)
    if not len(words):
        return replace(result, outcome=StyleOutcome.TOO_SHORT, reason="It has no words.")
    marks = mark_omissions(document)
    prose = read_prose(text, words, marks)
    sample = range(0, len(prose), len(prose) // _SAMPLE + 1)
    result = replace(
        result,
        language=identify_language(" ".join(prose.span(at, at + 1).of(text) for at in sample)),
        words=count_words(words),
        judged_words=int(prose.words["size"].sum()) // WHOLE,
        left_out=list_omissions(text, marks),
    )
    if reason := _too_short(result, len(prose)):
        return replace(result, outcome=StyleOutcome.TOO_SHORT, reason=reason)
    if reason := _unsuited(prose, result.language, method):
        return replace(result, reason=reason)

    finding = _DETECTORS[method](prose)
    return replace(
        result,
        outcome=StyleOutcome.JUDGED,
        passages=_passages(document, prose, finding, result.language),
        curve=_curve(prose, finding),
        not_checked=_caveats(document, result, method),
    )


def _method(name: StyleMethod | str) -> StyleMethod:
    try:
        return StyleMethod(name.lower())
    except ValueError:
        raise InputError(f'There is no method "{name}". Choose {", ".join(StyleMethod)}.') from None


def _too_short(result: DocumentStyle, sentences: int) -> str:
    besides = " of its own prose" if result.left_out else ""
    if result.judged_words < MIN_WORDS:
        return (
            f"Too short to judge: {result.judged_words} words{besides}, and {MIN_WORDS} are needed."
        )
    if sentences < MIN_SENTENCES:
        return (
            f"Too short to judge: {sentences} sentences{besides}, and {MIN_SENTENCES} are needed."
        )
    return ""


def _unsuited(prose: Prose, language: str, method: StyleMethod) -> str:
    sizes = prose.words["size"]
    if np.mean((sizes > 0) & (sizes < WHOLE)) > 0.5:
        return "Style is not judged in scripts that are written without spaces."
    if prose.letters.mean() < 0.3:
        return "It is mostly figures and signs, not prose."
    if method in _ENGLISH_ONLY and language != "en":
        spoken = name_language(language) if language else "no known language"
        return f"The method {method} needs English, and this is in {spoken}. Use the default."
    if method is StyleMethod.DEFAULT and np.mean(prose.words["rarity"] < COMMON) < 0.03:
        return "Hardly any of its words are known function words, so its style was not judged."
    return ""


def _passages(
    document: Document, prose: Prose, finding: Finding, language: str
) -> tuple[StylePassage, ...]:
    if not finding.runs:
        return ()
    describer, places = Describer(prose, language), prose.first_words
    return tuple(
        StylePassage(
            span := prose.span(first, last),
            int(np.count_nonzero(prose.words["size"][places[first] : places[last]])),
            score,
            describer.differences(first, last),
            document.pages_of(span),
        )
        for first, last, score in finding.runs
    )


def _curve(prose: Prose, finding: Finding) -> Curve:
    sentences, first = np.unique(finding.sentences, return_index=True)
    offsets = (prose.starts + prose.ends)[sentences] // 2
    values = np.maximum.reduceat(finding.values, first)
    return Curve(finding.label, tuple(offsets.tolist()), tuple(values.tolist()), finding.threshold)


def _caveats(document: Document, result: DocumentStyle, method: StyleMethod) -> tuple[str, ...]:
    caveats = []
    if (share := 1 - result.judged_words / result.words) >= 0.2:
        caveats.append(f"{share:.0%} of the words were left out, as quoted, cited or not prose.")
    if document.unread_pages:
        caveats.append(f"Not read: {', '.join(map(str, document.unread_pages))}.")
    if method is StyleMethod.DEFAULT and result.language != "en":
        caveats.append(
            "The method was fitted mostly on English, and is less sure in other languages."
        )
    return tuple(caveats)
