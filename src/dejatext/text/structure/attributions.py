"""Attributions: words such as "she goes on to argue", which credit a work but do not cite it."""

import re
from collections.abc import Iterator

from dejatext.text.document import Span
from dejatext.text.patterns import lazy

# Verbs that report what an author says: English, German, French, Spanish, Russian and Chinese.
REPORTS = (
    r"(?:(?:(?:argu|not|stat|observ|conclud|describ|propos|continu|emphasi[sz]|acknowledg|conced"
    r"|estimat|demonstrat|indicat|attribut|believ|declar|defin|examin|compar|analy[sz]|trac"
    r"|illustrat|elaborat|stress|discuss|theori[sz]|critici[sz]|investigat)(?:e[sd]?)?"
    r"|(?:claim|explain|report|suggest|add|assert|contend|maintain|remark|insist|warn|show|reveal"
    r"|mention|highlight|comment|recommend|confirm|consider|discover|caution|posit|recall|outline"
    r"|document|recount|reason)(?:s|e?d)?|identifie[sd]|admit(?:s|ted)?|point(?:s|ed)? (?:out|to)"
    r"|writes?|wrote|written|says?|said|finds?|found|shown|tells?|told|puts? it|holds? that"
    r"|(?:goes|go|went) on"
    r"|(?:schreib|argumentier|beton|erklär|zeig|behaupte|berichte|beschreib|ergänz|mein|folger"
    r"|erläuter|führ|stell|füg|bemerk)(?:t|te|ten|en)|schrieb(?:en)?|(?:ver)?weis(?:t|en)"
    r"|(?:affirm|expliqu|ajout|soulign|montr|constat|observ|not|estim|précis|remarqu)ent"
    r"|(?:affirm|expliqu|ajout|soulign|montr|constat|estim|précis|remarqu)e"
    r"|écri(?:t|vent)|soutien(?:t|nent)|poursui(?:t|vent)|conclu(?:t|ent)"
    r"|(?:afirma|sostiene|señala|explica|añade|agrega|argumenta|escribe|concluye|muestra|indica"
    r"|destaca|observa|continúa)n?"
    r"|(?:утвержда|отмеча|счита|подч[её]ркива|добавля|показыва|указыва|объясня|полага|продолжа)"
    r"(?:ет|ют|л[аи]?)|пиш[еу]т|писал[аи]?)\b"
    r"|认为|指出|写道|发现|强调|表示|提出|表明|补充)"
)
ACCORDING_TO = r"(?:according to|laut|selon|d['’]après|según|по (?:мнению|словам|данным))"

_WRITER = (
    r"(?:s?he|they|it(?= (?:also|then|further|goes|says|states))"
    r"|(?:the|this|that|these|her|his|their) (?:same )?(?:authors?|writers?|researchers?|study"
    r"|article|paper|report|book|essay|team|research|survey|findings|results|analysis|text)"
    r"|er|sie|(?:der|die) (?:autor|verfasser|forscher)(?:in|innen|en)?|die studie"
    r"|elles?|ils?|l['’](?:auteure?|autrice|étude|article)|les (?:auteure?s|chercheurs)"
    r"|él|ellas?|ellos|(?:el|la|l[oa]s) (?:autor(?:a|as|es)?|estudio|investigadores)"
    r"|он[аи]?|авторы?|исследовател[ьи]|исследование)"
)
_ALSO = (
    r"(?:(?:also|then|further|furthermore|later|next|even|now|thus|therefore|however|has|have|had"
    r"|[a-z]+ly|et al\.?|and (?:h(?:er|is) )?colleagues|también|además|также|далее|затем),? ){0,3}"
)
_INVERTED = r"(?:weiter(?:hin)?|außerdem|zudem|ferner|darüber hinaus|des weiteren|anschließend|so)"
_NAME = r"[^\W\d_a-zа-я][\w'’-]{0,60}+"
_ATTRIBUTION = lazy(
    (
        rf"\b(?=\w)(?:(?i:{_INVERTED}) {REPORTS} (?:(?i:{_WRITER})\b|(?P<inverted>{_NAME}))"
        rf"|(?:Además|También|Asimismo|Luego),? {REPORTS}"
        rf"|(?:(?i:{_WRITER})|(?P<name>{_NAME})),? {_ALSO}{REPORTS}"
        rf"|(?i:{ACCORDING_TO}) (?:(?i:{_WRITER}|her|him|them|lui|eux)\b"
        rf"|(?:the )?(?P<named>{_NAME}))|[Ii]n (?:her|his|their) view)"
        rf"|(?:[他她]们?|作者|该研究|研究者)(?:还|也|又|接着|进一步|继而|随后){{0,2}}{REPORTS}"
    ).replace(" ", r"\s+")
)
REPORTING = lazy(rf"\b(?:{REPORTS}|{ACCORDING_TO})".replace(" ", r"\s+"), re.IGNORECASE)


def find_attributions(text: str, within: Span) -> Iterator[tuple[Span, str]]:
    """Each attribution, and the name in it. That is empty for "she" or "the authors"."""
    for found in _ATTRIBUTION.finditer(text, within.start, within.end):
        yield Span(*found.span()), found["name"] or found["named"] or found["inverted"] or ""
