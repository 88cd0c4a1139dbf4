"""What every reader shares: the size limit, and how a text or a failure becomes a document."""

import re
from dataclasses import replace

from dejatext.readers.names import one_line
from dejatext.readers.repetition import FREE_LENGTH, is_too_repetitive
from dejatext.text.document import Document, Status

MAX_SIZE = 200_000_000
"""The most bytes in a file, or characters in a row or text. Offsets must fit in an int32."""

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class NotReadError(Exception):
    """A reader gives up. `problem` continues a sentence that begins with the file's name."""

    def __init__(self, problem: str, status: Status = Status.UNREADABLE) -> None:
        super().__init__(problem)
        self.problem = problem
        self.status = status

    def document(self, name: str, origin: str, place: str = "") -> Document:
        """The document that stands for what was not read."""
        reason = one_line(f"{place or name} {self.problem}")
        return Document("", name, self.status, reason, origin)


def too_large() -> NotReadError:
    return NotReadError(
        f"is over the limit of {MAX_SIZE // 10**6} MB for one document. Split it into parts.",
        Status.TOO_LARGE,
    )


def locked() -> NotReadError:
    return NotReadError("is locked with a password. Save a copy without one.", Status.PASSWORD)


def cannot_open(error: OSError) -> NotReadError:
    return NotReadError(f"could not be opened: {error.strerror or error}.")


def vet(document: Document, place: str = "") -> Document:
    """Change the status of a document that has nothing to compare, or too much."""
    if not document.status.has_text:
        return document
    if len(document.text) > MAX_SIZE:
        return too_large().document(document.name, document.origin, place)
    if is_too_repetitive(document.text):
        problem = (
            f"has over {FREE_LENGTH // 10**6} million characters, most of which repeat the same "
            "few words. Delete the repeats, or ask for a new copy."
        )
        unread = NotReadError(problem, Status.TOO_LARGE).document(document.name, "", place)
        return replace(
            document, text="", status=unread.status, reason=unread.reason, regions=(), pages=()
        )
    if not _LETTER_OR_DIGIT.search(document.text):
        problem = "has no letters or digits" if document.text else "is empty"
        reason = one_line(f"{place or document.name} {problem}.")
        return replace(document, status=Status.EMPTY, reason=reason)
    return document
