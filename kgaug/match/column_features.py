"""Whether a column holds a property of the key's entities: by its values, its header, and what such entities have."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from kgaug.kb import Entity, KnowledgeBase
from kgaug.match.candidates import CandidateEntity
from kgaug.match.rows import ROUGHLY
from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.tables import Frame
from kgaug.tables.shapes import TextShape, shape, usual_shape
from kgaug.values import Number, Text, fold, name_similarity, parse, synonyms, tokens, width

KeyLinks = Sequence[tuple[int, CandidateEntity]]  # the entities of the key column, each with its record

_SAMPLED_ROWS = 50  # for the concept of the entities and the shape of the cells
_NAMED = 3  # properties of a header's name or synonyms, the most used first
_LEAST_WORDING, _LEAST_RESEMBLANCE = 0.3, 0.2  # for a property that no value bears out to be considered
# What a property must hold, for cells of each shape. Any other shape needs text.
_FITTING = {"time": ("time",), "number": ("number", "time"), "name": ("entity", "text"), "list": ("entity", "text")}

_RESEMBLED_ROWS, _RESEMBLED_VALUES, _RESEMBLED_LETTERS = 20, 5, 100  # that are compared word by word
_SHORTEST_WORD = 3
_NEARBY = 0.25  # the relative gap between two figures that resemble one another

_ALIKE_WORDS = 0.8
_STEM = 5  # letters
_FEWEST_INITIALS = 3
_SAME_WORDS = 0.9  # how alike two names are that have the same words, but are not one name


class ValueColumn:
    """A column beside the key, in the rows whose key is linked and whose cell is filled."""

    def __init__(self, frame: Frame, number: int, links: KeyLinks, kb: KnowledgeBase) -> None:
        self.header, self.cells, self.kb = frame.headers[number], frame.column(number), kb
        self.links = [(record, candidate) for record, candidate in links if shape(self.cells[record].text) != "empty"]
        self.votes = votes_for(number, self.links)
        self.votes_to_scale = votes_for(number, self.links, above=ROUGHLY)
        self.having = Counter(iri for _, candidate in self.links for iri in candidate.entity.values)
        self.named = kb.properties.named(self.header.name)[:_NAMED] if self.header.name else []
        self._tops: dict[Callable[[ColumnCase], float], list[float]] = {}

    @cached_property
    def cases(self) -> list["ColumnCase"]:
        """One for each property that the column might hold."""
        if not self.links:
            return []
        known = sorted({*self.having, *self.named, *self.declared})
        return [ColumnCase(self, iri) for iri in known if self._is_considered(iri)]

    @cached_property
    def declared(self) -> set[str]:
        """The properties whose domain is a concept of most of the entities."""
        entities = [candidate.entity for _, candidate in self.links[:_SAMPLED_ROWS]]
        counts = Counter(concept for entity in entities for concept in self.kb.concepts.closure(entity.concepts))
        shared = [concept for concept, count in counts.items() if count > len(entities) / 2]
        return {iri for concept in shared for iri in self.kb.properties.of_domain(concept)}

    @cached_property
    def resemblance(self) -> dict[str, float]:
        rows = self.links[:_RESEMBLED_ROWS]
        counts: Counter[str] = Counter()
        for record, candidate in rows:
            counts.update(_resembled_by(self.cells[record].text, candidate.entity))
        return {iri: count / len(rows) for iri, count in counts.items()}

    @cached_property
    def usual_shape(self) -> TextShape:
        return usual_shape(self.cells[:_SAMPLED_ROWS])[0]

    @cached_property
    def variety(self) -> float:
        return len({cell.text for cell in self.cells}) / len(self.cells)

    @cached_property
    def most_uses(self) -> int:
        return max(self.kb.properties.uses(case.iri) for case in self.cases)

    def lead(self, case: "ColumnCase", measure: Callable[["ColumnCase"], float]) -> float:
        """Return how far a property is ahead of the best other one, in one feature."""
        if measure not in self._tops:
            self._tops[measure] = sorted([0.0, 0.0, *map(measure, self.cases)])[-2:]
        second, first = self._tops[measure]
        own = measure(case)
        return own - (second if own == first else first)

    def _is_considered(self, iri: str) -> bool:
        if iri in self.votes or iri in self.named or self.resemblance.get(iri, 0.0) > _LEAST_RESEMBLANCE:
            return True
        return _likeness_of_names(self.header.name, self.kb.properties.label(iri)) > _LEAST_WORDING


class ColumnCase(NamedTuple):
    column: ValueColumn
    iri: str  # of the property


COLUMN: ScoredDecision[ColumnCase, YesNo] = ScoredDecision("column", YES_NO)


@COLUMN.feature
def agreeing(case: ColumnCase) -> float:
    """The share of the rows in which the cell agrees with the property's value."""
    return agreeing_rows(case) / len(case.column.links)


@COLUMN.feature
def agreeing_to_scale(case: ColumnCase) -> float:
    """The share that agree with no guess at a unit, among the rows whose entity has the property."""
    return case.column.votes_to_scale.get(case.iri, 0.0) / (case.column.having[case.iri] + 1)


@COLUMN.feature
def agreeing_where_known(case: ColumnCase) -> float:
    """The share that agree, among the rows whose entity has the property."""
    return agreeing_rows(case) / (case.column.having[case.iri] + 1)


@COLUMN.feature
def agreeing_rows(case: ColumnCase) -> float:
    """The number of rows that agree."""
    return case.column.votes.get(case.iri, 0.0)


@COLUMN.feature
def of_best_agreeing(case: ColumnCase) -> float:
    """That number, over the most that any property has."""
    votes = case.column.votes
    return agreeing_rows(case) / max(votes.values()) if votes else 1.0


@COLUMN.feature
def resembling(case: ColumnCase) -> float:
    """The share of the cells that have a word of the property's value, or a figure within a quarter of it."""
    return case.column.resemblance.get(case.iri, 0.0)


@COLUMN.feature
def behind_best_resembling(case: ColumnCase) -> float:
    """How far that share is behind the best property's."""
    return max(case.column.resemblance.values(), default=0.0) - resembling(case)


@COLUMN.feature
def used(case: ColumnCase) -> float:
    """The KB has facts under the property."""
    return case.column.kb.properties.uses(case.iri) > 0


@COLUMN.feature
def counting(case: ColumnCase) -> float:
    """The header is that of a rank or a running number."""
    return case.column.header.says("ordinal_header")


@COLUMN.feature
def has_time_header(case: ColumnCase) -> float:
    """The header is that of a date."""
    return case.column.header.expect == "date"


@COLUMN.feature
def known(case: ColumnCase) -> float:
    """The share of the rows whose entity has the property."""
    return case.column.having[case.iri] / len(case.column.links)


@COLUMN.feature
def wording(case: ColumnCase) -> float:
    """How like the property's name the header is."""
    return _likeness_of_names(case.column.header.name, case.column.kb.properties.label(case.iri))


@COLUMN.feature
def worded_and_agreeing(case: ColumnCase) -> float:
    """That likeness, in full if half of the values agree."""
    return wording(case) * min(2 * agreeing_where_known(case), 1)


@COLUMN.feature
def worded_and_known(case: ColumnCase) -> float:
    """That likeness, in full if a third of the entities have the property."""
    return wording(case) * min(3 * known(case), 1)


@COLUMN.feature
def named(case: ColumnCase) -> float:
    """The header is the property's name, or a synonym."""
    return case.iri in case.column.named


@COLUMN.feature
def in_domain(case: ColumnCase) -> float:
    """The KB declares the property for such entities."""
    return case.iri in case.column.declared


@COLUMN.feature
def has_header(case: ColumnCase) -> float:
    """The column has a header."""
    return bool(case.column.header.name)


@COLUMN.feature
def fits_range(case: ColumnCase) -> float:
    """The cells are of the sort that the property holds."""
    return case.column.kb.properties.usage(case.iri).holds in _FITTING.get(case.column.usual_shape, ("text",))


@COLUMN.feature
def figures(case: ColumnCase) -> float:
    """The cells are numbers or dates."""
    return case.column.usual_shape in ("time", "number")


@COLUMN.feature
def of_most_used(case: ColumnCase) -> float:
    """How much the KB uses the property, beside the most used of its rivals."""
    return case.column.kb.properties.uses(case.iri) / (case.column.most_uses + 1)


@COLUMN.feature
def variety(case: ColumnCase) -> float:
    """The share of the cells that differ."""
    return case.column.variety


@COLUMN.feature
def rows(case: ColumnCase) -> float:
    """The number of rows that can be compared."""
    return len(case.column.links)


_CONTESTED = (agreeing_where_known, wording, worded_and_agreeing, worded_and_known)


@COLUMN.features([measure.__name__ for measure in _CONTESTED])
def lead(case: ColumnCase) -> Sequence[float]:
    """How far the property is ahead of the best other one."""
    return [case.column.lead(case, measure) for measure in _CONTESTED]


def votes_for(column: int, links: KeyLinks, above: float = 0.0) -> dict[str, float]:
    """Sum, for each property, how nearly a column's cells agree with its values."""
    votes: dict[str, float] = defaultdict(float)
    for _, candidate in links:
        for relation, score in candidate.agreements.items():
            if relation.column == column and relation.is_forward and score > above:
                votes[relation.property] += score
    return dict(votes)


def _resembled_by(text: str, entity: Entity) -> set[str]:
    """Return the properties of an entity whose values have a word of a text, or a figure near it."""
    resembled = set()
    if isinstance(figure := parse(text), Number):
        own = float(figure.amount)
        resembled = {iri for iri, amount in entity.numbers if abs(amount - own) < _NEARBY * abs(amount)}
    own_words = tokens(text[:_RESEMBLED_LETTERS])
    telling = {word.casefold() for word in own_words if width(word) >= _SHORTEST_WORD and not word.isdigit()}
    if not telling:
        return resembled
    for iri, values in entity.values.items():
        for value in values[:_RESEMBLED_VALUES]:
            if isinstance(value, Text) and not telling.isdisjoint(tokens(value.text[:_RESEMBLED_LETTERS].casefold())):
                resembled.add(iri)
    return resembled


@lru_cache(maxsize=2**16)
def _likeness_of_names(header: str, label: str) -> float:
    """Score how alike a header and a property's name are, by synonyms and by words."""
    label = label.partition(" (")[0]
    if fold(label) in synonyms(header):
        return 1.0 if fold(label) else 0.0
    header_words, label_words = _folded_words(header), _folded_words(label)
    if not header_words or not label_words:
        return 0.0
    if len(label_words) >= _FEWEST_INITIALS:
        initials = "".join(word[:1] for word in label_words)
        if initials in header_words:  # GDP
            label_words = (initials,)
    shared = sum(any(_are_alike(word, other) for other in label_words) for word in header_words)
    return _SAME_WORDS * 2 * shared / (len(header_words) + len(label_words))


@lru_cache(maxsize=2**14)
def _folded_words(name: str) -> tuple[str, ...]:
    return tuple(map(fold, tokens(name)))


@lru_cache(maxsize=2**16)
def _are_alike(word: str, other: str) -> bool:
    if other in synonyms(word) or name_similarity(word, other) > _ALIKE_WORDS:
        return True
    return len(word) >= _SHORTEST_WORD and other.startswith(word[:_STEM])
