"""Canvas's names, as its `lib/content_zipper.rb` makes them: a person, their id, an upload's id.

They resemble ordinary ones: `tides_101_4711_ada.txt` may be a topic, two numbers and a writer.
"""

import re
from collections import defaultdict

from dejatext.readers.platforms.claims import Claim, Owner, Owners, export_of, names_nobody

_DAY, _MONTH = r"([12]?\d|3[01])", r"(\d|1[0-2])"
_DATE = re.compile(
    rf"(19|20)\d\d(_\d{{2,4}}|[01]\d(_\d\d|[0-3]\d_\d+))"
    rf"|{_DAY}_({_MONTH}|(19|20)\d\d)|{_MONTH}_{_DAY}"
)
_WORD_OR_NUMBER = re.compile(r"[A-Z]?[a-z]+\d?|\d+")
_DOCUMENT = re.compile(r"(?i)\.(?!zip|tar|t?gz)\w+$")
_PLAINLY_A_CLASS = 8


def canvas(claims: list[Claim]) -> Owners:
    claims = [
        c for c in claims if c.who == c.who.lower() and not _DATE.fullmatch(f"{c.id}_{c.upload}")
    ]
    people: defaultdict[tuple[str, str], list[Claim]] = defaultdict(list)
    for claim in claims:
        people[claim.person].append(claim)
    # Each id is one person's, and not all uploads have one number.
    uploads = [c.upload for c in claims if c.upload]
    fits = len({c.who for c in claims}) > 1 and len({c.id for c in claims}) == len(people)
    fits = fits and (len(uploads) < 2 or len(set(uploads)) > 1)
    proven = fits and any(c.proof or (len(c.id) >= 4 and not c.upload) for c in claims)
    # Canvas counts the people and the uploads of a whole institution.
    long = any(len(c.id) >= 4 and (len(c.upload) >= 6 or not c.upload) for c in claims)
    # Most students hand in one piece of work, while a topic has several writers.
    single = sum(map(_is_one_work, people.values()))
    whole = fits and long and len(people) >= _PLAINLY_A_CLASS and 2 * single > len(people)
    # A few folders or archives with such names may each hold a course.
    long = long and (whole or any(not c.upload or _DOCUMENT.search(c.file) for c in claims))
    mates = _first_holders(claims) if fits and long else {}
    owners: Owners = {}
    for person, own in people.items():
        label, export = own[0].label, export_of("Canvas", own[0].who)
        first = mates.get(person, label)
        if proven or any(c.proof for c in own):
            owners[person] = Owner(first, export, perhaps=first)
        elif whole or (fits and long and (_is_one_work(own) or _name_only_kinds(own))):
            owners[person] = Owner(label, export, perhaps=first, local=not whole)
        elif long or (fits and not names_nobody(own[0].who)):
            owners[person] = Owner(perhaps=first)
    return owners


def canvas_anonymous(claims: list[Claim]) -> Owners:
    """The id is five random letters and digits, unlike the word in `anon_essay_2024_ada.txt`."""
    sure = any(c.proof or not _WORD_OR_NUMBER.fullmatch(c.id) for c in claims)
    return {c.person: Owner(c.label, "Canvas") if sure else Owner(perhaps=c.label) for c in claims}


def _first_holders(claims: list[Claim]) -> dict[tuple[str, str], str]:
    """Once a course has ended, a group's upload comes under each member's name, with one id."""
    first: dict[tuple[str, str], str] = {}
    return {c.person: first.setdefault((c.upload, c.file), c.label) for c in claims if c.upload}


def _is_one_work(own: list[Claim]) -> bool:
    """One title, with the `-1` that Canvas gives a resubmission. If it is a person, it is one."""
    titles = {re.sub(r"-\d{1,2}$", "", c.file.rsplit(".", 1)[0]) for c in own if c.upload}
    return len(titles) <= 1 and _are_distinct(own)


def _name_only_kinds(own: list[Claim]) -> bool:
    return all(names_nobody(c.file.lower()) for c in own) and _are_distinct(own)


def _are_distinct(own: list[Claim]) -> bool:
    """Canvas numbers a person's second `essay.txt`, so two of them are two people's."""
    return len({c.file for c in own}) == len(own)
