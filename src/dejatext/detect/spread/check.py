"""The coordinator's side of a check, and the task that it sends."""

import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from dejatext.detect.background.usage import Usage
from dejatext.detect.checker import Checker, Job, Outcome, list_jobs
from dejatext.detect.collection import Collection
from dejatext.detect.meaning.matcher import MeaningSearcher
from dejatext.detect.meaning.shelves import Label, plan_shelves
from dejatext.detect.passage import Origin
from dejatext.detect.result import Settings
from dejatext.detect.spread.origins import Layout, SharedOrigins, name_stored, publish
from dejatext.detect.spread.parts import write_part
from dejatext.detect.spread.segments import SegmentBuilder
from dejatext.detect.spread.shelves import ShelfTask, open_shelves, write_shelf
from dejatext.errors import ClusterError
from dejatext.fingerprint.segment import Segment
from dejatext.index.ranges import Place
from dejatext.index.shared_model import SharedModel
from dejatext.index.snapshot import Snapshot, open_snapshot
from dejatext.similarity.embedding import Embedding
from dejatext.store.pages import DamagedFileError
from dejatext.store.scratch import Scratch
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner
from dejatext.text.document import Document
from dejatext.text.rarity import read_words

_opening = threading.Lock()


@dataclass(frozen=True, slots=True)
class _Plan:
    """Names all that a worker opens. It grows with the segments and shelves, not the documents."""

    scratch: Scratch
    layout: Layout
    shelves: tuple[Label, ...]
    templates: tuple[tuple[str, Place], ...]
    submissions: int
    settings: Settings
    model: SharedModel | None


class ClusterCheck:
    def __init__(
        self,
        scratch: Scratch,
        libraries: list[Snapshot],
        settings: Settings,
        embedding: Embedding | None,
        runner: Runner,
        progress: Progress,
    ) -> None:
        runner.require_shared([library.path.absolute() for library in libraries])
        self._scratch, self._libraries, self._settings = scratch, libraries, settings
        self._runner, self._progress = runner, progress
        self._model = SharedModel.of(embedding) if embedding else None
        self._builder = SegmentBuilder(scratch, settings.min_words, self._model, runner)

    def build(self, documents: Iterable[Document]) -> list[Segment]:
        return self._builder.build(documents)

    def compare(
        self, collection: Collection, usage: Usage | None
    ) -> tuple[list[Outcome], list[list[str]]]:
        """Also returns the uncovered languages of each origin that is in no library."""
        origins, receipts = collection.origins, self._builder.receipts
        for name, array in usage._asdict().items() if usage else ():
            self._scratch.save(f"usage-{name}", array)
        plan = _Plan(
            self._scratch,
            publish(
                self._scratch, origins, [each.place for each in receipts], self._builder.postings
            ),
            self._shelve(collection) if self._model else (),
            self._write_templates([origin.about for origin, _ in collection.templates]),
            collection.submissions,
            self._settings,
            self._model,
        )
        self._progress.start("Comparing", len(collection.documents))
        texts = {document.name: document.text for _, document in collection.documents}
        outcomes: list[Outcome] = []
        try:
            for done in self._runner.map(partial(_check_batch, plan), list_jobs(collection)):
                outcomes += [(replace(each, text=texts[each.name]), rest) for each, rest in done]
                self._progress.advance(len(done))
        except DamagedFileError:
            self._refuse_changed()
            raise
        matches = [match for checked, _ in outcomes for match in checked.matches]
        named = {m.source for m in matches} | {other.source for m in matches for other in m.also}
        # `Collection.sources` lists those of a library's documents that were asked for.
        origins.made.update({n: origins[n] for n, name in name_stored(origins) if name in named})
        return outcomes, [receipt.uncovered for receipt in receipts]

    def _shelve(self, collection: Collection) -> tuple[Label, ...]:
        receipts = self._builder.receipts
        shelves = list(plan_shelves(collection.origins.in_memory, (r.windows for r in receipts)))
        tasks = (
            ShelfTask(n, language, [(o.number, o.owner, receipts[o.number].place) for o in held])
            for n, ((_, language), held) in enumerate(shelves)
        )
        self._progress.start("Indexing meaning", len(shelves))
        for _ in self._runner.map(partial(write_shelf, self._scratch), tasks):
            self._progress.advance()
        return tuple(label for label, _ in shelves)

    def _write_templates(self, templates: list[Document]) -> tuple[tuple[str, Place], ...]:
        if not templates:
            return ()
        written = write_part(self._scratch.folder, self._settings.min_words, None, templates)
        return tuple((entry.about.name, receipt.place) for entry, receipt in written)

    def _refuse_changed(self) -> None:
        for library in self._libraries:
            if open_snapshot(library.path).catalogue != library.catalogue:
                raise ClusterError(
                    f"The library {library.path} was changed before all workers had opened it. "
                    "Run the check again."
                ) from None


def _check_batch(plan: _Plan, batch: list[Job]) -> list[Outcome]:
    with _opening:
        checker, origins = _open(plan)
    outcomes = []
    for job in batch:
        checked, uncovered = checker.check(*job)
        origins.forget()
        outcomes.append((replace(checked, text=""), uncovered))  # The coordinator has the text.
    return outcomes


@lru_cache(maxsize=2)
def _open(plan: _Plan) -> tuple[Checker, SharedOrigins]:
    threading.Thread(target=_close_after, args=[plan.scratch], daemon=True).start()
    origins = SharedOrigins(plan.scratch, plan.layout, bool(plan.model))
    templates = []
    for name, place in plan.templates:
        entry = place.open(plan.scratch.folder).entry(place.entry)
        text = entry.text[:]
        templates.append((Origin(name, text, entry.about, template=True), read_words(text)))
    meaning = None
    if plan.model:
        shelves = list(open_shelves(plan.scratch, plan.shelves))
        meaning = MeaningSearcher(origins, origins.meanings, shelves, plan.model.load())
    usage = None
    if not plan.settings.sources_only:
        usage = Usage(*(plan.scratch.load(f"usage-{name}") for name in Usage._fields))
    return Checker(origins, plan.submissions, templates, plan.settings, usage, meaning), origins


def _close_after(scratch: Scratch) -> None:
    """A worker outlives the check, and deleted files take up room for as long as they are open."""
    while scratch.folder.exists():
        time.sleep(1)
    _open.cache_clear()
