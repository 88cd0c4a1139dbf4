"""Whose work a file is: from the names in a course platform's export, or from a folder level.

Two files of one submission are never compared, so a false grouping would hide a real pair.
Files whose grouping is in doubt stay apart, and share a `perhaps`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from dejatext.errors import InputError
from dejatext.readers.platforms.claims import NOBODY, Claim, Owner, shared_start
from dejatext.readers.platforms.layouts import LAYOUTS, Sighting, sight
from dejatext.text.document import Document


class Submissions:
    """Labels files by their names, such as `export.zip/doe_40112_8812340_essay.docx`."""

    def __init__(self, group_by: int | str | None) -> None:
        self._group_by = group_by
        self._is_by_level = isinstance(group_by, int) and group_by > 0
        self._owners: dict[tuple[str, int, tuple[str, str]], Owner] = {}
        """By folder, layout and person."""
        self._certain: set[tuple[int, tuple[str, str]]] = set()
        self._folders: defaultdict[str, dict[str, int]] = defaultdict(dict)
        """The folders that have a `local` submission of one name, numbered."""
        self._first_in: dict[str, str] = {}
        self.students: dict[str, str] = {}
        """By submission, the name on a receipt. That is read before the files that it lists."""

    def learn(self, files: Iterable[tuple[str, int]]) -> None:
        """See the names and sizes of a folder's files together: one name alone proves little."""
        if self._group_by is not None and not self._is_by_level:
            return
        folders: defaultdict[tuple[str, int], dict[Claim, None]] = defaultdict(dict)
        for name, size in files:
            for folder, layout, claim in sight(name):
                if (folder, layout, claim.person) not in self._owners:
                    folders[folder, layout][claim._replace(size=size)] = None
        for (folder, layout), claims in folders.items():
            owners = LAYOUTS[layout].judge(list(claims))
            for person in dict.fromkeys(claim.person for claim in claims):
                owner = self._set_apart(owners.get(person, NOBODY), folder)
                self._owners[folder, layout, person] = owner
                if owner.submission:
                    self._certain.add((layout, person))

    def _set_apart(self, owner: Owner, folder: str) -> Owner:
        if not owner.local:
            return owner
        folders = self._folders[owner.submission]
        number = folders.setdefault(folder, len(folders) + 1)
        return owner._replace(submission=f"{owner.submission} [{number}]") if number > 1 else owner

    def label(self, name: str, level: int) -> Owner:
        """The owner of a file that was learnt, and is `level` steps below the named path."""
        if self._group_by is None:
            owners = [owner for _, owner in self._recognise(name)]
            # The outermost wins: a student does not become another by naming a file after them.
            return min(owners, key=lambda each: not each.submission, default=NOBODY)
        if isinstance(self._group_by, int) and 0 < self._group_by < level:
            submission = "/".join(name.split("/")[: self._group_by - level])
            self._refuse_merger(name, submission)
            return Owner(submission)
        return NOBODY

    def student(self, name: str) -> str:
        """Whom a platform names in this path or end of a path, wherever it lies, or nothing."""
        for _, number, claim in sight(name):
            layout = LAYOUTS[number]
            if layout.personal and (
                (number, claim.person) in self._certain
                or layout.judge([claim]).get(claim.person, NOBODY).submission
            ):
                return claim.label
        return ""

    def _recognise(self, name: str) -> Iterator[tuple[Sighting, Owner]]:
        for sighting in sight(name):
            folder, layout, claim = sighting
            owner = self._owners.get((folder, layout, claim.person), NOBODY)
            if owner != NOBODY:
                yield sighting, owner._replace(attempt=claim.attempt if owner.submission else "")

    def _refuse_merger(self, name: str, submission: str) -> None:
        """A folder that the platform puts around a class is never one student's."""
        for sighting, owner in self._recognise(name):
            if owner.submission and LAYOUTS[sighting.layout].wrapped:
                if self._first_in.setdefault(submission, owner.submission) != owner.submission:
                    raise InputError(
                        f"--group-by {self._group_by} makes several students one submission, "
                        f"{submission}. Leave it out: {owner.export} exports are recognised."
                    )
                return


def confirm_grouping(documents: Iterable[Document], group_by: int | str) -> Iterator[Document]:
    """Pass the documents on, and raise `InputError` at the end if `group_by` was a slip."""
    labels: set[str] = set()
    folders: set[tuple[str, ...]] = set()
    """Those inside the submission, while there is only one."""
    columns: dict[str, object] = {}
    for document in documents:
        if document.submission or document.status.has_text:
            labels.add(document.submission)
        if len(labels) == 1:
            columns = columns or dict(document.metadata)
            if document.name.startswith(inside := f"{document.submission}/"):
                folders.add(tuple(document.name.removeprefix(inside).split("/")[:-1]))
        yield document
    if labels <= {""} and isinstance(group_by, str):
        others = f" The other columns are: {', '.join(columns)}." if columns else ""
        raise InputError(
            f'--group-by "{group_by}" applies to nothing: no row has a value in such a column.'
            + (others or " For files, give a folder level, such as 1.")
        )
    if labels <= {""}:
        raise InputError(
            f"--group-by {group_by} applies to nothing: no file is in a folder at that level. "
            "Level 1 is the folders directly inside the named folder or archive."
        )
    leaves = folders - {each[:depth] for each in folders for depth in range(len(each))}
    if isinstance(group_by, int) and len(labels) == 1 and len(leaves) > 1:
        level = group_by + 1 + shared_start(leaves)
        raise InputError(
            f"--group-by {group_by} makes everything one submission, {labels.pop()}. "
            f"The folders inside it are level {level}."
        )
