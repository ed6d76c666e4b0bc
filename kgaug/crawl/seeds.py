"""The pages of a KB's own entities."""

from collections.abc import Iterator
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from kgaug.errors import UsageError
from kgaug.kb import KnowledgeBase


def entity_urls(kb: KnowledgeBase, pattern: str) -> Iterator[str]:
    """Fill `{name}` in a URL with each entity's label. Without it, yield the KB's page URLs that start so."""
    if not pattern.startswith(("http://", "https://")) or "{name}" in pattern.split("/")[2] or pattern.count("/") < 3:
        raise UsageError(f"{pattern}: give a URL such as https://baike.example.org/item/{{name}}")
    schema = {*kb.census.properties, *kb.census.concepts}
    for predicate in kb.profile.labels if "{name}" in pattern else kb.profile.urls:
        for subject, _, value, _ in kb.store.quads_for_pattern(None, NamedNode(predicate), None):
            if not isinstance(value, Literal | NamedNode) or getattr(subject, "value", "") in schema:
                continue
            if "{name}" in pattern:
                yield pattern.replace("{name}", quote(value.value, safe=""))
            elif value.value.startswith(pattern):
                yield value.value
