"""How an earlier output of each kind is known. An output replaces no other file."""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from dejatext.errors import OutputError
from dejatext.store.atomic import write_whole
from dejatext.store.paths import real_path

_HEAD_BYTES = 4096
_HEADER = rb'\{\s*"generator": "dejatext",\s*"format_version": \d+,\s*'
_MARK = b"\xef\xbb\xbf"


@dataclass(frozen=True, slots=True)
class Form:
    noun: str
    fits: Callable[[Path], bool]


def beginning(noun: str, pattern: bytes) -> Form:
    """Files that begin so, once they are unpacked."""
    return Form(noun, lambda file: bool(re.match(pattern, _head(file), re.DOTALL)))


def json_form(command: str, first_field: str) -> Form:
    return beginning(f"JSON of {command}", _HEADER + b'"%b"' % first_field.encode())


def remembered(form: Form) -> Form:
    """Also a file that is just as `remember` saw it: for outputs with no form of their own."""

    def fits(file: Path) -> bool:
        with suppress(OSError):
            if _record(form, file).read_bytes() == _digest(file):
                return True
        return form.fits(file)

    return Form(form.noun, fits)


def remember(form: Form, file: Path) -> None:
    with suppress(OSError, OutputError):  # Then the form alone decides.
        if file.is_file():
            with write_whole(_record(form, file)) as record:
                record.write(_digest(file))


def _record(form: Form, file: Path) -> Path:
    from dejatext.store.cache import cache_folder

    place = form.noun.encode() + os.fsencode(real_path(file))
    return cache_folder() / "outputs" / hashlib.sha256(place).hexdigest()


def _digest(file: Path) -> bytes:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").digest()


def _head(file: Path) -> bytes:
    from dejatext.readers.archives import unpacker

    with file.open("rb") as content:
        head = content.read(_HEAD_BYTES)
        if unpack := unpacker(head):
            content.seek(0)
            with suppress(Exception):  # Each format has errors of its own.
                return unpack(content).read(_HEAD_BYTES)
        return head


def page(noun: str, title: bytes, opening: bytes = b"") -> Form:
    generator = rb'<!doctype html>\s*<html%b.{0,80}<meta name="generator" content="dejatext">'
    return beginning(noun, generator % opening + rb".*?<title>" + title)


# A copy that was saved from a browser may hold the only notes. It has no line break before <head>.
REPORT = page("report of check without saved notes", b"Text reuse report", rb"[^>]*>\s")
TABLE = beginning("table of check", _MARK + b'"document","submission","status","reused_share"')
KEY = beginning("key to pseudonyms", _MARK + b'"pseudonym","stands_for"')
CHECK_JSON = beginning("JSON of check", _HEADER + rb'"settings": \{[^}]*"sources_only"')
CLUSTERS = beginning("list of clusters", _MARK + b'"cluster","group","size"|%b"cluster"' % _HEADER)
STYLE_REPORT = page("report of style", b"Style report")
DEDUP_JSON = beginning("JSON of dedup", _HEADER + rb'"settings": \{[^}]*"threshold"')
PAIRS = beginning("list of pairs", rb'a,b,similarity\n|\{"a": "[^\n]*", "b": "[^\n]*"similarity"')
DUPLICATES = beginning(
    "list of clusters", rb'cluster,name,action,similarity,position\n|\{"cluster": 1, "kept": \{'
)
DROPPED = beginning(
    "list of what was dropped",
    rb'dropped,kept,similarity,dropped_position,|\{"dropped": [^\n]*"dropped_position"',
)
CLOUD_PAGE = page("page of a cloud", b"Opinion cloud")
CLOUD_JSON = json_form("comments cloud", "counts")
CLOUD_PICTURE = beginning(
    "picture of a cloud",
    rb'<svg xmlns="[^"]*" width="\d+" height="\d+" viewBox="[\d ]*" role="img" '
    rb'font-family="Arial, Helvetica, sans-serif">\s*<title>',
)
ACCURACY = beginning("table of accuracy", _MARK + b'"model","comments","accuracy"')
EXPERIMENT_PAGE = page("page of experiments", b"Cross-language experiments")
EXPERIMENT_TABLE = beginning("table of experiments", b"pair,(model|dimensions),|number,languages,")
MODEL = beginning("model", rb'PK\x03\x04.{26}dejatext\.json\{"kind": "[^"]*model"')
# In colour at 90 dots an inch, with nothing else between its size and its pixels.
PLOT = beginning("plot", rb"\x89PNG.{8}IHDR.{8}\x08\x06.{11}pHYs(\0\0\x0d\xd7){2}\x01.{8}IDAT")
