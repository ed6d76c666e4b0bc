"""What the files hold, and which page each capture is a copy of.

A *place* is where a capture was found: the URL that was fetched, or else a file, with its member or its table's id.
Only the latest capture at a place counts. Its page's *name* is the address that it declares, or else its place.
All of this follows from the files as they are, and nothing from how they came to be so.
"""

from collections.abc import Iterable
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from kgaug.identity import digest, public_url
from kgaug.tables import Article
from kgaug.workspace.ledger import Ledger, decode, encode, pack, unpack

_DAY = 86_400
_TOUCHED = "CREATE TEMP TABLE IF NOT EXISTS touched (place TEXT PRIMARY KEY)"


class Parse(Struct, frozen=True, array_like=True):
    """What is known of a parsed page without opening its article."""

    content: str  # a digest of the page's bytes
    likeness: str  # a digest of its article
    address: str  # its article's id or its URL, if it has either
    url: str
    name: str  # of its subject
    title: str
    complete: bool = True
    has_tables: bool = True
    numbered: bool = False  # its address is a number that its site gave it
    table_id: str = ""  # of a line of JSON Lines


class Capture(Struct, frozen=True, array_like=True):
    """One copy of a page."""

    source: int  # the id of its file
    file: str  # as the user would name it, with its name inside an archive
    part: str  # what leads to it inside its file
    place: str
    fetched: str  # the URL, if it came from a crawl or a dump
    time: float
    digest: str  # of its parse
    parse: Parse
    nights_gone: int = 0  # on which its URL has answered 404 or 410 since
    shares_address: bool = False  # with pages of other titles, so that the address says nothing

    @property
    def url(self) -> str:
        return self.fetched if self.shares_address else self.parse.url

    @property
    def title(self) -> str:
        return self.parse.title

    @property
    def label(self) -> str:
        """How a message names it, and how the user may."""
        return self.url or self.file + (f"#{self.parse.table_id}" if self.parse.table_id else "")

    @property
    def page_name(self) -> str:
        if not self.parse.address or (self.shares_address and self.fetched):
            return self.place
        return f"{self.parse.address}#{self.parse.name}" if self.shares_address else self.parse.address

    def reads_as(self, other: "Capture") -> bool:
        return (self.parse.likeness, self.shares_address) == (other.parse.likeness, other.shares_address)

    def has_bytes_of(self, other: "Capture") -> bool:
        """Format 1 noted no digest of the bytes, so there the time has to tell."""
        return self.parse.content == other.parse.content if other.parse.content else self.time == other.time


class Details(Struct, frozen=True, array_like=True):
    """What is kept of a sighting and never searched by."""

    member: str = ""  # its name inside an archive
    part: str = ""  # the same, with its title in a dump or its id in JSON Lines
    record: str = ""  # the id of its WARC record, or of the one that it revisits
    original_time: float = 0.0  # of the capture that it revisits


class _Sighting(Struct, frozen=True):
    """A record of a file: a page, or a visit that brought none."""

    file: int
    file_name: str
    place: str
    url: str
    time: float
    digest: str
    gone: int
    payload: str
    packed: bytes

    @property
    def details(self) -> Details:
        return decode(self.packed, Details)


def place_of(file: int, part: str, url: str) -> str:
    """A URL is kept as a digest, since it may hold a secret."""
    return f"url:{digest(url)}" if url else f"file:{file}:{part}"


def sighting_row(file: int, number: int, capture: Capture, member: str) -> tuple[object, ...]:
    """Return the row of `sightings` that gives a capture."""
    details = encode(Details(member, capture.part))
    return file, number, capture.place, capture.fetched, capture.time, capture.digest, False, "", details


class Captures:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    # Parses

    def is_parsed(self, key: str) -> bool:
        return bool(self._ledger.value("SELECT 1 FROM parses WHERE digest = ?", key))

    def keep_parse(self, key: str, parse: Parse, article: bytes) -> None:
        self._ledger.execute("INSERT OR IGNORE INTO parses VALUES (?, ?, ?)", [key, encode(parse), article])

    def packed_article(self, capture: Capture) -> bytes:
        packed: bytes = self._ledger.value("SELECT article FROM parses WHERE digest = ?", capture.digest)
        return pack(self.article(capture)) if capture.shares_address else packed

    def article(self, capture: Capture) -> Article:
        article = unpack(self._ledger.value("SELECT article FROM parses WHERE digest = ?", capture.digest), Article)
        if capture.shares_address:
            return replace(article, subject=replace(article.subject, url=capture.url, target=None))
        return article

    def drop_unused_parses(self) -> None:
        self._ledger.execute(
            "DELETE FROM parses WHERE digest IN"
            " (SELECT digest FROM parses EXCEPT SELECT digest FROM sightings EXCEPT SELECT digest FROM pages)"
        )

    # Looking up

    def at(self, place: str) -> Capture | None:
        blob = self._ledger.value("SELECT capture FROM places WHERE place = ?", place)
        return decode(blob, Capture) if blob else None

    def newest(self, name: str) -> Capture | None:
        """Return the capture that speaks for a page. One in a missing file gives way to its like, and on a tie."""
        rows = self._ledger.execute(
            "SELECT capture, missing FROM places JOIN files ON id = file WHERE places.name = ?", [name]
        )
        copies = [(decode(blob, Capture), missing) for blob, missing in rows]
        copies.sort(key=lambda copy: (copy[0].time, not copy[1], copy[0].file, copy[0].part, copy[0].fetched))
        if not copies:
            return None
        latest = copies[-1][0]
        present = [capture for capture, missing in copies if not missing and capture.reads_as(latest)]
        return present[-1] if present else latest

    def addresses_of(self, url: str) -> list[str]:
        """Return the addresses of the captures that have a URL, or were fetched from it."""
        query = "SELECT DISTINCT address FROM places WHERE url = ? OR place = ?"
        return [address for address in self._ledger.column(query, public_url(url), place_of(0, "", url)) if address]

    def names_in(self, file: int) -> list[tuple[str, ...]]:
        """Return all that each page of a file can be forgotten by, whether or not it is."""
        rows = self._ledger.execute(
            "SELECT place, url, summary FROM sightings JOIN parses USING (digest) WHERE file = ?", [file]
        )
        parses = ((place, url, decode(summary, Parse)) for place, url, summary in rows)
        return [(place, url, parse.address, parse.url) for place, url, parse in parses]

    # Changing

    def drop_files(self, files: Iterable[int]) -> None:
        """Forget what files held. They are read again if they are met again."""
        for file in files:
            self.touch_file(file)
            self._ledger.execute("DELETE FROM sightings WHERE file = ?", [file])
            self._ledger.execute("UPDATE files SET stamp = '', flaw = '' WHERE id = ?", [file])

    def drop_missing(self, name: str) -> None:
        """Forget the captures of a page that are in missing files, since it has turned up elsewhere."""
        query = "SELECT place, file FROM places JOIN files ON id = file WHERE places.name = ? AND missing"
        for place, file in self._ledger.execute(query, [name]).fetchall():
            self._ledger.execute("DELETE FROM sightings WHERE place = ? AND file = ?", [place, file])
            self._ledger.execute("UPDATE files SET stamp = '' WHERE id = ?", [file])
            self.touch_place(place)

    def touch_file(self, file: int) -> None:
        """Have the places that a file bears on looked at again by `refresh`."""
        self._touch("SELECT place FROM sightings WHERE file = ?", file)
        self._touch(
            "SELECT places.place FROM sightings JOIN places USING (url) WHERE sightings.file = ? AND gone", file
        )
        self._touch(
            "SELECT revisit.place FROM sightings own JOIN sightings revisit USING (payload) WHERE own.file = ?"
            " AND own.digest != '' AND own.payload != '' AND revisit.payload != '' AND revisit.digest = ''",
            file,
        )

    def touch_place(self, place: str) -> None:
        self._touch("SELECT ?", place)

    def touch_url(self, url: str) -> None:
        self._touch("SELECT place FROM places WHERE url = ?", public_url(url))

    def touch_address(self, address: str) -> None:
        self._touch("SELECT place FROM places WHERE address = ?", address)

    def touch_unplaced(self) -> None:
        """Have what was left out looked at again."""
        self._touch("SELECT place FROM sightings EXCEPT SELECT place FROM places")

    def refresh(self) -> list[tuple[str, int]]:
        """Work out the touched places anew, and mark as pending each name that this bears on.

        Return the URLs that pages of different titles declare, with the number of those titles.
        """
        ledger = self._ledger
        ledger.execute(_TOUCHED)
        ledger.execute("CREATE TEMP TABLE IF NOT EXISTS addresses (address TEXT PRIMARY KEY)")
        forgotten = set(ledger.column("SELECT name FROM forgotten"))
        for (place,) in ledger.execute("SELECT place FROM touched"):
            new = self._latest(place)
            if new and not forgotten.isdisjoint((place, new.fetched, new.parse.address, new.parse.url)):
                new = None
            self._put(place, new)
        addresses = ledger.column("SELECT address FROM addresses")
        shared = list(filter(None, map(self._share, addresses)))
        ledger.execute("DELETE FROM touched")
        ledger.execute("DELETE FROM addresses")
        return shared

    def _touch(self, query: str, *values: object) -> None:
        self._ledger.execute(_TOUCHED)
        self._ledger.execute(f"INSERT OR IGNORE INTO touched {query}", values)

    def _put(self, place: str, new: Capture | None) -> None:
        for capture in filter(None, (self.at(place), new)):
            self._ledger.execute("INSERT OR IGNORE INTO pending (name) VALUES (?)", [capture.page_name])
            if capture.parse.address:
                self._ledger.execute("INSERT OR IGNORE INTO addresses VALUES (?)", [capture.parse.address])
        if new:
            row = [place, new.source, new.parse.url, new.parse.address, new.page_name, encode(new)]
            self._ledger.execute("INSERT OR REPLACE INTO places VALUES (?, ?, ?, ?, ?, ?)", row)
        else:
            self._ledger.execute("DELETE FROM places WHERE place = ?", [place])

    def _share(self, address: str) -> tuple[str, int] | None:
        """An address that pages of different titles declare, as a site's template may, identifies none of them."""
        blobs = self._ledger.column("SELECT capture FROM places WHERE address = ?", address)
        captures = [decode(blob, Capture) for blob in blobs]
        titles = {capture.parse.name for capture in captures if capture.parse.has_tables and not capture.parse.numbered}
        is_shared = len(titles) > 1
        for capture in captures:
            if capture.shares_address != is_shared:
                self._put(capture.place, replace(capture, shares_address=is_shared))
        return (captures[0].parse.url, len(titles)) if is_shared else None

    def _latest(self, place: str) -> Capture | None:
        seen = self._sightings("place = ?", place)
        alive = [sighting for sighting in seen if not sighting.gone]
        for latest in reversed(alive):
            if key := latest.digest or self._original(latest, seen):
                break
        else:
            return None
        parse = decode(self._ledger.value("SELECT summary FROM parses WHERE digest = ?", key), Parse)
        if parse.url and not latest.url:  # a saved page, which a crawl has looked for since
            absences = self._sightings("gone AND url = ? AND time > ?", parse.url, latest.time)
        else:
            absences = list(takewhile(lambda sighting: sighting.gone, reversed(seen)))
        nights = len({(absence.file, absence.time // _DAY) for absence in absences})
        details = latest.details
        file = latest.file_name + details.member
        return Capture(latest.file, file, details.part, place, latest.url, alive[-1].time, key, parse, nights)

    def _original(self, revisit: _Sighting, seen: list[_Sighting]) -> str:
        """Return the parse of the capture that a revisit refers to, if any file holds it."""
        wanted = revisit.details
        pages = [sighting for sighting in seen if sighting.digest]
        for page in pages:
            if revisit.payload and page.payload:
                if page.payload == revisit.payload:
                    return page.digest
            elif page.time == wanted.original_time or (wanted.record and page.details.record == wanted.record):
                return page.digest
        query = "SELECT min(digest) FROM sightings WHERE payload = ? AND payload != '' AND digest != ''"
        return self._ledger.value(query, revisit.payload) or ""

    def _sightings(self, where: str, *values: object) -> list[_Sighting]:
        """Return sightings, the oldest first."""
        rows = self._ledger.execute(
            "SELECT file, name, place, url, time, digest, gone, payload, details FROM sightings JOIN files ON id = file"
            f" WHERE {where} ORDER BY time, name, number",
            values,
        )
        return [_Sighting(*row) for row in rows]
