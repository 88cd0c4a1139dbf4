"""How each platform names the files of an export. To know another, add a row to `LAYOUTS`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from dejatext.readers.platforms.canvas import canvas, canvas_anonymous
from dejatext.readers.platforms.claims import (
    Claim,
    Owner,
    Owners,
    export_of,
    names_a_group,
    shared_start,
)
from dejatext.readers.platforms.moodle import moodle, moodle_group

_LONGEST_PATH = 2000  # No platform writes a longer one, and the patterns backtrack.


class Layout(NamedTuple):
    pattern: re.Pattern[str]
    """It begins where a step of a path does. Its named groups are fields of `Claim`."""
    judge: Callable[[list[Claim]], Owners]
    """Given all the claims of one folder. Whoever it leaves out is no student."""
    wrapped: bool = False
    """The platform puts folders of its own around the students'."""
    personal: bool = True
    """The name tells whose work it is in any year, as `Group A` does not."""


def _certain(export: str) -> Callable[[list[Claim]], Owners]:
    return lambda claims: {c.person: Owner(c.label, export_of(export, c.who)) for c in claims}


def _doubtful(claims: list[Claim]) -> Owners:
    return {c.person: Owner(perhaps=c.label) for c in claims}


def _blackboard(claims: list[Claim]) -> Owners:
    """`who` is `Task_user`, and both may hold `_`. The task is what classmates have in common."""
    tasks: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
    for claim in claims:
        tasks[claim.who.partition("_")[0]].add(tuple(claim.who.split("_")))
    owners: Owners = {}
    for names in tasks.values():
        shared = shared_start(name[:-1] for name in names) if len(names) > 1 else 1
        heads = Counter(name[:-1] for name in names)
        for name in names:
            user = "_".join(name[shared:])
            # With one student, or with `Essay_1` beside `Essay_2`, `user` has a part of the task.
            is_unsure = len(names) == 1 or heads[name[:-1]] > 1 or name[-2].isdigit()
            is_group = names_a_group(user)
            perhaps = name[-1] if is_unsure and not is_group else user
            export = export_of("Blackboard", user)
            owners["_".join(name), ""] = Owner(user, export, perhaps=perhaps, local=is_group)
    return owners


def _teams(claims: list[Claim]) -> Owners:
    """A teacher's own `Submitted files/Task/Student` has no versions, or one task for all."""
    handed_in = {(c.who, c.attempt.partition("/")[0]) for c in claims if c.attempt}
    if len({who for who, _ in handed_in}) > 1 or len(handed_in) == 1 or claims[0].proof:
        return {c.person: Owner(c.who, "Microsoft Teams", "", c.who, True) for c in claims}
    return _doubtful(claims) if handed_in or len({c.file for c in claims}) > 1 else {}


def _ilias(claims: list[Claim]) -> Owners:
    """Unlike `Essay_One_Fall_2024` or `History_Essay_Section_1`, logins and ids are personal."""
    people = {c.person for c in claims}
    logins, ids = {who.split("_", 2)[2] for who, _ in people}, {id_ for _, id_ in people}
    if all(re.fullmatch(r"(19|20)\d\d", each) for each in ids):
        return {}
    if len(ids) < len(people) or 2 * len(logins) <= len(people) or len(people) == 1:
        return _doubtful(claims)
    return {c.person: Owner(c.label.replace("_", " "), "ILIAS") for c in claims}


def _at_step(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^/]){pattern}")


_MOODLE = r"_assign(submission|feedback)_(?P<file>[a-z].*)"
_CANVAS = r"_((?P<upload>[1-9]\d+)_(?P<file>[^/]+)|(text|link)(-\d+)?\.html$)"
_STAMP = r"(?P<attempt>\d{4}(-\d\d){5})(?=[_.])"
_FIELD = r"((?!- )[^/])"
_TEAMS = r"((?<=Student Work/)(?=(?P<proof>.)))?((?P<file>Submitted|Working) [Ff]iles(\.zip)?/)+"
_ILIAS_FOLDER = r"(Submissions|Abgaben)(\.zip)?"
_ILIAS_USER = r"[^/_]+_[^/]+_[^/_]+"
ILIAS = _at_step(rf"{_ILIAS_FOLDER}/(?P<who>{_ILIAS_USER})_(?P<id>\d+)/")
BLACKBOARD = _at_step(rf"(?P<who>[^/_]*_[^/]+?)_attempt_{_STAMP}")
BRIGHTSPACE = _at_step(
    rf"(?P<id>\d+)-\d+ - (?P<who>{_FIELD}+?) ?- ({_FIELD}+- )??"
    rf"(?P<attempt>{_FIELD}{{0,30}}?\b20\d\d\b{_FIELD}{{0,15}}?\d[ _:.h]?\d\d{_FIELD}{{0,8}}?)"
    r"(/| - |\.zip)"
)

LAYOUTS = (
    # Ada Byron_101_assignsubmission_file_/essay.docx, or Group A-Ada Byron_101_...
    Layout(_at_step(rf"(?P<who>[^/]+?)_(?P<id>\d+){_MOODLE}"), moodle),
    # Group A_assignsubmission_file/essay.docx
    Layout(_at_step(rf"(?P<who>[^/_]+){_MOODLE}"), moodle_group, personal=False),
    # Task_abyron_attempt_2026-03-05-14-22-31_essay.docx
    Layout(BLACKBOARD, _blackboard),
    # The same, with another language's word for "attempt"
    Layout(_at_step(rf"[^/]+_(?P<who>[^/_]+)_(?!attempt_)[^\W\d_]+_{_STAMP}"), _doubtful),
    # 5510-90417 - Ada Byron - Mar 5, 2026 222 PM/essay.docx, or ... PM - essay.docx
    Layout(BRIGHTSPACE, _certain("Brightspace")),
    # Submitted files/Ada Byron/Task/Version 1/essay.docx, and Working files/Ada Byron/Task/...
    Layout(
        _at_step(rf"{_TEAMS}(?P<who>[^/]+)/((?P<attempt>[^/]+/Version \d+)|[^/]+)/"),
        _teams,
        wrapped=True,
    ),
    # Task/Submissions/Team 7/Byron_Ada_abyron_101/essay.docx
    Layout(
        _at_step(rf"{_ILIAS_FOLDER}/(?P<who>Team)[ _](?P<id>\d+)/{_ILIAS_USER}_\d+/"),
        _certain("ILIAS"),
        wrapped=True,
        personal=False,
    ),
    # Task/Submissions/Byron_Ada_abyron_101/essay.docx
    Layout(ILIAS, _ilias, wrapped=True),
    # LATE_anon_aB3xY_4711001_essay.docx
    Layout(
        _at_step(rf"(?P<proof>LATE_)?(?P<who>anon)_(?P<id>[A-Za-z\d]{{5}}){_CANVAS}"),
        canvas_anonymous,
    ),
    # byronada_LATE_40112_8812340_essay.docx, or byronada_40112_text.html
    Layout(
        _at_step(
            r"(?!(LATE_)?anon_)(?P<who>[^\W\d_][^_/]*(_[^\W\d_][^_/]*){0,3}?)"
            rf"_((?P<proof>LATE_)|late_)?(?P<id>[1-9]\d*){_CANVAS}"
        ),
        canvas,
    ),
)


class Sighting(NamedTuple):
    folder: str
    """The path up to where the layout begins."""
    layout: int
    claim: Claim


def sight(name: str) -> list[Sighting]:
    """The layouts that a path fits, from the outermost."""
    return sorted(_sightings(name[:_LONGEST_PATH]))


def _sightings(name: str) -> Iterator[Sighting]:
    if "_" in name or " " in name:
        for number, layout in enumerate(LAYOUTS):
            for found in layout.pattern.finditer(name):
                parts: dict[str, Any] = found.groupdict("")
                yield Sighting(name[: found.start()], number, Claim(**parts))
