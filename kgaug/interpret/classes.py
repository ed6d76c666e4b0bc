"""The class of what a column names, and of what a page is about."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from kgaug.interpret.kb_classes import NAMED_CLASSES, classes_named
from kgaug.interpret.knowledge import Knowledge
from kgaug.interpret.model import EntityClass
from kgaug.models.decisions import Decision
from kgaug.structure.traits import commonest_endings, grams
from kgaug.tables.items import Item
from kgaug.tables.shapes import share
from kgaug.values import HAN, fold, simplified, width
from kgaug.words import Language

_CLASSES: tuple[EntityClass, ...] = get_args(EntityClass)
_SAMPLED_NAMES = 6
_NAMESAKES = 3
_PROPER_TAGS = ("nr", "ns", "nt", "nz", "n", "v")  # person, place, organisation, other name, noun, verb


class ClassCase(NamedTuple):
    """Some values that stand under one header or beside one key."""

    values: Sequence[Item]  # a few that are names
    header: str
    knowledge: Knowledge
    language: Language
    title: str = ""  # over the table, if these are its keys
    patterns: frozenset[str] = frozenset()  # that the titles suggest, likewise


def sampled(values: Sequence[Item]) -> list[Item]:
    named = {item.name: item for item in values[: 4 * _SAMPLED_NAMES] if item.name}
    return list(named.values())[:_SAMPLED_NAMES]


CLASS: Decision[ClassCase, EntityClass] = Decision("class", _CLASSES)


@CLASS.features(("count", "is_key", "width", "linked", "titled", "digits", "latin", "capitals", "dotted"))
def form(names: ClassCase) -> Sequence[float]:
    """How the names are written."""
    texts = [item.name for item in names.values]
    return (
        len(texts),
        bool(names.title),
        share(map(width, texts)),
        share(item.target is not None for item in names.values),
        share(item.text != item.name for item in names.values),
        share(any(map(str.isdigit, text)) for text in texts),
        share(map(str.isascii, texts)),
        share(share(word[:1].isupper() for word in text.split()) for text in texts),
        share("·" in text for text in texts),
    )


@CLASS.features(_PROPER_TAGS)
def part_of_speech(names: ClassCase) -> Sequence[float]:
    """The part of speech of their last words, in Chinese."""
    tags = Counter(_last_tag(item.name) for item in names.values)
    return [tags[tag] / max(len(names.values), 1) for tag in _PROPER_TAGS]


@CLASS.feature
def like_personal_names(names: ClassCase) -> float:
    """The share that have a common surname and the length of a name."""
    return share(names.language.has("personal_name", simplified(item.name)) for item in names.values)


@CLASS.features(NAMED_CLASSES)
def ending(names: ClassCase) -> Sequence[float]:
    """The share whose last word names a class, as 大学 does."""
    found = [classes_named(item.name) for item in names.values]
    return [share(each in classes for classes in found) for each in NAMED_CLASSES]


@CLASS.features(NAMED_CLASSES)
def header_names(names: ClassCase) -> Sequence[float]:
    """The class that their header names."""
    found = classes_named(names.language.pattern("name_suffix").sub("", names.header))
    return [each in found for each in NAMED_CLASSES]


@CLASS.features((*NAMED_CLASSES, "any"))
def in_kb(names: ClassCase) -> Sequence[float]:
    """The share that the KB has, in each class."""
    kb, classes = names.knowledge.kb, names.knowledge.classes
    if not kb or not classes:
        return [-1] * (len(NAMED_CLASSES) + 1)
    hits = [kb.names.exact(item.name)[:_NAMESAKES] for item in names.values]
    found = [{each for hit in some for each in classes.of_entity(hit.iri)} for some in hits]
    return *(share(each in some for some in found) for each in NAMED_CLASSES), share(map(bool, hits))


@CLASS.features((*NAMED_CLASSES, "Thing"))
def of_patterns(names: ClassCase) -> Sequence[float]:
    """The class of the rows of the patterns that the titles suggest. A key's header that agrees counts double."""
    keyed = names.knowledge.keyed(simplified(names.header))
    votes: Counter[str] = Counter()
    for name in names.patterns:
        row = names.knowledge.patterns[name].row[0]
        votes[row] = max(votes[row], 1 + (name in keyed))
    return [votes[each] for each in (*NAMED_CLASSES, "Thing")]


@CLASS.words
def name_words(names: ClassCase) -> Iterator[str]:
    texts = [item.name for item in names.values]
    yield from grams("header", names.header)
    yield from grams("header", names.title[-6:]) if not names.header else ()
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


PAGE_CLASS: Decision[PageClassCase, EntityClass] = Decision("page_class", _CLASSES[:-1])


@PAGE_CLASS.features(NAMED_CLASSES)
def sense_names(page: PageClassCase) -> Sequence[float]:
    """The class that its sense names, or else the last word of its name."""
    found = classes_named(page.sense) or classes_named(page.name)
    return [each in found for each in NAMED_CLASSES]


@PAGE_CLASS.features(NAMED_CLASSES)
def kb_says(page: PageClassCase) -> Sequence[float]:
    """The class of its entity in the KB."""
    return [-1 if page.kb_classes is None else each in page.kb_classes for each in NAMED_CLASSES]


@PAGE_CLASS.features(NAMED_CLASSES)
def keys_suggest(page: PageClassCase) -> Sequence[float]:
    """How many keys of its infobox belong to each class."""
    return [sum(page.language.has(f"keys_{each}", simplified(key)) for key in page.keys) for each in NAMED_CLASSES]


@PAGE_CLASS.features(("personal_name", "width", "keys", *_PROPER_TAGS[:3]))
def name_form(page: PageClassCase) -> Sequence[float]:
    """What its name looks like."""
    is_personal = page.language.has("personal_name", simplified(page.name))
    return is_personal, width(page.name), len(page.keys), *(_last_tag(page.name) == tag for tag in _PROPER_TAGS[:3])


@PAGE_CLASS.words
def page_words(page: PageClassCase) -> Iterator[str]:
    yield from grams("name", page.name)
    yield from grams("sense", page.sense)
    yield from (f"key={fold(key)}" for key in page.keys[:20])
    yield from (f"heading={fold(heading)}" for heading in page.headings[:6])


def _last_tag(name: str) -> str:
    if not HAN.search(name):
        return ""
    import rjieba  # its dictionary takes a moment to load

    tag: str = rjieba.tag(simplified(name)[-12:])[-1][1]
    return tag[:2] if tag[:2] in _PROPER_TAGS else tag[:1]
