"""Narrowing the sources by their metadata, and keeping count of what that leaves out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from dejatext.detect.caveats import Caveat, Code
from dejatext.errors import InputError
from dejatext.text.dates import DateColumn, read_date
from dejatext.text.metadata import Filter, fold, values_of

T = TypeVar("T")


class Selection:
    def __init__(self, conditions: str | Iterable[str]) -> None:
        self.filter = Filter([conditions] if isinstance(conditions, str) else conditions)
        self._seen: set[str] = set()
        self._left_out = self._doubted = self._total = 0
        self._columns: defaultdict[str, DateColumn] = defaultdict(DateColumn)

    def choose(
        self, sources: Iterable[T], metadata_of: Callable[[T], Mapping[str, object] | None]
    ) -> Iterator[T]:
        """Those that meet the conditions, and those for which `metadata_of` gives None.

        One whose date has two readings waits until the rest of its column has been seen.
        """
        fields, waiting = self.filter.fields, []
        for source in sources:
            if not fields or (metadata := metadata_of(source)) is None:
                yield source
                continue
            values = {field: values_of(metadata, field) for field in fields}
            cells = [(field, value) for field, held in values.items() for value in held]
            for field, value in cells:
                self._columns[field].add(value)
            if self.filter.doubts(metadata) and any(len(read_date(v)) > 1 for _, v in cells):
                waiting.append((source, metadata, values))
            elif self._accepts(metadata):
                yield source
        for source, metadata, values in waiting:
            settled = {
                key: [self._columns[fold(key)].settle(each) for each in values.get(fold(key), ())]
                for key in metadata
            }
            if self._accepts(settled):
                yield source

    def _accepts(self, metadata: Mapping[str, object]) -> bool:
        accepted = self.filter.accepts(metadata)
        self._seen.update(metadata)
        self._total += 1
        self._left_out += not accepted
        self._doubted += self.filter.doubts(metadata)
        return accepted

    def conclude(self) -> list[Caveat]:
        """What was left out. A condition that can only be a slip is refused."""
        if not self.filter:
            return []
        if unknown := sorted(self.filter.fields - set(map(fold, self._seen))):
            fields = ", ".join(sorted(self._seen)[:12]) or "none"
            raise InputError(f'No source has the field "{unknown[0]}". Their fields are: {fields}.')
        if self._left_out == self._total:
            raise InputError(f"None of the {self._total:,} sources meets {self.filter}.")
        counts = {Code.LEFT_OUT: self._left_out, Code.UNCLEAR_CONDITION: self._doubted}
        return [
            Caveat(code, count=count, total=self._total, private=str(self.filter))
            for code, count in counts.items()
            if count
        ]
