"""How each platform heads the columns of its export. To add a platform, add a `Layout`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dejatext.readers.options import ReadOptions
from dejatext.readers.rows import find_column, find_header, fold_heading, spell

# Each pattern fits a whole heading, in lower case and with spaces for underscores.
_YOUR = r"((what is|what's|enter|please enter) )?(your |student('?s)? )?"
# A repeated heading has a number, and a form's may end in a hint or a colon.
_END = r"( ?\([^()]{0,40}\))? ?\d*\W*"
FIRST_NAME = _YOUR + r"(first ?name|given name|vorname|prénom|nombre|nome|voornaam)" + _END
LAST_NAME = _YOUR + r"(last ?name|surname|nachname|nom( de famille)?|apellido\(?s?|cognome)" + _END
FULL_NAME = _YOUR + r"((full )?name|student|first and last name|nombre completo|naam)" + _END
KEYS = (
    _YOUR + r"((adresse )?e-?mail([ -](address|adresse))?|adresse de courriel"
    r"|(dirección de )?correo( electrónico)?)" + _END,
    r"user ?name|anmeldename|nutzername",
    r"id number|id-nummer|student (id|number|id number)\W*",
)
"""What tells two students of one name apart, the surest first."""
ATTEMPT = "attempt"
_PERSONAL = "|".join((FIRST_NAME, LAST_NAME, FULL_NAME, *KEYS, ATTEMPT))


class Layout(NamedTuple):
    export: str
    signs: tuple[str, ...]
    """Its header has a heading that fits each."""
    answers: str = ".*"
    others: str = ""
    """Headings that fit `answers`, but are the platform's own."""
    keys: tuple[str, ...] = KEYS
    prefix: str = ""
    """What stands before the question in a heading."""
    html: bool = False
    """Whether its essays are HTML."""

    def holds_answers(self, heading: str) -> bool:
        return fits(self.answers, heading) and not fits(f"{self.others}|{_PERSONAL}", heading)


_RESPONSE = r"(response|antwort|réponse|respuesta|resposta|risposta|antwoord) ?\d+"
_TIMESTAMP = (
    "timestamp|zeitstempel|horodateur|marca temporal|carimbo de data/hora|tijdstempel"
    "|informazioni cronologiche"
)
_START = "start time|startzeit|heure de début|hora de inicio"
_COMPLETION = "completion time|fertigstellungszeit|heure de fin|hora de finalización"

_GOOGLE = Layout(
    "Google Forms",
    (_TIMESTAMP,),
    others=rf"{_TIMESTAMP}|(total )?score|.* \[(score|feedback)\]( \d+)?",
)
LAYOUTS = (
    Layout("Moodle quiz", (_RESPONSE,), _RESPONSE),
    Layout(
        "Canvas quiz",
        ("section id", "submitted", r"\d+:.*"),
        r"\d+:.*",
        keys=("id",),
        prefix=r"\d+:\s*",
    ),
    Layout(  # New Quizzes
        "Canvas quiz",
        ("itemid", "itemtype"),
        others=r"(sis)?id|section(ids|names|sisids)|submitted|elapsedtime|numberof(in)?correct"
        r"|(itemid|itemtype|earnedpoints|status)( \d+)?|noresponse|pointspossible|overallscore",
        keys=("id",),
        html=True,
    ),
    Layout(
        "Microsoft Forms",
        (_START, _COMPLETION),
        others=rf"id|{_START}|{_COMPLETION}|last modified time|total points|quiz feedback"
        r"|grade posted time|(points|feedback|punkte|puntos|comentarios) ?[-–:] .*",
    ),
    _GOOGLE,
)
ANY_TABLE = Layout("", (), keys=(*KEYS, "id"))
"""One whose questions the user has named."""


def fits(pattern: str, heading: str) -> bool:
    return bool(re.fullmatch(pattern, fold_heading(heading)))


def recognise(headings: Sequence[str]) -> Layout | None:
    for layout in LAYOUTS:
        if all(any(fits(sign, each) for each in headings) for sign in layout.signs):
            return layout if layout is not _GOOGLE or _is_form(headings) else None
    return None


def _is_form(headings: Sequence[str]) -> bool:
    """Any log has a `timestamp`. A form begins with it, and its other headings are for people."""
    first, *rest = headings
    return fits(_TIMESTAMP, first) and any(
        " " in each or not each.isascii() or (each[0].isupper() and fits(_PERSONAL, each))
        for each in rest
    )


def find_quiz(rows: Sequence[Sequence[object]], options: ReadOptions) -> tuple[int, Layout] | None:
    """The header's row and its layout, unless the table is to be read as one text a row."""
    several = len(options.questions) > 1
    if not options.quizzes or (options.text_column and options.id_column and not several):
        return None
    # Below a header are values, and a column `text` that was not asked for marks a plain table.
    if (at := find_header(rows, options)) is not None:
        rows = rows[: at + bool(options.text_column)]
    for number, row in enumerate(rows):
        headings = [spelled for cell in row if (spelled := spell(cell).strip())]
        if len(headings) < 2:
            continue
        if layout := recognise(headings):
            return number, layout
        if several and any(find_column(each, headings) for each in options.questions):
            return number, ANY_TABLE
    return None
