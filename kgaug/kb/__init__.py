"""The user's knowledge base: loading it into Oxigraph, and looking things up in it."""

from kgaug.kb.base import KnowledgeBase, read_census
from kgaug.kb.census import Census
from kgaug.kb.entity import Entity
from kgaug.kb.name_keys import NameHit
from kgaug.kb.profile import Profile, read_profile

__all__ = ["Census", "Entity", "KnowledgeBase", "NameHit", "Profile", "read_census", "read_profile"]
