"""What is known beyond the table: its page, the KB, the patterns, and the rest of the corpus."""

from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from kgaug.interpret.kb_classes import classes_of
from kgaug.interpret.model import ColumnRole, EntityClass
from kgaug.interpret.patterns import Patterns, built_in_patterns
from kgaug.interpret.recall import NOTHING_RECALLED, Recall
from kgaug.kb import KnowledgeBase
from kgaug.models.chooser import SHIPPED, Chooser
from kgaug.tables import Library, Table
from kgaug.words import Language


class Siblings(Struct, frozen=True):
    """What the tables of one signature show together. Columns count in the grid."""

    pages: int = 1
    # For a column of names and another column: the share of the names whose value differs from page to page.
    varying: dict[int, dict[int, float]] = {}
    keys: dict[int, float] = {}  # the mean probability of each key column, with -1 for none
    roles: dict[int, dict[ColumnRole, float]] = {}  # the same of each column's roles, under the likeliest key


NO_SIBLINGS = Siblings()


class Knowledge:
    """All of it is optional: with nothing, tables are read by their own words and form."""

    def __init__(
        self,
        kb: KnowledgeBase | None = None,
        library: Library | None = None,
        *,
        siblings: Mapping[str, Siblings] | None = None,
        patterns: Patterns | None = None,
        chooser: Chooser = SHIPPED,
        recall: Recall = NOTHING_RECALLED,
    ) -> None:
        self.kb, self.chooser, self.recall = kb, chooser, recall
        self.siblings = siblings or {}  # by signature
        self.library = library or Library(kb.properties.by_key if kb else ())
        self.patterns = built_in_patterns() | (patterns or {})
        self.classes = classes_of(kb) if kb else None
        self.titled = lru_cache(maxsize=2**14)(self._titled)
        self.keyed = lru_cache(maxsize=2**14)(self._keyed)
        self.headed = lru_cache(maxsize=2**14)(self._headed)

    def with_patterns(self, patterns: Patterns) -> "Knowledge":
        """Return the same knowledge with some further patterns."""
        if patterns.items() <= self.patterns.items():
            return self
        return Knowledge(self.kb, self.library, siblings=self.siblings, patterns=patterns, chooser=self.chooser)

    def uses(self, name: str) -> int:
        """Count the KB's facts under a property's name and its synonyms. Without a KB, that is -1."""
        return sum(map(self.kb.properties.uses, self.kb.properties.named(name))) if self.kb else -1

    def _titled(self, text: str) -> frozenset[str]:
        """Return the patterns that a title suggests."""
        return frozenset(name for name, pattern in self.patterns.items() if pattern.title_words.search(text))

    def _keyed(self, text: str) -> frozenset[str]:
        """Return the patterns whose key may have a header."""
        return frozenset(name for name, pattern in self.patterns.items() if pattern.key_words.search(text))

    def _headed(self, text: str) -> frozenset[str]:
        """Return the patterns whose other columns may have a header."""
        return frozenset(name for name, pattern in self.patterns.items() if pattern.header_words.search(text))


class PageInfo(Struct, frozen=True):
    """What a table's page says of itself."""

    language: Language
    name: str = ""  # of its subject
    entity_class: EntityClass = "Thing"
    entity: str = ""  # the subject's IRI, if the KB has it
    own_box: Table | None = None  # the infobox that is about the subject
    is_class_sure: bool = False  # if not, a `Thing` may be anything
