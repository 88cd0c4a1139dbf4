"""What a weighed passage says about two submissions, as a number and in plain words."""

import numpy as np

from dejatext.detect.checked import Evidence, Kind
from dejatext.detect.passage import Passage
from dejatext.text.masks import Mask
from dejatext.text.tokens import WHOLE, Words, count_words
from dejatext.text.wording import count

_UNCOMMON = 0.4  # the gain of a word that few others use


def describe_evidence(passage: Passage, words: Words) -> Evidence | None:
    """None unless the passage was weighed."""
    links, own = passage.links, words[passage.start : passage.end]
    if not links["holders"].any():
        return None
    if not links["gain"].any():
        return Evidence(0.0, "Wording that the class or a source has too, or that is quoted")

    def size(chosen: Mask) -> int:
        return -(-int(own["size"][chosen].sum()) // WHOLE)

    others = int(np.median(links["holders"])) - 2
    holders = "no one else in the class has"
    if others:
        holders = f"{count(others, 'other')} in the class {'has' if others == 1 else 'have'} too"
    runs = np.cumsum(~(links["joined"] & links["same"] & np.roll(links["same"], 1)))
    longest, length = size(runs == np.bincount(runs).argmax()), count_words(own)
    if passage.kind is Kind.TRANSLATED:
        reason = f"{count(length, 'word')} that say the same in another language"
    elif 2 * longest >= length or longest >= 40:
        reason = f"{count(longest, 'word')} in a row that {holders}"
    elif passage.kind is Kind.EDITED:
        alike = size(links["end"] > 0)
        reason = f"{alike:,} of {length:,} words alike, in a passage that {holders}"
    else:
        terms = len(np.unique(own["stem"][links["gain"] >= _UNCOMMON]))
        reason = f"{count(length, 'word')} that say much the same"
        reason += f", with {terms:,} words in common that few others use" * (terms > 2)
    return Evidence(round(float(links["gain"].sum()), 2), reason)
