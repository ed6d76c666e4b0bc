"""The pages of a KB's own entities."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from kgaug.errors import UsageError
from kgaug.kb import KnowledgeBase

_NAME = "{name}"
_URL_WITH_PATH = re.compile("https?://[^/]*/")


def entity_urls(kb: KnowledgeBase, pattern: str) -> Iterator[str]:
    """Fill `{name}` in a URL with each entity's label. Without it, yield the KB's page URLs that start so."""
    if not _URL_WITH_PATH.match(pattern) or _NAME in pattern.split("/")[2]:
        raise UsageError(f"{pattern}: give a URL such as https://baike.example.org/item/{_NAME}")
    schema = {*kb.census.properties, *kb.census.concepts}
    predicates = kb.profile.labels if _NAME in pattern else kb.profile.urls
    for predicate in predicates:
        for subject, _, value, _ in kb.store.quads_for_pattern(None, NamedNode(predicate), None):
            if not isinstance(value, Literal | NamedNode) or getattr(subject, "value", "") in schema:
                continue
            if _NAME in pattern:
                yield pattern.replace(_NAME, quote(value.value, safe=""))
            elif value.value.startswith(pattern):
                yield value.value
