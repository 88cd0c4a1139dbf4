"""A PAN corpus on disk: `susp/`, `src/` and, for text alignment, `pairs`."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from dejatext.errors import InputError
from dejatext.evaluate.annotations import SUFFIX, Annotation
from dejatext.readers.outcome import NotReadError, cannot_open, vet
from dejatext.text.document import Document, Span, Status


class Parts(NamedTuple):
    """The file of pairs and the two folders of texts, in the order of PAN 2012's arguments."""

    pairs: Path
    sources: Path
    suspicious: Path


class TextFolder:
    """The files in one folder of a corpus and one level below, by their bare names."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lengths: dict[str, int | None] = {}
        try:
            entries = list(os.scandir(folder)) if folder.is_dir() else []
            below = [file for entry in entries if entry.is_dir() for file in os.scandir(entry)]
            self._paths = {file.name: file.path for file in below + entries if file.is_file()}
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error

    def __contains__(self, name: str) -> bool:
        return self.find(name) is not None

    def find(self, name: str) -> str | None:
        """The file's own name. `.txt` may be left off, or added."""
        spellings = name, f"{name}{SUFFIX}", name.removesuffix(SUFFIX)
        return next((each for each in spellings if each in self._paths), None)

    def read(self, name: str) -> Document:
        """The text as PAN counts it: UTF-8, less the byte order mark, line ends untouched."""
        path = self._path(name)
        try:
            # A plain string, since making a Path costs as much as reading a short file.
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123
                text = file.read().decode().removeprefix("\ufeff")
        except OSError as error:
            return cannot_open(error).document(path, path)
        except UnicodeDecodeError as error:
            return NotReadError(f"is not UTF-8 text, at byte {error.start}.").document(path, path)
        # PAN's own texts have a few stray NULs.
        if "\0" in text and text.count("\0") > len(text) // 100:
            return NotReadError("holds binary data, not plain text.").document(path, path)
        return vet(Document(text, path, origin=path, encoding="utf-8"))

    def check_span(self, name: str, span: Span, place: str) -> None:
        """Raise if `span` ends past the text. One that is absent or unreadable has no known end."""
        if name in self and name not in self._lengths:
            document = self.read(name)
            known = document.status in (Status.READ, Status.EMPTY)
            self._lengths[name] = len(document.text) if known else None
        length = self._lengths.get(name)
        if length is not None and span.end > length:
            raise InputError(
                f"{place}: the span {span.start}-{span.end} lies outside {self._path(name)}, "
                f"which has {length} characters."
            )

    def _path(self, name: str) -> str:
        return self._paths[self.find(name) or name]


class PanCorpus:
    """The suspicious documents and the sources in a folder."""

    def __init__(self, folder: Path, parts: Parts | None = None) -> None:
        """`parts` says where they are, if not under their usual names in `folder`."""
        if parts is None and not (folder / "susp").is_dir():
            problem = "it has no susp/ folder" if folder.exists() else "it does not exist"
            raise InputError(f"{folder} is not a PAN corpus: {problem}.")
        for part in (parts.sources, parts.suspicious) if parts else ():
            if not part.is_dir():
                raise InputError(f"{part} is not a folder of texts.")
        parts = parts or Parts(folder / "pairs", folder / "src", folder / "susp")
        self.folder, self._pairs = folder, parts.pairs
        self.suspicious = TextFolder(parts.suspicious)
        self.sources = TextFolder(parts.sources)

    @classmethod
    def beside(cls, truth: Path) -> "PanCorpus | None":
        """The corpus that a truth folder belongs to, or a file or subfolder of it."""
        folder = truth.resolve() if truth.is_dir() else truth.resolve().parent
        candidates = [folder, folder.parent]
        if folder.parent.name == "truth":
            candidates.append(folder.parent.parent)
        return next((cls(near) for near in candidates if (near / "susp").is_dir()), None)

    def read_pairs(self) -> list[tuple[str, str]]:
        """The distinct (suspicious, source) names that `pairs` lists. Every file exists."""
        path = self._pairs
        try:
            lines = path.read_text("utf-8-sig", "surrogateescape").split("\n")
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        pairs = []
        for number, line in enumerate(lines, 1):
            if not (names := line.split()):
                continue
            if len(names) != 2:
                raise InputError(
                    f"{path}, line {number}: expected the names of a suspicious file and a source, "
                    f"not {line[:80]!r}."
                )
            files = []
            for name, texts in zip(names, (self.suspicious, self.sources), strict=True):
                if (file := texts.find(name)) is None:
                    raise InputError(f"{path}, line {number}: no file {name!r} in {texts.folder}.")
                files.append(file)
            pairs.append((files[0], files[1]))
        if not pairs:
            raise InputError(f"{path} lists no pairs.")
        return list(dict.fromkeys(pairs))

    def check_spans(self, annotations: Iterable[Annotation]) -> None:
        """Raise an InputError for the first span that lies outside its document."""
        for annotation in annotations:
            self.suspicious.check_span(annotation.suspicious, annotation.span, annotation.place)
            if annotation.source is not None:
                self.sources.check_span(annotation.source, annotation.source_span, annotation.place)
