"""Pages in the ledger: which capture of each is in force, and what it claims."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from kgaug.corpus import Node
from kgaug.fuse import Claim, Source
from kgaug.tables import Article, Kind
from kgaug.workspace.ledger import Ledger, decode, encode, pack, unpack


class Capture(Struct, frozen=True):
    """One copy of a page."""

    key: str  # the page's identity
    digest: str
    origin: str  # the file on disk
    path: str  # the same, with the name inside an archive
    file: str  # as the user named it
    url: str
    title: str
    time: float
    dated: bool  # its time is that of a crawl or a revision, and not merely its file's
    complete: bool

    def supersedes(self, other: "Capture") -> bool:
        """The newest wins. A file that is put back to an older copy still speaks for itself."""
        return (self.path == other.path and not self.dated) or (self.time, self.path, self.digest) >= (
            other.time,
            other.path,
            other.digest,
        )


class TableYield(Struct, frozen=True, array_like=True):
    """What became of a table."""

    index: int | None
    kind: Kind
    claims: int
    why_none: str = ""


class Extraction(Struct, frozen=True):
    """What one page says, packed for the ledger."""

    key: str
    version: str
    tables: tuple[TableYield, ...]
    topics: frozenset[int]
    claims: bytes

    @property
    def size(self) -> int:
        return sum(table.claims for table in self.tables)


class Pages:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.sourced = lru_cache(maxsize=256)(self._sourced)

    def number(self, key: str) -> int:
        return int(self._ledger.value("SELECT id FROM pages WHERE key = ?", key) or 0)

    def capture(self, key: str, table: str = "pages") -> Capture | None:
        blob = self._ledger.value(f"SELECT capture FROM {table} WHERE key = ?", key)
        return decode(blob, Capture) if blob else None

    def article(self, key: str) -> Article | None:
        blob = self._ledger.value("SELECT article FROM pages WHERE key = ?", key)
        return unpack(blob, Article) if blob else None

    def claims(self, key: str) -> list[Claim]:
        blob = self._ledger.value("SELECT claims FROM pages WHERE key = ?", key)
        return unpack(blob, list[Claim]) if blob else []

    def yields(self, key: str) -> tuple[TableYield, ...]:
        blob = self._ledger.value("SELECT tables FROM pages WHERE key = ?", key)
        return decode(blob, tuple[TableYield, ...]) if blob else ()

    def has(self, digest: str, path: str) -> bool:
        """Tell whether this very capture is in force."""
        rows = self._ledger.execute("SELECT capture FROM pages WHERE digest = ?", [digest])
        return any(decode(blob, Capture).path == path for (blob,) in rows)

    def stage(self, capture: Capture, article: bytes) -> None:
        """Queue a capture, unless a newer one is known. One that reads as the page already does only renews it."""
        current, staged = self.capture(capture.key), self.capture(capture.key, "staged")
        if any(other and not capture.supersedes(other) for other in (current, staged)):
            return
        self.unstage(capture.key)
        if self._ledger.value("SELECT 1 FROM pages WHERE key = ? AND article = ?", capture.key, article):
            self._renew(capture, article)
            if current and (current.file, current.url) != (capture.file, capture.url):
                self._ledger.execute(
                    "UPDATE pages SET version = '' WHERE key = ?", [capture.key]
                )  # sources name the file
        else:
            self._ledger.execute("INSERT INTO staged VALUES (?, ?, ?)", [capture.key, encode(capture), article])

    def unstage(self, key: str) -> None:
        self._ledger.execute("DELETE FROM staged WHERE key = ?", [key])

    def articles(self, table: str, where: str = "1", *values: object) -> Iterator[tuple[str, bytes]]:
        """Yield keys and packed articles. The table may be written to meanwhile."""
        last = ""
        query = f"SELECT key, article FROM {table} WHERE key > ? AND {where} ORDER BY key LIMIT 64"
        while rows := self._ledger.execute(query, [last, *values]).fetchall():
            yield from rows
            last = rows[-1][0]

    def record(self, found: Extraction, staged: bool) -> None:
        """Replace a page's claims in one step, and put its `staged` capture in force."""
        ledger, old = self._ledger, self.claims(found.key)
        if staged and (capture := self.capture(found.key, "staged")):
            article = ledger.value("SELECT article FROM staged WHERE key = ?", found.key)
            ledger.execute(
                "INSERT OR IGNORE INTO pages (key, origin, capture, digest, version, tables, article, claims)"
                " VALUES (?, '', x'', '', '', x'', x'', x'')",
                [found.key],
            )
            self._renew(capture, article)
            self.unstage(found.key)
            pins = "FROM undone WHERE page = ? AND kept"
            ledger.execute(
                f"INSERT OR IGNORE INTO dirty SELECT 0, topic FROM facts WHERE id IN (SELECT fact {pins})", [found.key]
            )
            ledger.execute(f"DELETE {pins}", [found.key])
        values = [found.version, encode(found.tables), found.claims, found.key]
        ledger.execute("UPDATE pages SET version = ?, tables = ?, claims = ? WHERE key = ?", values)
        self._retopic(found.key, {claim.topic for claim in old}, found.topics)
        if old:
            replaced = _replacements(found.key, old, unpack(found.claims, list[Claim]))
            ledger.executemany("INSERT OR REPLACE INTO redirects VALUES (?, ?)", replaced.items())
            ledger.executemany("DELETE FROM redirects WHERE old = ?", [(iri,) for iri in replaced.values()])

    def touch(self, key: str) -> None:
        """Have all that a page claims fused again."""
        page = self.number(key)
        self._ledger.executemany(
            "INSERT OR IGNORE INTO dirty VALUES (?, ?)", [(page, each.topic) for each in self.claims(key)]
        )

    def forget(self, key: str) -> None:
        self._retopic(key, {claim.topic for claim in self.claims(key)}, frozenset())
        self._ledger.execute("DELETE FROM pages WHERE key = ?", [key])
        self.unstage(key)

    def _renew(self, capture: Capture, article: bytes) -> None:
        self._ledger.execute(
            "UPDATE pages SET origin = ?, title = ?, url = ?, capture = ?, digest = ?, article = ? WHERE key = ?",
            [capture.origin, capture.title, capture.url, encode(capture), capture.digest, article, capture.key],
        )

    def _retopic(self, key: str, old: set[int], new: frozenset[int]) -> None:
        page, many = self.number(key), self._ledger.executemany
        many("DELETE FROM topics WHERE topic = ? AND page = ?", [(topic, page) for topic in old - new])
        many("INSERT INTO topics VALUES (?, ?)", [(topic, page) for topic in new - old])
        many("INSERT OR IGNORE INTO dirty VALUES (?, ?)", [(page, topic) for topic in old | new])

    def _sourced(self, page: int) -> dict[int, list[tuple[Claim, Source]]]:
        """Return a page's claims with their sources, by topic."""
        blob, claims = self._ledger.execute("SELECT capture, claims FROM pages WHERE id = ?", [page]).fetchone()
        capture = decode(blob, Capture)
        found: dict[int, list[tuple[Claim, Source]]] = {}
        for claim in unpack(claims, list[Claim]):
            at = claim.candidate.place
            source = Source(capture.key, capture.file, capture.url, at.table, at.position, at.row, at.column, at.text)
            found.setdefault(claim.topic, []).append((claim, source))
        return found


def extraction(key: str, version: str, tables: tuple[TableYield, ...], claims: list[Claim]) -> Extraction:
    return Extraction(key, version, tables, frozenset(claim.topic for claim in claims), pack(claims))


def _replacements(page: str, old: list[Claim], new: list[Claim]) -> dict[str, str]:
    """Find the minted entities that a page no longer uses, and those that now stand in their cells."""

    def ends(claim: Claim) -> tuple[object, object]:
        return claim.candidate.subject, claim.candidate.object

    now = {claim.key(page): ends(claim) for claim in new}
    used = {end.iri for pair in now.values() for end in pair if isinstance(end, Node)}
    pairs = (pair for claim in old for pair in zip(ends(claim), now.get(claim.key(page), ()), strict=False))
    return {
        a.iri: b.iri for a, b in pairs if isinstance(a, Node) and isinstance(b, Node) and a.new and a.iri not in used
    }
