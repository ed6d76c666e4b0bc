"""Finding and counting facts, for people who look through them.

A look-up by a whole name has an index. One by a part of a name, or by an IRI, sifts the stored records.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Annotated

from msgspec import Meta, Struct

from kgaug.corpus import Node
from kgaug.fuse import Fact, Source
from kgaug.identity import number_of
from kgaug.values import fold
from kgaug.words import is_unspaced, script_of
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.pages import Pages
from kgaug.workspace.records import RecordReader, facts_selected, sifted
from kgaug.workspace.search_keys import name_key

_Key = Annotated[int, Meta(ge=0, le=2**62)]
_Condition = tuple[str, Sequence[object]]  # in SQL, with its values
_Spellings = frozenset[bytes]  # of a piece of text, in lower case. A record that is worth decoding holds one of them

_LIVE: _Condition = "+status != 'retracted'", []  # + keeps SQLite off that index
_DRAWS_A_FACT = 200  # of a sample, so that a few huge tables are not read through
_MOST_PAGES = 200  # that one name finds
_SIFTING_PIECES = 6  # of a text, by which records are sifted
_WORD_OR_NUMBER = re.compile(r"[a-z]+|[0-9]+")


class Filter(Struct, frozen=True):
    """What is left empty lets all facts through, but for the retracted ones."""

    status: str = ""
    low: float = 0.0
    high: float = 1.0
    property: str = ""  # its name or, if none has that, any part of one
    entity: str = ""  # any part of the subject's name, or of the value
    label: str = ""  # a whole name that will do too, such as the one that `entity` is an alias of
    iri: str = ""  # of an entity or a property
    page: str = ""  # its key, or any part of its title, URL or file
    position: _Key | None = None  # of a table on that page
    column: _Key = 0
    after: _Key = 0  # the number of the last fact on the page before


def listed(ledger: Ledger, wanted: Filter, most: int | None) -> list[tuple[int, Fact]]:
    """Return facts with their numbers, in the order in which they were found."""
    pages = set(pages_named(ledger, wanted.page)) if wanted.page else set()
    part = fold(wanted.entity) or wanted.entity

    def is_here(source: Source) -> bool:
        return source.page in pages and wanted.position in (None, source.position)

    def is_wanted(fact: Fact) -> bool:
        if wanted.page and not any(map(is_here, fact.sources)):
            return False
        if fold(wanted.property) not in fold(fact.predicate.label):
            return False
        if wanted.iri and not _has_iri(fact, wanted.iri):
            return False
        return not part or any(part in fold(name) or part in name or name == wanted.label for name in _names_in(fact))

    numbered = _where(ledger, _conditions(ledger, wanted, pages), _pieces(ledger, wanted, pages))
    return list(islice(((number, fact) for number, fact in numbered if is_wanted(fact)), most))


def mentioning(ledger: Ledger, text: str) -> Iterator[Fact]:
    """Yield the live facts that may have a text in a name. Those in which it is a whole name come first."""
    whole: _Condition = "(subject = ? OR object = ?)", [name_key(text)] * 2
    yield from (fact for _, fact in _where(ledger, [_LIVE, whole]))
    yield from (fact for _, fact in _where(ledger, [_LIVE], _pieces_of(text)))


def with_iri(ledger: Ledger, iri: str) -> Iterator[Fact]:
    """Yield the facts of any status in which an entity or a property has a part."""
    return (fact for _, fact in _where(ledger, [], [_spellings(iri)]) if _has_iri(fact, iri))


def on_topics(ledger: Ledger, topics: Collection[int]) -> Iterator[Fact]:
    """Yield the live facts of some topics."""
    return (fact for _, fact in _where(ledger, [_LIVE, _among(topics)]))


def on_same_topic(ledger: Ledger, fact: Fact) -> list[Fact]:
    """Return the other live facts with the same subject and property."""
    topics = ledger.column("SELECT topic FROM facts WHERE id = ?", fact.id)
    return [other for other in on_topics(ledger, topics) if other.id != fact.id]


def successor(ledger: Ledger, fact: Fact) -> Fact | None:
    """Return what a retracted fact's cell says now of the same value, under another property or entity."""
    if fact.status != "retracted":
        return None
    names = {fact.subject.label, fact.object_label}
    for source in fact.sources:
        on_page = on_topics(ledger, set(Pages(ledger).topics(source.page)))
        heirs = [other for other in on_page if source in other.sources and other.object_label in names]
        if heirs:
            return max(heirs, key=lambda heir: (heir.object_label == fact.object_label, heir.wording == fact.wording))
    return None


def property_named(ledger: Ledger, name: str) -> Node | None:
    """Return the property that live facts have under a whole name."""
    facts = _where(ledger, [_LIVE, ("property = ?", [name_key(name)])])
    return next((fact.predicate for _, fact in facts), None)


def redirect_of(ledger: Ledger, iri: str) -> str:
    """Return the entity that has replaced a minted one, if any has."""
    return str(ledger.value("SELECT new FROM redirects WHERE old = ?", iri) or "")


def pages_named(ledger: Ledger, name: str) -> list[str]:
    """Return the keys of the pages with a key, title, URL or file. If none has, those with it as a part of one."""
    if keys := ledger.column("SELECT key FROM pages WHERE key = ?1", name):
        return keys
    keys = ledger.column("SELECT key FROM pages WHERE title = ?1 OR url = ?1 LIMIT ?2", name, _MOST_PAGES)
    if keys:
        return keys
    keys = pages_having(ledger, name)
    captures = {key: Pages(ledger).capture(key) for key in keys}
    return [key for key, capture in captures.items() if capture and name in (capture.file, capture.label)] or keys


def pages_having(ledger: Ledger, text: str) -> list[str]:
    """Return the keys of the pages with a text in their title, URL or file."""
    keys: list[str] = []
    part = fold(text)
    if not part:
        return keys
    where, values = _joined([_in_capture(piece) for piece in _pieces_of(text)])
    for (key,) in ledger.execute(f"SELECT key FROM pages WHERE {where} ORDER BY length(title)", values):
        capture = Pages(ledger).capture(key)
        if capture and any(part in fold(name) for name in (capture.title, capture.label, capture.file)):
            keys.append(key)
        if len(keys) == _MOST_PAGES:
            break
    return keys


def number_of_fact(ledger: Ledger, fact: Fact) -> int:
    """Return a fact's place in the order of lists."""
    return int(ledger.value("SELECT number FROM facts WHERE id = ?", fact.id))


def count_with_status(ledger: Ledger, status: str) -> int:
    return int(ledger.value("SELECT count(*) FROM facts WHERE status = ?", status))


def entities_in(fact: Fact) -> list[Node]:
    terms = (fact.subject, fact.object, *(role.value for role in fact.roles))
    return [term for term in terms if isinstance(term, Node)]


def confidence_counts(ledger: Ledger, bins: int = 20) -> list[int]:
    query = (
        "SELECT min(CAST(confidence * ?1 AS INT), ?1 - 1), count(*) FROM facts WHERE status != 'retracted' GROUP BY 1"
    )
    counts = dict(ledger.execute(query, [bins]))
    return [counts.get(number, 0) for number in range(bins)]


def property_counts(ledger: Ledger, most: int = 20) -> list[tuple[str, int]]:
    """Return the properties with the most accepted facts."""
    query = """
        SELECT count(*), min(number) FROM facts WHERE +status = 'accepted'
        GROUP BY +property ORDER BY 1 DESC, 2 LIMIT ?"""
    reader = RecordReader(ledger)
    return [(reader.fact(first).predicate.label, size) for size, first in ledger.execute(query, [most])]


def sampled(ledger: Ledger, size: int, seed: int = 0) -> list[Fact]:
    """Draw accepted facts at random, from as many tables as can be. A table is read rightly or wrongly as a whole."""
    by_turn: dict[int, list[Fact]] = defaultdict(list)  # a table's first fact is in turn 0, its second in turn 1
    drawn: Counter[tuple[str, int]] = Counter()
    for fact in islice(_shuffled(ledger, seed), size * _DRAWS_A_FACT):
        table = fact.sources[0].page, fact.sources[0].position
        if drawn[table] < size:
            by_turn[drawn[table]].append(fact)
        drawn[table] += 1
        if len(drawn) == size:
            break
    return [fact for turn in sorted(by_turn) for fact in by_turn[turn]][:size]


def _shuffled(ledger: Ledger, seed: int) -> Iterator[Fact]:
    """Yield the accepted facts in a random order. Ids are hashes, so any stretch of them is a fair sample."""
    start = f"{number_of(seed):015x}"
    for sign in (">=", "<"):
        query = f"SELECT number FROM facts WHERE +status = 'accepted' AND id {sign} ? ORDER BY id"
        yield from facts_selected(ledger, query, start)


def _conditions(ledger: Ledger, wanted: Filter, pages: set[str]) -> list[_Condition]:
    conditions: list[_Condition] = [("number > ?", [wanted.after])]
    if not wanted.status:
        conditions.append(_LIVE)
    elif wanted.property or wanted.page or wanted.column:  # whose indexes are narrower
        conditions.append(("+status = ?", [wanted.status]))
    else:
        conditions.append(("status = ?", [wanted.status]))
    if (wanted.low, wanted.high) != (0, 1):
        conditions.append(("+confidence BETWEEN ? AND ?", [wanted.low, wanted.high]))
    if wanted.property and property_named(ledger, wanted.property):
        conditions.append(("property = ?", [name_key(wanted.property)]))
    if wanted.column:
        conditions.append(("col = ?", [wanted.column]))
    if wanted.page and wanted.status != "retracted":  # whose topics the page no longer has
        conditions.append(_among({topic for key in pages for topic in Pages(ledger).topics(key)}))
    return conditions


def _pieces(ledger: Ledger, wanted: Filter, pages: set[str]) -> list[_Spellings]:
    """Return what the record of each wanted fact holds."""
    pieces = _pieces_of(wanted.entity)
    if wanted.label:
        pieces = [spellings | _spellings(wanted.label) for spellings in pieces]
    if wanted.property and not property_named(ledger, wanted.property):
        pieces += _pieces_of(wanted.property)
    if wanted.iri:
        pieces.append(_spellings(wanted.iri))
    if wanted.page and wanted.status == "retracted":
        pieces.append(_spellings(*pages))
    return pieces


def _where(
    ledger: Ledger, conditions: Sequence[_Condition], pieces: Sequence[_Spellings] = ()
) -> Iterator[tuple[int, Fact]]:
    """Yield the facts that meet some conditions, and whose records hold some pieces of text."""
    where, values = _joined(conditions)
    rows = ledger.execute(f"SELECT number FROM facts WHERE {where} ORDER BY number", values)
    has_letters = any(spelling.islower() for spellings in pieces for spelling in spellings)

    def holds_pieces(encoded: bytes) -> bool:
        holds = (encoded.lower() if has_letters else encoded).__contains__
        return all(any(map(holds, spellings)) for spellings in pieces)

    return sifted(ledger, chain.from_iterable(rows), holds_pieces)


def _joined(conditions: Sequence[_Condition]) -> tuple[str, list[object]]:
    where = " AND ".join(condition for condition, _ in conditions) or "1"
    return where, [value for _, values in conditions for value in values]


def _among(topics: Iterable[int]) -> _Condition:
    return "topic IN (SELECT value FROM json_each(?))", [str(sorted(topics))]


def _in_capture(spellings: _Spellings) -> _Condition:
    has_letters = any(spelling.islower() for spelling in spellings)
    test = "instr(CAST(lower(capture) AS BLOB), ?)" if has_letters else "instr(capture, ?)"
    return f"({' OR '.join([test] * len(spellings))})", list(spellings)


def _pieces_of(text: str) -> list[_Spellings]:
    """Return a text's unspaced letters, each in all its variants, and then its words and numbers."""
    letters = zip(*script_of(text).variants(text), strict=False)
    pieces = [_spellings(*variants) for variants in letters if is_unspaced(variants[0])]
    pieces += map(_spellings, _WORD_OR_NUMBER.findall(text.lower()))
    return pieces[:_SIFTING_PIECES]


def _spellings(*texts: str) -> _Spellings:
    return frozenset(text.encode(errors="replace").lower() for text in texts)


def _has_iri(fact: Fact, iri: str) -> bool:
    return fact.predicate.iri == iri or any(node.iri == iri for node in entities_in(fact))


def _names_in(fact: Fact) -> Iterator[str]:
    yield fact.object_label
    for node in entities_in(fact):
        yield from (node.label, *node.aliases)
