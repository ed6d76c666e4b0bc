"""The entities and values that a region's cells stand for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.corpus.entities import known_entity, linked_entity, local_entity, shared_entity
from kgaug.corpus.names import is_distinctive
from kgaug.corpus.pages import corrected
from kgaug.extract.context import RegionContext
from kgaug.extract.literals import datum
from kgaug.extract.model import Datum
from kgaug.interpret import EntityClass
from kgaug.interpret.classes import class_of, column_case
from kgaug.interpret.kb_classes import NAMED_CLASSES, are_compatible
from kgaug.match import Link
from kgaug.tables.items import Item
from kgaug.values import Header, Text, fold


class Term(Struct, frozen=True):
    """A subject or an object, as the page wrote it and as it was linked."""

    node: Node | Datum
    written: str
    link: Link | None = None

    def is_same(self, other: "Term") -> bool:
        return isinstance(self.node, Node) and isinstance(other.node, Node) and self.node.iri == other.node.iri


class EntityType(NamedTuple):
    """What the names in a column are."""

    entity_class: EntityClass
    concept: str = ""  # the KB's, for those that are new


def subject_of(context: RegionContext) -> Term | None:
    page, meaning = context.page, context.meaning
    if meaning.about == "named":
        item = Item(meaning.subject, Text(meaning.subject))
        classes = context.pattern.subject if context.pattern else ()
        of_subject = type_of_class(context, classes[0]) if classes else type_of_values(context, [item], Header())
        return entity(context, item, None, of_subject)
    return page_subject(context) if meaning.about == "page" and page.entity else None


def page_subject(context: RegionContext) -> Term:
    page = context.page
    assert page.entity
    return Term(_typed(page.entity, type_of_class(context, page.info.entity_class)), page.subject.name, page.link)


def type_of_class(context: RegionContext, entity_class: EntityClass, concepts: tuple[str, ...] = ()) -> EntityType:
    return EntityType(entity_class, context.corpus.vocabulary.concept(entity_class, concepts))


def type_of_values(context: RegionContext, values: Sequence[Item], header: Header) -> EntityType:
    """Decide what the values under one header name."""
    if not any(item.name for item in values):
        return EntityType("Text")
    return type_of_class(context, class_of(column_case(values, header, context.knowledge, context.language)))


def entity(
    context: RegionContext, item: Item, link: Link | None, entity_type: EntityType, distinction: str = ""
) -> Term:
    """Return the entity that an item names: the KB's if the link is sure, and else a new one.

    A `distinction` tells a new entity from others of its name on the same page.
    """
    name, page, corpus = item.name or item.text, context.page, context.corpus
    is_noted_with_page = len(item.note) > 1 and page.subject.name.startswith(item.note)
    if is_noted_with_page and not item.target and not (link and link.fits_sense):
        name, link = f"{name}（{item.note}）", None  # on the page 深圳, 香港中文大学（深圳） is not 香港中文大学
    if link and not (link.is_sure and _may_be(context, link.iri, entity_type.entity_class)):
        link = None
    link = corrected(page.corrections, name, link)
    if link:
        return Term(_typed(known_entity(link.iri, context.kb, name), entity_type), name, link)
    if item.target:
        node = corpus.entity_of(item.target) or linked_entity(item.target, name, context.kb.profile)
    else:
        node = _unlinked(context, name, entity_type.entity_class, distinction)
    return Term(_typed(node, entity_type), name)


def value(
    context: RegionContext,
    item: Item,
    header: Header,
    entity_type: EntityType,
    predicate: Node,
    find_link: Callable[[], Link | None] = lambda: None,
) -> Term:
    """Return a cell's value. A named person, place, organisation or work is always an entity.

    `find_link` is only called where the value may be one, since it matches a whole column.
    """
    page = context.page
    if not item.name:
        return Term(datum(item, header), item.text)
    is_named = entity_type.entity_class in NAMED_CLASSES
    has_page_name = page.entity and fold(item.name) == fold(page.subject.name)
    if is_named and has_page_name and are_compatible(entity_type.entity_class, page.info.entity_class):
        return replace(page_subject(context), written=item.name)
    if is_named or fold(item.name) in page.corrections.links:
        return entity(context, item, find_link(), entity_type)
    if entity_type.entity_class == "Thing" and _takes_entities(context, predicate):
        link = find_link()
        if item.target or (link and link.is_sure):
            return entity(context, item, link, entity_type)
    return Term(datum(item, header), item.name)


def _takes_entities(context: RegionContext, predicate: Node) -> bool:
    return not predicate.new and context.kb.properties.usage(predicate.iri).holds == "entity"


def _unlinked(context: RegionContext, name: str, entity_class: EntityClass, distinction: str) -> Node:
    """Return the entity that a name shares with other pages, and else the page's own."""
    page, profile = context.page, context.kb.profile
    # A reviewer who says that a name is a new entity does not mean one that other pages have.
    if not distinction and fold(name) not in page.corrections.links:
        if joined := context.corpus.joined_entity(page.key, name, entity_class):
            return joined
        is_honour = (
            context.pattern and context.pattern.identity == "honour" and entity_class == context.meaning.row_class
        )
        if is_honour and is_distinctive(name, entity_class):  # also on a page that is newer than the corpus model
            return shared_entity(name, profile)
    return local_entity(page.key, name, profile, page.subject.name, distinction)


def _typed(node: Node, entity_type: EntityType) -> Node:
    entity_class = entity_type.entity_class if entity_type.entity_class in NAMED_CLASSES else ""
    return replace(node, entity_class=entity_class, concept=entity_type.concept if node.new else "")


def _may_be(context: RegionContext, iri: str, entity_class: EntityClass) -> bool:
    classes = context.knowledge.classes
    return not classes or classes.may_be(iri, entity_class)
