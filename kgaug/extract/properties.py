"""The property under which a fact is filed, and the page's own word for it."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.extract.context import RegionContext
from kgaug.interpret.wording import wording_of
from kgaug.match import Match
from kgaug.messages import Message, Translatable, message, phrase
from kgaug.values import Header, is_property_name, simplified, width

SURE_WORDING = 0.5  # from which the page's own word is preferred, where a pattern allows that
_SURE_ALIGNMENT = 0.6  # from which a column takes the property that its values agree with
_WIDEST_ROLES = 80  # a wider cell is prose

BY_PAGE = phrase("the property is named by the page's words")
_BY_CELL = phrase("the property is named by the cell")
_BY_HEADER = phrase("the property is named by the header")
_BY_DATE = phrase("the property is named by the pattern's date")
_BY_REVIEWER = phrase("the property is named by the reviewer")
_BY_ALIGNMENT = {
    "values": phrase("the property is named by the column's values"),
    "header": phrase("the property is named by the column's header"),
    "cluster": phrase("the property is named by the column's cluster"),
    "user": phrase("the property is named by the user's mapping"),
}


class NamedProperty(NamedTuple):
    node: Node
    wording: str
    source: Translatable  # says what named it
    probability: float = 1.0
    reversed: bool = False  # it runs from the row to the subject


def relation(context: RegionContext) -> NamedProperty | None:
    """Return the relation between the subject and the rows."""
    meaning, pattern, vocabulary = context.meaning, context.pattern, context.corpus.vocabulary
    of_wording = meaning.probability("relation") if meaning.relation else 0.0
    is_exact = of_wording >= SURE_WORDING and not context.says("vague_wording", meaning.relation)
    bound = vocabulary.of_pattern(meaning.pattern, context.language) if pattern else None
    if meaning.relation and (not pattern or (pattern.named_by_page and is_exact)):
        node = vocabulary.of_wording(meaning.relation, context.language)
        if node.new and bound and not bound.predicate.new and not bound.reversed:
            only_narrows = meaning.relation.endswith(bound.predicate.label)  # as 国内友好城市 does 友好城市
            if only_narrows and not node.ruling:
                return NamedProperty(bound.predicate, meaning.relation, BY_PAGE, of_wording)
            node = replace(node, concept=node.concept or bound.predicate.iri)
        return NamedProperty(node, meaning.relation, BY_PAGE, of_wording)
    if not bound:
        return None
    wording = meaning.relation or next(iter(context.titles), "")
    source = _by_pattern(meaning.pattern)
    return NamedProperty(bound.predicate, wording, source, meaning.probability("pattern"), bound.reversed)


def named_in_cell(context: RegionContext, text: str, probability: float = 1.0) -> list[NamedProperty]:
    """Return each relation that a cell such as 市委副书记、市长 names."""
    if width(text) >= _WIDEST_ROLES:
        return []
    relations = []
    for part in re.split(r"[、，,/；\n]", text):
        part = part.strip()
        name = simplified(part) if len(part) == 1 else wording_of(part, context.page.subject.name, context.language)
        if name and is_property_name(name):
            node = context.corpus.vocabulary.of_relation(name)
            relations.append(NamedProperty(node, part, _BY_CELL, probability))
    return relations


def of_header(context: RegionContext, header: Header) -> NamedProperty:
    return NamedProperty(context.corpus.vocabulary.of_header(header.name), header.name, _BY_HEADER)


def of_attribute(context: RegionContext, header: Header, matched: Match, column: int) -> NamedProperty | None:
    """Name a column's property. A header that the KB uses is the page's own word, whatever its values agree with."""
    kb, vocabulary = context.kb, context.corpus.vocabulary
    if iri := matched.override(column):
        return NamedProperty(vocabulary.known(iri), header.name, _BY_ALIGNMENT["user"])
    if context.pattern and context.pattern.date and context.says("bare_time", header.name):
        return NamedProperty(vocabulary.of_names(context.pattern.date, context.language), header.name, _BY_DATE)
    if context.meaning.row_class == "CreativeWork" and context.says("costar_header", header.name):
        cast = vocabulary.of_pattern("cast", context.language)
        return NamedProperty(cast.predicate, header.name, _by_pattern("cast")) if not cast.reversed else None
    named = kb.properties.named(header.name) if header.name else []
    aligned = None if named and kb.profile.schema == "open" else matched.alignment(column)
    # Nationality is not birth place, though they mostly agree.
    is_spelled = bool(aligned and aligned.iri not in named and any(map(kb.properties.uses, named)))
    if aligned and not is_spelled and aligned.score >= _SURE_ALIGNMENT:
        return NamedProperty(vocabulary.known(aligned.iri), header.name, _BY_ALIGNMENT[aligned.by])
    return of_header(context, header) if is_property_name(header.name) else None


def corrected(context: RegionContext, named: NamedProperty, header: Header) -> NamedProperty:
    """Return the property that a reviewer gave a column, and else the one that was found."""
    fix = context.fix(header, named.wording, named.node.iri)
    node = context.page.corrections.property(fix, named.node, context.corpus.vocabulary)
    if fix.property:
        return NamedProperty(node, named.wording, _BY_REVIEWER, reversed=fix.reversed and named.reversed)
    return named._replace(node=node)


def _by_pattern(pattern: str) -> Message:
    return message("the property is named by the pattern {pattern}", pattern=pattern)
