"""Look-ups in the published graph: the KB together with the accepted facts."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct
from pyoxigraph import DefaultGraph, Literal, NamedNode, Store

from kgaug.kb import KnowledgeBase
from kgaug.kb.census import labels_of
from kgaug.kb.terms import title_of
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.rdf import FACTS
from kgaug.workspace.records import facts_selected

_SAMPLED_INSTANCES = 200


class GraphValue(Struct, frozen=True):
    """A value of an entity's property."""

    term: NamedNode | Literal
    is_added: bool  # by kgaug, and not in the KB


class Graph:
    def __init__(self, store: Store, kb: KnowledgeBase) -> None:
        self._store, self.kb = store, kb
        self._labelling = [NamedNode(iri) for iri in kb.profile.labels]

    def label(self, iri: str) -> str:
        """Return the name of an entity, a concept or a property, be it the KB's or a new one."""
        if iri in self.kb.census.properties:
            return self.kb.properties.label(iri)
        labels = labels_of(self._store, self._labelling, iri) if is_iri(iri) else ()
        return labels[0] if labels else title_of(iri) or iri

    def values(self, iri: str, predicate: str = "") -> dict[str, list[GraphValue]]:
        """Return an entity's values by property, or those of one property. The KB's own come first."""
        if not is_iri(iri) or (predicate and not is_iri(predicate)):
            return {}
        subject, wanted = NamedNode(iri), NamedNode(predicate) if predicate else None
        values: dict[str, list[GraphValue]] = defaultdict(list)
        for graph, is_added in ((DefaultGraph(), False), (NamedNode(FACTS), True)):
            for quad in self._store.quads_for_pattern(subject, wanted, None, graph):
                if isinstance(quad.object, NamedNode | Literal):
                    values[quad.predicate.value].append(GraphValue(quad.object, is_added))
        for stated in values.values():
            stated.sort(key=lambda value: (value.is_added, value.term.value))
        return dict(values)

    def properties_of(self, concept: str) -> list[str]:
        """Return the properties that a sample of a concept's instances have, the commonest first."""
        counts = Counter[str]()
        for instance in islice(self._instances(concept), _SAMPLED_INSTANCES):
            counts.update(self.values(instance).keys() - self.kb.profile.structural)
        return sorted(counts, key=lambda iri: (-counts[iri], iri))

    def _instances(self, concept: str) -> Iterator[str]:
        """Yield a concept's own instances, then those of the concepts under it. A SPARQL path would scan all types."""
        profile = self.kb.profile
        waiting, seen = deque([concept] if is_iri(concept) else []), {concept}
        while waiting:
            current = waiting.popleft()
            yield from self._subjects(profile.types, current)
            narrower = sorted(set(self._subjects(profile.subclasses, current)) - seen)
            waiting.extend(narrower)
            seen.update(narrower)

    def _subjects(self, predicates: Iterable[str], value: str) -> Iterator[str]:
        for predicate in predicates:
            for quad in self._store.quads_for_pattern(None, NamedNode(predicate), NamedNode(value)):
                if isinstance(quad.subject, NamedNode):
                    yield quad.subject.value


def is_iri(text: str) -> bool:
    try:
        NamedNode(text)
    except ValueError:
        return False
    return True


def minted_properties(ledger: Ledger) -> dict[str, str]:
    """Return the label of each new property that an accepted fact has, by its IRI, the most used first."""
    query = """
        SELECT min(number) FROM facts WHERE +status = 'accepted' GROUP BY +property ORDER BY count(*) DESC, 1"""
    predicates = (fact.predicate for fact in facts_selected(ledger, query))
    return {predicate.iri: predicate.label for predicate in predicates if predicate.new}
