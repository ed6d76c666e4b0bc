"""Decisions on entities: what a name means on its page, that two are one, and that one is two."""

from collections.abc import Sequence

from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.corpus.entities import local_entity
from kgaug.errors import UsageError
from kgaug.fuse import Fact
from kgaug.fuse.amending import named_entities
from kgaug.messages import message
from kgaug.review.columns import origin_of
from kgaug.review.context import ReviewContext, in_words
from kgaug.review.entities import current_iri, entity_at, facts_naming
from kgaug.review.properties import bare_iri
from kgaug.values import fold
from kgaug.workspace.decisions import Decision, NamedOnPage


def link(context: ReviewContext, fact: Fact, name: str, iri: str) -> Decision:
    origin = origin_of(context, fact)
    candidate = origin.claim.candidate
    written = {node.label: text for text, node in named_entities(candidate)}
    written |= {text: text for text in (candidate.written_subject, candidate.object_label)}
    if name not in written:
        raise UsageError(message("the fact names {names}, not {name}", names=", ".join(written), name=name))
    node = entity_at(context, current_iri(context, bare_iri(iri))) if iri else None
    return Decision(
        "link",
        context.author,
        fact=fact.id,
        about=in_words(fact),
        confidence=origin.claim.confidence,
        page=origin.page,
        title=origin.article.subject.title,
        name=written[name],
        entity=node.iri if node else "",
        node=node,
    )


def merge(context: ReviewContext, first: str, second: str) -> Decision:
    """The first stays, unless only the second is the KB's."""
    staying, going = (entity_at(context, current_iri(context, bare_iri(iri))) for iri in (first, second))
    if staying.iri == going.iri:
        raise UsageError(message("these are one entity already: {iri}", iri=staying.iri))
    if staying.new and not going.new:
        staying, going = going, staying
    mentions = [mention for node in (going, staying) if node.new for mention in _mentions(context, node.iri)]
    return Decision(
        "merge",
        context.author,
        fact="",
        about=name_with_sense(going),
        entity=going.iri,
        node=staying,
        mentions=tuple(mentions),
    )


def split(context: ReviewContext, iri: str, pages: Sequence[str]) -> Decision:
    """What some pages say of an entity goes to a new one."""
    old = entity_at(context, bare_iri(iri))
    keys = sorted({context.page_key(name) for name in pages})
    mentions = _mentions(context, old.iri)
    naming = {mention.page for mention in mentions}
    for key in keys:
        if key not in naming:
            raise UsageError(
                message("{page} does not name {entity}", page=context.page_label(key), entity=name_with_sense(old))
            )
    if old.new and naming == set(keys):
        raise UsageError(
            message("no other page names {entity}, so there is nothing to split", entity=name_with_sense(old))
        )
    titles = [capture.title for key in keys if (capture := context.pages.capture(key))]
    node = local_entity(keys[0], old.label, context.kb.profile, titles[0], distinction=f"split from {old.iri}")
    concept = old.concept if old.new else next(iter(context.kb.entity(old.iri).concepts), "")
    return Decision(
        "split",
        context.author,
        fact="",
        about=name_with_sense(old),
        title=", ".join(titles),
        entity=old.iri,
        node=replace(node, concept=concept, entity_class=old.entity_class),
        mentions=tuple(mention for mention in mentions if mention.page in keys),
    )


def merges_of(context: ReviewContext, iri: str) -> list[Decision]:
    """Return the merges in force that an entity has a part in."""
    merges = (decision for decision in context.standing if decision.action == "merge")
    return [decision for decision in merges if decision.node and iri in (decision.entity, decision.node.iri)]


def name_with_sense(node: Node) -> str:
    return f"{node.label}（{node.sense}）" if node.sense not in node.label else node.label


def _mentions(context: ReviewContext, iri: str) -> list[NamedOnPage]:
    """Return where an entity is named, so that it is found again if a later run gives it another IRI.

    A name that only an earlier decision has led to it is left out, or undoing that decision would not free it.
    """
    led = {(decision.page, fold(decision.name)) for decision in context.standing if decision.action == "link"}
    for decision in context.standing:
        led.update((mention.page, fold(mention.name)) for mention in decision.mentions if mention.iri != iri)
    mentions = set()
    for page in {source.page for fact in facts_naming(context, iri) for source in fact.sources}:
        for claim in context.pages.claims(page):
            for name, node in named_entities(claim.candidate):
                if node.iri == iri:
                    mentions.add(NamedOnPage(page, "" if (page, fold(name)) in led else name, iri))
    return sorted(mentions)
