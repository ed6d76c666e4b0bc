"""Step 3: the texts that may say what a score measures, and the mentions in each."""

from msgspec import Struct

from kgaug.papers.layout import Entry
from kgaug.papers.mentions import Lexicon, Sighting, abbreviations
from kgaug.papers.prose import Prose
from kgaug.papers.reading import Reading


class Surroundings(Struct, frozen=True, eq=False):
    """The contexts that all scores of a table share."""

    caption: Sighting
    passages: Sighting  # those that refer to the table
    headings: Sighting
    labels: Sighting  # all of the table's, but the names of models
    title: Sighting
    abstract: Sighting
    paper: Sighting


class Contexts(Struct, frozen=True, eq=False):
    """The contexts of one score."""

    test: Sighting  # the labels across the models' line: usually those of its column
    model: Sighting  # the labels along that line
    roles: Sighting  # those of either whose role is dataset or metric
    around: Surroundings


class Scanner:
    """Finds the mentions in one paper, each text once."""

    def __init__(self, prose: Prose, lexicon: Lexicon) -> None:
        self._prose, self._lexicon = prose, lexicon
        paper = prose.paper
        whole = "\n".join((paper.title, prose.text, *(table.caption for table in paper.tables)))
        self._aliases = abbreviations(whole)
        self._wide = [self._scan(text) for text in (paper.title, f"{paper.title} {paper.abstract}", whole)]
        self._labels: dict[str, Sighting] = {}
        self._tables: dict[int, Surroundings] = {}

    def contexts(self, reading: Reading, entry: Entry) -> Contexts:
        test, model = (entry.column_text, entry.row_text)[:: 1 if reading.models_in_rows else -1]
        roles = [label.text for label in (*entry.above, *entry.beside) if reading.role(label) in ("dataset", "metric")]
        if entry.table not in self._tables:
            self._tables[entry.table] = self._surroundings(reading, entry.table)
        return Contexts(self._label(test), self._label(model), self._label(" ".join(roles)), self._tables[entry.table])

    def _surroundings(self, reading: Reading, index: int) -> Surroundings:
        table = reading.layout.table
        labels = " ".join(cell.text for cell in reading.layout.labels if reading.role(cell) not in ("own", "cited"))
        texts = (table.caption, self._prose.about(index), " ".join(table.headings), labels)
        return Surroundings(*map(self._scan, texts), *self._wide)

    def _scan(self, text: str) -> Sighting:
        return self._lexicon.scan(text, self._aliases)

    def _label(self, text: str) -> Sighting:
        if text not in self._labels:
            self._labels[text] = self._lexicon.scan_label(text, self._aliases)
        return self._labels[text]
