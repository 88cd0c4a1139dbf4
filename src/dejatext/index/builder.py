"""The one builder of segments: documents are encoded in batches, and the batches merged.

Both steps are tasks. On a cluster they hand each other files in a scratch folder.
"""

import secrets
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from dejatext.fingerprint.seeds import seed_keys
from dejatext.index.corpus import Corpus, Member
from dejatext.index.merging import Columns, Entry, join_columns, merge
from dejatext.index.origin import NOBODY
from dejatext.index.parcels import Parcel, length_of, unwrap
from dejatext.index.records import Record, Records, describe, pack_records
from dejatext.index.segment import BLOCK, Segment, SegmentFiles, count_blocks, spell_layout
from dejatext.index.vectors import encode_meaning
from dejatext.similarity.embedding import Embedding
from dejatext.store.packed import pack_text
from dejatext.store.pages import ArraySet, Pages, sync_folder, write_pages
from dejatext.store.postings import VALUE_BITS, pack
from dejatext.tasks.kernel import kernel
from dejatext.tasks.runner import TASK_SIZE, Runner, batches
from dejatext.text.document import Document
from dejatext.text.rarity import read_words
from dejatext.text.tokens import count_words

_SEGMENT_BLOCKS = 1 << VALUE_BITS - 1  # leaves room for the document that closes a segment
_MAX_REPEATS = 16  # postings of one key in one document, so that a refrain hides no other holder
_REMOTE_TASK_SIZE = 5 * TASK_SIZE
_RECORD_SIZE = 200  # what a document counts for besides its text
_UNCOMPRESSED = 50_000_000  # code points that a run keeps in memory as they are, which is faster


class Encoded(NamedTuple):
    """A document that is ready to be merged."""

    about: Document
    """Without its text, pages and regions."""
    entry: Entry
    words: int
    blocks: int
    size: int
    """The bytes of its postings and its text."""


class Encoder(NamedTuple):
    """What is made of each document."""

    min_words: int
    embedding: Embedding | None
    compact: bool = False
    """For a library: all of its text is compressed."""
    keep_words: bool = False
    """For documents that will be checked too, and so need not be cut into words again."""

    def encode(self, document: Document, first_block: int, compress: bool) -> Columns:
        text = document.text if document.status.has_text else ""
        words = read_words(text)
        keys, offsets = seed_keys(words, self.min_words)
        postings = pack(keys, first_block + offsets // BLOCK)
        postings.sort()
        layout = spell_layout(document).encode()
        chunks = [layout and zstandard.compress(layout), *pack_text(text, compress)]
        row: Columns = {
            "postings": postings[: _thin(postings)],
            "lengths": np.array([len(text)], np.int64),
            "words": np.array([count_words(words)], np.int64),
            "chunks": np.frombuffer(b"".join(chunks), np.uint8),
            "chunk_sizes": np.array(list(map(len, chunks)), np.int64),
        }
        if self.keep_words:
            row["cut"] = words.view(np.uint8)
        return row | (encode_meaning(text, words, self.embedding) if self.embedding else {})


@dataclass(frozen=True, slots=True)
class Builder:
    encoder: Encoder
    runner: Runner
    scratch: Path | None = None
    """If the runner is a cluster, a folder that its workers share."""

    def encode(self, documents: Iterable[Document]) -> Iterator[list[Encoded]]:
        """In batches, and in the order given. Documents are drawn only a little ahead."""
        sent: deque[list[Document]] = deque()

        def tasks() -> Iterator[tuple[list[Document], bool]]:
            size = _REMOTE_TASK_SIZE if self.scratch else TASK_SIZE
            room = 0 if self.scratch or self.encoder.compact else _UNCOMPRESSED
            for batch in batches(documents, lambda each: length_of(each) + _RECORD_SIZE, size):
                sent.append([replace(d, text="", regions=(), pages=(), hidden=()) for d in batch])
                room -= sum(map(length_of, batch))
                yield batch, room <= 0

        parcels: set[Path] = set()
        for batch, sizes in self.runner.map(partial(_encode, self.encoder, self.scratch), tasks()):
            abouts = sent.popleft()
            files = [each.file for each in abouts if isinstance(each, Parcel)]
            if files:  # The last may hold documents of the next batch too.
                for spent in (parcels | set(files)) - {files[-1]}:
                    spent.unlink()
                parcels = {files[-1]}
            yield [Encoded(d, Entry(batch, n), *sizes[n]) for n, d in enumerate(abouts)]

    def build(self, encoded: list[Encoded]) -> list[Segment]:
        """Segments for one run, with the documents in this order. Empties `encoded`."""
        groups = list(batches(encoded, lambda each: max(1, each.blocks), _SEGMENT_BLOCKS))
        records = [[Record(e.about.name, describe(e.about)) for e in group] for group in groups]
        entries = [[each.entry for each in group] for group in groups]
        encoded.clear()
        groups.clear()
        packed = [self._keep(pack_records(own), len(own)) for own in records]
        if scratch := self.scratch:
            saved = zip(self.save(entries, scratch), packed, strict=True)
            return [Segment.open(scratch, files, own) for files, own in saved]
        merged = zip((merge(group, self.runner) for group in entries), packed, strict=True)
        return [
            Segment(ArraySet(words), ArraySet(meaning) if meaning else None, own)
            for (words, meaning), own in merged
        ]

    def save(self, groups: Sequence[list[Entry]], folder: Path) -> list[SegmentFiles]:
        """Merge each group into new files. Empties the groups."""
        if not self.scratch:
            return [save_segment(folder, self.runner, None, group) for group in groups]
        spent = {entry.batch for group in groups for entry in group}
        task = partial(save_segment, folder.absolute(), Runner(1), self.scratch)
        saved = list(self.runner.map(task, groups))
        for batch in spent:
            assert isinstance(batch, Path)
            batch.unlink()
        return saved

    def _keep(self, records: ArraySet, entries: int) -> Records:
        if self.scratch:
            records = Pages(self.scratch / write_file(self.scratch, "records", records, sync=False))
        return Records(records, entries)


def build_corpus(documents: Sequence[Document], encoder: Encoder) -> Corpus:
    """Of sources that are few enough for one thread."""
    builder = Builder(encoder, Runner(1))
    segments = builder.build([each for batch in builder.encode(documents) for each in batch])
    return Corpus([Member(each, np.full(len(each), NOBODY)) for each in segments])


def write_file(
    folder: Path, suffix: str, arrays: Mapping[str, NDArray[Any]], *, sync: bool = True
) -> str:
    """Returns its name, which is new each time, so that a task that runs twice spoils nothing."""
    name = f"{secrets.token_hex(8)}.{suffix}"
    write_pages(folder / name, arrays, sync=sync)
    return name


def _encode(
    encoder: Encoder, scratch: Path | None, task: tuple[list[Document], bool]
) -> tuple[ArraySet | Path, list[tuple[int, int, int]]]:
    (documents, compress), rows, sizes, block = task, [], [], 0
    for document in map(unwrap, documents):
        rows.append(row := encoder.encode(document, block, compress))
        blocks = count_blocks(row["lengths"].item())
        sizes.append((row["words"].item(), blocks, row["postings"].nbytes + row["chunks"].nbytes))
        block += blocks
    columns = join_columns(rows, kept=not scratch)
    if scratch:
        return scratch / write_file(scratch, "batch", columns, sync=False), sizes
    return ArraySet(columns), sizes


def save_segment(
    folder: Path, runner: Runner, scratch: Path | None, group: list[Entry]
) -> SegmentFiles:
    words, meaning = merge(group, runner, scratch, for_file=True)
    write = partial(write_file, folder, sync=folder != scratch)
    files = SegmentFiles(write("words", words), write("meaning", meaning) if meaning else "")
    if scratch:
        sync_folder(folder)  # On this machine, whose cache the coordinator cannot flush.
    return files


@kernel
def _thin(postings: NDArray[np.uint64]) -> int:
    """Keep sorted postings once each, and the first `_MAX_REPEATS` of a key. Returns how many."""
    count = repeats = 0
    last = ~np.uint64(0)
    for posting in postings:
        repeats *= (posting ^ last) >> np.uint64(VALUE_BITS) == 0
        postings[np.uint64(count)] = posting
        count += (posting != last) & (repeats < _MAX_REPEATS)
        repeats += posting != last
        last = posting
    return count
