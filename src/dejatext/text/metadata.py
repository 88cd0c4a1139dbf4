"""Choosing documents by their metadata, with conditions such as `date>=1850`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from dejatext.errors import InputError
from dejatext.text.dates import Period, read_date

_CONDITION = re.compile(r"([^=!<>]+)(==?|!=|<=?|>=?)(?!\s*[=<>])(.*)", re.DOTALL)
# In such a field 18500304 is a day, and no number.
_DATE_FIELD = re.compile(r"(?<![a-z])(pub)?date|datum|fecha|published|issued")

Verdict = bool | None
"""None if the value is missing, unreadable, or too vague to tell."""


class Filter:
    """Conditions that must all hold. Several with `=` on one field mean any of them.

    A value that is missing, unreadable or too vague passes `!=` and fails every other test;
    `doubts` tells when that settled the matter. `field=` asks for a missing value, and `field!=`
    for any other.
    """

    def __init__(self, conditions: Iterable[str] = ()) -> None:
        given = [conditions] if isinstance(conditions, str) else conditions
        self._conditions = [_Condition(text) for text in given]
        choices: defaultdict[object, list[_Condition]] = defaultdict(list)
        for each in self._conditions:
            choices[fold(each.field) if each.operator == "=" else each].append(each)
        self._choices = list(choices.values())

    def __bool__(self) -> bool:
        return bool(self._conditions)

    def __str__(self) -> str:
        return " and ".join(
            f"({' or '.join(map(str, choice))})" if len(choice) > 1 else str(choice[0])
            for choice in self._choices
        )

    @property
    def fields(self) -> frozenset[str]:
        """The fields that it looks at, as `fold` spells them."""
        return frozenset(fold(each.field) for each in self._conditions)

    def accepts(self, metadata: Mapping[str, object]) -> bool:
        return all(
            choice[0].operator == "!=" if verdict is None else verdict
            for choice, verdict in zip(self._choices, self._verdicts(metadata), strict=True)
        )

    def doubts(self, metadata: Mapping[str, object]) -> bool:
        """Whether a better value could change what `accepts` says. Callers report these."""
        verdicts = list(self._verdicts(metadata))
        return None in verdicts and False not in verdicts

    def _verdicts(self, metadata: Mapping[str, object]) -> Iterator[Verdict]:
        return (_any([each.judge(metadata) for each in choice]) for choice in self._choices)


def fold(text: str) -> str:
    """A field's name or a value, without differences of case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def values_of(metadata: Mapping[str, object], field: str) -> list[object]:
    """What a field holds: nothing, a value, or the members of a list. Blanks are left out."""
    name = fold(field)
    held = [value for key, value in metadata.items() if fold(key) == name]
    members = [m for value in held for m in (value if isinstance(value, list | tuple) else [value])]
    return [member for member in members if member is not None and str(member).strip()]


class _Condition:
    def __init__(self, text: str) -> None:
        parsed = _CONDITION.fullmatch(text)
        if not parsed or not parsed[1].strip():
            raise InputError(
                f"--where {text!r} is no condition. Write a field, one of = != < <= > >=, and a "
                "value, all in quotes, like 'date>=1850'."
            )
        self.field, self.operator = parsed[1].strip(), parsed[2].replace("==", "=")
        self._value = re.sub(r"^(['\"])(.*)\1$", r"\2", parsed[3].strip())
        self._text, self._dates = fold(self._value), read_date(self._value)
        self._is_date = bool(self._dates and _DATE_FIELD.search(fold(self.field)))
        self._number = None if self._is_date else _read_number(self._value)
        if len(self._dates) > 1:
            either = " or ".join(each.first.date().isoformat() for each in self._dates)
            raise InputError(f"--where {text!r} has a date with two readings. Write {either}.")
        if self.operator[0] in "<>" and self._number is None and not self._dates:
            raise InputError(
                f"--where {text!r} needs a number or a date after {self.operator}, like 1850-03-31."
            )

    def __str__(self) -> str:
        return f"{self.field}{self.operator}{self._value}"

    def judge(self, metadata: Mapping[str, object]) -> Verdict:
        values = values_of(metadata, self.field)
        if self._text:
            verdict = _any([self._test(value) for value in values] or [None])
        else:
            verdict = not values
        return not verdict if self.operator == "!=" and verdict is not None else verdict

    def _test(self, value: object) -> Verdict:
        """Judge one value, with `!=` taken as `=`."""
        operator = self.operator.removeprefix("!")
        if self._number is not None and (number := _read_number(value)) is not None:
            return _side(number < self._number, number > self._number) in operator
        if self._dates and (readings := read_date(value)):
            sides = {side for each in readings for side in _sides(each, self._dates[0])}
            answers = {side in operator for side in sides}
            return answers.pop() if len(answers) == 1 else None
        if operator != "=" or self._is_date:
            return None
        return fold(str(value)) == self._text


def _side(before: bool, after: bool) -> str:
    return "<" if before else ">" if after else "="


def _sides(period: Period, limit: Period) -> set[str]:
    """Where the moments of `period` lie: before, within or after `limit`."""
    middle = min(max(period.first, limit.first), period.last)
    return {_side(at < limit.first, at > limit.last) for at in (*period, middle)}


def _any(verdicts: list[Verdict]) -> Verdict:
    return True if True in verdicts else None if None in verdicts else False


def _read_number(value: object) -> Decimal | None:
    """A comma separates thousands where it can, and is a decimal comma elsewhere."""
    text = fold(str(value))
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?", text):
        text = re.sub("[, ']", "", text)
    if re.fullmatch(r"[+-]?(\d+|\d*[.,]\d+)(e[+-]?\d{1,3})?", text):
        return Decimal(text.replace(",", "."))
    return None
