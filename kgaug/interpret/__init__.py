"""What each region of a table says, as trained scorers decide it from the table, its page, the KB and the corpus."""

from kgaug.interpret.knowledge import Knowledge, PageInfo, Siblings
from kgaug.interpret.model import HAS_RECORDS, NO_PIN, EntityClass, Interpretation, Pin, Reading, RegionPin
from kgaug.interpret.read import language_of, read, with_meaning, with_structure

__all__ = [
    "HAS_RECORDS",
    "NO_PIN",
    "EntityClass",
    "Interpretation",
    "Knowledge",
    "PageInfo",
    "Pin",
    "Reading",
    "RegionPin",
    "Siblings",
    "language_of",
    "read",
    "with_meaning",
    "with_structure",
]
