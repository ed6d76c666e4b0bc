"""Which column names what each row is about, if any does."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug.interpret.kb_classes import NAMED_CLASSES
from kgaug.interpret.region import SAMPLED_COLUMNS, Region, RegionColumn
from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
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
_RIVALS = 4  # columns of names whose headers are weighed against one's own
_OF_NAMES = 0.5  # the share of its cells that makes a column one of names


class KeyOption(NamedTuple):
    region: Region
    column: RegionColumn | None  # None stands for the answer that there is no key
    named: list[RegionColumn]  # the region's columns of names


def key_options(region: Region) -> list[KeyOption]:
    columns = [column for column in region.columns[:SAMPLED_COLUMNS] if column.profile is not NO_PROFILE]
    named = [column for column in columns if _holds_names(column)]
    return [KeyOption(region, column, named) for column in (*columns, None)]


def _holds_names(column: RegionColumn) -> bool:
    return len(column.names) >= _OF_NAMES * column.profile[AT["filled"]] * len(column.cells)


KEY: ScoredDecision[KeyOption, YesNo] = ScoredDecision("key", YES_NO)


@KEY.feature
def no_key(option: KeyOption) -> float:
    """This is the answer that no column is the key."""
    return option.column is None


@KEY.features(("records", "columns", "named_columns", "headed", "transposed", "plain", "titled_page"))
def table(option: KeyOption) -> Sequence[float]:
    """The region's size and form."""
    region = option.region
    headed = share(bool(column.name) for column in region.columns)
    form = region.shape == "columns", region.table.plain, bool(region.page.name)
    return len(region.frame.records), len(region.columns), len(option.named), headed, *form


@KEY.features(PROFILE)
def cells(option: KeyOption) -> Traits:
    """The column's cells. For the answer that there is no key, those of the first column."""
    return (option.column or option.region.columns[0]).profile


@KEY.features(("number", "among_names", "from_right", "is_named"))
def position(option: KeyOption) -> Sequence[float]:
    """Where the column stands."""
    if not option.column:
        return [-1] * 4
    number = option.column.number
    before = sum(column.number < number for column in option.named)
    return number, before, len(option.region.columns) - 1 - number, option.column in option.named


@KEY.features(HEADER_WORDS)
def header_says(option: KeyOption) -> Sequence[float]:
    """The words of its header."""
    return [bool(option.column and option.column.says(name)) for name in HEADER_WORDS]


@KEY.features(("known", "uses", "in_title", "ends_title", "has_unit"))
def header(option: KeyOption) -> Sequence[float]:
    """Whether its header is a known property, and whether a title repeats it."""
    if not option.column or not option.column.name:
        return [-1] * 5
    column, title = option.column, fold(option.region.nearest_title + option.region.page.name)
    known = option.region.knowledge.library.familiarity(column.name)
    stem = fold(option.region.page.language.pattern("name_suffix").sub("", column.name))
    return known, column.header_uses, stem in title, stem[-2:] in title, bool(column.header.unit)


@KEY.features(("key_of_titled", "column_of_titled", "key_of_any", "fits_page", "headers_agree"))
def patterns(option: KeyOption) -> Sequence[float]:
    """Whether its header is that of the key of a pattern that the titles or the other headers suggest."""
    return _pattern_fit(option.column) if option.column else [-1] * 5


@KEY.features(("is_like_rows", "is_like_a_column"))
def page_name(option: KeyOption) -> Sequence[float]:
    """Whether the page itself is what this column would list, or another would. An award's page lists no awards."""
    region = option.region
    own = region.knowledge.keyed(simplified(region.page.name)[-2:])
    alike = [column for column in option.named if region.knowledge.keyed(column.name[-2:]) & own]
    return option.column in alike, bool(alike)


@KEY.features(("unique", "linked", "known_names", "marked", "name_header", "key_of_titled"))
def lead(option: KeyOption) -> Sequence[float]:
    """How far it is ahead of the best other column of names. For no key, that is the best column's own value."""
    rivals = [_merits(column) for column in option.named if column is not option.column]
    best = [max(values) for values in zip(*rivals, strict=True)] or [0.0] * 6
    if not option.column:
        return best
    return [own - other for own, other in zip(_merits(option.column), best, strict=True)]


@KEY.features(("known_names", "typed_names", "joined_to_page", "agreeing_columns"))
def in_kb(option: KeyOption) -> Sequence[float]:
    """How many of its names the KB has, joins to the page, and describes as the other columns do."""
    column = option.column
    if not column or column not in option.named or column.known_share < 0:
        return [-1] * 4
    joined = max(column.page_joins.values(), default=0) / max(len(column.names), 1)
    agreeing = sum(
        agreement(column, other) > 0 for other in option.region.columns[:SAMPLED_COLUMNS] if other is not column
    )
    return column.known_share, max(column.kb_classes.values(), default=0), joined, agreeing


@KEY.features(("left_ordinal", "left_time", "right_prose", "figures", "is_page"))
def neighbours(option: KeyOption) -> Sequence[float]:
    """What the other columns hold, and the share of its cells that name the page itself."""
    columns, column = option.region.columns, option.column
    figures = share(other.profile[AT["number"]] > _OF_NAMES for other in columns)
    if not column:
        return -1, columns[0].profile[AT["time"]], -1, figures, -1
    left = columns[column.number - 1].profile if column.number else NO_PROFILE
    right = columns[column.number + 1].profile if column.number + 1 < len(columns) else NO_PROFILE
    is_page = share(fold(name) == fold(option.region.page.name) for name in column.names.values())
    return max(left[AT["ordinal"]], left[AT["number"]]), left[AT["time"]], right[AT["prose"]], figures, is_page


@KEY.features(NAMED_CLASSES)
def page_class(option: KeyOption) -> Sequence[float]:
    """The class of the page's subject."""
    return [option.region.page.entity_class == name for name in NAMED_CLASSES]


@KEY.words
def header_words(option: KeyOption) -> Iterator[str]:
    region, column = option.region, option.column
    if not column:
        for other in region.columns[:4]:
            yield from grams("keyless", other.name)
        yield from commonest_endings("keyless cell", [cell.text for cell in region.columns[0].cells])
        return
    yield from grams("header", column.name)
    yield f"{fold(column.name)} of {region.page.entity_class}"
    yield f"{fold(column.name)[-2:]} under {fold(region.nearest_title)[-2:]}"
    for rival in option.named[:_RIVALS]:
        if rival is not column:
            yield f"{fold(column.name)[-2:]} against {fold(rival.name)[-2:]}"
    yield from commonest_endings("cell", [cell.text for cell in column.cells])


def agreement(key: RegionColumn, other: RegionColumn) -> float:
    """Return the share of a column's values that the KB gives the key's entities, or -1 if it lacks those."""
    marks = []
    for record, entities in key.entities.items():
        value = fold(other.names.get(record, ""))
        if value and any(entity.size for entity in entities):
            marks.append(any(value in entity.texts for entity in entities))
    return share(marks) if marks else -1


def _pattern_fit(column: RegionColumn) -> tuple[float, ...]:
    region, knowledge = column.region, column.region.knowledge
    keyed = knowledge.keyed(column.name)
    fits_page = any(region.page.entity_class in knowledge.patterns[name].subject for name in keyed)
    others = [knowledge.headed(other.name) for other in region.columns[:SAMPLED_COLUMNS] if other is not column]
    agreeing = max((sum(name in headed for headed in others) for name in keyed), default=0)
    is_column = bool(knowledge.headed(column.name) & region.titled_patterns)
    return bool(keyed & region.titled_patterns), is_column, bool(keyed), fits_page, agreeing


def _merits(column: RegionColumn) -> tuple[float, ...]:
    profile = column.profile
    is_titled_key = bool(column.region.knowledge.keyed(column.name) & column.region.titled_patterns)
    words = column.says("name_header"), is_titled_key
    return profile[AT["unique"]], profile[AT["linked"]], column.known_share, profile[AT["marked"]], *words
