"""Saying that a step of a document's check failed."""

from dataclasses import replace

from dejatext.detect.result import CheckedDocument
from dejatext.text.document import Status


def checked_in_part(checked: CheckedDocument, problem: str) -> CheckedDocument:
    """It keeps its matches. `problem` is the rest of a sentence that begins with its name."""
    reason = f"{checked.reason} {checked.name} {problem}.".lstrip()
    return replace(checked, status=Status.PARTLY_READ, reason=reason)
