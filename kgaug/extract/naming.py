"""The name of the relation between a page and a table's rows."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from kgaug import words
from kgaug.corpus import Node
from kgaug.kb import KnowledgeBase
from kgaug.tables import Library, Reading
from kgaug.values import (
    HAN,
    Header,
    fold,
    is_common_noun,
    is_property_name,
    simplified,
    split_bracket,
    tokens,
    unquoted,
)

_COUNT = re.compile(r"\s*[·共]*\s*\d+\s*[\u3400-\u9fff]$")
_NUMBERING = re.compile(r"^(?:表\s*\d+|table \d+|[一二三四五六七八九十]+、|\d+[.、])[\s:：.]*", re.IGNORECASE)


class Name(Struct, frozen=True):
    """A name for a relation, where it was found, and how much it looks like one."""

    text: str
    source: str
    fitness: float
    iri: str = ""  # where the KB itself supplied it


def titles(reading: Reading, page_name: str, library: Library) -> list[Name]:
    """List the names that stand around a table, the nearest first."""
    table = reading.table
    found = [(title, "title row") for title in reversed(reading.titles)] + [(table.caption, "caption")]
    found += [(heading, "heading") for heading in reversed(table.headings)]
    return [name for text, source in found if (name := name_from(text, source, page_name, library))]


def name_from(text: str, source: str, page_name: str, library: Library, shortest: int = 2) -> Name | None:
    """Reduce a title to a relation's name: 深圳境内主要中学（部分） gives 主要中学."""
    text, page_name = simplified(text), simplified(page_name)
    text = _NUMBERING.sub("", unquoted(split_bracket(text.partition("\n")[0])[0]).strip(" :：*"))
    _, own, rest = text.rpartition(page_name) if page_name else ("", "", text)
    if own and rest:
        text = words.pattern("after_page_name").sub("", rest.lstrip("》"))
    elif own:
        return None
    text = words.pattern("list_prefix").sub("", _COUNT.sub("", text))
    text = bare if len(bare := words.pattern("list_suffix").sub("", text).strip()) > 1 or not bare else text
    if len(text) < shortest or not is_property_name(text):
        return None
    if words.has("vague_title", text):
        return Name(text, source, 0.1)
    return Name(text, source, max(library.familiarity(text), 0.6 if is_common_noun(text) else 0.3))


def relation(around: Sequence[Name], header: Header, page_name: str, library: Library) -> Name | None:
    """Choose among the titles and the key's header.

    A title that ends as the header does says more than it: 友好城市 over 城市. One that does not is often a topic.
    """
    usable = [name for name in around if name.fitness > 0.1]
    noun = words.pattern("name_suffix").sub("", simplified(header.name))
    own = None if header.says("generic_header") else name_from(noun, "key's header", page_name, library)
    if own and own.fitness > 0.1:
        agreeing = next((name for name in usable if _share_a_word(name.text, own.text)), None)
        fuller = (
            agreeing and len(agreeing.text) >= len(own.text) and (agreeing.text[-1] == own.text[-1] or own.fitness < 1)
        )
        if agreeing and (fuller or agreeing.fitness == 1):
            return Name(agreeing.text, agreeing.source, 1.0)
        return Name(own.text, own.source, max(own.fitness, 0.5))
    # A caption that is no relation's name gives way to the heading; a heading never to the wider one above it.
    nearest = next((name for name in usable if name.fitness >= 0.5 or name.source == "heading"), None)
    return nearest or next(iter(usable or around), None)


def vote(page: Node, members: Sequence[Node], kb: KnowledgeBase) -> Name | None:
    """Return the property by which the KB already joins the page's entity to many of the members."""
    if page.new or not members:
        return None
    entity = kb.entity(page.iri)
    unique = {member.label: member for member in members if member.label != page.label}.values()
    joins = ({*entity.links.get(member.iri, ()), *entity.texts.get(fold(member.label), ())} for member in unique)
    votes = Counter(iri for found in joins for iri in found)
    best = max(sorted(votes), key=votes.__getitem__, default=None)
    if best is None or votes[best] < 2:
        return None
    return Name(kb.properties.label(best), "KB's vote", votes[best] / len(unique), best)


def _share_a_word(title: str, header: str) -> bool:
    if HAN.search(header):
        return title[-1] == header[-1] or title[-2:] in header or header[0] in title[-2:]
    return bool({fold(word)[:4] for word in tokens(title)} & {fold(word)[:4] for word in tokens(header)})
