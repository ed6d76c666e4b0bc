"""One table on its page: the entities, properties and candidates that can be made from it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from kgaug import words
from kgaug.corpus import Corpus, Node, PageView
from kgaug.corpus.corrections import ColumnFix
from kgaug.corpus.entities import known_entity, linked_entity, local_entity, new_property
from kgaug.corpus.pages import corrected
from kgaug.extract import naming
from kgaug.extract.literals import datum, typed_as
from kgaug.extract.model import Candidate, Datum, Place, Qualifiers
from kgaug.extract.naming import Name
from kgaug.extract.signs import is_dated, limits, signs_of_name, signs_of_value
from kgaug.identity import digest
from kgaug.match import Link, Match
from kgaug.match.annotate import match_frame
from kgaug.match.sssom import refusal
from kgaug.tables import Cell, Frame
from kgaug.tables.items import Item
from kgaug.tables.shapes import shape
from kgaug.values import Header, Number, Text, fold, simplified, width


class Thing(Struct, frozen=True):
    """A subject or an object, and how it was linked."""

    term: Node | Datum
    label: str
    link: Link | None = None


class Scene:
    def __init__(self, page: PageView, position: int, corpus: Corpus) -> None:
        self.page, self.position, self.corpus = page, position, corpus
        self.reading, self.kb, self.library = page.readings[position], corpus.kb, corpus.library
        self.subject = Thing(page.entity, page.subject.name, page.link) if page.entity else None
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
        if len(item.note) > 1 and self.page.subject.name.startswith(item.note) and not item.target:
            # On the page 深圳, 香港中文大学（深圳） is not 香港中文大学.
            name, link = (name, link) if link and "its sense" in link.reasons else (f"{name}（{item.note}）", None)
        if (link := corrected(self.page.corrections, name, link)) and link.is_sure:
            return Thing(known_entity(link.iri, self.kb, name), name, link)
        if item.target:
            node = self.corpus.entity_of(item.target) or linked_entity(item.target, name, profile)
        else:
            home, title = self.corpus.home_of(self.page.key, name) or (self.page.key, self.page.subject.name)
            node = local_entity(home, name, profile, title)
        return Thing(replace(node, concept=concept) if node.new else node, name)

    def value(self, item: Item, header: Header, link: Link | None = None) -> Thing:
        """Return a cell's value. It is an entity only where something says which."""
        link = corrected(self.page.corrections, item.name, link)
        if item.name and (item.target or (link and link.is_sure)):
            return self.entity(item, link)
        return Thing(datum(item, header), item.name or item.text)

    def predicate(self, name: Name) -> Node:
        """Prefer a property that the KB has, by the name or by a synonym."""
        overrides, key = self.corpus.lessons.overrides, fold(name.text)
        named = (iri for iri in self.kb.properties.named(name.text) if refusal(key, iri) not in overrides)
        iri = name.iri or overrides.get(key) or next(named, "")
        return Node(iri, self.kb.properties.label(iri)) if iri else new_property(name.text, self.kb.profile)

    def fix(self, header: Header) -> ColumnFix:
        """Return what a reviewer has said of a column."""
        return self.page.corrections.column(self.position, header.name)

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
        if chosen := self.fix(header).property:
            name = Name(chosen, "reviewer", 1.0, chosen if re.match(r"[a-z]+:\S+$", chosen) else "")
        predicate, qualifiers = self.predicate(name), dict(qualifiers)
        if item.note and not words.has("count_note", item.note):
            qualify(qualifiers, self.word("time" if is_dated(item.note) else "note"), item.note)
        asserted = asserted and not any(limits(text, item) for text in qualifiers.values())
        value, fits = self._conformed(value, item, predicate)
        # A bare figure in a column may be in any unit, such as thousands or square miles.
        if self.kb.profile.schema == "closed" and not evidence.pop("to_scale", True) and isinstance(item.value, Number):
            fits = fits and (bool(item.value.unit) or self.kb.properties.usage(predicate.iri).holds != "number")
        evidence.pop("to_scale", None)
        links = [(thing.label, thing.link) for thing in (subject, value) if thing.link]
        evidence |= signs_of_value(cell, header, item, self.library) | signs_of_name(name, header, self.reading.kind)
        evidence |= {
            "kind": self.reading.probability - 1,
            "link": min((link.score for _, link in links), default=1.0) - 1,
            "nested": self.reading.table.depth > 0,
            "new_property": predicate.new,
            "misfit": not fits,
        }
        if self.kb.profile.schema == "closed":
            unusual = not name.iri and not self._is_usual(subject.term, predicate)
            evidence[
                "unusual" if "attribute" in evidence or self.reading.kind == "key-value" else "unusual_relation"
            ] = unusual
            evidence["foreign"] = unusual and self._is_foreign(subject.term, predicate)
            evidence["minted_value"] = isinstance(value.term, Node) and value.term.new and not item.target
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
            subject.label,
        )

    def _is_foreign(self, subject: Node, predicate: Node) -> bool:
        """Tell whether a property is declared for none of the concepts that the subject is known to have."""
        concepts = self.kb.concepts.closure(self._concepts(subject))
        return bool(concepts) and not any(predicate.iri in self.kb.properties.of_domain(each) for each in concepts)

    def _concepts(self, subject: Node) -> Sequence[str]:
        return [each for each in [subject.concept] if each] if subject.new else self.kb.entity(subject.iri).concepts

    def _is_usual(self, subject: Node, predicate: Node) -> bool:
        """Tell whether the KB gives a property to entities like the subject."""
        return any(predicate.iri in self.kb.properties.of_concept(concept) for concept in self._concepts(subject))

    def _conformed(self, value: Thing, item: Item, predicate: Node) -> tuple[Thing, bool]:
        """Give a value the form that a closed schema asks of the property, and tell whether it has one."""
        if predicate.new or self.kb.profile.schema == "open":
            return value, True
        usage = self.kb.properties.usage(predicate.iri)
        if usage.holds == "entity":
            return (self.entity(item) if item.name and isinstance(value.term, Datum) else value), bool(item.name)
        literal = typed_as(item, usage, self.kb.profile)
        return (Thing(literal, value.label), True) if literal else (value, False)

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
