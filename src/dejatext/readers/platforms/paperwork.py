"""The files that a platform adds to an export: receipts, link pages and overviews."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import dropwhile

from dejatext.readers.outcome import NotReadError
from dejatext.readers.platforms.layouts import BLACKBOARD, BRIGHTSPACE, ILIAS
from dejatext.text.document import Status

_HEADER = re.compile(r"(?!Submission Field:|Comments:)[A-Z][\w ]{1,25}:.{0,300}")
_PRINTED = re.compile(
    r"(Submission Field:|Comments:)?\s*(There (is|are) no student [a-z ]{1,50}\.?)?"
    r"|Files:|No files were attached to this submission\.?|(Original f|F)ilename: .{1,500}"
)
_LINK_PAGE = re.compile(r"(?i)[^/]+_(anon_\w{5}|\d+)_link(-\d+)?\.html|anon_\w{5}_link\.html")
_MOST_WORDS_AROUND_A_LINK = 60


def is_receipt(name: str) -> bool:
    """Blackboard's, by its name. A student's own `.txt` has its name after the time."""
    file = name.rpartition("/")[2]
    found = "_attempt_" in file and BLACKBOARD.match(file[:1000])
    return bool(found and file[found.end() :].lower() == ".txt")


def typed_into(receipt: str) -> str:
    """The submission field and the comments. Any line that is not known to be printed stays."""
    if not receipt.lstrip().startswith("Name:"):
        return receipt
    lines = dropwhile(_HEADER.fullmatch, receipt.lstrip().splitlines())
    kept = ("" if _PRINTED.fullmatch(line.strip()) else line for line in lines)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def student_of(receipt: str) -> str:
    """The files' names have only the login."""
    found = re.match(r"\s*Name: *([^(\n]{1,200})", receipt)
    return found[1].strip() if found else ""


def lists_files(receipt: str) -> bool:
    return "filename: " in receipt.lower()


def bare_receipt() -> NotReadError:
    return NotReadError("is Blackboard's receipt, and nothing was typed into it.", Status.EMPTY)


def refuse_link_page(name: str, head: bytes) -> None:
    """Canvas writes a page that redirects, for a student who handed in a web address."""
    if "_link" not in name or not _LINK_PAGE.fullmatch(name.rpartition("/")[2][-1000:]):
        return
    words = re.sub(rb"<[^<>]*>", b" ", head).split()
    if re.search(rb"(?i)href=|url=", head) and len(words) <= _MOST_WORDS_AROUND_A_LINK:
        raise NotReadError(
            "is only a link: the work that it leads to was not checked. "
            "Open it, save the work, and add that file.",
            Status.EMPTY,
        )


def overviews(
    folder: str, entries: Collection[str], inside: Callable[[str], Iterable[str]]
) -> set[str]:
    """Those of a folder's entries that are the platform's list of who handed in what.

    `folder` is its own name, and `inside` lists the entries of an entry.
    """
    if "index.html" in entries and any(BRIGHTSPACE.match(f"{each[:500]}/") for each in entries):
        return {"index.html"}
    if (sheet := f"{folder}.xlsx") in entries:
        below = (f"{each}/{inner}/" for each in entries for inner in inside(each))
        return {sheet} if any(map(ILIAS.match, below)) else set()
    return set()
