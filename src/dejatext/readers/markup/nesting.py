"""The limit on how deep HTML may be nested."""

import re
from collections import Counter

from dejatext.readers.markup import parts
from dejatext.readers.markup.walking import words
from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Status

MAX_NESTING = 10_000
"""Blocks inside one another. The parser looks through all the open ones at each new block."""

# The next of their kind ends these, if their end tag is missing.
_COUNTED = parts.BLOCKS - words("body caption dd dt form h1 h2 h3 h4 h5 h6 hr p")
_TAG = re.compile(rf"<(/?)({'|'.join(sorted(_COUNTED))}|td|th|li)(?=[\s>])", re.IGNORECASE)


def limit_nesting(markup: str) -> None:
    """Raise `NotReadError` before the parser spends its time on a page that is too deep."""
    if markup.count("<") <= MAX_NESTING:
        return
    stack: list[str] = []
    is_open: Counter[str] = Counter()
    depth = 0
    for tag in _TAG.finditer(markup):
        name = tag[2].lower()
        if not tag[1]:
            stack.append(name)
            is_open[name] += 1
            depth += name in _COUNTED
            if depth > MAX_NESTING:
                raise NotReadError(
                    f"has HTML that is nested over {MAX_NESTING:,} deep. "
                    "Open it in a browser and save it as text or PDF.",
                    Status.TOO_LARGE,
                )
        elif is_open[name]:
            closed = ""
            while closed != name:
                is_open[closed := stack.pop()] -= 1
                depth -= closed in _COUNTED
