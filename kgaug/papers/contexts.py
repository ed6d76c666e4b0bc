"""Step 3: the texts that may say what a score measures, and the mentions in each."""

from functools import cache

from msgspec import Struct

from kgaug.papers.headline import Scored
from kgaug.papers.mentions import Lexicon, Sighting, abbreviations
from kgaug.papers.prose import Prose
from kgaug.papers.reading import Reading


class Surroundings(Struct, frozen=True, eq=False):
    """The contexts that all scores of a table share."""

    caption: Sighting
    passages: Sighting  # those that refer to the table
    vicinity: Sighting  # the sentences around those
    headings: Sighting
    labels: Sighting  # all of the table's, but the names of models
    title: Sighting
    abstract: Sighting
    captions: Sighting  # of all tables
    paper: Sighting


class Contexts(Struct, frozen=True, eq=False):
    """The contexts of one score."""

    test: Sighting  # the labels across the models' line: usually those of its column
    model: Sighting  # the labels along that line
    roles: Sighting  # those of either whose role is dataset or metric
    quotes: Sighting  # the sentences that give its value
    around: Surroundings


class Scanner:
    """Finds the mentions in one paper, each text once."""

    def __init__(self, prose: Prose, lexicon: Lexicon) -> None:
        self._prose, paper = prose, prose.paper
        captions = "\n".join(table.caption for table in paper.tables)
        whole = "\n".join((paper.title, prose.text, captions))
        aliases = abbreviations(whole)
        self._scan = cache(lambda text: lexicon.scan(text, aliases))
        self._scan_label = cache(lambda text: lexicon.scan_label(text, aliases))
        self._wide = [self._scan(text) for text in (paper.title, f"{paper.title} {paper.abstract}", captions, whole)]
        self._around = cache(self._surroundings)

    def contexts(self, score: Scored) -> Contexts:
        reading, entry = score.reading, score.entry
        test, model = (entry.column_text, entry.row_text)[:: 1 if reading.models_in_rows else -1]
        roles = [label.text for label in (*entry.above, *entry.beside) if reading.role(label) in ("dataset", "metric")]
        label = self._scan_label
        quotes = self._prose.quoting(float(entry.score.number)) if entry.score.telling else ""
        return Contexts(label(test), label(model), label(" ".join(roles)), self._scan(quotes), self._around(reading))

    def _surroundings(self, reading: Reading) -> Surroundings:
        table, index = reading.layout.table, reading.layout.index
        labels = " ".join(cell.text for cell in reading.layout.labels if reading.role(cell) not in ("own", "cited"))
        texts = (self._prose.about(index), self._prose.around(index), " ".join(table.headings), labels)
        return Surroundings(self._scan_label(table.caption), *map(self._scan, texts), *self._wide)
