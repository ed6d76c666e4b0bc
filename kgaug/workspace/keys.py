"""The keys of pages. Decisions and minted IRIs hang on a key, so a page keeps its key when its name changes."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path, PurePosixPath

from kgaug.identity import number_of
from kgaug.tables import Article
from kgaug.workspace.captures import Capture, Captures
from kgaug.workspace.ledger import Ledger, decode

_MOST_COMPARED = 8  # leavers with one file name and title; more of them are no clue


def key_of(ledger: Ledger, name: str) -> str | None:
    key: str | None = ledger.value("SELECT key FROM keys WHERE name = ?", name)
    return key


def ensure_key(ledger: Ledger, capture: Capture) -> str:
    """Return the key of a capture's page, giving it one if need be."""
    if key := key_of(ledger, capture.page_name):
        return key
    plain = first_key(ledger, capture)
    choices = (plain if number == 1 else f"{plain}~{number}" for number in count(1))
    key = next(choice for choice in choices if not ledger.value("SELECT 1 FROM keys WHERE key = ?", choice))
    ledger.execute("INSERT INTO keys VALUES (?, ?, ?, ?)", [key, capture.page_name, capture.source, capture.url])
    return key


def first_key(ledger: Ledger, capture: Capture) -> str:
    """Return the key that a new page asks for: its address, or else its path from beside the workspace."""
    if capture.page_name != capture.place:
        return capture.page_name
    return capture.fetched or _relative_path(ledger, capture) + capture.part


def name_of(ledger: Ledger, key: str) -> str:
    return ledger.value("SELECT name FROM keys WHERE key = ?", key) or ""


def keys_from(ledger: Ledger, files: Sequence[int] = (), url: str | None = None) -> list[str]:
    """Return the keys of the pages that were last seen in some files or at a URL, whether or not they are in force."""
    query = "SELECT key FROM keys WHERE file IN (SELECT value FROM json_each(?)) OR url = ?"
    return ledger.column(query, str(list(files)), url)


def hand_over(ledger: Ledger) -> None:
    """Find the pages that have left one name and arrived under another, and let their keys follow."""
    captures = Captures(ledger)
    if not _list_leavers(ledger, captures):
        return
    for by_likeness in (True, False):  # the sure matches go first
        for name in ledger.column("SELECT name FROM pending ORDER BY name"):
            new, own = captures.newest(name), _in_force(ledger, name)
            if not new or _is_missing(ledger, new):
                continue
            if own and (not by_likeness or own.parse.likeness == new.parse.likeness):
                continue
            if leaver := _same_page(ledger, captures, new, by_likeness):
                _exchange(ledger, captures, leaver, name)
    captures.refresh()


def resembles(captures: Captures, old: Capture, new: Capture) -> bool:
    """Tell whether two captures that were found at one place are of one page."""
    is_titled_alike = bool(old.parse.name) and old.parse.name == new.parse.name
    return is_titled_alike or new.has_bytes_of(old) or _share_rows(captures.article(old), captures.article(new))


def _list_leavers(ledger: Ledger, captures: Captures) -> bool:
    """Index the pages whose captures are gone, changed or in missing files, by what they might be known by."""
    ledger.execute("CREATE TEMP TABLE IF NOT EXISTS leavers (clue INTEGER, key TEXT, PRIMARY KEY (clue, key))")
    ledger.execute("CREATE INDEX IF NOT EXISTS temp.leavers_by_key ON leavers (key)")
    ledger.execute("DELETE FROM leavers")
    if not ledger.value("SELECT 1 FROM pending"):
        return False
    rows = ledger.execute(
        "SELECT key, keys.name, capture FROM pending JOIN keys USING (name) JOIN pages USING (key) UNION "
        "SELECT key, keys.name, capture FROM files JOIN pages ON pages.file = files.id JOIN keys USING (key)"
        " WHERE missing"
    )
    for key, name, blob in rows:
        old, now = decode(blob, Capture), captures.newest(name)
        if not now or _is_missing(ledger, now):
            clues = [number_of(old.parse.likeness), number_of(old.place), _leaf(old)]
            held = now or captures.at(old.place)  # what a guard holds back must not pass for a new page elsewhere
            if held and _is_missing(ledger, held):
                clues.append(number_of(held.parse.likeness))
        else:
            clues = [] if now.parse.likeness == old.parse.likeness else [number_of(old.parse.likeness)]
        ledger.executemany("INSERT OR IGNORE INTO leavers VALUES (?, ?)", [(clue, key) for clue in clues])
    return bool(ledger.value("SELECT 1 FROM leavers"))


def _same_page(ledger: Ledger, captures: Captures, new: Capture, by_likeness: bool) -> str | None:
    """Return the key of the leaver that reads the same; or else that of a like one from the same place or file name."""
    if by_likeness:
        return next((key for key, _ in _leavers(ledger, number_of(new.parse.likeness))), None)
    for key, old in _leavers(ledger, number_of(new.place)):
        if resembles(captures, old, new):
            return key
    for key, old in _leavers(ledger, _leaf(new)):
        if _share_rows(captures.article(old), captures.article(new)):
            return key
    return None


def _leavers(ledger: Ledger, clue: int) -> list[tuple[str, Capture]]:
    query = "SELECT key, capture FROM leavers JOIN pages USING (key) WHERE clue = ? ORDER BY key LIMIT ?"
    return [(key, decode(blob, Capture)) for key, blob in ledger.execute(query, [clue, _MOST_COMPARED])]


def _exchange(ledger: Ledger, captures: Captures, key: str, name: str) -> None:
    """Give a page a name. Any page that had it gets the one that this leaves, as when two files are swapped."""
    left, other = name_of(ledger, key), key_of(ledger, name)
    ledger.execute("DELETE FROM leavers WHERE key = ?", [key])
    if left == name:
        return
    ledger.execute("UPDATE keys SET name = NULL WHERE key = ?", [other])
    ledger.execute("UPDATE keys SET name = ? WHERE key = ?", [name, key])
    if ledger.value("SELECT 1 FROM pages WHERE key = ?", other):
        ledger.execute("UPDATE keys SET name = ? WHERE key = ?", [left, other])
    ledger.execute("INSERT OR IGNORE INTO pending (name) VALUES (?)", [left])
    ledger.execute("REPLACE INTO pending SELECT ?, trouble, reported FROM pending WHERE name = ?", [name, left])
    captures.drop_missing(left)
    old = decode(ledger.value("SELECT capture FROM pages WHERE key = ?", key), Capture)
    if (held := captures.at(old.place)) and held.page_name != name and _is_missing(ledger, held):
        captures.drop_missing(held.page_name)


def _is_missing(ledger: Ledger, capture: Capture) -> bool:
    return bool(ledger.value("SELECT missing FROM files WHERE id = ?", capture.source))


def _in_force(ledger: Ledger, name: str) -> Capture | None:
    blob = ledger.value("SELECT capture FROM keys JOIN pages USING (key) WHERE name = ?", name)
    return decode(blob, Capture) if blob else None


def _leaf(capture: Capture) -> int:
    return number_of(capture.parse.table_id or PurePosixPath(capture.file.replace("\\", "/")).name, capture.title)


def _share_rows(old: Article, new: Article) -> bool:
    """Tell whether at least half of the rows of a page are still there."""
    before, after = ({tuple(row) for table in article.tables for row in table.texts} for article in (old, new))
    return bool(before) and len(before & after) * 2 >= len(before)


def _relative_path(ledger: Ledger, capture: Capture) -> str:
    path = ledger.value("SELECT path FROM files WHERE id = ?", capture.source)
    try:
        return Path(os.path.relpath(path, Path(ledger.state.home).parent)).as_posix()
    except ValueError:  # on another drive
        return Path(path).as_posix()
