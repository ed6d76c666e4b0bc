"""Bringing a workspace of an older format up to the present one. It reads no file and extracts nothing."""

import zlib
from collections.abc import Iterator

import msgspec

from kgaug.fuse import Claim
from kgaug.workspace import format_1
from kgaug.workspace.decisions import Decision, Decisions
from kgaug.workspace.ledger import FORMAT, Database, Ledger, decode
from kgaug.workspace.old_tables import move_facts, recompressed, set_aside
from kgaug.workspace.packed_claims import bundled
from kgaug.workspace.pages import Pages

_DECOMPRESSED_AT_ONCE = 2**18  # bytes. What zlib is given beyond the end of a list, it copies


def upgrade_ledger(ledger: Ledger, old_log: list[bytes]) -> None:
    """Give a ledger the present format, in one transaction. `old_log` has the records of its decisions in format 1."""
    if ledger.format == FORMAT:
        return
    ledger.execute("BEGIN IMMEDIATE")
    match ledger.format:
        case 0:
            ledger.create("ledger.sql")
        case 1:
            format_1.upgrade(ledger, old_log)
        case 2:
            _upgrade_format_2(ledger)


def old_records(log: Database) -> list[bytes]:
    """Return the records of a log of format 1, and none of another."""
    return log.column("SELECT record FROM decisions ORDER BY id") if log.format == 1 else []


def upgrade_log(log: Database, ledger: Ledger) -> None:
    """Give a log of review the present format. Its ledger has been upgraded, and has done most of the work."""
    if log.format == FORMAT:
        return
    with log:
        log.execute("BEGIN IMMEDIATE")  # another process may have been here first
        records = old_records(log)
        if log.format == 1:  # later formats have the present table
            log.execute("DROP TABLE decisions")
        log.create("decisions.sql")
        Decisions(log).write(_upgraded_decisions(records, ledger))


def _upgraded_decisions(records: list[bytes], ledger: Ledger) -> list[Decision]:
    taken = {decision.id: decision for decision in Decisions(ledger).since(0)}
    upgrader, decisions = format_1.DecisionUpgrader(ledger), []
    for record in records:
        old = msgspec.json.decode(record, type=Decision)
        same = taken.get(old.id)
        if same and (same.time, same.fact) == (old.time, old.fact):
            decisions.append(same)
        else:
            decisions.append(upgrader.upgraded(record))
    return decisions


def _upgrade_format_2(ledger: Ledger) -> None:
    """It had each record in its fact's row, and a page's claims in the page's, and it compressed with zlib."""
    ledger.execute("DROP TABLE IF EXISTS traces")  # a new release reads all pages again
    ledger.execute("DROP TABLE topics")
    with set_aside(ledger, "pages", "dirty", "facts"):
        ledger.create_function("recompressed", 1, recompressed)
        ledger.execute("UPDATE parses SET article = recompressed(article)")
        columns = "id, key, file, digest, title, url, nights_gone, capture, version, tables"
        ledger.execute(f"INSERT INTO pages SELECT {columns} FROM old_pages")
        for key, topics, packed in ledger.execute("SELECT key, topics, claims FROM old_pages"):
            Pages(ledger).replace_claims(key, bundled(list(_claims_of_format_2(packed)), decode(topics, list[int])))
        ledger.execute("DELETE FROM dirty")
        ledger.execute("INSERT INTO dirty SELECT topic FROM old_dirty")
        move_facts(ledger, lambda topic, record: (topic, record))


def _claims_of_format_2(packed: bytes) -> Iterator[Claim]:
    """A very long page had several compressed lists, end to end."""
    start = 0
    while start < len(packed):
        stream, pieces = zlib.decompressobj(), []
        while not stream.eof and (chunk := packed[start : start + _DECOMPRESSED_AT_ONCE]):
            pieces.append(stream.decompress(chunk))
            start += len(chunk) - len(stream.unused_data)
        yield from decode(b"".join(pieces), list[Claim])
