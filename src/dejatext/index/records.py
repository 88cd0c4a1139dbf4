"""The records of a segment: what each entry is called and where it came from, found by hash."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejatext.store.pages import ArraySet
from dejatext.store.postings import KEY_BITS, VALUE_BITS, VALUE_MASK
from dejatext.text.document import Document, Flag, Page, Status

_INDEXED = "name", "identity", "text_digest"
_STORED = 7  # fields of a record


class Record(NamedTuple):
    name: str
    about: str
    labels: str = "{}"
    """The metadata that the user has set. Like `about`, a JSON object."""
    identity: str = ""
    """This and the rest are for a library, to know a document again."""
    text_digest: str = ""
    layout_digest: str = ""
    stamp: str = ""
    """While its file has this stamp, it need not be read again."""
    segment: int = 0
    entry: int = 0
    """Where a library has it. These two are not stored, and `segment` is 0 for a new one."""

    @property
    def place(self) -> tuple[int, int]:
        return self.segment, self.entry

    def document(self) -> Document:
        """Without its text, pages and regions."""
        about = json.loads(self.about)
        return Document(
            "",
            self.name,
            Status(about.get("status", Status.READ)),
            str(about.get("reason", "")),
            str(about.get("origin", "")),
            str(about.get("encoding", "")),
            unread_pages=tuple(Page(*page) for page in about.get("unread_pages", ())),
            flags=tuple(map(Flag, about.get("flags", ()))),
            metadata=about.get("metadata", {}) | json.loads(self.labels),
        )


def describe(document: Document) -> str:
    """The `about` of its record."""
    about = {
        "status": document.status is not Status.READ and document.status,
        "reason": document.reason,
        "origin": document.origin,
        "encoding": document.encoding,
        "unread_pages": [(page.sheet, page.label) for page in document.unread_pages],
        "flags": document.flags,
        "metadata": dict(document.metadata),
    }
    return json.dumps({key: value for key, value in about.items() if value}, default=str)


class Records:
    """One for each entry, unless it was removed. Only those that are asked for are parsed."""

    def __init__(self, arrays: ArraySet, entries: int, segment: int = 0) -> None:
        self.arrays, self._segment = arrays, segment
        arrays.require_types(records=np.uint8, record_starts=np.int64, record_keys=np.uint64)
        arrays.require(len(arrays["record_starts"]) == entries + 1)

    @cached_property
    def live(self) -> NDArray[np.bool_]:
        starts = self.arrays.read("record_starts")
        return starts[1:] > starts[:-1]

    def __getitem__(self, entry: int) -> Record:
        with self.arrays.parsing():
            start, end = self.arrays.read("record_starts", entry, entry + 2).tolist()
            return self._parse(entry, self.arrays.read("records", start, end).tobytes())

    def __iter__(self) -> Iterator[Record]:
        with self.arrays.parsing():
            return iter([self._parse(n, each) for n, each in enumerate(self._encoded()) if each])

    def document(self, record: Record) -> Document:
        with self.arrays.parsing():
            return record.document()

    def find(self, field: str, value: str) -> Iterator[Record]:
        """Those of a library that have this name, identity or text digest."""
        key, keys = _key(field, value), self._keys
        at = int(keys.searchsorted(np.uint64(key)))
        while at < len(keys) and (entry := keys.item(at) ^ key) <= VALUE_MASK:
            if getattr(record := self[entry], field) == value:
                yield record
            at += 1

    def changed(self, changes: Mapping[int, Record | None]) -> ArraySet:
        """The arrays with other records, or none, for some entries."""
        kept = ~np.isin(self._keys & np.uint64(VALUE_MASK), list(changes))
        return _pack(self._encoded(), self._keys[kept], changes)

    @cached_property
    def _keys(self) -> NDArray[np.uint64]:
        return self.arrays.read("record_keys")

    def _encoded(self) -> list[bytes]:
        whole = self.arrays.read("records").tobytes()
        return [whole[a:b] for a, b in pairwise(self.arrays.read("record_starts").tolist())]

    def _parse(self, entry: int, encoded: bytes) -> Record:
        fields = json.loads(encoded)
        self.arrays.require(list(map(type, fields)) == [str] * _STORED)
        return Record._make([*fields, self._segment, entry])


def pack_records(records: Sequence[Record | None]) -> ArraySet:
    return _pack([b""] * len(records), np.zeros(0, np.uint64), dict(enumerate(records)))


def _pack(
    encoded: list[bytes], keys: NDArray[np.uint64], changes: Mapping[int, Record | None]
) -> ArraySet:
    new = []
    for entry, record in changes.items():
        encoded[entry] = json.dumps(record[:_STORED]).encode() if record else b""
        if record and record.identity:
            new += [_key(field, getattr(record, field)) | entry for field in _INDEXED]
    arrays: dict[str, NDArray[Any]] = {
        "records": np.frombuffer(b"".join(encoded), np.uint8),
        "record_starts": np.cumsum([0, *map(len, encoded)], dtype=np.int64),
        "record_keys": np.sort(np.append(keys, np.array(new, np.uint64))),
    }
    return ArraySet(arrays)


def _key(field: str, value: str) -> int:
    spelled = f"{field}\n{value}".encode("utf-8", "surrogatepass")
    digest = hashlib.blake2b(spelled, digest_size=KEY_BITS // 8).digest()
    return int.from_bytes(digest) << VALUE_BITS
