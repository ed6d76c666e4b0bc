"""What the upgrades from each older format share."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kgaug.workspace.compression import compress
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.records import write_records

_FACTS_AT_ONCE = 1_024


@contextmanager
def set_aside(ledger: Ledger, *tables: str) -> Iterator[None]:
    """Create the present schema, while some tables stay for a time under names that start with `old_`."""
    for table in tables:
        indexes = "SELECT name FROM sqlite_master WHERE type = 'index' AND tbl_name = ? AND sql NOT NULL"
        for index in ledger.column(indexes, table):
            ledger.execute(f"DROP INDEX {index}")
        ledger.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    ledger.create("ledger.sql")
    yield
    for table in tables:
        ledger.execute(f"DROP TABLE old_{table}")


def move_facts(ledger: Ledger, revised: Callable[[int, bytes], tuple[int, bytes]]) -> None:
    """Move the facts out of `old_facts`. `revised` gives the present topic and record for the old ones."""
    old_rows = ledger.execute(
        "SELECT number, id, topic, record, status, confidence, subject, property, object, col FROM old_facts"
        " ORDER BY number"
    )
    while rows := old_rows.fetchmany(_FACTS_AT_ONCE):
        records = {}
        for number, fact_id, old_topic, old_record, *columns in rows:
            topic, records[number] = revised(old_topic, old_record)
            ledger.execute("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", [number, fact_id, topic, *columns])
        write_records(ledger, records)


def recompressed(packed: bytes) -> bytes:
    """Formats 1 and 2 compressed with zlib."""
    return compress(zlib.decompress(packed))
