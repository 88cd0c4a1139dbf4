"""Where a document says who wrote it: in its heading, a declaration, a signature or a label."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

import regex

from dejatext.text.document import Span
from dejatext.text.language import identify_language
from dejatext.text.names import UNSPACED, is_listed, is_name, is_ordinary, may_be_name

PERSONAL_FIELD = re.compile("name|author|student|writer|user|mail", re.IGNORECASE)
"""Part of the name of such a column."""

PARTICLES = "von|van|der|den|de|del|della|di|da|dos|du|la|le|y|bin|binti|al|el|zu|ter"
HONORIFIC = r"Prof(?:ess?or|esseur)?[ae]?|Dr|Mr|Mrs|Ms|Miss|Mx|Herrn?|Frau|Mme|Mlle|Sra?|Srta"

_GAP = r"[^\S\r\n]"
_WORD = (
    r"(?:\p{Lu}\.|(?:d['’]|[ae]l-)?\p{Lu}[\p{L}\p{M}]{0,30}(?:(?:-|['’](?!s\b))\p{L}{1,30}){0,2})"
)
_NAME = (
    rf"(?:\p{{Han}}(?:{_GAP}?\p{{Han}}){{1,3}}(?!\p{{Han}})|(?:{_WORD}, )?{_WORD}"
    rf"(?:(?:{_GAP}|(?<=\.))(?:(?:{PARTICLES}) ){{0,2}}{_WORD}){{0,4}}(?![\w@]))"
)
_NUMBER = r"(?:numbers?|num|no|nr|id|code|#)"
_NAME_LABEL = (
    r"(?:(?:full|first|last|family|given|my|student|candidate|pupil|author)(?:['’]s)? )?"
    r"(?:sur|fore)?names?|students?|candidate|pupil|(?:group|team) members|signed|signature"
    r"|(?:vor|nach|familien)name|name, vorname|verfasser(?:in)?|studierender?|schüler(?:in)?"
    r"|unterschrift|(?:pré)?nom(?:(?:,| et)? (?:pré)?nom)?|étudiante?|élève|alumn[oa]|estudiante"
    r"|nombres?(?: completo| y apellidos?| del alumno)?|apellidos?(?: y nombre)?|firma(?:do)?"
    r"|ф\.? ?и\.? ?о\.?|фамилия|имя|студент(?:ка)?|учени(?:к|ца)|подпись"
)
_AUTHOR_LABEL = r"authors?|from|autor(?:in|a)?|auteure?|autrice|автор|作者"
_MADE_BY = (
    r"(?:submitted|written|prepared|presented|completed) by"
    r"|(?:vorgelegt|eingereicht|verfasst|erstellt) von"
    r"|(?:présenté|rédigé|réalisé|soutenu|préparé)e? par|fdo\."
    r"|(?:presentad|realizad|elaborad|escrit)[oa] por"
    r"|(?:работу )?(?:выполн|подготов)ил(?:а|и|\(а\))?"
)
_ID_LABEL = (
    rf"(?:student|candidate|exam|matric(?:ulation)?|registration|enrol+ment|roll|seat) ?{_NUMBER}"
    r"|matr(?:ikel|\.)?-? ?(?:nummer|nr)|(?:numéro|n[°ºo]\.?) (?:d['’]|de )?(?:étudiante?|candidat)"
    r"|matricule|matrícula|(?:número|n\.?[°º]|código) de (?:estudiante|alumno|cuenta|expediente)"
    r"|student(?=:)|dni|ni[aeu]"
    r"|зач[её]тн\w+ книжк\w|студенческ\w+ билет\w?|[学學][号號]|考号|准考证号"
    r"|tel|t[eé]l[eé](?:ph|f)on[eo]?|tél|phone|mobile?|handy|móvil|тел|телефон|电话|手机"
)
_DETAIL_LABEL = (
    r"user ?(?:name|id)|login|net ?id|benutzername|kennung|identifiant|usuario|логин|用户名"
    r"|(?:home |postal )?address|adresse|anschrift|dirección|domicilio|адрес|地址|住址"
    r"|date of birth|geburtsdatum|date de naissance|fecha de nacimiento|дата рождения"
)
_CLOSING = (
    r"(?:yours )?(?:sincerely|faithfully|truly|respectfully)(?: yours)?|yours|best(?: wishes)?"
    r"|(?:(?:kind|best|warm) )?regards|(?:many )?thanks|thank you|cheers|love"
    r"|(?:mit )?\w+ grü(?:ß|ss)en?"
    r"|hochachtungsvoll|(?:bien )?cordialement|bien à vous"
    r"|[^\n]{0,90}(?:salutations|sentiments) \w+"
    r"|atentamente|saludos(?: cordiales)?|un (?:cordial )?saludo|с уважением|此致|敬礼"
)
# A label opens a line or a column, or follows another field.
_FIELD = r"(?<=^[\W_]{0,8}|[\t|,;(/] ?|  |\d )"
_COLON = rf"[*_]{{0,2}}(?:{_GAP}?[:：]|\t|{_GAP}*(?=\r?\n))[\s*_]{{0,40}}"
_NAMES = rf"(?P<name>{_NAME})(?:(?:,| and| &| und| et| и|、) ?(?P<name>{_NAME})){{0,5}}"
_STUDENT = r"(?i:(?:студент|учени|обучающ)[^\n]{0,60}?\s{1,9}(?=(?-i:\p{Lu}\p{Ll}|\p{Lu}\.)))?"


def _compile(*patterns: str) -> list[regex.Pattern[str]]:
    return [regex.compile(pattern, regex.MULTILINE) for pattern in patterns]


_ANYWHERE = _compile(
    r"(?<![\w.+-])(?P<detail>[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)",
    r"(?<![\d/.-])(?P<detail>000\d(?:-\d{4}){2}-\d{3}[\dX]"
    r"|\+\d{1,3}(?:[ .\xa0-]{0,2}\(?\d\)?){8,12}|(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}"
    r"|0[1-9](?:[ /-]?\d){8,10}|0[1-9](?:\.\d\d){4}|8 ?\(\d{3}\)[ \d-]{7,9}\d|1[3-9]\d{9})(?!\d)",
)
# These are slow, so they are tried only where `_CUE` finds a word of theirs.
_LABELLED = _compile(
    rf"(?<=^\W{{0,8}}|\b(?i:by|von|par|por) )(?P<name>{_NAME}),? \((?:\w+:? ){{0,2}}"
    r"(?P<detail>[A-Za-z]{0,3}\d{5,12})\)",
    rf"(?<![a-zа-я])(?i:{_ID_LABEL})(?: is| ist| est| es)?[\s.:：#№*]{{0,9}}"
    r"(?P<detail>[A-Za-z(+-]{0,5}\d(?:[ ()./-]{0,2}\d){3,16}[A-Za-z]{0,3})",
    rf"{_FIELD}(?i:{_DETAIL_LABEL}){_GAP}?[:：\t]\s{{0,9}}(?P<detail>[^\r\n\t|]{{1,100}})(?=[\r\t|]|$)",
    rf"{_FIELD}(?i:{_NAME_LABEL}){_GAP}?[:：]{_GAP}*(?P<name>\p{{L}}+(?: \p{{L}}+){{0,2}})\r?$",
    rf"{_FIELD}(?i:{_NAME_LABEL}){_COLON}{_NAMES}",
    rf"(?:^|{_FIELD}(?=\p{{Lu}}))(?i:{_MADE_BY}){_GAP}?:?\s{{0,9}}{_STUDENT}{_NAMES}"
    r"(?!(?: \p{Lu}\w*)*,?(?: \p{Ll}+){4})",
    rf"(?:姓{_GAP}*名|(?:学生|學生|签名|署名|作者)(?=[:：]))(?:/学号)?[:：\s]{{1,9}}"
    r"(?P<name>\p{Han}(?: ?\p{Han}){1,3}?)(?=学号|班级|专业|\P{Han}|$)",
    rf"(?:\bI|\b[Ii]ch|\bJe|\bYo|\bЯ),(?: the undersigned,)?\s(?P<name>{_NAME}(?:\s{_WORD})?)"
    r"(?: ?\([^)\n]{1,40}\))?,?\s[^.]{0,90}?"
    r"(?:declar|déclar|certif|confirm|affirm|attest|hereby|erkläre"
    r"|versichere|bestätige|dass|заявля|подтвержда)",
    r"(?:(?i:my name is|mein name ist|ich heiße|je m['’]appelle|me llamo|mi nombre es|меня зовут)"
    rf"|soussigné\(?e?\)?,?)\s(?P<name>{_NAME})",
    r"(?:本人|我叫)[，,]?(?P<name>\p{Han}{2,3}?)(?=[，,（(。]|郑重|声明|承诺)",
)
_CUE = re.compile(
    r"^(?:.{1,90}$|.{0,60}[:：\t])|(?:\bI|ch|Je|Yo|Я), |\d{4}(?<!19\d\d)(?<!20\d\d)|\d{5}"
    r"|ame is|heiße"
    r"|appelle|llamo|nombre es|зовут|soussign|本人|我叫|姓名",
    re.MULTILINE,
)
_IN_HEADING = _compile(
    rf"{_FIELD}(?i:{_AUTHOR_LABEL}){_COLON}{_NAMES}",
    r"(?<![\w.,-]|(?i:count|words):? )"
    r"(?P<detail>[A-Za-z]{0,6}\d{5,12}[A-Za-z]{0,3}|[a-z]{2,12}\d{2,4}[a-z]?|@\w{3,30}"
    r"|(?!(?:19|20)\d\d\b|\d\d?[ -]\d\d?[ -]\d{4}\b)\d(?:[ -]?\d){6,12}"
    r"|(?:https?://|www\.)\S+)(?![\w-])",
    # A street, and a line with a postcode.
    r"(?P<detail>(?:(?:Flat|Apt\.?) \w+, )?\b\d{1,5}\w?,? (?:(?:\p{Lu}\w+ ){1,3}"
    r"(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Close"
    r"|Way|Court|Place|Terrace|Crescent|Gardens|Boulevard|Blvd)"
    r"|(?i:rue|avenue|boulevard|allée|chemin))\b.*"
    r"|[\w-]*(?:\w ?(?i:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse)) \d.*"
    r"|(?:\b(?:Calle|Avenida|Avda\.|Plaza|Paseo)|C/|\bул\.|\bулица|\bпроспект) .{1,40}\d.*"
    r"|^.{0,30}\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]{2} \d{5})\b.*|^\d{5} \p{Lu}[\w-]+(?=\r?$)"
    r"|\p{Han}{2,20}[路街道巷]\d+号.*)",
    rf"\b(?:(?:{HONORIFIC})\.? ){{1,3}}(?P<teacher>{_NAME})",
)
_BYLINE = regex.compile(
    rf"(?:(?P<opens>^\W{{0,8}})|\s)(?i:by|von|par|por):?\s{{1,9}}{_NAMES}(?![\w ]*\p{{Ll}})",
    regex.M,
)
_SIGNED = regex.compile(
    rf"^(?i:{_CLOSING})(?:[,.!！]?\s{{0,9}}\n\s{{0,80}}|, )[-–— ]{{0,3}}(?P<name>{_NAME})\.?\r?$",
    regex.M,
)
_RUNNING_HEAD = regex.compile(rf"^{_GAP}*(?P<name>{_WORD}) \d{{1,2}}\r?$", regex.M)
_COLUMN = regex.compile(
    rf"(?<=^[\W_]{{0,40}}|(?:[|,;/·•–—\t(，]|  | -| and| &|\d{{4}}) ?)(?P<name>{_NAME})"
    rf"(?=[\s*_\d¹²³.]*$| ?[|,;/·•–—\t(（<，]|  | - | and | & "
    rf"| \w{{0,3}}\d{{4}}| \S+@| (?:{HONORIFIC})\b)"
)
_OPENING = regex.compile(rf"\W{{0,8}}(?:[Bb]y )?(?P<name>{_NAME})(?=\. \p{{Lu}}| [-–—|] )")
_IN_LOWER_CASE = re.compile(r"[a-z]{2,} [a-z]{2,} *")
_LINE = re.compile(r"\S[^\r\n]*")
_PROSE = re.compile(r"(?:\b[^\W\dA-ZА-Я]+\W+){5}.*(?:[^\W\dA-ZА-Я]{3}[.!?])|.{12}[。！？]")
_LETTERS = regex.compile(rf"\b(?!(?:{PARTICLES})\b)[\p{{L}}\p{{M}}]+")
_HEADING_LINES = 40
_LONGEST_LINE = 200  # code points
_SUBJECT = 5  # So many mentions make a name the subject of a text, and not its writer.


class Clue(NamedTuple):
    """A place that may tell who wrote a text."""

    span: Span
    is_name: bool
    """False for a number, an address, a user name or the name of a teacher."""


def find_clues(text: str) -> list[Clue]:
    """They may overlap, and are in no order."""
    language = identify_language(text[:2000])
    lines = [Span(*line.span()) for line in _LINE.finditer(text)]
    heading = list(_heading(text, lines))
    signed = list(_SIGNED.finditer(text))
    blocks = heading[:1] and [Span(heading[0].start, heading[-1].end)]
    blocks += [Span(found.start("name"), _block_end(text, found.end())) for found in signed]
    ending = [line for line in lines[-3:] if _is_signature(line.of(text))]
    found = signed + [each for pattern in _ANYWHERE for each in pattern.finditer(text)]
    for patterns, places in (_LABELLED, _cued(text)), (_IN_HEADING, blocks + ending):
        for place in places:
            found += [m for p in patterns for m in p.finditer(text, place.start, place.end)]
    clues = [clue for each in found for clue in _clues_of(each, language)]
    for each in _RUNNING_HEAD.finditer(text):
        if not each["name"].isupper() and not is_ordinary(each["name"], language):
            clues += _clues_of(each, language)
    return clues + list(_unlabelled(text, heading, ending, clues, language))


def _heading(text: str, lines: list[Span]) -> Iterator[Span]:
    """The lines before the first of running prose. A title may be a sentence too."""
    for line in islice(lines, _HEADING_LINES):
        if len(line) <= _LONGEST_LINE and not _PROSE.search(line.of(text)):
            yield line
        elif line != lines[0] or len(line) > _LONGEST_LINE // 2:
            return


def _block_end(text: str, start: int) -> int:
    lines = [Span(*line.span()) for line in islice(_LINE.finditer(text, start), 6)]
    return max((line.end for line in _heading(text, lines)), default=start)


def _is_signature(line: str) -> bool:
    """Unlike the last entries of a bibliography."""
    return len(line) < 60 and not re.search(r"\w\w\.(?:\s|$)|\(\d{4}|://|。", line)


def _cued(text: str) -> list[Span]:
    """The stretches in which a label and its value may stand."""
    places: list[Span] = []
    for cue in _CUE.finditer(text):
        start = max(0, cue.start() - 50)
        if places and start <= places[-1].end:
            start = places.pop().start
        places.append(Span(start, cue.end() + 160))
    return places


def _clues_of(found: regex.Match[str], language: str) -> Iterator[Clue]:
    groups = found.capturesdict()
    if "detail" in groups:
        yield Clue(Span(*found.span("detail")), is_name=False)
    group = "name" if "name" in groups else "teacher"
    for start, end in found.spans(group) if group in groups else ():
        words = _LETTERS.finditer(found.string, start, end)
        # What follows a name may be the next label, and what precedes it an honorific.
        kept = list(takewhile(lambda w: not _is_label(w), dropwhile(_is_label, words)))
        if len(kept) > 2 and found.string.startswith(" ", end):
            kept = kept if may_be_name(kept[-1][0], language) else kept[:-1]
        if any(len(w[0]) > 1 and may_be_name(w[0], language) for w in kept) or (
            kept and UNSPACED.match(kept[0][0])
        ):
            yield Clue(Span(kept[0].start(), kept[-1].end()), is_name=group == "name")


def _is_label(word: regex.Match[str]) -> bool:
    return is_listed(word[0], "never") or word[0] == "ID"


def _unlabelled(
    text: str, heading: list[Span], ending: list[Span], clues: list[Clue], language: str
) -> Iterator[Clue]:
    """Names that stand alone or after "by", as titles and the authors of books do too."""
    named = any(clue.is_name for clue in clues)
    details = [clue.span.start for clue in clues if not clue.is_name]
    bylines = _BYLINE.finditer(text, heading[0].start, heading[-1].end) if heading else ()
    places = [(Span(*at), m["opens"] is not None) for m in bylines for at in m.spans("name")]
    for line in heading + ending:
        for found in _COLUMN.finditer(line.of(text)):
            places.append((Span(line.start + found.start(), line.start + found.end()), False))
    if opening := _OPENING.match(text):
        places.append((Span(*opening.span("name")), False))
    for line in heading[:1]:
        if _IN_LOWER_CASE.fullmatch(text, line.start, line.end):
            words = line.of(text).split()
            places += [] if any(is_ordinary(w, language) for w in words) else [(line, False)]
    for span, after_by in places:
        label = next(filter(_is_label, _LETTERS.finditer(text, span.start, span.end)), None)
        span = Span(span.start, max(span.start, label.start() - 1)) if label else span
        name = span.of(text)
        words = _LETTERS.findall(name.replace(" ", "") if UNSPACED.match(name) else name)
        if not words:
            continue
        # A heading goes on from the name to a number, an address or a teacher.
        leads = any(0 < start - span.end < 16 for start in details)
        likely = is_name(words, language) or ("," in name and is_name(words[::-1], language))
        lower = [word for word in words if len(word) > 1 and f" {word.lower()} " in text]
        if not all(is_listed(word, "also words") for word in lower):
            likely = likely and any(is_listed(word, "given") for word in words)
        if not likely and (after_by or (leads and not named and len(words) > 1)):
            likely = all(may_be_name(word, language) for word in words) and not lower
        if likely and (leads or _mentions(max(words[-2:], key=len), text) < _SUBJECT):
            named = True
            yield Clue(span, is_name=True)


def _mentions(word: str, text: str) -> int:
    """How often it stands in running prose."""
    return len(re.findall(rf"{re.escape(word)}(?:['’]?s)? [^\W\dA-ZА-Я]", text))
