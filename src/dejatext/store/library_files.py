"""The names of a library's files, by which a folder is known for one."""

import os
import re

CATALOGUE = "catalogue.sqlite"
LOCK = "dejatext.lock"
SEGMENT_FILE = re.compile(r"[0-9a-f]{16}\.(words|meaning|records)")


def is_library(path: str | os.PathLike[str]) -> bool:
    """Whether this folder is a library, be it one that has lost its catalogue."""
    try:
        with os.scandir(path) as files:
            return any(f.name in (CATALOGUE, LOCK) or SEGMENT_FILE.fullmatch(f.name) for f in files)
    except (OSError, ValueError):
        return False
