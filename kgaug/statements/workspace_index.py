"""The tables of a workspace that a statement may be about, found through the entities that it names."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from kgaug.statements.quoting import Aliases
from kgaug.statements.table_index import ReadingRules, SourceTable, TableIndex, source_tables
from kgaug.statements.tokens import tokenize
from kgaug.workspace.browse import pages_named
from kgaug.workspace.decision_index import DecisionIndex
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.page_search import pages_naming
from kgaug.workspace.pages import Pages

_PAGES = 4  # whose tables are looked at
_LONGEST_NAME = 16  # tokens


class WorkspaceIndex:
    """Like a `TableIndex`, but it reads a table as the workspace does, with its reviewers' corrections."""

    def __init__(self, ledger: Ledger, rules: ReadingRules, aliases: Aliases | None) -> None:
        self._ledger, self._rules, self._aliases = ledger, rules, aliases
        self._decision_index = DecisionIndex(ledger)
        self._sources = lru_cache(maxsize=64)(self._tables_of)

    def has(self, name: str) -> bool:
        return self._index(self._pages_of(name)).has(name)

    def about(self, text: str, name: str | None = None) -> tuple[SourceTable, ...]:
        if name is not None:
            return self._index(self._pages_of(name)).about(text, name)
        names = dict.fromkeys(_runs(text))
        others = [alias for run in names for alias in self._aliases(run)] if self._aliases else []
        keys = pages_naming(self._ledger, names | dict.fromkeys(others), _PAGES)
        return self._index(keys).about(text)

    def _pages_of(self, name: str) -> list[str]:
        return pages_named(self._ledger, name.rpartition("#")[0] or name)

    def _index(self, keys: list[str]) -> TableIndex:
        return TableIndex(source for key in keys for source in self._sources(key))

    def _tables_of(self, key: str) -> list[SourceTable]:
        capture, article = Pages(self._ledger).capture(key), Pages(self._ledger).article(key)
        if not capture or not article:
            return []
        rules = replace(self._rules, corrections=self._decision_index.corrections(key, capture))
        return list(source_tables(capture.file, article, rules))


def _runs(text: str) -> Iterator[str]:
    """Yield every run of tokens that could be a name."""
    tokens = tokenize(text)
    for start, first in enumerate(tokens):
        for last in tokens[start : start + _LONGEST_NAME]:
            if last.end - first.start > 1:
                yield text[first.start : last.end]
