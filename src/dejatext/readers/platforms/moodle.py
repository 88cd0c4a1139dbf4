"""Moodle's names, as its `mod/assign` makes them.

A student's number holds for one assignment only. Older versions write a group's work once for each
member, under `Group A-Ada Byron`, which has to be told from `Anne-Marie Roy`.
"""

from collections import Counter, defaultdict

from dejatext.readers.platforms.claims import Claim, Owner, Owners, export_of, names_a_group
from dejatext.text.names import is_listed

_MOST_NAMESAKES = 2
"""More, and the name is the word for "Participant" that blind marking gives everyone."""


def moodle(claims: list[Claim]) -> Owners:
    numbers = Counter(who for who, _ in {c.person for c in claims})
    owners: Owners = {}
    for claim in claims:
        is_blind = claim.who == "Participant" or numbers[claim.who] > _MOST_NAMESAKES
        perhaps = "" if is_blind else claim.who
        owners[claim.person] = Owner(claim.label, export_of("Moodle", claim.who), perhaps=perhaps)
    return owners | _members(claims, owners)


def moodle_group(claims: list[Claim]) -> Owners:
    return {c.person: _group(c.who) for c in claims}


def _group(name: str) -> Owner:
    return Owner(name, "Moodle group", perhaps=name, local=True)


def _members(claims: list[Claim], alone: Owners) -> Owners:
    files: defaultdict[tuple[str, str], set[tuple[str, int]]] = defaultdict(set)
    for claim in (each for each in claims if "-" in each.who):
        files[claim.person].add((claim.file, claim.size))
    # The last hyphen never joins two groups, as the first would `Team-Red` and `Team-Blue`.
    heads = {who.rpartition("-")[0] for who, _ in files}
    groups: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for person in files:
        head = person[0].rpartition("-")[0]
        shorter, _, between = head.rpartition("-")
        is_a_name = len(between) > 1 and not any(map(str.isdigit, between))  # Not `Group A-2`.
        groups[shorter if is_a_name and shorter in heads else head].append(person)
    # Members have the very same files, unlike pupils whose names begin with their form, `10B-`.
    alike = {name for name, own in groups.items() if all(files[p] == files[own[0]] for p in own)}
    everyone = len(files) == len(alone)
    shown = everyone and alike == set(groups) and 1 < len(groups) < len(files)
    # A task is for groups or it is not: where one group's members differ, another's have copied.
    is_group_work = not any(map(names_a_group, set(groups) - alike))
    owners: Owners = {}
    for name, members in groups.items():
        is_named = names_a_group(name)
        if not is_named and is_listed(name, "given"):
            continue
        if is_group_work and name in alike and (is_named or shown):
            # One who seems alone in a group may have a hyphen in their name.
            head = name.rpartition("-")[0] if len(members) == 1 else ""
            owner = _group(name)._replace(perhaps=head if " " in head else name)
            owners |= dict.fromkeys(members, owner)
        elif len(members) > 1 and (is_named or (everyone and name in alike)):
            owners |= {p: alone[p]._replace(export="Moodle", perhaps=name) for p in members}
    return owners
