"""What a crawl keeps on disk: the URLs still to fetch, what each last looked like, and the WARC being written.

URLs are stored without their secret parameters, which are held in memory only.
"""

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

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from kgaug.crawl.links import is_tool
from kgaug.crawl.urls import host_of, site_of
from kgaug.identity import public_url

SITEMAP = -1  # the depth at which sitemaps are queued
NIGHTS_ASKED = 30  # on which a page that nothing lists may fail before it is given up
_FILE_BYTES = 2**28
_UNKNOWN_SEED = "?"  # of a page that format 1 stored

_FORMAT_1 = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS known (url TEXT PRIMARY KEY, etag TEXT, modified TEXT, digest TEXT, links TEXT);
CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value);
"""
_TO_FORMAT_2 = f"""
PRAGMA secure_delete = ON;
BEGIN;
DROP TABLE IF EXISTS queue;
CREATE TABLE queue (url TEXT PRIMARY KEY, site TEXT, depth INTEGER, seed TEXT, has_secret INTEGER, done DEFAULT 0);
CREATE INDEX waiting ON queue (site, depth) WHERE NOT done;
DELETE FROM known WHERE url != public_url(url) OR is_tool(url);
UPDATE known SET links = 'null';
ALTER TABLE known ADD gone INTEGER DEFAULT 0;
ALTER TABLE known ADD seed TEXT DEFAULT '{_UNKNOWN_SEED}';  -- null if it cannot be asked for without a secret
ALTER TABLE known ADD depth INTEGER DEFAULT 0;
ALTER TABLE known ADD failed_nights INTEGER DEFAULT 0;
ALTER TABLE known ADD failed_on TEXT DEFAULT '';
PRAGMA user_version = 2;
COMMIT;
"""


class QueuedUrl(NamedTuple):
    url: str  # without secrets
    depth: int
    seed: str  # the URL or sitemap of the plan that led to it


class LastFetch(NamedTuple):
    """A page as it was last fetched. All is empty for one that never was."""

    etag: str = ""
    modified: str = ""
    digest: str = ""
    links: list[str] | None = None  # None where they were not kept
    gone: bool = False  # it has answered 404 or 410 since


class CrawlState:
    """A page is marked done in the same commit that notes the WARC's length, so a kill loses and repeats nothing."""

    def __init__(self, folder: Path, plan: str) -> None:
        self._folder, self._open = folder, folder / ".open.warc.gz"
        self._with_secrets: dict[str, str] = {}
        self._db = _connect(folder / ".crawl.sqlite")
        self.seal()
        if self._value("plan") != plan:
            self._db.execute("DELETE FROM queue")
        self._set("plan", plan)

    # The queue

    def add(self, urls: Iterable[str], depth: int, seed: str = "") -> None:
        """Queue the URLs that this crawl has not met yet. Without a `seed`, each is its own."""
        for url in urls:
            public = public_url(url)
            if public != url:
                self._with_secrets.setdefault(public, url)
            self._db.execute(
                "INSERT OR IGNORE INTO queue (url, site, depth, seed, has_secret) VALUES (?, ?, ?, ?, ?)",
                [public, site_of(url), depth, seed or public, public != url],
            )

    def add_unlisted(self, hosts: set[str], follow: int, discovers: bool) -> None:
        """Queue the pages that this plan once led to, and no longer does.

        A page that is deleted leaves the sitemap and the links too, so only asking for it shows that it is gone.
        """
        rows = self._db.execute(
            """SELECT url, seed FROM known
            WHERE failed_nights < :nights AND seed IS NOT NULL AND url NOT IN (SELECT url FROM queue) AND (
                depth <= :follow AND seed IN (SELECT url FROM queue WHERE url = seed)
                OR gone AND digest != ''
                OR :discovers AND seed = :unknown)""",
            {"nights": NIGHTS_ASKED, "follow": follow, "discovers": discovers, "unknown": _UNKNOWN_SEED},
        )
        for url, seed in rows.fetchall():
            if host_of(url) in hosts:
                self.add([url], follow, seed)

    def find_secrets_again(self) -> None:
        """Start an interrupted crawl over if it waits for URLs whose secrets it knew only from a page or a sitemap."""
        waiting = self._db.execute("SELECT url FROM queue WHERE has_secret AND NOT done")
        if any(url not in self._with_secrets for (url,) in waiting.fetchall()):
            self._db.execute("DELETE FROM queue WHERE url != seed")
            self._db.execute("UPDATE queue SET done = 0")

    def sites(self) -> list[str]:
        return [site for (site,) in self._db.execute("SELECT DISTINCT site FROM queue WHERE NOT done")]

    def next(self, site: str) -> QueuedUrl | None:
        query = "SELECT url, depth, seed FROM queue WHERE site = ? AND NOT done ORDER BY depth, rowid LIMIT 1"
        row = self._db.execute(query, [site]).fetchone()
        return QueuedUrl(*row) if row else None

    def address(self, queued: QueuedUrl) -> str:
        """Return the URL to ask for, with its secrets."""
        return self._with_secrets.get(queued.url, queued.url)

    def done(self, queued: QueuedUrl) -> None:
        self._db.execute("UPDATE queue SET done = 1 WHERE url = ?", [queued.url])
        self._db.commit()
        if int(self._value("length") or 0) > _FILE_BYTES:
            self.seal()

    # What is known of each page

    def last_fetch(self, url: str) -> LastFetch:
        row = self._db.execute("SELECT etag, modified, digest, links, gone FROM known WHERE url = ?", [url]).fetchone()
        if not row:
            return LastFetch()
        etag, modified, digest, links, gone = row
        return LastFetch(etag, modified, digest, json.loads(links), bool(gone))

    def remember(self, queued: QueuedUrl, last: LastFetch) -> None:
        links = last.links
        if links and any(public_url(link) != link for link in links):
            links = None
        seed = None if queued.url in self._with_secrets else queued.seed
        self._db.execute("INSERT OR IGNORE INTO known (url) VALUES (?)", [queued.url])
        self._db.execute(
            "UPDATE known SET (etag, modified, digest, links, gone, seed, depth) = (?, ?, ?, ?, ?, ?, ?) WHERE url = ?",
            [last.etag, last.modified, last.digest, json.dumps(links), last.gone, seed, queued.depth, queued.url],
        )
        if not last.gone:
            self._db.execute("UPDATE known SET failed_nights = 0, failed_on = '' WHERE url = ?", [queued.url])

    def count_failure(self, queued: QueuedUrl) -> None:
        """Count tonight, once, as a night on which a known URL gave no page."""
        day = today()
        self._db.execute(
            "UPDATE known SET failed_nights = failed_nights + 1, failed_on = ? WHERE url = ? AND failed_on != ?",
            [day, queued.url, day],
        )

    # The WARC

    def write(self, url: str, status: int, headers: Sequence[tuple[str, str]], body: bytes) -> None:
        head = StatusAndHeaders(f"{status} {HTTPStatus(status).phrase}", list(headers), "HTTP/1.1")
        with self._open.open("ab") as file:
            writer = WARCWriter(file, gzip=True, warc_version="1.1")
            record = writer.create_warc_record(url, "response", io.BytesIO(body), len(body), http_headers=head)
            writer.write_record(record)
            file.flush()
            os.fsync(file.fileno())
            self._set("length", file.tell())

    def seal(self) -> None:
        """Give the open WARC its name, without whatever was written after the last commit."""
        length = int(self._value("length") or 0)
        if length and self._open.exists():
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


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def _connect(file: Path) -> sqlite3.Connection:
    """Open the state in format 2. The migration wipes the secrets that format 1 stored, and its tool pages."""
    db = sqlite3.connect(file)
    if not db.execute("PRAGMA user_version").fetchone()[0]:
        db.create_function("public_url", 1, public_url)
        db.create_function("is_tool", 1, is_tool)
        db.executescript(_FORMAT_1 + _TO_FORMAT_2 + "VACUUM;")
    return db
