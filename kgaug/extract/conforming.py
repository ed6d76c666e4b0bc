"""A value in the form that the KB declares for its property."""

import re
from collections import Counter
from datetime import datetime
from decimal import Context, Decimal
from functools import lru_cache

from msgspec.structs import replace
from pyoxigraph import NamedNode

from kgaug import words
from kgaug.corpus import Node
from kgaug.extract import terms
from kgaug.extract.context import RegionContext
from kgaug.extract.literals import datum
from kgaug.extract.model import Datum
from kgaug.extract.terms import Term
from kgaug.kb.ontology import ADDRESS, ANY_LITERAL, PropertyRange
from kgaug.match import Link
from kgaug.messages import Translatable, message, phrase
from kgaug.tables.items import Item, items
from kgaug.values import Date, Header, Number, parse, same, simplified
from kgaug.values.units import Unit

_NAMED_IN_RANGE = 0.95  # the score of a link to the only entity that has the name and fits the range
_COMPARED_RECORDS = 200
_DIGITS = Context(prec=12)  # that are kept of a converted amount
_BARE_FIGURE = re.compile(r"[-+−\d.,\s]+")
_URL = re.compile(r'https?://[^\s<>"\\{}|^`]+')
_STRINGS = {"string", "normalizedString", "token"}
_DATE_PARTS = {"date": 3, "dateTime": 3, "dateTimeStamp": 3, "gYearMonth": 2, "gYear": 1}
_FRACTIONAL = ("decimal", "double", "float")
_NO_BOUND = Decimal("Infinity")
_INTEGERS: dict[str, tuple[Decimal | int, Decimal | int]] = {
    "integer": (-_NO_BOUND, _NO_BOUND),
    "nonNegativeInteger": (0, _NO_BOUND),
    "positiveInteger": (1, _NO_BOUND),
    "nonPositiveInteger": (-_NO_BOUND, 0),
    "negativeInteger": (-_NO_BOUND, -1),
}
for _name, _bits in {"long": 64, "int": 32, "short": 16, "byte": 8}.items():
    _INTEGERS[_name] = (-(2 ** (_bits - 1)), 2 ** (_bits - 1) - 1)
    _INTEGERS["unsigned" + _name.title()] = (0, 2**_bits - 1)


def in_range(
    context: RegionContext, predicate: Node, declared: PropertyRange, value: Term, item: Item | None, header: Header
) -> tuple[Term, Translatable]:
    """Return a value as a range asks for it. If it has no such form, say why. A value from no cell has no `item`."""
    if isinstance(value.node, Node) and declared.takes_entities:
        return _entity_in_range(context, predicate, declared, value)
    misfit = message(
        "{property} takes {range} in the KB", property=predicate.label, range=_described(context, declared)
    )
    if item is None:
        return value, misfit
    datatypes = set(declared.datatypes)
    amount, takes_numbers = _amount(item), not datatypes.isdisjoint([*_INTEGERS, *_FRACTIONAL])
    number = None
    if amount and takes_numbers:
        converted = _in_kb_unit(context, predicate, amount, item, header)
        if converted is None:
            misfit = message(
                "the figure's unit is not known to be that of {property} in the KB", property=predicate.label
            )
        else:
            number = _number(converted, datatypes)
    suffix = "Z" if context.kb.profile.wikibase or "dateTimeStamp" in datatypes else ""
    node = number or _date(item, datatypes, suffix) or _truth(item, datatypes) or _address(item, datatypes)
    if node := node or _text(item, header, datatypes):
        return replace(value, node=node, link=None), ""
    if declared.takes_entities and item.name:
        named = terms.entity(context, item, _only_namesake(context, item.name, declared), terms.EntityType("Thing"))
        return _entity_in_range(context, predicate, declared, named)
    return value, misfit


def is_truth_value(context: RegionContext, header: Header, text: str) -> bool:
    """Tell whether a text says yes or no, under the name of a property that the KB declares boolean."""
    if simplified(text).casefold() not in words.table("truths"):
        return False
    ranges = (context.kb.ontology.range(iri) for iri in context.kb.properties.named(header.name)[:1])
    return any(each and each.datatypes == ("boolean",) for each in ranges)


def _described(context: RegionContext, declared: PropertyRange) -> Translatable:
    sorts: list[Translatable] = [context.kb.label(concept) for concept in declared.concepts]
    if declared.takes_entities and not sorts:
        sorts.append(message("an entity"))
    sorts += declared.datatypes
    described = sorts[0] if sorts else ""
    for sort in sorts[1:]:
        described = message("{one} or {other}", one=described, other=sort)
    return described


# Entities


def _entity_in_range(
    context: RegionContext, predicate: Node, declared: PropertyRange, value: Term
) -> tuple[Term, Translatable]:
    """A new entity takes the range as its concept. One of the KB's must not be plainly something else."""
    kb, node = context.kb, value.node
    assert isinstance(node, Node)
    own = [node.concept] if node.new else kb.entity(node.iri).concepts
    if not declared.concepts or not kb.concepts.closure(filter(None, own)).isdisjoint(declared.concepts):
        return value, ""
    if node.new:
        if len(declared.concepts) == 1:
            value = replace(value, node=replace(node, concept=declared.concepts[0]))
        return value, ""
    classes = context.knowledge.classes
    assert classes
    has, wanted = classes.of_entity(node.iri), [classes.of_concept(concept) for concept in declared.concepts]
    if has and all(each and has.isdisjoint(each) for each in wanted):
        return value, message(
            "{property} takes {range} in the KB, and {name} is none",
            property=predicate.label,
            range=_described(context, declared),
            name=node.label,
        )
    return value, ""


def _only_namesake(context: RegionContext, name: str, declared: PropertyRange) -> Link | None:
    kb = context.kb
    iris = {hit.iri for hit in kb.names.exact(name) if hit.via == "label"}
    if declared.concepts:
        concepts = {iri: kb.concepts.closure(kb.entity(iri).concepts) for iri in iris}
        iris = {iri for iri in iris if not concepts[iri] or not concepts[iri].isdisjoint(declared.concepts)}
    if len(iris) != 1:
        return None
    return Link(iris.pop(), _NAMED_IN_RANGE, (phrase("the name"), phrase("the property's range")))


# Numbers


def _amount(item: Item) -> Number | None:
    value = item.value
    if isinstance(value, Date) and value.month is None:
        return Number(Decimal(value.year))
    return value if isinstance(value, Number) and not value.bound else None


def _in_kb_unit(context: RegionContext, predicate: Node, number: Number, item: Item, header: Header) -> Decimal | None:
    """Convert a quantity to the unit of the KB's bare numbers. Without knowing both units, nothing can be written."""
    declared = context.kb.ontology.unit(predicate.iri)
    is_bare = not header.unit and _BARE_FIGURE.fullmatch(item.text)
    unit = None if is_bare else declared
    if not unit or unit.base != number.unit:
        unit = _unit_by_agreement(context, header, predicate.iri)
    if unit and unit.base == number.unit:
        return number.amount if unit.factor == 1 else _DIGITS.divide(number.amount, unit.factor)
    return number.amount if not declared and number.unit in ("", *context.kb.profile.units) else None


@lru_cache(maxsize=16)
def _unit_by_agreement(context: RegionContext, header: Header, predicate: str) -> Unit | None:
    """Find the unit in which a column's figures are those that the KB already has for its rows."""
    frame, kb = context.frame, context.kb
    columns = [number for number, each in enumerate(frame.headers) if each.name == header.name]
    if frame.key is None or len(columns) != 1:
        return None
    votes, compared = Counter[Unit](), 0
    for record in frame.records[:_COMPARED_RECORDS]:
        entities = {hit.iri for hit in kb.names.exact(record.cells[frame.key].text)}
        stated = [value for iri in entities for value in kb.entity(iri).values.get(predicate, ())]
        known = [value for value in stated if isinstance(value, Number) and value.amount and not value.unit]
        figures = [item.value for item in items(record.cells[columns[0]], header) if isinstance(item.value, Number)]
        if known and len(figures) == 1 and figures[0].amount:
            compared += 1
            votes.update({unit for each in known if (unit := _unit_between(figures[0], each))})
    if not votes:
        return None
    unit, count = votes.most_common(1)[0]
    is_chance = count == 1 and not unit.base and unit.factor != 1  # 120 may be a slip for 1,200
    return unit if count > compared / 2 and not is_chance else None


def _unit_between(figure: Number, known: Number) -> Unit | None:
    """Return the unit that makes a figure a known number: its own, or its base unit times a power of ten."""
    power = Decimal(10) ** round(abs(figure.amount / known.amount).log10())
    own = figure.amount / figure.written if figure.written else power
    for factor in (own, power):
        if same(Number(figure.amount / factor, step=figure.step / factor), known):
            return Unit(figure.unit, factor)
    return None


def _number(amount: Decimal, datatypes: set[str]) -> Datum | None:
    """A whole number is an `xsd:integer`, whose values those of the narrower types are."""
    lexical = f"{amount.normalize():f}"
    bounds = [_INTEGERS[name] for name in datatypes & _INTEGERS.keys()]
    if amount == amount.to_integral_value() and any(least <= amount <= most for least, most in bounds):
        return Datum(lexical, "integer")
    return next((Datum(lexical, name) for name in _FRACTIONAL if name in datatypes), None)


# Other literals


def _date(item: Item, datatypes: set[str], zone: str) -> Datum | None:
    """Take the most precise type that the date can fill. A day becomes a `dateTime` at its midnight."""
    names = [name for name in _DATE_PARTS if name in datatypes]
    if names and ":" in item.text:
        return _moment(item.text) if "dateTime" in names else None
    date = parse(item.text, "date") if names and not isinstance(item.value, Date) else item.value
    if not isinstance(date, Date):
        return None
    for name in names:
        if len(date.parts) >= _DATE_PARTS[name]:
            iso = Date(*date.parts[: _DATE_PARTS[name]]).iso
            return Datum(f"{iso}T00:00:00{zone}", "dateTime") if name.startswith("dateTime") else Datum(iso, name)
    return None


def _moment(text: str) -> Datum | None:
    try:
        return Datum(datetime.fromisoformat(text).isoformat(), "dateTime")
    except ValueError:
        return None


def _truth(item: Item, datatypes: set[str]) -> Datum | None:
    truth = words.table("truths").get(simplified(item.text).casefold()) if "boolean" in datatypes else None
    return None if truth is None else Datum(str(truth).lower(), "boolean")


def _address(item: Item, datatypes: set[str]) -> Node | Datum | None:
    if datatypes.isdisjoint((ADDRESS, "anyURI")) or not _URL.fullmatch(item.text):
        return None
    try:
        iri = NamedNode(item.text).value
    except ValueError:
        return None
    return Datum(iri, "anyURI") if "anyURI" in datatypes else Node(iri, iri)


def _text(item: Item, header: Header, datatypes: set[str]) -> Datum | None:
    if ANY_LITERAL in datatypes:
        return datum(item, header)
    return Datum(datum(item, header).lexical) if datatypes & _STRINGS else None
