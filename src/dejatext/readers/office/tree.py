"""Finding XML elements by their local names, which strict and transitional OOXML share."""

from functools import lru_cache
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element


@lru_cache(maxsize=1024)
def local(name: str) -> str:
    """A tag or an attribute's name without its namespace."""
    return name.rpartition("}")[2]


def child(element: Element | None, *path: str) -> Element | None:
    """The first child of each name in turn."""
    for name in path:
        if element is None:
            break
        element = next(element.iterchildren("{*}" + name), None)
    return element


def children(element: Element | None) -> dict[str, Element]:
    return {} if element is None else {local(str(each.tag)): each for each in element}


def descendant(element: Element, *names: str) -> Element | None:
    return next(element.iter(*("{*}" + name for name in names)), None)


def attributes(element: Element | None) -> dict[str, str]:
    return {} if element is None else {local(name): value for name, value in element.items()}


def attribute(element: Element | None, name: str = "val") -> str | None:
    if element is not None:
        for key, value in element.items():
            if local(key) == name:
                return value
    return None
