"""Adding documents, a segment at a time, so that an interruption loses only the last."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from dejatext.errors import OutputError
from dejatext.fingerprint.segment import TASK_SIZE, Keyed, join_keyed, key_documents
from dejatext.index import vectors
from dejatext.index.catalogue import DocumentRow, SegmentRow
from dejatext.index.identity import distinct_names
from dejatext.index.merge import MAX_WEIGHT, merge_tiers, weigh
from dejatext.index.settings import KEY_WORDS, model_settings
from dejatext.index.stored import body_of, open_segments, word_arrays
from dejatext.index.writer import Writer
from dejatext.similarity.embedding import Embedding
from dejatext.store.packed import PackedText
from dejatext.tasks.progress import Progress
from dejatext.tasks.runner import Runner, batches
from dejatext.text.document import Document

_MOST_SECONDS = 30  # of work that is not yet committed


class _Prepared(NamedTuple):
    keyed: Keyed
    row: DocumentRow
    vectors: vectors.DocumentVectors | None

    @property
    def weight(self) -> int:
        entry, postings = self.keyed
        return weigh(postings.nbytes + sum(map(len, entry.text.chunks)), 1, entry.blocks)


@dataclass(frozen=True, slots=True)
class Adder:
    writer: Writer
    embedding: Embedding | None
    runner: Runner
    progress: Progress

    def store(self, news: Iterable[tuple[Document, DocumentRow]]) -> Iterator[DocumentRow]:
        """Yield each document's row once it is committed."""
        tasks = batches(news, lambda item: len(item[0].text), TASK_SIZE)
        waiting: list[_Prepared] = []
        weight, since = 0, time.monotonic()
        for done in self.runner.map(partial(_prepare, self.embedding), tasks):
            weight += sum(each.weight for each in done)
            waiting += done
            done.clear()
            if weight >= MAX_WEIGHT or time.monotonic() - since > _MOST_SECONDS:
                yield from self._commit(waiting, weight)
                weight, since = 0, time.monotonic()
        if waiting:
            yield from self._commit(waiting, weight)

    def complete_vectors(self) -> int:
        """Give vectors to the segments that lack them, and count their documents."""
        writer = self.writer
        bare = [row for row in writer.catalogue.segments.values() if not row.meaning]
        if not (self.embedding and bare):
            return 0
        self.progress.start("Reading the library for meaning", sum(row.entries for row in bare))
        documents = 0
        for row in bare:
            (segment,) = open_segments(writer.folder, [row], writer.catalogue.documents)
            texts = (segment.body(n).text if on else "" for n, on in enumerate(segment.live))
            tasks = batches(texts, len, TASK_SIZE)
            encoded: list[vectors.DocumentVectors] = []
            for done in self.runner.map(partial(_encode, self.embedding), tasks):
                encoded += done
                self.progress.advance(len(done))
            row = row._replace(meaning=writer.write("meaning", vectors.pack(encoded)))
            writer.commit([row], settings=model_settings(self.embedding))
            documents += len(segment.documents)
        return documents

    def tidy(self) -> None:
        """The documents are safe by now, so a lack of room to merge in is no failure."""
        try:
            merge_tiers(self.writer, self.runner)
        except OutputError as error:
            self.writer.recover()
            self.progress.note(f"The library's files will be merged another time. {error}")

    def _commit(self, waiting: list[_Prepared], weight: int) -> list[DocumentRow]:
        """Empties `waiting`, so that the postings are not held twice."""
        writer = self.writer
        waiting.sort(key=lambda each: (each.keyed[0].about.name, each.keyed[0].about.origin))
        taken = {row.name for row in writer.catalogue.documents.values()}
        names = distinct_names([e.keyed[0].about for e in waiting if not e.row.segment], taken)
        key = writer.new_segment_id()
        rows = [
            row._replace(
                segment=key,
                entry=number,
                name=row.name if row.segment else next(names),
                words=keyed[0].words,
            )
            for number, (keyed, row, _) in enumerate(waiting)
        ]
        meaning = ""
        if self.embedding:
            encoded = [each.vectors for each in waiting if each.vectors is not None]
            meaning = writer.write("meaning", vectors.pack(encoded))
        keyed = [each.keyed for each in waiting]
        waiting.clear()
        segment = join_keyed(keyed, self.runner)
        bodies = [body_of(entry) for entry in segment.entries]
        words = writer.write("words", word_arrays(bodies, segment.postings))
        settings = model_settings(self.embedding) if self.embedding else None
        writer.commit([SegmentRow(key, words, meaning, len(rows), weight)], rows, (), settings)
        return rows


def _prepare(
    embedding: Embedding | None, news: list[tuple[Document, DocumentRow]]
) -> list[_Prepared]:
    keyed = key_documents([document for document, _ in news], KEY_WORDS)
    return [
        _Prepared(each, row, vectors.encode(document.text, embedding) if embedding else None)
        for each, (document, row) in zip(keyed, news, strict=True)
    ]


def _encode(embedding: Embedding, texts: list[PackedText | str]) -> list[vectors.DocumentVectors]:
    return [vectors.encode(text[:], embedding) for text in texts]
