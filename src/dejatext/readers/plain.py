"""Plain text: one document a file."""

from collections.abc import Iterator
from pathlib import Path

from dejatext.readers.encoding import detect_encoding
from dejatext.readers.outcome import MAX_SIZE, too_large, vet
from dejatext.readers.unsupported import refuse_by_opening, refuse_by_suffix
from dejatext.text.document import Document


def read_plain(path: Path, name: str, origin: str) -> Iterator[Document]:
    """Only a byte order mark is dropped: line ends stay as they are, so that offsets do."""
    refuse_by_suffix(path)
    if path.stat().st_size > MAX_SIZE:
        raise too_large()
    data = path.read_bytes()
    encoding = detect_encoding(data)
    # chardet vouches for every byte but those of a last character that was cut short.
    text = data.decode(encoding, "replace").removeprefix("\ufeff")
    refuse_by_opening(text)
    yield vet(Document(text, name, origin=origin, encoding=encoding))
