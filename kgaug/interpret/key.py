"""Which column names what each row is about, if any does."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug.interpret.kb_classes import NAMED_CLASSES
from kgaug.interpret.region import Region, RegionColumn
from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import Decision
from kgaug.structure.traits import AT, NO_PROFILE, PROFILE, Traits, commonest_endings, grams
from kgaug.tables.shapes import share
from kgaug.values import fold, simplified

HEADER_WORDS = (
    "name_header",
    "generic_header",
    "time_header",
    "code_header",
    "ordinal_header",
    "idle_header",
    "remark_header",
    "description_header",
    "role_header",
    "group_header",
    "pair_header",
    "own_header",
    "contest_header",
    "winner_header",
    "unit_header",
)
_MOST_OPTIONS = 12  # a key stands among the first columns
_RIVALS = 4  # columns of names whose headers are weighed against one's own
_OF_NAMES = 0.5  # the share of its cells that makes a column one of names


class KeyOption(NamedTuple):
    region: Region
    field: RegionColumn | None  # None stands for the answer that there is no key
    named: list[RegionColumn]  # the region's columns of names


def key_options(region: Region) -> list[KeyOption]:
    fields = [field for field in region.fields[:_MOST_OPTIONS] if field.profile is not NO_PROFILE]
    named = [
        field for field in fields if len(field.names) >= _OF_NAMES * field.profile[AT["filled"]] * len(field.cells)
    ]
    return [KeyOption(region, field, named) for field in (*fields, None)]


KEY: Decision[KeyOption, YesNo] = Decision("key", YES_NO)


@KEY.feature
def no_key(option: KeyOption) -> float:
    """This is the answer that no column is the key."""
    return option.field is None


@KEY.features(("records", "fields", "named_fields", "headed", "transposed", "plain", "titled_page"))
def table(option: KeyOption) -> Sequence[float]:
    """The region's size and form."""
    region = option.region
    headed = share(bool(field.name) for field in region.fields)
    form = region.shape == "columns", region.table.plain, bool(region.page.name)
    return len(region.frame.records), len(region.fields), len(option.named), headed, *form


@KEY.features(PROFILE)
def column(option: KeyOption) -> Traits:
    """The column's cells. For the answer that there is no key, those of the first column."""
    return (option.field or option.region.fields[0]).profile


@KEY.features(("number", "among_names", "from_right", "is_named"))
def position(option: KeyOption) -> Sequence[float]:
    """Where the column stands."""
    if not option.field:
        return [-1] * 4
    number = option.field.number
    before = sum(field.number < number for field in option.named)
    return number, before, len(option.region.fields) - 1 - number, option.field in option.named


@KEY.features(HEADER_WORDS)
def header_says(option: KeyOption) -> Sequence[float]:
    """The words of its header."""
    return [bool(option.field and option.field.says(name)) for name in HEADER_WORDS]


@KEY.features(("known", "uses", "in_title", "ends_title", "has_unit"))
def header(option: KeyOption) -> Sequence[float]:
    """Whether its header is a known property, and whether a title repeats it."""
    if not option.field or not option.field.name:
        return [-1] * 5
    field, title = option.field, fold(option.region.nearest_title + option.region.page.name)
    known = option.region.knowledge.library.familiarity(field.name)
    stem = fold(option.region.page.language.pattern("name_suffix").sub("", field.name))
    return known, field.header_uses, stem in title, stem[-2:] in title, bool(field.header.unit)


@KEY.features(("key_of_titled", "column_of_titled", "key_of_any", "fits_page", "headers_agree"))
def patterns(option: KeyOption) -> Sequence[float]:
    """Whether its header is that of the key of a pattern that the titles or the other headers suggest."""
    return _pattern_fit(option.field) if option.field else [-1] * 5


@KEY.features(("is_like_rows", "is_like_a_column"))
def page_name(option: KeyOption) -> Sequence[float]:
    """Whether the page itself is what this column would list, or another would. An award's page lists no awards."""
    region = option.region
    own = region.knowledge.keyed(simplified(region.page.name)[-2:])
    alike = [field for field in option.named if region.knowledge.keyed(field.name[-2:]) & own]
    return option.field in alike, bool(alike)


@KEY.features(("unique", "linked", "known_names", "marked", "name_header", "key_of_titled"))
def lead(option: KeyOption) -> Sequence[float]:
    """How far it is ahead of the best other column of names. For no key, that is the best column's own value."""
    rivals = [_merits(field) for field in option.named if field is not option.field]
    best = [max(values) for values in zip(*rivals, strict=True)] or [0.0] * 6
    if not option.field:
        return best
    return [own - other for own, other in zip(_merits(option.field), best, strict=True)]


@KEY.features(("known_names", "typed_names", "joined_to_page", "agreeing_columns"))
def in_kb(option: KeyOption) -> Sequence[float]:
    """How many of its names the KB has, joins to the page, and describes as the other columns do."""
    field = option.field
    if not field or field not in option.named or field.known_share < 0:
        return [-1] * 4
    joined = max(field.page_joins.values(), default=0) / max(len(field.names), 1)
    agreeing = sum(agreement(field, other) > 0 for other in option.region.fields[:_MOST_OPTIONS] if other is not field)
    return field.known_share, max(field.kb_classes.values(), default=0), joined, agreeing


@KEY.features(("left_ordinal", "left_time", "right_prose", "figures", "is_page"))
def neighbours(option: KeyOption) -> Sequence[float]:
    """What the other columns hold, and the share of its cells that name the page itself."""
    fields, field = option.region.fields, option.field
    figures = share(each.profile[AT["number"]] > _OF_NAMES for each in fields)
    if not field:
        return -1, fields[0].profile[AT["time"]], -1, figures, -1
    left = fields[field.number - 1].profile if field.number else NO_PROFILE
    right = fields[field.number + 1].profile if field.number + 1 < len(fields) else NO_PROFILE
    is_page = share(fold(name) == fold(option.region.page.name) for name in field.names.values())
    return max(left[AT["ordinal"]], left[AT["number"]]), left[AT["time"]], right[AT["prose"]], figures, is_page


@KEY.features(NAMED_CLASSES)
def page_class(option: KeyOption) -> Sequence[float]:
    """The class of the page's subject."""
    return [option.region.page.entity_class == name for name in NAMED_CLASSES]


@KEY.words
def header_words(option: KeyOption) -> Iterator[str]:
    region, field = option.region, option.field
    if not field:
        for each in region.fields[:4]:
            yield from grams("keyless", each.name)
        yield from commonest_endings("keyless cell", [cell.text for cell in region.fields[0].cells])
        return
    yield from grams("header", field.name)
    yield f"{fold(field.name)} of {region.page.entity_class}"
    yield f"{fold(field.name)[-2:]} under {fold(region.nearest_title)[-2:]}"
    for rival in option.named[:_RIVALS]:
        if rival is not field:
            yield f"{fold(field.name)[-2:]} against {fold(rival.name)[-2:]}"
    yield from commonest_endings("cell", [cell.text for cell in field.cells])


def agreement(key: RegionColumn, other: RegionColumn) -> float:
    """Return the share of a column's values that the KB gives the key's entities, or -1 if it lacks those."""
    marks = []
    for record, entities in key.entities.items():
        value = fold(other.names.get(record, ""))
        if value and any(entity.size for entity in entities):
            marks.append(any(value in entity.texts for entity in entities))
    return share(marks) if marks else -1


def _pattern_fit(field: RegionColumn) -> tuple[float, ...]:
    region, knowledge = field.region, field.region.knowledge
    keyed = knowledge.keyed(field.name)
    fits_page = any(region.page.entity_class in knowledge.patterns[name].subject for name in keyed)
    others = [knowledge.headed(other.name) for other in region.fields[:_MOST_OPTIONS] if other is not field]
    agreeing = max((sum(name in headed for headed in others) for name in keyed), default=0)
    is_column = bool(knowledge.headed(field.name) & region.titled_patterns)
    return bool(keyed & region.titled_patterns), is_column, bool(keyed), fits_page, agreeing


def _merits(field: RegionColumn) -> tuple[float, ...]:
    found = field.profile
    is_titled_key = bool(field.region.knowledge.keyed(field.name) & field.region.titled_patterns)
    words = field.says("name_header"), is_titled_key
    return found[AT["unique"]], found[AT["linked"]], field.known_share, found[AT["marked"]], *words
