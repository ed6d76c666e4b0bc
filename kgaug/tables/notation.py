"""The tables of a page in an added language: marked with it, and with their values in the common notation."""

from collections.abc import Iterable

from msgspec.structs import replace

from kgaug.tables.grid import fill_dittos
from kgaug.tables.model import Table
from kgaug.values.notation import Respeller, respeller
from kgaug.words import added_language, has


def in_language(tables: Iterable[Table], tag: str, respelling: bool = True) -> tuple[Table, ...]:
    """Return the tables of a page with a language tag. Only an added language's are respelled."""
    language = added_language(tag)
    if not language and respelling and has("decimal_comma_language", tag):
        return tuple(replace(table, unknown_notation=True) for table in tables)
    if not language:
        return tuple(tables)
    if respelling:
        tables = (_respelled(table, respeller(language)) for table in tables)
    return tuple(replace(table, language=language.code) for table in tables)


def _respelled(table: Table, notation: Respeller) -> Table:
    texts = {cell.text for row in table.grid for cell in row}
    common = {text: notation.respelled(text) for text in texts}
    grid = [[replace(cell, text=common[cell.text]) for cell in row] for row in table.grid]
    fill_dittos(grid)
    return replace(
        table,
        grid=tuple(map(tuple, grid)),
        caption=notation.respelled(table.caption),
        headings=tuple(map(notation.respelled, table.headings)),
        lead=notation.respelled(table.lead),
        footnote=notation.respelled(table.footnote),
    )
