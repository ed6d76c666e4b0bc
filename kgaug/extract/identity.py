"""One thing on one page is one entity, and two things of one name are two."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, cast

from msgspec.structs import replace

from kgaug.corpus import Corpus, Node, PageView
from kgaug.corpus.entities import is_shared, local_entity
from kgaug.extract.model import Candidate, Role
from kgaug.interpret import EntityClass
from kgaug.interpret.kb_classes import are_compatible
from kgaug.values import fold


class _EntityUse(NamedTuple):
    """An entity in one fact."""

    name: str  # as the page writes it
    node: Node
    candidate: Candidate


def unify_entities(candidates: Sequence[Candidate], page: PageView, corpus: Corpus) -> Iterator[Candidate]:
    """Give a name that is linked in one place the same entity elsewhere on its page, and part a work from its hero."""
    uses: dict[str, list[_EntityUse]] = defaultdict(list)
    for candidate in candidates:
        for use in _uses(candidate):
            uses[fold(use.name)].append(use)
    replacements: dict[tuple[str, str], _EntityUse] = {}  # by the IRI and the class of the entity that they replace
    for same_name in uses.values():
        replacements |= _heroes(same_name, page, corpus) | _linked_elsewhere(same_name, page, corpus)
    for candidate in candidates:
        used = [replacements[key] for use in _uses(candidate) if (key := _key(use.node)) in replacements]
        if not used:
            yield candidate
            continue
        changed = _with_nodes(
            candidate, lambda node: replacements[_key(node)].node if _key(node) in replacements else node
        )
        link = min(each.evidence.get("link", 1.0) for each in (candidate, *(use.candidate for use in used)))
        if not isinstance(changed.object, Node) or changed.object.iri != changed.subject.iri:
            yield replace(changed, evidence=changed.evidence | {"link": link}) if link < 1 else changed


def _linked_elsewhere(uses: Sequence[_EntityUse], page: PageView, corpus: Corpus) -> dict[tuple[str, str], _EntityUse]:
    """Find the one linked entity that a name's unlinked uses can be."""
    if len({use.node.iri for use in uses}) == 1:
        return {}
    unlinked: dict[tuple[str, str], list[_EntityUse]] = defaultdict(list)
    linked = []
    for use in uses:
        if _is_unlinked(use, page, corpus):
            unlinked[_key(use.node)].append(use)
        elif not _is_of_page(use, page, corpus):
            linked.append(use)
    replacements = {}
    for key, own in unlinked.items():
        fitting = [use for use in linked if are_compatible(_class_of(use.node), _class_of(own[0].node))]
        if len({use.node.iri for use in fitting}) == 1 and not _may_be_remakes([*own, *fitting]):
            replacements[key] = max(fitting, key=lambda use: use.candidate.evidence.get("link", 1.0))
    return replacements


def _heroes(uses: Sequence[_EntityUse], page: PageView, corpus: Corpus) -> dict[tuple[str, str], _EntityUse]:
    """Where one fact has a new work and a new person of one name, the person gets an IRI of their own."""
    works = {(id(use.candidate), use.node.iri) for use in uses if use.node.entity_class == "CreativeWork"}
    for use in uses:
        if use.node.new and use.node.entity_class == "Person" and (id(use.candidate), use.node.iri) in works:
            own = local_entity(page.key, use.name, corpus.kb.profile, page.subject.name, "Person")
            node = replace(own, entity_class="Person", concept=use.node.concept)
            return {_key(use.node): _EntityUse(use.name, node, replace(use.candidate, evidence={}))}
    return {}


def _is_unlinked(use: _EntityUse, page: PageView, corpus: Corpus) -> bool:
    """Tell whether nothing but its name, and perhaps other pages' use of that, stands behind an entity."""
    joined = corpus.joined_entity(page.key, use.name, _class_of(use.node))
    if joined and joined.iri == use.node.iri:
        return is_shared(joined, corpus.kb.profile)
    return use.node.iri == local_entity(page.key, use.name, corpus.kb.profile).iri


def _is_of_page(use: _EntityUse, page: PageView, corpus: Corpus) -> bool:
    """Tell whether an entity is the page's subject, or one of the page's rows that share a name."""
    own = local_entity(page.key, use.name, corpus.kb.profile).iri
    return use.node.iri.startswith(own + "/") or bool(page.entity and page.entity.iri == use.node.iri)


def _may_be_remakes(uses: Sequence[_EntityUse]) -> bool:
    """A title may be several works if it has several years, or stands in several rows of one column without any."""
    if all(use.node.entity_class != "CreativeWork" for use in uses):
        return False
    years = {use.candidate.start[:4] for use in uses if use.candidate.start}
    if years:
        return len(years) > 1
    rows = {(use.candidate.place.position, use.candidate.place.row) for use in uses}
    return len(rows) > len({position for position, _ in rows})


def _uses(candidate: Candidate) -> Iterator[_EntityUse]:
    yield _EntityUse(candidate.written_subject, candidate.subject, candidate)
    if isinstance(candidate.object, Node):
        yield _EntityUse(candidate.object_label, candidate.object, candidate)
    for role in candidate.roles:
        if isinstance(role.value, Node):
            yield _EntityUse(role.value.label, role.value, candidate)


def _with_nodes(candidate: Candidate, change: Callable[[Node], Node]) -> Candidate:
    value = change(candidate.object) if isinstance(candidate.object, Node) else candidate.object
    roles = [Role(each.name, change(each.value)) if isinstance(each.value, Node) else each for each in candidate.roles]
    return replace(candidate, subject=change(candidate.subject), object=value, roles=tuple(roles))


def _key(node: Node) -> tuple[str, str]:
    return node.iri, node.entity_class


def _class_of(node: Node) -> EntityClass:
    return cast(EntityClass, node.entity_class or "Thing")
