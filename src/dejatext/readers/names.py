"""Names that any output can hold, whatever the file system or a row called them."""

import os
import re
from pathlib import Path

# Controls, line separators, lone surrogates, and the marks that reorder what follows them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NOT_LAYOUT = re.compile(rf"(?![\t\n]|\r\n){_UNSAFE.pattern}")


def name_path(path: Path) -> str:
    r"""The path as it was given. A byte that is not UTF-8 is spelled out, as in `caf\xe9`."""
    return os.fsencode(path.as_posix()).decode("utf-8", "backslashreplace")


def escape_surrogates(name: str) -> str:
    return name.encode("utf-8", "backslashreplace").decode()


def one_line(message: str) -> str:
    """Spell out whatever would break the line, or steer a terminal."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], message)


def for_terminal(text: str) -> str:
    """As `one_line`, but line ends and tabs stay."""
    return _NOT_LAYOUT.sub(lambda found: one_line(found[0]), text)
