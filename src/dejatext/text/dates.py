"""Dates as catalogues and spreadsheets write them.

General parsers fill in a missing month, century or order of day and month. Here a date keeps its
vagueness: it is a period, or two if it can be read in two ways. Only its column can settle which.
"""

import re
import unicodedata
from calendar import monthrange
from collections import defaultdict
from datetime import datetime
from typing import NamedTuple


class Period(NamedTuple):
    """The first and the last second, as written: time zones are not converted."""

    first: datetime
    last: datetime


# English, German, French, Spanish, Italian, Dutch and Portuguese, without accents.
_MONTHS = (
    "january januar janner janvier enero gennaio januari janeiro",
    "february februar fevrier febrero febbraio februari fevereiro",
    "march marz maerz mrz mars marzo maart mrt marco",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_FILLER = re.compile(
    r"\b((mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|the|of|de|circa|ca?)\b"
    r"|(?<=\d)(st|nd|rd|th|er)\b|[\[\]?]"
)
_TIME = re.compile(
    r"(?<=\d)[t ,]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?(?:z|utc|gmt|[+-]\d\d:?\d*)?$"
)
_DAY_AND_MONTH = re.compile(r"(?<![\d:])(\d\d?) ?([-./ ]) ?(\d\d?)[-./, ]{1,2}(\d{4})(?!\d)")


class DateColumn:
    """The order of day and month in one column, for each sign that stands between them.

    21.03.1851 shows how to read 08.03.1851, unless the column has 03.21.1851 as well.
    """

    def __init__(self) -> None:
        self._day_first: defaultdict[str, set[bool]] = defaultdict(set)

    def add(self, value: object) -> None:
        if found := _DAY_AND_MONTH.search(str(value)):
            day_first, month_first = int(found[1]) > 12, int(found[3]) > 12
            seen = self._day_first[found[2]]
            if day_first != month_first and day_first not in seen and read_date(value):
                seen.add(day_first)

    def settle(self, value: object) -> object:
        """In the order year, month, day, if it has two readings and the column allows only one."""
        found = _DAY_AND_MONTH.search(text := str(value))
        if not found or len(self._day_first[found[2]]) != 1 or len(read_date(value)) < 2:
            return value
        day, month = found.group(1, 3) if True in self._day_first[found[2]] else found.group(3, 1)
        return f"{text[: found.start()]}{found[4]}-{month}-{day}{text[found.end() :]}"


def read_date(value: object) -> tuple[Period, ...]:
    """Every reading: none if it is no date, and two for the like of 3/4/1850."""
    text = unicodedata.normalize("NFKD", str(value).casefold())
    text = "".join(letter for letter in text if not unicodedata.combining(letter))
    text = _FILLER.sub(" ", text).strip().removesuffix(".0")
    if decade := re.fullmatch(r"([1-9]\d\d0)'?s", text):
        return _years(int(decade[1]), int(decade[1]) + 9)
    if years := re.fullmatch(r"([1-9]\d{3}) ?[-/\u2013] ?(\d{4})", text):
        return _years(int(years[1]), int(years[2]))
    if time := _TIME.search(text):
        text = text[: time.start()]
    readings = set()
    for parts in _orders(text):
        try:
            period = _period(*parts)
            readings.add(_at(period, time) if time and len(parts) == 3 else period)
        except ValueError:
            continue  # There is no such day, so this order of the parts was not meant.
    return tuple(sorted(readings))


def _orders(text: str) -> list[list[int]]:
    """The ways to take its parts as a year, month and day. The year must have four digits."""
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return [[int(part) for part in compact.groups()]]
    parts = re.findall(r"\d+|[^\W\d年月日]+", text)
    years = [part for part in parts if part.isdecimal() and len(part) == 4]
    numbers = [int(part) for part in parts if part.isdecimal() and len(part) <= 2]
    months = [month for part in parts if (month := _month(part))]
    known = len(years) + len(numbers) + len(months)
    if len(years) != 1 or len(months) > 1 or not known == len(parts) <= 3:
        return []
    year = int(years[0])
    if months or parts[0] == years[0]:
        return [[year, *months, *numbers]]
    return [[year, *numbers], [year, *reversed(numbers)]]


def _month(word: str) -> int | None:
    months = [
        number
        for number, names in enumerate(_MONTHS, start=1)
        if len(word) >= 3 and f" {word}" in f" {names}"
    ]
    return months[0] if len(months) == 1 else None


def _years(first: int, last: int) -> tuple[Period, ...]:
    return (Period(_period(first).first, _period(last).last),) if first <= last else ()


def _period(year: int, month: int = 0, day: int = 0) -> Period:
    """Catalogues write an unknown month or day as 00."""
    first = datetime(year, month or 1, day if day and month else 1)
    last_day = day if day and month else monthrange(year, month or 12)[1]
    return Period(first, datetime(year, month or 12, last_day, 23, 59, 59))


def _at(day: Period, time: re.Match[str]) -> Period:
    hour = int(time[1]) % 12 + 12 * (time[4] == "pm") if time[4] else int(time[1])
    first = day.first.replace(hour=hour, minute=int(time[2]), second=int(time[3] or 0))
    return Period(first, first if time[3] else first.replace(second=59))
