"""Declarations: what a writer states about the work itself, such as that it is their own.

Each sentence is judged by its own wording, in English, German, French, Spanish, Russian or Chinese.
Speaking of plagiarism or of conflicts of interest is not enough: the sentence must declare.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from dejatext.text.document import Document, Span
from dejatext.text.patterns import lazy

_MAX_SENTENCE = 700  # code points
_MAX_LABEL = 70
_CONTEXT = 1000  # around a match, in which the rest of its declaration may stand
_END = 400  # of a long match, in which a declaration begins or ends
_MARGIN = 150  # around a match, in which the sentence that declares must stand
_WRAPPED = range(45, 131)  # a line of so many code points may end in the middle of a sentence


def _any_of(*patterns: str) -> re.Pattern[str]:
    """For a sentence in lower case, with single spaces and straight apostrophes."""
    return lazy("|".join(patterns))


# Stems that a declaration of authorship uses.
_AUTHORSHIP = (
    "own work,own word,my own,our own,original,plagia,source,cited,citation,referenc,acknowledg,"
    "submit,authorised,authorized,assistance,integrity,misconduct,honesty,honor,honour,collu,copy,"
    "copied,by me,myself,sole author,independently,penalt,disciplin,unaided,degree,work of others,"
    "generative,artificial int,chatgpt, ai , ai-,responsibility,verbatim,"
    "ständig,quellen,hilfe,hilfsmittel,kenntlich,gekennzeichnet,prüfung,eingereicht,täuschung,"
    "verfasst,zitat, ki-, ki ,künstliche,"
    "personnel,moi-même,soumis,guillemets,fraude,rédigé,auteur de, ia ,artificielle,"
    "autoría,autor de,autora de,propio,plagio,fuentes,presentado,copiado,citad,inteligencia art,"
    "самостоятельно,собственн,заимствован,плагиат,источник,ссылк,ранее,искусственн,ответственност,"
    "独立,原创,抄袭,剽窃,引用,注明,标明,人工智能,承担,发表"
)
# Stems of the statements that journals ask for.
_PUBLISHING = (
    "interest,interess,intérêt,intereses,interés,интерес,利益,disclos,financ,fund,grant,sponsor,"
    "supported by,förder,finanz,финанс,поддержк,грант,资助,基金,data,daten,données,datos,"
    "данные,数据,consent,ethic,review board,manuscript"
)
_AUTHORSHIP_STEMS = _AUTHORSHIP.split(",")
_STEMS = _AUTHORSHIP_STEMS + _PUBLISHING.split(",")

_DECLARES = _any_of(
    r"\b(?:i|we|the undersigned|the (?:author|student|candidate)s?)(?:,[^,]{0,60},)?"
    r"(?: (?:do|hereby|herewith|solemnly|also|further))* "
    r"(?:declare|certif(?:y|ie)|confirm|affirm|attest|pledge|swear|state|warrant)s?\b",
    r"\b(?:on my hono(?:u)?r|by (?:submitting|signing)|i hereby)\b",
    r"\b(?:ich|wir)\b.{0,60}?\b(?:erkläre|versichere|versichern|erklären|bestätigen?)\b",
    r"\b(?:erklären?|versicher[en]|bestätigen?) (?:ich|wir)\b",
    r"\b(?:je |j'|nous ).{0,80}?(?:déclar|certifi|attest|confirm)(?:e|ons)\b",
    r"\b(?:declar|certific|confirm)(?:o|amos)\b|\b(?:manifiesto que|hago constar)\b",
    r"\b(?:заявля|подтвержда|удостоверя|заверя|гарантиру)(?:ю|ем)\b",
    r"(?:本人|我们?|作者).{0,6}(?:声明|承诺|保证|确认)",
)
_THIS_WORK = _any_of(
    r"\b(?:(?:this|the (?:present|attached|submitted|enclosed|following))(?: \S+){0,2}? "
    r"(?:work|essay|thesis|dissertation|assignment|paper|report|submission|coursework|project"
    r"|manuscript|article|exam|examination|assessment|test|homework|portfolio|document|text)"
    r"|the (?:work|material) (?:submitted|presented|contained|i am submitting))\b|^this is my",
    r"\b(?:diese[rnms]?|vorliegende[nr]?) \S*(?:arbeit|thesis|dissertation|aufsatz|essay|text)",
    r"\b(?:ce|cet|cette|présente?) (?:travail|mémoire|thèse|devoir|rapport|document|dissertation)",
    r"\b(?:est[ea]|presente) (?:trabajo|tesis|ensayo|memoria|documento|informe|tarea|artículo)",
    r"\b(?:данн|настоящ|эт|представленн|выпускн|курсов|дипломн)\w+ (?:\w+ )?(?:работ|диссерт|эссе)",
    r"本(?:论文|文|作业|报告)|所[呈提]交的",
)
_IS_OWN = _any_of(
    r"\b(?:my|our) (?:own|original)(?:,? \w+){0,2} (?:work|words|efforts?|research|composition)",
    r"\b(?:is|are) (?:\w+ly |all )?(?:(?:my|our) own|mine)\b|\b(?:am|are) the sole authors?",
    r"\b(?:written|composed|completed|prepared|produced) (?:\w+ly )?by (?:me|myself|us)\b",
    r"\b(?:i|we) (?:have )?(?:wr[io]t|complet|prepar|compos).{0,60}(?:myself|independently|my own)",
    r"\bcontains no material (?:\w+ ){0,4}(?:published|written|accepted|submitted)",
    r"\b(?:not|never) (?:\w+ly )?(?:been )?(?:\w+ly )?submitted\b",
    r"\b(?:not|no|nor|neither|without)\b.{0,40}unauthori[sz]ed (?:aid|assistance|help)",
    r"\b(?:ich|wir|mir|uns)\b.{0,160}(?:selbst?|eigen)ständig"
    r".{0,200}(?:verfass|fertig|erstell|schrieb)",
    r"ohne (?:\w+ )?(?:fremde|unerlaubte|unzulässige) hilfe",
    r"keine anderen als die angegebenen",
    r"\b(?:mon|notre) (?:propre travail|travail personnel)|fruit d'un travail personnel",
    r"(?:rédigé|réalisé|écrit)e? .{0,40}(?:moi-même|seule?\b|sans aide)|être l'auteure?\b",
    r"de (?:mi|nuestra) (?:\w+ )?autoría",
    r"(?:mi|nuestro) (?:propio trabajo|trabajo (?:personal|propio))",
    r"(?:realizad|escrit|elaborad|redactad)[oa] (?:\w+ )?por mí",
    r"soy (?:el |la )?(?:únic[oa] )?autor",
    r"(?:выполнен|написан|подготовлен)\w* (?:мно[йю]|нами|(?:\w+ )?самостоятельно)",
    r"(?:выполнил|написал)\w* .{0,40}самостоятельно|мо(?:ей|его|им) собственн",
    r"(?:本人|我).{0,30}独立.{0,10}(?:完成|撰写|研究)|(?:本人|我)的?原创",
)
_IS_HONEST = _any_of(
    r"plagia[rt]|plagio|плагиат|抄袭|剽窃|academic (?:integrity|honesty|misconduct)|honou?r code"
)
_IS_CREDITED = _any_of(
    r"(?:^|\b(?:i|we) .*)(?:all|any|every|where(?:ver)?|passages|quotations)\b"
    r".{0,160}\b(?:been|is|are|have) (?:\w+ly )?"
    r"(?:acknowledged|cited|referenced|credited|attributed|indicated|marked|identified|listed)",
    r"\b(?:not|no part.{0,40}) (?:\w+ly )?been (?:\w+ly )?(?:submitted|copied)",
    r"kenntlich gemacht|als solche gekennzeichnet",
    r"(?:keine[rm]|nicht).{0,80}(?:vorgeleg|eingereicht)",
    r"\btou(?:te)?s les (?:sources|citations|emprunts)|\bjamais été (?:soumis|présenté)",
    r"^les (?:citations|sources|emprunts).{0,80}sont",
    r"\btodas las (?:fuentes|citas)|\bno ha sido (?:\w+ )?presentad",
    r"\bвсе (?:\w+ ){0,2}(?:заимствовани|источник|цитат|использован)"
    r"|ранее не (?:публиков|представл)",
    r"(?:均已|已经?).{0,12}(?:注明|标明)|不包?含任何",
)
# Scientists confirm and state their findings too.
_SOLEMN = _any_of(
    r"d[eé]clar|certif|attest|pledge|hereby|hono|by s|erklär|versicher|заявля|заверя|声明|承诺"
)
_WRITER = _any_of(
    r"\b(?:i|my|ich|mir|meine[rmn]?|je|j|soy|he citado|entiendo|asumo|acepto|я|мне|мно[йю])\b|本人",
    r"^(?:we (?:underst|are aware|have|agree|accept)|after using th|dies gilt auch)",
)
_ARGUES = _any_of(r"\bi (?:will |shall |would )?(?:argue|think|believe|discuss|examine|show)")

_AUTHORS = r"(?:(?:the|all|both|none of the) (?:\w+ )?authors?(?:\(s\))?|authors?|we|i)"
_STUDY = r"(?:this|the present) (?:research|work|study|project|article|paper)"
_AI = (
    r"(?:\bai\b|artificial intelligence|chatgpt|language model|\bki\b|künstliche\w* intelligenz"
    r"|\bia\b|intelligence artificielle|inteligencia artificial|искусственн\w+ интеллект|人工智能)"
)
# They open a sentence, after a label such as "Funding:".
_STATEMENTS = (
    r"i have read .{0,50}(?:polic|regulations|rules|code).{0,40}(?:plagiarism|academic )",
    # Interests
    rf"(?:on behalf of all authors, )?{_AUTHORS} (?:declare|report|state|disclose|ha[sv]|certif)"
    r"(?!.*\b(?:but|although|yet|however)\b).{0,80}"
    r"(?:(?:competing|conflicting|financial) (?:\S+ )?interests?|conflicts? of interests?"
    r"|nothing to (?:disclose|declare)|financial relationships)",
    r"(?:there (?:is|are) )?no (?:\w+ )?(?:competing (?:\w+ )?interests?|conflicts? of interests?)"
    r"(?:\W*$|.{0,30}\b(?:declared?|disclosed?|reported|report|exists?)(?: by the author\S*)?\W*$)",
    r"(?:(?:die|der|alle) (?:autor|verfasser)\S*(?: und \w+)? (?:erklär|geben|gibt|haben|hat)"
    r"|es besteh|ich |wir ).{0,60}kein\w* (?:\w+ )?interessens?konflikt",
    r"(?:les auteur\S*|l'aut\w+|nous|je) (?:ne |n')?(?:déclar|ont|a |avons|ai ).{0,50}"
    r"(?:conflits?|liens?) d'intérêt",
    r"(?:(?:l[oa]s|el|la) autor\w* (?:no )?(?:declara|tiene|manifiesta)|declar(?:o|amos))"
    r".{0,50}conflictos? de inter[eé]s",
    r"авторы? (?:заявля|деклариру|сообща|подтвержда).{0,70}конфликт\w* интересов",
    r"конфликт интересов (?:отсутствует|не заявлен)\W*$",
    r"(?:所有|全体|本文)?作者均?(?:声明|宣称)?.{0,15}(?:无|不存在|没有).{0,10}利益(?:冲突|竞争)",
    r"(?:(?:competing|conflicts? of) interests?|funding)\W+(?:\w+ ){0,3}(?:none|not applicable)"
    r"(?: \w+){0,2}\W*$",
    # Funding
    rf"(?:{_STUDY}|{_AUTHORS}) (?:has |have )?(?:received no|did not receive).{{0,40}}"
    r"(?:fund|grant|financial)",
    rf"{_STUDY} (?:was|is|has been) (?:\w+ly |in part )?(?:funded|(?:supported|financed))"
    r"(?: in part)? by .{0,150}"
    r"(?:grant|foundation|council|fund|institut|universit|ministry|program)",
    r"no (?:\w+ )?(?:funding|funds|financial support).{0,40} received (?:for|to|during) th",
    r"the (?:funders?|sponsors?) had no role",
    r"diese (?:arbeit|studie|forschung) (?:erhielt keine|wurde .{0,120}(?:gefördert|finanziert))",
    r"(?:cette (?:recherche|étude)|ce travail) (?:n'a (?:reçu|bénéficié)|a été financé)",
    r"est[ea] (?:investigación|estudio|trabajo) (?:no (?:ha )?recibi|(?:ha sido|fue) financiad)",
    r"(?:исследование|работа) (?:не имел\w* .{0,20}поддержки|(?:выполнен|проведен)\w* "
    r"(?:при (?:\w+ )?поддержке|без .{0,20}(?:поддержки|финанс)|за сч[её]т гранта))",
    r"本(?:研究|文|项目).{0,40}(?:资助|基金支持)",
    # Data
    r"(?:(?:the|all) )?(?:\w+ )?data(?:sets?)?\b.{0,160}\b(?:available|included)\b.{0,80}"
    r"(?:on (?:reasonable )?request|corresponding author|(?:this|the) (?:published )?article)",
    r"the data that support the findings of this|data sharing (?:is )?not applicable",
    r"no (?:new )?data(?:sets)? (?:were|was) (?:created|generated|used)",
    r"die .{0,60}daten\b.{0,120}auf (?:\w+ )?anfrage|les données.{0,120}disponibles.{0,60}demande",
    r"los datos.{0,120}disponibles.{0,60}(?:solicitud|petición)",
    r"(?:\w+ )?данные.{0,120}по (?:\w+ )?запросу",
    r".{0,20}数据.{0,20}通[讯信]作者",
    # Ethics and contributions
    r"(?:written )?informed consent was obtained from (?:all|each|every)",
    r"(?:this|the) (?:study|research|protocol).{0,100}approved by .{0,100}(?:ethic|review board)",
    r"(?:all|both|the) authors (?:have )?(?:read|reviewed|approved|contributed).{0,80}manuscript",
)
_STATEMENT = lazy(rf"\W*(?:[^:：.]{{3,50}}[:：]\W*)?(?:{'|'.join(_STATEMENTS)})")
_USED_AI = _any_of(
    rf"\b(?:(?:i|we|the author\S*) (?:have |has |did )?(?:not )?used?"
    rf"|acknowledge the use)\b.*{_AI}",
    rf"{_AI}.{{0,60}}\b(?:was|were|been) (?:not )?used\b",
    rf"\b(?:ich|wurden?)\b.*{_AI}.*(?:verwendet|genutzt|eingesetzt)",
    rf"(?:ai (?:pas )?utilisé|(?:he|ha|han) utilizado|utilic[eé]|использовал|未使用|使用了).*{_AI}",
    rf"{_AI}.*(?:été utilisé|не использовал)",
)
_LABEL = lazy(
    r"\W*(?:(?:(?:\S+ ){0,3}(?:declarations?|statement|pledge|interests?|funding|availability"
    r"|\w*erklärung|versicherung|interessenkonflikte?|déclaration|attestation|declaración|заявление"
    r"|интересов|финансирование)(?: \S+){0,4}|.{0,10}(?:声明|利益冲突))(?<!\.)"
    r"|(?:funding|(?:competing|conflicts? of) interests?)\."
    r"|(?:signed|signature|name|date|student (?:id|number)|ort|datum|unterschrift|fait à"
    r"|firma|fecha|подпись|дата|(?:作者)?签名|日期)(?:\W*|[:：,].{0,50}))"
)
_BREAK = lazy(
    r"[.!?](?<=\w[\w)].)(?<!\b(?:[DM]r|[Nn]o|Nr).)(?<!Prof.)[\"”»]?(?=\s+[^\sa-zа-я]|\s*$)"
    r"|[。！？]|\n"
)


def find_declarations(document: Document, matched: Iterable[Span]) -> list[Span]:
    """The declarations in and around the `matched` text, with their headings and signatures."""
    text, found = document.text, []
    windows: list[Span] = []
    for span in sorted(end for each in matched for end in _ends(each)):
        if _may_declare(text, span.widened(_MARGIN)):
            wide = span.widened(_CONTEXT)
            if windows and wide.start <= windows[-1].end:
                wide = Span(windows[-1].start, max(wide.end, windows.pop().end))
            windows.append(wide)
    for window in windows:
        spans = list(_sentences(text, window))
        sentences = [_flat(span.of(text)) for span in spans]
        declares = list(map(_declares, sentences))
        if not any(declares):
            continue
        inside = [sure or _belongs(each) for sure, each in zip(declares, sentences, strict=True)]
        for at in range(1, len(spans) - 1):  # Such as a definition of plagiarism, in its midst.
            if inside[at - 1] and inside[at + 1] and _IS_HONEST.search(sentences[at]):
                inside[at] = True
        for _, group in groupby(range(len(spans)), inside.__getitem__):
            run = list(group)
            if any(declares[at] for at in run):
                found.append(Span(spans[run[0]].start, spans[run[-1]].end))
    return found


def _ends(span: Span) -> list[Span]:
    """A declaration opens or closes a text, and so any long copy that it is a part of."""
    if len(span) <= 2 * _END:
        return [span]
    return [Span(span.start, span.start + _END), Span(span.end - _END, span.end)]


def _may_declare(text: str, within: Span) -> bool:
    part = _flat(within.of(text))
    stems = [stem for stem in _STEMS if stem in part]
    sentences = (_flat(span.of(text)) for span in _sentences(text, within))
    return bool(stems) and any(_declares(each, stems) for each in sentences)


def _flat(sentence: str) -> str:
    return " ".join(sentence.lower().replace("’", "'").split())


def _has(stems: list[str], text: str) -> bool:
    spaced = f" {text} "
    return any(stem in spaced for stem in stems)


def _declares(sentence: str, stems: list[str] = _STEMS) -> bool:
    if len(sentence) > _MAX_SENTENCE or not _has(stems, sentence):
        return False
    if _STATEMENT.match(sentence):
        return True
    # A declaration that the sentence quotes is someone else's.
    unquoted = re.split(r"(?<=.)[\"“„«]", sentence)[0]
    declares, this_work = _DECLARES.search(unquoted), _THIS_WORK.search(unquoted)
    if not (declares or this_work) or _ARGUES.search(sentence):
        return False
    if _IS_OWN.search(sentence) or _USED_AI.search(sentence):
        return True
    if declares and _SOLEMN.search(declares[0]):
        return _has(_AUTHORSHIP_STEMS, sentence.replace(declares[0], " "))
    return bool(declares and (_IS_HONEST.search(sentence) or _IS_CREDITED.search(sentence)))


def _belongs(sentence: str) -> bool:
    """Whether a sentence is part of a declaration if it stands next to one."""
    if len(sentence) <= _MAX_LABEL and _LABEL.fullmatch(sentence):
        return True
    if len(sentence) > _MAX_SENTENCE or _ARGUES.search(sentence):
        return False
    signs = (_WRITER, _DECLARES, _IS_OWN, _IS_CREDITED, _USED_AI)
    return _has(_AUTHORSHIP_STEMS, sentence) and any(sign.search(sentence) for sign in signs)


def _sentences(text: str, within: Span) -> Iterator[Span]:
    """Unlike in prose, a line that was not wrapped ends one: a heading has no stop."""
    start = line = within.start
    end = min(within.end, len(text))
    for stop in _BREAK.finditer(text, start, end):
        if stop[0] == "\n":
            length, line = stop.start() - line, stop.end()
            if length in _WRAPPED or (length > 1 and text[line : line + 1].islower()):
                continue
        if text[start : stop.start()].strip():
            yield Span(start, stop.end())
        start = stop.end()
    if text[start:end].strip():
        yield Span(start, end)
