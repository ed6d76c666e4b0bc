"""Pages in the ledger: the capture of each that is in force, and what it claims."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kgaug.fuse import Claim
from kgaug.tables import Article, Kind
from kgaug.workspace.captures import Capture, Captures
from kgaug.workspace.ledger import Ledger, decode, encode
from kgaug.workspace.packed_claims import ClaimBundle, PackedClaims, bundled, numbered
from kgaug.workspace.redirects import note_redirects

# A page's version names the code, the KB and the corpus model behind its claims. These two match none.
_CORRECTED = ""  # review has corrected it since
_FAILED = "failed"  # extraction has failed on it, and its claims are older


class Stake(Struct, frozen=True, array_like=True):
    """What a better reading of a table could gain."""

    facts: int = 0  # that it gives or, if it gives none, may hold
    doubt: float = 0.0  # the share of those that are in doubt for how it is read
    is_of_a_kind: bool = False  # its signature says what it holds, so one answer does for all that have it


class TableYield(Struct, frozen=True, array_like=True):
    """What became of a table."""

    index: int | None
    kind: Kind
    claims: int
    why_none: str = ""
    signature: str = ""
    doubt: float = 0.0  # how many of its claims are expected to be wrong because it is misread
    probability: float = 1.0  # of its shape
    reviewer: Literal["", "model", "person"] = ""  # who has settled how it is read
    stake: Stake = Stake()


class Extraction(Struct, frozen=True):
    """What one page says, packed for the ledger."""

    key: str
    version: str
    tables: tuple[TableYield, ...]
    bundles: list[ClaimBundle]
    trace: bytes = b""  # of its look-ups in the KB, where they were noted

    @property
    def topics(self) -> list[int]:
        """The topic of each claim."""
        return _topics_of(self.bundles)


def extraction(key: str, version: str, tables: tuple[TableYield, ...], claims: list[Claim]) -> Extraction:
    return Extraction(key, version, tables, bundled(claims))


def joined(blocks: Sequence[Extraction]) -> Extraction:
    """Put the extractions from the blocks of one page together."""
    tables = []
    for parts in zip(*(block.tables for block in blocks), strict=True):
        claims, doubt = sum(part.claims for part in parts), sum(part.doubt for part in parts)
        tables.append(replace(parts[0], claims=claims, doubt=doubt, why_none="" if claims else parts[0].why_none))
    return replace(blocks[0], tables=tuple(tables), bundles=[bundle for block in blocks for bundle in block.bundles])


class Pages:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    # One page

    def capture(self, key: str) -> Capture | None:
        blob = self._ledger.value("SELECT capture FROM pages WHERE key = ?", key)
        return decode(blob, Capture) if blob else None

    def article(self, key: str) -> Article | None:
        capture = self.capture(key)
        return Captures(self._ledger).article(capture) if capture else None

    def claims(self, key: str) -> list[Claim]:
        return list(self.packed_claims(key))

    def packed_claims(self, key: str) -> PackedClaims:
        return PackedClaims(self._bundles(key))

    def topics(self, key: str) -> list[int]:
        """Return the topic of each of a page's claims."""
        return _topics_of(self._bundles(key))

    # All pages

    def __len__(self) -> int:
        return int(self._ledger.value("SELECT count(*) FROM pages"))

    def __iter__(self) -> Iterator[tuple[str, Capture]]:
        return self._each("1")

    def untouched(self) -> Iterator[tuple[str, Capture]]:
        """Yield the pages that have no update pending."""
        return self._each("NOT EXISTS (SELECT 1 FROM keys JOIN pending USING (name) WHERE keys.key = pages.key)")

    def stale(self, version: str) -> Iterator[tuple[str, Capture]]:
        """Yield the pages whose claims are not those of a version."""
        return self._each("version != ?", version)

    def count_stale(self, version: str) -> int:
        return int(self._ledger.value("SELECT count(*) FROM pages WHERE version != ?", version))

    def count_with_new(self) -> int:
        """Count the pages as they will be once the pending ones are in force."""
        new = "SELECT count(*) FROM pending LEFT JOIN keys USING (name) LEFT JOIN pages USING (key) WHERE id IS NULL"
        return len(self) + int(self._ledger.value(new))

    def count_missing(self) -> int:
        return int(self._ledger.value("SELECT count(*) FROM files JOIN pages ON file = files.id WHERE missing"))

    def count_in_file(self, file: int) -> int:
        return int(self._ledger.value("SELECT count(*) FROM pages WHERE file = ?", file))

    def count_on_site(self, root: str) -> int:
        """Count the pages whose URLs start so."""
        return int(self._ledger.value("SELECT count(*) FROM pages WHERE url BETWEEN ?1 AND ?1 || char(1114111)", root))

    def count_tables(self) -> dict[Kind, int]:
        """Count the tables of each kind. The counts are kept up to date, so that no run needs to open every page."""
        state = self._ledger.state
        if state.table_counts is None:
            state.table_counts = Counter(table.kind for _, _, table in self.yields())
        return {kind: count for kind, count in state.table_counts.items() if count}

    def going(self) -> list[tuple[str, Capture]]:
        """Return the pages whose URLs have lately answered 404 or 410."""
        rows = self._ledger.execute("SELECT key, capture FROM pages WHERE nights_gone > 0")
        return [(key, decode(blob, Capture)) for key, blob in rows]

    def sample(self, size: int) -> list[str]:
        return self._ledger.column("SELECT key FROM pages ORDER BY digest LIMIT ?", size)

    def tables(self) -> Iterator[tuple[Capture, TableYield]]:
        """Yield what became of each table."""
        for blob, tables in self._ledger.execute("SELECT capture, tables FROM pages"):
            capture = decode(blob, Capture)
            for table in decode(tables, tuple[TableYield, ...]):
                yield capture, table

    def yields(self) -> Iterator[tuple[str, int, TableYield]]:
        """Yield the same by the page's key and the table's position, which is quicker."""
        for key, tables in self._ledger.execute("SELECT key, tables FROM pages"):
            for position, table in enumerate(decode(tables, tuple[TableYield, ...])):
                yield key, position, table

    @property
    def any_corrected(self) -> bool:
        """Whether some page has yet to be extracted under a reviewer's correction."""
        return bool(self._ledger.value(f"SELECT 1 FROM pages WHERE version = '{_CORRECTED}'"))

    # Changes

    def put(self, key: str, capture: Capture) -> None:
        """Put a capture in force. Unless it reads as the last one did, `record` must follow before a commit."""
        old = self.capture(key)
        if old == capture:
            return
        self._ledger.execute(
            "INSERT INTO pages (key, file, digest, title, url, nights_gone, capture)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)"
            " ON CONFLICT DO UPDATE SET file = ?2, digest = ?3, title = ?4, url = ?5, nights_gone = ?6, capture = ?7",
            [key, capture.source, capture.digest, capture.title, capture.url, capture.nights_gone, encode(capture)],
        )
        self._ledger.execute("UPDATE keys SET file = ?, url = ? WHERE key = ?", [capture.source, capture.url, key])
        if old and (old.file, old.url) != (capture.file, capture.url):  # which its facts' sources name
            self.touch_topics(self.topics(key))
        if old and old.file != capture.file and self._ledger.state.pins:  # which may be meant for one file
            self.mark_corrected(key)
        if not old or not (capture.reads_as(old) or capture.has_bytes_of(old)):
            self._release(key)

    def record(self, extracted: Extraction) -> None:
        """Replace a page's claims in one step."""
        key = extracted.key
        self._recount(key, extracted.tables)
        update = "UPDATE pages SET version = ?, tables = ? WHERE key = ?"
        self._ledger.execute(update, [extracted.version, encode(extracted.tables), key])
        self._retrace(key, extracted.trace)
        if old_bundles := self.replace_claims(key, extracted.bundles):
            note_redirects(self._ledger, PackedClaims(old_bundles), PackedClaims(extracted.bundles))

    def replace_claims(self, key: str, bundles: Sequence[ClaimBundle]) -> list[ClaimBundle]:
        """Store a page's claims, and have their topics and those of the old ones fused again. Return the old ones."""
        ledger, page, old_bundles = self._ledger, self._number(key), self._bundles(key)
        ledger.execute("DELETE FROM claims WHERE page = ?", [page])
        rows = [(page, first, encode(bundle)) for first, bundle in numbered(bundles)]
        ledger.executemany("INSERT INTO claims VALUES (?, ?, ?)", rows)
        ledger.executemany(
            "DELETE FROM topics WHERE topic = ? AND page = ? AND first = ?", _topic_rows(page, old_bundles)
        )
        ledger.executemany("INSERT INTO topics VALUES (?, ?, ?)", _topic_rows(page, bundles))
        self.touch_topics(_topics_of([*bundles, *old_bundles]))
        return old_bundles

    def drop(self, key: str) -> None:
        """Retract a page's claims, and what an undone run had kept of them. Its key stays reserved."""
        self.replace_claims(key, [])
        self._release(key)
        self._recount(key, ())
        self._retrace(key, b"")
        self._ledger.execute("DELETE FROM pages WHERE key = ?", [key])

    def touch_topics(self, topics: Iterable[int]) -> None:
        """Have some topics fused again."""
        self._ledger.executemany("INSERT OR IGNORE INTO dirty VALUES (?)", zip(dict.fromkeys(topics)))

    def touch_all(self) -> None:
        self._ledger.execute("INSERT OR IGNORE INTO dirty SELECT topic FROM topics ORDER BY page, first")

    def mark_corrected(self, key: str) -> None:
        self._ledger.execute("UPDATE pages SET version = ? WHERE key = ?", [_CORRECTED, key])

    def mark_current(self, keys: Iterable[str], version: str) -> None:
        """Note that the claims of some pages are those of a new version too."""
        self._ledger.executemany("UPDATE pages SET version = ? WHERE key = ?", ((version, key) for key in keys))

    def mark_failed(self, key: str) -> None:
        """Note that a page keeps its old claims, since extraction failed on it. The next run tries again."""
        self._ledger.execute("UPDATE pages SET version = ? WHERE key = ?", [_FAILED, key])

    def _each(self, where: str, *values: object) -> Iterator[tuple[str, Capture]]:
        """Yield pages by key. They may be written to meanwhile."""
        last = ""
        query = f"SELECT key, capture FROM pages WHERE key > ? AND {where} ORDER BY key LIMIT 64"
        while rows := self._ledger.execute(query, [last, *values]).fetchall():
            yield from ((key, decode(blob, Capture)) for key, blob in rows)
            last = rows[-1][0]

    def _number(self, key: str) -> int:
        return int(self._ledger.value("SELECT id FROM pages WHERE key = ?", key) or 0)

    def _recount(self, key: str, tables: Iterable[TableYield]) -> None:
        """Count the tables that are about to replace those of a page."""
        old = self._ledger.value("SELECT tables FROM pages WHERE key = ?", key)
        counts = Counter(self.count_tables())
        counts.update(table.kind for table in tables)
        if old:
            counts.subtract(table.kind for table in decode(old, tuple[TableYield, ...]))
        self._ledger.state.table_counts = counts

    def _retrace(self, key: str, trace: bytes) -> None:
        if trace:
            self._ledger.execute("INSERT OR REPLACE INTO traces VALUES (?, ?)", [self._number(key), trace])
        else:
            self._ledger.execute("DELETE FROM traces WHERE page = ?", [self._number(key)])

    def _bundles(self, key: str) -> list[ClaimBundle]:
        query = "SELECT bundle FROM pages JOIN claims ON page = id WHERE key = ? ORDER BY first"
        return [decode(blob, ClaimBundle) for blob in self._ledger.column(query, key)]

    def _release(self, key: str) -> None:
        """Let go of the facts of a page that an undone run has kept in."""
        kept = "FROM undone WHERE page = ? AND kept"
        self._ledger.execute(
            f"INSERT OR IGNORE INTO dirty SELECT topic FROM facts WHERE id IN (SELECT fact {kept})", [key]
        )
        self._ledger.execute(f"DELETE {kept}", [key])


def _topics_of(bundles: Iterable[ClaimBundle]) -> list[int]:
    return [topic for bundle in bundles for topic in bundle.topics]


def _topic_rows(page: int, bundles: Sequence[ClaimBundle]) -> Iterator[tuple[int, int, int]]:
    return ((topic, page, first) for first, bundle in numbered(bundles) for topic in set(bundle.topics))
