"""One region on its page, with its interpretation."""

from functools import cached_property

from kgaug.corpus import Corpus, PageView
from kgaug.corpus.corrections import ColumnFix
from kgaug.interpret import Interpretation
from kgaug.interpret.patterns import Pattern
from kgaug.interpret.region import titles_of
from kgaug.match import Match
from kgaug.match.annotate import match_frame
from kgaug.structure import Shape
from kgaug.tables import Frame, Kind
from kgaug.tables.units import StatedUnits
from kgaug.values import Header, simplified


class RegionContext:
    def __init__(self, page: PageView, position: int, frame: Frame, meaning: Interpretation, corpus: Corpus) -> None:
        self.page, self.position, self.frame, self.meaning, self.corpus = page, position, frame, meaning, corpus
        self.reading = page.readings[position]
        self.kb, self.knowledge, self.language = corpus.kb, corpus.knowledge, page.info.language

    @property
    def pattern(self) -> Pattern | None:
        return self.knowledge.patterns.get(self.meaning.pattern)

    @cached_property
    def titles(self) -> list[str]:
        """What is written over the table, the nearest first, without the headings further out."""
        return [title.text for title in titles_of(self.reading) if title.source != "outer heading"]

    @cached_property
    def units(self) -> StatedUnits:
        return StatedUnits(self.reading.table)

    @cached_property
    def kind(self) -> Kind:
        return self.reading.kind

    def of_shape(self, *alike: Shape) -> dict[str, float]:
        """Return the probabilities that the table has a good reading, and that its shape is right if it has.

        Shapes that are `alike` would give the same fact.
        """
        structure = self.reading.structure
        readable = max(1 - structure.rivals.get("none", 0.0), structure.probability)
        same = sum(structure.rivals.get(each, 0.0) for each in alike) if structure.shape in alike else 0.0
        return {"readable": readable, "shape": min((structure.probability + same) / readable, 1.0)}

    def says(self, words: str, text: str) -> bool:
        return self.language.has(words, simplified(text))

    def title_says(self, words: str) -> bool:
        return any(self.says(words, title) for title in self.titles)

    def match(self, frame: Frame) -> Match:
        context = self.corpus.context(self.page.subject, self.page.entity, self.reading)
        return match_frame(frame, self.kb, context, self.corpus.clusters, self.corpus.summary.method)

    def fix(self, header: Header, wording: str = "", predicate: str = "") -> ColumnFix:
        """Return what a reviewer has said of a column, or of its facts with one wording and property."""
        return self.page.corrections.column(self.position, header.name, wording, predicate)
