"""Where on its page a decision was made, in the page's own words, and how to find that again after edits.

Nothing here rests on how a table is read. A verdict therefore holds when a new KB or release gives the same value
another property, direction or qualifier.
"""

from collections.abc import Iterator
from itertools import islice, product
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus.corrections import squeezed
from kgaug.fuse import Claim, Fact, Source
from kgaug.identity import number_of
from kgaug.tables import Article, Table
from kgaug.values import fold
from kgaug.workspace.packed_claims import PackedClaims, key_of_names

_NEAREST_TWINS = 100  # on each side, that a claim is told from by its row
_SAMPLED_CELLS = 40  # by which a table or a line of headers is known
_HEADER_ROWS = 100  # from a table's top, and above a cell, in which its header is looked for
_PAGE_SUBJECT = ""  # stands for the page's own name, so that a new title loses no rejection


class CellLocator(Struct, frozen=True, omit_defaults=True):
    """A cell's claim: two names or values, exactly as written, under a header or beside a key.

    The rest of its row counts only where the page has *twins*, which say the same in other rows.
    """

    page: str
    names: tuple[str, ...]
    label: str = ""  # the text of the header or key, if it has one
    title: str = ""  # of its table
    subject: str = ""  # of its page
    context: tuple[int, ...] = ()  # checksums of what stands around it
    rivalry: int = -1  # the most of that context that a twin had too
    twins: int = 0  # the sum of the checksums of its twins' rows


class ColumnLocator(Struct, frozen=True, omit_defaults=True):
    """A column, or a key with its values."""

    title: str = ""
    label: str = ""  # the text of its header or key, if one cell names it
    beside: tuple[int, ...] = ()  # checksums of the other headers or keys
    cells: tuple[int, ...] = ()  # and of the table's first cells


class TableLocator(Struct, frozen=True, omit_defaults=True):
    """A table, by checksums of its texts. Its cells count where its title has changed, or a twin has the same."""

    title: str = ""
    headers: tuple[int, ...] = ()
    cells: tuple[int, ...] = ()
    rivalry: int = -1  # the most of those cells that a twin had too


class LocatedClaims:
    """The claims of one page, on its tables."""

    def __init__(self, key: str, article: Article, claims: PackedClaims) -> None:
        self._key, self._article, self.claims = key, article, claims
        # Plain dictionaries, since a cache of methods would keep a long page in memory until the collector runs.
        self._alike_claims: dict[tuple[tuple[str, ...], str, str], list[int]] = {}
        self._contexts: dict[int, frozenset[int]] = {}
        self._rows: dict[int, int] = {}

    def behind(self, fact: Fact, source: Source) -> list[int]:
        """Return the numbers of the claims by which a source supports a fact."""
        scores = {}
        for number in self.claims.in_row(source.row):
            place = self.claims[number].candidate.place
            if (place.position, place.column, place.text) == (source.position, source.column, source.text):
                scores[number] = _agreement(self.claims[number], fact)
        return [number for number, score in scores.items() if score == max(scores.values())]

    def locator(self, number: int) -> CellLocator:
        claim = self.claims[number]
        place, table = claim.candidate.place, self._table(number)
        names, title = self._names(claim), _title(table)
        cell = label_cell(table, place.row, place.column, place.header)
        label = _text(table, *cell) if cell else ""
        alike = self._alike(names, label, title)
        at, context = alike.index(number), self._context(number)
        near = alike[max(at - _NEAREST_TWINS, 0) : at + _NEAREST_TWINS]
        shared = [len(context & self._context(twin)) for twin in near if self._context(twin) != context]
        twins = sum(map(self._row, alike)) - self._row(number)
        subject = self._article.subject.name
        return CellLocator(
            self._key, names, label, title, subject, tuple(sorted(context)), max(shared, default=-1), twins
        )

    def find(self, locator: CellLocator, strictly: bool) -> list[int]:
        """Return the numbers of the claims that a locator finds now. `strictly`, its titles must be the same too."""
        alike = self._alike(locator.names, locator.label, locator.title)
        if strictly:
            same_page = locator.subject == self._article.subject.name
            alike = [n for n in alike if same_page and _is_titled(self._table(n), locator.title)]
        shared = {number: len(self._context(number).intersection(locator.context)) for number in alike}
        most = max(shared.values(), default=-1)
        if most > locator.rivalry:
            return [number for number in alike if shared[number] == most]
        # Its row has changed too much to tell. If its twins' rows have not, it is the one that is left over.
        total = sum(map(self._row, alike))
        return [number for number in alike if total - self._row(number) == locator.twins]

    def cell_key(self, number: int) -> int:
        """Return a key of a claim together with its whole row."""
        claim = self.claims[number]
        return number_of(*self._names(claim), claim.candidate.place.column, self._row(number))

    def _names(self, claim: Claim) -> tuple[str, ...]:
        return names_of(claim.candidate.written_subject, claim.candidate.object_label, self._article.subject.name)

    def _table(self, number: int) -> Table:
        return self._article.tables[self.claims[number].candidate.place.position]

    def _alike(self, names: tuple[str, ...], label: str, title: str) -> list[int]:
        """Return the claims with these names that stand under the label, or without one in a table of the title."""
        wanted = names, label, title
        if wanted not in self._alike_claims:
            numbers = self.claims.with_name_keys(name_keys_of(names, self._article.subject.name))
            named = [number for number in numbers if self._names(self.claims[number]) == names]
            self._alike_claims[wanted] = [number for number in named if self._stands_under(number, label, title)]
        return self._alike_claims[wanted]

    def _stands_under(self, number: int, label: str, title: str) -> bool:
        place, table = self.claims[number].candidate.place, self._table(number)
        if not label:
            return _is_titled(table, title)
        return any(_text(table, *cell) == label for cell in _leading_cells(table, place.row, place.column))

    def _row(self, number: int) -> int:
        """Return a checksum of a claim's row."""
        if number not in self._rows:
            row = self._table(number).grid[self.claims[number].candidate.place.row]
            self._rows[number] = _checksum("\t".join(cell.text for cell in row))
        return self._rows[number]

    def _context(self, number: int) -> frozenset[int]:
        if number not in self._contexts:
            candidate, table = self.claims[number].candidate, self._table(number)
            texts = [cell.text for cell in table.grid[candidate.place.row]]
            texts += [f"title {_title(table)}", f"top {table.grid[0][candidate.place.column].text}"]
            # Only these tell apart the claims of one cell, such as the two offices in 书记、市长.
            texts.append(f"property {candidate.predicate.label}")
            texts += [f"qualifier {text}" for text in candidate.qualifiers.values()]
            self._contexts[number] = frozenset(map(_checksum, texts))
        return self._contexts[number]


def name_keys_of(names: tuple[str, ...], page_subject: str) -> set[int]:
    """Return the name keys that the claims with a locator's names may have. An empty name may be just that."""
    spellings = [(name, page_subject) if name == _PAGE_SUBJECT else (name,) for name in names]
    return {key_of_names(*pair) for pair in product(*spellings)}


def names_of(subject: str, value: str, page_subject: str) -> tuple[str, ...]:
    """Return the two ends of a claim, in an order that does not depend on its direction."""
    ends = (_PAGE_SUBJECT if name == page_subject else " ".join(name.split()) for name in (subject, value))
    return tuple(sorted(ends))


def label_cell(table: Table, row: int, column: int, header: str) -> tuple[int, int] | None:
    """Find the cell that is a value's header or key, given the name that extraction made of it."""
    wanted, partial = fold(header), []
    for cell in _leading_cells(table, row, column) if wanted else ():
        text = fold(_text(table, *cell))
        if text == wanted:
            return cell
        if text and (wanted in text or text in wanted):
            partial.append(cell)
    # A cell of data may hold the header's word too, as 国家大剧院 does 国家.
    return min(partial, key=lambda at: (not table.grid[at[0]][at[1]].marked, at[0], -at[1]), default=None)


def column_locator(table: Table, row: int, column: int | None, header: str) -> ColumnLocator:
    """Describe the column with a header: that of the cell at `row` and `column`, or without one, any of the row's."""
    columns = range(len(table.grid[row])) if column is None else [column]
    cells = [cell for left in columns if (cell := label_cell(table, row, left, header))]
    named = [cell for cell in cells if fold(header) in fold(_text(table, *cell))]  # and not made up, as 出生地 of 出生
    if not named:
        return ColumnLocator(_title(table), cells=_sample(table))
    top, left = min(named, key=lambda cell: len(_text(table, *cell)))
    line = [cells[left] for cells in table.grid] if top == row else table.grid[top]
    beside = tuple(_checksum(cell.text) for cell in line[:_SAMPLED_CELLS])
    return ColumnLocator(_title(table), _text(table, top, left), beside, _sample(table))


def find_tables(article: Article, locator: ColumnLocator) -> list[int]:
    """Return the positions of the tables that have a column: by their title and headers, or else by their cells."""
    titled, similar = [], []
    for position, table in enumerate(article.tables):
        checksums = _checksums(table)
        if locator.label and _checksum(locator.label) not in checksums:
            continue
        if _is_titled(table, locator.title) and _has_most(checksums, locator.beside):
            titled.append(position)
        elif locator.cells and _has_most(checksums, locator.cells):
            similar.append(position)
    return titled or (similar if len(similar) == 1 else [])


def table_locator(article: Article, position: int) -> TableLocator:
    table = article.tables[position]
    filled = [cell for row in table.grid for cell in row if cell.text]
    top = [cell for cell in filled if cell.marked] or [cell for cell in filled if cell.row == filled[0].row]
    headers = {_checksum(cell.text) for cell in top[:_SAMPLED_CELLS]}
    cells = {_checksum(cell.text) for cell in filled[: len(headers) + _SAMPLED_CELLS]} - headers
    locator = TableLocator(_title(table), tuple(sorted(headers)), tuple(sorted(cells)))
    twins = [other for other in article.tables if other.texts != table.texts and _looks_like(other, locator)]
    return replace(locator, rivalry=max((len(cells & _checksums(twin)) for twin in twins), default=-1))


def find_table(article: Article, locator: TableLocator) -> list[int]:
    """Return the position of a table now, with those of any copies of it."""
    shared = [len(_checksums(table).intersection(locator.cells)) for table in article.tables]
    positions = [position for position, table in enumerate(article.tables) if _looks_like(table, locator)]
    if not positions:
        positions = [position for position, count in enumerate(shared) if count * 2 > len(locator.cells)]
    most = max((shared[position] for position in positions), default=-1)
    positions = [position for position in positions if shared[position] == most]
    return positions if most > locator.rivalry else []


def is_still_titled(article: Article, position: int, locator: TableLocator) -> bool:
    return _is_titled(article.tables[position], locator.title)


def _looks_like(table: Table, locator: TableLocator) -> bool:
    return _is_titled(table, locator.title) and _has_most(_checksums(table), locator.headers)


def _checksums(table: Table) -> set[int]:
    return {_checksum(cell.text) for row in table.grid for cell in row}


def _agreement(claim: Claim, fact: Fact) -> tuple[bool, ...]:
    candidate = claim.candidate
    return (
        candidate.object == fact.object or candidate.object_label == fact.object_label,
        candidate.subject.iri == fact.subject.iri,
        candidate.predicate.iri == fact.predicate.iri,
        candidate.qualifiers == fact.qualifiers,
    )


def _leading_cells(table: Table, row: int, column: int) -> Iterator[tuple[int, int]]:
    """Yield the cells that could name a cell: those to its left, the nearest first, then those above, from the top."""
    yield from ((row, left) for left in reversed(range(column)))
    yield from ((top, column) for top in range(min(row, _HEADER_ROWS)))
    yield from ((top, column) for top in range(max(row - _HEADER_ROWS, _HEADER_ROWS), row))


def _text(table: Table, row: int, column: int) -> str:
    return squeezed(table.grid[row][column].text)


def _title(table: Table) -> str:
    return squeezed(table.owner or table.caption or "".join(table.headings[-1:]))


def _is_titled(table: Table, title: str) -> bool:
    """A title may gain or lose an ending, such as a count or an edit button."""
    short, long = sorted((_title(table), title), key=len)
    return short == long or (bool(short) and long.startswith(short))


def _sample(table: Table) -> tuple[int, ...]:
    texts = (cell.text for row in table.grid for cell in row if cell.text)
    return tuple(sorted(set(map(_checksum, islice(texts, _SAMPLED_CELLS)))))


def _has_most(checksums: set[int], wanted: tuple[int, ...]) -> bool:
    return not wanted or sum(checksum in checksums for checksum in wanted) * 2 > len(wanted)


def _checksum(text: str) -> int:
    return crc32(squeezed(text).encode(errors="replace"))
