"""Candidates for names. A batch is matched as one table, since its names come from one column."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from pyoxigraph import NamedNode

from kgaug import limits
from kgaug.kb import Entity, KnowledgeBase
from kgaug.kb.terms import title_of
from kgaug.match import MatchContext, rank
from kgaug.tables import Cell, Frame, Record
from kgaug.values import Header
from kgaug.workspace.graph import is_iri

_OF_ANOTHER_TYPE = 0.5  # multiplies the score of a candidate that lacks the type which it should have
_LONGEST_DESCRIPTION = 100


class _Reference(msgspec.Struct):
    id: str
    name: str = ""


_Value = str | int | float | bool | _Reference | None


class _Property(msgspec.Struct):
    pid: str
    v: _Value | list[_Value]


class NameQuery(msgspec.Struct):
    query: str = ""
    type: str | list[str] | None = None
    type_strict: Literal["any", "should", "all"] = "any"
    limit: Annotated[int, msgspec.Meta(ge=0)] = 10
    properties: list[_Property] = []

    @property
    def types(self) -> tuple[str, ...]:
        return (self.type,) if isinstance(self.type, str) else tuple(self.type or ())


class _Candidate(msgspec.Struct):
    iri: str
    score: float
    is_match: bool


def answer_batch(queries: Mapping[str, NameQuery], kb: KnowledgeBase) -> dict[str, Any]:
    limits.require(len(queries), limits.QUERIES, "queries in a batch")
    by_types: dict[tuple[str, ...], dict[str, NameQuery]] = defaultdict(dict)
    for key, query in queries.items():
        by_types[query.types][key] = query
    answers = {}
    for types, alike in by_types.items():
        for key, candidates in _candidates(alike, types, kb).items():
            best = sorted(candidates, key=lambda candidate: (-candidate.score, not candidate.is_match))[
                : queries[key].limit
            ]
            answers[key] = {"result": [_spelled(candidate, kb) for candidate in best]}
    return answers


def described(entity: Entity, kb: KnowledgeBase) -> dict[str, Any]:
    return {
        "id": entity.iri,
        "name": entity.labels[0],
        "description": entity.sense or entity.abstract[:_LONGEST_DESCRIPTION],
        "type": [{"id": iri, "name": kb.label(iri)} for iri in entity.concepts],
    }


def is_entity(text: str, kb: KnowledgeBase) -> bool:
    """Tell whether a text is the IRI of something that the KB describes."""
    return is_iri(text) and any(kb.store.quads_for_pattern(NamedNode(text), None, None))


def _candidates(
    queries: Mapping[str, NameQuery], types: tuple[str, ...], kb: KnowledgeBase
) -> dict[str, list[_Candidate]]:
    """With `any` and `all`, the types are a filter. With `should`, other candidates follow, and are never a match."""
    frame = _frame(list(queries.values()), kb)
    typed = rank(frame, kb, MatchContext(required=types))
    is_lenient = bool(types) and any(query.type_strict == "should" for query in queries.values())
    untyped = rank(frame, kb, MatchContext()) if is_lenient else {}
    by_key = {}
    for record, (key, query) in enumerate(queries.items()):
        if is_entity(query.query, kb):
            by_key[key] = [_Candidate(query.query, 1.0, True)]
            continue
        candidates = [
            _Candidate(link.iri, link.score, chosen and link.is_sure) for link, chosen in typed.get(record, ())
        ]
        if query.type_strict == "all":
            candidates = [candidate for candidate in candidates if _has_all(candidate.iri, types, kb)]
        if query.type_strict == "should":
            taken = {candidate.iri for candidate in candidates}
            others = [link for link, _ in untyped.get(record, ()) if link.iri not in taken]
            ceiling = min((candidate.score for candidate in candidates), default=1.0)
            candidates += [_Candidate(link.iri, ceiling * link.score * _OF_ANOTHER_TYPE, False) for link in others]
        by_key[key] = candidates
    return by_key


def _has_all(iri: str, types: tuple[str, ...], kb: KnowledgeBase) -> bool:
    return kb.concepts.closure(kb.entity(iri).concepts) >= set(types)


def _frame(queries: list[NameQuery], kb: KnowledgeBase) -> Frame:
    """Lay queries out as a table: their names, then a column for each property."""
    pids = list(dict.fromkeys(given.pid for query in queries for given in query.properties))
    limits.require(len(pids), limits.COLUMNS, "properties in a batch")
    records = []
    for row, query in enumerate(queries):
        texts = [query.query, *(_text(query, pid) for pid in pids)]
        records.append(Record(tuple(Cell(row, column, text.strip()) for column, text in enumerate(texts))))
    return Frame((Header(), *(Header(kb.properties.label(pid)) for pid in pids)), tuple(records), key=0)


def _text(query: NameQuery, pid: str) -> str:
    """Return a query's values for a property, one a line."""
    values: list[_Value] = []
    for given in query.properties:
        if given.pid == pid:
            values += given.v if isinstance(given.v, list) else [given.v]
    lines = []
    for value in values:
        if isinstance(value, _Reference):
            lines.append(value.name or title_of(value.id))
        elif value is not None:
            lines.append(str(value))
    return "\n".join(lines)


def _spelled(candidate: _Candidate, kb: KnowledgeBase) -> dict[str, Any]:
    return described(kb.entity(candidate.iri), kb) | {
        "score": round(100 * candidate.score, 1),
        "match": candidate.is_match,
    }
