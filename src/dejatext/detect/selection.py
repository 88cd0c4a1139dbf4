"""Narrowing the sources by their metadata, and keeping count of what that leaves out."""

from collections.abc import Iterable, Mapping

from dejatext.detect.caveats import Caveat, Code
from dejatext.errors import InputError
from dejatext.text.metadata import Filter, fold


class Selection:
    def __init__(self, conditions: str | Iterable[str]) -> None:
        self.filter = Filter([conditions] if isinstance(conditions, str) else conditions)
        self._seen: set[str] = set()
        self._left_out = self._doubted = self._total = 0

    def accepts(self, metadata: Mapping[str, object]) -> bool:
        if not self.filter:
            return True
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
