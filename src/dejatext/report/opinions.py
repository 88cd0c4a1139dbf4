"""An opinion cloud as JSON and as a page, and the wording that all its outputs share."""

from typing import Any

from dejatext.comments.cloud_contents import (
    JudgedComment,
    OpinionCloud,
    OpinionWord,
    Polarity,
    PolarityCounts,
    Why,
)
from dejatext.report.html import build_page, read_viewer
from dejatext.report.json import HEADER
from dejatext.report.overview import percent
from dejatext.text.wording import count

# They share one scope, in this order.
_VIEW = "dom cloud-marks cloud"


def cloud_to_json(cloud: OpinionCloud) -> dict[str, Any]:
    """A word's `comments` are places in the list of `comments`."""
    return {
        **HEADER,
        **_totals(cloud.tally),
        "skipped": _skipped(cloud),
        "languages": dict(cloud.languages),
        "not_checked": list(cloud.not_checked),
        "words": [_word(word) for word in cloud.words],
        "items": [
            {"item": each.item, **_totals(each.tally), "words": [_word(w) for w in each.words]}
            for each in cloud.items
        ],
        "comments": [
            {
                "name": each.name,
                "item": each.item,
                "polarity": each.polarity.value,
                "why": each.why.value,
                "score": round(each.score, 3),
                "words": list(each.words),
                "spam": each.spam,
                "language": each.language,
            }
            for each in cloud.comments
        ],
    }


def cloud_to_html(cloud: OpinionCloud) -> str:
    """One page that needs no network. It holds the text of every comment."""
    scripts = f"{_VIEW} cloud-main"
    return build_page("Opinion cloud", scripts, view_data(cloud), styles="base cloud")


def view_module() -> str:
    """The page's view, as a JavaScript module for the web app."""
    return f"{read_viewer(_VIEW, 'js')}\nexport {{ cloudView }};\n"


def view_data(cloud: OpinionCloud) -> dict[str, Any]:
    """What the view draws. Its first cloud is that of all comments."""
    places = {each.item: place for place, each in enumerate(cloud.items, 1)}
    clouds = [(None, cloud.tally, cloud.words), *((e.item, e.tally, e.words) for e in cloud.items)]
    return {
        "skipped": _skipped(cloud),
        "not_checked": list(cloud.not_checked),
        "comments": [[e.name, e.text, _pile(e), places[e.item]] for e in cloud.comments],
        "clouds": [
            {
                "item": item,
                "counts": _counts(tally),
                "words": [[w.text, w.polarity.value, w.comments, w.learned] for w in words],
            }
            for item, tally, words in clouds
        ],
    }


def describe_shares(tally: PolarityCounts) -> str:
    if not (shares := tally.shares):
        return "No comment could be judged."
    each = ", ".join(f"{percent(shares[side])} {side}" for side in Polarity)
    return f"{count(tally.judged, 'comment')}: {each}."


def describe_set_aside(tally: PolarityCounts) -> str:
    return (
        f"Not in the shares: {tally.spam:,} repeated, {tally.other_language:,} in other languages."
    )


def describe_skipped(cloud: OpinionCloud) -> str:
    return f"Skipped: {', '.join(f'{n:,} {why}' for why, n in _skipped(cloud).items())}."


def _pile(comment: JudgedComment) -> str:
    """The number of its `PolarityCounts` that it is in."""
    if comment.spam:
        return "spam"
    return "other_language" if comment.why is Why.OTHER_LANGUAGE else comment.polarity.value


def _skipped(cloud: OpinionCloud) -> dict[str, int]:
    return {"empty": cloud.empty, "deleted": cloud.deleted, "unreadable": cloud.unreadable}


def _counts(tally: PolarityCounts) -> dict[str, int]:
    return {
        "positive": tally.positive,
        "negative": tally.negative,
        "neutral": tally.neutral,
        "spam": tally.spam,
        "other_language": tally.other_language,
    }


def _totals(tally: PolarityCounts) -> dict[str, Any]:
    shares = tally.shares
    return {"counts": _counts(tally), "shares": shares and {s.value: shares[s] for s in Polarity}}


def _word(word: OpinionWord) -> dict[str, Any]:
    return {
        "text": word.text,
        "polarity": word.polarity.value,
        "count": word.count,
        "learned": word.learned,
        "negated": word.negated,
        "comments": list(word.comments),
    }
