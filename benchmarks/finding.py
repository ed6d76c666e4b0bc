"""Measure how fast `kgaug verify` finds a table among those of a large workspace.

Reading 100,000 tables takes long, so a copy of a smaller workspace is padded instead: its pages and facts are repeated
under other names. One name in ten is kept, and so becomes as common as the names of countries are.
Each statement puts a random fact into words. It is found if the table that is used is on the fact's page.
"""

import argparse
import math
import shutil
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from kgaug import Verifier, Workspace
from kgaug.workspace.pages import Pages

_STRIDE = 10**7  # more than the rows of any table of the ledger that is padded


def pad(ledger: Path, copies: int) -> None:
    with closing(sqlite3.connect(ledger)) as db:
        db.executescript("PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000")
        db.executescript(f"""
            CREATE TEMP TABLE copies AS
                WITH RECURSIVE each (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM each WHERE n < {copies})
                SELECT n FROM each;
            INSERT INTO facts (number, id, topic, status, confidence, subject, property, object, col)
                SELECT n * {_STRIDE} + number, id || n, topic + n, status, confidence, subject + n, property,
                    iif(object % 10, object + n, object), col FROM copies, facts;
            INSERT INTO topics SELECT topic + n, n * {_STRIDE} + page, first FROM copies, topics;
            INSERT INTO pages (id, key, file, digest, title, url, nights_gone, capture)
                SELECT n * {_STRIDE} + id, key || n, file, digest, n || title, url || n, 0, capture FROM copies, pages;
        """)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--tables", type=int, default=100_000)
    parser.add_argument("--statements", type=int, default=100)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(args.workspace, Path(scratch, "workspace"), ignore=shutil.ignore_patterns("snapshots"))
        workspace = Workspace(copy)
        facts = workspace.sample(args.statements)
        with workspace.folder.reading() as ledger:
            tables = sum(1 for _ in Pages(ledger).tables())
        times = math.ceil(args.tables / tables)
        if times > 1:
            pad(workspace.folder.ledger_file, times - 1)
        verifier, seconds, found = Verifier(workspace=copy), [], 0
        for fact in facts:
            source, started = fact.sources[0], time.process_time()
            verdict = verifier.check(f"{fact.subject.label}的{fact.predicate.label}是{source.text}")
            seconds.append(time.process_time() - started)
            found += verdict.table.startswith(source.file)
    first, *rest = seconds
    print(f"{tables * times:,} tables; found {found} of {len(facts)}")
    print(f"CPU seconds: first {first:.2f}, median {statistics.median(rest):.3f}, most {max(rest):.2f}")


if __name__ == "__main__":
    main()
