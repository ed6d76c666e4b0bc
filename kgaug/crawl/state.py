"""What a crawl keeps on disk: the URLs still to fetch, what each last looked like, and the WARC being written."""

import io
import json
import os
import sqlite3
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from http import HTTPStatus
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple
from urllib.parse import urlsplit

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

_FILE_BYTES = 2**28
_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS queue (url TEXT PRIMARY KEY, site TEXT, depth INTEGER, done INTEGER NOT NULL DEFAULT 0);
CREATE INDEX IF NOT EXISTS waiting ON queue (site, depth) WHERE NOT done;
CREATE TABLE IF NOT EXISTS known (url TEXT PRIMARY KEY, etag TEXT, modified TEXT, digest TEXT, links TEXT);
CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value);
"""
SITEMAP = -1  # the depth at which sitemaps are queued


class Known(NamedTuple):
    etag: str
    modified: str
    digest: str
    links: list[str] | None  # None where they were not collected


def site_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()


class State:
    """A page is marked done in the same commit that notes the WARC's length, so a kill loses and repeats nothing."""

    def __init__(self, folder: Path, plan: str) -> None:
        self._folder, self._open = folder, folder / ".open.warc.gz"
        self._db = sqlite3.connect(folder / ".crawl.sqlite")
        self._db.executescript(_SCHEMA)
        self.seal()
        if self._value("plan") != plan:
            self._db.execute("DELETE FROM queue")
        self._set("plan", plan)

    def add(self, urls: Iterable[str], depth: int) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO queue (url, site, depth) VALUES (?, ?, ?)",
            ((url, site_of(url), depth) for url in urls),
        )

    def sites(self) -> list[str]:
        return [site for (site,) in self._db.execute("SELECT DISTINCT site FROM queue WHERE NOT done")]

    def next(self, site: str) -> tuple[str, int] | None:
        query = "SELECT url, depth FROM queue WHERE site = ? AND NOT done ORDER BY depth, rowid LIMIT 1"
        return self._db.execute(query, [site]).fetchone()  # type: ignore[no-any-return]

    def known(self, url: str) -> Known | None:
        row = self._db.execute("SELECT etag, modified, digest, links FROM known WHERE url = ?", [url]).fetchone()
        return Known(*row[:3], json.loads(row[3])) if row else None  # type: ignore[call-arg]

    def done(self, url: str, known: Known | None = None) -> None:
        if known:
            self._db.execute(
                "INSERT OR REPLACE INTO known VALUES (?, ?, ?, ?, ?)", [url, *known[:3], json.dumps(known.links)]
            )
        self._db.execute("UPDATE queue SET done = 1 WHERE url = ?", [url])
        self._db.commit()
        if int(self._value("length") or 0) > _FILE_BYTES:
            self.seal()

    def write(self, url: str, headers: Sequence[tuple[str, str]], body: bytes) -> None:
        with self._open.open("ab") as file:
            writer = WARCWriter(file, gzip=True, warc_version="1.1")
            head = StatusAndHeaders(f"200 {HTTPStatus.OK.phrase}", list(headers), "HTTP/1.1")
            writer.write_record(
                writer.create_warc_record(url, "response", io.BytesIO(body), len(body), http_headers=head)
            )
            file.flush()
            os.fsync(file.fileno())
            self._set("length", file.tell())

    def seal(self) -> None:
        """Give the open WARC its name, without whatever was written after the last commit."""
        if self._open.exists() and (length := int(self._value("length") or 0)):
            os.truncate(self._open, length)
            self._open.rename(self._folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{token_hex(2)}.warc.gz")
        self._open.unlink(missing_ok=True)
        self._set("length", 0)
        self._db.commit()

    def close(self, finished: bool) -> None:
        """After a crawl that ran to its end, the next starts anew. After one that was interrupted, it resumes."""
        self._db.rollback()
        if finished:
            self._db.execute("DELETE FROM queue")
        self.seal()
        self._db.close()

    def _value(self, key: str) -> str | int | None:
        row = self._db.execute("SELECT value FROM state WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def _set(self, key: str, value: str | int) -> None:
        self._db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", [key, value])
