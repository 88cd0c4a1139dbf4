"""Text that is kept in chunks, compressed or not, and read back a slice at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import zstandard

_CHUNK = 1 << 14  # code points


class Chunks(Protocol):
    def __getitem__(self, where: slice, /) -> Sequence[bytes]: ...


def pack_text(text: str, compress: bool = True) -> list[bytes]:
    parts = (text[at : at + _CHUNK] for at in range(0, len(text), _CHUNK))
    chunks = (part.encode("utf-8", "surrogatepass") for part in parts)
    return list(map(zstandard.ZstdCompressor(level=1).compress, chunks) if compress else chunks)


def _unpack(chunk: bytes) -> str:
    """No UTF-8 begins as a frame does."""
    is_frame = chunk.startswith(zstandard.FRAME_HEADER)
    return (zstandard.decompress(chunk) if is_frame else chunk).decode("utf-8", "surrogatepass")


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
        text = "".join(map(_unpack, chunks))
        return text[start % _CHUNK :][: max(0, end - start)]
