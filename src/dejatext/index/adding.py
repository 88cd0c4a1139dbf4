"""Adding documents, a segment at a time, so that an interruption loses only the last."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from dejatext.errors import OutputError
from dejatext.index.builder import Builder, Encoded, write_file
from dejatext.index.compaction import MAX_WEIGHT, merge_tiers, weigh
from dejatext.index.merging import Entry, join_columns, merge_columns
from dejatext.index.records import Record
from dejatext.index.segment import Segment
from dejatext.index.settings import model_settings
from dejatext.index.terms import has_terms, pack_terms, terms_of
from dejatext.index.vectors import encode_meaning, pack_meaning
from dejatext.index.writer import Writer
from dejatext.readers.distinct import distinct_names
from dejatext.similarity.embedding import Embedding
from dejatext.store.pages import ArraySet
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import TASK_SIZE, Runner, batches
from dejatext.text.document import Document
from dejatext.text.rarity import read_words

_MOST_SECONDS = 30  # of work that is not yet committed


@dataclass(frozen=True, slots=True)
class Adder:
    writer: Writer
    builder: Builder
    progress: Progress

    def store(self, news: Iterable[tuple[Document, Record]]) -> Iterator[Record]:
        """Yield each record once it is committed, with the place of what it has replaced."""
        records: deque[Record] = deque()

        def documents() -> Iterator[Document]:
            for document, record in news:
                records.append(record)
                yield document

        waiting: list[tuple[Encoded, Record]] = []
        weight, since = 0, time.monotonic()
        for done in self.builder.encode(documents()):
            weight += sum(weigh(each.size, 1, each.blocks) for each in done)
            waiting += ((each, records.popleft()) for each in done)
            done.clear()
            if weight >= MAX_WEIGHT or time.monotonic() - since > _MOST_SECONDS:
                yield from self._commit(waiting, weight)
                weight, since = 0, time.monotonic()
        if waiting:
            yield from self._commit(waiting, weight)

    def complete_vectors(self) -> int:
        """Give vectors to the segments that lack them, and count their documents."""
        writer, embedding = self.writer, self.builder.encoder.embedding
        bare = [row for row in writer.catalogue.segments.values() if not row.meaning]
        if not (embedding and bare):
            return 0
        self.progress.start("Reading the library for meaning", sum(row.entries for row in bare))
        documents, here = 0, Runner()
        for row in bare:
            segment, entries = writer.catalogue.open(row.id), list[Entry]()
            tasks = batches(range(len(segment)), segment.lengths.item, TASK_SIZE)
            for count, batch in self.builder.runner.map(
                partial(_encode, embedding, segment), tasks
            ):
                entries += (Entry(batch, number) for number in range(count))
                self.progress.advance(count)
            columns = merge_columns(entries, here)
            arrays = pack_meaning(columns, here) | pack_terms(columns, segment.blocks)
            row = row._replace(meaning=write_file(writer.folder, "meaning", arrays))
            writer.commit([row], settings=model_settings(embedding))
            documents += int(segment.records.live.sum())
        return documents

    def complete_terms(self) -> None:
        """Store the terms of format 1's segments, which each check would else make again."""
        writer = self.writer
        for row in [row for row in writer.catalogue.segments.values() if row.meaning]:
            segment = writer.catalogue.open(row.id)
            if (old := segment.meaning) and not has_terms(old):
                self.progress.start("Reading the library for rewrites")
                arrays = {name: old.read(name) for name in old}
                arrays |= pack_terms(terms_of(segment), segment.blocks)
                writer.commit([row._replace(meaning=write_file(writer.folder, "meaning", arrays))])

    def tidy(self, here: Runner) -> None:
        """The documents are safe by now, so a lack of room to merge in is no failure."""
        try:
            merge_tiers(self.writer, here)
        except OutputError as error:
            self.writer.recover()
            self.progress.note(f"The library's files will be merged another time. {error}")

    def _commit(self, waiting: list[tuple[Encoded, Record]], weight: int) -> list[Record]:
        """Empties `waiting`, so that the postings are not held twice."""
        writer, embedding = self.writer, self.builder.encoder.embedding
        waiting.sort(key=lambda each: (each[0].about.name, each[0].about.origin))
        new = [each.about for each, record in waiting if not record.segment]
        names = distinct_names(new, set(), partial(writer.catalogue.find, "name"))
        records = [r if r.segment else r._replace(name=next(names)) for _, r in waiting]
        entries = [each.entry for each, _ in waiting]
        waiting.clear()
        (files,) = self.builder.save([entries], writer.folder)
        writer.commit(
            [writer.new_segment(files, records, weight)],
            removed=[record for record in records if record.segment],
            settings=model_settings(embedding) if embedding else None,
        )
        return records


def _encode(embedding: Embedding, segment: Segment, entries: list[int]) -> tuple[int, ArraySet]:
    texts = (segment.text(entry)[:] if segment.records.live[entry] else "" for entry in entries)
    rows = [encode_meaning(text, read_words(text), embedding) for text in texts]
    return len(rows), ArraySet(join_columns(rows, kept=False))
