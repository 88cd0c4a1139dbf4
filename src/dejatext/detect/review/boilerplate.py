"""Boilerplate: a short notice that many unrelated sources carry, such as a licence or a credit.

Being widespread is not enough, since a much-copied paragraph is widespread too. The passage must
also read like a notice. The documents being checked never count among its holders.
"""

import re

from dejatext.detect.checked import Match
from dejatext.detect.holders import Holders

_MAX_WORDS = 150
_MIN_HOLDERS = 3
_MIN_SOURCE_RATIO = 3  # a source that is mostly this passage is a copy of it, not unrelated
_EDGE = 1500  # code points from either end of a source, or a twentieth of it if that is more

# Each line is one sign of a notice.
_SIGNS = [
    re.compile(sign, re.IGNORECASE)
    for sign in (
        r"https?://|www\.|\w@\w+\.\w",
        r"©|copyright|urheberrecht|droits? d.auteur|derechos de autor|авторск\w+ прав|版权",
        r"rights reserved|rechte vorbehalten|droits réservés|derechos reservados|права защищены",
        r"licen[cs]|lizenz|лиценз|许可",
        r"creative commons|public domain|open.access",
        r"permission|permitted|genehmigung|autorisation|autorización|разрешени|未经",
        r"reproduc|redistribut|vervielfält|воспроизвед|转载",
        r"warrant(y|ies)|liability|disclaim|haftung|terms (of use|and conditions)",
        r"confidenti|vertraulich|confidencial|конфиденциальн",
        r"intended (recipient|solely)|notify the sender|unsubscribe|cookies|privacy policy",
        r"(produced|published|printed|distributed|digiti[sz]ed|downloaded) (by|from|under)",
        r"proofread|transcriber|scanned|typographical|\be-?(book|text)\b",
        r"hereby|hiermit|my own work|competing interests?|conflicts? of interest",
    )
]


def is_boilerplate(match: Match, holders: Holders) -> bool:
    length = len(match.span)
    # Notices vary, in a name or a date, so a source need not have all of one.
    unrelated = [
        (holding.source_offset, len(holding.origin.text))
        for holding in holders.of(match.span, share=0.15)
        if not holding.origin.peer and len(holding.origin.text) >= _MIN_SOURCE_RATIO * length
    ]
    if match.words > _MAX_WORDS or len(unrelated) < _MIN_HOLDERS:
        return False
    at_edge = sum(
        min(at, total - at - length) <= max(_EDGE, total // 20) for at, total in unrelated
    )
    flat = " ".join(match.text.split())
    signs = sum(bool(sign.search(flat)) for sign in _SIGNS)
    return signs >= (2 if at_edge >= _MIN_HOLDERS else 3)
