"""Regular expressions that cost nothing until they are used. A long one takes 10 ms to compile."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self._source = pattern, flags

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = getattr(re.compile(*self._source), name)
        return value


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`."""
    return cast(re.Pattern[str], _Lazy(pattern, flags))
