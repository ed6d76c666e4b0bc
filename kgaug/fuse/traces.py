"""What one page's claims took from the KB. While a new release answers the same, the page need not be read again."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec

from kgaug.corpus import Node
from kgaug.fuse.claims import Claim
from kgaug.identity import number_of, number_of_bytes
from kgaug.kb import KnowledgeBase
from kgaug.kb.lookups import Lookups


class Trace(msgspec.Struct, frozen=True, array_like=True):
    searches: list[tuple[str, str]]  # each a method of the name index, and a name
    wordings: list[str]  # that properties were sought under
    properties: list[str]  # of the KB, in its claims
    answers: int  # a digest of what the KB says to those three
    entities: list[int]  # a key for each that was found, or is in its claims


def trace_of(lookups: Lookups, claims: Sequence[Claim], kb: KnowledgeBase) -> Trace:
    candidates = [claim.candidate for claim in claims]
    searches = sorted(lookups)
    wordings = sorted({name for candidate in candidates for name in (candidate.predicate.label, candidate.wording)})
    properties = sorted({candidate.predicate.iri for candidate in candidates if not candidate.predicate.new})
    answers = _digest([lookups[search] for search in searches], wordings, properties, kb)
    iris = {*(hit.iri for hits in lookups.values() for hit in hits), *_entities(claims)}
    return Trace(searches, wordings, properties, answers, sorted(entity_keys(iris)))


def has_same_answers(trace: Trace, kb: KnowledgeBase) -> bool:
    hits = [getattr(kb.names, kind)(name) for kind, name in trace.searches]
    return _digest(hits, trace.wordings, trace.properties, kb) == trace.answers


def entity_keys(iris: Iterable[str]) -> set[int]:
    return set(map(number_of, iris))


def _digest(hits: list[object], wordings: list[str], properties: list[str], kb: KnowledgeBase) -> int:
    named = [kb.properties.named(wording) for wording in wordings]
    described = [(kb.properties.label(iri), kb.properties.usage(iri)) for iri in properties]
    return number_of_bytes(msgspec.msgpack.encode((hits, named, described)))


def _entities(claims: Sequence[Claim]) -> Iterator[str]:
    for candidate in (claim.candidate for claim in claims):
        for term in (candidate.subject, candidate.object, *(role.value for role in candidate.roles)):
            if isinstance(term, Node):
                yield term.iri
