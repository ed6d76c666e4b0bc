"""The class of what a column names, and of what a page is about."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, get_args

from kgaug.identity import number_of
from kgaug.interpret.kb_classes import NAMED_CLASSES, Classes, classes_named
from kgaug.interpret.knowledge import Knowledge
from kgaug.interpret.model import EntityClass
from kgaug.interpret.region import NAMESAKES
from kgaug.models.chooser import likeliest
from kgaug.models.decisions import ScoredDecision
from kgaug.structure.traits import commonest_endings, grams
from kgaug.tables.items import Item
from kgaug.tables.shapes import share
from kgaug.values import Header, fold, simplified, width
from kgaug.words import Language, script_of

_CLASSES: tuple[EntityClass, ...] = get_args(EntityClass)
_SAMPLED_NAMES = 6
_SAMPLED_VALUES = 24  # among which those are sought
_SURE_CLASS = 0.5  # the probability from which a column's names have a class
_TAGGED_LETTERS = 12  # at the end of a name
_KEYS, _HEADINGS = 20, 6  # of a page, that its words are taken from
_PROPER_TAGS = ("nr", "ns", "nt", "nz", "n", "v")  # person, place, organisation, other name, noun, verb


class ClassCase(NamedTuple):
    """Some values that stand under one header or beside one key."""

    values: Sequence[Item]  # a few that are names
    header: str
    knowledge: Knowledge
    language: Language
    title: str = ""  # over the table, if these are its keys
    patterns: frozenset[str] = frozenset()  # that the titles suggest, likewise

    @property
    def key(self) -> int:
        """A number that cases share if their names, links and header are the same."""
        values = [(item.text, item.target is not None) for item in self.values]
        return number_of(self.language.code, self.header, self.title, *values)


def sampled(values: Sequence[Item]) -> list[Item]:
    named = {item.name: item for item in values[:_SAMPLED_VALUES] if item.name}
    return list(named.values())[:_SAMPLED_NAMES]


def column_case(values: Sequence[Item], header: Header, knowledge: Knowledge, language: Language) -> ClassCase:
    """Return the case of some values that are not a table's keys."""
    return ClassCase(tuple(sampled(values)), simplified(header.name), knowledge, language)


def class_of(case: ClassCase) -> EntityClass:
    """Decide what some values name."""
    if not case.values:
        return "Text"
    if case.knowledge.kb:  # so that the page's look-ups are noted, also where the answer is known
        for item in case.values:
            case.knowledge.kb.names.exact(item.name)
    return _sure_class(case)


@lru_cache(maxsize=2**14)
def _sure_class(case: ClassCase) -> EntityClass:
    if recalled := case.knowledge.recall.entity_class(case.key):
        return recalled
    entity_class, probability = likeliest(case.knowledge.chooser.weigh(CLASS, case))
    return entity_class if probability >= _SURE_CLASS else "Thing"


CLASS: ScoredDecision[ClassCase, EntityClass] = ScoredDecision("class", _CLASSES)


@CLASS.features(("count", "is_key", "width", "linked", "titled", "digits", "latin", "capitals", "dotted"))
def form(case: ClassCase) -> Sequence[float]:
    """How the names are written."""
    texts = [item.name for item in case.values]
    return (
        len(texts),
        bool(case.title),
        share(map(width, texts)),
        share(item.target is not None for item in case.values),
        share(item.text != item.name for item in case.values),
        share(any(map(str.isdigit, text)) for text in texts),
        share(map(str.isascii, texts)),
        share(share(word[:1].isupper() for word in text.split()) for text in texts),
        share("·" in text for text in texts),
    )


@CLASS.features(_PROPER_TAGS)
def part_of_speech(case: ClassCase) -> Sequence[float]:
    """The part of speech of their last words, where a dictionary knows that."""
    tags = [_last_tag(item.name) for item in case.values]
    return [tags.count(tag) / max(len(case.values), 1) for tag in _PROPER_TAGS]


@CLASS.feature
def like_personal_names(case: ClassCase) -> float:
    """The share that have a common surname and the length of a name."""
    return share(case.language.has("personal_name", simplified(item.name)) for item in case.values)


@CLASS.features(NAMED_CLASSES)
def ending(case: ClassCase) -> Sequence[float]:
    """The share whose last word names a class, as 大学 does."""
    return _shares([classes_named(item.name) for item in case.values])


@CLASS.features(NAMED_CLASSES)
def header_names(case: ClassCase) -> Sequence[float]:
    """The class that their header names."""
    classes = classes_named(case.language.pattern("name_suffix").sub("", case.header))
    return [name in classes for name in NAMED_CLASSES]


@CLASS.features((*NAMED_CLASSES, "any"))
def in_kb(case: ClassCase) -> Sequence[float]:
    """The share that the KB has, in each class."""
    kb, classes = case.knowledge.kb, case.knowledge.classes
    if not kb or not classes:
        return [-1] * (len(NAMED_CLASSES) + 1)
    hits = [kb.names.exact(item.name)[:NAMESAKES] for item in case.values]
    of_names = [classes.of_any(hit.iri for hit in namesakes) for namesakes in hits]
    return *_shares(of_names), share(map(bool, hits))


@CLASS.features((*NAMED_CLASSES, "Thing"))
def of_patterns(case: ClassCase) -> Sequence[float]:
    """The class of the rows of the patterns that the titles suggest. A key's header that agrees counts double."""
    votes: dict[str, int] = {}
    for name in case.patterns:
        row = case.knowledge.patterns[name].row[0]
        vote = 2 if name in case.knowledge.keyed(simplified(case.header)) else 1
        votes[row] = max(votes.get(row, 0), vote)
    return [votes.get(name, 0) for name in (*NAMED_CLASSES, "Thing")]


@CLASS.words
def name_words(case: ClassCase) -> Iterator[str]:
    texts = [item.name for item in case.values]
    yield from grams("header", case.header)
    if not case.header:
        yield from grams("header", case.title[-6:])
    yield from commonest_endings("name", texts, most=6)
    yield from (gram for text in texts[:3] for gram in grams("name", text) if "^" in gram or "=" in gram)


class PageClassCase(NamedTuple):
    """What a page says of its subject."""

    name: str
    sense: str
    keys: Sequence[str]  # of its infobox
    headings: Sequence[str]
    kb_classes: frozenset[EntityClass] | None  # None if the KB lacks it
    language: Language


PAGE_CLASS: ScoredDecision[PageClassCase, EntityClass] = ScoredDecision("page_class", _CLASSES[:-1])


@PAGE_CLASS.features(NAMED_CLASSES)
def sense_names(page: PageClassCase) -> Sequence[float]:
    """The class that its sense names, or else the last word of its name."""
    classes = classes_named(page.sense) or classes_named(page.name)
    return [name in classes for name in NAMED_CLASSES]


@PAGE_CLASS.features(NAMED_CLASSES)
def kb_says(page: PageClassCase) -> Sequence[float]:
    """The class of its entity in the KB."""
    return [-1 if page.kb_classes is None else name in page.kb_classes for name in NAMED_CLASSES]


@PAGE_CLASS.features(NAMED_CLASSES)
def keys_suggest(page: PageClassCase) -> Sequence[float]:
    """How many keys of its infobox belong to each class."""
    keys = list(map(simplified, page.keys))
    return [sum(page.language.has(f"keys_{name}", key) for key in keys) for name in NAMED_CLASSES]


@PAGE_CLASS.features(("personal_name", "width", "keys", *_PROPER_TAGS[:3]))
def name_form(page: PageClassCase) -> Sequence[float]:
    """What its name looks like."""
    is_personal = page.language.has("personal_name", simplified(page.name))
    return is_personal, width(page.name), len(page.keys), *(_last_tag(page.name) == tag for tag in _PROPER_TAGS[:3])


@PAGE_CLASS.words
def page_words(page: PageClassCase) -> Iterator[str]:
    yield from grams("name", page.name)
    yield from grams("sense", page.sense)
    yield from (f"key={fold(key)}" for key in page.keys[:_KEYS])
    yield from (f"heading={fold(heading)}" for heading in page.headings[:_HEADINGS])


def _shares(of_names: Sequence[Classes]) -> list[float]:
    """Return, for each class, the share of some names that may be of it."""
    listed = [name for classes in of_names for name in classes]
    return [listed.count(name) / max(len(of_names), 1) for name in NAMED_CLASSES]


@lru_cache(maxsize=2**14)
def _last_tag(name: str) -> str:
    """Return the part of speech of a name's last word, if its script has a dictionary."""
    tagged = script_of(name).tagged(simplified(name)[-_TAGGED_LETTERS:])
    if not tagged:
        return ""
    _, tag = tagged[-1]
    return tag[:2] if tag[:2] in _PROPER_TAGS else tag[:1]  # a longer tag is a kind of its first letters
