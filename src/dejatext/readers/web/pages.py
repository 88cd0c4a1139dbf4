"""What the readers of web archives share: how a page is named, and how it becomes a document."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from dejatext.readers.files import FileInfo
from dejatext.readers.formatted import SECONDS, explain_failure
from dejatext.readers.names import one_line
from dejatext.readers.outcome import MAX_SIZE, NotReadError, too_large, vet
from dejatext.readers.zips import unpacks_too_far
from dejatext.tasks.isolated import Job
from dejatext.text.document import Document


@dataclass(frozen=True, slots=True)
class WebPage:
    """What is known of a page before it is parsed."""

    archive: FileInfo
    number: int
    """Its place in the archive, which tells two captures of one address apart."""
    name: str
    metadata: Mapping[str, object]

    def job(
        self, parse: Callable[[], Document | None], size: int, seconds: float = SECONDS
    ) -> Job[list[Document]]:
        """In a worker, so that a page that hangs its parser costs only itself."""
        seconds *= 1 + size / 1e6
        return Job(
            partial(self.read, parse),
            seconds,
            size,
            lambda error: self.unread(explain_failure(error, seconds)),
        )

    def read(self, parse: Callable[[], Document | None]) -> list[Document]:
        """`parse` gives None for what turns out to be no text."""
        try:
            document = parse()
        except NotReadError as error:
            return self.unread(error)
        return [] if document is None else [self._label(document)]

    def unread(self, error: NotReadError) -> list[Document]:
        return [self._label(Document("", status=error.status, reason=error.problem))]

    def _label(self, document: Document) -> Document:
        where = f"{self.name}, in {self.archive.name},"
        named = replace(
            document,
            name=self.name,
            reason=document.reason and one_line(f"{where} {document.reason}"),
            origin=f"{self.archive.origin}:{self.number}",
            metadata={**self.metadata, **document.metadata},
        )
        return vet(self.archive.assign(named), where)


def over_limit(size: int) -> NotReadError:
    """Why a record that is larger than its file allows was passed over."""
    return too_large() if size > MAX_SIZE else unpacks_too_far()


def stopped(error: NotReadError, where: str, last: str) -> NotReadError:
    """`error`, with the place from which the archive was not read."""
    kept = f"The last page before that is {last}" if last else "No page comes before that."
    return NotReadError(f"{error.problem} It was not read from {where} on. {kept}", error.status)
