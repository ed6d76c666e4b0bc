"""Entities and properties as facts name them, and the identity of those that the KB lacks."""

import re

from msgspec import Struct

from kgaug.identity import digest, segment
from kgaug.kb import KnowledgeBase, Profile
from kgaug.kb.terms import title_of
from kgaug.sources import Target
from kgaug.values import fold, simplified, split_bracket

_SHARED = "#shared"  # stands for the page of the entities that belong to none


class Node(Struct, frozen=True, array_like=True, omit_defaults=True, tag=0):
    """An entity or a property."""

    iri: str
    label: str
    new: bool = False  # minted by kgaug
    sense: str = ""  # what tells it from its namesakes
    concept: str = ""  # the KB's, of a new entity; of a new property, a broader one that the KB has
    entity_class: str = ""  # as in schema.org, where it is known
    aliases: tuple[str, ...] = ()  # of a new entity
    inverse: str = ""  # of a new property, where it is known
    ruling: str = ""  # on a new property, in the user's mappings: approved or forbidden


def known_entity(iri: str, kb: KnowledgeBase, written: str = "") -> Node:
    """Return an entity of the KB, under the label that the page used if it has that one."""
    labels = kb.entity(iri).labels
    label = next((each for each in labels if fold(each) == fold(written)), labels[0])
    return Node(iri, label, sense="" if split_bracket(label)[1] else split_bracket(title_of(iri), "）]")[1])


def linked_entity(target: Target, name: str, profile: Profile, sense: str = "") -> Node:
    """Mint the entity of an article, which is the same from whichever page it is linked."""
    path = "/".join(map(segment, target.key.split("/")))
    return Node(profile.entity_namespace + path, name, new=True, sense=sense or split_bracket(target.title)[1])


def local_entity(page: str, name: str, profile: Profile, sense: str = "", distinction: str = "") -> Node:
    """Mint an entity that is known by its name alone, and so only within its page.

    A `distinction` tells it from namesakes on that page.
    """
    iri = f"{profile.entity_namespace}{digest(page)[:16]}/{segment(_spelling(name))}"
    return Node(f"{iri}/{digest(distinction)[:6]}" if distinction else iri, name, True, sense)


def shared_entity(name: str, profile: Profile, distinction: str = "") -> Node:
    """Mint an entity that several pages mention. Its IRI does not depend on which pages those are."""
    return local_entity(_SHARED, name, profile, distinction=distinction)


def is_shared(node: Node, profile: Profile) -> bool:
    return node.iri.startswith(f"{profile.entity_namespace}{digest(_SHARED)[:16]}/")


def _spelling(name: str) -> str:
    """Spell the forms of a name alike, without letting 1.5版 become 15版."""
    return simplified(name) if re.search(r"\d\W+\d", name) else fold(name) or name


def new_property(name: str, profile: Profile) -> Node:
    name = simplified(name)
    return Node(profile.property_namespace + segment(name.casefold().replace(" ", "_")), name, new=True)
