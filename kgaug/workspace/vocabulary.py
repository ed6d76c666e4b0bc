"""The properties that kgaug has minted, each with its use and the KB's nearest."""

from collections import Counter
from dataclasses import dataclass, field

from msgspec import Struct
from rapidfuzz import process
from rapidfuzz.distance import Indel

from kgaug.corpus import Node
from kgaug.extract import Datum
from kgaug.fuse import Fact
from kgaug.kb import KnowledgeBase
from kgaug.kb.terms import title_of
from kgaug.values import Text, fold, parse
from kgaug.workspace.facts import read_facts
from kgaug.workspace.ledger import Ledger

_LEAST_SIMILARITY = 0.55  # names of two characters that share one, such as 市长 and 校长, score 0.5
_RIVALS = 10  # of the KB's names, the most similar that are weighed
_FIGURES = ("number", "time")


class NewProperty(Struct, frozen=True):
    iri: str
    label: str
    facts: int  # accepted, held or in conflict
    accepted: int
    pages: int
    wordings: list[str]  # the pages' own words for it, the commonest first
    example: str
    nearest: str  # the IRI of the KB's nearest property, or nothing
    nearest_label: str
    inverse: str
    ruling: str  # approved, forbidden, or nothing


@dataclass(slots=True)
class _Use:
    surest: Fact
    accepted: int = 0
    pages: set[str] = field(default_factory=set)
    labels: Counter[str] = field(default_factory=Counter)
    wordings: Counter[str] = field(default_factory=Counter)
    broader: str = ""
    inverse: str = ""

    def add(self, fact: Fact) -> None:
        self.surest = max(self.surest, fact, key=lambda rival: rival.confidence)
        self.accepted += fact.status == "accepted"
        self.pages.update(source.page for source in fact.sources)
        self.labels[fact.predicate.label] += 1
        self.wordings[fact.wording or fact.predicate.label] += 1
        self.broader = self.broader or fact.predicate.concept
        self.inverse = self.inverse or fact.predicate.inverse


def new_properties(ledger: Ledger, kb: KnowledgeBase) -> list[NewProperty]:
    """Return the new properties, the most used first."""
    uses: dict[str, _Use] = {}
    for fact in read_facts(ledger, ["accepted", "held", "conflict"]):
        if fact.predicate.new:
            if fact.predicate.iri not in uses:
                uses[fact.predicate.iri] = _Use(fact)
            uses[fact.predicate.iri].add(fact)
    names = list(kb.properties.by_key)
    properties = [_described(use, names, kb) for use in uses.values()]
    return sorted(properties, key=lambda described: (-described.facts, -described.pages, described.iri))


def _described(use: _Use, names: list[str], kb: KnowledgeBase) -> NewProperty:
    fact = use.surest
    own_name = fold(title_of(fact.predicate.iri))
    label = max(use.labels, key=lambda name: (fold(name) == own_name, use.labels[name]))
    nearest = use.broader or _nearest(label, fact.object, names, kb)
    return NewProperty(
        iri=fact.predicate.iri,
        label=label,
        facts=use.labels.total(),
        accepted=use.accepted,
        pages=len(use.pages),
        wordings=[wording for wording, _ in use.wordings.most_common()],
        example=f"{fact.subject.label} · {fact.object_label}",
        nearest=nearest,
        nearest_label=kb.properties.label(nearest) if nearest else "",
        inverse=use.inverse,
        ruling=fact.predicate.ruling,
    )


def _nearest(label: str, value: Node | Datum, names: list[str], kb: KnowledgeBase) -> str:
    """Return the KB's property with the most similar name that could hold the value. Of equals, the most used."""
    similar = process.extract(
        fold(label), names, scorer=Indel.normalized_similarity, score_cutoff=_LEAST_SIMILARITY, limit=_RIVALS
    )
    is_figure = isinstance(value, Datum) and not isinstance(parse(value.lexical), Text)
    for name, _, _ in similar:
        for iri in kb.properties.by_key[name]:
            holds = kb.properties.usage(iri).holds
            if not holds or (holds in _FIGURES) == is_figure:
                return iri
    return ""
