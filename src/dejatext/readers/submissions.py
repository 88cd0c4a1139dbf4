"""Whose work a file is: from the names in a course platform's export, or from a folder level.

Two files of one submission are never compared, so a false grouping would hide a real pair,
while a missed one only shows a student matching themself. Doubt means no grouping.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dejatext.errors import InputError
from dejatext.text.document import Document

_MOODLE = re.compile(r"(?P<who>.+?)_(?P<id>\d+)_assign(submission|feedback)_[a-z]")
_CANVAS = re.compile(
    r"(?P<who>[^\W\d_][^_]*(_[^\W\d_][^_]*){0,3}?)_(?P<late>(LATE|late)_)?(?P<id>[1-9]\d*)_"
    r"((?P<upload>[1-9]\d+)_(?P<file>.+)|(text|link)(-\d+)?\.html$)"
)
# Canvas's two numbers are a person and an upload. These are a date or a span of years.
_DAY, _MONTH = r"([12]?\d|3[01])", r"(\d|1[0-2])"
_DATE = re.compile(
    rf"(19|20)\d\d(_\d{{2,4}}|[01]\d(_\d\d|[0-3]\d_\d+))"
    rf"|{_DAY}_({_MONTH}|(19|20)\d\d)|{_MONTH}_{_DAY}"
)
# What people call their files. Canvas has these after the numbers, and a person before them.
_WORK = re.compile(
    r"(^|[\W_])(answer|appendix|article|assignment|body|book|ch|chap|chapter|class|copy|course|data"
    r"|day|doc|document|draft|essay|exam|exercise|file|final|group|homework|hw|img|intro|issue|lab"
    r"|lecture|lesson|letter|log|module|note|page|paper|part|project|question|quiz|report|sample"
    r"|scan|section|source|submission|task|test|text|thesis|unit|v|version|vol|volume|week|work)"
    r"s?\d*($|[\W_])"
)
_FILLERS = ("abstract", "bibliography", "cover", "late", "my", "link", "outline", "references")
_SUBJECT = re.compile(
    r"(\w{2,}(olog|onom|graph|osoph)y|\w{3,}ics|\w*(science|studies)|arts?|bio|business|chem"
    r"|chemistry|comp|cs|econ|education|engl?|engineering|english|hist|history|law|literature|maths?"
    r"|medicine|music|nursing|phil|phys|psych?|soc|stats?|writing)\d*"
)
_MOST_FILES_EACH = 6
"""On average, in a folder with too few names to be plainly a class."""
_PLAINLY_A_CLASS = 8


class _Upload(NamedTuple):
    who: str
    id: str
    number: str | None
    late: bool
    file: str
    """The name that it was uploaded under."""

    @property
    def has_long_numbers(self) -> bool:
        """Canvas counts the people and the uploads of a whole institution."""
        return len(self.id) >= 4 and len(self.number or "") >= 6

    @property
    def title(self) -> str:
        """The file's name without its extension, or the `-1` that Canvas gives a resubmission."""
        return re.sub(r"-\d{1,2}$", "", self.file.rsplit(".", 1)[0])

    @property
    def names_nobody(self) -> bool:
        """Unlike `tides_101_4711_ada_essay.txt`, which may be a topic, two numbers and a person."""
        return names_nobody(self.file)


def names_nobody(file: str) -> bool:
    """Whether a name in lower case says only what kind of work it is, as `final essay 2.doc`."""
    words = re.findall(r"[^\W\d_]{2,}|[^\W\x00-\x7f]", file.rsplit(".", 1)[0])
    return all(_WORK.search(word) or word in _FILLERS for word in words)


class Submissions:
    """Labels files by their names, such as `export.zip/doe_12_34_essay.docx`."""

    def __init__(self, group_by: int | str | None) -> None:
        self._group_by = group_by
        self._students: set[tuple[str, str]] = set()
        self._proven: set[tuple[str, str]] = set()
        """Those whose files are theirs whatever they are called."""
        self._titles: dict[tuple[str, str], str] = {}
        """For those whose files all have one title. Even if that is a person, it is only one."""

    def learn(self, names: Iterable[str]) -> None:
        """See the files of a folder or archive together: one name alone does not prove Canvas."""
        if self._group_by is not None:
            return
        folders: defaultdict[str, set[str]] = defaultdict(set)
        for name in names:
            while name:
                name, _, entry = name.rpartition("/")
                if entry in folders[name]:
                    break
                folders[name].add(entry)
        for entries in folders.values():
            uploads = [upload for entry in entries if (upload := _parse_canvas(entry))]
            self._proven |= {each[:2] for each in uploads if each.late}
            if 2 * len(uploads) >= len(entries) and _is_canvas(uploads):
                self._learn_class(uploads)

    def _learn_class(self, uploads: list[_Upload]) -> None:
        # Canvas numbers a person's second `essay.txt`, so two of them are two people's.
        files = Counter((each[:2], each.file) for each in uploads)
        people = {each[:2] for each in uploads}
        students = people - {who for (who, _), n in files.items() if n > 1}
        self._students |= students
        if any(each.late for each in uploads):
            self._proven |= people
        elif any(each.has_long_numbers for each in uploads):
            titles = {(each[:2], each.title) for each in uploads if each[:2] in students}
            counts = Counter(who for who, _ in titles)
            single = {who: title for who, title in titles if counts[who] == 1}
            self._titles = single | self._titles
            # Most students hand in one piece of work, while a topic has several writers.
            if len(people) >= _PLAINLY_A_CLASS and 2 * len(single) > len(people):
                self._proven |= people

    def label(self, name: str, level: int) -> str:
        """The submission of a file that is `level` steps below the named path, or nothing."""
        parts = name.split("/")
        if self._group_by is None:
            # The outermost wins: a student does not become another by naming a file after them.
            return next(filter(None, map(self._student, parts)), "")
        if isinstance(self._group_by, int) and 0 < self._group_by < level:
            return "/".join(parts[: self._group_by - level])
        return ""

    def _student(self, entry: str) -> str:
        if found := _MOODLE.match(entry):
            return f"{found['who']} ({found['id']})"
        upload = _parse_canvas(entry)
        if upload and (
            upload[:2] in self._proven
            or self._titles.get(upload[:2]) == upload.title
            or (upload[:2] in self._students and upload.names_nobody)
        ):
            return f"{upload.who} ({upload.id})"
        return ""


def confirm_grouping(documents: Iterable[Document], group_by: int | str) -> Iterator[Document]:
    """Pass the documents on, and raise `InputError` at the end if `group_by` was a slip."""
    labels: set[str] = set()
    subfolders: set[str] = set()
    columns: dict[str, object] = {}
    for document in documents:
        labels.add(document.submission)
        if len(labels) == 1:
            columns = columns or dict(document.metadata)
            folder, below, _ = document.name.removeprefix(f"{document.submission}/").partition("/")
            subfolders.update([folder] if below else [])
        yield document
    if labels == {""} and isinstance(group_by, str):
        others = f" The other columns are: {', '.join(columns)}." if columns else ""
        raise InputError(
            f'--group-by "{group_by}" applies to nothing: no row has a value in such a column.'
            + (others or " For files, give a folder level, such as 1.")
        )
    if labels == {""}:
        raise InputError(
            f"--group-by {group_by} applies to nothing: no file is in a folder at that level. "
            "Level 1 is the folders directly inside the named folder or archive."
        )
    if isinstance(group_by, int) and len(labels) == 1 and len(subfolders) > 1:
        raise InputError(
            f"--group-by {group_by} makes everything one submission, {labels.pop()}. "
            f"The folders inside it are level {group_by + 1}."
        )


def _parse_canvas(entry: str) -> _Upload | None:
    found = _CANVAS.match(entry)
    if not found or found["who"] != found["who"].lower():
        return None
    if _WORK.search(found["who"]) or _SUBJECT.fullmatch(found["who"]):
        return None
    if _DATE.fullmatch(f"{found['id']}_{found['upload']}"):
        return None
    file = (found["file"] or entry.rpartition("_")[2]).lower()
    return _Upload(found["who"], found["id"], found["upload"], found["late"] == "LATE_", file)


def _is_canvas(uploads: list[_Upload]) -> bool:
    """There are several people, each id is one person's, and so is each upload."""
    people = {(each.who, each.id) for each in uploads}
    names = len({who for who, _ in people})
    numbered = {(each.number, each.id) for each in uploads if each.number}
    return (
        names > 1
        and len({number for _, number in people}) == len(people)
        and len({number for number, _ in numbered}) == len(numbered)
        and (names >= _PLAINLY_A_CLASS or len(uploads) <= _MOST_FILES_EACH * names)
    )
