"""Reading cases and detections from the XML of every PAN year."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from dejatext.errors import InputError
from dejatext.text.document import Span

CASE_FEATURE = "plagiarism"
SUFFIX = ".txt"
"""Since 2025, PAN's evaluator takes a name with it and without it for the same document."""

_SOURCE_ATTRIBUTES = {"source_reference", "source_offset", "source_length"}
_COUNT = re.compile(r"\s*\+?[0-9]{1,18}\s*")


@dataclass(frozen=True, slots=True)
class Annotation:
    """A true case or a detection. It is external if it names a source, and otherwise intrinsic."""

    suspicious: str
    span: Span
    source: str | None = None
    source_span: Span = field(default=Span(0, 0))
    obfuscation: str = field(default="unspecified", compare=False)
    place: str = field(default="", compare=False)
    """The file and line that it was read from."""

    @property
    def size(self) -> int:
        """The number of characters on both sides."""
        return len(self.span) + len(self.source_span)


def find_xml(path: Path) -> list[Path]:
    """The file itself, or the XML files in a folder and one level below. Hidden ones are passed."""
    try:
        if path.is_file():
            return [path]
        entries = _visible(path)
        below = [file for entry in entries if entry.is_dir() for file in _visible(entry)]
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    return sorted((file for file in entries + below if file.suffix == ".xml"), key=str)


def read_annotations(file: Path, feature: str) -> list[Annotation] | None:
    """The root's children whose name ends with `feature`; None if the root has no `reference`.

    Like PAN's evaluator, this passes over a feature without `this_offset` or `this_length`, and
    takes one that lacks any of the three source attributes for intrinsic.
    """
    found = read_file(file, feature)
    return found[1] if found else None


def read_file(file: Path, feature: str) -> tuple[str, list[Annotation]] | None:
    """As `read_annotations`, with the name of the document, which may have no annotation."""
    (_, root), *children = _read_elements(file)
    if "reference" not in root:
        return None
    return root["reference"], [
        _annotate(root["reference"], attributes, f"{file}, line {line}")
        for line, attributes in children
        if attributes.get("name", "").endswith(feature)
        and "this_offset" in attributes
        and "this_length" in attributes
    ]


def _visible(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if not path.name.startswith(".")]


def _read_elements(file: Path) -> list[tuple[int, dict[str, str]]]:
    """The line and the attributes of the root, then of each of its children."""
    parser = expat.ParserCreate()
    elements = []
    depth = 0

    def enter(_tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if depth <= 1:
            elements.append((parser.CurrentLineNumber, attributes))
        depth += 1

    def leave(_tag: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse_entity(*_declaration: object) -> None:
        raise InputError(
            f"{file}, line {parser.CurrentLineNumber}: PAN XML cannot declare entities."
        )

    parser.StartElementHandler = enter
    parser.EndElementHandler = leave
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(file.read_bytes(), True)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    except expat.ExpatError as error:
        raise InputError(
            f"{file}, line {error.lineno}, column {error.offset + 1}: "
            f"malformed XML, {expat.ErrorString(error.code)}."
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(
            f"{file}, line 1: its encoding is not supported. Save it as UTF-8."
        ) from error
    return elements


def _annotate(suspicious: str, attributes: Mapping[str, str], place: str) -> Annotation:
    external = attributes.keys() >= _SOURCE_ATTRIBUTES
    annotation = Annotation(
        suspicious,
        _span(attributes, "this", place),
        attributes["source_reference"] if external else None,
        _span(attributes, "source", place) if external else Span(0, 0),
        _obfuscation(attributes),
        place,
    )
    if not annotation.size:
        raise InputError(f"{place}: the passage has length 0, so it cannot be scored.")
    return annotation


def _span(attributes: Mapping[str, str], side: str, place: str) -> Span:
    offset, length = (_count(attributes, f"{side}_{part}", place) for part in ("offset", "length"))
    return Span(offset, offset + length)


def _count(attributes: Mapping[str, str], name: str, place: str) -> int:
    value = attributes[name]
    if not _COUNT.fullmatch(value):
        raise InputError(f"{place}: {name} must be a whole number, 0 or more, not {value[:40]!r}.")
    return int(value)


def _obfuscation(attributes: Mapping[str, str]) -> str:
    """One label from the attributes of any year. PAN 2009 marks translations `none` as well."""
    kind = attributes.get("type", "")
    language = attributes.get("this_language", "en")
    if (
        kind == "translation"
        or attributes.get("translation") == "true"
        or attributes.get("source_language", language) != language
    ):
        manual = attributes.get("manual_obfuscation") == "true"
        return "translation-manual" if manual else "translation"
    return attributes.get("obfuscation") or kind or "unspecified"
