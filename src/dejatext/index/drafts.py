"""Segments in the making: held in this process, or written by a cluster's workers."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from dejatext.fingerprint.segment import TASK_SIZE, Keyed, join_keyed, key_documents
from dejatext.index import vectors
from dejatext.index.handover import map_documents
from dejatext.index.merge import weigh
from dejatext.index.ranges import Place, join_postings, open_postings, part_arrays
from dejatext.index.settings import KEY_WORDS
from dejatext.index.shared_model import SharedModel
from dejatext.index.stored import StoredSegment, body_of, word_arrays
from dejatext.index.writer import sync_folder, write_file
from dejatext.similarity.embedding import Embedding
from dejatext.store.mapped import let_go
from dejatext.store.packed import PackedText
from dejatext.store.pages import Pages, write_pages
from dejatext.store.scratch import Scratch
from dejatext.tasks.runner import Runner, batches
from dejatext.text.document import Document

_TEXT_AT_ONCE = 1 << 21  # bytes read from parts before letting go of them

Content = TypeVar("Content")
_Held = tuple[Keyed, vectors.DocumentVectors | None]
_Place = tuple[Place, int, int]  # with its numbers of blocks and postings


class Draft(NamedTuple):
    """A document that is ready to be stored."""

    about: Document
    """Its name and origin alone."""
    words: int
    weight: int


class Drafter(Protocol[Content]):
    def prepare(self, documents: Iterable[Document]) -> Iterator[list[tuple[Draft, Content]]]:
        """In batches, and in the order given."""

    def write(self, folder: Path, contents: list[Content]) -> tuple[str, str]:
        """The names of a segment's files, which are synced. Empties `contents`."""


@dataclass(frozen=True, slots=True)
class MemoryDrafter:
    embedding: Embedding | None
    runner: Runner

    def prepare(self, documents: Iterable[Document]) -> Iterator[list[tuple[Draft, _Held]]]:
        tasks = batches(documents, lambda document: len(document.text), TASK_SIZE)
        return self.runner.map(partial(_prepare, self.embedding), tasks)

    def write(self, folder: Path, contents: list[_Held]) -> tuple[str, str]:
        meaning = ""
        if self.embedding:
            encoded = [each for _, each in contents if each is not None]
            meaning = write_file(folder, "meaning", vectors.pack(encoded))
        keyed = [each for each, _ in contents]
        contents.clear()
        segment = join_keyed(keyed, self.runner)
        bodies = [body_of(entry) for entry in segment.entries]
        return write_file(folder, "words", word_arrays(bodies, segment.postings)), meaning


@dataclass(frozen=True, slots=True)
class ClusterDrafter:
    """Workers write each batch to `scratch`, and join those into a segment of the library.

    What a lost worker leaves there is named by no commit, and so is swept up.
    """

    model: SharedModel | None
    runner: Runner
    scratch: Path

    def prepare(self, documents: Iterable[Document]) -> Iterator[list[tuple[Draft, _Place]]]:
        task = partial(_prepare_part, self.model, self.scratch)
        return map_documents(task, documents, self.scratch, self.runner)

    def write(self, folder: Path, contents: list[_Place]) -> tuple[str, str]:
        name = join_postings(Scratch(self.scratch), contents, self.runner)
        places = [place for place, _, _ in contents]
        contents.clear()
        task = partial(_join_parts, Scratch(self.scratch), places, name, folder.absolute())
        words, *meaning = self.runner.map(task, ["words", "meaning"] if self.model else ["words"])
        for file in {place.file for place in places}:
            (self.scratch / file).unlink()
            (self.scratch / f"{file}.meaning").unlink(missing_ok=True)
        for path in self.scratch.glob(f"{name}-*"):
            path.unlink()
        return words, "".join(meaning)


def _prepare(embedding: Embedding | None, news: list[Document]) -> list[tuple[Draft, _Held]]:
    prepared = []
    keyed = key_documents(news, KEY_WORDS)
    for (entry, postings), document in zip(keyed, news, strict=True):
        chunks = PackedText.of(entry.text).chunks
        weight = weigh(postings.nbytes + sum(map(len, chunks)), 1, entry.blocks)
        about = Document("", document.name, origin=document.origin)
        encoded = vectors.encode(document.text, embedding) if embedding else None
        draft = Draft(about, entry.words, weight)
        prepared.append((draft, ((entry, postings), encoded)))
    return prepared


def _prepare_part(
    model: SharedModel | None, scratch: Path, news: list[Document]
) -> list[tuple[Draft, _Place]]:
    prepared = _prepare(model.load() if model else None, news)
    keyed = [each for _, (each, _) in prepared]
    file = write_file(scratch, "part", part_arrays(keyed), sync=False)
    if model:
        encoded = [each for _, (_, each) in prepared if each is not None]
        write_pages(scratch / f"{file}.meaning", vectors.pack(encoded), sync=False)
    return [
        (draft, (Place(file, len(news), number), entry.blocks, len(postings)))
        for number, (draft, ((entry, postings), _)) in enumerate(prepared)
    ]


def _join_parts(
    scratch: Scratch, places: Sequence[Place], name: str, folder: Path, suffix: str
) -> str:
    if suffix == "words":
        arrays = _join_words(scratch, places, name)
    else:
        files = {place.file for place in places}
        held = {file: vectors.unpack(Pages(scratch.folder / f"{file}.meaning")) for file in files}
        arrays = vectors.pack([held[place.file][place.entry] for place in places])
    file = write_file(folder, suffix, arrays)
    sync_folder(folder)  # On this machine, whose cache the coordinator cannot flush.
    return file


def _join_words(scratch: Scratch, places: Sequence[Place], name: str) -> dict[str, NDArray[Any]]:
    """The large arrays lie in files, so they take no memory."""
    parts: dict[str, StoredSegment] = {}
    bodies = []
    for place in places:
        if place.file not in parts:
            parts[place.file] = place.open(scratch.folder)
        bodies.append(parts[place.file].body(place.entry))
        let_go(parts[place.file].words)

    def join(chunks: Iterable[bytes]) -> NDArray[np.uint8]:
        own, unreleased = f"{name}-{secrets.token_hex(8)}", 0
        with (scratch.folder / own).open("wb") as file:
            for chunk in chunks:
                unreleased += file.write(chunk)
                if unreleased > _TEXT_AT_ONCE:
                    unreleased = 0
                    for part in parts.values():
                        let_go(part.words)
        return scratch.view(own, np.uint8)

    return word_arrays(bodies, open_postings(scratch, name), join)
