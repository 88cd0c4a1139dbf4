"""An opinion cloud as a picture."""

import re
import textwrap
from collections.abc import Iterator
from html import escape

from dejatext.comments.cloud_contents import (
    ItemCloud,
    OpinionCloud,
    OpinionWord,
    Polarity,
    PolarityCounts,
)
from dejatext.readers.names import one_line
from dejatext.report.cloud_layout import WordBox, lay_out, text_width
from dejatext.report.opinions import describe_set_aside, describe_shares, describe_skipped
from dejatext.report.overview import percent
from dejatext.text.wording import count

MOST_WORDS = 100

_WIDTH, _MARGIN = 960, 32
_INNER = _WIDTH - 2 * _MARGIN
_CLOUD_TOP, _CLOUD_HEIGHT = 122, 500
_NOTES_TOP, _NOTE_HEIGHT, _MOST_NOTES = 646, 20, 6
_INK, _QUIET = "#1e2429", "#59636d"
# Blue and orange differ in every common kind of colour blindness. Slant and lines repeat them.
_COLOURS = {Polarity.POSITIVE: "#0b62a4", Polarity.NEGATIVE: "#b84a00", Polarity.NEUTRAL: "#6b737b"}
_NOT_XML = re.compile("[\ufffe\uffff]")


def cloud_to_svg(cloud: OpinionCloud, item: ItemCloud | None = None) -> str:
    """The commonest words and the shares: of one of the cloud's `items`, or else of all."""
    if item is None and len(cloud.items) == 1:
        item = cloud.items[0]
    tally, every = (item.tally, item.words) if item else (cloud.tally, cloud.words)
    title = (item.item or "Comments") if item else f"Comments on {count(len(cloud.items), 'item')}"
    words = every[:MOST_WORDS]
    boxes = lay_out([(_fit(w.text, 20), w.count) for w in words], _INNER, _CLOUD_HEIGHT)
    key = (
        f"{len(words):,} of {count(len(every), 'opinion word')}, sized by the comments that use "
        "them. Positive: blue, upright. Negative: orange, slanted."
    )
    skipped = describe_skipped(cloud)
    caveats = cloud.not_checked
    if item and len(cloud.items) > 1:
        skipped = skipped.replace(":", ", of all items:", 1)
        caveats = tuple(f"Of all items: {each}" for each in caveats)
    if (more := len(caveats) - _MOST_NOTES) > 0:
        caveats = (*caveats[:_MOST_NOTES], f"And {more:,} more, which the page and the JSON list.")
    left_out = f"{describe_set_aside(tally)} {skipped}"
    notes = [key if words else "No opinion words were found.", left_out, *caveats]
    notes = [line for note in notes for line in textwrap.wrap(note, 150, max_lines=3) or [""]]
    height = _NOTES_TOP + _NOTE_HEIGHT * len(notes)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" role="img" font-family="Arial, Helvetica, sans-serif">',
        f"<title>{_escape(title)}</title>",
        f"<desc>{_escape(' '.join((describe_shares(tally), left_out, *caveats)))}</desc>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        _line(_fit(title, _INNER / 24), _MARGIN, 48, 24, _INK),
        *_shares(tally),
        f'<g transform="translate({_WIDTH // 2} {_CLOUD_TOP + _CLOUD_HEIGHT // 2})" '
        'font-weight="bold">',
        *map(_word, words, boxes),
        "</g>",
        *(
            _line(_fit(note, _INNER / 11.5), _MARGIN, _NOTES_TOP + _NOTE_HEIGHT * row, 12, _QUIET)
            for row, note in enumerate(notes)
        ),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _shares(tally: PolarityCounts) -> Iterator[str]:
    if not (shares := tally.shares):
        yield _line(describe_shares(tally), _MARGIN, 84, 15, _INK)
        return
    left = float(_MARGIN)
    for place, side in enumerate((Polarity.POSITIVE, Polarity.NEUTRAL, Polarity.NEGATIVE)):
        wide, colour = shares[side] * _INNER, _COLOURS[side]
        fill = "#c5c9cd" if side is Polarity.NEUTRAL else colour
        yield f'<rect x="{left:.1f}" y="66" width="{wide:.1f}" height="14" fill="{fill}"/>'
        label = f"{percent(shares[side])} {side} ({count(getattr(tally, side), 'comment')})"
        anchor = ("start", "middle", "end")[place]
        yield _line(label, _MARGIN + place * _INNER // 2, 102, 15, colour, anchor)
        left += wide


def _word(word: OpinionWord, box: WordBox) -> str:
    """`textLength` holds it to its box, whatever font the viewer has."""
    colour, negative = _COLOURS[word.polarity], word.polarity is Polarity.NEGATIVE
    left, slant = box.x - box.width / 2, ' font-style="italic"' * negative
    drawn = (
        f'<text class="{word.polarity}" x="{left:.1f}" y="{box.y + 0.33 * box.size:.1f}" '
        f'font-size="{box.size:.1f}" textLength="{box.width:.1f}" lengthAdjust="spacingAndGlyphs" '
        f'fill="{colour}"{slant}>{_escape(_fit(word.text, 20))}</text>'
    )
    if not any(map(str.isalnum, word.text)):
        # An emoji keeps its own colours, so a line beneath it has the polarity's.
        dashes = ' stroke-dasharray="4 2"' * negative
        drawn += (
            f'<path d="M{left:.1f} {box.y + 0.6 * box.size - 1:.1f}h{box.width:.1f}" '
            f'stroke="{colour}" stroke-width="2"{dashes}/>'
        )
    about = f"{word.text}: {word.polarity}, in {count(word.count, 'comment')}"
    return f"<g><title>{_escape(about)}</title>{drawn}</g>"


def _line(text: str, x: int, y: int, size: int, colour: str, anchor: str = "start") -> str:
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}" text-anchor="{anchor}">'
        f"{_escape(text)}</text>"
    )


def _fit(text: str, room: float) -> str:
    """Cut to a width in font sizes."""
    whole = one_line(text)
    cut = whole[:200]
    while (width := text_width(cut)) > room:
        cut = cut[: min(len(cut) - 1, int(len(cut) * room / width))]
    return whole if cut == whole else f"{cut[:-1]}…"


def _escape(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", one_line(text)))
