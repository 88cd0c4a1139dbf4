"""The Web's part in a check: pages to add to the sources, and a record for each document."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from dejatext.detect.caveats import Caveat, Code
from dejatext.detect.checked import CheckedDocument
from dejatext.detect.web_sources.probing import Prober, Session
from dejatext.detect.web_sources.queries import PART
from dejatext.index.origin import Origin
from dejatext.online import Service, open_service, service_url
from dejatext.online.record import Coverage, WebSearch
from dejatext.readers.distinct import each_once, named_apart
from dejatext.tasks.progress import Progress
from dejatext.text.document import Document
from dejatext.text.rarity import read_words


class Survey:
    """Making one says where queries will go, and fails if no service answers there."""

    def __init__(self, web: str | Service, budget: int, cache: bool, progress: Progress) -> None:
        progress.note(
            "Short queries, a few words from the documents each, will leave this machine for "
            f"{service_url(web) if isinstance(web, str) else web.url} (at most {budget} per 1,000 "
            "words), and the pages that they find will be downloaded."
        )
        self._session = Session(open_service(web, cache=cache) if isinstance(web, str) else web)
        self._budget, self._progress = budget, progress
        self._searches: dict[str, WebSearch] = {}
        self.url = self._session.service.url

    @property
    def pages(self) -> list[Document]:
        """Each once, even if several addresses led to it."""
        return list({page.name: page for page in self._session.pages.values()}.values())

    def search(
        self, documents: Iterable[Document], templates: Iterable[Document]
    ) -> tuple[list[Document], list[Document]]:
        """Search for each document. Both come back under the names that the check gives them."""
        progress = self._progress
        names: set[str] = set()
        seen: set[str] = set()
        progress.start("Reading documents for the Web")
        supplied = named_apart(each_once(templates, seen, progress), names)
        checked = named_apart(each_once(documents, seen, progress), names)
        # The check refuses a template that it cannot read, whose text must not be sent either.
        if all(each.status.has_text for each in supplied):
            known = [(Origin(t.name, t.text, t), read_words(t.text)) for t in supplied]
            progress.start("Searching the Web", len(checked))
            for document in checked:
                self._searches[document.name] = (
                    Prober(document, known, self._session, self._budget).run()
                    if document.status.has_text
                    else WebSearch(Coverage.NOT_CHECKED, "The document could not be read.")
                )
                progress.advance()
        return checked, supplied

    def record(self, documents: Iterable[CheckedDocument]) -> Iterator[CheckedDocument]:
        return (replace(each, web=self._searches[each.name]) for each in documents)

    def caveats(self) -> Iterator[Caveat]:
        """They name no document, since one student's report shows them too."""
        counts = Counter(search.coverage for search in self._searches.values())
        for coverage, code in (
            (Coverage.NOT_CHECKED, Code.WEB_NOT_CHECKED),
            (Coverage.PARTLY_CHECKED, Code.WEB_PARTLY_CHECKED),
        ):
            if counts[coverage]:
                yield Caveat(code, count=counts[coverage], total=counts.total())
        yield Caveat(Code.WEB_SAMPLED, count=PART)
