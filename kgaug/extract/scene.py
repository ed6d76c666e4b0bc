"""One table on its page: the entities, properties and candidates that can be made from it."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from kgaug import words
from kgaug.corpus import Corpus, Node, PageView
from kgaug.corpus.entities import known_entity, linked_entity, local_entity, new_property
from kgaug.extract import naming
from kgaug.extract.literals import datum
from kgaug.extract.model import Candidate, Datum, Place, Qualifiers
from kgaug.extract.naming import Name
from kgaug.identity import digest
from kgaug.match import Link, Match
from kgaug.match.annotate import match_frame
from kgaug.tables import Cell, Frame
from kgaug.tables.items import Item
from kgaug.tables.shapes import shape
from kgaug.values import Header, Number, Range, Text, fold, is_time, parse, simplified, width

_SURE_LINK = 0.7  # a namesake is the worst error, so a doubtful name becomes a new entity


class Thing(Struct, frozen=True):
    """A subject or an object, and how it was linked."""

    term: Node | Datum
    label: str
    link: Link | None = None


class Scene:
    def __init__(self, page: PageView, position: int, corpus: Corpus) -> None:
        self.page, self.position, self.corpus = page, position, corpus
        self.reading, self.kb, self.library = page.readings[position], corpus.kb, corpus.library
        self.subject = Thing(page.entity, page.entity.label, page.link) if page.entity else None
        if owner := self.reading.table.owner:
            self.subject = self.entity(Item(owner, Text(owner)))

    @cached_property
    def titles(self) -> list[Name]:
        if self.reading.table.owner:
            return [Name(words.term("tracks", like=self.reading.table.owner), "markup", 1.0)]
        return naming.titles(self.reading, self.page.subject.name, self.library)

    @cached_property
    def year(self) -> str:
        """The time that a caption gives for the table's figures."""
        found = re.search(
            r"(?<!\d)(?:1[89]|20)\d\d(?:年(?:\d+月)?|\b)", " ".join((self.reading.table.caption, *self.reading.titles))
        )
        return found[0] if found else ""

    def word(self, name: str) -> str:
        """Return kgaug's word for something, in the table's language."""
        return words.term(name, like=self._language)

    def says(self, pattern: str) -> bool:
        """Test the text nearest to the table against a pattern."""
        table = self.reading.table
        return words.has(pattern, simplified(" ".join((*table.headings[-1:], table.caption, *self.reading.titles))))

    def match(self, frame: Frame) -> Match:
        context = self.corpus.context(self.page.subject, self.page.entity, self.reading)
        return match_frame(frame, self.kb, context, self.corpus.clusters, self.corpus.lessons.method)

    def entity(self, item: Item, link: Link | None = None, concept: str = "") -> Thing:
        """Return the entity that an item names: the KB's if the link is sure, and else a new one."""
        name, profile = item.name or item.text, self.kb.profile
        if link and link.score >= _SURE_LINK:
            return Thing(known_entity(link.iri, self.kb, name), name, link)
        if item.target:
            node = self.corpus.entity_of(item.target) or linked_entity(item.target, name, profile)
        else:
            node = local_entity(self.page.key, name, profile, self.page.subject.name)
        return Thing(replace(node, concept=concept) if node.new else node, name)

    def value(self, item: Item, header: Header, link: Link | None = None) -> Thing:
        """Return a cell's value. It is an entity only where something says which."""
        if item.name and (item.target or (link and link.score >= _SURE_LINK)):
            return self.entity(item, link)
        return Thing(datum(item, header), item.name or item.text)

    def predicate(self, name: Name) -> Node:
        """Prefer a property that the KB has, by the name or by a synonym."""
        iri = (
            name.iri
            or self.corpus.lessons.overrides.get(fold(name.text))
            or next(iter(self.kb.properties.named(name.text)), "")
        )
        return Node(iri, self.kb.properties.label(iri)) if iri else new_property(name.text, self.kb.profile)

    def header_name(self, header: Header) -> Name:
        return Name(header.name, "header", max(self.library.familiarity(header.name), 0.3))

    def roles(self, text: str) -> Iterator[Name]:
        """Yield each relation that a cell such as 市委副书记、市长 names."""
        for part in re.split(r"[、，,/；]", text) if width(text) < 80 else ():
            if name := naming.name_from(part.strip(), "cell", self.page.subject.name, self.library, shortest=1):
                yield name

    def candidate(
        self,
        subject: Thing,
        name: Name,
        value: Thing,
        source: tuple[Cell, Header, Item],
        qualifiers: Qualifiers,
        asserted: bool = True,
        **evidence: float,
    ) -> Candidate:
        """Make a candidate. The item's own note joins the qualifiers."""
        assert isinstance(subject.term, Node)
        cell, header, item = source
        predicate, qualifiers = self.predicate(name), dict(qualifiers)
        if item.note and not words.has("count_note", item.note):
            qualify(qualifiers, self.word("time" if _is_dated(item.note) else "note"), item.note)
        asserted = asserted and not any(_limits(text, item) for text in qualifiers.values())
        links = [(thing.label, thing.link) for thing in (subject, value) if thing.link]
        probability = min(self.reading.probability, 0.99)
        evidence |= {
            "kind": math.log(probability / (1 - probability)),
            "link": min((link.score for _, link in links), default=1.0),
            "naming": name.fitness,
            "vague": name.fitness <= 0.1,
            "new_property": predicate.new,
            "prose": isinstance(item.value, Text) and not item.name,
            "ragged": _is_ragged(item.text),
        }
        reasons = (
            f"the property is named by the {name.source}",
            *(f"{label} is linked by {', '.join(link.reasons)}" for label, link in links),
        )
        place = Place(
            self.reading.table.index, self.position, cell.row, cell.column, cell.text, self._signature, header.name
        )
        seen = {key: round(float(each), 3) for key, each in evidence.items() if each}
        return Candidate(
            subject.term,
            predicate,
            value.term,
            value.label,
            qualifiers,
            asserted,
            place,
            self.reading.kind,
            seen,
            reasons,
        )

    @cached_property
    def _signature(self) -> str:
        table, frames = self.reading.table, self.reading.frames
        return digest(table.role, table.owner, *table.headings[-1:], *(each.name for each in frames[0].headers))[:12]

    @cached_property
    def _language(self) -> str:
        return self.page.subject.name + "".join(cell.text for row in self.reading.table.grid[:5] for cell in row)


def qualify(qualifiers: Qualifiers, name: str, text: str) -> None:
    """Add a qualifier, under a numbered name if its own is taken."""
    if shape(text) != "empty" and text not in qualifiers.values():
        names = (name if number == 1 else f"{name}{number}" for number in range(1, len(qualifiers) + 2))
        qualifiers[next(each for each in names if each not in qualifiers)] = text.replace("\n", " ")


def qualifiers_of(scene: Scene, headers: Sequence[Header], cells: Sequence[Cell]) -> Qualifiers:
    found: Qualifiers = {}
    for header, cell in zip(headers, cells, strict=True):
        qualify(found, header.text or scene.word("time" if shape(cell.text) == "time" else "note"), cell.text)
    return found


def _is_dated(text: str) -> bool:
    return shape(text) == "time" or bool(re.match(r"(?:1[89]|20)\d\d(?:年|\b)", text))


def _limits(qualifier: str, item: Item) -> bool:
    """Tell whether a fact is untrue without a qualifier: an ended term, a mere nomination, a figure's year."""
    if len(qualifier) > 60:
        return False
    period = parse(qualifier, "date")
    ended = isinstance(period, Range) and is_time(period) and period.end is not None
    return (
        ended
        or words.has("not_won", simplified(qualifier))
        or (isinstance(item.value, Number) and _is_dated(qualifier))
    )


def _is_ragged(text: str) -> bool:
    """Tell whether a value looks cut from its context: an open bracket, a stray sign at its edge, a field in it."""
    unbalanced = any(
        sum(map(text.count, pair[0])) != sum(map(text.count, pair[1])) for pair in (("（(", "）)"), ("《", "》"))
    )
    return (
        unbalanced
        or text[0] in "，、；：,;:)）&/"
        or text[-1] in "、：:&/—-"
        or bool(re.match(r"[^\d：]{1,8}：", text))
    )
