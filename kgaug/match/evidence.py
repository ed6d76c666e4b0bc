"""What the candidate entities of one column are judged against: the page, and the column's other names."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from kgaug import words
from kgaug.kb import Entity, KnowledgeBase
from kgaug.match.candidates import CellName, Relation
from kgaug.match.model import MatchContext
from kgaug.tables import Frame
from kgaug.values import fold, width
from kgaug.words import script_of

_ANY_CONCEPT = "*"  # stands among the concepts for having one at all
_LEAST_VOTE = 0.02  # a candidate of less weight has none on what the column's entities are
_CELL_LETTERS = 200  # of each cell, in which a sense is sought
_SHORTEST_CONCEPT = 4  # the width of a concept's name that a title does not hold by chance


class ColumnEvidence:
    """The part that stays as it is while the T2K loop runs, and the `consensus` of its latest round."""

    def __init__(
        self,
        frame: Frame,
        number: int,
        names: Sequence[CellName],
        hypernym: str | None,
        kb: KnowledgeBase,
        context: MatchContext,
    ) -> None:
        self.frame, self.number, self.names, self.hypernym = frame, number, names, hypernym
        self.kb, self.context = kb, context
        self.known_names = [name for name in names if name.candidates]
        self.distinct_texts = {name.text for name in names}
        self._rows: dict[int, str] = {}
        self._is_named: dict[str, bool] = {}
        self.consensus = Consensus([], {})

    @cached_property
    def surroundings(self) -> str:
        """The page's title, the headings, the caption and the column's header, as one match key."""
        return fold(f"{self.context.text} {self.frame.headers[self.number].name}")

    @cached_property
    def exact_share(self) -> float:
        """The share of the names that the KB has as they are."""
        exact = sum(any(candidate.similarity == 1 for candidate in name.candidates) for name in self.names)
        return exact / len(self.names)

    @cached_property
    def heads(self) -> Counter[str]:
        """How many of the names end in each word."""
        return Counter(map(head_of, self.distinct_texts))

    @cached_property
    def kinds(self) -> dict[Entity, tuple[str, ...]]:
        """Each candidate's own concepts, and the column's hypernym if it is under that."""
        kinds = {}
        for entity in {candidate.entity for name in self.known_names for candidate in name.candidates}:
            kinds[entity] = entity.concepts
            is_below = self.hypernym not in entity.concepts and self.hypernym in self.kb.concepts.closure(
                entity.concepts
            )
            if self.hypernym and is_below:
                kinds[entity] += (self.hypernym,)
        return kinds

    @cached_property
    def covered(self) -> int:
        """How many different names have a candidate under the hypernym."""
        covered = set()
        for name in self.known_names:
            if any(self.hypernym in self.kinds[candidate.entity] for candidate in name.candidates):
                covered.add(name.text)
        return len(covered)

    @cached_property
    def hypernym_rarity(self) -> float:
        return self.kb.concepts.rarity(self.hypernym) if self.hypernym else 0.0

    def rest_of_row(self, record: int) -> str:
        """Return a record's other cells as one match key."""
        if record not in self._rows:
            cells = enumerate(self.frame.records[record].cells)
            texts = [cell.text[:_CELL_LETTERS] for number, cell in cells if number != self.number]
            self._rows[record] = fold(" ".join(texts))
        return self._rows[record]

    def is_named_around(self, concept: str) -> bool:
        if concept not in self._is_named:
            key = fold(self.kb.label(concept))
            stem = key.removesuffix("y")  # so that Countries names a country
            self._is_named[concept] = width(key) >= _SHORTEST_CONCEPT and stem in self.surroundings
        return self._is_named[concept]

    def is_related_to_page(self, entity: Entity, name: str) -> bool:
        page = self.kb.entity(self.context.subject) if self.context.subject else None
        if page and (entity.iri in page.links or page.iri in entity.links):
            return True
        page_name = self.context.subject_name
        if not page_name or fold(name) == fold(page_name):
            return False
        return not entity.texts.keys().isdisjoint(_keys_of_page(page_name, page.labels if page else ()))

    def vote(self) -> None:
        """Find the consensus of the candidates, by the weights that they have now."""
        self.consensus = Consensus(self.known_names, self.kinds)


class Likeness(NamedTuple):
    """The weight that the column's other names put on entities that are like one candidate."""

    in_concept: float  # on the best of its concepts
    in_tie: float  # on the best of its ties
    in_having_concept: float  # on any concept at all


class Consensus:
    """What a column's candidates say together of its concept and its relations, each by its weight."""

    def __init__(self, names: Sequence[CellName], kinds: dict[Entity, tuple[str, ...]]) -> None:
        self._kinds = kinds
        self.support = _support(names)
        best: dict[int, tuple[float, Relation]] = {}
        for relation, share in self.support.items():
            best[relation.column] = max(best.get(relation.column, (share, relation)), (share, relation))
        self.leading = {relation: share for share, relation in best.values()}  # the best one to each other column
        one_of_each = {name.text: name for name in names}
        self.other_names = max(len(one_of_each) - 1, 1)
        self._votes_by_name = {text: self._votes_of(name) for text, name in one_of_each.items()}
        self._votes: dict[str, float] = defaultdict(float)
        for votes in self._votes_by_name.values():
            for trait, weight in votes.items():
                self._votes[trait] += weight
        self._likenesses: dict[tuple[str, Entity], Likeness] = {}

    def likeness(self, name: str, entity: Entity) -> Likeness:
        if (name, entity) not in self._likenesses:
            own = self._votes_by_name[name]
            self._likenesses[name, entity] = Likeness(
                self._of_others(self._kinds[entity], own),
                self._of_others(entity.ties, own),
                self._of_others([_ANY_CONCEPT], own),
            )
        return self._likenesses[name, entity]

    def _of_others(self, traits: Iterable[str], own: dict[str, float]) -> float:
        votes = self._votes
        return max([votes[trait] - own.get(trait, 0.0) for trait in traits if trait in votes], default=0.0)

    def _votes_of(self, name: CellName) -> dict[str, float]:
        """Return the weight that a name puts on each concept and each tie."""
        votes: dict[str, float] = defaultdict(float)
        for candidate in name.candidates:
            if candidate.weight <= _LEAST_VOTE:
                continue
            entity = candidate.entity
            for trait in self._kinds[entity] + entity.ties:
                votes[trait] += candidate.weight
            if entity.concepts:
                votes[_ANY_CONCEPT] += candidate.weight
        return votes


def head_of(name: str) -> str:
    return script_of(name).head(name)


def _support(names: Sequence[CellName]) -> dict[Relation, float]:
    """Return the share of the rows that bear each relation out."""
    votes: dict[Relation, float] = defaultdict(float)
    for name in names:
        best: dict[Relation, float] = {}
        for candidate in name.candidates:
            for relation, score in candidate.agreements.items():
                best[relation] = max(best.get(relation, 0.0), score * candidate.weight)
        for relation, vote in best.items():
            votes[relation] += vote
    voters = math.fsum(candidate.weight for name in names for candidate in name.candidates)
    return {relation: vote / (voters + 1) for relation, vote in votes.items()}


@lru_cache(maxsize=2**8)
def _keys_of_page(name: str, labels: tuple[str, ...]) -> frozenset[str]:
    """Return the match keys under which other entities may give the page's subject as a value."""
    endings = ("", *words.table("place_endings"))
    return frozenset(fold(label + ending) for label in (name, *labels) for ending in endings)
