"""Style breaks as an addition to a check. They change no match and no total."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dejatext.detect.checked import CheckedDocument
from dejatext.intrinsic.judging import judge_style
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document, Region, Role


def add_style(
    checked: Sequence[CheckedDocument], read: Iterable[Document], runner: Runner, progress: Progress
) -> list[CheckedDocument]:
    """The `checked` documents in their order, each with its `style`."""
    originals = {document.name: document for document in read}
    progress.start("Looking at style", len(checked))
    styles = {}
    for style in runner.map(judge_style, (_own(originals[c.name], c) for c in checked)):
        styles[style.name] = style
        progress.advance()
    return [replace(each, style=styles[each.name]) for each in checked]


def _own(document: Document, checked: CheckedDocument) -> Document:
    """A handout is bound to differ from the answer, so what is set aside counts as quoted."""
    aside = (Region(m.span, Role.BLOCK_QUOTE) for m in checked.matches if m.is_set_aside)
    regions = sorted((*document.regions, *aside), key=lambda region: region.span.start)
    return replace(document, regions=tuple(regions))
