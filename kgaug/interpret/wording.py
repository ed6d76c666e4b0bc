"""Which of the page's own words name the relation between the subject and the rows, or what figures measure."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug.interpret.kb_classes import NAMED_CLASSES, classes_named
from kgaug.interpret.model import EntityClass
from kgaug.interpret.region import SAMPLED_COLUMNS, Region, RegionColumn
from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.structure.traits import AT, grams, reads_as
from kgaug.tables.shapes import shape, share
from kgaug.values import fold, is_common_noun, is_property_name, simplified, split_bracket, tokens, unquoted, width
from kgaug.words import Language, is_unspaced, script_of

_SOURCES = ("key's header", "group", "title row", "caption", "lead", "heading", "outer heading", "KB")
_KEY_WORDS = ("generic_header", "name_header", "own_header", "time_header", "pair_header")
_FEWEST_VOTES = 2  # rows that the KB must join to the page by one property, for that to be offered


class WordingOption(NamedTuple):
    region: Region
    key: RegionColumn | None  # None where a measure is to be named
    row_class: EntityClass
    pattern: str
    text: str
    source: str
    rivals: tuple[str, ...]


def wording_options(
    region: Region, key: RegionColumn | None, subject: str, row_class: EntityClass, pattern: str
) -> list[WordingOption]:
    language = region.page.language
    sources = [(language.pattern("name_suffix").sub("", key.name), "key's header")] if key else []
    sources += [(region.group, "group"), *region.titles]
    source_of: dict[str, str] = {}
    for text, source in sources:
        if wording := wording_of(text, subject, language):
            source_of.setdefault(wording, source)
    kb = region.knowledge.kb
    if key and kb and key.page_joins:
        iri, votes = max(sorted(key.page_joins.items()), key=lambda pair: pair[1])
        if votes >= _FEWEST_VOTES:
            source_of.setdefault(kb.properties.label(iri), "KB")
    rivals = tuple(source_of)
    return [WordingOption(region, key, row_class, pattern, text, source, rivals) for text, source in source_of.items()]


def wording_of(title: str, subject: str, language: Language) -> str:
    """Reduce a title to the words that could name a relation: 深圳境内主要中学（部分） gives 主要中学."""
    text = split_bracket(simplified(title).partition("\n")[0].strip(" :：*"))[0]
    if shape(text) == "time":
        return ""
    text = language.pattern("title_number").sub("", unquoted(text).strip(" :：*"))
    if subject and simplified(subject) in text:
        text = text.rpartition(simplified(subject))[2].lstrip("》")
        text = language.pattern("after_page_name").sub("", text)
    for trimming in ("title_time", "title_count", "list_prefix", "list_suffix"):
        trimmed = language.pattern(trimming).sub("", text).strip()
        if len(trimmed) != 1:
            text = trimmed
    return text if len(text) > 1 and is_property_name(text) else ""


WORDING: ScoredDecision[WordingOption, YesNo] = ScoredDecision("wording", YES_NO)


@WORDING.features(_SOURCES)
def source(option: WordingOption) -> Sequence[float]:
    """Where the words stand."""
    return [option.source == name for name in _SOURCES]


@WORDING.features(("measure", "list", "has_pattern", "rivals", "order", "text_rows", "linked_rows", "records"))
def table(option: WordingOption) -> Sequence[float]:
    """What is to be named, and what else could name it."""
    region = option.region
    linked = option.key.profile[AT["linked"]] if option.key else -1
    order = len(option.rivals), option.rivals.index(option.text)
    form = option.key is None, region.shape == "list", bool(option.pattern)
    return *form, *order, option.row_class == "Text", linked, len(region.frame.records)


@WORDING.features(
    (
        "width",
        "unspaced",
        "known",
        "uses",
        "common_noun",
        "vague",
        "modified",
        "conjoined",
        "plural",
        "reads_as_property",
        "reads_as_name",
    )
)
def form(option: WordingOption) -> Sequence[float]:
    """Whether the words look like a property's name."""
    region, text = option.region, option.text
    uses = region.knowledge.uses(text)
    return (
        width(text),
        is_unspaced(text),
        region.knowledge.library.familiarity(text),
        math.log1p(uses) if uses >= 0 else -1,
        is_common_noun(text),
        region.says("vague_title", text),
        region.says("modifier", text),
        region.says("conjunction", text),
        text.isascii() and text.endswith("s"),
        *reads_as(text)[:2],
    )


@WORDING.features(NAMED_CLASSES)
def page_class(option: WordingOption) -> Sequence[float]:
    """The class of the page's subject."""
    return [option.region.page.entity_class == name for name in NAMED_CLASSES]


@WORDING.features(NAMED_CLASSES)
def row_class(option: WordingOption) -> Sequence[float]:
    """The class of the rows' entities."""
    return [option.row_class == name for name in NAMED_CLASSES]


@WORDING.features(("names_page_class", "ends_as_page", "page_among_rows", "ranked"))
def rows_are_peers(option: WordingOption) -> Sequence[float]:
    """Whether the rows are things like the page's subject, or entries of a ranking, and so not the subject's own."""
    region, key = option.region, option.key
    names_page_class = region.page.entity_class in classes_named(option.text.removesuffix("s"))
    ends_as_page = bool(region.page.name) and _head(option.text) == _head(simplified(region.page.name))
    is_ranked = any(column.says("role_rank") for column in region.columns[:3])
    return names_page_class, ends_as_page, key.naming_the_page if key else -1, is_ranked


@WORDING.features(_KEY_WORDS)
def says(option: WordingOption) -> Sequence[float]:
    """The sort of header that the words are."""
    return [option.region.says(name, option.text) for name in _KEY_WORDS]


@WORDING.features(("its_pattern", "any_pattern", "names_class", "names_other_class"))
def meaning(option: WordingOption) -> Sequence[float]:
    """Whether the words suggest the table's pattern, and whether they name the class of its rows."""
    knowledge = option.region.knowledge
    suggested = knowledge.titled(option.text) | knowledge.keyed(option.text)
    classes = classes_named(option.text.removesuffix("s"))
    return option.pattern in suggested, bool(suggested), option.row_class in classes, bool(classes - {option.row_class})


@WORDING.features(("key_header", "other_header", "rival", "in_rival", "cells"))
def shares_its_head(option: WordingOption) -> Sequence[float]:
    """What ends in the same word: the key's header, another header, another title, or the rows' names."""
    key, head = option.key, _head(option.text)
    is_header = option.source == "key's header"
    in_key = bool(key and head in fold(key.name)) if not is_header else -1
    in_other = any(head in fold(column.name) for column in option.region.columns[:SAMPLED_COLUMNS] if column is not key)
    others = [text for text in option.rivals if text != option.text]
    in_cells = share(head[-1] == fold(name)[-1:] or head in fold(name) for name in key.names.values()) if key else -1
    inside = any(fold(option.text) in fold(text) for text in others)
    return in_key, in_other, any(_head(text) == head for text in others), inside, in_cells


@WORDING.features(("votes", "holds_entities", "of_page_class"))
def in_kb(option: WordingOption) -> Sequence[float]:
    """The share of rows that the KB joins to the page by this property, and what the property joins there."""
    knowledge, key = option.region.knowledge, option.key
    named = knowledge.kb.properties.named(option.text) if knowledge.kb else []
    if not named or not knowledge.kb or not knowledge.classes:
        return [-1] * 3
    votes = sum(key.page_joins[iri] for iri in named) / max(len(key.names), 1) if key else 0
    holds_names = knowledge.kb.properties.usage(named[0]).holds in ("entity", "text")
    return votes, holds_names, knowledge.classes.of_subjects(named[0]).get(option.region.page.entity_class, 0.0)


@WORDING.words
def own_words(option: WordingOption) -> Iterator[str]:
    yield from grams("relation" if option.key else "measure", option.text)
    yield f"{_head(option.text)} for {option.row_class}"
    yield f"{option.source}={fold(option.text)}"
    yield f"{_head(option.text)} of {option.region.page.entity_class}"
    yield f"{_head(option.text)} in {option.pattern}"
    yield f"{option.source} from {option.region.page.entity_class} to {option.row_class}"


def _head(text: str) -> str:
    """Return the end of a phrase, which says what sort of thing it names."""
    if is_unspaced(text):
        return script_of(text).head(fold(text)) or text
    return fold((tokens(text) or (text,))[-1]).removesuffix("s") or text
