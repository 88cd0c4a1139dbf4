"""The parts of a DOCX or PPTX, and the relationships that lead from one to another."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from dejatext.readers.office.tree import Element, child, descendant, local
from dejatext.readers.outcome import NotReadError
from dejatext.readers.xml import parse_xml
from dejatext.readers.zips import Package, open_package


class PackagePart:
    """One file in the package. It is unpacked and parsed only if it is needed, and only once."""

    def __init__(self, package: Package, name: str, parts: dict[str, "PackagePart"]) -> None:
        self.name = name
        self._package = package
        self._parts = parts

    def read(self) -> bytes:
        return self._package.read(self.name)

    @cached_property
    def root(self) -> Element:
        return parse_xml(self.read())

    def by_id(self, reference: Element, attribute: str = "id") -> "PackagePart":
        """The part that an attribute such as `r:id` points to."""
        for key, value in reference.items():
            if key.endswith("relationships}" + attribute) and value in self._relationships:
                return self._part(self._relationships[value][1])
        raise NotReadError(f"is damaged: {self.name} refers to a part that is not there.")

    def find(self, reference: Element, attribute: str) -> "PackagePart | None":
        """The same, for a part that the file can do without."""
        try:
            part = self.by_id(reference, attribute)
        except NotReadError:
            return None
        return part if part.name in self._package else None

    def by_type(self, kind: str) -> "PackagePart | None":
        """The related part of a kind such as `styles`, if the package has it."""
        return next(self.all_of_type(kind), None)

    def all_of_type(self, *kinds: str) -> Iterator["PackagePart"]:
        for kind, name in self._relationships.values():
            if kind in kinds and name in self._package:
                yield self._part(name)

    def _part(self, name: str) -> "PackagePart":
        return self._parts.setdefault(name, PackagePart(self._package, name, self._parts))

    @cached_property
    def _relationships(self) -> dict[str, tuple[str, str]]:
        """For each id, the kind and the name of a part. Links to the outside are left out."""
        folder, file = posixpath.split(self.name)
        listing = posixpath.join(folder, "_rels", file + ".rels")
        found = {}
        for each in parse_xml(self._package.read(listing)) if listing in self._package else ():
            if each.get("TargetMode") != "External":
                target = each.get("Target", "").replace("\\", "/")
                name = posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
                kind = each.get("Type", "").rpartition("/")[2]
                found[each.get("Id", "")] = kind, name if name in self._package else unquote(name)
        return found


def main_part(data: bytes, root: str, kind: str) -> PackagePart:
    """The part to start from, whose root element must have this name."""
    part = PackagePart(open_package(data), "", {}).by_type("officeDocument")
    if part is None or local(str(part.root.tag)) != root:
        raise NotReadError(f"is damaged, or is not {kind}.")
    return part


def alternative(content: Element) -> Element | None:
    """The one version to read, of something that is saved for both new and old programs."""
    choice, fallback = child(content, "Choice"), child(content, "Fallback")
    if choice is None:
        return fallback
    only_in_fallback = (
        descendant(choice, "t") is None
        and fallback is not None
        and descendant(fallback, "t") is not None
    )
    return fallback if only_in_fallback else choice
