"""One item's part of an opinion cloud."""

from collections import Counter
from dataclasses import replace

from dejatext.comments.cloud_contents import OpinionCloud
from dejatext.errors import InputError

_NAMED = 5


def only_item(cloud: OpinionCloud, name: str) -> OpinionCloud:
    """Without the other items' comments. What was learned from those still holds."""
    same = [each for each in cloud.items if each.item == name] or [
        each for each in cloud.items if each.item.casefold() == name.strip().casefold()
    ]
    if len(same) != 1:
        names = ", ".join(f'"{each.item}"' for each in (same or cloud.items)[:_NAMED])
        more = len(same or cloud.items) - _NAMED
        others = f", or {more:,} more that --json lists" if more > 0 else ""
        raise InputError(f'There is no item "{name}". Name one of {names}{others}.')
    if len(cloud.items) == 1:
        return cloud
    (item,) = same
    kept = [place for place, each in enumerate(cloud.comments) if each.item == item.item]
    moved = {old: new for new, old in enumerate(kept)}
    comments = tuple(cloud.comments[place] for place in kept)
    words = tuple(replace(w, comments=tuple(moved[p] for p in w.comments)) for w in item.words)
    return replace(
        cloud,
        comments=comments,
        words=words,
        tally=item.tally,
        items=(replace(item, words=words),),
        languages=Counter(each.language for each in comments if each.language and not each.spam),
        not_checked=(
            *cloud.not_checked,
            "Only one item is shown. What was skipped or not checked is counted over all items.",
        ),
    )
