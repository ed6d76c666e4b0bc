"""A subject, a property and a value, put together as a candidate fact with its evidence."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.extract import properties, terms
from kgaug.extract.circumstances import Circumstances, is_figure
from kgaug.extract.conforming import in_range, is_truth_value
from kgaug.extract.context import RegionContext
from kgaug.extract.literals import typed_as
from kgaug.extract.model import Candidate, Datum, Place
from kgaug.extract.properties import NamedProperty
from kgaug.extract.soundness import ValueCase, soundness, value_cases
from kgaug.extract.terms import Term
from kgaug.interpret.model import Holds
from kgaug.messages import Message, Translatable, message, phrase
from kgaug.tables import Cell, Record
from kgaug.tables.items import Item, items
from kgaug.values import Header, Number, Text

_LONGEST_QUOTE = 1000
_MARK_IN_FIGURE = re.compile(r"\d[.,]\d")


class CellValue(NamedTuple):
    """A value in its cell."""

    record: Record
    cell: Cell
    header: Header
    item: Item
    case: ValueCase | None = None  # None where nothing was cut, so that nothing can have gone wrong

    @property
    def soundness(self) -> float:
        return soundness(self.case) if self.case else 1.0


def values_in(
    context: RegionContext, record: Record, cell: Cell, header: Header, is_key: bool = False
) -> list[CellValue]:
    header = context.units.apply(header, cell)
    values = items(cell, header)
    if not values:
        is_false = is_truth_value(context, header, cell.text)  # elsewhere, × and 无 stand for no value
        return [CellValue(record, cell, header, Item(cell.text, Text(cell.text)))] if is_false else []
    cases = value_cases(values, cell.text, header, is_key, context.knowledge, context.language)
    # A header may be repeated in the body.
    return [CellValue(record, cell, header, case.item, case) for case in cases if case.item.text != header.name]


def candidate(
    context: RegionContext,
    subject: Term,
    named: NamedProperty,
    value: Term,
    cell_value: CellValue,
    circumstances: Circumstances,
    holds: Holds,
    evidence: dict[str, float],
    is_to_scale: bool = True,
) -> Candidate:
    """Make a candidate. `evidence` has the probabilities of the decisions that only facts of its sort rest on.

    A bare figure that is not known to be `to_scale` may be in any unit, such as thousands or square miles.
    """
    named = properties.corrected(context, named, cell_value.header)
    if cell_value.item.note:
        circumstances = circumstances.copy()
        circumstances.add_remark(context, cell_value.item.note)
    is_passing = circumstances.is_timed and not circumstances.is_running and is_figure(cell_value.item)
    asserted = circumstances.holds_alone(context, holds) and not (is_passing and isinstance(value.node, Datum))
    if named.reversed:
        subject, value = value, subject
    value, misfit = _conformed(context, subject, named, value, cell_value, is_to_scale)
    if context.reading.table.unknown_notation and _MARK_IN_FIGURE.search(cell_value.cell.text):
        misfit = phrase("the page's language writes figures in a way that kgaug has not been given")
    assert isinstance(subject.node, Node)
    links = [(term.written, term.link) for term in (subject, value) if term.link]
    evidence = context.of_shape() | evidence
    evidence |= {
        "answer": context.reading.answer,
        "cells": cell_value.record.certainty,
        "property": named.probability,
        "value": cell_value.soundness,
        "link": min((link.score for _, link in links), default=1.0),
    }
    if _has_lost_characters(subject, named, value, circumstances):
        evidence["value"] = 0.0
    if not asserted or not circumstances.qualifiers:
        evidence.pop("holds", None)
    reasons = [named.source]
    for name, link in links:
        reasons.append(message("{name} is linked by {signs}", name=name, signs=tuple(map(Message, link.reasons))))
    return Candidate(
        subject.node,
        named.node,
        value.node,
        value.written,
        dict(circumstances.qualifiers),
        asserted,
        _place(context, cell_value),
        context.kind,
        {name: round(probability, 3) for name, probability in evidence.items() if probability < 1},
        tuple(reasons),
        subject.written,
        named.wording,
        circumstances.start,
        circumstances.end,
        tuple(circumstances.roles),
        named.reversed,
        misfit,
    )


def _has_lost_characters(subject: Term, named: NamedProperty, value: Term, circumstances: Circumstances) -> bool:
    """Tell whether a wrong encoding has damaged any of a fact's texts that no link to the KB makes up for."""
    written = (subject.written, named.node.label, value.written, *circumstances.qualifiers.values())
    damaged = {text for text in written if "\ufffd" in text}
    return bool(damaged and damaged - {term.written for term in (subject, value) if term.link})


def _place(context: RegionContext, cell_value: CellValue) -> Place:
    """Of a very long cell, only the value is quoted, or each of its thousands of facts would store it all."""
    cell, reading = cell_value.cell, context.reading
    text = cell.text if len(cell.text) <= _LONGEST_QUOTE else cell_value.item.text
    return Place(
        reading.table.index, context.position, cell.row, cell.column, text, reading.signature, cell_value.header.name
    )


def _conformed(
    context: RegionContext, subject: Term, named: NamedProperty, value: Term, cell_value: CellValue, is_to_scale: bool
) -> tuple[Term, Translatable]:
    """Give a value the form that the KB asks of the property. If it has none, say why.

    An open schema asks for what it declares. A closed one also asks for what its facts show.
    """
    kb, predicate, item = context.kb, named.node, cell_value.item
    if predicate.new:
        return value, ""
    declared = kb.ontology.range(predicate.iri)
    if declared and (kb.profile.schema == "open" or declared.datatypes == ("boolean",)):
        return in_range(context, predicate, declared, value, None if named.reversed else item, cell_value.header)
    if kb.profile.schema == "open":
        return value, ""
    if _is_outside_domain(context, subject, predicate):
        return value, message("the KB declares {property} for another sort of subject", property=predicate.label)
    usage = kb.properties.usage(predicate.iri)
    other_sort = message("{property} takes another sort of value in the KB", property=predicate.label)
    if usage.holds == "entity":
        if isinstance(value.node, Node):
            return value, ""
        if not item.name:
            return value, other_sort
        return terms.entity(context, item, value.link, terms.EntityType("Thing")), ""
    literal = None if named.reversed else typed_as(item, usage, kb.profile)
    if not literal:
        return value, other_sort
    lacks_unit = isinstance(item.value, Number) and not item.value.unit and usage.holds == "number" and not is_to_scale
    misfit = phrase("the figure's unit is not known to be the KB's") if lacks_unit else ""
    return replace(value, node=literal, link=None), misfit


def known_concepts(context: RegionContext, node: Node) -> frozenset[str]:
    """Return the KB's concepts that an entity is known to have, with those above them."""
    kb = context.kb
    own = [node.concept] if node.new else kb.entity(node.iri).concepts
    return frozenset(kb.concepts.closure(concept for concept in own if concept in kb.census.concepts))


def _is_outside_domain(context: RegionContext, subject: Term, predicate: Node) -> bool:
    """Tell whether a property has a domain, and that is none of the concepts that the subject is known to have."""
    kb, node = context.kb, subject.node
    assert isinstance(node, Node)
    domains = context.corpus.vocabulary.domains(predicate.iri)
    concepts = known_concepts(context, node)
    if not domains or not concepts or not concepts.isdisjoint(domains):
        return False
    # A new entity's concept is only as exact as its class, so it may still be of a domain below that.
    return not (node.new and any(node.concept in kb.concepts.above(domain) for domain in domains))
