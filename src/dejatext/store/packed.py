"""Text that is kept compressed, and read back a slice at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import zstandard

_CHUNK = 1 << 14  # code points


class Chunks(Protocol):
    def __getitem__(self, where: slice, /) -> Sequence[bytes]: ...


def pack_text(text: str) -> list[bytes]:
    compress = zstandard.ZstdCompressor(level=1).compress
    parts = (text[at : at + _CHUNK] for at in range(0, len(text), _CHUNK))
    return [compress(part.encode("utf-8", "surrogatepass")) for part in parts]


@dataclass(frozen=True, slots=True)
class PackedText:
    chunks: Chunks
    """As `pack_text` made them."""
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, where: slice) -> str:
        start, end, _ = where.indices(self.length)
        chunks = self.chunks[start // _CHUNK : -(-end // _CHUNK)]
        text = "".join(zstandard.decompress(c).decode("utf-8", "surrogatepass") for c in chunks)
        return text[start % _CHUNK :][: max(0, end - start)]
