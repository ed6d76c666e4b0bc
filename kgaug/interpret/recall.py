"""What was decided while the corpus was surveyed, so that extraction need not decide it again."""

from kgaug.interpret.model import EntityClass
from kgaug.structure import Structure
from kgaug.tables import Table
from kgaug.words import Language


class Recall:
    """This one knows nothing. `corpus.decided` has the one that reads a corpus model."""

    def structure(self, table: Table, language: Language) -> Structure | None:
        return None

    def entity_class(self, key: int) -> EntityClass | None:
        """Return the class of a column's names, by the `key` of its case."""
        return None


NOTHING_RECALLED = Recall()
