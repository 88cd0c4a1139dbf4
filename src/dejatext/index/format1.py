"""Libraries of format 1, whose records are a table of the catalogue.

They are read as they are. The first write moves the records to files: see `Writer`.
"""

import json
import sqlite3

from dejatext.index.identity import digest
from dejatext.index.records import Record, pack_records
from dejatext.store.pages import ArraySet

_TYPES = [int, int, int, str, str, str, str, str, int, str, str]


def read_records(database: sqlite3.Connection) -> dict[int, ArraySet]:
    """Under each segment's id. Raises `ValueError` or `LookupError` if the catalogue is damaged."""
    settings, segments, rows = (
        sorted(database.execute(f"SELECT * FROM {table}"))
        for table in ("settings", "segments", "documents")
    )
    seal = digest(json.dumps([1, settings, segments, rows]))
    if database.execute("SELECT * FROM seal").fetchall() != [(seal,)]:
        raise ValueError("The seal is broken.")
    held: dict[int, dict[int, Record]] = {row[0]: {} for row in segments}
    for row in rows:
        if list(map(type, row)) != _TYPES:
            raise ValueError("A cell has the wrong type.")
        _, segment, entry, name, identity, text, layout, stamp, _, about, labels = row
        held[segment][entry] = Record(name, about, labels, identity, text, layout, stamp)
    return {
        key: pack_records([held[key].get(entry) for entry in range(min(entries, 1 << 24))])
        for key, _, _, entries, _ in segments
    }
